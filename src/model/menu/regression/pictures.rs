//! A regression's data under its lines, and its slopes side by side.

use super::*;
use crate::math::replaced;

const MOST_MARGINALS: usize = 9;
/// Predictors whose sds differ by a larger factor have slopes that cannot share an axis.
const LARGEST_RATIO_OF_SDS: f64 = 5.0;

/// The predictor whose slope is asked about, or else the first of numbers, or else the first.
pub(super) fn predictor_along_x(design: &Design, asked: &str) -> usize {
    let is_number = |&predictor: &usize| design.predictors[predictor].labels.is_empty();
    let asked = design.slopes.iter().filter(|slope| slope.key == asked).flat_map(|slope| &slope.parts);
    asked.map(|part| part.predictor).chain(0..design.predictors.len()).find(is_number).unwrap_or(0)
}

pub(super) fn axes(design: &Design, x: usize) -> [String; 2] {
    let across = match &design.first_days[x] {
        Some(first_day) if !design.is_reformed[x] => format!("Days since {first_day}"),
        _ => design.predictors[x].name.clone(),
    };
    let up = match &design.size {
        Some(size) => format!("{} / {}", design.response.name, size.name),
        None => design.response.name.clone(),
    };
    [across, up]
}

/// The places of x and y among the `headers`, where a point stands for those two cells as they are.
fn movable_columns(design: &Design, x: &Column, headers: &[String]) -> Option<[usize; 2]> {
    if design.size.is_some() || !x.labels.is_empty() || design.is_reformed.contains(&true) {
        return None;
    }
    let place = |column: &Column| headers.iter().position(|header| *header == column.name);
    Some([place(x)?, place(&design.response)?])
}

/// Each series is one of the `levels` of the predictor `split`.
fn line(design: Design, x: usize, split: Option<usize>, levels: Vec<f64>) -> Line {
    Rc::new(move |truth, place, series| {
        let mut at = replaced(&design.at, x, &[place]);
        if let Some((split, &level)) = split.zip(levels.get(series)) {
            at[split] = level;
        }
        design.mean(truth, &at)
    })
}

fn noise(design: &Design, line: Line) -> Option<Noise> {
    if design.distribution == Distribution::Bernoulli || design.size.is_some() {
        return None;
    }
    let design = design.clone();
    Some(Box::new(move |truth, place, series, random| {
        design.distribution.draw(Interval::REAL, &design.arguments(truth, line(truth, place, series)), random)
    }))
}

/// Along the predictor in question, with a line for each label of another.
pub fn scatter(design: &Design, asked: &str, seen: usize, headers: &[String]) -> Scatter {
    let predictors: Vec<&Column> = design.columns().collect();
    let x = predictor_along_x(design, asked);
    let others = || (0..predictors.len()).filter(|&other| other != x);
    let by_group = design.grouping.as_ref().filter(|grouping| grouping.column.labels.len() <= Scatter::MOST_GROUPS);
    let split = match by_group {
        Some(_) => Some(design.predictors.len()),
        None => others().find(|&other| Scatter::splits_by(predictors[other])),
    };
    let groups = split.map(|split| predictors[split]);
    let levels = groups.map_or(Vec::new(), Column::levels);
    let held: Vec<String> = others().filter(|&other| Some(other) != split).map(|other| design.setting(other)).collect();
    let observation = |(index, &row): (usize, &usize)| {
        let size = design.size.as_ref().map_or(1.0, |size| size.values[index].max(1e-300));
        let series = groups.map_or(0, |groups| levels.partition_point(|&level| level < groups.values[index]));
        Observation { at: (predictors[x].values[index], design.response.values[index] / size), series, row }
    };
    let line = line(design.clone(), x, split, levels.clone());
    Scatter {
        axes: axes(design, x),
        held: listing(&held, "and"),
        points: design.rows.iter().enumerate().map(observation).collect(),
        seen,
        series: groups.map_or(Vec::new(), |groups| levels.iter().map(|&level| groups.series_name(level)).collect()),
        places: predictors[x].labels.to_vec(),
        range: design.distribution.support(),
        columns: movable_columns(design, predictors[x], headers),
        is_whole: design.distribution.is_whole(),
        is_straight: !design.distribution.is_whole() && !design.products.contains(&[x, x]),
        to_predict_at: design.at[x],
        height_of_focus: (asked == "LD50").then_some(0.5),
        noise: noise(design, line.clone()),
        line,
    }
}

/// On one axis, the slope for a finely divided unit would look like no effect.
fn has_mixed_units(design: &Design) -> bool {
    // A column of 0 and 1 has an sd of about a half.
    let sd = |slope: &Slope| if slope.parts.iter().all(|part| part.level.is_some()) { 0.5 } else { slope.sd };
    let sds = Interval::spanning(design.slopes.iter().map(sd));
    sds.high > LARGEST_RATIO_OF_SDS * sds.low
}

pub fn slopes(design: &Design, text: &Text) -> Picture {
    if design.slopes.len() <= MOST_MARGINALS && has_mixed_units(design) {
        return Picture::Marginals(design.slopes.iter().map(|slope| text.place(&slope.key)).collect());
    }
    let row = |slope: &Slope| (text.place(&slope.key), ForestRow::new(slope.in_words(), None));
    Picture::Intervals(Intervals {
        axis: format!("Slope of {}", design.linked_mean_in_words()),
        rows: design.slopes.iter().map(row).collect(),
        pooled: None,
    })
}
