//! Numbers as people type them.

use super::write::quoted;

/// A number in a link: a `literal`, or a fraction of two, such as 1/6.
pub fn plain(text: &str) -> Result<f64, String> {
    let Some((above, below)) = text.split_once('/') else { return literal(text) };
    match (literal(above), literal(below)) {
        (Ok(above), Ok(below)) if below.is_finite() && (above / below).is_finite() => Ok(above / below + 0.0),
        _ => Err(format!("{} is not a number.", quoted(text.trim()))),
    }
}

/// Digits with a decimal point and an optional exponent, or `inf`. Data are read so, since 3/4 there may be a date.
pub(super) fn literal(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let parsed = text.parse::<f64>().or_else(|_| text.replace(['−', '–'], "-").parse()).ok();
    match parsed {
        // Adding zero turns −0 into 0.
        Some(value) if !value.is_nan() => Ok(value + 0.0),
        _ if text.is_empty() => Err("A number is missing.".into()),
        _ => Err(format!("{} is not a number.", quoted(text))),
    }
}

/// Whether `mark` could be separating thousands, as in 1,234 or 12.345.678.
pub fn could_group(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '−', '+']).split(mark);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = groups.next().is_some_and(|g| (1..=3).contains(&g.len()) && digits(g) && !g.starts_with('0'));
    leads && text.contains(mark) && groups.all(|group| group.len() == 3 && digits(group))
}

/// Rewrites grouped digits and a decimal comma as a plain number. A lone comma is a decimal comma.
pub fn with_decimal_point(text: &str) -> String {
    let Some(last) = text.rfind([',', '.']) else { return text.to_owned() };
    let (whole, fraction) = (&text[..last], &text[last + 1..]);
    let (mark, other) = if text[last..].starts_with(',') { (',', '.') } else { ('.', ',') };
    if whole.contains(mark) && could_group(text, mark) {
        text.replace(mark, "")
    } else if could_group(whole, other) {
        format!("{}.{fraction}", whole.replace(other, ""))
    } else {
        format!("{whole}.{fraction}")
    }
}

pub fn ambiguous(text: &str, mark: char) -> String {
    let (thousands, decimal) = (text.replace(mark, ""), text.replace(mark, "."));
    let decimal = decimal.trim_end_matches('0').trim_end_matches('.');
    format!("{} could mean {thousands} or {decimal}. Type one of those.", quoted(text))
}

/// A number in a field: also 3,26 and 241 945 and 1/3 and 1 in 500 and 95% and $255,000. `whole` says that a count is expected.
pub fn typed(text: &str, whole: bool) -> Result<f64, String> {
    let text = text.trim();
    let not_a_number = |_| format!("{} is not a number.", quoted(text));
    if let Some(percent) = text.strip_suffix('%') {
        return Ok(super::write::tidy(decimal(percent.trim(), false).map_err(not_a_number)? / 100.0));
    }
    if let Some(number) = with_power_of_ten(text) {
        return Ok(number);
    } else if let Some(sum) = text.strip_prefix(['$', '€', '£']) {
        // No price has three decimals.
        return decimal(sum.trim(), true);
    }
    match text.split_once('/').or_else(|| text.split_once(" in ")) {
        Some((above, below)) => match decimal(above.trim(), false)? / decimal(below.trim(), text.contains(" in "))? {
            ratio if ratio.is_finite() => Ok(ratio),
            _ => Err(not_a_number(String::new())),
        },
        None => decimal(text, whole),
    }
}

/// 4×10⁻⁵, as the page writes it, or 3.2 x 10^-4.
fn with_power_of_ten(text: &str) -> Option<f64> {
    let (digits, power) = text.split_once(['×', 'x', '*', '·'])?;
    let power = power.trim().strip_prefix("10")?.trim_start();
    let lowered = |raised: char| Some(b"0123456789-"["⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().position(|own| own == raised)?] as char);
    let exponent: String = match power.strip_prefix('^') {
        Some(exponent) => exponent.trim_matches(['(', ')', ' ']).into(),
        None => power.chars().map(lowered).collect::<Option<_>>()?,
    };
    literal(&format!("{}e{exponent}", digits.trim().replace(',', "."))).ok()
}

fn decimal(text: &str, whole: bool) -> Result<f64, String> {
    let spaced = text.replace(['\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'], " ");
    let before_mark = spaced.split([',', '.']).next().unwrap_or("");
    let joined = if could_group(before_mark, ' ') { spaced.replace(' ', "") } else { spaced };
    let lone_group = |mark: char| could_group(&joined, mark) && joined.matches(mark).count() == 1;
    if lone_group(',') {
        return if whole { literal(&joined.replace(',', "")) } else { Err(ambiguous(text, ',')) };
    }
    if whole && lone_group('.') {
        return Err(ambiguous(text, '.'));
    }
    literal(&with_decimal_point(&joined).replace('∞', "inf")).or_else(|_| literal(text))
}

/// A number in a table, whose column has shown which mark is its decimal one. The other may group thousands.
pub fn in_column(text: &str, decimal_commas: bool) -> Result<f64, String> {
    let (decimal, group) = if decimal_commas { (',', '.') } else { ('.', ',') };
    if let Some(number) =
        text.parse::<f64>().ok().filter(|number| number.is_finite() && !(decimal_commas && text.contains('.')))
    {
        return Ok(number + 0.0);
    }
    let spaced = text.trim().trim_start_matches('\'').replace(['\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'], " ");
    let (whole, fraction) = spaced.split_at(spaced.find(decimal).unwrap_or(spaced.len()));
    let whole = [group, ' ']
        .into_iter()
        .find(|&mark| could_group(whole, mark))
        .map_or(whole.to_owned(), |mark| whole.replace(mark, ""));
    literal(&(whole + &fraction.replacen(',', ".", 1)))
        .ok()
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("{} is not a number.", quoted(text)))
}
