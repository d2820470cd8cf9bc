//! The options of a choice. Each keeps its id, and so its answers, however it is reworded or moved.

use super::{Question, one_paragraph};

const MOST_OPTIONS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub id: String,
    pub text: String,
    pub is_right: bool,
    /// For a student who chose it.
    pub feedback: String,
}

impl Question {
    pub fn add_option(&mut self, id: String, text: &str, is_right: bool) -> Result<(), String> {
        if self.options.len() == MOST_OPTIONS {
            return Err(format!("A choice has at most {MOST_OPTIONS} options."));
        }
        if self.place_of_option(&id).is_some() {
            return Err(format!("Another option has the id [{id}]. Give the newer one an id of its own."));
        }
        self.options.push(Choice { id, text: one_paragraph(text)?, is_right, feedback: String::new() });
        Ok(())
    }

    pub fn place_of_option(&self, id: &str) -> Option<usize> {
        self.options.iter().position(|option| option.id == id)
    }

    /// An author is kept from sending a blank option. A lesson that has one still opens.
    pub fn check_options_have_words(&self) -> Result<(), String> {
        match self.choices().iter().position(|option| option.text.is_empty()) {
            Some(place) => Err(format!("Option {} has no words yet.", place + 1)),
            None => Ok(()),
        }
    }
}
