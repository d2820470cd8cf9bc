//! What a prediction is of, and at which values of the other columns.

use crate::key::Column;
use crate::math::Interval;
use crate::text::rule::Rule;
use std::rc::Rc;

/// Empty where every observation is alike.
#[derive(Default)]
pub struct Design {
    pub predictors: Vec<Predictor>,
    /// The observed columns.
    pub outcomes: Vec<Outcome>,
    pub row: Option<LikeRow>,
    pub original: Option<Original>,
}

/// The column that the outcome is the log or the standardised form of.
#[derive(Clone)]
pub struct Original {
    pub name: String,
    /// From a value of the outcome. It keeps their order.
    pub restore: Rc<dyn Fn(f64) -> f64>,
}

/// A column that can be given any value for a prediction.
pub struct Predictor {
    pub column: Column,
    /// Its name in the user's words.
    pub label: String,
    pub value: f64,
    /// Whether it is an exposure or a number of trials, and so above 0.
    pub is_size: bool,
}

pub struct Outcome {
    pub name: String,
    pub label: String,
    pub is_predicted: bool,
}

/// The row whose other columns go with a prediction.
pub struct LikeRow {
    /// From 1, as in the table.
    pub number: usize,
    pub last_number: usize,
    /// Whether the prediction takes any value from it.
    pub matters: bool,
    /// Works out the groups, where they are few enough for a menu.
    pub groups: Box<dyn Fn() -> Option<Vec<RowGroup>>>,
}

/// The rows that give a prediction the same values.
pub struct RowGroup {
    pub first_number: usize,
    pub label: String,
    pub is_chosen: bool,
}

/// What one observation can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observations {
    Measurements,
    Counts,
    YesOrNo,
}

impl Observations {
    pub fn allowed_by(rule: Rule) -> Self {
        if rule.allowed == Interval::UNIT {
            Self::YesOrNo
        } else if rule.whole {
            Self::Counts
        } else {
            Self::Measurements
        }
    }
}

impl Design {
    pub fn predicted(&self) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.is_predicted)
    }
}
