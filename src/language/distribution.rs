//! The distributions that can stand after `~`.

use crate::dist::{Atom, Beta, Binomial, DistRef, Mixture, Normal, closed};
use crate::math::Interval;
use crate::math::random::Random;
use crate::prior::{FAMILIES, Family};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    Normal,
    Beta,
    Gamma,
    Exponential,
    Uniform,
    Student,
    Cauchy,
    LogNormal,
    Flat,
    Bernoulli,
    Binomial,
    Poisson,
    NegativeBinomial,
    DiscreteUniform,
    /// A prior of no named family, which its statement holds.
    Shaped,
}

const REAL: Interval = Interval::REAL;
const POSITIVE: Interval = Interval::POSITIVE;

struct Entry {
    name: &'static str,
    /// The name and range of each.
    arguments: &'static [(&'static str, Interval)],
    /// The widest that it can have.
    support: Interval,
}

impl Distribution {
    /// Those that have a name.
    pub const ALL: [Self; 14] = [
        Self::Normal,
        Self::Beta,
        Self::Gamma,
        Self::Exponential,
        Self::Uniform,
        Self::Student,
        Self::Cauchy,
        Self::LogNormal,
        Self::Flat,
        Self::Bernoulli,
        Self::Binomial,
        Self::Poisson,
        Self::NegativeBinomial,
        Self::DiscreteUniform,
    ];

    fn entry(self) -> Entry {
        let entry = |name, arguments, support| Entry { name, arguments, support };
        match self {
            Self::Normal => entry("normal", &[("mean", REAL), ("sd", POSITIVE)], REAL),
            Self::Beta => entry("beta", &[("alpha", POSITIVE), ("beta", POSITIVE)], Interval::UNIT),
            Self::Gamma => entry("gamma", &[("shape", POSITIVE), ("rate", POSITIVE)], POSITIVE),
            Self::Exponential => entry("exponential", &[("rate", POSITIVE)], POSITIVE),
            Self::Uniform => entry("uniform", &[("low", REAL), ("high", REAL)], REAL),
            Self::Student => entry("student_t", &[("df", POSITIVE), ("location", REAL), ("scale", POSITIVE)], REAL),
            Self::Cauchy => entry("cauchy", &[("location", REAL), ("scale", POSITIVE)], REAL),
            Self::LogNormal => entry("lognormal", &[("meanlog", REAL), ("sdlog", POSITIVE)], POSITIVE),
            Self::Flat => entry("flat", &[], REAL),
            Self::Bernoulli => entry("bernoulli", &[("p", Interval::UNIT)], Interval::UNIT),
            Self::Binomial => entry("binomial", &[("n", POSITIVE), ("p", Interval::UNIT)], POSITIVE),
            Self::Poisson => entry("poisson", &[("rate", POSITIVE)], POSITIVE),
            Self::NegativeBinomial => entry("neg_binomial", &[("mean", POSITIVE), ("size", POSITIVE)], POSITIVE),
            Self::DiscreteUniform => entry("discrete_uniform", &[("low", REAL), ("high", REAL)], REAL),
            Self::Shaped => entry("shaped", &[], REAL),
        }
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn arguments(self) -> &'static [(&'static str, Interval)] {
        self.entry().arguments
    }

    pub fn support(self) -> Interval {
        self.entry().support
    }

    /// "normal(mean, sd)".
    pub fn signature(self) -> String {
        let names: Vec<&str> = self.arguments().iter().map(|&(name, _)| name).collect();
        if names.is_empty() { self.name().into() } else { format!("{}({})", self.name(), names.join(", ")) }
    }

    /// The family of priors of the same name. Counts have none.
    pub fn family(self) -> Option<&'static Family> {
        FAMILIES.into_iter().find(|family| family.name == self.name())
    }

    pub fn is_whole(self) -> bool {
        matches!(
            self,
            Self::Bernoulli | Self::Binomial | Self::Poisson | Self::NegativeBinomial | Self::DiscreteUniform
        )
    }

    /// Whether these arguments make it one of the improper limits that priors may be.
    pub fn is_improper_limit(self, arguments: &[f64]) -> bool {
        matches!(self, Self::Beta | Self::Gamma) && arguments.contains(&0.0)
    }

    /// Whether an argument is in its range, and neither so large nor so near 0 that the arithmetic would fail.
    fn allows(self, index: usize, value: f64) -> bool {
        let Some(&(_, range)) = self.arguments().get(index) else { return true };
        let is_size = self == Self::NegativeBinomial && index == 1;
        let may_be_zero = range == REAL || (self.is_whole() && !is_size);
        value.abs() < 1e100 && range.contains(value) && (may_be_zero || value > 1e-100)
    }

    /// `None` where it is improper, or the arguments are impossible.
    pub fn dist(self, arguments: &[f64]) -> Option<DistRef> {
        if !arguments.iter().enumerate().all(|(index, &value)| self.allows(index, value)) {
            return None;
        }
        Some(match (self, arguments) {
            (Self::Normal, &[mean, sd]) => Rc::new(Normal { mean, sd }),
            (Self::Beta, &[alpha, beta]) => Rc::new(Beta::new(alpha, beta)),
            (Self::Gamma, &[shape, rate]) => closed::gamma(shape, rate),
            (Self::Exponential, &[rate]) => closed::gamma(1.0, rate),
            (Self::Uniform, &[low, high]) if low < high => closed::uniform(Interval::new(low, high)),
            (Self::Student, &[df, location, scale]) => closed::student(df, location, scale),
            (Self::Cauchy, &[location, scale]) => closed::student(1.0, location, scale),
            (Self::LogNormal, &[mean, sd]) => closed::log_normal(mean, sd),
            (Self::Bernoulli, &[chance]) => Rc::new(Binomial { trials: 1.0, chance }),
            (Self::Binomial, &[trials, chance]) if trials < 1e15 => {
                Rc::new(Binomial { trials: trials.round(), chance })
            }
            (Self::Poisson, &[rate]) => closed::poisson(rate.clamp(1e-300, 1e15)),
            (Self::NegativeBinomial, &[mean, size]) => closed::negative_binomial(mean.clamp(1e-100, 1e15), size, size),
            (Self::DiscreteUniform, &[low, high]) if (0.0..1e5).contains(&(high - low)) => {
                let atoms = (0..=(high - low) as u32).map(|step| Atom { at: low + f64::from(step), ln_mass: 0.0 });
                Rc::new(Mixture::new(Vec::new(), atoms.collect()))
            }
            _ => return None,
        })
    }

    pub fn ln_mass(self, range: Interval, arguments: &[f64]) -> f64 {
        self.dist(arguments).map_or(f64::NAN, |dist| dist.probability(range).ln_inside)
    }

    /// From its part in `range`. NaN where there is no such distribution.
    pub fn draw(self, range: Interval, arguments: &[f64], random: &mut Random) -> f64 {
        match (self, arguments) {
            (Self::Flat, _) if range.is_finite() => range.at(random.uniform()),
            (Self::Flat, _) => f64::NAN,
            (Self::DiscreteUniform, &[low, high]) => (low + (high - low + 1.0) * random.uniform()).floor(),
            // The search for a quantile is slow, and past this the count is normal to the eye.
            (Self::Poisson, &[rate]) if rate > 300.0 => (rate + rate.sqrt() * random.normal()).round(),
            (Self::NegativeBinomial, &[mean, size]) if size > 0.0 => {
                let rate = mean * random.gamma(size) / size;
                Self::Poisson.draw(range, &[rate], random)
            }
            _ => self.dist(arguments).map_or(f64::NAN, |dist| dist.draw_within(range, random)),
        }
    }
}
