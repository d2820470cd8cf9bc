//! A program's posterior, by the method that suits it: a sum, quadrature, or NUTS.

mod grid;
pub mod likelihood;
mod line;
mod modes;
mod peak;
mod sampler;
mod space;
mod weighted;

pub use peak::Peak;
pub use sampler::CHAINS;

use super::{Graph, Law};
use crate::dist::{DistRef, Normal, closed};
use crate::math::Interval;
use crate::math::random::Random;
use crate::mcmc::Diagnostics;
use crate::progress::Progress;
use crate::text::write;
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
        Self { ln_evidence: improper(&self.graph).is_none().then_some(ln_area), ..self }
    }

    /// Equally likely values of every output: a row for each draw.
    pub fn table(&self) -> &[Vec<f64>] {
        self.table.get_or_init(|| {
            let (graph, mut random) = (&self.graph, Random::new(0, 0));
            let count = if graph.outputs.len() > 20 || graph.cost > 5000 { 4000 } else { 20_000 };
            match &self.points {
                Points::Prior => (0..count.min(8000)).map(|_| graph.draw(None, &mut random)).collect(),
                Points::Drawn(points) => {
                    points.chunks(graph.dimension()).map(|point| graph.draw(Some(point), &mut random)).collect()
                }
                // Steps of irrational length cover the square far more evenly than draws do (Roberts's R₂ sequence).
                Points::ByQuantile(quantile) => {
                    let shares = |index: usize| {
                        [0.754_877_666_246_692_7, 0.569_840_290_998_053_2]
                            .map(|step| (0.5 + step * index as f64).fract())
                    };
                    (0..count).map(|index| graph.draw(Some(&quantile(shares(index))), &mut random)).collect()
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
    graph.program.variables.iter().find(|it| it.is_improper()).map(|it| it.name())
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

fn laplace(graph: &Rc<Graph>) -> Option<Fit> {
    let space = space::Space::new(graph.clone());
    let mode =
        modes::search(&space, 0).into_iter().next().filter(|it| it.is_peak && it.block.len() == graph.dimension())?;
    let (mut random, mut points) = (Random::new(0, 0), Vec::new());
    for _ in 0..200 {
        let normals: Vec<f64> = mode.at.iter().map(|_| random.normal()).collect();
        [1.0, -1.0].into_iter().for_each(|sign| {
            points.extend(space.constrained(&mode.unwhitened(&normals.iter().map(|it| sign * it).collect::<Vec<_>>())))
        });
    }
    let marginal =
        |(index, &range): (usize, &Interval)| match (range, mode.at[index], mode.covariance(index)[index].sqrt()) {
            (Interval::REAL, mean, sd) => Some(Rc::new(Normal { mean, sd }) as DistRef),
            (Interval::POSITIVE, mean, sd) if sd < 3.0 => Some(closed::log_normal(mean, sd)),
            _ => None,
        };
    let marginals = space.ranges.iter().enumerate().map(marginal).collect();
    Some(Fit { marginals, is_provisional: true, ..Fit::new(graph, Method::Laplace, Points::Drawn(points)) })
}

/// `graph` is in its plain form. With `is_rough`, the answer may be provisional. Long runs offer provisional `Fit`s.
pub async fn fit(graph: Rc<Graph>, seed: u64, is_rough: bool, progress: &Progress) -> Result<Fit, String> {
    let variables = &graph.program.variables;
    if graph.form.rows == 0 {
        let prior = Fit::new(&graph, Method::Simulation, Points::Prior).with_area(0.0);
        return improper(&graph).map_or(Ok(prior), |name| Err(not_pinned_down(name)));
    }
    if let Some(index) = graph.ranges().iter().position(|range| range.width() <= 0.0) {
        return Err(format!("These data are impossible under the prior of {}.", name_of(&graph, index)));
    }
    let whole =
        (0..graph.dimension()).find(|&index| variables[graph.variable_of(index)].law().is_some_and(Law::is_whole));
    match (whole, graph.dimension()) {
        (Some(_), 1) => return line::enumeration(&graph, progress).await,
        (Some(index), _) => {
            return Err(format!(
                "{} is a whole number, and such an unknown must be the model’s only one. Give the others fixed values, or make it continuous.",
                name_of(&graph, index)
            ));
        }
        _ => {}
    }
    let values: usize =
        variables.iter().filter_map(|it| graph.program.columns.get(it.name())).map(|it| it.values.len()).sum();
    let seen = (graph.form.rows * values).div_ceil(graph.program.rows());
    let is_few = seen <= graph.dimension() && graph.cost < 20_000 && improper(&graph).is_none();
    let weigh = async || if is_few { weighted::sample(&graph, seed, is_rough, progress).await } else { None };
    // So few rows may have no mode to approximate.
    if is_rough
        && graph.dimension() > 1
        && let Some(fit) = weigh().await
    {
        return Ok(fit);
    }
    if let Some(fit) = (is_rough && graph.dimension() > 1).then(|| laplace(&graph)).flatten() {
        return Ok(fit);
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
        None => match sampler::sample(&graph, seed, is_rough, progress).await {
            Err(refusal) => weigh().await.ok_or(refusal),
            fit => fit,
        },
    }
}
