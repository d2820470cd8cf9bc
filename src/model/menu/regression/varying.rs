//! An intercept, and any slopes, that vary from group to group around α and the βs.

use super::*;

pub static VARYING: Key = Key::new("varying", "Slopes that vary", Kind::Labels, "");
pub(super) static GROUPS: Key = Key::new("by", "Intercept varies by", Kind::Text, "");

const NEWCOMER: &str = "a new one";

#[derive(Clone)]
pub struct Grouping {
    /// With a label for each group.
    pub column: Column,
    /// The predictors whose slopes vary.
    pub predictors: Vec<usize>,
}

impl Grouping {
    /// `names` are those of the predictors.
    pub(super) fn new(settings: &Settings, data: &mut Data, column: &Column, names: &[&String]) -> Result<Self> {
        let mut chosen = settings.picked(&VARYING);
        if let Some(name) = chosen.iter().find(|name| data.frame.column(name).is_none()) {
            return Err(VARYING.error(format!("{} is not a column of the data.", quoted(name))));
        }
        // A slope leaves with its predictor.
        chosen.retain(|name| names.contains(&name));
        let predictors = (0..names.len()).filter(|&place| chosen.contains(names[place])).collect();
        data.settle(if chosen.is_empty() { VARYING.unset() } else { VARYING.set(Value::Labels(chosen.into())) });
        if !(2..column.values.len()).contains(&column.levels().len()) {
            let name = quoted(&column.name);
            return Err(GROUPS.error(format!("{name} must name two groups or more, and some more than once.")));
        }
        Ok(Self { column: column.as_labels(), predictors })
    }

    fn count(&self) -> usize {
        self.column.labels.len()
    }

    /// The groups to predict for, with a new one last.
    pub fn choices(&self) -> Column {
        let labels = self.column.labels.iter().cloned().chain([NEWCOMER.into()]).collect();
        Column { labels, ..self.column.with_values((0..=self.count()).map(|group| group as f64)) }
    }

    pub fn varies(&self, slope: &Slope) -> bool {
        matches!(slope.parts[..], [part] if self.predictors.contains(&part.predictor))
    }

    /// A group's intercept, and then its slopes that vary. `count` is the number of those.
    /// The quantities end in those of a new group, and then in a vector for each.
    pub fn coefficients(&self, truth: &[f64], group: usize, count: usize) -> impl Iterator<Item = f64> {
        let vectors = truth.len() - count * self.count();
        let place = move |which: usize| {
            if group < self.count() { vectors + which * self.count() + group } else { vectors - count + which }
        };
        (0..count).map(move |which| truth[place(which)])
    }
}

/// One coefficient that varies.
pub(super) struct Varied {
    /// That of the coefficient which it varies around.
    pub key: String,
    /// As the line names it.
    pub own: String,
    /// For a group that has not been seen.
    pub new_line: String,
    pub line: String,
}

/// The recipe gets the column of groups, and the prior of each sd between them.
pub(super) fn add(recipe: &mut Recipe, design: &Design) -> Vec<Varied> {
    let Some(grouping) = &design.grouping else { return Vec::new() };
    let group = recipe.add(&grouping.column);
    let (_, scale) = design.linked_centre_and_scale();
    let mut varied = Vec::new();
    let slopes = design.slopes.iter().filter(|slope| grouping.varies(slope));
    for slope in [None].into_iter().chain(slopes.map(Some)) {
        let (key, stem, what) = match slope {
            Some(slope) => (&*slope.key, format!("_{}", slope.x), format!("slope of {}", slope.in_words())),
            None => ("alpha", String::new(), "intercept".into()),
        };
        let own = recipe.free_name(&format!("{}{stem}", if slope.is_some() { "b" } else { "a" }));
        let new = recipe.free_name(&format!("{own}_new"));
        let sd = recipe.free_name(&format!("tau{stem}"));
        let meaning = format!("spread of the {what} from one {} to another", grouping.column.name);
        recipe.prior(&sd, &meaning, weak_exponential(scale / slope.map_or(1.0, |slope| slope.sd)));
        recipe.name(&new, &format!("{what} of a new {}", grouping.column.name));
        for label in grouping.column.labels.iter() {
            recipe.name(&format!("{own}[{label}]"), &format!("{what} for {label}"));
        }
        varied.push(Varied {
            key: key.into(),
            new_line: format!("{new} ~ normal({key}, {sd})"),
            line: format!("{own}[{group}] ~ normal({key}, {sd})"),
            own: format!("{own}[{group}]"),
        });
    }
    varied
}
