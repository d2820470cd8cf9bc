//! A sheet, the user's choice of its columns, and the data that they give.

use super::Sheet;
use super::column::Cells;
use super::layout::{Layout, is_number, mostly};
use crate::key::Edit;
use crate::lean::{AppendAll, Each, Listed};
use crate::model::{Column, Content, Part, Row, Spec};
use crate::text::read;
use crate::text::rule::{MOST_COUNT, Rule};
use crate::text::values::{self, Observation};
use crate::text::write::{self, count_of, quoted};

/// Choices past the four parts of a row.
const SUCCESS: usize = 4;
const FILTER: usize = 5;
/// The level that the filter keeps, or the first of two groups. The second follows.
const LEVEL: usize = 6;
const HEADER: usize = 8;

/// One choice, and the column or level chosen for it.
#[derive(Clone, Copy)]
pub struct Pick(pub usize, pub Option<usize>);

pub struct Picker {
    pub pick: Pick,
    pub label: &'static str,
    /// What it says where nothing is chosen, if that is allowed.
    pub blank: Option<&'static str>,
    pub options: Vec<String>,
}

pub struct Import {
    pub sheet: Sheet,
    layout: Layout,
    spec: &'static Spec,
    /// Columns count among the layout's, and levels among their column's.
    picks: [Option<usize>; 8],
    /// Found at each pick, since it takes a pass over the rows.
    pub pickers: Vec<Picker>,
}

type Reader<'a> = Box<dyn Fn(&str) -> Result<Option<f64>, String> + 'a>;

impl Import {
    pub fn new(sheet: Sheet, spec: &'static Spec) -> Result<Self, String> {
        let mut import = Self { layout: Layout::of(&sheet, None)?, sheet, spec, picks: [None; 8], pickers: Vec::new() };
        import.guess();
        Ok(import)
    }

    pub fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    pub fn is_one_column(&self) -> bool {
        self.layout.width == 1
    }

    pub fn is_ragged(&self) -> bool {
        self.layout.body.clone().any(|row| self.sheet.width(row) != self.layout.width)
    }

    /// The names of the columns, and their first few rows.
    pub fn preview(&self) -> Vec<Vec<String>> {
        let columns = &self.layout.columns[..self.layout.columns.len().min(30)];
        let row = |row: usize| {
            columns.iter().map(|column| self.sheet.cell(row, column.0).chars().take(16).collect()).collect()
        };
        [columns.iter().map(|column| column.1.clone()).listed()]
            .into_iter()
            .chain(self.layout.body.clone().take(3).map(row))
            .listed()
    }

    /// Goes by headers that name their part, and else takes the only column that could be meant.
    fn guess(&mut self) {
        let columns = &self.layout.columns;
        self.picks = [None; 8];
        for wanted in self.spec.columns {
            let is_named =
                |column: &(usize, String)| wanted.headers.iter().any(|header| column.1.eq_ignore_ascii_case(header));
            self.picks[wanted.part as usize] = columns.iter().position(is_named);
        }
        let takes_words = self.spec.columns[0].content == Content::Values(Observation::Binary);
        let is_usable = |&index: &usize| {
            let is_numeric = mostly(&self.sheet, self.layout.body.clone(), columns[index].0, &is_number);
            let has_two_words = || {
                self.cells(index)
                    .levels()
                    .is_some_and(|it| it.len() <= 2 || it.iter().all(|it| values::binary(it, false).is_some()))
            };
            !self.picks.contains(&Some(index)) && (columns.len() == 1 || is_numeric || (takes_words && has_two_words()))
        };
        if let ([only], None) = (&(0..columns.len()).filter(is_usable).take(2).listed()[..], self.picks[0]) {
            self.picks[0] = Some(*only);
        }
        self.pickers = self.find_pickers();
    }

    pub fn set_model(&mut self, spec: &'static Spec) {
        (self.spec, self.picks) = (spec, [None; 8]);
        self.pickers = self.find_pickers();
    }

    pub fn pick(&mut self, Pick(choice, chosen): Pick) -> Result<(), String> {
        if choice == HEADER {
            self.layout = Layout::of(&self.sheet, Some(chosen == Some(0)))?;
            self.guess();
            return Ok(());
        }
        self.picks[choice] = chosen;
        match choice {
            0 => self.picks[SUCCESS] = None,
            FILTER | 3 => self.picks[LEVEL..].fill(None),
            _ => {}
        }
        self.pickers = self.find_pickers();
        Ok(())
    }

    fn cells(&self, index: usize) -> Cells<'_> {
        Cells { sheet: &self.sheet, rows: self.layout.body.clone(), column: self.layout.columns[index].0 }
    }

    fn levels(&self, choice: usize) -> Vec<&str> {
        self.picks[choice].and_then(|index| self.cells(index).levels()).unwrap_or_default()
    }

    fn compares_groups(&self) -> bool {
        self.spec.columns.iter().any(|column| column.content == Content::TwoGroups)
    }

    /// Whether each row is one trial, rather than a count of successes.
    fn is_binary(&self) -> bool {
        self.spec.columns[0].content == Content::Values(Observation::Binary)
            && self.picks[Part::Size as usize].is_none()
    }

    fn find_pickers(&self) -> Vec<Picker> {
        let names: Vec<String> = self.layout.columns.iter().map(|column| column.1.clone()).listed();
        let picker = |choice: usize, label, blank, options: &[String]| Picker {
            pick: Pick(choice, self.picks[choice]),
            label,
            blank,
            options: options.to_vec(),
        };
        let levels = |choice| self.levels(choice).into_iter().map(|level| level.chars().take(40).collect()).listed();
        let mut pickers = Vec::new();
        for column in self.spec.columns.iter().filter(|column| names.len() > 1 || column.required) {
            pickers.push(picker(
                column.part as usize,
                column.label,
                Some(if column.required { "Choose…" } else { "None" }),
                &names,
            ));
            if column.part == Part::Value && self.is_binary() && !levels(0).is_empty() {
                let is_plain = self.levels(0).iter().all(|level| values::binary(level, false).is_some());
                pickers.push(picker(
                    SUCCESS,
                    "Success is",
                    Some(if is_plain { "1, yes, true or H" } else { "Choose…" }),
                    &levels(0),
                ));
            }
        }
        if self.compares_groups() && !levels(3).is_empty() {
            let group = |side: usize, label| Picker {
                pick: Pick(LEVEL + side, self.picks[LEVEL + side].or(Some(side))),
                ..picker(LEVEL, label, None, &levels(3))
            };
            pickers.append_all([group(0, "Group 1"), group(1, "Group 2")]);
        } else if !self.compares_groups() && names.len() > 1 {
            pickers.push(picker(FILTER, "Group", Some("None"), &names));
            pickers
                .append_all(self.picks[FILTER].map(|_| picker(LEVEL, "Keep only", Some("Choose…"), &levels(FILTER))));
        }
        let header = Pick(HEADER, Some(usize::from(!self.has_header())));
        pickers.push(Picker {
            pick: header,
            label: "First row",
            blank: None,
            options: vec!["Names".into(), "Data".into()],
        });
        pickers
    }

    /// Reads a cell. `None` is a row of a group that was not chosen.
    fn reader(&self, column: &Column, index: usize) -> Result<Reader<'_>, String> {
        let cells = self.cells(index);
        let rule = match column.content {
            Content::TwoGroups => {
                let levels = cells
                    .levels()
                    .filter(|levels| levels.len() > 1)
                    .ok_or("The column of groups must hold from 2 to 30 different values.")?;
                let chosen = [0, 1].each(|side| levels[self.picks[LEVEL + side].unwrap_or(side)]);
                return Ok(Box::new(move |cell| {
                    Ok(chosen.iter().position(|level| level.eq_ignore_ascii_case(cell)).map(|side| side as f64))
                }));
            }
            Content::Values(Observation::Binary) if self.is_binary() => {
                let levels = cells.levels().unwrap_or_default();
                let (success, t_is_true) = (
                    self.picks[SUCCESS].map(|level| levels[level]),
                    levels.iter().any(|level| level.eq_ignore_ascii_case("f")),
                );
                return Ok(Box::new(move |cell| match success {
                    Some(success) => Ok(Some(f64::from(success.eq_ignore_ascii_case(cell)))),
                    None => values::binary(cell, t_is_true)
                        .or_else(|| values::binary(&cell.replace(',', "."), false))
                        .map(Some)
                        .ok_or_else(|| {
                            format!(
                                "{} is not 1 or 0, yes or no. Choose what counts as a success, or a column of trials.",
                                quoted(cell)
                            )
                        }),
                }));
            }
            Content::Values(Observation::Binary) => Rule::COUNT,
            Content::Values(Observation::Number(rule)) => rule,
        };
        let decimal_commas = cells.has_decimal_commas(rule.whole)?;
        Ok(Box::new(move |cell| rule.check("Each value", read::in_column(cell, decimal_commas)?).map(Some)))
    }

    /// The rows, and the counts of those with a missing value and of those in other groups.
    fn rows(&self) -> Result<(Vec<Row>, [usize; 2]), String> {
        let (sheet, body) = (&self.sheet, self.layout.body.clone());
        let mut readers = Vec::new();
        for column in self.spec.columns {
            if let Some(index) = self.picks[column.part as usize] {
                readers.push((column.part as usize, &self.layout.columns[index], self.reader(column, index)?));
            }
        }
        let filter = self.picks[FILTER]
            .zip(self.picks[LEVEL])
            .map(|(index, level)| (self.layout.columns[index].0, self.levels(FILTER)[level]));
        let (mut rows, mut skipped) = (Vec::with_capacity(body.len().min(1_000_001)), [0; 2]);
        'rows: for row in body {
            let (line, width) = (sheet.line(row), self.layout.width);
            // Between spaces, a cell that is left out moves all the rest along.
            if (sheet.width(row) > width && sheet.used_width(row) > width)
                || (sheet.width(row) < width && sheet.delimiter == b' ')
            {
                return Err(format!("Line {line} has {} cells, where the others have {width}.", sheet.width(row)));
            }
            if filter.is_some_and(|(column, level)| !sheet.cell(row, column).eq_ignore_ascii_case(level)) {
                skipped[1] += 1;
                continue;
            }
            let mut parts: Row = [0.0, 1.0, 1.0, 0.0];
            for (part, (column, name), read) in &readers {
                let cell = sheet.cell(row, *column);
                let value = if values::is_missing(cell) {
                    None
                } else {
                    read(cell).map_err(|cause| format!("Line {line}, {}: {cause}", quoted(name)))?
                };
                let Some(value) = value else {
                    skipped[usize::from(!values::is_missing(cell))] += 1;
                    continue 'rows;
                };
                parts[*part] = value;
            }
            if self.spec.part_of_whole.is_some() && parts[0] > parts[1] {
                return Err(format!("Line {line} has more successes than trials."));
            }
            rows.push(parts);
            values::check_count(rows.len())?;
        }
        Ok((rows, skipped))
    }

    /// The edits that the chosen columns make, with a report of what was used and skipped.
    pub fn read(&self) -> Result<(Vec<Edit>, String), String> {
        let layout = &self.layout;
        let unchosen = self
            .pickers
            .iter()
            .find(|picker| picker.blank == Some("Choose…") && picker.pick.1.is_none() && picker.pick.0 != SUCCESS);
        if let Some(picker) = unchosen {
            return Ok((
                Vec::new(),
                format!(
                    "Found {}. Choose “{}” below.",
                    count_of(layout.body.len() as f64, "row", "rows"),
                    picker.label
                ),
            ));
        }
        let (rows, [missing, others]) = self.rows()?;
        if rows.is_empty() {
            return Err("No row has a value in every chosen column.".into());
        }
        let edits = match self.spec.values_key().filter(|_| self.picks[Part::Size as usize].is_none()) {
            Some(key) if rows.iter().map(|row| row[2]).sum::<f64>() <= 1e6 || (self.spec.gather)(&[]).is_empty() => {
                values::check_count(rows.iter().map(|row| row[2]).sum::<f64>().min(MOST_COUNT) as usize)?;
                vec![key.set(rows.iter().flat_map(|row| std::iter::repeat_n(row[0], row[2] as usize)).listed())]
            }
            _ => (self.spec.gather)(&rows),
        };
        let first_line = self.sheet.line(layout.body.start);
        let titles = layout.header.unwrap_or(layout.body.start);
        let blanks = self.sheet.blanks.iter().filter(|&&line| line > first_line).count();
        let skipped = [
            (missing, "with a missing value"),
            (others, "of other groups"),
            (blanks, "blank"),
            (self.sheet.comments, "of comment"),
            (titles, "of title"),
            (layout.has_total.into(), "of totals"),
        ];
        let skipped: Vec<String> = skipped
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, why)| format!("{} {why}", write::given(*count as f64)))
            .listed();
        let name = self.picks[0]
            .filter(|_| self.has_header())
            .map_or(String::new(), |index| format!(" of {}", quoted(&layout.columns[index].1)));
        let skipped = if skipped.is_empty() { "none".into() } else { write::listing(&skipped, "and") };
        Ok((edits, format!("Used {}{name}. Skipped {skipped}.", count_of(rows.len() as f64, "row", "rows"))))
    }
}
