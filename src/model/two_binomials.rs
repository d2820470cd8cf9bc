//! Two proportions with independent priors, the second set against the first.

use super::*;
use crate::key::{Key, Kind};
use crate::prior::BETA;
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::write::given;

static SUCCESSES: Key = Key::new("successes", "Successes", Kind::List(Rule::COUNT, 2, 2), "6,12");
static TRIALS: Key = Key::new("trials", "Trials", Kind::List(Rule::COUNT, 2, 2), "20,20");
static PARAMETER: Key = Key::new(
    "parameter",
    "About",
    Kind::Choice(&[("difference", "Difference"), ("ratio", "Ratio"), ("odds-ratio", "Odds ratio")]),
    "difference",
);
static GROUP: Key = Key::new("group", "Group", Kind::Choice(&[("1", "1"), ("2", "2")]), "2");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "two-binomials",
    label: "Two proportions",
    priors: &[
        PriorSlot { key: &Key::new("prior", "Group 1", Kind::Prior, "beta(1,1)"), range: Interval::UNIT, usual: &BETA },
        PriorSlot {
            key: &Key::new("prior2", "Group 2", Kind::Prior, "beta(1,1)"),
            range: Interval::UNIT,
            usual: &BETA,
        },
    ],
    parameter: Some(&PARAMETER),
    constants: &[],
    summaries: &[&SUCCESSES, &TRIALS],
    part_of_whole: Some([&SUCCESSES, &TRIALS]),
    values: None,
    future: &[&binomial::FUTURE, &GROUP],
    columns: &[
        Column::SUCCESSES,
        Column::TRIALS,
        Column::FREQUENCY,
        Column { part: Part::Other, label: "Groups", headers: &["group"], content: Content::TwoGroups, required: true },
    ],
    gather: |rows| {
        let by_group =
            |part| [0.0, 1.0].map(|group| total(rows, part, &|row| row[Part::Other as usize] == group)).to_vec();
        vec![SUCCESSES.set(by_group(Part::Value)), TRIALS.set(by_group(Part::Size))]
    },
    build: |settings| {
        let [successes, trials] = [&SUCCESSES, &TRIALS].map(|key| settings.numbers(key).unwrap_or_default());
        let contrast = match settings.text_of(&PARAMETER).as_str() {
            "ratio" => Contrast::Ratio,
            "odds-ratio" => Contrast::OddsRatio,
            _ => Contrast::Difference,
        };
        let groups = [binomial::checked(successes[0], trials[0])?, binomial::checked(successes[1], trials[1])?];
        Ok(Rc::new(TwoBinomials { groups, contrast, predicted: usize::from(settings.is(&GROUP, "2")) }))
    },
};

struct TwoBinomials {
    groups: [Rc<dyn Single>; 2],
    contrast: Contrast,
    predicted: usize,
}

impl TwoBinomials {
    /// Successes and failures in the first group, then in the second.
    fn counts(&self) -> [f64; 4] {
        let (first, second) = (self.groups[0].data(), self.groups[1].data());
        [first.total, first.size - first.total, second.total, second.size - second.total]
    }
}

impl Model for TwoBinomials {
    fn parameter(&self) -> Parameter {
        match self.contrast {
            Contrast::Difference => Parameter::new("δ", "the difference θ₂ − θ₁", Interval::new(-1.0, 1.0)),
            Contrast::Ratio => Parameter::new("ρ", "the ratio θ₂ / θ₁", Interval::POSITIVE),
            Contrast::OddsRatio => Parameter::new("ψ", "the odds of group 2 over group 1", Interval::POSITIVE),
        }
    }

    fn has_data(&self) -> bool {
        self.groups.iter().any(|group| group.has_data())
    }

    fn data_in_words(&self) -> String {
        let [first, second] = [0, 1]
            .map(|index| self.groups[index].data())
            .map(|data| format!("{} of {}", given(data.total), given(data.size)));
        format!("{first} in group 1 and {second} in group 2")
    }

    fn outcome_in_words(&self, size: f64) -> String {
        format!("{} of group {}", self.groups[0].outcome_in_words(size), self.predicted + 1)
    }

    fn formulas(&self) -> [String; 2] {
        let [a, b, c, d] = self.counts().map(num);
        [
            "y_j | θ_j ∼ Binomial(n_j, θ_j)".into(),
            format!("θ_1^{{{a}}} (1 − θ_1)^{{{b}}} θ_2^{{{c}}} (1 − θ_2)^{{{d}}}"),
        ]
    }

    fn code(&self) -> String {
        let [a, b, c, d] = self.counts().map(literal);
        format!("{a} * log(x) + {b} * log(1 - x) + {c} * log(y) + {d} * log(1 - y)")
    }

    fn unknowns(self: Rc<Self>) -> Unknowns {
        Unknowns::Groups(self.groups.clone(), self.contrast, self.predicted)
    }
}
