//! Successes in independent trials, each with chance θ. The beta family is conjugate.

use super::*;
use crate::dist::{self, Beta, Counts, Dist, DistRef};
use crate::error::Result;
use crate::key::{Edit, Key, Kind, Settings};
use crate::math::random::normal_quantile;
use crate::math::special::{MODEST, ln_beta_binomial, ln_binomial, times_ln};
use crate::math::{Interval, sum};
use crate::model::solver::one_parameter::*;
use crate::prior::{BETA, FLAT, Prior, UNIFORM};
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::values::Observation;
use crate::text::write::{capitalised, given, round_to};
use std::rc::Rc;

static SUCCESSES: Key = Key::new("successes", "Successes", Kind::Number(Rule::COUNT), "7");
static TRIALS: Key = Key::new("trials", "Trials", Kind::Number(Rule::COUNT), "10");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "binomial",
    label: "Proportion",
    priors: &[PriorSlot {
        key: &Key::new("prior", "Prior", Kind::Prior, "beta(2,2)"),
        range: Interval::UNIT,
        usual: &BETA,
    }],
    summaries: &[&SUCCESSES, &TRIALS],
    part_of_whole: Some([&SUCCESSES, &TRIALS]),
    values: Some(Values {
        key: &Key::new("data", "Values: 1 or 0, H or T, yes or no", Kind::Observations(Observation::Binary), ""),
        summarise: |values| vec![sum(values), values.len() as f64],
    }),
    nouns: &[
        NounSlot::new(&TRIAL, "trial", Some(&TRIALS)),
        NounSlot::new(&SUCCESS, "success", Some(&SUCCESSES)),
        NounSlot::new(&FAILURE, "failure", None),
    ],
    future: &[&FUTURE],
    columns: &[Column::SUCCESSES, Column::TRIALS, Column::FREQUENCY],
    gather: |rows| {
        vec![SUCCESSES.set(total(rows, Part::Value, &|_| true)), TRIALS.set(total(rows, Part::Size, &|_| true))]
    },
    build,
    ..ModelDefinition::BARE
};

/// One future trial would show none of the extra width that uncertainty about θ brings.
pub(super) static FUTURE: Key = Key::new("future", "Future trials", Kind::Number(Rule::whole(1.0, 1e5)), "10");

pub(super) static TRIAL: Key = Key::new("observation", "A trial is called", Kind::Text, "");
pub(super) static SUCCESS: Key = Key::new("success", "A success is called", Kind::Text, "");
pub(super) static FAILURE: Key = Key::new("failure", "A failure is called", Kind::Text, "");

fn build(settings: &Settings) -> Result<ModelRef> {
    Univariate::of(Binomial::checked(settings.number(&SUCCESSES), settings.number(&TRIALS), settings)?)
}

#[derive(Clone, Copy)]
pub(super) struct Binomial {
    pub successes: f64,
    pub failures: f64,
    /// ln C(trials, successes), where the plain formula for the likelihood is good enough.
    ln_ways: Option<f64>,
}

fn as_beta(prior: &Prior) -> Option<[f64; 2]> {
    let is_flat =
        prior.of::<0>(&FLAT).is_some() || prior.of(&UNIFORM).is_some_and(|[low, high]| low <= 0.0 && high >= 1.0);
    prior.of(&BETA).or(is_flat.then_some([1.0, 1.0]))
}

impl Binomial {
    fn new(successes: f64, failures: f64) -> Self {
        let trials = successes + failures;
        let ln_ways = || ln_binomial(successes, failures, 0.5, 0.5) + trials * std::f64::consts::LN_2;
        Self { successes, failures, ln_ways: (trials < MODEST).then(ln_ways) }
    }

    pub fn checked(successes: f64, trials: f64, settings: &Settings) -> Result<Self> {
        if successes > trials {
            let Words { event, observation, .. } = Words::of(&DEFINITION, settings);
            let part = capitalised(&event.many);
            let whole = observation.many;
            let message = format!("{part} ({}) cannot be more than {whole} ({}).", given(successes), given(trials));
            return Err(SUCCESSES.error(message));
        }
        Ok(Self::new(successes, trials - successes))
    }

    pub fn of(SufficientStats { size, total, .. }: SufficientStats) -> Self {
        Self::new(total.min(size), (size - total).max(0.0))
    }

    pub fn trials(&self) -> f64 {
        self.successes + self.failures
    }
}

impl Described for Binomial {
    fn size_in_words(&self, trials: f64, words: &Words) -> String {
        words.observation.count(trials)
    }

    fn data_in_words(&self, words: &Words) -> String {
        let events = words.event.count(round_to(self.successes, 0.01));
        // "8 working bulbs" has named the bulbs already.
        if words.event.many.ends_with(&format!(" {}", words.observation.many)) {
            format!("{events} out of {}", given(self.trials()))
        } else {
            format!("{events} in {}", self.size_in_words(self.trials(), words))
        }
    }

    fn outcome_in_words(&self, trials: f64, words: &Words) -> String {
        match trials {
            1.0 => words.observation.next_or_mean(1.0),
            _ => format!("number of {} in {}", words.event.many, words.observation.count_new(trials)),
        }
    }

    fn outcome_labels(&self, words: &Words) -> Option<[String; 2]> {
        Some([&words.other, &words.event].map(|noun| noun.one.clone()))
    }

    fn observation_in_words(&self, value: f64, words: &Words) -> String {
        (if value > 0.0 { &words.event } else { &words.other }).one.clone()
    }

    fn name_in_words(&self, _: usize, words: &Words) -> Option<String> {
        words.event.is_given.then(|| format!("true share of {}", words.event.many))
    }

    fn board(&self, words: &Words) -> Vec<String> {
        vec![format!("{} ∼ Binomial({}, {})", words.event.many, words.observation.many, words.symbol_or("θ"))]
    }

    fn formulas(&self) -> [String; 2] {
        let [successes, failures, trials] = [self.successes, self.failures, self.trials()].map(num);
        [
            format!("y | θ ∼ Binomial({trials}, θ) \\text{{, with }} y = {successes}"),
            format!("θ^{{{successes}}} (1 − θ)^{{{failures}}}"),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        Some(match values_as_y(&DEFINITION, settings) {
            Some(y) => Statements::new("y ~ bernoulli(theta)", vec![y], &["theta"]),
            None => {
                let columns = vec![single("y", settings.number(&SUCCESSES)), single("n", settings.number(&TRIALS))];
                Statements::new("y ~ binomial(n, theta)", columns, &["theta"])
            }
        })
    }

    fn code(&self) -> String {
        format!("{} * log(x) + {} * log(1 - x)", literal(self.successes), literal(self.failures))
    }
}

impl OneParameter for Binomial {
    fn parameter(&self) -> Quantity {
        Quantity::new("theta", "θ", "chance of success", Interval::UNIT)
    }

    fn data(&self) -> SufficientStats {
        SufficientStats::new(self.trials(), self.successes)
    }

    fn with_data(&self, data: SufficientStats) -> Rc<dyn OneParameter> {
        Rc::new(Self::of(data))
    }

    fn edits(&self) -> Vec<Edit> {
        vec![SUCCESSES.set(self.successes), TRIALS.set(self.trials())]
    }

    fn ln_likelihood(&self, chance: f64) -> f64 {
        match self.ln_ways {
            Some(ways) => ways + times_ln(self.successes, chance.ln()) + times_ln(self.failures, (-chance).ln_1p()),
            None => ln_binomial(self.successes, self.failures, chance, 1.0 - chance),
        }
    }

    fn scaled_likelihood(&self) -> Option<DistRef> {
        (self.trials() > 0.0).then(|| Rc::new(Beta::new(self.successes + 1.0, self.failures + 1.0)) as DistRef)
    }

    fn estimate(&self) -> Option<Estimate> {
        let trials = self.trials();
        let standard_error = (self.successes * self.failures / trials).sqrt() / trials;
        (trials > 0.0).then_some(Estimate { value: self.successes / trials, standard_error })
    }

    fn confidence(&self, level: f64) -> Vec<Confidence> {
        let Some(estimate) = self.estimate() else { return Vec::new() };
        // Wilson's interval holds every θ that a score test would not reject.
        let z = normal_quantile((1.0 - level) / 2.0);
        let trials = self.trials();
        let reach = z.abs() * (self.successes * self.failures / trials + z * z / 4.0).sqrt();
        // The lower root of its quadratic, in a form that is exactly 0 for a count of 0.
        let low = |count: f64| count * count / trials / (count + z * z / 2.0 + reach);
        vec![("wald", estimate.wald(level)), ("wilson", Interval::new(low(self.successes), 1.0 - low(self.failures)))]
    }

    fn sampling(&self, chance: f64, trials: f64) -> DistRef {
        Rc::new(dist::Binomial { trials, chance })
    }

    fn outcome_mean(&self, marginal: &dyn Dist, trials: f64) -> Option<f64> {
        Some(trials * marginal.mean()?)
    }

    fn conjugate_prior(&self, centre: f64, is_mode: bool, prior_sample_size: f64) -> Prior {
        let least = f64::from(is_mode);
        Prior::named(&BETA, &[centre, 1.0 - centre].map(|share| least + share * (prior_sample_size - 2.0 * least)))
    }

    fn variance_split(&self, marginal: &dyn Dist, trials: f64) -> Option<VarianceSplit> {
        let mean = marginal.mean()?;
        let variance = marginal.variance()?;
        let sampling = trials * (mean * (1.0 - mean) - variance).max(0.0);
        Some(VarianceSplit { sampling, parameter: trials * trials * variance })
    }

    fn conjugate(&self, prior: &Prior) -> Option<Conjugate> {
        let [alpha, beta] =
            as_beta(prior).filter(|[alpha, beta]| alpha + self.successes > 0.0 && beta + self.failures > 0.0)?;
        Some(Conjugate {
            posterior: Prior::named(&BETA, &[alpha + self.successes, beta + self.failures]),
            ln_evidence: (alpha.min(beta) > 0.0).then(|| ln_beta_binomial(self.successes, self.failures, alpha, beta)),
            weights: Weights::of(alpha + beta, self.trials()),
        })
    }

    fn conjugate_predictive(&self, marginal: &Prior, trials: f64) -> Option<DistRef> {
        let [alpha, beta] = as_beta(marginal)?;
        Some(Rc::new(Counts::beta_binomial(trials, Beta::new(alpha, beta))))
    }

    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String> {
        let Some([alpha, beta]) = as_beta(prior) else { return Vec::new() };
        vec![sum_formula("α", alpha, self.successes), sum_formula("β", beta, self.failures)]
    }
}
