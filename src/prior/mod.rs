//! A prior as the user states it, its text form, and the distribution it stands for.

mod families;

pub use families::{Argument, BETA, FAMILIES, FLAT, Family, NORMAL};

use crate::dist::Shared;
use crate::math::Interval;
use crate::text::{self, read, write};

#[derive(Clone, Debug)]
pub struct Prior {
    pub family: &'static Family,
    pub arguments: Vec<f64>,
}

impl Prior {
    pub fn named(family: &'static Family, arguments: &[f64]) -> Self {
        Self { family, arguments: arguments.to_vec() }
    }

    /// The family that suits a parameter with this range.
    pub fn usual_family(range: Interval) -> &'static Family {
        if range == Interval::UNIT { &BETA } else { &NORMAL }
    }

    /// The arguments, if this prior is of `family`.
    pub fn of<const N: usize>(&self, family: &Family) -> Option<[f64; N]> {
        (self.family.name == family.name).then(|| self.arguments.as_slice().try_into().ok()).flatten()
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, rest) = text.split_once('(').unwrap_or((text, ")"));
        let name = name.trim().to_ascii_lowercase();
        let Some(family) = FAMILIES.iter().find(|family| family.name == name) else {
            let names: Vec<&str> = FAMILIES.iter().map(|family| family.name).collect();
            let (quoted, nearest) = (write::quoted(&name), text::nearest(&name, &names));
            return Err(format!(
                "{quoted} is not a prior. Did you mean {nearest}? The priors are {}.",
                write::listing(&names, "and")
            ));
        };
        let Some(inside) = rest.trim_end().strip_suffix(')') else {
            return Err(format!("The closing bracket is missing: write {}.", family.signature()));
        };
        let parts = inside.split(',').filter(|_| !inside.trim().is_empty());
        Self { family, arguments: parts.map(read::plain).collect::<Result<_, _>>()? }.checked()
    }

    pub fn checked(self) -> Result<Self, String> {
        let expected = self.family.arguments;
        if self.arguments.len() != expected.len() {
            let count = write::count_of(expected.len() as f64, "number", "numbers");
            return Err(format!("{} takes {count}.", self.family.signature()));
        }
        for (argument, &value) in expected.iter().zip(&self.arguments) {
            argument.rule.check(&format!("The prior’s {}", argument.name), value)?;
        }
        Ok(self)
    }

    /// Without the dust that arithmetic leaves on its arguments.
    pub fn tidied(mut self) -> Self {
        self.arguments.iter_mut().for_each(|argument| *argument = write::tidy(*argument));
        self
    }

    /// As written in a link: `beta(9,5)`.
    pub fn text(&self) -> String {
        bracketed(self.family.name, &write::exact_list(&self.arguments, ","))
    }

    /// As shown to people: "Beta(9, 5)".
    pub fn title(&self) -> String {
        let spread = self.dist(Interval::REAL).map_or(0.0, |dist| dist.spread());
        let shown = |&value: &f64| {
            let exact = write::given(value);
            let short = write::resolved_brief(value, spread.min(value.abs() / 10.0).max(spread * 1e-3));
            if exact.chars().count() <= 7 { exact } else { short }
        };
        bracketed(self.family.label, &self.arguments.iter().map(shown).collect::<Vec<_>>().join(", "))
    }

    /// The distribution on a parameter with this range, or `None` where the prior is improper.
    pub fn dist(&self, range: Interval) -> Option<Shared> {
        (self.family.dist)(&self.arguments, range)
    }
}

fn bracketed(name: &str, inside: &str) -> String {
    if inside.is_empty() { name.to_owned() } else { format!("{name}({inside})") }
}
