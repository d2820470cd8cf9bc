//! Shaping a prior on the plot: by a handle, by its bars, or with a brush.

use super::{Context, plot};
use crate::dist::Dist;
use crate::figure::{Handle, Mark, Panel, Point, Role, Shape, Slider};
use crate::infer::Marginal;
use crate::math::replaced;
use crate::model::PriorSlot;
use crate::prior::{Prior, height_at, painted};
use crate::text::write;

/// The area under a drawn prior's own heights.
fn drawn_area(points: &[Point], dist: &dyn Dist) -> f64 {
    let x = dist.median();
    Some(height_at(points, x) / dist.density(x)).filter(|area| area.is_finite()).unwrap_or(1.0)
}

/// During a stroke a drawn prior stays under the pointer. It is scaled to an area of 1 again afterwards.
pub fn editable_curve(context: &Context, panel: &mut Panel, belief: &Marginal, role: Role, name: &str) -> Mark {
    let mut curve = plot::curve(panel, &belief.dist, role, name);
    if let (Some(Prior::Drawn(points)), true) = (&belief.form, context.sketching) {
        curve.shape = Shape::Line(points.to_vec());
    }
    curve
}

pub fn attach(context: &Context, panel: &mut Panel, slot: PriorSlot, belief: &Marginal, role: Role) {
    let (window, top, PriorSlot { key, range, .. }) = (panel.x.range, panel.y.range.high, slot);
    match belief.form.clone() {
        // Sideways moves the mean; up and down makes the prior firmer or vaguer.
        Some(prior @ Prior::Named(..)) if prior.arguments().len() >= 2 => {
            let Some(mean) =
                prior.family().and_then(|family| (family.dist)(prior.arguments())).map(|whole| whole.centre())
            else {
                return;
            };
            let xs = window.within(range).padded(-0.005);
            let moved = move |(x, y): Point| {
                prior.through(xs.clamp(x), y.max(0.005 * top)).map(|it| key.set(it)).into_iter().collect()
            };
            panel.handles.push(Handle { at: (mean, belief.dist.density(mean)), role, moved: Box::new(moved) });
        }
        // The other bars shrink or grow to make room.
        Some(Prior::Discrete(points)) if points.len() <= 40 && points.len() > 1 => {
            let (shift, scale) = (plot::bar_width(panel, &*belief.dist) / 2.0, plot::mass_scale(panel));
            for (index, &(x, _)) in points.iter().enumerate() {
                let (points, others) = (points.clone(), points.iter().map(|it| it.1).sum::<f64>() - points[index].1);
                let moved = move |(_, y): Point| {
                    let share = (y / scale).clamp(0.0, 0.99);
                    let weight = write::round_significant(others * share / (1.0 - share), 3);
                    vec![key.set(Prior::Discrete(replaced(&points, index, &[(x, weight)]).into()))]
                };
                panel.handles.push(Handle {
                    at: (x - shift, scale * belief.dist.ln_mass(x).exp()),
                    role,
                    moved: Box::new(moved),
                });
            }
        }
        Some(Prior::Drawn(points)) => {
            let area = if context.sketching { 1.0 } else { drawn_area(&points, &*belief.dist) };
            panel.brush = Some(Box::new(move |stroke| {
                let heights: Vec<Point> = points.iter().map(|&(x, y)| (x, y / area)).collect();
                // Near the axis counts as zero, which is otherwise hard to draw.
                let stroke = stroke.map(|(x, y)| (window.clamp(x), if y < 0.025 * top { 0.0 } else { y.min(top) }));
                vec![key.set(Prior::Drawn(
                    painted(&heights, stroke, Slider::round_up(window.width() / 60.0), range).into(),
                ))]
            }));
        }
        _ => {}
    }
}
