//! Bernstein–von Mises: the posterior against the normal curve at the MLE.

use crate::dist::{DistRef, Normal};
use crate::figure::{Axis, Figure, Mark, Place, Role};
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::Single;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, inputs, plot, window};
use std::rc::Rc;

/// `None` where the standard error is 0, and the curve shrinks to a spike.
fn approximation(inference: &Inference) -> Option<DistRef> {
    let estimate = inference.single()?.estimate().filter(|estimate| estimate.standard_error > 0.0)?;
    Some(Rc::new(Normal { mean: estimate.value, sd: estimate.standard_error }))
}

fn distance(inference: &Inference) -> f64 {
    approximation(inference).map_or(1.0, |normal| inference.posterior.dist.distance(&*normal))
}

pub fn figure(context: &Context, model: &dyn Single) -> Figure {
    let Context { scenario, inference, .. } = context;
    let (data, control) = inputs::amount(scenario, model);
    let (Some(now), Some(mle)) = (inference.with_data(data), model.estimate()) else {
        return Figure::saying("There is no posterior at this size.").with_controls(vec![control]);
    };
    let (posterior, normal) = (now.posterior.dist.clone(), approximation(&now));
    let bulk = window::bulk(&*posterior);
    let fit = normal.as_ref().map_or(bulk.including(mle.value), |normal| bulk.union(window::bulk(&**normal)));
    let dists: Vec<DistRef> = [posterior.clone()].into_iter().chain(normal.clone()).collect();
    // The axes follow n at once: the point is the shape, not the narrowing.
    let mut main = parameter_panel(&context.with_own_axes(&Default::default()), fit.padded(0.05), &dists)
        .headed(data_heading(&now));
    let points = plot::named_curve(&mut main, &posterior, Role::Posterior, "Posterior");
    main.add(plot::area(&main, &points, &|x| posterior.density(x), Interval::REAL, Role::Posterior));
    match &normal {
        Some(normal) => drop(plot::named_curve(&mut main, normal, Role::Contrast, "Normal at the MLE")),
        None => main.add(main.upright(Role::Contrast, mle.value).bold().labelled("Normal at the MLE: a spike")),
    }

    let sizes = Interval::new(1.0, 1e4).including(data.size).including(model.data().size);
    let mut aside =
        plot::against_size(sizes, Axis::new("Distance", Interval::new(0.0, 1.05))).headed("Total variation distance");
    let count = context.resolution() / 2 + 1;
    let curve = context.memo.keep(
        "distance",
        format!("{} {count} {} {}", scenario.signature(&[]), sizes.high, mle.value),
        || {
            let at = |x: f64| Some((x, distance(&inference.with_data(data.resized(10_f64.powf(x)))?)));
            aside.x.range.grid(count).filter_map(at).collect::<Vec<_>>()
        },
    );
    let gap = distance(&now);
    aside.marks.extend([Mark::line(Role::Ink, curve.to_vec()), Mark::dot(Role::Posterior, (data.size.log10(), gap))]);

    let sentence = match normal {
        Some(_) => format!(
            "At n = {}, the posterior and the normal curve differ by at most {} on the probability of any claim.",
            write::given(data.size),
            write::brief(gap, 2)
        ),
        None => {
            "The MLE is on the edge, with a standard error of 0, so the approximation fails however large n is.".into()
        }
    };
    Figure::saying(sentence).with_panels(vec![main, aside.placed(Place::Aside)]).with_controls(vec![control])
}
