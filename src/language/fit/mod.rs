//! A program's posterior, by the method that suits it: a sum, an integral, or draws.

mod convergence;
mod exact;
pub mod likelihood;
mod line;
mod modes;
mod nested;
mod peak;
mod sampler;
mod setup;
mod space;
mod starts;
mod table;
mod weighted;

pub use peak::Peak;
pub use sampler::CHAINS;

use super::{Graph, Variable};
use crate::dist::{DistRef, Normal, closed};
use crate::math::Interval;
use crate::math::random::Random;
use crate::mcmc::Diagnostics;
use crate::progress::Progress;
use crate::text::write;
use space::Space;
use std::cell::OnceCell;
use std::rc::Rc;

const MOST_ROWS: usize = 100_000;

// Work is counted in operations. A second holds about 500 million.
const WORK_BETWEEN_PAUSES: f64 = 2e6;
const WORK_IN_A_FRAME: f64 = 3e6;
const MOST_WORK: f64 = 2e10;

pub enum Method {
    /// There are no data, so it is the prior.
    Simulation,
    /// Each value of the one unknown, with ln of its probability.
    Enumeration(Vec<(f64, f64)>),
    ClosedForm,
    /// With its relative error.
    Quadrature(f64),
    /// The normal approximation at the mode, for a frame in a drag.
    Laplace,
    /// Importance sampling from the prior.
    Weighting,
    Nuts(Run),
}

pub struct Run {
    /// Of the outputs that were checked, by their places.
    pub diagnostics: Vec<(usize, Diagnostics)>,
    /// The variables that were non-centred.
    pub standardised: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// The answer may be provisional.
    Rough,
    Full,
}

/// Turns a share, from 0 to 1, into a point.
type Quantile = Box<dyn Fn(f64) -> Vec<f64>>;

enum Points {
    Prior,
    /// One after another, and for chains chain after chain.
    Drawn(Vec<f64>),
    ByQuantile(Quantile),
    Solved(exact::Solution),
}

pub struct Fit {
    /// In its plain form.
    pub graph: Rc<Graph>,
    pub method: Method,
    effort: Effort,
    /// Those of the coordinates that came with the fit.
    marginals: Vec<Option<DistRef>>,
    /// Only where every prior is proper.
    pub ln_evidence: Option<f64>,
    points: Points,
    table: OnceCell<Vec<Vec<f64>>>,
}

impl Fit {
    fn new(graph: &Rc<Graph>, method: Method, points: Points) -> Self {
        Self {
            graph: graph.clone(),
            method,
            effort: Effort::Full,
            marginals: Vec::new(),
            ln_evidence: None,
            points,
            table: OnceCell::new(),
        }
    }

    fn with_area(self, ln_area: f64) -> Self {
        let ln_evidence = if improper(&self.graph).is_none() { Some(ln_area) } else { None };
        Self { ln_evidence, ..self }
    }

    pub fn is_rough(&self) -> bool {
        self.effort == Effort::Rough
    }

    /// Whether it is short of an answer that can be relied on. Even a rough integral is right to the eye.
    pub fn is_provisional(&self) -> bool {
        self.is_rough() && !matches!(self.points, Points::Solved(_))
    }

    /// Of an output, where it is known without draws. `moments` tells how many are known to exist.
    pub fn marginal(&self, output: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        match &self.points {
            Points::Solved(solution) => solution.of_output(output, moments),
            _ => self.marginals.get(self.graph.coordinate_of(output)?)?.clone(),
        }
    }

    /// Of anything that is `normal` at each point, where that too is known without draws.
    pub fn blend(&self, normal: exact::Given, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let Points::Solved(solution) = &self.points else { return None };
        solution.blend(normal, moments)
    }

    /// Equally likely values of every output: a row for each draw.
    pub fn table(&self) -> &[Vec<f64>] {
        self.table.get_or_init(|| {
            let graph = &self.graph;
            let mut random = Random::new(0, 0);
            let count = match self.effort {
                Effort::Rough => 500,
                Effort::Full if graph.outputs.len() > 20 || graph.cost > 5000 => 4000,
                Effort::Full => 20_000,
            };
            match &self.points {
                Points::Prior => (0..count.min(8000)).map(|_| graph.draw(None, &mut random)).collect(),
                Points::Drawn(points) => {
                    points.chunks(graph.dimension()).map(|point| graph.draw(Some(point), &mut random)).collect()
                }
                Points::ByQuantile(quantile) => {
                    let shares = exact::even_shares(1);
                    (0..count).map(|index| graph.draw(Some(&quantile(shares(index)[0])), &mut random)).collect()
                }
                Points::Solved(solution) => {
                    solution.points(count).into_iter().map(|point| graph.draw(Some(&point), &mut random)).collect()
                }
            }
        })
    }

    pub fn draws(&self, output: usize) -> Vec<f64> {
        self.table().iter().map(|row| row[output]).collect()
    }
}

/// The name of an unknown whose prior is improper.
fn improper(graph: &Graph) -> Option<&str> {
    graph.program.variables.iter().find(|variable| variable.is_improper()).map(Variable::name)
}

fn name_of(graph: &Graph, coordinate: usize) -> String {
    graph.outputs[graph.outputs_of_coordinates()[coordinate]].key.clone()
}

fn not_pinned_down(name: &str) -> String {
    format!(
        "The posterior is improper: the data do not pin down {name}, and nor does its prior. Give {name} a proper prior, such as a wide normal."
    )
}

fn fits_exactly(scale: &str) -> String {
    format!(
        "The model can fit these data exactly, so {scale} runs to 0 and there is no answer. Use data with some scatter, or give {scale} a prior that starts above 0, such as a uniform."
    )
}

const IMPOSSIBLE: &str = "These data are impossible at every value that was tried. Check that rates and sds stay above 0, chances between 0 and 1, and that the priors allow the data.";

/// `None` where there is no peak in all the coordinates together.
fn laplace(graph: &Rc<Graph>) -> Option<Fit> {
    const MIRRORED_PAIRS: usize = 200;
    let space = Space::new(graph.clone());
    let mode = modes::search(&space, Effort::Rough).into_iter().next()?;
    if !mode.is_peak || mode.block.len() != graph.dimension() {
        return None;
    }
    let mut random = Random::new(0, 0);
    let mut points = Vec::new();
    for _ in 0..MIRRORED_PAIRS {
        let normals: Vec<f64> = mode.at.iter().map(|_| random.normal()).collect();
        let mirrored: Vec<f64> = normals.iter().map(|z| -z).collect();
        points.extend(space.constrained(&mode.unwhitened(&normals)));
        points.extend(space.constrained(&mode.unwhitened(&mirrored)));
    }
    let marginal = |index: usize| -> Option<DistRef> {
        let mean = mode.at[index];
        let sd = mode.covariance(index)[index].sqrt();
        match space.ranges[index] {
            Interval::REAL => Some(Rc::new(Normal { mean, sd })),
            Interval::POSITIVE if sd < 3.0 => Some(closed::log_normal(mean, sd)),
            _ => None,
        }
    };
    let marginals = (0..graph.dimension()).map(marginal).collect();
    Some(Fit { marginals, effort: Effort::Rough, ..Fit::new(graph, Method::Laplace, Points::Drawn(points)) })
}

/// Whether draws from the prior can serve: it is proper and cheap, and there are no more observations than unknowns.
fn suits_weighting(graph: &Graph) -> bool {
    let program = &graph.program;
    let observed = program.variables.iter().filter_map(|variable| program.columns.get(variable.name()));
    let values: usize = observed.map(|column| column.values.len()).sum();
    let seen = (graph.form.rows * values).div_ceil(program.rows());
    seen <= graph.dimension() && graph.cost < 20_000 && improper(graph).is_none()
}

fn discrete_is_not_alone(graph: &Graph, coordinate: usize) -> String {
    let is_listed = graph.program.variables[graph.variable_of(coordinate)].shape.is_some();
    let kind = if is_listed { "has a prior with separate values" } else { "is a whole number" };
    format!(
        "{} {kind}, and such an unknown must be the model’s only one. Give the others fixed values, or make it continuous.",
        name_of(graph, coordinate)
    )
}

/// `graph` is in its plain form. Long runs offer provisional `Fit`s.
pub async fn fit(graph: Rc<Graph>, seed: u64, effort: Effort, progress: &Progress) -> Result<Fit, String> {
    if graph.form.rows == 0 {
        return match improper(&graph) {
            Some(name) => Err(not_pinned_down(name)),
            None => Ok(Fit::new(&graph, Method::Simulation, Points::Prior).with_area(0.0)),
        };
    }
    let variable_of = |index: usize| &graph.program.variables[graph.variable_of(index)];
    if let Some(index) = (0..graph.dimension()).find(|&index| variable_of(index).has_point_masses()) {
        return if graph.dimension() > 1 {
            Err(discrete_is_not_alone(&graph, index))
        } else if variable_of(index).is_discrete() {
            line::enumeration(&graph, progress).await
        } else {
            line::with_spikes(&graph)
        };
    }
    if let Some(index) = graph.ranges().iter().position(|range| range.width() <= 0.0) {
        return Err(format!("These data are impossible under the prior of {}.", name_of(&graph, index)));
    }
    continuous(&graph, seed, effort, progress).await
}

/// An integral is taken where it is no slower than a sampler, and else where the sampler has failed.
async fn continuous(graph: &Rc<Graph>, seed: u64, effort: Effort, progress: &Progress) -> Result<Fit, String> {
    let mut plan = exact::Plan::new(graph).filter(|plan| plan.work(effort) < MOST_WORK);
    if graph.dimension() == 1
        && !plan.as_ref().is_some_and(exact::Plan::is_closed)
        && let Some(fit) = line::quadrature(graph)?
    {
        return Ok(fit);
    }
    let integrate = async |plan: Option<exact::Plan>| match plan {
        Some(plan) => plan.solve(effort, progress).await,
        None => Ok(None),
    };
    let is_quicker = |plan: &mut exact::Plan| match effort {
        _ if plan.has_inner() => plan.work(Effort::Full) < sampler::usual_work(graph),
        Effort::Rough => plan.work(effort) < WORK_IN_A_FRAME,
        Effort::Full => plan.work(effort) < sampler::usual_work(graph),
    };
    if let Some(fit) = integrate(plan.take_if(is_quicker)).await? {
        return Ok(fit);
    }
    let can_weigh = suits_weighting(graph);
    let weigh = async || if can_weigh { weighted::sample(graph, seed, effort, progress).await } else { None };
    if effort == Effort::Rough && graph.dimension() > 1 {
        // Weighting comes first, since the few rows that it suits may have no mode to approximate.
        if let Some(fit) = weigh().await.or_else(|| laplace(graph)) {
            return Ok(fit);
        }
    }
    let refusal = match draw(graph, seed, effort, progress).await {
        Ok(fit) => return Ok(fit),
        Err(refusal) => refusal,
    };
    match integrate(plan).await? {
        Some(fit) => Ok(fit),
        None => weigh().await.ok_or(refusal),
    }
}

/// By NUTS, whether or not there is a better way.
pub async fn draw(graph: &Rc<Graph>, seed: u64, effort: Effort, progress: &Progress) -> Result<Fit, String> {
    if graph.form.rows > MOST_ROWS {
        let rows = write::given(graph.form.rows as f64);
        return Err(format!("This model needs MCMC, and {rows} rows are past its limit of 100 000."));
    }
    sampler::sample(graph, seed, effort, progress).await
}
