//! A text's fit as a `Posterior`.

use super::*;
use crate::dist::{Dist, Draws, Normal, Tail};
use crate::language::fit::{self, CHAINS, Effort, Fit, Recent};
use crate::language::{Moments, Values};
use crate::math::autocorrelation::effective_size;
use crate::mcmc::{Diagnostics, Target};
use crate::text::write::round_significant;
use std::cell::RefCell;
use std::collections::BTreeMap;

pub struct TextPosterior {
    model: Text,
    fit: Rc<Fit>,
    moments: Moments,
    marginals: RefCell<BTreeMap<usize, Result<Marginal>>>,
    likelihood: OnceCell<Option<DistRef>>,
    predictive: OnceCell<Result<DistRef>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Blended {
    Outcome,
    ItsMean,
}

const MOST_LISTED: f64 = 1e5;
const ERROR_OF_A_PAIR: f64 = 1e-5;

/// A distribution of whole numbers as the list of them, where that is not too long.
pub fn listed(dist: &dyn Dist, range: Interval) -> Option<DistRef> {
    let span = Interval::new(dist.quantile(Tail::Lower, 1e-12), dist.quantile(Tail::Upper, 1e-12)).within(range);
    let is_short = span.width() < MOST_LISTED;
    if !is_short {
        return None;
    }
    let values = (0..=span.width() as u32).map(|step| span.low.ceil() + f64::from(step));
    let atoms: Vec<Atom> =
        values.map(|at| Atom { at, ln_mass: dist.ln_mass(at) }).filter(|atom| atom.ln_mass.is_finite()).collect();
    (!atoms.is_empty()).then(|| Rc::new(Mixture::new(Vec::new(), atoms)) as DistRef)
}

/// A moment that exists may still rest on a tail that the draws never reach, as for a lognormal with a large sdlog.
/// This is how many they can estimate, by Hill's estimate k of the tail: past k = 1/2 they settle neither, and the
/// estimate is itself a little high.
fn estimable_moments(draws: &[f64], support: Interval) -> usize {
    if support.is_finite() || draws.len() < 1000 {
        return 2;
    }
    let mut gaps = draws.to_vec();
    let median = *gaps.select_nth_unstable_by(draws.len() / 2, f64::total_cmp).1;
    for gap in &mut gaps {
        *gap = (*gap - median).abs();
    }
    let first_far = gaps.len() - gaps.len() / 50;
    let (_, &mut nearest, farther) = gaps.select_nth_unstable_by(first_far, f64::total_cmp);
    let shape = farther.iter().map(|gap| (gap / nearest).ln()).sum::<f64>() / (farther.len() + 1) as f64;
    if nearest == 0.0 || shape < 0.6 { 2 } else { 0 }
}

/// `existing` is how many moments are known to exist. `None` where any draw has no value.
fn of_draws(draws: Vec<f64>, support: Interval, is_whole: bool, existing: usize) -> Option<Draws> {
    if draws.iter().any(|draw| draw.is_nan()) {
        return None;
    }
    // Past 10¹⁵, a double cannot step from one whole number to the next.
    let is_counts = is_whole && draws.iter().any(|draw| draw.abs() < 1e15);
    let moments = estimable_moments(&draws, support).min(existing);
    let effective = effective_size(&draws.iter().map(|draw| draw.clamp(-1e100, 1e100)).collect::<Vec<_>>());
    Some(Draws::new(draws, support, is_counts, moments, effective))
}

fn effort_for(accuracy: Accuracy) -> Effort {
    if accuracy == Accuracy::Rough { Effort::Rough } else { Effort::Full }
}

impl Text {
    pub async fn fit(&self, accuracy: Accuracy, recent: &Recent, progress: &Progress) -> Result<Rc<Fit>> {
        let fit = fit::fit(self.graph(), self.seed, effort_for(accuracy), recent, progress).await;
        fit.map_err(|message| self.source.key.error(message))
    }

    pub async fn fit_by_nuts(&self, accuracy: Accuracy, progress: &Progress) -> Result<Rc<Fit>> {
        let fit = fit::by_nuts(self.graph(), self.seed, effort_for(accuracy), progress).await;
        fit.map_err(|message| self.source.key.error(message))
    }
}

impl TextPosterior {
    pub fn from_fit(model: &Text, fit: Rc<Fit>) -> PosteriorRef {
        Rc::new(Self {
            model: model.clone(),
            moments: Moments::new(&fit.graph),
            fit,
            marginals: RefCell::default(),
            likelihood: OnceCell::new(),
            predictive: OnceCell::new(),
        })
    }

    pub async fn of(model: Rc<Text>, accuracy: Accuracy, progress: Progress) -> Result<PosteriorRef> {
        Ok(Self::from_fit(&model, model.fit(accuracy, &Recent::default(), &progress).await?))
    }

    /// A formula of the model's one whole-number unknown, worked out at each value of that.
    fn enumerated(&self, quantity: usize, terms: &[(f64, f64)]) -> Option<DistRef> {
        let graph = &self.fit.graph;
        let program = &graph.program;
        let is_simulated =
            |variable: &language::Variable| variable.role == Role::Generated || !program.missing(variable).is_empty();
        // A sum that was cut short has every moment, whether or not the endless one does.
        let is_endless = !graph.ranges()[0].is_finite();
        if program.variables.iter().any(is_simulated) || (is_endless && self.moments.of_output(quantity) < 2) {
            return None;
        }
        let atom = |&(value, ln_mass): &(f64, f64)| Atom {
            at: graph.draw(Some(&[value]), &mut Random::new(0, 0))[quantity],
            ln_mass,
        };
        let atoms: Vec<Atom> = terms.iter().map(atom).collect();
        atoms.iter().all(|atom| atom.at.is_finite()).then(|| Rc::new(Mixture::new(Vec::new(), atoms)) as DistRef)
    }

    /// `None` where any draw has no value.
    fn drawn(&self, quantity: usize) -> Option<DistRef> {
        let graph = &self.fit.graph;
        let values = graph.values_of(quantity);
        let mut draws = self.fit.draws(quantity);
        let span = Interval::spanning(draws.iter().copied());
        let is_fixed = span.width() <= 1e-13 * span.low.abs() && draws.iter().all(|draw| !draw.is_nan());
        if is_fixed && values == Values::Continuous {
            return Some(Rc::new(Mixture::new(Vec::new(), vec![Atom { at: span.low, ln_mass: 0.0 }])));
        }
        if values == Values::Separate {
            // 3 × 0.1 must be the 0.3 that a range names.
            for draw in draws.iter_mut().filter(|draw| draw.is_normal()) {
                *draw = round_significant(*draw, 14);
            }
        }
        let range = graph.program.variables[graph.outputs[quantity].variable].range;
        let dist = of_draws(draws, range, values == Values::Whole, self.moments.of_output(quantity))?;
        Some(Rc::new(if values == Values::Continuous { dist } else { dist.discrete() }))
    }

    fn find_marginal(&self, quantity: usize) -> Result<Marginal> {
        let Fit { graph, method, .. } = &*self.fit;
        let solved = || self.fit.marginal(quantity, &|| self.moments.of_output(quantity)).map(Marginal::nameless);
        let known = match method {
            fit::Method::Simulation => self.model.prior_of(quantity).or_else(solved),
            // A normal approximation has every moment, whether or not the posterior does.
            fit::Method::Laplace if self.moments.of_output(quantity) < 2 => None,
            fit::Method::Enumeration(terms) => {
                solved().or_else(|| self.enumerated(quantity, terms).map(Marginal::nameless))
            }
            _ => solved(),
        };
        let Some(marginal) = known.or_else(|| self.drawn(quantity).map(Marginal::nameless)) else {
            return Err(self.model.source.key.error(format!(
                "{} has no value for some values of the unknowns, as with the log of a negative number.",
                graph.outputs[quantity].key
            )));
        };
        let error = match method {
            fit::Method::Quadrature(error) => Some(*error),
            fit::Method::ClosedForm if self.fit.is_integrated_pair(quantity) => Some(ERROR_OF_A_PAIR),
            _ => None,
        };
        Ok(Marginal { error, ..marginal })
    }

    /// Where a new observation is normal, with a mean that is linear in any new group's.
    fn blended(&self, of: Blended) -> Option<DistRef> {
        const MOST_GENERATED: usize = 20;
        let model = self.model.clone();
        let graph = self.fit.graph.clone();
        let (_, generated) = graph.at_score(&graph.middle(), 0, 0.0);
        let at_score = move |point: &[f64], chosen: usize, score: f64| {
            let (outputs, _) = graph.at_score(point, chosen, score);
            match model.outcome(&outputs)? {
                (Distribution::Normal, arguments) => {
                    Some(Normal { mean: arguments[0], sd: if of == Blended::Outcome { arguments[1] } else { 0.0 } })
                }
                _ => None,
            }
        };
        let middle = self.fit.graph.middle();
        let plain = at_score(&middle, 0, 0.0).filter(|_| generated <= MOST_GENERATED)?;
        let matters = |&chosen: &usize| {
            at_score(&middle, chosen, 1.0).is_none_or(|moved| (moved.mean, moved.sd) != (plain.mean, plain.sd))
        };
        let new_group = match (0..generated).filter(matters).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(only),
            _ => return None,
        };
        let normal = move |point: &[f64]| {
            let given = at_score(point, 0, 0.0)?;
            let Some(chosen) = new_group else { return Some(given) };
            let (above, below) = at_score(point, chosen, 1.0).zip(at_score(point, chosen, -3.0))?;
            let slope = above.mean - given.mean;
            let is_linear = (below.mean + 3.0 * slope - given.mean).abs() <= 1e-9 * (slope.abs() + given.mean.abs());
            (is_linear && above.sd == given.sd).then(|| Normal { sd: given.sd.hypot(slope), ..given })
        };
        self.fit.blend(Rc::new(normal), &|| self.model.moments_of_outcome(&self.moments))
    }

    fn find_predictive(&self) -> Result<DistRef> {
        if let Some(blend) = self.blended(Blended::Outcome) {
            return Ok(blend);
        }
        let model = &self.model;
        let table = self.fit.table();
        let cost = model.cost_of_outcome();
        let stride = table.len().div_ceil((200_000_000 / cost).max(200));
        let repeats = (20_000 * stride / table.len()).clamp(1, 5);
        let no_outcome = match model.predicted {
            Some(_) => "The model gives no outcome at these values. Choose others.",
            None => "The model has no data, so it has no column to predict.",
        };
        let mut random = Random::new(model.seed, 1);
        let mut draws = Vec::new();
        let mut support = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
        let mut is_whole = false;
        for truth in table.iter().step_by(stride) {
            let (distribution, arguments) = model.outcome(truth).ok_or_else(|| Error::new("column", no_outcome))?;
            support = support.union(distribution.support_at(&arguments));
            is_whole = distribution.is_whole();
            draws.extend((0..repeats).map(|_| distribution.draw(Interval::REAL, &arguments, &mut random)));
        }
        let impossible = "The unknowns can have values that give no outcome, such as a rate below 0. Keep them in range with their priors.";
        match of_draws(draws, support, is_whole, model.moments_of_outcome(&self.moments)) {
            Some(dist) => Ok(Rc::new(dist)),
            None => Err(model.source.key.error(impossible)),
        }
    }
}

impl Posterior for TextPosterior {
    fn marginal(&self, quantity: usize) -> Result<Marginal> {
        self.marginals.borrow_mut().entry(quantity).or_insert_with(|| self.find_marginal(quantity)).clone()
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        let table = self.fit.table();
        table[(random.uniform() * table.len() as f64) as usize].clone()
    }

    fn draws(&self, count: usize) -> Vec<Vec<f64>> {
        let table = if count <= fit::FEW_ROWS { self.fit.few_rows() } else { self.fit.table() };
        // Only a chain's draws are like their neighbours.
        let stride = if matches!(self.fit.method, fit::Method::Chains(_)) { (table.len() / count).max(1) } else { 1 };
        table.iter().step_by(stride).take(count).cloned().collect()
    }

    fn fit(&self) -> Option<&Fit> {
        Some(&self.fit)
    }

    fn diagnostics(&self, quantity: usize) -> Option<Diagnostics> {
        let fit::Method::Chains(run) = &self.fit.method else { return None };
        if let Some(&(_, known)) = run.diagnostics.iter().find(|(other, _)| *other == quantity) {
            return Some(known);
        }
        let (_, first) = run.diagnostics.first()?;
        let draws: Vec<f64> = self.fit.draws(quantity).into_iter().map(|draw| draw.clamp(-1e100, 1e100)).collect();
        Some(Diagnostics::of(&draws, draws.len() / CHAINS, first.divergences))
    }

    fn scaled_likelihood(&self, quantity: usize) -> Option<DistRef> {
        (self.fit.graph.outputs_of_coordinates() == [quantity])
            .then(|| self.likelihood.get_or_init(|| self.fit.scaled_likelihood()).clone())?
    }

    fn ln_evidence(&self) -> Option<f64> {
        self.fit.ln_evidence
    }

    fn target(&self, centred: bool) -> Option<Rc<dyn Target>> {
        let plain = self.fit.graph.clone();
        let mut standardised = plain.walled();
        if !centred {
            standardised.extend(plain.dependents(&[Distribution::Normal, Distribution::LogNormal]));
        }
        let graph = Graph::new(&plain.program, plain.form.standardising(standardised)).ok()?;
        (graph.dimension() > 0 && !matches!(self.fit.method, fit::Method::Enumeration(_)))
            .then(|| Rc::new(TextTarget { graph, plain }) as Rc<dyn Target>)
    }

    fn mean_outcome(&self) -> Option<DistRef> {
        let model = &self.model;
        if model.wording.design.is_empty() || !model.categories().is_empty() {
            return None;
        }
        if let Some(blend) = self.blended(Blended::ItsMean) {
            return Some(blend);
        }
        let mean_at = |truth: &Vec<f64>| {
            let (distribution, arguments) = model.outcome(truth)?;
            distribution.dist(&arguments)?.mean()
        };
        let count = (100_000_000 / model.cost_of_outcome()).clamp(200, 20_000);
        let means: Vec<f64> = self.draws(count).iter().map(mean_at).collect::<Option<_>>()?;
        if Interval::spanning(means.iter().copied()).width() == 0.0 {
            return None;
        }
        Some(Rc::new(of_draws(means, Interval::REAL, false, 0)?))
    }

    fn predictive(&self, _: f64) -> Result<DistRef> {
        self.predictive.get_or_init(|| self.find_predictive()).clone()
    }
}

/// For the samplers that are there to be watched.
struct TextTarget {
    graph: Graph,
    plain: Rc<Graph>,
}

impl Target for TextTarget {
    fn ranges(&self) -> Vec<Interval> {
        self.graph.ranges()
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        self.graph.ln_density(x)
    }

    fn gradient(&self, x: &[f64]) -> Option<Vec<f64>> {
        let mut gradient = x.to_vec();
        self.graph.gradient(x, &mut gradient);
        Some(gradient)
    }

    fn quantities(&self, x: &[f64]) -> Vec<f64> {
        let values = self.graph.draw(Some(x), &mut Random::new(x[0].to_bits(), 0));
        values.into_iter().map(|value| if value.is_nan() { 0.0 } else { value }).collect()
    }

    fn coordinates(&self, quantities: &[f64]) -> Vec<f64> {
        let point: Vec<f64> =
            self.plain.outputs_of_coordinates().into_iter().map(|output| quantities[output]).collect();
        self.graph.standardise(&self.plain, &point)
    }
}
