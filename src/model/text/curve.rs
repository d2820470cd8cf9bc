//! The data of the user's own model against a predictor, under the curve that the text gives their centre.

use super::*;
use std::cell::RefCell;
use std::collections::BTreeMap;

pub(super) struct Plan {
    /// The predictor along x, by its place in the design.
    along: usize,
    /// Which argument of the outcome's distribution is its centre.
    centre: usize,
}

/// `None` where the text has no such curve.
pub(super) fn plan(text: &Text) -> Option<Plan> {
    let program = text.program();
    let outcome = text.predicted_variable()?;
    let is_plain = |variable: &Variable| {
        variable.levels.is_empty() && (!variable.is_needed || program.missing(variable).is_empty())
    };
    if text.source.is_built_in() || !program.variables.iter().all(is_plain) {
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
    let varies =
        |column: &Column| column.labels.is_empty() && column.values.iter().any(|&value| value != column.values[0]);
    let along = text.wording.design.iter().position(|(column, _)| varies(column))?;
    Some(Plan { along, centre })
}

/// The graph of one row, with the predictor `along` at `x` and the others at their values to predict at.
fn graph_at(text: &Text, row: usize, along: usize, x: f64) -> Option<Graph> {
    let mut cells = Vec::new();
    for (index, (column, value)) in text.wording.design.iter().enumerate() {
        cells.push((&*column.name, if index == along { x } else { *value }));
    }
    text.whole.of_one_row(row, &cells).ok()
}

fn line(text: Text, plan: Plan) -> Option<Line> {
    let (variable, row) = text.predicted?;
    let outputs = text.whole.outputs_of_coordinates();
    // Every draw's curve passes through the same x, so each graph is kept.
    let graphs = RefCell::new(BTreeMap::new());
    Some(Box::new(move |truth, x, _| {
        let point: Vec<f64> = outputs.iter().map(|&output| truth[output]).collect();
        let make = || graph_at(&text, row, plan.along, x).filter(|graph| graph.dimension() == outputs.len());
        match graphs.borrow_mut().entry(x.to_bits()).or_insert_with(make) {
            Some(graph) => graph.arguments_at(variable, &point, 0..1)[0][plan.centre],
            None => f64::NAN,
        }
    }))
}

pub(super) fn scatter(text: &Text) -> Option<Scatter> {
    let plan = plan(text)?;
    let (values, rows_seen) = text.seen()?;
    let variable = text.predicted_variable()?;
    let distribution = variable.distribution()?;
    let (x, to_predict_at) = &text.wording.design[plan.along];
    let point = |row: usize| Observation { at: (x.values[row % x.values.len()], values[row]), series: 0, row };
    let points: Vec<Observation> = (0..values.len()).filter(|&row| !values[row].is_nan()).map(point).collect();
    if points.is_empty() {
        return None;
    }
    let others = text.wording.design.iter().filter(|(column, _)| column.name != x.name);
    let held: Vec<String> =
        others.map(|(column, value)| format!("{} = {}", column.name, column.cell(*value))).collect();
    Some(Scatter {
        axes: [x.name.clone(), variable.name().into()],
        held: listing(&held, "and"),
        points,
        seen: rows_seen.len(),
        series: Vec::new(),
        places: Vec::new(),
        range: distribution.support(),
        columns: None,
        is_whole: distribution.is_whole(),
        is_straight: false,
        line: line(text.clone(), plan)?,
        noise: None,
        to_predict_at: *to_predict_at,
        height_of_focus: None,
    })
}
