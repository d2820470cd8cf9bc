//! Which stretch of each axis is worth showing.

use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, round_up};
use crate::infer::Inference;
use crate::math::Interval;
use crate::scenario::{Scenario, keys};

/// A curve narrower than this share of the plot is a spike with no shape to see.
const NARROWEST: f64 = 0.035;
/// A prior this many times as wide as the data or the posterior would squeeze them if it were shown whole.
const FAR_WIDER: f64 = 6.0;

/// Where a distribution can be seen: its middle 99.9%, less the far reaches of heavy tails.
pub fn bulk(dist: &dyn Dist) -> Interval {
    if dist.is_discrete() { discrete_bulk(dist) } else { continuous_bulk(dist) }
}

fn discrete_bulk(dist: &dyn Dist) -> Interval {
    let most = if dist.effective_draws().is_some() && dist.atoms().len() > 12 {
        // The farthest few draws are bars too low to see.
        let core = dist.equal_tailed(0.95);
        dist.equal_tailed(0.999).within(if core.width() > 0.0 { core.padded(1.0) } else { Interval::REAL })
    } else if dist.atoms().len() > 60 {
        dist.equal_tailed(0.9999)
    } else {
        dist.support()
    };
    if most.width() > 0.0 { most.padded(0.08) } else { Interval::around(most.low, 0.2 * most.low.abs().max(1.0)) }
}

fn continuous_bulk(dist: &dyn Dist) -> Interval {
    let most = dist.equal_tailed(0.999);
    if dist.support().is_finite() {
        return most;
    }
    let core = dist.equal_tailed(0.9);
    if core.width() > 1e-3 * most.width() {
        most.within(core.padded(1.0))
    } else if core.width() > 0.0 && dist.effective_draws().is_some() {
        // The last few draws of so long a tail would leave the rest no room.
        most.within(dist.equal_tailed(0.95).padded(0.2))
    } else {
        most
    }
}

/// Pads `wanted`, and runs on to an edge of the parameter's range that is close by.
pub fn framed(wanted: Interval, range: Interval) -> Interval {
    let padded = Axis::drawable(wanted).padded(0.04).within(range);
    let near = padded.padded(0.15);
    let low = if near.low <= range.low { range.low } else { padded.low };
    let high = if near.high >= range.high { range.high } else { padded.high };
    Interval::new(low, high)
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

fn posterior_bulk(inference: &Inference) -> Interval {
    let posterior = &*inference.posterior.dist;
    // A posterior that is nearly all spike has no width of its own to show, and takes the prior's.
    let spread = if has_spikes(posterior)
        && let Some(prior) = inference.prior()
    {
        bulk(&*prior.dist)
    } else {
        bulk(posterior)
    };
    spread.including(posterior.median())
}

/// Whether the prior says as much by its middle as by its whole width, which would squeeze the `posterior` bulk.
fn is_vague(prior: &dyn Dist, posterior: Interval, scenario: &Scenario, inference: &Inference) -> bool {
    let range = inference.quantity().range;
    let prior_quartiles = prior.equal_tailed(0.5);
    let posterior_quartiles = inference.posterior.dist.equal_tailed(0.5);
    let prior_bulk = bulk(prior);
    let is_far_wider = prior_quartiles.width() > FAR_WIDER * posterior_quartiles.width();
    // A long tail, such as a ratio's prior has, would squeeze it too.
    let has_long_tail = prior_bulk.width() > (6.0 * prior_quartiles.width()).max(3.0 * posterior.width())
        && (inference.quantity().is_ratio() || posterior.contains(prior.median()));
    // Where the counts have fields, the whole of a finite range stays in view as they change.
    let is_range_too_wide = !range.is_finite()
        || (posterior.width() < NARROWEST * range.width() && scenario.definition.summaries.is_empty());
    is_range_too_wide
        && !has_spikes(prior)
        && (is_far_wider || has_long_tail)
        && prior_bulk.contains(posterior_quartiles.middle())
}

/// Bars stand to either side of their value, even at an edge of the window.
fn with_room_for_bars(window: Interval, prior: &dyn Dist) -> Interval {
    let in_sight = prior.atoms().iter().filter(|atom| window.contains(atom.at));
    in_sight.map(|atom| Interval::around(atom.at, 0.06 * window.width())).fold(window, Interval::union)
}

/// The window on the parameter that the `zoom` key asks for.
pub fn of_parameter(scenario: &Scenario, inference: &Inference) -> Interval {
    let range = inference.quantity().range;
    let posterior = posterior_bulk(inference);
    let prior = inference.prior().map(|prior| prior.dist.clone());
    let shown_prior =
        prior.filter(|prior| scenario.is(&keys::ZOOM, "all") || !is_vague(&**prior, posterior, scenario, inference));
    let is_near_one = inference.quantity().is_ratio() && posterior.padded(3.0).contains(1.0);
    let others: Vec<DistRef> = inference.scaled_likelihood().into_iter().chain(shown_prior).collect();
    let window = match scenario.option(&keys::ZOOM) {
        "posterior" => framed(posterior.padded(0.05), range),
        "all" if range.is_finite() => range,
        "all" => framed(others.iter().fold(posterior, |all, dist| all.union(bulk(&**dist))), range),
        _ if is_near_one => around(posterior.including(1.0), &others, range),
        _ => around(posterior, &others, range),
    };
    match inference.prior() {
        Some(prior) => with_room_for_bars(window, &*prior.dist),
        None => window,
    }
}

/// Where the data alone put the parameter: the bulk of the likelihood, or else the estimate ± 4 standard errors.
fn data_bulk(inference: &Inference) -> Option<Interval> {
    if let Some(likelihood) = inference.scaled_likelihood() {
        return Some(bulk(&*likelihood));
    }
    let estimate = inference.estimate()?;
    let interval = Interval::around(estimate.value, 4.0 * estimate.standard_error);
    if interval.width() > 0.0 { Some(interval) } else { None }
}

/// A window on the posterior's `bulk`, with round ends so that the posterior is not simply in the middle.
fn with_round_ends(bulk: Interval) -> Interval {
    let step = round_up(bulk.width());
    let wide = bulk.padded(0.3);
    Interval::new((wide.low / step).floor() * step, (wide.high / step).ceil() * step)
}

/// A window that gives nothing away: on the prior alone, or `with_data` on them too.
pub fn before_posterior(inference: &Inference, with_data: bool) -> Interval {
    let range = inference.quantity().range;
    let prior = inference.prior().map(|prior| prior.dist.clone());
    let data = if with_data { data_bulk(inference).map(|data| data.within(range)) } else { None };
    let posterior = || bulk(&*inference.posterior.dist);
    let dwarfs =
        |prior: &DistRef, other: Interval| bulk(&**prior).width() > FAR_WIDER * other.width() && !range.is_finite();
    match (data, prior) {
        (Some(data), Some(prior)) if dwarfs(&prior, data) => framed(data.padded(0.6), range),
        (Some(data), prior) => around(data.padded(0.2).within(range), prior.as_slice(), range),
        // Without an estimate, only the posterior has the data's scale.
        (None, Some(prior)) if with_data && dwarfs(&prior, posterior()) => {
            framed(with_round_ends(posterior()).within(range), range)
        }
        (None, Some(prior)) => around(bulk(&*prior), &[], range),
        (None, None) if with_data => framed(posterior().including(0.0).padded(1.0), range),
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
    let is_pole = |x: f64| dist.density(x) * window.width() > 1e6 && dist.density(x + 1e-3 * window.width()) > 0.0;
    let modes = dist.modes().into_iter().filter(|&x| window.contains(x) && !is_pole(x));
    let heights = modes.chain([inner.low, inner.high]).map(|x| dist.density(x));
    heights.filter(|height| height.is_finite()).fold(0.0, f64::max)
}

/// From zero to a little above the `main` peak, and the `others` unless they would dwarf it.
pub fn heights(main: f64, others: impl IntoIterator<Item = f64>) -> Interval {
    let tallest = others.into_iter().fold(main, f64::max);
    let top = if main > 0.0 { tallest.min(4.0 * main) } else { tallest };
    Interval::new(0.0, if top > 0.0 { 1.16 * top } else { 1.0 })
}
