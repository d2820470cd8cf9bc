//! The numbers: prior beside posterior, and Bayes' rule row by row.

use super::pieces_in_words;
use crate::dist::Dist;
use crate::figure::{Role, Slider, Table};
use crate::infer::{Inference, Summary};
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, inputs};

pub fn summaries(context: &Context, before: Option<&Summary>, after: &Summary) -> Table {
    let Context { scenario, inference, .. } = context;
    let mut table =
        Table::new("Prior and posterior", &[("", Role::Ink), ("Prior", Role::Prior), ("Posterior", Role::Posterior)]);
    let sides = [inference.prior.as_ref().zip(before), Some((&inference.posterior, after))];
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist, &Summary) -> String| {
        table.row(name, &sides.map(|side| side.map_or("–".into(), |(belief, summary)| cell(&*belief.dist, summary))));
    };
    let level = write::given_percent(scenario.level());
    row("Mean", &|dist, summary| dist.shown(summary.mean));
    row("Standard deviation", &|dist, summary| dist.shown(summary.sd));
    row("Median", &|dist, summary| dist.shown(Some(summary.median)));
    row("Mode", &|dist, summary| match &summary.modes[..] {
        [] => "none".into(),
        modes => write::listing(&modes.iter().map(|&mode| dist.shown_mode(mode)).collect::<Vec<_>>(), "and"),
    });
    row(&format!("{level} equal-tailed"), &|dist, summary| dist.shown_interval(summary.equal_tailed));
    row(&format!("{level} highest density"), &|dist, summary| pieces_in_words(dist, &summary.highest_density));
    if let Some(range) = scenario.range(&keys::RANGE) {
        let parameter = inference.model.parameter();
        let claim = inputs::range_in_words(&parameter.symbol, range, parameter.range);
        row(&format!("P({claim})"), &|dist, _| dist.probability(range).to_string());
    }
    if let Some((weights, model)) = inference.weights.zip(inference.single()) {
        let sizes = [weights.worth, weights.worth + model.data().size];
        let rounded = |size: f64| if size >= 100.0 { size.round() } else { write::round_significant(size, 3) };
        table.row("Worth as much as", &sizes.map(|size| model.size_in_words(rounded(size))));
    }
    let method = match &inference.integral {
        Some(integral) => {
            format!("Quadrature, error below {}", write::brief(Slider::round_up(integral.error.max(1e-12)), 1))
        }
        None => if inference.run.is_some() { "MCMC, four chains of HMC" } else { "Exact" }.into(),
    };
    table.row("Method", &[String::new(), method]);
    for (name, value) in inference.diagnostics().into_iter().flat_map(crate::view::compute::diagnostic_rows) {
        table.row(name, &[String::new(), value]);
    }
    table
}

/// Bayes' rule row by row, for a prior made of separate values or parts.
pub fn components(inference: &Inference) -> Option<Table> {
    let (prior, ln_evidence, model) = (inference.prior.as_ref()?, inference.ln_evidence?, inference.single()?);
    let columns = [
        ("", Role::Ink),
        ("Prior", Role::Prior),
        ("Likelihood", Role::Likelihood),
        ("Product", Role::Ink),
        ("Posterior", Role::Posterior),
    ];
    let mut table = Table::new("Bayes table", &columns);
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
    for atom in prior.dist.atoms().iter().filter(|_| prior.parts.is_empty()) {
        row(
            format!("{} = {}", model.parameter().symbol, write::given(atom.at)),
            atom.ln_mass,
            model.ln_likelihood(atom.at),
        );
    }
    table.row("Total", &["1".into(), String::new(), write::from_ln(ln_evidence), "1".into()]);
    (table.rows.len() > 1).then_some(table)
}
