//! A column of numbers in another form: its log, or in sds from its mean.

use crate::error::Result;
use crate::key::{Column, Key, Kind, Options, Settings};
use crate::model::Original;
use crate::text::write::{given, quoted};
use std::rc::Rc;

/// Each entry is `column:form`.
pub static TRANSFORM: Key = Key::new("transform", "Forms", Kind::Labels, "");

pub const FORMS: Options = &[("", "As it is"), ("log", "Its log"), ("standard", "Standardised")];

/// Each entry's column and form.
pub fn entries(settings: &Settings) -> Vec<(String, String)> {
    let split = |entry: &String| {
        let (column, form) = entry.rsplit_once(':').unwrap_or((entry, "?"));
        (column.to_owned(), form.to_owned())
    };
    settings.picked(&TRANSFORM).iter().map(split).collect()
}

/// Empty for a column as it is.
pub fn form_of(settings: &Settings, header: &str) -> String {
    entries(settings).into_iter().find(|(column, _)| column == header).map(|(_, form)| form).unwrap_or_default()
}

/// Gives a column with no gaps the form that is chosen for its `header`. `rows` are its places in the table.
pub fn apply(settings: &Settings, header: &str, column: &mut Column, rows: &[usize]) -> Result<Option<Original>> {
    let name = column.name.clone();
    let refusal = |cause: String| Err(TRANSFORM.error(format!("{} {cause}", quoted(header))));
    let restore: Rc<dyn Fn(f64) -> f64> = match &*form_of(settings, header) {
        "" => return Ok(None),
        _ if !column.labels.is_empty() => return refusal("holds labels, so it has no other form.".into()),
        "log" => {
            if let Some(place) = column.values.iter().position(|&value| value <= 0.0) {
                return refusal(format!(
                    "is {} in row {}, which has no log.",
                    given(column.values[place]),
                    rows[place] + 1
                ));
            }
            *column = Column::of_numbers(&format!("log({name})"), column.values.iter().map(|value| value.ln()));
            Rc::new(f64::exp)
        }
        "standard" if column.levels().len() < 2 => {
            return refusal("has one value, so it cannot be standardised.".into());
        }
        "standard" => {
            let (mean, sd) = column.centre_and_scale();
            let scores = column.values.iter().map(|value| (value - mean) / sd);
            *column = Column::of_numbers(&format!("standardised {name}"), scores);
            Rc::new(move |score| mean + sd * score)
        }
        _ => return refusal("needs a form after a colon: log or standard.".into()),
    };
    Ok(Some(Original { name, restore }))
}
