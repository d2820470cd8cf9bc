//! Help with a model as it is typed: its faults in place, its translation, its notation, and the names that may come next.

use super::Lens;
use crate::figure::mathml::{self, MathNode};
use crate::key::identifier;
use crate::language::{self, Distribution, books, notation};
use crate::model::custom;
use crate::parts;
use crate::text::expression::{FUNCTIONS, Fault, name_length};
use serde::Serialize;

const MOST_COMPLETIONS: usize = 6;

/// A stretch of the text.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Stretch {
    pub text: String,
    pub is_faulty: bool,
}

#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Writing {
    /// Together they are the whole text.
    pub stretches: Vec<Stretch>,
    pub faults: Vec<String>,
    /// Empty unless the text is in a book's form.
    pub translation: String,
    pub translation_heading: String,
    /// Each statement that can be read, as a textbook sets it.
    pub typeset: Vec<Vec<MathNode>>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Completion {
    pub label: String,
    /// The start of the name that has been typed, and what takes its place.
    pub typed: String,
    pub text: String,
}

/// The bytes to mark for a fault: the name or the character at its place, or else the last one before it.
fn marked(text: &str, at: usize) -> std::ops::Range<usize> {
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let line = after.lines().next().unwrap_or("");
    let start = before.len() + line.len() - line.trim_start().len();
    match line.trim_start().chars().next() {
        Some(first) => start..start + name_length(line.trim_start()).max(first.len_utf8()),
        None => before.trim_end().char_indices().last().map_or(0, |(last, _)| last)..before.trim_end().len(),
    }
}

fn stretches(text: &str, faults: &[Fault]) -> Vec<Stretch> {
    let mut all = Vec::new();
    let mut done = 0;
    for bytes in faults.iter().map(|&Fault(_, at)| marked(text, at)) {
        if bytes.start >= done {
            all.push(Stretch { text: text[done..bytes.start].into(), is_faulty: false });
            all.push(Stretch { text: text[bytes.clone()].into(), is_faulty: true });
            done = bytes.end;
        }
    }
    all.push(Stretch { text: text[done..].into(), is_faulty: false });
    all
}

impl Lens {
    pub fn writing(&self) -> Writing {
        let scenario = &self.history.present;
        let Some(frame) = scenario.columns().filter(|_| parts::HAS_REST && scenario.is_own_text()) else {
            return Writing::default();
        };
        let code = scenario.text_of(&custom::CODE);
        let mut faults =
            if scenario.is_ready() || frame.is_omitted() { Vec::new() } else { language::faults(&code, &frame) };
        faults.sort_by_key(|&Fault(_, at)| at);
        let mut writing = Writing { stretches: stretches(&code, &faults), ..Writing::default() };
        for Fault(cause, at) in faults {
            let line = code.get(..at).unwrap_or(&code).matches('\n').count() + 1;
            writing.faults.push(format!("Line {line}: {cause}{}", if cause.ends_with(['.', '?']) { "" } else { "." }));
        }
        let ours = match books::translate(&code, &frame) {
            None => code,
            Some(Err(_)) => String::new(),
            Some(Ok(translation)) => {
                writing.translation_heading = format!("Translated from {}", translation.book.name());
                writing.translation = translation.text.clone();
                translation.text
            }
        };
        for statement in language::parse_each(&ours).iter().flatten() {
            let colour = if frame.column(&statement.name).is_some() { "likelihood" } else { "prior" };
            writing.typeset.push(mathml::line(&notation::line(statement, &ours, colour), ["", ""]));
        }
        writing
    }

    /// For the name that `before`, the text up to the caret, ends in.
    pub fn completions(&self, before: &str) -> Vec<Completion> {
        let scenario = &self.history.present;
        let lead = before.trim_end_matches(|character: char| character.is_alphanumeric() || "_.".contains(character));
        let typed = &before[lead.len()..];
        let is_in_comment = lead.rsplit('\n').next().is_some_and(|line| line.contains('#') || line.contains("//"));
        if !parts::HAS_REST || name_length(typed) == 0 || is_in_comment {
            return Vec::new();
        }
        // Each is its text and its label.
        let mut offers: Vec<(String, String)> = Vec::new();
        if ["~", "∼", "truncated(", "censored("].iter().any(|sign| lead.trim_end().ends_with(sign)) {
            let opened = |name: &str, signature: &str| {
                (name.to_owned() + if signature.contains('(') { "(" } else { "" }, signature.to_owned())
            };
            offers.extend(Distribution::ALL.iter().map(|own| opened(own.name(), &own.signature())));
            offers.extend([
                opened("truncated", "truncated(…, low, high)"),
                opened("censored", "censored(…, is_censored)"),
            ]);
        } else {
            let columns = scenario.columns().map(|frame| frame.columns).unwrap_or_default();
            let code = scenario.text_of(&custom::CODE);
            let own = language::parse_each(&code).into_iter().flatten().map(|statement| statement.name);
            offers.extend(
                columns.iter().map(|column| identifier(&column.name)).chain(own).map(|name| (name.clone(), name)),
            );
            let functions = FUNCTIONS.map(|(name, _)| name).into_iter().chain(["standardize"]);
            offers.extend(functions.map(|name| (format!("{name}("), format!("{name}(…)"))));
        }
        if offers.iter().any(|(text, _)| text == typed) {
            return Vec::new();
        }
        let mut completions: Vec<Completion> = Vec::new();
        for (text, label) in offers {
            if text.to_lowercase().starts_with(&typed.to_lowercase())
                && completions.iter().all(|other| other.text != text)
            {
                completions.push(Completion { label, typed: typed.into(), text });
            }
        }
        completions.truncate(MOST_COMPLETIONS);
        completions
    }
}
