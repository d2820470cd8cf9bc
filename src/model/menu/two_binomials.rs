//! Two proportions with independent priors, the second set against the first.

use super::binomial::Binomial;
use super::*;
use crate::dist::Contrast;
use crate::key::Kind;
use crate::key::Settings;
use crate::mcmc::Target;
use crate::model::solver::bayes_rule::UnivariatePosterior;
use crate::model::solver::one_parameter::split_at_estimate;
use crate::prior::{BETA, explain};
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::write::{given, round_to};

static SUCCESSES: Key = Key::new("successes", "Successes", Kind::List(Rule::COUNT, 2, 2), "6,12");
static TRIALS: Key = Key::new("trials", "Trials", Kind::List(Rule::COUNT, 2, 2), "20,20");
static PARAMETER: Key = Key::new(
    "parameter",
    "About",
    Kind::Choice(&[("difference", "Difference"), ("ratio", "Ratio"), ("odds-ratio", "Odds ratio")]),
    "difference",
);
static NAMES: Key = Key::new("groups", "Groups", Kind::Labels, "");
static GROUP: Key = Key::new("group", "Group", Kind::Choice(&[("1", "1"), ("2", "2")]), "2");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "two-binomials",
    label: "Two proportions",
    topic: "Do two groups differ?",
    priors: &[
        PriorSlot { key: &Key::new("prior", "Group 1", Kind::Prior, "beta(1,1)"), range: Interval::UNIT, usual: &BETA },
        PriorSlot {
            key: &Key::new("prior2", "Group 2", Kind::Prior, "beta(1,1)"),
            range: Interval::UNIT,
            usual: &BETA,
        },
    ],
    parameter: Some(&PARAMETER),
    summaries: &[&SUCCESSES, &TRIALS],
    labels: Some(&NAMES),
    entry: Entry::FieldsByRow(&["Group 1", "Group 2"]),
    part_of_whole: Some([&SUCCESSES, &TRIALS]),
    nouns: &[
        NounSlot::new(&binomial::TRIAL, "trial", Some(&TRIALS)),
        NounSlot::new(&binomial::SUCCESS, "success", Some(&SUCCESSES)),
        NounSlot::new(&binomial::FAILURE, "failure", None),
    ],
    future: &[&binomial::FUTURE, &GROUP],
    columns: &[
        Column::SUCCESSES,
        Column::TRIALS,
        Column::FREQUENCY,
        Column {
            part: Part::Other,
            label: "Groups",
            headers: &["group", "arm", "treatment", "condition"],
            content: Content::TwoGroups,
            required: true,
        },
    ],
    gather: |rows| {
        let by_group =
            |part| [0.0, 1.0].map(|group| total(rows, part, &|row| row[Part::Other as usize] == group)).to_vec();
        vec![SUCCESSES.set(by_group(Part::Value)), TRIALS.set(by_group(Part::Size))]
    },
    build: |settings| {
        let [successes, trials] = [&SUCCESSES, &TRIALS].map(|key| settings.numbers(key).unwrap_or_default());
        let group = |row: usize| Binomial::checked(successes[row], trials[row], settings);
        let groups = [group(0)?, group(1)?];
        let names = match settings.labels(&NAMES).as_deref() {
            None => ["group 1".into(), "group 2".into()],
            Some([first, second]) => [first.clone(), second.clone()],
            Some(_) => return Err(NAMES.error("Give two names, separated by a comma.")),
        };
        Ok(Rc::new(TwoBinomials { groups, names, predicted: usize::from(settings.is(&GROUP, "2")) }))
    },
    ..ModelDefinition::BARE
};

/// The quantities after the two chances.
const CONTRASTS: [Contrast; 3] = [Contrast::Difference, Contrast::Ratio, Contrast::OddsRatio];

fn contrast(quantity: usize) -> Option<Contrast> {
    CONTRASTS.get(quantity.checked_sub(2)?).copied()
}

fn with_contrasts(chances: &[f64]) -> Vec<f64> {
    [chances, &CONTRASTS.map(|contrast| contrast.between(chances[0], chances[1]))].concat()
}

struct TwoBinomials {
    groups: [Binomial; 2],
    names: [String; 2],
    predicted: usize,
}

impl TwoBinomials {
    /// "θ₂ − θ₁", or the same in the groups' own names.
    fn between(&self, sign: &str) -> String {
        let [first, second] =
            if self.names[0] == "group 1" { ["θ₁", "θ₂"] } else { [&*self.names[0], &*self.names[1]] };
        format!("{second} {sign} {first}")
    }

    /// Successes and failures in the first group, then in the second.
    fn counts(&self) -> [f64; 4] {
        let [first, second] = self.groups;
        [first.successes, first.failures, second.successes, second.failures]
    }
}

impl Described for TwoBinomials {
    fn data_in_words(&self, words: &Words) -> String {
        let rounded = |count: f64| given(round_to(count, 0.01));
        let [first, second] =
            self.groups.map(|group| format!("{} of {}", rounded(group.successes), rounded(group.trials())));
        let noun = |noun: &Noun| if noun.is_given { format!(" {}", noun.many) } else { String::new() };
        let first = first.replacen(" of", &format!("{} of", noun(&words.event)), 1) + &noun(&words.observation);
        format!("{first} in {} and {second} in {}", self.names[0], self.names[1])
    }

    fn observation_in_words(&self, value: f64, words: &Words) -> String {
        self.groups[0].observation_in_words(value, words)
    }

    fn size_in_words(&self, size: f64, words: &Words) -> String {
        self.groups[0].size_in_words(size, words)
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        format!("{} of {}", self.groups[0].outcome_in_words(size, words), self.names[self.predicted])
    }

    fn name_in_words(&self, quantity: usize, words: &Words) -> Option<String> {
        Some(format!("chance of {} for {}", words.event.one, self.names.get(quantity)?))
    }

    fn board(&self, words: &Words) -> Vec<String> {
        let line = |(name, symbol)| format!("{} for {name} ∼ Binomial(n, {symbol})", words.event.many);
        self.names.iter().zip(["θ₁", "θ₂"]).map(line).collect()
    }

    fn row_in_words(&self, row: usize) -> String {
        format!(" in {}", self.names[row])
    }

    fn formulas(&self) -> [String; 2] {
        let [a, b, c, d] = self.counts().map(num);
        [
            "y_j | θ_j ∼ Binomial(n_j, θ_j)".into(),
            format!("θ_1^{{{a}}} (1 − θ_1)^{{{b}}} θ_2^{{{c}}} (1 − θ_2)^{{{d}}}"),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        let text = "y1 ~ binomial(n1, theta1)\ny2 ~ binomial(n2, theta2)\n\
                delta = theta2 - theta1\nrho = theta2 / theta1\nlog(psi) = logit(theta2) - logit(theta1)";
        let columns = vec![
            single("y1", settings.element(&SUCCESSES, 0)),
            single("y2", settings.element(&SUCCESSES, 1)),
            single("n1", settings.element(&TRIALS, 0)),
            single("n2", settings.element(&TRIALS, 1)),
        ];
        Some(Statements::new(text, columns, &["theta1", "theta2", "delta", "rho", "psi"]))
    }

    fn code(&self) -> String {
        let [a, b, c, d] = self.counts().map(literal);
        format!("{a} * log(x) + {b} * log(1 - x) + {c} * log(y) + {d} * log(1 - y)")
    }

    fn quantity_code(&self, quantity: usize) -> String {
        contrast(quantity).map_or(if quantity == 0 { "x" } else { "y" }, Contrast::code).into()
    }
}

impl Model for TwoBinomials {
    fn parameters(&self) -> Vec<Quantity> {
        vec![
            Quantity::new("theta1", "θ₁", &self.names[0], Interval::UNIT),
            Quantity::new("theta2", "θ₂", &self.names[1], Interval::UNIT),
        ]
    }

    fn quantities(&self) -> Vec<Quantity> {
        let contrasts = CONTRASTS.map(|contrast| Quantity {
            sides: Some(Sides::of_pair(contrast.even(), "the chance", [&self.names[0], &self.names[1]])),
            ..match contrast {
                Contrast::Difference => Quantity::new(
                    "difference",
                    "δ",
                    &format!("the difference {}", self.between("−")),
                    Interval::new(-1.0, 1.0),
                ),
                Contrast::Ratio => {
                    Quantity::new("ratio", "ρ", &format!("the ratio {}", self.between("/")), Interval::POSITIVE)
                }
                Contrast::OddsRatio => Quantity::new(
                    "odds-ratio",
                    "ψ",
                    &format!("the odds ratio of {} to {}", self.names[1], self.names[0]),
                    Interval::POSITIVE,
                ),
            }
        });
        [self.parameters(), contrasts.into()].concat()
    }

    fn complete(&self, parameters: &[f64], _: &mut Random) -> Vec<f64> {
        with_contrasts(parameters)
    }

    fn data(&self) -> Dataset {
        Dataset { rows: self.groups.map(|group| group.data()).into() }
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        Rc::new(Self {
            groups: [0, 1].map(|row| Binomial::of(data.rows[row])),
            names: self.names.clone(),
            predicted: self.predicted,
        })
    }

    fn edits(&self) -> Vec<Edit> {
        let successes = self.groups.map(|group| group.successes);
        let trials = self.groups.map(|group| group.trials());
        vec![SUCCESSES.set(successes.to_vec()), TRIALS.set(trials.to_vec())]
    }

    fn ln_likelihood(&self, chances: &[f64]) -> f64 {
        self.groups[0].ln_likelihood(chances[0]) + self.groups[1].ln_likelihood(chances[1])
    }

    fn sampling(&self, truth: &[f64], row: usize, size: f64) -> DistRef {
        self.groups[row].sampling(truth[row], size)
    }

    fn future_sampling(&self, truth: &[f64], size: f64) -> DistRef {
        self.sampling(truth, self.predicted, size)
    }

    fn split(&self, all: SufficientStats, size: f64, random: &mut Random) -> SufficientStats {
        split_at_estimate(&self.groups[0], all, size, random)
    }

    fn posterior(self: Rc<Self>, priors: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
        let one = |row: usize| UnivariatePosterior::new(Rc::new(self.groups[row]), priors[row].continuous()?);
        Ok(Rc::new(Independent { groups: [one(0)?, one(1)?], predicted: self.predicted, slack: accuracy.slack() }))
    }

    /// By the delta method.
    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        let Some(contrast) = contrast(quantity) else { return self.groups[quantity].estimate() };
        let [a, b, c, d] = self.counts();
        let first = self.groups[0].estimate()?;
        let second = self.groups[1].estimate()?;
        let value = contrast.between(first.value, second.value);
        let standard_error = match contrast {
            Contrast::Difference => first.standard_error.hypot(second.standard_error),
            Contrast::Ratio => value * (1.0 / a - 1.0 / (a + b) + 1.0 / c - 1.0 / (c + d)).sqrt(),
            Contrast::OddsRatio => value * (1.0 / a + 1.0 / b + 1.0 / c + 1.0 / d).sqrt(),
        };
        Estimate::finite(value, standard_error)
    }

    /// The Wald interval of a ratio is taken in logs.
    fn confidence(&self, quantity: usize, level: f64) -> Vec<Confidence> {
        let wald = |estimate: Estimate| match contrast(quantity) {
            None | Some(Contrast::Difference) => estimate.wald(level),
            Some(_) => {
                let logs =
                    Estimate { value: estimate.value.ln(), standard_error: estimate.standard_error / estimate.value };
                Interval::new(logs.wald(level).low.exp(), logs.wald(level).high.exp())
            }
        };
        self.estimate(quantity).map(|estimate| ("wald", wald(estimate))).into_iter().collect()
    }

    fn factor(&self, parameter: usize) -> Option<Rc<dyn OneParameter>> {
        Some(Rc::new(self.groups[parameter]))
    }

    fn picture(&self, _: &str, words: &Words) -> Option<Picture> {
        let mut shared = self.groups[0].parameter();
        shared.name = self.groups[0].name_in_words(0, words).unwrap_or(shared.name);
        Some(Picture::Contours { common_axis: Some(shared.label()) })
    }
}

/// The likelihood and the prior both factor, so the posterior does too.
#[derive(Clone)]
struct Independent {
    groups: [UnivariatePosterior; 2],
    predicted: usize,
    slack: f64,
}

impl Posterior for Independent {
    fn marginal(&self, quantity: usize) -> Result<Marginal> {
        let Some(contrast) = contrast(quantity) else { return self.groups[quantity].marginal(0) };
        let numeric = contrast.of(self.groups.each_ref().map(|group| group.marginal.dist.clone()), self.slack);
        numeric.map(Marginal::integrated).map_err(|failure| crate::Error::new("prior", explain(failure)))
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        with_contrasts(&self.groups.each_ref().map(|group| group.marginal.dist.draw(random)))
    }

    fn ln_evidence(&self) -> Option<f64> {
        Some(self.groups[0].ln_evidence()? + self.groups[1].ln_evidence()?)
    }

    fn target(&self, _: bool) -> Option<Rc<dyn Target>> {
        Some(Rc::new(self.clone()))
    }

    fn predictive(&self, size: f64) -> Result<DistRef> {
        self.groups[self.predicted].predictive(size)
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        self.groups[self.predicted].variance_split(size)
    }

    fn plug_in(&self, size: f64) -> Option<PlugIn> {
        let mut own = self.groups[self.predicted].plug_in(size)?;
        own.assumed[0].0 = self.predicted;
        Some(own)
    }

    fn as_priors(&self) -> Option<Vec<Prior>> {
        self.groups.iter().map(|group| group.marginal.form.clone()).collect()
    }
}

impl Target for Independent {
    fn ranges(&self) -> Vec<Interval> {
        self.groups.iter().flat_map(Target::ranges).collect()
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        self.groups[0].ln_density(&x[..1]) + self.groups[1].ln_density(&x[1..])
    }

    fn conditional(&self, index: usize, x: &[f64]) -> Option<DistRef> {
        self.groups[index].conditional(0, &x[index..])
    }

    fn quantities(&self, x: &[f64]) -> Vec<f64> {
        with_contrasts(x)
    }
}
