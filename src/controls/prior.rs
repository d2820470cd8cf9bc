//! The controls for a prior of any kind.

use super::{Context, Control, Group, OnBoard, Widget, elicit, points, reach};
use crate::dist::DistRef;
use crate::figure::{Guide, Role};
use crate::key::Edit;
use crate::math::{Interval, replaced};
use crate::model::{CountArgument, NamedPrior, PriorPlace};
use crate::prior::*;
use crate::scenario::{Action, Scenario, keys};
use crate::text::rule::{Rule, Travel};
use crate::text::write;
use crate::view::guide::{heights, is_slow};
use crate::view::window;
use std::rc::Rc;

/// More would be no use on a page, and are edited as text.
const MOST_EDITORS: usize = 30;
const OTHER: &str = "other";

/// Roughly where a distribution lies, and how wide it is.
#[derive(Clone, Copy)]
struct Extent {
    centre: f64,
    spread: f64,
}

impl PriorPlace {
    pub(super) fn edits(&self, prior: Prior) -> Vec<Edit> {
        vec![self.edit(prior)]
    }

    /// A field's label, with the unknown that it is about where that is not plain from its place.
    pub(super) fn labelled(&self, label: &str) -> String {
        match &self.symbol {
            Some(symbol) => format!("{symbol}, {}", label.to_lowercase()),
            None => label.to_owned(),
        }
    }

    /// A number that is part of the prior.
    pub(super) fn number(
        &self,
        (name, label): (&str, &str),
        rule: Rule,
        value: f64,
        view: Option<Interval>,
        make: Box<dyn Fn(f64) -> Prior>,
    ) -> Control {
        let place = self.clone();
        let id = format!("{}.{name}", self.id);
        let mut control =
            Control::number((&id, &self.labelled(label)), rule, value, view, move |value| place.edits(make(value)));
        control.on_board = self.on_board(label);
        control
    }

    /// Under its unknown's own line, a number needs only its name.
    pub(super) fn on_board(&self, label: &str) -> Option<OnBoard> {
        self.symbol
            .as_ref()
            .map(|_| OnBoard { lead: label.trim_start_matches("Prior ").to_lowercase(), ..OnBoard::default() })
    }

    /// A centre and a spread for this place's parameter, where its prior has none: from the posterior, widened.
    fn stand_in(&self, guide: &Guide, scenario: &Scenario) -> Extent {
        let index = self.quantity.or(scenario.varied().map(NamedPrior::quantity)).unwrap_or(0);
        match guide.parameters.get(index) {
            Some(&(median, interval)) => Extent { centre: self.range.clamp(median), spread: 0.75 * interval.width() },
            None => Extent { centre: self.range.clamp(0.5), spread: 0.25 },
        }
    }
}

/// An editor for each of the model's priors.
pub fn editors(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut priors: Vec<&NamedPrior> = scenario.priors.iter().collect();
    // Among many, that of the unknown on show must be in sight.
    if priors.len() > 2 {
        priors.sort_by_key(|named| !named.quantities.contains(&scenario.focus));
    }
    priors.truncate(MOST_EDITORS);
    let mut own: Vec<Control> =
        priors.iter().flat_map(|named| controls(context, named.place.clone(), &named.prior)).collect();
    own.extend(scenario.model.count_arguments().into_iter().take(2 * MOST_EDITORS).map(count_argument));
    let mut all: Vec<Control> = own.into_iter().map(|control| control.within(Group::Prior)).collect();
    all.extend(elicit::shared(scenario, &priors));
    if let Some(edit) = scenario.model.reference_prior() {
        let button = Control::button("reference", "Use the reference prior", Action::Edit(vec![edit]));
        all.push(button.within(Group::Prior));
    }
    all.into_iter().map(|control| control.coloured(Role::Prior)).collect()
}

fn count_argument(argument: CountArgument) -> Control {
    let CountArgument { id, label, rule, value, spread, store } = argument;
    let view = reach(value, spread).within(rule.allowed);
    Control::number((&id, &label), rule, value, Some(view), move |value| vec![store(value)])
}

pub fn controls(context: &Context, place: PriorPlace, prior: &Prior) -> Vec<Control> {
    let mut controls = kinds(context, &place, prior);
    match prior {
        Prior::Named(family, _) => controls.extend(
            elicit::controls(context, &place, prior).unwrap_or_else(|| arguments(context, &place, family, prior)),
        ),
        Prior::Discrete(points) => controls.extend(points::discrete(context, &place, points)),
        Prior::Drawn(points) => controls.extend(points::drawn(&place, points)),
        Prior::Mix(parts) => controls.extend(mixture(context, &place, parts)),
        Prior::Formula(formula) => {
            let widget = Widget::Text { text: formula.text.clone(), multiline: true };
            let owner = place.clone();
            controls.push(Control::new(
                &format!("{}.formula", place.id),
                "Density in x, up to a constant",
                widget,
                move |text| Ok(Action::Edit(owner.edits(Prior::Formula(Rc::new(Formula::parse(text)?))))),
            ));
        }
    }
    controls
}

/// Read off a member that every family has.
fn support(family: &Family) -> Option<Interval> {
    let arguments = (family.matching)(0.5, 0.1);
    Some((family.dist)(&arguments)?.support())
}

/// The families that suit one parameter: the usual one, and those that can be cut to its range or lie within it.
fn families(range: Interval, usual: &'static Family) -> impl Iterator<Item = &'static Family> {
    let suits = move |family: &&Family| match support(family) {
        _ if family.name == usual.name || family.is_joint() => false,
        Some(Interval::UNIT) => range != Interval::POSITIVE,
        Some(Interval::POSITIVE) => range != Interval::UNIT || **family == LOG_NORMAL,
        _ => true,
    };
    [usual].into_iter().chain(FAMILIES.into_iter().filter(suits))
}

/// The name and the label of each kind of prior on offer.
fn kinds_offered(scenario: &Scenario, place: &PriorPlace, prior: &Prior) -> Vec<(&'static str, &'static str)> {
    let definition = scenario.definition;
    let option = |family: &Family| (family.name, family.label);
    // The model's first prior may be one on all its parameters. Rivals to such a prior must be so too.
    let is_first = definition.prior().is_some_and(|key| key.name == place.id);
    let mut options = Vec::new();
    if let Some(joint) = definition.joint_prior
        && (is_first || prior.is_joint())
    {
        options.extend([joint, &REFERENCE].map(option));
    }
    if is_first || !prior.is_joint() {
        let usual = if is_first { definition.priors[0].usual } else { place.usual };
        options.extend(families(place.range, usual).map(option));
        options.extend([
            ("drawn", "Drawn by hand"),
            ("discrete", "Discrete"),
            ("formula", "Formula"),
            ("mix", "Mixture"),
        ]);
    }
    if scenario.model.only_unknown().is_none() {
        options.retain(|&(name, _)| name != "point" && name != "discrete");
    }
    if !options.iter().any(|&(name, _)| name == prior.kind()) {
        options.push(prior.family().map_or(("discrete", "Discrete"), option));
    }
    options
}

/// Whose prior it is, where there are several.
fn heading(scenario: &Scenario, place: &PriorPlace) -> String {
    let quantity = match place.quantity {
        Some(quantity) if place.is_own() => quantity,
        _ => return "Family".into(),
    };
    match (&place.symbol, scenario.row_names()) {
        (Some(symbol), _) if scenario.quantities[quantity].is_named => {
            format!("{symbol}: {}", scenario.quantities[quantity].name)
        }
        (Some(symbol), _) => format!("Prior on {symbol}"),
        _ if scenario.priors.len() == 1 => "Family".into(),
        (None, Some(names)) => names[quantity].clone(),
        (None, None) => scenario.prior_on(quantity).map_or(String::new(), |named| named.label.clone()),
    }
}

fn line_on_board(scenario: &Scenario, place: &PriorPlace, prior: &Prior) -> Option<OnBoard> {
    let quantity = &scenario.quantities[place.quantity.filter(|_| place.is_own())?];
    let symbols = scenario.parameters().iter().map(|parameter| parameter.symbol.as_str());
    let left = if prior.is_joint() {
        symbols.collect::<Vec<_>>().join(", ")
    } else {
        place.symbol.clone().unwrap_or(quantity.symbol.clone())
    };
    let gloss = if scenario.priors.len() > 1 { quantity.name.clone() } else { String::new() };
    Some(OnBoard { lead: format!("{left} ∼"), value: prior.title(), gloss })
}

/// A short menu of the kinds that a first course uses, and after "Other" a second one of the rest.
fn kinds(context: &Context, place: &PriorPlace, prior: &Prior) -> Vec<Control> {
    let scenario = context.scenario;
    let offered = kinds_offered(scenario, place, prior);
    let usual = offered
        .iter()
        .map(|&(name, _)| name)
        .find(|name| !FAMILIES.iter().any(|family| family.name == *name && family.is_joint()));
    let is_common = |&(name, _): &(&str, &str)| {
        let is_for_a_spread = name == "exponential" && place.range == Interval::POSITIVE;
        is_for_a_spread
            || Some(name) == usual
            || ["flat", "drawn", "mix", REFERENCE.name].contains(&name)
            || name == offered[0].0
    };
    let (mut common, others): (Vec<_>, Vec<_>) = offered.iter().copied().partition(is_common);
    let is_other = others.iter().any(|&(name, _)| name == prior.kind());
    common.extend(others.first().map(|_| (OTHER, "Other…")));
    let mut main = conversion(context, place, prior, others.first().map_or("", |&(name, _)| name));
    let mut rest = main.clone();
    main.widget = Widget::choice(&common, if is_other { OTHER } else { prior.kind() });
    main.on_board = line_on_board(scenario, place, prior);
    if !is_other {
        return vec![main];
    }
    rest.id = format!("{}.{OTHER}", place.id);
    rest.label = place.labelled("Which");
    rest.on_board = Some(OnBoard::default());
    rest.widget = Widget::choice(&others, prior.kind());
    vec![main, rest]
}

/// A control that takes the name of any kind, and makes a prior of it that says about the same as the old one.
fn conversion(context: &Context, place: &PriorPlace, prior: &Prior, first_other: &'static str) -> Control {
    let Context { scenario, guide, .. } = *context;
    let range = place.range;
    let before = if is_slow(prior) {
        guide.outlines.iter().find(|(slow, _)| slow == prior).map(|(_, outline)| outline.clone())
    } else {
        Some(prior.clone())
    };
    let Extent { centre, spread } = place.stand_in(guide, scenario);
    // A joint prior is also about the model's second parameter, which is an sd.
    let second = scenario.definition.priors.get(1).map(|&slot| {
        let mut place = PriorPlace::of(slot);
        place.quantity = Some(1);
        (slot, place.stand_in(guide, scenario))
    });
    let was_joint = prior.is_joint();
    let owner = place.clone();
    Control::new(&place.id, &heading(scenario, place), Widget::Note, move |kind| {
        let kind = if kind == OTHER { first_other } else { kind };
        let joint = FAMILIES.into_iter().find(|family| family.name == kind && family.is_joint());
        if let Some(family) = joint
            && let Some((_, sd)) = second
        {
            return Ok(Action::Edit(owner.edits(Prior::near(family, centre, sd.centre))));
        }
        let own = before.as_ref().and_then(|prior| prior.dist(range).ok()?).filter(|dist| dist.spread() > 0.0);
        let start = own.or_else(|| Prior::near(Prior::usual_family(range), centre, spread).dist(range).ok()?);
        let mut edits = start.map(|dist| owner.edits(converted(&dist, kind, range))).unwrap_or_default();
        if was_joint && let Some((slot, sd)) = second {
            edits.push(slot.key.set(Prior::near(slot.usual, sd.centre, sd.spread.min(0.7 * sd.centre))));
        }
        Ok(Action::Edit(edits))
    })
}

/// A prior of another kind that says about the same as `dist`.
fn converted(dist: &DistRef, kind: &str, range: Interval) -> Prior {
    let mean = dist.centre();
    let sd = dist.spread();
    let usual = Prior::usual_family(range);
    let window = window::around(window::bulk(&**dist), &[], range);
    let smooth = Prior::near(usual, mean, sd);
    let smoothed = match smooth.dist(range) {
        Ok(Some(smoothed)) if !dist.atoms().is_empty() => smoothed,
        _ => dist.clone(),
    };
    let formula = |text: &str| Formula::parse(text).map_or(smooth.clone(), |formula| Prior::Formula(Rc::new(formula)));
    match kind {
        "drawn" => Prior::Drawn(heights(&*smoothed, window, 20)),
        "discrete" => Prior::Discrete(heights(&*smoothed, window.padded(-0.1), 4)),
        "mix" => Prior::Mix([-1.0, 1.0].map(|side| (0.5, Prior::near(usual, mean + side * sd, 0.4 * sd))).into()),
        "formula" if range == Interval::UNIT => formula("1 + cos(4*pi*x)"),
        "formula" => formula(&format!(
            "exp(-abs(x - {}) / {})",
            write::exact(dist.round(mean, 2.0)),
            write::exact(write::round_significant(sd, 1))
        )),
        _ => {
            FAMILIES.iter().find(|family| family.name == kind).map_or(smooth.clone(), |family| member(family, mean, sd))
        }
    }
}

/// The member of a family with about this mean and sd, or else one well inside the family's support.
fn member(family: &'static Family, mean: f64, sd: f64) -> Prior {
    match support(family) {
        Some(Interval::UNIT) if mean <= 0.0 || mean >= 1.0 => Prior::named(family, &[2.0, 2.0]),
        Some(Interval::POSITIVE) if mean <= 0.0 => Prior::near(family, sd, 0.7 * sd),
        _ => Prior::near(family, mean, sd),
    }
}

/// A field for each of the family's own parameters.
fn arguments(context: &Context, place: &PriorPlace, family: &'static Family, prior: &Prior) -> Vec<Control> {
    let scenario = context.scenario;
    let is_one_of_several = scenario.priors.len() > 1 || place.symbol.is_some();
    let own_spread = if is_one_of_several { (family.dist)(prior.arguments()).map(|dist| dist.spread()) } else { None };
    // The shapes of a beta prior on a proportion count prior successes and failures.
    let are_counts = *family == BETA && place.range == Interval::UNIT && place.symbol.is_none();
    let mut controls = Vec::new();
    for (index, argument) in family.arguments.iter().enumerate() {
        let values = prior.arguments().to_vec();
        let value = values[index];
        let view = match argument.rule.travel {
            Travel::Place if *family == LOG_NORMAL => Some(reach(value, 1.0)),
            Travel::Place if place.range.is_finite() => Some(place.range),
            Travel::Place => Some(own_spread.map_or_else(|| context.around(value), |spread| reach(value, spread))),
            _ if place.symbol.is_some() && value > 0.0 => Some(Interval::new(value / 30.0, value * 30.0)),
            _ => None,
        };
        let label = match scenario.definition.nouns.get(1 + index) {
            Some(slot) if are_counts => format!("{}, prior {}", argument.label, slot.noun(scenario).many),
            _ => argument.label.to_owned(),
        };
        let make = move |value| Prior::Named(family, replaced(&values, index, &[value]));
        controls.push(place.number((argument.name, &label), argument.rule, value, view, Box::new(make)));
    }
    controls
}

/// A round value in the middle of a mixture, where that is quick to find.
fn middle(parts: &[(f64, Prior)], range: Interval) -> Option<f64> {
    let named_dist = |part: &Prior| (part.family()?.dist)(part.arguments());
    let dists: Vec<(f64, DistRef)> =
        parts.iter().filter_map(|(weight, part)| Some((*weight, named_dist(part)?))).collect();
    let total: f64 = dists.iter().map(|(weight, _)| weight).sum();
    let centre = dists.iter().map(|(weight, dist)| weight * dist.centre()).sum::<f64>() / total;
    let spread = dists.iter().map(|(_, dist)| dist.spread()).fold(0.0, f64::max);
    centre.is_finite().then(|| range.clamp(write::round_to(centre, spread.max(1e-3 * centre.abs()))))
}

fn mixture(context: &Context, place: &PriorPlace, parts: &[(f64, Prior)]) -> Vec<Control> {
    let parts: Rc<[(f64, Prior)]> = parts.into();
    let mut all = Vec::new();
    for (index, &(weight, ref part)) in parts.iter().enumerate() {
        all.push(weight_of_part(place, parts.clone(), index));
        let parts = parts.clone();
        let whole = move |part| Prior::Mix(replaced(&parts, index, &[(weight, part)]));
        all.extend(controls(context, place.of_part(index + 1, whole), part));
    }
    all.push(add_or_remove_part(context, place, &parts));
    all
}

fn weight_of_part(place: &PriorPlace, parts: Rc<[(f64, Prior)]>, index: usize) -> Control {
    let (weight, part) = parts[index].clone();
    let name = format!("weight{}", index + 1);
    let label = format!("Part {}: weight", index + 1);
    let rule = Rule::AMOUNT.travelling(Travel::Even(Interval::new(0.0, weight.max(1.0)), 0.01));
    let reweigh = move |weight| Prior::Mix(replaced(&parts, index, &[(weight, part.clone())]));
    place.number((&name, &label), rule, weight, None, Box::new(reweigh))
}

fn add_or_remove_part(context: &Context, place: &PriorPlace, parts: &[(f64, Prior)]) -> Control {
    let scenario = context.scenario;
    let Extent { centre, spread } = place.stand_in(context.guide, scenario);
    // A spike is the commonest part to add, but a model of several parameters cannot take one.
    let added = if scenario.model.only_unknown().is_some() {
        let spike = scenario.optional(&keys::NULL).or_else(|| middle(parts, place.range)).unwrap_or(centre);
        Prior::named(&POINT, &[place.range.clamp(spike)])
    } else {
        Prior::near(Prior::usual_family(place.range), centre, spread)
    };
    let more = Prior::Mix([parts, &[(0.5, added)]].concat());
    let fewer = if parts.len() > 2 { Prior::Mix(parts[..parts.len() - 1].to_vec()) } else { parts[0].1.clone() };
    let owner = place.clone();
    Control::buttons(&format!("{}.count", place.id), &[("more", "Add a part"), ("less", "Remove")], move |input| {
        let prior = if input == "less" { &fewer } else { &more };
        Action::Edit(owner.edits(prior.clone()))
    })
}
