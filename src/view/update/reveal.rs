//! The Update view step by step: prior, then data, then the posterior, perhaps after a guess.

use crate::figure::{Figure, Mark, Panel, Place, Role, Shape};

use crate::model::{Marginal, in_unit};
use crate::prior::Prior;
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, handles, plot, window};

/// Takes back what the stage has not reached, and adds the guess.
pub fn apply(context: &Context, figure: &mut Figure) {
    let Context { scenario, inference, .. } = context;
    let (stage, range) = (scenario.option(&keys::STAGE), inference.quantity().range);

    let guess = scenario.prior(&keys::GUESS);

    let (panels, symbol) = (&mut figure.panels, inference.quantity().symbol.clone());
    if stage != "posterior" {
        let is_shown = |role: Role| role == Role::Prior || (role == Role::Likelihood && stage == "data");
        // Segments join the data to what the posterior makes of them.
        let is_plain = |mark: &Mark| is_shown(mark.role) && !matches!(mark.shape, Shape::Segments(_));
        let others: Vec<Panel> = panels.split_off(1);
        panels[0].marks.retain(|mark| is_shown(mark.role));
        for mut panel in others.into_iter().filter(|panel| panel.place == Place::Aside && stage == "data") {
            panel.marks.retain(is_plain);
            panel.readings.clear();
            panels
                .extend(panel.marks.iter().any(|mark| mark.role == Role::Likelihood).then(|| panel.headed("The data")));
        }
        panels[0].readings.retain(|reading| is_shown(reading.role));
        panels[0].x.callouts.clear();
        (figure.tables, figure.working) = Default::default();
        figure.sentence = format!("The data are {}. Where will the posterior lie?", inference.data_in_words());
    }
    if stage == "prior" {
        panels[0].heading = "Before any data".into();
        figure.sentence = inference.prior().map_or(format!("The prior favours no value of {symbol}."), |prior| {
            let (interval, level) = (prior.dist.equal_tailed(scenario.level()), write::given_percent(scenario.level()));
            let (named, interval) = (
                inference.quantity().introduced(),
                in_unit(&prior.dist.shown_interval(interval), &inference.quantity().unit),
            );
            format!("Before any data, {named} lies in {interval} with probability {level}.")
        });
    }

    if let Some(marginal) =
        guess.as_ref().filter(|_| stage != "prior").and_then(|guess| Marginal::of(guess, range).ok().flatten())
    {
        let panel = &mut panels[0];
        let mut curve = plot::curve(panel, &marginal.dist, Role::Second, "Your guess");
        // A sketch stays as it was drawn until it is scored, so that it can be made in several strokes.
        if let (Some(Prior::Drawn(points)), "data") = (&guess, stage) {
            curve.shape = Shape::Line(points.to_vec());
        }
        panel.add(curve.dashed_like(Role::Contrast).bold().labelled("Your guess"));
        if stage == "data" {
            (panel.handles, panel.brush) = Default::default();
            handles::attach(panel, keys::GUESS.name, &marginal, Role::Second);
            panel.brush.iter_mut().for_each(|brush| brush.is_scaled = false);
        } else if marginal.dist.atoms().is_empty() {
            let overlap = 1.0 - inference.posterior.dist.distance(&*marginal.dist);
            figure.sentence += &format!(" Your guess shares {:.0}% of its area.", 100.0 * overlap);
        }
    }
    let start = window::before_posterior(inference, true);
    figure.guide.guess = Some(Prior::near(Prior::usual_family(range), start.at(0.25), start.width() / 10.0));
}
