//! Keeping only the rows that meet a condition, such as age ≥ 18 or ward = North.

use super::column::{folded, number};
use crate::text::read;
use crate::text::write::quoted;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering::{self, Equal, Greater, Less};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    Is,
    IsNot,
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Relation {
    /// With its sign, and the outcomes of a comparison that meet it.
    pub const ALL: [(Self, &str, &[Ordering]); 6] = [
        (Self::Is, "=", &[Equal]),
        (Self::IsNot, "≠", &[Less, Greater]),
        (Self::Below, "<", &[Less]),
        (Self::AtMost, "≤", &[Less, Equal]),
        (Self::Above, ">", &[Greater]),
        (Self::AtLeast, "≥", &[Greater, Equal]),
    ];

    pub fn is_ordered(self) -> bool {
        !matches!(self, Self::Is | Self::IsNot)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub column: usize,
    pub relation: Relation,
    pub value: String,
}

/// Whether a cell meets the condition.
pub(super) type Test = Box<dyn Fn(&str) -> Result<bool, String>>;

/// Whether text starts as 2024-09-03 does, so that its order as text is its order in time.
fn is_iso_date(text: &str) -> bool {
    text.len() >= 7
        && text.bytes().zip("0000-00".bytes()).all(|(own, form)| own == form || (form == b'0' && own.is_ascii_digit()))
}

impl Filter {
    /// A missing value meets no condition on numbers.
    pub(super) fn test(&self, is_numeric: bool, decimal_comma: bool) -> Result<Test, String> {
        let (meets, name) = (Relation::ALL[self.relation as usize].2, folded(&self.value));
        let bound =
            number(self.value.trim(), decimal_comma).map(|it| it.0).or_else(|_| read::typed(&self.value, false));
        Ok(match bound {
            _ if name.is_empty() => return Err("Give the filter a value, or remove it.".into()),
            Ok(bound) if is_numeric => Box::new(move |cell| match number(cell, decimal_comma) {
                _ if crate::text::values::is_missing(cell) => Ok(false),
                read => Ok(meets.contains(&read?.0.total_cmp(&bound))),
            }),
            _ if !self.relation.is_ordered() => Box::new(move |cell| {
                let is_same = cell.eq_ignore_ascii_case(&name)
                    || ((!cell.is_ascii() || cell.contains("  ") || cell.ends_with('.')) && folded(cell) == name);
                Ok(meets.contains(if is_same { &Equal } else { &Less }))
            }),
            _ if is_iso_date(&name) => {
                Box::new(move |cell| match cell.get(..name.len()).filter(|_| is_iso_date(cell)) {
                    Some(start) => Ok(meets.contains(&start.cmp(&name))),
                    None if crate::text::values::is_missing(cell) => Ok(false),
                    None => Err(format!("{} is not a date like {name}.", quoted(cell))),
                })
            }
            Err(error) if is_numeric => return Err(format!("In the filter, {error}")),
            _ => {
                return Err(
                    "Only numbers, and dates like 2024-09-03, are above or below one another. Use = or ≠.".into()
                );
            }
        })
    }
}
