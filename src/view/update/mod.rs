//! Update: how do the data turn the prior into the posterior?

mod balance;
mod densities;
mod fit;
mod joint;
mod reveal;
mod tables;

use super::parameter::suggested_range;
use super::{Context, inputs, working};
use crate::dist::Dist;
use crate::figure::{Control, Figure, Group, Panel};
use crate::infer::{Marginal, Summary};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let pieces = match scenario.is(&keys::INTERVAL, "highest-density") {
        true => posterior.highest_density(scenario.level()),
        false => vec![posterior.equal_tailed(scenario.level())],
    };
    let main = densities::panel(context, &pieces);
    let mut figure = Figure::saying(sentence(context, &pieces)).with_controls(controls(context, &main));
    figure.panels.push(main);
    figure.panels.extend(balance::panel(inference));
    figure.panels.extend(joint::panels(context));
    figure.panels.extend(fit::panel(context));
    if context.with_notes {
        let summarise = |belief: &Marginal| Summary::of(&*belief.dist, scenario.level(), None);
        let after = summarise(&inference.posterior);
        figure.tables.push(tables::summaries(context, inference.prior.as_ref().map(summarise).as_ref(), &after));
        figure.tables.extend(tables::components(inference));
        figure.working = working::of_update(context, &after);
    }
    reveal::apply(context, &mut figure);
    figure
}

fn pieces_in_words(dist: &dyn Dist, pieces: &[Interval]) -> String {
    if let [first, _, _, _, .., last] = pieces {
        return format!("{} pieces of {}", pieces.len(), write::interval(first.union(*last)));
    }
    write::listing(&pieces.iter().map(|&piece| dist.shown_interval(piece)).collect::<Vec<_>>(), "or")
}

fn sentence(context: &Context, pieces: &[Interval]) -> String {
    let Context { scenario, inference, .. } = context;
    let (model, posterior) = (&inference.model, &inference.posterior.dist);
    let parameter = model.parameter();
    let opening = if model.has_data() { format!("After {}", model.data_in_words()) } else { "With no data yet".into() };
    if let Some(range) = scenario.range(&keys::RANGE) {
        let claim = inputs::range_in_words(&parameter.symbol, range, parameter.range);
        return format!("{opening}, the probability that {claim} is {}.", posterior.probability(range));
    }
    if let Some(value) = posterior
        .highest_mode()
        .filter(|_| !posterior.atoms().is_empty())
        .or(posterior.atoms().first().map(|atom| atom.at))
    {
        let (claim, only) = (format!("{} = {}", parameter.symbol, write::given(value)), Interval::new(value, value));
        let before = inference
            .prior
            .as_ref()
            .map_or(String::new(), |prior| format!(", against {} before", prior.dist.probability(only)));
        return format!("{opening}, the probability that {claim} is {}{before}.", posterior.probability(only));
    }
    let centre = posterior.shown_in_words(posterior.centre());
    let level = write::given_percent(scenario.level());
    format!(
        "{opening}, {} is about {centre}, and lies in {} with probability {level}.{}",
        parameter.symbol,
        pieces_in_words(&**posterior, pieces),
        joint::verdict(inference)
    )
}

/// Zoom, and a lock on the axes as they stand in `panel`.
fn axis_controls(context: &Context, panel: &Panel) -> [Control; 2] {
    let (x, top) = (panel.x.range, panel.y.range.high);
    let [left, right] = [x.low, x.high].map(|end| write::round_to(end, x.width() / 1000.0));
    let lock = vec![keys::AXES.set(vec![left, right, write::round_significant(top, 4)])];
    let locked = context.scenario.given(&keys::AXES).is_some();
    let zoom = Control::choice(
        keys::ZOOM.name,
        keys::ZOOM.label,
        keys::ZOOM.options(),
        &context.scenario.text_of(&keys::ZOOM),
        |zoom| crate::figure::Action::Edit(vec![keys::ZOOM.set(zoom), keys::AXES.unset()]),
    );
    [zoom, Control::switch(&keys::AXES, locked, lock, vec![keys::AXES.unset()])]
        .map(|control| control.within(Group::More))
}

fn controls(context: &Context, panel: &Panel) -> Vec<Control> {
    let scenario = context.scenario;
    let suggested = suggested_range(&*context.inference.posterior.dist);
    let mut controls = Vec::from(axis_controls(context, panel));
    controls.extend(inputs::optional_range(scenario, &keys::RANGE, suggested, panel.x.range, false));
    controls.push(Control::of(&keys::INTERVAL, scenario));
    controls.into_iter().map(|control| control.within(Group::More)).collect()
}
