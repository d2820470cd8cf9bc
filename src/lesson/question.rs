//! What a page asks, and its figure before and after the answer.

use super::{Answer, Choice, prose};
use crate::key::Edit;
use crate::math::Interval;
use crate::prior::Prior;
use crate::scenario::{Mode, Scenario, keys};
use crate::text::{read, spoken, write};

/// The order is part of the format of codes.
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
        let (_, name, _) = Self::ALL[self as usize];
        name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().map(|(kind, _, _)| kind).find(|kind| kind.name() == name)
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
        let (_, name, _) = Self::ALL[self as usize];
        name
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let targets = Self::ALL.map(|(target, _, _)| target);
        targets.into_iter().find(|target| target.name() == name).ok_or_else(|| {
            format!("{} is not one of {}.", write::quoted(name), write::listing(&targets.map(Self::name), "or"))
        })
    }

    /// Whether it is a value of the quantity in question.
    pub fn is_place(self) -> bool {
        matches!(self, Self::Mean | Self::Median | Self::Mode | Self::Low | Self::High)
    }

    pub fn is_probability(self) -> bool {
        matches!(self, Self::Probability | Self::PredictedProbability)
    }
}

/// A number, a fraction or a percentage, as it was typed. What its % sign means depends on the figure's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    number: f64,
    has_percent_sign: bool,
}

impl Amount {
    fn parse(text: &str) -> Result<Self, String> {
        let before_sign = text.trim().strip_suffix('%');
        let number = read::typed(before_sign.unwrap_or(text).trim(), false)?;
        if number.abs() <= 1e300 {
            Ok(Self { number, has_percent_sign: before_sign.is_some() })
        } else {
            Err("Give a finite number.".into())
        }
    }

    pub fn text(self) -> String {
        write::exact(self.number) + if self.has_percent_sign { "%" } else { "" }
    }

    /// 20% is 20 of a quantity that is measured in per cent, and 0.2 of any other.
    fn value_in(self, unit: &str) -> f64 {
        let unit = unit.to_lowercase().replace(' ', "");
        let is_in_percent = unit.contains('%') || unit.starts_with("percent") || unit == "pp";
        if self.has_percent_sign && !is_in_percent { write::tidy(self.number / 100.0) } else { self.number }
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
    pub target: Target,
    pub tolerance: Option<Amount>,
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
        self.kind == Kind::Choice && self.shows_figure
    }

    pub fn set_tolerance(&mut self, text: &str) -> Result<(), String> {
        let tolerance = if text.trim().is_empty() { None } else { Some(Amount::parse(text)?) };
        if tolerance.is_some_and(|amount| amount.number <= 0.0) {
            return Err("The tolerance must be above 0.".into());
        }
        self.tolerance = tolerance;
        Ok(())
    }

    /// That of the number that is asked for.
    fn unit<'a>(&self, figure: &'a Scenario) -> &'a str {
        match self.target {
            Target::Probability | Target::PredictedProbability => "",
            _ => &figure.quantity().unit,
        }
    }

    pub fn tolerance_on(&self, figure: &Scenario) -> Option<f64> {
        self.tolerance.map(|amount| amount.value_in(self.unit(figure)))
    }

    /// The figure's unit may follow the number.
    fn typed_number(&self, entry: &str, figure: &Scenario) -> Result<f64, String> {
        let unit = self.unit(figure);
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
        self.tolerance_on(scenario).is_some_and(|tolerance| 2.0 * tolerance >= possible)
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
            Kind::Choice if self.shows_figure => return stated.clone(),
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
        if self.kind == Kind::Number {
            edits.push(keys::AMOUNT.unset());
            if !stated.is_simulated() {
                edits.push(keys::STEP.unset());
            }
        }
        let whole = stated.edited(edits).unwrap_or_else(|_| stated.clone());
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
            Kind::Guess => curve(figure.prior(&keys::GUESS)),
            Kind::Prior => curve(figure.priors.first().map(|named| named.prior.clone())),
        }
    }

    /// Whether an answer from a code is of this question's kind, or one of its options.
    pub fn takes(&self, answer: &Answer) -> bool {
        match (self.kind, answer) {
            (_, Answer::Shown) | (Kind::Guess | Kind::Prior, Answer::Curve(_)) => true,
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
            Answer::Curve(_) => answer.curve().map(|curve| curve.title()).unwrap_or_default(),
        }
    }
}
