//! "Show the working": the four steps of an update as formulas, with the current numbers.

use super::Context;
use crate::figure::Step;
use crate::language::fit::Method;
use crate::language::{Role, Variable, notation};
use crate::math::Interval;
use crate::model::Marginal;
use crate::prior::Prior;
use crate::text::quote;
use crate::text::write;

/// Bayes' rule for a written model names no more unknowns than this.
const MOST_NAMED: usize = 8;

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

/// The family's formulas for the mean and the variance, each as "= …". Empty where there is none, or the range is cut.
fn moment_formulas(marginal: &Marginal) -> [String; 2] {
    let formulas = marginal.form.as_ref().and_then(Prior::moment_formulas).unwrap_or_default();
    formulas.map(|formula| if formula.is_empty() || marginal.is_cut() { String::new() } else { format!("= {formula}") })
}

fn prior_mean_line(x: &str, prior: &Marginal) -> Option<String> {
    let mean = prior.dist.mean()?;
    let [formula, _] = moment_formulas(prior);
    Some(format!("E[{x} ] {formula} = {}", shown(prior.dist.shown(Some(mean)))))
}

fn variance_line(x: &str, given: &str, marginal: &Marginal) -> Option<String> {
    let dist = &marginal.dist;
    if dist.effective_draws().is_some() {
        return None;
    }
    let variance = shown(write::significant(dist.variance()?, 3));
    let [_, formula] = moment_formulas(marginal);
    Some(format!("Var[{x} {given}] {formula} = {variance} \\text{{, so sd }} = {}", shown(dist.shown_sd())))
}

pub fn of_update(context: &Context, interval: Interval) -> Vec<Step> {
    let mut steps = if context.scenario.priors.is_empty() { of_statements(context) } else { of_slots(context) };
    steps.push(summary(context, interval));
    steps
}

/// For a model that states its own priors.
fn of_statements(context: &Context) -> Vec<Step> {
    let inference = context.inference;
    let Some(text) = inference.model.as_text() else {
        let [before, after] = inference.model.formulas();
        return vec![Step::new("Prior and model", vec![before]), Step::new("Bayes’ rule", vec![after])];
    };
    let program = text.program();
    let mut variables: Vec<&Variable> = program.variables.iter().collect();
    variables.sort_by_key(|variable| variable.statement.span.start);
    let (unknowns, others): (Vec<&Variable>, Vec<&Variable>) =
        variables.into_iter().partition(|variable| variable.role == Role::Unknown);
    let lines = |variables: &[&Variable], colour: &str| {
        variables.iter().map(|variable| notation::line(&variable.statement, &program.text, colour)).collect()
    };
    let symbols: Vec<String> =
        unknowns.iter().take(MOST_NAMED).map(|unknown| quote("name", &notation::symbol(unknown.name()))).collect();
    let all = symbols.join(", ");
    let mut rule = vec![
        format!("\\posterior{{p({all} | y)}} ∝ \\prior{{p({all})}} × \\likelihood{{p(y | {all})}}"),
        quote("text", method_in_words(context)),
    ];
    rule.extend(inference.joint.ln_evidence().map(|ln| format!("p(y) = {}", shown(write::from_ln(ln)))));
    vec![
        Step::new("Prior", lines(&unknowns, "prior")),
        Step::new("Model", lines(&others, "likelihood")),
        Step::new("Bayes’ rule", rule),
    ]
}

fn method_in_words(context: &Context) -> &'static str {
    match context.inference.joint.fit().map(|fit| &fit.method) {
        Some(Method::Nuts(run)) if run.standardised.is_empty() => "Drawn from by four chains of NUTS.",
        Some(Method::Nuts(_)) => "Drawn from by four chains of NUTS, in a non-centred form.",
        Some(Method::Weighting) => "Draws from the prior, weighted by the likelihood.",
        Some(Method::Enumeration(_)) => "Added up over every value.",
        Some(Method::Quadrature(_)) => "Integrated by quadrature.",
        _ => "",
    }
}

/// For a model whose priors are chosen in the controls.
fn of_slots(context: &Context) -> Vec<Step> {
    // With several unknowns, θ stands for them all until the summary.
    let x = context.inference.model.as_one_parameter().map_or("θ".into(), |model| model.parameter().symbol);
    vec![prior_step(context, &x), model_step(context, &x), rule_step(context, &x)]
}

/// What the prior at `index` is on. A joint prior is on all the unknowns, `x`.
fn slot_symbol(context: &Context, x: &str, index: usize) -> String {
    if context.scenario.priors[0].is_joint() {
        x.to_owned()
    } else {
        quote("name", &context.inference.parameters()[index].symbol)
    }
}

/// The product of the priors, without their constants.
fn prior_kernel(context: &Context, x: &str) -> String {
    let priors = context.scenario.priors.iter().enumerate();
    let factors: Vec<String> = priors.map(|(index, prior)| prior.notation(&slot_symbol(context, x, index))).collect();
    factors.join(" · ")
}

fn prior_step(context: &Context, x: &str) -> Step {
    let quantity = context.inference.quantity();
    let symbol = quote("name", &quantity.symbol);
    let mut lines = Vec::new();
    if quantity.is_named {
        lines.push(format!("{symbol} {}", quote("text", &format!(": {}", quantity.name))));
    }
    for (index, prior) in context.scenario.priors.iter().enumerate() {
        lines.push(format!("{} ∼ \\prior{{\\text{{{}}}}}", slot_symbol(context, x, index), prior.title()));
    }
    lines.push(format!("p({x}) ∝ \\prior{{{}}}", prior_kernel(context, x)));
    if let Some(prior) = context.inference.prior()
        && prior.form.is_some()
    {
        lines.extend(prior_mean_line(&symbol, prior));
        lines.extend(variance_line(&symbol, "", prior));
    }
    Step::new("Prior", lines)
}

fn model_step(context: &Context, x: &str) -> Step {
    let inference = context.inference;
    let lines = if inference.model.has_data() {
        let [sampling, likelihood] = inference.model.formulas();
        vec![
            quote("text", &write::capitalised(&inference.data_in_words())),
            sampling,
            format!("p(y | {x}) ∝ \\likelihood{{{likelihood}}}"),
        ]
    } else {
        vec![format!("p(y | {x}) = \\likelihood{{1}} \\text{{, as there are no data yet}}")]
    };
    Step::new("Model", lines)
}

fn rule_step(context: &Context, x: &str) -> Step {
    let Context { scenario, inference, .. } = context;
    let mut lines =
        vec![format!("\\posterior{{p({x} | y)}} = \\frac{{\\prior{{p({x})}} \\likelihood{{p(y | {x})}}}}{{p(y)}}")];
    if inference.model.has_data() {
        let [_, likelihood] = inference.model.formulas();
        lines[0] += &format!(" ∝ \\prior{{{}}} × \\likelihood{{{likelihood}}}", prior_kernel(context, x));
        if let Some(model) = inference.model.as_one_parameter() {
            lines.extend(model.conjugate_formulas(&scenario.priors[0]));
        }
    }
    for (index, form) in inference.joint.as_priors().into_iter().flatten().enumerate() {
        lines.push(format!("{} | y ∼ \\posterior{{\\text{{{}}}}}", slot_symbol(context, x, index), form.title()));
    }
    if let Some(ln_evidence) = inference.joint.ln_evidence() {
        let total = total(context, x, &format!("p({x}) p(y | {x})"));
        lines.push(format!("p(y) = {total} = {}", shown(write::from_ln(ln_evidence))));
    }
    Step::new("Bayes’ rule", lines)
}

/// The posterior mean as a weighted average of the prior mean and the maximum-likelihood estimate, where it is one.
fn weighted_average(context: &Context) -> Option<String> {
    let inference = context.inference;
    let weights = inference.joint.weights()?;
    let means = [inference.prior()?.dist.mean()?, inference.estimate()?.value];
    let [prior_mean, estimate] = means.map(|mean| shown(inference.posterior.dist.shown(Some(mean))));
    let [of_prior, of_data] = [weights.prior, weights.data].map(|weight| shown(write::resolved(weight, 1.0 - weight)));
    Some(format!("= \\prior{{{of_prior} × {prior_mean}}} + \\likelihood{{{of_data} × {estimate}}}"))
}

fn summary(context: &Context, interval: Interval) -> Step {
    let x = quote("name", &context.inference.quantity().symbol);
    let posterior = &context.inference.posterior;
    let mut lines = Vec::new();
    if let Some(mean) = posterior.dist.mean() {
        let average = weighted_average(context).unwrap_or_default();
        lines.push(format!("E[{x} | y] {average} = \\posterior{{{}}}", shown(posterior.dist.shown(Some(mean)))));
    }
    lines.extend(variance_line(&x, "| y", posterior));
    let [low, high] = [interval.low, interval.high].map(|end| shown(posterior.dist.shown_end(interval, end)));
    let relation = if posterior.dist.atoms().is_empty() { "=" } else { "≥" };
    lines.push(format!("P({low} ≤ {x} ≤ {high} | y) {relation} {}", shown(write::given(context.scenario.level()))));
    Step::new("Summary", lines)
}
