//! Dates as people write them, counted in days.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

/// The ways to write a day. A column keeps to one. Two-digit years come first, since `%Y` would take 25 for AD 25.
const FORMATS: [&str; 16] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d.%m.%y",
    "%d.%m.%Y",
    "%d %B %Y",
    "%d-%B-%y",
    "%d-%B-%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%Y.%m.%d",
];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
const SECONDS_IN_DAY: f64 = 86_400.0;

/// With any time of day as a fraction.
fn day_number(text: &str, format: &str) -> Option<f64> {
    let (date, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
    if date.year() < 1000 {
        return None;
    }
    let day = f64::from(date.num_days_from_ce());
    if rest.is_empty() {
        return Some(day);
    }
    let clock = rest.strip_prefix([' ', 'T'])?.trim_end_matches('Z');
    let time = TIMES.iter().find_map(|format| NaiveTime::parse_from_str(clock, format).ok())?;
    Some(day + f64::from(time.num_seconds_from_midnight()) / SECONDS_IN_DAY)
}

pub fn is_date(text: &str) -> bool {
    FORMATS.iter().any(|format| day_number(text, format).is_some())
}

/// The different lists of days that all these texts can mean. 01/02/2025 alone has two.
pub fn readings(texts: &[String]) -> Vec<Vec<f64>> {
    let read_as = |format: &&str| texts.iter().map(|text| day_number(text, format)).collect();
    let mut readings: Vec<Vec<f64>> = FORMATS.iter().filter_map(read_as).collect();
    readings.dedup();
    readings
}
