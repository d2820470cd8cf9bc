//! The numbers as one tidy table: the figure's words, its results at full precision, its tables and all that it plots.

use crate::analysis::Analysis;
use crate::figure::{Figure, Series, Table};
use crate::model::Marginal;
use crate::report::Summary;
use crate::scenario::{Mode, Scenario, keys};
use crate::text::write;
use std::collections::BTreeSet;

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

struct Rows {
    text: String,
    /// Each series with its quantity.
    used: BTreeSet<(String, String)>,
}

impl Rows {
    /// No two series of one quantity share a name: the later ones are numbered.
    fn series(&mut self, name: &str, quantity: &str, points: &[(Option<f64>, Option<f64>)]) {
        let mut distinct = name.to_owned();
        let mut number = 1;
        while !self.used.insert((distinct.clone(), quantity.to_owned())) {
            number += 1;
            distinct = format!("{name} ({number})");
        }
        let start = format!("{},{}", text_cell(&distinct), text_cell(quantity));
        for &(x, value) in points {
            let [x, value] = [x, value].map(|number| number.map(write::exact).unwrap_or_default());
            self.text += &format!("{start},{x},{value}\r\n");
        }
    }

    fn number(&mut self, name: &str, quantity: &str, value: Option<f64>) {
        self.series(name, quantity, &[(None, value)]);
    }

    /// Text goes in the first column, so that the last two hold nothing but numbers.
    fn words(&mut self, kind: &str, text: &str) {
        if !text.is_empty() {
            self.text += &format!("{},{},,\r\n", text_cell(&text.replace('\n', " ")), text_cell(kind));
        }
    }

    fn summary(&mut self, name: &str, marginal: &Marginal, scenario: &Scenario) {
        let summary = Summary::of(&*marginal.dist, scenario.level(), scenario.range(&keys::RANGE));
        self.number(name, "mean", summary.mean);
        self.number(name, "sd", summary.sd);
        self.number(name, "median", Some(summary.median));
        self.number(name, "probability of range", summary.probability);
        let modes: Vec<_> = summary.modes.iter().map(|&mode| (None, Some(mode))).collect();
        self.series(name, "mode", &modes);
        self.number(name, "equal-tailed low", Some(summary.equal_tailed.low));
        self.number(name, "equal-tailed high", Some(summary.equal_tailed.high));
        let lows: Vec<_> = summary.highest_density.iter().map(|piece| (None, Some(piece.low))).collect();
        let highs: Vec<_> = summary.highest_density.iter().map(|piece| (None, Some(piece.high))).collect();
        self.series(name, "highest-density low", &lows);
        self.series(name, "highest-density high", &highs);
    }

    /// Each cell as the page shows it.
    fn table(&mut self, table: &Table) {
        for row in &table.rows {
            for (cell, (column, _)) in row.iter().zip(&table.columns).skip(1) {
                self.words(&format!("table: {} / {} / {column}", table.caption, row[0]), cell);
            }
        }
    }
}

pub fn csv(analysis: &Analysis, figure: &Figure) -> String {
    let scenario = &analysis.scenario;
    let model = &analysis.data.model;
    let inference = analysis.inference.as_ref().ok();
    let mut rows = Rows { text: "series,quantity,x,value\r\n".into(), used: BTreeSet::new() };
    rows.words("title", &figure.title);
    rows.words("note", &figure.note);
    rows.words("unknown", &scenario.quantity().label());
    rows.words("data", &model.data_in_words(&scenario.words));
    if scenario.mode() == Mode::Future {
        rows.words("predicted", &model.outcome_in_words(scenario.future(), &scenario.words));
    }
    rows.number("Interval", "level", Some(scenario.level()));
    // Columns that are counted apart have no one size.
    if model.has_one_sample() {
        rows.number("Data", "size", Some(model.data().size()));
    }
    rows.number("Data", "log evidence", inference.and_then(|inference| inference.joint.ln_evidence()));
    if !scenario.quantity().is_nominal {
        if let Some(prior) = &analysis.question.prior {
            rows.summary("Prior", prior, scenario);
        }
        if let Some(inference) = inference {
            rows.summary("Posterior", &inference.posterior, scenario);
        }
    }
    for (name, quantity, value) in &figure.results {
        rows.number(name, quantity, Some(*value));
    }
    for Series { name, quantity, points } in figure.all_series() {
        rows.series(&name, &quantity, &points);
    }
    for table in &figure.tables {
        rows.table(table);
    }
    rows.text
}
