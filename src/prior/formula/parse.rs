//! A formula's text to its steps.

use super::Step;
use crate::text::expression::{FUNCTIONS, Fault, Item, Parser, Summary};
use crate::text::foreign::{self, Place};
use crate::text::write;
use std::f64::consts::{E, PI};

const MOST_CHARACTERS: usize = 1000;
const NAMES_OF_THE_UNKNOWN: [&str; 7] = ["x", "θ", "theta", "μ", "mu", "λ", "lambda"];
/// How many characters a message quotes before the place of a fault, and after it.
const QUOTED_BEFORE: usize = 12;
const QUOTED_AFTER: usize = 8;

/// The functions that a formula may call.
fn function_names() -> Vec<&'static str> {
    let allowed = FUNCTIONS.into_iter().filter(|(_, item)| matches!(item, Item::One(_) | Item::Two(_)));
    allowed.map(|(name, _)| name).collect()
}

/// `at` is where the item starts in the text.
fn step(item: &Item, at: usize) -> Result<Step, Fault> {
    match item {
        Item::Number(number) => Ok(Step::Number(*number)),
        Item::One(function) => Ok(Step::One(*function)),
        Item::Two(operator) => Ok(Step::Two(*operator)),
        Item::Name(name, Some(_)) => Err(Fault("This does not belong".into(), at + name.len())),
        Item::Name(name, None) => named_step(name, at),
        Item::Summary(Summary::Min | Summary::Max) => Err(Fault("This takes two values, as in max(x, 0)".into(), at)),
        Item::Summary(_) => Err(Fault("A formula has no data to sum up".into(), at)),
        Item::Compare(_) => Err(Fault("A formula has no comparisons. Cut it off with min or max".into(), at)),
        _ => named_step(item.function_name().unwrap_or(""), at),
    }
}

fn named_step(name: &str, at: usize) -> Result<Step, Fault> {
    let functions = function_names();
    match name {
        "pi" | "π" => Ok(Step::Number(PI)),
        "e" => Ok(Step::Number(E)),
        _ if NAMES_OF_THE_UNKNOWN.contains(&name) => Ok(Step::Unknown),
        _ if functions.contains(&name) => Err(Fault("“(” is missing".into(), at + name.len())),
        _ if name.chars().count() < 3 => {
            Err(Fault(format!("{} is unknown. A formula has only x and numbers in it.", write::quoted(name)), at))
        }
        _ => Err(Fault(foreign::unavailable(name, "function", foreign::function(name, Place::Prior), &functions), at)),
    }
}

fn steps(text: &str) -> Result<Vec<Step>, Fault> {
    let mut parser = Parser::new(text, 0);
    let steps = parser.expression()?.into_iter().map(|(item, at)| step(&item, at)).collect::<Result<_, _>>()?;
    match parser.rest {
        "" => Ok(steps),
        rest => parser.fail(if rest.starts_with(',') { "Write decimals with a point" } else { "This does not belong" }),
    }
}

/// The cause of a fault, with the text around its place.
fn message(text: &str, Fault(cause, at): Fault) -> String {
    let count = text[..at].chars().count();
    let before: String = text[..at].chars().skip(count.saturating_sub(QUOTED_BEFORE)).collect();
    let after: String = text[at..].chars().take(QUOTED_AFTER).collect();
    let place = format!("character {}: {before}▸{after}", count + 1);
    if cause.ends_with(['.', '?']) { format!("{cause} See {place}") } else { format!("{cause} at {place}") }
}

/// The text as it is kept, and its steps.
pub fn parse(text: &str) -> Result<(String, Vec<Step>), String> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err("The formula is longer than the limit of 1000 characters.".into());
    }
    let text = text.trim().to_ascii_lowercase().replace(char::is_whitespace, " ");
    let steps = steps(&text).map_err(|fault| message(&text, fault))?;
    Ok((text, steps))
}
