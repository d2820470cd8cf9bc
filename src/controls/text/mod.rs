//! The controls of a model that is a text: the text or its picks, a slider for each number in a prior, and its data.

mod future;
mod picks;

pub use future::{future, predicted};

use super::{Context, Control, Group, Widget, reach};
use crate::figure::Role;
use crate::key::{Column, Edit, Frame, Key, Kind, Value};
use crate::language::{self, notation};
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

pub fn priors(scenario: &Scenario, text: &Text) -> Vec<Control> {
    let of_variable = |place: usize| {
        let variable = &text.program().variables[place];
        let (law, values, symbol) = (variable.law()?, variable.literals()?, notation::symbol(variable.name()));
        // β needs its brackets only beside another β.
        let stem = |name: &str| notation::symbol(name).split('[').next().map(str::to_owned);
        let is_alone =
            text.program().variables.iter().filter(|it| stem(it.name()) == stem(variable.name())).count() == 1;
        let spread = law.dist(&values).map_or(values.iter().fold(1.0, |most, it| it.abs().max(most)), |it| it.spread());
        let one = |(index, argument): (usize, &language::Argument)| {
            let (name, range) = law.arguments()[index];
            let own = law.family().map(|family| family.arguments[index].rule);
            let rule = own.unwrap_or(if law == language::Law::DiscreteUniform || name == "n" {
                Rule::whole(-1e10, 1e10).travelling(Travel::Place)
            } else {
                Rule::within(range.within(Rule::PLACE.allowed))
            });
            let view = (rule.travel == Travel::Place).then(|| {
                reach(values[index], if law == language::Law::LogNormal { 1.0 } else { spread }).within(range)
            });
            let view =
                view.or(Some(Interval::new(values[index] / 30.0, values[index] * 30.0)).filter(|it| it.low > 0.0));
            let (owner, span) = (text.clone(), argument.span.clone());
            let label =
                format!("{}, {} {name}", symbol.split('[').next().filter(|_| is_alone).unwrap_or(&symbol), law.name());
            Control::number(
                (&format!("prior.{}.{name}", variable.name()), &label),
                rule,
                values[index],
                view,
                move |value| vec![owner.rewriting(span.clone(), &write::exact(value))],
            )
        };
        let name = Some(text.name_of(variable.name())).filter(|&it| it != variable.name() && !values.is_empty());
        let heading =
            name.map(|name| Control::note(&format!("prior.{}", variable.name()), &format!("{symbol}: {name}")));
        Some(heading.into_iter().chain(variable.statement.arguments.iter().enumerate().map(one)).collect::<Vec<_>>())
    };
    // The prior of the unknown on show comes first, since an embed has room for no more.
    let mut places = text.stated();
    places.sort_by_key(|&it| it != text.whole.outputs[scenario.focus].variable);
    places.into_iter().filter_map(of_variable).flatten().take(MOST_SLIDERS).collect()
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
    let (Picture::Scatter(scatter), frame) = (scenario.model.picture(picture)?, scenario.columns()?) else {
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
