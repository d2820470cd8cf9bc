//! The numbers as one tidy table: summaries at full precision, then the points of every curve.

use crate::analysis::Analysis;
use crate::figure::{Figure, Scale};
use crate::report::Summary;
use crate::scenario::{Mode, keys};
use crate::text::write;

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

pub fn csv(analysis: &Analysis, figure: &Figure) -> String {
    let (scenario, inference) = (&analysis.scenario, analysis.inference.as_ref().ok());
    let mut text = String::from("series,quantity,x,value\r\n");
    let mut row = |series: &str, quantity: &str, x: Option<f64>, value: Option<f64>| {
        let [x, value] = [x, value].map(|number| number.map(write::exact).unwrap_or_default());
        text += &format!("{},{},{x},{value}\r\n", text_cell(series), text_cell(quantity));
    };
    let quantity = scenario.quantity();
    let data = analysis.data.model.data_in_words(&scenario.words);
    let predicted = match scenario.mode() {
        Mode::Future => analysis.data.model.outcome_in_words(scenario.future(), &scenario.words),
        _ => String::new(),
    };
    for (name, words) in [
        ("title", &figure.title),
        ("note", &figure.note),
        ("unknown", &quantity.label()),
        ("data", &data),
        ("predicted", &predicted),
    ] {
        if !words.is_empty() {
            row(words, name, None, None);
        }
    }
    row("Interval", "level", None, Some(scenario.level()));
    // Columns that are counted apart have no one size.
    if analysis.data.model.as_text().is_none_or(|it| it.has_one_sample()) {
        row("Data", "size", None, Some(analysis.data.model.data().size()));
    }
    row("Data", "log evidence", None, inference.and_then(|it| it.joint.ln_evidence()));
    figure.results.iter().for_each(|(series, quantity, value)| row(series, quantity, None, Some(*value)));
    for (name, marginal) in
        [("Prior", analysis.question.prior.as_ref()), ("Posterior", inference.map(|it| &it.posterior))]
    {
        let Some(it) = marginal
            .filter(|_| scenario.model.as_hypotheses().is_none())
            .map(|marginal| Summary::of(&*marginal.dist, scenario.level(), scenario.range(&keys::RANGE)))
        else {
            continue;
        };
        for (quantity, value) in
            [("mean", it.mean), ("sd", it.sd), ("median", Some(it.median)), ("probability of range", it.probability)]
        {
            row(name, quantity, None, value);
        }
        it.modes.iter().for_each(|&mode| row(name, "mode", None, Some(mode)));
        for (kind, interval) in [("equal-tailed", it.equal_tailed)]
            .into_iter()
            .chain(it.highest_density.iter().map(|&it| ("highest-density", it)))
        {
            row(name, &format!("{kind} low"), None, Some(interval.low));
            row(name, &format!("{kind} high"), None, Some(interval.high));
        }
    }
    for panel in figure.panels.iter().filter(|panel| panel.y.scale != Scale::Hidden) {
        for reading in &panel.readings {
            let quantity = if reading.is_discrete { "Probability" } else { &panel.y.label };
            reading.points.iter().for_each(|&(x, y)| row(&reading.name, quantity, Some(panel.x.value(x)), Some(y)));
        }
        for (name, mark) in panel.series().into_iter().filter(|_| panel.readings.is_empty()) {
            mark.points()
                .iter()
                .for_each(|&(x, y)| row(name, &panel.y.label, Some(panel.x.value(x)), Some(panel.y.value(y))));
        }
    }
    text
}
