//! A scenario in other people's formats. Users' text stays text in every one.

mod csv;
mod draws;
mod gif;
mod markup;
mod scorm;
mod script;
mod stan;

pub use csv::text_cell;
pub use gif::Gif;
pub use markup::{StandIn, element, iframe, latex, markdown, page_file, qr_code, scenario_in};
pub use scorm::manifest;

use crate::analysis::Analysis;
use crate::figure::Figure;
use script::{Language, script};
use serde::{Deserialize, Serialize};

/// The exports that hold numbers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Exports {
    /// The figure's numbers.
    pub csv: String,
    /// Of every quantity, as CSV. It is empty where there is no posterior.
    pub draws: String,
    /// In the order of `LANGUAGES`.
    scripts: [String; 4],
}

impl Exports {
    pub const LANGUAGES: [&str; 4] = ["R", "Python", "Stan", "Stan’s data"];

    pub fn of(analysis: &Analysis, figure: &Figure) -> Self {
        let scenario = &analysis.scenario;
        let csv = csv::csv(analysis, figure);
        let Ok(inference) = &analysis.inference else {
            let why = "These data and this prior give no posterior.";
            let scripts = [format!("# {why}\n"), format!("# {why}\n"), format!("// {why}\n"), "{}\n".into()];
            return Self { csv, draws: String::new(), scripts };
        };
        let r = script(scenario, inference, Language::R);
        let python = script(scenario, inference, Language::Python);
        let [program, data] = stan::program_and_data(scenario, inference);
        Self { csv, draws: draws::csv(inference), scripts: [r, python, program, data] }
    }

    pub fn script(&self, language: &str) -> Option<&str> {
        let place = Self::LANGUAGES.iter().position(|&name| name == language)?;
        Some(&self.scripts[place])
    }
}
