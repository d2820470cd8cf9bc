//! Summing typed columns up, for a model whose data are summaries or a list of values.

use super::column::{folded, is_number};
use super::frame::{Cells, Typed, Wanted, shortened};
use super::{Loaded, Picks, Problem, Reason, sift};
use crate::key::{Edit, Value};
use crate::model::{Column as Role, Content, ModelDefinition, Part, Row};
use crate::progress::Progress;
use crate::text::rule::Rule;
use crate::text::values::{self, Observation, is_missing};
use crate::text::write::{count_of, listing, quoted};

pub(super) const MOST_LEVELS: usize = 1000;
const MOST_NAMED: usize = 6;
/// A tally of more observations than this is summed up, where the model has summaries.
const MOST_UNTALLIED: f64 = 1e6;

/// A column in the part that it plays.
struct Played {
    role: &'static Role,
    index: usize,
    typed: Typed,
}

/// What a cell comes to.
#[derive(Clone)]
enum Meaning {
    Value(f64),
    LeftOut(Reason),
    Fault(String),
}

/// What a row comes to, where it has no fault.
enum RowMeaning {
    Numbers(Row),
    LeftOut(Reason),
}

enum Coding {
    Numbers(Rule),
    /// The meaning of each label.
    Labels(Vec<Meaning>),
}

impl Played {
    /// In the order of their first rows.
    fn levels(&self) -> Vec<String> {
        let column = &self.typed.column;
        let mut is_seen = vec![false; column.labels.len()];
        let mut levels = Vec::new();
        if column.labels.is_empty() || column.labels.len() > MOST_LEVELS {
            return levels;
        }
        for &value in column.values.iter().filter(|value| !value.is_nan()) {
            if !is_seen[value as usize] {
                is_seen[value as usize] = true;
                levels.push(column.cell(value));
            }
        }
        levels
    }

    fn known_levels(&self) -> Vec<String> {
        self.levels().into_iter().filter(|level| !is_missing(level)).collect()
    }

    /// The label that a choice names, whatever its case.
    fn chosen(&self, choice: &Option<String>) -> Option<&String> {
        let name = folded(&shortened(choice.as_ref()?));
        self.typed.column.labels.iter().find(|label| folded(label) == name)
    }

    fn coded(&self, meaning: impl Fn(&String) -> Meaning) -> Coding {
        let or_missing = |label: &String| if is_missing(label) { MISSING } else { meaning(label) };
        Coding::Labels(self.typed.column.labels.iter().map(or_missing).collect())
    }

    fn meaning(&self, coding: &Coding, place: usize) -> Meaning {
        if let Some(cause) = self.typed.faults.get(&place) {
            return Meaning::Fault(cause.clone());
        }
        let value = self.typed.column.values[place];
        match coding {
            _ if value.is_nan() => MISSING,
            Coding::Numbers(rule) => rule.check("Each value", value).map_or_else(Meaning::Fault, Meaning::Value),
            Coding::Labels(meanings) => meanings[value as usize].clone(),
        }
    }
}

const MISSING: Meaning = Meaning::LeftOut(Reason::Missing);

fn open<T>(message: impl Into<String>) -> Result<T, Problem> {
    Err(Problem::Open(message.into()))
}

pub(super) struct Gathering<'a> {
    cells: Cells<'a>,
    definition: &'static ModelDefinition,
    rows: &'a [usize],
    columns: Vec<Played>,
    pub picks: Picks,
    pub doubts: Vec<String>,
}

impl<'a> Gathering<'a> {
    /// Reads each picked column in the type that its part calls for.
    pub async fn new(
        cells: Cells<'a>,
        definition: &'static ModelDefinition,
        mut picks: Picks,
        rows: &'a [usize],
        progress: &Progress,
    ) -> Self {
        let mut columns = Vec::new();
        let mut doubts = Vec::new();
        for role in definition.columns {
            let Some(index) = picks.column(role.part) else { continue };
            let wanted = match role.content {
                Content::TwoGroups | Content::Categories => Wanted::Labels,
                Content::Values(Observation::Binary) if picks.is_binary(definition) => Wanted::Labels,
                content if content.is_whole() => Wanted::Counts,
                _ => Wanted::Numbers,
            };
            let mut played = Played { role, index, typed: cells.column(index, rows, wanted, progress).await };
            doubts.append(&mut played.typed.doubts);
            match role.content {
                Content::TwoGroups => picks.order_groups(&played.known_levels()),
                Content::Values(Observation::Binary) => picks.find_success(&played.known_levels()),
                _ => {}
            }
            columns.push(played);
        }
        Self { cells, definition, rows, columns, picks, doubts }
    }

    /// The labels to choose a success or groups among, by column.
    pub fn levels(&self) -> impl Iterator<Item = (usize, Vec<String>)> {
        self.columns.iter().map(|played| (played.index, played.levels())).filter(|(_, levels)| !levels.is_empty())
    }

    fn two_groups(&self, played: &Played, doubts: &mut Vec<String>) -> Result<Coding, Problem> {
        let [Some(first), Some(second)] = self.picks.groups.each_ref().map(|group| played.chosen(group)) else {
            return open("Choose the two groups to compare.");
        };
        let mut meanings = Vec::new();
        for label in played.typed.column.labels.iter() {
            meanings.push(if label == first || label == second {
                Meaning::Value(f64::from(label != first))
            } else if is_missing(label) {
                doubts.push(format!("{} is taken for a missing value. Is it a group?", quoted(label)));
                MISSING
            } else {
                Meaning::LeftOut(Reason::OtherGroup)
            });
        }
        Ok(Coding::Labels(meanings))
    }

    fn outcomes(&self, played: &Played, doubts: &mut Vec<String>) -> Result<Coding, Problem> {
        let levels = played.known_levels();
        if let Some(success) = played.chosen(&self.picks.success) {
            let failures = levels.iter().filter(|level| *level != success);
            let mut named: Vec<String> = failures.take(MOST_NAMED + 1).map(|level| quoted(level)).collect();
            if let Some(last) = named.get_mut(MOST_NAMED) {
                *last = "others".into();
            }
            if named.len() > 1 {
                let named = listing(&named, "and");
                doubts.push(format!("{named} all count as failures. Mend or filter out any that is not one."));
            }
            return Ok(played.coded(|label| Meaning::Value(f64::from(label == success))));
        }
        let plain = levels.iter().filter(|level| values::outcome(level, false).is_some()).count();
        if plain < levels.len().min(2) && self.cells.layout.columns[played.index].is_numeric {
            return open("Choose the column of trials or of failures, or what counts as a success.");
        } else if plain < levels.len().min(2) {
            return open("Choose what counts as a success.");
        }
        // Among 1s and 0s, anything else is a fault to be named with its line.
        let t_is_true = levels.iter().any(|level| level.eq_ignore_ascii_case("f"));
        Ok(played.coded(|label| match values::outcome(label, t_is_true) {
            Some(outcome) => Meaning::Value(outcome),
            None => Meaning::Fault(format!(
                "{} is not 1 or 0, yes or no. Choose what counts as a success, or a column of trials.",
                quoted(label)
            )),
        }))
    }

    fn coding(&self, played: &Played, doubts: &mut Vec<String>) -> Result<Coding, Problem> {
        if played.typed.column.labels.len() > MOST_LEVELS {
            let name = self.cells.name(played.index);
            let message = format!("{name} has more than {MOST_LEVELS} different values. Choose another column.");
            return Err(Problem::Fault(message, None));
        }
        match played.role.content {
            Content::TwoGroups => self.two_groups(played, doubts),
            Content::Categories => {
                let levels = played.known_levels();
                let place = |label: &String| levels.iter().position(|level| level == label);
                Ok(played.coded(|label| place(label).map_or(MISSING, |place| Meaning::Value(place as f64))))
            }
            Content::Values(Observation::Binary) if self.picks.is_binary(self.definition) => {
                self.outcomes(played, doubts)
            }
            Content::Values(Observation::Binary) => Ok(Coding::Numbers(Rule::COUNT)),
            Content::Values(Observation::Number(rule)) => Ok(Coding::Numbers(rule)),
        }
    }

    fn row(&self, codings: &[Coding], place: usize) -> Result<RowMeaning, Problem> {
        let row = self.rows[place];
        // By `Part`. A size or a frequency that has no column is 1.
        let mut parts: Row = [0.0, 1.0, 1.0, 0.0];
        // Groups come last in a definition, and the faults of a row of another group do not count.
        for (played, coding) in self.columns.iter().zip(codings).rev() {
            match played.meaning(coding, place) {
                Meaning::Value(value) => parts[played.role.part as usize] = value,
                Meaning::LeftOut(reason) => return Ok(RowMeaning::LeftOut(reason)),
                Meaning::Fault(cause) => return Err(self.cells.fault_in_cell(row, played.index, &cause)),
            }
        }
        let count = parts[Part::Value as usize];
        if self.picks.has_failures && self.picks.column(Part::Size).is_some() {
            parts[Part::Size as usize] += count;
        }
        let size = parts[Part::Size as usize];
        let line = || self.cells.grid.line(row);
        if self.definition.part_of_whole.is_some() && count > size {
            Err(Problem::Fault(format!("Line {} has more successes than trials.", line()), Some(row)))
        } else if size == 0.0 && count > 0.0 {
            Err(Problem::Fault(format!("Line {} has events in an exposure of 0.", line()), Some(row)))
        } else {
            Ok(RowMeaning::Numbers(parts))
        }
    }

    /// Marks the rows that lack a value, or are of another group.
    pub async fn load(&mut self, reasons: &mut [Option<Reason>], progress: &Progress) -> Result<Loaded, Problem> {
        let is_lacking = |role: &&Role| role.required && self.picks.column(role.part).is_none();
        if let Some(role) = self.definition.columns.iter().find(is_lacking) {
            return open(format!("Choose the column for “{}”.", role.label));
        }
        let mut doubts = Vec::new();
        let codings: Vec<Coding> =
            self.columns.iter().map(|played| self.coding(played, &mut doubts)).collect::<Result<_, _>>()?;
        self.doubts.append(&mut doubts);
        let mut rows = Vec::with_capacity(self.rows.len());
        let mut names = Vec::new();
        // Later rows are still read, so that the sheet can show which are left out.
        let mut outcome = Ok(());
        for (place, &row) in self.rows.iter().enumerate() {
            progress.at_row(place, self.rows.len()).await;
            match self.row(&codings, place) {
                Ok(RowMeaning::Numbers(parts)) => {
                    rows.push(parts);
                    names.extend(self.picks.names.map(|column| shortened(self.cells.grid.cell(row, column))));
                }
                Ok(RowMeaning::LeftOut(reason)) => reasons[row] = Some(reason),
                Err(fault) => outcome = outcome.and(Err(fault)),
            }
        }
        outcome?;
        if rows.is_empty() {
            return open("No row is left to read.");
        }
        let mut edits = self.data(&rows).map_err(|message| Problem::Fault(message, None))?;
        edits.extend(self.naming(&rows, names));
        Ok(Loaded { edits, measure: self.measure(), report: self.report(rows.len(), reasons) })
    }

    fn heading(&self, part: Part) -> String {
        shortened(self.picks.column(part).map_or("", |column| self.cells.layout.heading(self.cells.grid, column)))
    }

    /// The values one by one, where the model takes them so, and else their summaries.
    fn data(&self, rows: &[Row]) -> Result<Vec<Edit>, String> {
        values::check_count(rows.len())?;
        let summaries = || (self.definition.gather)(rows);
        let (Some(key), None) = (self.definition.values_key(), self.picks.column(Part::Size)) else {
            return Ok(summaries());
        };
        let count: f64 = rows.iter().map(|row| row[Part::Frequency as usize]).sum();
        // A tally of successes and failures has no order, and their order is all that values would add.
        let is_tally = self.picks.column(Part::Frequency).is_some()
            && (self.picks.is_binary(self.definition) || count > MOST_UNTALLIED);
        if is_tally && !summaries().is_empty() {
            return Ok(summaries());
        }
        values::check_count(count.min(1e9) as usize)?;
        let repeated =
            |row: &Row| std::iter::repeat_n(row[Part::Value as usize], row[Part::Frequency as usize] as usize);
        Ok(vec![key.set(rows.iter().flat_map(repeated).collect::<Vec<_>>())])
    }

    fn group_names(&self) -> Vec<String> {
        let groups = self.picks.groups.iter().flatten().map(|name| shortened(name));
        // "0" and "yes" name a group only beside their column's name.
        if groups.clone().all(|name| values::outcome(&name, false).is_some() || is_number(&name)) {
            groups.map(|name| format!("{} {name}", self.heading(Part::Other))).collect()
        } else {
            groups.collect()
        }
    }

    /// The names of the groups, categories or rows, and that of x.
    fn naming(&self, rows: &[Row], row_names: Vec<String>) -> Vec<Edit> {
        let names = if self.definition.compares_groups() {
            self.group_names()
        } else if self.columns[0].role.content == Content::Categories {
            let last = rows.iter().map(|row| row[Part::Value as usize] as usize).max().unwrap_or(0);
            self.columns[0].known_levels().into_iter().take(last + 1).collect()
        } else {
            row_names
        };
        let mut edits = Vec::new();
        if let Some(key) = self.definition.labels {
            edits.push(if names.is_empty() { key.unset() } else { key.set(Value::Labels(names.into())) });
        }
        if let Some(key) = self.definition.predictor {
            let name = self.heading(Part::Other);
            edits.push(if name.is_empty() || self.definition.is_stock_header(&name) {
                key.unset()
            } else {
                key.set(&*name)
            });
        }
        edits
    }

    fn measure(&self) -> String {
        let mut name = self.heading(Part::Value);
        if self.definition.is_stock_header(&name) {
            name.clear();
        }
        let unit = &self.columns[0].typed.unit;
        let success = if self.picks.is_binary(self.definition) { self.picks.success.as_ref() } else { None };
        match success {
            Some(success) if name.is_empty() => shortened(success),
            Some(success) => format!("{name} = {}", shortened(success)),
            None if name.is_empty() || name.contains(unit) => name,
            None if unit.starts_with('/') => format!("{name} {unit}"),
            None => format!("{name} in {unit}"),
        }
    }

    /// Names each column that was read, and the part of all but the first.
    fn report(&self, used: usize, reasons: &[Option<Reason>]) -> String {
        let rows = count_of(used as f64, "row", "rows");
        let left_out = sift::left_out(reasons);
        if self.heading(Part::Value).is_empty() {
            return format!("Read {rows}. {left_out}");
        }
        let name = self.cells.name(self.columns[0].index);
        let with_part = |played: &Played| {
            let part = self.picks.role(self.definition, played.index).to_lowercase();
            format!("{} as {part}", self.cells.name(played.index))
        };
        let others: Vec<String> = self.columns[1..].iter().map(with_part).collect();
        if others.is_empty() {
            format!("Read {rows} of {name}. {left_out}")
        } else {
            format!("Read {rows} of {name}, with {}. {left_out}", listing(&others, "and"))
        }
    }
}
