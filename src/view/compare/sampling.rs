//! Two kinds of spread on one axis: of the MLE around the truth, and of the posterior around the data.

use crate::figure::{Axis, Figure, Mark, Panel, Role, Shape, Side};
use crate::infer::{SamplingDistribution, Spread};
use crate::math::Interval;
use crate::model::in_unit;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, plot, window};

pub fn figure(context: &Context, SamplingDistribution { truth, spread, middle }: &SamplingDistribution) -> Figure {
    let (now, level) = (context.inference, context.scenario.level());
    let (posterior, quantity) = (&now.posterior.dist, now.quantity());
    if matches!(spread, Spread::Simulated(estimates, _) if estimates.len() < 100) {
        return Figure::saying("Data of this size seldom have an MLE, so it has no spread to show.");
    }
    let fit = window::bulk(&**posterior).union(middle.padded(0.4)).including(*truth).within(quantity.range);
    let mut fit = window::around(fit, &[], quantity.range);
    if let Spread::Exact(_, Some(spacing)) = spread {
        fit = Interval::new(fit.low - 0.5 * spacing, fit.high + 0.5 * spacing);
    }
    let mut below = parameter_panel(&context.with_own_axes(&Default::default()), fit, std::slice::from_ref(posterior));
    let (points, credible) =
        (plot::named_curve(&mut below, posterior, Role::Posterior, "Posterior"), posterior.equal_tailed(level));
    plot::shade(&mut below, &**posterior, &points, credible, Role::Posterior);
    plot::call_out(&mut below, &**posterior, credible, Role::Posterior);

    let mark = match spread {
        Spread::Exact(points, Some(spacing)) => {
            let tops = points.iter().map(|&(x, density)| (x, density * spacing));
            Mark::new(Role::Second, Shape::Bars(tops.collect(), 0.7 * spacing)).faded(0.55)
        }
        Spread::Exact(points, None) => Mark::line(Role::Second, points.clone()).bold(),
        Spread::Simulated(estimates, _) => {
            plot::histogram(below.x.range, &mut estimates.iter().copied(), 40, Role::Second)
        }
    };
    let heights = window::heights(0.0, mark.points().iter().map(|point| 1.15 * point.1));
    let size = now.model.size_in_words(now.model.data().size(), &now.question.words);
    let x = Axis { label: String::new(), callouts: Vec::new(), ..below.x.clone() };
    let mut above = Panel::new(x, Axis::of_heights(matches!(spread, Spread::Exact(_, Some(_))), heights))
        .headed(format!("The truth is fixed, and the {size} are repeated"));
    let claim = format!("{} = {}", quantity.symbol, write::brief(*truth, 6));
    above.add(above.upright(Role::Ink, *truth).labelled_on(Side::Left, format!("True {claim}")));
    above.add(mark.labelled("MLE over repeats"));
    if let Some(mle) = now.mle() {
        above.add(Mark::dot(Role::Likelihood, (mle.value, 0.0)).bold());
        below.add(below.upright(Role::Likelihood, mle.value).bold().labelled_on(Side::Right, "This MLE"));
    }

    let share = match spread {
        Spread::Exact(_, None) => "",
        Spread::Exact(..) => "at least ",
        Spread::Simulated(..) => "about ",
    };
    let (level, unit) = (write::given_percent(level), &quantity.unit);
    let mut sentence = format!(
        "If {claim}, the MLE lands in {} in {share}{level} of repeats. Given these data, {} lies in {} with probability {level}.",
        in_unit(&write::interval(*middle), unit),
        quantity.symbol,
        in_unit(&posterior.shown_interval(credible), unit)
    );
    if let Spread::Simulated(estimates, repeats) = spread
        && estimates.len() < *repeats
    {
        sentence += &format!(" In {} of {repeats} repeats there was no MLE.", repeats - estimates.len());
    }
    let mut figure = Figure::saying(sentence).with_panels(vec![above, below.headed(data_heading(context.analysis))]);
    figure.record("MLE over repeats", "true value", *truth);
    figure.record_interval("MLE over repeats", *middle);
    figure
}
