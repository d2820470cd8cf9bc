//! A distribution known by a density up to a constant, and found by quadrature.

use super::quantile;
use super::shape::Shape;
use super::{Dist, DistRef, Tail};
use crate::math::adaptive::{self, Failure, Hints, Integral};
use crate::math::piece::LnFunction;
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;
use std::rc::Rc;

/// Below this, a tail lies in pieces that were too light to be refined, and gets an integral of its own.
const SMALLEST_TABULATED: f64 = 1e-7;

/// A density up to a constant.
#[derive(Clone)]
pub struct Kernel {
    pub ln_f: Rc<dyn Fn(f64) -> f64>,
    pub support: Interval,
    pub hints: Hints,
}

impl Kernel {
    pub fn of(dist: DistRef) -> Self {
        let (support, hints) = (dist.support(), dist.hints());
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
    /// Where the kernel is averaged over oscillations, the one that still has them.
    oscillating: Option<Rc<dyn Fn(f64) -> f64>>,
    pub integral: Rc<Integral>,
    /// The probability before each piece, and after it.
    tails: [Vec<f64>; 2],
    moments: OnceCell<[Option<f64>; 2]>,
    shape: OnceCell<Shape>,
    /// The mean and variance, where they are known without this integral.
    known_moments: Option<[Option<f64>; 2]>,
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
        let (integral, exact) = (numeric.integral.clone(), numeric.kernel.ln_f.clone());
        numeric.costly = Some(exact.clone());
        numeric.kernel.ln_f = Rc::new(move |x| {
            let piece = &integral.pieces[integral.piece_at(x)];
            // At the anchor itself u = ln 0, where the power law has no value.
            if piece.map.u(x).is_finite() { piece.interpolated(x) } else { exact(x) }
        });
        Ok(Self { known_moments: Some(moments), ..numeric })
    }

    fn from_integral(kernel: Kernel, integral: Integral) -> Self {
        let count = integral.pieces.len();
        let mass = |index: usize| (integral.pieces[index].ln_mass - integral.ln_total).exp();
        let mut tails = [vec![0.0; count], vec![0.0; count]];
        for index in 1..count {
            tails[0][index] = tails[0][index - 1] + mass(index - 1);
            tails[1][count - 1 - index] = tails[1][count - index] + mass(count - index);
        }
        Self {
            kernel,
            costly: None,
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
        (self.tails[tail as usize][index] + (ln_part - self.integral.ln_total).exp()).min(1.0)
    }

    /// The piece in which a tail reaches `p`.
    fn piece_of(&self, tail: Tail, p: f64) -> Interval {
        let index = match tail {
            Tail::Lower => self.tails[0].partition_point(|&before| before < p).max(1) - 1,
            Tail::Upper => self.tails[1].partition_point(|&after| after > p),
        };
        self.integral.pieces[index.min(self.integral.pieces.len() - 1)].range()
    }

    /// Heavy tails get an integral of their own, weighted by x² or |x|, which fails where the moment does not exist.
    fn find_moments(&self) -> [Option<f64>; 2] {
        let nodes = self.integral.nodes();
        let mut left = 0.5;
        let is_middle = |node: &&(f64, f64, f64)| {
            left -= node.2;
            left < 0.0
        };
        let centre = nodes.iter().find(is_middle).map_or(0.0, |node| node.0.clamp(-1e30, 1e30));
        // The nodes may come from an integral that was weighted, and is `ln_excess` larger for it.
        let from_nodes = |nodes: &[(f64, f64, f64)], ln_excess: f64, weight: &dyn Fn(f64) -> f64| {
            let terms = || nodes.iter().filter(|node| node.2 > 0.0);
            let expect = |f: &dyn Fn(f64) -> f64| {
                ln_excess.exp() * terms().map(|node| node.2 * (f(node.0) / weight(node.0))).sum::<f64>()
            };
            let (shift, square) = (expect(&|x| x - centre), expect(&|x| (x - centre).powi(2)));
            let is_dust = self.support().low < 0.0 && (centre + shift).abs() < 1e-9 * expect(&|x| x.abs());
            [if is_dust { 0.0 } else { centre + shift }, (square - shift * shift).max(0.0)]
        };
        let [mean, variance] = from_nodes(&nodes, 0.0, &|_| 1.0);
        let is_negligible = |x: f64| {
            self.ln_averaged_density(x) + (x - mean).abs().ln() + 2.0 * ((x - mean).abs() / variance.sqrt()).ln()
                < -30.0
        };
        let far = [-1e90, -50.0 * variance.sqrt(), 50.0 * variance.sqrt(), 1e90].map(|reach| mean + reach);
        if self.support().is_finite() || (variance.is_finite() && far.into_iter().all(is_negligible)) {
            return [Some(mean), Some(variance)];
        }
        let scale = (self.quantile(Tail::Upper, 0.25) - self.quantile(Tail::Lower, 0.25)).clamp(1e-290, 1e30);
        let weighted = |power: i32| {
            let size = |x: f64| (x - centre).hypot(scale);
            let ln_f = |x: f64| (self.kernel.ln_f)(x) + f64::from(power) * size(x).ln();
            let integral = adaptive::integrate(&ln_f, self.support(), &self.kernel.hints).ok()?;
            Some(from_nodes(&integral.nodes(), integral.ln_total - self.integral.ln_total, &|x| size(x).powi(power)))
        };
        let mean = weighted(1).map(|moments| moments[0]);
        [mean, mean.and_then(|_| weighted(2)).map(|moments| moments[1])]
    }

    fn moments(&self) -> [Option<f64>; 2] {
        self.known_moments.unwrap_or_else(|| *self.moments.get_or_init(|| self.find_moments()))
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| {
            let corners = sorted_distinct([&self.kernel.hints.breaks[..], &self.kernel.hints.foci].concat());
            // Far from the mass, only the trend matters, and rounding can fake a hump.
            let floor = self.integral.ln_total - 1e5;
            let nodes = self.integral.samples(&*self.kernel.ln_f).into_iter().map(|(x, height)| (x, height.max(floor)));
            if let Some(exact) = &self.costly {
                return self.costly_shape(&**exact, nodes.collect(), &corners);
            }
            let mut samples: Vec<(f64, f64)> = Vec::new();
            let mut unvisited =
                corners.iter().copied().filter(|&x| self.support().low < x && x < self.support().high).peekable();
            for node in nodes {
                while let Some(corner) = unvisited.next_if(|&corner| corner <= node.0) {
                    samples.push((corner, (self.kernel.ln_f)(corner).max(floor)));
                }
                samples.push(node);
            }
            Shape::of(&*self.kernel.ln_f, &samples, 1e-9, self.support(), &corners)
        })
    }

    /// Such a kernel is known well only at its nodes, to fewer digits, and least of all close to a focus.
    fn costly_shape(&self, exact: LnFunction, mut samples: Vec<(f64, f64)>, corners: &[f64]) -> Shape {
        let (foci, Interval { low, high }) = (&self.kernel.hints.foci, self.support());
        let reach = 1e-4 * self.spread().min(1.0);
        samples.retain(|sample| foci.iter().all(|focus| (sample.0 - focus).abs() > reach));
        let mut shape = Shape::of(&*self.kernel.ln_f, &samples, 1e-5, self.support(), corners);
        // The series cannot find the top of a hump that is nearly level up to a focus.
        if let ([mode], [focus]) = (&mut shape.modes[..], &foci[..])
            && low < *mode
            && *mode < high
            && ((*mode - focus).abs() < reach || exact(*focus) > exact(*mode) - 1e-9)
        {
            *mode = *focus;
        }
        shape
    }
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
        if x <= low || x >= high {
            return f64::from((x <= low) == (tail == Tail::Upper)).ln();
        }
        let tabulated = self.tabulated(Some(&*self.kernel.ln_f), tail, x);
        if tabulated > SMALLEST_TABULATED * if self.costly.is_some() { 100.0 } else { 1.0 }
            || !self.integral.pieces[self.integral.piece_at(x)].span.is_finite()
                && (x - low).min(high - x) < 1e-11 * x.abs()
        {
            return tabulated.ln();
        }
        let range = if tail == Tail::Lower { Interval::new(low, x) } else { Interval::new(x, high) };
        (adaptive::ln_integral(self.full_kernel(), range, &self.kernel.hints) - self.integral.ln_total).min(0.0)
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        if p < 0.1 * SMALLEST_TABULATED {
            return search::root(&|x| quantile::excess(self.tail(tail, x), tail, p), self.support());
        }
        let fine = |x| self.tabulated(Some(&*self.kernel.ln_f), tail, x);
        let piece = self.piece_of(tail, p);
        let found = quantile::polished(self, &fine, (tail, p), piece, None);
        // Across a gap between two humps the tail is `p` to within the integral's error, so the trough stands for it.
        let is_tied = |x: f64| (self.rough_tail(tail, x) - p).abs() < 1e-8 * p;
        let is_in_gap = self.costly.is_none() && self.ln_density(found) + (piece.width() / p).ln() < -7.0;
        is_in_gap.then(|| self.shape().troughs.iter().copied().find(|&x| is_tied(x))).flatten().unwrap_or(found)
    }

    fn mean(&self) -> Option<f64> {
        self.moments()[0]
    }

    fn variance(&self) -> Option<f64> {
        self.moments()[1]
    }

    fn modes(&self) -> Vec<f64> {
        // Where humps fade into their average, their tops are not those of the density.
        let is_true = |&x: &f64| self.oscillating.as_ref().is_none_or(|exact| exact(x) == (self.kernel.ln_f)(x));
        self.shape().notable_modes(self, 1.0).into_iter().filter(is_true).collect()
    }

    fn peaks(&self) -> Vec<f64> {
        self.shape().modes.clone()
    }

    fn troughs(&self) -> Vec<f64> {
        self.shape().troughs.clone()
    }

    fn spread(&self) -> f64 {
        let between_quartiles = || self.quantile(Tail::Upper, 0.25) - self.quantile(Tail::Lower, 0.25);
        self.variance().filter(|_| self.known_moments.is_none()).map_or_else(|| 0.74 * between_quartiles(), f64::sqrt)
    }

    fn hints(&self) -> Hints {
        self.kernel.hints.clone()
    }
}
