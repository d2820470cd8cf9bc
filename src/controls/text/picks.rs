//! Choosing the columns of a ready-made model.

use super::*;

/// What was set for other columns, or another kind of outcome, does not suit these.
pub(super) fn afresh(edit: Edit) -> Vec<Edit> {
    vec![ASSUME.unset(), AT.unset(), PARAMETER.unset(), edit]
}

/// The edits that put a name in a key's list, or take it out.
fn toggling(key: &'static Key, chosen: &[String], name: &str) -> Vec<Edit> {
    let added = chosen.iter().all(|it| it != name).then(|| name.to_owned());
    let names: Vec<String> = chosen.iter().filter(|it| *it != name).cloned().chain(added).collect();
    vec![if names.is_empty() { key.unset() } else { key.set(Value::Labels(names.into())) }]
}

/// The values to predict at, once a predictor has been put in or taken out. NA leaves a new one at its usual value.
fn predicting_at(scenario: &Scenario, chosen: &[String], name: &str) -> Edit {
    let Some(mut at) = scenario.labels(&AT).map(|it| it.to_vec()).filter(|it| it.len() >= chosen.len()) else {
        return AT.unset();
    };
    match chosen.iter().position(|it| it == name) {
        Some(place) => drop(at.remove(place)),
        None => at.insert(chosen.len(), "NA".into()),
    }
    if at.is_empty() { AT.unset() } else { AT.set(Value::Labels(at.into())) }
}

/// For a predictor whose few whole numbers may be the codes of groups.
fn as_groups(scenario: &Scenario, column: &Column) -> Option<Control> {
    let (chosen, name, levels) = (scenario.picked(&FACTORS), &column.name, column.levels());
    let is_coded = (3..=12).contains(&levels.len())
        && 2 * levels.len() <= column.values.len()
        && levels.iter().all(|it| it.fract() == 0.0);
    let on = chosen.contains(name);
    let edits = toggling(&FACTORS, &chosen, name);
    let (id, label) = (format!("{}.{}", FACTORS.name, crate::key::identifier(name)), format!("Treat {name} as groups"));
    (on || (is_coded && column.labels.is_empty()))
        .then(|| Control::new(&id, &label, Widget::Switch { on }, move |_| Ok(Action::Edit(edits.clone()))))
}

pub(super) fn pick(scenario: &Scenario, frame: &Frame, &Pick { key, none, .. }: &Pick) -> Vec<Control> {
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
        scenario.picks().filter(|it| it.key != key).flat_map(|it| scenario.picked(it.key)).collect();
    let switch = |(index, name): (usize, &str)| {
        let edits = [toggling(key, &chosen, name), vec![predicting_at(scenario, &chosen, name)]].concat();
        Control::new(&format!("{}.{}", key.name, index + 1), name, Widget::Switch { on: is_chosen(name) }, move |_| {
            Ok(Action::Edit(edits.clone()))
        })
    };
    let switches = names.enumerate().filter(|it| !taken.iter().any(|name| name == it.1)).take(MOST_OFFERED).map(switch);
    let factors = chosen.iter().filter_map(|name| as_groups(scenario, frame.column(name)?));
    [Control::note(key.name, key.label)].into_iter().chain(switches).chain(factors).collect()
}
