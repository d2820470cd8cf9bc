//! A model and its data in words, formulas, statements and code.

use super::{Statements, Words, in_unit};
use crate::key::Settings;
use crate::text::write;

/// A heading in "Show the working", and the formulas under it.
pub struct WorkingStep {
    pub heading: &'static str,
    pub lines: Vec<String>,
}

pub trait Described {
    /// "7 successes in 10 trials".
    fn data_in_words(&self, words: &Words) -> String;
    /// "10 trials".
    fn size_in_words(&self, size: f64, words: &Words) -> String;
    /// "number of successes in 10 new trials". Any conditions come last, as in "height when age is 3".
    fn outcome_in_words(&self, size: f64, words: &Words) -> String;

    /// The opening of a sentence about data of this size.
    fn at_size(&self, size: f64, words: &Words) -> String {
        if size > 0.0 { format!("After {}", self.size_in_words(size, words)) } else { "With no data".into() }
    }

    /// How the data come about, as a teacher would write it on the board. The priors are not among these lines.
    fn board(&self, _words: &Words) -> Vec<String> {
        Vec::new()
    }

    /// What the data call 0 and 1, where a new observation is one of two labels.
    fn outcome_labels(&self, _words: &Words) -> Option<[String; 2]> {
        None
    }

    /// The label of each value from 1 on, where a new observation is one of several categories.
    fn categories(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether a new observation is in the unit of every quantity.
    fn shares_unit(&self) -> bool {
        false
    }

    /// One observation: "heads", or "172 cm". Empty where it is not one value.
    fn observation_in_words(&self, value: f64, words: &Words) -> String {
        in_unit(&write::brief(value, 6), &words.unit)
    }

    /// A name for a quantity, where the author's nouns make one.
    fn name_in_words(&self, _quantity: usize, _words: &Words) -> Option<String> {
        None
    }

    /// " in group 2", where the data have several rows.
    fn row_in_words(&self, _row: usize) -> String {
        String::new()
    }

    /// A sentence, where the data say nothing of a quantity or of an unknown that it depends on.
    fn unreached_in_words(&self, _quantity: usize, _symbol: &str) -> Option<String> {
        None
    }

    /// The sampling model, and the likelihood up to a constant, as formulas.
    fn formulas(&self) -> [String; 2] {
        Default::default()
    }

    /// The steps up to Bayes' rule, where `formulas` and the priors in its slots do not give them.
    fn working(&self) -> Option<Vec<WorkingStep>> {
        None
    }

    /// With the data in `settings`, and with no line for a prior that is in a slot. `None` where the language cannot
    /// say it.
    fn statements(&self, settings: &Settings) -> Option<Statements>;

    /// The log likelihood up to a constant, as R and Python both read it. The parameters are `x`, and then `y`.
    fn code(&self) -> String {
        String::new()
    }

    /// A quantity in terms of the parameters, as `code` has them.
    fn quantity_code(&self, quantity: usize) -> String {
        if quantity == 0 { "x" } else { "y" }.into()
    }
}
