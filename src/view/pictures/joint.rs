//! Several quantities at once: side by side, in pairs, or three shares in a triangle.

use super::Belief;
use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Scale, Shape, Side};
use crate::math::Interval;
use crate::view::{Context, plot, window};

fn axis(context: &Context, belief: Belief, index: usize) -> Option<Axis> {
    let quantity = &context.scenario.quantities[index];
    let dist = belief.joint.marginal(index).ok()?.dist;
    let fit = window::framed(window::bulk(&*dist).padded(0.1), quantity.range);
    Some(Axis::new(&quantity.symbol, context.axes.steady(&quantity.key, fit)).with_symbol(&quantity.symbol))
}

pub(super) fn marginals(context: &Context, quantities: &[usize]) -> Vec<Panel> {
    let Context { inference, .. } = context;
    let belief = Belief { joint: &*inference.joint, role: Role::Posterior };
    let axes: Vec<Option<Axis>> = quantities.iter().map(|&index| axis(context, belief, index)).collect();
    let forms: Vec<_> = quantities.iter().map(|&index| inference.model.prior_of(index)?.form).collect();
    let mut tiles = Vec::new();
    for (place, &index) in quantities.iter().enumerate() {
        let Some(mut x) = axes[place].clone() else { continue };
        // Unknowns with one prior are of one kind, and share a scale unless that would flatten one.
        let alike = (0..axes.len()).filter(|&other| forms[place].is_some() && forms[other] == forms[place]);
        let ranges: Vec<Interval> = alike.filter_map(|other| Some(axes[other].as_ref()?.range)).collect();
        let shared = ranges.iter().copied().fold(x.range, Interval::union);
        if ranges.iter().all(|range| shared.width() < 4.0 * range.width()) {
            x.range = shared;
        }
        tiles.extend(marginal_tile(context, index, x, place));
    }
    tiles
}

/// Only the tile in the first place names its curves.
fn marginal_tile(context: &Context, index: usize, x: Axis, place: usize) -> Option<Panel> {
    let inference = context.inference;
    let posterior = inference.joint.marginal(index).ok()?.dist;
    let heights = window::heights(window::peak(&*posterior, x.range), []);
    let y = Axis::of_heights(posterior.is_discrete(), heights).scaled(Scale::Hidden);
    let mut panel = Panel::new(x, y).placed(Place::Tile);
    panel.y.label.clear();
    let named = |curve: Mark, name: &str| if place == 0 { curve.labelled(name) } else { curve };

    let curve = plot::curve(&mut panel, &posterior, Role::Posterior, "Posterior");
    let interval = posterior.equal_tailed(context.scenario.level());
    plot::shade(&mut panel, &*posterior, curve.points(), interval, Role::Posterior);
    plot::call_out(&mut panel, &*posterior, interval, Role::Posterior);
    panel.add(named(curve, "Posterior"));

    let prior =
        inference.model.prior_of(index).or_else(|| inference.question.joint_prior.as_ref()?.marginal(index).ok());
    if let Some(prior) = prior {
        let curve = plot::curve(&mut panel, &prior.dist, Role::Prior, "Prior");
        panel.add(named(curve, "Prior"));
    }
    Some(panel)
}

fn cloud(role: Role, points: impl Iterator<Item = Point>) -> Mark {
    let drawable = points.filter(|(x, y)| (x + y).abs() < 1e100);
    Mark::new(role, Shape::Dots(drawable.collect())).thin().faded(0.3).exported_as("Draws")
}

pub(super) fn pairs(context: &Context, belief: Belief, quantities: &[usize]) -> Vec<Panel> {
    let pairs: Vec<[usize; 2]> = (1..quantities.len())
        .flat_map(|second| (0..second).map(move |first| [quantities[first], quantities[second]]))
        .collect();
    let draws = belief.joint.draws(if pairs.len() > 3 || context.analysis.is_rough() { 300 } else { 600 });
    let tile = |&[x, y]: &[usize; 2]| {
        let mut panel = Panel::new(axis(context, belief, x)?, axis(context, belief, y)?).placed(Place::Tile);
        panel.add(cloud(belief.role, draws.iter().map(|draw| (draw[x], draw[y]))));
        Some(if pairs.len() == 1 { panel.headed("Draws of both together") } else { panel })
    };
    pairs.iter().filter_map(tile).collect()
}

/// Each corner is one category having everything.
pub(super) fn triangle(belief: Belief, names: &[String; 3], observed: Option<[f64; 3]>) -> Panel {
    let place = |shares: &[f64]| (shares[1] + shares[2] / 2.0, shares[2]);
    let mut panel = Panel::bare(Interval::new(-0.15, 1.15), Interval::new(-0.14, 1.14));
    // Along each of these, one share is a quarter, a half or three quarters.
    let lines = (1..4).flat_map(|step| {
        let some = f64::from(step) / 4.0;
        let rest = 1.0 - some;
        [
            [[some, rest, 0.0], [some, 0.0, rest]],
            [[rest, some, 0.0], [0.0, some, rest]],
            [[rest, 0.0, some], [0.0, rest, some]],
        ]
        .map(|ends| ends.map(|shares| place(&shares)))
    });
    panel.add(Mark::new(Role::Muted, Shape::Segments(lines.collect())).thin().faded(0.15));
    panel.add(Mark::line(Role::Muted, vec![(0.0, 0.0), (1.0, 0.0), (0.5, 1.0), (0.0, 0.0)]).thin());
    panel.add(cloud(belief.role, belief.joint.draws(600).iter().map(|draw| place(draw))));
    let corners = [((-0.12, -0.07), Side::Right), ((1.12, -0.07), Side::Left), ((0.5, 1.07), Side::Inside)];
    for (name, (at, side)) in names.iter().zip(corners) {
        panel.add(Mark::caption(Role::Ink, at, side, 0.6, format!("All {name}")).or_just(name));
    }
    if let Some(shares) = observed {
        panel.add(Mark::new(Role::Likelihood, Shape::Rings(vec![place(&shares)])).bold().labelled("Data"));
    }
    panel
}
