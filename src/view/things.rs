//! The data as the things themselves, and the jars that sweets come from.

use super::Context;
use crate::figure::{Glyph, Look, Mark, Panel, Place, Role, Shape, Things};
use crate::math::{Interval, apportioned};
use crate::model::Words;

/// More are too small to count.
pub const MOST_IN_ROW: usize = 120;
/// A row that a drag has begun with stays until the drag ends, and is cut off here.
const MOST_IN_DRAG: usize = 600;
const BANNER_LINES: f64 = 2.1;
const IN_A_JAR: f64 = 10.0;
const MOST_JARS: usize = 11;

const COLOURS: [(&str, Role); 8] = [
    ("red", Role::Fault),
    ("blue", Role::Prior),
    ("green", Role::Likelihood),
    ("yellow", Role::Draw),
    ("purple", Role::Second),
    ("pink", Role::Predictive),
    ("black", Role::Ink),
    ("white", Role::Muted),
];
/// For sweets whose names are no colours: toffee first, and then mint.
const FLAVOURS: [Role; 6] = [Role::Draw, Role::Likelihood, Role::Fault, Role::Sixth, Role::Predictive, Role::Contrast];

/// Sweets have colours of their own. Anything else has the data's, and is solid where it is what is counted.
pub fn look(glyph: Glyph, kind: usize, name: &str) -> Look {
    let letter = name.chars().flat_map(char::to_uppercase).next().unwrap_or(' ');
    if glyph != Glyph::Sweet {
        return Look { role: Role::Likelihood, is_pale: kind > 0, letter };
    }
    let named = COLOURS.iter().find(|(colour, _)| name.to_lowercase().split(' ').any(|word| word == *colour));
    Look { role: named.map_or(FLAVOURS[kind % FLAVOURS.len()], |&(_, role)| role), is_pale: false, letter }
}

pub fn banner(things: Things) -> Panel {
    let mut panel = Panel::strip(0.0).placed(Place::Banner(BANNER_LINES));
    panel.add(Mark::new(Role::Likelihood, Shape::Row(things)));
    panel
}

/// Ten sweets in about these shares of each look.
pub fn jar(at: f64, width: f64, shares: &[f64], looks: &[Look]) -> Mark {
    let counts = apportioned(&shares.iter().map(|share| IN_A_JAR * share).collect::<Vec<_>>());
    let looks = counts.into_iter().zip(looks).flat_map(|(count, &look)| std::iter::repeat_n(look, count));
    Mark::new(Role::Muted, Shape::Jar((at, 0.0), width, Things { glyph: Glyph::Sweet, looks: looks.collect() }))
}

/// A strip for jars, on the scale of the plot above it.
pub fn shelf(above: &Panel, lines: f64) -> Panel {
    let mut panel = Panel { is_essential: true, ..Panel::strip(lines) };
    panel.x.range = above.x.range;
    panel.x.symbol = Some(String::new());
    panel
}

/// Whether each observation is what is counted. Those that are known only by their totals come sorted.
fn outcomes(context: &Context) -> Vec<bool> {
    let data = &context.analysis.data;
    if let Some(values) = data.seen() {
        return values.iter().take(MOST_IN_DRAG).map(|&value| value > 0.0).collect();
    }
    if let Some((sequence, step)) = &data.sequence {
        let arrivals = (1..=*step).take(MOST_IN_DRAG).filter_map(|step| sequence.arrival(step));
        return arrivals.map(|(_, new)| new.total > 0.0).collect();
    }
    let totals = data.model.data().rows[0];
    (0..MOST_IN_DRAG.min(totals.size as usize)).map(|index| (index as f64) < totals.total).collect()
}

fn looks_of(words: &Words) -> (Glyph, [Look; 2]) {
    let glyph = Glyph::of_noun(&words.observation.one);
    (glyph, [look(glyph, 0, &words.event.one), look(glyph, 1, &words.other.one)])
}

/// For a share of observations that are each one thing or its opposite: a row of them, and any jars under `main`.
pub fn panels(context: &Context, main: &Panel) -> Vec<Panel> {
    let scenario = context.scenario;
    if scenario.definition.part_of_whole.is_none() || !scenario.has_one_unknown() || !scenario.shows("data") {
        return Vec::new();
    }
    let (glyph, looks) = looks_of(&scenario.words);
    let mut panels = Vec::new();
    // A row that came or went in a drag would move the plot.
    let size = context.analysis.data.whole.data().size();
    if context.axes.steady("things", Interval::new(0.0, size + 1.0)).high <= MOST_IN_ROW as f64 + 1.0 {
        let seen = if scenario.is_withholding("prior") { Vec::new() } else { outcomes(context) };
        panels.push(banner(Things {
            glyph,
            looks: seen.into_iter().map(|is_event| looks[usize::from(!is_event)]).collect(),
        }));
    }
    if glyph == Glyph::Sweet && main.x.range.width() > 0.8 {
        panels.push(jars(context, main, &looks));
    }
    panels
}

/// One for each value of a prior that has only a few, and else one for each tenth.
fn jars(context: &Context, main: &Panel, looks: &[Look]) -> Panel {
    let mut shares: Vec<f64> = (1..=9).map(|tenths| f64::from(tenths) / 10.0).collect();
    let prior = context.inference.prior().map(|prior| &prior.dist);
    if let Some(prior) = prior.filter(|prior| prior.is_discrete() && prior.atoms().len() <= MOST_JARS) {
        shares = prior.atoms().iter().map(|atom| atom.at).collect();
    }
    let gap = shares.windows(2).map(|pair| pair[1] - pair[0]).fold(0.2, f64::min);
    let mut panel = shelf(main, 3.3);
    panel.marks.extend(shares.into_iter().map(|share| jar(share, 0.9 * gap, &[share, 1.0 - share], looks)));
    panel
}
