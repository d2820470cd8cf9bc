//! Measurements with an unknown mean μ and an unknown sd σ. The normal–inverse-χ² family is conjugate.

use super::*;
use crate::dist::{Normal, closed};
use crate::key::{Key, Kind};
use crate::math::mean;
use crate::math::special::{ln_gamma_density, ln_normal_density};
use crate::prior::{NORMAL_INVERSE_CHI2, REFERENCE};
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::write::{count_of, resolved, resolved_brief};

static SIZE: Key = Key::new("n", "Observations", Kind::Number(Rule::COUNT), "8");
static MEAN: Key = Key::new("mean", "Sample mean", Kind::Number(Rule::PLACE), "3");
static SD: Key = Key::new("sd", "Sample sd", Kind::Number(Rule::AMOUNT), "2");
static PARAMETER: Key = Key::new("parameter", "About", Kind::Choice(&[("mean", "The mean"), ("sd", "The sd")]), "mean");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "normal-unknown",
    label: "Mean and sd",
    priors: &[PriorSlot {
        key: &Key::new("prior", "Prior", Kind::Prior, "reference"),
        range: Interval::REAL,
        usual: &NORMAL_INVERSE_CHI2,
    }],
    parameter: Some(&PARAMETER),
    constants: &[],
    summaries: &[&MEAN, &SD, &SIZE],
    part_of_whole: None,
    values: Some(Values {
        key: &normal::VALUES,
        summarise: |values| {
            let (mean, size) = (mean(values), values.len() as f64);
            let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
            vec![mean, (squares / (size - 1.0).max(1.0)).sqrt() + 0.0, size]
        },
    }),
    future: &[&normal::FUTURE],
    columns: normal::COLUMNS,
    gather: |_| Vec::new(),
    build: |settings| {
        let [size, mean, sd] = [&SIZE, &MEAN, &SD].map(|key| settings.number(key));
        if sd > 0.0 {
            Rule::SCALE.check("An sd other than 0", sd).map_err(|message| SD.error(message))?;
        }
        Ok(Rc::new(UnknownSd { size, mean, sd, focus: usize::from(settings.is(&PARAMETER, "sd")) }))
    },
};

const AXES: [Parameter; 2] =
    [Parameter::new("μ", "mean", Interval::REAL), Parameter::new("σ", "standard deviation", Interval::POSITIVE)];

struct UnknownSd {
    size: f64,
    mean: f64,
    sd: f64,
    focus: usize,
}

/// μ | σ is Normal(mean, σ / √kappa), and df · sd² / σ² is χ² with `df` degrees of freedom.
#[derive(Clone, Copy)]
struct Marginal {
    mean: f64,
    kappa: f64,
    df: f64,
    sd: f64,
}

impl Marginal {
    /// The reference prior is the limit with a kappa of 0 and a df of −1.
    fn of(form: &Prior) -> Option<Self> {
        let [mean, kappa, df, sd] =
            form.of(&NORMAL_INVERSE_CHI2).or(form.of(&REFERENCE).map(|[]| [0.0, 0.0, -1.0, 0.0]))?;
        Some(Self { mean, kappa, df, sd })
    }

    fn plane(self) -> Plane {
        let sds = closed::inverse_chi(self.df, self.sd);
        let marginals = [closed::student(self.df, self.mean, self.sd / self.kappa.sqrt()), sds.clone()];
        let ln_density = move |mean, sd: f64| {
            (sds.ln_density(sd) + ln_normal_density(mean, self.mean, sd / self.kappa.sqrt())).max(f64::NEG_INFINITY)
        };
        let conditional = move |index, other: f64| -> Option<DistRef> {
            let squares = self.df * self.sd * self.sd + self.kappa * (other - self.mean).powi(2);
            Some(match index {
                0 => Rc::new(Normal { mean: self.mean, sd: other / self.kappa.sqrt() }),
                _ => closed::inverse_chi(self.df + 1.0, (squares / (self.df + 1.0)).sqrt()),
            })
        };
        Plane { axes: AXES, marginals, ln_density: Rc::new(ln_density), conditional: Rc::new(conditional) }
    }
}

impl Predictive for Marginal {
    fn predictive(&self, size: f64) -> Result<DistRef, String> {
        Ok(closed::student(self.df, self.mean, self.sd * (1.0 / size + 1.0 / self.kappa).sqrt()))
    }

    fn drawn(&self, size: f64, random: &mut Random) -> DistRef {
        let sd = closed::inverse_chi(self.df, self.sd).draw(random);
        Rc::new(Normal { mean: self.mean + random.normal() * sd / self.kappa.sqrt(), sd: sd / size.sqrt() })
    }

    fn plug_in(&self, size: f64) -> (String, DistRef) {
        let words = format!("μ = {}, σ = {}", resolved(self.mean, self.sd), resolved(self.sd, self.sd));
        (words, Rc::new(Normal { mean: self.mean, sd: self.sd / size.sqrt() }))
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        let variance = (self.df > 2.0).then(|| self.sd * self.sd * self.df / (self.df - 2.0))?;
        Some(VarianceSplit { sampling: variance / size, parameter: variance / self.kappa })
    }
}

impl UnknownSd {
    /// Of the sample mean and, from two observations on, the sample sd.
    fn ln_likelihood(&self, mean: f64, sd: f64) -> f64 {
        let shape = (self.size - 1.0) / 2.0;
        let of_sd = if shape > 0.0 {
            ln_gamma_density(shape, shape, (self.sd / sd).powi(2)) + (2.0 * self.sd / (sd * sd)).ln()
        } else {
            0.0
        };
        if self.has_data() { of_sd + ln_normal_density(self.mean, mean, sd / self.size.sqrt()) } else { 0.0 }
    }
}

impl Model for UnknownSd {
    fn parameter(&self) -> Parameter {
        AXES[self.focus].clone()
    }

    fn has_data(&self) -> bool {
        self.size > 0.0
    }

    fn data_in_words(&self) -> String {
        let [mean, sd] = [self.mean, self.sd].map(|value| resolved_brief(value, self.sd / 10.0 / self.size.sqrt()));
        format!("{} with mean {mean} and sd {sd}", count_of(self.size, "observation", "observations"))
    }

    fn outcome_in_words(&self, size: f64) -> String {
        normal::averaged_in_words(size, "observation")
    }

    fn formulas(&self) -> [String; 2] {
        let [size, mean, sd] = [self.size, self.mean, self.sd].map(num);
        [
            format!("y_i | μ, σ ∼ Normal(μ, σ) \\text{{, with }} \\bar{{y}} = {mean} \\text{{ and }} s = {sd}"),
            format!("σ^{{−{size}}} exp(−\\frac{{({size} − 1) {sd}^2 + {size} (μ − {mean})^2}}{{2 σ^2}})"),
        ]
    }

    fn code(&self) -> String {
        let [size, mean, squares] = [self.size, self.mean, (self.size - 1.0).max(0.0) * self.sd * self.sd].map(literal);
        format!("-{size} * log(y) - ({squares} + {size} * (x - {mean})**2) / (2 * y**2)")
    }

    fn unknowns(self: Rc<Self>) -> Unknowns {
        Unknowns::Pair(self)
    }
}

impl Pair for UnknownSd {
    fn focus(&self) -> usize {
        self.focus
    }

    fn update(&self, prior: &Prior) -> Option<(Prior, Option<f64>)> {
        let before = Marginal::of(prior)?;
        let (kappa, df, gap) = (before.kappa + self.size, before.df + self.size, self.mean - before.mean);
        let squares = before.df * before.sd * before.sd
            + (self.size - 1.0).max(0.0) * self.sd * self.sd
            + before.kappa * self.size / kappa * gap * gap;
        let mean = if before.kappa < self.size {
            self.mean - gap * before.kappa / kappa
        } else {
            before.mean + gap * self.size / kappa
        };
        let after = (df > 0.0 && squares > 0.0).then(|| Marginal { mean, kappa, df, sd: (squares / df).sqrt() })?;
        // Bayes' rule solved for the evidence, at the middle of the posterior.
        let density = |belief: Marginal| (belief.plane().ln_density)(after.mean, after.sd);
        let ln_evidence =
            (before.kappa > 0.0).then(|| self.ln_likelihood(after.mean, after.sd) + (density(before) - density(after)));
        Some((
            Prior::named(&NORMAL_INVERSE_CHI2, &[mean, kappa, df, after.sd]),
            ln_evidence.filter(|ln| ln.is_finite()),
        ))
    }

    fn belief(&self, form: &Prior) -> Option<(Plane, Rc<dyn Predictive>)> {
        let belief = Marginal::of(form).filter(|belief| belief.kappa > 0.0)?;
        Some((belief.plane(), Rc::new(belief)))
    }
}
