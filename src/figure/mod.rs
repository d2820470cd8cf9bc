//! `Figure`: what a view shows, as plain data. The canvas, the SVG, the CSV and the spoken description all come from it.

mod axes;
pub mod glossary;
mod guide;
mod mark;
pub mod mathml;
mod panel;
mod series;
mod tables;
mod things;
mod words;

pub use axes::Axes;
pub use guide::Guide;
pub use mark::{FAINT, Label, Mark, Point, Role, Shape, Side, Weight};
pub use panel::{Axis, Brush, Callout, Effect, Handle, Panel, Place, Reading, Scale, round_up};
pub use series::Series;
pub use things::{Glyph, Look, Things};

use crate::error::Error;
use crate::math::Interval;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Figure {
    pub title: String,
    pub note: String,
    /// Empty where the view does not apply; the sentence then says why.
    pub panels: Vec<Panel>,
    pub sentence: String,
    pub tables: Vec<Table>,
    pub working: Vec<Step>,
    /// The view's own findings at full precision, as (of what, which, value).
    pub results: Vec<(String, String, f64)>,
    pub guide: Guide,
    pub facts: glossary::Facts,
    /// The model's own symbol for the quantity in question, which the working shows as the author's.
    pub stock_symbol: String,
    /// Why there is no posterior.
    pub failure: Option<Error>,
}

impl Figure {
    pub fn saying(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), ..Self::default() }
    }

    pub fn failed(error: Error) -> Self {
        Self { sentence: error.message.clone(), failure: Some(error), ..Self::default() }
    }

    pub fn with_sentence(self, sentence: String) -> Self {
        Self { sentence, ..self }
    }

    pub fn with_panels(self, panels: Vec<Panel>) -> Self {
        Self { panels, ..self }
    }

    pub fn with_tables(self, tables: Vec<Table>) -> Self {
        Self { tables, ..self }
    }

    pub fn record(&mut self, series: &str, quantity: &str, value: impl Into<Option<f64>>) {
        if let Some(value) = value.into() {
            self.results.push((series.to_owned(), quantity.to_owned(), value));
        }
    }

    pub fn record_interval(&mut self, series: &str, interval: Interval) {
        self.record(series, "interval low", interval.low);
        self.record(series, "interval high", interval.high);
    }
}

/// The first column names the rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Table {
    pub caption: String,
    pub columns: Vec<(String, Role)>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// For Bayes' rule by hand, with a row to come for each hypothesis.
    pub fn bayes() -> Self {
        let columns = [
            ("", Role::Ink),
            ("Prior", Role::Prior),
            ("Likelihood", Role::Likelihood),
            ("Product", Role::Ink),
            ("Posterior", Role::Posterior),
        ];
        Self::new("Bayes table", &columns)
    }

    pub fn new(caption: &str, columns: &[(&str, Role)]) -> Self {
        let columns = columns.iter().map(|&(name, role)| (name.to_owned(), role)).collect();
        Self { caption: caption.to_owned(), columns, rows: Vec::new() }
    }

    pub fn plain(caption: &str, columns: &[&str]) -> Self {
        Self::new(caption, &columns.iter().map(|&name| (name, Role::Ink)).collect::<Vec<_>>())
    }

    pub fn row(&mut self, name: &str, cells: &[String]) {
        self.rows.push([&[name.to_owned()], cells].concat());
    }
}

/// One step of "Show the working". Its lines are in the notation of `mathml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub heading: String,
    pub lines: Vec<String>,
}

impl Step {
    pub fn new(heading: &str, lines: Vec<String>) -> Self {
        Self { heading: heading.to_owned(), lines }
    }
}
