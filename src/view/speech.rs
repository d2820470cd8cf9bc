//! A quantity as a teacher speaks of it: by its name, and in round numbers. The tables keep the digits.

use crate::dist::Dist;
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::{Quantity, in_unit};
use crate::scenario::{Mode, Scenario, keys};
use crate::text::{spoken, write};

/// "the chance of heads", or else its symbol.
pub fn noun(quantity: &Quantity) -> String {
    let name = &quantity.name;
    let first_word = name.split(' ').next().unwrap_or("");
    if name.is_empty() {
        quantity.symbol.clone()
    } else if name.starts_with(char::is_uppercase) || ["the", "a", "an", "my", "our", "your"].contains(&first_word) {
        name.clone()
    } else if name.contains(" per ") && first_word.ends_with('s') {
        format!("the number of {name}")
    } else {
        format!("the {name}")
    }
}

/// How the numbers of one sentence are said, so that they match each other.
pub struct Speech<'a> {
    quantity: &'a Quantity,
    /// The values that the sentence is about.
    span: Interval,
    step: f64,
}

impl<'a> Speech<'a> {
    pub fn about(quantity: &'a Quantity, span: Interval) -> Self {
        let step = spoken::step(span.low.abs().max(span.high.abs()), span.width() / 2.5);
        Self { quantity, span, step }
    }

    pub fn of_dist(quantity: &'a Quantity, dist: &dyn Dist) -> Self {
        Self::about(quantity, Interval::around(dist.median(), 2.0 * dist.spread()).within(dist.support()))
    }

    pub fn of(inference: &'a Inference) -> Self {
        Self::of_dist(inference.quantity(), &*inference.posterior.dist)
    }

    /// With the digits to tell apart two values, unless they are the same for all purposes.
    pub fn telling(self, one: f64, other: f64) -> Self {
        let gap = (one - other).abs();
        if gap > self.step / 100.0 { Self { step: self.step.min(gap), ..self } } else { self }
    }

    pub fn noun(&self) -> String {
        noun(self.quantity)
    }

    /// The noun at the start of a sentence. A symbol keeps its case.
    pub fn subject(&self) -> String {
        if self.quantity.name.is_empty() { self.noun() } else { write::capitalised(&self.noun()) }
    }

    /// A bare symbol from 0 to 1 may be no share of anything.
    fn is_share(&self) -> bool {
        self.quantity.range == Interval::UNIT && self.quantity.unit.is_empty() && !self.quantity.name.is_empty()
    }

    fn digits(&self, x: f64, step: f64) -> String {
        if self.is_share() { spoken::percent(x, step) } else { spoken::to_step(x, step) }
    }

    fn with_unit(&self, number: &str) -> String {
        in_unit(number, &self.quantity.unit)
    }

    /// An estimate. Beside values on both sides of 0, a tiny one is 0.
    pub fn value(&self, x: f64) -> String {
        if self.span.low < 0.0 && self.span.high > 0.0 {
            let rounded = write::round_to(x, self.step);
            return self.with_unit(&self.digits(rounded, self.step));
        }
        self.with_unit(&self.digits(x, self.step.min(x.abs() / 10.0)))
    }

    /// "39% to 86%".
    pub fn from_to(&self, interval: Interval) -> String {
        self.with_unit(&format!(
            "{} to {}",
            self.digits(interval.low, self.step),
            self.digits(interval.high, self.step)
        ))
    }

    /// "between 39% and 86%".
    pub fn between(&self, interval: Interval) -> String {
        let [low, high] = [interval.low, interval.high].map(|end| self.digits(end, self.step));
        self.with_unit(&format!("between {low} and {high}"))
    }

    /// A value that someone chose, with all its digits.
    pub fn given(&self, x: f64) -> String {
        if self.is_share() { write::given_percent(x) } else { self.with_unit(&write::given(x)) }
    }

    /// That the quantity lies in a range that someone chose, and that it does not.
    pub fn claims(&self, range: Interval) -> [String; 2] {
        let [low, high] = [range.low, range.high].map(|end| self.given(end));
        let possible = self.quantity.range;
        let predicates = match (range.low <= possible.low, range.high >= possible.high) {
            _ if range.width() == 0.0 => [format!("is exactly {low}"), format!("is not exactly {low}")],
            (true, false) => [format!("is at most {high}"), format!("is above {high}")],
            (false, true) => [format!("is at least {low}"), format!("is below {low}")],
            _ => [format!("lies between {low} and {high}"), format!("lies outside {low} to {high}")],
        };
        predicates.map(|predicate| format!("{} {predicate}", self.noun()))
    }
}

/// What the figure on show is the answer to.
pub fn question(scenario: &Scenario) -> String {
    let it = noun(scenario.quantity());
    let is_nominal = scenario.quantity().is_nominal;
    match scenario.mode() {
        _ if !scenario.is_ready() => "The model is not ready yet".into(),
        Mode::Future | Mode::Check if is_nominal => "What will we see next?".into(),
        Mode::Steps if is_nominal => "How does each new clue move our belief?".into(),
        _ if is_nominal => "Which one is it?".into(),
        Mode::Update if scenario.is_withholding("prior") => format!("What do we believe about {it} at the start?"),
        Mode::Update | Mode::Panels => format!("What do the data tell us about {it}?"),
        Mode::Product => "How do the prior and the likelihood make the posterior?".into(),
        Mode::Elimination => format!("Which values of {it} could have given these data?"),
        Mode::Future if scenario.is(&keys::OF, "prior") => "What data does the prior expect?".into(),
        Mode::Future => "What will we see next?".into(),
        Mode::Check => "Could this model have made these data?".into(),
        Mode::Steps => format!("How does each new {} move our belief?", scenario.words.observation.one),
        Mode::Sizes | Mode::Trace => "How fast does the doubt shrink?".into(),
        Mode::Normal => "When is a normal curve close enough?".into(),
        Mode::Factor => "When is the evidence enough?".into(),
        Mode::Trial => "Can a trial learn as it goes?".into(),
        Mode::Estimate => "Which one number should we report?".into(),
        Mode::Range => format!("Does {it} lie in this range?"),
        Mode::Point => format!("Does {it} have this exact value?"),
        Mode::Priors => "How much does the prior matter?".into(),
        Mode::Models => "Which model is better?".into(),
        Mode::Frequentist => "What would a frequentist say?".into(),
        Mode::Repeated => "How often do such intervals catch the truth?".into(),
        Mode::Sampling => "How far would the estimate stray if we did it all again?".into(),
        Mode::Grid | Mode::Quadrature => "How many points does it take to find the posterior?".into(),
        Mode::Laplace => "Can the peak alone stand for the posterior?".into(),
        Mode::MonteCarlo => "How many draws does it take to see the posterior?".into(),
        Mode::Chains(_) | Mode::Nuts => "Can a random walk find the posterior?".into(),
        Mode::Methods => "Which method gives the most digits for its work?".into(),
    }
}
