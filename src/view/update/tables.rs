//! The numbers: prior beside posterior, and Bayes' rule row by row.

use super::pieces_in_words;
use crate::dist::Dist;
use crate::figure::{Figure, Role, Table, round_up};
use crate::infer::Inference;
use crate::math::special::ln_add;
use crate::model::{Marginal, Method};
use crate::scenario::keys;
use crate::text::write;
use crate::view::Context;
use crate::view::parameter::range_in_words;

/// A longer table is slow to show, and nobody reads it.
const MOST_ROWS: usize = 100;

pub fn summaries(context: &Context) -> Table {
    let Context { scenario, inference, .. } = context;
    let mut table =
        Table::new("Prior and posterior", &[("", Role::Ink), ("Prior", Role::Prior), ("Posterior", Role::Posterior)]);
    let sides = [inference.prior(), Some(&inference.posterior)];
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist) -> String| {
        table.row(name, &sides.map(|side| side.map_or("–".into(), |marginal| cell(&*marginal.dist))));
    };
    let (share, level) = (scenario.level(), write::given_percent(scenario.level()));
    row("Mean", &|dist| dist.shown(dist.mean()));
    row("Standard deviation", &|dist| dist.shown_sd());
    row("Median", &|dist| dist.shown_median());
    row("Mode", &|dist| match &dist.modes()[..] {
        [] => "none".into(),
        modes @ [first, _, _, _, _, _, .., last] => {
            format!("{} of them, from {} to {}", modes.len(), dist.shown_mode(*first), dist.shown_mode(*last))
        }
        modes => write::listing(&modes.iter().map(|&mode| dist.shown_mode(mode)).collect::<Vec<_>>(), "and"),
    });
    row(&format!("{level} equal-tailed"), &|dist| pieces_in_words(dist, &[dist.equal_tailed(share)]));
    row(&format!("{level} highest density"), &|dist| pieces_in_words(dist, &dist.highest_density(share)));
    if let Some(range) = scenario.range(&keys::RANGE) {
        let parameter = inference.quantity();
        let claim = range_in_words(&parameter.symbol, range, parameter.range);
        row(&format!("P({claim})"), &|dist| dist.probability(range).to_string());
    }
    if let Some((weights, model)) = inference.joint.weights().zip(inference.model.as_one_parameter()) {
        let sizes = [weights.prior_sample_size, weights.prior_sample_size + model.data().size];
        let rounded = |size: f64| if size >= 100.0 { size.round() } else { write::round_significant(size, 3) };
        table.row("Worth as much as", &sizes.map(|size| model.size_in_words(rounded(size), &scenario.words)));
    }
    let error = round_up(inference.posterior.error.unwrap_or(0.0).max(1e-12));
    let method = match inference.method() {
        Method::Mcmc if inference.is_provisional() => "Provisional".into(),
        Method::Mcmc => inference.joint.diagnostics(scenario.focus).map_or("Importance sampling".into(), |it| {
            format!(
                "NUTS: R-hat {}, ESS {}",
                write::significant(it.r_hat, 4),
                write::given(it.bulk_ess.min(it.tail_ess).round())
            )
        }),
        Method::Exact if inference.posterior.dist.effective_draws().is_some() => "Simulation".into(),
        Method::Quadrature if inference.posterior.dist.effective_draws().is_some() => {
            "Quadrature, then simulation".into()
        }
        Method::Exact => "Exact".into(),
        Method::Quadrature => format!("Quadrature, error below {}", write::brief(error, 1)),
    };
    table.row("Method", &[String::new(), method]);
    table
}

/// Adds a table of every quantity that is one number, where the model has pictures of several.
pub fn add_unknowns(context: &Context, figure: &mut Figure) {
    let Context { scenario, inference, .. } = context;
    let singles = scenario.quantities.iter().enumerate().filter(|it| !it.1.key.contains('[')).take(70);
    let interval = format!("{} interval", write::given_percent(scenario.level()));
    let mut table = Table::plain("Every unknown", &["", "Mean", "Standard deviation", &interval]);
    for (index, quantity) in singles.filter(|_| scenario.slots().is_empty() && !context.analysis.is_rough()) {
        let Ok(Marginal { dist, .. }) = inference.joint.marginal(index) else { continue };
        figure.record(&quantity.key, "mean", dist.mean());
        figure.record(&quantity.key, "sd", dist.sd());
        figure.record_interval(&quantity.key, dist.equal_tailed(scenario.level()));
        table.row(
            &quantity.label(),
            &[dist.shown(dist.mean()), dist.shown_sd(), dist.shown_interval(dist.equal_tailed(scenario.level()))],
        );
    }
    figure.tables.extend((table.rows.len() > 1).then_some(table));
}

/// Bayes' rule row by row, for a prior made of separate values or parts.
pub fn components(inference: &Inference) -> Option<Table> {
    let (prior, ln_evidence, model) =
        (inference.prior()?, inference.joint.ln_evidence()?, inference.model.as_one_parameter()?);
    let mut table = Table::bayes();
    let mut row = |name: String, before: f64, likelihood: f64| {
        table.row(
            &name,
            &[before, likelihood, before + likelihood, before + likelihood - ln_evidence].map(write::from_ln),
        );
    };
    for ((before, part), (after, _)) in
        prior.parts.iter().zip(&inference.posterior.parts).filter(|it| it.0.0.is_finite())
    {
        row(part.form.as_ref()?.title(), *before, after + ln_evidence - before);
    }
    let atoms = if prior.parts.is_empty() { prior.dist.atoms() } else { &[] };
    let mut masses: Vec<f64> = atoms.iter().map(|atom| inference.posterior.dist.ln_mass(atom.at)).collect();
    crate::math::sort(&mut masses);
    let least = masses.len().checked_sub(MOST_ROWS).map_or(f64::NEG_INFINITY, |index| masses[index]);
    let (mut listed, mut rest) = (0, [f64::NEG_INFINITY; 2]);
    for atom in atoms {
        let ln_likelihood = model.ln_likelihood(atom.at);
        if listed < MOST_ROWS && inference.posterior.dist.ln_mass(atom.at) >= least {
            row(format!("{} = {}", inference.quantity().symbol, write::given(atom.at)), atom.ln_mass, ln_likelihood);
            listed += 1;
        } else {
            rest = [ln_add(rest[0], atom.ln_mass), ln_add(rest[1], atom.ln_mass + ln_likelihood)];
        }
    }
    if listed < atoms.len() {
        row(format!("The other {}", atoms.len() - listed), rest[0], rest[1] - rest[0]);
    }
    table.row("Total", &["1".into(), String::new(), write::from_ln(ln_evidence), "1".into()]);
    (table.rows.len() > 1).then_some(table)
}
