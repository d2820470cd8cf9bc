//! A prior as the user states it.

mod density;
mod elicit;
mod families;
mod fit;
mod formula;
mod parse;
mod sketch;

pub use density::explain;
pub use families::*;
pub use formula::Formula;
pub use sketch::{height_at, painted};

use crate::math::Interval;
use crate::text::{num, write};
use std::rc::Rc;

/// Longer than these, a mixture or a formula is shown as f(θ).
const MOST_PARTS_SHOWN: usize = 4;
const LONGEST_FORMULA_SHOWN: usize = 40;

/// (value, weight) or (x, height) pairs.
pub type Points = Rc<[(f64, f64)]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Prior {
    Named(&'static Family, Vec<f64>),
    /// In the user's order. A value that comes twice has both weights.
    Discrete(Points),
    /// Ascending, joined by straight lines, and zero outside.
    Drawn(Points),
    /// Each part with its weight.
    Mix(Vec<(f64, Prior)>),
    Formula(Rc<Formula>),
}

impl Prior {
    pub fn named(family: &'static Family, arguments: &[f64]) -> Self {
        Self::Named(family, arguments.to_vec())
    }

    pub fn drawn(mut points: Vec<(f64, f64)>) -> Self {
        points.sort_by(|(x, _), (other_x, _)| x.total_cmp(other_x));
        Self::Drawn(points.into())
    }

    /// The family that suits a parameter with this range.
    pub fn usual_family(range: Interval) -> &'static Family {
        match range {
            Interval::UNIT => &BETA,
            Interval::POSITIVE => &GAMMA,
            _ => &NORMAL,
        }
    }

    pub fn family(&self) -> Option<&'static Family> {
        if let Self::Named(family, _) = self { Some(family) } else { None }
    }

    /// Whether it, or any part of it, is about a mean and an sd together.
    pub fn is_joint(&self) -> bool {
        if let Self::Mix(parts) = self {
            parts.iter().any(|(_, part)| part.is_joint())
        } else {
            self.family().is_some_and(Family::is_joint)
        }
    }

    pub fn arguments(&self) -> &[f64] {
        if let Self::Named(_, arguments) = self { arguments } else { &[] }
    }

    /// The arguments, if this prior is of `family`.
    pub fn of<const N: usize>(&self, family: &Family) -> Option<[f64; N]> {
        if self.family() == Some(family) { self.arguments().try_into().ok() } else { None }
    }

    /// The shape and rate of a gamma prior, or of an exponential one, which is Gamma(1, rate).
    pub fn as_gamma(&self) -> Option<[f64; 2]> {
        self.of(&GAMMA).or_else(|| self.of(&EXPONENTIAL).map(|[rate]| [1.0, rate]))
    }

    /// Whether it is a beta or a gamma with an argument of 0, such as Haldane's `beta(0,0)`.
    pub fn is_improper_limit(&self) -> bool {
        self.of::<2>(&BETA).or(self.of(&GAMMA)).is_some_and(|arguments| arguments.contains(&0.0))
    }

    /// The word that it starts with in a link.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Named(family, _) => family.name,
            Self::Discrete(_) => "discrete",
            Self::Drawn(_) => "drawn",
            Self::Mix(_) => "mix",
            Self::Formula(_) => "formula",
        }
    }

    /// Without the rounding error that arithmetic leaves in the last digits of its numbers.
    pub fn tidied(&self) -> Self {
        match self {
            Self::Named(family, arguments) => Self::Named(family, arguments.iter().copied().map(write::tidy).collect()),
            Self::Mix(parts) => {
                Self::Mix(parts.iter().map(|(weight, part)| (write::tidy(*weight), part.tidied())).collect())
            }
            _ => self.clone(),
        }
    }

    /// As written in a link: `beta(9,5)`.
    pub fn text(&self) -> String {
        let inside: Vec<String> = match self {
            Self::Named(_, arguments) => vec![write::exact_list(arguments, ",")],
            Self::Discrete(points) | Self::Drawn(points) => {
                points.iter().map(|&(x, y)| write::exact_list(&[x, y], ":")).collect()
            }
            Self::Mix(parts) => {
                parts.iter().map(|(weight, part)| format!("{}:{}", write::exact(*weight), part.text())).collect()
            }
            Self::Formula(formula) => vec![formula.text.clone()],
        };
        bracketed(self.kind(), &inside.join(","))
    }

    /// As shown to people: "Beta(9, 5)".
    pub fn title(&self) -> String {
        let Self::Named(family, arguments) = self else {
            return if let Self::Mix(_) = self { "Mixture".into() } else { write::capitalised(self.kind()) };
        };
        let spread = (family.dist)(arguments).map_or(0.0, |dist| dist.spread());
        let shown = |&value: &f64| {
            let exact = write::given(value);
            let short = write::resolved_brief(value, spread.min(value.abs() / 10.0).max(spread * 1e-3));
            if exact.chars().count() <= 7 { exact } else { short }
        };
        bracketed(family.label, &arguments.iter().map(shown).collect::<Vec<_>>().join(", "))
    }

    /// Its mean and its variance as formulas in its arguments, where they are ones that a course derives.
    pub fn moment_formulas(&self) -> Option<[String; 2]> {
        if self.is_improper_limit() {
            return None;
        }
        let templates = match self.kind() {
            "beta" => [r"\frac{#0}{#0 + #1}", r"\frac{#0 · #1}{(#0 + #1)^2 (#0 + #1 + 1)}"],
            "gamma" => [r"\frac{#0}{#1}", r"\frac{#0}{#1^2}"],
            "normal" => ["", "#1^2"],
            _ => return None,
        };
        Some(templates.map(|template| filled(template, "", self.arguments(), num)))
    }

    /// The density of `symbol` up to a constant, in the notation of `mathml`.
    pub fn notation(&self, symbol: &str) -> String {
        match self {
            Self::Named(family, arguments) => filled(family.kernel, symbol, arguments, num),
            Self::Mix(parts) if parts.len() <= MOST_PARTS_SHOWN => {
                let terms: Vec<String> = parts
                    .iter()
                    .map(|(weight, part)| format!("{} \\text{{ {}}}", num(*weight), part.title()))
                    .collect();
                format!("({})", terms.join(" + "))
            }
            // The parser lets no brace into a formula, so it cannot end the text early.
            Self::Formula(formula) if formula.text.len() <= LONGEST_FORMULA_SHOWN => {
                format!("(\\text{{{}}})", formula.text)
            }
            _ => format!("f({symbol})"),
        }
    }
}

/// A template with `symbol` for `@`, and the arguments for `#0`, `#1`, ….
pub fn filled(template: &str, symbol: &str, arguments: &[f64], write: fn(f64) -> String) -> String {
    let mut text = template.to_owned();
    for (index, &value) in arguments.iter().enumerate() {
        text = text.replace(&format!("#{index}"), &write(value));
    }
    text.replace('@', symbol)
}

fn bracketed(name: &str, inside: &str) -> String {
    if inside.is_empty() { name.to_owned() } else { format!("{name}({inside})") }
}
