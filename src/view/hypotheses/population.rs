//! A thousand cases, and those of them that the evidence leaves.

use super::{Row, condition, is_about_people, percent};
use crate::figure::{Mark, Panel, Place, Point, Shape, Side};
use crate::math::Interval;
use crate::model::Hypotheses;
use crate::text::write;
use std::f64::consts::LN_10;

const POPULATION: f64 = 1000.0;
const ACROSS: usize = 32;

/// Whole numbers with the rounded total, each as near its own as that allows (largest remainders).
fn apportioned(expected: &[f64]) -> Vec<usize> {
    let mut counts: Vec<usize> = expected.iter().map(|it| (it + 1e-9) as usize).collect();
    let mut order: Vec<usize> = (0..counts.len()).collect();
    order.sort_by(|&a, &b| (expected[b] - counts[b] as f64).total_cmp(&(expected[a] - counts[a] as f64)));
    let short = (expected.iter().sum::<f64>().round() as usize).saturating_sub(counts.iter().sum());
    order.into_iter().take(short).for_each(|index| counts[index] += 1);
    counts
}

fn in_words(expected: f64) -> String {
    match expected {
        _ if (expected - expected.round()).abs() < 1e-6 * expected => write::given(expected.round()),
        0.0 => "0".into(),
        ..0.5 => "under 1".into(),
        _ => format!("about {}", write::given(expected.round())),
    }
}

/// Each row's solid dots and then its faint ones, in reading order, under a line of `legend` for each row.
fn crowd(rows: &[Row], dots: &[[usize; 2]], across: usize, legend: Vec<[String; 2]>) -> Panel {
    let (gap, columns) = (1.0 / across as f64, if rows.len() > 6 { 2 } else { 1 });
    let top = 0.09 * rows.len().div_ceil(columns) as f64 + 0.02;
    let mut panel = Panel::bare(Interval::UNIT, Interval::new(-1.0, top)).placed(Place::Tile);
    let mut places =
        (0..).map(|index: usize| (((index % across) as f64 + 0.5) * gap, -((index / across) as f64 + 0.5) * gap));
    for (index, ((row, dots), [text, brief])) in rows.iter().zip(dots).zip(legend).enumerate() {
        let at = ((index % columns) as f64 / 2.0, top - 0.09 * ((index / columns) as f64 + 0.5));
        panel.add(Mark::caption(row.role, at, Side::Right, 1.0 / columns as f64 - 0.04, text).or_just(&brief).bold());
        for (&count, opacity) in dots.iter().zip([1.0, 0.18]) {
            let points: Vec<Point> = places.by_ref().take(count).collect();
            panel.add(Mark::new(row.role, Shape::Lattice(points, (gap, gap))).faded(opacity));
        }
    }
    panel
}

pub(super) fn panels(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Vec<Panel> {
    let noun = if is_about_people(model) { "people" } else { "cases" };
    let all: Vec<f64> = rows.iter().map(|row| POPULATION * row.prior.exp()).collect();
    let kept: Vec<f64> = rows.iter().zip(&all).map(|(row, all)| all * row.likelihood.exp()).collect();
    let dots: Vec<[usize; 2]> = apportioned(&all)
        .into_iter()
        .zip(apportioned(&kept))
        .map(|(all, kept)| [kept.min(all), all.saturating_sub(kept)])
        .collect();
    // A brief form has its number first, since it may yet be cut short.
    let named = |row: &Row, count: f64| {
        [format!("{}: {}", row.name, in_words(count)), format!("{} {}", count.round(), row.name)]
    };
    let before = crowd(rows, &dots, ACROSS, rows.iter().zip(&all).map(|(row, &count)| named(row, count)).collect())
        .headed(format!("1000 {noun}"));
    if !is_revealed {
        let mut blank = Panel::bare(Interval::UNIT, Interval::UNIT).placed(Place::Tile);
        if model.observed.is_empty() {
            blank.add(Mark::caption(crate::figure::Role::Muted, (0.5, 0.5), Side::Inside, 1.0, "No evidence yet"));
            return vec![before, blank];
        }
        let chance = |(index, row): (usize, &Row)| {
            let y = 1.0 - (index as f64 + 0.5) / (rows.len() as f64).max(9.0);
            Mark::caption(row.role, (0.0, y), Side::Right, 0.98, format!("{} if {}", percent(row.likelihood), row.name))
        };
        blank.marks.extend(rows.iter().enumerate().map(chance));
        return vec![before, blank.headed(format!("Chance of {}", model.seen_in_words(&|it| format!("“{it}”"))))];
    }
    // Evidence so rare that a thousand would leave next to none is shown in a larger population.
    let ln_kept = model.ln_products().1 + POPULATION.ln();
    let power = (0.7 - ln_kept / LN_10).ceil().max(0.0);
    let left: Vec<f64> = rows.iter().map(|row| (row.posterior + ln_kept + power * LN_10).exp()).collect();
    let dots: Vec<[usize; 2]> = apportioned(&left).into_iter().map(|count| [count, 0]).collect();
    let across = (left.iter().sum::<f64>().sqrt().ceil() as usize).clamp(10, ACROSS);
    let line = |(row, &count): (&Row, &f64)| {
        [
            format!("{} ({})", named(row, count)[0], percent(row.posterior)),
            format!("{} {}", percent(row.posterior), row.name),
        ]
    };
    let heading = match power > 0.0 {
        true => format!(
            "Of {}: {}",
            write::from_ln((power + 3.0) * LN_10).replace("1.00×", ""),
            model.seen_in_words(&|it| format!("“{it}”"))
        ),
        false => condition(model),
    };
    vec![before, crowd(rows, &dots, across, rows.iter().zip(&left).map(line).collect()).headed(heading)]
}
