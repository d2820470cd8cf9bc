//! What is to be predicted, and at which values.

use super::control::borrowed;
use super::{Control, Widget};
use crate::key::{Key, Kind, Value};
use crate::math::{Interval, replaced};
use crate::model::text::{AT, PREDICTED, ROW};
use crate::model::{Design, LikeRow, Predictor};
use crate::scenario::{Action, Scenario};
use crate::text::rule::Rule;
use crate::text::write;

const SIZE: Rule = Rule::within(Rule::SCALE.allowed);

/// For each of the model's keys that say what is predicted.
pub fn controls(scenario: &Scenario) -> Vec<Control> {
    let design = scenario.model.design();
    let of_key = |&key: &&'static Key| match key.kind {
        _ if *key == AT => predictor_values(scenario, &design.predictors),
        _ if *key == PREDICTED => predicted(&design).into_iter().collect(),
        _ if *key == ROW => design.row.iter().filter(|row| row.matters).map(like_row).collect(),
        Kind::Number(rule) if rule.allowed.width() == 0.0 => Vec::new(),
        _ => vec![Control::of(key, scenario)],
    };
    scenario.definition.future.iter().flat_map(of_key).collect()
}

fn predictor_values(scenario: &Scenario, predictors: &[Predictor]) -> Vec<Control> {
    // The values that the user has not given go on suiting the data.
    let given = match scenario.labels(&AT) {
        Some(given) if given.len() == predictors.len() => given.to_vec(),
        _ => vec!["NA".to_owned(); predictors.len()],
    };
    predictors.iter().enumerate().map(|(index, predictor)| predictor_value(predictor, index, given.clone())).collect()
}

/// A slider for numbers, or a menu for groups.
fn predictor_value(predictor: &Predictor, index: usize, given: Vec<String>) -> Control {
    let Predictor { column, value, .. } = predictor;
    let id = format!("{}.{}", AT.name, index + 1);
    let set = move |cell: String| vec![AT.set(Value::Labels(replaced(&given, index, &[cell]).into()))];
    if column.labels.is_empty() {
        let seen = Interval::spanning(column.levels());
        let view = seen.padded(1.0).within(if seen.low >= 0.0 { Interval::POSITIVE } else { Interval::REAL });
        let label = format!("At {}", predictor.label);
        let rule = if predictor.is_size { SIZE } else { Rule::PLACE };
        return Control::number((&id, &label), rule, *value, Some(view), move |value| set(write::exact(value)));
    }
    let levels: Vec<String> = column.levels().into_iter().map(|level| column.cell(level)).collect();
    let options: Vec<(&str, &str)> = levels.iter().map(|level| (level.as_str(), level.as_str())).collect();
    let widget = Widget::choice(&options, &column.cell(*value));
    Control::new(&id, &column.name, widget, move |label| Ok(Action::Edit(set(label.into()))))
}

/// The choice among several observed columns.
pub fn predicted(design: &Design) -> Option<Control> {
    let options: Vec<(&str, &str)> = design.outcomes.iter().map(|outcome| (&*outcome.name, &*outcome.label)).collect();
    let chosen = &design.predicted()?.name;
    (options.len() > 1).then(|| Control::choice(&PREDICTED, &options, chosen, vec![AT.unset()]))
}

/// A menu of the groups, each standing for its first row. Where they are too many, the row's number.
fn like_row(row: &LikeRow) -> Control {
    let groups = (row.groups)().unwrap_or_default();
    let Some(chosen) = groups.iter().find(|group| group.is_chosen) else {
        return Control::number_key(&ROW, row.number as f64, Some(Interval::new(1.0, row.last_number as f64)));
    };
    let options: Vec<(String, String)> =
        groups.iter().map(|group| (group.first_number.to_string(), group.label.clone())).collect();
    Control::choice(&ROW, &borrowed(&options), &chosen.first_number.to_string(), Vec::new()).named("For")
}
