//! Bernstein–von Mises: the posterior against the normal curve at the MLE.

use crate::analysis::{distance, normal_approximation};
use crate::dist::DistRef;
use crate::figure::{Axes, Axis, Figure, Mark, Place, Point, Role};
use crate::math::Interval;
use crate::text::{spoken, write};
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, plot, window};

pub fn figure(context: &Context, curve: &[Point]) -> Figure {
    let now = context.inference;
    let size = write::tidy(now.model.data().size());
    let Some(mle) = now.mle() else {
        let no_peak = "With these data the likelihood has no single rounded peak for a normal curve to follow.";
        return Figure::saying(now.why_no_estimate().unwrap_or(no_peak.into()));
    };
    let posterior = now.posterior.dist.clone();
    let normal = normal_approximation(now);
    let bulk = window::bulk(&*posterior);
    let fit = normal.as_ref().map_or(bulk.including(mle.value), |normal| bulk.union(window::bulk(&**normal)));
    let dists: Vec<DistRef> = [posterior.clone()].into_iter().chain(normal.clone()).collect();
    // The axes follow n at once: the point is the shape, not the narrowing.
    let mut main = parameter_panel(&context.with_own_axes(&Axes::default()), fit.padded(0.05), &dists)
        .headed(data_heading(context.analysis));
    let points = plot::named_curve(&mut main, &posterior, Role::Posterior, "Posterior");
    main.add(plot::area(&main, &points, &|x| posterior.density(x), Interval::REAL, Role::Posterior));
    match &normal {
        Some(normal) => {
            plot::named_curve(&mut main, normal, Role::Contrast, "Normal at the MLE");
        }
        None => main.add(main.upright(Role::Contrast, mle.value).bold().labelled("Normal at the MLE: a spike")),
    }

    let sizes = Interval::new(1.0, 1e4).including(size).including(context.analysis.data.unscaled.data().size());
    let mut aside =
        plot::against_size(sizes, Axis::new("Distance", Interval::new(0.0, 1.05))).headed("Total variation distance");
    let gap = distance(now);
    aside.marks.extend([Mark::line(Role::Ink, curve.to_vec()), Mark::dot(Role::Posterior, (size.log10(), gap))]);

    let amount = now.model.size_in_words(size, &context.scenario.words);
    let most = format!(
        "With {amount}, the normal curve can get a probability wrong by up to {} points in 100.",
        spoken::number(100.0 * gap)
    );
    let sentence = match normal {
        Some(_) if posterior.effective_draws().is_some() => {
            format!("{most} Some of that is the noise of the posterior’s draws.")
        }
        Some(_) => most,
        None => {
            "The data alone point to the very edge, where no normal curve fits, however many of them there are.".into()
        }
    };
    let mut figure = Figure::saying(sentence).with_panels(vec![main, aside.placed(Place::Aside)]);
    figure.record("Normal at the MLE", "total variation distance", gap);
    figure
}
