//! Measurements with an unknown mean μ and an unknown sd σ. The normal–inverse-χ² family is conjugate,
//! and separate priors go to quadrature.

use super::*;
use crate::bivariate::{Joint, NormalUnknown, Prediction};
use crate::dist::{Normal, Tail, closed};
use crate::key::Settings;
use crate::key::{Key, Kind};
use crate::math::special::{ln_gamma_density, ln_normal_density};
use crate::math::{mean, sum_of_squares};
use crate::model::solver::integrated::{self, Integral, Solution};

use crate::math::adaptive::Failure;
use crate::model::solver::normal_inverse_chi2::NormalInverseChi2;
use crate::prior::{GAMMA, NORMAL, NORMAL_INVERSE_CHI2, explain};
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::write::{resolved_brief, tidy};

static SIZE: Key = Key::new("n", "Observations", Kind::Number(Rule::COUNT), "8");
static MEAN: Key = Key::new("mean", "Sample mean", Kind::Number(Rule::PLACE), "3");
static SD: Key = Key::new("sd", "Sample sd", Kind::Number(Rule::AMOUNT), "2");
static PARAMETER: Key = Key::new("parameter", "About", Kind::Choice(&[("mean", "The mean"), ("sd", "The sd")]), "mean");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "normal-unknown",
    label: "Mean and sd",
    t_test: Some(TTest { tested: "mean", lines: "mu = {null}effect * sigma" }),
    priors: &[
        PriorSlot {
            key: &Key::new("prior", "μ, mean", Kind::Prior, "reference"),
            range: Interval::REAL,
            usual: &NORMAL,
        },
        // Gamma(0, 0) is the scale-free 1 / σ.
        PriorSlot {
            key: &Key::new("prior2", "σ, sd", Kind::Prior, "gamma(0,0)"),
            range: Interval::POSITIVE,
            usual: &GAMMA,
        },
    ],
    joint_prior: Some(&NORMAL_INVERSE_CHI2),
    parameter: Some(&PARAMETER),
    summaries: &[&MEAN, &SD, &SIZE],
    values: Some(Values {
        key: &normal::VALUES,
        summarise: |values| {
            let mean = mean(values);
            let size = values.len() as f64;
            let squares = sum_of_squares(values);
            vec![mean, (squares / (size - 1.0).max(1.0)).sqrt() + 0.0, size]
        },
    }),
    nouns: &[NounSlot::new(&normal::OBSERVATION, "observation", Some(&SIZE))],
    future: &[&normal::FUTURE],
    columns: normal::COLUMNS,
    build: |settings| {
        let [size, mean, sd] = [&SIZE, &MEAN, &SD].map(|key| settings.number(key));
        if sd > 0.0 {
            Rule::SCALE.check("An sd other than 0", sd).map_err(|message| SD.error(message))?;
        }
        Ok(Rc::new(UnknownSd { size, mean, sd }))
    },
    ..ModelDefinition::BARE
};

struct UnknownSd {
    size: f64,
    mean: f64,
    sd: f64,
}

impl Described for UnknownSd {
    fn size_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.count(size)
    }

    fn data_in_words(&self, words: &Words) -> String {
        let [mean, sd] = [self.mean, self.sd].map(|value| resolved_brief(value, self.sd / 10.0 / self.size.sqrt()));
        let [mean, sd] = [mean, sd].map(|value| in_unit(&value, &words.unit));
        format!("{} with mean {mean} and sd {sd}", words.observation.count(self.size))
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.next_or_mean(size)
    }

    fn shares_unit(&self) -> bool {
        true
    }

    fn board(&self, words: &Words) -> Vec<String> {
        vec![format!("each {} ∼ Normal(μ, σ)", words.observation.one)]
    }

    fn formulas(&self) -> [String; 2] {
        let [size, mean, sd] = [self.size, self.mean, self.sd].map(num);
        [
            format!("y_i | μ, σ ∼ Normal(μ, σ) \\text{{, with }} \\bar{{y}} = {mean} \\text{{ and }} s = {sd}"),
            format!("σ^{{−{size}}} exp(−\\frac{{({size} − 1) {sd}^2 + {size} (μ − {mean})^2}}{{2 σ^2}})"),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        let names = ["mu", "sigma"];
        if let Some(y) = values_as_y(&DEFINITION, settings) {
            return Some(Statements::new("y ~ normal(mu, sigma)", vec![y], &names));
        }
        let average = single("average", settings.number(&MEAN));
        let variance = single("variance", settings.number(&SD).powi(2));
        let size = settings.number(&SIZE);
        // One observation has no variance.
        if size == 1.0 {
            return Some(Statements::new("average ~ normal(mu, sigma)", vec![average], &names));
        }
        let text = "average ~ normal(mu, sigma / sqrt(n))\nvariance ~ gamma((n - 1) / 2, (n - 1) / (2 * sigma^2))";
        Some(Statements::new(text, vec![average, variance, single("n", size)], &names))
    }

    fn code(&self) -> String {
        let [size, mean, squares] = [self.size, self.mean, (self.size - 1.0).max(0.0) * self.sd * self.sd].map(literal);
        format!("-{size} * log(y) - ({squares} + {size} * (x - {mean})**2) / (2 * y**2)")
    }
}

impl Model for UnknownSd {
    fn parameters(&self) -> Vec<Quantity> {
        vec![
            Quantity::new("mean", "μ", "mean", Interval::REAL),
            Quantity::new("sd", "σ", "standard deviation", Interval::POSITIVE),
        ]
    }

    fn data(&self) -> Dataset {
        let squares = (self.size - 1.0).max(0.0) * self.sd * self.sd;
        SufficientStats { size: self.size, total: self.mean * self.size, squares }.into()
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        let row = data.rows[0];
        let sd = if row.size > 1.0 { (row.squares / (row.size - 1.0)).sqrt() } else { 0.0 };
        Rc::new(Self { size: row.size, mean: row.mean(), sd })
    }

    fn edits(&self) -> Vec<Edit> {
        vec![MEAN.set(tidy(self.mean)), SD.set(tidy(self.sd)), SIZE.set(self.size)]
    }

    /// Of the sample mean and, from two observations on, the sample sd.
    fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        let mean = parameters[0];
        let sd = parameters[1];
        let shape = (self.size - 1.0) / 2.0;
        let of_sd = if shape > 0.0 {
            ln_gamma_density(shape, shape, (self.sd / sd).powi(2)) + (2.0 * self.sd / (sd * sd)).ln()
        } else {
            0.0
        };
        if self.size > 0.0 { of_sd + ln_normal_density(self.mean, mean, sd / self.size.sqrt()) } else { 0.0 }
    }

    fn sampling(&self, truth: &[f64], _: usize, size: f64) -> DistRef {
        Rc::new(Normal { mean: truth[0], sd: truth[1].max(1e-100) / size.sqrt() })
    }

    fn simulate_squares(&self, truth: &[f64], size: f64, random: &mut Random) -> f64 {
        truth[1] * truth[1] * chi_squared(size - 1.0, random)
    }

    /// Cochran's theorem: the squares fall into independent χ² parts, within each set and between the two.
    fn split(&self, all: SufficientStats, size: f64, random: &mut Random) -> SufficientStats {
        let rest = all.size - size;
        let z = random.normal();
        let first = chi_squared(size - 1.0, random);
        let others = chi_squared(rest - 1.0, random);
        let variance = all.squares / (z * z + first + others);
        let mean = all.mean() + z * (variance * rest / (size * all.size)).sqrt();
        SufficientStats { size, total: mean * size, squares: variance * first }
    }

    fn posterior(self: Rc<Self>, priors: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
        let size = self.size;
        let mean = self.mean;
        let squares = self.data().rows[0].squares;
        if priors.len() == 2 {
            return integrated::posterior(self, priors, |priors| {
                NormalUnknown::new(priors, size, mean, squares, accuracy.slack())
            });
        }
        let update = |prior: NormalInverseChi2| prior.updated(size, mean, squares, &|at| self.ln_likelihood(at));
        let posterior = NormalInverseChi2::of(&priors[0].stated).and_then(update);
        Ok(Rc::new(posterior.ok_or_else(|| priors[0].slot.key.error(explain(Failure::Infinite)))?))
    }

    fn is_conjugate(&self, priors: &[Prior]) -> bool {
        priors[0].is_joint()
    }

    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        let sd = Some(self.sd * (1.0 - 1.0 / self.size).sqrt()).filter(|&sd| sd > 0.0)?;
        Some(match quantity {
            0 => Estimate { value: self.mean, standard_error: sd / self.size.sqrt() },
            _ => Estimate { value: sd, standard_error: sd / (2.0 * self.size).sqrt() },
        })
    }

    fn procedures(&self, quantity: usize) -> Vec<&'static str> {
        vec!["wald", if quantity == 0 { "t" } else { "exact" }]
    }

    /// From the pivots (ȳ − μ) √n / s ~ t and (n − 1) s² / σ² ~ χ².
    fn confidence(&self, quantity: usize, level: f64) -> Vec<Confidence> {
        let Some(estimate) = self.estimate(quantity) else { return Vec::new() };
        let exact = match quantity {
            0 => {
                let t = closed::student(self.size - 1.0, 0.0, 1.0).quantile(Tail::Upper, (1.0 - level) / 2.0);
                ("t", Interval::around(self.mean, t * self.sd / self.size.sqrt()))
            }
            _ => ("exact", closed::inverse_chi(self.size - 1.0, self.sd).equal_tailed(level)),
        };
        vec![("wald", estimate.wald(level)), exact]
    }

    fn picture(&self, _: &str, _: &Words) -> Option<Picture> {
        Some(Picture::Contours { common_axis: None })
    }
}

impl Solution for NormalUnknown {
    fn joint(&self) -> &Joint {
        &self.joint
    }

    fn predictive(&self, size: f64) -> Integral<Prediction> {
        self.predictive(size)
    }
}

fn chi_squared(df: f64, random: &mut Random) -> f64 {
    if df > 0.0 { 2.0 * random.gamma(df / 2.0) } else { 0.0 }
}
