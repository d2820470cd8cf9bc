//! A table as it came, and all that the user has said about it.

use super::{Filter, Picks, Separator};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A text file, a paste, or one sheet of a workbook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub name: String,
    pub text: String,
    /// What the shell's library found between the cells.
    pub separator: Option<char>,
    /// A workbook holds numbers, not their spelling, so its text has decimal points and no guess is needed.
    pub is_workbook: bool,
}

/// What is `None` or absent is left to be guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// Its place among the sources.
    pub sheet: usize,
    pub separator: Option<Separator>,
    pub decimal_comma: Option<bool>,
    /// The row of names, or that there is none.
    pub header: Option<Option<usize>>,
    /// By (row, column). They may lie past the last of either.
    pub cells: BTreeMap<(usize, usize), String>,
    /// Rows that were put in, or out, by hand.
    pub is_in: BTreeMap<usize, bool>,
    pub filters: Vec<Filter>,
    /// By the name of the model.
    pub picks: BTreeMap<String, Picks>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub sources: Rc<[Source]>,
    pub choices: Choices,
}

/// The text may be 20 MB, and scenarios are compared in every frame.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.sources, &other.sources) && self.choices == other.choices
    }
}

impl Table {
    /// `None` where every source is blank.
    pub fn new(mut sources: Vec<Source>) -> Option<Self> {
        sources.retain(|source| source.text.contains(|c: char| c.is_alphanumeric()));
        for source in sources.iter_mut().filter(|source| source.text.contains('\r')) {
            source.text = source.text.replace("\r\n", "\n").replace('\r', "\n");
        }
        (!sources.is_empty()).then(|| Self { sources: sources.into(), choices: Choices::default() })
    }

    /// Nothing but a header, to type under.
    pub fn headed(names: &[&str]) -> Self {
        let source = Source { name: String::new(), text: names.join("\t"), separator: Some('\t'), is_workbook: false };
        Self { sources: [source].into(), choices: Choices { header: Some(Some(0)), ..Choices::default() } }
    }

    pub fn source(&self) -> &Source {
        &self.sources[self.choices.sheet.min(self.sources.len() - 1)]
    }
}
