//! Two kinds of spread on one axis: of the MLE around the truth, and of the posterior around the data.

use crate::figure::{Axis, Figure, Mark, Panel, Role, Shape, Side};
use crate::infer::{SamplingDistribution, Spread};
use crate::math::Interval;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::speech::Speech;
use crate::view::{Context, plot, window};

/// Fewer simulated estimates make no histogram worth showing.
const FEWEST_ESTIMATES: usize = 100;
const HISTOGRAM_BINS: usize = 40;

pub fn figure(context: &Context, sampling: &SamplingDistribution) -> Figure {
    if matches!(&sampling.spread, Spread::Simulated(estimates, _) if estimates.len() < FEWEST_ESTIMATES) {
        return Figure::saying("Data of this size seldom have an MLE, so it has no spread to show.");
    }
    let credible = context.inference.posterior.dist.equal_tailed(context.scenario.level());
    let mut below = posterior_panel(context, sampling, credible);
    let mut above = repeats_panel(context, sampling, &below.x);
    if let Some(mle) = context.inference.mle() {
        above.add(Mark::dot(Role::Likelihood, (mle.value, 0.0)).bold());
        below.add(below.upright(Role::Likelihood, mle.value).bold().labelled_on(Side::Right, "This MLE"));
    }
    let panels = vec![above, below.headed(data_heading(context.analysis))];
    let mut figure = Figure::saying(sentence(context, sampling, credible)).with_panels(panels);
    figure.record("MLE over repeats", "true value", sampling.truth);
    figure.record_interval("MLE over repeats", sampling.middle);
    figure
}

/// As "θ = 0.5".
fn truth_in_words(context: &Context, truth: f64) -> String {
    format!("{} = {}", context.inference.quantity().symbol, write::brief(truth, 6))
}

/// The posterior, on an axis that holds the MLE's spread too.
fn posterior_panel(context: &Context, sampling: &SamplingDistribution, credible: Interval) -> Panel {
    let posterior = &context.inference.posterior.dist;
    let range = context.inference.quantity().range;
    let both = window::bulk(&**posterior).union(sampling.middle.padded(0.4)).including(sampling.truth).within(range);
    let mut fit = window::around(both, &[], range);
    if let Spread::Exact(_, Some(spacing)) = sampling.spread {
        fit = Interval::new(fit.low - 0.5 * spacing, fit.high + 0.5 * spacing);
    }
    let mut panel = parameter_panel(&context.with_own_axes(&Default::default()), fit, std::slice::from_ref(posterior));
    let points = plot::named_curve(&mut panel, posterior, Role::Posterior, "Posterior");
    plot::shade(&mut panel, &**posterior, &points, credible, Role::Posterior);
    plot::call_out(&mut panel, &**posterior, credible, Role::Posterior);
    panel
}

/// The MLE's spread around the truth, over the posterior's own axis.
fn repeats_panel(context: &Context, sampling: &SamplingDistribution, axis: &Axis) -> Panel {
    let SamplingDistribution { truth, spread, .. } = sampling;
    let now = context.inference;
    let mark = match spread {
        Spread::Exact(points, Some(spacing)) => {
            let tops = points.iter().map(|&(x, density)| (x, density * spacing));
            Mark::new(Role::Second, Shape::Bars(tops.collect(), 0.7 * spacing)).faded(0.55)
        }
        Spread::Exact(points, None) => Mark::line(Role::Second, points.clone()).bold(),
        Spread::Simulated(estimates, _) => {
            plot::histogram(axis.range, &mut estimates.iter().copied(), HISTOGRAM_BINS, Role::Second)
        }
    };
    let heights = window::heights(0.0, mark.points().iter().map(|&(_, height)| 1.15 * height));
    let size = now.model.size_in_words(now.model.data().size(), &now.question.words);
    let x = Axis { label: String::new(), callouts: Vec::new(), ..axis.clone() };
    let is_discrete = matches!(spread, Spread::Exact(_, Some(_)));
    let mut panel = Panel::new(x, Axis::of_heights(is_discrete, heights))
        .headed(format!("The truth is fixed, and the {size} are repeated"));
    let label = format!("True {}", truth_in_words(context, *truth));
    panel.add(panel.upright(Role::Ink, *truth).labelled_on(Side::Left, label));
    panel.add(mark.labelled("MLE over repeats"));
    panel
}

fn sentence(context: &Context, sampling: &SamplingDistribution, credible: Interval) -> String {
    let SamplingDistribution { truth, spread, middle } = sampling;
    let quantity = context.inference.quantity();
    let share = match spread {
        Spread::Exact(_, None) => "",
        Spread::Exact(..) => "at least ",
        Spread::Simulated(..) => "about ",
    };
    let level = write::given_percent(context.scenario.level());
    let speech = Speech::about(quantity, credible);
    let mut sentence = format!(
        "If {} is {}, the MLE lands {} in {share}{level} of repeats. Given these data, we are {level} sure that the truth lies {}.",
        speech.noun(),
        speech.given(write::round_significant(*truth, 6)),
        speech.between(*middle),
        speech.between(credible)
    );
    if let Spread::Simulated(estimates, repeats) = spread
        && estimates.len() < *repeats
    {
        sentence += &format!(" In {} of {repeats} repeats there was no MLE.", repeats - estimates.len());
    }
    sentence
}
