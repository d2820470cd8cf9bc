//! The posterior mean as a balance.

use crate::figure::{Mark, Panel, Role, Shape, Side};
use crate::infer::Inference;
use crate::math::Interval;
use crate::text::write;

/// The posterior mean as the point where the prior mean and the MLE balance, each with its weight.
pub fn panel(inference: &Inference) -> Option<Panel> {
    let (weights, posterior) = (inference.joint.weights()?, &inference.posterior.dist);
    let (prior_mean, mle) = (inference.prior()?.dist.mean()?, inference.estimate()?.value);
    let shown = |value| write::resolved(value, posterior.spread());
    let (beam, height) = (Interval::new(0.12, 0.88), 0.42);
    let ends = if prior_mean <= mle { beam } else { Interval::new(beam.high, beam.low) };
    let mut panel = Panel { is_extra: true, ..Panel::inset() };
    panel.add(Mark::line(Role::Muted, vec![(0.02, height), (0.98, height)]));
    for (role, name, value, weight, x) in [
        (Role::Prior, "prior mean", prior_mean, weights.prior, ends.low),
        (Role::Likelihood, "MLE", mle, weights.data, ends.high),
    ] {
        let (half, top) = (0.1 * weight.max(0.01), height + 0.2);
        panel.add(Mark::new(
            role,
            Shape::Fill(vec![(x - half, height), (x - half, top), (x + half, top), (x + half, height)]),
        ));
        panel.add(
            Mark::text(role, (x, top), Side::Above, format!("{} × {name} {}", write::percent(weight), shown(value)))
                .or_just(name),
        );
    }
    let (x, foot) = (ends.at(weights.data), height - 0.14);
    panel.add(Mark::new(Role::Posterior, Shape::Pointer((x, height))));
    panel.add(Mark::text(
        Role::Posterior,
        (x, foot),
        Side::Below,
        format!("= posterior mean {}", shown(posterior.mean()?)),
    ));
    Some(panel)
}
