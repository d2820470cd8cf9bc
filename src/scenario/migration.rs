//! Opening links of earlier versions as they opened then.

use super::{Mode, Scenario, keys, link};
use crate::error::Result;

pub fn is_version_1(text: &str) -> bool {
    link::pairs(text).is_ok_and(|pairs| pairs.iter().any(|(name, value)| name == "v" && value == "1"))
}

/// In version 1, only Learn showed simulated data, and only its sequential figures stopped at `step`.
pub(super) fn from_version_1(scenario: Scenario) -> Result<Scenario> {
    let is_shown = scenario.is(&keys::VIEW, "learn") && scenario.model.as_one_parameter().is_some();
    match scenario.mode() {
        _ if !scenario.is_simulated() => Ok(scenario),
        _ if !is_shown => scenario.edited(vec![keys::SOURCE.unset()]),
        Mode::Sizes | Mode::Normal => scenario.edited(vec![keys::STEP.unset()]),
        _ => Ok(scenario),
    }
}
