//! The first chain's recent steps: its proposals, rejections and trajectories.

use crate::analysis::ChainRun;
use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Scale, Shape, Side};
use crate::infer::{CHAINS, Problem};
use crate::math::{Interval, sort};
use crate::mcmc::{Outcome, Sampler};
use crate::view::Context;
use crate::view::contours::contours;

/// How many of the latest steps are drawn in full.
const RECENT: usize = 14;
/// A divergent trajectory is cut off here, before it overflows.
const FARTHEST: f64 = 1e100;
/// More divergences than this are thinned.
const MOST_DIVERGENCES: usize = 80;

pub fn last_step(run: &ChainRun) -> String {
    let step = run.steps;
    if step == 0 {
        return "The chain is at its start. Press Step or Play.".into();
    }
    let what = match (run.chains.setup.sampler, run.chains.outcome(0, step)) {
        (Sampler::Gibbs, _) => "draws each unknown in turn, given the others, and is never rejected",
        (_, Outcome::Divergent) => "diverges, so the chain stays",
        (_, Outcome::Rejected) => "is rejected, so the chain stays and counts its place again",
        (_, Outcome::Accepted) => "is accepted, so the chain moves",
    };
    format!("Step {step} {what}.")
}

/// The two watched quantities of a chain after a step.
fn position(run: &ChainRun, chain: usize, step: usize) -> Point {
    let [x, y] = run.chains.problem.watched;
    (run.chains.value(chain, step, x), run.chains.value(chain, step, y))
}

/// What a panel's axes show.
#[derive(Clone, Copy)]
enum Projection {
    /// The first watched quantity across, and time, in steps, upwards.
    Walk,
    /// The two watched quantities.
    Plane,
    /// The same, with log₁₀ of the second.
    LogPlane,
}

impl Projection {
    fn point(self, (x, y): Point, time: f64) -> Point {
        match self {
            Self::Walk => (x, time),
            Self::Plane => (x, y),
            Self::LogPlane => (x, y.max(1e-100).log10()),
        }
    }

    fn drawable_point(self, position: Point, time: f64) -> Option<Point> {
        let (x, y) = self.point(position, time);
        if (x + y).abs() < FARTHEST { Some((x, y)) } else { None }
    }
}

/// From where the first chain stood before `step` to what the step proposed, as far as that can be drawn.
fn trajectory(run: &ChainRun, step: usize, projection: Projection) -> Vec<Point> {
    let trail = run.chains.trail(step);
    let start_time = (step - 1) as f64;
    let start = projection.drawable_point(position(run, 0, step - 1), start_time);
    let onward = trail.iter().enumerate().map(|(index, &position)| {
        projection.drawable_point(position, start_time + (index + 1) as f64 / trail.len() as f64)
    });
    std::iter::once(start).chain(onward).map_while(|point| point).collect()
}

fn add_recent_steps(panel: &mut Panel, run: &ChainRun, projection: Projection) {
    let last = run.steps;
    let visit = |step: usize| projection.drawable_point(position(run, 0, step), step as f64);
    let mut rejections = Vec::new();
    let mut visits = Vec::new();
    for step in last.saturating_sub(RECENT) + 1..=last {
        let points = trajectory(run, step, projection);
        let is_accepted = run.chains.outcome(0, step) == Outcome::Accepted;
        if !is_accepted {
            rejections.extend(points.last().copied());
        }
        visits.extend(visit(step));
        let role = if is_accepted { Role::Ink } else { Role::Fault };
        let mut line = Mark::line(role, points).exported_as(format!("Step {step}"));
        if step != last {
            // The older, the fainter.
            line = line.thin().faded(0.3 + 0.5 * (step + RECENT - last) as f64 / RECENT as f64);
        }
        panel.add(line);
    }
    panel.add(Mark::new(Role::Fault, Shape::Rings(rejections)).thin().labelled_on(Side::Right, "Rejected"));
    panel.add(Mark::new(Role::Ink, Shape::Dots(visits)).thin().exported_as("Recent draws"));
    if let Some(latest) = visit(last) {
        panel.add(Mark::dot(Role::Ink, latest).bold().exported_as("Latest draw"));
    }
}

/// The main column, of which `density` is one panel.
pub fn panels(context: &Context, run: &ChainRun, mut density: Panel) -> Vec<Panel> {
    let problem = &run.chains.problem;
    if problem.target.dimension() == 1 && problem.watched[0] == problem.focus {
        let walk = walk(run, density.x.clone());
        density.x.label.clear();
        vec![density, walk.placed(Place::Main(0.8))]
    } else {
        let plane = plane(context, run, std::mem::take(&mut density.heading));
        vec![plane, density.placed(Place::Main(0.55))]
    }
}

/// Time runs upwards, so that the newest step is right under the density.
fn walk(run: &ChainRun, x: Axis) -> Panel {
    let first = run.steps.saturating_sub(RECENT) as f64;
    let steps = Interval::new(first - 0.5, first + RECENT as f64 + 1.0);
    let mut panel = Panel::new(x, Axis::new("Step", steps).scaled(Scale::Whole));
    add_recent_steps(&mut panel, run, Projection::Walk);
    panel
}

/// The chains among the two watched quantities, over the posterior.
pub fn plane(context: &Context, run: &ChainRun, heading: String) -> Panel {
    let problem = &run.chains.problem;
    let [x, y] = problem.watched;
    let is_rough = context.analysis.is_rough();
    let is_log = problem.target.dimension() > 2 && problem.quantities[y].range.low == 0.0;
    let projection = if is_log { Projection::LogPlane } else { Projection::Plane };
    let posterior_draws: Vec<Point> =
        problem.examples.iter().map(|draw| projection.point((draw[x], draw[y]), 0.0)).collect();
    let mut panel = plane_axes(problem, &posterior_draws, projection).headed(heading);

    if problem.target.dimension() == 2 && !context.inference.model.has_forms() {
        let cells = if is_rough { 24 } else { 56 };
        panel.marks = posterior_contours(&panel, problem, cells);
    } else if !is_rough {
        panel.add(
            Mark::new(Role::Muted, Shape::Dots(posterior_draws)).thin().faded(0.25).exported_as("Posterior draws"),
        );
        panel.heading += "; the posterior in grey";
    }
    let most_per_chain = if is_rough { 40 } else { 200 };
    panel.add(Mark::new(Role::Draw, Shape::Dots(thinned_draws(run, most_per_chain, projection))).thin().faded(0.4));
    let divergences = Mark::new(Role::Fault, Shape::Dots(divergences(run, projection)));
    panel.add(divergences.thin().labelled_on(Side::Right, "Divergences"));
    add_recent_steps(&mut panel, run, projection);
    panel
}

fn plane_axes(problem: &Problem, posterior_draws: &[Point], projection: Projection) -> Panel {
    let [across, up] = problem.watched.map(|quantity| &problem.quantities[quantity]);
    let xs = padded_bulk(posterior_draws.iter().map(|&(x, _)| x).collect());
    let ys = padded_bulk(posterior_draws.iter().map(|&(_, y)| y).collect());
    let x = Axis::new(across.label(), xs.within(across.range)).scaled(Scale::Linear);
    let y = match projection {
        Projection::LogPlane => Axis::new(up.label(), ys).scaled(Scale::Log),
        _ => Axis::new(up.label(), ys.within(up.range)).scaled(Scale::Linear),
    };
    Panel::new(x, y)
}

/// From the 1% quantile to the 99%, with room on either side.
fn padded_bulk(mut values: Vec<f64>) -> Interval {
    sort(&mut values);
    let tail = values.len() / 100;
    Interval::new(values[tail], values[values.len() - 1 - tail]).padded(0.3)
}

fn posterior_contours(panel: &Panel, problem: &Problem, cells: usize) -> Vec<Mark> {
    let target = &problem.target.constrained;
    let ranges = target.ranges();
    let ln_density = |x, y| {
        if ranges[0].contains(x) && ranges[1].contains(y) { target.ln_density(&[x, y]) } else { f64::NEG_INFINITY }
    };
    contours(panel, &ln_density, cells, Role::Posterior)
}

fn thinned_draws(run: &ChainRun, most_per_chain: usize, projection: Projection) -> Vec<Point> {
    let mut points = Vec::new();
    for chain in 0..CHAINS {
        for step in (0..=run.steps).step_by(run.steps / most_per_chain + 1) {
            points.push(projection.point(position(run, chain, step), step as f64));
        }
    }
    points
}

/// The places from which divergent trajectories set out.
fn divergences(run: &ChainRun, projection: Projection) -> Vec<Point> {
    let mut starts = Vec::new();
    for chain in 0..CHAINS {
        for step in 0..run.steps {
            if run.chains.outcome(chain, step + 1) == Outcome::Divergent {
                starts.push(projection.point(position(run, chain, step), step as f64));
            }
        }
    }
    starts.dedup();
    starts.iter().copied().step_by(starts.len() / MOST_DIVERGENCES + 1).collect()
}
