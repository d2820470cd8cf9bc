//! The posterior mean as a balance.

use crate::figure::{Axis, Mark, Panel, Role, Shape, Side};
use crate::infer::Inference;
use crate::math::Interval;
use crate::text::write;

/// The prior mean and the MLE, each with its weight, balance at the posterior mean. It is on the scale of `axis`.
pub fn panel(inference: &Inference, axis: &Axis) -> Option<Panel> {
    let (weights, posterior) = (inference.joint.weights()?, &inference.posterior.dist);
    let (prior_mean, mle, mean) = (inference.prior()?.dist.mean()?, inference.estimate()?.value, posterior.mean()?);
    let shown = |value| write::resolved(value, posterior.spread());
    let (window, beam) = (axis.range, 0.0);
    let mut panel = Panel { is_extra: true, ..Panel::strip(3.6) };
    (panel.x.range, panel.x.symbol, panel.y.range) = (window, axis.symbol.clone(), Interval::around(beam, 0.5));
    panel.add(Mark::line(Role::Muted, [prior_mean, mle].map(|x| (window.clamp(x), beam)).into()));
    let sides = if prior_mean <= mle { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
    let loads = [(Role::Prior, "prior mean", prior_mean, weights.prior), (Role::Likelihood, "MLE", mle, weights.data)];
    for ((role, name, value, weight), side) in loads.into_iter().zip(sides) {
        let across = Interval::around(value, 0.009 * window.width());
        panel.add(Mark::new(role, Shape::Bars(vec![(value, 0.03 + 0.45 * weight)], across.width())));
        let edge = window.clamp(if side == Side::Left { across.low } else { across.high });
        let text = format!("{} × {name} {}", write::percent(weight), shown(value));
        panel.add(Mark::text(role, (edge, 0.22), side, text).or_just(&format!(
            "{} {}",
            write::percent(weight),
            name.trim_end_matches(" mean")
        )));
    }
    panel.add(Mark::new(Role::Posterior, Shape::Pointer((mean, beam))));
    panel.add(Mark::text(
        Role::Posterior,
        (window.clamp(mean), beam - 0.17),
        Side::Below,
        format!("= posterior mean {}", shown(mean)),
    ));
    Some(panel)
}
