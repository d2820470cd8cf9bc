//! The controls of a model that is a text: the text or its picks, a slider for each number in a prior, and its data.

use super::{Context, Control, Group, Widget, reach};
use crate::figure::Role;
use crate::key::{Column, Edit, Frame, Key, Kind, Value};
use crate::language::{self, notation};
use crate::math::{Interval, replaced};
use crate::model::text::{ASSUME, AT, FACTORS, PARAMETER, PREDICTED, ROW};
use crate::model::{Pick, Picture, Text, as_text, custom};
use crate::scenario::{Action, Scenario};
use crate::text::rule::{Rule, Travel};
use crate::text::write;

const MOST_SLIDERS: usize = 60;
const MOST_OFFERED: usize = 60;
const MOST_GROUPS: usize = 100;
const MOST_CELLS_SHOWN: usize = 2000;

/// What was set for other columns, or another kind of outcome, does not suit these.
fn afresh(edit: Edit) -> Vec<Edit> {
    vec![ASSUME.unset(), AT.unset(), PARAMETER.unset(), edit]
}

/// For a predictor whose few whole numbers may be the codes of groups.
fn as_groups(scenario: &Scenario, column: &Column) -> Option<Control> {
    let (chosen, name, levels) = (scenario.picked(&FACTORS), &column.name, column.levels());
    let is_coded = (3..=12).contains(&levels.len())
        && 2 * levels.len() <= column.values.len()
        && levels.iter().all(|it| it.fract() == 0.0);
    let on = chosen.contains(name);
    let toggled: Vec<String> =
        chosen.iter().filter(|it| *it != name).cloned().chain((!on).then(|| name.clone())).collect();
    let edits =
        vec![AT.unset(), if toggled.is_empty() { FACTORS.unset() } else { FACTORS.set(Value::Labels(toggled.into())) }];
    let (id, label) = (format!("{}.{}", FACTORS.name, crate::key::identifier(name)), format!("Treat {name} as groups"));
    (on || (is_coded && column.labels.is_empty()))
        .then(|| Control::new(&id, &label, Widget::Switch { on }, move |_| Ok(Action::Edit(edits.clone()))))
}

fn pick(scenario: &Scenario, frame: &Frame, &Pick { key, none }: &Pick) -> Vec<Control> {
    let (chosen, names) = (scenario.picked(key), frame.columns.iter().map(|it| it.name.as_str()));
    let is_chosen = |name: &str| chosen.iter().any(|it| it == name);
    if key.kind != Kind::Labels {
        let blank = none.or(chosen.is_empty().then_some("Choose…")).map(|label| ("", label));
        let options: Vec<(&str, &str)> = blank.into_iter().chain(names.map(|name| (name, name))).collect();
        let others: Vec<(&'static Key, Vec<String>)> = scenario
            .definition
            .picks()
            .iter()
            .filter(|it| it.key != key)
            .map(|it| (it.key, scenario.picked(it.key)))
            .collect();
        return vec![Control::new(key.name, key.label, Widget::choice(&options, &chosen.concat()), move |name| {
            // A column has one part at a time.
            let freed =
                others.iter().filter(|it| it.1.iter().any(|it| it == name)).map(|(key, names)| match key.kind {
                    Kind::Labels => key.set(Value::Labels(names.iter().filter(|it| *it != name).cloned().collect())),
                    _ => key.unset(),
                });
            Ok(Action::Edit(freed.chain(afresh(key.set(name))).collect()))
        })];
    }
    let taken: Vec<String> =
        scenario.definition.picks().iter().filter(|it| it.key != key).flat_map(|it| scenario.picked(it.key)).collect();
    let switch = |(index, name): (usize, &str)| {
        let toggled: Vec<String> =
            chosen.iter().filter(|it| *it != name).cloned().chain((!is_chosen(name)).then(|| name.into())).collect();
        let edits =
            vec![AT.unset(), if toggled.is_empty() { key.unset() } else { key.set(Value::Labels(toggled.into())) }];
        Control::new(&format!("{}.{}", key.name, index + 1), name, Widget::Switch { on: is_chosen(name) }, move |_| {
            Ok(Action::Edit(edits.clone()))
        })
    };
    let switches = names.enumerate().filter(|it| !taken.iter().any(|name| name == it.1)).take(MOST_OFFERED).map(switch);
    let factors = chosen.iter().filter_map(|name| as_groups(scenario, frame.column(name)?));
    [Control::note(key.name, key.label)].into_iter().chain(switches).chain(factors).collect()
}

/// For the model group: the text itself, or the columns and options that write it.
pub fn model(scenario: &Scenario) -> Vec<Control> {
    let (definition, Some(frame)) = (scenario.definition, scenario.columns()) else { return Vec::new() };
    let mut controls: Vec<Control> = definition.picks().iter().flat_map(|it| pick(scenario, &frame, it)).collect();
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
    let cell = |text: String| {
        if text.contains([',', ';', '"', '#', '\t']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    let line =
        |of: &dyn Fn(&Column) -> String| frame.columns.iter().map(|it| cell(of(it))).collect::<Vec<_>>().join(", ");
    let rows =
        (0..frame.rows()).map(|row| line(&|it| it.values.get(row).map_or(String::new(), |&value| it.cell(value))));
    if frame.cells() > MOST_CELLS_SHOWN {
        String::new()
    } else {
        [line(&|it| it.name.clone())].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
    }
}

/// A new row three quarters of the way along x, at the height of the lowest point, from where it can be dragged.
pub fn add_point(scenario: &Scenario) -> Option<Control> {
    let (text, key) = (scenario.model.as_text()?, scenario.definition.frame_key()?);
    let picture = Some(scenario.chosen(&crate::scenario::keys::PICTURE))
        .filter(|it| ["lines", "bands"].contains(it) && text.rows < 1000)?;
    let (Picture::Scatter(scatter), mut frame) = (scenario.model.picture(picture)?, scenario.columns()?) else {
        return None;
    };
    let [x, y] = scatter.columns.filter(|it| frame.columns[it[1]].labels.is_empty())?;
    let (xs, lowest) = (
        Interval::spanning(scatter.points.iter().map(|it| it.at.0)),
        Interval::spanning(scatter.points.iter().map(|it| it.at.1)).low,
    );
    let (rows, turn) = (frame.rows(), 0.75 + 0.04 * (text.rows % 6) as f64);
    for (index, column) in frame.columns.iter_mut().enumerate() {
        let held = text.wording.design.iter().find(|it| it.0.name == column.name).map_or(f64::NAN, |it| it.1);
        let value = if index == x {
            write::round_to(xs.at(turn), xs.width() / 30.0)
        } else if index == y {
            lowest
        } else {
            held
        };
        *column = column
            .with_values(column.values.iter().copied().chain(std::iter::repeat(f64::NAN)).take(rows).chain([value]));
    }
    Some(
        Control::button("column.add", "Add a point", Action::Edit(vec![key.set(Value::Frame(frame))]))
            .coloured(Role::Likelihood),
    )
}

/// What to predict, and at which values.
pub fn future(context: &Context, text: &Text) -> Vec<Control> {
    let design = &text.wording.design;
    let cells: Vec<String> = design.iter().map(|(column, value)| column.cell(*value)).collect();
    let at = |(index, (column, value)): (usize, &(Column, f64))| {
        let (id, all) = (format!("{}.{}", AT.name, index + 1), cells.clone());
        let set = move |cell: String| vec![AT.set(Value::Labels(replaced(&all, index, &[cell]).into()))];
        if column.labels.is_empty() {
            let view = Interval::spanning(column.levels()).padded(0.2);
            return Control::number(
                (&id, &format!("At {}", text.name_of(&column.name))),
                Rule::PLACE,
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
    let mut controls: Vec<Control> = design.iter().enumerate().take(8).map(at).collect();
    let Some((variable, row)) = text.predicted.filter(|_| text.wording.outcome.is_none()) else { return controls };
    let (variables, own) = (&text.program().variables, text.program().variables[variable].name());
    let observed: Vec<(&str, &str)> = variables
        .iter()
        .filter(|it| it.role == language::Role::Observed)
        .map(|it| (it.name(), text.name_of(it.name())))
        .collect();
    controls.extend((observed.len() > 1).then(|| Control::choice(&PREDICTED, &observed, own, vec![AT.unset()])));
    let has_row = context.scenario.definition.future.contains(&&ROW) && !text.taken_from_row().is_empty();
    controls.extend(has_row.then(|| like_row(text, &text.program().numbers[own], row)));
    controls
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
