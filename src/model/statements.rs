//! Any model as statements about named columns: for "Edit as text", and for Stan.

use super::text::{PARAMETER, PriorLine};
use super::{Model, ModelDefinition, custom};
use crate::key::{Column, Edit, Frame, Key, Settings, Value};
use crate::language::{Form, Graph, Program};
use crate::math::Interval;
use crate::prior::Prior;
use crate::text::write::exact;
use std::rc::Rc;

pub struct Statements {
    pub text: String,
    pub frame: Frame,
    /// What the text calls each of the model's quantities.
    pub names: Vec<String>,
    /// The column that is predicted, where the model has several or has predictors.
    pub predicted: Option<String>,
    /// The value of each column to predict at.
    pub at: Vec<(String, f64)>,
}

impl Statements {
    pub(super) fn new(text: &str, columns: Vec<Column>, names: &[&str]) -> Self {
        Self {
            text: text.into(),
            frame: Frame::of(columns),
            names: names.iter().map(|&name| name.into()).collect(),
            predicted: None,
            at: Vec::new(),
        }
    }

    /// With all its rows observed. The error says why the language cannot take the data.
    pub fn graph(&self) -> Result<Graph, String> {
        let program = Rc::new(Program::new(&self.text, &self.frame).map_err(|fault| fault.0)?);
        Graph::new(&program, Form::plain(program.rows())).map_err(|fault| fault.0)
    }

    /// The edits that make it the user's own text, about the same quantity and predicting the same thing.
    pub fn edits(&self, focus: usize) -> Vec<Edit> {
        let mut edits = vec![
            custom::CODE.set(&*self.text),
            custom::COLUMNS.set(Value::Frame(self.frame.clone())),
            PARAMETER.set(&*self.names[focus]),
        ];
        edits.extend(custom::predicting_as(self, focus));
        edits
    }
}

/// A column of one value.
pub(super) fn single(name: &str, value: f64) -> Column {
    Column::of_numbers(name, [value])
}

/// The list that a key holds, as a column.
pub(super) fn listed(name: &str, settings: &Settings, key: &Key) -> Column {
    Column::of_numbers(name, settings.numbers(key).unwrap_or_default().to_vec())
}

/// The values one by one, as the column `y`, where the settings have them so.
pub(super) fn values_as_y(definition: &ModelDefinition, settings: &Settings) -> Option<Column> {
    Some(Column::of_numbers("y", settings.numbers(definition.values_key()?)?.to_vec()))
}

fn prior_lines(name: &str, prior: &Prior, range: Interval) -> String {
    match (prior.kind(), prior.arguments()) {
        ("reference", _) => "mu ~ flat\nsigma ~ gamma(0, 0)".into(),
        ("normal_inv_chi2", &[mean, kappa, df, sd]) => {
            let [mean, kappa, shape, rate] = [mean, kappa, df / 2.0, df * sd * sd / 2.0].map(exact);
            format!(
                "mu ~ normal({mean}, sigma / sqrt({kappa}))\nsigma = 1 / sqrt(precision)\nprecision ~ gamma({shape}, {rate})"
            )
        }
        ("flat", _) if range == Interval::POSITIVE => format!("{name} ~ gamma(1, 0)"),
        _ => PriorLine { name: name.into(), prior: prior.clone() }.text(),
    }
}

impl ModelDefinition {
    /// The model's statements, and then a line for the prior in each slot. `None` where the language cannot say it.
    pub fn statements(&self, settings: &Settings, model: &dyn Model, priors: &[Prior]) -> Option<Statements> {
        let mut statements = model.statements(settings)?;
        for ((prior, slot), name) in priors.iter().zip(self.priors).zip(&statements.names) {
            statements.text += &format!("\n{}", prior_lines(name, prior, slot.range));
        }
        Some(statements)
    }
}
