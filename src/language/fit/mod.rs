//! A program's posterior, by the method that suits it: a sum, quadrature, or NUTS.

mod convergence;
mod grid;
pub mod likelihood;
mod line;
mod modes;
mod peak;
mod sampler;
mod setup;
mod space;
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

pub enum Method {
    /// There are no data, so it is the prior.
    Simulation,
    /// Each value of the one unknown, with ln of its probability.
    Enumeration(Vec<(f64, f64)>),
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
enum Effort {
    /// The answer may be provisional.
    Rough,
    Full,
}

/// Turns two shares, from 0 to 1, into a point.
type Quantile = Box<dyn Fn([f64; 2]) -> Vec<f64>>;

enum Points {
    Prior,
    /// One after another, and for chains chain after chain.
    Drawn(Vec<f64>),
    ByQuantile(Quantile),
}

pub struct Fit {
    /// In its plain form.
    pub graph: Rc<Graph>,
    pub method: Method,
    /// Whether it is short of an answer that can be relied on.
    pub is_provisional: bool,
    /// Those of the coordinates, where they are known without draws.
    pub marginals: Vec<Option<DistRef>>,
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
            is_provisional: false,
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

    /// Equally likely values of every output: a row for each draw.
    pub fn table(&self) -> &[Vec<f64>] {
        self.table.get_or_init(|| {
            let graph = &self.graph;
            let mut random = Random::new(0, 0);
            let count = if graph.outputs.len() > 20 || graph.cost > 5000 { 4000 } else { 20_000 };
            match &self.points {
                Points::Prior => (0..count.min(8000)).map(|_| graph.draw(None, &mut random)).collect(),
                Points::Drawn(points) => {
                    points.chunks(graph.dimension()).map(|point| graph.draw(Some(point), &mut random)).collect()
                }
                Points::ByQuantile(quantile) => {
                    (0..count).map(|index| graph.draw(Some(&quantile(even_shares(index))), &mut random)).collect()
                }
            }
        })
    }

    pub fn draws(&self, output: usize) -> Vec<f64> {
        self.table().iter().map(|row| row[output]).collect()
    }
}

/// Roberts's R₂ sequence. Its steps of irrational length cover the unit square far more evenly than draws do.
fn even_shares(index: usize) -> [f64; 2] {
    const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    STEPS.map(|step| (0.5 + step * index as f64).fract())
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

const IMPOSSIBLE: &str = "These data are impossible at every value that was tried. Check that rates and sds stay above 0, chances between 0 and 1, and that the priors allow the data.";

/// `None` where there is no peak in all the coordinates together.
fn laplace(graph: &Rc<Graph>) -> Option<Fit> {
    const MIRRORED_PAIRS: usize = 200;
    let space = Space::new(graph.clone());
    let mode = modes::search(&space, 0).into_iter().next()?;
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
    Some(Fit { marginals, is_provisional: true, ..Fit::new(graph, Method::Laplace, Points::Drawn(points)) })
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

/// `graph` is in its plain form. With `is_rough`, the answer may be provisional. Long runs offer provisional `Fit`s.
pub async fn fit(graph: Rc<Graph>, seed: u64, is_rough: bool, progress: &Progress) -> Result<Fit, String> {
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
    let effort = if is_rough { Effort::Rough } else { Effort::Full };
    let can_weigh = suits_weighting(&graph);
    let weigh = async || if can_weigh { weighted::sample(&graph, seed, effort, progress).await } else { None };
    if is_rough && graph.dimension() > 1 {
        // Weighting comes first, since the few rows that it suits may have no mode to approximate.
        if let Some(fit) = weigh().await.or_else(|| laplace(&graph)) {
            return Ok(fit);
        }
    }
    let integrated = match graph.dimension() {
        1 => line::quadrature(&graph)?,
        2 => grid::quadrature(&graph, progress).await?,
        _ => None,
    };
    match integrated {
        Some(fit) => Ok(fit),
        None if graph.form.rows > MOST_ROWS => Err(format!(
            "This model needs MCMC, and {} rows are past its limit of 100 000.",
            write::given(graph.form.rows as f64)
        )),
        None => match sampler::sample(&graph, seed, effort, progress).await {
            Err(refusal) => weigh().await.ok_or(refusal),
            fit => fit,
        },
    }
}
