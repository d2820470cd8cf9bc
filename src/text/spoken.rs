//! Numbers as a teacher says them aloud: to two digits, and to more only where two would hide the point.

use super::write::{self, brief, round_significant, round_to};
use std::f64::consts::LN_10;

pub fn number(x: f64) -> String {
    brief(round_significant(x, 2), 2)
}

/// The step to round to, so that numbers as large as `size` keep two digits, and those `apart` differ.
pub fn step(size: f64, apart: f64) -> f64 {
    let for_two_digits = size.abs() / 10.0;
    if apart > 0.0 { for_two_digits.min(apart).max(1e-15 * size.abs()) } else { for_two_digits }
}

/// Rounded to `step`, but with at least one digit of its own.
pub fn to_step(x: f64, step: f64) -> String {
    let unit = 10_f64.powf(step.log10().floor());
    if unit.is_normal() && x.is_finite() { write::to_error(x, unit) } else { number(x) }
}

/// To two digits, or as many as tell it from a number that is `apart` away.
pub fn apart(x: f64, apart: f64) -> String {
    to_step(x, step(x, apart))
}

/// A share as a percentage, to a `step` that is a share too. Only the whole reads 100%.
pub fn percent(share: f64, step: f64) -> String {
    let rest = 1.0 - share;
    let step = if rest > 0.0 { step.min(rest.max(1e-14)) } else { step };
    format!("{}%", to_step(100.0 * share, (100.0 * step).min(1.0)))
}

/// A positive number from its log.
pub fn from_ln(ln_x: f64) -> String {
    if ln_x.abs() < 700.0 { number(ln_x.exp()) } else { write::from_ln(ln_x) }
}

/// A probability from its log and the log of its complement. Only certainty reads 100%.
pub fn chance(ln_inside: f64, ln_outside: f64) -> String {
    let is_ordinary = ln_inside > -6.0 * LN_10 && ln_outside > -4.0 * LN_10;
    if is_ordinary && ln_outside > -2.0 * LN_10 {
        format!("{}%", number(100.0 * ln_inside.exp()))
    } else if is_ordinary {
        format!("{}%", brief(round_to(100.0 * ln_inside.exp(), 100.0 * ln_outside.exp()), 4))
    } else if !(ln_inside + ln_outside).is_finite() {
        write::chance(ln_inside, ln_outside)
    } else if ln_inside < ln_outside {
        from_ln(ln_inside)
    } else {
        "over 99.99%".into()
    }
}

pub fn share(share: f64) -> String {
    let share = share.clamp(0.0, 1.0);
    chance(share.ln(), (1.0 - share).ln())
}
