//! The methods that need no chain: a grid, quadrature, the Laplace approximation and plain Monte Carlo.

use super::{add_histogram, arithmetic, truth_panel};
use crate::analysis::{most_steps, steps};
use crate::dist::{Dist, DistRef};
use crate::figure::{Figure, Mark, Panel, Point, Role, Shape};
use crate::infer::methods::{Answer, ReferencePosterior};
use crate::math::{Interval, mean};
use crate::scenario::Mode;
use crate::text::write;
use crate::view::{Context, plot, window};
use std::rc::Rc;

/// Adaptive quadrature stops at this many splits, if it has not converged by then.
pub(super) const MOST_SPLITS: usize = 100;
/// On a finer grid the dots would run together.
const MOST_GRID_DOTS: usize = 60;
/// Nodes closer than the panel's width over this are drawn as one.
const MOST_NODES_ACROSS: f64 = 400.0;

/// A method's value in words.
pub(super) struct Approximation {
    /// With the digits that its error allows.
    pub value: String,
    /// "exact", or "off by 0.02".
    pub error: String,
}

impl Approximation {
    pub fn new(value: f64, truth: f64) -> Self {
        let error = (value - truth).abs();
        let is_only_rounding = error <= 1e-14 * truth.abs();
        Self {
            value: write::to_error(value, error.max(1e-5 * truth.abs())),
            error: if is_only_rounding {
                "exact".into()
            } else {
                format!("off by {}", write::brief(write::round_significant(error, 1), 1))
            },
        }
    }
}

/// "0.52 (off by 0.02)".
fn against(value: f64, truth: f64) -> String {
    let Approximation { value, error } = Approximation::new(value, truth);
    format!("{value} ({error})")
}

fn verdict(reference: &ReferencePosterior, answer: &Answer) -> String {
    let Some(true_mean) = reference.truth.mean() else {
        return format!("a median of {}", against(answer.quantile(0.5), reference.truth.median()));
    };
    let mean = answer.mean();
    let Some(true_sd) = reference.truth.sd() else {
        return format!("a mean of {}", against(mean, true_mean));
    };
    // By symmetry alone, three points can have the mean exactly. The sd shows how rough they are.
    let sd = answer.expect(&|x| (x - mean).powi(2)).sqrt();
    format!("a mean of {} and an sd of {}", against(mean, true_mean), against(sd, true_sd))
}

fn bulk(reference: &ReferencePosterior) -> Interval {
    window::around(window::bulk(&*reference.truth), &[], reference.range)
}

/// A figure for a method that ends after `end` steps, and the count that it is at.
fn stepped(context: &Context, end: usize) -> (Figure, usize) {
    let mut figure = Figure::default();
    figure.guide.most_steps = Some(end);
    (figure, steps(context.scenario, end))
}

/// The density at `x`, held to twice the panel's height since it may be infinite.
fn on_curve(panel: &Panel, truth: &dyn Dist, x: f64) -> Point {
    (x, truth.density(x).min(2.0 * panel.y.range.high))
}

pub fn grid(context: &Context, reference: &ReferencePosterior) -> Figure {
    let count = steps(context.scenario, most_steps(Mode::Grid).unwrap_or(0));
    let mut figure = Figure::default();
    let mut panel = truth_panel(context, reference.window);
    figure.sentence = "Add points. Each stands for one cell, at the height of prior × likelihood in its middle.".into();
    if count > 0 {
        let answer = reference.grid(count);
        let width = reference.window.width() / count as f64;
        figure.record("Grid", "mean", answer.mean());
        let tops: Vec<Point> = answer.points.iter().map(|&(x, weight)| (x, weight / width)).collect();
        panel.add(Mark::new(Role::Draw, Shape::Bars(tops.clone(), 0.96 * width)).faded(0.35).labelled("Grid"));
        if count <= MOST_GRID_DOTS {
            panel.add(Mark::new(Role::Draw, Shape::Dots(tops)));
        }
        figure.sentence = format!(
            "A grid of {} gives {}.",
            write::count_of(count as f64, "point", "points"),
            verdict(reference, &answer)
        );
        if count <= arithmetic::MOST_GRID_ROWS {
            figure.tables.extend(arithmetic::grid_table(context.inference, reference, &answer));
        }
    }
    figure.panels = [panel].into_iter().chain(figure.tables.iter().map(arithmetic::drawn)).collect();
    figure
}

pub fn quadrature(context: &Context, reference: &ReferencePosterior) -> Figure {
    let needed = reference.quadrature(MOST_SPLITS).map_or(0, |integral| integral.splits);
    let (mut figure, splits) = stepped(context, needed);
    let mut panel = truth_panel(context, reference.window);
    let Some(integral) = reference.quadrature(splits) else {
        return figure
            .with_panels(vec![panel])
            .with_sentence("No node has found the posterior yet. Add splits.".into());
    };
    let answer = Answer::of_integral(&integral);
    figure.record("Quadrature", "mean", answer.mean());
    let truth = &*reference.truth;
    let curve = plot::density_points(&panel, truth);
    for (index, piece) in integral.pieces.iter().enumerate() {
        let area = plot::area(&panel, &curve, &|x| truth.density(x), piece.range(), Role::Draw);
        panel.add(area.faded(if index % 2 == 0 { 0.28 } else { 0.12 }));
    }
    let places = integral.nodes().into_iter().map(|(x, _, _)| x).filter(|&x| panel.x.range.contains(x));
    let mut nodes: Vec<Point> = places.map(|x| on_curve(&panel, truth, x)).collect();
    nodes.dedup_by(|(x, _), (previous, _)| (*x - *previous).abs() < panel.x.range.width() / MOST_NODES_ACROSS);
    panel.add(Mark::new(Role::Ink, Shape::Dots(nodes)).thin().labelled("Nodes"));
    let pieces = write::count_of(integral.pieces.len() as f64, "piece", "pieces");
    let sentence = format!(
        "Splitting where it is least sure, it reaches {pieces}, {} evaluations and {}.",
        integral.evaluations,
        verdict(reference, &answer)
    );
    figure.with_panels(vec![panel]).with_sentence(sentence)
}

pub fn laplace(context: &Context, reference: &ReferencePosterior) -> Figure {
    let tried = reference.climb();
    let (mut figure, count) = stepped(context, tried.len());
    let mut panel = truth_panel(context, bulk(reference));
    let truth = &*reference.truth;
    let (answer, normal) = reference.laplace(&tried[..count]);
    let mode = match answer.mode {
        Some(mode) if count > 0 => mode,
        _ => return figure.with_panels(vec![panel]).with_sentence("Press Step to search for the mode.".into()),
    };
    figure.record("Laplace", "mode", mode);
    figure.record("Laplace", "sd", normal.map(|normal| normal.sd));
    let rings = tried[..count].iter().map(|&(x, _)| on_curve(&panel, truth, x)).collect();
    panel.add(Mark::new(Role::Draw, Shape::Rings(rings)));
    panel.add(Mark::dot(Role::Ink, on_curve(&panel, truth, mode)).bold());
    // Of modes that are equally high, the search is judged by the one that it has come to.
    let top = truth.highest_mode().map_or(f64::NAN, |highest| truth.ln_density(highest));
    let highest = truth.modes().into_iter().filter(|&other| truth.ln_density(other) >= top - 1e-6);
    let nearest = highest.min_by(|a, b| (a - mode).abs().total_cmp(&(b - mode).abs()));
    let found = nearest.or(truth.highest_mode()).map_or(write::significant(mode, 3), |best| against(mode, best));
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
    add_histogram(&mut panel, draws);
    if let Some(&last) = draws.last() {
        panel.add(Mark::dot(Role::Ink, (last, 0.0)).bold());
    }
    figure.sentence = monte_carlo_sentence(&*reference.truth, draws);
    figure.record("Monte Carlo", "mean", if draws.is_empty() { None } else { Some(mean(draws)) });
    figure.with_panels(vec![panel])
}

fn monte_carlo_sentence(truth: &dyn Dist, draws: &[f64]) -> String {
    if draws.is_empty() {
        return "Press Step to draw from the posterior.".into();
    }
    let (Some(true_mean), Some(sd)) = (truth.mean(), truth.sd()) else {
        return "The histogram settles, but the tails are too heavy for the draws’ mean to have a standard error."
            .into();
    };
    let count = draws.len() as f64;
    format!(
        "The mean of {} is {}; the truth is {}. The error falls as 1/√J.",
        write::count_of(count, "draw", "draws"),
        write::with_error(mean(draws), sd / count.sqrt()),
        write::resolved(true_mean, sd / 10.0)
    )
}
