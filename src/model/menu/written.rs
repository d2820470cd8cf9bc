//! The models that have a solver of their own, as statements: for "Edit as text", and for Stan.

use super::*;
use crate::key::{Column, Frame, Settings, dirichlet, identifier};
use crate::model::text::PriorLine;
use crate::text::write::exact;

/// A model as statements about named columns.
pub struct Written {
    pub text: String,
    pub frame: Frame,
    /// What the text calls each of the model's quantities.
    pub names: Vec<String>,
}

impl Written {
    pub(super) fn new(text: &str, columns: Vec<Column>, names: &[&str]) -> Self {
        Self { text: text.into(), frame: Frame::of(columns), names: names.iter().map(|&name| name.into()).collect() }
    }
}

/// A column of one value.
pub(super) fn single(name: &str, value: f64) -> Column {
    Column::of_numbers(name, [value])
}

/// The list that a model's key holds, as a column.
fn listed(name: &str, definition: &ModelDefinition, settings: &Settings, key_name: &str) -> Column {
    let key = definition.constants.iter().chain(definition.summaries).find(|key| key.name == key_name);
    Column::of_numbers(name, key.and_then(|key| settings.numbers(key)).unwrap_or_default().to_vec())
}

fn doses(settings: &Settings, origin: f64) -> Written {
    let text = if origin == 0.0 {
        "y ~ binomial(n, p)\nlogit(p) = alpha + beta * x\nLD50 = - alpha / beta".into()
    } else {
        let origin = exact(origin);
        format!("y ~ binomial(n, p)\nlogit(p) = alpha + beta * (x - {origin})\nLD50 = {origin} - alpha / beta")
    };
    let column = |name: &str, key_name: &str| listed(name, &logistic::DEFINITION, settings, key_name);
    let columns = vec![column("x", "x"), column("y", "successes"), column("n", "trials")];
    Written::new(&text, columns, &["alpha", "beta", "LD50"])
}

fn estimates(settings: &Settings) -> Written {
    let y = listed("y", &hierarchical::DEFINITION, settings, "data");
    let se = listed("se", &hierarchical::DEFINITION, settings, "se");
    let groups = 1..=y.values.len();
    let columns = vec![Column::of_numbers("group", groups.clone().map(|group| group as f64)), y, se];
    let text = "y ~ normal(theta[group], se)\ntheta[group] ~ normal(mu, tau)";
    let mut written = Written::new(text, columns, &["mu", "tau"]);
    written.names.extend(groups.map(|group| format!("theta[{group}]")));
    written
}

/// Each category takes a part of what the earlier ones leave. Under a Dirichlet prior those parts are independent betas.
fn categories(settings: &Settings) -> Option<Written> {
    let counts = settings.numbers(&multinomial::COUNTS)?;
    let shapes = dirichlet(&settings.text_of(&multinomial::PRIOR)).ok()?;
    let mut lines = Vec::new();
    let mut columns = Vec::new();
    let mut left = String::new();
    for k in 1..counts.len() {
        let later_shapes = exact(shapes[k..].iter().sum());
        lines.push(format!("y{k} ~ binomial(n{k}, part{k})"));
        lines.push(format!("part{k} ~ beta({}, {later_shapes})", exact(shapes[k - 1])));
        lines.push(format!("theta{k} = {left}part{k}"));
        columns.push(single(&format!("y{k}"), counts[k - 1]));
        columns.push(single(&format!("n{k}"), counts[k - 1..].iter().sum()));
        left += &format!("(1 - part{k}) * ");
    }
    let pair = multinomial::Pair::of(settings);
    lines.push(format!("theta{} = {}", counts.len(), left.trim_end_matches(" * ")));
    lines.push(format!("difference = theta{} - theta{}", pair.first + 1, pair.second + 1));
    let names = (1..=counts.len()).map(|k| format!("theta{k}")).chain(["difference".into()]).collect();
    Some(Written { text: lines.join("\n"), frame: Frame::of(columns), names })
}

fn prior_lines(name: &str, prior: &Prior, range: Interval) -> String {
    match (prior.kind(), prior.arguments()) {
        ("reference", _) => "mu ~ flat\nsigma ~ gamma(0, 0)".into(),
        ("normal_inv_chi2", &[mean, kappa, df, sd]) => {
            let [mean, kappa, shape, rate] = [mean, kappa, df / 2.0, df * sd * sd / 2.0].map(exact);
            format!(
                "mu ~ normal({mean}, sigma / sqrt({kappa}))\nsigma = 1 / sqrt(precision)\nprecision ~ gamma({shape}, {rate})"
            )
        }
        ("flat", _) if range == Interval::POSITIVE => format!("{name} ~ gamma(1, 0)"),
        _ => PriorLine { name: name.into(), prior: prior.clone() }.text(),
    }
}

impl ModelDefinition {
    /// The statements about the data. They have the values one by one as `y`, where the settings do.
    fn likelihood(&self, settings: &Settings, model: &dyn Model) -> Option<Written> {
        let values = self.values_key().and_then(|key| settings.numbers(key));
        let y = values.map(|values| Column::of_numbers("y", values.to_vec()));
        Some(match self.name {
            "binomial" => binomial::statements(settings, y),
            "normal" => normal::statements(settings, y),
            "poisson" => poisson::statements(settings, y),
            "exponential" => exponential::statements(settings, y),
            "normal-unknown" => normal_unknown::statements(settings, y),
            "two-binomials" => two_binomials::statements(settings),
            "logistic" => doses(settings, model.origin()),
            "hierarchical" => estimates(settings),
            "multinomial" => categories(settings)?,
            _ => return None,
        })
    }

    /// With its priors. `None` where the language cannot say it.
    pub fn written(&self, settings: &Settings, model: &dyn Model, priors: &[Prior]) -> Option<Written> {
        let mut written = self.likelihood(settings, model)?;
        for ((prior, slot), name) in priors.iter().zip(self.priors).zip(&written.names) {
            written.text += &format!("\n{}", prior_lines(name, prior, slot.range));
        }
        Some(written)
    }
}

/// The columns of a ready-made text, with the rows and columns of the table that it does not use, to be written into it.
fn with_whole_table(text: &Text, table: &Frame) -> Frame {
    let kept = &text.wording.kept;
    let with_gaps = |own: &Column| {
        if text.wording.dropped == 0 || own.values.len() != kept.len() {
            return own.clone();
        }
        if let Some(original) = table.column(&own.name) {
            return Column { name: own.name.clone(), ..original.clone() };
        }
        let value = |row: usize| kept.binary_search(&row).map_or(f64::NAN, |place| own.values[place]);
        own.with_values((0..table.rows()).map(value))
    };
    let is_new = |column: &&Column| {
        let name = identifier(&column.name);
        text.frame.column(&name).is_none() && text.program().place(&name).is_none()
    };
    let columns = text.frame.columns.iter().map(with_gaps).chain(table.columns.iter().filter(is_new).cloned());
    Frame { is_private: table.is_private, columns: columns.collect() }
}

/// For "Edit as text": the text, its data and the name of the quantity in question. `None` where there is no other text.
pub fn as_text(
    definition: &ModelDefinition,
    settings: &Settings,
    model: &dyn Model,
    priors: &[Prior],
    focus: usize,
) -> Option<(String, Frame, String)> {
    if definition.name == custom::DEFINITION.name {
        return None;
    }
    if let Some(text) = model.as_text() {
        let frame = with_whole_table(text, &settings.frame(definition.frame_key()?));
        return Some((text.program().text.clone(), frame, text.whole.outputs[focus].key.clone()));
    }
    if model.data().is_empty() {
        return None;
    }
    let Written { text, frame, names } = definition.written(settings, model, priors)?;
    Some((text, frame, names.get(focus)?.clone()))
}
