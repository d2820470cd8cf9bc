//! The joint posterior of two parameters, and the marginals that the main panel does not show.

use crate::figure::{Axis, Mark, Panel, Place, Role, Scale};
use crate::view::contours::contours;
use crate::view::parameter::quantity_axis;
use crate::view::{Context, plot, window};

/// `common_axis` is the label of an axis that both parameters can share.
pub fn panels(context: &Context, common_axis: Option<String>) -> Option<[Panel; 2]> {
    let inference = context.inference;
    let parameters = inference.parameters();
    let dists = [inference.joint.marginal(0).ok()?.dist, inference.joint.marginal(1).ok()?.dist];
    let [x, y] = [0, 1].map(|index| {
        let fit = window::framed(window::bulk(&*dists[index]), parameters[index].range);
        quantity_axis(&parameters[index], context.axes.steady(&parameters[index].key, fit))
    });
    let others: Vec<usize> = (0..2).filter(|&index| index != inference.question.focus).collect();
    let mut axis = if others[0] == 0 { x.clone() } else { y.clone() };
    let mut roles = [Role::Posterior; 2];
    if let Some(label) = common_axis
        && others.len() == 2
    {
        axis = Axis::new(label, x.range.union(y.range));
        roles = [Role::Second, Role::Third];
    }
    let window = axis.range;
    let target = inference.joint.target(false)?;
    let mut joint = Panel::new(x, y).headed("Joint posterior: 50, 80, 95%").placed(Place::Aside);
    let cells = if context.analysis.is_rough() { 24 } else { 64 };
    joint.marks = contours(&joint, &|x, y| target.ln_density(&[x, y]), cells, Role::Posterior);
    if others.len() == 2 {
        // Where the two are equal.
        joint.add(Mark::line(Role::Contrast, vec![(window.low, window.low), (window.high, window.high)]).thin());
    }
    let heights = window::heights(0.0, others.iter().map(|&index| 1.1 * window::peak(&*dists[index], window)));
    let mut marginals = Panel::new(axis, Axis::new("Density", heights).scaled(Scale::Hidden)).placed(Place::Aside);
    for (&index, role) in others.iter().zip(roles) {
        plot::named_curve(&mut marginals, &dists[index], role, &parameters[index].symbol);
    }
    Some([joint, marginals])
}
