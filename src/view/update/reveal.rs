//! The Update view step by step: prior, then data, then the posterior, perhaps after a guess.

use crate::figure::{Control, Figure, Group, Role};
use crate::infer::Marginal;
use crate::model::PriorSlot;
use crate::prior::Prior;
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, grips, inputs};

/// Takes back what the stage has not reached, and adds the guess.
pub fn apply(context: &Context, figure: &mut Figure) {
    let Context { scenario, inference, .. } = context;
    let (stage, range) = (scenario.text_of(&keys::STAGE), inference.model.parameter().range);
    let slot = PriorSlot { key: &keys::GUESS, range, usual: Prior::usual_family(range) };
    let guess = scenario.prior(&keys::GUESS);

    let (panels, symbol) = (&mut figure.panels, inference.model.parameter().symbol);
    if stage != "posterior" {
        let is_shown = |role: Role| role == Role::Prior || (role == Role::Likelihood && stage == "data");
        panels.truncate(1);
        panels[0].marks.retain(|mark| is_shown(mark.role));
        panels[0].readings.retain(|reading| is_shown(reading.role));
        panels[0].x.callouts.clear();
        (figure.tables, figure.working) = Default::default();
        figure.sentence = format!("The data are {}. Where will the posterior lie?", inference.model.data_in_words());
    }
    if stage == "prior" {
        panels[0].heading = "Before any data".into();
        figure.sentence =
            inference.prior.as_ref().map_or(format!("The prior favours no value of {symbol}."), |prior| {
                let (interval, level) =
                    (prior.dist.equal_tailed(scenario.level()), write::given_percent(scenario.level()));
                format!("Before any data, {symbol} lies in {} with probability {level}.", write::interval(interval))
            });
    }
    let mut controls = Vec::new();
    if let Some(belief) =
        guess.as_ref().filter(|_| stage != "prior").and_then(|guess| Marginal::of(guess, range).ok().flatten())
    {
        let panel = &mut panels[0];
        let curve = grips::editable_curve(context, panel, &belief, Role::Second, "Your guess");
        panel.add(curve.dashed_like(Role::Contrast).bold().labelled("Your guess"));
        if stage == "data" {
            (panel.handles, panel.brush) = Default::default();
            grips::attach(context, panel, slot, &belief, Role::Second);
            let place = inputs::Place::of(slot);
            controls.extend(
                guess
                    .as_ref()
                    .and_then(|guess| inputs::mean_and_sd(context, &place, guess, ["Centre", "Spread"]))
                    .unwrap_or_default(),
            );
            if belief.form.as_ref().is_some_and(|form| form.family().is_some()) {
                let level = Prior::Drawn(
                    panel
                        .x
                        .range
                        .within(range)
                        .grid(1)
                        .map(|x| (write::round_to(x, panel.x.range.width() / 100.0), 0.01 / panel.x.range.width()))
                        .collect(),
                );
                controls.push(Control::button("sketch", "Sketch", place.edits(level)));
            }
        } else if belief.dist.atoms().is_empty() {
            let overlap = 1.0 - inference.posterior.dist.distance(&*belief.dist);
            figure.sentence += &format!(" Your guess shares {:.0}% of its area.", 100.0 * overlap);
        }
    }
    if context.presenting || stage != "posterior" || guess.is_some() {
        let start = &inference.prior.as_ref().map_or(&inference.posterior.dist, |prior| &prior.dist);
        let opening = Prior::near(slot.usual, start.equal_tailed(0.4).low, start.spread() / 1.5);
        let begin = vec![keys::GUESS.set(opening), keys::STAGE.set("data")];
        controls.insert(0, Control::switch(&keys::GUESS, guess.is_some(), begin, vec![keys::GUESS.unset()]));
        controls.insert(0, Control::of(&keys::STAGE, scenario).spread_out());
    }
    figure.controls.extend(controls.into_iter().map(|control| control.within(Group::Stage).coloured(Role::Second)));
}
