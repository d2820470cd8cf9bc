//! Keeping only the rows that meet a condition, such as age ≥ 18 or ward = North.

use super::column::{folded, number};
use crate::text::read;
use crate::text::values::is_missing;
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

/// In these tests, `meets` holds the outcomes of a comparison that pass. A missing value passes none on numbers.
fn test_of_numbers(meets: &'static [Ordering], bound: f64, decimal_comma: bool) -> Test {
    Box::new(move |cell| {
        if is_missing(cell) {
            return Ok(false);
        }
        let (value, _) = number(cell, decimal_comma)?;
        Ok(meets.contains(&value.total_cmp(&bound)))
    })
}

fn test_of_names(meets: &'static [Ordering], name: String) -> Test {
    Box::new(move |cell| {
        // Folding is slow, and is needed only where it could change more than the case.
        let needs_folding = || !cell.is_ascii() || cell.contains("  ") || cell.ends_with('.');
        let is_same = cell.eq_ignore_ascii_case(&name) || (needs_folding() && folded(cell) == name);
        Ok(meets.contains(if is_same { &Equal } else { &Less }))
    })
}

fn test_of_dates(meets: &'static [Ordering], date: String) -> Test {
    Box::new(move |cell| match cell.get(..date.len()) {
        Some(start) if is_iso_date(cell) => Ok(meets.contains(&start.cmp(&date))),
        _ if is_missing(cell) => Ok(false),
        _ => Err(format!("{} is not a date like {date}.", quoted(cell))),
    })
}

impl Filter {
    pub(super) fn test(&self, is_numeric: bool, decimal_comma: bool) -> Result<Test, String> {
        let (_, _, meets) = Relation::ALL[self.relation as usize];
        let text = folded(&self.value);
        if text.is_empty() {
            return Err("Give the filter a value, or remove it.".into());
        }
        let bound = match number(self.value.trim(), decimal_comma) {
            Ok((value, _)) => Ok(value),
            Err(_) => read::typed(&self.value, false),
        };
        match bound {
            Ok(bound) if is_numeric => Ok(test_of_numbers(meets, bound, decimal_comma)),
            _ if !self.relation.is_ordered() => Ok(test_of_names(meets, text)),
            _ if is_iso_date(&text) => Ok(test_of_dates(meets, text)),
            Err(error) if is_numeric => Err(format!("In the filter, {error}")),
            _ => Err("Only numbers, and dates like 2024-09-03, are above or below one another. Use = or ≠.".into()),
        }
    }
}
