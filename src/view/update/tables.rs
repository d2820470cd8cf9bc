//! The numbers: prior beside posterior, and Bayes' rule row by row.

use super::pieces_in_words;
use crate::dist::Dist;
use crate::figure::{Figure, Role, Table, round_up};
use crate::infer::Inference;
use crate::math::sort;
use crate::math::special::ln_add;
use crate::model::{Marginal, Method};
use crate::scenario::keys;
use crate::text::write;
use crate::view::Context;
use crate::view::parameter::range_in_words;

/// A longer table is slow to show, and nobody reads it.
const MOST_ROWS: usize = 100;
const MOST_UNKNOWNS: usize = 70;
/// More modes than this are counted, and not listed.
const MOST_MODES: usize = 6;

pub fn summaries(context: &Context) -> Table {
    let Context { scenario, inference, .. } = context;
    let mut table =
        Table::new("Prior and posterior", &[("", Role::Ink), ("Prior", Role::Prior), ("Posterior", Role::Posterior)]);
    let sides = [inference.prior(), Some(&inference.posterior)];
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist) -> String| {
        table.row(name, &sides.map(|side| side.map_or("–".into(), |marginal| cell(&*marginal.dist))));
    };
    let level = scenario.level();
    let percent = write::given_percent(level);
    row("Mean", &|dist| dist.shown(dist.mean()));
    row("Standard deviation", &|dist| dist.shown_sd());
    row("Median", &|dist| dist.shown_median());
    row("Mode", &modes_in_words);
    row(&format!("{percent} equal-tailed"), &|dist| pieces_in_words(dist, &[dist.equal_tailed(level)]));
    row(&format!("{percent} highest density"), &|dist| pieces_in_words(dist, &dist.highest_density(level)));
    if let Some(range) = scenario.range(&keys::RANGE) {
        let parameter = inference.quantity();
        let claim = range_in_words(&parameter.symbol, range, parameter.range);
        row(&format!("P({claim})"), &|dist| dist.probability(range).to_string());
    }
    if let Some(weights) = inference.joint.weights() {
        let model = &inference.model;
        let sizes = [weights.prior_sample_size, weights.prior_sample_size + model.data().size()];
        let rounded = |size: f64| if size >= 100.0 { size.round() } else { write::round_significant(size, 3) };
        table.row("Worth as much as", &sizes.map(|size| model.size_in_words(rounded(size), &scenario.words)));
    }
    if inference.model.has_data() {
        table.row("Data", &[String::new(), inference.data_in_words()]);
    }
    table.row("Method", &[String::new(), method_in_words(context)]);
    table
}

fn modes_in_words(dist: &dyn Dist) -> String {
    let shown = |&mode: &f64| dist.shown_mode(mode);
    let modes = dist.modes();
    match &modes[..] {
        [] => "none".into(),
        [first, .., last] if modes.len() > MOST_MODES => {
            format!("{} of them, from {} to {}", modes.len(), shown(first), shown(last))
        }
        few => write::listing(&few.iter().map(shown).collect::<Vec<_>>(), "and"),
    }
}

fn method_in_words(context: &Context) -> String {
    let inference = context.inference;
    let is_simulated = inference.posterior.dist.effective_draws().is_some();
    match inference.method() {
        Method::Mcmc if inference.is_provisional() => "Provisional".into(),
        Method::Mcmc => match inference.joint.diagnostics(context.scenario.focus) {
            Some(diagnostics) => format!(
                "MCMC: R-hat {}, ESS {}",
                write::significant(diagnostics.r_hat, 4),
                write::given(diagnostics.bulk_ess.min(diagnostics.tail_ess).round())
            ),
            None => "Importance sampling".into(),
        },
        Method::Exact if is_simulated => "Simulation".into(),
        Method::Exact => "Exact".into(),
        Method::Quadrature if is_simulated => "Quadrature, then simulation".into(),
        Method::Quadrature => {
            let error = round_up(inference.posterior.error.unwrap_or(0.0).max(1e-12));
            format!("Quadrature, error below {}", write::brief(error, 1))
        }
    }
}

/// Adds a table of every quantity that is one number, where the model has pictures of several.
pub fn add_unknowns(context: &Context, figure: &mut Figure) {
    let Context { scenario, inference, .. } = context;
    if scenario.model.pictures().is_empty() || context.analysis.is_rough() {
        return;
    }
    let level = scenario.level();
    let singles = scenario.quantities.iter().enumerate().filter(|(_, quantity)| !quantity.key.contains('['));
    let interval_heading = format!("{} interval", write::given_percent(level));
    let mut table = Table::plain("Every unknown", &["", "Mean", "Standard deviation", &interval_heading]);
    for (index, quantity) in singles.take(MOST_UNKNOWNS) {
        let Ok(Marginal { dist, .. }) = inference.joint.marginal(index) else { continue };
        let interval = dist.equal_tailed(level);
        figure.record(&quantity.key, "mean", dist.mean());
        figure.record(&quantity.key, "sd", dist.sd());
        figure.record_interval(&quantity.key, interval);
        table.row(&quantity.label(), &[dist.shown(dist.mean()), dist.shown_sd(), dist.shown_interval(interval)]);
    }
    // With many unknowns, this is the table that a reader looks for first.
    match table.rows.len() {
        0 | 1 => {}
        2..=4 => figure.tables.push(table),
        _ => figure.tables.insert(0, table),
    }
}

/// Bayes' rule row by row, for a prior made of separate values or parts.
pub fn components(inference: &Inference) -> Option<Table> {
    let prior = inference.prior()?;
    let ln_evidence = inference.joint.ln_evidence()?;
    if !inference.has_one_unknown() {
        return None;
    }
    let mut table = Table::bayes();
    let mut row = |name: String, ln_prior: f64, ln_likelihood: f64| {
        let ln_product = ln_prior + ln_likelihood;
        table.row(&name, &[ln_prior, ln_likelihood, ln_product, ln_product - ln_evidence].map(write::from_ln));
    };
    for ((ln_prior, part), (ln_posterior, _)) in prior.parts.iter().zip(&inference.posterior.parts) {
        if ln_prior.is_finite() {
            // Likelihood = posterior × evidence / prior.
            row(part.form.as_ref()?.title(), *ln_prior, ln_posterior + ln_evidence - ln_prior);
        }
    }
    let atoms = if prior.parts.is_empty() { prior.dist.atoms() } else { &[] };
    // The most probable values are listed, and the rest are summed in one row.
    let mut masses: Vec<f64> = atoms.iter().map(|atom| inference.posterior.dist.ln_mass(atom.at)).collect();
    sort(&mut masses);
    let least = masses.len().checked_sub(MOST_ROWS).map_or(f64::NEG_INFINITY, |index| masses[index]);
    let mut listed = 0;
    let mut rest_ln_prior = f64::NEG_INFINITY;
    let mut rest_ln_product = f64::NEG_INFINITY;
    for atom in atoms {
        let ln_likelihood = inference.ln_likelihood(atom.at)?;
        if listed < MOST_ROWS && inference.posterior.dist.ln_mass(atom.at) >= least {
            row(format!("{} = {}", inference.quantity().symbol, write::given(atom.at)), atom.ln_mass, ln_likelihood);
            listed += 1;
        } else {
            rest_ln_prior = ln_add(rest_ln_prior, atom.ln_mass);
            rest_ln_product = ln_add(rest_ln_product, atom.ln_mass + ln_likelihood);
        }
    }
    if listed < atoms.len() {
        row(format!("The other {}", atoms.len() - listed), rest_ln_prior, rest_ln_product - rest_ln_prior);
    }
    table.row("Total", &["1".into(), String::new(), write::from_ln(ln_evidence), "1".into()]);
    (table.rows.len() > 1).then_some(table)
}
