//! The posterior mean as a balance.

use crate::figure::{Axis, Mark, Panel, Role, Shape, Side};
use crate::infer::Inference;
use crate::math::Interval;
use crate::text::write;

/// The height of the beam.
const BEAM: f64 = 0.0;

/// What stands on one end of the beam.
struct Load {
    role: Role,
    name: &'static str,
    short_name: &'static str,
    value: f64,
    weight: f64,
}

/// The prior mean and the MLE, each with its weight, balance at the posterior mean. It is on the scale of `axis`.
pub fn panel(inference: &Inference, axis: &Axis) -> Option<Panel> {
    let weights = inference.joint.weights()?;
    let posterior = &inference.posterior.dist;
    let prior_mean = inference.prior()?.dist.mean()?;
    let mle = inference.estimate()?.value;
    let mean = posterior.mean()?;
    let shown = |value| write::resolved(value, posterior.spread());
    let window = axis.range;
    let mut panel = Panel { is_extra: true, ..Panel::strip(3.6) };
    panel.x.range = window;
    panel.x.symbol = axis.symbol.clone();
    panel.y.range = Interval::around(BEAM, 0.5);
    panel.add(Mark::line(Role::Muted, [prior_mean, mle].map(|x| (window.clamp(x), BEAM)).into()));
    let sides = if prior_mean <= mle { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
    let loads = [
        Load { role: Role::Prior, name: "prior mean", short_name: "prior", value: prior_mean, weight: weights.prior },
        Load { role: Role::Likelihood, name: "MLE", short_name: "MLE", value: mle, weight: weights.data },
    ];
    for (Load { role, name, short_name, value, weight }, side) in loads.into_iter().zip(sides) {
        let across = Interval::around(value, 0.009 * window.width());
        panel.add(Mark::new(role, Shape::Bars(vec![(value, 0.03 + 0.45 * weight)], across.width())));
        let edge = window.clamp(if side == Side::Left { across.low } else { across.high });
        let percent = write::percent(weight);
        let text = format!("{percent} × {name} {}", shown(value));
        panel.add(Mark::text(role, (edge, 0.22), side, text).or_just(&format!("{percent} {short_name}")));
    }
    panel.add(Mark::new(Role::Posterior, Shape::Pointer((mean, BEAM))));
    let text = format!("= posterior mean {}", shown(mean));
    panel.add(Mark::text(Role::Posterior, (window.clamp(mean), BEAM - 0.17), Side::Below, text));
    Some(panel)
}
