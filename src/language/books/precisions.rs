//! The sd that a precision stands for, as plainly as it can be written.

use super::formula::Formula;
use super::{Line, Sign};
use crate::key::Frame;
use crate::text::write::round_significant;

/// The s of s², in any of its spellings.
fn root_of(square: &Formula, exponent: f64) -> Option<&Formula> {
    match (square.around("^").map(|sides| &sides[..]).or(square.arguments_of("pow")), square.around("*")) {
        (Some([base, power]), _) if power.value() == Some(exponent) => Some(base),
        (_, Some([first, second])) if first == second && exponent == 2.0 => Some(first),
        _ => None,
    }
}

/// The s of 1 / s².
fn written_sd(precision: &Formula) -> Option<&Formula> {
    let inverted = precision.around("/").filter(|[above, _]| above.value() == Some(1.0));
    root_of(precision, -2.0).or_else(|| root_of(&inverted?[1], 2.0))
}

fn line_of<'a>(name: &Formula, lines: &'a [Line]) -> Option<&'a Line> {
    lines.iter().find(|line| line.left == *name)
}

/// Whether it surely is, by its own form or by the line that it has.
fn is_positive(formula: &Formula, lines: &[Line], frame: &Frame) -> bool {
    let starts_at_zero = |ends: &[Formula]| ends.first().and_then(Formula::value).is_some_and(|low| low >= 0.0);
    if let Some(Line { sign: Sign::Drawn, right: Formula::Call(distribution, arguments), cut, .. }) =
        line_of(formula, lines)
    {
        return ["dgamma", "dexp", "dlnorm", "dbeta", "dweib", "dchisqr"].contains(&&**distribution)
            || (distribution == "dunif" && starts_at_zero(arguments))
            || matches!(cut, Some(Formula::Call(_, ends)) if starts_at_zero(ends));
    }
    match formula {
        Formula::Number(_) => true,
        Formula::Name(name, _) => {
            frame.column(name).is_some_and(|column| !column.values.iter().any(|&value| value < 0.0))
        }
        Formula::Call(function, _) => ["exp", "sqrt", "abs", "sd"].contains(&&**function),
        Formula::Binary("*" | "/" | "+", sides) => sides.iter().all(|side| is_positive(side, lines, frame)),
        _ => false,
    }
}

pub fn sd_of(precision: &Formula, lines: &[Line], frame: &Frame) -> Formula {
    let definition = line_of(precision, lines).filter(|line| line.sign == Sign::Defined).map(|line| &line.right);
    if let Some(sd) = written_sd(precision).or_else(|| written_sd(definition?)) {
        return if is_positive(sd, lines, frame) { sd.clone() } else { Formula::call("abs", [sd.clone()]) };
    }
    let sd = precision.value().map_or(f64::NAN, |precision| precision.sqrt().recip());
    let round = if sd.is_normal() { round_significant(sd, 6) } else { f64::NAN };
    if (round - sd).abs() < 1e-12 * sd {
        Formula::number(round)
    } else {
        Formula::number(1.0).with("/", &Formula::call("sqrt", [precision.clone()]))
    }
}
