//! Round tick values and their text. plotters' own stop at five decimals and can overlap.

use crate::figure::{Axis, Scale, round_up};
use crate::math::Interval;
use crate::text::write;
use std::f64::consts::LN_10;

pub struct Tick {
    pub at: f64,
    pub text: String,
}

fn multiples(range: Interval, step: f64) -> impl Iterator<Item = f64> {
    let first = (range.low / step - 1e-9).ceil();
    let values = (0..60).map(move |index| write::round_to((first + f64::from(index)) * step, step));
    values.take_while(move |&value| value <= range.high + 1e-9 * step)
}

fn linear_ticks(range: Interval, step: f64) -> Vec<Tick> {
    multiples(range, step).map(|at| Tick { at, text: write::on_grid(at, step) }).collect()
}

/// `range` and `step` are in decades.
fn log_ticks(range: Interval, step: f64) -> Vec<Tick> {
    let factors: &[f64] = match step {
        ..0.4 => &[1.0, 2.0, 5.0],
        ..0.9 => &[1.0, 3.0],
        _ => &[1.0],
    };
    let decades = multiples(Interval::new(range.low - 1.0, range.high), step.max(1.0));
    let places = decades.flat_map(|decade| factors.iter().map(move |factor| decade + factor.log10()));
    places.filter(|&at| range.padded(1e-9).contains(at)).map(|at| Tick { at, text: power_of_ten(at) }).collect()
}

/// To one digit, even beyond the range of a double.
fn power_of_ten(exponent: f64) -> String {
    if exponent.abs() < 300.0 {
        write::brief(write::round_significant(10_f64.powf(exponent), 1), 1)
    } else {
        write::from_ln(exponent * LN_10).replace("1.00×", "")
    }
}

fn spaced(axis: &Axis, step: f64) -> Vec<Tick> {
    match axis.scale {
        Scale::Log => log_ticks(axis.range, step),
        Scale::Whole => linear_ticks(axis.range, step.max(1.0)),
        Scale::Linear | Scale::Hidden => linear_ticks(axis.range, step),
    }
}

/// The closest ticks on an axis `length` long that give each label the `room` it asks for.
pub fn choose(axis: &Axis, length: f64, room: &dyn Fn(&str) -> f64) -> Vec<Tick> {
    if axis.scale == Scale::Hidden {
        return Vec::new();
    }
    let per_pixel = axis.range.width() / length;
    let mut step = round_up((room("0") * per_pixel).max(axis.range.width() / 13.0));
    let mut ticks = spaced(axis, step);
    let is_crowded = |pair: &[Tick]| {
        let distance = (pair[1].at - pair[0].at) / per_pixel;
        distance < room(&pair[0].text).midpoint(room(&pair[1].text))
    };
    for _ in 0..6 {
        if !ticks.windows(2).any(is_crowded) {
            break;
        }
        step = round_up(1.5 * step);
        ticks = spaced(axis, step);
    }
    ticks
}
