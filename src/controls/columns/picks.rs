//! Choosing the columns of a ready-made model.

use super::*;
use crate::controls::Group;
use crate::model::coding::{self, POSITIVE, REFERENCE};
use crate::model::forms::{self, FORMS, TRANSFORM};
use crate::model::text::RESPONSE;
use crate::model::{ORDER, VARYING};

/// More different numbers than this are not the codes of groups.
const MOST_CODES: usize = 12;

/// With more columns than this, only those that are chosen have ticks, so that the priors stay in sight.
const MOST_COLUMNS_TICKED: usize = 8;

/// What was set for other columns, or another kind of outcome, does not suit these.
pub(super) fn afresh(edit: Edit) -> Vec<Edit> {
    vec![ASSUME.unset(), AT.unset(), PARAMETER.unset(), edit]
}

/// The edit that puts a name in a key's list, or takes it out.
fn toggling(key: &'static Key, chosen: &[String], name: &str) -> Edit {
    let mut names: Vec<String> = chosen.iter().filter(|other| *other != name).cloned().collect();
    if names.len() == chosen.len() {
        names.push(name.to_owned());
    }
    if names.is_empty() { key.unset() } else { key.set(Value::Labels(names.into())) }
}

/// The same for a column that plays a part. Its products leave with it.
fn toggling_column(frame: &Frame, key: &'static Key, chosen: &[String], name: &str) -> Edit {
    let stays = |entry: &&String| coding::product(frame, entry).is_none_or(|pair| !pair.contains(&name));
    toggling(key, &chosen.iter().filter(stays).cloned().collect::<Vec<_>>(), name)
}

/// A tick for each square and interaction of the chosen columns. Where those are many, a menu adds them.
fn products(scenario: &Scenario, frame: &Frame, key: &'static Key) -> Vec<Control> {
    const MOST_TICKS: usize = 6;
    let chosen = scenario.picked(key);
    let columns: Vec<&String> = chosen.iter().filter(|name| frame.column(name).is_some()).collect();
    let has_a_square = |name: &str| {
        let predictor = frame.column(name).and_then(|column| coding::predictor(scenario, column.clone()).ok());
        predictor.is_some_and(|it| it.column.labels.is_empty() && !it.column.is_yes_or_no())
    };
    // Each is its entry and its label.
    let mut offered: Vec<(String, String)> = Vec::new();
    for (place, first) in columns.iter().enumerate() {
        offered.extend(has_a_square(first).then(|| (format!("{first}:{first}"), format!("{first}²"))));
        for second in &columns[place + 1..] {
            let reversed = Some(format!("{second}:{first}")).filter(|entry| chosen.contains(entry));
            offered.push((reversed.unwrap_or(format!("{first}:{second}")), format!("{first} × {second}")));
        }
    }
    let are_few = offered.len() <= MOST_TICKS;
    let (ticks, others): (Vec<_>, Vec<_>) =
        offered.into_iter().partition(|(entry, _)| are_few || chosen.contains(entry));
    let mut controls = Vec::new();
    for (entry, label) in ticks {
        let edits = vec![toggling(key, &chosen, &entry)];
        let widget = Widget::Switch { on: chosen.contains(&entry) };
        controls
            .push(Control::new(&format!("product.{entry}"), &label, widget, move |_| Ok(Action::Edit(edits.clone()))));
    }
    if !others.is_empty() {
        let others = others.iter().take(MOST_OFFERED).map(|(entry, label)| (&**entry, &**label));
        let options: Vec<(&str, &str)> = [("", "Choose…")].into_iter().chain(others).collect();
        controls.push(Control::new("product", "Add a product", Widget::choice(&options, ""), move |entry| {
            Ok(Action::Edit(if entry.is_empty() { Vec::new() } else { vec![toggling(key, &chosen, entry)] }))
        }));
    }
    controls
}

/// For dates, for text among numbers, and for a few numbers that may be the codes of groups.
fn as_groups(scenario: &Scenario, column: &Column) -> Option<Control> {
    let chosen = scenario.picked(&FACTORS);
    let name = &column.name;
    let on = chosen.contains(name);
    let is_coded = column.labels.is_empty() && (3..=MOST_CODES).contains(&column.levels().len()) && column.repeats();
    if !on && !is_coded && !coding::is_labels_only_if_asked(column) {
        return None;
    }
    let edits = vec![toggling(&FACTORS, &chosen, name)];
    let id = format!("{}.{}", FACTORS.name, identifier(name));
    let label = format!("Treat {name} as groups");
    Some(Control::new(&id, &label, Widget::Switch { on }, move |_| Ok(Action::Edit(edits.clone()))))
}

fn level_choice(scenario: &Scenario, key: &'static Key, label: &str, column: &Column, chosen: Option<f64>) -> Control {
    let levels: Vec<String> = column.levels().into_iter().take(MOST_OFFERED).map(|level| column.cell(level)).collect();
    let blank = chosen.is_none().then_some(("", "Choose…"));
    let options: Vec<(&str, &str)> = blank.into_iter().chain(levels.iter().map(|level| (&**level, &**level))).collect();
    let widget = Widget::choice(&options, &chosen.map_or(String::new(), |level| column.cell(level)));
    let entries = scenario.picked(key);
    let name = column.name.clone();
    Control::new(&format!("{}.{}", key.name, identifier(&name)), label, widget, move |level| {
        Ok(Action::Edit(vec![PARAMETER.unset(), coding::choosing(key, &entries, &name, level)]))
    })
}

/// For outcomes of one trial each, unless they are 1 and 0 already.
fn success(scenario: &Scenario, column: &Column) -> Option<Control> {
    if !coding::has_one_trial_in_each_row(scenario) {
        return None;
    }
    let chosen = coding::success(scenario, column);
    let is_plain = column.labels.is_empty() && column.is_yes_or_no() && chosen != Ok(Some(0.0));
    let is_offered = chosen.is_err() || (!is_plain && column.levels().len() <= MOST_CODES);
    is_offered.then(|| level_choice(scenario, &POSITIVE, POSITIVE.label, column, chosen.ok().flatten()))
}

fn reference(scenario: &Scenario, pick: &Pick, column: &Column) -> Option<Control> {
    let is_groups = if pick.codings.contains(&&FACTORS) {
        coding::predictor(scenario, column.clone()).is_ok_and(|predictor| !predictor.column.labels.is_empty())
    } else {
        column.levels().len() == 2 || *pick.key == RESPONSE
    };
    if !is_groups {
        return None;
    }
    let chosen = coding::reference_first(scenario, column).ok().and_then(|levels| levels.first().copied());
    Some(level_choice(scenario, &REFERENCE, &format!("Reference for {}", column.name), column, chosen))
}

/// Labels are put in order by pressing each in turn. Numbers have an order of their own.
fn order(scenario: &Scenario, column: &Column) -> Vec<Control> {
    let labels: Vec<String> = column.levels().into_iter().take(MOST_OFFERED).map(|level| column.cell(level)).collect();
    let mut placed = scenario.picked(&ORDER);
    if column.labels.is_empty() && placed.is_empty() {
        return Vec::new();
    }
    placed.retain(|label| labels.contains(label));
    let left: Vec<&String> = labels.iter().filter(|label| !placed.contains(label)).collect();
    let mut buttons: Vec<(&str, &str)> = left.iter().map(|label| (label.as_str(), label.as_str())).collect();
    let mut words = match &placed[..] {
        [] => "Press the lowest category:".to_owned(),
        _ => format!("{} < … Press the next:", placed.join(" < ")),
    };
    if left.len() <= 1 {
        words = placed.iter().chain(left.iter().copied()).cloned().collect::<Vec<_>>().join(" < ");
        buttons.clear();
    }
    buttons.extend(scenario.has(&ORDER).then_some(("", "Order them again")));
    let place = move |label: &str| {
        Action::Edit(vec![if label.is_empty() { ORDER.unset() } else { toggling(&ORDER, &placed, label) }])
    };
    vec![Control::note("order.so-far", &words), Control::buttons(ORDER.name, &buttons, place)]
}

/// For a column of numbers that are more than 0 and 1.
fn form(scenario: &Scenario, column: &Column) -> Option<Control> {
    let name = column.name.clone();
    let chosen = forms::form_of(scenario, &name);
    let is_numbers = coding::predictor(scenario, column.clone())
        .is_ok_and(|predictor| predictor.column.labels.is_empty() && !predictor.column.is_yes_or_no());
    if !is_numbers && chosen.is_empty() {
        return None;
    }
    let entries = scenario.picked(&TRANSFORM);
    let id = format!("{}.{}", TRANSFORM.name, identifier(&name));
    Some(Control::new(&id, &format!("Take {name}"), Widget::choice(FORMS, &chosen), move |form| {
        Ok(Action::Edit(vec![PARAMETER.unset(), coding::choosing(&TRANSFORM, &entries, &name, form)]))
    }))
}

/// Once there are groups for it to vary between.
fn varying_slope(scenario: &Scenario, column: &Column) -> Option<Control> {
    scenario.picks().find(|pick| pick.is_extra && !scenario.picked(pick.key).is_empty())?;
    let chosen = scenario.picked(&VARYING);
    let edits = vec![toggling(&VARYING, &chosen, &column.name)];
    let id = format!("{}.{}", VARYING.name, identifier(&column.name));
    let widget = Widget::Switch { on: chosen.contains(&column.name) };
    let label = format!("The slope of {} varies too", column.name);
    Some(Control::new(&id, &label, widget, move |_| Ok(Action::Edit(edits.clone()))))
}

/// The type, the success and the reference level of each column that is picked.
fn codings(scenario: &Scenario, frame: &Frame, pick: &Pick) -> Vec<Control> {
    let mut controls = Vec::new();
    for column in scenario.picked(pick.key).iter().filter_map(|name| frame.column(name)) {
        if pick.codings.contains(&&FACTORS) {
            controls.extend(as_groups(scenario, column));
        }
        if pick.codings.contains(&&POSITIVE) {
            controls.extend(success(scenario, column));
        }
        if pick.codings.contains(&&ORDER) {
            controls.extend(order(scenario, column));
        }
        if pick.codings.contains(&&REFERENCE) {
            controls.extend(reference(scenario, pick, column));
        }
        if pick.codings.contains(&&TRANSFORM) {
            controls.extend(form(scenario, column).map(|control| control.within(Group::Terms)));
        }
    }
    controls
}

fn one_column(scenario: &Scenario, frame: &Frame, pick: &Pick) -> Control {
    let key = pick.key;
    let chosen = scenario.text_of(key);
    let blank = pick.none.or(chosen.is_empty().then_some("Choose…")).map(|label| ("", label));
    let names = frame.columns.iter().map(|column| (column.name.as_str(), column.name.as_str()));
    let options: Vec<(&str, &str)> = blank.into_iter().chain(names).collect();
    let others = scenario.definition.picks().iter().filter(|other| other.key != key);
    let taken: Vec<(&'static Key, Vec<String>)> = others.map(|other| (other.key, scenario.picked(other.key))).collect();
    let frame = frame.clone();
    let is_extra = pick.is_extra;
    let is_ordered = pick.codings.contains(&&ORDER);
    Control::new(key.name, key.label, Widget::choice(&options, &chosen), move |name| {
        // A column has one part at a time. A part that needs a column gets the one that this gives up.
        let holders = taken.iter().filter(|(_, names)| names.iter().any(|taken| taken == name));
        let freed = holders.map(|(holder, names)| match holder.kind {
            Kind::Text if !chosen.is_empty() => holder.set(&*chosen),
            _ => toggling_column(&frame, holder, names, name),
        });
        let no_slopes_vary = (is_extra && name.is_empty()).then(|| VARYING.unset());
        let no_order = is_ordered.then(|| ORDER.unset());
        Ok(Action::Edit(freed.chain(no_slopes_vary).chain(no_order).chain(afresh(key.set(name))).collect()))
    })
}

fn several_columns(scenario: &Scenario, frame: &Frame, key: &'static Key) -> Vec<Control> {
    let mut chosen = scenario.picked(key);
    chosen.retain(|entry| !coding::is_intercept(frame, entry));
    let others = scenario.picks().filter(|other| other.key != key);
    let taken: Vec<String> = others.flat_map(|other| scenario.picked(other.key)).collect();
    let free = frame.columns.iter().enumerate().filter(|(_, column)| !taken.contains(&column.name));
    let mut controls = vec![Control::note(key.name, key.label)];
    let free: Vec<(usize, &Column)> = free.collect();
    let are_few = free.len() <= MOST_COLUMNS_TICKED;
    let (ticks, others): (Vec<_>, Vec<_>) =
        free.into_iter().partition(|(_, column)| are_few || chosen.contains(&column.name));
    for (index, Column { name, .. }) in ticks {
        let as_it_is = coding::choosing(&TRANSFORM, &scenario.picked(&TRANSFORM), name, "");
        let toggled = toggling_column(frame, key, &chosen, name);
        let mut edits = vec![if toggled.value.is_some() {
            toggled
        } else {
            key.set(Value::Labels([coding::INTERCEPT.into()].into()))
        }];
        edits.extend((!forms::form_of(scenario, name).is_empty()).then_some(as_it_is));
        let id = format!("{}.{}", key.name, index + 1);
        let widget = Widget::Switch { on: chosen.contains(name) };
        controls.push(Control::new(&id, name, widget, move |_| Ok(Action::Edit(edits.clone()))));
    }
    if !others.is_empty() {
        let names = others.iter().map(|(_, column)| (&*column.name, &*column.name));
        let options: Vec<(&str, &str)> = [("", "Choose…")].into_iter().chain(names).collect();
        let id = format!("{}.add", key.name);
        controls.push(Control::new(&id, "Add a predictor", Widget::choice(&options, ""), move |name| {
            Ok(Action::Edit(if name.is_empty() { Vec::new() } else { vec![toggling(key, &chosen, name)] }))
        }));
    }
    controls.extend(products(scenario, frame, key).into_iter().map(|control| control.within(Group::Terms)));
    controls
}

pub(super) fn pick(scenario: &Scenario, frame: &Frame, pick: &Pick) -> Vec<Control> {
    let mut controls = match pick.key.kind {
        Kind::Labels => several_columns(scenario, frame, pick.key),
        _ => vec![one_column(scenario, frame, pick)],
    };
    controls.extend(codings(scenario, frame, pick));
    if pick.is_extra {
        let with_slopes = scenario.picks().filter(|other| other.codings.contains(&&VARYING));
        for name in with_slopes.flat_map(|other| scenario.picked(other.key)) {
            controls.extend(frame.column(&name).and_then(|column| varying_slope(scenario, column)));
        }
        controls = controls.into_iter().map(|control| control.within(Group::Terms)).collect();
    }
    controls
}
