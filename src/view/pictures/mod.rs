//! The pictures that a model offers in place of one posterior, or beside it.

mod belonging;
mod diagram;
mod intervals;
mod joint;
mod scatter;

use super::Context;
use super::parameter::data_heading;
use super::update::drawing_boards;
use crate::figure::{Figure, Panel, Place, Role};
use crate::model::{Picture, Posterior, Scatter};
use crate::scenario::{Mode, keys};
use scatter::Marked;

/// Those that are worth a place beside one posterior, the best first.
const SIDES: [&str; 7] = ["belonging", "data", "lines", "values", "triangle", "intervals", "pairs"];

const OF_THE_PRIOR: [&str; 3] = ["lines", "bands", "diagram"];

/// The distribution that a picture is of.
#[derive(Clone, Copy)]
struct Belief<'a> {
    joint: &'a dyn Posterior,
    role: Role,
}

fn panels(context: &Context, belief: Belief, name: &str, is_side: bool, figure: &mut Figure) -> Option<Vec<Panel>> {
    Some(match context.inference.model.picture(name, &context.scenario.words)? {
        // Update draws these itself, with their tables.
        Picture::Contours { .. } | Picture::Curve { .. } | Picture::Forest { .. } | Picture::Hypotheses(_) => {
            return None;
        }
        Picture::Scatter(scatter) => {
            let marked =
                context.scenario.marked().and_then(|(x, name)| Marked::at(context, belief, &scatter, x, 0, &name));
            figure.record("Marked", "mean", marked.as_ref().map(|marked| marked.mean));
            vec![scatter::fitted(context, belief, &scatter, name == "bands", marked.as_ref())]
        }
        // One thing, or unlike things on one axis, are not worth a place of their own.
        Picture::Intervals(intervals) if is_side && (intervals.axis.is_empty() || intervals.rows.len() < 2) => {
            return None;
        }
        Picture::Intervals(intervals)
            if context.scenario.is_unrevealed() && intervals.rows.iter().all(|(_, row)| row.estimate.is_none()) =>
        {
            return None;
        }
        Picture::Intervals(rows) => vec![intervals::panel(context, belief, &rows, is_side, figure)],
        Picture::Marginals(_) if is_side || context.scenario.is_unrevealed() => return None,
        Picture::Marginals(quantities) => joint::marginals(context, &quantities),
        Picture::Pairs(quantities) => {
            joint::pairs(context, belief, if is_side { &quantities[..2] } else { &quantities })
        }
        Picture::Values(samples) => vec![scatter::strips(&samples)?],
        Picture::Belonging(belonging) => vec![belonging::panel(context, belief, &belonging, figure)],
        Picture::Diagram(vertices) => vec![diagram::panel(&vertices)],
        Picture::Imputed { axes, points, gaps } => vec![scatter::imputed(context, &axes, points, &gaps)],
        Picture::Triangle { names, observed } => vec![joint::triangle(belief, &names, observed)],
    })
}

/// Where a prediction is made along a line, the fan of all such predictions takes the stage, with that one beside it.
fn add_fan(context: &Context, figure: &mut Figure) -> Option<()> {
    let Picture::Scatter(scatter) = context.inference.model.picture("lines", &context.scenario.words)? else {
        return None;
    };
    let joint = context.analysis.joint().ok().filter(|_| context.inference.model.categories().is_empty())?;
    let role = if context.scenario.is(&keys::OF, "prior") { Role::Prior } else { Role::Posterior };
    let belief = Belief { joint: &*joint, role };
    let marked = Marked::at(context, belief, &scatter, scatter.to_predict_at, Scatter::AS_PREDICTED, "")?;
    let mut fan = scatter::fitted(context, belief, &scatter, true, Some(&marked));
    let own = figure.panels.first_mut()?;
    own.place = Place::Aside;
    fan.heading = std::mem::take(&mut own.heading);
    figure.panels.push(fan);
    Some(())
}

/// Puts the chosen picture in place of the figure's panels, or else some beside them.
pub(super) fn apply(context: &Context, figure: &mut Figure) -> Option<()> {
    let Context { scenario, inference, .. } = context;
    if scenario.mode() == Mode::Future {
        return add_fan(context, figure);
    }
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
    // Until the posterior is revealed, a picture has only the prior and the data to show.
    let is_of_data = chosen == "intervals" && !scenario.is_withholding("prior");
    let is_whole = chosen != "posterior"
        && !is_guessing
        && (!scenario.is_unrevealed() || OF_THE_PRIOR.contains(&chosen) || is_of_data);
    if !is_whole {
        let has_room = scenario.mode() == Mode::Update && scenario.shows("side") && !scenario.is_withholding("prior");
        let sides = SIDES.into_iter().filter(|it| {
            has_room
                && offered.contains(it)
                && !(scenario.is_unrevealed() && ["belonging", "data", "pairs"].contains(it))
        });
        let drawn: Vec<Panel> =
            sides.filter_map(|name| panels(context, belief, name, true, figure)?.into_iter().next()).take(2).collect();
        figure.panels.extend(drawn.into_iter().map(|panel| Panel { is_extra: true, ..panel.placed(Place::Aside) }));
    } else {
        figure.panels = panels(context, belief, chosen, false, figure)?;
        match &mut figure.panels[..] {
            _ if scenario.is_withholding("prior") => {}
            [only] if only.heading.is_empty() => only.heading = data_heading(context.analysis),
            // The data are always named somewhere, with any rows that were left out.
            _ if scenario.mode() == Mode::Update && !scenario.is_unrevealed() => {
                figure.sentence += &format!(" {}.", data_heading(context.analysis));
            }
            _ => {}
        }
        if scenario.mode() == Mode::Update {
            figure.panels.extend(drawing_boards(context, None));
        }
    }
    Some(())
}
