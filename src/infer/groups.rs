//! Two groups, each updated by itself and then contrasted.

use super::{Effort, Inference, Marginal, Method};
use crate::dist::{Contrast, DistRef};
use crate::error::{Error, Result};
use crate::math::Interval;
use crate::model::{Parameter, Plane, Single};
use crate::prior::explain;
use crate::scenario::Scenario;
use std::rc::Rc;

pub fn infer(
    scenario: &Scenario,
    groups: [Rc<dyn Single>; 2],
    contrast: Contrast,
    predicted: usize,
    effort: Effort,
) -> Result<Inference> {
    let one = |index: usize| {
        let key = scenario.definition.priors[index].key;
        let inference =
            Inference::new(groups[index].clone(), &scenario.priors[index]).map_err(|error| key.error(error.message))?;
        if inference.posterior.dist.atoms().is_empty() {
            Ok(inference)
        } else {
            Err(key.error("Two proportions need priors without point masses."))
        }
    };
    let each = [one(0)?, one(1)?];
    let slack = if effort.hurried { 1000.0 } else { 1.0 };
    let marginals: [DistRef; 2] = [0, 1].map(|index| each[index].posterior.dist.clone());
    let posterior = contrast.of(marginals.clone(), slack).map_err(|failure| Error::new("prior", explain(failure)))?;
    // A prior too wild to integrate still has a posterior. It is then treated as an improper one is.
    let prior = effort.same_prior.map(|earlier| earlier.prior.clone()).unwrap_or_else(|| {
        let priors = [each[0].prior.as_ref()?.dist.clone(), each[1].prior.as_ref()?.dist.clone()];
        Some(Marginal::nameless(Rc::new(contrast.of(priors, slack).ok()?)))
    });
    let [first, second] = marginals.clone();
    let closed = marginals.clone().map(|dist| dist.as_beta().map(|_| dist));
    let plane = Plane {
        axes: [Parameter::new("θ₁", "group 1", Interval::UNIT), Parameter::new("θ₂", "group 2", Interval::UNIT)],
        marginals,
        conditional: Rc::new(move |index, _| closed[index].clone()),
        ln_density: Rc::new(move |x, y| first.ln_density(x) + second.ln_density(y)),
    };
    Ok(Inference {
        model: scenario.model.clone(),
        method: Method::Quadrature,
        stated: scenario.priors[0].clone(),
        prior,
        ln_evidence: each[0].ln_evidence.zip(each[1].ln_evidence).map(|(first, second)| first + second),
        weights: None,
        integral: Some(posterior.integral.clone()),
        posterior: Marginal::nameless(Rc::new(posterior)),
        plane: Some(plane),
        run: None,
        pending: false,
        outlooks: each[predicted].outlooks.clone(),
    })
}
