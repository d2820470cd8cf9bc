//! What a text is to predict, and at which values.

use super::*;

const MOST_GROUPS: usize = 100;
const SIZE: Rule = Rule::within(Rule::SCALE.allowed);

pub fn future(context: &Context, text: &Text) -> Vec<Control> {
    let design = &text.wording.design;
    let cells: Vec<String> = design.iter().map(|(column, value)| column.cell(*value)).collect();
    // The values that the user has not given go on suiting the data.
    let given = context.scenario.labels(&AT).filter(|given| given.len() == design.len());
    let given = given.map_or(vec!["NA".to_owned(); design.len()], |given| given.to_vec());
    let at = |(index, (column, value)): (usize, &(Column, f64))| {
        let (id, all) = (format!("{}.{}", AT.name, index + 1), given.clone());
        let set = move |cell: String| vec![AT.set(Value::Labels(replaced(&all, index, &[cell]).into()))];
        if column.labels.is_empty() {
            let seen = Interval::spanning(column.levels());
            let view = seen.padded(1.0).within(if seen.low >= 0.0 { Interval::POSITIVE } else { Interval::REAL });
            return Control::number(
                (&id, &format!("At {}", text.name_of(&column.name))),
                if text.wording.ends_in_size && index + 1 == design.len() { SIZE } else { Rule::PLACE },
                *value,
                Some(view),
                move |value| set(write::exact(value)),
            );
        }
        let levels: Vec<String> = column.levels().into_iter().map(|it| column.cell(it)).collect();
        let options: Vec<(&str, &str)> = levels.iter().map(|it| (&**it, &**it)).collect();
        Control::new(&id, &column.name, Widget::choice(&options, &cells[index]), move |label| {
            Ok(Action::Edit(set(label.into())))
        })
    };
    let mut controls: Vec<Control> = design.iter().enumerate().map(at).collect();
    let Some((variable, row)) = text.predicted.filter(|_| text.wording.outcome.is_none()) else { return controls };
    let own = text.program().variables[variable].name();
    controls.extend(predicted(text));
    let has_row = context.scenario.definition.future.contains(&&ROW) && !text.taken_from_row().is_empty();
    controls.extend(has_row.then(|| like_row(text, &text.program().numbers[own], row)));
    controls
}

/// The choice among several observed columns.
pub fn predicted(text: &Text) -> Option<Control> {
    let variables = &text.program().variables;
    let observed = variables.iter().filter(|it| it.role == language::Role::Observed);
    let options: Vec<(&str, &str)> = observed.map(|it| (it.name(), text.name_of(it.name()))).collect();
    let own = variables[text.predicted?.0].name();
    (options.len() > 1).then(|| Control::choice(&PREDICTED, &options, own, vec![AT.unset()]))
}

/// A menu of the groups, each standing for its first row. Where they are too many, the row's number.
fn like_row(text: &Text, numbers: &[usize], row: usize) -> Control {
    let (named, mut groups) = (|row: usize| text.row_in_effect(row).join(", "), Vec::<(String, String)>::new());
    for (index, number) in numbers.iter().enumerate().take(MOST_CELLS_SHOWN).map(|(index, it)| (index, it.to_string()))
    {
        let name = named(index);
        if groups.len() <= MOST_GROUPS && groups.iter().all(|it| it.1 != name) {
            groups.push((number, name));
        }
    }
    let options: Vec<(&str, &str)> = groups.iter().map(|it| (&*it.0, &*it.1)).collect();
    match groups
        .iter()
        .find(|it| it.1 == named(row))
        .filter(|_| groups.len() <= MOST_GROUPS && numbers.len() <= MOST_CELLS_SHOWN)
    {
        Some(chosen) => Control::choice(&ROW, &options, &chosen.0, Vec::new()).named("For"),
        None => {
            Control::number_key(&ROW, numbers[row] as f64, Some(Interval::new(1.0, numbers[numbers.len() - 1] as f64)))
        }
    }
}
