//! Reading one cell: the spelling and unit of a number, or of a name.

use crate::text::read;
use crate::text::write::quoted;

const CURRENCIES: [char; 9] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪'];
const UNITS: &str = "% $ € £ ¥ kr CHF USD EUR GBP mm cm m km in ft mg g kg lb lbs ms s min h ml mL l L °C °F";
const TOO_LONG_FOR_NUMBER: usize = 60;
/// How far Unicode's full-width forms lie above their ASCII characters.
const FULL_WIDTH_OFFSET: u32 = 0xFEE0;

/// A number's text without its currency or unit, and that unit.
fn without_unit(cell: &str) -> (String, &str) {
    // A quiz gives 7.00 / 10. A date has no spaces there.
    if let Some((mark, most)) = cell.split_once(" / ")
        && most.parse::<u32>().is_ok()
    {
        return (mark.to_owned(), &cell[cell.len() - most.len() - 2..]);
    }
    // Accounts put a loss in brackets.
    let bracketed = cell.strip_suffix(')').and_then(|rest| rest.strip_prefix('('));
    let loss = bracketed.filter(|amount| amount.contains(CURRENCIES));
    let after_minus = loss.or(cell.strip_prefix(['-', '−']));
    let sign = if after_minus.is_some() { "-" } else { "" };
    let rest = after_minus.unwrap_or(cell);
    let (number, unit) = match rest.strip_prefix(CURRENCIES) {
        Some(number) => (number, &rest[..rest.len() - number.len()]),
        None => rest.split_at(rest.trim_end_matches(|c: char| !c.is_ascii_digit()).len()),
    };
    let unit = unit.trim();
    let is_currency = unit.starts_with(CURRENCIES) && unit.chars().count() == 1;
    if is_currency || UNITS.split(' ').any(|known| known == unit) {
        (format!("{sign}{}", number.trim()), unit)
    } else {
        (cell.to_owned(), "")
    }
}

/// The value, and its unit.
pub fn number(cell: &str, decimal_comma: bool) -> Result<(f64, &str), String> {
    read::in_column(cell, decimal_comma).map(|value| (value, "")).or_else(|error| {
        let (text, unit) = without_unit(cell);
        Ok((read::in_column(&text, decimal_comma).map_err(|_| error)?, unit))
    })
}

/// Under either decimal mark.
pub fn any_number(cell: &str) -> Option<f64> {
    let has_digit = cell.len() < TOO_LONG_FOR_NUMBER && cell.bytes().any(|byte| byte.is_ascii_digit());
    if !has_digit {
        return None;
    }
    let (value, _) = number(cell, false).or_else(|_| number(cell, true)).ok()?;
    Some(value)
}

pub fn is_number(cell: &str) -> bool {
    any_number(cell).is_some()
}

/// What one cell shows of the decimal mark.
pub enum Mark {
    /// Whether it is a comma.
    Certain(bool),
    /// This mark has three digits after it, so it may be either.
    Unclear(char),
}

pub fn mark_in(cell: &str) -> Option<Mark> {
    let mark = cell.chars().rfind(|c| [',', '.'].contains(c))?;
    if !is_number(cell) {
        return None;
    }
    let (digits, _) = without_unit(cell);
    if !read::could_group(&digits, mark) {
        Some(Mark::Certain(mark == ','))
    } else if cell.matches(mark).count() > 1 {
        // A mark that recurs parts thousands, so the other is the decimal mark.
        Some(Mark::Certain(mark == '.'))
    } else {
        Some(Mark::Unclear(mark))
    }
}

/// Reads the numbers of a column, and holds them to one unit.
pub struct Numbers<'a> {
    pub decimal_comma: bool,
    /// That of the first number to have one.
    pub unit: &'a str,
    pub has_bare: bool,
}

impl<'a> Numbers<'a> {
    pub fn read(&mut self, cell: &'a str) -> Result<f64, String> {
        let is_time = || cell.contains(':') && cell.bytes().all(|byte| b"0123456789:.-T".contains(&byte));
        let as_time = |error| {
            if is_time() {
                format!("{} is a time. Give times as one number, such as seconds.", quoted(cell))
            } else {
                error
            }
        };
        let (value, unit) = number(cell, self.decimal_comma).map_err(as_time)?;
        if self.unit.is_empty() {
            self.unit = unit;
        }
        self.has_bare |= unit.is_empty();
        // Beside 45%, 0.5 could be half or half a per cent.
        if (!unit.is_empty() && unit != self.unit) || (self.unit == "%" && self.has_bare) {
            return Err(format!("{} is not in the same unit as the numbers above it.", quoted(cell)));
        }
        Ok(value)
    }
}

/// In lower case and ordinary width, with single spaces and no full stop at the end.
pub fn folded(text: &str) -> String {
    let narrow =
        |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - FULL_WIDTH_OFFSET) as u8) } else { c };
    let plain = text.chars().map(narrow).collect::<String>().to_lowercase();
    let bare = plain.trim_end().strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic));
    bare.unwrap_or(&plain).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As `folded`, with any punctuation taken for a space.
pub fn plain_words(text: &str) -> String {
    folded(&text.replace(|c: char| !c.is_alphanumeric(), " "))
}
