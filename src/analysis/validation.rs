//! Cross-validation and the evidence, for a model of any kind.

use super::{Analysis, Cache};
use crate::error::{Error, Result};
use crate::language::Graph;
use crate::language::fit::{self, Effort, Fit, LogEstimate, Recent, Score};
use crate::progress::Progress;
use crate::scenario::keys;
use std::rc::Rc;

fn refusal(message: impl Into<String>) -> Error {
    Error::new("data", message)
}

impl Analysis {
    pub(super) fn seed(&self) -> u64 {
        self.scenario.number(&keys::SEED) as u64
    }

    /// A model that keeps only totals, as statements about the observations in effect.
    fn graph_of_statements(&self) -> Result<Graph> {
        let scenario = &self.scenario;
        let model = &self.data.model;
        let edits = match (scenario.definition.values_key(), self.data.seen()) {
            (Some(key), Some(values)) if !values.is_empty() => vec![key.set(values.to_vec())],
            (Some(_), _) => {
                return Err(refusal("This needs the values one by one, and not only their totals."));
            }
            (None, _) => model.edits(),
        };
        let in_effect = scenario.edited(edits)?;
        let statements = scenario.definition.statements(&in_effect, &**model, &scenario.in_slots);
        let statements = statements.ok_or_else(|| Error::new("model", "This model has no rows to leave out."))?;
        statements.graph().map_err(|cause| refusal(format!("{cause}.")))
    }

    /// The model's own fit, or else that of its statements. Its likelihood is that of the rows, one by one.
    pub(super) async fn fit_of_rows(&self, recent: &Recent, progress: &Progress) -> Result<Rc<Fit>> {
        let graph = match self.inference.clone()?.joint.fit() {
            Some(own) => own.graph.clone(),
            None => Rc::new(self.graph_of_statements()?),
        };
        fit::fit(&graph, self.seed(), Effort::Full, recent, progress).await.map_err(refusal)
    }

    /// How well each row is predicted from the others. `cache` is the one that the analysis was made with.
    pub async fn cross_validation(&self, cache: &Cache, progress: &Progress) -> Result<Rc<[Score]>> {
        self.fit_of_rows(&cache.recent, progress).await?.scores(self.seed(), progress).await.map_err(refusal)
    }

    /// From an integral where there is one, and else by bridge sampling.
    pub fn ln_evidence(&self) -> Option<LogEstimate> {
        self.inference.as_ref().ok()?.estimated_evidence()
    }

    /// Against the same model with the quantity in question fixed.
    pub fn ln_bayes_factor(&self, null: f64) -> Option<LogEstimate> {
        let inference = self.inference.as_ref().ok()?;
        if let Some(value) = inference.ln_bayes_factor(null) {
            return Some(LogEstimate { value, error: 0.0 });
        }
        let own = inference.estimated_evidence()?;
        let fixed = inference.joint.fit()?.evidence_with_fixed(self.scenario.focus, null, self.seed())?;
        Some(LogEstimate { value: own.value - fixed.value, error: own.error.hypot(fixed.error) })
    }
}
