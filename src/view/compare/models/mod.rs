//! Up to four models of one outcome, by how they predict unseen rows or by their evidence.

mod evidence;
mod prediction;

use crate::analysis::{Contest, Entrant, Judged};
use crate::figure::{Axis, Figure, Mark, Panel, Role, Side};
use crate::math::Interval;
use crate::text::write::quoted;
use crate::view::Context;
use crate::view::parameter::data_heading;

const HOW_TO_COMPARE: &str = "Press “Compare with this”, and then change the model.";

impl<Merit> Entrant<Merit> {
    fn role(&self) -> Role {
        Role::SERIES[self.index]
    }

    fn label(&self) -> String {
        if self.is_on_show { format!("{} (on show)", self.name) } else { self.name.clone() }
    }
}

fn height(row: usize) -> f64 {
    -(row as f64)
}

/// A row for each model, under its name.
fn rows<Merit>(context: &Context, entrants: &[Entrant<Merit>], x: Axis) -> Panel {
    let window = x.range;
    let y = Axis::hidden(Interval::new(height(entrants.len().max(2) - 1) - 0.5, 0.7));
    let mut panel = Panel::new(x, y).headed(data_heading(context.analysis));
    panel.least_height = 2.6 * entrants.len() as f64 + 4.0;
    for (row, entrant) in entrants.iter().enumerate() {
        let start = (window.at(0.01), height(row) + 0.36);
        panel.add(Mark::caption(entrant.role(), start, Side::Right, 0.98 * window.width(), entrant.label()));
    }
    panel
}

pub fn figure(context: &Context, contest: &Contest) -> Figure {
    let mut figure = match &contest.judged {
        Judged::ByPrediction(entrants) if !entrants.is_empty() => {
            prediction::figure(context, entrants, contest.row_numbers.as_deref())
        }
        Judged::ByEvidence(entrants) if !entrants.is_empty() => {
            evidence::figure(context, entrants, &contest.with_other_priors)
        }
        Judged::NotByTheirPriors => {
            let mut figure = Figure::saying(
                "A Bayes factor rests on the priors that the models do not share, and these were only set from the data, for an estimate. Choose them, or judge by cross-validation.",
            );
            figure.guide.has_priors_to_adopt = true;
            figure
        }
        _ => Figure::default(),
    };
    if context.scenario.contestants().len() == 1 && contest.failures.is_empty() {
        let is_kept = context.scenario.keeping().is_none();
        figure.sentence +=
            &format!(" {}", if is_kept { "It is kept, so now change the model." } else { HOW_TO_COMPARE });
    }
    for (name, why) in &contest.failures {
        figure.sentence += &format!(" {} is left out. {why}", quoted(name));
    }
    figure.sentence = figure.sentence.trim_start().to_owned();
    figure
}
