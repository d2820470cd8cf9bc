//! Bayes' rule for named hypotheses. Each gives a chance to each kind of evidence, and observations are independent.

use super::*;
use crate::dist::{Atom, Mixture};
use crate::error::Error;
use crate::key::{Kind, Settings};
use crate::math::special::{ln_add, times_ln};
use crate::mcmc::Target;
use crate::prior::POINT;
use crate::text::rule::Rule;
use crate::text::write::{as_chance, capitalised, count_of, given, listing, round_significant, tidy};

pub const MOST_HYPOTHESES: usize = 10;
pub const MOST_KINDS: usize = 6;
const CHANCE: Rule = Rule::within(Interval::UNIT);

pub static NAMES: Key = Key::new("hypotheses", "Hypotheses", Kind::Labels, "ill,healthy");
pub static KINDS: Key = Key::new("evidence", "Kinds of evidence", Kind::Labels, "test positive,test negative");
/// Hypothesis by hypothesis. The last kind of evidence has none, and takes what the others leave.
pub static CHANCES: Key =
    Key::new("chances", "Chances", Kind::List(CHANCE, 2, MOST_HYPOTHESES * (MOST_KINDS - 1)), "0.95,0.01");
pub static OBSERVED: Key = Key::new("observed", "Seen", Kind::List(Rule::whole(1.0, MOST_KINDS as f64), 0, 1000), "1");
pub static ASKED: Key = Key::new("about", "About", Kind::Number(Rule::whole(1.0, MOST_HYPOTHESES as f64)), "1");
pub static PRIOR: Key = Key::new("prior", "Prior", Kind::Prior, "discrete(1:0.001,2:0.999)");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "hypotheses",
    label: "Named hypotheses",
    topic: "Which one is it?",
    priors: &[PriorSlot { key: &PRIOR, range: Interval::new(1.0, MOST_HYPOTHESES as f64), usual: &POINT }],
    constants: &[&NAMES, &KINDS, &CHANCES, &ASKED],
    summaries: &[&OBSERVED],
    entry: Entry::Hypotheses,
    future: &[&Key::new("future", "New observations", Kind::Number(Rule::whole(1.0, 1.0)), "1")],
    build: |settings| Ok(Rc::new(Hypotheses::of(settings)?)),
    ..ModelDefinition::BARE
};

#[derive(Clone)]
pub struct Hypotheses {
    pub names: Rc<[String]>,
    pub kinds: Rc<[String]>,
    /// As stated, so they need not add up to 1.
    pub weights: Vec<f64>,
    /// By hypothesis, then by kind of evidence.
    pub chances: Vec<Vec<f64>>,
    /// The kind of each observation, from 0.
    pub observed: Vec<usize>,
    /// The hypothesis that the sentence is about.
    pub asked: usize,
}

fn names(settings: &Settings, key: &Key, most: usize) -> Result<Rc<[String]>> {
    let names = settings.labels(key).unwrap_or_default();
    if !(2..=most).contains(&names.len()) {
        return Err(key.error(format!("Give from 2 to {most} names, separated by commas.")));
    }
    if names.iter().any(String::is_empty) { Err(key.error("Each needs a name.")) } else { Ok(names) }
}

impl Hypotheses {
    pub fn of(settings: &Settings) -> Result<Self> {
        let hypotheses = names(settings, &NAMES, MOST_HYPOTHESES)?;
        let kinds = names(settings, &KINDS, MOST_KINDS)?;
        let stated = settings.numbers(&CHANCES).unwrap_or_default();
        let each = kinds.len() - 1;
        if stated.len() != hypotheses.len() * each {
            let message = "for each hypothesis in turn, the chance of each kind of evidence but the last";
            return Err(CHANCES.error(format!("Give {} numbers: {message}.", hypotheses.len() * each)));
        }
        let row = |(stated, name): (&[f64], &String)| match 1.0 - stated.iter().sum::<f64>() {
            ..-1e-9 => Err(CHANCES.error(format!("The chances under “{name}” add up to more than 1."))),
            // Past its fifteenth decimal, the difference is only rounding.
            rest => Ok([stated, &[((rest * 1e15).round() / 1e15).max(0.0)]].concat()),
        };
        let chances = stated.chunks(each).zip(&*hypotheses).map(row).collect::<Result<_>>()?;
        let place = |key: &Key, number: f64, count: usize| match number as usize {
            place if place as f64 == number && (1..=count).contains(&place) => Ok(place - 1),
            _ => Err(key.error(format!("{} is not a number from 1 to {count}.", given(number)))),
        };
        let Some(Prior::Discrete(points)) = settings.prior(&PRIOR) else {
            return Err(PRIOR.error("Give each hypothesis a weight by its number, as in discrete(1:0.3,2:0.7)."));
        };
        let mut weights = vec![0.0; hypotheses.len()];
        for &(number, weight) in points.iter() {
            weights[place(&PRIOR, number, hypotheses.len())?] += weight;
        }
        let observed = settings.numbers(&OBSERVED).unwrap_or_default();
        let observed = observed.iter().map(|&kind| place(&OBSERVED, kind, kinds.len())).collect::<Result<_>>()?;
        let asked = place(&ASKED, settings.number(&ASKED), hypotheses.len())?;
        Ok(Self { names: hypotheses, kinds, weights, chances, observed, asked })
    }

    pub fn priors(&self) -> Vec<f64> {
        let total: f64 = self.weights.iter().sum();
        self.weights.iter().map(|weight| weight / total).collect()
    }

    /// How often each kind of evidence was seen.
    pub fn counts(&self) -> Vec<f64> {
        (0..self.kinds.len()).map(|kind| self.observed.iter().filter(|&&seen| seen == kind).count() as f64).collect()
    }

    /// Of the observations in their order, under each hypothesis.
    pub fn ln_likelihoods(&self) -> Vec<f64> {
        let counts = self.counts();
        let one = |chances: &Vec<f64>| counts.iter().zip(chances).map(|(&count, p)| times_ln(count, p.ln())).sum();
        self.chances.iter().map(one).collect()
    }

    /// ln of prior × likelihood for each hypothesis, and of their sum.
    pub fn ln_products(&self) -> (Vec<f64>, f64) {
        let products: Vec<f64> = self.priors().iter().zip(self.ln_likelihoods()).map(|(p, ln)| p.ln() + ln).collect();
        let total = products.iter().copied().fold(f64::NEG_INFINITY, ln_add);
        (products, total)
    }

    pub fn posteriors(&self) -> Vec<f64> {
        let (products, total) = self.ln_products();
        products.iter().map(|product| (product - total).exp()).collect()
    }

    /// The chance of each kind of evidence next time, where the hypotheses have these probabilities.
    pub fn next_chances(&self, probabilities: &[f64]) -> Vec<f64> {
        let one = |kind: usize| probabilities.iter().zip(&self.chances).map(|(p, chances)| p * chances[kind]).sum();
        (0..self.kinds.len()).map(one).collect()
    }

    pub fn after(&self, observations: usize) -> Self {
        Self { observed: self.observed.iter().copied().take(observations).collect(), ..self.clone() }
    }

    /// "test positive twice and test negative once". `write` sets each name.
    pub fn seen_in_words(&self, write: &dyn Fn(&str) -> String) -> String {
        let one = |(kind, count): (&String, f64)| match count {
            _ if self.observed.len() == 1 => write(kind),
            1.0 => format!("{} once", write(kind)),
            2.0 => format!("{} twice", write(kind)),
            _ => format!("{} {} times", write(kind), given(count)),
        };
        let counted: Vec<String> =
            self.kinds.iter().zip(self.counts()).filter(|&(_, count)| count > 0.0).map(one).collect();
        // The likelihoods are those of one order, and not of all that give these counts.
        match self.observed.len() {
            _ if counted.len() < 2 => counted.concat(),
            ..=3 => self.observed.iter().map(|&kind| write(&self.kinds[kind])).collect::<Vec<_>>().join(" then "),
            _ => format!("{} (in the order seen)", listing(&counted, "and")),
        }
    }

    /// The edits that give a scenario this table and these observations.
    pub fn table_edits(&self) -> Vec<Edit> {
        let stated = self.chances.iter().flat_map(|row| &row[..row.len() - 1]).copied();
        let weights = (1..).map(f64::from).zip(self.weights.iter().copied().map(tidy));
        let table = [
            NAMES.set(crate::key::Value::Labels(self.names.clone())),
            KINDS.set(crate::key::Value::Labels(self.kinds.clone())),
            CHANCES.set(stated.collect::<Vec<_>>()),
            PRIOR.set(Prior::Discrete(weights.collect())),
            ASKED.set(self.asked as f64 + 1.0),
        ];
        table.into_iter().chain(self.edits()).collect()
    }
}

impl Described for Hypotheses {
    fn data_in_words(&self, _: &Words) -> String {
        self.seen_in_words(&|kind| format!("“{kind}”"))
    }

    fn size_in_words(&self, size: f64, _: &Words) -> String {
        count_of(size, "observation", "observations")
    }

    fn outcome_in_words(&self, _: f64, _: &Words) -> String {
        "next observation".into()
    }

    fn board(&self, _: &Words) -> Vec<String> {
        let line = |((name, prior), chances): ((&String, f64), &Vec<f64>)| {
            let prior = as_chance(round_significant(prior, 3));
            format!("{}: {prior} of all. Of those, {} {}.", capitalised(name), as_chance(chances[0]), self.kinds[0])
        };
        self.names.iter().zip(self.priors()).zip(&self.chances).map(line).collect()
    }

    /// The language has no unknowns whose values are names.
    fn statements(&self, _: &Settings) -> Option<Statements> {
        None
    }

    fn code(&self) -> String {
        let logs: Vec<String> = self.ln_likelihoods().into_iter().map(|ln| literal(ln.max(-1e300))).collect();
        format!("c({})", logs.join(", "))
    }
}

impl Model for Hypotheses {
    fn parameters(&self) -> Vec<Quantity> {
        let numbers = Interval::new(1.0, self.names.len() as f64);
        vec![Quantity { is_nominal: true, ..Quantity::new("hypothesis", "H", "the hypothesis", numbers) }]
    }

    fn data(&self) -> Dataset {
        SufficientStats::new(self.observed.len() as f64, 0.0).into()
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        Rc::new(self.after(data.size() as usize))
    }

    fn edits(&self) -> Vec<Edit> {
        vec![OBSERVED.set(self.observed.iter().map(|&kind| kind as f64 + 1.0).collect::<Vec<_>>())]
    }

    fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        self.ln_likelihoods()[parameters[0] as usize - 1]
    }

    fn sampling(&self, truth: &[f64], _: usize, _: f64) -> DistRef {
        numbered(&self.chances[truth[0] as usize - 1])
    }

    fn simulate(&self, truth: &[f64], amount: Amount, random: &mut Random) -> Result<Simulation> {
        if truth[0].fract() != 0.0 {
            return Err(Error::new("truth", "Give the number of the hypothesis that is true."));
        }
        let count = amount.count(&self.data());
        let sampling = self.sampling(truth, 0, 1.0);
        let observed = (0..count).map(|_| sampling.draw(random) as usize - 1).collect();
        Ok(Simulation { model: Rc::new(Self { observed, ..self.clone() }), arrivals: vec![Arrival::default(); count] })
    }

    fn posterior(self: Rc<Self>, _: &[ResolvedPrior], _: Accuracy) -> Result<PosteriorRef> {
        match self.ln_products().1 {
            f64::NEG_INFINITY => {
                Err(Error::new(OBSERVED.name, "What was seen is impossible under every hypothesis that has any prior."))
            }
            _ => Ok(self),
        }
    }

    fn is_conjugate(&self, _: &[Prior]) -> bool {
        true
    }

    fn pictures(&self) -> Vec<&'static str> {
        vec!["population", "area", "jars", "table"]
    }

    fn picture(&self, _: &str, _: &Words) -> Option<Picture> {
        Some(Picture::Hypotheses(self.clone()))
    }
}

/// The distribution of a place in a list, from 1.
fn numbered(probabilities: &[f64]) -> DistRef {
    let atoms = (1..).zip(probabilities).map(|(at, p)| Atom { at: f64::from(at), ln_mass: p.ln() });
    Rc::new(Mixture::new(Vec::new(), atoms.collect()))
}

impl Posterior for Hypotheses {
    fn marginal(&self, _: usize) -> Result<Marginal> {
        Ok(Marginal::nameless(numbered(&self.posteriors())))
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        vec![numbered(&self.posteriors()).draw(random)]
    }

    fn ln_evidence(&self) -> Option<f64> {
        Some(self.ln_products().1)
    }

    fn target(&self, _: bool) -> Option<Rc<dyn Target>> {
        None
    }

    fn predictive(&self, _: f64) -> Result<DistRef> {
        Ok(numbered(&self.next_chances(&self.posteriors())))
    }

    fn as_priors(&self) -> Option<Vec<Prior>> {
        Some(vec![Prior::Discrete((1..).map(f64::from).zip(self.posteriors()).collect())])
    }
}
