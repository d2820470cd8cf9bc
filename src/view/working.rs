//! "Show the working": the four steps of an update as formulas, with the current numbers.

use super::Context;
use crate::figure::Step;
use crate::language::fit::{Method, Moves};
use crate::math::Interval;
use crate::model::{Marginal, WorkingStep};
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
    let mut steps = match context.inference.model.working() {
        Some(own) => of_statements(context, own),
        None => of_slots(context),
    };
    steps.push(summary(context, interval));
    steps
}

/// The model's own steps. The last is Bayes' rule, to which the method and the evidence are added.
fn of_statements(context: &Context, mut steps: Vec<WorkingStep>) -> Vec<Step> {
    if let Some(rule) = steps.last_mut() {
        rule.lines.extend(method_in_words(context).map(|method| quote("text", method)));
        let ln_evidence = context.inference.joint.ln_evidence();
        rule.lines.extend(ln_evidence.map(|ln| format!("p(y) = {}", shown(write::from_ln(ln)))));
    }
    steps.into_iter().map(|step| Step::new(step.heading, step.lines)).collect()
}

/// With several unknowns, θ stands for them all.
pub fn symbol_of_unknowns(context: &Context) -> String {
    let model = &context.inference.model;
    model.only_unknown().map_or("θ".into(), |unknown| model.quantities().swap_remove(unknown).symbol)
}

fn method_in_words(context: &Context) -> Option<&'static str> {
    match &context.inference.joint.fit()?.method {
        Method::Chains(run) if run.moves == Moves::Independent => {
            Some("Drawn from by four Metropolis chains, with proposals from a t around the mode.")
        }
        Method::Chains(run) if run.non_centred.is_empty() => Some("Drawn from by four chains of NUTS."),
        Method::Chains(_) => Some("Drawn from by four chains of NUTS, in a non-centred form."),
        Method::Weighting => Some("Draws from the prior, weighted by the likelihood."),
        Method::Enumeration(_) => Some("Added up over every value."),
        Method::ClosedForm => Some("Known in closed form."),
        Method::Quadrature(_) => Some("Integrated by quadrature."),
        Method::Simulation | Method::Laplace | Method::Reweighting => None,
    }
}

/// For a model whose priors are chosen in the controls.
fn of_slots(context: &Context) -> Vec<Step> {
    let x = symbol_of_unknowns(context);
    vec![prior_step(context, &x), model_step(context, &x), rule_step(context, &x)]
}

/// What the prior at `index` is on. A joint prior is on all the unknowns, `x`.
fn slot_symbol(context: &Context, x: &str, index: usize) -> String {
    if context.scenario.in_slots[0].is_joint() {
        x.to_owned()
    } else {
        quote("name", &context.inference.parameters()[index].symbol)
    }
}

/// The product of the priors, without their constants.
fn prior_kernel(context: &Context, x: &str) -> String {
    let priors = context.scenario.in_slots.iter().enumerate();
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
    for (index, prior) in context.scenario.in_slots.iter().enumerate() {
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
    let inference = context.inference;
    let mut lines =
        vec![format!("\\posterior{{p({x} | y)}} = \\frac{{\\prior{{p({x})}} \\likelihood{{p(y | {x})}}}}{{p(y)}}")];
    if inference.model.has_data() {
        let [_, likelihood] = inference.model.formulas();
        lines[0] += &format!(" ∝ \\prior{{{}}} × \\likelihood{{{likelihood}}}", prior_kernel(context, x));
        lines.extend(inference.joint.algebra());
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
