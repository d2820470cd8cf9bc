//! "Show the working": the four steps of an update as formulas, with the current numbers.

use super::Context;
use crate::figure::Step;
use crate::figure::mathml::quote;
use crate::math::Interval;
use crate::model::Marginal;
use crate::prior::Prior;
use crate::text::write;

/// Text that is already formatted, set into a formula as a number.
pub fn shown(text: String) -> String {
    format!("\\num{{{text}}}")
}

/// `terms` over every value of `x`: a sum where those are separate, and else an integral.
pub fn total(context: &Context, x: &str, terms: &str) -> String {
    if context.inference.posterior.dist.is_discrete() {
        format!("∑_{x} {terms}")
    } else {
        format!("∫ {terms} d {x}")
    }
}

/// The mean and the variance, from the family's formulas where it has any.
fn moments(x: &str, given: &str, marginal: &Marginal, with_mean: bool) -> Vec<String> {
    let (dist, formulas) =
        (&marginal.dist, marginal.form.as_ref().and_then(Prior::moment_formulas).unwrap_or_default());
    let by =
        |formula: &String| if formula.is_empty() || marginal.is_cut() { String::new() } else { format!("= {formula}") };
    let mean = dist
        .mean()
        .filter(|_| with_mean)
        .map(|mean| format!("E[{x} {given}] {} = {}", by(&formulas[0]), shown(dist.shown(Some(mean)))));
    let variance = dist.variance().filter(|_| dist.effective_draws().is_none()).map(|variance| {
        format!(
            "Var[{x} {given}] {} = {} \\text{{, so sd }} = {}",
            by(&formulas[1]),
            shown(write::significant(variance, 3)),
            shown(dist.shown_sd())
        )
    });
    mean.into_iter().chain(variance).collect()
}

pub fn of_update(context: &Context, interval: Interval) -> Vec<Step> {
    let Context { scenario, inference, .. } = context;
    let (model, prior, posterior) = (&inference.model, &scenario.priors[0], &inference.posterior);
    // With several unknowns, θ stands for them all until the summary.
    let x = inference.model.as_one_parameter().map_or("θ".into(), |model| model.parameter().symbol);
    let [sampling, likelihood] = model.formulas();
    let resolved = |value| shown(posterior.dist.shown(Some(value)));

    let parameters = inference.parameters();
    let symbol = |index: usize| if prior.is_joint() { x.clone() } else { quote("name", &parameters[index].symbol) };
    let stated = scenario.priors.iter().enumerate();
    let prior_kernel =
        stated.clone().map(|(index, prior)| prior.notation(&symbol(index))).collect::<Vec<_>>().join(" · ");
    let mut prior_lines: Vec<String> =
        stated.map(|(index, prior)| format!("{} ∼ \\prior{{\\text{{{}}}}}", symbol(index), prior.title())).collect();
    prior_lines.push(format!("p({x}) ∝ \\prior{{{prior_kernel}}}"));
    let (quantity, own) = (inference.quantity(), quote("name", &inference.quantity().symbol));
    prior_lines
        .splice(0..0, quantity.is_named.then(|| format!("{own} {}", quote("text", &format!(": {}", quantity.name)))));
    prior_lines.extend(
        inference.prior().filter(|it| it.form.is_some()).into_iter().flat_map(|it| moments(&own, "", it, true)),
    );

    let model_lines = if model.has_data() {
        vec![
            quote("text", &write::capitalised(&inference.data_in_words())),
            sampling,
            format!("p(y | {x}) ∝ \\likelihood{{{likelihood}}}"),
        ]
    } else {
        vec![format!("p(y | {x}) = \\likelihood{{1}} \\text{{, as there are no data yet}}")]
    };

    let mut rule =
        vec![format!("\\posterior{{p({x} | y)}} = \\frac{{\\prior{{p({x})}} \\likelihood{{p(y | {x})}}}}{{p(y)}}")];
    if model.has_data() {
        rule[0] += &format!(" ∝ \\prior{{{prior_kernel}}} × \\likelihood{{{likelihood}}}");
        rule.extend(
            inference.model.as_one_parameter().map(|model| model.conjugate_formulas(prior)).unwrap_or_default(),
        );
    }
    rule.extend(
        inference
            .joint
            .as_priors()
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, form)| format!("{} | y ∼ \\posterior{{\\text{{{}}}}}", symbol(index), form.title())),
    );
    rule.extend(inference.joint.ln_evidence().map(|ln| {
        format!("p(y) = {} = {}", total(context, &x, &format!("p({x}) p(y | {x})")), shown(write::from_ln(ln)))
    }));

    let (x, mut results) = (own, Vec::new());
    if let Some(mean) = posterior.dist.mean() {
        let parts = inference
            .joint
            .weights()
            .zip(inference.prior().and_then(|prior| prior.dist.mean()))
            .zip(inference.estimate());
        let average = parts.map_or(String::new(), |((weights, prior_mean), mle)| {
            let [of_prior, of_data] = [weights.prior, weights.data].map(|w| shown(write::resolved(w, 1.0 - w)));
            format!(
                "= \\prior{{{of_prior} × {}}} + \\likelihood{{{of_data} × {}}}",
                resolved(prior_mean),
                resolved(mle.value)
            )
        });
        results.push(format!("E[{x} | y] {average} = \\posterior{{{}}}", resolved(mean)));
    }

    results.extend(moments(&x, "| y", posterior, false));
    let [low, high] = [interval.low, interval.high].map(|end| shown(posterior.dist.shown_end(interval, end)));
    let relation = if posterior.dist.atoms().is_empty() { "=" } else { "≥" };
    results.push(format!("P({low} ≤ {x} ≤ {high} | y) {relation} {}", shown(write::given(scenario.level()))));

    let steps = [("Prior", prior_lines), ("Model", model_lines), ("Bayes’ rule", rule), ("Summary", results)];
    steps.map(|(heading, lines)| Step::new(heading, lines)).to_vec()
}
