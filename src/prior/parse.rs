//! Reading a prior's text, and checking it against the limits.

use super::{FAMILIES, Family, Formula, Prior, UNIFORM};
use crate::math::Interval;
use crate::text::foreign::{self, Place};
use crate::text::rule::{MOST_MAGNITUDE, Rule};
use crate::text::{read, write};
use std::rc::Rc;

const MOST_COMPONENTS: usize = 20;
const MOST_POINTS: usize = 2000;
const MOST_NESTING: usize = 4;
/// More than any family takes, so the rest need not be read.
const MOST_ARGUMENTS: usize = 9;

/// Splits at the commas that are outside all brackets.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i64;
    text.split(move |character| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        character == ',' && depth == 0
    })
}

/// The number before a colon, and the text after it. `form` shows the user what was expected.
fn pair<'a>(item: &'a str, form: &str) -> Result<(f64, &'a str), String> {
    let (first, second) = item
        .split_once(':')
        .ok_or_else(|| format!("Write each part as {form}, not {}.", write::quoted(item.trim())))?;
    Ok((read::plain(first)?, second))
}

fn arguments(inside: &str) -> Result<Vec<f64>, String> {
    if inside.trim().is_empty() {
        return Ok(Vec::new());
    }
    inside.split(',').take(MOST_ARGUMENTS).map(read::plain).collect()
}

fn points(inside: &str, form: &str) -> Result<Vec<(f64, f64)>, String> {
    let mut points = Vec::new();
    for item in items(inside).take(MOST_POINTS + 1) {
        let (x, y) = pair(item, form)?;
        points.push((x, read::plain(y)?));
    }
    Ok(points)
}

fn check_arguments(family: &Family, arguments: &[f64]) -> Result<(), String> {
    if arguments.len() != family.arguments.len() {
        let count = write::count_of(family.arguments.len() as f64, "number", "numbers");
        return Err(format!("{} takes {count}.", family.signature()));
    }
    for (argument, &value) in family.arguments.iter().zip(arguments) {
        argument.rule.check(&format!("The prior’s {}", argument.name), value)?;
    }
    if *family == UNIFORM
        && let [low, high] = arguments
    {
        Rule::ladder(1e-15, 2e15).check("Its width, high − low,", high - low)?;
    }
    Ok(())
}

fn check_weights(weights: &mut dyn Iterator<Item = f64>) -> Result<(), String> {
    let rule = Rule::within(Interval::new(0.0, MOST_MAGNITUDE));
    let mut total = 0.0;
    for weight in weights {
        total += rule.check("Each weight or height", weight)?;
    }
    if total > 0.0 { Ok(()) } else { Err("Some weight or height must be above 0.".into()) }
}

fn check_points(points: &[(f64, f64)]) -> Result<(), String> {
    if points.len() > MOST_POINTS {
        return Err("There are more points than the limit of 2000.".into());
    }
    for &(value, _) in points {
        Rule::PLACE.check("Each value", value)?;
    }
    check_weights(&mut points.iter().map(|&(_, weight)| weight))
}

impl Prior {
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::read(text, 0)?.checked()
    }

    fn read(text: &str, depth: usize) -> Result<Self, String> {
        let (name, rest) = text.split_once('(').unwrap_or((text, ")"));
        let name = name.trim().to_ascii_lowercase();
        let names: Vec<&str> =
            FAMILIES.iter().map(|family| family.name).chain(["discrete", "drawn", "mix", "formula"]).collect();
        if !names.contains(&name.as_str()) {
            return Err(foreign::unavailable(&name, "prior", foreign::distribution(&name, Place::Prior), &names));
        }
        let inside =
            rest.trim_end().strip_suffix(')').ok_or_else(|| format!("The closing bracket of {name}(…) is missing."))?;
        if let Some(family) = FAMILIES.iter().find(|family| family.name == name) {
            return Ok(Self::Named(family, arguments(inside)?));
        }
        match name.as_str() {
            "discrete" => Ok(Self::Discrete(points(inside, "value:weight")?.into())),
            "drawn" => points(inside, "x:height").map(Self::drawn),
            "formula" => Formula::parse(inside).map(|formula| Self::Formula(Rc::new(formula))),
            _ => Self::read_mixture(inside, depth),
        }
    }

    /// `depth` is the number of mixtures that this one lies within.
    fn read_mixture(inside: &str, depth: usize) -> Result<Self, String> {
        if depth >= MOST_NESTING {
            return Err("Mixtures are nested deeper than the limit of 4.".into());
        }
        let mut parts = Vec::new();
        for item in items(inside).take(MOST_COMPONENTS + 1) {
            let (weight, text) = pair(item, "weight:prior")?;
            parts.push((weight, Self::read(text, depth + 1)?));
        }
        Self::Mix(parts).checked()
    }

    fn components(&self) -> usize {
        if let Self::Mix(parts) = self { parts.iter().map(|(_, part)| part.components()).sum() } else { 1 }
    }

    pub fn checked(self) -> Result<Self, String> {
        self.check()?;
        Ok(self)
    }

    fn check(&self) -> Result<(), String> {
        match self {
            Self::Named(family, arguments) => check_arguments(family, arguments),
            Self::Drawn(points) if points.len() < 2 => Err("A drawn prior needs at least two points.".into()),
            Self::Drawn(points) if !points.is_sorted_by(|(x, _), (next_x, _)| x < next_x) => {
                Err("Give each x once. For a step, put two close together.".into())
            }
            Self::Discrete(points) | Self::Drawn(points) => check_points(points),
            Self::Mix(_) if self.components() > MOST_COMPONENTS => {
                Err("The mixture has more components than the limit of 20.".into())
            }
            Self::Mix(parts) => {
                for (_, part) in parts {
                    part.check()?;
                }
                check_weights(&mut parts.iter().map(|&(weight, _)| weight))
            }
            Self::Formula(_) => Ok(()),
        }
    }
}
