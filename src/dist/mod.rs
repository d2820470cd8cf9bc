//! `Dist`: what every prior, posterior and predictive is.

mod beta;
mod binomial;
mod blend;
mod chance;
pub mod closed;
mod compound;
mod contrast;
mod counts;
mod cut;
mod distance;
mod draws;
mod highest_density;
mod kernel_density;
mod mixture;
mod moments;
mod normal;
mod numeric;
mod pair;
mod probability;
mod quantile;
mod shape;
mod shown;
mod tail;

pub use beta::Beta;
pub use binomial::Binomial;
pub use blend::Blend;
pub use compound::Compound;
pub use contrast::Contrast;
pub use counts::Counts;
pub use cut::Cut;
pub use draws::Draws;
pub use mixture::Mixture;
pub use normal::Normal;
pub use numeric::{Kernel, Numeric};
pub use pair::Pair;
pub use probability::Probability;
pub use tail::Tail;

use crate::math::adaptive::{self, Hints};
use crate::math::random::Random;
use crate::math::{Interval, quadrature};
use crate::text::rule::Rule;
use crate::text::write;
use std::rc::Rc;

pub type DistRef = Rc<dyn Dist>;

/// A single value that holds probability of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atom {
    pub at: f64,
    pub ln_mass: f64,
}

impl Atom {
    fn mass(&self) -> f64 {
        self.ln_mass.exp()
    }
}

/// Below this a tail may underflow, and is integrated in logs instead.
const SMALLEST_TAIL: f64 = 1e-280;
/// A range that this many draws have missed is small enough to be drawn from by inversion.
const MOST_REJECTIONS: usize = 8;

pub trait Dist {
    fn support(&self) -> Interval;

    /// ln of the density of the continuous part; for counts, of the probability of `x`.
    fn ln_density(&self, x: f64) -> f64;

    /// Each tail is accurate relative to its own size, so neither is ever one minus the other.
    fn tail(&self, tail: Tail, x: f64) -> f64;

    fn mean(&self) -> Option<f64>;

    fn variance(&self) -> Option<f64>;

    /// The local maxima of a parameter's distribution in ascending order, edges included, less any whose hump holds
    /// next to no probability.
    fn modes(&self) -> Vec<f64> {
        Vec::new()
    }

    /// `modes`, with none left out.
    fn peaks(&self) -> Vec<f64> {
        self.modes()
    }

    /// The lowest points between neighbouring peaks.
    fn troughs(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Whether all the probability lies on whole numbers.
    fn is_counts(&self) -> bool {
        false
    }

    /// Point masses in ascending order. Counts do not list theirs.
    fn atoms(&self) -> &[Atom] {
        &[]
    }

    /// A width by which to choose digits and steps. Unlike the sd, it always exists.
    fn spread(&self) -> f64 {
        match self.variance() {
            Some(variance) => variance.sqrt(),
            // A normal has 16% beyond one sd on each side.
            None => (self.quantile(Tail::Upper, 0.16) - self.quantile(Tail::Lower, 0.16)) / 2.0,
        }
    }

    /// What an integral of its density must not step over.
    fn hints(&self) -> Hints {
        Hints::hump(self.mean().unwrap_or_else(|| self.quantile(Tail::Lower, 0.5)), self.spread())
    }

    /// For a distribution made of draws, how many independent ones they are worth.
    fn effective_draws(&self) -> Option<f64> {
        None
    }

    /// For a distribution made of draws, the Monte Carlo standard error of its mean.
    fn mean_error(&self) -> Option<f64> {
        None
    }

    /// For a distribution made of draws, the Monte Carlo standard error of its sd.
    fn sd_error(&self) -> Option<f64> {
        None
    }

    /// For a distribution made of draws, the Monte Carlo standard error of the quantile with `p` below it.
    fn quantile_error(&self, _p: f64) -> Option<f64> {
        None
    }

    /// `ln_density` with its constants worked out once, where that makes it much quicker.
    fn prepared_ln_density(&self) -> Option<Rc<dyn Fn(f64) -> f64>> {
        None
    }

    fn as_beta(&self) -> Option<Beta> {
        None
    }

    fn as_mixture(&self) -> Option<&Mixture> {
        None
    }

    /// Whether all the probability lies in the atoms.
    fn is_discrete(&self) -> bool {
        false
    }

    /// `ln_density` with all its digits even where it is next to nothing, which can take far longer.
    fn ln_density_in_full(&self, x: f64) -> f64 {
        self.ln_density(x)
    }

    /// `ln_density` with any endless oscillation in its far tails averaged out, so that it can be integrated.
    fn ln_averaged_density(&self, x: f64) -> f64 {
        self.ln_density(x)
    }

    /// `tail` with an error that is small beside 1, though perhaps not beside itself.
    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        self.tail(tail, x)
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        let direct = self.tail(tail, x);
        let support = self.support();
        if direct > SMALLEST_TAIL || self.is_counts() || !support.contains(x) {
            return direct.ln();
        }
        quadrature::ln_falling_integral(&|t| self.ln_density(t), x, tail.end_of(support))
    }

    /// The least x that leaves at least `p` in the lower tail, or at most `p` in the upper.
    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        quantile::by_search(self, tail, p)
    }

    /// The highest-density region, where the family knows a better way than the general search.
    fn special_highest_density(&self, _level: f64) -> Option<Vec<Interval>> {
        None
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let p = random.uniform();
        if p < 0.5 { self.quantile(Tail::Lower, p) } else { self.quantile(Tail::Upper, 1.0 - p) }
    }
}

impl dyn Dist + '_ {
    pub fn density(&self, x: f64) -> f64 {
        self.ln_density(x).exp()
    }

    pub fn sd(&self) -> Option<f64> {
        self.variance().map(f64::sqrt)
    }

    pub fn median(&self) -> f64 {
        self.tidy_zero(self.quantile(Tail::Lower, 0.5))
    }

    /// A search finds a centre of symmetry at 0 only to within rounding, so such a value is set to 0.
    fn tidy_zero(&self, x: f64) -> f64 {
        let relative_error = if self.mean().is_none_or(|mean| mean == 0.0) { 1e-8 } else { 1e-13 };
        let may_be_symmetric = self.support().low < 0.0 && self.atoms().is_empty();
        if may_be_symmetric && x.abs() < relative_error * self.spread() { 0.0 } else { x }
    }

    pub fn equal_tailed(&self, level: f64) -> Interval {
        let each_tail = (1.0 - level) / 2.0;
        let low = self.quantile(Tail::Lower, each_tail);
        Interval::new(low, self.quantile(Tail::Upper, each_tail).max(low))
    }

    /// The smallest region that holds `level`, as ascending pieces.
    pub fn highest_density(&self, level: f64) -> Vec<Interval> {
        self.special_highest_density(level).unwrap_or_else(|| highest_density::of_continuous(self, level))
    }

    /// A draw from its part in `range`: by rejection, or by inversion where that part is small.
    pub fn draw_within(&self, range: Interval, random: &mut Random) -> f64 {
        for _ in 0..MOST_REJECTIONS {
            let draw = self.draw(random);
            if range.contains(draw) {
                return draw;
            }
        }
        let tail = if self.tail(Tail::Lower, range.low) > 0.5 { Tail::Upper } else { Tail::Lower };
        let shares = Interval::new(self.tail(tail, range.low), self.tail(tail, range.high));
        range.clamp(self.quantile(tail, shares.at(random.uniform())))
    }

    /// E[exp(ln_g)] by quadrature, or `None` where that is infinite.
    pub fn expect(&self, ln_g: &dyn Fn(f64) -> f64) -> Option<f64> {
        let ln_f = |x: f64| {
            let ln_density = self.ln_averaged_density(x);
            if ln_density > f64::NEG_INFINITY { ln_density + ln_g(x) } else { f64::NEG_INFINITY }
        };
        let of_atoms: f64 = self.atoms().iter().map(|atom| (atom.ln_mass + ln_g(atom.at)).exp()).sum();
        let of_curve =
            if self.is_discrete() { 0.0 } else { adaptive::ln_integral(&ln_f, self.support(), &self.hints()).exp() };
        let mean = of_atoms + of_curve;
        mean.is_finite().then_some(mean)
    }

    /// A number near `x` that is easy to read and type, to about one part in `parts` of the spread.
    pub fn round(&self, x: f64, parts: f64) -> f64 {
        let round = if self.ln_mass(x).is_finite() { x } else { write::round_to(x, self.spread() / parts) };
        Rule::PLACE.allowed.clamp(self.support().clamp(round))
    }

    /// A point mass is higher than any density.
    pub fn highest_mode(&self) -> Option<f64> {
        let by_mass = |a: f64, b: f64| self.ln_mass(a).total_cmp(&self.ln_mass(b));
        let by_density = |a: f64, b: f64| self.ln_density(a).total_cmp(&self.ln_density(b));
        self.modes().into_iter().max_by(|&a, &b| by_mass(a, b).then_with(|| by_density(a, b)))
    }

    /// The mean, or the median where there is none.
    pub fn centre(&self) -> f64 {
        self.mean().unwrap_or_else(|| self.median())
    }

    /// ln P(X = x).
    pub fn ln_mass(&self, x: f64) -> f64 {
        if self.is_counts() {
            return self.ln_density(x);
        }
        let atoms = self.atoms();
        match atoms.get(atoms.partition_point(|atom| atom.at < x)) {
            Some(atom) if atom.at == x => atom.ln_mass,
            _ => f64::NEG_INFINITY,
        }
    }
}
