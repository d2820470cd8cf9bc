//! The main panel for a ratio whose values span powers of ten. In logs, a half is as far from 1 as double is.

use crate::dist::Dist;
use crate::figure::{Axis, Callout, Mark, Panel, Role, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::data_heading;
use crate::view::{Context, plot, window};
use std::f64::consts::LN_10;

/// Of log₁₀ of the ratio.
fn density(dist: &dyn Dist, log: f64) -> f64 {
    (dist.ln_density(10_f64.powf(log)) + log * LN_10).exp() * LN_10
}

fn logs(range: Interval) -> Interval {
    let range = range.within(Interval::new(1e-100, 1e100));
    Interval::new(range.low.log10(), range.high.log10())
}

/// `None` where a plain axis does as well, or the author has fixed one.
pub fn panel(context: &Context, pieces: &[Interval]) -> Option<Panel> {
    let Context { scenario, inference, .. } = context;
    let (quantity, posterior) = (inference.quantity(), &*inference.posterior.dist);
    if !quantity.is_ratio() || scenario.has(&keys::AXES) || scenario.has(&keys::GUESS) || scenario.is_unrevealed() {
        return None;
    }
    let bulk = Some(logs(posterior.equal_tailed(0.999))).filter(|bulk| bulk.width() > 1.2)?;
    let x = Axis::log(quantity.label(), Interval::new(1.0, 10.0)).with_symbol(&quantity.symbol);
    let x = Axis { range: context.axes.steady("ratio", bulk.including(0.0).padded(0.06)), ..x };
    let heights = window::heights(0.0, bulk.grid(24).map(|log| density(posterior, log)));
    let mut panel = Panel::new(x, Axis::new("Density of its log₁₀", context.axes.steady("ratio density", heights)));
    panel.add(panel.upright(Role::Muted, 0.0).labelled_on(Side::Left, "1: no difference").or_just("1"));
    let prior = inference.prior().map(|prior| (&*prior.dist, Role::Prior, "Prior"));
    for (dist, role, name) in [(posterior, Role::Posterior, "Posterior")].into_iter().chain(prior) {
        let points = plot::trace(&panel, &|log| density(dist, log), &[bulk.middle()]);
        panel.read(name, role, |log| density(dist, log));
        if role == Role::Prior {
            panel.add(Mark::line(role, points).labelled(name));
            continue;
        }
        let asked = scenario.range(&keys::RANGE);
        let share =
            asked.map_or(write::given_percent(scenario.level()), |range| posterior.probability(range).to_string());
        for &piece in asked.as_ref().map_or(pieces, std::slice::from_ref).iter().filter(|_| scenario.shows("interval"))
        {
            let shaded = logs(piece).within(panel.x.range);
            panel.add(plot::area(&panel, &points, &|log| density(dist, log), shaded, role));
            panel.add(Mark::text(role, (shaded.middle(), 0.3 * density(dist, shaded.middle())), Side::Inside, &share));
            let ends = [piece.low, piece.high].into_iter().filter(|end| end.is_normal());
            panel.x.callouts.extend(ends.map(|end| Callout {
                at: end.log10(),
                text: dist.shown_end(piece, end),
                role,
            }));
        }
        panel.add(Mark::line(role, points).bold().labelled(name));
    }
    Some(panel.headed(data_heading(context.analysis)))
}
