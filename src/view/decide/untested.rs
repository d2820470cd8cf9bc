//! In place of a Bayes factor, while the prior is one that the page only suited to the data.

use super::hypotheses::prior_and_posterior;
use crate::figure::{Figure, Role};
use crate::infer::Inference;
use crate::math::Interval;
use crate::prior::{CAUCHY, GAMMA, Prior};
use crate::scenario::keys;
use crate::view::Context;
use std::f64::consts::FRAC_1_SQRT_2;

pub fn figure(context: &Context) -> Figure {
    let symbol = &context.inference.quantity().symbol;
    let null = context.scenario.number(&keys::NULL);
    let mut figure = Figure::saying(format!(
        "A Bayes factor rests on what the prior expects of {symbol}, and this prior was only set from the data, for an estimate. Choose one to test with."
    ));
    let (mut panel, _) = prior_and_posterior(context, Some(null));
    panel.add(panel.upright(Role::Ink, null));
    figure.guide.window = Some(panel.x.range);
    figure.guide.prior_for_testing = prior_for_testing(context.inference, null);
    figure.with_panels(vec![panel])
}

/// It is centred on the null, and holds about as much information as one observation. For a mean that is the Cauchy
/// of scale σ / √2 which Rouder and Morey's t test puts on the effect.
fn prior_for_testing(inference: &Inference, null: f64) -> Option<Prior> {
    if inference.question.focus >= inference.parameters().len() {
        return None;
    }
    let one_observation = inference.posterior.dist.spread() * inference.model.data().size().sqrt();
    let prior = match inference.quantity().range {
        Interval::REAL => Prior::named(&CAUCHY, &[null, FRAC_1_SQRT_2 * one_observation]),
        _ => Prior::named(&GAMMA, &[1.0, 1.0 / null]),
    };
    prior.checked().ok().map(|prior| prior.rounded(2)).filter(|prior| !prior.is_improper_limit())
}
