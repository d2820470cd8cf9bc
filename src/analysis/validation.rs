//! Cross-validation and the evidence, for a model of any kind.

use super::Analysis;
use crate::error::{Error, Result};
use crate::language::Graph;
use crate::language::fit::{self, Effort, LogEstimate, Recent, Score};
use crate::progress::Progress;
use crate::scenario::keys;
use std::rc::Rc;

fn refusal(message: impl Into<String>) -> Error {
    Error::new("data", message)
}

impl Analysis {
    fn seed(&self) -> u64 {
        self.scenario.number(&keys::SEED) as u64
    }

    /// A model that keeps only totals, as statements about the observations in effect.
    fn graph_of_statements(&self) -> Result<Graph> {
        let scenario = &self.scenario;
        let model = &self.data.model;
        let edits = match (scenario.definition.values_key(), self.data.seen()) {
            (Some(key), Some(values)) if !values.is_empty() => vec![key.set(values.to_vec())],
            (Some(_), _) => {
                return Err(refusal("Cross-validation needs the values one by one, and not only their totals."));
            }
            (None, _) => model.edits(),
        };
        let in_effect = scenario.edited(edits)?;
        let statements = scenario.definition.statements(&in_effect, &**model, &scenario.in_slots);
        let statements = statements.ok_or_else(|| Error::new("model", "This model has no rows to leave out."))?;
        statements.graph().map_err(|cause| refusal(format!("{cause}.")))
    }

    /// How well each row is predicted from the others.
    pub async fn cross_validation(&self, progress: &Progress) -> Result<Vec<Score>> {
        let inference = self.inference.clone()?;
        let scores = match inference.joint.fit() {
            Some(own) => fit::cross_validate(own, self.seed(), progress).await,
            None => {
                let graph = Rc::new(self.graph_of_statements()?);
                let fit = fit::fit(&graph, self.seed(), Effort::Full, &Recent::default(), progress).await;
                fit::cross_validate(&*fit.map_err(refusal)?, self.seed(), progress).await
            }
        };
        scores.map_err(refusal)
    }

    /// From an integral where there is one, and else by bridge sampling.
    pub fn ln_evidence(&self) -> Option<LogEstimate> {
        let joint = &self.inference.as_ref().ok()?.joint;
        let exact = joint.ln_evidence().map(|value| LogEstimate { value, error: 0.0 });
        exact.or_else(|| joint.fit()?.estimated_evidence())
    }

    /// Against the same model with the quantity in question fixed, given this model's own evidence.
    pub fn ln_bayes_factor(&self, own: LogEstimate, null: f64) -> Option<LogEstimate> {
        let inference = self.inference.as_ref().ok()?;
        if let Some(value) = inference.ln_bayes_factor(null) {
            return Some(LogEstimate { value, error: 0.0 });
        }
        let fixed = inference.joint.fit()?.evidence_with_fixed(self.scenario.focus, null, self.seed())?;
        Some(LogEstimate { value: own.value - fixed.value, error: own.error.hypot(fixed.error) })
    }
}
