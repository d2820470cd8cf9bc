//! A thousand cases, and those of them that the evidence leaves.

use super::{Row, condition, is_about_people, percent};
use crate::figure::{Glyph, Mark, Panel, Place, Point, Role, Shape, Side};
use crate::math::{Interval, apportioned};
use crate::model::Hypotheses;
use crate::text::write;
use std::f64::consts::LN_10;

const POPULATION: f64 = 1000.0;
/// Dots in a row: the least whose square holds the population.
const ACROSS: usize = 32;
const LEGEND_LINE_HEIGHT: f64 = 0.09;
/// The evidence should leave at least 10 to this power, about five.
const LOG10_FEWEST_LEFT: f64 = 0.7;

fn in_words(expected: f64) -> String {
    match expected {
        _ if (expected - expected.round()).abs() < 1e-6 * expected => write::given(expected.round()),
        0.0 => "0".into(),
        ..0.5 => "under 1".into(),
        _ => format!("about {}", write::given(expected.round())),
    }
}

/// The cases in which one hypothesis holds.
struct Band {
    role: Role,
    solid_dots: usize,
    faint_dots: usize,
    legend: String,
    /// Its number comes first, since it may yet be cut short.
    brief_legend: String,
}

/// Each band's solid dots and then its faint ones, in reading order, under a line of legend for each band.
fn crowd(bands: Vec<Band>, across: usize, glyph: Glyph) -> Panel {
    let gap = 1.0 / across as f64;
    let is_large = bands.len() == 2;
    let columns = if bands.len() > 6 { 2 } else { 1 };
    let line_height = if is_large { 1.35 * LEGEND_LINE_HEIGHT } else { LEGEND_LINE_HEIGHT };
    let top = line_height * bands.len().div_ceil(columns) as f64 + 0.02;
    let room = 1.0 / columns as f64 - 0.04;
    let mut panel = Panel::bare(Interval::UNIT, Interval::new(-1.0, top)).placed(Place::Tile);
    let mut places =
        (0..).map(|index: usize| (((index % across) as f64 + 0.5) * gap, -((index / across) as f64 + 0.5) * gap));
    for (index, band) in bands.into_iter().enumerate() {
        let x = (index % columns) as f64 / 2.0;
        let y = top - line_height * ((index / columns) as f64 + 0.5);
        let legend =
            Mark::caption(band.role, (x, y), Side::Right, room, band.legend).or_just(&band.brief_legend).bold();
        panel.add(if is_large { legend.large() } else { legend });
        for (count, opacity) in [(band.solid_dots, 1.0), (band.faint_dots, 0.18)] {
            let points: Vec<Point> = places.by_ref().take(count).collect();
            panel.add(Mark::new(band.role, Shape::Lattice(points, (gap, gap), glyph)).faded(opacity));
        }
    }
    panel
}

pub(super) fn panels(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Vec<Panel> {
    if !is_revealed {
        return vec![before_evidence(model, rows, 0.0), likelihoods(model, rows)];
    }
    // Evidence so rare that a thousand would leave next to none is shown in a population 10^power times as large.
    let (_, ln_evidence) = model.ln_products();
    let power = (LOG10_FEWEST_LEFT - (ln_evidence + POPULATION.ln()) / LN_10).ceil().max(0.0);
    vec![before_evidence(model, rows, power), after_evidence(model, rows, power)]
}

/// `count` times 10 to this power.
fn scaled_up(count: f64, power: f64) -> String {
    match count * 10f64.powf(power) {
        scaled @ ..1e9 => in_words(scaled),
        _ => write::from_ln(count.ln() + power * LN_10).replace("1.00×", ""),
    }
}

fn glyph_of(model: &Hypotheses) -> Glyph {
    if is_about_people(model) { Glyph::Person } else { Glyph::Disc }
}

fn evidence_in_words(model: &Hypotheses) -> String {
    model.seen_in_words(&|outcome| format!("“{outcome}”"))
}

/// The whole population. The cases that the evidence rules out are faint.
fn before_evidence(model: &Hypotheses, rows: &[Row], power: f64) -> Panel {
    let all: Vec<f64> = rows.iter().map(|row| POPULATION * row.prior.exp()).collect();
    let kept: Vec<f64> = rows.iter().zip(&all).map(|(row, all)| all * row.likelihood.exp()).collect();
    let all_dots = apportioned(&all);
    let kept_dots = apportioned(&kept);
    let bands = rows.iter().enumerate().map(|(index, row)| Band {
        role: row.role,
        solid_dots: kept_dots[index].min(all_dots[index]),
        faint_dots: all_dots[index].saturating_sub(kept_dots[index]),
        legend: format!("{}: {}", row.name, scaled_up(all[index], power)),
        brief_legend: format!("{} {}", scaled_up(all[index], power).replace("about ", ""), row.name),
    });
    let noun = if is_about_people(model) { "people" } else { "cases" };
    let mut heading = format!("{} {noun}", scaled_up(POPULATION, power));
    if power > 0.0 {
        heading += &format!(", {} to a dot", scaled_up(1.0, power));
    }
    crowd(bands.collect(), ACROSS, glyph_of(model)).headed(heading)
}

/// In place of the answer, the chance of the evidence under each hypothesis.
fn likelihoods(model: &Hypotheses, rows: &[Row]) -> Panel {
    let mut panel = Panel::bare(Interval::UNIT, Interval::UNIT).placed(Place::Tile);
    if model.observed.is_empty() {
        panel.add(Mark::caption(Role::Muted, (0.5, 0.5), Side::Inside, 1.0, "No evidence yet"));
        return panel;
    }
    for (index, row) in rows.iter().enumerate() {
        let y = 1.0 - (index as f64 + 0.5) / (rows.len() as f64).max(9.0);
        let text = format!("{} if {}", percent(row.likelihood), row.name);
        panel.add(Mark::caption(row.role, (0.0, y), Side::Right, 0.98, text));
    }
    panel.headed(format!("Chance of {}", evidence_in_words(model)))
}

/// The cases that the evidence leaves.
fn after_evidence(model: &Hypotheses, rows: &[Row], power: f64) -> Panel {
    let (_, ln_evidence) = model.ln_products();
    let ln_kept = ln_evidence + POPULATION.ln();
    let left: Vec<f64> = rows.iter().map(|row| (row.posterior + ln_kept + power * LN_10).exp()).collect();
    let dots = apportioned(&left);
    let bands = rows.iter().enumerate().map(|(index, row)| Band {
        role: row.role,
        solid_dots: dots[index],
        faint_dots: 0,
        legend: format!("{}: {} ({})", row.name, in_words(left[index]), percent(row.posterior)),
        brief_legend: format!("{} {}", percent(row.posterior), row.name),
    });
    let across = (left.iter().sum::<f64>().sqrt().ceil() as usize).clamp(6, ACROSS);
    crowd(bands.collect(), across, glyph_of(model)).headed(condition(model))
}
