//! "Show the working": the four steps of an update as formulas, with the current numbers.

use super::Context;
use crate::figure::Step;
use crate::language::fit::Method;
use crate::language::{Role, notation};
use crate::math::Interval;
use crate::model::Marginal;
use crate::prior::Prior;
use crate::text::quote;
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

/// For a model that states its own priors.
fn of_statements(context: &Context) -> Vec<Step> {
    let Context { inference, .. } = context;
    let Some(text) = inference.model.as_text() else {
        let [before, after] = inference.model.formulas();
        return vec![Step::new("Prior and model", vec![before]), Step::new("Bayes’ rule", vec![after])];
    };
    let program = text.program();
    let mut variables: Vec<_> = program.variables.iter().collect();
    variables.sort_by_key(|it| it.statement.span.start);
    let lines = |is_prior: bool| {
        let colour = if is_prior { "prior" } else { "likelihood" };
        variables
            .iter()
            .filter(|it| (it.role == Role::Unknown) == is_prior)
            .map(|it| notation::line(&it.statement, &program.text, colour))
            .collect()
    };
    let all = variables
        .iter()
        .filter(|it| it.role == Role::Unknown)
        .take(8)
        .map(|it| quote("name", &notation::symbol(it.name())))
        .collect::<Vec<_>>()
        .join(", ");
    let how = match inference.joint.fit().map(|it| &it.method) {
        Some(Method::Nuts(run)) if run.standardised.is_empty() => "Drawn from by four chains of NUTS.",
        Some(Method::Nuts(_)) => "Drawn from by four chains of NUTS, in a non-centred form.",
        Some(Method::Weighting) => "Draws from the prior, weighted by the likelihood.",
        Some(Method::Enumeration(_)) => "Added up over every value.",
        Some(Method::Quadrature(_)) => "Integrated by quadrature.",
        _ => "",
    };
    let mut rule = vec![
        format!("\\posterior{{p({all} | y)}} ∝ \\prior{{p({all})}} × \\likelihood{{p(y | {all})}}"),
        quote("text", how),
    ];
    rule.extend(inference.joint.ln_evidence().map(|ln| format!("p(y) = {}", shown(write::from_ln(ln)))));
    vec![Step::new("Prior", lines(true)), Step::new("Model", lines(false)), Step::new("Bayes’ rule", rule)]
}

pub fn of_update(context: &Context, interval: Interval) -> Vec<Step> {
    let steps = if context.scenario.priors.is_empty() { of_statements(context) } else { of_slots(context) };
    [steps, vec![summary(context, interval)]].concat()
}

fn of_slots(context: &Context) -> Vec<Step> {
    let Context { scenario, inference, .. } = context;
    let (model, prior) = (&inference.model, &scenario.priors[0]);
    // With several unknowns, θ stands for them all until the summary.
    let x = inference.model.as_one_parameter().map_or("θ".into(), |model| model.parameter().symbol);
    let [sampling, likelihood] = model.formulas();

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

    [("Prior", prior_lines), ("Model", model_lines), ("Bayes’ rule", rule)]
        .map(|(heading, lines)| Step::new(heading, lines))
        .to_vec()
}

fn summary(context: &Context, interval: Interval) -> Step {
    let Context { scenario, inference, .. } = context;
    let (x, posterior, mut results) = (quote("name", &inference.quantity().symbol), &inference.posterior, Vec::new());
    let resolved = |value| shown(posterior.dist.shown(Some(value)));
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

    Step::new("Summary", results)
}
