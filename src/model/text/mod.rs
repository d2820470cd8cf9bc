//! A model that is a text in the language, whether the user wrote it or a `Recipe` did.

mod conflict;
mod curve;
mod described;
mod model;
mod pictures;
mod posterior;
mod prediction;
mod priors;
mod recipe;
mod simulation;
mod statements;
mod unready;

pub use posterior::TextPosterior;
pub use priors::{ASSUME, AUTO, Finding, PriorLine, WeakPriors, automatic};
pub use recipe::{BY, Data, EXPOSURE, RESPONSE, Recipe, weak_exponential};
pub use unready::unready;

use super::*;
use crate::dist::{Atom, Mixture};
use crate::error::Error;
use crate::key::{Column, Frame, Kind, Settings};
use crate::language::fit::likelihood::Maximum;
use crate::language::{self, Distribution, Form, Graph, Program, Role, Variable, notation};
use crate::text::expression::Fault;
use crate::text::rule::Rule;
use crate::text::write::{count_of, given, listing};
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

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
type NewObservation = Box<dyn Fn(&Text, &[f64]) -> (Distribution, Vec<f64>)>;
type Drawing = Box<dyn Fn(&Text, &str) -> Option<Picture>>;

/// Where the part of a text that the user can edit is kept.
#[derive(Clone, Copy)]
pub struct Source {
    pub key: &'static Key,
    /// The key holds the text from this byte on. What comes before is a recipe's.
    pub start: usize,
}

impl Source {
    fn is_built_in(self) -> bool {
        self.start > 0
    }
}

/// What a built-in model adds to its text.
#[derive(Default)]
pub struct Wording {
    /// The key of a quantity or the name of a column, and the words for it.
    pub names: Vec<(String, String)>,
    /// By the key of the quantity.
    pub contrasts: Vec<(String, Sides)>,
    /// The model as a teacher would write it, where its statements are more roundabout.
    pub board: Vec<String>,
    /// The key of the quantity that is asked about at first.
    pub focus: String,
    /// What the rows are of, as in "12 rows of height".
    pub subject: String,
    /// All the data in a few words, where those say more than a count of the rows.
    pub summary: String,
    /// What is predicted, in words, and how.
    pub outcome: Option<(String, NewObservation)>,
    pub outcome_labels: Option<[String; 2]>,
    /// The label of each outcome from 1 on, where those are categories.
    pub categories: Vec<String>,
    /// What the user typed, where the text is a translation of that.
    pub translated_from: String,
    /// The predictors, each with the value to predict at.
    pub design: Vec<(Column, f64)>,
    /// The predictors as the user knows them, where the text has them in other columns.
    pub covariates: Vec<Column>,
    /// What takes a value of the outcome back to the column that it is a form of.
    pub original: Option<Original>,
    /// Whether the last of the `design` is an exposure or a number of trials, and so above 0.
    pub ends_in_size: bool,
    pub pictures: Vec<&'static str>,
    pub draw: Option<Drawing>,
    /// Whether the counts mean nothing without their exposures.
    pub has_exposure: bool,
    /// All the columns that a recipe picked from.
    pub table: Option<Frame>,
    /// The rows that were left out before the text saw them.
    pub dropped: usize,
    /// Those that were kept, where the text's rows are the table's.
    pub kept: Vec<usize>,
    pub weak_priors: WeakPriors,
    pub settled: Vec<Edit>,
}

#[derive(Clone)]
pub struct Text {
    /// With all the rows observed.
    pub whole: Rc<Graph>,
    pub frame: Frame,
    source: Source,
    pub wording: Rc<Wording>,
    /// How many of the rows are in effect.
    pub rows: usize,
    graph: OnceCell<Rc<Graph>>,
    /// With the values to predict at in the predicted row.
    moved: OnceCell<Option<Rc<Graph>>>,
    /// Of the likelihood of the rows in effect.
    maximum: OnceCell<Option<Rc<Maximum>>>,
    /// Whether each quantity that has been asked about may be known without draws.
    integrable: RefCell<BTreeMap<usize, bool>>,
    simulated: Option<simulation::Simulated>,
    seed: u64,
    /// The variable to predict, and the row whose other columns go with it.
    pub predicted: Option<(usize, usize)>,
}

pub fn check_present(frame: &Frame) -> Result<()> {
    let message = "The data were too many for this link. Open their file again, or ask for the page as one HTML file.";
    if frame.is_omitted() { Err(Error::new("column", message)) } else { Ok(()) }
}

fn compiled(code: &str, frame: &Frame) -> std::result::Result<Rc<Graph>, Fault> {
    let program = Rc::new(Program::new(code, frame)?);
    Graph::new(&program, Form::plain(program.rows())).map(Rc::new)
}

impl Text {
    pub fn new(code: &str, frame: Frame, source: Source, settings: &Settings, mut wording: Wording) -> Result<Self> {
        // Nobody sees the lines of a built-in model.
        let explain = |fault: Fault| {
            if source.is_built_in() {
                Error::new("column", fault.0 + ".")
            } else {
                source.key.error(language::located(code, fault))
            }
        };
        let whole = compiled(code, &frame).map_err(explain)?;
        let program = &whole.program;
        let predicted = prediction::variable_and_row(program, settings);
        if let Some((variable, row)) = predicted
            && wording.outcome.is_none()
            && whole.can_move()
        {
            wording.design = prediction::design(program, variable, row, &settings.labels(&AT).unwrap_or_default());
        }
        Ok(Self {
            moved: OnceCell::new(),
            maximum: OnceCell::new(),
            integrable: RefCell::default(),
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
        self.graph
            .get_or_init(|| Graph::new(&self.whole.program, Form::plain(self.rows)).map_or(self.whole.clone(), Rc::new))
    }

    /// The edit that puts `new` in place of some bytes of the text.
    pub fn rewriting(&self, span: std::ops::Range<usize>, new: &str) -> Edit {
        let mut text = self.program().text.clone();
        text.replace_range(span, new);
        // The translation becomes the user's text, and what they typed stays under it.
        if !self.wording.translated_from.is_empty() {
            text += "\n\n# Translated from:";
            text.extend(self.wording.translated_from.lines().map(|line| format!("\n# {line}")));
        }
        self.source.key.set(&text[self.source.start..])
    }

    /// The unknowns whose priors are plain and can be changed, in the order of the text.
    pub fn stated(&self) -> Vec<usize> {
        let variables = &self.program().variables;
        let is_open = |&place: &usize| {
            let variable = &variables[place];
            variable.role == Role::Unknown
                && variable.literals().is_some()
                && variable.statement.origin != language::Origin::Derived
                && variable.statement.span.start >= self.source.start
        };
        let mut places: Vec<usize> = (0..variables.len()).filter(is_open).collect();
        places.sort_by_key(|&place| variables[place].statement.span.start);
        places
    }

    fn with_prior_on(&self, variables: &[usize], prior: &Prior) -> Result<Self> {
        let mut statements: Vec<_> =
            variables.iter().map(|&place| &self.program().variables[place].statement).collect();
        statements.sort_by_key(|statement| statement.span.start);
        let mut code = self.program().text.clone();
        // From the end, so that the earlier ones stay in their places.
        for statement in statements.into_iter().rev() {
            code.replace_range(statement.span.clone(), &format!("{} ~ {}", statement.left_side, prior.text()));
        }
        let whole = compiled(&code, &self.frame).map_err(|fault| Error::new("prior", fault.0))?;
        self.with_graph(whole, self.rows).weighted(self.program().weight)
    }

    /// The place of a quantity.
    pub fn place(&self, key: &str) -> usize {
        self.whole.outputs.iter().position(|output| output.key == key).unwrap_or(0)
    }

    /// The places of a quantity's variable, and of all that it depends on.
    fn variables_behind(&self, quantity: usize) -> BTreeSet<usize> {
        self.program().ancestors([self.whole.outputs[quantity].variable])
    }

    fn variable_of_quantity(&self, quantity: usize) -> &Variable {
        &self.program().variables[self.whole.outputs[quantity].variable]
    }

    fn predicted_variable(&self) -> Option<&Variable> {
        let (place, _) = self.predicted?;
        Some(&self.program().variables[place])
    }

    /// The quantities of one variable.
    pub fn elements(&self, variable: usize) -> Vec<usize> {
        (0..self.whole.outputs.len()).filter(|&quantity| self.whole.outputs[quantity].variable == variable).collect()
    }

    pub fn dropped(&self) -> usize {
        self.wording.dropped + self.program().dropped
    }

    /// Whether a rough posterior is known to take no longer than one frame of an animation.
    pub fn is_light(&self) -> bool {
        let graph = &self.whole;
        let is_plain = |coordinate: usize| {
            let variable = graph.variable_of(coordinate);
            !graph.is_dependent(variable) && self.program().variables[variable].prior().is_some()
        };
        (2..=8).contains(&graph.dimension())
            && graph.cost < 12_000
            && graph.outputs.len() < 20
            && (0..graph.dimension()).all(is_plain)
    }

    /// A quantity or a column, in the user's words where it has some.
    pub fn name_of<'a>(&'a self, key: &'a str) -> &'a str {
        self.given_name(key).unwrap_or(key)
    }

    fn given_name(&self, key: &str) -> Option<&str> {
        let (_, name) = self.wording.names.iter().find(|(named, _)| named == key)?;
        Some(name)
    }

    /// Those rows of an observed column that are in effect and have a value.
    fn rows_seen(&self, values: &[f64]) -> Vec<usize> {
        let count = (self.rows * values.len()).div_ceil(self.program().rows()).min(values.len());
        (0..count).filter(|&row| !values[row].is_nan()).collect()
    }

    /// The predicted column, and its `rows_seen`.
    fn seen(&self) -> Option<(Rc<[f64]>, Vec<usize>)> {
        let values = self.program().columns[self.predicted_variable()?.name()].numbers().ok()?;
        Some((values.clone(), self.rows_seen(&values)))
    }

    /// The values in effect of each observed column that nothing else depends on.
    fn samples(&self) -> Vec<(String, Vec<f64>)> {
        let sample = |variable: &Variable| {
            if variable.is_needed {
                return None;
            }
            let values = self.program().columns.get(variable.name())?.numbers().ok()?;
            let seen = self.rows_seen(&values).into_iter().map(|row| values[row]).collect();
            Some((self.name_of(variable.name()).to_owned(), seen))
        };
        self.program().variables.iter().filter_map(sample).take(4).collect()
    }
}
