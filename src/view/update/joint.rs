//! The joint posterior of two parameters, and the marginals that the main panel does not show.

use crate::figure::{Axis, Mark, Panel, Place, Role, Scale};
use crate::view::contours::contours;
use crate::view::parameter::quantity_axis;
use crate::view::{Context, plot, window};

pub fn panels(context: &Context, common_axis: Option<String>) -> Option<[Panel; 2]> {
    let (inference, parameters) = (context.inference, context.inference.parameters());
    let dists = [inference.joint.marginal(0).ok()?.dist, inference.joint.marginal(1).ok()?.dist];
    let [x, y] = [0, 1].map(|index| {
        let fit = window::framed(window::bulk(&*dists[index]), parameters[index].range);
        quantity_axis(&parameters[index], context.axes.steady(&parameters[index].key, fit))
    });
    let others: Vec<usize> = (0..2).filter(|&index| index != inference.question.focus).collect();
    let (axis, roles) = match (&others[..], common_axis) {
        ([_, _], Some(label)) => (Axis::new(label, x.range.union(y.range)), [Role::Second, Role::Third]),
        _ => (if others[0] == 0 { x.clone() } else { y.clone() }, [Role::Posterior; 2]),
    };
    let (window, target) = (axis.range, inference.joint.target(false)?);
    let mut joint = Panel::new(x, y).headed("Joint posterior: 50, 80, 95%").placed(Place::Aside);
    let cells = if context.analysis.is_rough() { 24 } else { 64 };
    joint.marks = contours(&joint, &|x, y| target.ln_density(&[x, y]), cells, Role::Posterior);
    if others.len() == 2 {
        joint.add(Mark::line(Role::Contrast, vec![(window.low, window.low), (window.high, window.high)]).thin());
    }
    let heights = window::heights(0.0, others.iter().map(|&index| 1.1 * window::peak(&*dists[index], window)));
    let mut marginals = Panel::new(axis, Axis::new("Density", heights).scaled(Scale::Hidden)).placed(Place::Aside);
    for (&index, role) in others.iter().zip(roles) {
        plot::named_curve(&mut marginals, &dists[index], role, &parameters[index].symbol);
    }
    Some([joint, marginals])
}
