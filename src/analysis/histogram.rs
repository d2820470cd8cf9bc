//! The values in effect, counted into bins.

use super::{Analysis, Cache, Study};
use crate::key::Value;
use crate::math::Interval;
use crate::text::write::round_significant;
use std::rc::Rc;

pub struct Histogram {
    /// The middle of each bin that holds any, and how many.
    pub bins: Vec<(f64, f64)>,
    pub width: f64,
    pub is_whole: bool,
}

impl Histogram {
    /// Bins have round widths. Their edges are round too, or lie between whole numbers.
    fn of(values: &[f64]) -> Self {
        let (span, is_whole) = (Interval::spanning(values.iter().copied()), values.iter().all(|it| *it == it.floor()));
        let wanted =
            (span.width() / (1.5 * (values.len() as f64).sqrt()).clamp(12.0, 40.0)).max(span.middle().abs() * 1e-12);
        let power = 10_f64.powf(wanted.log10().floor());
        let round =
            [1.0, 2.0, 5.0, 10.0].map(|it| round_significant(it * power, 1)).into_iter().find(|&it| it >= wanted);
        let width = round.filter(|&it| it > 1e-290).unwrap_or(1.0).max(if is_whole { 1.0 } else { 0.0 });
        let origin = (span.low / width).floor() * width - if is_whole { 0.5 } else { 0.0 };
        let mut counts = [0.0; 43];
        values.iter().for_each(|value| counts[(((value - origin) / width + 1e-9) as usize).min(42)] += 1.0);
        let bins = (0..)
            .zip(counts)
            .filter(|bin| bin.1 > 0.0)
            .map(|(bin, count)| (origin + (f64::from(bin) + 0.5) * width, count));
        Self { bins: bins.collect(), width, is_whole }
    }
}

pub(super) fn study(analysis: &Analysis, cache: &Cache) -> Study {
    let data = &analysis.data;
    let Some((all, seen)) = data.values.clone().zip(data.seen().filter(|it| !it.is_empty())) else {
        return Study::None;
    };
    Study::Histogram(cache.histogram.get((Value::Numbers(all), seen.len()), || Rc::new(Histogram::of(seen))))
}
