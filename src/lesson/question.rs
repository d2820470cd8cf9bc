//! What a page asks, and its figure before and after the answer.

use super::{Amount, Answer, Choice, Measure, Mistake, Target, one_line, prose};
use crate::key::Edit;
use crate::math::Interval;
use crate::prior::Prior;
use crate::scenario::{Mode, Scenario, keys};
use crate::text::{read, spoken, write};

const MOST_IN_TEXT: usize = 500;
const MOST_POINTS: f64 = 1000.0;
/// It ends a tolerance that is a share of each student's own answer.
const RELATIVE: &str = "of the answer";

/// The order is part of the format of codes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Choice,
    Number,
    Guess,
    Prior,
    Text,
}

impl Kind {
    /// As (kind, name in a lesson's text, label).
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Choice, "choice", "A choice"),
        (Self::Number, "number", "A number"),
        (Self::Guess, "guess", "A guess at the posterior"),
        (Self::Prior, "prior", "State your own prior"),
        (Self::Text, "text", "A few words, for you to mark"),
    ];

    pub fn name(self) -> &'static str {
        let (_, name, _) = Self::ALL[self as usize];
        name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().map(|(kind, _, _)| kind).find(|kind| kind.name() == name)
    }
}

/// Every kind has every field, so that an author who tries another kind loses nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    /// What ties answers to it, however it is moved or reworded.
    pub id: String,
    pub kind: Kind,
    pub prompt: String,
    /// With none right, the choice is a poll.
    pub options: Vec<Choice>,
    /// Whether a choice is about the whole figure, which then shows from the start.
    pub shows_figure: bool,
    /// The same for a number or free text, where the figure is the student's calculator.
    pub has_calculator: bool,
    pub target: Target,
    pub formula: String,
    pub tolerance: Option<Amount>,
    /// Whether the tolerance is a share of the answer.
    pub is_relative: bool,
    /// One, unless it is stated.
    pub points: Option<f64>,
    pub mistakes: Vec<Mistake>,
    pub feedback: String,
}

impl Question {
    pub fn choices(&self) -> &[Choice] {
        if self.kind == Kind::Choice { &self.options } else { &[] }
    }

    pub fn chosen(&self, answer: &Answer) -> Option<&Choice> {
        self.options.iter().find(|option| answer.chooses(option))
    }

    /// Whether the student works with the whole figure while it is open.
    pub fn is_explored(&self) -> bool {
        match self.kind {
            Kind::Choice => self.shows_figure,
            Kind::Number | Kind::Text => self.has_calculator,
            Kind::Guess | Kind::Prior => false,
        }
    }

    pub fn worth(&self) -> f64 {
        self.points.unwrap_or(1.0)
    }

    pub fn set_points(&mut self, text: &str) -> Result<(), String> {
        let points = if text.trim().is_empty() { None } else { Some(read::typed(text.trim(), false)?) };
        if points.is_some_and(|points| !(0.0..=MOST_POINTS).contains(&points)) {
            return Err("A question has from 0 to 1000 points.".into());
        }
        self.points = points;
        Ok(())
    }

    /// What is wrong with it shows when it is worked out, so that unfinished work can be kept.
    pub fn set_formula(&mut self, text: &str) -> Result<(), String> {
        self.formula = one_line(text)?;
        Ok(())
    }

    pub fn set_tolerance(&mut self, text: &str) -> Result<(), String> {
        let share = text.trim().strip_suffix(RELATIVE);
        let tolerance = if text.trim().is_empty() { None } else { Some(Amount::parse(share.unwrap_or(text))?) };
        if tolerance.is_some_and(|amount| amount.number <= 0.0) {
            return Err("The tolerance must be above 0.".into());
        } else if share.is_some() && tolerance.is_some_and(|amount| amount.value_in("") >= 1.0) {
            return Err(format!("Write a share under 100%, such as “2% {RELATIVE}”."));
        }
        self.tolerance = tolerance;
        self.is_relative = share.is_some();
        Ok(())
    }

    pub fn tolerance_text(&self) -> Option<String> {
        let amount = self.tolerance?.text();
        Some(if self.is_relative { format!("{amount} {RELATIVE}") } else { amount })
    }

    /// That of the number that is asked for.
    fn unit<'a>(&self, figure: Option<&'a Scenario>) -> &'a str {
        match (self.target.measure(), figure) {
            (Measure::Quantity, Some(figure)) => &figure.quantity().unit,
            _ => "",
        }
    }

    pub fn tolerance_on(&self, figure: Option<&Scenario>, answer: f64) -> Option<f64> {
        let amount = self.tolerance?;
        Some(if self.is_relative { amount.value_in("") * answer.abs() } else { amount.value_in(self.unit(figure)) })
    }

    /// The figure's unit may follow the number.
    fn typed_number(&self, entry: &str, figure: &Scenario) -> Result<f64, String> {
        let unit = self.unit(Some(figure));
        let entry = entry.trim();
        let number = Amount::parse(entry.strip_suffix(unit).unwrap_or(entry))?.value_in(unit);
        if self.target.is_probability() && !(0.0..=1.0).contains(&number) {
            return Err("Give a probability from 0 to 1, or a percentage with its % sign.".into());
        }
        Ok(number)
    }

    fn takes_any_number(&self, scenario: &Scenario) -> bool {
        let possible = match self.target {
            Target::PredictedMean => f64::INFINITY,
            target if target.is_probability() => 1.0,
            _ => scenario.quantity().range.width(),
        };
        self.tolerance_on(Some(scenario), 0.0).is_some_and(|tolerance| 2.0 * tolerance >= possible)
    }

    /// Whether it can be put to this figure.
    pub fn check(&self, scenario: Option<&Scenario>) -> Result<(), String> {
        match self.fault(scenario) {
            Some(fault) => Err(fault.into()),
            None => Ok(()),
        }
    }

    fn fault(&self, scenario: Option<&Scenario>) -> Option<&'static str> {
        if self.prompt.is_empty() {
            return Some("The question has no words yet.");
        }
        if self.kind == Kind::Choice {
            return if self.options.len() < 2 { Some("A choice needs at least two options.") } else { None };
        }
        match (self.kind, self.target) {
            (Kind::Number, Target::Formula) if self.formula.is_empty() => {
                return Some("The answer has no formula yet.");
            }
            (Kind::Text, _) | (Kind::Number, Target::Formula | Target::Withheld(_)) => return None,
            _ => {}
        }
        let Some(figure) = scenario else { return Some("This kind of question needs a figure.") };
        if self.kind == Kind::Number && self.takes_any_number(figure) {
            return Some(
                "The tolerance is so wide that nearly any answer would be right. For two points in a hundred, write 0.02 or 2%.",
            );
        }
        if figure.quantity().is_nominal {
            return match (self.kind, self.target) {
                (Kind::Number, Target::Probability) => None,
                _ => Some("With named hypotheses, ask for a choice or for the hypothesis’s probability."),
            };
        }
        match (self.kind, self.target) {
            (Kind::Number, Target::Probability) if !figure.has(&keys::RANGE) => {
                Some("The figure has no range. Switch on “Probability of a range” in it.")
            }
            (Kind::Number, Target::PredictedProbability) if !figure.has(&keys::OUTCOME) => {
                Some("The figure has no range of outcomes. Switch on “Probability of a range” in Predict.")
            }
            (Kind::Prior, _) if !figure.has_one_unknown() => {
                Some("Students can state their own prior only where the figure is about a model’s one unknown.")
            }
            _ => None,
        }
    }

    /// A guess is a curve, so it needs the picture that has one.
    fn picture(&self, stated: &Scenario) -> Option<Edit> {
        if self.kind == Kind::Guess && stated.model.pictures().contains(&"posterior") {
            Some(keys::PICTURE.set("posterior"))
        } else {
            None
        }
    }

    /// The figure while the question is open. Only Update can hold its answer back, so it stands in for any other view.
    pub fn asking(&self, stated: &Scenario) -> Scenario {
        let stage = match self.kind {
            _ if self.is_explored() => return stated.clone(),
            Kind::Choice if stated.is_withholding("prior") => "prior",
            Kind::Prior => "prior",
            _ => "data",
        };
        let mut edits = vec![keys::VIEW.set("update"), keys::STAGE.set(stage)];
        // Locked axes were fitted to the answer, and a note may speak of it.
        edits.extend([&keys::AXES, &keys::NOTE, &keys::GUESS].map(|key| key.unset()));
        if self.kind == Kind::Prior && !stated.has(&keys::GIVEN) {
            edits.push(keys::GIVEN.set("mean-sd"));
        }
        edits.extend(self.picture(stated));
        stated.edited(edits).unwrap_or_default()
    }

    /// The figure once the answer is in.
    pub fn revealed(&self, stated: &Scenario, answer: &Answer) -> Scenario {
        let mut edits = vec![keys::STAGE.unset()];
        edits.extend(self.picture(stated));
        if self.kind == Kind::Guess && stated.mode() != Mode::Update {
            edits.extend([keys::VIEW.set("update"), keys::UPDATE.unset()]);
        }
        // Update showed the user's data whole and at their own size, and the right number is about those.
        if self.kind == Kind::Number && !self.is_explored() {
            edits.push(keys::AMOUNT.unset());
            if !stated.is_simulated() {
                edits.push(keys::STEP.unset());
            }
        }
        self.with_curve(stated.edited(edits).unwrap_or_else(|_| stated.clone()), answer)
    }

    /// With the student's own guess or prior in it.
    pub fn with_curve(&self, whole: Scenario, answer: &Answer) -> Scenario {
        let Some(curve) = answer.curve() else { return whole };
        let edit = match whole.priors.first() {
            Some(named) if self.kind == Kind::Prior => named.place.edit(curve),
            _ => keys::GUESS.set(curve),
        };
        whole.edited(vec![edit]).unwrap_or(whole)
    }

    /// What the student has entered, or has made of the figure.
    pub fn answer(&self, entry: &str, figure: &Scenario) -> Result<Answer, String> {
        let curve =
            |prior: Option<Prior>| prior.map(|prior| Answer::Curve(prior.text())).ok_or("Wait for the figure.".into());
        match self.kind {
            Kind::Choice => {
                let chosen = entry.parse().ok().and_then(|index: usize| self.options.get(index));
                chosen.map(|option| Answer::Choice(option.id.clone())).ok_or("Choose one first.".into())
            }
            Kind::Number if entry.trim().is_empty() => Err("Type a number first.".into()),
            Kind::Number => Ok(Answer::Number(write::exact(self.typed_number(entry, figure)?))),
            Kind::Text => match super::plain(entry) {
                text if text.is_empty() => Err("Write your answer first.".into()),
                text => super::within(text, MOST_IN_TEXT).map(Answer::Text),
            },
            Kind::Guess => curve(figure.prior(&keys::GUESS)),
            Kind::Prior => curve(figure.priors.first().map(|named| named.prior.clone())),
        }
    }

    /// Whether an answer from a code is of this question's kind, or one of its options.
    pub fn takes(&self, answer: &Answer) -> bool {
        match (self.kind, answer) {
            (_, Answer::Shown) | (Kind::Guess | Kind::Prior, Answer::Curve(_)) | (Kind::Text, Answer::Text(_)) => true,
            (Kind::Choice, _) => self.chosen(answer).is_some(),
            (Kind::Number, _) => answer.number().is_some(),
            _ => false,
        }
    }

    /// A probability as a percentage, and any other number as it is.
    pub fn number_in_words(&self, number: f64, digits: i32) -> String {
        if self.target.is_probability() {
            format!("{}%", write::brief(100.0 * number, digits))
        } else {
            write::brief(number, digits)
        }
    }

    /// For a student, who may not know a curve by its formula: a sketch of it, and its centre.
    pub fn sketched(&self, answer: &Answer, figure: Option<&Scenario>) -> String {
        const HEIGHTS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        const PLACES: usize = 11;
        let range = figure.map(|figure| figure.quantity().range);
        let dist = answer.curve().zip(range).and_then(|(curve, range)| curve.dist(range).ok()?);
        let Some((dist, range)) = dist.zip(range) else { return self.in_words(answer) };
        let window = if range.is_finite() { range } else { dist.equal_tailed(0.999) };
        let edges: Vec<f64> = window.grid(PLACES).collect();
        let shares: Vec<f64> =
            edges.windows(2).map(|ends| dist.probability(Interval::new(ends[0], ends[1])).value()).collect();
        let most = shares.iter().copied().fold(1e-300, f64::max);
        let sketch: String = shares.iter().map(|share| HEIGHTS[(7.0 * share / most).round() as usize]).collect();
        format!("{sketch} around {}", spoken::apart(dist.centre(), dist.spread()))
    }

    pub fn in_words(&self, answer: &Answer) -> String {
        match answer {
            Answer::Shown => "Shown without an answer".into(),
            Answer::Choice(_) => {
                self.chosen(answer).map_or("An option that this copy lacks".into(), |option| prose::bare(&option.text))
            }
            Answer::Number(_) => answer.number().map(|number| self.number_in_words(number, 6)).unwrap_or_default(),
            Answer::Text(text) => super::plain(text),
            Answer::Curve(_) => answer.curve().map(|curve| curve.title()).unwrap_or_default(),
        }
    }
}
