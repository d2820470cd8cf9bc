//! What a page asks, and its figure before and after the answer.

use super::{Answer, one_line};
use crate::key::Edit;
use crate::prior::Prior;
use crate::scenario::{Mode, Scenario, keys};
use crate::text::{read, write};

const MOST_OPTIONS: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Choice,
    Number,
    Guess,
    Prior,
}

impl Kind {
    /// As (kind, name in a lesson's text, label).
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Choice, "choice", "A choice"),
        (Self::Number, "number", "A number"),
        (Self::Guess, "guess", "A guess at the posterior"),
        (Self::Prior, "prior", "State your own prior"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|it| it.1 == name).map(|it| it.0)
    }
}

/// Which of the core's numbers a question asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Target {
    #[default]
    Mean,
    Median,
    Mode,
    Low,
    High,
    Sd,
    Probability,
    PredictedMean,
    PredictedProbability,
}

impl Target {
    /// As (target, name in a lesson's text, label).
    pub const ALL: [(Self, &str, &str); 9] = [
        (Self::Mean, "mean", "The mean"),
        (Self::Median, "median", "The median"),
        (Self::Mode, "mode", "The mode"),
        (Self::Low, "low", "The interval’s low end"),
        (Self::High, "high", "The interval’s high end"),
        (Self::Sd, "sd", "The sd"),
        (Self::Probability, "probability", "The probability of the range or hypothesis"),
        (Self::PredictedMean, "predicted-mean", "The predictive mean"),
        (Self::PredictedProbability, "predicted-probability", "The predictive probability of the range"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let names = || write::listing(&Self::ALL.map(|it| it.1), "or");
        let found = Self::ALL.iter().find(|it| it.1 == name);
        found.map(|it| it.0).ok_or_else(|| format!("{} is not one of {}.", write::quoted(name), names()))
    }

    /// Whether it is a value of the quantity in question.
    pub fn is_place(self) -> bool {
        matches!(self, Self::Mean | Self::Median | Self::Mode | Self::Low | Self::High)
    }

    pub fn is_probability(self) -> bool {
        matches!(self, Self::Probability | Self::PredictedProbability)
    }
}

/// Every kind has every field, so that an author who tries another kind loses nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    pub kind: Kind,
    pub prompt: String,
    /// Each with whether it is right. With none right, the choice is a poll.
    pub options: Vec<(String, bool)>,
    /// Whether a choice is about the whole figure, which then shows from the start.
    pub shows_figure: bool,
    pub target: Target,
    pub tolerance: Option<f64>,
    pub feedback: String,
}

/// A number, a fraction or a percentage.
fn amount(text: &str) -> Result<f64, String> {
    let number = match text.trim().strip_suffix('%') {
        Some(percent) => write::tidy(read::typed(percent.trim(), false)? / 100.0),
        None => read::typed(text.trim(), false)?,
    };
    if number.abs() <= 1e300 { Ok(number) } else { Err("Give a finite number.".into()) }
}

impl Question {
    pub fn choices(&self) -> &[(String, bool)] {
        if self.kind == Kind::Choice { &self.options } else { &[] }
    }

    pub fn add_option(&mut self, text: &str, is_right: bool) -> Result<(), String> {
        if self.options.len() == MOST_OPTIONS {
            return Err(format!("A choice has at most {MOST_OPTIONS} options."));
        }
        self.options.push((one_line(text)?, is_right));
        Ok(())
    }

    pub fn set_tolerance(&mut self, text: &str) -> Result<(), String> {
        match (!text.trim().is_empty()).then(|| amount(text)).transpose()? {
            Some(..=0.0) => return Err("The tolerance must be above 0.".into()),
            tolerance => self.tolerance = tolerance,
        }
        Ok(())
    }

    fn takes_any_number(&self, scenario: &Scenario) -> bool {
        let possible = match self.target {
            Target::PredictedMean => f64::INFINITY,
            target if target.is_probability() => 1.0,
            _ => scenario.quantity().range.width(),
        };
        self.tolerance.is_some_and(|it| 2.0 * it >= possible)
    }

    /// Whether it can be put to this figure.
    pub fn check(&self, scenario: Option<&Scenario>) -> Result<(), String> {
        let is_named = scenario.is_some_and(|it| it.model.as_hypotheses().is_some());
        let fault = match (self.kind, scenario) {
            _ if self.prompt.is_empty() => "The question has no words yet.",
            (Kind::Choice, _) if self.options.len() < 2 => "A choice needs at least two options.",
            (Kind::Choice, _) => return Ok(()),
            (_, None) => "This kind of question needs a figure.",
            (Kind::Number, Some(it)) if self.takes_any_number(it) => {
                "The tolerance is so wide that nearly any answer would be right. For two points in a hundred, write 0.02 or 2%."
            }
            (Kind::Number, _) if is_named && self.target == Target::Probability => return Ok(()),
            _ if is_named => "With named hypotheses, ask for a choice or for the hypothesis’s probability.",
            (Kind::Number, Some(it)) if self.target == Target::Probability && !it.has(&keys::RANGE) => {
                "The figure has no range. Switch on “Probability of a range” in it."
            }
            (Kind::Number, Some(it)) if self.target == Target::PredictedProbability && !it.has(&keys::OUTCOME) => {
                "The figure has no range of outcomes. Switch on “Probability of a range” in Predict."
            }
            (Kind::Prior, Some(it)) if it.model.as_one_parameter().is_none() => {
                "Students can state their own prior only for one proportion, rate, waiting time or mean with a known sd."
            }
            _ => return Ok(()),
        };
        Err(fault.into())
    }

    /// A guess is a curve, so it needs the picture that has one.
    fn picture(&self, stated: &Scenario) -> Option<Edit> {
        (self.kind == Kind::Guess && stated.model.pictures().contains(&"posterior"))
            .then(|| keys::PICTURE.set("posterior"))
    }

    /// The figure while the question is open. Only Update can hold its answer back, so it stands in for any other view.
    pub fn asking(&self, stated: &Scenario) -> Scenario {
        let stage = match self.kind {
            Kind::Choice if self.shows_figure => return stated.clone(),
            Kind::Choice if stated.is_withholding("prior") => "prior",
            Kind::Prior => "prior",
            _ => "data",
        };
        let mut edits = vec![keys::VIEW.set("update"), keys::STAGE.set(stage)];
        // Locked axes were fitted to the answer, and a note may speak of it.
        edits.extend([&keys::AXES, &keys::NOTE, &keys::GUESS].map(|key| key.unset()));
        edits.extend((self.kind == Kind::Prior && !stated.has(&keys::GIVEN)).then(|| keys::GIVEN.set("mean-sd")));
        edits.extend(self.picture(stated));
        stated.edited(edits).unwrap_or_default()
    }

    /// The figure once the answer is in.
    pub fn revealed(&self, stated: &Scenario, answer: &Answer) -> Scenario {
        let mut edits: Vec<Edit> = [keys::STAGE.unset()].into_iter().chain(self.picture(stated)).collect();
        if self.kind == Kind::Guess && stated.mode() != Mode::Update {
            edits.extend([keys::VIEW.set("update"), keys::UPDATE.unset()]);
        }
        let key = if self.kind == Kind::Prior { stated.definition.prior() } else { Some(&keys::GUESS) };
        let whole = stated.edited(edits).unwrap_or_else(|_| stated.clone());
        key.zip(answer.curve()).and_then(|(key, curve)| whole.edited(vec![key.set(curve)]).ok()).unwrap_or(whole)
    }

    /// What the student has entered, or has made of the figure.
    pub fn answer(&self, entry: &str, figure: &Scenario) -> Result<Answer, String> {
        let curve =
            |prior: Option<Prior>| prior.map(|it| Answer::Curve(it.text())).ok_or("Wait for the figure.".into());
        match self.kind {
            Kind::Choice => {
                let chosen = entry.parse().ok().filter(|&index: &u8| usize::from(index) < self.options.len());
                chosen.map(Answer::Choice).ok_or("Choose one first.".into())
            }
            Kind::Number if entry.trim().is_empty() => Err("Type a number first.".into()),
            Kind::Number => match amount(entry)? {
                number if self.target.is_probability() && !(0.0..=1.0).contains(&number) => {
                    Err("Give a probability from 0 to 1, or a percentage with its % sign.".into())
                }
                number => Ok(Answer::Number(write::exact(number))),
            },
            Kind::Guess => curve(figure.prior(&keys::GUESS)),
            Kind::Prior => curve(figure.priors.first().cloned()),
        }
    }

    /// Whether an answer from a code is of this question's kind.
    pub(super) fn takes(&self, answer: &Answer) -> bool {
        match (self.kind, answer) {
            (_, Answer::Shown) | (Kind::Guess | Kind::Prior, Answer::Curve(_)) => true,
            (Kind::Choice, &Answer::Choice(index)) => usize::from(index) < self.options.len(),
            (Kind::Number, _) => answer.number().is_some(),
            _ => false,
        }
    }

    /// A probability as a percentage, and any other number as it is.
    pub fn number_in_words(&self, number: f64, digits: i32) -> String {
        match self.target.is_probability() {
            true => format!("{}%", write::brief(100.0 * number, digits)),
            false => write::brief(number, digits),
        }
    }

    pub fn in_words(&self, answer: &Answer) -> String {
        match answer {
            Answer::Shown => "Shown without an answer".into(),
            &Answer::Choice(index) => {
                self.options.get(usize::from(index)).map(|it| super::prose::bare(&it.0)).unwrap_or_default()
            }
            Answer::Number(_) => answer.number().map(|it| self.number_in_words(it, 6)).unwrap_or_default(),
            Answer::Curve(_) => answer.curve().map(|it| it.title()).unwrap_or_default(),
        }
    }
}
