//! The options of a choice, and how they keep their ids while an author retypes them as lines.

use super::{Id, Question, fresh_id, one_paragraph, prose};

const MOST_OPTIONS: usize = 12;
/// A line that differs from an option in a larger share of its letters is another option.
const MOST_CHANGE: f64 = 0.5;
/// Comparing takes the square of this.
const MOST_COMPARED: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub id: String,
    pub text: String,
    pub is_right: bool,
}

fn check_count(count: usize) -> Result<(), String> {
    if count > MOST_OPTIONS { Err(format!("A choice has at most {MOST_OPTIONS} options.")) } else { Ok(()) }
}

/// With no id yet.
fn typed_option(line: &str) -> Result<Choice, String> {
    let (text, is_right) = match line.strip_prefix('*') {
        Some(rest) if !prose::opens_with_emphasis(line) => (rest, true),
        _ => (line, false),
    };
    Ok(Choice { id: String::new(), text: one_paragraph(text)?, is_right })
}

/// The share of letters that must be edited to turn one text into the other.
fn change(from: &str, to: &str) -> f64 {
    let [from, to] = [from, to].map(|text| text.to_lowercase().chars().take(MOST_COMPARED).collect::<String>());
    let (shorter, longer) = if from.len() <= to.len() { (&from, &to) } else { (&to, &from) };
    let share = strsim::osa_distance(&from, &to) as f64 / longer.chars().count().max(1) as f64;
    // "Up" is still the same option as "Up, but only a little".
    let is_extended = longer.strip_prefix(shorter.as_str()).is_some_and(|rest| rest.starts_with([' ', ',']));
    if is_extended { share.min(MOST_CHANGE) } else { share }
}

/// Gives the option at `index` this id, unless it has one or another option has this.
fn inherit(options: &mut [Choice], index: usize, id: &str) {
    if options[index].id.is_empty() && options.iter().all(|option| option.id != id) {
        options[index].id = id.to_owned();
    }
}

impl Question {
    pub(super) fn add_option(&mut self, id: String, text: &str, is_right: bool) -> Result<(), String> {
        check_count(self.options.len() + 1)?;
        if self.options.iter().any(|option| option.id == id) {
            return Err(format!("Another option has the id [{id}]. Give the newer one an id of its own."));
        }
        self.options.push(Choice { id, text: one_paragraph(text)?, is_right });
        Ok(())
    }

    /// One on each line, with a star before a right one.
    pub fn option_lines(&self) -> String {
        let line = |option: &Choice| format!("{}{}", if option.is_right { "* " } else { "" }, option.text);
        self.options.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// `earlier` holds the options as they were before this typing began, and then at each step further back.
    ///
    /// A line takes the id of an option that had its very words, or else of the one that it is most like.
    pub fn set_option_lines(&mut self, text: &str, earlier: &[&[Choice]], seed: u32) -> Result<(), String> {
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        check_count(lines.len())?;
        let mut options = lines.into_iter().map(typed_option).collect::<Result<Vec<_>, _>>()?;

        for old in earlier.iter().copied().flatten() {
            if let Some(index) = options.iter().position(|new| new.id.is_empty() && new.text == old.text) {
                inherit(&mut options, index, &old.id);
            }
        }

        let mut likenesses = Vec::new();
        for (index, new) in options.iter().enumerate().filter(|(_, new)| new.id.is_empty()) {
            for old in earlier.first().copied().unwrap_or_default() {
                likenesses.push((change(&old.text, &new.text), index, &old.id));
            }
        }
        likenesses.sort_by(|(first, ..), (second, ..)| first.total_cmp(second));
        for (_, index, id) in likenesses.into_iter().filter(|(change, ..)| *change <= MOST_CHANGE) {
            inherit(&mut options, index, id);
        }

        for index in 0..options.len() {
            let known = || options.iter().chain(earlier.iter().copied().flatten());
            let id = fresh_id(Id::Part, seed, |id| known().any(|option| option.id == id));
            inherit(&mut options, index, &id);
        }
        self.options = options;
        Ok(())
    }
}
