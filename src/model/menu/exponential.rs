//! Waiting times between events at a steady rate λ. The gamma family is conjugate.

use super::poisson::{as_gamma, gamma_formulas, weak_gamma};
use super::*;
use crate::dist::{Dist, closed};
use crate::key::Settings;
use crate::key::{Edit, Key, Kind};
use crate::math::special::ln_gamma_density;
use crate::math::sum;
use crate::model::solver::one_parameter::*;
use crate::prior::GAMMA;
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::values::Observation;
use crate::text::write::brief;

static SIZE: Key = Key::new("n", "Waits", Kind::Number(Rule::COUNT), "5");
static TOTAL: Key = Key::new("total", "Total time", Kind::Number(Rule::AMOUNT), "8");
static PRIOR: Key = Key::new("prior", "Prior", Kind::Prior, "gamma(3,2)");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "exponential",
    label: "Waiting times",
    priors: &[PriorSlot { key: &PRIOR, range: Interval::POSITIVE, usual: &GAMMA }],
    summaries: &[&SIZE, &TOTAL],
    fitted: &[&PRIOR],
    values: Some(Values {
        key: &Key::new("data", "Waiting times", Kind::Observations(Observation::Number(Rule::AMOUNT)), ""),
        summarise: |values| vec![values.len() as f64, sum(values)],
    }),
    nouns: &[NounSlot::new(&Key::new("observation", "A wait is called", Kind::Text, ""), "wait", Some(&SIZE))],
    future: &[&normal::FUTURE],
    columns: &[Column::value("Waiting times", &["times"], Rule::AMOUNT), Column::FREQUENCY],
    build: |settings| {
        let size = settings.number(&SIZE);
        let total = settings.number(&TOTAL);
        if size > 0.0 {
            Rule::SCALE.check("With any waits, the total time", total).map_err(|message| TOTAL.error(message))?;
        }
        Univariate::of(Exponential { size, total: if size > 0.0 { total } else { 0.0 } })
    },
    ..ModelDefinition::BARE
};

struct Exponential {
    size: f64,
    total: f64,
}

impl Described for Exponential {
    fn size_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.count(size)
    }

    fn data_in_words(&self, words: &Words) -> String {
        format!("{} with a total of {}", self.size_in_words(self.size, words), brief(self.total, 6))
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.next_or_mean(size)
    }

    fn board(&self, words: &Words) -> Vec<String> {
        vec![format!("each {} ∼ Exponential({})", words.observation.one, words.symbol_or("λ"))]
    }

    fn formulas(&self) -> [String; 2] {
        let [size, total] = [self.size, self.total].map(num);
        [
            format!("y | λ ∼ Gamma({size}, λ) \\text{{, with total }} y = {total}"),
            format!("λ^{{{size}}} exp(−{total} λ)"),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        Some(match values_as_y(&DEFINITION, settings) {
            Some(y) => Statements::new("y ~ exponential(lambda)", vec![y], &["lambda"]),
            None => {
                let columns = vec![single("total", settings.number(&TOTAL)), single("n", settings.number(&SIZE))];
                Statements::new("total ~ gamma(n, lambda)", columns, &["lambda"])
            }
        })
    }

    fn code(&self) -> String {
        format!("{} * log(x) - {} * x", literal(self.size), literal(self.total))
    }
}

impl OneParameter for Exponential {
    fn parameter(&self) -> Quantity {
        Quantity::new("lambda", "λ", "events per unit of time", Interval::POSITIVE)
    }

    fn data(&self) -> SufficientStats {
        SufficientStats::new(self.size, self.total)
    }

    fn with_data(&self, data: SufficientStats) -> Rc<dyn OneParameter> {
        // A first wait of exactly 0 has no estimate, so it counts as the least time allowed.
        let total = if data.total > 0.0 { data.total.max(1e-140) } else { Rule::SCALE.allowed.low };
        Rc::new(Self { size: data.size, total: if data.size > 0.0 { total } else { 0.0 } })
    }

    fn edits(&self) -> Vec<Edit> {
        vec![SIZE.set(self.size), TOTAL.set(self.total)]
    }

    fn ln_likelihood(&self, rate: f64) -> f64 {
        if self.size > 0.0 { ln_gamma_density(self.size, rate, self.total) } else { 0.0 }
    }

    fn scaled_likelihood(&self) -> Option<DistRef> {
        (self.size > 0.0).then(|| closed::gamma(self.size + 1.0, self.total))
    }

    fn estimate(&self) -> Option<Estimate> {
        (self.size > 0.0)
            .then(|| Estimate { value: self.size / self.total, standard_error: self.size.sqrt() / self.total })
    }

    fn confidence(&self, level: f64) -> Vec<Confidence> {
        // λ × total is Gamma(n, 1) whatever λ is.
        let both = |estimate: Estimate| {
            vec![("wald", estimate.wald(level)), ("exact", closed::gamma(self.size, self.total).equal_tailed(level))]
        };
        self.estimate().map(both).unwrap_or_default()
    }

    fn sampling(&self, rate: f64, size: f64) -> DistRef {
        closed::gamma(size, size * rate.max(1e-140))
    }

    fn outcome_mean(&self, marginal: &dyn Dist, _: f64) -> Option<f64> {
        marginal.expect(&|rate| -rate.ln())
    }

    fn variance_split(&self, marginal: &dyn Dist, size: f64) -> Option<VarianceSplit> {
        let mean = self.outcome_mean(marginal, size)?;
        let square = marginal.expect(&|rate| -2.0 * rate.ln())?;
        Some(VarianceSplit {
            sampling: square / size,
            parameter: marginal.expect(&|rate| 2.0 * (1.0 / rate - mean).abs().ln())?,
        })
    }

    fn conjugate(&self, prior: &Prior) -> Option<Conjugate> {
        let [shape, rate] =
            as_gamma(prior).filter(|[shape, rate]| shape + self.size > 0.0 && rate + self.total > 0.0)?;
        let evidence =
            || if self.size > 0.0 { closed::beta_prime(self.size, shape, rate).ln_density(self.total) } else { 0.0 };
        Some(Conjugate {
            posterior: Prior::named(&GAMMA, &[shape + self.size, rate + self.total]),
            ln_evidence: (shape > 0.0 && rate > 0.0).then(evidence),
            // The mean weighs by time, but the prior's sample size is a number of waits.
            weights: Weights { prior_sample_size: shape, ..Weights::of(rate, self.total) },
        })
    }

    fn conjugate_prior(&self, centre: f64, is_mode: bool, prior_sample_size: f64) -> Prior {
        Prior::named(&GAMMA, &[prior_sample_size, (prior_sample_size - f64::from(is_mode)) / centre])
    }

    fn conjugate_predictive(&self, marginal: &Prior, size: f64) -> Option<DistRef> {
        marginal.of(&GAMMA).map(|[shape, rate]| closed::beta_prime(size, shape, rate / size))
    }

    fn suited_to_data(&self, _: &dyn Fn(&Key) -> bool, _: Option<&[f64]>) -> Vec<Edit> {
        vec![PRIOR.set(weak_gamma(self.size, self.total))]
    }

    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String> {
        gamma_formulas(prior, self.size, self.total)
    }
}
