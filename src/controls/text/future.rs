//! What a text is to predict, and at which values.

use super::*;
use crate::controls::control::borrowed;

const MOST_GROUPS: usize = 100;
const SIZE: Rule = Rule::within(Rule::SCALE.allowed);

pub fn future(context: &Context, text: &Text) -> Vec<Control> {
    let design = &text.wording.design;
    // The values that the user has not given go on suiting the data.
    let given = match context.scenario.labels(&AT) {
        Some(given) if given.len() == design.len() => given.to_vec(),
        _ => vec!["NA".to_owned(); design.len()],
    };
    let mut controls: Vec<Control> =
        (0..design.len()).map(|index| predictor_value(text, index, given.clone())).collect();
    if let Some((variable, row)) = text.predicted
        && text.wording.outcome.is_none()
    {
        controls.extend(predicted(text));
        if context.scenario.definition.future.contains(&&ROW) && !text.taken_from_row().is_empty() {
            let name = text.program().variables[variable].name();
            controls.push(like_row(text, &text.program().numbers[name], row));
        }
    }
    controls
}

/// The value of one predictor at which to predict: a slider for numbers, a menu for groups.
fn predictor_value(text: &Text, index: usize, given: Vec<String>) -> Control {
    let design = &text.wording.design;
    let (column, value) = &design[index];
    let id = format!("{}.{}", AT.name, index + 1);
    let set = move |cell: String| vec![AT.set(Value::Labels(replaced(&given, index, &[cell]).into()))];
    if column.labels.is_empty() {
        let seen = Interval::spanning(column.levels());
        let view = seen.padded(1.0).within(if seen.low >= 0.0 { Interval::POSITIVE } else { Interval::REAL });
        let label = format!("At {}", text.name_of(&column.name));
        let rule = if text.wording.ends_in_size && index + 1 == design.len() { SIZE } else { Rule::PLACE };
        return Control::number((&id, &label), rule, *value, Some(view), move |value| set(write::exact(value)));
    }
    let levels: Vec<String> = column.levels().into_iter().map(|level| column.cell(level)).collect();
    let options: Vec<(&str, &str)> = levels.iter().map(|level| (level.as_str(), level.as_str())).collect();
    let widget = Widget::choice(&options, &column.cell(*value));
    Control::new(&id, &column.name, widget, move |label| Ok(Action::Edit(set(label.into()))))
}

/// The choice among several observed columns.
pub fn predicted(text: &Text) -> Option<Control> {
    let variables = &text.program().variables;
    let observed = variables.iter().filter(|variable| variable.role == language::Role::Observed);
    let options: Vec<(&str, &str)> =
        observed.map(|variable| (variable.name(), text.name_of(variable.name()))).collect();
    let (chosen, _) = text.predicted?;
    (options.len() > 1).then(|| Control::choice(&PREDICTED, &options, variables[chosen].name(), vec![AT.unset()]))
}

/// A menu of the groups, each standing for its first row. Where they are too many, the row's number.
fn like_row(text: &Text, numbers: &[usize], row: usize) -> Control {
    let group_of = |row: usize| text.row_in_effect(row).join(", ");
    let mut options: Vec<(String, String)> = Vec::new();
    for (index, number) in numbers.iter().enumerate().take(MOST_CELLS_SHOWN) {
        let group = group_of(index);
        if options.len() <= MOST_GROUPS && options.iter().all(|(_, listed)| *listed != group) {
            options.push((number.to_string(), group));
        }
    }
    let fits_menu = options.len() <= MOST_GROUPS && numbers.len() <= MOST_CELLS_SHOWN;
    if fits_menu && let Some((chosen, _)) = options.iter().find(|(_, group)| *group == group_of(row)) {
        return Control::choice(&ROW, &borrowed(&options), chosen, Vec::new()).named("For");
    }
    let view = Interval::new(1.0, numbers[numbers.len() - 1] as f64);
    Control::number_key(&ROW, numbers[row] as f64, Some(view))
}
