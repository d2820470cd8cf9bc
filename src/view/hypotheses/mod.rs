//! Every view of an unknown whose values are names.

mod jars;
mod pictures;
mod population;

use super::Context;
use super::parameter::data_heading;
use super::working::shown;
use crate::figure::{Axis, Figure, Mark, Panel, Role, Scale, Shape, Step, Table};
use crate::key::Edit;
use crate::math::Interval;
use crate::model::Hypotheses;
use crate::model::hypotheses::{OBSERVED, PRIOR};
use crate::scenario::{Mode, keys};
use crate::text::quote;
use crate::text::{spoken, write};

/// Evidence that starts with one of these reads well after "those who". Any other gets a sentence that suits all.
const VERBS: &str =
    "test have are say show vote smoke fail pass get report answer click buy score feel look do like own play wear";

/// One hypothesis's line of Bayes' rule, in logs.
struct Row {
    name: String,
    role: Role,
    prior: f64,
    likelihood: f64,
    posterior: f64,
}

fn rows(model: &Hypotheses) -> Vec<Row> {
    let (priors, likelihoods, (products, evidence)) = (model.priors(), model.ln_likelihoods(), model.ln_products());
    let row = |(index, name): (usize, &String)| Row {
        name: name.clone(),
        role: Role::hue(index),
        prior: priors[index].ln(),
        likelihood: likelihoods[index],
        posterior: products[index] - evidence,
    };
    model.names.iter().enumerate().map(row).collect()
}

/// A probability from its log, to four decimals where those say enough. Only certainty reads 1.
fn decimal(ln: f64) -> String {
    match ln.exp() {
        ..1e-4 => write::from_ln(ln),
        p @ ..0.01 => write::brief(p, 3),
        0.99995.. if ln < -1e-15 => format!("1 − {}", write::brief(-ln.exp_m1(), 2)),
        p => write::brief(write::round_to(p, 1e-4), 5),
    }
}

fn percent(ln: f64) -> String {
    spoken::chance(ln, (-ln.min(0.0).exp_m1()).ln())
}

fn is_about_people(model: &Hypotheses) -> bool {
    model.kinds.iter().all(|kind| VERBS.split(' ').any(|verb| kind.split(' ').next() == Some(verb)))
}

/// "Those who test positive", or "Given “red”".
fn condition(model: &Hypotheses) -> String {
    match is_about_people(model) {
        true => format!("Those who {}", model.seen_in_words(&str::to_owned)),
        false => format!("Given {}", model.seen_in_words(&|kind| format!("“{kind}”"))),
    }
}

fn sentence(model: &Hypotheses, rows: &[Row]) -> String {
    let Row { name, prior, posterior, .. } = &rows[model.asked];
    let (before, after) = (percent(*prior), percent(*posterior));
    match is_about_people(model) {
        _ if model.observed.is_empty() => format!("Before any evidence, we give “{name}” a chance of {before}."),
        true => format!(
            "Of those who {}, {after} are {name}. Of everyone, {before} are.",
            model.seen_in_words(&str::to_owned)
        ),
        false => {
            // The order matters to a likelihood, but not to the posterior.
            let seen = model.seen_in_words(&|kind| format!("“{kind}”")).replace(" (in the order seen)", "");
            match posterior > prior {
                _ if before == after => format!("Seeing {seen} leaves “{name}” at {after}."),
                true => format!("Seeing {seen} lifts “{name}” from {before} to {after}."),
                false => format!("Seeing {seen} lowers “{name}” from {before} to {after}."),
            }
        }
    }
}

fn table(rows: &[Row], ln_evidence: f64) -> Table {
    let mut table = Table::bayes();
    rows.iter().for_each(|it| {
        table.row(&it.name, &[it.prior, it.likelihood, it.prior + it.likelihood, it.posterior].map(decimal))
    });
    table.row("Total", &["1".into(), String::new(), decimal(ln_evidence), "1".into()]);
    table
}

fn working(model: &Hypotheses, rows: &[Row], ln_evidence: f64) -> Vec<Step> {
    let (named, number) = (|row: &Row| quote("text", &row.name), |ln| shown(decimal(ln)));
    let product = |row: &Row| format!("\\prior{{{}}} × \\likelihood{{{}}}", number(row.prior), number(row.likelihood));
    let priors = rows.iter().map(|row| format!("P({}) = \\prior{{{}}}", named(row), number(row.prior)));
    let seen = format!("E: {}", quote("text", &format!(" {}", model.seen_in_words(&str::to_owned))));
    let likelihoods =
        rows.iter().map(|row| format!("P(E | {}) = \\likelihood{{{}}}", named(row), number(row.likelihood)));
    let total =
        format!("P(E) = {} = {}", rows.iter().map(product).collect::<Vec<_>>().join(" + "), number(ln_evidence));
    let posterior = |row: &Row| {
        format!(
            "P({} | E) = \\frac{{{}}}{{{}}} = \\posterior{{{}}}",
            named(row),
            product(row),
            number(ln_evidence),
            number(row.posterior)
        )
    };
    vec![
        Step::new("Prior", priors.collect()),
        Step::new("Likelihood", [seen].into_iter().chain(likelihoods).collect()),
        Step::new("Evidence", vec![total]),
        Step::new("Bayes’ rule", rows.iter().map(posterior).collect()),
    ]
}

fn update(context: &Context, model: &Hypotheses) -> Figure {
    let scenario = context.scenario;
    let seen = model.after(if scenario.is_withholding("prior") { 0 } else { usize::MAX });
    let (rows, is_revealed) = (rows(&seen), !scenario.is_unrevealed() && !seen.observed.is_empty());
    let panels = match scenario.option(&keys::PICTURE) {
        "area" => pictures::areas(&seen, &rows, is_revealed),
        "jars" => jars::panels(&seen, &rows, is_revealed),
        "table" => vec![pictures::table(&seen, &rows, is_revealed)],
        _ => population::panels(&seen, &rows, is_revealed),
    };
    let question = match is_about_people(&seen) {
        true => format!("Of those who {}, how many are {}?", seen.seen_in_words(&str::to_owned), rows[seen.asked].name),
        false => format!("{}, how probable is “{}”?", condition(&seen), rows[seen.asked].name),
    };
    Figure::saying(if is_revealed || seen.observed.is_empty() { sentence(&seen, &rows) } else { question })
        .with_panels(panels)
}

fn predict(context: &Context, model: &Hypotheses) -> Figure {
    let is_of_prior = context.scenario.is(&keys::OF, "prior");
    let beliefs = if is_of_prior { model.priors() } else { model.posteriors() };
    let chances = model.next_chances(&beliefs);
    let mut panel = pictures::next(model, &beliefs, &chances);
    panel.heading = if is_of_prior { "Before any data".into() } else { data_heading(context.analysis) };
    let each = model.kinds.iter().zip(&chances).map(|(kind, chance)| format!("{} for “{kind}”", percent(chance.ln())));
    let mut figure =
        Figure::saying(format!("Next time, the chances are {}.", write::listing(&each.collect::<Vec<_>>(), "and")));
    model.kinds.iter().zip(chances).for_each(|(kind, chance)| figure.record(kind, "probability next", chance));
    figure.with_panels(vec![panel])
}

/// Each hypothesis's probability after each observation. `model` has the first few of them.
fn history(context: &Context, model: &Hypotheses) -> Figure {
    let all = context.analysis.data.whole.hypotheses().unwrap_or_else(|| model.clone());
    let (seen, now) = (model.observed.len(), rows(model));
    let x = Axis::new("Observations seen", Interval::new(0.0, all.observed.len().max(1) as f64).padded(0.02))
        .scaled(Scale::Whole);
    let mut panel = Panel::new(x.with_symbol("n"), Axis::new("Probability", Interval::new(0.0, 1.08)))
        .headed(data_heading(context.analysis));
    let steps = (0..seen).step_by(seen / 200 + 1).chain([seen]);
    let states: Vec<(f64, Vec<f64>)> = steps.map(|step| (step as f64, model.after(step).posteriors())).collect();
    for (index, row) in now.iter().enumerate() {
        let points: Vec<_> = states.iter().map(|(step, state)| (*step, state[index])).collect();
        panel.add(Mark::new(row.role, Shape::Dots(points[if seen > 30 { points.len() - 1 } else { 0 }..].to_vec())));
        panel.add(Mark::line(row.role, points).bold().labelled(&row.name));
    }
    let mut figure = Figure::saying(sentence(model, &now)).with_panels(vec![panel]);
    let rest: Vec<f64> = all.observed[seen..].iter().map(|&kind| kind as f64 + 1.0).collect();
    let adoption = |mut priors: Vec<_>| {
        [PRIOR.set(priors.remove(0)), OBSERVED.set(rest), keys::STEP.set(0.0)].map(Edit::named).into()
    };
    // Simulated observations are in no key, so those that are still to come could not be kept.
    if !context.scenario.is_simulated() {
        figure.guide.adoption = context.inference.as_priors().map(adoption);
    }
    figure
}

pub(super) fn figure(context: &Context, model: &Hypotheses) -> Figure {
    let mut figure = match context.scenario.mode() {
        Mode::Future | Mode::Check => predict(context, model),
        Mode::Steps => history(context, model),
        _ => update(context, model),
    };
    if !context.scenario.is_unrevealed() {
        let (rows, ln_evidence) = (rows(model), model.ln_products().1);
        figure.tables = vec![table(&rows, ln_evidence)];
        figure.working = if model.observed.is_empty() { Vec::new() } else { working(model, &rows, ln_evidence) };
        for row in &rows {
            for (name, ln) in [("prior", row.prior), ("likelihood", row.likelihood), ("posterior", row.posterior)] {
                figure.record(&row.name, name, ln.exp());
            }
        }
    }
    figure
}
