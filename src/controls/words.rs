//! The fields for the author's own words.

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
    let names = super::data::row_labels(scenario, stock);
    let one = |(row, name): (usize, &String)| {
        let (all, stock) = (names.clone(), stock[row]);
        Control::text((&format!("{}.{}", key.name, row + 1), &format!("{stock} is called")), name, move |text| {
            let name = if text.trim().is_empty() { stock } else { text };
            Ok(vec![key.set(Value::Labels(replaced(&all, row, &[name.to_owned()]).into()))])
        })
    };
    names.iter().enumerate().map(one).collect()
}

pub fn controls(scenario: &Scenario) -> Vec<Control> {
    let (definition, of) = (scenario.definition, |key| Control::of(key, scenario));
    let mut controls = vec![of(&keys::TITLE)];
    controls[0].widget = Widget::Text { text: scenario.title(), multiline: false };
    if scenario.model.as_hypotheses().is_none() {
        controls.extend(keys::NAMING.map(|key| {
            let mut control = of(key);
            if key == &keys::UNIT && scenario.quantity().misreads(&scenario.text_of(key)) {
                control.report = "This is a share out of 1 and not out of 100, so the unit is left off.".into();
            }
            control
        }));
        controls.extend(definition.nouns.iter().map(|slot| {
            let (noun, mut control) = (slot.noun(scenario), of(slot.key));
            if noun.is_given && !scenario.text_of(slot.key).contains(',') {
                control.report = format!("1 {}, 2 {}. Type “one, many” for other forms.", noun.one, noun.many);
            }
            control
        }));
        controls.extend(row_names(scenario));
        controls.extend(
            definition.predictor.into_iter().chain((!definition.has_frame()).then_some(&keys::MEASURE)).map(of),
        );
    }
    controls.push(of(&keys::NOTE));
    controls.into_iter().map(|control| control.within(Group::Words)).collect()
}
