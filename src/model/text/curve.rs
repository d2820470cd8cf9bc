//! The data of the user's own model against a predictor, under the curve that the text gives their centre.

use super::*;
use std::cell::RefCell;
use std::collections::BTreeMap;

pub(super) struct Plan {
    /// The predictor along x, by its place in the design.
    along: usize,
    /// Which argument of the outcome's distribution is its centre.
    centre: usize,
    /// The column that has a curve for each of its values.
    split: Option<Column>,
}

/// The groups of the model where they are few enough, or else a predictor of a few values.
fn split(text: &Text, outcome: &Variable, along: usize) -> Option<Column> {
    let program = text.program();
    let column = |name: &String| Column { name: name.clone(), ..program.columns[name].clone() };
    let mut groups = outcome.columns.iter().filter(|name| program.is_index(name)).map(column);
    let others = text.wording.design.iter().enumerate().filter(|&(index, _)| index != along);
    let by_predictor = || others.map(|(_, (column, _))| column).find(|column| Scatter::splits_by(column)).cloned();
    groups.find(|column| (2..=Scatter::MOST_GROUPS).contains(&column.levels().len())).or_else(by_predictor)
}

/// `None` where the text has no such curve.
pub(super) fn plan(text: &Text) -> Option<Plan> {
    let program = text.program();
    let outcome = text.predicted_variable()?;
    let has_gaps = |variable: &Variable| variable.is_needed && !program.missing(variable).is_empty();
    if text.source.is_built_in() || program.variables.iter().any(has_gaps) {
        return None;
    }
    let centre = match outcome.distribution()? {
        Distribution::Normal
        | Distribution::Cauchy
        | Distribution::Bernoulli
        | Distribution::Poisson
        | Distribution::NegativeBinomial => 0,
        Distribution::Student => 1,
        _ => return None,
    };
    // A known sd in each row is no predictor.
    let in_centre = program.columns_behind(&outcome.statement.arguments[centre]);
    let with_values = |least: usize| {
        let suits = |column: &Column| {
            column.labels.is_empty() && in_centre.contains(&column.name) && column.levels().len() >= least
        };
        text.wording.design.iter().position(|(column, _)| suits(column))
    };
    let along = with_values(3).or_else(|| with_values(2))?;
    Some(Plan { along, centre, split: split(text, outcome, along) })
}

/// The arguments of the outcome's distribution along the curves.
struct Curves {
    text: Text,
    plan: Plan,
    levels: Vec<f64>,
    outputs: Vec<usize>,
    /// By x and series. Every draw's curve passes through the same places.
    graphs: RefCell<BTreeMap<(u64, usize), Option<Graph>>>,
}

impl Curves {
    /// That of one row, with the other predictors at their values to predict at.
    fn graph_at(&self, x: f64, series: usize) -> Option<Graph> {
        let (_, mut row) = self.text.predicted?;
        let mut cells = Vec::new();
        if let Some((split, &level)) = self.plan.split.as_ref().zip(self.levels.get(series)) {
            cells.push((&*split.name, level));
            // What is known of a group, such as the region that it is in, comes from one of its own rows.
            if self.text.program().is_index(&split.name) {
                row = split.values.iter().position(|&value| value == level)?;
            }
        }
        for (index, (column, value)) in self.text.wording.design.iter().enumerate() {
            cells.push((&*column.name, if index == self.plan.along { x } else { *value }));
        }
        self.text.whole.of_one_row(row, &cells).ok().filter(|graph| graph.dimension() == self.outputs.len())
    }

    fn arguments(&self, truth: &[f64], x: f64, series: usize) -> Option<Vec<f64>> {
        let (variable, _) = self.text.predicted?;
        let point: Vec<f64> = self.outputs.iter().map(|&output| truth[output]).collect();
        let mut graphs = self.graphs.borrow_mut();
        let graph = graphs.entry((x.to_bits(), series)).or_insert_with(|| self.graph_at(x, series)).as_ref()?;
        graph.arguments_at(variable, &point, 0..1).pop()
    }
}

fn held_in_words(text: &Text, plan: &Plan) -> String {
    let is_held = |name: &str| {
        name != text.wording.design[plan.along].0.name && plan.split.as_ref().is_none_or(|split| split.name != name)
    };
    let design = text.wording.design.iter().filter(|(column, _)| is_held(&column.name));
    let mut held: Vec<String> =
        design.map(|(column, value)| format!("{} = {}", column.name, column.cell(*value))).collect();
    let is_split_by_group = plan.split.as_ref().is_some_and(|split| text.program().is_index(&split.name));
    if let Some((_, row)) = text.predicted.filter(|_| !is_split_by_group) {
        held.extend(text.row_in_effect(row));
    }
    listing(&held, "and")
}

pub(super) fn scatter(text: &Text) -> Option<Scatter> {
    let plan = plan(text)?;
    let (values, rows_seen) = text.seen()?;
    let variable = text.predicted_variable()?;
    let distribution = variable.distribution()?;
    let (x, to_predict_at) = &text.wording.design[plan.along];
    let levels = plan.split.as_ref().map_or(Vec::new(), Column::levels);
    let in_row = |column: &Column, row: usize| column.values[row % column.values.len()];
    let series_of =
        |row: usize| plan.split.as_ref().map_or(0, |split| levels.partition_point(|&level| level < in_row(split, row)));
    let point = |row: usize| Observation { at: (in_row(x, row), values[row]), series: series_of(row), row };
    let points: Vec<Observation> = (0..values.len()).filter(|&row| !values[row].is_nan()).map(point).collect();
    if points.is_empty() {
        return None;
    }
    let series = plan.split.iter().flat_map(|split| levels.iter().map(|&level| split.series_name(level))).collect();
    let held = held_in_words(text, &plan);
    let centre = plan.centre;
    let outputs = text.whole.outputs_of_coordinates();
    let curves = Rc::new(Curves { text: text.clone(), plan, levels, outputs, graphs: RefCell::default() });
    let for_noise = curves.clone();
    let noise = move |truth: &[f64], x, series, random: &mut Random| {
        let arguments = for_noise.arguments(truth, x, series);
        arguments.map_or(f64::NAN, |arguments| distribution.draw(Interval::REAL, &arguments, random))
    };
    Some(Scatter {
        axes: [x.name.clone(), variable.name().into()],
        held,
        points,
        seen: rows_seen.len(),
        series,
        places: Vec::new(),
        range: distribution.support(),
        columns: None,
        is_whole: distribution.is_whole(),
        is_straight: false,
        line: Rc::new(move |truth, x, series| curves.arguments(truth, x, series).map_or(f64::NAN, |all| all[centre])),
        noise: (distribution != Distribution::Bernoulli).then(|| Box::new(noise) as Noise),
        to_predict_at: *to_predict_at,
        height_of_focus: None,
    })
}
