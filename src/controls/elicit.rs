//! Setting a prior by what someone believes, rather than by its parameters.

use super::{Context, Control, Group, Widget};
use crate::dist::{DistRef, Tail};
use crate::key::Edit;
use crate::math::Interval;
use crate::model::OneParameter;
use crate::prior::{CAUCHY, Prior};
use crate::scenario::{Action, PriorPlace, Scenario, keys};
use crate::text::rule::Rule;
use crate::text::{read, write};
use std::rc::Rc;

type Make = Rc<dyn Fn([f64; 2]) -> Result<Vec<Edit>, String>>;

/// What both numbers become when a slider has moved the one at this index.
type Push = Rc<dyn Fn([f64; 2], usize) -> [f64; 2]>;

/// The model to which a prior is conjugate, and so has a sample size.
fn conjugate_model(scenario: &Scenario, place: &PriorPlace, prior: &Prior) -> Option<Rc<dyn OneParameter>> {
    let model = scenario.model.factor(place.quantity?)?;
    (prior.family() == Some(place.usual) && model.conjugate(prior).is_some()).then_some(model)
}

/// Whether a prior can be set in this way.
fn suits(scenario: &Scenario, place: &PriorPlace, prior: &Prior, way: &str) -> bool {
    match way {
        "parameters" => true,
        _ if prior.arguments().len() < 2 || prior.is_joint() || prior.is_improper_limit() => false,
        "mean-sd" => prior.arguments().len() == 2 && prior.family() != Some(&CAUCHY),
        "quantiles" => true,
        _ => conjugate_model(scenario, place, prior).is_some(),
    }
}

/// What all the priors share: the way in which they are set, and for quantiles the two probabilities.
pub fn shared(scenario: &Scenario, priors: &[(PriorPlace, Prior)]) -> Vec<Control> {
    let is_offered = |way: &(&str, &str)| priors.iter().any(|(place, prior)| suits(scenario, place, prior, way.0));
    let ways: Vec<_> = keys::GIVEN.options().iter().copied().filter(is_offered).collect();
    let chosen = scenario.option_among(&keys::GIVEN, &ways);
    let mut controls = Vec::new();
    if chosen == "quantiles" {
        controls.push(Control::of(&keys::QUANTILES, scenario).within(Group::Prior));
    }
    if ways.len() > 1 {
        controls.push(Control::choice(&keys::GIVEN, &ways, chosen, Vec::new()).named("Prior by").within(Group::More));
    }
    controls
}

/// Two numbers that together make the prior. Each is (id, label, value, whether it is a place rather than a size).
fn pair(
    context: &Context,
    place: &PriorPlace,
    fields: [(&str, &str, f64, bool); 2],
    width: f64,
    (make, push): (Make, Push),
) -> Vec<Control> {
    // The prior holds six digits, so four bring back what was typed.
    let values =
        fields.map(|it| if it.3 { write::round_to(it.2, width / 1000.0) } else { write::round_significant(it.2, 4) });
    let one = |index: usize| {
        let ((name, label, _, is_place), range) = (fields[index], place.range);
        let view = if range.is_finite() {
            range
        } else {
            let on_show = context.guide.spread.filter(|_| place.symbol.is_none());
            super::reach(values[index], width.max(on_show.unwrap_or(0.0))).within(range)
        };
        let (rule, view) = if is_place {
            (Rule::PLACE, view.padded(-0.005))
        } else {
            (Rule::SCALE, Interval::new(values[index] / 10.0, values[index] * 10.0))
        };
        let widget = Widget::number(rule, values[index], Some(view));
        let with = move |value| if index == 0 { [value, values[1]] } else { [values[0], value] };
        let (typed, slid, push) = (make.clone(), make.clone(), push.clone());
        // A slider stops where no prior has both numbers.
        Control::new(&format!("{}.{name}", place.id), &place.labelled(label), widget, move |text| {
            Ok(Action::Edit(typed(with(rule.check("This", read::typed(text, false)?)?))?))
        })
        .pushing(move |value| slid(push(with(value), index)).unwrap_or_default())
    };
    vec![one(0), one(1)]
}

/// As it is once cut to its parameter's range, which is what the fields show and set.
fn cut(prior: &Prior, place: &PriorPlace) -> Option<DistRef> {
    prior.dist(place.range).ok()?
}

pub fn mean_and_sd(context: &Context, place: &PriorPlace, prior: &Prior, labels: [&str; 2]) -> Option<Vec<Control>> {
    let (dist, owner, prior) = (cut(prior, place)?, place.clone(), prior.clone());
    let fields = [("mean", labels[0], dist.mean()?, true), ("sd", labels[1], dist.sd()?, false)];
    let make = move |[mean, sd]: [f64; 2]| Ok(owner.edits(prior.fitted_to_moments(owner.range, mean, sd)?));
    // Within a finite range, the variance is below (mean − low)(high − mean).
    let range = place.range;
    let push = move |[mean, sd]: [f64; 2], moved: usize| {
        let most = ((mean - range.low) * (range.high - mean)).sqrt();
        [mean, if moved == 0 && sd >= most { write::round_significant(most / 2.0, 2) } else { sd }]
    };
    Some(pair(context, place, fields, dist.sd()?, (Rc::new(make), Rc::new(push))))
}

fn quantiles(context: &Context, place: &PriorPlace, prior: &Prior) -> Option<Vec<Control>> {
    let (dist, owner, prior) = (cut(prior, place)?, place.clone(), prior.clone());
    let shares = [0, 1].map(|index| context.scenario.element(&keys::QUANTILES, index));
    let labels = shares.map(|share| format!("{} lies below", write::given_percent(share)));
    let field = |index: usize, id| (id, labels[index].as_str(), dist.quantile(Tail::Lower, shares[index]), true);
    let before = shares.map(|share| dist.quantile(Tail::Lower, share));
    let is_crossed = move |values: [f64; 2]| (values[0] < values[1]) != (before[0] < before[1]);
    let Interval { low, high } = place.range;
    let push = move |mut values: [f64; 2], moved: usize| {
        if is_crossed(values) {
            let pushed = values[moved] + before[1 - moved] - before[moved];
            values[1 - moved] = pushed.clamp((values[moved] + low) / 2.0, (values[moved] + high) / 2.0);
        }
        values
    };
    let make = move |values: [f64; 2]| {
        if is_crossed(values) {
            return Err("The larger share must lie below the larger value. Change this one, or the other.".into());
        }
        Ok(owner.edits(prior.fitted_to_quantiles(owner.range, [0, 1].map(|index| (shares[index], values[index])))?))
    };
    // The mean of a heavy tail says little of its width.
    Some(pair(
        context,
        place,
        [field(0, "first"), field(1, "second")],
        dist.equal_tailed(0.5).width(),
        (Rc::new(make), Rc::new(push)),
    ))
}

/// A flat prior has no mode of its own, so the one that was typed is kept in the scenario.
fn centre_and_size(context: &Context, place: &PriorPlace, prior: &Prior, is_mode: bool) -> Option<Vec<Control>> {
    let (scenario, slot) = (context.scenario, place.quantity?);
    let (dist, model, owner) = (cut(prior, place)?, conjugate_model(scenario, place, prior)?, place.clone());
    let centre = match is_mode {
        true => (
            "mode",
            "Prior mode",
            dist.highest_mode().or(scenario.optional(keys::MODE[slot])).unwrap_or(dist.centre()),
            true,
        ),
        false => ("mean", "Prior mean", dist.centre(), true),
    };
    let fields = [centre, ("size", "Prior sample size", model.conjugate(prior)?.weights.prior_sample_size, false)];
    let make = move |[centre, size]: [f64; 2]| {
        let prior = model.conjugate_prior(centre, is_mode, size).checked().map(|prior| prior.rounded(6));
        let dist = prior.as_ref().ok().and_then(|prior| cut(prior, &owner));
        let mode = dist.as_ref().map(|dist| dist.modes());
        let has_that_mode =
            |dist: &DistRef| dist.modes().iter().all(|mode| (mode - centre).abs() < 1e-3 * dist.spread());
        match (prior, dist) {
            (Ok(prior), Some(dist)) if !is_mode || has_that_mode(&dist) => {
                let kept = (is_mode && mode.is_some_and(|modes| modes.is_empty())).then_some(centre.into());
                Ok([owner.edits(prior), vec![Edit { key: keys::MODE[slot], value: kept }]].concat())
            }
            _ => Err(format!("No {} prior within the limits has both of these.", owner.usual.label.to_lowercase())),
        }
    };
    Some(pair(context, place, fields, dist.spread(), (Rc::new(make), Rc::new(|values, _| values))))
}

/// `None` where the prior is set by its own parameters.
pub fn controls(context: &Context, place: &PriorPlace, prior: &Prior) -> Option<Vec<Control>> {
    let (scenario, way) = (context.scenario, context.scenario.option(&keys::GIVEN));
    match way {
        _ if !place.is_own() || !suits(scenario, place, prior, way) => None,
        "mean-sd" => mean_and_sd(context, place, prior, ["Prior mean", "Prior sd"]),
        "quantiles" => quantiles(context, place, prior),
        "mean-size" | "mode-size" => centre_and_size(context, place, prior, way == "mode-size"),
        _ => None,
    }
}
