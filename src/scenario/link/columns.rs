//! Which columns of a loaded file travel in a link: those that the model uses, and those that the author ticked.

use crate::key::{Column, Edit, Frame, Key, Kind, Settings, Value, identifier};
use crate::language;
use crate::model::{ModelDefinition, custom};
use crate::scenario::Scenario;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The `fingerprint` of each column that was ticked. A link holds the columns themselves, and never this key.
pub static TICKED: Key = Key::new("ticked", "Further columns in the link", Kind::Labels, "");

/// A tick is for these very values, so it cannot pass to a column of the same name in another file.
fn fingerprint(column: &Column) -> String {
    let mut hasher = DefaultHasher::new();
    column.name.hash(&mut hasher);
    column.labels.hash(&mut hasher);
    for value in column.values.iter() {
        value.to_bits().hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
}

fn is_among(names: &[String], column: &Column) -> bool {
    names.contains(&column.name) || names.contains(&identifier(&column.name))
}

/// The names of the columns that a model uses, and perhaps others.
fn names_in(definition: &ModelDefinition, settings: &Settings) -> Vec<String> {
    if definition.constants.contains(&&custom::CODE) {
        return language::names(&settings.text_of(&custom::CODE));
    }
    let picks = definition.picks().iter().filter(|pick| (pick.applies)(settings));
    picks.flat_map(|pick| settings.picked(pick.key)).collect()
}

impl Scenario {
    /// Those of the model on show, and of the models that are kept beside it.
    fn names_in_use(&self) -> Vec<String> {
        let kept = self.kept().unwrap_or_default();
        let others = kept.iter().flat_map(|kept| names_in(kept.definition, &kept.settings));
        names_in(self.definition, self).into_iter().chain(others).collect()
    }

    pub fn is_ticked(&self, column: &Column) -> bool {
        self.labels(&TICKED).is_some_and(|ticked| ticked.contains(&fingerprint(column)))
    }

    /// The columns of a loaded file that stay out of the link unless they are ticked.
    pub fn further_columns(&self) -> Vec<Column> {
        let Some(file) = self.columns().filter(|frame| frame.is_private) else { return Vec::new() };
        let in_use = self.names_in_use();
        file.columns.into_iter().filter(|column| !is_among(&in_use, column)).collect()
    }

    /// The edit that ticks one of the `further_columns`, or takes its tick away.
    pub fn ticking(&self, column: &Column, is_ticked: bool) -> Edit {
        let own = fingerprint(column);
        let mut ticked = self.labels(&TICKED).unwrap_or_default().to_vec();
        ticked.retain(|other| *other != own);
        if is_ticked {
            ticked.push(own);
        }
        if ticked.is_empty() { TICKED.unset() } else { TICKED.set(Value::Labels(ticked.into())) }
    }

    /// The columns that may travel. While the model still asks which to use, the others go as their headers alone.
    pub fn shared_columns(&self) -> Option<Frame> {
        let frame = self.columns()?;
        if !frame.is_private || frame.is_omitted() {
            return Some(frame);
        }
        let in_use = self.names_in_use();
        let travels = |column: &Column| is_among(&in_use, column) || self.is_ticked(column);
        let travelling = Frame::of(frame.columns.iter().filter(|column| travels(column)).cloned().collect());
        // A text whose fault shows without the other columns has no need of them.
        if self.is_ready()
            || (self.is_own_text() && !language::faults(&self.text_of(&custom::CODE), &travelling).is_empty())
        {
            return Some(travelling);
        }
        let shared =
            |column: Column| if travels(&column) { column } else { Column::of_numbers(&column.name, [f64::NAN]) };
        Some(Frame::of(frame.columns.into_iter().map(shared).collect()))
    }
}
