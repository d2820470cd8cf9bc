//! Round tick values and their text. plotters' own stop at five decimals and can overlap.

use crate::figure::{Axis, Scale, round_up};
use crate::math::Interval;
use crate::text::write;
use std::f64::consts::LN_10;

pub type Tick = (f64, String);

fn multiples(range: Interval, step: f64) -> impl Iterator<Item = f64> {
    let first = (range.low / step - 1e-9).ceil();
    let values = (0..60).map(move |index| write::round_to((first + f64::from(index)) * step, step));
    values.take_while(move |&value| value <= range.high + 1e-9 * step)
}

fn spaced(axis: &Axis, step: f64) -> Vec<Tick> {
    let range = axis.range;
    if axis.scale != Scale::Log {
        let step = if axis.scale == Scale::Whole { step.max(1.0) } else { step };
        return multiples(range, step).map(|value| (value, write::on_grid(value, step))).collect();
    }
    let factors: &[f64] = match step {
        ..0.4 => &[1.0, 2.0, 5.0],
        ..0.9 => &[1.0, 3.0],
        _ => &[1.0],
    };
    let decades = multiples(Interval::new(range.low - 1.0, range.high), step.max(1.0));
    let places = decades.flat_map(|decade| factors.iter().map(move |factor| decade + factor.log10()));
    let text = |place: f64| match place.abs() < 300.0 {
        true => write::brief(write::round_significant(10_f64.powf(place), 1), 1),
        false => write::from_ln(place * LN_10).replace("1.00×", ""),
    };
    places.filter(|&place| range.padded(1e-9).contains(place)).map(|place| (place, text(place))).collect()
}

/// The closest ticks on an axis `length` long that give each label the `room` it asks for.
pub fn choose(axis: &Axis, length: f64, room: &dyn Fn(&str) -> f64) -> Vec<Tick> {
    if axis.scale == Scale::Hidden {
        return Vec::new();
    }
    let per_pixel = axis.range.width() / length;
    let mut step = round_up((room("0") * per_pixel).max(axis.range.width() / 13.0));
    let mut ticks = spaced(axis, step);
    for _ in 0..6 {
        let crowded = |pair: &[Tick]| (pair[1].0 - pair[0].0) / per_pixel < room(&pair[0].1).midpoint(room(&pair[1].1));
        if !ticks.windows(2).any(crowded) {
            break;
        }
        step = round_up(1.5 * step);
        ticks = spaced(axis, step);
    }
    ticks
}
