//! The first chain's recent steps: its proposals, rejections and trajectories.

use crate::analysis::ChainRun;
use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Scale, Shape, Side};
use crate::infer::CHAINS;
use crate::math::{Interval, sort};
use crate::mcmc::{Outcome, Sampler};
use crate::view::Context;
use crate::view::contours::contours;

const RECENT: usize = 14;

pub fn last_step(run: &ChainRun) -> String {
    let (chains, step) = (&run.chains, run.steps);
    let what = match (chains.setup.sampler, (step > 0).then(|| chains.outcome(0, step))) {
        (_, None) => return "The chain is at its start. Press Step or Play.".into(),
        (Sampler::Gibbs, _) => "draws each unknown in turn, given the others, and is never rejected",
        (_, Some(Outcome::Divergent)) => "diverges, so the chain stays",
        (_, Some(Outcome::Rejected)) => "is rejected, so the chain stays and counts its place again",
        (_, Some(Outcome::Accepted)) => "is accepted, so the chain moves",
    };
    format!("Step {step} {what}.")
}

/// `place` puts a pair of quantities, at a moment counted in steps, on the panel.
fn draw(panel: &mut Panel, run: &ChainRun, place: &dyn Fn(Point, f64) -> Point) {
    let (chains, last, [x, y]) = (&run.chains, run.steps, run.chains.problem.watched);
    let at = |step: usize| (chains.value(0, step, x), chains.value(0, step, y));
    let safely = |point: Point, time: f64| Some(place(point, time)).filter(|it| (it.0 + it.1).abs() < 1e100);
    let (mut rejections, mut visits) = (Vec::new(), Vec::new());
    for step in last.saturating_sub(RECENT) + 1..last + 1 {
        let (trail, accepted) = (chains.trail(step), chains.outcome(0, step) == Outcome::Accepted);
        let moments = trail
            .iter()
            .enumerate()
            .map(|(index, &point)| (point, (step - 1) as f64 + (index + 1) as f64 / trail.len() as f64));
        let points: Vec<Point> = [(at(step - 1), (step - 1) as f64)]
            .into_iter()
            .chain(moments)
            .map_while(|(point, time)| safely(point, time))
            .collect();
        rejections.extend(points.last().copied().filter(|_| !accepted));
        visits.extend(safely(at(step), step as f64));
        let line =
            Mark::line(if accepted { Role::Ink } else { Role::Fault }, points).exported_as(format!("Step {step}"));
        panel.add(if step == last {
            line
        } else {
            line.thin().faded(0.3 + 0.5 * (step + RECENT - last) as f64 / RECENT as f64)
        });
    }
    panel.add(Mark::new(Role::Fault, Shape::Rings(rejections)).thin().labelled_on(Side::Right, "Rejected"));
    panel.add(Mark::new(Role::Ink, Shape::Dots(visits)).thin().exported_as("Recent draws"));
    panel
        .marks
        .extend(safely(at(last), last as f64).map(|now| Mark::dot(Role::Ink, now).bold().exported_as("Latest draw")));
}

/// The main column, of which `density` is one panel.
pub fn panels(context: &Context, run: &ChainRun, mut density: Panel) -> Vec<Panel> {
    let (chains, problem) = (&run.chains, &run.chains.problem);
    let (last, shown) = (run.steps, problem.watched);
    if problem.target.dimension() == 1 && shown[0] == problem.focus {
        // Time runs upwards, so that the newest step is right under the density.
        let first = last.saturating_sub(RECENT) as f64;
        let mut walk = Panel::new(
            density.x.clone(),
            Axis::new("Step", Interval::new(first - 0.5, first + RECENT as f64 + 1.0)).scaled(Scale::Whole),
        );
        density.x.label.clear();
        draw(&mut walk, run, &|point, time| (point.0, time));
        return vec![density, walk.placed(Place::Main(0.8))];
    }
    let is_plane = problem.target.dimension() == 2 && !context.inference.model.has_forms();
    let is_log = problem.target.dimension() > 2 && problem.quantities[shown[1]].range.low == 0.0;
    let lift = move |(x, y): Point| (x, if is_log { y.max(1e-100).log10() } else { y });
    let [x, y] = [0, 1].map(|side| {
        let mut values: Vec<f64> =
            problem.examples.iter().map(|it| lift((it[shown[0]], it[shown[1]]))).map(|it| [it.0, it.1][side]).collect();
        sort(&mut values);
        let (quantity, margin) = (&problem.quantities[shown[side]], values.len() / 100);
        let range = Interval::new(values[margin], values[values.len() - 1 - margin]).padded(0.3);
        let is_log = is_log && side == 1;
        Axis::new(quantity.label(), if is_log { range } else { range.within(quantity.range) }).scaled(if is_log {
            Scale::Log
        } else {
            Scale::Linear
        })
    });
    let mut plane = Panel::new(x, y).headed(std::mem::take(&mut density.heading));
    let (target, ranges) = (&problem.target.constrained, problem.target.constrained.ranges());
    if is_plane {
        let ln_density = |x, y| {
            if ranges[0].contains(x) && ranges[1].contains(y) { target.ln_density(&[x, y]) } else { f64::NEG_INFINITY }
        };
        plane.marks = contours(&plane, &ln_density, if context.analysis.is_rough() { 24 } else { 56 }, Role::Posterior);
    }
    if !is_plane && !context.analysis.is_rough() {
        let tuned = problem.examples.iter().map(|it| lift((it[shown[0]], it[shown[1]])));
        plane.add(
            Mark::new(Role::Muted, Shape::Dots(tuned.collect())).thin().faded(0.25).exported_as("Posterior draws"),
        );
        plane.heading += "; the posterior in grey";
    }
    let at =
        |chain: usize, step: usize| lift((chains.value(chain, step, shown[0]), chains.value(chain, step, shown[1])));
    let every = last / if context.analysis.is_rough() { 40 } else { 200 } + 1;
    let cloud = (0..CHAINS).flat_map(|chain| (0..last + 1).step_by(every).map(move |step| at(chain, step)));
    plane.add(Mark::new(Role::Draw, Shape::Dots(cloud.collect())).thin().faded(0.4));
    let diverged = (0..CHAINS).flat_map(|chain| {
        (0..last)
            .filter(move |&step| chains.outcome(chain, step + 1) == Outcome::Divergent)
            .map(move |step| at(chain, step))
    });
    let mut diverged: Vec<Point> = diverged.collect();
    diverged.dedup();
    let diverged = diverged.iter().copied().step_by(diverged.len() / 80 + 1).collect();
    plane.add(Mark::new(Role::Fault, Shape::Dots(diverged)).thin().labelled_on(Side::Right, "Divergences"));
    draw(&mut plane, run, &|point, _| lift(point));
    vec![plane, density.placed(Place::Main(0.55))]
}
