//! The core's own answers, and how a student's compare.

use super::formula::{Estimate, Subject};
use super::{Answer, Kind, Lesson, Page, Question, Target};
use crate::analysis::{Analysis, Cache, Pace};
use crate::dist::{Dist, DistRef};
use crate::math::Interval;
use crate::parts;
use crate::prior::Prior;
use crate::scenario::{Scenario, keys};
use crate::text::write;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Solution {
    /// A choice carries its own, and a prior has none.
    None,
    Number {
        value: f64,
        tolerance: f64,
        /// What each of the question's known mistakes gives.
        wrong: Rc<[f64]>,
    },
    /// With the range of its quantity.
    Posterior(DistRef, Interval),
    Failed(String),
}

pub(super) fn analysed(scenario: &Scenario) -> crate::Result<Analysis> {
    Analysis::of(scenario, Pace::AtRest, &Cache::default())
}

/// The right answer to a question that asks for a number.
struct RightNumber {
    value: f64,
    /// A tenth of the sd or, for a probability, of its distance from 0 or 1. A formula carries those of its quantities.
    usual_tolerance: f64,
    monte_carlo_error: f64,
}

/// The pieces of the figure's credible interval, from the lowest.
fn credible_set(scenario: &Scenario, dist: &dyn Dist) -> Vec<Interval> {
    if scenario.is(&keys::INTERVAL, "highest-density") {
        dist.highest_density(scenario.level())
    } else {
        vec![dist.equal_tailed(scenario.level())]
    }
}

pub(super) fn target_value(target: Target, scenario: &Scenario, dist: &dyn Dist) -> Option<f64> {
    match target {
        Target::Mean | Target::PredictedMean => dist.mean(),
        Target::Median => Some(dist.median()),
        Target::Mode => dist.highest_mode(),
        Target::Low => credible_set(scenario, dist).first().map(|piece| piece.low),
        Target::High => credible_set(scenario, dist).last().map(|piece| piece.high),
        Target::Sd => dist.sd(),
        Target::Probability => Some(dist.probability(scenario.range(&keys::RANGE)?).value()),
        Target::PredictedProbability => Some(dist.probability(scenario.range(&keys::OUTCOME)?).value()),
        Target::Formula | Target::Withheld(_) => None,
    }
}

fn right_number(target: Target, analysis: &Analysis) -> crate::Result<Option<RightNumber>> {
    let scenario = &analysis.scenario;
    if let Some(model) = analysis.inference.clone()?.model.hypotheses() {
        let probabilities = if scenario.is(&keys::OF, "prior") { model.priors() } else { model.posteriors() };
        let value = probabilities[model.asked];
        return Ok(Some(RightNumber { value, usual_tolerance: 0.1 * value.min(1.0 - value), monte_carlo_error: 0.0 }));
    }
    let dist = match target {
        Target::PredictedMean | Target::PredictedProbability => analysis.joint()?.predictive(scenario.future())?,
        _ => analysis.marginal()?.dist,
    };
    let Some(value) = target_value(target, scenario, &*dist).filter(|value| value.is_finite()) else { return Ok(None) };
    let scale = if target.is_probability() { value.min(1.0 - value) } else { dist.spread() };
    let sd_of_one_draw = if target.is_probability() { (value * (1.0 - value)).max(0.0).sqrt() } else { scale };
    let monte_carlo_error = dist.effective_draws().map_or(0.0, |draws| sd_of_one_draw / draws.max(1.0).sqrt());
    Ok(Some(RightNumber { value, usual_tolerance: 0.1 * scale, monte_carlo_error }))
}

/// An answer is marked on the figure that the student had while the question was open.
fn solved(page: &Page, question: &Question) -> Result<Solution, String> {
    let stated = page.scenario()?;
    let asking = stated.as_ref().map(|stated| question.asking(stated));
    let subject = Subject::new(asking.as_ref(), &page.own.values);
    if question.kind == Kind::Guess {
        let analysis = subject.analysis()?;
        let posterior = analysis.inference.clone().map_err(|error| error.message)?.posterior.dist;
        return Ok(Solution::Posterior(posterior, analysis.scenario.quantity().range));
    }
    let right = match question.target {
        Target::Withheld(_) => return Ok(Solution::None),
        Target::Formula if parts::HAS_REST => {
            let Estimate { value, monte_carlo_error, leeway } = subject.value(&question.formula)?;
            RightNumber { value, usual_tolerance: leeway, monte_carlo_error }
        }
        target => right_number(target, subject.analysis()?)
            .map_err(|error| error.message)?
            .ok_or("The number that is asked for does not exist here.")?,
    };
    let wanted = question
        .tolerance_on(stated.as_ref(), right.value)
        .unwrap_or(write::round_significant(right.usual_tolerance, 1));
    let least = write::round_significant(3.0 * right.monte_carlo_error, 1);
    // A mistake that has no value for this student is one that they cannot make.
    let expected = question.mistakes.iter().filter(|_| parts::HAS_REST);
    let wrong = expected.map(|mistake| subject.value(&mistake.formula).map_or(f64::NAN, |it| it.value)).collect();
    Ok(Solution::Number { value: right.value, tolerance: wanted.max(least), wrong })
}

fn solution_of(page: &Page) -> Solution {
    match &page.question {
        Some(question @ Question { kind: Kind::Number | Kind::Guess, .. }) => {
            solved(page, question).unwrap_or_else(Solution::Failed)
        }
        _ => Solution::None,
    }
}

/// A guess is made with sliders or sketched. Any other kind came from no page, and could take long to integrate.
pub(super) fn guessed(answer: &Answer, range: Interval) -> Option<DistRef> {
    let guess = answer.curve()?;
    if !matches!(guess, Prior::Named(..) | Prior::Drawn(_)) || guess.is_joint() {
        return None;
    }
    guess.dist(range).ok()?.filter(|dist| dist.atoms().is_empty())
}

pub(super) fn overlap(posterior: &dyn Dist, guess: &dyn Dist) -> f64 {
    1.0 - posterior.distance(guess)
}

impl Solution {
    /// `None` where there is no right or wrong.
    pub fn is_right(&self, question: &Question, answer: &Answer) -> Option<bool> {
        match (self, answer) {
            (_, Answer::Choice(_)) if question.options.iter().any(|option| option.is_right) => {
                question.chosen(answer).map(|option| option.is_right)
            }
            // An answer at the very edge is in, whatever the rounding of the subtraction.
            (&Self::Number { value, tolerance, .. }, _) => {
                answer.number().map(|given| (given - value).abs() <= tolerance + 1e-12 * (value.abs() + tolerance))
            }
            _ => None,
        }
    }

    /// 1 or 0, or for a guess the area that it shares with the posterior.
    pub fn score(&self, question: &Question, answer: &Answer) -> Option<f64> {
        match self {
            Self::Posterior(posterior, range) => Some(overlap(&**posterior, &*guessed(answer, *range)?)),
            _ => self.is_right(question, answer).map(f64::from),
        }
    }

    /// "The answer is 0.643, and 0.633 to 0.653 counts as right."
    pub fn in_words(&self, question: &Question) -> String {
        match self {
            &Self::Number { value, tolerance, .. } => {
                let digits = ((value.abs() / tolerance).log10() + 2.0).clamp(3.0, 15.0) as i32;
                let possible = if question.target.is_probability() { Interval::UNIT } else { Interval::REAL };
                let Interval { low, high } = Interval::around(value, tolerance).within(possible);
                let [value, low, high] = [value, low, high].map(|number| question.number_in_words(number, digits));
                format!("The answer is {value}, and {low} to {high} counts as right.")
            }
            Self::Failed(why) => format!("This cannot be marked. {why}"),
            _ => String::new(),
        }
    }
}

/// Those of one lesson, by page and by a student's own numbers there. Each is worked out when it is first wanted.
#[derive(Default)]
pub struct Solutions(RefCell<BTreeMap<(usize, Vec<u64>), Solution>>);

impl Solutions {
    pub fn of(&self, lesson: &Lesson, index: usize) -> Solution {
        let Some(page) = lesson.pages.get(index) else { return Solution::None };
        let lists = page.own.values.values();
        let numbers = lists.flat_map(|list| list.iter().map(|value| value.to_bits()).chain([u64::MAX]));
        self.0.borrow_mut().entry((index, numbers.collect())).or_insert_with(|| solution_of(page)).clone()
    }
}
