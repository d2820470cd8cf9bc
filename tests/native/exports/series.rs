//! The CSV file of every view holds what its figure shows, in series that can be told apart.

use super::csv;
use crate::common::assert_close;
use crate::figures::VIEWS;
use bayes_lens::analysis::Pace;
use bayes_lens::engine::{Engine, Request};
use bayes_lens::figure::{Axes, Figure, Scale, Shape};
use bayes_lens::key::{Frame, Value};
use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Mode, Scenario};
use std::collections::BTreeSet;

pub struct Row {
    series: String,
    quantity: String,
    x: Option<f64>,
    value: Option<f64>,
}

pub fn rows(text: &str) -> Vec<Row> {
    let row = |line: &str| {
        let (rest, value) = line.rsplit_once(',').unwrap();
        let (texts, x) = rest.rsplit_once(',').unwrap();
        let (series, quantity) = texts[1..texts.len() - 1].split_once("\",\"").unwrap();
        let number = |cell: &str| if cell.is_empty() { None } else { Some(cell.parse().unwrap()) };
        Row {
            series: series.trim_start_matches('\'').into(),
            quantity: quantity.into(),
            x: number(x),
            value: number(value),
        }
    };
    text.lines().skip(1).map(row).collect()
}

pub fn values(rows: &[Row], series: &str, quantity: &str) -> Vec<f64> {
    rows.iter().filter(|row| row.series == series && row.quantity == quantity).filter_map(|row| row.value).collect()
}

/// Each curve is the whole of one series, so no other shares its name.
fn assert_holds(figure: &Figure, rows: &[Row], scenario: &str) {
    let runs: Vec<&[Row]> = rows.chunk_by(|a, b| a.series == b.series && a.quantity == b.quantity).collect();
    let mut names = BTreeSet::new();
    for run in runs.iter().filter(|run| run[0].x.or(run[0].value).is_some()) {
        assert!(names.insert((&run[0].series, &run[0].quantity)), "{scenario}: two of {}", run[0].series);
    }
    for panel in figure.panels.iter().filter(|panel| panel.x.scale != Scale::Hidden) {
        let has_series = |points: &[(f64, f64)]| {
            let is_same = |(row, &(x, y)): (&Row, &(f64, f64))| {
                row.x == Some(panel.x.value(x)) && row.value == Some(panel.y.value(y))
            };
            points.is_empty() || runs.iter().any(|run| run.len() == points.len() && run.iter().zip(points).all(is_same))
        };
        for reading in &panel.readings {
            assert!(has_series(&reading.points), "{scenario} lacks {}", reading.name);
        }
        for mark in &panel.marks {
            let is_read = panel.readings.iter().any(|reading| reading.role == mark.role);
            let is_plotted = match &mark.shape {
                Shape::Line(points) => points.len() > 2 && !is_read,
                Shape::Bars(..) => !is_read,
                Shape::Dots(_) | Shape::Rings(_) => true,
                _ => false,
            };
            assert!(!is_plotted || has_series(mark.points()), "{scenario} lacks {:?} {:?}", mark.role, mark.name());
        }
    }
    let texts: BTreeSet<&str> = rows.iter().map(|row| row.series.as_str()).collect();
    for cell in figure.tables.iter().flat_map(|table| &table.rows).flat_map(|row| &row[1..]) {
        assert!(cell.is_empty() || texts.contains(&*cell.replace('\n', " ")), "{scenario} lacks the cell {cell}");
    }
}

/// The trace fits the model again after each row, which takes long for data in columns.
fn with_few_rows(scenario: Scenario) -> Scenario {
    let (Some(key), Some(frame)) = (scenario.definition.frame_key(), scenario.columns()) else { return scenario };
    let rows: Vec<usize> = (0..frame.rows()).step_by(frame.rows().div_ceil(4)).collect();
    let thinned = Frame::of(frame.columns.iter().map(|column| column.at_rows(&rows)).collect());
    scenario.edited(vec![key.set(Value::Frame(thinned))]).unwrap()
}

#[test]
fn the_csv_of_every_view_of_every_model_holds_its_figure() {
    for model in MODELS {
        // One engine fits the model once for all its views.
        let engine = Engine::default();
        // A model that lacks a view shows another in its place.
        let mut modes = Vec::new();
        for view in VIEWS.iter().chain(&["update=product", "update=panels", "view=compare&compare=sampling"]) {
            let scenario = format!("model={}&{view}", model.name);
            let Ok(parsed) = Scenario::parse(&scenario) else { continue };
            if modes.contains(&parsed.mode()) {
                continue;
            }
            modes.push(parsed.mode());
            let thinned = if parsed.mode() == Mode::Trace { with_few_rows(parsed) } else { parsed };
            let request = Request { scenario: thinned, pace: Pace::AtRest, with_exports: true, axes: Axes::default() };
            let reply = engine.answer(request);
            assert_holds(&reply.figure, &rows(&reply.exports.unwrap().csv), &scenario);
        }
        assert!(modes.len() >= 3, "{}", model.name);
    }
}

#[test]
fn compared_priors_and_their_posteriors_are_apart() {
    let rows = rows(&csv("view=compare&prior=beta(1,1)&name=Flat&successes=7&trials=10"));
    let at_half = |series: &str| {
        rows.iter().find(|row| row.series == series && row.x == Some(0.5)).and_then(|row| row.value).unwrap()
    };
    assert_close(at_half("Flat (The priors)"), 1.0, 1e-12, "the prior");
    // Beta(8, 4) has the constant 11! / (7! 3!).
    assert_close(at_half("Flat"), 1320.0 / 1024.0, 1e-12, "the posterior");
}

#[test]
fn a_samplers_csv_has_its_four_chains_and_its_divergences() {
    let metropolis = rows(&csv("view=compute&method=metropolis&steps=100&watch=traces"));
    for chain in 1..=4 {
        assert_eq!(values(&metropolis, &format!("Chain {chain}"), "θ").len(), 101);
    }
    let funnel = rows(&csv("model=hierarchical&view=compute&method=hmc&steps=200&stepsize=3"));
    assert!(values(&funnel, "Chains", "divergences")[0] > 0.0);
    assert!(funnel.iter().any(|row| row.series == "Divergences" && row.x.is_some()));
}

#[test]
fn the_csv_of_all_methods_has_their_table_as_numbers() {
    let rows = rows(&csv("view=compute&method=all&prior=beta(2,2)&successes=7&trials=10"));
    assert_close(values(&rows, "Right answer", "mean")[0], 9.0 / 14.0, 1e-14, "the mean of Beta(9, 5)");
    for method in ["Grid", "Quadrature", "Laplace", "Monte Carlo", "Metropolis"] {
        assert_close(values(&rows, method, "mean")[0], 9.0 / 14.0, 0.1, method);
    }
}

#[test]
fn the_right_answer_for_a_typed_models_prediction_is_not_simulated() {
    let model = "model=custom&code=t ~ exponential(r); r ~ gamma(2,100000)&column.t=52000,81000,12000";
    let rows = rows(&csv(&format!("{model}&view=compute&method=all&outcome=40000,inf")));
    let chance = rows.iter().find(|row| row.series == "Right answer" && row.quantity.starts_with("P(")).unwrap();
    // The posterior is Gamma(5, 245 000), whose predictive is Lomax.
    assert_close(chance.value.unwrap(), (245.0_f64 / 285.0).powi(5), 1e-7, "P(t > 40 000)");
}
