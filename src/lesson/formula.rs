//! An answer as a formula in the figure's quantities and a student's own numbers, such as `quantile[0.9] - k / n`.

use super::Target;
use super::marking::target_value;
use super::varying::Values;
use crate::analysis::{Analysis, Cache, Pace};
use crate::dist::{DistRef, Tail};
use crate::language::arithmetic;
use crate::language::fit::{LogEstimate, Totals};
use crate::math::Interval;
use crate::progress::{Progress, finish};
use crate::scenario::{Scenario, keys};
use crate::text::expression::{Expression, FUNCTIONS, Fault, Parser};
use crate::text::{misspelt, write};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

const OF_A_DISTRIBUTION: [&str; 12] =
    ["mean", "median", "mode", "sd", "variance", "low", "high", "probability", "quantile", "below", "above", "density"];
const OF_A_MODEL: [&str; 4] = ["evidence", "log_evidence", "bayes_factor", "elpd"];

#[derive(Clone, Copy, PartialEq)]
enum Of {
    Prior,
    Posterior,
    Predictive,
}

const PREFIXES: [(&str, Of); 3] =
    [("prior_", Of::Prior), ("posterior_", Of::Posterior), ("predicted_", Of::Predictive)];

/// The page gives an elpd to one decimal.
const LEEWAY_OF_ELPD: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub value: f64,
    pub monte_carlo_error: f64,
    /// How far off a careful student may be.
    pub leeway: f64,
}

impl Estimate {
    fn exact(value: f64) -> Self {
        Self { value, monte_carlo_error: 0.0, leeway: 0.01 * value.abs() }
    }

    fn of_ln(LogEstimate { value, error }: LogEstimate) -> Self {
        Self { value, monte_carlo_error: error, leeway: 0.01 }
    }

    fn from_ln(LogEstimate { value, error }: LogEstimate) -> Self {
        Self { monte_carlo_error: error * value.exp(), ..Self::exact(value.exp()) }
    }
}

/// A quantity's name, and its index.
type Name = (String, Option<String>);

pub(super) fn parsed(text: &str) -> Result<Expression, String> {
    let mut parser = Parser::new(text, 0);
    let formula = parser.expression().map_err(|Fault(cause, _)| cause + ".")?;
    match parser.rest.trim() {
        "" => Ok(formula),
        rest => Err(format!("{} does not belong.", write::quoted(rest))),
    }
}

/// Whether a varying number of this name would hide something that a formula can ask for.
pub(super) fn is_reserved(name: &str) -> bool {
    let functions = FUNCTIONS.map(|(name, _)| name);
    [&OF_A_DISTRIBUTION[..], &OF_A_MODEL, &functions, &["pi"]].concat().contains(&name)
        || PREFIXES.iter().any(|(prefix, _)| name.starts_with(prefix))
}

fn message(error: crate::Error) -> String {
    error.message
}

/// What a page's formulas are about. Each quantity is worked out once, when it is first named.
pub(super) struct Subject<'a> {
    scenario: Option<&'a Scenario>,
    values: &'a Values,
    cache: Cache,
    analysis: OnceCell<crate::Result<Analysis>>,
    known: RefCell<BTreeMap<Name, Estimate>>,
}

impl<'a> Subject<'a> {
    pub fn new(scenario: Option<&'a Scenario>, values: &'a Values) -> Self {
        Self { scenario, values, cache: Cache::default(), analysis: OnceCell::new(), known: RefCell::default() }
    }

    pub fn analysis(&self) -> Result<&Analysis, String> {
        let scenario = self.scenario.ok_or("This answer needs a figure.")?;
        let analysis = self.analysis.get_or_init(|| Analysis::of(scenario, Pace::AtRest, &self.cache));
        analysis.as_ref().map_err(|error| error.message.clone())
    }

    fn distribution(&self, of: Of, quantity: Option<&str>) -> Result<DistRef, String> {
        let analysis = self.analysis()?;
        let inference = analysis.inference.clone().map_err(message)?;
        let question = &analysis.question;
        let place = match quantity {
            Some(key) => question.quantities.iter().position(|quantity| quantity.key == key),
            None => Some(question.focus),
        };
        let place =
            place.ok_or_else(|| format!("The model has no {}.", write::quoted(quantity.unwrap_or_default())))?;
        let joint = match of {
            Of::Prior => question.joint_prior.clone().ok_or("The prior is improper, so it has no summary.")?,
            Of::Posterior => inference.joint,
            Of::Predictive => return inference.joint.predictive(analysis.scenario.future()).map_err(message),
        };
        Ok(joint.marginal(place).map_err(message)?.dist)
    }

    fn summary(&self, of: Of, name: &str, index: Option<&str>) -> Result<Option<Estimate>, String> {
        let analysis = self.analysis()?;
        if let Some(model) = analysis.data.model.hypotheses() {
            let place = index
                .map(|index| self.value(index))
                .transpose()?
                .map_or(model.asked, |it| (it.value as usize).wrapping_sub(1));
            let chances = if of == Of::Prior { model.priors() } else { model.posteriors() };
            let is_asked = name == "probability" && of != Of::Predictive;
            return Ok(chances.get(place).filter(|_| is_asked).map(|&chance| Estimate::exact(chance)));
        }
        let takes_number = ["quantile", "below", "above", "density"].contains(&name);
        let at = match index {
            Some(index) if takes_number => self.value(index)?.value,
            None if takes_number => return Err(format!("Write {name}[0.5], with its number in square brackets.")),
            _ => f64::NAN,
        };
        let dist = self.distribution(of, index.filter(|_| !takes_number))?;
        let value = match name {
            "variance" => dist.variance(),
            "quantile" => (at > 0.0 && at < 1.0).then(|| dist.quantile(Tail::Lower, at)),
            "below" => Some(dist.probability(Interval::new(f64::NEG_INFINITY, at)).value()),
            "above" => Some(dist.probability(Interval::new(at, f64::INFINITY)).value()),
            "density" => Some(dist.density(at)),
            "probability" if of == Of::Predictive => {
                target_value(Target::PredictedProbability, &analysis.scenario, &*dist)
            }
            _ => target_value(Target::named(name)?, &analysis.scenario, &*dist),
        };
        Ok(value.map(|value| {
            let sd_of_one_draw = match name {
                "probability" | "below" | "above" => (value * (1.0 - value)).max(0.0).sqrt(),
                "variance" | "density" => 1.5 * value,
                "mean" | "median" | "sd" => dist.spread(),
                _ => 2.5 * dist.spread(),
            };
            let monte_carlo_error = dist.effective_draws().map_or(0.0, |draws| sd_of_one_draw / draws.max(1.0).sqrt());
            let leeway = match name {
                "probability" | "below" | "above" => 0.1 * value.min(1.0 - value),
                "variance" => 0.2 * value,
                "density" => 0.01 * value,
                _ => 0.1 * dist.spread(),
            };
            Estimate { value, monte_carlo_error, leeway }
        }))
    }

    /// Such as the α of a beta.
    fn argument(&self, of: Of, name: &str) -> Result<Option<Estimate>, String> {
        let analysis = self.analysis()?;
        let priors = match of {
            Of::Prior => analysis.scenario.priors.iter().map(|named| named.prior.clone()).collect(),
            Of::Posterior => analysis.inference.clone().map_err(message)?.as_priors().unwrap_or_default(),
            Of::Predictive => Vec::new(),
        };
        let [prior] = &priors[..] else { return Ok(None) };
        let place =
            prior.family().and_then(|family| family.arguments.iter().position(|argument| argument.name == name));
        let Some(&value) = place.and_then(|place| prior.arguments().get(place)) else {
            let names = prior.family().into_iter().flat_map(|family| family.arguments);
            let names: Vec<String> = names.map(|argument| argument.name.to_owned()).collect();
            let hint = format!("This figure has no {name}. Its family has {}.", write::listing(&names, "and"));
            return if names.is_empty() { Ok(None) } else { Err(hint) };
        };
        // It comes from a sum, so it should be right to three digits.
        Ok(Some(Estimate { leeway: 0.001 * value.abs(), ..Estimate::exact(value) }))
    }

    /// Of the model on show, or of the one that is kept under this number.
    fn elpd(&self, kept: Option<f64>) -> Result<Estimate, String> {
        let own = self.analysis()?;
        if let Some(number) = kept {
            let all = own.scenario.contestants();
            let kept = all.iter().find(|kept| kept.slot.is_some_and(|slot| slot as f64 + 1.0 == number));
            let scenario = own.scenario.of_kept(kept.ok_or("No model is kept under that number.")?).map_err(message)?;
            return Subject::new(Some(&scenario), self.values).elpd(None);
        }
        let scores = finish(own.cross_validation(&self.cache, &Progress::default())).map_err(message)?;
        Ok(Estimate { leeway: LEEWAY_OF_ELPD, ..Estimate::exact(Totals::of(&scores).elpd.value) })
    }

    fn of_model(&self, name: &str, index: Option<&str>) -> Result<Option<Estimate>, String> {
        let analysis = self.analysis()?;
        let number = index.map(|index| self.value(index)).transpose()?.map(|it| it.value);
        Ok(match (name, number) {
            ("elpd", _) => Some(self.elpd(number)?),
            ("bayes_factor", _) => {
                let null = number.or(analysis.scenario.optional(&keys::NULL));
                let null = null.ok_or("Write bayes_factor[0.5], with the null value in square brackets.")?;
                analysis.ln_bayes_factor(null).map(Estimate::from_ln)
            }
            ("evidence", None) => analysis.ln_evidence().map(Estimate::from_ln),
            (_, None) => analysis.ln_evidence().map(Estimate::of_ln),
            _ => None,
        })
    }

    fn quantity(&self, name: &str, index: Option<&str>) -> Result<Estimate, String> {
        let prefixed = PREFIXES.iter().find_map(|&(prefix, of)| Some((of, name.strip_prefix(prefix)?)));
        let (of, rest) = prefixed.unwrap_or((Of::Posterior, name));
        let estimate = if name == "pi" {
            Some(Estimate { leeway: 0.0, ..Estimate::exact(std::f64::consts::PI) })
        } else if OF_A_MODEL.contains(&name) {
            self.of_model(name, index)?
        } else if OF_A_DISTRIBUTION.contains(&rest) {
            self.summary(of, rest, index)?
        } else if prefixed.is_some() {
            self.argument(of, rest)?
        } else {
            let hint = misspelt(name, &[&OF_A_DISTRIBUTION[..], &OF_A_MODEL].concat())
                .map(|meant| format!(" Did you mean {meant}?"));
            let name = write::quoted(name);
            return Err(format!(
                "{name} is neither a varying number nor a quantity of the figure.{}",
                hint.unwrap_or_default()
            ));
        };
        estimate.ok_or_else(|| format!("This figure has no {}.", write::quoted(name)))
    }

    /// `raised` is a quantity to take higher, and by how much.
    fn evaluated(&self, formula: &Expression, raised: Option<(&Name, f64)>) -> Result<f64, String> {
        let values_of = |name: &str, index: Option<&str>| {
            if let Some(values) = self.values.get(name) {
                let Some(index) = index else { return Ok(values.to_vec()) };
                let element = values.get((self.value(index)?.value as usize).wrapping_sub(1));
                return element.map(|&value| vec![value]).ok_or_else(|| format!("There is no {name}[{index}]."));
            }
            let key = (name.to_owned(), index.map(str::to_owned));
            let known = self.known.borrow().get(&key).copied();
            let estimate = known.map_or_else(|| self.quantity(name, index), Ok)?;
            let value = estimate.value + raised.filter(|&(name, _)| *name == key).map_or(0.0, |(_, by)| by);
            self.known.borrow_mut().insert(key, estimate);
            Ok(vec![value])
        };
        match arithmetic::evaluate(formula, &values_of).map_err(|Fault(cause, _)| cause)?[..] {
            [value] if value.is_finite() => Ok(value),
            [_] => Err("The formula has no finite value.".into()),
            _ => Err("The formula gives a list. Sum that up with mean, sd, sum, median, min or max.".into()),
        }
    }

    pub fn value(&self, text: &str) -> Result<Estimate, String> {
        let formula = parsed(text)?;
        let value = self.evaluated(&formula, None)?;
        let known = self.known.borrow().clone();
        // What errors of this size in the quantities add up to. An index is a formula too, and is taken as exact.
        let carried = |size: fn(&Estimate) -> f64| {
            let change = |(name, estimate)| Some(self.evaluated(&formula, Some((name, size(estimate)))).ok()? - value);
            known.iter().filter_map(change).fold(0.0, f64::hypot)
        };
        let leeway = carried(|estimate| estimate.leeway);
        Ok(Estimate {
            value,
            monte_carlo_error: carried(|estimate| estimate.monte_carlo_error),
            leeway: if leeway > 0.0 { leeway } else { Estimate::exact(value).leeway },
        })
    }
}
