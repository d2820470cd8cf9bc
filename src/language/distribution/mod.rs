//! The distributions that can stand after `~`.
//!
//! The solvers know the first fourteen by name. Any other is a `Listed`, with a file of its own and a line in `ALL`.

mod beta_binomial;
mod categorical;
mod double_exponential;
mod halves;
mod hypergeometric;
mod inv_gamma;
mod listed;
mod ordered_logistic;
mod weibull;

pub use listed::Listed;

use crate::dist::{Atom, Beta, Binomial, Cut, DistRef, Mixture, Normal, closed};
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
    /// Of two columns or unknowns. It becomes two normals before anything is worked out.
    Binormal,
    Listed(&'static Listed),
    /// Its arguments are those of the other, and then the two ends.
    Truncated(&'static Self),
    /// Its arguments are those of the other, and then 1 where a value is only known to be exceeded.
    Censored(&'static Self),
    /// A prior of no named family, which its statement holds.
    Shaped,
}

const REAL: Interval = Interval::REAL;
const POSITIVE: Interval = Interval::POSITIVE;

const BINORMAL: &[(&str, Interval)] = &[
    ("mean1", REAL),
    ("mean2", REAL),
    ("sd1", POSITIVE),
    ("sd2", POSITIVE),
    ("correlation", Interval::new(-1.0, 1.0)),
];

struct Entry {
    name: &'static str,
    /// The name and range of each.
    arguments: &'static [(&'static str, Interval)],
    /// The widest that it can have.
    support: Interval,
}

impl Distribution {
    /// Those that have a name.
    pub const ALL: &[Self] = &[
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
        Self::Binormal,
        Self::Listed(&halves::HALF_NORMAL),
        Self::Listed(&halves::HALF_CAUCHY),
        Self::Listed(&weibull::WEIBULL),
        Self::Listed(&inv_gamma::INV_GAMMA),
        Self::Listed(&double_exponential::DOUBLE_EXPONENTIAL),
        Self::Listed(&beta_binomial::BETA_BINOMIAL),
        Self::Listed(&hypergeometric::HYPERGEOMETRIC),
        Self::Listed(&categorical::CATEGORICAL),
        Self::CATEGORICAL_LOGIT,
        Self::ORDERED_LOGISTIC,
    ];
    pub const CATEGORICAL_LOGIT: Self = Self::Listed(&categorical::CATEGORICAL_LOGIT);
    pub const ORDERED_LOGISTIC: Self = Self::Listed(&ordered_logistic::ORDERED_LOGISTIC);
    pub const MOST_CATEGORIES: usize = 20;

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|distribution| distribution.name().eq_ignore_ascii_case(name))
    }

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
            Self::Binormal => entry("binormal", BINORMAL, REAL),
            Self::Listed(listed) => entry(listed.name, listed.arguments, listed.support),
            Self::Truncated(inner) => entry("truncated", &[("low", REAL), ("high", REAL)], inner.support()),
            Self::Censored(inner) => entry("censored", &[("beyond", Interval::UNIT)], inner.support()),
            Self::Shaped => entry("shaped", &[], REAL),
        }
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The distribution that it cuts or censors.
    pub fn inner(self) -> Option<Self> {
        if let Self::Truncated(inner) | Self::Censored(inner) = self { Some(*inner) } else { None }
    }

    /// Whether its values are the numbers of categories, from 1. Its last argument then repeats as they need.
    pub fn is_of_categories(self) -> bool {
        matches!(self, Self::Listed(listed) if listed.is_of_categories)
    }

    /// The name and range of one argument.
    pub fn argument(self, index: usize) -> Option<(&'static str, Interval)> {
        let own = self.entry().arguments;
        let before = self.inner().map_or(&[][..], |inner| inner.entry().arguments);
        let repeated = own.last().filter(|_| self.is_of_categories());
        before.iter().chain(own).nth(index).or(repeated).copied()
    }

    /// The fewest that it takes.
    pub fn arguments(self) -> Vec<(&'static str, Interval)> {
        let before = self.inner().map_or(&[][..], |inner| inner.entry().arguments);
        [before, self.entry().arguments].concat()
    }

    /// Whether an argument must be a whole number.
    pub fn takes_count(self, index: usize) -> bool {
        match self {
            Self::DiscreteUniform => true,
            Self::Binomial => index == 0,
            Self::Listed(listed) => index < listed.counts,
            Self::Truncated(inner) => index < inner.arguments().len() && inner.takes_count(index),
            Self::Censored(inner) => index >= inner.arguments().len() || inner.takes_count(index),
            _ => false,
        }
    }

    /// Whether its first argument is a number of trials, which no value can exceed.
    pub fn counts_trials(self) -> bool {
        matches!(self, Self::Binomial | Self::Listed(_)) && self.takes_count(0)
    }

    /// Whether an argument that cannot be negative can be 0.
    pub fn takes_zero(self, index: usize) -> bool {
        match self {
            Self::NegativeBinomial => index == 0,
            Self::Listed(listed) => listed.is_of_categories || index < listed.counts,
            _ => self.inner().map_or(self.is_whole(), |inner| inner.takes_zero(index)),
        }
    }

    /// Whether its density at an end of its support can be infinite, or has no value.
    pub fn excludes_its_ends(self) -> bool {
        match self {
            Self::Listed(listed) => listed.excludes_zero,
            _ => matches!(self, Self::Beta | Self::Gamma | Self::LogNormal),
        }
    }

    /// Narrower than `support`, where the arguments set its ends.
    pub fn support_at(self, arguments: &[f64]) -> Interval {
        match self {
            Self::Binomial => Interval::new(0.0, arguments[0]),
            Self::Listed(_) | Self::Truncated(_) => self.dist(arguments).map_or(self.support(), |dist| dist.support()),
            _ => self.support(),
        }
    }

    pub fn support(self) -> Interval {
        self.entry().support
    }

    /// "normal(mean, sd)".
    pub fn signature(self) -> String {
        let mut names: Vec<&str> = self.arguments().iter().map(|&(name, _)| name).collect();
        if self.is_of_categories() && self != Self::ORDERED_LOGISTIC {
            names.push("…");
        }
        if names.is_empty() { self.name().into() } else { format!("{}({})", self.name(), names.join(", ")) }
    }

    /// The family of priors of the same name. Counts have none.
    pub fn family(self) -> Option<&'static Family> {
        FAMILIES.into_iter().find(|family| family.name == self.name())
    }

    pub fn is_whole(self) -> bool {
        match self {
            Self::Bernoulli | Self::Binomial | Self::Poisson | Self::NegativeBinomial | Self::DiscreteUniform => true,
            Self::Listed(listed) => listed.is_whole,
            _ => self.inner().is_some_and(Self::is_whole),
        }
    }

    /// Whether these arguments make it one of the improper limits that priors may be.
    pub fn is_improper_limit(self, arguments: &[f64]) -> bool {
        matches!(self, Self::Beta | Self::Gamma) && arguments.contains(&0.0)
    }

    /// Whether an argument is in its range, and neither so large nor so near 0 that the arithmetic would fail.
    fn allows(self, index: usize, value: f64) -> bool {
        let Some((_, range)) = self.argument(index) else { return true };
        let may_be_zero = range == REAL || self.takes_zero(index);
        value.abs() < 1e100 && range.contains(value) && (may_be_zero || value > 1e-100)
    }

    /// `None` where it is improper, or the arguments are impossible.
    pub fn dist(self, arguments: &[f64]) -> Option<DistRef> {
        match (self, arguments) {
            (Self::Truncated(inner), [own @ .., low, high]) => {
                return Cut::of(inner.dist(own)?, Interval::new(*low, *high));
            }
            // A new value is not censored.
            (Self::Censored(inner), [own @ .., _]) => return inner.dist(own),
            _ => {}
        }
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
            (Self::Listed(listed), _) => (listed.dist)(arguments)?,
            _ => return None,
        })
    }

    /// NaN where it is so small that a log density would have no digits left once this was taken from it.
    pub fn ln_mass(self, range: Interval, arguments: &[f64]) -> f64 {
        const LEAST: f64 = -1e10;
        let ln_mass = self.dist(arguments).map(|dist| dist.probability(range).ln_inside);
        ln_mass.filter(|&ln_mass| ln_mass > LEAST || ln_mass.is_infinite()).unwrap_or(f64::NAN)
    }

    /// From its part in `range`. NaN where there is no such distribution.
    pub fn draw(self, range: Interval, arguments: &[f64], random: &mut Random) -> f64 {
        match (self, arguments) {
            (Self::Flat, _) if range.is_finite() => range.at(random.uniform()),
            (Self::Flat, _) => f64::NAN,
            (Self::Censored(inner), [own @ .., _]) => inner.draw(range, own, random),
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
