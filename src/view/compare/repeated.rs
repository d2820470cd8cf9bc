//! A hundred experiments, and how often their intervals hold the truth.

use crate::figure::{Axis, Control, Figure, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::infer::{Coverage, Experiment, Experiments, Job, Procedure};
use crate::math::Interval;
use crate::model::Single;
use crate::scenario::{Stream, keys};
use crate::text::write;
use crate::view::{Context, inputs, window};
use std::rc::Rc;

const COUNT: usize = 100;

pub fn figure(context: &Context, model: &Rc<dyn Single>) -> Figure {
    let Context { scenario, inference, memo, .. } = context;
    let (level, parameter) = (scenario.level(), model.parameter());
    let recipes = model.confidence(level);
    let offered = |option: &&(&str, &str)| option.0 == "credible" || recipes.iter().any(|recipe| recipe.0 == option.1);
    let options: Vec<(&str, &str)> = keys::PROCEDURE.options().iter().filter(offered).copied().collect();
    let (name, label) =
        options.iter().copied().find(|option| scenario.is(&keys::PROCEDURE, option.0)).unwrap_or(options[0]);
    let mut controls =
        vec![Control::choice_key(&keys::PROCEDURE, &options, name), Control::of(&keys::TRUTHS, scenario)];
    let truths = match &inference.prior {
        _ if scenario.is(&keys::TRUTHS, "fixed") => {
            Ok(scenario.optional(&keys::TRUTH).unwrap_or_else(|| inputs::round_value(&*inference.posterior.dist, 0.5)))
        }
        Some(prior) => Err(prior.dist.clone()),
        None => return Figure::saying("No truth can be drawn from an improper prior.").with_controls(controls),
    };
    let fixed = truths.clone().ok();
    controls.extend(fixed.map(|truth| inputs::place(&keys::TRUTH, truth, window::of_parameter(context, inference))));
    controls.push(Control::reseed("Run again"));

    let procedure = || Procedure::new(inference, model.clone(), level, name);
    let signature = |also: &[&crate::key::Key]| scenario.signature(&[&[&keys::LEVEL, &keys::PROCEDURE], also].concat());
    let experiments = memo.job("experiments", signature(&[&keys::TRUTH, &keys::TRUTHS]), || {
        let random = scenario.random(Stream::Experiments);
        Experiments { procedure: procedure(), truths: truths.clone(), random, count: COUNT, done: Vec::new() }
    });
    let done = &experiments.borrow().done;
    let heading = format!("{label} intervals from {} each", model.size_in_words(model.data().size));
    let mut panels = vec![intervals(context, done, fixed).headed(heading)];
    let truth = fixed
        .map_or("each drawn from the prior".into(), |truth| format!("{} = {}", parameter.symbol, write::given(truth)));
    let hits = done.iter().filter(|it| it.hits()).count();
    let mut sentence = format!(
        "{hits} of {} intervals caught the truth, {truth}; the promise is {}.",
        done.len(),
        write::given_percent(level)
    );

    if parameter.range.is_finite() {
        let coverage = memo.job("coverage", signature(&[]), || Coverage::new(procedure()));
        let coverage = coverage.borrow();
        let mut panel = Panel::new(
            Axis::new(format!("True {}", parameter.symbol), parameter.range),
            Axis::new("Coverage", Interval::UNIT),
        );
        let lowest = Interval::spanning(coverage.curve.iter().map(|point| point.1)).low;
        panel.y.range.low =
            if coverage.is_done() { lowest.min(level - 0.05).max(level / 2.0) - 0.02 } else { level / 2.0 };
        panel.add(panel.level(Role::Contrast, level));
        panel.add(Mark::line(Role::Posterior, coverage.curve.clone()).thin());
        if let Some(truth) = fixed.filter(|_| coverage.is_done()) {
            let exact = coverage.at(truth);
            panel.add(Mark::dot(Role::Ink, (truth, exact)).labelled(write::percent(exact)));
            sentence += &format!(" In the long run, {} do.", write::percent(exact));
        }
        panels.push(panel.headed("Exact coverage").placed(Place::Aside));
    }
    Figure::saying(sentence).with_panels(panels).with_controls(controls)
}

fn intervals(context: &Context, done: &[Experiment], fixed: Option<f64>) -> Panel {
    let parameter = context.inference.model.parameter();
    let ends = done.iter().flat_map(|it| it.interval).flat_map(|interval| [interval.low, interval.high]);
    let heights = Interval::spanning(ends.chain(done.iter().map(|it| it.truth)).chain(fixed)).padded(0.07);
    let x = Axis::new("Experiment", Interval::new(0.0, COUNT as f64 + 1.0)).scaled(Scale::Whole);
    let mut panel = Panel::new(x, Axis::new(parameter.label(), context.axes.steady("experiments", heights)));
    let numbered = || done.iter().enumerate().map(|(index, it)| (index as f64 + 1.0, it));
    let segments = |hits: bool| -> Vec<[Point; 2]> {
        numbered()
            .filter(|it| it.1.hits() == hits)
            .filter_map(|(x, it)| Some([(x, it.interval?.low), (x, it.interval?.high)]))
            .collect()
    };
    panel.add(Mark::new(Role::Muted, Shape::Segments(segments(true))).thin().faded(0.7));
    let misses = segments(false);
    // Rings mark the misses without colour, and show intervals of no width.
    let rings = Mark::new(
        Role::Fault,
        Shape::Rings(misses.iter().map(|[low, high]| (low.0, low.1.midpoint(high.1))).collect()),
    );
    panel.marks.extend([Mark::new(Role::Fault, Shape::Segments(misses)), rings.labelled("Missed")]);
    panel.add(match fixed {
        Some(truth) => panel.level(Role::Ink, truth),
        None => Mark::new(Role::Ink, Shape::Dots(numbered().map(|(x, it)| (x, it.truth)).collect())).thin(),
    });
    panel
}
