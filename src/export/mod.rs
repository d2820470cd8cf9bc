//! A scenario in other people's formats. Users' text stays text in every one.

mod csv;
mod markup;
mod script;

pub use csv::text_cell;
pub use markup::{element, iframe, latex, markdown, page_file, qr_code, sign_named};

use crate::analysis::Analysis;
use crate::figure::Figure;
use script::{Language, script};
use serde::{Deserialize, Serialize};

/// The exports that hold numbers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Exports {
    pub csv: String,
    pub r: String,
    pub python: String,
}

impl Exports {
    pub fn of(analysis: &Analysis, figure: &Figure) -> Self {
        let [r, python] = [Language::R, Language::Python].map(|language| match &analysis.inference {
            Ok(inference) => script(&analysis.scenario, inference, language),
            Err(_) => "# These data and this prior give no posterior.\n".into(),
        });
        Self { csv: csv::csv(analysis, figure), r, python }
    }
}
