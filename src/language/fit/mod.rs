//! A program's posterior, by the method that suits it: a sum, an integral, or draws.

mod bridge;
mod chain;
mod convergence;
mod exact;
mod independent;
pub mod likelihood;
mod line;
mod modes;
mod nested;
mod peak;
mod recent;
mod sampler;
mod setup;
mod space;
mod starts;
mod sums;
mod table;
mod validation;
mod weighted;

pub use bridge::LogEstimate;
pub use peak::Peak;
pub use recent::Recent;
pub use sampler::CHAINS;
pub use validation::{RowSum, Score, Totals};

use super::{Graph, Variable};
use crate::dist::{DistRef, Normal, closed};
use crate::math::Interval;
use crate::math::random::Random;
use crate::mcmc::Diagnostics;
use crate::progress::{Progress, finish};
use sampler::sample;
use std::cell::OnceCell;
use std::rc::Rc;

pub const FEW_ROWS: usize = 1000;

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
    /// The draws of a fit under other priors, for a frame in a drag.
    Reweighting,
    Chains(Run),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    Nuts,
    /// Metropolis steps, each to a fresh draw from an approximation.
    Independent,
}

pub struct Run {
    pub moves: Moves,
    /// Of the outputs that were checked, by their places.
    pub diagnostics: Vec<(usize, Diagnostics)>,
    /// The variables that were nearer to non-centred than to centred.
    pub non_centred: Vec<usize>,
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
    /// In its plain form, with any whole numbers that stand beside other unknowns summed out.
    pub graph: Rc<Graph>,
    pub method: Method,
    effort: Effort,
    /// Those of the coordinates that came with the fit.
    marginals: Vec<Option<DistRef>>,
    /// Only where every prior is proper.
    pub ln_evidence: Option<f64>,
    points: Points,
    table: OnceCell<Vec<Vec<f64>>>,
    few_rows: OnceCell<Vec<Vec<f64>>>,
    scores: OnceCell<Result<Rc<[Score]>, String>>,
    swap: OnceCell<Option<String>>,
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
            few_rows: OnceCell::new(),
            scores: OnceCell::new(),
            swap: OnceCell::new(),
        }
    }

    fn with_area(self, ln_area: f64) -> Self {
        let ln_evidence = if improper(&self.graph).is_none() { Some(ln_area) } else { None };
        Self { ln_evidence, ..self }
    }

    pub fn is_rough(&self) -> bool {
        self.effort == Effort::Rough
    }

    /// Whether it is short of an answer that can be relied on. A rough integral is right to the eye, and so are
    /// draws whose weights have passed their checks.
    pub fn is_provisional(&self) -> bool {
        self.is_rough() && matches!(self.method, Method::Laplace | Method::Weighting | Method::Chains(_))
    }

    /// Of an output, where it is known without draws. `moments` tells how many are known to exist.
    pub fn marginal(&self, output: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        match &self.points {
            _ if self.graph.dimension() == 0 => sums::marginal(&self.graph, output),
            Points::Solved(solution) => solution.of_output(output, moments),
            Points::Prior => {
                let is_quick = |plan: &exact::Plan| plan.may_give(output) && plan.work(self.effort) < WORK_IN_A_FRAME;
                let plan = exact::Plan::for_prior_of(&self.graph, output).filter(is_quick)?;
                finish(plan.solve(self.effort, &Progress::default())).ok()??.marginal(output, moments)
            }
            _ => self.marginals.get(self.graph.coordinate_of(output)?)?.clone(),
        }
    }

    /// Whether an output is the difference or the ratio of two unknowns, and takes an integral of its own.
    pub fn is_integrated_pair(&self, output: usize) -> bool {
        let Points::Solved(solution) = &self.points else { return false };
        solution.independent_pair(output).is_some()
    }

    /// Of anything that is `normal` at each point, where that too is known without draws.
    pub fn blend(&self, normal: exact::Given, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let Points::Solved(solution) = &self.points else { return None };
        solution.blend(normal, moments)
    }

    /// Equally likely values of every output: a row for each draw.
    pub fn table(&self) -> &[Vec<f64>] {
        if self.is_rough() { self.few_rows() } else { self.table.get_or_init(|| self.rows(self.table_size())) }
    }

    fn table_size(&self) -> usize {
        match self.points {
            _ if self.is_rough() => FEW_ROWS,
            _ if self.graph.outputs.len() > 20 || self.graph.cost > 5000 => 4000,
            Points::Prior => 8000,
            _ => 20_000,
        }
    }

    /// Enough for a picture, and quicker to make. Those of chains are from their whole length.
    pub fn few_rows(&self) -> &[Vec<f64>] {
        self.few_rows.get_or_init(|| match &self.points {
            Points::Drawn(_) if self.effort == Effort::Full => {
                self.table().iter().step_by(self.table().len().div_ceil(FEW_ROWS)).cloned().collect()
            }
            _ => self.rows(FEW_ROWS),
        })
    }

    /// Where the points were drawn already, there are as many as there are.
    fn rows(&self, count: usize) -> Vec<Vec<f64>> {
        let graph = &self.graph;
        let mut random = Random::new(0, 0);
        let mut row_at = |point: &[f64]| graph.draw(Some(point), &mut random);
        match &self.points {
            Points::Prior => (0..count).map(|_| graph.draw(None, &mut random)).collect(),
            Points::Drawn(points) => points.chunks(graph.dimension()).map(row_at).collect(),
            Points::ByQuantile(quantile) => {
                let shares = exact::even_shares(1);
                (0..count).map(|index| row_at(&quantile(shares(index)[0]))).collect()
            }
            Points::Solved(solution) => solution.points(count).into_iter().map(|point| row_at(&point)).collect(),
        }
    }

    pub fn draws(&self, output: usize) -> Vec<f64> {
        match self.points {
            Points::Prior => self.graph.prior_draws(output, self.table_size(), &mut Random::new(0, 0)),
            _ => self.table().iter().map(|row| row[output]).collect(),
        }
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

/// A log density of this size has no digits left for the posterior's shape.
fn check_has_digits(ln_density: f64) -> Result<(), String> {
    const LARGEST: f64 = 1e13;
    let cause = "The priors and the data are so far apart that a computer’s numbers cannot hold the posterior. Check the priors’ scale.";
    if ln_density.is_finite() && ln_density.abs() > LARGEST { Err(cause.into()) } else { Ok(()) }
}

const IMPOSSIBLE: &str = "These data are impossible at every value that was tried. Check that rates and sds stay above 0, chances between 0 and 1, and that the priors allow the data.";

/// `None` where there is no peak in all the coordinates together.
fn laplace(graph: &Rc<Graph>) -> Option<Fit> {
    const MIRRORED_PAIRS: usize = 200;
    let space = setup::space_of(graph, &setup::Powers::new()).ok()?;
    let mode = modes::search(&space, Effort::Rough).into_iter().next()?;
    if !mode.is_peak || mode.block.len() != graph.dimension() {
        return None;
    }
    let mut random = Random::new(0, 0);
    let mut points = Vec::new();
    for _ in 0..MIRRORED_PAIRS {
        let normals: Vec<f64> = mode.at.iter().map(|_| random.normal()).collect();
        let mirrored: Vec<f64> = normals.iter().map(|z| -z).collect();
        for whitened in [normals, mirrored] {
            points.extend(space.graph.plain(&space.constrained(&mode.unwhitened(&whitened))));
        }
    }
    let marginal = |index: usize| -> Option<DistRef> {
        let mean = mode.at[index];
        let sd = mode.covariance(index)[index].sqrt();
        match space.ranges[index] {
            _ if space.graph.form.standardised.contains(&graph.variable_of(index)) => None,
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
    seen <= graph.dimension() && graph.cost < 20_000 && improper(graph).is_none() && !graph.is_summed()
}

fn spike_is_not_alone(graph: &Graph, coordinate: usize) -> String {
    format!(
        "{} has a prior that mixes single values with a curve, and such an unknown must be the model’s only one. Make it continuous, and Decide can then weigh one exact value, as a point null. Or write it as z * b, where z ~ bernoulli(0.5).",
        name_of(graph, coordinate)
    )
}

/// Whether an output's posterior may be known without draws.
pub fn may_integrate(graph: &Rc<Graph>, output: usize) -> bool {
    let is_whole = |coordinate: usize| graph.program.variables[graph.variable_of(coordinate)].is_discrete();
    let is_only_unknown = graph.outputs_of_coordinates() == [output];
    let continuous = (0..graph.dimension()).filter(|&coordinate| !is_whole(coordinate)).count();
    is_only_unknown
        || (continuous < graph.dimension() && continuous <= nested::MOST_COORDINATES)
        || exact::Plan::new(graph).is_some_and(|plan| plan.may_give(output))
}

/// `graph` is in its plain form. Long runs offer provisional `Fit`s.
pub async fn fit(
    graph: &Rc<Graph>,
    seed: u64,
    effort: Effort,
    recent: &Recent,
    progress: &Progress,
) -> Result<Rc<Fit>, String> {
    sums::fit(graph, async |graph| kept_or_afresh(graph, seed, effort, recent, progress).await).await
}

/// By NUTS, whatever else would do.
pub async fn by_nuts(graph: &Rc<Graph>, seed: u64, effort: Effort, progress: &Progress) -> Result<Rc<Fit>, String> {
    sums::fit(graph, async |graph| sample(graph, seed, effort, Moves::Nuts, progress).await.map(Rc::new)).await
}

async fn kept_or_afresh(
    graph: &Rc<Graph>,
    seed: u64,
    effort: Effort,
    recent: &Recent,
    progress: &Progress,
) -> Result<Rc<Fit>, String> {
    if let Some(known) = recent.of_same(graph, seed, effort) {
        return Ok(known);
    }
    let fit = Rc::new(afresh(graph, seed, effort, recent, progress).await?);
    recent.keep(seed, &fit);
    Ok(fit)
}

async fn afresh(
    graph: &Rc<Graph>,
    seed: u64,
    effort: Effort,
    recent: &Recent,
    progress: &Progress,
) -> Result<Fit, String> {
    if graph.form.rows == 0 {
        return match improper(graph) {
            Some(name) => Err(not_pinned_down(name)),
            None => Ok(Fit { effort, ..Fit::new(graph, Method::Simulation, Points::Prior) }.with_area(0.0)),
        };
    }
    let variable_of = |index: usize| &graph.program.variables[graph.variable_of(index)];
    if let Some(index) = (0..graph.dimension()).find(|&index| variable_of(index).has_point_masses()) {
        return if graph.dimension() > 1 {
            Err(spike_is_not_alone(graph, index))
        } else if variable_of(index).is_discrete() {
            line::enumeration(graph, progress).await
        } else {
            line::with_spikes(graph)
        };
    }
    if let Some(index) = graph.ranges().iter().position(|range| range.width() <= 0.0) {
        return Err(format!("These data are impossible under the prior of {}.", name_of(graph, index)));
    }
    continuous(graph, seed, effort, recent, progress).await
}

/// An integral is taken where it is no slower than a sampler, and else where the sampler has failed.
async fn continuous(
    graph: &Rc<Graph>,
    seed: u64,
    effort: Effort,
    recent: &Recent,
    progress: &Progress,
) -> Result<Fit, String> {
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
    if effort == Effort::Rough {
        let fits_a_frame = |plan: &mut exact::Plan| plan.work(effort) < WORK_IN_A_FRAME;
        if let Some(fit) = integrate(plan.take_if(fits_a_frame)).await?.or_else(|| recent.reweighted(graph)) {
            return Ok(fit);
        }
    }
    // With no groups, the normal approximation below is a quicker rough answer still.
    let is_quicker = |plan: &mut exact::Plan| {
        (effort == Effort::Full || plan.has_inner()) && plan.work(Effort::Full) < sampler::usual_work(graph)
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
    let refusal = match sample(graph, seed, effort, Moves::Independent, progress).await {
        Ok(fit) => return Ok(fit),
        Err(refusal) => refusal,
    };
    match integrate(plan).await? {
        Some(fit) => Ok(fit),
        None => weigh().await.ok_or(refusal),
    }
}
