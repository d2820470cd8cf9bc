//! The pictures that a model offers in place of one posterior, or beside it.

mod diagram;
mod intervals;
mod joint;
mod scatter;

use super::Context;
use super::parameter::data_heading;
use crate::figure::{Figure, Panel, Place, Role};
use crate::model::{Picture, Posterior};
use crate::scenario::{Mode, keys};

/// Those that are worth a place beside one posterior, the best first.
const SIDES: [&str; 4] = ["data", "triangle", "intervals", "pairs"];

/// The distribution that a picture is of.
#[derive(Clone, Copy)]
struct Belief<'a> {
    joint: &'a dyn Posterior,
    role: Role,
}

fn panels(context: &Context, belief: Belief, name: &str, is_side: bool, figure: &mut Figure) -> Option<Vec<Panel>> {
    Some(match context.inference.model.picture(name)? {
        Picture::Scatter(scatter) => vec![scatter::fitted(context, belief, &scatter, name == "bands")],
        Picture::Intervals(rows) => vec![intervals::panel(context, belief, &rows, is_side, figure)],
        Picture::Marginals(quantities) => joint::marginals(context, &quantities),
        Picture::Pairs(quantities) => {
            joint::pairs(context, belief, if is_side { &quantities[..2] } else { &quantities })
        }
        Picture::Diagram(vertices) => vec![diagram::panel(&vertices)],
        Picture::Imputed { axes, points, gaps } => vec![scatter::imputed(context, &axes, points, &gaps)],
        Picture::Triangle { names, observed } => vec![joint::triangle(belief, &names, observed)],
    })
}

/// Puts the chosen picture in place of the figure's panels, or else some beside them.
pub(super) fn apply(context: &Context, figure: &mut Figure) -> Option<()> {
    let Context { scenario, inference, .. } = context;
    let (offered, chosen) = (inference.model.pictures(), scenario.chosen(&keys::PICTURE));
    let is_guessing = scenario.has(&keys::GUESS) || scenario.has(&keys::RANGE);
    if !matches!(scenario.mode(), Mode::Update | Mode::Steps)
        || !offered.contains(&"posterior")
        || figure.panels.is_empty()
    {
        return None;
    }
    let belief = match scenario.is_unrevealed() || !inference.model.has_data() {
        true => Belief { joint: &**inference.question.joint_prior.as_ref()?, role: Role::Prior },
        false => Belief { joint: &*inference.joint, role: Role::Posterior },
    };
    if chosen == "posterior" || is_guessing {
        let sides = SIDES.into_iter().filter(|it| {
            offered.contains(it)
                && scenario.mode() == Mode::Update
                && scenario.shows("side")
                && !scenario.is_unrevealed()
        });
        for name in sides.take(2) {
            let panel = panels(context, belief, name, true, figure)?.into_iter().next()?;
            figure.panels.push(Panel { is_extra: true, ..panel.placed(Place::Aside) });
        }
    } else if !scenario.is_unrevealed() || ["lines", "bands", "diagram"].contains(&chosen) {
        figure.panels = panels(context, belief, chosen, false, figure)?;
        if let [only] = &mut figure.panels[..]
            && only.heading.is_empty()
            && !scenario.is_withholding("prior")
        {
            only.heading = data_heading(context.analysis);
        }
    }
    Some(())
}
