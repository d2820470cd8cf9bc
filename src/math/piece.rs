//! One piece of an adaptive integral, with its mass and an estimate of its error, both in logs.

use super::quadrature::{ORDER, gauss_nodes};
use super::special::{ln_add, ln_subtract};
use super::{Interval, legendre};

pub type LnFunction<'a> = &'a dyn Fn(f64) -> f64;

const NOTHING: f64 = f64::NEG_INFINITY;

/// How a piece's own coordinate u gives x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    Linear,
    /// x = anchor + sign · eᵘ. A power law, at an edge or in a tail, is a plain exponential in u.
    Log {
        anchor: f64,
        sign: f64,
    },
}

impl Map {
    pub fn x(self, u: f64) -> f64 {
        if let Self::Log { anchor, sign } = self { anchor + sign * u.exp() } else { u }
    }

    pub fn u(self, x: f64) -> f64 {
        if let Self::Log { anchor, .. } = self { (x - anchor).abs().ln() } else { x }
    }

    pub fn ln_jacobian(self, u: f64) -> f64 {
        if self == Self::Linear { 0.0 } else { u }
    }

    /// The least u that doubles can still tell from the anchor.
    pub fn innermost(self) -> f64 {
        (self.x(NOTHING).abs() * 8.0 * f64::EPSILON).max(1e-290).ln()
    }

    /// The greatest u that is looked at.
    pub fn farthest(self) -> f64 {
        (self.x(NOTHING).abs().ln() + 40.0).clamp(230.0, 705.0)
    }

    /// The nearest u that a double can stand at, and ln of the integrand there.
    pub fn probe(self, ln_f: LnFunction, u: f64) -> (f64, f64) {
        let x = self.x(u);
        let actual = if matches!(self, Self::Log { anchor, .. } if anchor != 0.0) { self.u(x) } else { u };
        (actual, ln_f(x) + self.ln_jacobian(actual))
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    /// A Gauss–Legendre rule: ln of the integrand at its nodes, and the Legendre series of integrand / e^top.
    Rule { heights: [f64; ORDER], series: [f64; ORDER], top: f64 },
    /// All the rest of the way to an anchor or to infinity, as a power law: `rate` is the slope of ln in u.
    Cap { height: f64, rate: f64 },
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub map: Map,
    pub span: Interval,
    pub body: Body,
    pub ln_mass: f64,
    pub ln_error: f64,
}

impl Piece {
    /// `Err` holds a place where the integrand is negative or undefined.
    pub fn rule(ln_f: LnFunction, map: Map, span: Interval) -> Result<Self, f64> {
        // The two outer points only check that nothing hides between the nodes and the ends.
        const EDGE: f64 = 1.0 - 1e-4;
        let mut places = [(-EDGE, 0.0); ORDER + 2];
        places[ORDER + 1].0 = EDGE;
        gauss_nodes(Interval::new(-1.0, 1.0)).enumerate().for_each(|(index, node)| places[index + 1] = node);
        let half = span.width() / 2.0;
        let mut probes = [(0.0, 0.0); ORDER + 2];
        for index in 0..ORDER + 2 {
            let (u, height) = map.probe(ln_f, span.low + half * (1.0 + places[index].0));
            if height.is_nan() {
                return Err(map.x(u));
            }
            probes[index] = ((u - span.low) / half - 1.0, height.min(1e300));
        }
        let (mut logs, mut top, mut hidden) = ([0.0; ORDER + 2], NOTHING, NOTHING);
        for index in 0..ORDER + 2 {
            // Rounding moved the node a little. The slope between its neighbours moves its value back.
            let (before, here, after) = (probes[index.max(1) - 1], probes[index], probes[(index + 1).min(ORDER + 1)]);
            let shift = (places[index].0 - here.0) * (after.1 - before.1) / (after.0 - before.0);
            logs[index] = here.1 + if shift.abs() < 0.1 { shift } else { 0.0 };
            top = top.max(logs[index]);
            // A peak between two nodes can rise about as far as the log falls beyond them.
            let fall = |neighbour: f64| if neighbour == NOTHING { 0.0 } else { here.1 - neighbour };
            hidden = hidden.max(here.1 + 0.6 * fall(before.1).max(fall(after.1)));
        }
        let (mut heights, mut values) = ([NOTHING; ORDER], [0.0; ORDER]);
        if top == NOTHING {
            return Ok(Self {
                map,
                span,
                body: Body::Rule { heights, series: values, top },
                ln_mass: NOTHING,
                ln_error: NOTHING,
            });
        }
        for index in 0..ORDER {
            (heights[index], values[index]) = (logs[index + 1], (logs[index + 1] - top).exp());
        }
        let series = legendre::through(&values);
        let miss = |index: usize| (legendre::sum(&series, places[index].0) - (logs[index] - top).exp()).abs();
        let error = 0.1 * (series[ORDER - 1].abs() + series[ORDER - 2].abs()) + 0.01 * (miss(0) + miss(ORDER + 1));
        let (ln_mass, ln_error) =
            (top + (series[0] * span.width()).ln(), hidden.max(top) + (error * span.width()).ln());
        Ok(Self { map, span, body: Body::Rule { heights, series, top }, ln_mass, ln_error })
    }

    /// `span` has one infinite end. The power law near its other end is checked against the one at the limit.
    pub fn cap(ln_f: LnFunction, map: Map, span: Interval) -> Result<Self, f64> {
        let inward = span.low == NOTHING;
        let (start, limit, way) =
            if inward { (span.high, map.innermost() - 1.0, -1.0) } else { (span.low, map.farthest() + 2.0, 1.0) };
        let [here, next, last] = [start, start + way / 2.0, limit].map(|u| map.probe(ln_f, u));
        if here.1.is_nan() || next.1.is_nan() {
            return Err(map.x(start));
        }
        let [near, far] = [next, last].map(|other| (here.1 - other.1) / (other.0 - here.0).abs());
        let height = here.1 + if near.is_finite() { near * way * (here.0 - start) } else { 0.0 };
        let (ln_mass, ln_error) = match (near > 0.0, far > 0.0) {
            (true, true) => (height - near.ln(), ln_subtract(height - near.min(far).ln(), height - near.max(far).ln())),
            // Still rising, so nothing is known but a bound, and outwards not even that.
            _ if inward => {
                (NOTHING, (height + 3.0 * near.abs().min(1e300)).max(last.1 - last.0 + start).max(next.1).max(NOTHING))
            }
            _ => (NOTHING, if height.max(next.1).max(last.1) == NOTHING { NOTHING } else { f64::INFINITY }),
        };
        Ok(Self { map, span, body: Body::Cap { height, rate: -way * near }, ln_mass, ln_error })
    }

    /// The two pieces that replace this one, in the order of x. `None` where doubles allow no finer.
    pub fn split(&self, ln_f: LnFunction) -> Option<Result<[Self; 2], f64>> {
        let (map, Interval { low, high }) = (self.map, self.span);
        // Each slice peeled from a cap is thicker than the last, since a power law needs few.
        let thickness = |u: f64| 2.0_f64.max((u - self.map.x(NOTHING).abs().ln().max(-5.0)).abs() / 2.0).min(40.0);
        let cut = match self.body {
            Body::Rule { .. } => self.span.middle(),
            Body::Cap { .. } if low == NOTHING => (high - thickness(high)).max(map.innermost()),
            Body::Cap { .. } => (low + thickness(low).min(8.0)).min(map.farthest()),
        };
        let room =
            self.range().width() > 200.0 * f64::EPSILON * map.x(cut).abs() && self.span.width() > 1e-13 * cut.abs();
        if !(low < cut && cut < high && (room || !self.span.is_finite())) {
            return None;
        }
        let make =
            |span: Interval| if span.is_finite() { Self::rule(ln_f, map, span) } else { Self::cap(ln_f, map, span) };
        let halves = make(Interval::new(low, cut)).and_then(|first| Ok([first, make(Interval::new(cut, high))?]));
        Some(halves.map(|[first, second]| if map.x(low) <= map.x(high) { [first, second] } else { [second, first] }))
    }

    /// ln of the weight on a cap's error. Where mass ∝ distance^rate, a quantile has 1 / rate times the mass's relative error.
    pub fn ln_leverage(&self) -> f64 {
        match self.body {
            Body::Cap { rate, .. } if rate.abs() < 0.9 && self.ln_mass > NOTHING => (5.0 / rate.abs()).ln(),
            _ => 0.0,
        }
    }

    /// In x.
    pub fn range(&self) -> Interval {
        let [from, to] = [self.span.low, self.span.high].map(|u| self.map.x(u));
        Interval::new(from.min(to), from.max(to))
    }

    /// ln of the mass on one side of an `x` in this piece. Without `ln_f` it is read from the series, which is
    /// far quicker, and right to about nine digits of the whole piece's mass.
    pub fn ln_part(&self, ln_f: Option<LnFunction>, x: f64, below: bool) -> f64 {
        let u = self.span.clamp(self.map.u(x));
        let keeps_low = below != matches!(self.map, Map::Log { sign, .. } if sign < 0.0);
        let part = if keeps_low { Interval::new(self.span.low, u) } else { Interval::new(u, self.span.high) };
        match self.body {
            _ if part.low == part.high || self.ln_mass == NOTHING => NOTHING,
            Body::Rule { ref series, .. } => match ln_f {
                Some(ln_f) => Self::rule(ln_f, self.map, part).map_or(NOTHING, |piece| piece.ln_mass),
                None => {
                    let share = legendre::share_below(series, 2.0 * self.span.fraction_of(u) - 1.0);
                    self.ln_mass + Interval::UNIT.clamp(if keeps_low { share } else { 1.0 - share }).ln()
                }
            },
            Body::Cap { rate, .. } => {
                let ln_beyond = rate * (u - if self.span.low == NOTHING { self.span.high } else { self.span.low });
                self.ln_mass + if part.is_finite() { ln_subtract(0.0, ln_beyond) } else { ln_beyond }
            }
        }
    }

    /// ln f from what the piece already knows: to six digits where it holds real mass, and roughly elsewhere.
    pub fn interpolated(&self, x: f64) -> f64 {
        let u = self.map.u(x);
        let height = match &self.body {
            Body::Rule { series, top, heights } => {
                let t = 2.0 * self.span.fraction_of(u) - 1.0;
                let value = legendre::sum(series, t);
                // Where f falls steeply, a series in ln f is more accurate than one in f.
                let is_steep = value < 1e4 * series[ORDER - 1].abs().max(series[ORDER - 2].abs())
                    && heights.iter().all(|it| it.is_finite());
                if is_steep { legendre::sum(&legendre::through(heights), t).min(top + 1.0) } else { top + value.ln() }
            }
            &Body::Cap { height, rate } if self.span.low == NOTHING => {
                // Carried all the way to the anchor, a density that is nearly flat would make a false spike.
                let depth = u - self.span.high;
                height + depth + (rate - 1.0) * if (rate - 1.0).abs() < 0.01 { depth.max(-5.0) } else { depth }
            }
            Body::Cap { height, rate } => height + rate * (u - self.span.low),
        };
        if self.ln_mass == NOTHING { NOTHING } else { (height - self.map.ln_jacobian(u)).max(NOTHING) }
    }

    /// Visits each node's x, ln f and ln of its share of the mass, in the order of u.
    pub fn each_node(&self, visit: &mut dyn FnMut(f64, f64, f64)) {
        let mut node =
            |u: f64, height: f64, ln_mass: f64| visit(self.map.x(u), height - self.map.ln_jacobian(u), ln_mass);
        match self.body {
            Body::Rule { heights, .. } => {
                for ((u, weight), height) in gauss_nodes(self.span).zip(heights) {
                    node(u, height, height + weight.ln());
                }
            }
            Body::Cap { .. } if self.ln_mass == NOTHING => {}
            // An outward cap holds little mass, so one node at its start stands for it.
            Body::Cap { height, .. } if self.span.low > NOTHING => node(self.span.low, height, self.ln_mass),
            // A flat or straight density is a power law, so a cap can be wide. Two rules cover all but its very tip,
            // for which the mean stands.
            Body::Cap { height, rate } => {
                let (end, slice) = (self.span.high, (12.0 / rate).min(4.5));
                let mean = -2.0 * slice - ln_add(0.0, -rate.ln());
                node(end + mean, height + rate * mean, self.ln_mass - 2.0 * slice * rate);
                for from in [-2.0 * slice, -slice] {
                    for (depth, weight) in gauss_nodes(Interval::new(from, from + slice)) {
                        node(end + depth, height + rate * depth, height + rate * depth + weight.ln());
                    }
                }
            }
        }
    }
}
