//! What the built-in texts share: columns picked by name, their complete rows, and priors that suit them.

use super::priors::{self, ASSUME, AUTO, Finding, PriorLine};
use super::*;
use crate::key::{Value, identifier};
use crate::math::{mean, sum_of_squares};
use crate::prior::EXPONENTIAL;
use crate::text::values::BASELINES;
use crate::text::write::{quoted, round_significant};

pub static RESPONSE: Key = Key::new("response", "Outcome", Kind::Text, "");
pub static BY: Key = Key::new("by", "Groups", Kind::Text, "");
pub static EXPOSURE: Key = Key::new("size", "Exposure", Kind::Text, "");

/// In characters, of the part of a header that names its column in the text.
const LONGEST_NAME: usize = 40;

/// The names that the built-in texts give their own variables.
const OWN: [&str; 17] = [
    "alpha",
    "mu",
    "sigma",
    "tau",
    "theta",
    "p",
    "rate",
    "lambda",
    "delta",
    "rho",
    "eta",
    "theta_new",
    "eta_new",
    "intercept",
    "effect",
    "ratio",
    "difference",
];

/// The scenario's columns, and those that have been picked so far.
pub struct Data<'a> {
    settings: &'a Settings,
    pub frame: Frame,
    picked: Vec<String>,
    settled: Vec<Edit>,
    /// The names of the keys whose values were guessed.
    guessed: Vec<String>,
}

/// A text in the making.
#[derive(Default)]
pub struct Recipe {
    pub lines: Vec<String>,
    /// On the scale of the data.
    pub priors: Vec<PriorLine>,
    pub columns: Vec<Column>,
    pub wording: Wording,
}

/// A prior for an sd that is about this size.
pub fn weak_exponential(scale: f64) -> Prior {
    Prior::named(&EXPONENTIAL, &[Rule::SCALE.allowed.clamp(round_significant(1.0 / scale, 1))])
}

impl Column {
    /// Its mean, and its sd or else a stand-in for one.
    pub(in crate::model) fn centre_and_scale(&self) -> (f64, f64) {
        let centre = mean(&self.values);
        let sd = (sum_of_squares(&self.values) / (self.values.len() as f64 - 1.0)).sqrt();
        let scale = [sd, centre.abs()].into_iter().find(|&scale| scale > 0.0).unwrap_or(1.0);
        (centre, scale)
    }

    /// Its mean, with that mean's standard error.
    pub(in crate::model) fn estimate_of_mean(&self) -> Estimate {
        let (centre, scale) = self.centre_and_scale();
        Estimate { value: centre, standard_error: scale / (self.values.len() as f64).sqrt() }
    }

    pub(in crate::model) fn as_numbers(&self) -> Result<Self> {
        let fault = |label| {
            Error::new("column", format!("{} must hold numbers, but it has {}.", quoted(&self.name), quoted(label)))
        };
        Ok(Self { values: self.numbers().map_err(fault)?, labels: Rc::default(), name: self.name.clone() })
    }

    /// A level as a reader knows it: "2" and "yes" say little without the name of their column.
    pub(in crate::model) fn level_name(&self, level: f64) -> String {
        if self.labels.len() <= 2 && self.numbers().is_ok() {
            format!("{} {}", self.name, self.cell(level))
        } else {
            self.cell(level)
        }
    }

    /// Its levels, with any control or placebo first.
    pub(in crate::model) fn baseline_first(&self) -> Vec<f64> {
        let mut levels = self.levels();
        levels.sort_by_key(|&level| !BASELINES.contains(&self.cell(level).to_lowercase().as_str()));
        levels
    }
}

impl<'a> Data<'a> {
    /// The model that a recipe makes of the columns under `key`. Where it fails, one that says what is lacking.
    pub fn build_model(
        settings: &'a Settings,
        key: &'static Key,
        recipe: impl FnOnce(&mut Self) -> Result<Recipe>,
    ) -> Result<ModelRef> {
        let frame = settings.frame(key);
        let settled = vec![key.set(Value::Frame(frame.clone()))];
        let mut data = Self { settings, frame, picked: Vec::new(), settled, guessed: Vec::new() };
        let text = check_present(&data.frame).and_then(|()| recipe(&mut data)).and_then(|recipe| recipe.text(&data));
        match text {
            Ok(text) => Ok(Rc::new(text)),
            Err(error) => unready(error, data.settled),
        }
    }

    pub fn named(&mut self, key: &Key, name: &str) -> Result<Column> {
        // "Edit as text" renames a column to its identifier, and a model that is kept still asks for its header.
        let column = self
            .frame
            .column(name)
            .or_else(|| self.frame.columns.iter().find(|column| column.name == identifier(name)))
            .ok_or_else(|| key.error(format!("{} is not a column of the data.", quoted(name))))?;
        if self.picked.contains(&column.name) {
            return Err(key.error(format!("{} is chosen twice.", quoted(name))));
        }
        self.picked.push(column.name.clone());
        if column.values.iter().all(|value| value.is_nan()) {
            let advice = "A link holds only the columns that its author had chosen, so open the file again.";
            return Err(key.error(format!("{} has no values. {advice}", quoted(name))));
        }
        Ok(column.clone())
    }

    pub fn unpicked(&self) -> Vec<&Column> {
        self.frame.columns.iter().filter(|column| !self.picked.contains(&column.name)).collect()
    }

    /// Records a choice, for the scenario to keep.
    pub fn settle(&mut self, edit: Edit) {
        self.settled.push(edit);
    }

    /// The same for a choice that the columns suggest where the user has made none, and may suggest otherwise later.
    pub fn settle_guess(&mut self, edit: Edit) {
        let name = edit.key.name.to_owned();
        if !self.settings.has(edit.key) || self.settings.labels(&AUTO).is_some_and(|names| names.contains(&name)) {
            self.guessed.push(name);
        }
        self.settle(edit);
    }

    /// The column that a key names, or else the one that `guess` is sure of.
    pub fn pick(&mut self, key: &'static Key, guess: impl Fn(&[&Column]) -> Option<usize>) -> Result<Column> {
        // A link holds only the header of a column that its author had yet to choose, and that is no ground for a guess.
        let has_values = |column: &&Column| column.values.iter().any(|value| !value.is_nan());
        let mut name = self.settings.text_of(key);
        if name.is_empty() {
            let unpicked = self.unpicked();
            let Some(guessed) = guess(&unpicked).map(|place| unpicked[place]).filter(has_values) else {
                return Err(key.error(format!("Choose the column for “{}”.", key.label)));
            };
            name = guessed.name.clone();
        }
        self.settle(key.set(&*name));
        self.named(key, &name)
    }

    /// Trials or an exposure: as chosen, or else under a header that says so.
    pub fn size(&mut self, key: &'static Key, headers: &[&str]) -> Result<Option<Column>> {
        // A header is not enough: there must be counts, and amounts that they could be of.
        let is_amount = |column: &Column| column.is_numeric() && !column.values.iter().any(|&value| value < 0.0);
        let is_count = |column: &&Column| is_amount(column) && (column.is_whole() || !column.labels.is_empty());
        let counts: Vec<String> =
            self.unpicked().into_iter().filter(is_count).map(|column| column.name.clone()).collect();
        let is_named = |column: &&Column| {
            column.is_headed(headers) && is_amount(column) && counts.iter().any(|name| *name != column.name)
        };
        let is_new = !self.settings.has(&RESPONSE) && self.unpicked().iter().any(is_named);
        let is_chosen = !self.settings.text_of(key).is_empty();
        if !is_new && !is_chosen {
            return Ok(None);
        }
        let column = self.pick(key, |all| all.iter().position(is_named))?;
        Ok(Some(column.as_numbers()?))
    }

    /// The place of the only column that passes a test.
    pub fn only(test: impl Fn(&Column) -> bool) -> impl Fn(&[&Column]) -> Option<usize> {
        move |all| {
            let passing: Vec<usize> = (0..all.len()).filter(|&place| test(all[place])).collect();
            if let [only] = passing[..] { Some(only) } else { None }
        }
    }

    /// The rows that have a value in each of `columns`, which are cut down to those.
    pub fn complete(columns: &mut [&mut Column], wording: &mut Wording) -> Result<Vec<usize>> {
        let longest = columns.iter().map(|column| column.values.len()).max().unwrap_or(0);
        let has_value = |column: &Column, row: usize| column.values.get(row).is_some_and(|value| !value.is_nan());
        let rows: Vec<usize> =
            (0..longest).filter(|&row| columns.iter().all(|column| has_value(column, row))).collect();
        for column in columns {
            **column = column.at_rows(&rows);
        }
        wording.dropped += longest - rows.len();
        wording.kept = rows.clone();
        if rows.is_empty() {
            Err(Error::new("column", "No row has a value in every column that is chosen."))
        } else {
            Ok(rows)
        }
    }
}

impl Recipe {
    /// Gives the text a column, and the name that it has there.
    pub fn add(&mut self, column: &Column) -> String {
        let is_taken = |name: &String| {
            OWN.contains(&name.trim_end_matches(['1', '2']))
                || name.starts_with("beta_")
                || self.columns.iter().any(|other| other.name == *name)
        };
        let header: String = column.name.chars().take(LONGEST_NAME).collect();
        let candidates = std::iter::successors(Some(identifier(&header)), |name| Some(format!("col_{name}")));
        let name = candidates.take(100).find(|name| !is_taken(name)).unwrap_or_default();
        self.columns.push(Column { name: name.clone(), ..column.clone() });
        name
    }

    /// A name for a variable that no column has.
    pub fn free_name(&self, wanted: &str) -> String {
        let is_free = |name: &String| self.columns.iter().all(|column| column.name != *name);
        (0..=self.columns.len()).map(|count| wanted.to_owned() + &"_".repeat(count)).find(is_free).unwrap_or_default()
    }

    pub fn prior(&mut self, key: &str, name: &str, prior: Prior) {
        self.priors.push(PriorLine { name: key.into(), prior });
        self.name(key, name);
    }

    pub fn name(&mut self, key: &str, name: &str) {
        self.wording.names.push((key.into(), name.into()));
    }

    /// For findings that take no time to work out.
    pub fn leave_room_for(&mut self, findings: Vec<Finding>) {
        self.wording.weak_priors.findings = Some(Rc::new(move || findings.clone()));
    }

    fn text(self, data: &Data) -> Result<Text> {
        let Self { lines, priors: scaled, columns, mut wording } = self;
        wording.weak_priors.scaled = scaled;
        wording.table = Some(data.frame.clone());
        let settled = priors::settle(data.settings, &wording.weak_priors)?;
        let structure = lines.join("\n") + "\n";
        let assumed = PriorLine::text_of_all(&settled.lines);
        let automatic = priors::automatic([settled.automatic, data.guessed.clone()].concat());
        wording.settled = [data.settled.clone(), vec![ASSUME.set(&*assumed), automatic]].concat();
        let code = format!("{structure}{assumed}");
        Text::new(&code, Frame::of(columns), Source { key: &ASSUME, start: structure.len() }, data.settings, wording)
    }
}
