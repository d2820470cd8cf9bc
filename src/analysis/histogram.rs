//! The values in effect, counted into bins.

use super::{Analysis, Cache, Study};
use crate::key::Value;
use crate::math::Interval;
use crate::text::write::round_significant;
use std::rc::Rc;

/// At most 40 are asked for. The rest make room for round edges.
const MOST_BINS: usize = 43;

pub struct Histogram {
    /// The middle of each bin that holds any, and how many.
    pub bins: Vec<(f64, f64)>,
    pub width: f64,
    pub is_whole: bool,
}

impl Histogram {
    /// Bins have round widths. Their edges are round too, or lie between whole numbers.
    fn of(values: &[f64]) -> Self {
        let span = Interval::spanning(values.iter().copied());
        let is_whole = values.iter().all(|value| *value == value.floor());
        let wanted_bins = (1.5 * (values.len() as f64).sqrt()).clamp(12.0, 40.0);
        let least_width = (span.width() / wanted_bins).max(span.middle().abs() * 1e-12);
        let width = round_width(least_width).max(if is_whole { 1.0 } else { 0.0 });
        let origin = (span.low / width).floor() * width - if is_whole { 0.5 } else { 0.0 };
        let mut counts = [0.0; MOST_BINS];
        for value in values {
            let bin = ((value - origin) / width + 1e-9) as usize;
            counts[bin.min(MOST_BINS - 1)] += 1.0;
        }
        let filled = counts.into_iter().enumerate().filter(|&(_, count)| count > 0.0);
        let bins = filled.map(|(bin, count)| (origin + (bin as f64 + 0.5) * width, count)).collect();
        Self { bins, width, is_whole }
    }
}

/// The first of 1, 2 and 5 times a power of ten that reaches `least`. Values that are all 0 get a width of 1.
fn round_width(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let widths = [1.0, 2.0, 5.0, 10.0].map(|multiple| round_significant(multiple * power, 1));
    widths.into_iter().find(|&width| width >= least).filter(|&width| width > 1e-290).unwrap_or(1.0)
}

pub(super) fn study(analysis: &Analysis, cache: &Cache) -> Study {
    let data = &analysis.data;
    let Some((all, seen)) = data.values.clone().zip(data.seen().filter(|seen| !seen.is_empty())) else {
        return Study::None;
    };
    Study::Histogram(cache.histogram.get((Value::Numbers(all), seen.len()), || Rc::new(Histogram::of(seen))))
}
