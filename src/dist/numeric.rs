//! A distribution known by a density up to a constant, and found by quadrature.

use super::moments::Moments;
use super::quantile::{self, Goal};
use super::shape::{self, Shape};
use super::tail::TailTables;
use super::{Dist, DistRef, Tail};
use crate::math::adaptive::{self, Failure, Hints, Integral, Sample};
use crate::math::piece::LnFunction;
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;
use std::rc::Rc;

/// Below this, a tail lies in pieces that were too light to be refined, and gets an integral of its own.
const SMALLEST_TABULATED: f64 = 1e-7;
/// The noise in the log of a kernel that is itself an integral.
const LN_COSTLY_NOISE: f64 = 1e-5;
const LN_NOISE_OF_A_TABLE: f64 = 3e-3;
/// A table has fewer digits than a formula, so its integral may be this many times less exact.
const SLACK_OF_A_TABLE: f64 = 100.0;
/// The sd of a normal over its interquartile range.
const SD_PER_INTERQUARTILE_RANGE: f64 = 0.74;

/// A density up to a constant.
#[derive(Clone)]
pub struct Kernel {
    pub ln_f: Rc<dyn Fn(f64) -> f64>,
    pub support: Interval,
    pub hints: Hints,
}

impl Kernel {
    pub fn of(dist: DistRef) -> Self {
        let support = dist.support();
        let hints = dist.hints();
        Self {
            support,
            hints,
            ln_f: dist.prepared_ln_density().unwrap_or_else(|| Rc::new(move |x| dist.ln_density(x))),
        }
    }

    pub fn within(self, range: Interval) -> Self {
        Self { support: self.support.within(range), ..self }
    }
}

pub struct Numeric {
    kernel: Kernel,
    /// Where the kernel is read from the pieces, the slow one that they came from.
    costly: Option<Rc<dyn Fn(f64) -> f64>>,
    /// How far the log of such a kernel may be off.
    ln_noise: f64,
    /// Where the kernel is averaged over oscillations, the one that still has them.
    oscillating: Option<Rc<dyn Fn(f64) -> f64>>,
    pub integral: Rc<Integral>,
    /// The probability before each piece, and after it.
    tails: TailTables,
    moments: OnceCell<Moments>,
    shape: OnceCell<Shape>,
    /// The mean and variance, where they are known without this integral.
    known_moments: Option<Moments>,
}

impl Numeric {
    pub fn new(kernel: Kernel) -> Result<Self, Failure> {
        let integral = adaptive::integrate(&*kernel.ln_f, kernel.support, &kernel.hints)?;
        Ok(Self::from_integral(kernel, integral))
    }

    /// Tails and moments come from `kernel`, which is `oscillating` with its far humps averaged out.
    pub fn averaged(kernel: Kernel, oscillating: Rc<dyn Fn(f64) -> f64>) -> Result<Self, Failure> {
        Ok(Self { oscillating: Some(oscillating), ..Self::new(kernel)? })
    }

    /// For a kernel that is itself an integral: once resolved, it is read from the pieces' series.
    pub fn costly(kernel: Kernel, slack: f64, moments: [Option<f64>; 2]) -> Result<Self, Failure> {
        let integral = adaptive::attempt(&*kernel.ln_f, kernel.support, &kernel.hints, slack)?;
        if integral.error > slack * adaptive::PROMISE {
            return Err(Failure::Inexact);
        }
        let mut numeric = Self::from_integral(kernel, integral);
        let integral = numeric.integral.clone();
        let exact = numeric.kernel.ln_f.clone();
        numeric.costly = Some(exact.clone());
        numeric.kernel.ln_f = Rc::new(move |x| {
            let piece = &integral.pieces[integral.piece_at(x)];
            // At the anchor itself u = ln 0, where the power law has no value.
            if piece.map.u(x).is_finite() { piece.interpolated(x) } else { exact(x) }
        });
        Ok(Self { known_moments: Some(moments.into()), ..numeric })
    }

    /// For a kernel that is read from a table. `in_full` is the slow one, for what lies past the table's digits.
    pub fn from_table(kernel: Kernel, in_full: Rc<dyn Fn(f64) -> f64>) -> Result<Self, Failure> {
        let integral = adaptive::attempt(&*kernel.ln_f, kernel.support, &kernel.hints, SLACK_OF_A_TABLE)?;
        if integral.error > SLACK_OF_A_TABLE * adaptive::PROMISE {
            return Err(Failure::Inexact);
        }
        Ok(Self { costly: Some(in_full), ln_noise: LN_NOISE_OF_A_TABLE, ..Self::from_integral(kernel, integral) })
    }

    fn from_integral(kernel: Kernel, integral: Integral) -> Self {
        let count = integral.pieces.len();
        let mass = |index: usize| (integral.pieces[index].ln_mass - integral.ln_total).exp();
        let mut tails = TailTables { lower: vec![0.0; count], upper: vec![0.0; count] };
        for index in 1..count {
            tails.lower[index] = tails.lower[index - 1] + mass(index - 1);
        }
        for index in (1..count).rev() {
            tails.upper[index - 1] = tails.upper[index] + mass(index);
        }
        Self {
            kernel,
            costly: None,
            ln_noise: LN_COSTLY_NOISE,
            oscillating: None,
            integral: Rc::new(integral),
            tails,
            moments: OnceCell::new(),
            shape: OnceCell::new(),
            known_moments: None,
        }
    }

    fn full_kernel(&self) -> &dyn Fn(f64) -> f64 {
        &**self.costly.as_ref().unwrap_or(&self.kernel.ln_f)
    }

    /// From x towards an end of the support. Each value of the slow kernel is an integral of its own, and slower and
    /// rougher the further out it lies, so this goes only as far as there is area, and splits little.
    fn ln_area_past_table(&self, x: f64, end: f64) -> f64 {
        const DEPTH: f64 = 18.0;
        const MOST_DOUBLINGS: usize = 40;
        const MOST_SPLITS: usize = 6;
        let ln_f = self.full_kernel();
        let whole = Interval::new(x.min(end), x.max(end));
        let mut breaks = vec![x];
        let mut distance = self.spread() / 4.0;
        let mut ln_largest = ln_f(x) + distance.ln();
        for _ in 0..MOST_DOUBLINGS {
            let place = whole.clamp(x + distance.copysign(end - x));
            breaks.push(place);
            let ln_share = ln_f(place) + distance.ln();
            if place == end || ln_share <= ln_largest - DEPTH {
                break;
            }
            ln_largest = ln_largest.max(ln_share);
            distance *= 2.0;
        }
        let reached = Interval::spanning(breaks.iter().copied());
        let hints = Hints { breaks, foci: Vec::new() };
        let integral = adaptive::attempt_within(ln_f, reached, &hints, SLACK_OF_A_TABLE, MOST_SPLITS);
        integral.map_or(f64::NEG_INFINITY, |integral| integral.ln_total)
    }

    fn normalised(&self, ln_f: &dyn Fn(f64) -> f64, x: f64) -> f64 {
        if !(self.support().contains(x) && x.is_finite()) {
            return f64::NEG_INFINITY;
        }
        (ln_f(x) - self.integral.ln_total).max(f64::NEG_INFINITY)
    }

    /// See `Piece::ln_part` for `ln_f`.
    fn tabulated(&self, ln_f: Option<LnFunction>, tail: Tail, x: f64) -> f64 {
        let index = self.integral.piece_at(x);
        let ln_part = self.integral.pieces[index].ln_part(ln_f, x, tail == Tail::Lower);
        (self.tails[tail][index] + (ln_part - self.integral.ln_total).exp()).min(1.0)
    }

    /// The piece in which a tail reaches `p`.
    fn piece_of(&self, tail: Tail, p: f64) -> Interval {
        let index = match tail {
            Tail::Lower => self.tails.lower.partition_point(|&before| before < p).saturating_sub(1),
            Tail::Upper => self.tails.upper.partition_point(|&after| after > p),
        };
        self.integral.pieces[index.min(self.integral.pieces.len() - 1)].range()
    }

    /// Whether x is in the power law at an edge, and too near that edge for doubles to give a better integral.
    fn is_at_edge(&self, x: f64) -> bool {
        let Interval { low, high } = self.support();
        let piece = &self.integral.pieces[self.integral.piece_at(x)];
        !piece.span.is_finite() && (x - low).min(high - x) < 1e-11 * x.abs()
    }

    fn interquartile_range(&self) -> f64 {
        self.quantile(Tail::Upper, 0.25) - self.quantile(Tail::Lower, 0.25)
    }

    fn moments(&self) -> Moments {
        self.known_moments.unwrap_or_else(|| *self.moments.get_or_init(|| self.find_moments()))
    }

    /// Heavy tails get an integral of their own, weighted by x² or |x|, which fails where the moment does not exist.
    fn find_moments(&self) -> Moments {
        let nodes = self.integral.nodes();
        let centre = median_node(&nodes);
        let (mean, variance) = self.mean_and_variance(&nodes, centre, 0.0, &|_| 1.0);
        if self.support().is_finite() || self.has_light_tails(mean, variance) {
            return Moments { mean: Some(mean), variance: Some(variance) };
        }
        let scale = self.interquartile_range().clamp(1e-290, 1e30);
        let size = |x: f64| (x - centre).hypot(scale);
        let weighted_by = |power: i32| {
            let ln_f = |x: f64| (self.kernel.ln_f)(x) + f64::from(power) * size(x).ln();
            let integral = adaptive::integrate(&ln_f, self.support(), &self.kernel.hints).ok()?;
            let ln_excess = integral.ln_total - self.integral.ln_total;
            Some(self.mean_and_variance(&integral.nodes(), centre, ln_excess, &|x| size(x).powi(power)))
        };
        let Some((mean, _)) = weighted_by(1) else { return Moments::default() };
        Moments { mean: Some(mean), variance: weighted_by(2).map(|(_, variance)| variance) }
    }

    /// From the `nodes` of an integral of the kernel times `weight`, which is `ln_excess` larger than the kernel's
    /// own. The sums are taken about `centre`, to keep their digits.
    fn mean_and_variance(
        &self,
        nodes: &[(f64, f64, f64)],
        centre: f64,
        ln_excess: f64,
        weight: &dyn Fn(f64) -> f64,
    ) -> (f64, f64) {
        let expect = |f: &dyn Fn(f64) -> f64| {
            let with_mass = nodes.iter().filter(|&&(_, _, share)| share > 0.0);
            ln_excess.exp() * with_mass.map(|&(x, _, share)| share * (f(x) / weight(x))).sum::<f64>()
        };
        let shift = expect(&|x| x - centre);
        let mean_square = expect(&|x| (x - centre).powi(2));
        let mean = centre + shift;
        let is_zero_but_for_rounding = self.support().low < 0.0 && mean.abs() < 1e-9 * expect(&|x| x.abs());
        (if is_zero_but_for_rounding { 0.0 } else { mean }, (mean_square - shift * shift).max(0.0))
    }

    /// Whether the tails add nothing to the variance, either 50 sds out or very far out.
    fn has_light_tails(&self, mean: f64, variance: f64) -> bool {
        const LN_NEGLIGIBLE: f64 = -30.0;
        let sd = variance.sqrt();
        let is_negligible = |x: f64| {
            let distance = (x - mean).abs();
            self.ln_averaged_density(x) + distance.ln() + 2.0 * (distance / sd).ln() < LN_NEGLIGIBLE
        };
        variance.is_finite() && [-1e90, -50.0 * sd, 50.0 * sd, 1e90].iter().all(|reach| is_negligible(mean + reach))
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| self.find_shape())
    }

    fn find_shape(&self) -> Shape {
        let Kernel { ln_f, support, hints } = &self.kernel;
        let corners = sorted_distinct([&hints.breaks[..], &hints.foci].concat());
        let floor = self.integral.ln_total - shape::LN_REACH;
        let mut nodes = self.integral.samples(&**ln_f);
        for node in &mut nodes {
            node.ln_f = node.ln_f.max(floor);
        }
        if let Some(exact) = &self.costly {
            return self.costly_shape(&**exact, nodes, &corners);
        }
        let mut samples = Vec::new();
        let mut unvisited = corners.iter().copied().filter(|&x| support.low < x && x < support.high).peekable();
        for node in nodes {
            while let Some(corner) = unvisited.next_if(|&corner| corner <= node.x) {
                samples.push(Sample { x: corner, ln_f: ln_f(corner).max(floor) });
            }
            samples.push(node);
        }
        Shape::of(&**ln_f, &samples, shape::LN_NOISE, *support, &corners)
    }

    /// Such a kernel is known well only at its nodes, to fewer digits, and least of all close to a focus.
    fn costly_shape(&self, exact: LnFunction, mut samples: Vec<Sample>, corners: &[f64]) -> Shape {
        let foci = &self.kernel.hints.foci;
        let support = self.support();
        let reach = 1e-4 * self.spread().min(1.0);
        samples.retain(|sample| foci.iter().all(|focus| (sample.x - focus).abs() > reach));
        let mut shape = Shape::of(&*self.kernel.ln_f, &samples, self.ln_noise, support, corners);
        // The series cannot find the top of a hump that is nearly level up to a focus.
        if let [mode] = &mut shape.modes[..]
            && let [focus] = foci[..]
            && support.low < *mode
            && *mode < support.high
            && ((*mode - focus).abs() < reach || exact(focus) > exact(*mode) - shape::LN_NOISE)
        {
            *mode = focus;
        }
        shape
    }
}

/// The x of the node at which half the mass is passed, kept to a size that can be squared.
fn median_node(nodes: &[(f64, f64, f64)]) -> f64 {
    let mut remaining = 0.5;
    for &(x, _, share) in nodes {
        remaining -= share;
        if remaining < 0.0 {
            return x.clamp(-1e30, 1e30);
        }
    }
    0.0
}

impl Dist for Numeric {
    fn support(&self) -> Interval {
        self.kernel.support
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.normalised(&**self.oscillating.as_ref().unwrap_or(&self.kernel.ln_f), x)
    }

    fn ln_averaged_density(&self, x: f64) -> f64 {
        self.normalised(&*self.kernel.ln_f, x)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.ln_tail(tail, x).exp()
    }

    fn ln_density_in_full(&self, x: f64) -> f64 {
        if self.costly.is_some() { self.normalised(self.full_kernel(), x) } else { self.ln_density(x) }
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        if self.support().low < x && x < self.support().high {
            self.tabulated(None, tail, x)
        } else {
            self.tail(tail, x)
        }
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        let Interval { low, high } = self.support();
        if x <= low {
            return tail.before_support().ln();
        }
        if x >= high {
            return tail.after_support().ln();
        }
        let tabulated = self.tabulated(Some(&*self.kernel.ln_f), tail, x);
        let smallest = if self.costly.is_some() { SMALLEST_TABULATED * 100.0 } else { SMALLEST_TABULATED };
        if tabulated > smallest || self.is_at_edge(x) {
            return tabulated.ln();
        }
        let range = if tail == Tail::Lower { Interval::new(low, x) } else { Interval::new(x, high) };
        let ln_area = if self.ln_noise > LN_COSTLY_NOISE {
            self.ln_area_past_table(x, if tail == Tail::Lower { low } else { high })
        } else {
            adaptive::ln_integral(self.full_kernel(), range, &self.kernel.hints)
        };
        (ln_area - self.integral.ln_total).min(0.0)
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        let goal = Goal { tail, p };
        if p < 0.1 * SMALLEST_TABULATED {
            return search::root(&|x| goal.excess(self.tail(tail, x)), self.support());
        }
        let fine_tail = |x| self.tabulated(Some(&*self.kernel.ln_f), tail, x);
        let piece = self.piece_of(tail, p);
        let found = quantile::polished(self, &fine_tail, goal, piece, None);
        let is_in_gap = self.costly.is_none() && self.ln_density(found) + (piece.width() / p).ln() < -7.0;
        if !is_in_gap {
            return found;
        }
        // Across a gap between two humps the tail is `p` to within the integral's error, so the trough stands for it.
        let is_tied = |&x: &f64| (self.rough_tail(tail, x) - p).abs() < 1e-8 * p;
        self.shape().troughs.iter().copied().find(is_tied).unwrap_or(found)
    }

    fn mean(&self) -> Option<f64> {
        self.moments().mean
    }

    fn variance(&self) -> Option<f64> {
        self.moments().variance
    }

    fn modes(&self) -> Vec<f64> {
        // Where humps fade into their average, their tops are not those of the density.
        let is_true = |&x: &f64| self.oscillating.as_ref().is_none_or(|exact| exact(x) == (self.kernel.ln_f)(x));
        // A noisier curve needs a heavier hump.
        self.shape().notable_modes(self, LN_COSTLY_NOISE / self.ln_noise).into_iter().filter(is_true).collect()
    }

    fn peaks(&self) -> Vec<f64> {
        self.shape().modes.clone()
    }

    fn troughs(&self) -> Vec<f64> {
        self.shape().troughs.clone()
    }

    fn spread(&self) -> f64 {
        match self.variance() {
            Some(variance) if self.known_moments.is_none() => variance.sqrt(),
            _ => SD_PER_INTERQUARTILE_RANGE * self.interquartile_range(),
        }
    }

    fn hints(&self) -> Hints {
        self.kernel.hints.clone()
    }
}
