//! A distribution known only by draws from it.

use super::kernel_density::SmoothHistogram;
use super::moments::Moments;
use super::{Atom, Beta, Dist, Tail};
use crate::math::autocorrelation::effective_size;
use crate::math::random::Random;
use crate::math::{Interval, mean, sort, sum_of_squares};
use std::cell::OnceCell;

/// Draws are kept to a size that can be squared.
const ALLOWED: Interval = Interval::new(-1e100, 1e100);
/// A local normal fit can take a kernel this many times as wide as a plain estimate can.
const WIDENING: f64 = 2.2;

pub struct Draws {
    /// As drawn, one chain after another.
    series: Vec<f64>,
    sorted: Vec<f64>,
    support: Interval,
    is_counts: bool,
    /// Empty unless it is `discrete`.
    atoms: Vec<Atom>,
    moments: Moments,
    effective_size: f64,
    histogram: OnceCell<SmoothHistogram>,
    /// The same draws on the whole line, where they pile up at an edge or trail far from one.
    unbounded: OnceCell<Box<Draws>>,
}

/// The share of the draws that are piled against each edge, where a kernel would flatten them.
struct Piles {
    low: Option<f64>,
    high: Option<f64>,
}

impl Piles {
    fn any(&self) -> bool {
        self.low.is_some() || self.high.is_some()
    }
}

impl Draws {
    /// `series` is in the order drawn, and must not be empty. `moments` is how many exist on paper, since a sample
    /// always has them all. `effective_size` is the effective sample size for the mean.
    pub fn new(mut series: Vec<f64>, support: Interval, is_counts: bool, moments: usize, effective_size: f64) -> Self {
        for value in &mut series {
            *value = ALLOWED.clamp(*value);
        }
        let mut sorted = series.clone();
        sort(&mut sorted);
        let centre = mean(&sorted);
        let variance = sum_of_squares(&sorted) / (sorted.len() as f64 - 1.0).max(1.0);
        Self {
            series,
            sorted,
            support,
            is_counts,
            atoms: Vec::new(),
            moments: Moments { mean: (moments > 0).then_some(centre), variance: (moments > 1).then_some(variance) },
            effective_size,
            histogram: OnceCell::new(),
            unbounded: OnceCell::new(),
        }
    }

    /// For a quantity that takes separate values: each that was drawn becomes a point mass.
    pub fn discrete(mut self) -> Self {
        self.support = Interval::spanning(self.sorted.iter().copied());
        let atom = |ties: &[f64]| {
            let ln_share = (ties.len() as f64 / self.sorted.len() as f64).ln();
            Atom { at: ties[0], ln_mass: if self.is_counts { self.ln_density(ties[0]) } else { ln_share } }
        };
        self.atoms = self.sorted.chunk_by(|a, b| a == b).map(atom).collect();
        self
    }

    fn share_below(&self, x: f64) -> f64 {
        self.sorted.partition_point(|&value| value <= x) as f64 / self.sorted.len() as f64
    }

    /// Counts spread thinner than the draws borrow from their neighbours, but less so where they may pile up.
    fn ln_mass_of_count(&self, count: f64) -> f64 {
        let room = self.spread().min(count - self.support.low).min(self.support.high - count);
        let reach = (room / 8.0).floor().max(0.0);
        let share = self.share_below(count + reach) - self.share_below(count.next_down() - reach);
        (share / (2.0 * reach + 1.0)).ln()
    }

    /// Silverman's.
    fn bandwidth(&self) -> f64 {
        (1.3 * self.spread() * self.effective_size.max(2.0).powf(-0.2)).max(1e-200)
    }

    fn piles(&self) -> Piles {
        let step = self.bandwidth() / 2.0;
        Piles { low: self.pile_at(self.support.low, step), high: self.pile_at(self.support.high, -step) }
    }

    /// The share in the first `step` from an edge, if it is over 1.4 times that in the second by three standard errors.
    fn pile_at(&self, edge: f64, step: f64) -> Option<f64> {
        let [at_edge, near, far] = [0.0, 1.0, 2.0].map(|steps| self.share_below(edge + steps * step));
        let first = (near - at_edge).abs();
        let second = (far - near).abs();
        let standard_error = ((first + 2.0 * second) / self.effective_size.max(1.0)).sqrt();
        if edge.is_finite() && first - 1.4 * second > 3.0 * standard_error { Some(first) } else { None }
    }

    /// Whether so long a tail trails from the lower edge that no one bandwidth suits both.
    fn is_skewed(&self) -> bool {
        let [low, middle, high] = [0.16, 0.5, 0.84].map(|p| self.quantile(Tail::Lower, p));
        self.support.low.is_finite()
            && high - middle > 3.0 * (middle - low)
            && middle - self.support.low < high - middle
    }

    /// t = ln(x − low) − ln(high − x), less the term of an infinite end, and ln dt/dx.
    fn to_whole_line(&self, x: f64) -> (f64, f64) {
        let ln_gap = |gap: f64| if gap.is_finite() { gap.ln().max(-700.0) } else { 0.0 };
        let ln_above = ln_gap(x - self.support.low);
        let ln_below = ln_gap(self.support.high - x);
        let ln_width = if self.support.is_finite() { self.support.width().ln() } else { 0.0 };
        (ln_above - ln_below, ln_width - ln_above - ln_below)
    }

    /// The kernel estimate of t, carried back to x.
    fn ln_density_via_whole_line(&self, x: f64) -> f64 {
        let unbounded = self.unbounded.get_or_init(|| {
            let values = self.sorted.iter().map(|&x| self.to_whole_line(x)).map(|(t, _)| t).collect();
            Box::new(Self::new(values, Interval::REAL, false, 0, self.effective_size))
        });
        let (t, ln_slope) = self.to_whole_line(x);
        unbounded.ln_density(t) + ln_slope
    }

    /// For draws that are piled or skewed, at an x in the support.
    fn ln_density_by_edge(&self, mut x: f64, piles: &Piles) -> f64 {
        /// Past this share of the draws, a pile stays at their height.
        const LAST_OF_PILE: f64 = 0.002;
        /// Past this share, so does a density that is not falling to the edge.
        const LAST_OF_SLOPE: f64 = 0.02;
        let Interval { low, high } = self.support;
        if (piles.low.is_some() && x == low) || (piles.high.is_some() && x == high) {
            return f64::INFINITY;
        }
        let near = self.quantile(Tail::Lower, LAST_OF_SLOPE);
        if piles.low.is_some() {
            x = x.max(self.quantile(Tail::Lower, LAST_OF_PILE));
        } else if x < near && self.ln_density_via_whole_line(near).exp() * (near - low) < 1.3 * LAST_OF_SLOPE {
            x = near;
        }
        if piles.high.is_some() {
            x = x.min(self.quantile(Tail::Upper, LAST_OF_PILE));
        }
        self.ln_density_via_whole_line(x)
    }

    fn histogram(&self) -> &SmoothHistogram {
        self.histogram.get_or_init(|| {
            let bandwidth = self.bandwidth();
            let margin = 4.0 * bandwidth;
            let seen = Interval::new(self.sorted[0] - margin, self.sorted[self.sorted.len() - 1] + margin);
            // Outliers must not make a bin wider than the bandwidth.
            let resolved = Interval::around(self.quantile(Tail::Lower, 0.5), 120.0 * bandwidth);
            let range = seen.within(resolved).within(self.support);
            SmoothHistogram::new(|x| self.share_below(x), range, WIDENING * bandwidth, self.effective_size)
        })
    }
}

impl Dist for Draws {
    fn support(&self) -> Interval {
        self.support
    }

    fn is_counts(&self) -> bool {
        self.is_counts
    }

    fn is_discrete(&self) -> bool {
        !self.atoms.is_empty()
    }

    fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    fn effective_draws(&self) -> Option<f64> {
        Some(self.effective_size)
    }

    fn mean_error(&self) -> Option<f64> {
        let Moments { mean: Some(_), variance } = self.moments else { return None };
        let variance = variance.unwrap_or_else(|| sum_of_squares(&self.sorted) / self.sorted.len() as f64);
        Some((variance / self.effective_size).sqrt())
    }

    /// With d = (x − x̄)², the variance has an error of sd(d) / √ESS(d), and the sd has that over 2 sd.
    fn sd_error(&self) -> Option<f64> {
        let centre = self.mean()?;
        let sd = self.variance()?.sqrt();
        if sd == 0.0 {
            return Some(0.0);
        }
        let squares: Vec<f64> = self.series.iter().map(|x| ((x - centre) / sd).powi(2)).collect();
        Some(sd / 2.0 * (sum_of_squares(&squares) / squares.len() as f64 / effective_size(&squares)).sqrt())
    }

    /// With S the ESS of the indicator x ≤ quantile, the share below is Beta(Sp + 1, S(1 − p) + 1). The error is half
    /// the distance between the draws at its 16% and 84% points (Vehtari et al., 2021).
    fn quantile_error(&self, p: f64) -> Option<f64> {
        const BEYOND_ONE_SD: f64 = 0.158_655_253_931_457;
        let quantile = self.quantile(Tail::Lower, p);
        let p = Interval::UNIT.clamp(p);
        let indicators: Vec<f64> = self.series.iter().map(|&x| f64::from(x <= quantile)).collect();
        let size = effective_size(&indicators);
        let share = Beta::new(size * p + 1.0, size * (1.0 - p) + 1.0);
        let low = self.quantile(Tail::Lower, share.quantile(Tail::Lower, BEYOND_ONE_SD));
        let high = self.quantile(Tail::Lower, share.quantile(Tail::Upper, BEYOND_ONE_SD));
        Some((high - low) / 2.0)
    }

    fn ln_density(&self, x: f64) -> f64 {
        if self.is_counts {
            return self.ln_mass_of_count(x);
        }
        if self.is_discrete() {
            return f64::NEG_INFINITY;
        }
        let piles = self.piles();
        if (piles.any() || self.is_skewed()) && self.support.contains(x) {
            self.ln_density_by_edge(x, &piles)
        } else {
            self.histogram().ln_density(x)
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if tail == Tail::Lower { self.share_below(x) } else { 1.0 - self.share_below(x) }
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        self.tail(tail, x).ln()
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        let below = if tail == Tail::Lower { p } else { 1.0 - p };
        // Rounding must not push a whole rank up to the next.
        let rank = (below * self.sorted.len() as f64 - 1e-9).ceil();
        self.sorted[(rank as usize).clamp(1, self.sorted.len()) - 1]
    }

    fn mean(&self) -> Option<f64> {
        self.moments.mean
    }

    fn variance(&self) -> Option<f64> {
        self.moments.variance
    }

    fn spread(&self) -> f64 {
        (self.quantile(Tail::Upper, 0.16) - self.quantile(Tail::Lower, 0.16)) / 2.0
    }

    /// Only the highest, since the lesser humps of a smoothed histogram are mostly noise.
    fn modes(&self) -> Vec<f64> {
        if let Some(heaviest) = self.atoms.iter().max_by(|a, b| a.ln_mass.total_cmp(&b.ln_mass)) {
            return vec![heaviest.at];
        }
        let piles = self.piles();
        if piles.any() {
            return vec![if piles.low > piles.high { self.support.low } else { self.support.high }];
        }
        if self.is_skewed() {
            let places = Interval::new(0.02, 0.8).grid(78).map(|p| self.quantile(Tail::Lower, p));
            return places.max_by(|&a, &b| self.ln_density(a).total_cmp(&self.ln_density(b))).into_iter().collect();
        }
        vec![self.histogram().mode()]
    }

    /// The shortest single interval, and of several such the most probable.
    fn special_highest_density(&self, level: f64) -> Option<Vec<Interval>> {
        let span = ((level * self.sorted.len() as f64).ceil() as usize).clamp(1, self.sorted.len());
        let intervals = self.sorted.windows(span).map(|run| Interval::new(run[0], run[span - 1]));
        let held = |interval: &Interval| self.share_below(interval.high) - self.share_below(interval.low.next_down());
        let best = intervals.min_by(|a, b| a.width().total_cmp(&b.width()).then_with(|| held(b).total_cmp(&held(a))));
        best.map(|interval| vec![interval])
    }

    fn draw(&self, random: &mut Random) -> f64 {
        self.quantile(Tail::Lower, random.uniform())
    }
}
