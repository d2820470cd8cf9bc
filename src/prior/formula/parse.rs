//! A formula's text to its steps.

use super::Step;
use crate::text::expression::{FUNCTIONS, Fault, Item, Parser};
use crate::text::foreign::{self, Place};
use crate::text::write;
use std::f64::consts::{E, PI};

const MOST_CHARACTERS: usize = 1000;
const UNKNOWN: [&str; 7] = ["x", "θ", "theta", "μ", "mu", "λ", "lambda"];

fn step((item, at): (Item, usize)) -> Result<Step, Fault> {
    let functions = FUNCTIONS.into_iter().filter(|it| matches!(it.1, Item::One(_) | Item::Two(_)));
    let functions: Vec<&str> = functions.map(|function| function.0).collect();
    let name = match &item {
        Item::Number(number) => return Ok(Step::Number(*number)),
        Item::One(function) => return Ok(Step::One(*function)),
        Item::Two(operator) => return Ok(Step::Two(*operator)),
        Item::Name(name, Some(_)) => return Err(Fault("This does not belong".into(), at + name.len())),
        Item::Name(name, None) => name.as_str(),
        _ => item.function_name().unwrap_or(""),
    };
    match name {
        "pi" | "π" => Ok(Step::Number(PI)),
        "e" => Ok(Step::Number(E)),
        _ if UNKNOWN.contains(&name) => Ok(Step::Unknown),
        _ if functions.contains(&name) => Err(Fault("“(” is missing".into(), at + name.len())),
        _ if name.chars().count() < 3 => {
            Err(Fault(format!("{} is unknown. A formula has only x and numbers in it.", write::quoted(name)), at))
        }
        _ => Err(Fault(foreign::unavailable(name, "function", foreign::function(name, Place::Prior), &functions), at)),
    }
}

fn steps(text: &str) -> Result<Vec<Step>, Fault> {
    let mut parser = Parser::new(text, 0);
    let steps = parser.expression()?.into_iter().map(step).collect::<Result<_, _>>()?;
    match parser.rest {
        "" => Ok(steps),
        rest => parser.fail(if rest.starts_with(',') { "Write decimals with a point" } else { "This does not belong" }),
    }
}

/// The text as it is kept, and its steps.
pub fn parse(text: &str) -> Result<(String, Vec<Step>), String> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err("The formula is longer than the limit of 1000 characters.".into());
    }
    let text = text.trim().to_ascii_lowercase().replace(char::is_whitespace, " ");
    let steps = steps(&text).map_err(|Fault(cause, at)| {
        let count = text[..at].chars().count();
        let lead: String = text[..at].chars().skip(count.saturating_sub(12)).collect();
        let place = format!("character {}: {lead}▸{}", count + 1, text[at..].chars().take(8).collect::<String>());
        if cause.ends_with(['.', '?']) { format!("{cause} See {place}") } else { format!("{cause} at {place}") }
    })?;
    Ok((text, steps))
}
