//! The Update view step by step: prior, then data, then the posterior, perhaps after a guess.

use crate::figure::{Figure, Panel, Place, Role, Shape};
use crate::model::Marginal;
use crate::prior::Prior;
use crate::scenario::keys;
use crate::text::write;
use crate::view::speech::{Speech, noun};
use crate::view::{Context, handles, plot, window};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Prior,
    Data,
    Posterior,
}

impl Stage {
    fn of(context: &Context) -> Self {
        match context.scenario.option(&keys::STAGE) {
            "prior" => Self::Prior,
            "data" => Self::Data,
            _ => Self::Posterior,
        }
    }
}

/// Takes back what the stage has not reached, and adds the guess.
pub fn apply(context: &Context, figure: &mut Figure) {
    let inference = context.inference;
    let stage = Stage::of(context);
    if stage != Stage::Posterior {
        withhold(figure, stage);
        figure.sentence = format!("We saw {}. Where will the posterior lie?", inference.data_in_words());
    }
    if stage == Stage::Prior {
        figure.panels[0].heading = "Before any data".into();
        figure.sentence = prior_in_words(context);
    } else {
        add_guess(context, figure, stage);
    }
    let start = window::before_posterior(inference, true);
    let family = Prior::usual_family(inference.quantity().range);
    figure.guide.guess = Some(Prior::near(family, start.at(0.25), start.width() / 10.0));
}

/// Removes all that would give the posterior away.
fn withhold(figure: &mut Figure, stage: Stage) {
    let is_shown = |role: Role| role == Role::Prior || (role == Role::Likelihood && stage == Stage::Data);
    let others: Vec<Panel> = figure.panels.split_off(1);
    let main = &mut figure.panels[0];
    main.marks.retain(|mark| is_shown(mark.role));
    main.readings.retain(|reading| is_shown(reading.role));
    main.x.callouts.clear();
    for mut panel in others {
        // The things have only the data in them, and none before those are shown.
        if panel.marks.iter().any(|mark| matches!(mark.shape, Shape::Row(_) | Shape::Jar(..))) {
            figure.panels.push(panel);
            continue;
        }
        // Segments join the data to what the posterior makes of them.
        panel.marks.retain(|mark| is_shown(mark.role) && !matches!(mark.shape, Shape::Segments(_)));
        panel.readings.clear();
        if panel.place == Place::Aside && panel.marks.iter().any(|mark| mark.role == Role::Likelihood) {
            figure.panels.push(panel.headed("The data"));
        }
    }
    figure.tables.clear();
    figure.working.clear();
}

fn prior_in_words(context: &Context) -> String {
    let quantity = context.inference.quantity();
    let Some(prior) = context.inference.prior() else {
        return format!("The prior favours no value of {}.", noun(quantity));
    };
    let level = context.scenario.level();
    let interval = prior.dist.equal_tailed(level);
    let between = Speech::about(quantity, interval).between(interval);
    let level = if prior.dist.atoms().is_empty() {
        write::given_percent(level)
    } else {
        prior.dist.probability(interval).spoken()
    };
    format!("Before any data, we are {level} sure that {} lies {between}.", noun(quantity))
}

/// The guess can be dragged until the posterior is revealed, and then it is scored.
fn add_guess(context: &Context, figure: &mut Figure, stage: Stage) {
    let Some(guess) = context.scenario.prior(&keys::GUESS) else { return };
    let Ok(Some(marginal)) = Marginal::of(&guess, context.inference.quantity().range) else { return };
    let panel = &mut figure.panels[0];
    let mut curve = plot::curve(panel, &marginal.dist, Role::Second, "Your guess");
    // A sketch stays as it was drawn until it is scored, so that it can be made in several strokes.
    if let (Prior::Drawn(points), Stage::Data) = (&guess, stage) {
        curve.shape = Shape::Line(points.to_vec());
    }
    panel.add(curve.dashed_like(Role::Contrast).bold().labelled("Your guess"));
    if stage == Stage::Data {
        panel.handles.clear();
        panel.brush = None;
        handles::attach(panel, keys::GUESS.name, &marginal, Role::Second);
        if let Some(brush) = &mut panel.brush {
            brush.is_scaled = false;
        }
    } else if marginal.dist.atoms().is_empty() {
        let overlap = 1.0 - context.inference.posterior.dist.distance(&*marginal.dist);
        figure.sentence += &format!(" Your guess shares {:.0}% of its area.", 100.0 * overlap);
    }
}
