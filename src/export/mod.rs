//! A scenario in other people's formats. Users' text stays text in every one.

mod csv;
mod markup;
mod probability;
mod script;
mod stan;

pub use csv::text_cell;
pub use markup::{element, iframe, latex, markdown, page_file, qr_code};

use crate::analysis::Analysis;
use crate::figure::Figure;
use crate::scenario::Scenario;
use script::{Language, script};
use serde::{Deserialize, Serialize};

/// The exports that hold numbers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Exports {
    pub csv: String,
    /// As (language, code).
    pub scripts: Vec<(String, String)>,
}

impl Exports {
    pub fn of(analysis: &Analysis, figure: &Figure) -> Self {
        let scripts = match (&analysis.inference, analysis.data.model.as_text()) {
            (Ok(inference), Some(text)) => stan::scripts(text, inference),
            (inference, _) => {
                let one = |(name, language): (&str, Language)| match inference {
                    Ok(inference) => (name.into(), script(&analysis.scenario, inference, language)),
                    Err(_) => (name.into(), "# These data and this prior give no posterior.\n".into()),
                };
                [("R", Language::R), ("Python", Language::Python)].map(one).into()
            }
        };
        Self { csv: csv::csv(analysis, figure), scripts }
    }

    /// The names that `scripts` will have.
    pub fn languages(scenario: &Scenario) -> &'static [&'static str] {
        if scenario.definition.has_frame() { &stan::LANGUAGES } else { &["R", "Python"] }
    }

    pub fn script(&self, language: &str) -> Option<&str> {
        self.scripts.iter().find(|it| it.0 == language).map(|it| &*it.1)
    }
}
