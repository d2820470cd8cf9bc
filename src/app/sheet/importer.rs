//! From a file or a paste to the scenario: at once where it has one reading, and else through the data sheet.

use super::draft::Draft;
use crate::app::Lens;
use crate::controls::{FILE, OPEN_SHEET, VALUES};
use crate::model::ModelDefinition;
use crate::parts;
use crate::progress::{Progress, resume};
use crate::scenario::{Action, Scenario, reduce};
use crate::table::{Problem, Reading, Source, Table, is_list};
use crate::text::values;
use serde::Deserialize;
use std::pin::Pin;
use std::rc::Rc;

/// What the shell made of a file or a paste.
#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub enum Arrival {
    Sources(Vec<Source>),
    TooLarge,
    /// A workbook that was not read within the shell's limit on time.
    TooSlow,
    Unreadable,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// To use it if it is clean, and else to ask.
    Load,
    /// The same after a change of model, as part of that step.
    Follow,
    /// To see whether the scenario's data came from it.
    Recognise,
    Show,
}

/// Reading a million rows takes a second, so it goes on between frames.
pub struct Job {
    work: Pin<Box<dyn Future<Output = Reading>>>,
    progress: Progress,
    purpose: Purpose,
}

/// The table that has arrived, or why there is none.
fn table_of(arrival: Arrival) -> Result<Table, String> {
    let unreadable = "This is not a text file or a workbook. Save it as CSV or .xlsx, or paste its cells.";
    match arrival {
        Arrival::Sources(sources) => {
            if sources.iter().any(|source| source.text.contains('\0')) {
                return Err(unreadable.into());
            }
            values::check_size(sources.iter().map(|source| source.text.len()).sum())?;
            let sources = sources.into_iter().map(Source::unlisted).collect::<Result<_, _>>()?;
            Table::new(sources).ok_or("There are no data in it.".into())
        }
        Arrival::TooLarge => Err("It holds more than the limit of 20 MB.".into()),
        Arrival::TooSlow => {
            Err("This workbook takes too long to open. Save its sheet as CSV, or paste its cells.".into())
        }
        Arrival::Unreadable => Err(unreadable.into()),
    }
}

impl Lens {
    /// A refusal shows beside the control for a file, or for a paste.
    pub fn load(&mut self, arrival: Arrival, is_file: bool) {
        self.interrupt();
        let definition = self.history.present.definition;
        if !definition.reads_tables() {
            self.attempt("model", None, Err("This model reads no file. Choose another model first.".into()));
            return;
        }
        let id = if is_file { FILE } else { VALUES };
        match table_of(arrival) {
            Err(message) => {
                self.attempt(id, None, Err(message));
            }
            Ok(table) if definition.values.is_some() && is_list(table.source()) => {
                if self.attempt(id, None, Ok(Action::Type(table.source().text.clone()))) {
                    self.draft = None;
                }
            }
            Ok(table) => self.start_reading(table, definition, Purpose::Load),
        }
    }

    fn start_reading(&mut self, table: Table, definition: &'static ModelDefinition, purpose: Purpose) {
        if parts::need_rest().is_err() {
            return;
        }
        let earlier = self.draft.as_ref().and_then(|draft| draft.reading.clone());
        let progress = Progress::default();
        let work = Box::pin(Reading::of(table, definition, earlier, progress.clone()));
        self.job = Some(Job { work, progress, purpose });
        self.read_on();
    }

    /// Looks for the scenario's data in the table at hand. With `follows`, it takes them from there otherwise.
    pub(in crate::app) fn consult_table(&mut self, follows: bool) {
        let present = &self.history.present;
        let Some(table) = present.table() else { return };
        let is_worth_reading = follows || !table.choices.picks.is_empty();
        if is_worth_reading && !present.uses_table() && present.definition.reads_tables() {
            let purpose = if follows { Purpose::Follow } else { Purpose::Recognise };
            self.start_reading(Table::clone(table), present.definition, purpose);
        }
    }

    /// From 0 to 1, while the user waits for a table to be read.
    pub fn reading_progress(&self) -> Option<f64> {
        self.job.as_ref().filter(|job| job.purpose != Purpose::Recognise).map(|job| job.progress.share().min(1.0))
    }

    /// Reads the next few thousand rows, or marks the next student. Returns whether there are more.
    pub fn read_on(&mut self) -> bool {
        if !parts::HAS_REST {
            return false;
        }
        let Some(job) = &mut self.job else { return self.mark_on() };
        let Some(reading) = resume(job.work.as_mut()).map(Rc::new) else { return true };
        let purpose = job.purpose;
        let present = &self.history.present;
        self.job = None;
        if let Purpose::Follow | Purpose::Recognise = purpose
            && let Some(known) = present.recognising_table(&reading)
        {
            self.history.present = known;
        } else if purpose != Purpose::Recognise {
            self.offer(reading, purpose);
        }
        false
    }

    fn offer(&mut self, reading: Rc<Reading>, purpose: Purpose) {
        let used = reduce(&self.history.present, Action::Use(reading.clone()), self.fresh_seed);
        // Choices that were used before have had their doubts answered.
        let is_settled = reading.is_clean() || reading.table.choices.picks.contains_key(reading.definition.name);
        match (used, purpose) {
            (Ok(used), Purpose::Follow) if is_settled => self.history.present = used,
            (Ok(used), Purpose::Load) if is_settled => self.take(used),
            (used, _) => self.show_in_sheet(reading, used.err().map(|error| error.message), purpose),
        }
    }

    fn show_in_sheet(&mut self, reading: Rc<Reading>, refusal: Option<String>, purpose: Purpose) {
        let mut draft = match self.draft.take() {
            Some(earlier) if purpose == Purpose::Show => earlier,
            _ => Draft::new(reading.table.clone(), reading.definition),
        };
        draft.refusal = refusal;
        draft.is_open = true;
        draft.reading = Some(reading.clone());
        match reading.outcome {
            Err(Problem::Fault(_, Some(row))) if !draft.last.contains(".cell.") => draft.show(row),
            _ if draft.top > reading.reasons.len() => draft.top = 0,
            _ => {}
        }
        self.draft = Some(draft);
    }

    /// The scenario has the data, so the sheet has done its work.
    fn take(&mut self, used: Scenario) {
        self.draft = None;
        self.commit(used);
    }

    pub(in crate::app) fn open_draft(&mut self) -> Option<&mut Draft> {
        self.draft.as_mut().filter(|draft| draft.is_open)
    }

    pub(in crate::app) fn read_draft(&mut self) {
        if let Some(draft) = self.draft.as_ref().filter(|draft| draft.fresh().is_none()) {
            self.start_reading(draft.table().clone(), draft.definition(), Purpose::Show);
        }
    }

    fn open_sheet(&mut self) {
        let present = &self.history.present;
        let definition = present.definition;
        let draft = match (self.draft.take(), present.table()) {
            (Some(draft), _) if draft.definition().name == definition.name => draft,
            (Some(of_other_model), _) => Draft::new(of_other_model.table().clone(), definition),
            (None, Some(table)) => Draft::new(Table::clone(table), definition),
            (None, None) => Draft::new(Table::headed(&definition.stock_headers()), definition),
        };
        self.draft = Some(Draft { is_open: true, ..draft });
        self.read_draft();
    }

    /// Any choices are kept for when the sheet is opened again.
    fn close_sheet(&mut self) {
        let Some(draft) = &mut self.draft else { return };
        let present = &self.history.present;
        let is_scenarios_own = present.table().is_some_and(|table| **table == *draft.table());
        let is_still_blank =
            !draft.history.can_undo() && draft.table().source().text == present.definition.stock_headers().join("\t");
        draft.is_open = false;
        self.job = None;
        if is_scenarios_own || is_still_blank {
            self.draft = None;
        }
    }

    /// Input to the data sheet, or to the button that opens it.
    pub(in crate::app) fn sheet_input(&mut self, id: &str, input: &str) {
        match (id, &mut self.draft) {
            (OPEN_SHEET, _) => self.open_sheet(),
            ("sheet.close", _) => self.close_sheet(),
            ("sheet.use" | "sheet.list", Some(draft)) => {
                let Some(reading) = draft.fresh() else { return };
                let action = if id == "sheet.use" {
                    Action::Use(reading.clone())
                } else {
                    Action::Type(draft.table().source().text.clone())
                };
                match reduce(&self.history.present, action, self.fresh_seed) {
                    Ok(used) => self.take(used),
                    Err(error) => draft.refusal = Some(error.message),
                }
            }
            ("sheet.forget", _) => {
                self.draft = None;
                self.job = None;
                self.apply(Action::ForgetTable).ok();
            }
            (_, Some(draft)) => {
                draft.input(id, input);
                self.read_draft();
            }
            _ => {}
        }
    }
}
