//! Measurements with an unknown mean μ and a known sd σ. The normal family is conjugate.

use super::*;
use crate::dist::{Dist, DistRef, Normal};
use crate::key::Settings;
use crate::key::{Edit, Key, Kind};
use crate::math::special::ln_normal_density;
use crate::math::{Interval, mean, sum_of_squares};
use crate::model::solver::one_parameter::*;
use crate::prior::{FLAT, NORMAL, Prior};
use crate::text::num;
use crate::text::rule::{MOST_COUNT, Rule};
use crate::text::values::Observation;
use crate::text::write::{resolved_brief, round_significant, tidy};
use std::rc::Rc;

static SIGMA: Key = Key::new("sigma", "σ, known sd", Kind::Number(Rule::SCALE), "3");
static SIZE: Key = Key::new("n", "Observations", Kind::Number(Rule::COUNT), "5");
static MEAN: Key = Key::new("mean", "Sample mean", Kind::Number(Rule::PLACE), "3");

pub(super) static VALUES: Key = Key::new("data", "Values", Kind::Observations(Observation::Number(Rule::PLACE)), "");
pub(super) static FUTURE: Key = Key::new("future", "New observations", Kind::Number(Rule::whole(1.0, MOST_COUNT)), "1");
pub(super) const COLUMNS: &[Column] = &[Column::value("Values", &["values"], Rule::PLACE), Column::FREQUENCY];

pub(super) static OBSERVATION: Key = Key::new("observation", "An observation is called", Kind::Text, "");

static PRIOR: Key = Key::new("prior", "Prior", Kind::Prior, "normal(0,2)");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "normal",
    label: "Mean (known sd)",
    priors: &[PriorSlot { key: &PRIOR, range: Interval::REAL, usual: &NORMAL }],
    constants: &[&SIGMA],
    summaries: &[&MEAN, &SIZE],
    fitted: &[&PRIOR, &SIGMA],
    values: Some(Values { key: &VALUES, summarise: |values| vec![mean(values), values.len() as f64] }),
    nouns: &[NounSlot::new(&OBSERVATION, "observation", Some(&SIZE))],
    future: &[&FUTURE],
    columns: COLUMNS,
    build: |settings| {
        let [sigma, size, mean] = [&SIGMA, &SIZE, &MEAN].map(|key| settings.number(key));
        Univariate::of(KnownSd { sigma, size, mean })
    },
    ..ModelDefinition::BARE
};

struct KnownSd {
    sigma: f64,
    size: f64,
    mean: f64,
}

impl KnownSd {
    fn standard_error(&self, size: f64) -> f64 {
        self.sigma / size.sqrt()
    }
}

impl Described for KnownSd {
    fn size_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.count(size)
    }

    fn data_in_words(&self, words: &Words) -> String {
        let mean = in_unit(&resolved_brief(self.mean, self.standard_error(self.size) / 100.0), &words.unit);
        format!(
            "{} with mean {mean} (σ = {})",
            self.size_in_words(self.size, words),
            resolved_brief(self.sigma, self.sigma / 100.0)
        )
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.next_or_mean(size)
    }

    fn shares_unit(&self) -> bool {
        true
    }

    fn board(&self, words: &Words) -> Vec<String> {
        vec![format!("each {} ∼ Normal({}, σ)", words.observation.one, words.symbol_or("μ"))]
    }

    fn formulas(&self) -> [String; 2] {
        let [sigma, size, mean] = [self.sigma, self.size, self.mean].map(num);
        [
            format!("\\bar{{y}} | μ ∼ Normal(μ, {sigma} / \\sqrt{{{size}}}) \\text{{, with }} \\bar{{y}} = {mean}"),
            format!("exp(−\\frac{{{size} (μ − {mean})^2}}{{2 · {sigma}^2}})"),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        let sigma = crate::text::write::exact(settings.number(&SIGMA));
        Some(match values_as_y(&DEFINITION, settings) {
            Some(y) => Statements::new(&format!("y ~ normal(mu, {sigma})"), vec![y], &["mu"]),
            None => {
                let columns = vec![single("average", settings.number(&MEAN)), single("n", settings.number(&SIZE))];
                Statements::new(&format!("average ~ normal(mu, {sigma} / sqrt(n))"), columns, &["mu"])
            }
        })
    }

    fn code(&self) -> String {
        format!("-{} * ((x - {}) / {})**2 / 2", literal(self.size), literal(self.mean), literal(self.sigma))
    }
}

impl OneParameter for KnownSd {
    fn parameter(&self) -> Quantity {
        Quantity::new("mu", "μ", "mean", Interval::REAL)
    }

    fn data(&self) -> SufficientStats {
        SufficientStats::new(self.size, self.mean * self.size)
    }

    fn with_data(&self, SufficientStats { size, total, .. }: SufficientStats) -> Rc<dyn OneParameter> {
        Rc::new(Self { size, mean: if size > 0.0 { total / size } else { 0.0 }, sigma: self.sigma })
    }

    fn edits(&self) -> Vec<Edit> {
        vec![MEAN.set(tidy(self.mean)), SIZE.set(self.size)]
    }

    fn ln_likelihood(&self, mean: f64) -> f64 {
        if self.size == 0.0 { 0.0 } else { ln_normal_density(self.mean, mean, self.standard_error(self.size)) }
    }

    fn scaled_likelihood(&self) -> Option<DistRef> {
        (self.size > 0.0).then(|| self.sampling(self.mean, self.size))
    }

    fn estimate(&self) -> Option<Estimate> {
        (self.size > 0.0).then(|| Estimate { value: self.mean, standard_error: self.standard_error(self.size) })
    }

    fn confidence(&self, level: f64) -> Vec<Confidence> {
        self.estimate().map(|estimate| ("z", estimate.wald(level))).into_iter().collect()
    }

    fn sampling(&self, mean: f64, size: f64) -> DistRef {
        Rc::new(Normal { mean, sd: self.standard_error(size) })
    }

    fn outcome_mean(&self, marginal: &dyn Dist, _: f64) -> Option<f64> {
        marginal.mean()
    }

    fn conjugate_prior(&self, centre: f64, _: bool, prior_sample_size: f64) -> Prior {
        Prior::named(&NORMAL, &[centre, self.standard_error(prior_sample_size)])
    }

    fn variance_split(&self, marginal: &dyn Dist, size: f64) -> Option<VarianceSplit> {
        Some(VarianceSplit { sampling: self.sigma * self.sigma / size, parameter: marginal.variance()? })
    }

    fn conjugate(&self, prior: &Prior) -> Option<Conjugate> {
        let error = self.standard_error(self.size);
        if prior.of::<0>(&FLAT).is_some() {
            let posterior = Prior::named(&NORMAL, &[self.mean, error]);
            return (self.size > 0.0).then(|| Conjugate {
                posterior,
                ln_evidence: None,
                weights: Weights::of(0.0, self.size),
            });
        }
        let [prior_mean, prior_sd] = prior.of(&NORMAL)?;
        let weights = Weights::of((self.sigma / prior_sd).powi(2), self.size);
        // Stepping from the heavier end keeps the digits of a mean that is huge beside its sd.
        let gap = self.mean - prior_mean;
        let mean = if weights.prior < 0.5 { self.mean - weights.prior * gap } else { prior_mean + weights.data * gap };
        let ln_evidence =
            if self.size == 0.0 { 0.0 } else { ln_normal_density(self.mean, prior_mean, prior_sd.hypot(error)) };
        Some(Conjugate {
            posterior: Prior::named(&NORMAL, &[mean, prior_sd * weights.prior.sqrt()]),
            ln_evidence: Some(ln_evidence),
            weights,
        })
    }

    /// Under a prior narrower than the likelihood, both logs are huge where the data lie far off. With d = ȳ − μ₀ and
    /// e = μ₀ − null in standard errors, and r = (τ₀ / error)², it is (e (2d + e) + d² r / (1 + r) − ln(1 + r)) / 2.
    fn ln_bayes_factor(&self, prior: &Prior, null: f64) -> Option<f64> {
        let [mean, sd] = prior.of(&NORMAL)?;
        let error = self.standard_error(self.size);
        let d = (self.mean - mean) / error;
        let e = (mean - null) / error;
        let r = (sd / error).powi(2);
        (self.size > 0.0 && r < 1.0).then(|| (e * (2.0 * d + e) + d * d * r / (1.0 + r) - r.ln_1p()) / 2.0)
    }

    fn conjugate_predictive(&self, marginal: &Prior, size: f64) -> Option<DistRef> {
        let [mean, sd] = marginal.of(&NORMAL)?;
        Some(Rc::new(Normal { mean, sd: sd.hypot(self.standard_error(size)) }))
    }

    /// σ is the sample's sd, and the prior is ten times as wide.
    fn suited_to_data(&self, open: &dyn Fn(&Key) -> bool, values: Option<&[f64]>) -> Vec<Edit> {
        let sd = values
            .map(|values| (sum_of_squares(values) / (self.size - 1.0)).sqrt())
            .filter(|&sd| sd > 0.0 && open(&SIGMA));
        let sigma = sd.map_or(self.sigma, |sd| Rule::SCALE.allowed.clamp(round_significant(sd, 3)));
        vec![SIGMA.set(sigma), PRIOR.set(Prior::weak_normal(self.mean, 10.0 * sigma))]
    }

    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String> {
        let posterior = self.conjugate(prior).and_then(|update| update.posterior.of(&NORMAL));
        let (Some(before), Some(after)) = (prior.of::<2>(&NORMAL), posterior) else { return Vec::new() };
        let [mean0, sd0] = before.map(num);
        let [mean1, sd1] = after.map(num);
        let [sigma, size, mean] = [self.sigma, self.size, self.mean].map(num);
        vec![
            format!(
                "τ_1 = (\\prior{{\\frac{{1}}{{{sd0}^2}}}} + \\likelihood{{\\frac{{{size}}}{{{sigma}^2}}}})^{{−1/2}} = {sd1}"
            ),
            format!(
                "μ_1 = τ_1^2 (\\prior{{\\frac{{{mean0}}}{{{sd0}^2}}}} + \\likelihood{{\\frac{{{size} · {mean}}}{{{sigma}^2}}}}) = {mean1}"
            ),
        ]
    }
}
