//! The main panel for a ratio whose values span powers of ten. In logs, a half is as far from 1 as double is.

use crate::dist::Dist;
use crate::figure::{Axis, Callout, Mark, Panel, Point, Role, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::data_heading;
use crate::view::{Context, plot, window};
use std::f64::consts::LN_10;

/// A posterior that spans no more powers of ten than this is shown on a plain axis.
const MOST_PLAIN_DECADES: f64 = 1.2;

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
    let quantity = inference.quantity();
    let posterior = &*inference.posterior.dist;
    if !quantity.is_ratio() || scenario.has(&keys::AXES) || scenario.has(&keys::GUESS) || scenario.is_unrevealed() {
        return None;
    }
    let bulk = logs(posterior.equal_tailed(0.999));
    let is_wide = bulk.width() > MOST_PLAIN_DECADES;
    if !is_wide {
        return None;
    }
    let x = Axis::log(quantity.label(), Interval::new(1.0, 10.0)).with_symbol(&quantity.symbol);
    let x = Axis { range: context.axes.steady("ratio", bulk.including(0.0).padded(0.06)), ..x };
    let heights = window::heights(0.0, bulk.grid(24).map(|log| density(posterior, log)));
    let mut panel = Panel::new(x, Axis::new("Density of its log₁₀", context.axes.steady("ratio density", heights)));
    panel.add(panel.upright(Role::Muted, 0.0).labelled_on(Side::Left, "1: no difference").or_just("1"));
    let points = trace(&mut panel, posterior, bulk, Role::Posterior, "Posterior");
    if scenario.shows("interval") {
        if let Some(asked) = scenario.range(&keys::RANGE) {
            shade(&mut panel, posterior, &points, asked, &posterior.probability(asked).spoken());
        } else {
            for &piece in pieces {
                shade(&mut panel, posterior, &points, piece, &write::given_percent(scenario.level()));
            }
        }
    }
    panel.add(Mark::line(Role::Posterior, points).bold().labelled("Posterior"));
    if let Some(prior) = inference.prior() {
        let points = trace(&mut panel, &*prior.dist, bulk, Role::Prior, "Prior");
        panel.add(Mark::line(Role::Prior, points).labelled("Prior"));
    }
    Some(panel.headed(data_heading(context.analysis)))
}

/// The points of a curve, which the pointer can then read off the panel.
fn trace(panel: &mut Panel, dist: &dyn Dist, bulk: Interval, role: Role, name: &str) -> Vec<Point> {
    let points = plot::trace(panel, &|log| density(dist, log), &[bulk.middle()]);
    panel.read(name, role, |log| density(dist, log));
    points
}

/// Shades `ratios` under the curve, writes `share` inside, and names the ends on the axis.
fn shade(panel: &mut Panel, posterior: &dyn Dist, points: &[Point], ratios: Interval, share: &str) {
    let role = Role::Posterior;
    let shaded = logs(ratios).within(panel.x.range);
    panel.add(plot::area(panel, points, &|log| density(posterior, log), shaded, role));
    panel.add(Mark::text(role, (shaded.middle(), 0.3 * density(posterior, shaded.middle())), Side::Inside, share));
    for end in [ratios.low, ratios.high] {
        if end.is_normal() {
            panel.x.callouts.push(Callout { at: end.log10(), text: posterior.shown_end(ratios, end), role });
        }
    }
}
