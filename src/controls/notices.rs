//! What the user should know of the prior, with any button that acts on it.

use super::{Context, Control, Group};
use crate::key::Kind;
use crate::language::notation;
use crate::scenario::{Action, keys};
use crate::text::write;

pub fn controls(context: &Context) -> impl Iterator<Item = Control> {
    [for_testing(context).or_else(|| fitted(context)), set_aside(context), conflict(context)]
        .into_iter()
        .flatten()
        .map(|control| control.within(Group::Notice))
}

/// Says that a prior of the user's is not in use, since its unknown now means something else.
fn set_aside(context: &Context) -> Option<Control> {
    let symbols: Vec<String> = context.scenario.priors_set_aside().iter().map(|name| notation::symbol(name)).collect();
    if symbols.is_empty() {
        return None;
    }
    let unknowns = write::listing(&symbols, "and");
    let words = format!(
        "What you set for {unknowns} was for other choices, and comes back with them. Here the prior is a weak one."
    );
    Some(Control::note("aside", &words))
}

/// Says what was changed to suit the user's data, and offers to undo it.
fn fitted(context: &Context) -> Option<Control> {
    let scenario = context.scenario;
    let mut news = Vec::new();
    if scenario.has_fitted_prior() {
        let priors: Vec<String> =
            scenario.open_keys().into_iter().filter_map(|key| Some(scenario.prior(key)?.title())).collect();
        match &priors[..] {
            [] => {}
            [only] => news.push(format!("the prior is a weak one on their scale, {only}")),
            _ => news.push(format!("the priors are weak ones on their scale, {}", write::listing(&priors, "and"))),
        }
    }
    for key in scenario.fitted_keys() {
        if scenario.definition.constants.contains(&key) && matches!(key.kind, Kind::Number(_)) {
            news.push(format!("“{}” is {}", key.label, scenario.text_of(key)));
        }
    }
    if news.is_empty() {
        return None;
    }
    let button = Control::button("unfit", "Undo that", Action::Edit(scenario.unfitting()));
    Some(button.named(&format!("To suit your data, {}.", news.join(", and "))))
}

/// Leads to the prior's prediction of as much data as there are.
fn conflict(context: &Context) -> Option<Control> {
    let scenario = context.scenario;
    let unknown = context.guide.conflict.as_ref()?;
    let mut edits = vec![keys::VIEW.set("predict"), keys::PREDICT.unset(), keys::OF.set("prior")];
    if scenario.has_one_unknown() {
        let future_size = scenario.definition.future[0];
        edits.push(future_size.set(future_size.rule().allowed.clamp(scenario.model.data().size())));
    }
    let button = Control::button("conflict", "See what it predicts", Action::Edit(edits));
    let prior = if scenario.parameters().len() > 1 { format!("The prior on {unknown}") } else { "The prior".into() };
    Some(button.named(&format!("{prior} and the data disagree, and the prior pulls the answer away from the data.")))
}

/// Makes the suggested prior the user's own, so that a Bayes factor can rest on it.
fn for_testing(context: &Context) -> Option<Control> {
    let scenario = context.scenario;
    let prior = context.guide.prior_for_testing.as_ref()?;
    let edit = scenario.prior_place(scenario.focus)?.edit(prior.clone());
    let button = Control::button("test", &format!("Use {}", prior.title()), Action::Edit(vec![edit]));
    Some(button.named("A common choice for a test is centred on the null, and about as wide as one observation."))
}
