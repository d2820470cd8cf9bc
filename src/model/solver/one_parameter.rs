//! A model with one parameter need only say how its likelihood and its conjugate prior behave.

use super::bayes_rule::UnivariatePosterior;
use crate::dist::Dist;
use crate::model::*;
use crate::text::num;

/// The posterior mean as `prior` × prior mean + `data` × MLE.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub prior: f64,
    pub data: f64,
    /// The size of data that would count as much as the prior does.
    pub prior_sample_size: f64,
}

impl Weights {
    pub fn of(prior_sample_size: f64, size: f64) -> Self {
        Self {
            prior: prior_sample_size / (prior_sample_size + size),
            data: size / (prior_sample_size + size),
            prior_sample_size,
        }
    }
}

pub struct Conjugate {
    pub posterior: Prior,
    /// `None` under an improper prior.
    pub ln_evidence: Option<f64>,
    pub weights: Weights,
}

/// Its data reduce to a size and a total. Methods that `Model` has too mean the same.
pub trait OneParameter: Described {
    fn parameter(&self) -> Quantity;
    fn data(&self) -> SufficientStats;

    /// The same model with other data. Counts need not be whole.
    fn with_data(&self, data: SufficientStats) -> Rc<dyn OneParameter>;

    fn edits(&self) -> Vec<Edit>;

    /// ln of the probability, or density, of the sufficient statistic, constants included.
    fn ln_likelihood(&self, parameter: f64) -> f64;

    /// The likelihood scaled to an area of 1. `None` without data.
    fn scaled_likelihood(&self) -> Option<DistRef>;

    /// `None` without data.
    fn estimate(&self) -> Option<Estimate>;

    /// The usual confidence intervals, the best last. None without data.
    fn confidence(&self, level: f64) -> Vec<Confidence>;

    /// The distribution of the outcome of `size` observations, were the parameter known.
    /// The outcome is their total if they are counts, and otherwise their mean.
    fn sampling(&self, parameter: f64, size: f64) -> DistRef;

    /// The mean of the outcome, averaged over `marginal`.
    fn outcome_mean(&self, marginal: &dyn Dist, size: f64) -> Option<f64>;

    fn variance_split(&self, marginal: &dyn Dist, size: f64) -> Option<VarianceSplit>;

    /// The update in closed form, where `prior` allows one.
    fn conjugate(&self, prior: &Prior) -> Option<Conjugate>;

    /// ln of the evidence over the likelihood at `null`, where taking one from the other would lose its digits.
    fn ln_bayes_factor(&self, _prior: &Prior, _null: f64) -> Option<f64> {
        None
    }

    /// The conjugate prior that counts as this much data, with its mean or else its mode at `centre`.
    fn conjugate_prior(&self, centre: f64, is_mode: bool, prior_sample_size: f64) -> Prior;

    /// The predictive in closed form, where `marginal` allows one.
    fn conjugate_predictive(&self, marginal: &Prior, size: f64) -> Option<DistRef>;

    fn suited_to_data(&self, _open: &dyn Fn(&Key) -> bool, _values: Option<&[f64]>) -> Vec<Edit> {
        Vec::new()
    }

    /// The lines of algebra that turn a conjugate `prior` into the posterior's arguments.
    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String>;
}

/// Any `OneParameter` as a `Model`.
pub struct Univariate(pub Rc<dyn OneParameter>);

impl Univariate {
    pub fn of(model: impl OneParameter + 'static) -> Result<ModelRef> {
        Ok(Rc::new(Self(Rc::new(model))))
    }
}

impl Described for Univariate {
    fn data_in_words(&self, words: &Words) -> String {
        self.0.data_in_words(words)
    }

    fn size_in_words(&self, size: f64, words: &Words) -> String {
        self.0.size_in_words(size, words)
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        self.0.outcome_in_words(size, words)
    }

    fn outcome_labels(&self, words: &Words) -> Option<[String; 2]> {
        self.0.outcome_labels(words)
    }

    fn shares_unit(&self) -> bool {
        self.0.shares_unit()
    }

    fn observation_in_words(&self, value: f64, words: &Words) -> String {
        self.0.observation_in_words(value, words)
    }

    fn name_in_words(&self, quantity: usize, words: &Words) -> Option<String> {
        self.0.name_in_words(quantity, words)
    }

    fn board(&self, words: &Words) -> Vec<String> {
        self.0.board(words)
    }

    fn formulas(&self) -> [String; 2] {
        self.0.formulas()
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        self.0.statements(settings)
    }

    fn code(&self) -> String {
        self.0.code()
    }
}

impl Model for Univariate {
    fn parameters(&self) -> Vec<Quantity> {
        vec![self.0.parameter()]
    }

    fn only_unknown(&self) -> Option<usize> {
        Some(0)
    }

    fn data(&self) -> Dataset {
        self.0.data().into()
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        Rc::new(Self(self.0.with_data(data.rows[0])))
    }

    fn edits(&self) -> Vec<Edit> {
        self.0.edits()
    }

    fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        self.0.ln_likelihood(parameters[0])
    }

    fn sampling(&self, truth: &[f64], _: usize, size: f64) -> DistRef {
        self.0.sampling(truth[0], size)
    }

    fn split(&self, all: SufficientStats, size: f64, random: &mut Random) -> SufficientStats {
        split_at_estimate(&*self.0, all, size, random)
    }

    fn posterior(self: Rc<Self>, priors: &[ResolvedPrior], _: Accuracy) -> Result<PosteriorRef> {
        Ok(Rc::new(UnivariatePosterior::new(self.0.clone(), &priors[0])?))
    }

    fn is_conjugate(&self, priors: &[Prior]) -> bool {
        self.0.conjugate(&priors[0]).is_some()
    }

    fn suited_to_data(&self, open: &dyn Fn(&Key) -> bool, values: Option<&[f64]>) -> Vec<Edit> {
        self.0.suited_to_data(open, values)
    }

    fn estimate(&self, _: usize) -> Option<Estimate> {
        self.0.estimate()
    }

    fn procedures(&self, _: usize) -> Vec<&'static str> {
        // Only the names are wanted, so any data and any level will do.
        let intervals = self.0.with_data(SufficientStats::new(2.0, 1.0)).confidence(0.5);
        intervals.into_iter().map(|(name, _)| name).collect()
    }

    fn confidence(&self, _: usize, level: f64) -> Vec<Confidence> {
        self.0.confidence(level)
    }

    fn factor(&self, _: usize) -> Option<Rc<dyn OneParameter>> {
        Some(self.0.clone())
    }
}

/// Draws the first `size` observations at the MLE of `all`, and leaves a total that the rest can have.
/// For trials taken one by one, that is an exact shuffle.
pub fn split_at_estimate(
    model: &dyn OneParameter,
    all: SufficientStats,
    size: f64,
    random: &mut Random,
) -> SufficientStats {
    let Some(estimate) = model.with_data(all).estimate() else { return all };
    let [first, rest] = [size, all.size - size].map(|size| model.sampling(estimate.value, size));
    // Measurements with a floor keep some of their total for the rest.
    let floor = if rest.is_counts() { 0.0 } else { rest.support().low + 0.1 * all.total.abs() };
    let possible = Interval::new(all.total - rest.support().high, all.total - floor);
    SufficientStats::new(size, possible.clamp(SufficientStats::drawn(&*first, size, random).total))
}

/// The formula for a posterior's argument that is the prior's plus something seen.
pub fn sum_formula(name: &str, before: f64, seen: f64) -> String {
    format!("{name}_1 = \\prior{{{}}} + \\likelihood{{{}}} = {}", num(before), num(seen), num(before + seen))
}
