//! Groups whose true effects θ are drawn from Normal(μ, τ), each measured with a known standard error.

use super::*;
use crate::bivariate::{self, Band, Joint, Prediction};
use crate::dist::{Dist, Kernel, Normal};
use crate::error::Result;
use crate::key::{Key, Kind, Settings};
use crate::model::solver::integrated::{self, Integral, Solution, prior_slope};

use crate::math::search;
use crate::math::special::ln_normal_density;
use crate::math::{mean, sum_of_squares};
use crate::mcmc::Target;
use crate::prior::{CAUCHY, NORMAL};
use crate::text::rule::Rule;
use crate::text::write::{capitalised, count_of, round_significant, round_to};

const MOST_GROUPS: usize = 100;

static ESTIMATES: Key = Key::new("data", "estimate", Kind::List(Rule::PLACE, 2, MOST_GROUPS), "28,8,-3,7,-1,1,18,12");
static ERRORS: Key = Key::new("se", "se", Kind::List(Rule::SCALE, 2, MOST_GROUPS), "15,10,16,11,9,11,10,18");
static NAMES: Key = Key::new("groups", "group", Kind::Labels, "");
static PARAMETER: Key = Key::new("parameter", "About", Kind::Text, "mu");

static MEAN: Key = Key::new("prior", "μ, mean", Kind::Prior, "normal(0,5)");

static SPREAD: Key = Key::new("prior2", "τ, spread", Kind::Prior, "cauchy(0,5)");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "hierarchical",
    label: "Groups from estimates",
    topic: "How do many groups compare?",
    priors: &[
        PriorSlot { key: &MEAN, range: Interval::REAL, usual: &NORMAL },
        PriorSlot { key: &SPREAD, range: Interval::POSITIVE, usual: &CAUCHY },
    ],
    parameter: Some(&PARAMETER),
    constants: &[&ERRORS],
    summaries: &[&ESTIMATES],
    fitted: &[&MEAN, &SPREAD],
    labels: Some(&NAMES),
    entry: Entry::Table(&[&ESTIMATES, &ERRORS]),
    nouns: &[NounSlot::new(&Key::new("observation", "A group is called", Kind::Text, ""), "group", None)],
    future: &[&Key::new("future", "New groups", Kind::Number(Rule::whole(1.0, 1e10)), "1")],
    columns: &[
        Column::value("Estimate", &["estimate", "effect", "y", "mean"], Rule::PLACE),
        Column {
            required: true,
            ..Column::optional(
                Part::Other,
                "Standard error",
                &["se", "s e", "sigma", "stderr", "std error", "standard error"],
                Rule::SCALE,
            )
        },
    ],
    gather: |rows| {
        let column = |part: Part| rows.iter().map(|row| row[part as usize]).collect::<Vec<_>>();
        vec![ESTIMATES.set(column(Part::Value)), ERRORS.set(column(Part::Other))]
    },
    build,
    ..ModelDefinition::BARE
};

fn build(settings: &Settings) -> Result<ModelRef> {
    let [estimates, errors] = settings.equally_long([&ESTIMATES, &ERRORS])?;
    let names = settings.labels(&NAMES);
    if names.as_ref().is_some_and(|names| names.len() != errors.len()) {
        return Err(NAMES.error(format!("Give as many names as data has numbers: {}.", errors.len())));
    }
    let rows = estimates.iter().map(|&estimate| SufficientStats::new(1.0, estimate)).collect();
    Ok(Rc::new(Hierarchical::new(Dataset { rows }, errors, names)))
}

struct Hierarchical {
    /// The size of a row counts estimates, each with the group's stated standard error.
    data: Dataset,
    stated_errors: Rc<[f64]>,
    names: Option<Rc<[String]>>,
    /// Each group's mean estimate and its standard error, which is infinite for a group with no data.
    groups: Vec<(f64, f64)>,
}

impl Hierarchical {
    fn new(data: Dataset, stated_errors: Rc<[f64]>, names: Option<Rc<[String]>>) -> Self {
        let groups = data.rows.iter().zip(&*stated_errors).map(|(row, error)| (row.mean(), error / row.size.sqrt()));
        Self { groups: groups.collect(), data, stated_errors, names }
    }

    fn observed(&self) -> impl Iterator<Item = (f64, f64)> {
        self.groups.iter().copied().filter(|(_, error)| error.is_finite())
    }

    fn name(&self, group: usize) -> String {
        self.names.as_ref().map_or_else(|| (group + 1).to_string(), |names| names[group].clone())
    }

    /// Given μ, τ and the data, (θ − μ) / τ is normal with precision 1 + τ² / se².
    fn standardised_effect(&self, group: usize, mu: f64, tau: f64) -> Normal {
        let (estimate, error) = self.groups[group];
        let precision = 1.0 + (tau / error).powi(2);
        Normal { mean: (estimate - mu) * tau / (error * error) / precision, sd: precision.powf(-0.5) }
    }

    /// The MLE of μ for a given τ: the mean weighted by 1 / (se² + τ²).
    fn pooled(&self, tau: f64) -> Estimate {
        let weighted = || self.observed().map(|(estimate, error)| (estimate, error.hypot(tau).powi(-2)));
        let precision: f64 = weighted().map(|(_, weight)| weight).sum();
        let value = weighted().map(|(estimate, weight)| estimate * weight / precision).sum();
        Estimate { value, standard_error: precision.powf(-0.5) }
    }
}

impl Described for Hierarchical {
    fn data_in_words(&self, words: &Words) -> String {
        let size = round_to(self.data.size(), 0.01);
        let groups = self.observed().count() as f64;
        let estimates = if size == groups { "estimates".into() } else { self.size_in_words(size, words) };
        format!("{estimates} from {}", words.observation.count(groups))
    }

    fn size_in_words(&self, size: f64, _: &Words) -> String {
        count_of(size, "estimate", "estimates")
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        if size == 1.0 {
            format!("true effect in a new {}", words.observation.one)
        } else {
            format!("mean effect in {}", words.observation.count_new(size))
        }
    }

    fn name_in_words(&self, quantity: usize, words: &Words) -> Option<String> {
        (quantity == 1 && words.observation.is_given).then(|| format!("sd between {}", words.observation.many))
    }

    fn row_in_words(&self, row: usize) -> String {
        format!(" in {}{}", if self.names.is_some() { "" } else { "group " }, self.name(row))
    }

    fn formulas(&self) -> [String; 2] {
        [
            "y_j ∼ Normal(θ_j, se_j) \\text{, with } θ_j ∼ Normal(μ, τ)".into(),
            "∏_j Normal(y_j | μ, \\sqrt{se_j^2 + τ^2})".into(),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        let groups = 1..=settings.numbers(&ESTIMATES)?.len();
        let numbers = crate::key::Column::of_numbers("group", groups.clone().map(|group| group as f64));
        let columns = vec![numbers, listed("y", settings, &ESTIMATES), listed("se", settings, &ERRORS)];
        let text = "y ~ normal(theta[group], se)\ntheta[group] ~ normal(mu, tau)";
        let mut statements = Statements::new(text, columns, &["mu", "tau"]);
        statements.names.extend(groups.map(|group| format!("theta[{group}]")));
        Some(statements)
    }

    /// With the groups' own effects integrated out.
    fn code(&self) -> String {
        let term = |(estimate, error): (f64, f64)| {
            let estimate = literal(estimate);
            let variance = format!("({}**2 + y**2)", literal(error));
            format!("log{variance} + (x - {estimate})**2 / {variance}")
        };
        let terms: Vec<String> = self.observed().map(term).collect();
        if terms.is_empty() { "0".into() } else { format!("-0.5 * ({})", terms.join(" +\n  ")) }
    }

    fn quantity_code(&self, quantity: usize) -> String {
        match quantity.checked_sub(2).map(|group| self.groups[group]) {
            None => ["x", "y"][quantity].into(),
            Some((_, f64::INFINITY)) => "x + rnorm(x) * y".into(),
            Some((estimate, error)) => {
                let [estimate, error] = [estimate, error].map(literal);
                let variance = format!("({error}**2 + y**2)");
                format!("(x * {error}**2 + {estimate} * y**2 + rnorm(x) * y * {error} * sqrt{variance}) / {variance}")
            }
        }
    }
}

impl Model for Hierarchical {
    fn parameters(&self) -> Vec<Quantity> {
        vec![
            Quantity::new("mu", "μ", "mean effect", Interval::REAL),
            Quantity::new("tau", "τ", "sd between groups", Interval::POSITIVE),
        ]
    }

    fn quantities(&self) -> Vec<Quantity> {
        let effect = |group: usize| {
            let number = (group + 1).to_string();
            // The subscript digits start at U+2080, and the plain ones at U+0030.
            let subscript: String =
                number.bytes().filter_map(|digit| char::from_u32(0x2050 + u32::from(digit))).collect();
            let name = format!("effect{}", self.row_in_words(group));
            Quantity::new(&format!("theta{number}"), &format!("θ{subscript}"), &name, Interval::REAL)
        };
        self.parameters().into_iter().chain((0..self.groups.len()).map(effect)).collect()
    }

    fn complete(&self, parameters: &[f64], random: &mut Random) -> Vec<f64> {
        let effects = self.groups.iter().map(|_| parameters[0] + parameters[1] * random.normal());
        parameters.iter().copied().chain(effects).collect()
    }

    fn data(&self) -> Dataset {
        self.data.clone()
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        Rc::new(Self::new(data.clone(), self.stated_errors.clone(), self.names.clone()))
    }

    fn edits(&self) -> Vec<Edit> {
        let (estimates, errors): (Vec<f64>, Vec<f64>) = self.observed().unzip();
        vec![ESTIMATES.set(estimates), ERRORS.set(errors)]
    }

    fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        let term =
            |(estimate, error): (f64, f64)| ln_normal_density(estimate, parameters[0], error.hypot(parameters[1]));
        self.observed().map(term).sum()
    }

    fn sampling(&self, truth: &[f64], row: usize, size: f64) -> DistRef {
        Rc::new(Normal { mean: truth[row + 2], sd: self.stated_errors[row] / size.sqrt() })
    }

    fn future_sampling(&self, truth: &[f64], size: f64) -> DistRef {
        Rc::new(Normal { mean: truth[0], sd: truth[1].max(1e-100) / size.sqrt() })
    }

    fn posterior(self: Rc<Self>, priors: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
        let rows: Vec<[f64; 2]> = self.groups.iter().map(|&group| group.into()).collect();
        integrated::posterior(self.clone(), priors, |priors| {
            Ok(Solved { integrals: bivariate::Hierarchical::new(priors, &rows, accuracy.slack())?, model: self })
        })
    }

    /// A group's effect is estimated from its own data. τ maximises the profile likelihood.
    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        if let Some((estimate, error)) = quantity.checked_sub(2).map(|group| self.groups[group]) {
            return Estimate::finite(estimate, error);
        }
        self.observed().next()?;
        let deviance = |tau: f64| -self.ln_likelihood(&[self.pooled(tau).value, tau]);
        let widest = Interval::spanning(self.observed().map(|(estimate, _)| estimate)).width();
        let taus: Vec<f64> = Interval::UNIT.grid(32).map(|share| widest * share * share).collect();
        let tau = search::global_minimum(&deviance, &taus).filter(|&tau| deviance(tau) < deviance(0.0) - 1e-9);
        match (quantity, tau) {
            (0, _) => Some(self.pooled(tau.unwrap_or(0.0))),
            (_, None) => Some(Estimate { value: 0.0, standard_error: 0.0 }),
            (_, Some(tau)) => {
                // I(τ) = Σ 2τ² / (se² + τ²)².
                let information: f64 =
                    self.observed().map(|(_, error)| 2.0 * (tau / error.hypot(tau).powi(2)).powi(2)).sum();
                Estimate::finite(tau, information.powf(-0.5))
            }
        }
    }

    fn picture(&self, _: &str, words: &Words) -> Option<Picture> {
        let row = |(group, &(estimate, error)): (usize, &(f64, f64))| ForestRow {
            size: None,
            name: self.name(group),
            estimate: error.is_finite().then_some(estimate),
        };
        let rows = self.groups.iter().enumerate().map(row).collect();
        Some(Picture::Forest { axes: [capitalised(&words.observation.one), "Effect".into()], rows })
    }

    fn suited_to_data(&self, _: &dyn Fn(&Key) -> bool, _: Option<&[f64]>) -> Vec<Edit> {
        let estimates: Vec<f64> = self.observed().map(|(estimate, _)| estimate).collect();
        let scale = (sum_of_squares(&estimates) / (estimates.len() as f64 - 1.0)).sqrt().max(mean(&self.stated_errors));
        let spread = Prior::named(&CAUCHY, &[0.0, Rule::SCALE.allowed.clamp(round_significant(2.5 * scale, 1))]);
        vec![MEAN.set(Prior::weak_normal(mean(&estimates), 10.0 * scale)), SPREAD.set(spread)]
    }

    fn dimension(&self) -> usize {
        2 + self.groups.len()
    }

    fn has_forms(&self) -> bool {
        true
    }
}

struct Solved {
    model: Rc<Hierarchical>,
    integrals: bivariate::Hierarchical,
}

impl Solution for Solved {
    fn joint(&self) -> &Joint {
        &self.integrals.joint
    }

    fn predictive(&self, groups: f64) -> Integral<Prediction> {
        self.integrals.predictive(groups)
    }

    fn derived(&self, quantity: usize) -> Integral<DistRef> {
        self.integrals.effect(quantity - 2)
    }

    fn complete(&self, [mu, tau]: [f64; 2], random: &mut Random) -> Vec<f64> {
        let effect = |group| mu + tau * self.model.standardised_effect(group, mu, tau).draw(random);
        [mu, tau].into_iter().chain((0..self.model.groups.len()).map(effect)).collect()
    }

    fn target(&self, priors: [Kernel; 2], centred: bool) -> Option<Rc<dyn Target>> {
        let width = self.joint().marginal(0).spread();
        Some(Rc::new(HierarchicalTarget { model: self.model.clone(), priors, centred, width }))
    }

    fn forest(&self, level: f64) -> Option<Vec<Band>> {
        self.integrals.effects(level).ok()
    }
}

/// The coordinates are μ, τ, and then each θ if `centred`, or else each (θ − μ) / τ.
struct HierarchicalTarget {
    model: Rc<Hierarchical>,
    priors: [Kernel; 2],
    centred: bool,
    width: f64,
}

impl HierarchicalTarget {
    /// A group's θ, and its (θ − μ) / τ.
    fn effect(&self, at: &[f64], group: usize) -> (f64, f64) {
        let own = at[group + 2];
        if self.centred { (own, (own - at[0]) / at[1]) } else { (at[0] + at[1] * own, own) }
    }
}

impl Target for HierarchicalTarget {
    fn ranges(&self) -> Vec<Interval> {
        [vec![self.priors[0].support, self.priors[1].support], vec![Interval::REAL; self.model.groups.len()]].concat()
    }

    fn ln_density(&self, at: &[f64]) -> f64 {
        let square = |(group, &(estimate, error)): (usize, &(f64, f64))| {
            let (effect, z) = self.effect(at, group);
            z * z + ((estimate - effect) / error).powi(2)
        };
        let squares: f64 = self.model.groups.iter().enumerate().map(square).sum();
        let ln_scale = if self.centred { self.model.groups.len() as f64 * at[1].ln() } else { 0.0 };
        (self.priors[0].ln_f)(at[0]) + (self.priors[1].ln_f)(at[1]) - squares / 2.0 - ln_scale
    }

    fn gradient(&self, at: &[f64]) -> Option<Vec<f64>> {
        let mut gradient = [0, 1].map(|index| prior_slope(&self.priors[index], at[index], self.width)).to_vec();
        for (group, &(estimate, error)) in self.model.groups.iter().enumerate() {
            let (effect, z) = self.effect(at, group);
            let tau = at[1];
            let pull = (estimate - effect) / (error * error);
            let (on_mu, on_tau, on_own) = if self.centred {
                (z / tau, (z * z - 1.0) / tau, pull - z / tau)
            } else {
                (pull, pull * z, pull * tau - z)
            };
            gradient[0] += on_mu;
            gradient[1] += on_tau;
            gradient.push(on_own);
        }
        Some(gradient)
    }

    fn conditional(&self, index: usize, at: &[f64]) -> Option<DistRef> {
        let Normal { mean, sd } = self.model.standardised_effect(index.checked_sub(2)?, at[0], at[1]);
        Some(Rc::new(if self.centred {
            Normal { mean: at[0] + at[1] * mean, sd: at[1] * sd }
        } else {
            Normal { mean, sd }
        }))
    }

    fn quantities(&self, at: &[f64]) -> Vec<f64> {
        at[..2].iter().copied().chain((0..at.len() - 2).map(|group| self.effect(at, group).0)).collect()
    }

    fn coordinates(&self, quantities: &[f64]) -> Vec<f64> {
        let own = |(index, &value): (usize, &f64)| {
            if index < 2 || self.centred { value } else { (value - quantities[0]) / quantities[1] }
        };
        quantities.iter().enumerate().map(own).collect()
    }
}
