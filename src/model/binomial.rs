//! Successes in independent trials, each with chance θ. The beta family is conjugate.

use super::{Confidence, Conjugate, Data, Estimate, Model, Parameter, Single, Spec, Unknowns, VarianceSplit, Weights};
use crate::dist::{self, Beta, Counts, Dist, Shared};
use crate::error::Result;
use crate::key::{Edit, Key, Kind, Settings};
use crate::math::random::normal_quantile;
use crate::math::special::{ln_beta_binomial, ln_binomial};
use crate::math::{Interval, sum};
use crate::prior::{BETA, FLAT, Prior};
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::values::Observation;
use crate::text::write::{count_of, given, round_to};
use std::rc::Rc;

static SUCCESSES: Key = Key::new("successes", "Successes", Kind::Number(Rule::COUNT), "7");
static TRIALS: Key = Key::new("trials", "Trials", Kind::Number(Rule::COUNT), "10");

pub static SPEC: Spec = Spec {
    name: "binomial",
    label: "Proportion",
    prior: &Key::new("prior", "Prior", Kind::Prior, "beta(2,2)"),
    families: &[&BETA, &FLAT],
    constants: &[],
    summaries: &[&SUCCESSES, &TRIALS],
    part_of_whole: Some([&SUCCESSES, &TRIALS]),
    values: &Key::new("data", "Values: 1 or 0, H or T, yes or no", Kind::Observations(Observation::Binary), ""),
    summarise: |values| vec![sum(values), values.len() as f64],
    // One future trial would show none of the extra width that uncertainty about θ brings.
    future: &Key::new("future", "Future trials", Kind::Number(Rule::whole(1.0, 1e5)), "10"),
    build,
};

fn build(settings: &Settings) -> Result<Rc<dyn Model>> {
    let (successes, trials) = (settings.number(&SUCCESSES), settings.number(&TRIALS));
    if successes > trials {
        let message = format!("Successes ({}) cannot be more than trials ({}).", given(successes), given(trials));
        return Err(SUCCESSES.error(message));
    }
    Ok(Rc::new(Binomial { successes, failures: trials - successes }))
}

struct Binomial {
    successes: f64,
    failures: f64,
}

fn as_beta(prior: &Prior) -> Option<Beta> {
    let [alpha, beta] = prior.of(&BETA).or(prior.of(&FLAT).map(|[]| [1.0, 1.0]))?;
    Some(Beta::new(alpha, beta))
}

impl Binomial {
    fn trials(&self) -> f64 {
        self.successes + self.failures
    }
}

impl Model for Binomial {
    fn parameter(&self) -> Parameter {
        Parameter { symbol: "θ", name: "chance of success", range: Interval::UNIT }
    }

    fn data_in_words(&self) -> String {
        format!(
            "{} in {}",
            count_of(round_to(self.successes, 0.01), "success", "successes"),
            self.size_in_words(self.trials())
        )
    }

    fn outcome_in_words(&self, trials: f64) -> String {
        format!("number of successes in {}", count_of(trials, "new trial", "new trials"))
    }

    fn formulas(&self) -> [String; 2] {
        let [successes, failures, trials] = [self.successes, self.failures, self.trials()].map(num);
        [
            format!("y | θ ∼ Binomial({trials}, θ) \\text{{, with }} y = {successes}"),
            format!("θ^{{{successes}}} (1 − θ)^{{{failures}}}"),
        ]
    }

    fn has_data(&self) -> bool {
        self.trials() > 0.0
    }

    fn unknowns(self: Rc<Self>) -> Unknowns {
        Unknowns::One(self)
    }
}

impl Single for Binomial {
    fn data(&self) -> Data {
        Data { size: self.trials(), total: self.successes }
    }

    fn with_data(&self, Data { size, total }: Data) -> Rc<dyn Single> {
        Rc::new(Self { successes: total.min(size), failures: (size - total).max(0.0) })
    }

    fn edits_for(&self, data: Data) -> Vec<Edit> {
        vec![SUCCESSES.set(data.total), TRIALS.set(data.size)]
    }

    fn ln_likelihood(&self, chance: f64) -> f64 {
        ln_binomial(self.successes, self.failures, chance, 1.0 - chance)
    }

    fn scaled_likelihood(&self) -> Option<Shared> {
        (self.trials() > 0.0).then(|| Rc::new(Beta::new(self.successes + 1.0, self.failures + 1.0)) as Shared)
    }

    fn estimate(&self) -> Option<Estimate> {
        let trials = self.trials();
        let standard_error = (self.successes * self.failures / trials).sqrt() / trials;
        (trials > 0.0).then_some(Estimate { value: self.successes / trials, standard_error })
    }

    fn confidence(&self, level: f64) -> Vec<Confidence> {
        let Some(estimate) = self.estimate() else { return Vec::new() };
        // Wilson's interval holds every θ that a score test would not reject.
        let (z, trials) = (normal_quantile((1.0 - level) / 2.0), self.trials());
        let reach = z.abs() * (self.successes * self.failures / trials + z * z / 4.0).sqrt();
        // The lower root of its quadratic, in a form that is exactly 0 for a count of 0.
        let low = |count: f64| count * count / trials / (count + z * z / 2.0 + reach);
        vec![("Wald", estimate.wald(level)), ("Wilson", Interval::new(low(self.successes), 1.0 - low(self.failures)))]
    }

    fn sampling(&self, chance: f64, trials: f64) -> Shared {
        Rc::new(dist::Binomial { trials, chance })
    }

    fn variance_split(&self, belief: &dyn Dist, trials: f64) -> Option<VarianceSplit> {
        let (mean, variance) = (belief.mean()?, belief.variance()?);
        let sampling = trials * (mean * (1.0 - mean) - variance).max(0.0);
        Some(VarianceSplit { sampling, parameter: trials * trials * variance })
    }

    fn conjugate(&self, prior: &Prior) -> Option<Conjugate> {
        let Beta { alpha, beta, .. } = as_beta(prior)?;
        Some(Conjugate {
            posterior: Prior::named(&BETA, &[alpha + self.successes, beta + self.failures]),
            ln_evidence: Some(ln_beta_binomial(self.successes, self.failures, alpha, beta)),
            weights: Weights::of(alpha + beta, self.trials()),
        })
    }

    fn conjugate_predictive(&self, belief: &Prior, trials: f64) -> Option<Shared> {
        Some(Rc::new(Counts::beta_binomial(trials, as_beta(belief)?)))
    }

    fn size_in_words(&self, trials: f64) -> String {
        count_of(trials, "trial", "trials")
    }

    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String> {
        let Some(Beta { alpha, beta, .. }) = as_beta(prior) else { return Vec::new() };
        let line = |name: &str, before: f64, seen: f64| {
            format!("{name}_1 = \\prior{{{}}} + \\likelihood{{{}}} = {}", num(before), num(seen), num(before + seen))
        };
        vec![line("α", alpha, self.successes), line("β", beta, self.failures)]
    }
}
