//! Numbers as text: exactly for links, and with the digits that matter for people.

use crate::math::Interval;
use std::f64::consts::LN_10;

/// The shortest text that reads back as exactly `x`.
pub fn exact(x: f64) -> String {
    if x == 0.0 {
        "0".into()
    } else if (1e-6..1e16).contains(&x.abs()) {
        format!("{x}")
    } else {
        format!("{x:e}")
    }
}

/// For a field: a simple fraction such as 2/7 where the decimal has no end, and never too long to read.
pub fn as_typed(x: f64) -> String {
    const MOST_CHARACTERS: usize = 10;
    let in_full = exact(x);
    if in_full.len() <= MOST_CHARACTERS {
        return in_full;
    }
    let is_denominator = |whole: &f64| ((x * whole).round() / whole - x).abs() <= 4.0 * f64::EPSILON;
    if let Some(denominator) = (2..=100).map(f64::from).find(is_denominator)
        && x.abs() > 0.001
        && exact(tidy(x)).len() > MOST_CHARACTERS
    {
        return format!("{}/{denominator}", (x * denominator).round());
    }
    exact(round_significant(x, 6.max(power_of_ten(x) + 3)))
}

/// For a field, as people speak of a chance: "1 in 1000", "95%" or "2/7". A weight over 1 is no chance.
pub fn as_chance(x: f64) -> String {
    let typed = as_typed(x);
    let one_in = tidy(1.0 / x);
    if x > 1.0 || typed.contains(['/', 'e']) {
        typed
    } else if x < 0.01 && one_in.fract() == 0.0 {
        format!("1 in {}", exact(one_in))
    } else {
        format!("{}%", as_typed(tidy(100.0 * x)))
    }
}

pub fn exact_list(values: &[f64], separator: &str) -> String {
    values.iter().map(|&value| exact(value)).collect::<Vec<_>>().join(separator)
}

/// A little further from zero, so that a tie rounds up even where arithmetic has left it just short.
/// Past 12 digits the nudge itself would show.
fn past_tie(x: f64, digits: i32) -> f64 {
    if digits <= 12 && x.abs() < 1e308 { x * (1.0 + 2e-14) } else { x }
}

/// Ties round away from zero.
pub fn round_significant(x: f64, digits: i32) -> f64 {
    let x = past_tie(x, digits);
    // A whole number over an exact power of ten is rounded once, as it would be on reading its digits.
    let decimals = digits - 1 - x.abs().log10().floor().clamp(-99.0, 99.0) as i32;
    let unit = 10_f64.powi(decimals);
    let scaled = x * unit;
    let is_far_from_tie = (scaled - scaled.round()).abs() < 0.49;
    if (1..13).contains(&digits) && (0..20).contains(&decimals) && is_far_from_tie {
        return scaled.round() / unit;
    }
    format!("{x:.*e}", digits.clamp(1, 17) as usize - 1).parse().unwrap_or(x)
}

/// Rounded to the largest power of ten that is no more than `step`.
pub fn round_to(x: f64, step: f64) -> f64 {
    let digits = power_of_ten(x) - power_of_ten(step) + 1;
    if digits > 0 {
        return round_significant(x, digits);
    }
    let unit = 10_f64.powi(power_of_ten(step).max(-300));
    // Adding zero turns −0 into 0.
    tidy(past_tie(x / unit, 1).round() * unit) + 0.0
}

/// Without the rounding error of binary arithmetic: 3.26 + 11 reads 14.26, not 14.259999999999998.
pub fn tidy(x: f64) -> f64 {
    let rounded = round_significant(x, 14);
    if (rounded - x).abs() <= 2.0 * f64::EPSILON * x.abs() { rounded } else { x }
}

fn power_of_ten(x: f64) -> i32 {
    if x == 0.0 { 0 } else { (x.abs().log10() + 1e-12).floor().clamp(-330.0, 330.0) as i32 }
}

/// Of a digit or a minus sign.
fn superscript(character: char) -> char {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    character.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])
}

fn times_ten_to(mantissa: &str, exponent: &str) -> String {
    let raised: String = exponent.chars().map(superscript).collect();
    if mantissa == "1" { format!("10{raised}") } else { format!("{mantissa}×10{raised}") }
}

/// Thin gaps between thousands mean the same in every country; a comma does not.
fn grouped(plain: &str) -> String {
    let whole = plain.find('.').unwrap_or(plain.len());
    let mut text = String::new();
    for (index, digit) in plain.char_indices() {
        if whole > 4 && index > 0 && index < whole && (whole - index).is_multiple_of(3) {
            text.push('\u{202f}');
        }
        text.push(digit);
    }
    text
}

fn without_trailing_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

#[derive(Clone, Copy)]
enum TrailingZeros {
    Kept,
    Dropped,
}

impl TrailingZeros {
    fn apply(self, text: &str) -> &str {
        match self {
            Self::Kept => text,
            Self::Dropped => without_trailing_zeros(text),
        }
    }
}

/// The digits of `mantissa` × 10^`power`, which is `magnitude` rounded, with the point in its place.
/// `power` is at least −4.
fn positional(magnitude: f64, mantissa: &str, power: i32) -> String {
    let whole_digits = power.max(0) as usize + 1;
    let leading_zeros = (-power).max(0) as usize;
    let mut text = mantissa.replace('.', "");
    text.insert_str(0, &"0000"[..leading_zeros]);
    if text.len() > whole_digits {
        text.insert(whole_digits, '.');
    } else if text.len() < whole_digits {
        text = format!("{:.0}", past_tie(magnitude, power + 1).round());
    }
    text
}

fn styled(x: f64, digits: i32, zeros: TrailingZeros) -> String {
    let sign = if x < 0.0 { "−" } else { "" };
    if x == 0.0 {
        return "0".into();
    }
    if x.is_nan() {
        return "NaN".into();
    }
    if x.is_infinite() {
        return format!("{sign}∞");
    }
    let digits = digits.clamp(1, 17);
    let scientific = format!("{:.*e}", digits as usize - 1, past_tie(x.abs(), digits));
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let power: i32 = exponent.parse().unwrap_or(0);
    let mantissa_length = without_trailing_zeros(mantissa).len() as i32;
    if power < -4 || power >= 6.max(mantissa_length + 2) {
        return format!("{sign}{}", times_ten_to(zeros.apply(mantissa), exponent));
    }
    let plain = positional(x.abs(), mantissa, power);
    [sign, &grouped(zeros.apply(&plain))].concat()
}

/// With this many significant digits, and never fewer than its whole part has.
pub fn significant(x: f64, digits: i32) -> String {
    styled(x, digits, TrailingZeros::Kept)
}

/// As `significant`, less trailing zeros.
pub fn brief(x: f64, digits: i32) -> String {
    styled(x, digits, TrailingZeros::Dropped)
}

/// A multiple of `step`, with as many decimals as the step has.
pub fn on_grid(x: f64, step: f64) -> String {
    significant(x, power_of_ten(x) - power_of_ten(step) + 1)
}

/// A number that someone chose, such as a count or a prior's parameter.
pub fn given(x: f64) -> String {
    brief(x, 12)
}

/// With at least three digits, and enough to tell apart values that are `spread` apart.
pub fn resolved(x: f64, spread: f64) -> String {
    significant(x, digits_to_resolve(x, spread))
}

/// As `resolved`, less trailing zeros.
pub fn resolved_brief(x: f64, spread: f64) -> String {
    brief(x, digits_to_resolve(x, spread))
}

fn digits_to_resolve(x: f64, spread: f64) -> i32 {
    if spread > 0.0 { (power_of_ten(x) - power_of_ten(spread) + 2).clamp(3, 16) } else { 3 }
}

/// One end of an interval, with the digits that tell it from the other.
pub fn end_of(interval: Interval, end: f64) -> String {
    if interval.width() == 0.0 || end == end.round() { given(end) } else { resolved(end, interval.width()) }
}

pub fn interval(interval: Interval) -> String {
    format!("[{}, {}]", end_of(interval, interval.low), end_of(interval, interval.high))
}

/// A positive number from its log, however far past the range of a double.
pub fn from_ln(ln_x: f64) -> String {
    if ln_x.abs() < 700.0 || !ln_x.is_finite() {
        return significant(ln_x.exp(), 3);
    }
    let decades = ln_x / LN_10;
    // A huge log has no digits left for a mantissa.
    if decades.abs() >= 1e9 {
        return format!("10^({})", brief(round_significant(decades, 3), 3));
    }
    // Rounding 9.996 up carries into the exponent.
    let power = (decades + 0.000_217).floor();
    times_ten_to(&significant(10_f64.powf(decades - power), 3), &exact(power))
}

/// A share that someone chose: 0.025 reads 2.5%.
pub fn given_percent(share: f64) -> String {
    format!("{}%", brief(100.0 * share, 10))
}

/// A probability from its log and the log of its complement. Only certainty reads 100%.
pub fn chance(ln_inside: f64, ln_outside: f64) -> String {
    if ln_inside.is_nan() || ln_outside.is_nan() {
        "NaN".into()
    } else if ln_inside == f64::NEG_INFINITY {
        "0%".into()
    } else if ln_outside == f64::NEG_INFINITY {
        "100%".into()
    } else if ln_inside < -6.0 * LN_10 {
        from_ln(ln_inside)
    } else if ln_outside < -6.0 * LN_10 {
        "over 99.9999%".into()
    } else {
        format!("{}%", resolved(100.0 * ln_inside.exp(), 100.0 * ln_outside.exp()))
    }
}

pub fn percent(share: f64) -> String {
    let share = share.clamp(0.0, 1.0);
    chance(share.ln(), (1.0 - share).ln())
}

/// With no digits finer than the first of its `error`, but always with one of its own: 0.04 never reads 0.
pub fn to_error(x: f64, error: f64) -> String {
    let step = round_significant(error, 1);
    if !(step > 0.0 && step.is_finite()) {
        significant(x, 3)
    } else if power_of_ten(x) < power_of_ten(step) {
        significant(round_significant(x, 1), 1)
    } else {
        on_grid(round_to(x, step), step)
    }
}

/// "4.4 ± 0.1".
pub fn with_error(x: f64, error: f64) -> String {
    format!("{} ± {}", to_error(x, error), brief(round_significant(error, 1), 1))
}

/// Odds from their log: "3.20 to 1", or "1 to 3.20".
pub fn odds(ln_odds: f64) -> String {
    let larger = if ln_odds.abs() < 1e-12 { "1".into() } else { from_ln(ln_odds.abs()) };
    if ln_odds >= 0.0 { format!("{larger} to 1") } else { format!("1 to {larger}") }
}

/// "1 trial", "10 trials".
pub fn count_of(count: f64, one: &str, many: &str) -> String {
    format!("{} {}", given(count), if count == 1.0 { one } else { many })
}

/// "a, b or c", with `last` as the last joint.
pub fn listing<T: AsRef<str>>(items: &[T], last: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Someone's text, cut short enough to quote in a message.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(30).collect();
    format!("“{start}{}”", if start.len() < text.len() { "…" } else { "" })
}

pub fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
