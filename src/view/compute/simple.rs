//! The methods that need no chain: a grid, quadrature, the Laplace approximation and plain Monte Carlo.

use super::truth_panel;
use crate::analysis::{most_steps, steps};
use crate::dist::DistRef;
use crate::figure::{Figure, Mark, Point, Role, Shape};
use crate::infer::methods::{Answer, ReferencePosterior};
use crate::math::{Interval, mean};
use crate::scenario::Mode;
use crate::text::write;
use crate::view::{Context, plot, window};
use std::rc::Rc;

/// A value with the digits that its distance from the truth allows, and that distance.
pub fn with_miss(value: f64, truth: f64) -> [String; 2] {
    let error = (value - truth).abs();
    let miss = if error <= 1e-14 * truth.abs() {
        "exact".into()
    } else {
        format!("off by {}", write::brief(write::round_significant(error, 1), 1))
    };
    [write::to_error(value, error.max(1e-5 * truth.abs())), miss]
}

fn against(value: f64, truth: f64) -> String {
    let [value, miss] = with_miss(value, truth);
    format!("{value} ({miss})")
}

fn verdict(reference: &ReferencePosterior, answer: &Answer) -> String {
    // By symmetry alone, three points can have the mean exactly. The sd shows how rough they are.
    let sd = |mean: f64| answer.expect(&|x| (x - mean).powi(2)).sqrt();
    match (reference.truth.mean(), reference.truth.sd()) {
        (Some(mean), Some(right)) => {
            format!("a mean of {} and an sd of {}", against(answer.mean(), mean), against(sd(answer.mean()), right))
        }
        (Some(mean), None) => format!("a mean of {}", against(answer.mean(), mean)),
        _ => format!("a median of {}", against(answer.quantile(0.5), reference.truth.median())),
    }
}

fn bulk(reference: &ReferencePosterior) -> Interval {
    window::around(window::bulk(&*reference.truth), &[], reference.model.parameter().range)
}

/// A figure for a method that ends after `end` steps, and the count that it is at.
fn stepped(context: &Context, end: usize) -> (Figure, usize) {
    let mut figure = Figure::default();
    figure.guide.most_steps = Some(end);
    (figure, steps(context.scenario, end))
}

pub fn grid(context: &Context, reference: &ReferencePosterior) -> Figure {
    let (mut figure, count) = (Figure::default(), steps(context.scenario, most_steps(Mode::Grid).unwrap_or(0)));
    let mut panel = truth_panel(context, reference.window);
    figure.sentence = "Add points. Each stands for one cell, at the height of prior × likelihood in its middle.".into();
    if count > 0 {
        let (answer, width) = (reference.grid(count), reference.window.width() / count as f64);
        figure.record("Grid", "mean", answer.mean());
        let tops: Vec<Point> = answer.points.iter().map(|&(x, weight)| (x, weight / width)).collect();
        panel.add(Mark::new(Role::Draw, Shape::Bars(tops.clone(), 0.96 * width)).faded(0.35).labelled("Grid"));
        panel.marks.extend((count <= 60).then(|| Mark::new(Role::Draw, Shape::Dots(tops))));
        figure.sentence = format!(
            "A grid of {} gives {}.",
            write::count_of(count as f64, "point", "points"),
            verdict(reference, &answer)
        );
    }
    figure.with_panels(vec![panel])
}

pub fn quadrature(context: &Context, reference: &ReferencePosterior) -> Figure {
    let needed = reference.quadrature(100).map_or(0, |integral| integral.splits);
    let (mut figure, splits) = stepped(context, needed);
    let mut panel = truth_panel(context, reference.window);
    let Some(integral) = reference.quadrature(splits) else {
        return figure
            .with_panels(vec![panel])
            .with_sentence("No node has found the posterior yet. Add splits.".into());
    };
    figure.record("Quadrature", "mean", Answer::of_integral(&integral).mean());
    let (truth, top) = (&*reference.truth, panel.y.range.high);
    let curve = plot::density_points(&panel, truth);
    for (index, piece) in integral.pieces.iter().enumerate() {
        let area = plot::area(&panel, &curve, &|x| truth.density(x), piece.range(), Role::Draw);
        panel.add(area.faded(if index % 2 == 0 { 0.28 } else { 0.12 }));
    }
    let nodes = integral.nodes().into_iter().filter(|node| panel.x.range.contains(node.0));
    let mut nodes: Vec<Point> = nodes.map(|node| (node.0, truth.density(node.0).min(2.0 * top))).collect();
    nodes.dedup_by(|a, b| (a.0 - b.0).abs() < panel.x.range.width() / 400.0);
    panel.add(Mark::new(Role::Ink, Shape::Dots(nodes)).thin().labelled("Nodes"));
    let pieces = write::count_of(integral.pieces.len() as f64, "piece", "pieces");
    let sentence = format!(
        "Splitting where it is least sure, it reaches {pieces}, {} evaluations and {}.",
        integral.evaluations,
        verdict(reference, &Answer::of_integral(&integral))
    );
    figure.with_panels(vec![panel]).with_sentence(sentence)
}

pub fn laplace(context: &Context, reference: &ReferencePosterior) -> Figure {
    let tried = reference.climb();
    let (mut figure, count) = stepped(context, tried.len());
    let mut panel = truth_panel(context, bulk(reference));
    let (truth, top) = (&*reference.truth, panel.y.range.high);
    let (answer, normal) = reference.laplace(&tried[..count]);
    let (Some(mode), true) = (answer.mode, count > 0) else {
        return figure.with_panels(vec![panel]).with_sentence("Press Step to search for the mode.".into());
    };
    figure.record("Laplace", "mode", mode);
    figure.record("Laplace", "sd", normal.map(|normal| normal.sd));
    let on_curve = |x: f64| (x, truth.density(x).min(2.0 * top));
    panel.add(Mark::new(Role::Draw, Shape::Rings(tried[..count].iter().map(|it| on_curve(it.0)).collect())));
    panel.add(Mark::dot(Role::Ink, on_curve(mode)).bold());
    let found = truth.highest_mode().map_or(write::significant(mode, 3), |best| against(mode, best));
    let sentence = match normal {
        Some(normal) => {
            plot::named_curve(&mut panel, &(Rc::new(normal) as DistRef), Role::Contrast, "Laplace");
            let sd = truth.sd().map_or(write::significant(normal.sd, 3), |sd| against(normal.sd, sd));
            format!("The search puts the mode at {found}. The curvature there gives an sd of {sd}.")
        }
        None => {
            format!("The search puts the mode at {found}. There is no rounded peak there, so no normal curve fits.")
        }
    };
    figure.with_panels(vec![panel]).with_sentence(sentence)
}

pub fn monte_carlo(context: &Context, reference: &ReferencePosterior, draws: &[f64]) -> Figure {
    let mut figure = Figure::default();
    let mut panel = truth_panel(context, bulk(reference));
    panel.add(plot::histogram(panel.x.range, &mut draws.iter().copied(), 40, Role::Draw).labelled("Draws"));
    panel.marks.extend(draws.last().map(|&last| Mark::dot(Role::Ink, (last, 0.0)).bold()));
    let count = draws.len() as f64;
    figure.sentence = match (reference.truth.mean(), reference.truth.sd()) {
        _ if draws.is_empty() => "Press Step to draw from the posterior.".into(),
        (Some(truth), Some(sd)) => {
            let (draws, found) =
                (write::count_of(count, "draw", "draws"), write::with_error(mean(draws), sd / count.sqrt()));
            format!(
                "The mean of {draws} is {found}; the truth is {}. The error falls as 1/√J.",
                write::resolved(truth, sd / 10.0)
            )
        }
        _ => "The histogram settles, but the tails are too heavy for the draws’ mean to have a standard error.".into(),
    };
    figure.record("Monte Carlo", "mean", (!draws.is_empty()).then(|| mean(draws)));
    figure.with_panels(vec![panel])
}
