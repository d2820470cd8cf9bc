//! The numbers as one tidy table: summaries at full precision, then the points of every curve.

use crate::figure::{Figure, Scale};
use crate::infer::{Inference, Summary};
use crate::scenario::{Scenario, keys};
use crate::text::write;

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

pub fn csv(scenario: &Scenario, inference: &Inference, figure: &Figure) -> String {
    let mut text = String::from("series,quantity,x,value\r\n");
    let mut row = |series: &str, quantity: &str, x: Option<f64>, value: Option<f64>| {
        let [x, value] = [x, value].map(|number| number.map(write::exact).unwrap_or_default());
        text += &format!("{},{},{x},{value}\r\n", text_cell(series), text_cell(quantity));
    };
    if !figure.title.is_empty() {
        row(&figure.title, "title", None, None);
    }
    row("Interval", "level", None, Some(scenario.level()));
    row("Data", "log evidence", None, inference.ln_evidence);
    row("Posterior", "Monte Carlo error of the mean", None, inference.diagnostics().map(|it| it.mcse));
    for (name, belief) in [
        ("Prior", inference.prior.as_ref()),
        ("Posterior", inference.failure().is_none().then_some(&inference.posterior)),
    ] {
        let Some(it) = belief.map(|belief| Summary::of(&*belief.dist, scenario.level(), scenario.range(&keys::RANGE)))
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
        let counts =
            (panel.x.scale == Scale::Whole && panel.x.range.width() < 1000.0).then(|| panel.x.range.width() as usize);
        let xs: Vec<f64> = match counts {
            Some(last) => (0..=last)
                .map(|index| panel.x.range.low.ceil() + index as f64)
                .filter(|&x| panel.x.range.contains(x))
                .collect(),
            None => panel
                .x
                .range
                .grid(200)
                .map(|x| if panel.x.scale == Scale::Whole { x.round() } else { write::tidy(panel.x.value(x)) })
                .collect(),
        };
        for reading in &panel.readings {
            xs.iter().for_each(|&x| row(&reading.name, &panel.y.label, Some(x), Some((reading.at)(x))));
        }
        for (name, mark) in panel.series().into_iter().filter(|_| panel.readings.is_empty()) {
            mark.points()
                .iter()
                .for_each(|&(x, y)| row(name, &panel.y.label, Some(panel.x.value(x)), Some(panel.y.value(y))));
        }
    }
    text
}
