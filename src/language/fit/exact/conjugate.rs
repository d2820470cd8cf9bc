//! Chances with beta priors, and rates with gamma priors, that the data reach only through their totals.

use super::inner::{Area, Inner, inputs_of, involves};
use crate::dist::{Beta, Dist, DistRef, Normal, Tail, closed};
use crate::language::factors::Factor;
use crate::language::linear::Terms;
use crate::language::tape::{Node, Tape};
use crate::language::{Distribution, Graph};
use crate::math::Interval;
use crate::math::random::{Random, normal_quantile};
use crate::math::special::{ln_beta_binomial, ln_binomial, ln_negative_binomial, ln_poisson};
use std::cell::OnceCell;
use std::rc::Rc;

/// Of one unknown's evidence, in operations.
const COST_OF_AN_UNKNOWN: usize = 150;

/// A chance θ has the likelihood θ^count (1 − θ)^against, and a rate λ has λ^count exp(−against λ).
#[derive(Clone, Copy, Default)]
struct Totals {
    count: f64,
    against: f64,
}

struct Unknown {
    coordinate: usize,
    totals: Totals,
    /// At evenly spaced normal scores, each worked out when it is first needed.
    quantiles: OnceCell<Vec<OnceCell<f64>>>,
}

impl Unknown {
    /// Of its posterior, which must be the same at every call.
    fn quantile(&self, posterior: &dyn Dist, share: f64) -> f64 {
        const SCORES: Interval = Interval::new(-6.0, 6.0);
        const STEPS: usize = 240;
        let table = self.quantiles.get_or_init(|| vec![OnceCell::new(); STEPS + 1]);
        let place = SCORES.fraction_of(normal_quantile(share)).clamp(0.0, 1.0) * STEPS as f64;
        let before = (place as usize).min(STEPS - 1);
        let at = |step: usize| {
            let score = SCORES.at(step as f64 / STEPS as f64);
            let below = || Normal { mean: 0.0, sd: 1.0 }.tail(Tail::Lower, score);
            *table[step].get_or_init(|| posterior.quantile(Tail::Lower, below()))
        };
        Interval::new(at(before), at(before + 1)).at(place - before as f64)
    }
}

pub struct Conjugate {
    graph: Rc<Graph>,
    inputs: Vec<usize>,
    unknowns: Vec<Unknown>,
    /// For the priors' arguments.
    plan: Vec<Node>,
    /// What the rows' own likelihood has beside that of the totals.
    ln_constant: f64,
}

/// A prior or a posterior.
#[derive(Clone, Copy)]
enum Shapes {
    Beta { alpha: f64, beta: f64 },
    Gamma { shape: f64, rate: f64 },
}

impl Shapes {
    fn after(self, totals: Totals) -> Self {
        match self {
            Self::Beta { alpha, beta } => Self::Beta { alpha: alpha + totals.count, beta: beta + totals.against },
            Self::Gamma { shape, rate } => Self::Gamma { shape: shape + totals.count, rate: rate + totals.against },
        }
    }

    /// Of the totals, as one binomial or Poisson count.
    fn ln_evidence(self, Totals { count, against }: Totals) -> f64 {
        match self {
            _ if count == 0.0 && against == 0.0 => 0.0,
            Self::Beta { alpha, beta } if alpha.min(beta) > 0.0 => ln_beta_binomial(count, against, alpha, beta),
            Self::Gamma { shape, rate } if shape.min(rate) > 0.0 => ln_negative_binomial(count, against, shape, rate),
            _ => f64::NAN,
        }
    }

    fn dist(self) -> DistRef {
        match self {
            Self::Beta { alpha, beta } => Rc::new(Beta::new(alpha, beta)),
            Self::Gamma { shape, rate } => closed::gamma(shape, rate),
        }
    }
}

/// The argument of an observed factor that may be a conjugate unknown with this prior.
fn conjugate_argument(factor: &Factor, prior: Distribution) -> Option<Node> {
    use Distribution::{Bernoulli, Beta, Binomial, Exponential, Gamma, Poisson};
    let suits = matches!(
        (prior, factor.distribution),
        (Beta, Bernoulli | Binomial) | (Gamma | Exponential, Poisson | Exponential)
    );
    factor.arguments.last().copied().filter(|_| suits && factor.input.is_none())
}

/// Whether an input's prior is proper and uncut, and every other factor that has the input may be conjugate to it.
fn may_be_conjugate(graph: &Graph, factors: &[usize], place: usize) -> bool {
    let input = &graph.inputs[place];
    let degrees = graph.degrees_in(&[place]);
    let is_plain =
        input.possible == input.distribution.support() && !graph.program.variables[input.variable].is_improper();
    let mut others = factors.iter().map(|&other| &graph.factors[other]).filter(|factor| factor.input != Some(place));
    is_plain
        && matches!(input.distribution, Distribution::Beta | Distribution::Gamma | Distribution::Exponential)
        && others.all(|factor| !involves(factor, &degrees) || conjugate_argument(factor, input.distribution).is_some())
}

/// Those of one input's elements. `None` unless each row's chance is one of them, or its rate a known multiple of one.
fn totals_of(graph: &Graph, factors: &[usize], place: usize, tape: &mut Tape) -> Option<Vec<Totals>> {
    let input = &graph.inputs[place];
    let degrees = graph.degrees_in(&[place]);
    let mut totals = vec![Totals::default(); graph.coordinates_of(place).len()];
    let mut terms = Terms::new(tape, &[(input.node, (0..totals.len()).collect())]);
    let observed = factors.iter().map(|&other| &graph.factors[other]).filter(|factor| factor.input.is_none());
    for factor in observed.filter(|factor| involves(factor, &degrees)) {
        let [term] = &*terms.of(conjugate_argument(factor, input.distribution)?)? else { return None };
        let tape = terms.tape();
        let trials = Some(factor.arguments[0]).filter(|_| factor.distribution == Distribution::Binomial);
        if term.factor.is_some() || trials.is_some_and(|trials| !tape.is_constant(trials)) {
            return None;
        }
        for row in 0..factor.rows {
            let y = tape.value_at(factor.value, row);
            let multiple = term.data_in(tape, row);
            let (count, against) = match factor.distribution {
                Distribution::Poisson if multiple > 0.0 => (y, multiple),
                Distribution::Exponential if multiple > 0.0 => (1.0, multiple * y),
                Distribution::Bernoulli | Distribution::Binomial if multiple == 1.0 => {
                    (y, trials.map_or(1.0, |trials| tape.value_at(trials, row)) - y)
                }
                _ => return None,
            };
            let own = &mut totals[term.unknown_in(row)?];
            own.count += factor.weight * count;
            own.against += factor.weight * against;
        }
    }
    Some(totals)
}

impl Conjugate {
    /// `None` unless the conjugate inputs are `enough`.
    pub fn new(graph: &Rc<Graph>, factors: &[usize], enough: &dyn Fn(&[usize]) -> bool) -> Option<Self> {
        let mut candidates = inputs_of(graph, factors);
        candidates.retain(|&input| may_be_conjugate(graph, factors, input));
        if !enough(&candidates) {
            return None;
        }
        let mut tape = graph.tape.borrow().clone();
        let mut inputs = Vec::new();
        let mut unknowns = Vec::new();
        for input in candidates {
            if let Some(totals) = totals_of(graph, factors, input, &mut tape) {
                inputs.push(input);
                let elements = graph.coordinates_of(input).zip(totals);
                unknowns.extend(elements.map(|(coordinate, totals)| Unknown {
                    coordinate,
                    totals,
                    quantiles: OnceCell::new(),
                }));
            }
        }
        let arguments: Vec<Node> = inputs.iter().flat_map(|&input| graph.inputs[input].arguments.clone()).collect();
        let mut conjugate =
            Self { graph: graph.clone(), inputs, unknowns, plan: tape.plan(&arguments), ln_constant: 0.0 };
        conjugate.ln_constant = conjugate.rows_less_totals(factors);
        (enough(&conjugate.inputs) && conjugate.ln_constant.is_finite()).then_some(conjugate)
    }

    /// The difference of their log likelihoods, which is the same at any values. It is taken near the likeliest.
    fn rows_less_totals(&self, factors: &[usize]) -> f64 {
        let graph = &self.graph;
        let mut point = vec![f64::NAN; graph.dimension()];
        let mut of_totals = 0.0;
        for &Unknown { coordinate, totals: Totals { count, against }, .. } in &self.unknowns {
            if graph.input_of(coordinate).distribution == Distribution::Beta {
                let chance = (count + 0.5) / (count + against + 1.0);
                point[coordinate] = chance;
                of_totals += ln_binomial(count, against, chance, 1.0 - chance);
            } else {
                point[coordinate] = if against > 0.0 { (count + 0.5) / against } else { 1.0 };
                of_totals += ln_poisson(count, against * point[coordinate]);
            }
        }
        let degrees = graph.degrees_in(&self.inputs);
        let all = factors.iter().map(|&place| &graph.factors[place]);
        let observed = all.filter(|factor| factor.input.is_none() && involves(factor, &degrees));
        graph.sum_at(&graph.sum_of(observed), &point) - of_totals
    }

    /// That of each unknown.
    fn priors(&self, point: &[f64]) -> Vec<Shapes> {
        let tape = self.graph.evaluated(&self.plan, point);
        let prior = |unknown: &Unknown| {
            let (_, element) = self.graph.coordinates[unknown.coordinate];
            let input = self.graph.input_of(unknown.coordinate);
            let argument = |place: usize| tape.value_at(input.arguments[place], element);
            match input.distribution {
                Distribution::Beta => Shapes::Beta { alpha: argument(0), beta: argument(1) },
                Distribution::Gamma => Shapes::Gamma { shape: argument(0), rate: argument(1) },
                _ => Shapes::Gamma { shape: 1.0, rate: argument(0) },
            }
        };
        self.unknowns.iter().map(prior).collect()
    }
}

impl Inner for Conjugate {
    fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    fn cost(&self) -> usize {
        self.graph.cost_of(&self.plan) + COST_OF_AN_UNKNOWN * self.unknowns.len()
    }

    fn area(&self, point: &[f64]) -> Area {
        let pairs = self.priors(point).into_iter().zip(&self.unknowns);
        let ln_evidence: f64 = pairs.map(|(prior, unknown)| prior.ln_evidence(unknown.totals)).sum();
        Area { ln: self.ln_constant + ln_evidence, error: 0.0 }
    }

    fn draw(&self, points: &mut [Vec<f64>], shares: &[f64], random: &mut Random) {
        let pairs = self.priors(&points[0]).into_iter().zip(&self.unknowns);
        let posteriors: Vec<DistRef> = pairs.map(|(prior, unknown)| prior.after(unknown.totals).dist()).collect();
        let mut shares = shares.iter();
        for point in points {
            for (posterior, unknown) in posteriors.iter().zip(&self.unknowns) {
                point[unknown.coordinate] = match shares.next() {
                    Some(&share) => unknown.quantile(&**posterior, share),
                    None => posterior.draw(random),
                };
            }
        }
    }

    /// Quantiles are slow, so they serve only where the posteriors never change, and a table of them can be kept.
    fn shares(&self) -> usize {
        if self.plan.is_empty() { self.unknowns.len() } else { 0 }
    }

    fn marginal(&self, point: &[f64], coordinate: usize) -> Option<DistRef> {
        let place = self.unknowns.iter().position(|unknown| unknown.coordinate == coordinate)?;
        Some(self.priors(point)[place].after(self.unknowns[place].totals).dist())
    }
}
