//! The prior that a Bayes factor rests on, for its sentence to name.

use crate::infer::Inference;
use crate::model::NamedPrior;
use crate::prior::Prior;
use crate::scenario::Scenario;
use crate::text::write;

/// A sentence has room for no more.
const MOST_NAMED: usize = 3;

/// "Normal(0, 2) on δ".
fn on(prior: &Prior, symbol: &str) -> String {
    match prior {
        Prior::Named(..) => format!("{} on {symbol}", prior.title()),
        Prior::Discrete(points) => format!("on {} values of {symbol}", points.len()),
        Prior::Drawn(_) => format!("drawn for {symbol}"),
        Prior::Mix(parts) if parts.len() <= MOST_NAMED && parts.iter().all(|(_, part)| part.family().is_some()) => {
            let titles: Vec<String> = parts.iter().map(|(_, part)| part.title()).collect();
            format!("that mixes {} on {symbol}", write::listing(&titles, "and"))
        }
        Prior::Mix(parts) => format!("that mixes {} parts on {symbol}", parts.len()),
        Prior::Formula(_) => format!("typed as a formula for {symbol}"),
    }
}

fn stated_priors(scenario: &Scenario, inference: &Inference) -> Vec<String> {
    let question = &inference.question;
    if let Some(own) = inference.prior().and_then(|prior| prior.form.as_ref()) {
        return vec![on(own, &question.quantity.symbol)];
    }
    if let Some(dirichlet) = question.joint_prior.as_ref().and_then(|prior| prior.text()) {
        return vec![format!("{} on the shares", write::capitalised(&dirichlet).replace(',', ", "))];
    }
    let in_words = |named: &NamedPrior| {
        let count = if named.prior.is_joint() { 2 } else { 1 };
        let symbols: Vec<&str> =
            named.quantities[..count].iter().map(|&own| &*question.quantities[own].symbol).collect();
        on(&named.prior, &write::listing(&symbols, "and"))
    };
    scenario.priors_in_question().into_iter().map(in_words).collect()
}

/// "under the prior Normal(0, 2) on δ".
pub fn under_the_prior(scenario: &Scenario, inference: &Inference) -> String {
    let priors = stated_priors(scenario, inference);
    match priors.len() {
        1 => format!("under the prior {}", priors[0]),
        2..=MOST_NAMED => format!("under the priors {}", write::listing(&priors, "and")),
        _ => format!("under the prior on {} that the model’s priors imply", inference.quantity().symbol),
    }
}
