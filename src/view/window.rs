//! Which stretch of each axis is worth showing.

use crate::dist::{Atom, Dist, DistRef};
use crate::figure::{Axis, round_up};
use crate::infer::Inference;
use crate::math::Interval;
use crate::scenario::{Scenario, keys};

/// A curve narrower than this share of the plot is a spike with no shape to see.
const NARROWEST: f64 = 0.035;

/// Where a distribution can be seen: its middle 99.9%, less the far reaches of heavy tails.
pub fn bulk(dist: &dyn Dist) -> Interval {
    if dist.is_discrete() {
        let all = if dist.effective_draws().is_some() && dist.atoms().len() > 12 {
            // The farthest few draws are bars too low to see.
            let core = dist.equal_tailed(0.95);
            dist.equal_tailed(0.999).within(if core.width() > 0.0 { core.padded(1.0) } else { Interval::REAL })
        } else if dist.atoms().len() > 60 {
            dist.equal_tailed(0.9999)
        } else {
            dist.support()
        };
        return if all.width() > 0.0 {
            all.padded(0.08)
        } else {
            Interval::around(all.low, 0.2 * all.low.abs().max(1.0))
        };
    }
    let most = dist.equal_tailed(0.999);
    let core = (!dist.support().is_finite()).then(|| dist.equal_tailed(0.9));
    match core {
        Some(core) if core.width() > 1e-3 * most.width() => most.within(core.padded(1.0)),
        // The last few draws of so long a tail would leave the rest no room.
        Some(core) if core.width() > 0.0 && dist.effective_draws().is_some() => {
            most.within(dist.equal_tailed(0.95).padded(0.2))
        }
        _ => most,
    }
}

/// Pads `wanted`, and runs on to an edge of the parameter's range that is close by.
pub fn framed(wanted: Interval, range: Interval) -> Interval {
    let padded = Axis::drawable(wanted).padded(0.04).within(range);
    let near = padded.padded(0.15);
    let low = if near.low <= range.low { range.low } else { padded.low };
    Interval::new(low, if near.high >= range.high { range.high } else { padded.high })
}

/// The widest window in which `focus` still has a shape: the whole range, else with as many `others` as fit.
pub fn around(focus: Interval, others: &[DistRef], range: Interval) -> Interval {
    let fits = |window: Interval| focus.width() >= NARROWEST * window.width();
    if fits(range) && range.is_finite() {
        return range;
    }
    let widen = |window: Interval, other: &DistRef| {
        let other = bulk(&**other);
        let choices = [window.union(other), window.including(other.middle()).padded(0.1)];
        choices.into_iter().find(|&wider| fits(wider)).unwrap_or(window.union(focus.padded(0.6)))
    };
    framed(others.iter().fold(focus, widen), range)
}

/// Whether it has point masses that were stated, and not merely drawn.
fn has_spikes(dist: &dyn Dist) -> bool {
    !dist.atoms().is_empty() && dist.effective_draws().is_none()
}

/// The window on the parameter that the `zoom` key asks for.
pub fn of_parameter(scenario: &Scenario, inference: &Inference) -> Interval {
    let range = inference.quantity().range;
    // A posterior that is nearly all spike has no width of its own to show.
    let spiked = if has_spikes(&*inference.posterior.dist) { inference.prior() } else { None };
    let posterior = bulk(&*spiked.unwrap_or(&inference.posterior).dist).including(inference.posterior.dist.median());
    let prior = inference.prior().map(|prior| prior.dist.clone());
    // A prior that is merely vague is as plain from its middle as from its whole width, which would squeeze the answer.
    let is_vague = |prior: &DistRef| {
        let (own, answer, whole) =
            (prior.equal_tailed(0.5), inference.posterior.dist.equal_tailed(0.5), bulk(&**prior));
        // A long tail would too, as a ratio's prior has.
        let has_tail = whole.width() > (6.0 * own.width()).max(3.0 * posterior.width())
            && (inference.quantity().is_ratio() || posterior.contains(prior.median()));
        (!range.is_finite() || (posterior.width() < NARROWEST * range.width() && scenario.definition.has_frame()))
            && !has_spikes(&**prior)
            && (own.width() > 6.0 * answer.width() || has_tail)
            && whole.contains(answer.middle())
    };
    let prior = prior.filter(|prior| scenario.is(&keys::ZOOM, "all") || !is_vague(prior));
    let is_near_one = inference.quantity().is_ratio() && posterior.padded(3.0).contains(1.0);
    let others: Vec<DistRef> = inference.scaled_likelihood().into_iter().chain(prior).collect();
    let window = match scenario.option(&keys::ZOOM) {
        "posterior" => framed(posterior.padded(0.05), range),
        "all" if range.is_finite() => range,
        "all" => framed(others.iter().fold(posterior, |all, dist| all.union(bulk(&**dist))), range),
        _ if is_near_one => around(posterior.including(1.0), &others, range),
        _ => around(posterior, &others, range),
    };
    // Bars stand to either side of their value, even at an edge.
    let atoms = inference.prior().map_or(&[][..], |prior| prior.dist.atoms());
    let room = |atom: &Atom| Interval::around(atom.at, 0.06 * window.width());
    atoms.iter().filter(|atom| window.contains(atom.at)).map(room).fold(window, Interval::union)
}

/// A window that gives nothing away: on the prior alone, or `with_data` on them too.
pub fn before_posterior(inference: &Inference, with_data: bool) -> Interval {
    let (range, prior) = (inference.quantity().range, inference.prior().map(|prior| prior.dist.clone()));
    let estimated = || {
        inference.estimate().map(|it| Interval::around(it.value, 4.0 * it.standard_error)).filter(|it| it.width() > 0.0)
    };
    let data = inference.scaled_likelihood().map(|it| bulk(&*it)).or_else(estimated).filter(|_| with_data);
    let answer = || bulk(&*inference.posterior.dist);
    match (data.map(|it| it.within(range)), prior) {
        (Some(data), Some(prior)) if bulk(&*prior).width() > 6.0 * data.width() && !range.is_finite() => {
            framed(data.padded(0.6), range)
        }
        (Some(data), prior) => around(data.padded(0.2).within(range), prior.as_slice(), range),
        // Without an estimate, only the posterior has the data's scale. Round ends keep it from the middle.
        (None, Some(prior)) if with_data && bulk(&*prior).width() > 6.0 * answer().width() && !range.is_finite() => {
            let (step, wide) = (round_up(answer().width()), answer().padded(0.3));
            framed(
                Interval::new((wide.low / step).floor() * step, (wide.high / step).ceil() * step).within(range),
                range,
            )
        }
        (None, Some(prior)) => around(bulk(&*prior), &[], range),
        (None, None) if with_data => framed(answer().including(0.0).padded(1.0), range),
        (None, None) => Interval::around(0.0, 10.0).within(range),
    }
}

/// The greatest density worth showing in `window`. An infinite edge counts from a little way in.
pub fn peak(dist: &dyn Dist, window: Interval) -> f64 {
    if dist.is_discrete() {
        return dist.atoms().iter().fold(0.0, |top, atom| atom.ln_mass.exp().max(top));
    }
    let inner = window.within(dist.support()).padded(-0.02);
    // A pole that rounding has made finite is not a peak.
    let is_tame = |x: &f64| {
        window.contains(*x)
            && !(dist.density(*x) * window.width() > 1e6 && dist.density(x + 1e-3 * window.width()) > 0.0)
    };
    let modes = dist.modes().into_iter().filter(is_tame);
    let heights = modes.chain([inner.low, inner.high]).map(|x| dist.density(x));
    heights.filter(|height| height.is_finite()).fold(0.0, f64::max)
}

/// From zero to a little above the `main` peak, and the `others` unless they would dwarf it.
pub fn heights(main: f64, others: impl IntoIterator<Item = f64>) -> Interval {
    let tallest = others.into_iter().fold(main, f64::max);
    let top = if main > 0.0 { tallest.min(4.0 * main) } else { tallest };
    Interval::new(0.0, if top > 0.0 { 1.16 * top } else { 1.0 })
}
