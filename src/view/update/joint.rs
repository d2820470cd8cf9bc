//! What the Update view adds where there are two unknowns.

use crate::figure::{Axis, Mark, Panel, Place, Role, Scale};
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::{Plane, Unknowns};
use crate::view::contours::contours;
use crate::view::{Context, plot, window};

/// Axes that hold the bulk of both marginals.
fn plane_panel(context: &Context, plane: &Plane) -> Panel {
    let [x, y] = [0, 1].map(|index| {
        let (axis, fit) = (&plane.axes[index], window::bulk(&*plane.marginals[index]));
        Axis::new(axis.label(), context.axes.steady(axis.name, window::framed(fit, axis.range)))
    });
    Panel::new(x, y)
}

pub fn panels(context: &Context) -> Vec<Panel> {
    let Some(plane) = &context.inference.plane else { return Vec::new() };
    let mut joint = plane_panel(context, plane).headed("Joint posterior: 50, 80, 95%").placed(Place::Aside);
    joint.marks = contours(&joint, &*plane.ln_density, if context.hurried { 24 } else { 64 }, Role::Posterior);
    // The marginals that the main panel does not show.
    let focus = context.inference.model.parameter().symbol;
    let others: Vec<usize> = (0..2).filter(|&index| plane.axes[index].symbol != focus).collect();
    let [x, y] = [joint.x.range, joint.y.range];
    let (label, window) = if let [only] = others[..] {
        (plane.axes[only].label(), [x, y][only])
    } else {
        ("θ, chance of success".into(), x.union(y))
    };
    let heights =
        window::heights(0.0, others.iter().map(|&index| 1.1 * window::peak(&*plane.marginals[index], window)));
    let mut marginals =
        Panel::new(Axis::new(label, window), Axis::new("Density", heights).scaled(Scale::Hidden)).placed(Place::Aside);
    for (&index, role) in
        others.iter().zip(if others.len() == 1 { [Role::Posterior; 2] } else { [Role::Second, Role::Third] })
    {
        plot::named_curve(&mut marginals, &plane.marginals[index], role, &plane.axes[index].symbol);
    }
    if others.len() == 2 {
        joint.add(Mark::line(Role::Contrast, vec![(window.low, window.low), (window.high, window.high)]).thin());
    }
    vec![joint, marginals]
}

/// For two groups, a sentence on which has the higher chance.
pub fn verdict(inference: &Inference) -> String {
    let Unknowns::Groups(_, contrast, _) = inference.model.clone().unknowns() else { return String::new() };
    format!(
        " Group 2 is higher with probability {}.",
        inference.posterior.dist.probability(Interval::new(contrast.even(), f64::INFINITY))
    )
}
