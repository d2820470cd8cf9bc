//! What is known of a random quantity's tails, and how arithmetic and drawing carry that on.
//! Every figure is a bound: the tails may be lighter, and 0 means that nothing is known.

use crate::language::Distribution;
use crate::math::Interval;
use crate::prior::Prior;

const ALL: f64 = f64::INFINITY;

/// How fast one tail of X falls away. Later kinds and larger numbers are lighter.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Decay {
    /// E Xᵖ is finite for each p below this.
    Power(f64),
    /// E exp(tX) is finite for each t below this.
    Exponential(f64),
    /// As fast as a normal whose sd is 1 over this.
    Normal(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dependence {
    Independent,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Tails {
    pub(super) range: Interval,
    pub(super) above: Decay,
    pub(super) below: Decay,
    /// E |X|⁻ᵖ is finite for each p below this.
    pub(super) near_zero: f64,
    /// The same for 1 − |X|, which odds divide by.
    pub(super) near_one: f64,
}

/// The order of the moments that a product has, given those of its factors. Hölder's inequality covers any dependence.
fn joint_order(first: f64, second: f64, dependence: Dependence) -> f64 {
    match dependence {
        Dependence::Independent => first.min(second),
        Dependence::Unknown => 1.0 / (1.0 / first + 1.0 / second),
    }
}

impl Decay {
    pub const BOUNDED: Self = Self::Normal(ALL);
    pub const UNKNOWN: Self = Self::Power(0.0);

    pub fn exponential(rate: f64) -> Self {
        if rate > 0.0 { Self::Exponential(rate) } else { Self::UNKNOWN }
    }

    pub fn power(self) -> f64 {
        if let Self::Power(order) = self { order } else { ALL }
    }

    fn rate(self) -> f64 {
        match self {
            Self::Power(_) => 0.0,
            Self::Exponential(rate) => rate,
            Self::Normal(_) => ALL,
        }
    }

    pub fn heavier(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    fn lighter(self, other: Self) -> Self {
        if self < other { other } else { self }
    }

    fn scaled(self, factor: f64) -> Self {
        match self {
            Self::Power(_) => self,
            Self::Exponential(rate) => Self::Exponential(rate / factor),
            Self::Normal(steepness) => Self::Normal(steepness / factor),
        }
    }

    /// What holds for every multiple of X.
    pub fn at_any_scale(self) -> Self {
        if self.rate() == ALL { Self::Exponential(ALL) } else { Self::Power(self.power()) }
    }

    fn plus(self, other: Self, dependence: Dependence) -> Self {
        match (self, other) {
            (Self::Power(_), _) | (_, Self::Power(_)) => self.heavier(other),
            (Self::Normal(first), Self::Normal(second)) => {
                Self::Normal(joint_order(first, second, Dependence::Unknown))
            }
            _ => Self::Exponential(joint_order(self.rate(), other.rate(), dependence)),
        }
    }
}

impl Tails {
    pub const UNKNOWN: Self =
        Self { range: Interval::REAL, above: Decay::UNKNOWN, below: Decay::UNKNOWN, near_zero: 0.0, near_one: 0.0 };

    pub fn number(value: f64) -> Self {
        Self::UNKNOWN.within(Interval::new(value, value))
    }

    pub(super) fn both_ways(decay: Decay) -> Self {
        Self { above: decay, below: decay, ..Self::UNKNOWN }
    }

    /// How many of the mean and the variance are known to exist. The margin keeps rounding from deciding a tie.
    pub fn moments(self) -> usize {
        [1.0, 2.0].into_iter().filter(|order| self.size().power() > order + 1e-9).count()
    }

    /// The decay of |X|.
    pub(super) fn size(self) -> Decay {
        self.above.heavier(self.below)
    }

    fn largest(self) -> f64 {
        self.range.low.abs().max(self.range.high.abs())
    }

    /// With all that follows from lying in `range` too. An end that is NaN, as from ∞ − ∞, says nothing.
    pub(in crate::language) fn within(mut self, range: Interval) -> Self {
        self.range = Interval::new(self.range.low.max(range.low), self.range.high.min(range.high));
        if self.range.high < ALL {
            self.above = Decay::BOUNDED;
        }
        if self.range.low > -ALL {
            self.below = Decay::BOUNDED;
        }
        if !self.range.contains(0.0) {
            self.near_zero = ALL;
        }
        if !self.range.contains(1.0) && !self.range.contains(-1.0) {
            self.near_one = ALL;
        }
        self
    }

    /// All that two bounds on one quantity say.
    pub(super) fn and(self, other: Self) -> Self {
        let both = Self {
            range: self.range,
            above: self.above.lighter(other.above),
            below: self.below.lighter(other.below),
            near_zero: self.near_zero.max(other.near_zero),
            near_one: self.near_one.max(other.near_one),
        };
        both.within(other.range)
    }

    /// Of a quantity that lies between two others.
    pub(in crate::language) fn between(self, other: Self) -> Self {
        let tails =
            Self { above: self.above.heavier(other.above), below: self.below.heavier(other.below), ..Self::UNKNOWN };
        tails.within(self.range.union(other.range))
    }

    pub(super) fn negative(self) -> Self {
        Self { range: Interval::new(-self.range.high, -self.range.low), above: self.below, below: self.above, ..self }
    }

    pub(in crate::language) fn abs(self) -> Self {
        let least = self.range.low.max(-self.range.high).max(0.0);
        Self { range: Interval::REAL, above: self.size(), ..self }.within(Interval::new(least, self.largest()))
    }

    pub(super) fn max(self, other: Self) -> Self {
        let tails =
            Self { above: self.above.heavier(other.above), below: self.below.lighter(other.below), ..Self::UNKNOWN };
        let near_zero = self.near_zero.min(other.near_zero);
        let range = Interval::new(self.range.low.max(other.range.low), self.range.high.max(other.range.high));
        Self { near_zero, ..tails }.within(range)
    }

    pub(super) fn plus(self, other: Self, dependence: Dependence) -> Self {
        let mut sum = Self {
            above: self.above.plus(other.above, dependence),
            below: self.below.plus(other.below, dependence),
            ..Self::UNKNOWN
        };
        if self.range.low >= 0.0 && other.range.low >= 0.0 {
            sum.near_zero = self.near_zero.max(other.near_zero);
        }
        for (one, rest) in [(self, other), (other, self)] {
            if one.range.width() == 0.0 && one.largest() == 1.0 {
                sum.near_zero = rest.near_one;
                sum.near_one = if rest.largest() <= 1.0 { rest.near_zero } else { 0.0 };
            }
        }
        sum.within(Interval::new(self.range.low + other.range.low, self.range.high + other.range.high))
    }

    pub(super) fn times(self, other: Self, dependence: Dependence) -> Self {
        let (free, bounded) = if other.range.is_finite() { (self, other) } else { (other, self) };
        let signed = match (free.size(), bounded.size()) {
            _ if bounded.range.is_finite() => {
                let tails = if bounded.range.low >= 0.0 {
                    free
                } else if bounded.range.high <= 0.0 {
                    free.negative()
                } else {
                    Self::both_ways(free.size())
                };
                let factor = bounded.largest();
                Self { above: tails.above.scaled(factor), below: tails.below.scaled(factor), ..Self::UNKNOWN }
            }
            // |XY| is at most the mean of X² and Y², each in units of its sd.
            (Decay::Normal(first), Decay::Normal(second)) => Self::both_ways(Decay::Exponential(first * second / 2.0)),
            (first, second) => Self::both_ways(Decay::Power(joint_order(first.power(), second.power(), dependence))),
        };
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let corners = [self.range.low, self.range.high]
            .into_iter()
            .flat_map(|end| [product(end, other.range.low), product(end, other.range.high)]);
        let are_shares = self.largest() <= 1.0 && other.largest() <= 1.0;
        let tails = Self {
            near_zero: joint_order(self.near_zero, other.near_zero, dependence),
            near_one: if are_shares { self.near_one.max(other.near_one) } else { 0.0 },
            ..signed
        };
        tails.within(corners.fold(Interval::new(ALL, -ALL), Interval::including))
    }

    pub(in crate::language) fn reciprocal(self) -> Self {
        let tails = Self { near_zero: self.size().power(), ..Self::both_ways(Decay::Power(self.near_zero)) };
        let Interval { low, high } = self.range;
        tails.within(if low >= 0.0 {
            Interval::new(1.0 / high.abs(), 1.0 / low.abs())
        } else if high <= 0.0 {
            Interval::new(-1.0 / high.abs(), -1.0 / low.abs())
        } else {
            Interval::REAL
        })
    }

    pub(in crate::language) fn to_the(self, exponent: f64) -> Self {
        if exponent == 0.0 {
            return Self::number(1.0);
        }
        let base = if exponent < 0.0 { self.reciprocal() } else { self };
        let exponent = exponent.abs();
        let size = if exponent <= 1.0 && base.size().rate() > 0.0 {
            base.size()
        } else {
            Decay::Power(base.size().power() / exponent)
        };
        let sizes = base.abs().range;
        let high = sizes.high.powf(exponent);
        let low = if base.range.low < 0.0 && exponent % 2.0 == 1.0 { -high } else { sizes.low.powf(exponent) };
        let tails = Self { near_zero: base.near_zero / exponent, near_one: base.near_one, ..Self::both_ways(size) };
        tails.within(Interval::new(low, high))
    }

    pub fn exp(self) -> Self {
        let tails = Self { above: Decay::Power(self.above.rate()), near_zero: self.below.rate(), ..Self::UNKNOWN };
        tails.within(Interval::new(self.range.low.exp(), self.range.high.exp()))
    }

    pub(super) fn ln(self) -> Self {
        let tails = Self {
            above: Decay::exponential(self.above.power()),
            below: Decay::exponential(self.near_zero),
            near_zero: self.near_one,
            ..Self::UNKNOWN
        };
        tails.within(Interval::new(self.range.low.ln(), self.range.high.ln()))
    }

    pub(super) fn inv_logit(self) -> Self {
        Self { near_zero: self.below.rate(), near_one: self.above.rate(), ..Self::UNKNOWN }.within(Interval::UNIT)
    }

    /// Of centre + scale × this, whatever their dependence.
    pub(in crate::language) fn placed(self, centre: Self, scale: Self) -> Self {
        centre.plus(self.times(scale.within(Interval::POSITIVE), Dependence::Unknown), Dependence::Unknown)
    }

    /// Of this with either sign.
    pub(in crate::language) fn mirrored(self) -> Self {
        self.either(self.negative())
    }

    pub(in crate::language) fn least(self) -> f64 {
        self.range.low
    }

    /// Of a sum of these, whatever their weights.
    pub fn of_any_weighted_sum(terms: impl Iterator<Item = Self>) -> Self {
        Self::both_ways(terms.fold(Decay::BOUNDED, |heaviest, term| heaviest.heavier(term.size())).at_any_scale())
    }

    /// The decay of sd × Z, where Z is a standard normal. E exp(t sd Z) is E exp(t² sd² / 2).
    pub(super) fn of_normal_error(sd: Self) -> Decay {
        match sd.size() {
            _ if sd.range.is_finite() => Decay::Normal(1.0 / sd.largest()),
            Decay::Normal(steepness) => Decay::Exponential(steepness),
            other => Decay::Power(other.power()),
        }
    }

    /// Of a draw from a prior with plain numbers, once it is cut to `range`.
    pub fn of_prior(prior: &Prior, range: Interval) -> Self {
        let bounded_density = Self { near_zero: 1.0, near_one: 1.0, ..Self::UNKNOWN };
        let span = |points: &[(f64, f64)]| Interval::spanning(points.iter().map(|&(x, _)| x));
        let tails = match prior {
            Prior::Named(family, arguments) => {
                let numbers: Vec<Self> = arguments.iter().map(|&argument| Self::number(argument)).collect();
                match Distribution::named(family.name).copied() {
                    Some(distribution) => Self::drawn(distribution, &numbers),
                    None => numbers.first().copied().unwrap_or(Self::UNKNOWN),
                }
            }
            Prior::Mix(parts) => {
                let of_parts = parts.iter().map(|(_, part)| Self::of_prior(part, range));
                of_parts.reduce(Self::either).unwrap_or(Self::UNKNOWN)
            }
            Prior::Discrete(points) => Self::UNKNOWN.within(span(points)),
            Prior::Drawn(points) => bounded_density.within(span(points)),
            // Quadrature tells whether its mean and its variance exist, and no more.
            Prior::Formula(_) => {
                let dist = prior.dist(range).ok().flatten();
                let moments = dist.map_or(0, |dist| dist.mean().iter().chain(&dist.variance()).count());
                Self::both_ways(Decay::Power(1.001 * moments as f64))
            }
        };
        tails.within(range)
    }

    /// Of a quantity that is one of two.
    pub(super) fn either(self, other: Self) -> Self {
        Self {
            range: self.range.union(other.range),
            above: self.above.heavier(other.above),
            below: self.below.heavier(other.below),
            near_zero: self.near_zero.min(other.near_zero),
            near_one: self.near_one.min(other.near_one),
        }
    }

    /// Of a draw from a distribution, given those of its arguments.
    pub fn drawn(distribution: Distribution, arguments: &[Self]) -> Self {
        let least = |argument: Self| argument.range.low.max(0.0);
        // A bounded density gives every order below 1 near any point.
        let around = |centre: Self, scale: Self, error: Decay| {
            let order = scale.near_zero.min(1.0);
            Self { near_zero: order, near_one: order, ..centre.plus(Self::both_ways(error), Dependence::Unknown) }
        };
        let count = |above: Decay| Self { above, ..Self::UNKNOWN };
        let tails = match (distribution, arguments) {
            (Distribution::Normal, &[mean, sd]) => around(mean, sd, Self::of_normal_error(sd)),
            (Distribution::LogNormal, &[mean, sd]) => around(mean, sd, Self::of_normal_error(sd)).exp(),
            (Distribution::Student, &[df, centre, scale]) => {
                around(centre, scale, Decay::Power(least(df)).heavier(scale.size()))
            }
            (Distribution::Cauchy, &[centre, scale]) => around(centre, scale, Decay::Power(1.0).heavier(scale.size())),
            (Distribution::Beta, &[alpha, beta]) => {
                Self { near_zero: least(alpha), near_one: least(beta), ..Self::UNKNOWN }
            }
            (Distribution::Exponential, &[rate]) => Self::drawn(Distribution::Gamma, &[Self::number(1.0), rate]),
            (Distribution::Gamma, &[shape, rate]) => {
                let above =
                    if shape.range.is_finite() { Decay::Exponential(1.0) } else { Decay::Power(shape.size().power()) };
                let standard = Self { above, near_zero: least(shape), ..Self::UNKNOWN }.within(Interval::POSITIVE);
                standard.times(rate.within(Interval::POSITIVE).reciprocal(), Dependence::Unknown)
            }
            (Distribution::Uniform, &[low, high]) if low.range.high < high.range.low => {
                low.between(high).and(Self { near_zero: 1.0, near_one: 1.0, ..Self::UNKNOWN })
            }
            (Distribution::Uniform | Distribution::DiscreteUniform, &[low, high]) => low.between(high),
            (Distribution::Binomial, &[trials, _]) => trials.between(Self::number(0.0)),
            (Distribution::Poisson, &[rate]) if rate.range.is_finite() => count(Decay::Exponential(ALL)),
            (Distribution::Poisson, &[rate]) => count(Decay::Power(rate.above.power())),
            // Its pth moment goes as meanᵖ / sizeᵖ⁻¹, so that the first asks nothing of the size.
            (Distribution::NegativeBinomial, &[mean, size]) => {
                let of_mean = mean.above.power();
                count(Decay::Power(joint_order(of_mean, size.near_zero + 1.0, Dependence::Unknown)))
            }
            (Distribution::Listed(listed), _) => (listed.tails)(arguments),
            (Distribution::Censored(&inner), [own @ .., _]) => Self::drawn(inner, own),
            // Cutting can pile a distribution against the cut, or leave only its far tail.
            (Distribution::Truncated(&inner), [own @ .., low, high]) => {
                Self::both_ways(Self::drawn(inner, own).size()).within(Interval::new(low.range.low, high.range.high))
            }
            _ => Self::UNKNOWN,
        };
        tails.within(distribution.support())
    }
}
