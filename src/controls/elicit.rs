//! Setting a prior by what someone believes, rather than by its parameters.

use super::{Context, Control, Group, Widget, reach};
use crate::dist::{DistRef, Tail};
use crate::key::Edit;
use crate::math::Interval;
use crate::model::{NamedPrior, OneParameter, PriorPlace};
use crate::prior::{CAUCHY, Prior};
use crate::scenario::{Action, Scenario, keys};
use crate::text::rule::Rule;
use crate::text::{read, write};
use std::rc::Rc;

type Make = Rc<dyn Fn([f64; 2]) -> Result<Vec<Edit>, String>>;

/// What both numbers become when a slider has moved the one at this index.
type Push = Rc<dyn Fn([f64; 2], usize) -> [f64; 2]>;

/// One of two numbers that together make a prior.
struct Field<'a> {
    name: &'a str,
    label: &'a str,
    value: f64,
    measure: Measure,
}

#[derive(Clone, Copy)]
enum Measure {
    /// A value of the parameter, such as a mean.
    Location,
    /// A positive amount, such as an sd.
    Size,
}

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
pub fn shared(scenario: &Scenario, priors: &[&NamedPrior]) -> Vec<Control> {
    let is_offered =
        |&(way, _): &(&str, &str)| priors.iter().any(|named| suits(scenario, &named.place, &named.prior, way));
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

/// The controls for two numbers that together make a prior of about this `width`.
fn pair(context: &Context, place: &PriorPlace, fields: [Field; 2], width: f64, make: Make, push: Push) -> Vec<Control> {
    // The prior holds six digits, so four bring back what was typed.
    let values = fields.each_ref().map(|field| match field.measure {
        Measure::Location => write::round_to(field.value, width / 1000.0),
        Measure::Size => write::round_significant(field.value, 4),
    });
    let mut controls = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let value = values[index];
        let (rule, view) = match field.measure {
            Measure::Location => (Rule::PLACE, location_view(context, place, value, width)),
            Measure::Size => (Rule::SCALE, Interval::new(value / 10.0, value * 10.0)),
        };
        let id = format!("{}.{}", place.id, field.name);
        let widget = Widget::number(rule, value, Some(view));
        let with = move |value| if index == 0 { [value, values[1]] } else { [values[0], value] };
        let make_typed = make.clone();
        let mut control = Control::new(&id, &place.labelled(field.label), widget, move |text| {
            let value = rule.check("This", read::typed(text, false)?)?;
            make_typed(with(value)).map(Action::Edit)
        });
        control.on_board = place.on_board(field.label);
        let make = make.clone();
        let push = push.clone();
        // A slider stops where no prior has both numbers.
        controls.push(control.pushing(move |value| make(push(with(value), index)).unwrap_or_default()));
    }
    controls
}

/// Where the slider for a location reaches: just short of the ends of the parameter's range.
fn location_view(context: &Context, place: &PriorPlace, value: f64, width: f64) -> Interval {
    let view = if place.range.is_finite() {
        place.range
    } else {
        let spread_on_show = if place.symbol.is_none() { context.guide.spread.unwrap_or(0.0) } else { 0.0 };
        reach(value, width.max(spread_on_show)).within(place.range)
    };
    view.padded(-0.005)
}

/// As it is once cut to its parameter's range, which is what the fields show and set.
fn cut(prior: &Prior, place: &PriorPlace) -> Option<DistRef> {
    prior.dist(place.range).ok()?
}

pub fn mean_and_sd(context: &Context, place: &PriorPlace, prior: &Prior, labels: [&str; 2]) -> Option<Vec<Control>> {
    let dist = cut(prior, place)?;
    let owner = place.clone();
    let prior = prior.clone();
    let fields = [
        Field { name: "mean", label: labels[0], value: dist.mean()?, measure: Measure::Location },
        Field { name: "sd", label: labels[1], value: dist.sd()?, measure: Measure::Size },
    ];
    let make = move |[mean, sd]: [f64; 2]| Ok(owner.edits(prior.fitted_to_moments(owner.range, mean, sd)?));
    // Within a finite range, the variance is below (mean − low)(high − mean).
    let range = place.range;
    let push = move |[mean, sd]: [f64; 2], moved: usize| {
        let most = ((mean - range.low) * (range.high - mean)).sqrt();
        [mean, if moved == 0 && sd >= most { write::round_significant(most / 2.0, 2) } else { sd }]
    };
    Some(pair(context, place, fields, dist.sd()?, Rc::new(make), Rc::new(push)))
}

fn quantiles(context: &Context, place: &PriorPlace, prior: &Prior) -> Option<Vec<Control>> {
    let dist = cut(prior, place)?;
    let owner = place.clone();
    let prior = prior.clone();
    let shares = [0, 1].map(|index| context.scenario.element(&keys::QUANTILES, index));
    let labels = shares.map(|share| format!("{} lies below", write::given_percent(share)));
    let before = shares.map(|share| dist.quantile(Tail::Lower, share));
    let field =
        |index: usize, name| Field { name, label: &labels[index], value: before[index], measure: Measure::Location };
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
        Rc::new(make),
        Rc::new(push),
    ))
}

#[derive(Clone, Copy, PartialEq)]
enum Centre {
    Mean,
    Mode,
}

/// A flat prior has no mode of its own, so the one that was typed is kept in the scenario.
fn centre_and_size(context: &Context, place: &PriorPlace, prior: &Prior, by: Centre) -> Option<Vec<Control>> {
    let slot = place.quantity?;
    let dist = cut(prior, place)?;
    let model = conjugate_model(context.scenario, place, prior)?;
    let centre = match by {
        Centre::Mean => Field { name: "mean", label: "Prior mean", value: dist.centre(), measure: Measure::Location },
        Centre::Mode => {
            let value = dist.highest_mode().or(context.scenario.optional(keys::MODE[slot])).unwrap_or(dist.centre());
            Field { name: "mode", label: "Prior mode", value, measure: Measure::Location }
        }
    };
    let sample_size = model.conjugate(prior)?.weights.prior_sample_size;
    let size = Field { name: "size", label: "Prior sample size", value: sample_size, measure: Measure::Size };
    let owner = place.clone();
    let is_mode = by == Centre::Mode;
    let make = move |[centre, size]: [f64; 2]| {
        let refusal = || format!("No {} prior within the limits has both of these.", owner.usual.label.to_lowercase());
        let prior = model.conjugate_prior(centre, is_mode, size).checked().map_err(|_| refusal())?.rounded(6);
        let dist = cut(&prior, &owner).ok_or_else(refusal)?;
        let modes = dist.modes();
        if is_mode && !modes.iter().all(|mode| (mode - centre).abs() < 1e-3 * dist.spread()) {
            return Err(refusal());
        }
        let kept_mode = if is_mode && modes.is_empty() { Some(centre.into()) } else { None };
        Ok(vec![owner.edit(prior), Edit { key: keys::MODE[slot], value: kept_mode }])
    };
    Some(pair(context, place, [centre, size], dist.spread(), Rc::new(make), Rc::new(|values, _| values)))
}

/// `None` where the prior is set by its own parameters.
pub fn controls(context: &Context, place: &PriorPlace, prior: &Prior) -> Option<Vec<Control>> {
    let scenario = context.scenario;
    let way = scenario.option(&keys::GIVEN);
    match way {
        _ if !place.is_own() || !suits(scenario, place, prior, way) => None,
        "mean-sd" => mean_and_sd(context, place, prior, ["Prior mean", "Prior sd"]),
        "quantiles" => quantiles(context, place, prior),
        "mean-size" => centre_and_size(context, place, prior, Centre::Mean),
        "mode-size" => centre_and_size(context, place, prior, Centre::Mode),
        _ => None,
    }
}
