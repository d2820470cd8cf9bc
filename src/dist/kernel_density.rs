//! A smooth estimate of a density, from a histogram that is reflected at its ends.
//!
//! Around each bin, a normal curve is fitted to the draws under a Gaussian kernel (Hjort and Jones, 1996). That is right
//! for a normal density at any bandwidth, so the kernel can be wide enough to leave no lumps, and flatten no peak.

use crate::math::Interval;

const BINS: usize = 240;
/// In bandwidths. Beyond this the kernel is taken as 0.
const KERNEL_REACH: f64 = 4.5;
/// Each local variance is drawn towards the kernel's as if by this many draws, so that a lone draw makes no spike.
const PRIOR_DRAWS: f64 = 4.0;
/// Times 1 / √n. Draws seldom stray further from a curve that was fitted to them and has the right shape.
const USUAL_GAP: f64 = 1.0;
/// A stretch with no draws may be given as much probability as this many would have.
const MOST_INVENTED: f64 = 12.0;
const MOST_NARROWINGS: usize = 6;

pub struct SmoothHistogram {
    range: Interval,
    /// The density at the middle of each bin.
    heights: Vec<f64>,
}

impl SmoothHistogram {
    /// The draws are worth `count` independent ones. The kernel is narrowed until the curve is as near to them as chance
    /// allows, so that separate humps stay apart.
    pub fn new(share_below: impl Fn(f64) -> f64, range: Interval, widest: f64, count: f64) -> Self {
        let width = (range.width() / BINS as f64).max(1e-250);
        let before: Vec<f64> = (0..=BINS).map(|bin| share_below(range.low + bin as f64 * width)).collect();
        let mut bandwidth = widest;
        let mut curve = Self::with_bandwidth(&before, range, bandwidth, count);
        for _ in 0..MOST_NARROWINGS {
            if curve.greatest_gap(&before) < USUAL_GAP / count.sqrt()
                && curve.most_invented(&before) < MOST_INVENTED / count
            {
                break;
            }
            bandwidth *= 0.6;
            curve = Self::with_bandwidth(&before, range, bandwidth, count);
        }
        curve
    }

    /// Between its distribution function and the shares `before` each bin.
    fn greatest_gap(&self, before: &[f64]) -> f64 {
        let mut own = before[0];
        let gap = |(height, share): (&f64, &f64)| {
            own += height * self.range.width() / BINS as f64;
            (own - share).abs()
        };
        self.heights.iter().zip(&before[1..]).map(gap).fold(0.0, f64::max)
    }

    /// The most probability that it gives to a stretch of empty bins.
    fn most_invented(&self, before: &[f64]) -> f64 {
        let mut in_stretch = 0.0;
        let so_far = |(height, ends): (&f64, &[f64])| {
            in_stretch = if ends[0] == ends[1] { in_stretch + height * self.range.width() / BINS as f64 } else { 0.0 };
            in_stretch
        };
        self.heights.iter().zip(before.windows(2)).map(so_far).fold(0.0, f64::max)
    }

    fn with_bandwidth(before: &[f64], range: Interval, bandwidth: f64, count: f64) -> Self {
        let width = (range.width() / BINS as f64).max(1e-250);
        let shares: Vec<f64> = before.windows(2).map(|ends| ends[1] - ends[0]).collect();
        // From here on, lengths are in bins.
        let sd = (bandwidth / width).clamp(0.5, BINS as f64 / KERNEL_REACH);
        let reach = ((KERNEL_REACH * sd) as usize).min(BINS - 1);
        let offsets = || (0..=2 * reach).map(|step| step as f64 - reach as f64);
        let kernel: Vec<f64> = offsets().map(|offset| (-0.5 * (offset / sd).powi(2)).exp()).collect();
        let mirrored_before = shares[..reach].iter().rev();
        let mirrored_after = shares[BINS - reach..].iter().rev();
        let padded: Vec<f64> = mirrored_before.chain(&shares).chain(mirrored_after).copied().collect();
        let height = |window: &[f64]| {
            let [mut mass, mut first, mut second] = [0.0; 3];
            for ((offset, weight), share) in offsets().zip(&kernel).zip(window) {
                mass += weight * share;
                first += weight * share * offset;
                second += weight * share * offset * offset;
            }
            if mass <= 0.0 {
                return 0.0;
            }
            let mean = first / mass;
            let own = (second / mass - mean * mean).max(0.0) + 1.0 / 12.0;
            let variance = (mass * count * own + PRIOR_DRAWS * sd * sd) / (mass * count + PRIOR_DRAWS);
            mass * (-0.5 * mean * mean / variance).exp() / variance.sqrt()
        };
        let mut heights: Vec<f64> = padded.windows(kernel.len()).map(height).collect();
        let scale = (before[BINS] - before[0]) / (width * heights.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
        for height in &mut heights {
            *height *= scale;
        }
        Self { range, heights }
    }

    /// The density is linear between the middles of the bins.
    pub fn ln_density(&self, x: f64) -> f64 {
        if !self.range.contains(x) {
            return f64::NEG_INFINITY;
        }
        let place = (self.range.fraction_of(x) * BINS as f64 - 0.5).max(0.0).min(BINS as f64 - 1.001);
        let bin = place as usize;
        Interval::new(self.heights[bin], self.heights[bin + 1]).at(place.fract()).ln()
    }

    pub fn mode(&self) -> f64 {
        let highest = (0..BINS).fold(0, |best, bin| if self.heights[bin] > self.heights[best] { bin } else { best });
        self.range.at(highest as f64 / (BINS - 1) as f64)
    }
}
