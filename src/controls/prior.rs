//! The controls for a prior of any kind.

use super::{Context, Control, Group, Widget, elicit, points, reach};
use crate::dist::DistRef;
use crate::figure::Guide;
use crate::key::Edit;
use crate::math::{Interval, replaced};
use crate::model::{Marginal, PriorSlot};
use crate::prior::*;
use crate::scenario::{Action, Scenario, keys};
use crate::text::rule::{Rule, Travel};
use crate::text::write;
use crate::view::guide::{heights, is_slow};
use crate::view::window;
use std::rc::Rc;

/// Where a prior sits: in a key, or in a mixture in a key.
#[derive(Clone)]
pub struct Place {
    pub slot: PriorSlot,
    pub id: String,
    put: Rc<dyn Fn(Prior) -> Prior>,
}

impl Place {
    pub fn of(slot: PriorSlot) -> Self {
        Self { slot, id: slot.key.name.to_owned(), put: Rc::new(|prior| prior) }
    }

    pub fn edits(&self, prior: Prior) -> Vec<Edit> {
        vec![self.slot.key.set((self.put)(prior))]
    }

    /// A number that is part of the prior.
    pub fn number(
        &self,
        (name, label): (&str, &str),
        rule: Rule,
        value: f64,
        view: Option<Interval>,
        make: Box<dyn Fn(f64) -> Prior>,
    ) -> Control {
        let place = self.clone();
        Control::number((&format!("{}.{name}", self.id), label), rule, value, view, move |value| {
            place.edits(make(value))
        })
    }

    /// A centre and a spread for this place's parameter, where its prior has none: from the posterior, widened.
    fn stand_in(&self, guide: &Guide, scenario: &Scenario) -> (f64, f64) {
        let index =
            scenario.definition.priors.iter().position(|slot| slot.key == self.slot.key).unwrap_or(scenario.varied());
        let (centre, spread) = guide.parameters.get(index).map_or((0.5, 0.25), |it| (it.0, 0.75 * it.1.width()));
        (self.slot.range.clamp(centre), spread)
    }

    fn buttons(&self, labels: [&str; 2], results: [Prior; 2]) -> Control {
        let place = self.clone();
        let act = move |input: &str| Action::Edit(place.edits(results[usize::from(input == "less")].clone()));
        Control::buttons(&format!("{}.count", self.id), &[("more", labels[0]), ("less", labels[1])], act)
    }
}

pub fn controls(context: &Context, place: Place, prior: &Prior) -> Vec<Control> {
    let mut controls = vec![kinds(context, &place, prior)];
    match prior {
        Prior::Named(family, _) => controls.extend(
            elicit::controls(context, &place, prior).unwrap_or_else(|| arguments(context, &place, family, prior)),
        ),
        Prior::Discrete(points) => controls.extend(points::discrete(context, &place, points)),
        Prior::Drawn(points) => controls.extend(points::drawn(context, &place, points)),
        Prior::Mix(parts) => controls.extend(mixture(context, &place, parts)),
        Prior::Formula(formula) => {
            let (widget, owner) = (Widget::Text { text: formula.text.clone(), multiline: true }, place.clone());
            controls.push(Control::new(
                &format!("{}.formula", place.id),
                "Density in x, up to a constant",
                widget,
                move |text| Ok(Action::Edit(owner.edits(Prior::Formula(Rc::new(Formula::parse(text)?))))),
            ));
        }
    }
    if context.scenario.slots().last().is_some_and(|slot| slot.key.name == place.id) {
        controls.extend(elicit::chooser(context).map(|control| control.within(Group::More)));
    }
    controls
}

/// The families on offer for one parameter: the usual one, and those whose support is its range or can be cut to it.
fn families(PriorSlot { range, usual, .. }: PriorSlot) -> impl Iterator<Item = &'static Family> {
    let suits = move |family: &&Family| match (family.dist)(&(family.matching)(0.5, 0.1)).map(|dist| dist.support()) {
        _ if family.name == usual.name || family.is_joint() => false,
        Some(Interval::UNIT) => range == Interval::UNIT,
        Some(Interval::POSITIVE) => range == Interval::POSITIVE || (range.low == 0.0 && **family == LOG_NORMAL),
        _ => true,
    };
    [usual].into_iter().chain(FAMILIES.into_iter().filter(suits))
}

fn kinds(context: &Context, place: &Place, prior: &Prior) -> Control {
    let (scenario, guide, PriorSlot { range, key, .. }) = (context.scenario, context.guide, place.slot);
    let definition = scenario.definition;
    // The model's first prior may be one on all its parameters. Rivals to such a prior must be so too.
    let is_first = definition.prior().is_some_and(|key| key.name == place.id);
    let joint = definition.joint_prior.filter(|_| is_first || prior.is_joint()).map(|usual| [usual, &REFERENCE]);
    let mut options: Vec<(&str, &str)> =
        joint.into_iter().flatten().map(|family| (family.name, family.label)).collect();
    if is_first || !prior.is_joint() {
        let slot = if is_first { definition.priors[0] } else { place.slot };
        options.extend(families(slot).map(|family| (family.name, family.label)));
        options.extend([
            ("drawn", "Drawn by hand"),
            ("discrete", "Discrete"),
            ("formula", "Formula"),
            ("mix", "Mixture"),
        ]);
    }
    if definition.has_frame() {
        options.retain(|option| FAMILIES.iter().any(|family| family.name == option.0));
    }
    if scenario.model.as_one_parameter().is_none() {
        options.retain(|option| !["point", "discrete"].contains(&option.0));
    }
    if let Some(family) = prior.family().filter(|family| !options.iter().any(|option| option.0 == family.name)) {
        options.push((family.name, family.label));
    }
    let one_of_two = definition.priors.iter().position(|slot| slot.key.name == place.id && scenario.priors.len() > 1);
    let label = one_of_two.map(|row| scenario.row_names().map_or(key.label.to_owned(), |names| names[row].clone()));

    let outline = guide.outlines.iter().find(|it| it.0 == *prior).map(|it| it.1.clone());
    let (owner, before) = (place.clone(), if is_slow(prior) { outline } else { Some(prior.clone()) });
    let (centre, spread) = place.stand_in(guide, scenario);
    let second = definition.priors.get(1).map(|&slot| (slot, Place::of(slot).stand_in(guide, scenario)));
    let was_joint = prior.is_joint();
    Control::new(&place.id, label.as_deref().unwrap_or("Family"), Widget::choice(&options, prior.kind()), move |kind| {
        if let Some((family, (_, (sd, _)))) =
            FAMILIES.into_iter().find(|it| it.name == kind && it.is_joint()).zip(second)
        {
            return Ok(Action::Edit(owner.edits(Prior::near(family, centre, sd))));
        }
        let own = before.as_ref().and_then(|it| Marginal::of(it, range).ok()?).filter(|it| it.dist.spread() > 0.0);
        let start = own
            .map(|it| it.dist)
            .or_else(|| Prior::near(Prior::usual_family(range), centre, spread).dist(range).ok()?);
        let mut edits = start.map(|dist| owner.edits(converted(&dist, kind, range))).unwrap_or_default();
        edits.extend(
            second
                .filter(|_| was_joint)
                .map(|(slot, (sd, spread))| slot.key.set(Prior::near(slot.usual, sd, spread.min(0.7 * sd)))),
        );
        Ok(Action::Edit(edits))
    })
}

/// A prior of another kind that says about the same as `dist`.
fn converted(dist: &DistRef, kind: &str, range: Interval) -> Prior {
    let (mean, sd, usual) = (dist.centre(), dist.spread(), Prior::usual_family(range));
    let window = window::around(window::bulk(&**dist), &[], range);
    let smooth = Prior::near(usual, mean, sd);
    let smoothed = smooth.dist(range).ok().flatten().filter(|_| !dist.atoms().is_empty()).unwrap_or(dist.clone());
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
        _ => FAMILIES
            .iter()
            .find(|family| family.name == kind)
            .map_or(smooth.clone(), |family| Prior::near(family, mean, sd)),
    }
}

fn arguments(context: &Context, place: &Place, family: &'static Family, prior: &Prior) -> Vec<Control> {
    let own_spread =
        (family.dist)(prior.arguments()).map(|dist| dist.spread()).filter(|_| context.scenario.priors.len() > 1);
    let one = |(index, argument): (usize, &Argument)| {
        let (value, values) = (prior.arguments()[index], prior.arguments().to_vec());
        let view = match argument.rule.travel {
            Travel::Place if *family == LOG_NORMAL => Some(reach(value, 1.0)),
            Travel::Place if place.slot.range.is_finite() => Some(place.slot.range),
            Travel::Place => Some(own_spread.map_or_else(|| context.around(value), |spread| reach(value, spread))),
            _ => None,
        };
        let make = move |value| Prior::Named(family, replaced(&values, index, &[value]));
        let label = match context
            .scenario
            .definition
            .nouns
            .get(1 + index)
            .filter(|_| *family == BETA && place.slot.range == Interval::UNIT)
        {
            Some(slot) => format!("{}, prior {}", argument.label, slot.noun(context.scenario).many),
            None => argument.label.to_owned(),
        };
        place.number((argument.name, &label), argument.rule, value, view, Box::new(make))
    };
    family.arguments.iter().enumerate().map(one).collect()
}

/// A round value in the middle of a mixture, where that is quick to find.
fn middle(parts: &[(f64, Prior)], range: Interval) -> Option<f64> {
    let is_plain = |part: &(f64, Prior)| part.1.family().and_then(|it| (it.dist)(part.1.arguments()));
    let dists: Vec<(f64, DistRef)> = parts.iter().filter_map(|part| Some((part.0, is_plain(part)?))).collect();
    let total: f64 = dists.iter().map(|it| it.0).sum();
    let centre = dists.iter().map(|it| it.0 * it.1.centre()).sum::<f64>() / total;
    let spread = dists.iter().map(|it| it.1.spread()).fold(0.0, f64::max);
    centre.is_finite().then(|| range.clamp(write::round_to(centre, spread.max(1e-3 * centre.abs()))))
}

fn mixture(context: &Context, place: &Place, parts: &[(f64, Prior)]) -> Vec<Control> {
    let (mut all, parts): (_, Rc<[(f64, Prior)]>) = (Vec::new(), parts.into());
    for (index, (weight, part)) in parts.iter().enumerate() {
        let (name, rule) = (
            format!("weight{}", index + 1),
            Rule::AMOUNT.travelling(Travel::Even(Interval::new(0.0, weight.max(1.0)), 0.01)),
        );
        let (shared, same) = (parts.clone(), part.clone());
        let reweigh = move |weight| Prior::Mix(replaced(&shared, index, &[(weight, same.clone())]));
        all.push(place.number((&name, &format!("Part {}: weight", index + 1)), rule, *weight, None, Box::new(reweigh)));
        let (shared, outer, weight) = (parts.clone(), place.put.clone(), *weight);
        let put = Rc::new(move |part| outer(Prior::Mix(replaced(&shared, index, &[(weight, part)]))));
        all.extend(controls(context, Place { slot: place.slot, id: format!("{}.{}", place.id, index + 1), put }, part));
    }
    // A spike is the commonest part to add, but a model of several parameters cannot take one.
    let (centre, spread) = place.stand_in(context.guide, context.scenario);
    let added = match context.scenario.model.as_one_parameter() {
        Some(_) => Prior::named(
            &POINT,
            &[place.slot.range.clamp(
                context
                    .scenario
                    .optional(&keys::NULL)
                    .unwrap_or_else(|| middle(&parts, place.slot.range).unwrap_or(centre)),
            )],
        ),
        None => Prior::near(Prior::usual_family(place.slot.range), centre, spread),
    };
    let fewer = if parts.len() > 2 { Prior::Mix(parts[..parts.len() - 1].to_vec()) } else { parts[0].1.clone() };
    all.push(place.buttons(["Add a part", "Remove"], [Prior::Mix([&parts[..], &[(0.5, added)]].concat()), fewer]));
    all
}
