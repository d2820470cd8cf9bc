//! A distribution known only by draws from it.

use super::{Atom, Beta, Dist, Tail};
use crate::math::autocorrelation::effective_size;
use crate::math::random::Random;
use crate::math::{Interval, mean, sort, sum_of_squares};
use std::cell::OnceCell;

const BINS: usize = 240;

pub struct Draws {
    /// As drawn, one chain after another.
    series: Vec<f64>,
    sorted: Vec<f64>,
    support: Interval,
    counts: bool,
    /// Empty unless it is `discrete`.
    atoms: Vec<Atom>,
    moments: [Option<f64>; 2],
    effective: f64,
    /// A smoothed histogram, and the stretch that it covers.
    curve: OnceCell<(Interval, Vec<f64>)>,
    /// The same draws on the whole line, where they pile up at an edge or trail far from one.
    opened: OnceCell<Box<Draws>>,
}

impl Draws {
    /// `values` are in the order drawn, and there must be one. `moments` is how many exist on paper, since a sample
    /// always has them all. `effective` is the effective sample size for the mean.
    pub fn new(mut values: Vec<f64>, support: Interval, counts: bool, moments: usize, effective: f64) -> Self {
        values.iter_mut().for_each(|value| *value = Interval::new(-1e100, 1e100).clamp(*value));
        let series = values.clone();
        sort(&mut values);
        let centre = mean(&values);
        let variance = sum_of_squares(&values) / (values.len() as f64 - 1.0).max(1.0);
        let moments = [(moments > 0).then_some(centre), (moments > 1).then_some(variance)];
        Self {
            series,
            sorted: values,
            support,
            counts,
            atoms: Vec::new(),
            moments,
            effective,
            curve: OnceCell::new(),
            opened: OnceCell::new(),
        }
    }

    /// For a quantity that takes separate values: each that was drawn becomes a point mass.
    pub fn discrete(mut self) -> Self {
        self.support = Interval::spanning(self.sorted.iter().copied());
        let atom = |ties: &[f64]| {
            let ln_share = (ties.len() as f64 / self.sorted.len() as f64).ln();
            Atom { at: ties[0], ln_mass: if self.counts { self.ln_density(ties[0]) } else { ln_share } }
        };
        self.atoms = self.sorted.chunk_by(|a, b| a == b).map(atom).collect();
        self
    }

    fn share_below(&self, x: f64) -> f64 {
        self.sorted.partition_point(|&value| value <= x) as f64 / self.sorted.len() as f64
    }

    /// Silverman's.
    fn bandwidth(&self) -> f64 {
        (1.3 * self.spread() * self.effective.max(2.0).powf(-0.2)).max(1e-200)
    }

    /// For each edge, the share of the draws that are piled against it, where a kernel would flatten them.
    fn piles(&self) -> [Option<f64>; 2] {
        let (Interval { low, high }, step) = (self.support, self.bandwidth() / 2.0);
        [(low, step), (high, -step)].map(|(edge, step)| {
            let [at, near, far] = [0.0, 1.0, 2.0].map(|steps| self.share_below(edge + steps * step));
            let (first, second) = ((near - at).abs(), (far - near).abs());
            let is_clear = first - 1.4 * second > 3.0 * ((first + 2.0 * second) / self.effective.max(1.0)).sqrt();
            (edge.is_finite() && is_clear).then_some(first)
        })
    }

    /// Whether so long a tail trails from the lower edge that no one bandwidth suits both.
    fn is_skewed(&self) -> bool {
        let [low, middle, high] = [0.16, 0.5, 0.84].map(|p| self.quantile(Tail::Lower, p));
        self.support.low.is_finite()
            && high - middle > 3.0 * (middle - low)
            && middle - self.support.low < high - middle
    }

    /// t = ln(x − low) − ln(high − x), less the term of an infinite end, and ln dt/dx.
    fn open(&self, x: f64) -> (f64, f64) {
        let Interval { low, high } = self.support;
        let [above, below] = [x - low, high - x].map(|gap| if gap.is_finite() { gap.ln().max(-700.0) } else { 0.0 });
        (above - below, if self.support.is_finite() { self.support.width().ln() } else { 0.0 } - above - below)
    }

    /// The kernel estimate of t, carried back to x. `None` where x itself does as well, or is impossible.
    fn ln_density_opened(&self, x: f64) -> Option<f64> {
        let piles =
            Some(self.piles()).filter(|it| (*it != [None; 2] || self.is_skewed()) && self.support.contains(x))?;
        if piles.iter().zip([self.support.low, self.support.high]).any(|(pile, edge)| pile.is_some() && x == edge) {
            return Some(f64::INFINITY);
        }
        let opened = self.opened.get_or_init(|| {
            let values = self.sorted.iter().map(|&x| self.open(x).0).collect();
            Box::new(Self::new(values, Interval::REAL, false, 0, self.effective))
        });
        let ln_density = |x: f64| {
            let (t, ln_slope) = self.open(x);
            opened.ln_density(t) + ln_slope
        };
        // Past the last few draws, a pile stays at their height. So does a density that is not falling to the edge.
        let near = self.quantile(Tail::Lower, 0.02);
        let x = match piles[0] {
            Some(_) => x.max(self.quantile(Tail::Lower, 0.002)),
            None if x < near && ln_density(near).exp() * (near - self.support.low) < 1.3 * 0.02 => near,
            None => x,
        };
        Some(ln_density(piles[1].map_or(x, |_| x.min(self.quantile(Tail::Upper, 0.002)))))
    }

    /// A Gaussian kernel estimate, reflected at the edges of the support.
    fn curve(&self) -> &(Interval, Vec<f64>) {
        self.curve.get_or_init(|| {
            let bandwidth = self.bandwidth();
            let seen =
                Interval::new(self.sorted[0] - 3.0 * bandwidth, self.sorted[self.sorted.len() - 1] + 3.0 * bandwidth);
            let range =
                seen.within(Interval::around(self.quantile(Tail::Lower, 0.5), 120.0 * bandwidth)).within(self.support);
            let width = (range.width() / BINS as f64).max(1e-250);
            let heights: Vec<f64> = (0..BINS)
                .map(|bin| {
                    (self.share_below(range.low + (bin + 1) as f64 * width)
                        - self.share_below(range.low + bin as f64 * width))
                        / width
                })
                .collect();
            let reach = ((3.5 * bandwidth / width) as usize).min(BINS - 1);
            let weights: Vec<f64> = (0..=2 * reach)
                .map(|step| (-0.5 * ((step as f64 - reach as f64) * width / bandwidth).powi(2)).exp())
                .collect();
            let reflected = |bin: usize| {
                heights[if bin < reach { reach - 1 - bin } else { (bin - reach).min(2 * BINS - 1 + reach - bin) }]
            };
            let total: f64 = weights.iter().sum();
            (
                range,
                (0..BINS)
                    .map(|bin| {
                        (0..weights.len()).map(|step| weights[step] * reflected(bin + step)).sum::<f64>() / total
                    })
                    .collect(),
            )
        })
    }
}

impl Dist for Draws {
    fn support(&self) -> Interval {
        self.support
    }

    fn is_counts(&self) -> bool {
        self.counts
    }

    fn is_discrete(&self) -> bool {
        !self.atoms.is_empty()
    }

    fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    fn effective_draws(&self) -> Option<f64> {
        Some(self.effective)
    }

    /// With d = (x − x̄)², the variance has an error of sd(d) / √ESS(d), and the sd has that over 2 sd.
    fn mean_error(&self) -> Option<f64> {
        let variance = || sum_of_squares(&self.sorted) / self.sorted.len() as f64;
        self.mean().map(|_| (self.variance().unwrap_or_else(variance) / self.effective).sqrt())
    }

    fn sd_error(&self) -> Option<f64> {
        let (centre, sd) = (self.mean()?, self.variance()?.sqrt());
        if sd == 0.0 {
            return Some(0.0);
        }
        let squares: Vec<f64> = self.series.iter().map(|x| ((x - centre) / sd).powi(2)).collect();
        Some(sd / 2.0 * (sum_of_squares(&squares) / squares.len() as f64 / effective_size(&squares)).sqrt())
    }

    /// With S the ESS of the indicator x ≤ quantile, the share below is Beta(Sp + 1, S(1 − p) + 1). The error is half
    /// the distance between the draws at its 16% and 84% points (Vehtari et al., 2021).
    fn quantile_error(&self, p: f64) -> Option<f64> {
        const ONE_SD: f64 = 0.158_655_253_931_457;
        let (p, quantile) = (Interval::UNIT.clamp(p), self.quantile(Tail::Lower, p));
        let size = effective_size(&self.series.iter().map(|&x| f64::from(x <= quantile)).collect::<Vec<_>>());
        let share = Beta::new(size * p + 1.0, size * (1.0 - p) + 1.0);
        let [low, high] =
            [Tail::Lower, Tail::Upper].map(|tail| self.quantile(Tail::Lower, share.quantile(tail, ONE_SD)));
        Some((high - low) / 2.0)
    }

    fn ln_density(&self, x: f64) -> f64 {
        if self.counts {
            // Counts spread thinner than the draws borrow from their neighbours, but less so where they may pile up.
            let reach = (self.spread().min(x - self.support.low).min(self.support.high - x) / 8.0).floor().max(0.0);
            return ((self.share_below(x + reach) - self.share_below(x.next_down() - reach)) / (2.0 * reach + 1.0))
                .ln();
        }
        if self.is_discrete() {
            return f64::NEG_INFINITY;
        }
        if let Some(ln_density) = self.ln_density_opened(x) {
            return ln_density;
        }
        let (range, heights) = self.curve();
        let place = (range.fraction_of(x) * BINS as f64 - 0.5).max(0.0).min(BINS as f64 - 1.001);
        if range.contains(x) {
            Interval::new(heights[place as usize], heights[place as usize + 1]).at(place.fract()).ln()
        } else {
            f64::NEG_INFINITY
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if tail == Tail::Lower { self.share_below(x) } else { 1.0 - self.share_below(x) }
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        self.tail(tail, x).ln()
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        let rank = (if tail == Tail::Lower { p } else { 1.0 - p } * self.sorted.len() as f64 - 1e-9).ceil();
        self.sorted[(rank as usize).clamp(1, self.sorted.len()) - 1]
    }

    fn mean(&self) -> Option<f64> {
        self.moments[0]
    }

    fn variance(&self) -> Option<f64> {
        self.moments[1]
    }

    fn spread(&self) -> f64 {
        (self.quantile(Tail::Upper, 0.16) - self.quantile(Tail::Lower, 0.16)) / 2.0
    }

    /// Only the highest, since the lesser humps of a smoothed histogram are mostly noise.
    fn modes(&self) -> Vec<f64> {
        if let Some(heaviest) = self.atoms.iter().max_by(|a, b| a.ln_mass.total_cmp(&b.ln_mass)) {
            return vec![heaviest.at];
        }
        let [low, high] = self.piles();
        if low.or(high).is_some() {
            return vec![if low > high { self.support.low } else { self.support.high }];
        } else if self.is_skewed() {
            let places = Interval::new(0.02, 0.8).grid(78).map(|p| self.quantile(Tail::Lower, p));
            return places.max_by(|&a, &b| self.ln_density(a).total_cmp(&self.ln_density(b))).into_iter().collect();
        }
        let (range, heights) = self.curve();
        let highest = (0..BINS).fold(0, |best, bin| if heights[bin] > heights[best] { bin } else { best });
        vec![range.at(highest as f64 / (BINS - 1) as f64)]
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
