//! Opening links of earlier versions as they opened then.

use super::{Mode, Scenario, keys};
use crate::error::Result;
use crate::key::{Edit, Key, Settings, Value};
use crate::language::with_slips_spelt_out;
use crate::model::multinomial::{self, Pair};
use crate::model::text::{ASSUME, PriorLine};
use crate::model::{Entry, ModelDefinition, coding, custom};
use crate::parts;

/// An adaptive trial of versions 1 and 2 stopped here, whatever was asked for.
const MOST_PATIENTS: f64 = 1000.0;

/// Version 1 had the default priors whatever the data. Only Learn showed simulated data, and only its sequential
/// figures stopped at `step`.
pub(super) fn from_version_1(definition: &'static ModelDefinition, edits: Vec<Edit>) -> Result<Scenario> {
    let edits = coding::as_in_version_2(definition, edits);
    let scenario = with_old_defaults(Scenario::build(definition, Settings::default(), edits)?)?;
    let is_shown = scenario.is(&keys::VIEW, "learn") && scenario.has_one_unknown();
    match scenario.mode() {
        _ if !scenario.is_simulated() => Ok(scenario),
        _ if !is_shown => scenario.edited(vec![keys::SOURCE.unset()]),
        Mode::Sizes | Mode::Normal => scenario.edited(vec![keys::STEP.unset()]),
        _ => Ok(scenario),
    }
}

/// Version 2 suited a prior that was left out to the scale of the data, and never widened it.
pub(super) fn from_version_2(definition: &'static ModelDefinition, edits: Vec<Edit>) -> Result<Scenario> {
    let mut edits = coding::as_in_version_2(definition, edits);
    let assumed = edits.iter().position(|edit| *edit.key == ASSUME).and_then(|place| edits.remove(place).value);
    let scenario = Scenario::build(definition, Settings::default(), edits)?;
    let scenario = with_unwidened_priors(scenario, assumed)?.with_unstated_fitted(Scenario::scaled)?;
    with_old_defaults(scenario)
}

/// A line for a name that the model lacks was passed over. One that equals the page's own was the page's.
fn with_unwidened_priors(scenario: Scenario, assumed: Option<Value>) -> Result<Scenario> {
    let scaled_priors = scenario.model.weak_priors().scaled;
    if scaled_priors.is_empty() {
        return scenario.edited(assumed.map(|lines| ASSUME.set(lines)).into_iter().collect());
    }
    let assumed = assumed.map(|lines| lines.text()).unwrap_or_default();
    let stated: Vec<(&str, &str)> = assumed.split(['\n', ';']).filter_map(|line| line.split_once('~')).collect();
    let mut lines = Vec::new();
    let mut automatic = scenario.automatic();
    for scaled in &scaled_priors {
        let line = match stated.iter().find(|(name, _)| name.trim() == scaled.name) {
            Some((name, prior)) => format!("{name}~{prior}"),
            None => scaled.text(),
        };
        if PriorLine::parse(&line).as_ref() != Ok(scaled) {
            automatic.retain(|name| *name != scaled.name);
        }
        lines.push(line);
    }
    scenario.edited(vec![ASSUME.set(&*lines.join("\n")), keys::automatic(automatic)])
}

/// Only models of sufficient statistics could simulate or rescale their data, or had the figures of one unknown.
/// The others passed over these requests.
fn without_later_figures(scenario: Scenario) -> Result<Scenario> {
    let entry = &scenario.definition.entry;
    if !matches!(entry, Entry::Columns(_) | Entry::Categories | Entry::Hypotheses) {
        return Ok(scenario);
    }
    let asks = |key: &Key, options: &[&str]| options.iter().any(|option| scenario.is(key, option));
    let mut edits = vec![keys::SOURCE.unset(), keys::AMOUNT.unset()];
    if asks(&keys::LEARN, &["sizes", "normal", "factor"]) {
        edits.push(keys::LEARN.unset());
    }
    if asks(&keys::COMPARE, &["frequentist", "repeated", "sampling"]) {
        edits.push(keys::COMPARE.unset());
    }
    if asks(&keys::UPDATE, &["product", "panels"]) {
        edits.push(keys::UPDATE.unset());
    }
    if asks(&keys::METHOD, &["grid", "quadrature", "laplace", "monte-carlo", "all"]) {
        edits.push(keys::METHOD.unset());
    }
    if matches!(entry, Entry::Categories) && scenario.is(&keys::VIEW, "compare") {
        edits.push(keys::VIEW.unset());
    }
    scenario.edited(edits)
}

fn with_old_defaults(scenario: Scenario) -> Result<Scenario> {
    let scenario = without_later_figures(scenario)?;
    // What could not be honoured was passed over in silence.
    let mut edits: Vec<Edit> = scenario.unhonoured().into_iter().map(|request| request.key.unset()).collect();
    match scenario.mode() {
        Mode::Check if !scenario.has(&keys::STATISTIC) && scenario.offers(&keys::STATISTIC, "smallest") => {
            edits.push(keys::STATISTIC.set("smallest"));
        }
        Mode::Trial if scenario.number(&keys::SIMULATE) > MOST_PATIENTS => {
            edits.push(keys::SIMULATE.set(MOST_PATIENTS))
        }
        _ => {}
    }
    // The lead was always that of the first category over the second.
    if scenario.definition.name == multinomial::DEFINITION.name && scenario.quantity().key == "difference" {
        let first_two = Pair { first: 0, second: 1 };
        if !scenario.has(&multinomial::PAIR) && Pair::of(&scenario) != first_two {
            edits.push(first_two.edit());
        }
    }
    // Some slips that are now refused had a meaning.
    if parts::HAS_REST && scenario.has(&custom::CODE) {
        let code = scenario.text_of(&custom::CODE);
        edits.push(custom::CODE.set(&*with_slips_spelt_out(&code, &scenario.frame(&custom::COLUMNS))));
    }
    // A Bayes factor rested on whatever prior there was, so the link's priors count as its author's.
    if scenario.has(&keys::NULL) || scenario.mode().has_bayes_factor() {
        edits.extend(scenario.adopting_priors());
    }
    if edits.is_empty() { Ok(scenario) } else { scenario.edited(edits) }
}
