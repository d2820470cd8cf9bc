//! A model that is a text in the language, whether the user wrote it or a `Recipe` did.

mod conflict;
mod curve;
mod described;
mod pictures;
mod posterior;
mod prediction;
mod priors;
mod recipe;
mod simulation;
mod unready;

pub use posterior::TextPosterior;
pub use priors::{ASSUME, AUTO, Finding, PriorLine, automatic};
pub use recipe::{BY, Data, EXPOSURE, RESPONSE, Recipe, weak_exponential};
pub use unready::unready;

use super::*;
use crate::dist::{Atom, Mixture};
use crate::error::Error;
use crate::key::{Column, Frame, Kind, Settings};
use crate::language::fit::likelihood::Maximum;
use crate::language::{self, Form, Graph, Law, Program, Role, notation};
use crate::text::rule::Rule;
use crate::text::write::{count_of, given, listing};
use std::cell::OnceCell;

pub static SEED: Key = Key::new("seed", "Seed", Kind::Number(Rule::whole(0.0, 1e15)), "1");
pub static PARAMETER: Key = Key::new("parameter", "About", Kind::Text, "");
pub static FUTURE: Key = Key::new("future", "New observations", Kind::Number(Rule::whole(1.0, 1.0)), "1");
pub static PREDICTED: Key = Key::new("predicted", "Predict", Kind::Text, "");
pub static ROW: Key = Key::new("row", "Like row", Kind::Number(Rule::whole(1.0, 1e6)), "1");
/// A value for each predictor.
pub static AT: Key = Key::new("at", "At", Kind::Labels, "");

/// The predictors whose numbers are to be read as labels.
pub static FACTORS: Key = Key::new("factors", "As groups", Kind::Labels, "");

/// The distribution of a new observation, given all the quantities.
type Outcome = Box<dyn Fn(&Text, &[f64]) -> (Law, Vec<f64>)>;
type Drawing = Box<dyn Fn(&Text, &str) -> Option<Picture>>;

/// What a built-in model adds to its text.
#[derive(Default)]
pub struct Wording {
    /// By the key of a quantity, or the name of a column.
    pub names: Vec<(String, String)>,
    /// The same for the value that stands for no difference, and what lying above it means.
    pub neutrals: Vec<(String, f64, String)>,
    /// The key of the quantity that is asked about at first.
    pub focus: String,
    /// What the rows are of, as in "12 rows of height".
    pub subject: String,
    /// All the data in a few words, where those say more than a count of the rows.
    pub summary: String,
    /// What is predicted, in words, and how.
    pub outcome: Option<(String, Outcome)>,
    pub outcome_labels: Option<[String; 2]>,
    /// The predictors, each with the value to predict at.
    pub design: Vec<(Column, f64)>,
    /// Whether the last of those is an exposure or a number of trials, and so above 0.
    pub ends_in_size: bool,
    pub pictures: Vec<&'static str>,
    pub draw: Option<Drawing>,
    /// Whether the counts mean nothing without their exposures.
    pub has_exposure: bool,
    /// The rows that were left out before the text saw them.
    pub dropped: usize,
    /// Those that were kept, where the text's rows are the table's.
    pub kept: Vec<usize>,
    /// The priors on the data's scale, before any is widened or replaced.
    pub scaled_priors: Vec<PriorLine>,
    /// Works out what the data say of the unknowns, which the page's priors are widened to leave alone.
    pub findings: Option<Box<dyn Fn() -> Vec<Finding>>>,
    pub settled: Vec<Edit>,
}

#[derive(Clone)]
pub struct Text {
    /// With all the rows observed.
    pub whole: Rc<Graph>,
    pub frame: Frame,
    /// The key that holds the text from this byte on.
    source: (&'static Key, usize),
    pub wording: Rc<Wording>,
    /// How many of the rows are in effect.
    pub rows: usize,
    graph: OnceCell<Rc<Graph>>,
    /// With the values to predict at in the predicted row.
    moved: OnceCell<Option<Rc<Graph>>>,
    /// Of the likelihood of the rows in effect.
    maximum: OnceCell<Option<Rc<Maximum>>>,
    simulated: Option<simulation::Simulated>,
    seed: u64,
    /// The variable to predict, and the row whose other columns go with it.
    pub predicted: Option<(usize, usize)>,
}

pub fn check_present(frame: &Frame) -> Result<()> {
    let message = "The data were too many for this link. Open their file again, or ask for the page as one HTML file.";
    if frame.is_omitted() { Err(Error::new("column", message)) } else { Ok(()) }
}

fn compiled(code: &str, frame: &Frame) -> std::result::Result<Rc<Graph>, crate::text::expression::Fault> {
    let program = Rc::new(Program::new(code, frame)?);
    Graph::new(&program, Form { rows: program.rows(), standardised: Vec::new() }).map(Rc::new)
}

impl Text {
    pub fn new(
        code: &str,
        frame: Frame,
        source: (&'static Key, usize),
        settings: &Settings,
        mut wording: Wording,
    ) -> Result<Self> {
        // Nobody sees the lines of a built-in model.
        let explain = |fault: crate::text::expression::Fault| {
            if source.1 > 0 {
                Error::new("column", fault.0 + ".")
            } else {
                source.0.error(language::located(code, fault))
            }
        };
        let whole = compiled(code, &frame).map_err(explain)?;
        let program = &whole.program;
        let observed = || program.variables.iter().enumerate().filter(|it| it.1.role == Role::Observed);
        let outermost = || observed().filter(|it| !it.1.is_needed).min_by_key(|it| it.1.statement.span.start);
        let predicted = observed().find(|it| settings.is(&PREDICTED, it.1.name())).or_else(outermost);
        let predicted =
            predicted.map(|(place, it)| (place, prediction::complete_row(program, it, settings.number(&ROW))));
        if let Some(predicted) = predicted.filter(|_| wording.outcome.is_none() && whole.can_move()) {
            wording.design = prediction::design(program, predicted, &settings.labels(&AT).unwrap_or_default());
        }
        Ok(Self {
            moved: OnceCell::new(),
            maximum: OnceCell::new(),
            simulated: None,
            rows: program.rows(),
            graph: whole.clone().into(),
            whole,
            frame,
            source,
            wording: Rc::new(wording),
            seed: settings.number(&SEED) as u64,
            predicted,
        })
    }

    pub fn program(&self) -> &Program {
        &self.whole.program
    }

    /// With the rows in effect. The form cannot bring faults that the whole did not have.
    pub fn graph(&self) -> &Rc<Graph> {
        self.graph.get_or_init(|| {
            Graph::new(&self.whole.program, Form { rows: self.rows, standardised: Vec::new() })
                .map_or(self.whole.clone(), Rc::new)
        })
    }

    /// The edit that puts `new` in place of some bytes of the text.
    pub fn rewriting(&self, span: std::ops::Range<usize>, new: &str) -> Edit {
        let mut text = self.program().text.clone();
        text.replace_range(span, new);
        self.source.0.set(&text[self.source.1..])
    }

    /// The unknowns whose priors are plain and can be changed, in the order of the text.
    pub fn stated(&self) -> Vec<usize> {
        let variables = &self.program().variables;
        let is_open = |&it: &usize| {
            variables[it].role == Role::Unknown
                && variables[it].literals().is_some()
                && variables[it].statement.span.start >= self.source.1
        };
        let mut places: Vec<usize> = (0..variables.len()).filter(is_open).collect();
        places.sort_by_key(|&it| variables[it].statement.span.start);
        places
    }

    pub fn with_prior(&self, variable: usize, prior: &Prior) -> Result<ModelRef> {
        Ok(Rc::new(self.with_prior_on(&[variable], prior)?))
    }

    fn with_prior_on(&self, variables: &[usize], prior: &Prior) -> Result<Self> {
        let mut statements: Vec<_> =
            variables.iter().map(|&place| &self.program().variables[place].statement).collect();
        statements.sort_by_key(|statement| statement.span.start);
        let mut code = self.program().text.clone();
        // From the end, so that the earlier ones stay in their places.
        for statement in statements.into_iter().rev() {
            code.replace_range(statement.span.clone(), &format!("{} ~ {}", statement.left_side(), prior.text()));
        }
        let whole = compiled(&code, &self.frame).map_err(|fault| Error::new("prior", fault.0))?;
        self.with_graph(whole, self.rows).weighted(self.program().weight)
    }

    /// The place of a quantity.
    pub fn place(&self, key: &str) -> usize {
        self.whole.outputs.iter().position(|it| it.key == key).unwrap_or(0)
    }

    /// The names of a quantity's variable, and of all that it depends on.
    pub fn names_behind(&self, quantity: usize) -> Vec<String> {
        let variables = &self.program().variables;
        let mut behind = std::collections::BTreeSet::from([self.whole.outputs[quantity].variable]);
        // Each variable comes after its parents.
        for place in (0..variables.len()).rev() {
            if behind.contains(&place) {
                behind.extend(&variables[place].parents);
            }
        }
        behind.into_iter().map(|place| variables[place].name().to_owned()).collect()
    }

    /// The quantities of one variable.
    pub fn elements(&self, variable: usize) -> Vec<usize> {
        (0..self.whole.outputs.len()).filter(|&it| self.whole.outputs[it].variable == variable).collect()
    }

    pub fn dropped(&self) -> usize {
        self.wording.dropped + self.program().dropped
    }

    /// Whether a quantity's posterior may be known without draws, which give no density at one exact value.
    pub fn may_have_density(&self, quantity: usize) -> bool {
        let graph = &self.whole;
        let is_whole = |it: usize| self.program().variables[graph.variable_of(it)].is_discrete();
        graph.dimension() <= 2
            && (graph.outputs_of_coordinates().contains(&quantity) || (0..graph.dimension()).any(is_whole))
    }

    /// Whether a rough posterior is known to fit in a frame.
    pub fn is_light(&self) -> bool {
        let graph = &self.whole;
        let is_plain = |it: usize| {
            !graph.is_dependent(graph.variable_of(it))
                && self.program().variables[graph.variable_of(it)].prior().is_some()
        };
        (2..=8).contains(&graph.dimension())
            && graph.cost < 12_000
            && graph.outputs.len() < 20
            && (0..graph.dimension()).all(is_plain)
    }

    /// A quantity or a column, in the user's words where it has some.
    pub fn name_of<'a>(&'a self, key: &'a str) -> &'a str {
        self.wording.names.iter().find(|it| it.0 == key).map_or(key, |it| &it.1)
    }

    /// Those rows of an observed column that are in effect and have a value.
    fn rows_seen(&self, values: &[f64]) -> Vec<usize> {
        let count = (self.rows * values.len()).div_ceil(self.program().rows()).min(values.len());
        (0..count).filter(|&row| !values[row].is_nan()).collect()
    }

    /// The predicted column, and its `rows_seen`.
    fn seen(&self) -> Option<(Rc<[f64]>, Vec<usize>)> {
        let values = self.program().columns[self.program().variables[self.predicted?.0].name()].numbers().ok()?;
        Some((values.clone(), self.rows_seen(&values)))
    }

    pub fn has_one_sample(&self) -> bool {
        self.program().has_one_sample()
    }

    /// The values in effect of each observed column that nothing else depends on.
    fn samples(&self) -> Vec<(String, Vec<f64>)> {
        let sample = |variable: &language::Variable| {
            let values = self.program().columns.get(variable.name()).filter(|_| !variable.is_needed)?.numbers().ok()?;
            Some((
                self.name_of(variable.name()).to_owned(),
                self.rows_seen(&values).into_iter().map(|row| values[row]).collect(),
            ))
        };
        self.program().variables.iter().filter_map(sample).take(4).collect()
    }
}

impl Model for Text {
    fn parameters(&self) -> Vec<Quantity> {
        let variables = &self.program().variables;
        let singles =
            self.whole.outputs.iter().take_while(|it| {
                variables[it.variable].role == Role::Unknown && variables[it.variable].levels.is_empty()
            });
        self.quantities().into_iter().take(singles.count().max(1)).collect()
    }

    fn quantities(&self) -> Vec<Quantity> {
        let one = |output: &language::Output| {
            let (key, variable) = (&output.key, &self.program().variables[output.variable]);
            let name = self.wording.names.iter().find(|it| it.0 == *key).map(|it| &*it.1);
            let neutral = self.wording.neutrals.iter().find(|it| it.0 == *key).map(|it| (it.1, it.2.clone()));
            let symbol = notation::symbol(variable.name()) + &key[variable.name().len()..];
            let stock = if variable.role == Role::Observed { "a missing value" } else { "" };
            Quantity {
                is_named: name.is_some(),
                neutral,
                ..Quantity::new(key, &symbol, name.unwrap_or(stock), variable.range)
            }
        };
        self.whole.outputs.iter().map(one).collect()
    }

    fn find(&self, name: &str) -> Option<usize> {
        let (name, outputs) = (name.replace("[ ", "[").replace(" ]", "]"), &self.whole.outputs);
        let exact = outputs.iter().position(|it| it.key == name);
        if name.is_empty() { Some(self.place(&self.wording.focus)) } else { exact }
    }

    fn settled(&self) -> Vec<Edit> {
        self.wording.settled.clone()
    }

    fn data(&self) -> Dataset {
        SufficientStats::new(crate::text::write::tidy(self.rows as f64 * self.program().weight), 0.0).into()
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        let rows = (data.size() as usize).min(self.program().rows());
        Rc::new(if rows == self.rows { self.clone() } else { self.with_graph(self.whole.clone(), rows) })
    }

    fn resized(&self, size: f64) -> Result<ModelRef> {
        Ok(Rc::new(if self.rows == 0 { self.clone() } else { self.weighted(size / self.rows as f64)? }))
    }

    fn unknowns(&self) -> Vec<usize> {
        let outputs = self.whole.outputs_of_coordinates();
        let mut unknowns: Vec<usize> =
            self.whole.independent_coordinates().into_iter().map(|coordinate| outputs[coordinate]).collect();
        unknowns.sort_unstable();
        unknowns
    }

    fn complete(&self, values: &[f64], random: &mut Random) -> Vec<f64> {
        let mut known = vec![f64::NAN; self.whole.outputs.len()];
        for (quantity, &value) in self.unknowns().into_iter().zip(values) {
            known[quantity] = value;
        }
        let point = self.whole.outputs_of_coordinates().into_iter().map(|output| known[output]).collect();
        self.whole.completed(point, random)
    }

    fn simulate(&self, truth: &[f64], amount: Amount, random: &mut Random) -> Result<Simulation> {
        let rows = amount.count(&self.data());
        let model = Rc::new(self.simulated_rows(truth, rows, random)?);
        Ok(Simulation { model, arrivals: vec![Arrival::default(); rows] })
    }

    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        self.likeliest(quantity)
    }

    fn sampling(&self, truth: &[f64], _: usize, _: f64) -> DistRef {
        let dist = self.outcome(truth).and_then(|(law, arguments)| law.dist(&arguments));
        dist.unwrap_or_else(|| Rc::new(Mixture::new(Vec::new(), vec![Atom { at: 0.0, ln_mass: 0.0 }])))
    }

    fn observations(&self) -> Option<Rc<[f64]>> {
        self.seen().map(|(values, rows)| rows.into_iter().map(|row| values[row]).collect())
    }

    fn replicate(&self, truth: &[f64], random: &mut Random) -> Vec<f64> {
        let laws = self.seen().and_then(|(_, rows)| self.laws(&self.whole, truth, rows.into_iter()));
        laws.map_or(Vec::new(), |(law, all)| {
            all.iter().map(|arguments| law.draw(Interval::REAL, arguments, random)).collect()
        })
    }

    fn posterior(self: Rc<Self>, _: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
        crate::progress::finish(TextPosterior::of(self, accuracy, Progress::default()))
    }

    fn solver(&self) -> Option<&dyn Solver> {
        Some(self)
    }

    fn prior_of(&self, quantity: usize) -> Option<Marginal> {
        let variable = &self.program().variables[self.whole.outputs[quantity].variable];
        match (variable.prior(), variable.law()?, variable.literals()?) {
            (Some(prior), Law::Flat, _) if variable.range.is_finite() => {
                Marginal::of(&prior, Interval::UNIT).ok()?.filter(|_| variable.range == Interval::UNIT)
            }
            (Some(prior), Law::Shaped, _) => Marginal::of(&prior, variable.allowed).ok()?,
            (Some(prior), ..) => Marginal::of(&prior, variable.range).ok()?,
            (None, law, arguments) => {
                posterior::listed(&*law.dist(&arguments)?, variable.range).map(Marginal::nameless)
            }
        }
    }

    fn dimension(&self) -> usize {
        self.whole.dimension()
    }

    fn has_forms(&self) -> bool {
        !self.whole.dependents(&[Law::Normal, Law::LogNormal]).is_empty()
    }

    fn pictures(&self) -> Vec<&'static str> {
        pictures::names(self)
    }

    fn picture(&self, name: &str, _: &Words) -> Option<Picture> {
        self.recipe_picture(name).or_else(|| pictures::of(self, name))
    }

    fn as_text(&self) -> Option<&Text> {
        Some(self)
    }
}
