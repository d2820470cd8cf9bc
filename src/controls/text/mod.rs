//! The controls of a model that is a text: the text or its picks, a slider for each number in a prior, and its data.

mod future;
mod picks;

pub use future::{future, predicted};

use super::{Context, Control, Group, Widget, reach};
use crate::figure::Role;
use crate::key::{Column, Edit, Frame, Key, Kind, Value};
use crate::language::{self, Law, Variable, notation};
use crate::math::{Interval, replaced};
use crate::model::text::{ASSUME, AT, FACTORS, PARAMETER, PREDICTED, ROW};
use crate::model::{Pick, Picture, Scatter, Text, as_text, custom};
use crate::scenario::{Action, Scenario};
use crate::text::rule::{Rule, Travel};
use crate::text::write;
use picks::{afresh, pick};

const MOST_SLIDERS: usize = 60;
const MOST_OFFERED: usize = 60;
const MOST_CELLS_SHOWN: usize = 2000;

/// For the model group: a file, and then the text itself, or the columns and options that write it.
pub fn model(scenario: &Scenario) -> Vec<Control> {
    let (definition, Some(frame)) = (scenario.definition, scenario.columns()) else { return Vec::new() };
    let mut controls = Vec::from_iter((!scenario.is_simulated()).then(super::data::file));
    controls.extend(scenario.picks().flat_map(|it| pick(scenario, &frame, it)));
    for &key in definition.constants {
        controls.extend(match key.kind {
            // A choice with no default says what the outcomes are.
            Kind::Choice(options) if key.default.is_empty() => {
                Some(Control::new(key.name, key.label, Widget::choice(options, scenario.option(key)), move |it| {
                    Ok(Action::Edit(afresh(key.set(it))))
                }))
            }
            Kind::Choice(_) => Some(Control::of(key, scenario)),
            Kind::Lines(_) if *key == custom::CODE => Some(Control::of(key, scenario)),
            _ => None,
        });
    }
    if let Some(code) = controls.iter_mut().find(|it| it.id == custom::CODE.name) {
        let names: Vec<String> =
            frame.columns.iter().take(MOST_OFFERED).map(|it| crate::key::identifier(&it.name)).collect();
        code.report =
            if names.is_empty() { "There are no data yet.".into() } else { format!("Columns: {}.", names.join(", ")) };
    }
    controls
}

pub fn rewrite(scenario: &Scenario) -> Option<Control> {
    let is_offered = match scenario.model.as_text() {
        Some(_) => !scenario.definition.picks().is_empty(),
        None => {
            !scenario.is_simulated()
                && as_text(
                    scenario.definition,
                    &scenario.without(scenario.definition.values_key().as_slice()),
                    &*scenario.model,
                    &scenario.priors,
                    scenario.focus,
                )
                .is_some()
        }
    };
    is_offered.then(|| Control::button("rewrite", "Edit as text", Action::Rewrite).within(Group::More))
}

/// What only a text's priors have: the reference prior for all at once, and the numbers in a law of counts.
pub fn priors(scenario: &Scenario) -> Vec<Control> {
    let Some(text) = scenario.model.as_text() else { return Vec::new() };
    let variables = text.stated().into_iter().map(|place| &text.program().variables[place]);
    let counts = variables.filter(|variable| variable.prior().is_none());
    let mut controls: Vec<Control> = counts.flat_map(|it| arguments_of_count(text, it)).take(MOST_SLIDERS).collect();
    if let Some(edit) = text.giving_reference_prior() {
        controls.push(Control::button("reference", "Use the reference prior", Action::Edit(vec![edit])));
    }
    controls
}

fn arguments_of_count(text: &Text, variable: &Variable) -> Vec<Control> {
    let Some((law, values)) = variable.law().zip(variable.literals()) else { return Vec::new() };
    let spread = law.dist(&values).map_or(1.0, |dist| dist.spread());
    let mut controls = Vec::new();
    for ((argument, &(name, range)), value) in variable.statement.arguments.iter().zip(law.arguments()).zip(values) {
        let (rule, view) = if law == Law::DiscreteUniform || name == "n" {
            (Rule::whole(-1e10, 1e10).travelling(Travel::Place), reach(value, spread))
        } else {
            (Rule::within(range.within(Rule::PLACE.allowed)), reach(value, spread.min(value.max(0.1))))
        };
        let id = format!("prior.{}.{name}", variable.name());
        let label = format!("{}, {} {name}", notation::symbol(variable.name()), law.name());
        let (owner, span) = (text.clone(), argument.span.clone());
        let rewrite = move |value| vec![owner.rewriting(span.clone(), &write::exact(value))];
        controls.push(Control::number((&id, &label), rule, value, Some(view.within(range)), rewrite));
    }
    controls
}

/// The columns side by side. Empty where they are too long to edit here.
pub(super) fn as_table(frame: &Frame) -> String {
    let line = |of: &dyn Fn(&Column) -> String| {
        frame.columns.iter().map(|it| super::data::cell(&of(it))).collect::<Vec<_>>().join(", ")
    };
    let rows =
        (0..frame.rows()).map(|row| line(&|it| it.values.get(row).map_or(String::new(), |&value| it.cell(value))));
    if frame.cells() > MOST_CELLS_SHOWN {
        String::new()
    } else {
        [line(&|it| it.name.clone())].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
    }
}

pub fn add_point(scenario: &Scenario) -> Option<Control> {
    let (text, key) = (scenario.model.as_text()?.clone(), scenario.definition.frame_key()?);
    let picture = Some(scenario.chosen(&crate::scenario::keys::PICTURE))
        .filter(|it| ["lines", "bands"].contains(it) && text.rows < 1000)?;
    let (Picture::Scatter(scatter), frame) = (scenario.model.picture(picture, &scenario.words)?, scenario.columns()?)
    else {
        return None;
    };
    let columns = scatter.columns.filter(|it| frame.columns[it[1]].labels.is_empty())?;
    let add = move |_: &str| Action::Edit(vec![key.set(Value::Frame(with_point(&frame, &text, &scatter, columns)))]);
    Some(Control::buttons("column.add", &[("", "Add a point")], add).coloured(Role::Likelihood))
}

/// With a new row three quarters of the way along x, at the height of the lowest point, from where it can be dragged.
fn with_point(frame: &Frame, text: &Text, scatter: &Scatter, [x, y]: [usize; 2]) -> Frame {
    let xs = Interval::spanning(scatter.points.iter().map(|it| it.at.0));
    let longer = |(index, column): (usize, &Column)| {
        let value = match index {
            _ if index == x => write::round_to(xs.at(0.75 + 0.04 * (text.rows % 6) as f64), xs.width() / 30.0),
            _ if index == y => Interval::spanning(scatter.points.iter().map(|it| it.at.1)).low,
            _ => text.wording.design.iter().find(|it| it.0.name == column.name).map_or(f64::NAN, |it| it.1),
        };
        let padded = column.values.iter().copied().chain(std::iter::repeat(f64::NAN)).take(frame.rows());
        column.with_values(padded.chain([value]))
    };
    Frame { columns: frame.columns.iter().enumerate().map(longer).collect(), is_private: frame.is_private }
}
