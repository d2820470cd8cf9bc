//! Observations as people paste them: 0/1, H/T, yes/no, or numbers between spaces, commas and lines.

use super::read;
use super::rule::{MOST_BYTES, MOST_OBSERVATIONS, Rule};
use super::write::{count_of, given, quoted};

/// What one observation of a model looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    /// A success or a failure, stored as 1 or 0.
    Binary,
    Number(Rule),
}

const SUCCESS_WORDS: [&str; 10] = ["1", "h", "head", "heads", "y", "yes", "true", "s", "success", "pass"];
const FAILURE_WORDS: [&str; 10] = ["0", "t", "tail", "tails", "n", "no", "false", "f", "failure", "fail"];
const MISSING_WORDS: [&str; 9] = ["na", "n/a", "#n/a", "nan", "null", ".", "-", "–", "—"];
/// What a spreadsheet shows where a formula has no value.
const ERROR_VALUES: [&str; 6] = ["#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn is_missing(text: &str) -> bool {
    text.is_empty() || is_among(&MISSING_WORDS, text) || ERROR_VALUES.contains(&text)
}

/// Reads T as tails, unless `t_is_true` because the same data also hold an F.
pub fn binary(text: &str, t_is_true: bool) -> Option<f64> {
    if is_among(&SUCCESS_WORDS, text) || (t_is_true && text.eq_ignore_ascii_case("t")) {
        Some(1.0)
    } else if is_among(&FAILURE_WORDS, text) {
        Some(0.0)
    } else {
        read::literal(text).ok().filter(|&value| value == 0.0 || value == 1.0)
    }
}

/// As `binary`, in a table, where 1 may be written 1,0.
pub fn outcome(text: &str, t_is_true: bool) -> Option<f64> {
    binary(text, t_is_true).or_else(|| binary(&text.replace(',', "."), false))
}

/// Whether two words belong together as the outcomes of one column, as yes and no do, and Success and TRUE do not.
pub fn are_partners(a: &str, b: &str) -> bool {
    let pairs = SUCCESS_WORDS.into_iter().zip(FAILURE_WORDS).chain([("t", "f")]);
    pairs.map(<[&str; 2]>::from).any(|pair| is_among(&pair, a) && is_among(&pair, b))
}

pub struct Reading {
    pub values: Vec<f64>,
    pub missing: usize,
    pub heading: Option<String>,
}

impl Reading {
    /// What was used and what was skipped.
    pub fn report(&self) -> String {
        let mut report = format!("Read {}.", count_of(self.values.len() as f64, "value", "values"));
        if self.missing > 0 {
            report += &format!(" Skipped {} missing.", self.missing);
        }
        if let Some(heading) = &self.heading {
            report += &format!(" Took {} as a heading.", quoted(heading));
        }
        report
    }
}

pub fn check_size(bytes: usize) -> Result<(), String> {
    if bytes > MOST_BYTES { Err("The text is longer than the limit of 20 MB.".into()) } else { Ok(()) }
}

pub fn check_count(observations: usize) -> Result<(), String> {
    if observations <= MOST_OBSERVATIONS {
        return Ok(());
    }
    Err(format!("There are more observations than the limit of {}.", given(MOST_OBSERVATIONS as f64)))
}

fn is_gap(character: char) -> bool {
    (character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{202f}')) || matches!(character, ';' | '\u{feff}')
}

/// Whether commas are decimal marks (1,5 2,25) rather than separators (1,5,2 or 1.5,2.25).
fn has_decimal_commas(text: &str) -> Result<bool, String> {
    let words = || text.split(is_gap).map(|word| word.trim_matches([',', '"'])).filter(|word| !word.is_empty());
    let with_comma = || words().filter(|word| word.contains(','));
    let Some(first) = with_comma().next() else { return Ok(false) };
    let one_number = |word: &str| read::literal(&read::with_decimal_point(word)).is_ok();
    if !with_comma().all(one_number) {
        return Ok(false);
    }
    let alone = words().nth(1).is_none();
    if alone && (first.contains('.') || first.matches(',').count() > 1) {
        return Ok(false);
    }
    if alone {
        let (pair, one) = (first.replace(',', ", "), first.replace(',', "."));
        return Err(format!("{} could be two values or one. Type {pair} or {one}.", quoted(first)));
    }
    if with_comma().all(|word| read::could_group(word, ',')) {
        return Err(format!(
            "The commas in {} could mark thousands, decimals or separate values. Remove them, or put a space after each.",
            quoted(first)
        ));
    }
    Ok(true)
}

/// HHTH and 0110 are runs of single observations.
fn is_run(word: &str) -> bool {
    ["01", "htHT", "ynYN", "tfTF", "sfSF"].iter().any(|pair| word.chars().all(|c| pair.contains(c)))
}

pub fn pasted(text: &str, observation: Observation) -> Result<Reading, String> {
    check_size(text.len())?;
    let decimal_commas = observation != Observation::Binary && has_decimal_commas(text)?;
    let text = text.replace("\r\n", "\n");
    let text = text.trim_end();
    // R and Python print their vectors inside c( ) and [ ].
    let text = text.strip_prefix("c(").map_or(text, |rest| rest.trim_end_matches(')'));
    let is_printed_by_r = text.trim_start().starts_with("[1] ");
    let tokens = || {
        text.split(['\n', '\r']).enumerate().filter(|(_, line)| !line.trim_start().starts_with("# ")).flat_map(
            move |(index, line)| {
                line.split(move |c| is_gap(c) || (c == ',' && !decimal_commas))
                    // R starts each line of a printed vector with its place.
                    .skip_while(move |word| is_printed_by_r && (word.is_empty() || word.ends_with(']')))
                    .map(|word| word.trim_matches([',', '"', '\'', '[', ']']))
                    .filter(|word| !word.is_empty())
                    .map(move |word| (index + 1, word))
            },
        )
    };
    let t_is_true = tokens().any(|(_, word)| is_run(word) && word.contains(['f', 'F']));
    let mut reading = Reading { values: Vec::new(), missing: 0, heading: None };
    let lines = (tokens().next().map(|token| token.0), tokens().nth(1).map(|token| token.0));
    for (index, (line, word)) in tokens().enumerate() {
        let read = match observation {
            _ if is_missing(word) => {
                reading.missing += 1;
                continue;
            }
            Observation::Binary if is_run(word) => {
                reading.values.extend((0..word.len()).filter_map(|at| binary(&word[at..=at], t_is_true)));
                Ok(())
            }
            Observation::Binary => binary(word, t_is_true)
                .map(|value| reading.values.push(value))
                .ok_or_else(|| format!("{} is not 1 or 0, H or T, yes or no.", quoted(word))),
            Observation::Number(rule) => {
                let number =
                    if decimal_commas { read::literal(&read::with_decimal_point(word)) } else { read::literal(word) };
                number.and_then(|value| rule.check("Each value", value)).map(|value| reading.values.push(value))
            }
        };
        match read {
            Err(_) if index == 0 && lines.1 > lines.0 && word.starts_with(char::is_alphabetic) => {
                reading.heading = Some(word.to_owned());
            }
            Err(message) => return Err(format!("Line {line}: {message}")),
            Ok(()) => check_count(reading.values.len())?,
        }
    }
    Ok(reading)
}

/// The names of a group that others are set against.
pub const BASELINES: [&str; 6] = ["control", "placebo", "before", "old", "standard", "untreated"];
