//! The controls for data that are named columns: the text or the picks that say what they are, and their points.

mod picks;

use super::{Control, Widget, data};
use crate::figure::Role;
use crate::key::{Column, Edit, Frame, Key, Kind, Value, identifier};
use crate::language::books::{self, Book};
use crate::math::Interval;
use crate::model::text::{ASSUME, AT, FACTORS, PARAMETER};
use crate::model::{Pick, Picture, Predictor, Scatter, custom};
use crate::scenario::{Action, Scenario, keys};
use crate::text::write;
use picks::{afresh, pick};

const MOST_OFFERED: usize = 60;
const MOST_CELLS_SHOWN: usize = 2000;
/// With this many rows, a point can no longer be added by hand.
const TOO_MANY_TO_ADD_TO: usize = 1000;

/// For the model group: a file, and then the text itself, or the columns and options that write it.
pub fn model(scenario: &Scenario) -> Vec<Control> {
    let Some(frame) = scenario.columns() else { return Vec::new() };
    let mut controls = Vec::new();
    if !scenario.is_simulated() {
        controls.push(data::file());
    }
    controls.extend(scenario.picks().flat_map(|wanted| pick(scenario, &frame, wanted)));
    controls.extend(scenario.definition.constants.iter().filter_map(|key| constant(scenario, key)));
    if let Some(code) = controls.iter_mut().find(|control| control.id == custom::CODE.name) {
        let names: Vec<String> =
            frame.columns.iter().take(MOST_OFFERED).map(|column| identifier(&column.name)).collect();
        code.report =
            if names.is_empty() { "There are no data yet.".into() } else { format!("Columns: {}.", names.join(", ")) };
        controls.extend(which_book(&scenario.text_of(&custom::CODE)));
    }
    controls
}

/// Asks which book a text is from, where that matters and nothing in it tells.
fn which_book(code: &str) -> Option<Control> {
    if !crate::parts::HAS_REST || !books::is_ambiguous(code) {
        return None;
    }
    let code = code.to_owned();
    let buttons = [("rethinking", "It is from rethinking"), ("jags", "It is from JAGS or BUGS")];
    Some(Control::buttons("book", &buttons, move |book| {
        let book = if book == "jags" { Book::Jags } else { Book::Rethinking };
        Action::Edit(vec![custom::CODE.set(&*book.around(&code))])
    }))
}

fn constant(scenario: &Scenario, key: &'static Key) -> Option<Control> {
    match key.kind {
        // A choice with no default says what the outcomes are.
        Kind::Choice(options) if key.default.is_empty() => {
            let widget = Widget::choice(options, scenario.option(key));
            Some(Control::new(key.name, key.label, widget, move |option| Ok(Action::Edit(afresh(key.set(option))))))
        }
        Kind::Choice(_) => Some(Control::of(key, scenario)),
        Kind::Lines(_) if *key == custom::CODE => Some(Control::of(key, scenario)),
        _ => None,
    }
}

/// The columns side by side. Empty where they are too long to edit here.
pub(super) fn as_table(frame: &Frame) -> String {
    if frame.cells() > MOST_CELLS_SHOWN {
        return String::new();
    }
    let header: Vec<String> = frame.columns.iter().map(|column| data::cell(&column.name)).collect();
    let mut lines = vec![header.join(", ")];
    for row in 0..frame.rows() {
        let cell =
            |column: &Column| column.values.get(row).map_or(String::new(), |&value| data::cell(&column.cell(value)));
        let cells: Vec<String> = frame.columns.iter().map(cell).collect();
        lines.push(cells.join(", "));
    }
    lines.join("\n")
}

pub fn add_point(scenario: &Scenario) -> Option<Control> {
    let key = scenario.definition.frame_key()?;
    let rows = scenario.model.data().size() as usize;
    let picture = scenario.chosen(&keys::PICTURE);
    if !["lines", "bands"].contains(&picture) || rows >= TOO_MANY_TO_ADD_TO || scenario.is_simulated() {
        return None;
    }
    let Picture::Scatter(scatter) = scenario.model.picture(picture, &scenario.words)? else { return None };
    let frame = scenario.columns()?;
    let [x, y] = scatter.columns?;
    if !frame.columns[y].labels.is_empty() {
        return None;
    }
    let predictors = scenario.model.design().predictors;
    let add =
        move |_: &str| Action::Edit(vec![key.set(Value::Frame(with_point(&frame, &predictors, &scatter, [x, y])))]);
    Some(Control::buttons("column.add", &[("", "Add a point")], add).coloured(Role::Likelihood))
}

/// With a new row three quarters of the way along x, at the height of the lowest point, from where it can be dragged.
fn with_point(frame: &Frame, predictors: &[Predictor], scatter: &Scatter, [x, y]: [usize; 2]) -> Frame {
    let xs = Interval::spanning(scatter.points.iter().map(|point| point.at.0));
    let ys = Interval::spanning(scatter.points.iter().map(|point| point.at.1));
    // Points added one after another stand side by side.
    let along = 0.75 + 0.04 * (scatter.seen % 6) as f64;
    let longer = |(index, column): (usize, &Column)| {
        let value = if index == x {
            write::round_to(xs.at(along), xs.width() / 30.0)
        } else if index == y {
            ys.low
        } else {
            let in_design = predictors.iter().find(|predictor| predictor.column.name == column.name);
            // The design has its own numbering of labels, and may name a group that the data lack.
            let own = |predictor: &Predictor| column.value_of(&predictor.column.cell(predictor.value));
            in_design.map_or(f64::NAN, |predictor| own(predictor).unwrap_or(column.values[0]))
        };
        let padded = column.values.iter().copied().chain(std::iter::repeat(f64::NAN)).take(frame.rows());
        column.with_values(padded.chain([value]))
    };
    Frame { columns: frame.columns.iter().enumerate().map(longer).collect(), is_private: frame.is_private }
}
