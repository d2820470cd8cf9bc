//! Data from a file or a paste.

use super::Lens;
use crate::figure::{Action, Control, Group, Options, Table, Widget};
use crate::key::Kind;
use crate::table::{Import, Pick, Sheet};
use crate::text::values::{self, Observation};

type Outcome = Result<String, String>;

impl Lens {
    /// A file was chosen or dropped. `text` is cut short where `bytes` is past the limit.
    pub fn load(&mut self, text: &str, bytes: usize) {
        self.anchor = None;
        let outcome = values::check_size(bytes).and_then(|()| self.read_data(text, true));
        self.drafts.forget("data");
        self.drafts.record("file", None, outcome);
    }

    pub(super) fn read_data(&mut self, text: &str, is_file: bool) -> Outcome {
        let Some(definition) = self.scenario().map(|scenario| scenario.definition) else { return Ok(String::new()) };
        values::check_size(if is_file { 0 } else { text.len() })?;
        let key = definition.values_key();
        if let Some(key) = key.filter(|_| !is_file && text.trim().is_empty()) {
            return self.apply(vec![key.unset()]).map(|()| String::new()).map_err(|error| error.message);
        }
        // Counts have no decimals, and a spreadsheet pastes tabs between its columns.
        let is_counts = key.is_none_or(|key| key.rule().whole);
        let sheet = Sheet::parse(text, if is_counts { Some(false) } else { (!is_file).then_some(true) });
        let is_tosses = text.chars().all(|c| "HTht \r\n".contains(c));
        let is_plain_list =
            (is_tosses || !text.trim().contains(['\n', '\r'])) && sheet.as_ref().is_ok_and(|it| it.height() > 0);
        let table = sheet.and_then(|sheet| Import::new(sheet, definition));
        let is_list = |import: &Import| {
            let is_tabular = import.has_header()
                || import.is_one_column()
                || import.sheet.delimiter == b'\t'
                || (is_file && !import.is_ragged());
            import.sheet.height() == 1
                || !is_tabular
                || (import.is_one_column() && !import.has_header() && (!is_file || text.contains(", ")))
        };
        if let Some(key) = key.filter(|_| is_plain_list || table.as_ref().is_ok_and(is_list)) {
            let reading = values::pasted(
                text,
                if let Kind::Observations(observation) = key.kind { observation } else { Observation::Binary },
            )?;
            if reading.values.is_empty() {
                return Err("There are no values.".into());
            }
            let report = reading.report();
            self.apply(vec![key.set(reading.values)]).map_err(|error| error.message)?;
            self.import = None;
            return Ok(report);
        }
        self.import = Some(table?);
        let outcome = self.apply_import();
        // A paste that needed no choices leaves none behind.
        if !is_file
            && outcome.as_ref().is_ok_and(|report| report.starts_with("Used"))
            && self.import.as_ref().is_some_and(|it| it.is_one_column() || key.is_none())
        {
            self.import = None;
        }
        outcome
    }

    pub(super) fn pick(&mut self, pick: Pick) {
        let outcome =
            self.import.as_mut().map_or(Ok(()), |import| import.pick(pick)).and_then(|()| self.apply_import());
        self.drafts.forget("data");
        self.drafts.record("file", None, outcome);
    }

    fn apply_import(&mut self) -> Outcome {
        let (edits, report) = self.import.as_ref().map_or(Ok(Default::default()), Import::read)?;
        if !edits.is_empty() {
            self.apply(edits).map_err(|error| error.message)?;
        }
        Ok(report)
    }

    /// The file button, and the choices about the table in hand.
    pub(super) fn import_controls(&self) -> Vec<Control> {
        let preview = self.import.as_ref().filter(|import| !import.is_one_column()).map(|import| {
            let mut rows = import.preview();
            let names = rows.remove(0);
            Table { rows, ..Table::plain("First rows", &names.iter().map(String::as_str).collect::<Vec<_>>()) }
        });
        let mut controls =
            vec![Control::new("file", "Choose or drop a file", Widget::File(preview), |_| Err(String::new()))];
        for picker in self.import.iter().flat_map(|import| &import.pickers) {
            let (Pick(choice, chosen), count) = (picker.pick, picker.options.len());
            let numbers = (0..count).map(|index| index.to_string()).collect::<Vec<_>>();
            let named = numbers.iter().zip(&picker.options).map(|(number, name)| (number.as_str(), name.as_str()));
            let options =
                Options::of(&picker.blank.map(|blank| ("", blank)).into_iter().chain(named).collect::<Vec<_>>());
            let widget = Widget::Choice { options, chosen: chosen.map_or(String::new(), |index| index.to_string()) };
            controls.push(Control::new(&format!("pick{choice}"), picker.label, widget, move |input| {
                Ok(Action::Pick(Pick(choice, input.parse().ok().filter(|&index| index < count))))
            }));
        }
        controls.into_iter().map(|control| control.within(Group::Values)).collect()
    }
}
