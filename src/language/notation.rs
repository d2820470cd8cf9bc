//! Names and statements as a textbook sets them, in the notation of `figure::mathml`.

use super::{Relation, Statement};
use crate::prior::Prior;
use crate::text::expression::{self, Function, Item, Operator};
use crate::text::{num, quote, write};

const GREEK: &str = "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau φphi ψpsi ωomega";

/// "mu" is μ, "beta1" is β₁, and "beta_age" is β[age]. Other names stay as they are.
pub fn symbol(name: &str) -> String {
    let (stem, rest) = name.split_at(name.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(name.len()));
    let Some(letter) = GREEK.split(' ').find_map(|entry| entry.strip_suffix(stem).filter(|it| it.chars().count() == 1))
    else {
        return name.into();
    };
    let lowered: Option<String> =
        rest.trim_start_matches('_').chars().map(|it| char::from_u32(0x2080 + it.to_digit(10)?)).collect();
    match (lowered, rest.strip_prefix('_')) {
        (Some(digits), _) => format!("{letter}{digits}"),
        (None, Some(words)) => format!("{letter}[{}]", words.replace('_', " ")),
        (None, None) => format!("{letter}{rest}"),
    }
}

fn named(name: &str, index: Option<&str>) -> String {
    let name = quote("name", &symbol(name));
    index.map_or(name.clone(), |index| format!("{name}_{{{}}}", quote("text", index)))
}

/// Text, and how tightly it holds together: a sum is 0, a product 1, a power 2 and anything whole 3.
pub(super) type Written = (String, u8);

pub(super) fn within((text, binding): &Written, least: u8) -> String {
    if *binding >= least { text.clone() } else { format!("({text})") }
}

/// Brackets and fractions nest the formula, which is read by recursion, so a very long one is set as it was typed.
fn formula(argument: &super::Argument, text: &str) -> String {
    if argument.expression.len() > 120 {
        return quote("text", &text[argument.span.clone()]);
    }
    let step = |item: &Item, _, it: Vec<Written>| {
        Ok::<_, ()>(match item {
            Item::Number(number) => (num(*number), 3),
            Item::Name(name, index) => (named(name, index.as_deref()), 3),
            Item::One(Function::Negative) => (format!("−{}", within(&it[0], 1)), 0),
            Item::One(Function::Sqrt) => (format!("\\sqrt{{{}}}", it[0].0), 3),
            Item::Two(Operator::Plus) => (format!("{} + {}", it[0].0, it[1].0), 0),
            Item::Two(Operator::Minus) => (format!("{} − {}", it[0].0, within(&it[1], 1)), 0),
            Item::Two(Operator::Times) => (format!("{} · {}", within(&it[0], 1), within(&it[1], 1)), 1),
            Item::Two(Operator::Over) => (format!("\\frac{{{}}}{{{}}}", it[0].0, it[1].0), 2),
            Item::Two(Operator::Power) => (format!("{{{}}}^{{{}}}", within(&it[0], 3), it[1].0), 2),
            _ => (call(item.function_name().unwrap_or(""), it.into_iter().map(|it| it.0)), 3),
        })
    };
    expression::fold(&argument.expression, step).unwrap_or_default().0
}

fn call(name: &str, arguments: impl Iterator<Item = String>) -> String {
    let inside = arguments.collect::<Vec<_>>().join(", ");
    if inside.is_empty() { quote("text", name) } else { format!("{}({inside})", quote("text", name)) }
}

/// `text` is the whole model's, and `colour` is the command for the right side.
pub fn line(statement: &Statement, text: &str, colour: &str) -> String {
    let (left, mut arguments) =
        (named(&statement.name, statement.index.as_deref()), statement.arguments.iter().map(|it| formula(it, text)));
    match &statement.relation {
        Relation::Drawn(law) => {
            let name =
                law.family().map_or(write::capitalised(&law.name().replace('_', " ")), |family| family.label.into());
            let name = statement.shape.as_ref().map_or(name, Prior::title);
            format!("{left} ∼ \\{colour}{{{}}}", call(&name, arguments))
        }
        Relation::Defined(inverse) => {
            let link = inverse.as_ref().map(|it| if *it == Item::InvLogit { "logit" } else { "log" });
            format!(
                "{} = {}",
                link.map_or(left.clone(), |link| call(link, [left].into_iter())),
                arguments.next().unwrap_or_default()
            )
        }
    }
}
