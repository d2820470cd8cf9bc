//! The conjugate distribution of a normal mean and sd (Gelman and others, Bayesian Data Analysis, §3.3).

use crate::dist::{DistRef, Normal, closed};
use crate::error::Result;
use crate::math::Interval;
use crate::math::random::Random;
use crate::math::special::ln_normal_density;
use crate::mcmc::Target;
use crate::model::{Marginal, PlugIn, Posterior, VarianceSplit};
use crate::prior::{NORMAL_INVERSE_CHI2, Prior, REFERENCE};
use crate::text::write::resolved;
use std::rc::Rc;

/// μ | σ ~ Normal(mean, σ / √kappa), and df · sd² / σ² ~ χ²(df).
#[derive(Clone, Copy)]
pub struct NormalInverseChi2 {
    mean: f64,
    kappa: f64,
    df: f64,
    sd: f64,
    ln_evidence: Option<f64>,
}

impl NormalInverseChi2 {
    /// The reference prior is the limit with a kappa of 0 and a df of −1.
    pub fn of(form: &Prior) -> Option<Self> {
        let [mean, kappa, df, sd] =
            form.of(&NORMAL_INVERSE_CHI2).or(form.of(&REFERENCE).map(|[]| [0.0, 0.0, -1.0, 0.0]))?;
        Some(Self { mean, kappa, df, sd, ln_evidence: None })
    }

    /// After `size` observations with this mean and sum of squares. `None` where that is improper.
    pub fn updated(self, size: f64, mean: f64, squares: f64, ln_likelihood: &dyn Fn(&[f64]) -> f64) -> Option<Self> {
        let kappa = self.kappa + size;
        let df = self.df + size;
        let gap = mean - self.mean;
        let squares = self.df * self.sd * self.sd + squares + self.kappa * size / kappa * gap * gap;
        // Stepping from the heavier end keeps the digits of a mean that is huge beside its sd.
        let mean = if self.kappa < size { mean - gap * self.kappa / kappa } else { self.mean + gap * size / kappa };
        let after = (df > 0.0 && squares > 0.0).then(|| Self { mean, kappa, df, sd: (squares / df).sqrt(), ..self })?;
        // p(y) = p(y | θ) p(θ) / p(θ | y), at the middle of the posterior.
        let at = [after.mean, after.sd];
        let ln_evidence =
            (self.kappa > 0.0).then(|| ln_likelihood(&at) + (self.ln_density(&at) - after.ln_density(&at)));
        Some(Self { ln_evidence: ln_evidence.filter(|ln| ln.is_finite()), ..after })
    }

    fn sds(&self) -> DistRef {
        closed::inverse_chi(self.df, self.sd)
    }
}

impl Posterior for NormalInverseChi2 {
    fn marginal(&self, quantity: usize) -> Result<Marginal> {
        let means = || closed::student(self.df, self.mean, self.sd / self.kappa.sqrt());
        Ok(Marginal::nameless(if quantity == 0 { means() } else { self.sds() }))
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        let sd = self.sds().draw(random);
        vec![self.mean + random.normal() * sd / self.kappa.sqrt(), sd]
    }

    fn ln_evidence(&self) -> Option<f64> {
        self.ln_evidence
    }

    fn target(&self, _: bool) -> Option<Rc<dyn Target>> {
        Some(Rc::new(*self))
    }

    fn predictive(&self, size: f64) -> Result<DistRef> {
        Ok(closed::student(self.df, self.mean, self.sd * (1.0 / size + 1.0 / self.kappa).sqrt()))
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        let variance = (self.df > 2.0).then(|| self.sd * self.sd * self.df / (self.df - 2.0))?;
        Some(VarianceSplit { sampling: variance / size, parameter: variance / self.kappa })
    }

    fn plug_in(&self, size: f64) -> Option<PlugIn> {
        let assumed = vec![(0, resolved(self.mean, self.sd)), (1, resolved(self.sd, self.sd))];
        Some(PlugIn { assumed, outcome: Rc::new(Normal { mean: self.mean, sd: self.sd / size.sqrt() }) })
    }

    fn as_priors(&self) -> Option<Vec<Prior>> {
        Some(vec![Prior::named(&NORMAL_INVERSE_CHI2, &[self.mean, self.kappa, self.df, self.sd])])
    }
}

impl Target for NormalInverseChi2 {
    fn ranges(&self) -> Vec<Interval> {
        vec![Interval::REAL, Interval::POSITIVE]
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        let of_mean = ln_normal_density(x[0], self.mean, x[1] / self.kappa.sqrt());
        (self.sds().ln_density(x[1]) + of_mean).max(f64::NEG_INFINITY)
    }

    fn conditional(&self, index: usize, x: &[f64]) -> Option<DistRef> {
        let squares = self.df * self.sd * self.sd + self.kappa * (x[0] - self.mean).powi(2);
        Some(match index {
            0 => Rc::new(Normal { mean: self.mean, sd: x[1] / self.kappa.sqrt() }),
            _ => closed::inverse_chi(self.df + 1.0, (squares / (self.df + 1.0)).sqrt()),
        })
    }
}
