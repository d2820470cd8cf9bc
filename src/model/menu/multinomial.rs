//! Counts in several categories, whose shares add up to 1. The Dirichlet family is conjugate.

use super::*;
use crate::dist::{Beta, Binomial, Counts, Dist, Draws};
use crate::key::{Kind, Settings, dirichlet, dirichlet_text};
use crate::math::special::{ln_beta_binomial, ln_binomial};
use crate::mcmc::Target;
use crate::prior::BETA;
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::write::{exact, given, listing, tidy};

pub const MOST_CATEGORIES: usize = 20;

pub static PRIOR: Key = Key::new("prior", "Prior", Kind::Dirichlet, "");
pub static COUNTS: Key = Key::new("counts", "Counts", Kind::List(Rule::COUNT, 2, MOST_CATEGORIES), "12,7,3");
pub static NAMES: Key = Key::new("categories", "Categories", Kind::Labels, "");
/// The numbers of the category whose lead is asked about, and of the one that it is over.
pub static PAIR: Key = Key::new("pair", "Lead of", Kind::List(Rule::whole(1.0, MOST_CATEGORIES as f64), 2, 2), "");
static PARAMETER: Key = Key::new("parameter", "About", Kind::Text, "theta1");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "multinomial",
    label: "Several categories",
    parameter: Some(&PARAMETER),
    constants: &[&PRIOR, &PAIR],
    summaries: &[&COUNTS],
    labels: Some(&NAMES),
    nouns: &[NounSlot::new(&normal::OBSERVATION, "observation", None)],
    entry: Entry::Categories,
    future: &[&Key::new("future", "New observations", Kind::Number(Rule::whole(1.0, 1e5)), "10")],
    columns: &[
        Column {
            content: Content::Categories,
            ..Column::value("Categories", &["category", "choice", "answer"], Rule::COUNT)
        },
        Column { headers: &["count", "counts", "freq", "frequency", "n", "votes"], ..Column::FREQUENCY },
    ],
    gather: |rows| {
        let count = rows.iter().fold(0.0, |most, row| row[0].max(most)) as u32 + 1;
        let of = |category: u32| {
            rows.iter()
                .filter(|row| row[0] == f64::from(category))
                .map(|row| row[Part::Frequency as usize])
                .sum::<f64>()
        };
        vec![COUNTS.set((0..count).map(of).collect::<Vec<_>>()), PRIOR.unset(), PAIR.unset(), PARAMETER.unset()]
    },
    build,
    ..ModelDefinition::BARE
};

#[derive(Clone)]
struct Multinomial {
    names: Rc<[String]>,
    shapes: Vec<f64>,
    counts: Vec<f64>,
    /// The category that is predicted.
    asked: usize,
    pair: Pair,
}

/// The places of two categories. The difference is the share of the first less that of the second.
#[derive(Clone, Copy, PartialEq)]
pub struct Pair {
    pub first: usize,
    pub second: usize,
}

impl Pair {
    /// As chosen, or else the leader and the runner-up by their posterior means.
    pub fn of(settings: &Settings) -> Self {
        if let Some(&[first, second]) = settings.numbers(&PAIR).as_deref() {
            return Self { first: first as usize - 1, second: second as usize - 1 };
        }
        let counts = settings.numbers(&COUNTS).unwrap_or_default();
        let shapes = dirichlet(&settings.text_of(&PRIOR)).unwrap_or_default();
        let weight = |category: usize| counts[category] + shapes.get(category).unwrap_or(&1.0);
        let mut ranked: Vec<usize> = (0..counts.len()).collect();
        ranked.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        Self { first: ranked[0], second: ranked[1] }
    }

    pub fn edit(self) -> Edit {
        PAIR.set(vec![self.first as f64 + 1.0, self.second as f64 + 1.0])
    }
}

/// The name of each category.
pub fn names(settings: &Settings) -> Rc<[String]> {
    settings.labels(&NAMES).unwrap_or_else(|| {
        let categories = settings.numbers(&COUNTS).map_or(0, |counts| counts.len());
        (1..=categories).map(|number| format!("category {number}")).collect()
    })
}

fn build(settings: &Settings) -> Result<ModelRef> {
    let counts = settings.numbers(&COUNTS).unwrap_or_default().to_vec();
    let names = names(settings);
    let shapes = dirichlet(&settings.text_of(&PRIOR)).unwrap_or(vec![1.0; counts.len()]);
    for (key, length) in [(&PRIOR, shapes.len()), (&NAMES, names.len())] {
        if length != counts.len() {
            return Err(key.error(format!("Give as many as counts has numbers: {}.", counts.len())));
        }
    }
    let asked = (0..counts.len())
        .find(|category| settings.text_of(&PARAMETER).eq_ignore_ascii_case(&format!("theta{}", category + 1)))
        .unwrap_or(0);
    let pair = Pair::of(settings);
    if pair.first == pair.second || pair.first.max(pair.second) >= counts.len() {
        return Err(PAIR.error(format!("Give the numbers of two different categories, from 1 to {}.", counts.len())));
    }
    Ok(Rc::new(Multinomial { names, shapes, counts, asked, pair }))
}

impl Multinomial {
    fn updated(&self) -> Vec<f64> {
        self.shapes.iter().zip(&self.counts).map(|(shape, count)| tidy(shape + count)).collect()
    }

    /// A category against all the rest is a beta.
    fn shapes_of(&self, category: usize) -> [f64; 2] {
        let all = self.updated();
        let rest = (0..all.len()).filter(|&other| other != category).map(|other| all[other]).sum();
        [all[category], rest]
    }
}

/// Each count is binomial, among the observations that the earlier categories have left.
fn drawn_counts(shares: &[f64], size: f64, random: &mut Random) -> Vec<f64> {
    let mut counts = Vec::new();
    let mut left = size;
    for (category, share) in shares.iter().enumerate() {
        let rest: f64 = shares[category..].iter().sum();
        let count = if left == 0.0 || *share >= rest {
            left
        } else {
            Binomial { trials: left, chance: share / rest }.draw(random)
        };
        counts.push(count);
        left -= count;
    }
    counts
}

impl Described for Multinomial {
    fn data_in_words(&self, words: &Words) -> String {
        let each: Vec<String> =
            self.counts.iter().zip(&*self.names).map(|(&count, name)| format!("{} for {name}", given(count))).collect();
        if each.len() <= 4 {
            listing(&each, "and")
        } else {
            format!("{} in {} categories", words.observation.count(self.counts.iter().sum()), each.len())
        }
    }

    fn size_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.count(size)
    }

    fn outcome_in_words(&self, size: f64, words: &Words) -> String {
        format!("number for {} in {}", self.names[self.asked], words.observation.count_new(size))
    }

    fn observation_in_words(&self, _: f64, _: &Words) -> String {
        String::new()
    }

    fn row_in_words(&self, row: usize) -> String {
        format!(" for {}", self.names[row])
    }

    /// The prior, and then Bayes' rule.
    /// Each category takes a part of what the earlier ones leave. Under a Dirichlet prior those parts are independent
    /// betas.
    fn statements(&self, settings: &Settings) -> Option<Statements> {
        let counts = settings.numbers(&COUNTS)?;
        let shapes = dirichlet(&settings.text_of(&PRIOR)).ok()?;
        let mut lines = Vec::new();
        let mut columns = Vec::new();
        let mut left = String::new();
        for k in 1..counts.len() {
            let later_shapes = exact(shapes[k..].iter().sum());
            lines.push(format!("y{k} ~ binomial(n{k}, part{k})"));
            lines.push(format!("part{k} ~ beta({}, {later_shapes})", exact(shapes[k - 1])));
            lines.push(format!("theta{k} = {left}part{k}"));
            columns.push(single(&format!("y{k}"), counts[k - 1]));
            columns.push(single(&format!("n{k}"), counts[k - 1..].iter().sum()));
            left += &format!("(1 - part{k}) * ");
        }
        let pair = Pair::of(settings);
        lines.push(format!("theta{} = {}", counts.len(), left.trim_end_matches(" * ")));
        lines.push(format!("difference = theta{} - theta{}", pair.first + 1, pair.second + 1));
        let names = (1..=counts.len()).map(|k| format!("theta{k}")).chain(["difference".into()]).collect();
        Some(Statements { names, ..Statements::new(&lines.join("\n"), columns, &[]) })
    }

    fn working(&self) -> Option<Vec<WorkingStep>> {
        let [before, after] = self.formulas();
        Some(vec![
            WorkingStep { heading: "Prior and model", lines: vec![before] },
            WorkingStep { heading: "Bayes’ rule", lines: vec![after] },
        ])
    }

    fn formulas(&self) -> [String; 2] {
        let listed = |values: &[f64]| values.iter().map(|&value| num(value)).collect::<Vec<_>>().join(", ");
        let sums = self
            .shapes
            .iter()
            .zip(&self.counts)
            .map(|(&shape, &count)| format!("\\prior{{{}}} + \\likelihood{{{}}}", num(shape), num(count)));
        [
            format!(
                "θ ∼ \\prior{{Dirichlet({})}} \\text{{, and }} y | θ ∼ Multinomial({}, θ)",
                listed(&self.shapes),
                num(self.counts.iter().sum())
            ),
            format!(
                "θ | y ∼ Dirichlet({}) = \\posterior{{Dirichlet({})}}",
                sums.collect::<Vec<_>>().join(", "),
                listed(&self.updated())
            ),
        ]
    }
}

impl Model for Multinomial {
    fn parameters(&self) -> Vec<Quantity> {
        let one = |(number, name): (usize, &String)| {
            let key = format!("theta{number}");
            Quantity {
                is_named: true,
                ..Quantity::new(
                    &key,
                    &crate::language::notation::symbol(&key),
                    &format!("share of {name}"),
                    Interval::UNIT,
                )
            }
        };
        (1..).zip(&*self.names).map(one).collect()
    }

    fn quantities(&self) -> Vec<Quantity> {
        let first = &self.names[self.pair.first];
        let second = &self.names[self.pair.second];
        let name = format!("lead of {first} over {second}");
        let difference = Quantity::new("difference", "δ", &name, Interval::new(-1.0, 1.0));
        let sides =
            Sides { even: 0.0, above: format!("{first} leads {second}"), below: format!("{second} leads {first}") };
        [self.parameters(), vec![Quantity { sides: Some(sides), is_named: true, ..difference }]].concat()
    }

    fn settled(&self) -> Vec<Edit> {
        vec![PRIOR.set(&*dirichlet_text(&self.shapes))]
    }

    fn data(&self) -> Dataset {
        Dataset { rows: self.counts.iter().map(|&count| SufficientStats::new(count, 0.0)).collect() }
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        Rc::new(Self { counts: data.rows.iter().map(|row| row.size).collect(), ..self.clone() })
    }

    fn edits(&self) -> Vec<Edit> {
        vec![COUNTS.set(self.counts.clone())]
    }

    /// Each count against those after it is a binomial.
    fn ln_likelihood(&self, shares: &[f64]) -> f64 {
        let mut total = 0.0;
        for category in 0..self.counts.len() - 1 {
            let trials: f64 = self.counts[category..].iter().sum();
            let rest: f64 = shares[category..self.counts.len()].iter().sum();
            if trials > 0.0 {
                let count = self.counts[category];
                let chance = shares[category] / rest;
                total += ln_binomial(count, trials - count, chance, 1.0 - chance);
            }
        }
        total
    }

    fn sampling(&self, truth: &[f64], _: usize, trials: f64) -> DistRef {
        Rc::new(Binomial { trials, chance: truth[self.asked] })
    }

    /// One category against all the rest.
    fn factor(&self, category: usize) -> Option<Rc<dyn OneParameter>> {
        Some(Rc::new(super::binomial::Binomial::of(SufficientStats::new(
            self.counts.iter().sum(),
            self.counts[category],
        ))))
    }

    /// The last share is what the others leave.
    fn unknowns(&self) -> Vec<usize> {
        (0..self.counts.len() - 1).collect()
    }

    fn complete(&self, shares: &[f64], _: &mut Random) -> Vec<f64> {
        // Past its twelfth decimal, what is left is only rounding.
        let last = ((1.0 - shares.iter().sum::<f64>()) * 1e12).round() / 1e12;
        let mut all = [shares, &[last]].concat();
        all.push(all[self.pair.first] - all[self.pair.second]);
        all
    }

    fn simulate(&self, truth: &[f64], amount: Amount, random: &mut Random) -> Result<Simulation> {
        let shares = &truth[..self.counts.len()];
        if shares.iter().any(|&share| share < 0.0) {
            return Err(crate::Error::new("true", "The true shares add up to more than 1."));
        }
        let Amount::OneByOne(count) = amount else {
            let counts = drawn_counts(shares, amount.count(&self.data()) as f64, random);
            return Ok(Simulation { model: Rc::new(Self { counts, ..self.clone() }), arrivals: Vec::new() });
        };
        let arrival = |_| {
            let row = drawn_counts(shares, 1.0, random).iter().position(|&count| count > 0.0).unwrap_or(0);
            Arrival { row, value: 0.0 }
        };
        Ok(Simulation::of_arrivals(self, (0..count).map(arrival).collect()))
    }

    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        if quantity < self.counts.len() {
            return self.factor(quantity)?.estimate();
        }
        // Var(p̂₁ − p̂₂) = (p₁ + p₂ − (p₁ − p₂)²) / n.
        let size: f64 = self.counts.iter().sum();
        let first = self.counts[self.pair.first] / size;
        let second = self.counts[self.pair.second] / size;
        Estimate::finite(first - second, ((first + second - (first - second).powi(2)) / size).sqrt())
    }

    fn procedures(&self, quantity: usize) -> Vec<&'static str> {
        if quantity < self.counts.len() { vec!["wald", "wilson"] } else { vec!["wald"] }
    }

    fn confidence(&self, quantity: usize, level: f64) -> Vec<Confidence> {
        if quantity < self.counts.len() {
            return self.factor(quantity).map_or(Vec::new(), |share| share.confidence(level));
        }
        self.estimate(quantity).map(|estimate| ("wald", estimate.wald(level))).into_iter().collect()
    }

    fn posterior(self: Rc<Self>, _: &[ResolvedPrior], _: Accuracy) -> Result<PosteriorRef> {
        Ok(self)
    }

    fn pictures(&self) -> Vec<&'static str> {
        if self.counts.len() == 3 { vec!["posterior", "triangle", "intervals"] } else { vec!["posterior", "intervals"] }
    }

    fn picture(&self, name: &str, _: &Words) -> Option<Picture> {
        let total: f64 = self.counts.iter().sum();
        let share = |category: usize| self.counts[category] / total;
        let row = |(category, name): (usize, &String)| {
            (category, ForestRow::new(name.clone(), (total > 0.0).then(|| share(category))))
        };
        match name {
            "triangle" => Some(Picture::Triangle {
                names: [0, 1, 2].map(|category| self.names[category].clone()),
                observed: (total > 0.0).then(|| [0, 1, 2].map(share)),
            }),
            "intervals" => Some(Picture::Intervals(Intervals {
                axis: "Share".into(),
                rows: self.names.iter().enumerate().map(row).collect(),
                pooled: None,
            })),
            _ => None,
        }
    }
}

impl Posterior for Multinomial {
    fn marginal(&self, quantity: usize) -> Result<Marginal> {
        if quantity == self.counts.len() {
            let draws: Vec<f64> = self.draws(20_000).into_iter().map(|draw| draw[quantity]).collect();
            return Ok(Marginal::nameless(Rc::new(Draws::new(draws, Interval::new(-1.0, 1.0), false, 2, 20_000.0))));
        }
        let [alpha, beta] = self.shapes_of(quantity);
        Ok(Marginal {
            form: Some(Prior::named(&BETA, &[alpha, beta])),
            ..Marginal::nameless(Rc::new(Beta::new(alpha, beta)))
        })
    }

    /// Gamma draws over their total, in logs, since with a tiny shape all of them can underflow.
    fn draw(&self, random: &mut Random) -> Vec<f64> {
        let logs: Vec<f64> = self
            .updated()
            .into_iter()
            .map(|shape| random.gamma(shape + 1.0).ln() + random.uniform().ln() / shape)
            .collect();
        let total = logs.iter().copied().fold(f64::NEG_INFINITY, crate::math::special::ln_add);
        let shares: Vec<f64> = logs.iter().map(|ln| (ln - total).exp()).collect();
        [&shares[..], &[shares[self.pair.first] - shares[self.pair.second]]].concat()
    }

    fn text(&self) -> Option<String> {
        Some(dirichlet_text(&self.updated()))
    }

    /// Each count against those after it is a beta-binomial.
    fn ln_evidence(&self) -> Option<f64> {
        let after = |values: &[f64], index: usize| values[index + 1..].iter().sum();
        let term =
            |k: usize| ln_beta_binomial(self.counts[k], after(&self.counts, k), self.shapes[k], after(&self.shapes, k));
        Some((0..self.counts.len() - 1).map(term).sum())
    }

    fn target(&self, _: bool) -> Option<Rc<dyn Target>> {
        None
    }

    fn predictive(&self, size: f64) -> Result<DistRef> {
        let [alpha, beta] = self.shapes_of(self.asked);
        Ok(Rc::new(Counts::beta_binomial(size, Beta::new(alpha, beta))))
    }
}
