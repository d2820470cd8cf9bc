//! Reading a prior's text, and checking it against the limits.

use super::{FAMILIES, Formula, Prior, UNIFORM};
use crate::math::Interval;
use crate::text::foreign::{self, Place};
use crate::text::rule::{MOST_MAGNITUDE, Rule};
use crate::text::{read, write};
use std::rc::Rc;

const MOST_COMPONENTS: usize = 20;
const MOST_POINTS: usize = 2000;

/// Splits at the commas that are outside all brackets.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i64;
    text.split(move |character| {
        depth += i64::from(character == '(') - i64::from(character == ')');
        character == ',' && depth == 0
    })
}

fn pair<'a>(item: &'a str, form: &str) -> Result<(f64, &'a str), String> {
    let (first, second) = item
        .split_once(':')
        .ok_or_else(|| format!("Write each part as {form}, not {}.", write::quoted(item.trim())))?;
    Ok((read::plain(first)?, second))
}

fn points(inside: &str, form: &str) -> Result<Vec<(f64, f64)>, String> {
    let point = |item| pair(item, form).and_then(|(x, y)| Ok((x, read::plain(y)?)));
    items(inside).take(MOST_POINTS + 1).map(point).collect()
}

fn check_weights(weights: &mut dyn Iterator<Item = f64>) -> Result<(), String> {
    let rule = Rule::within(Interval::new(0.0, MOST_MAGNITUDE));
    let total = weights.map(|weight| rule.check("Each weight or height", weight)).sum::<Result<f64, _>>()?;
    if total > 0.0 { Ok(()) } else { Err("Some weight or height must be above 0.".into()) }
}

fn check_points(points: &[(f64, f64)]) -> Result<(), String> {
    if points.len() > MOST_POINTS {
        return Err("There are more points than the limit of 2000.".into());
    }
    points.iter().try_for_each(|point| Rule::PLACE.check("Each value", point.0).map(drop))?;
    check_weights(&mut points.iter().map(|point| point.1))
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
            let parts = inside.split(',').filter(|_| !inside.trim().is_empty()).take(9);
            return Ok(Self::Named(family, parts.map(read::plain).collect::<Result<_, _>>()?));
        }
        match name.as_str() {
            "discrete" => Ok(Self::Discrete(points(inside, "value:weight")?.into())),
            "drawn" => points(inside, "x:height").map(Self::drawn),
            "formula" => Formula::parse(inside).map(|formula| Self::Formula(Rc::new(formula))),
            _ if depth >= 4 => Err("Mixtures are nested deeper than the limit of 4.".into()),
            _ => {
                let part = |item| {
                    pair(item, "weight:prior").and_then(|(weight, text)| Ok((weight, Self::read(text, depth + 1)?)))
                };
                Self::Mix(items(inside).take(MOST_COMPONENTS + 1).map(part).collect::<Result<_, _>>()?).checked()
            }
        }
    }

    fn components(&self) -> usize {
        if let Self::Mix(parts) = self { parts.iter().map(|part| part.1.components()).sum() } else { 1 }
    }

    pub fn checked(self) -> Result<Self, String> {
        self.check().map(|()| self)
    }

    fn check(&self) -> Result<(), String> {
        match self {
            Self::Named(family, arguments) => {
                if arguments.len() != family.arguments.len() {
                    let count = write::count_of(family.arguments.len() as f64, "number", "numbers");
                    return Err(format!("{} takes {count}.", family.signature()));
                }
                for (argument, &value) in family.arguments.iter().zip(arguments) {
                    argument.rule.check(&format!("The prior’s {}", argument.name), value)?;
                }
                self.of(&UNIFORM).map_or(Ok(()), |[low, high]| {
                    Rule::ladder(1e-15, 2e15).check("Its width, high − low,", high - low).map(drop)
                })
            }
            Self::Drawn(points) if points.len() < 2 => Err("A drawn prior needs at least two points.".into()),
            Self::Drawn(points) if !points.is_sorted_by(|a, b| a.0 < b.0) => {
                Err("Give each x once. For a step, put two close together.".into())
            }
            Self::Discrete(points) | Self::Drawn(points) => check_points(points),
            Self::Mix(_) if self.components() > MOST_COMPONENTS => {
                Err("The mixture has more components than the limit of 20.".into())
            }
            Self::Mix(parts) => {
                parts.iter().try_for_each(|part| part.1.check())?;
                check_weights(&mut parts.iter().map(|part| part.0))
            }
            Self::Formula(_) => Ok(()),
        }
    }
}
