//! The controls for a prior of any kind.

use super::{elicit, reach, spread};
use crate::dist::DistRef;
use crate::figure::{Action, Control, Group, Widget};
use crate::infer::Marginal;
use crate::key::Edit;
use crate::math::{Interval, replaced, sorted_distinct};
use crate::model::PriorSlot;
use crate::prior::*;
use crate::scenario::keys;
use crate::text::rule::{Rule, Travel};
use crate::text::write;
use crate::view::{Context, window};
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
        Control::number(
            (&format!("{}.{name}", self.id), label),
            rule,
            value,
            view,
            Box::new(move |value| place.edits(make(value))),
        )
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
        Prior::Discrete(points) => controls.extend(one_point(context, &place, points, ("Weight", Prior::Discrete))),
        Prior::Drawn(points) => controls.extend(one_point(context, &place, points, ("Height", Prior::Drawn))),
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
    if place.id == "prior" {
        controls.extend(elicit::chooser(context, prior).map(|control| control.within(Group::More)));
    }
    controls
}

fn kinds(context: &Context, place: &Place, prior: &Prior) -> Control {
    let PriorSlot { range, usual, key } = place.slot;
    let mut families = vec![usual, &REFERENCE];
    if !usual.is_joint() {
        let suits = |family: &&Family| {
            family.name != usual.name
                && (range.low == 0.0 || **family != LOG_NORMAL)
                && (range == Interval::POSITIVE || **family != GAMMA)
        };
        families.splice(
            1..,
            [&GAMMA, &UNIFORM, &NORMAL, &STUDENT, &CAUCHY, &LOG_NORMAL, &FLAT, &POINT].into_iter().filter(suits),
        );
        families.extend(prior.family().filter(|family| !families.contains(family)));
    }
    let mut options: Vec<(&str, &str)> = families.iter().map(|family| (family.name, family.label)).collect();
    if !usual.is_joint() {
        options.extend([
            ("drawn", "Drawn by hand"),
            ("discrete", "Discrete"),
            ("formula", "Formula"),
            ("mix", "Mixture"),
        ]);
    }
    // With two priors, the model cannot take point masses.
    if context.scenario.priors.len() > 1 {
        options.retain(|option| !["point", "discrete"].contains(&option.0));
    }
    let is_whole = place.id == key.name;
    let label = if is_whole && context.scenario.priors.len() > 1 { key.label } else { "Family" };
    let (owner, before, fallback) = (place.clone(), prior.clone(), context.inference.posterior.dist.clone());
    let plane = context.inference.plane.clone().filter(|_| usual.is_joint());
    Control::choice(&place.id, label, &options, prior.kind(), move |kind| {
        let belief = Marginal::of(&before, range).ok().flatten().filter(|it| it.dist.spread() > 0.0).map(|it| it.dist);
        let stand_in = || match &plane {
            Some(plane) => Prior::near(&NORMAL, plane.marginals[0].median(), plane.marginals[1].median()),
            None => Prior::near(Prior::usual_family(range), range.clamp(fallback.centre()), 3.0 * fallback.spread()),
        };
        let start = belief.or_else(|| stand_in().dist(range).ok().flatten());
        Action::Leap(start.map(|dist| owner.edits(converted(&dist, kind, range))).unwrap_or_default())
    })
}

/// A prior of another kind that says about the same as `dist`.
fn converted(dist: &DistRef, kind: &str, range: Interval) -> Prior {
    let (mean, sd, usual) = (dist.centre(), dist.spread(), Prior::usual_family(range));
    let window = window::around(window::bulk(&**dist), &[], range);
    let smooth = Prior::near(usual, mean, sd);
    let points = |xs: Vec<f64>, top: f64| -> Points {
        let dist = smooth.dist(range).ok().flatten().filter(|_| !dist.atoms().is_empty()).unwrap_or(dist.clone());
        let xs =
            sorted_distinct(xs.into_iter().map(|x| range.clamp(write::round_to(x, window.width() / 20.0))).collect());
        let peak = window::peak(&*dist, window);
        xs.into_iter().map(|x| (x, write::round_to(top * (dist.density(x) / peak).min(2.0), top / 100.0))).collect()
    };
    let formula = |text: &str| Formula::parse(text).map_or(smooth.clone(), |formula| Prior::Formula(Rc::new(formula)));
    match kind {
        "drawn" => Prior::Drawn(points(window.grid(20).collect(), 1.0)),
        "discrete" => Prior::Discrete(points(window.padded(-0.1).grid(4).collect(), 1.0)),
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
            Travel::Place => Some(reach(value, own_spread.unwrap_or_else(|| spread(context)))),
            _ => None,
        };
        let make = move |value| Prior::Named(family, replaced(&values, index, &[value]));
        place.number((argument.name, argument.label), argument.rule, value, view, Box::new(make))
    };
    family.arguments.iter().enumerate().map(one).collect()
}

/// Picks one point and moves it, which does by keyboard what dragging and drawing do.
fn one_point(
    context: &Context,
    place: &Place,
    points: &Points,
    (height, make): (&str, fn(Points) -> Prior),
) -> Vec<Control> {
    let last = points.len() - 1;
    let index = (context.scenario.number(&keys::POINT) as usize - 1).min(last);
    let (x, y) = points[index];
    let all = Interval::spanning(points.iter().map(|point| point.0));
    let gap = if last > 0 { all.width() / last as f64 } else { x.abs().max(0.2) / 2.0 };
    let (before, after) = (
        index.checked_sub(1).map_or(x - 2.0 * gap, |it| points[it].0),
        points.get(index + 1).map_or(x + 2.0 * gap, |it| it.0),
    );
    let moved = |point: Box<dyn Fn(f64) -> (f64, f64)>| -> Box<dyn Fn(f64) -> Prior> {
        let points = points.clone();
        Box::new(move |value| make(replaced(&points, index, &[point(value)]).into()))
    };
    let (range, top) = (place.slot.range, points.iter().fold(0.0, |top, point| point.1.max(top)));
    let added = write::round_to(x.midpoint(range.clamp(after)), (range.clamp(after) - x) / 20.0);
    let choose = Box::new(|point| vec![keys::POINT.set(point)]);
    vec![
        Control::number(
            (&format!("{}.point", place.id), "Point"),
            Rule::whole(1.0, points.len() as f64),
            index as f64 + 1.0,
            None,
            choose,
        ),
        place.number(
            ("height", height),
            Rule::AMOUNT.travelling(Travel::Place),
            y,
            Some(Interval::new(0.0, 1.5 * top)),
            moved(Box::new(move |y| (x, y))),
        ),
        place.number(
            ("at", "At"),
            Rule::within(range),
            x,
            Some(Interval::new(before, after).padded(-0.03).within(range)),
            moved(Box::new(move |x| (x, y))),
        ),
        place.buttons(
            ["Add a point", "Remove"],
            [&[(x, y), (added, y)][..], &[]].map(|with| make(replaced(points, index, with).into())),
        ),
    ]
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
    let spike = (0.5, Prior::named(&POINT, &[place.slot.range.clamp(super::null(context))]));
    let fewer = if parts.len() > 2 { Prior::Mix(parts[..parts.len() - 1].to_vec()) } else { parts[0].1.clone() };
    all.push(place.buttons(["Add a part", "Remove"], [Prior::Mix([&parts[..], &[spike]].concat()), fewer]));
    all
}
