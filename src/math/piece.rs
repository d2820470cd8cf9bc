//! One piece of an adaptive integral, with its mass and an estimate of its error, both in logs.

use super::quadrature::{ORDER, gauss_nodes};
use super::special::{ln_add, ln_subtract};
use super::{Interval, legendre};

pub type LnFunction<'a> = &'a dyn Fn(f64) -> f64;

const LN_ZERO: f64 = f64::NEG_INFINITY;
/// A rule looks at its nodes, and at a point near each end.
const PROBES: usize = ORDER + 2;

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

/// Which way a cap runs from its start.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// To the anchor, where u = −∞.
    Inward,
    /// To infinity.
    Outward,
}

/// ln of the integrand, Jacobian included, at one place.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    pub place: f64,
    pub height: f64,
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

    /// Whether x falls as u rises.
    pub fn is_decreasing(self) -> bool {
        matches!(self, Self::Log { sign, .. } if sign < 0.0)
    }

    /// |x| at the anchor.
    fn anchor_size(self) -> f64 {
        self.x(LN_ZERO).abs()
    }

    /// The least u that doubles can still tell from the anchor.
    pub fn innermost(self) -> f64 {
        (self.anchor_size() * 8.0 * f64::EPSILON).max(1e-290).ln()
    }

    /// The greatest u that is looked at.
    pub fn farthest(self) -> f64 {
        (self.anchor_size().ln() + 40.0).clamp(230.0, 705.0)
    }

    /// At the nearest u that a double can stand at.
    pub fn probe(self, ln_f: LnFunction, u: f64) -> Probe {
        let x = self.x(u);
        let place = if matches!(self, Self::Log { anchor, .. } if anchor != 0.0) { self.u(x) } else { u };
        Probe { place, height: ln_f(x) + self.ln_jacobian(place) }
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

/// Where a rule looks, on [−1, 1]. The two outer points only check that nothing hides between the nodes and the ends.
fn probe_places() -> [f64; PROBES] {
    const EDGE: f64 = 1.0 - 1e-4;
    let mut places = [-EDGE; PROBES];
    for (index, (node, _)) in gauss_nodes(Interval::new(-1.0, 1.0)).enumerate() {
        places[index + 1] = node;
    }
    places[PROBES - 1] = EDGE;
    places
}

/// The probes on each side of one. At an end, it stands for its own missing neighbour.
fn neighbours(probes: &[Probe; PROBES], index: usize) -> (Probe, Probe) {
    (probes[index.saturating_sub(1)], probes[(index + 1).min(PROBES - 1)])
}

/// Rounding moves each probe a little from its place. The slope between its neighbours moves its height back.
fn corrected_heights(probes: &[Probe; PROBES], places: &[f64; PROBES]) -> [f64; PROBES] {
    std::array::from_fn(|index| {
        let here = probes[index];
        let (before, after) = neighbours(probes, index);
        let shift = (places[index] - here.place) * (after.height - before.height) / (after.place - before.place);
        here.height + if shift.abs() < 0.1 { shift } else { 0.0 }
    })
}

/// The height that a peak between two probes may have. It can rise about as far as the log falls beyond them.
fn hidden_height(probes: &[Probe; PROBES]) -> f64 {
    let mut highest = LN_ZERO;
    for (index, here) in probes.iter().enumerate() {
        let (before, after) = neighbours(probes, index);
        let fall = |neighbour: Probe| if neighbour.height == LN_ZERO { 0.0 } else { here.height - neighbour.height };
        highest = highest.max(here.height + 0.6 * fall(before).max(fall(after)));
    }
    highest
}

impl Piece {
    /// `Err` holds a place where the integrand is negative or undefined.
    pub fn rule(ln_f: LnFunction, map: Map, span: Interval) -> Result<Self, f64> {
        let places = probe_places();
        let half = span.width() / 2.0;
        // Their places are put back on [−1, 1].
        let mut probes = [Probe::default(); PROBES];
        for index in 0..PROBES {
            let Probe { place: u, height } = map.probe(ln_f, span.low + half * (1.0 + places[index]));
            if height.is_nan() {
                return Err(map.x(u));
            }
            probes[index] = Probe { place: (u - span.low) / half - 1.0, height: height.min(1e300) };
        }
        let all_heights = corrected_heights(&probes, &places);
        let top = all_heights.into_iter().fold(LN_ZERO, f64::max);
        if top == LN_ZERO {
            let body = Body::Rule { heights: [LN_ZERO; ORDER], series: [0.0; ORDER], top };
            return Ok(Self { map, span, body, ln_mass: LN_ZERO, ln_error: LN_ZERO });
        }
        let heights: [f64; ORDER] = std::array::from_fn(|index| all_heights[index + 1]);
        let series = legendre::through(&heights.map(|height| (height - top).exp()));
        // The error shows in the last terms of the series, and in how far it misses the two outer points.
        let last_terms = series[ORDER - 1].abs() + series[ORDER - 2].abs();
        let miss = |index: usize| (legendre::sum(&series, places[index]) - (all_heights[index] - top).exp()).abs();
        let error = 0.1 * last_terms + 0.01 * (miss(0) + miss(PROBES - 1));
        let ln_mass = top + (series[0] * span.width()).ln();
        let ln_error = hidden_height(&probes).max(top) + (error * span.width()).ln();
        Ok(Self { map, span, body: Body::Rule { heights, series, top }, ln_mass, ln_error })
    }

    /// `span` has one infinite end. The power law near its other end is checked against the one at the limit.
    pub fn cap(ln_f: LnFunction, map: Map, span: Interval) -> Result<Self, f64> {
        let is_inward = span.low == LN_ZERO;
        let start = if is_inward { span.high } else { span.low };
        let limit = if is_inward { map.innermost() - 1.0 } else { map.farthest() + 2.0 };
        let sign = if is_inward { -1.0 } else { 1.0 };
        let [here, next, last] = [start, start + sign / 2.0, limit].map(|u| map.probe(ln_f, u));
        if here.height.is_nan() || next.height.is_nan() {
            return Err(map.x(start));
        }
        let decay_to = |other: Probe| (here.height - other.height) / (other.place - here.place).abs();
        let near = decay_to(next);
        let far = decay_to(last);
        // Rounding moved the first probe, and the slope moves its height back to the start.
        let height = here.height + if near.is_finite() { near * sign * (here.place - start) } else { 0.0 };
        let is_falling = near > 0.0 && far > 0.0;
        let ln_mass = if is_falling { height - near.ln() } else { LN_ZERO };
        let ln_error = if is_falling {
            ln_subtract(height - near.min(far).ln(), height - near.max(far).ln())
        } else if is_inward {
            // Still rising, so nothing is known but a bound, and outwards not even that.
            let from_start = height + 3.0 * near.abs().min(1e300);
            let from_limit = last.height - last.place + start;
            from_start.max(from_limit).max(next.height).max(LN_ZERO)
        } else if height.max(next.height).max(last.height) == LN_ZERO {
            LN_ZERO
        } else {
            f64::INFINITY
        };
        Ok(Self { map, span, body: Body::Cap { height, rate: -sign * near }, ln_mass, ln_error })
    }

    /// The u at which to split.
    fn cut(&self) -> f64 {
        let Interval { low, high } = self.span;
        // Each slice peeled from a cap is thicker than the last, since a power law needs few.
        let thickness = |u: f64| {
            let distance = (u - self.map.anchor_size().ln().max(-5.0)).abs();
            2.0_f64.max(distance / 2.0).min(40.0)
        };
        match self.body {
            Body::Rule { .. } => self.span.middle(),
            Body::Cap { .. } if low == LN_ZERO => (high - thickness(high)).max(self.map.innermost()),
            Body::Cap { .. } => (low + thickness(low).min(8.0)).min(self.map.farthest()),
        }
    }

    /// The two pieces that replace this one, in the order of x. `None` where doubles allow no finer.
    pub fn split(&self, ln_f: LnFunction) -> Result<Option<[Self; 2]>, f64> {
        let map = self.map;
        let Interval { low, high } = self.span;
        let cut = self.cut();
        let has_room =
            self.range().width() > 200.0 * f64::EPSILON * map.x(cut).abs() && self.span.width() > 1e-13 * cut.abs();
        if !(low < cut && cut < high && (has_room || !self.span.is_finite())) {
            return Ok(None);
        }
        let over =
            |span: Interval| if span.is_finite() { Self::rule(ln_f, map, span) } else { Self::cap(ln_f, map, span) };
        let first = over(Interval::new(low, cut))?;
        let second = over(Interval::new(cut, high))?;
        Ok(Some(if map.x(low) <= map.x(high) { [first, second] } else { [second, first] }))
    }

    /// ln of the weight on a cap's error. Where mass ∝ distance^rate, a quantile has 1 / rate times the mass's relative error.
    pub fn ln_leverage(&self) -> f64 {
        match self.body {
            Body::Cap { rate, .. } if rate.abs() < 0.9 && self.ln_mass > LN_ZERO => (5.0 / rate.abs()).ln(),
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
        let keeps_low = below != self.map.is_decreasing();
        let part = if keeps_low { Interval::new(self.span.low, u) } else { Interval::new(u, self.span.high) };
        if part.low == part.high || self.ln_mass == LN_ZERO {
            return LN_ZERO;
        }
        match self.body {
            Body::Rule { ref series, .. } => match ln_f {
                Some(ln_f) => Self::rule(ln_f, self.map, part).map_or(LN_ZERO, |piece| piece.ln_mass),
                None => {
                    let share = legendre::share_below(series, 2.0 * self.span.fraction_of(u) - 1.0);
                    self.ln_mass + Interval::UNIT.clamp(if keeps_low { share } else { 1.0 - share }).ln()
                }
            },
            Body::Cap { rate, .. } => {
                let start = if self.span.low == LN_ZERO { self.span.high } else { self.span.low };
                let ln_beyond = rate * (u - start);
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
                    && heights.iter().all(|height| height.is_finite());
                if is_steep { legendre::sum(&legendre::through(heights), t).min(top + 1.0) } else { top + value.ln() }
            }
            &Body::Cap { height, rate } if self.span.low == LN_ZERO => {
                // Carried all the way to the anchor, a density that is nearly flat would make a false spike.
                let depth = u - self.span.high;
                let power = rate - 1.0;
                let carried = if power.abs() < 0.01 { depth.max(-5.0) } else { depth };
                height + depth + power * carried
            }
            Body::Cap { height, rate } => height + rate * (u - self.span.low),
        };
        if self.ln_mass == LN_ZERO { LN_ZERO } else { (height - self.map.ln_jacobian(u)).max(LN_ZERO) }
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
            Body::Cap { .. } if self.ln_mass == LN_ZERO => {}
            // An outward cap holds little mass, so one node at its start stands for it.
            Body::Cap { height, .. } if self.span.low > LN_ZERO => node(self.span.low, height, self.ln_mass),
            // A flat or straight density is a power law, so a cap can be wide. Two rules cover all but its very tip,
            // for which the mean stands.
            Body::Cap { height, rate } => {
                let end = self.span.high;
                let slice = (12.0 / rate).min(4.5);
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
