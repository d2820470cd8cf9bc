//! The marginal of an outer unknown: read between the nodes of its line, and carried on past them as a power law.

use super::integral::Integral;
use crate::dist::{DistRef, Kernel, Numeric};
use crate::language::fit::nested::{Line, Node, Peak};
use crate::language::fit::table::{highest, interpolated};
use crate::math::Interval;
use crate::math::adaptive::Hints;
use crate::mcmc::{constrain, unconstrain};
use std::rc::Rc;

/// A node whose log is further than this below the top is at a cliff, and is not read.
const DEEPEST: f64 = 60.0;
/// The nodes that are within this much of the integral's depth, in logs, are its roughest.
const LIGHT_BAND: f64 = 4.0;
/// The far knots of a tail lie this far past its last node, in logs.
const FAR: [f64; 2] = [4.0, 6.0];
/// A power law that falls this fast has a variance.
const STEEP_ENOUGH: f64 = -3.1;
/// A power this near to a whole number is that number, on which it may turn whether a moment exists.
const NEARLY_WHOLE: f64 = 0.01;

/// ln of the density of the unconstrained value, where `along` is a tail's measure of distance.
#[derive(Clone, Copy)]
struct Knot {
    along: f64,
    ln_density: f64,
}

/// Straight lines through three knots, of which the first is the last node.
struct Tail {
    edge: f64,
    knots: [Knot; 3],
}

struct Curve {
    integral: Rc<Integral>,
    line: Rc<Line>,
    axis: usize,
    range: Interval,
    ln_weights: Vec<f64>,
}

impl Curve {
    /// The log of the distance from the peak. A bounded coordinate is in logs already.
    fn along(&self, u: f64) -> f64 {
        let distance = (u - self.line.peaks[0][0].centre).abs();
        if self.range == Interval::REAL { distance.ln() } else { distance }
    }

    fn ln_between_nodes(&self, u: f64) -> f64 {
        let stretch = &self.line.stretch;
        interpolated(&self.ln_weights, self.line.place_of(stretch.t(u))) - stretch.ln_slope(u)
    }

    fn ln_in_full(&self, u: f64) -> Option<f64> {
        let peaks_of = |node: &Node| Some(node.row.as_ref()?.peaks.clone()).filter(|peaks| !peaks.is_empty());
        let rows = self.line.nodes.iter().filter_map(|node| Some(((node.x - u).abs(), peaks_of(node)?)));
        let nearest: Option<(f64, Vec<Peak>)> = rows.min_by(|(a, _), (b, _)| a.total_cmp(b));
        self.integral.ln_row(self.axis, u, &nearest.map_or(Vec::new(), |(_, peaks)| peaks))
    }

    /// Past a node, on the side that has this sign. Far rows are slow, and matter only to whether the moments exist.
    fn tail(&self, edge: f64, sign: f64, known_moments: usize) -> Tail {
        let centre = self.line.peaks[0][0].centre;
        let far = |logs: f64| {
            let u =
                if self.range == Interval::REAL { centre + (edge - centre) * logs.exp() } else { edge + sign * logs };
            Knot { along: self.along(u), ln_density: self.ln_in_full(u).unwrap_or(f64::NEG_INFINITY) }
        };
        let knot = |u: f64| Knot { along: self.along(u), ln_density: self.ln_between_nodes(u) };
        let first = knot(edge);
        let end = if sign > 0.0 { self.range.high } else { self.range.low };
        if known_moments == 2 && end.is_infinite() {
            let inside = knot(Interval::new(edge, centre).at(0.1));
            let slope = ((first.ln_density - inside.ln_density) / (first.along - inside.along)).min(STEEP_ENOUGH);
            let [near, far] =
                FAR.map(|logs| Knot { along: first.along + logs, ln_density: first.ln_density + slope * logs });
            return Tail { edge, knots: [first, near, far] };
        }
        Tail { edge, knots: [first, far(FAR[0]), far(FAR[1])] }
    }

    /// From the density of the unconstrained value to that of the unknown itself.
    fn constrained(&self, x: f64, ln_density: impl Fn(f64) -> f64) -> f64 {
        let u = unconstrain(self.range, x);
        let (_, jacobian) = constrain(self.range, u);
        (ln_density(u) - self.line.ln_area - jacobian.ln()).max(f64::NEG_INFINITY)
    }
}

impl Tail {
    fn ln_density(&self, along: f64) -> f64 {
        let [edge, near, far] = self.knots;
        let slope = |from: Knot, to: Knot| ((to.ln_density - from.ln_density) / (to.along - from.along)).max(-1e6);
        if along < near.along || !near.ln_density.is_finite() {
            return edge.ln_density + slope(edge, near).min(0.0) * (along - edge.along);
        }
        let power = slope(near, far);
        let power = if (power - power.round()).abs() < NEARLY_WHOLE { power.round() } else { power };
        near.ln_density.min(edge.ln_density) + power.min(-NEARLY_WHOLE) * (along - near.along)
    }
}

pub fn along(integral: &Rc<Integral>, axis: usize, known_moments: usize) -> Option<DistRef> {
    let line = integral.line(axis)?.clone();
    let range = integral.part.ranges[axis];
    let top = highest(&line.ln_weights());
    let ln_weights: Vec<f64> = line.ln_weights().into_iter().map(|ln| ln.max(top - 1e4)).collect();
    // Beside a bound, a light node can be a high density of the unknown itself, and so must have all its digits.
    let floor_towards = |end: f64| top - if end.is_finite() { integral.rule.depth - LIGHT_BAND } else { DEEPEST };
    let first = ln_weights.iter().position(|&ln| ln > floor_towards(range.low))?;
    let last = ln_weights.iter().rposition(|&ln| ln > floor_towards(range.high))?;
    let value_at = |u: f64| constrain(range, u).0;
    let stride = (last - first) / 24 + 1;
    let nodes = (first..last).step_by(stride).chain([last]).map(|node| line.nodes[node].x);
    let breaks = nodes.chain(integral.part.edges[axis].iter().copied()).map(value_at).collect();
    let open = line.stretch.range();
    let support = Interval::new(value_at(open.low), value_at(open.high)).within(range);
    let curve = Rc::new(Curve { integral: integral.clone(), line: line.clone(), axis, range, ln_weights });
    let lower = curve.tail(line.nodes[first].x, -1.0, known_moments);
    let upper = curve.tail(line.nodes[last].x, 1.0, known_moments);
    let own = curve.clone();
    let tabulated = move |u: f64| match u {
        _ if u < lower.edge => lower.ln_density(own.along(u)),
        _ if u > upper.edge => upper.ln_density(own.along(u)),
        _ => own.ln_between_nodes(u),
    };
    let tabulated = Rc::new(tabulated);
    let (rough, own) = (tabulated.clone(), curve.clone());
    let ln_f = Rc::new(move |x| own.constrained(x, &*rough));
    let in_full = move |x| curve.constrained(x, |u| curve.ln_in_full(u).unwrap_or_else(|| tabulated(u)));
    let kernel = Kernel { ln_f, support, hints: Hints { breaks, foci: Vec::new() } };
    Some(Rc::new(Numeric::from_table(kernel, Rc::new(in_full)).ok()?))
}
