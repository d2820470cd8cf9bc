//! A text's fit as a `Posterior`.

use super::*;
use crate::dist::{Dist, Draws, Tail};
use crate::language::fit::{self, CHAINS, Fit};
use crate::math::autocorrelation::effective_size;
use crate::math::{mean, sort};
use crate::mcmc::{Diagnostics, Target};
use std::cell::RefCell;
use std::collections::BTreeMap;

pub struct TextPosterior {
    model: Text,
    fit: Rc<Fit>,
    marginals: RefCell<BTreeMap<usize, Result<Marginal>>>,
    likelihood: OnceCell<Option<DistRef>>,
    predictive: OnceCell<Result<DistRef>>,
}

/// A distribution of whole numbers as the list of them, where that is not too long.
pub fn listed(dist: &dyn Dist, range: Interval) -> Option<DistRef> {
    let span = Interval::new(dist.quantile(Tail::Lower, 1e-12), dist.quantile(Tail::Upper, 1e-12)).within(range);
    let values = (0..=Some(span.width()).filter(|&it| it < 1e5)? as u32).map(|step| span.low.ceil() + f64::from(step));
    let atoms: Vec<Atom> =
        values.map(|at| Atom { at, ln_mass: dist.ln_mass(at) }).filter(|it| it.ln_mass.is_finite()).collect();
    (!atoms.is_empty()).then(|| Rc::new(Mixture::new(Vec::new(), atoms)) as DistRef)
}

/// How many moments the draws can estimate, by Hill's estimate k of the tail: it takes k < 1/2 to have a variance.
fn moments(draws: &[f64], support: Interval) -> usize {
    let mut gaps = draws.to_vec();
    let median = *gaps.select_nth_unstable_by(draws.len() / 2, f64::total_cmp).1;
    gaps.iter_mut().for_each(|it| *it = (*it - median).abs());
    sort(&mut gaps);
    let farthest = &gaps[gaps.len() - (gaps.len() / 50).max(2)..];
    match mean(&farthest.iter().map(|gap| (gap / farthest[0]).ln()).collect::<Vec<_>>()) {
        _ if support.is_finite() || farthest[0] == 0.0 || draws.len() < 1000 => 2,
        ..0.6 => 2,
        ..0.8 => 1,
        _ => 0,
    }
}

/// `None` where any draw has no value.
fn of_draws(draws: Vec<f64>, support: Interval, is_outcome: bool, most_moments: usize) -> Option<DistRef> {
    draws.iter().all(|it| !it.is_nan()).then_some(())?;
    let span = Interval::spanning(draws.iter().copied());
    // Past 10¹⁵, every double is whole.
    let is_whole = draws.iter().all(|it| *it == it.round()) && draws.iter().any(|it| it.abs() < 1e15);
    if span.width() <= 1e-13 * span.low.abs() && !is_outcome {
        return Some(Rc::new(Mixture::new(Vec::new(), vec![Atom { at: span.low, ln_mass: 0.0 }])));
    }
    let (moments, effective) = (
        moments(&draws, support).min(most_moments),
        effective_size(&draws.iter().map(|it| it.clamp(-1e100, 1e100)).collect::<Vec<_>>()),
    );
    Some(Rc::new(Draws::new(draws, support, is_whole && is_outcome, moments, effective)))
}

impl Text {
    pub async fn fit(&self, accuracy: Accuracy, progress: &Progress) -> Result<Rc<Fit>> {
        let fit = fit::fit(self.graph().clone(), self.seed, accuracy == Accuracy::Rough, progress).await;
        fit.map(Rc::new).map_err(|message| self.source.0.error(message))
    }
}

impl TextPosterior {
    pub fn from_fit(model: &Text, fit: Rc<Fit>) -> PosteriorRef {
        Rc::new(Self {
            model: model.clone(),
            fit,
            marginals: RefCell::default(),
            likelihood: OnceCell::new(),
            predictive: OnceCell::new(),
        })
    }

    pub async fn of(model: Rc<Text>, accuracy: Accuracy, progress: Progress) -> Result<PosteriorRef> {
        Ok(Self::from_fit(&model, model.fit(accuracy, &progress).await?))
    }

    fn find_marginal(&self, quantity: usize) -> Result<Marginal> {
        let (Fit { graph, method, marginals, .. }, output) = (&*self.fit, &self.fit.graph.outputs[quantity]);
        let (variables, coordinate) =
            (&graph.program.variables, graph.outputs_of_coordinates().iter().position(|&it| it == quantity));
        let is_settled =
            || variables.iter().all(|it| it.role != Role::Generated && graph.program.missing(it).is_empty());
        let known = match (method, coordinate.and_then(|it| marginals.get(it)?.clone())) {
            (fit::Method::Simulation, _) => self.model.prior_of(quantity),
            (_, Some(dist)) => Some(Marginal::nameless(dist)),
            (fit::Method::Enumeration(terms), _) if is_settled() => {
                let atom = |&(value, ln_mass): &(f64, f64)| Atom {
                    at: graph.draw(Some(&[value]), &mut Random::new(0, 0))[quantity],
                    ln_mass,
                };
                let atoms: Vec<Atom> = terms.iter().map(atom).collect();
                atoms
                    .iter()
                    .all(|it| it.at.is_finite())
                    .then(|| Marginal::nameless(Rc::new(Mixture::new(Vec::new(), atoms))))
            }
            _ => None,
        };
        let variable = &variables[output.variable];
        let is_count = variable.law().is_some_and(Law::is_whole);
        let drawn = || {
            of_draws(self.fit.draws(quantity), variable.range, is_count, self.fit.most_moments(quantity))
                .map(Marginal::nameless)
        };
        let undefined = || {
            self.model.source.0.error(format!(
                "{} has no value for some values of the unknowns, as with the log of a negative number.",
                output.key
            ))
        };
        let error = if let fit::Method::Quadrature(error) = method { Some(*error) } else { None };
        Ok(Marginal { error, ..known.or_else(drawn).ok_or_else(undefined)? })
    }

    fn find_predictive(&self) -> Result<DistRef> {
        let (table, mut random) = (self.fit.table(), Random::new(self.model.seed, 1));
        let cost = if self.model.wording.outcome.is_some() {
            1
        } else {
            self.model.whole.cost + self.model.whole.outputs.len()
        };
        let stride = table.len().div_ceil((200_000_000 / cost).max(200));
        let (mut draws, mut support, mut means, mut most_moments) = (Vec::new(), Interval::REAL, Vec::new(), 2);
        for truth in table.iter().step_by(stride) {
            let (law, arguments) = self.model.outcome(truth).ok_or_else(|| {
                Error::new(
                    "column",
                    if self.model.predicted.is_some() {
                        "The model gives no outcome at these values. Choose others."
                    } else {
                        "The model has no data, so it has no column to predict."
                    },
                )
            })?;
            support = if law == Law::Binomial
                && !self
                    .model
                    .whole
                    .program
                    .variables
                    .iter()
                    .any(|it| it.role == Role::Unknown && it.law().is_some_and(Law::is_whole))
            {
                Interval::new(0.0, arguments[0])
            } else {
                law.support()
            };
            // A moment that the outcome lacks at some draws, or that runs away over them, is one that the mixture lacks.
            match (law, &arguments[..]) {
                (Law::Cauchy, _) => most_moments = 0,
                (Law::Student, &[df, ..]) => most_moments = most_moments.min((df.ceil() - 1.0) as usize),
                (Law::LogNormal, &[location, scale]) => means.push((location + scale * scale / 2.0).min(200.0).exp()),
                _ => {}
            }
            draws.extend(
                (0..(20_000 * stride / table.len()).clamp(1, 5))
                    .map(|_| law.draw(Interval::REAL, &arguments, &mut random)),
            );
        }
        let impossible = "The unknowns can have values that give no outcome, such as a rate below 0. Keep them in range with their priors.";
        if means.len() > 2 {
            most_moments = moments(&means, support);
        }
        of_draws(draws, support, true, most_moments).ok_or_else(|| self.model.source.0.error(impossible))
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
        let table = self.fit.table();
        // Only a chain's draws are like their neighbours.
        let stride = if matches!(self.fit.method, fit::Method::Nuts(_)) { (table.len() / count).max(1) } else { 1 };
        table.iter().step_by(stride).take(count).cloned().collect()
    }

    fn fit(&self) -> Option<&Fit> {
        Some(&self.fit)
    }

    fn diagnostics(&self, quantity: usize) -> Option<Diagnostics> {
        let fit::Method::Nuts(run) = &self.fit.method else { return None };
        run.diagnostics.iter().find(|it| it.0 == quantity).map(|it| it.1).or_else(|| {
            let draws: Vec<f64> = self.fit.draws(quantity).into_iter().map(|it| it.clamp(-1e100, 1e100)).collect();
            Some(Diagnostics::of(&draws, draws.len() / CHAINS, run.diagnostics.first()?.1.divergences))
        })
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
        let laws: &[Law] = if centred { &[Law::Uniform] } else { &[Law::Uniform, Law::Normal, Law::LogNormal] };
        let graph = Graph::new(&plain.program, Form { standardised: plain.dependents(laws), ..plain.form }).ok()?;
        (!matches!(self.fit.method, fit::Method::Enumeration(_)))
            .then(|| Rc::new(TextTarget { graph, plain }) as Rc<dyn Target>)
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
        values.into_iter().map(|it| if it.is_nan() { 0.0 } else { it }).collect()
    }

    fn coordinates(&self, quantities: &[f64]) -> Vec<f64> {
        let point: Vec<f64> =
            self.plain.outputs_of_coordinates().into_iter().map(|output| quantities[output]).collect();
        self.graph.standardise(&self.plain, &point)
    }
}
