//! The prior that a Bayes factor rests on, for its sentence to name.

use crate::infer::Inference;
use crate::model::Text;
use crate::prior::Prior;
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

/// The stated priors of the unknowns that the quantity in question is made from.
fn in_text(inference: &Inference, text: &Text) -> Vec<String> {
    let variables = &text.program().variables;
    let mut is_source = vec![false; variables.len()];
    is_source[text.whole.outputs[inference.question.focus].variable] = true;
    // Each variable comes after its parents.
    for (place, variable) in variables.iter().enumerate().rev() {
        if is_source[place] {
            for &parent in &variable.parents {
                is_source[parent] = true;
            }
        }
    }
    let stated = |place: usize| {
        let output = text.whole.outputs.iter().position(|output| output.variable == place)?;
        Some(on(&variables[place].prior()?, &inference.question.quantities[output].symbol))
    };
    (0..variables.len()).filter(|&place| is_source[place]).filter_map(stated).collect()
}

fn stated_priors(inference: &Inference) -> Vec<String> {
    let question = &inference.question;
    if let Some(text) = inference.model.as_text() {
        return in_text(inference, text);
    }
    if let Some(own) = inference.prior().and_then(|prior| prior.form.as_ref()) {
        return vec![on(own, &question.quantity.symbol)];
    }
    let symbols: Vec<&str> = inference.parameters().iter().map(|parameter| parameter.symbol.as_str()).collect();
    if let Some(dirichlet) = question.joint_prior.as_ref().and_then(|prior| prior.text())
        && question.priors.is_empty()
    {
        return vec![format!("{} on the shares", write::capitalised(&dirichlet).replace(',', ", "))];
    }
    match &question.priors[..] {
        [joint] if joint.stated.is_joint() => vec![on(&joint.stated, &write::listing(&symbols, "and"))],
        priors => priors.iter().zip(symbols).map(|(prior, symbol)| on(&prior.stated, symbol)).collect(),
    }
}

/// "under the prior Normal(0, 2) on δ".
pub fn under_the_prior(inference: &Inference) -> String {
    let priors = stated_priors(inference);
    match priors.len() {
        1 => format!("under the prior {}", priors[0]),
        2..=MOST_NAMED => format!("under the priors {}", write::listing(&priors, "and")),
        _ => format!("under the prior on {} that the model’s priors imply", inference.quantity().symbol),
    }
}
