//! The view and its own choice of figure, as one value.

use super::{Scenario, keys};
use crate::key::{Key, Kind};
use crate::mcmc::Sampler;
use crate::model::{Entry, Observations};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Update,
    Product,
    Elimination,
    Panels,
    Future,
    Check,

    Steps,
    Sizes,
    Trace,
    Normal,
    Factor,
    Trial,
    Estimate,
    Range,
    Point,

    Priors,
    Models,
    Frequentist,
    Repeated,
    Sampling,
    Grid,
    Quadrature,
    Laplace,
    MonteCarlo,
    Chains(Sampler),
    Methods,
    Nuts,
}

impl Mode {
    /// Whether it shows the data as they stood after `step` of them.
    pub fn is_sequential(self) -> bool {
        matches!(self, Self::Steps | Self::Trace | Self::Factor)
    }

    pub fn has_bayes_factor(self) -> bool {
        matches!(self, Self::Point | Self::Range | Self::Factor)
    }

    /// Whether it shows the data grown or shrunk to `amount`.
    pub fn is_rescalable(self) -> bool {
        matches!(self, Self::Normal | Self::Priors | Self::Frequentist | Self::Sampling)
    }
}

impl Scenario {
    /// The options of a choice that suit the model. The first stands in for any other.
    pub fn offered(&self, key: &Key) -> Vec<(&'static str, &'static str)> {
        let model = &self.model;
        if *key == keys::PICTURE {
            // Data change nothing in a diagram.
            let suits = |name: &&str| *name != "diagram" || !self.is(&keys::VIEW, "learn");
            return model.pictures().into_iter().filter(suits).map(|name| (name, key.label_of(name))).collect();
        }
        let suits = |option: &(&str, &str)| match (key.name, option.0) {
            ("view", "decide" | "compare") | ("learn", "sizes" | "trace" | "normal" | "factor") => {
                !self.quantity().is_nominal
            }
            ("view", "compute") => !matches!(self.definition.entry, Entry::Hypotheses | Entry::Categories),
            ("learn", "trial") => self.definition.compares_groups(),
            // Its figure is of the draws that the model's own solver makes.
            ("method", "nuts") => model.is_slow(),
            ("decide", "point") => self.can_fix_focus() || model.may_have_density(self.focus),
            ("check", "coverage") => self.kind_of_observations() != Observations::YesOrNo,
            // It tests one total of the data.
            ("update", "elimination") => self.has_one_unknown() && model.factor(self.focus).is_some(),
            ("watch", "walk") => self.chosen(&keys::METHOD) != "nuts",
            ("update", "product" | "panels")
            | ("method", "grid" | "quadrature" | "laplace" | "monte-carlo" | "all") => self.has_one_unknown(),
            ("procedure", name) => name == "credible" || model.procedures(self.focus).contains(&name),
            ("statistic", name) => self.suits_statistic(name),
            _ => true,
        };
        key.options().iter().copied().filter(suits).collect()
    }

    /// A key that is no choice takes any value.
    pub fn offers(&self, key: &Key, option: &str) -> bool {
        !matches!(key.kind, Kind::Choice(_)) || self.offered(key).iter().any(|(name, _)| *name == option)
    }

    /// Whether the quantity in question is an unknown of one number with a prior of its own, which a null can replace.
    pub fn can_fix_focus(&self) -> bool {
        self.prior_on(self.focus).is_some_and(|named| named.quantities.len() == 1 && !named.prior.is_joint())
    }

    /// What each value is, where the data are one list.
    fn kind_of_list(&self) -> Option<Observations> {
        self.definition.values_key().map(|key| Observations::allowed_by(key.rule()))
    }

    pub fn kind_of_observations(&self) -> Observations {
        self.model.kind_of_observations().or(self.kind_of_list()).unwrap_or(Observations::Measurements)
    }

    /// Whether an option of `statistic` can tell anything of the outcomes.
    fn suits_statistic(&self, name: &str) -> bool {
        let of_rows = self.model.kind_of_observations();
        let kind = self.kind_of_observations();
        match name {
            "smallest" | "largest" | "sd" => kind != Observations::YesOrNo,
            "zeros" => kind == Observations::Counts,
            "own" => !self.text_of(&keys::TEST).is_empty(),
            "outlier" | "funnel" => of_rows.is_some() && kind != Observations::YesOrNo,
            "pattern" => of_rows.is_some(),
            // A list of trials is in the order that they came in. The rows of a table are in none.
            "switches" => self.kind_of_list() == Some(Observations::YesOrNo),
            _ => true,
        }
    }

    /// The option of a choice that is in effect.
    pub fn chosen(&self, key: &Key) -> &'static str {
        self.option_among(key, &self.offered(key))
    }

    pub fn is_simulated(&self) -> bool {
        self.is(&keys::SOURCE, "simulated")
    }

    /// Whether Update is held at this stage, so that nothing may give away what comes after it.
    pub fn is_withholding(&self, stage: &str) -> bool {
        self.is(&keys::STAGE, stage) && self.mode() == Mode::Update
    }

    /// Whether Update has yet to reveal the posterior.
    pub fn is_unrevealed(&self) -> bool {
        self.is_withholding("prior") || self.is_withholding("data")
    }

    /// The value that a scatter plot marks, and its name.
    pub fn marked(&self) -> Option<(f64, String)> {
        let labels = self.labels(&keys::MARK)?;
        let value = crate::text::read::plain(labels.first()?).ok().filter(|value| value.abs() < 1e100)?;
        Some((value, labels[1..].join(", ")))
    }

    pub fn shows(&self, layer: &str) -> bool {
        !self.includes(&keys::HIDE, layer)
    }

    pub fn mode(&self) -> Mode {
        match self.chosen(&keys::VIEW) {
            "predict" if self.is(&keys::PREDICT, "check") => Mode::Check,
            "predict" => Mode::Future,
            "learn" => match self.chosen(&keys::LEARN) {
                "sizes" => Mode::Sizes,
                "trace" => Mode::Trace,
                "normal" => Mode::Normal,
                "factor" => Mode::Factor,
                "trial" => Mode::Trial,
                _ => Mode::Steps,
            },
            "decide" => match self.chosen(&keys::DECIDE) {
                "range" => Mode::Range,
                "point" => Mode::Point,
                _ => Mode::Estimate,
            },
            "compare" => match self.chosen(&keys::COMPARE) {
                "models" => Mode::Models,
                "frequentist" => Mode::Frequentist,
                "repeated" => Mode::Repeated,
                "sampling" => Mode::Sampling,
                _ => Mode::Priors,
            },
            "compute" => match self.chosen(&keys::METHOD) {
                "nuts" => Mode::Nuts,
                "grid" => Mode::Grid,
                "quadrature" => Mode::Quadrature,
                "laplace" => Mode::Laplace,
                "monte-carlo" => Mode::MonteCarlo,
                "gibbs" => Mode::Chains(Sampler::Gibbs),
                "hmc" => Mode::Chains(Sampler::Hamiltonian),
                "all" => Mode::Methods,
                _ => Mode::Chains(Sampler::Metropolis),
            },
            _ => match self.chosen(&keys::UPDATE) {
                // The others show the posterior at once, so none can be revealed in stages.
                _ if !self.is(&keys::STAGE, "posterior") => Mode::Update,
                "product" => Mode::Product,
                "elimination" => Mode::Elimination,
                "panels" => Mode::Panels,
                _ => Mode::Update,
            },
        }
    }
}
