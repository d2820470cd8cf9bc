//! Setting a prior by what someone believes, rather than by its parameters.

use super::prior::Place;
use super::{Context, Control, Widget};
use crate::dist::Tail;

use crate::math::Interval;
use crate::prior::{CAUCHY, Prior};
use crate::scenario::{Action, keys};
use crate::text::rule::Rule;
use crate::text::{read, write};

use std::rc::Rc;

type Make = Rc<dyn Fn([f64; 2]) -> Result<Prior, String>>;

/// The ways that suit this prior.
fn ways(context: &Context, prior: &Prior) -> Vec<(&'static str, &'static str)> {
    let is_conjugate = context.scenario.model.as_one_parameter().is_some_and(|model| model.conjugate(prior).is_some())
        && prior.family() == Some(context.scenario.definition.priors[0].usual);
    let suits = |way: &&(&str, &str)| match way.0 {
        "parameters" => true,
        _ if prior.arguments().len() < 2 || prior.is_joint() => false,
        "mean-sd" => prior.arguments().len() == 2 && prior.family() != Some(&CAUCHY),
        "quantiles" => true,
        _ => is_conjugate,
    };
    keys::GIVEN.options().iter().filter(suits).copied().collect()
}

fn chosen(context: &Context, prior: &Prior) -> &'static str {
    ways(context, prior)
        .iter()
        .map(|way| way.0)
        .find(|way| context.scenario.is(&keys::GIVEN, way))
        .unwrap_or("parameters")
}

pub fn chooser(context: &Context, prior: &Prior) -> Option<Control> {
    let ways = ways(context, prior);
    (ways.len() > 1).then(|| Control::choice(&keys::GIVEN, &ways, chosen(context, prior), Vec::new()).named("Prior by"))
}

/// Two numbers that together make the prior. Each is (id, label, value, whether it is a place rather than a size).
fn pair(
    context: &Context,
    place: &Place,
    fields: [(&str, &str, f64, bool); 2],
    width: f64,
    make: Make,
) -> Vec<Control> {
    // The prior holds six digits, so four bring back what was typed.
    let values =
        fields.map(|it| if it.3 { write::round_to(it.2, width / 1000.0) } else { write::round_significant(it.2, 4) });
    let one = |index: usize| {
        let ((name, label, _, is_place), range) = (fields[index], place.slot.range);
        let view = if range.is_finite() { range } else { context.around(values[index]).within(range) };
        let (rule, view) = if is_place {
            (Rule::PLACE, view.padded(-0.005))
        } else {
            (Rule::SCALE, Interval::new(values[index] / 10.0, values[index] * 10.0))
        };
        let widget = Widget::number(rule, values[index], Some(view));
        let (place, make) = (place.clone(), make.clone());
        Control::new(&format!("{}.{name}", place.id), label, widget, move |text| {
            let mut values = values;
            values[index] = rule.check("This", read::typed(text, false)?)?;
            Ok(Action::Edit(place.edits(make(values)?)))
        })
    };
    vec![one(0), one(1)]
}

fn possible(prior: Prior) -> Result<Prior, String> {
    let label = prior.family().map_or("", |family| family.label);
    prior
        .checked()
        .map(|prior| prior.rounded(6))
        .map_err(|_| format!("No {label} prior within the limits has both of these."))
}

pub fn mean_and_sd(context: &Context, place: &Place, prior: &Prior, labels: [&str; 2]) -> Option<Vec<Control>> {
    let family = prior.family()?;
    let dist = (family.dist)(prior.arguments())?;
    let fields = [("mean", labels[0], dist.mean()?, true), ("sd", labels[1], dist.sd()?, false)];
    Some(pair(
        context,
        place,
        fields,
        dist.sd()?,
        Rc::new(move |[mean, sd]| possible(Prior::Named(family, (family.matching)(mean, sd)))),
    ))
}

/// `None` where the prior is set by its own parameters.
pub fn controls(context: &Context, place: &Place, prior: &Prior) -> Option<Vec<Control>> {
    let way = Some(chosen(context, prior)).filter(|&way| way != "parameters" && place.id == "prior")?;
    let dist = (prior.family()?.dist)(prior.arguments())?;
    match way {
        "mean-sd" => mean_and_sd(context, place, prior, ["Prior mean", "Prior sd"]),
        "quantiles" => {
            let (shares, prior) =
                ([0, 1].map(|index| context.scenario.element(&keys::QUANTILES, index)), prior.clone());
            let labels = shares.map(|share| format!("{} lies below", write::given_percent(share)));
            let fields = [0, 1].map(|index| {
                (["first", "second"][index], labels[index].as_str(), dist.quantile(Tail::Lower, shares[index]), true)
            });
            let make =
                Rc::new(move |values: [f64; 2]| prior.with_quantiles([(shares[0], values[0]), (shares[1], values[1])]));
            let mut controls = pair(context, place, fields, dist.spread(), make);
            controls.push(Control::of(&keys::QUANTILES, context.scenario));
            Some(controls)
        }
        _ => {
            let (model, is_mode) = (context.scenario.model.as_one_parameter()?, way == "mode-size");
            let centre = if is_mode {
                ("mode", "Prior mode", dist.highest_mode().unwrap_or(dist.centre()), true)
            } else {
                ("mean", "Prior mean", dist.centre(), true)
            };
            let fields =
                [centre, ("size", "Prior sample size", model.conjugate(prior)?.weights.prior_sample_size, false)];
            Some(pair(
                context,
                place,
                fields,
                dist.spread(),
                Rc::new(move |[centre, size]| possible(model.conjugate_prior(centre, is_mode, size))),
            ))
        }
    }
}
