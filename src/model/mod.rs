//! `Model`: a likelihood with named parameters, and the data that it is fitted to.

mod dataset;
mod definition;
mod described;
mod design;
mod display;
mod estimate;
mod marginal;
mod menu;
mod posterior;
mod priors;
mod simulation;
mod solver;
mod statements;
mod t_test;
pub mod text;

pub mod words;

pub use dataset::{Dataset, SufficientStats};
pub use definition::*;
pub use described::{Described, WorkingStep};
pub use design::{Design, LikeRow, Observations, Original, Outcome, Predictor, RowGroup};
pub use display::*;
pub use estimate::{Confidence, Estimate};
pub use marginal::{Marginal, ResolvedPrior};
pub use menu::hypotheses::Hypotheses;
pub use menu::{MODELS, ORDER, UNLISTED, VARYING, custom, hypotheses, multinomial};
pub use posterior::{Accuracy, Method, PlugIn, Posterior, PosteriorRef, VarianceSplit};
pub use priors::{CountArgument, NamedPrior, PriorPlace};
pub use simulation::{Amount, Arrival, Simulation};
pub use solver::one_parameter::{OneParameter, Weights};
pub use statements::Statements;
pub use t_test::TTest;
pub use words::{Noun, NounSlot, Words, in_unit};

use crate::dist::DistRef;
use crate::error::Result;
use crate::key::{Edit, Key, Settings};
use crate::language::Graph;
use crate::language::fit::{Fit, Recent};
use crate::math::Interval;
use crate::math::random::Random;
use crate::prior::Prior;
use crate::progress::Progress;
use std::pin::Pin;
use std::rc::Rc;
use text::{Text, WeakPriors};

/// A prior that gives less than this to where the data point is in conflict with them.
pub const LEAST_EXPECTED: f64 = 0.01;

/// A parameter, or something that follows from the parameters.
#[derive(Clone, Debug)]
pub struct Quantity {
    /// What the `parameter` key calls it.
    pub key: String,
    pub symbol: String,
    pub name: String,
    /// Whether the name is in the author's words.
    pub is_named: bool,
    pub unit: String,
    pub range: Interval,
    /// Whether its values stand for names, and so have no mean, interval or order.
    pub is_nominal: bool,
    pub sides: Option<Sides>,
}

/// Of a contrast: the value that stands for no difference, and as a clause what lying above it and below it means.
#[derive(Clone, Debug)]
pub struct Sides {
    pub even: f64,
    pub above: String,
    pub below: String,
}

impl Sides {
    /// For `measure` in the second of two things against the first.
    pub fn of_pair(even: f64, measure: &str, [first, second]: [&str; 2]) -> Self {
        let claim = |way: &str| format!("{measure} is {way} for {second} than for {first}");
        Self { even, above: claim("higher"), below: claim("lower") }
    }
}

impl Quantity {
    pub fn new(key: &str, symbol: &str, name: &str, range: Interval) -> Self {
        Self {
            key: key.into(),
            symbol: symbol.into(),
            name: name.into(),
            is_named: false,
            unit: String::new(),
            range,
            is_nominal: false,
            sides: None,
        }
    }

    /// "θ, chance of success".
    pub fn label(&self) -> String {
        let named = if self.name.is_empty() { self.symbol.clone() } else { format!("{}, {}", self.symbol, self.name) };
        if self.unit.is_empty() { named } else { format!("{named} ({})", self.unit) }
    }

    /// Whether it is one thing over another, so that 2 and 1/2 are equally far from 1.
    pub fn is_ratio(&self) -> bool {
        self.sides.as_ref().is_some_and(|sides| sides.even == 1.0)
    }
}

pub type Solving<'a> = Pin<Box<dyn Future<Output = Result<Rc<Fit>>> + 'a>>;

/// Works on a model's log density, where it has no closed form. That takes long enough to need pauses.
pub trait Solver {
    /// A sampler offers `progress` its draws so far.
    fn solve<'a>(&'a self, accuracy: Accuracy, recent: &'a Recent, progress: &'a Progress) -> Solving<'a>;
    /// To be watched, whether or not there is a better way.
    fn solve_by_nuts<'a>(&'a self, accuracy: Accuracy, progress: &'a Progress) -> Solving<'a>;
    fn posterior_of(&self, fit: Rc<Fit>) -> PosteriorRef;
    /// The log density that it works on.
    fn graph(&self) -> &Rc<Graph>;
    /// Whether a rough posterior, and the model's own picture of it, are known to fit in a frame.
    fn follows_a_drag(&self) -> bool;
    /// The place of a quantity whose prior the data disagree with.
    fn disputed(&self, fit: &Fit) -> Option<usize>;
    /// A sentence, where the quantity has no MLE whatever the outcomes are.
    fn why_no_estimate(&self, quantity: usize, symbol: &str) -> Option<String>;
}

pub type ModelRef = Rc<dyn Model>;

/// A quantity is known by its place in `quantities`, and `truth` is a value for each of them.
pub trait Model: Described {
    /// The unknowns that have priors.
    fn parameters(&self) -> Vec<Quantity>;

    /// The parameters, and then what follows from them.
    fn quantities(&self) -> Vec<Quantity> {
        self.parameters()
    }

    /// The quantity that is the only unknown, where that can take any prior. Its likelihood is then a curve.
    fn only_unknown(&self) -> Option<usize> {
        None
    }

    /// The quantities that one is made from, with itself.
    fn behind(&self, quantity: usize) -> Vec<usize> {
        let parameters = 0..self.parameters().len();
        if parameters.contains(&quantity) { vec![quantity] } else { parameters.chain([quantity]).collect() }
    }

    /// Whether a quantity's posterior may be known without draws, which give no density at one exact value.
    fn may_have_density(&self, _quantity: usize) -> bool {
        true
    }

    /// The quantities whose true values settle all the others, or else their distribution.
    fn unknowns(&self) -> Vec<usize> {
        (0..self.parameters().len()).collect()
    }

    /// All the quantities, given the `unknowns` and no data. Those that are latent are drawn.
    fn complete(&self, parameters: &[f64], _random: &mut Random) -> Vec<f64> {
        parameters.to_vec()
    }

    fn data(&self) -> Dataset;
    /// The same model and design, with other outcomes. One that keeps its observations takes as many of the first.
    fn with_data(&self, data: &Dataset) -> ModelRef;

    /// The same pattern of data, counting as another amount, so that the MLE stays where it is.
    fn resized(&self, size: f64) -> Result<ModelRef> {
        Ok(self.with_data(&self.data().resized(size)))
    }

    /// New data, were `truth` true.
    fn simulate(&self, truth: &[f64], amount: Amount, random: &mut Random) -> Result<Simulation> {
        Ok(Simulation::by_row(self, truth, amount, random))
    }

    /// The edits that give a scenario these data.
    fn edits(&self) -> Vec<Edit> {
        Vec::new()
    }

    /// ln of the probability, or density, of the data, constants included.
    fn ln_likelihood(&self, parameters: &[f64]) -> f64;

    /// The distribution of the outcome of `size` observations in one row: their total if counts, and else their mean.
    fn sampling(&self, truth: &[f64], row: usize, size: f64) -> DistRef;
    /// The same for the observations that are to be predicted.
    fn future_sampling(&self, truth: &[f64], size: f64) -> DistRef {
        self.sampling(truth, 0, size)
    }

    /// A draw of the sum of squares within `size` observations, where the model reads it.
    fn simulate_squares(&self, _truth: &[f64], _size: f64, _random: &mut Random) -> f64 {
        0.0
    }

    /// A draw of the first `size` of some observations, given the statistics of `all` of them.
    fn split(&self, all: SufficientStats, size: f64, _random: &mut Random) -> SufficientStats {
        all.resized(size)
    }

    /// Bayes' rule, by the best method that the priors allow.
    fn posterior(self: Rc<Self>, priors: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef>;
    fn solver(&self) -> Option<&dyn Solver> {
        None
    }

    /// The priors that it keeps in its statements, and not in a slot.
    fn named_priors(&self) -> Vec<NamedPrior> {
        Vec::new()
    }

    /// The same model and data, with another prior in place of any that it keeps under this name.
    fn with_prior(&self, _name: &str, _prior: &Prior) -> Result<ModelRef> {
        Ok(self.with_data(&self.data()))
    }

    fn count_arguments(&self) -> Vec<CountArgument> {
        Vec::new()
    }

    /// The priors that it has where the user states none.
    fn weak_priors(&self) -> WeakPriors {
        WeakPriors::default()
    }

    /// The edit that gives all its unknowns the reference prior, where that suits it and is not so already.
    fn reference_prior(&self) -> Option<Edit> {
        None
    }

    /// A quantity's prior, where the model states its own and it has a closed form.
    fn prior_of(&self, _quantity: usize) -> Option<Marginal> {
        None
    }

    /// The quantity that this value of `parameter` names. It is empty where none was asked for.
    fn find(&self, name: &str) -> Option<usize> {
        self.quantities().iter().position(|quantity| quantity.key.eq_ignore_ascii_case(name))
    }

    /// Settings that the model has filled in, which the scenario must keep.
    fn settled(&self) -> Vec<Edit> {
        Vec::new()
    }

    /// The outcomes in effect, where it keeps them itself.
    fn observations(&self) -> Option<Rc<[f64]>> {
        None
    }

    /// What each of those can be.
    fn kind_of_observations(&self) -> Option<Observations> {
        None
    }

    /// The distribution of each of those, were `truth` true.
    fn row_distributions(&self, _truth: &[f64]) -> Option<Vec<DistRef>> {
        None
    }

    /// The other columns that those rest on, with a value for each of them.
    fn covariates(&self) -> Vec<crate::key::Column> {
        Vec::new()
    }

    /// The number that each of those has in the user's table, where that is known.
    fn row_numbers(&self) -> Option<Vec<usize>> {
        None
    }

    /// Whether all its outcomes share their rows, and so have one size.
    fn has_one_sample(&self) -> bool {
        true
    }

    fn design(&self) -> Design {
        Design::default()
    }

    /// The edit that makes the prediction one for the group of a quantity such as `a[North]`, or for the row of `y[3]`.
    fn predicting_for(&self, _quantity: usize) -> Option<Edit> {
        None
    }

    /// The columns of the table that its statements name.
    fn columns_read(&self) -> Vec<String> {
        Vec::new()
    }

    /// Others in place of the `observations`, were `truth` true.
    fn replicate(&self, truth: &[f64], random: &mut Random) -> Vec<f64> {
        let sampling = self.sampling(truth, 0, 1.0);
        (0..self.data().size() as usize).map(|_| sampling.draw(random)).collect()
    }

    /// The options of the `picture` key that it has, the usual one first.
    fn pictures(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn picture(&self, _name: &str, _words: &Words) -> Option<Picture> {
        None
    }

    /// Whether every quantity's posterior has a closed form.
    fn is_conjugate(&self, _priors: &[Prior]) -> bool {
        false
    }

    /// Weak priors on the scale of the data, and other settings that should suit them, for the keys that are `open`.
    fn suited_to_data(&self, _open: &dyn Fn(&Key) -> bool, _values: Option<&[f64]>) -> Vec<Edit> {
        Vec::new()
    }

    /// `None` where the likelihood has no maximum.
    fn estimate(&self, _quantity: usize) -> Option<Estimate> {
        None
    }

    /// The names of the intervals that `confidence` gives, where the data allow any.
    fn procedures(&self, _quantity: usize) -> Vec<&'static str> {
        vec!["wald"]
    }

    /// The usual confidence intervals, the best last.
    fn confidence(&self, quantity: usize, level: f64) -> Vec<Confidence> {
        self.estimate(quantity).map(|estimate| ("wald", estimate.wald(level))).into_iter().collect()
    }

    /// How many coordinates a sampler moves in: the parameters, and any latent quantities.
    fn dimension(&self) -> usize {
        self.parameters().len()
    }

    /// What the model has taken from the data as a whole, and keeps under `with_data`: the x that it centres on.
    fn origin(&self) -> f64 {
        0.0
    }

    /// Whether a sampler can take it in a centred or a non-centred form.
    fn has_forms(&self) -> bool {
        false
    }

    /// The part of the model that one parameter has to itself, where that rests on one total.
    fn factor(&self, _parameter: usize) -> Option<Rc<dyn OneParameter>> {
        None
    }
}

impl dyn Model {
    pub fn has_data(&self) -> bool {
        !self.data().is_empty()
    }

    /// The picture of an unknown whose values are names: the chance of each kind of evidence under each.
    pub fn hypotheses(&self) -> Option<Hypotheses> {
        if !self.pictures().contains(&"table") {
            return None;
        }
        match self.picture("table", &Words::default())? {
            Picture::Hypotheses(table) => Some(table),
            _ => None,
        }
    }

    /// Whether its posterior and its MLE take a search, which is too slow to make for every frame or step.
    pub fn is_slow(&self) -> bool {
        self.solver().is_some()
    }
}

/// A number set into R or Python code.
pub fn literal(x: f64) -> String {
    if x < 0.0 { format!("({x:?})") } else { format!("{x:?}") }
}
