//! The data of the user's own model against a predictor, under the curve that the text gives their centre.

use super::*;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// The predictor along x, by its place in the design, and the argument that is the outcome's centre.
pub(super) fn plan(text: &Text) -> Option<(usize, usize)> {
    let (program, (variable, _)) = (text.program(), text.predicted.filter(|_| text.source.1 == 0)?);
    let is_plain = |it: &language::Variable| it.levels.is_empty() && (!it.is_needed || program.missing(it).is_empty());
    let centre = match program.variables[variable].law().filter(|_| program.variables.iter().all(is_plain))? {
        Law::Normal | Law::Cauchy | Law::Bernoulli | Law::Poisson | Law::NegativeBinomial => 0,
        Law::Student => 1,
        _ => return None,
    };
    let varies = |(column, _): &(Column, f64)| {
        column.labels.is_empty() && column.values.iter().any(|&it| it != column.values[0])
    };
    Some((text.wording.design.iter().position(varies)?, centre))
}

pub(super) fn scatter(text: &Text) -> Option<Scatter> {
    let ((along, centre), (place, row), (values, rows)) = (plan(text)?, text.predicted?, text.seen()?);
    let (variable, design) = (&text.program().variables[place], &text.wording.design);
    let (x, law) = (&design[along].0, variable.law()?);
    let point = |row: usize| Observation { at: (x.values[row % x.values.len()], values[row]), series: 0, row };
    let held =
        design.iter().filter(|it| it.0.name != x.name).map(|(it, value)| format!("{} = {}", it.name, it.cell(*value)));
    let (own, outputs, graphs) = (text.clone(), text.whole.outputs_of_coordinates(), RefCell::new(BTreeMap::new()));
    let line = move |truth: &[f64], x: f64, _| {
        let make = || {
            let cells = own
                .wording
                .design
                .iter()
                .enumerate()
                .map(|(index, it)| (&*it.0.name, if index == along { x } else { it.1 }));
            own.whole.of_one_row(row, &cells.collect::<Vec<_>>()).ok().filter(|it| it.dimension() == outputs.len())
        };
        let point: Vec<f64> = outputs.iter().map(|&it| truth[it]).collect();
        let mut graphs = graphs.borrow_mut();
        graphs
            .entry(x.to_bits())
            .or_insert_with(make)
            .as_ref()
            .map_or(f64::NAN, |it| it.arguments_at(place, &point, 0..1)[0][centre])
    };
    Some(Scatter {
        axes: [x.name.clone(), variable.name().into()],
        held: listing(&held.collect::<Vec<_>>(), "and"),
        points: (0..values.len()).filter(|&row| !values[row].is_nan()).map(point).collect(),
        seen: rows.len(),
        series: Vec::new(),
        places: Vec::new(),
        range: law.support(),
        columns: None,
        is_whole: law.is_whole(),
        is_straight: false,
        line: Box::new(line),
        noise: None,
    })
    .filter(|it| !it.points.is_empty())
}
