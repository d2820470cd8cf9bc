//! The keys that every model shares. Each model declares its own prior and data.

use crate::key::{Key, Kind};
use crate::math::Interval;
use crate::text::rule::{Rule, Travel};

pub static VIEW: Key =
    Key::new("view", "View", Kind::Choice(&[("update", "Update"), ("predict", "Predict")]), "update");
pub static TITLE: Key = Key::new("title", "Title", Kind::Text, "");
pub static LEVEL: Key = Key::new(
    "level",
    "Interval level",
    Kind::Number(Rule::SHARE.travelling(Travel::Even(Interval::new(0.5, 0.99), 0.01))),
    "0.95",
);
pub static INTERVAL: Key = Key::new(
    "interval",
    "Interval",
    Kind::Choice(&[("equal-tailed", "Equal-tailed"), ("highest-density", "Highest density")]),
    "equal-tailed",
);
pub static OF: Key =
    Key::new("of", "Based on", Kind::Choice(&[("posterior", "Posterior"), ("prior", "Prior")]), "posterior");
pub static SEED: Key = Key::new("seed", "Seed", Kind::Number(Rule::whole(0.0, 1e15)), "1");

pub static RANGE: Key = Key::new("range", "Probability of a range", Kind::Range, "");
pub static NULL: Key = Key::new("null", "Null value", Kind::Number(Rule::PLACE), "");
pub static ZOOM: Key = Key::new(
    "zoom",
    "Zoom",
    Kind::Choice(&[("auto", "Auto"), ("posterior", "Posterior"), ("all", "Everything")]),
    "auto",
);
/// The left, right and top of the plot. A density can be far larger than any other number.
pub static AXES: Key =
    Key::new("axes", "Lock the axes", Kind::List(Rule::within(Interval::new(-1e300, 1e300)), 3, 3), "");

pub static OUTCOME: Key = Key::new("outcome", "Probability of a range", Kind::Range, "");
pub static PLUG_IN: Key = Key::new("plugin", "Show the plug-in prediction", Kind::Switch, "yes");
pub static DRAWS: Key = Key::new("draws", "Draws, J", Kind::Number(Rule::whole(0.0, 1000.0)), "0");

/// Keys in the units of a model's parameter or data, which mean nothing under another model.
pub static OF_THE_MODEL: &[&Key] = &[&RANGE, &NULL, &AXES, &OUTCOME];

pub static OF_THE_PAGE: &[&Key] = &[&LEVEL, &INTERVAL, &OF, &ZOOM, &PLUG_IN, &DRAWS, &SEED, &TITLE, &VIEW];
