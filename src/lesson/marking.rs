//! The core's own answers, and how a student's compare.

use super::{Answer, Kind, Lesson, Question, Target};
use crate::analysis::{Analysis, Cache, Pace};
use crate::dist::{Dist, DistRef};
use crate::math::Interval;
use crate::prior::Prior;
use crate::scenario::{Scenario, keys};
use crate::text::write;
use std::cell::RefCell;

#[derive(Clone)]
pub enum Solution {
    /// A choice carries its own, and a prior has none.
    None,
    Number {
        value: f64,
        tolerance: f64,
    },
    /// With the range of its quantity.
    Posterior(DistRef, Interval),
    Failed(String),
}

pub(super) fn analysed(scenario: &Scenario) -> crate::Result<Analysis> {
    Analysis::of(scenario, Pace::AtRest, &Cache::default())
}

/// The number, the tolerance that suits it, and its Monte Carlo error.
fn number(target: Target, analysis: &Analysis) -> crate::Result<Option<[f64; 3]>> {
    let scenario = &analysis.scenario;
    if let Some(model) = analysis.inference.clone()?.model.as_hypotheses() {
        let value = if scenario.is(&keys::OF, "prior") { model.priors() } else { model.posteriors() }[model.asked];
        return Ok(Some([value, 0.1 * value.min(1.0 - value), 0.0]));
    }
    let (dist, range) = match target {
        Target::PredictedMean | Target::PredictedProbability => {
            (analysis.joint()?.predictive(scenario.future())?, &keys::OUTCOME)
        }
        _ => (analysis.marginal()?.dist, &keys::RANGE),
    };
    let pieces = || match scenario.is(&keys::INTERVAL, "highest-density") {
        true => dist.highest_density(scenario.level()),
        false => vec![dist.equal_tailed(scenario.level())],
    };
    let value = match target {
        Target::Mean | Target::PredictedMean => dist.mean(),
        Target::Median => Some(dist.median()),
        Target::Mode => dist.highest_mode(),
        Target::Low => pieces().first().map(|it| it.low),
        Target::High => pieces().last().map(|it| it.high),
        Target::Sd => dist.sd(),
        Target::Probability | Target::PredictedProbability => {
            scenario.range(range).map(|it| dist.probability(it).value())
        }
    };
    Ok(value.filter(|it| it.is_finite()).map(|value| {
        let (usual, sd) = match target.is_probability() {
            true => (value.min(1.0 - value), (value * (1.0 - value)).max(0.0).sqrt()),
            false => (dist.spread(), dist.spread()),
        };
        [value, 0.1 * usual, dist.effective_draws().map_or(0.0, |draws| sd / draws.max(1.0).sqrt())]
    }))
}

/// An answer is marked on the figure that the student had while the question was open.
fn solved(question: &Question, scenario: &Scenario) -> crate::Result<Solution> {
    let analysis = analysed(&question.asking(scenario))?;
    if question.kind == Kind::Guess {
        return Ok(Solution::Posterior(analysis.inference?.posterior.dist, scenario.quantity().range));
    }
    Ok(match number(question.target, &analysis)? {
        Some([value, usual, error]) => {
            let tolerance = question.tolerance_on(scenario).unwrap_or(write::round_significant(usual, 1));
            Solution::Number { value, tolerance: tolerance.max(write::round_significant(3.0 * error, 1)) }
        }
        None => Solution::Failed("The number that is asked for does not exist here.".into()),
    })
}

/// A guess is made with sliders or sketched. Any other kind came from no page, and could take long to integrate.
pub(super) fn guessed(answer: &Answer, range: Interval) -> Option<DistRef> {
    let guess = answer.curve().filter(|it| matches!(it, Prior::Named(..) | Prior::Drawn(_)) && !it.is_joint())?;
    guess.dist(range).ok()?.filter(|it| it.atoms().is_empty())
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
            (&Self::Number { value, tolerance }, _) => {
                answer.number().map(|it| (it - value).abs() <= tolerance + 1e-12 * (value.abs() + tolerance))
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
            &Self::Number { value, tolerance } => {
                let digits = ((value.abs() / tolerance).log10() + 2.0).clamp(3.0, 15.0) as i32;
                let possible = if question.target.is_probability() { Interval::UNIT } else { Interval::REAL };
                let Interval { low, high } = Interval::around(value, tolerance).within(possible);
                let [value, low, high] = [value, low, high].map(|it| question.number_in_words(it, digits));
                format!("The answer is {value}, and {low} to {high} counts as right.")
            }
            Self::Failed(why) => format!("This cannot be marked. {why}"),
            _ => String::new(),
        }
    }
}

/// Those of one lesson, each worked out when it is first wanted.
#[derive(Default)]
pub struct Solutions(RefCell<Vec<(usize, Solution)>>);

impl Solutions {
    pub fn of(&self, lesson: &Lesson, page: usize) -> Solution {
        let solve = || {
            let page = lesson.pages.get(page)?;
            let question = page.question.as_ref().filter(|it| matches!(it.kind, Kind::Number | Kind::Guess))?;
            let scenario = page.scenario().transpose()?;
            Some(
                scenario
                    .and_then(|it| solved(question, &it).map_err(|error| error.message))
                    .unwrap_or_else(Solution::Failed),
            )
        };
        let mut known = self.0.borrow_mut();
        let place = known.iter().position(|it| it.0 == page).unwrap_or_else(|| {
            known.push((page, solve().unwrap_or(Solution::None)));
            known.len() - 1
        });
        known[place].1.clone()
    }
}
