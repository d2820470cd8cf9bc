//! A formula of R or JAGS as a tree, and as our text.

use std::fmt;

#[derive(Clone, PartialEq)]
pub enum Formula {
    /// As it was typed.
    Number(String),
    /// With what stands in square brackets after it.
    Name(String, Vec<Formula>),
    Call(String, Vec<Formula>),
    Negative(Box<Formula>),
    Binary(&'static str, Box<[Formula; 2]>),
    /// As in `x[]` and `T(0, )`.
    Blank,
}

/// The signs of each level, the loosest first.
pub const LEVELS: [&[&str]; 6] =
    [&["="], &["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/"], &[":"], &["^"]];
pub const POWER: usize = 5;
/// That of a sum, so that it is in brackets wherever a reader might hesitate.
const NEGATIVE: usize = 2;

/// In our names, a point comes only before a letter.
pub fn spelt(name: &str) -> String {
    let stays = |at: usize| name[at + 1..].starts_with(char::is_alphabetic);
    name.char_indices().map(|(at, character)| if character == '.' && !stays(at) { '_' } else { character }).collect()
}

impl Formula {
    pub fn number(value: f64) -> Self {
        Self::Number(crate::text::write::exact(value))
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.into(), Vec::new())
    }

    pub fn call(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(function.into(), arguments.into())
    }

    pub fn with(&self, sign: &'static str, other: &Self) -> Self {
        Self::Binary(sign, Box::new([self.clone(), other.clone()]))
    }

    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Negative(inner) => Some(-inner.value()?),
            _ => None,
        }
    }

    pub fn bare_name(&self) -> Option<&str> {
        match self {
            Self::Name(name, indices) if indices.is_empty() => Some(name),
            _ => None,
        }
    }

    /// Its two sides, where it has this sign between them.
    pub fn around(&self, wanted: &str) -> Option<&[Self; 2]> {
        match self {
            Self::Binary(sign, sides) if *sign == wanted => Some(sides),
            _ => None,
        }
    }

    /// The arguments, where it is a call of this function.
    pub fn arguments_of(&self, wanted: &str) -> Option<&[Self]> {
        match self {
            Self::Call(function, arguments) if function == wanted => Some(arguments),
            _ => None,
        }
    }

    /// Itself and all that is inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let inside = match self {
            Self::Name(_, inside) | Self::Call(_, inside) => inside,
            Self::Negative(inner) => std::slice::from_ref(&**inner),
            Self::Binary(_, sides) => &sides[..],
            Self::Number(_) | Self::Blank => &[],
        };
        [self].into_iter().chain(inside.iter().flat_map(Self::parts)).collect()
    }

    /// With `change` applied to each of the formulas that it is directly made of.
    pub fn map<E>(&self, change: &mut dyn FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        Ok(match self {
            Self::Name(name, indices) => {
                Self::Name(name.clone(), indices.iter().map(change).collect::<Result<_, _>>()?)
            }
            Self::Call(name, inside) => Self::Call(name.clone(), inside.iter().map(change).collect::<Result<_, _>>()?),
            Self::Negative(inner) => Self::Negative(Box::new(change(inner)?)),
            Self::Binary(sign, sides) => Self::Binary(sign, Box::new([change(&sides[0])?, change(&sides[1])?])),
            Self::Number(_) | Self::Blank => self.clone(),
        })
    }

    /// With `new` wherever the bare name `old` stands.
    pub fn replacing(&self, old: &str, new: &Self) -> Self {
        if self.bare_name() == Some(old) {
            return new.clone();
        }
        let Ok(replaced) = self.map::<std::convert::Infallible>(&mut |part| Ok(part.replacing(old, new)));
        replaced
    }

    fn level(&self) -> usize {
        match self {
            Self::Binary(sign, _) => LEVELS.iter().position(|signs| signs.contains(sign)).unwrap_or(0),
            Self::Negative(_) => NEGATIVE,
            _ => LEVELS.len(),
        }
    }

    /// In brackets, unless it holds together at least this tightly.
    fn within(&self, least: usize) -> String {
        if self.level() >= least { self.to_string() } else { format!("({self})") }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let listed = |all: &[Self]| all.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        let level = self.level();
        match self {
            Self::Number(digits) => write!(out, "{digits}"),
            Self::Name(name, indices) if indices.is_empty() => write!(out, "{}", spelt(name)),
            Self::Name(name, indices) => write!(out, "{}[{}]", spelt(name), listed(indices)),
            Self::Call(function, arguments) => write!(out, "{function}({})", listed(arguments)),
            Self::Negative(inner) => write!(out, "-{}", inner.within(level + 1)),
            Self::Binary("^", sides) => write!(out, "{}^{}", sides[0].within(level + 1), sides[1].within(level + 1)),
            Self::Binary(sign, sides) => {
                write!(out, "{} {sign} {}", sides[0].within(level.max(NEGATIVE)), sides[1].within(level + 1))
            }
            Self::Blank => Ok(()),
        }
    }
}
