//! The fields for the author's own words.

use super::data::row_labels;
use super::{Control, Group, Widget};
use crate::key::Value;
use crate::math::replaced;
use crate::model::Entry;
use crate::scenario::{Scenario, keys};

/// A field for the name of each row, where the model has a fixed number of them.
fn row_names(scenario: &Scenario) -> Vec<Control> {
    let (Entry::FieldsByRow(stock), Some(key)) = (&scenario.definition.entry, scenario.definition.labels) else {
        return Vec::new();
    };
    let names = row_labels(scenario, stock);
    let one = |(row, name): (usize, &String)| {
        let all = names.clone();
        let stock = stock[row];
        Control::text((&format!("{}.{}", key.name, row + 1), &format!("{stock} is called")), name, move |text| {
            let name = if text.trim().is_empty() { stock } else { text };
            Ok(vec![key.set(Value::Labels(replaced(&all, row, &[name.to_owned()]).into()))])
        })
    };
    names.iter().enumerate().map(one).collect()
}

pub fn controls(scenario: &Scenario) -> Vec<Control> {
    let mut title = Control::of(&keys::TITLE, scenario);
    title.widget = Widget::Text { text: scenario.title(), multiline: false };
    let mut controls = vec![title];
    if !scenario.quantity().is_nominal {
        controls.extend(names(scenario));
    }
    controls.push(Control::of(&keys::NOTE, scenario));
    controls.into_iter().map(|control| control.within(Group::Words)).collect()
}

/// What the unknown and the data are called.
fn names(scenario: &Scenario) -> Vec<Control> {
    let definition = scenario.definition;
    let mut controls = Vec::new();
    for key in keys::NAMING {
        let mut control = Control::of(key, scenario);
        if key == &keys::UNIT && !scenario.model.shares_unit() {
            control.label = format!("Unit of {}", scenario.quantity().symbol);
        }
        if key == &keys::UNIT && scenario.quantity().misreads(&scenario.text_of(key)) {
            control.report = "This is a share out of 1 and not out of 100, so the unit is left off.".into();
        }
        controls.push(control);
    }
    for slot in definition.nouns {
        let noun = slot.noun(scenario);
        let mut control = Control::of(slot.key, scenario);
        if noun.is_given && !scenario.text_of(slot.key).contains(',') {
            control.report = format!("1 {}, 2 {}. Type “one, many” for other forms.", noun.one, noun.many);
        }
        controls.push(control);
    }
    controls.extend(row_names(scenario));
    controls.extend(definition.predictor.map(|key| Control::of(key, scenario)));
    // Named columns say for themselves what was measured.
    if definition.frame_key().is_none() {
        controls.push(Control::of(&keys::MEASURE, scenario));
    }
    controls
}
