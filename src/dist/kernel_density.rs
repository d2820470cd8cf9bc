//! A Gaussian kernel estimate of a density, from a histogram that is reflected at its ends.

use crate::math::Interval;

const BINS: usize = 240;
/// In bandwidths. Beyond this the kernel is taken as 0.
const KERNEL_REACH: f64 = 3.5;

pub struct SmoothHistogram {
    range: Interval,
    /// The density at the middle of each bin.
    heights: Vec<f64>,
}

impl SmoothHistogram {
    pub fn new(share_below: impl Fn(f64) -> f64, range: Interval, bandwidth: f64) -> Self {
        let width = (range.width() / BINS as f64).max(1e-250);
        let share_before = |bin: usize| share_below(range.low + bin as f64 * width);
        let raw: Vec<f64> = (0..BINS).map(|bin| (share_before(bin + 1) - share_before(bin)) / width).collect();
        let reach = ((KERNEL_REACH * bandwidth / width) as usize).min(BINS - 1);
        let kernel = |step: usize| {
            let z = (step as f64 - reach as f64) * width / bandwidth;
            (-0.5 * z.powi(2)).exp()
        };
        let weights: Vec<f64> = (0..=2 * reach).map(kernel).collect();
        let total: f64 = weights.iter().sum();
        // The histogram, with `reach` bins mirrored at each end.
        let before = raw[..reach].iter().rev();
        let after = raw[BINS - reach..].iter().rev();
        let padded: Vec<f64> = before.chain(&raw).chain(after).copied().collect();
        let smoothed =
            |window: &[f64]| weights.iter().zip(window).map(|(weight, height)| weight * height).sum::<f64>() / total;
        Self { range, heights: padded.windows(weights.len()).map(smoothed).collect() }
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
