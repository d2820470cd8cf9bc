//! Reading the chosen columns, row by row.

use super::column::{Levels, Mark, Numbers, mark_in};
use super::{Grid, Layout, Loaded, Picks, Problem, Reason, Separator, Table};
use crate::key::{Edit, Value};
use crate::model::{Column, Content, ModelDefinition, Part, Row};
use crate::progress::Progress;
use crate::text::read;
use crate::text::rule::Rule;
use crate::text::values::{self, Observation, is_missing};
use crate::text::write::{self, count_of, quoted};
use std::collections::BTreeMap;

/// How many of a column's cells are searched for its decimal mark.
const MOST_SEARCHED: usize = 5000;

const MISSING_CODES: [f64; 5] = [-99.0, -999.0, -9999.0, 999.0, 9999.0];

enum Reader<'a> {
    Number(Numbers<'a>, Rule),
    /// 1 or yes. Says whether T is true, rather than tails.
    Outcome(bool),
    /// The value of each level. `None` for a group that was not chosen.
    Level(Vec<Option<f64>>),
}

pub(super) struct Rows<'a> {
    table: &'a Table,
    pub grid: Grid<'a>,
    separator: Separator,
    pub layout: &'a Layout,
    pub definition: &'static ModelDefinition,
    pub picks: Picks,
    pub reasons: Vec<Option<Reason>>,
    pub levels: BTreeMap<usize, Levels<'a>>,
    pub doubts: Vec<String>,
}

fn counts_names(definition: &ModelDefinition) -> bool {
    definition.columns.first().is_some_and(|it| it.content == Content::Categories)
}

pub(super) fn open<T>(message: impl Into<String>) -> Result<T, Problem> {
    Err(Problem::Open(message.into()))
}

impl<'a> Rows<'a> {
    /// Finds the rows that are not data, and the names in the columns where names matter.
    pub async fn new(
        table: &'a Table,
        grid: Grid<'a>,
        separator: Separator,
        layout: &'a Layout,
        definition: &'static ModelDefinition,
        mut picks: Picks,
        progress: &Progress,
    ) -> Self {
        let outcomes = picks.column(Part::Value).filter(|_| picks.is_binary(definition) || counts_names(definition));
        let groups = picks.column(Part::Other).filter(|_| definition.compares_groups());
        let filtered = table
            .choices
            .filters
            .iter()
            .map(|it| it.column)
            .filter(|&it| layout.columns.get(it).is_some_and(|it| !it.is_numeric));
        let mut levels: BTreeMap<usize, Levels> =
            outcomes.into_iter().chain(groups).chain(filtered).map(|it| (it, Levels::default())).collect();
        let mut reasons = Vec::with_capacity(grid.height());
        for row in 0..grid.height() {
            progress.at_row(row, grid.height()).await;
            reasons.push(layout.reason(grid, row));
            if reasons[row].is_none() {
                levels.retain(|&column, levels| {
                    grid.cell(row, column).is_empty() || levels.add(grid.cell(row, column)).is_some()
                });
            }
        }
        let known =
            |column: Option<usize>| column.and_then(|it| levels.get(&it)).map(Levels::known).unwrap_or_default();
        picks.complete(&known(outcomes), &known(groups));
        Self { table, grid, separator, layout, definition, picks, reasons, levels, doubts: Vec::new() }
    }

    pub fn name(&self, column: usize) -> String {
        quoted(&self.layout.columns[column].name)
    }

    fn cells(&self, column: usize, most: usize) -> impl Iterator<Item = &'a str> {
        let rows = (0..self.reasons.len()).filter(|&row| self.reasons[row].is_none());
        rows.take(most).map(move |row| self.grid.cell(row, column))
    }

    /// Goes by the column's own cells, then by the other columns, and then by custom.
    pub fn has_decimal_comma(&mut self, column: usize, is_whole: bool) -> bool {
        let certain = |cell: &str| if let Mark::Certain(is_comma) = mark_in(cell)? { Some(is_comma) } else { None };
        let known = self.table.choices.decimal_comma.or(self.table.source().is_workbook.then_some(false));
        if let Some(is_comma) = known.or_else(|| self.cells(column, MOST_SEARCHED).find_map(certain)) {
            return is_comma;
        }
        let unclear = |cell: &'a str| if let Mark::Unclear(mark) = mark_in(cell)? { Some((cell, mark)) } else { None };
        let mut others = (0..self.layout.columns.len().min(50)).filter(|&it| self.layout.columns[it].is_numeric);
        let elsewhere = others.find_map(|other| self.cells(other, 100).find_map(certain));
        let is_custom = elsewhere.unwrap_or(self.separator == Separator::Semicolon);
        let Some((cell, mark)) = self.cells(column, MOST_SEARCHED).find_map(unclear) else { return is_custom };
        // Beside 532, 1.236 is more likely to be over a thousand. A count has no decimals.
        let has_hundreds =
            self.cells(column, MOST_SEARCHED).any(|it| it.len() == 3 && it.bytes().all(|byte| byte.is_ascii_digit()));
        let is_round = self.cells(column, MOST_SEARCHED).filter_map(unclear).all(|it| it.0.ends_with("000"));
        let groups = has_hundreds || (is_whole && !is_round) || is_custom != (mark == ',');
        // Spreadsheets of every country put tabs on the clipboard.
        let is_clipboard = matches!(self.separator, Separator::Tab | Separator::None);
        let is_sure = match elsewhere {
            Some(is_comma) => groups == (is_comma != (mark == ',')),
            None => {
                (!is_clipboard && is_custom == (mark == ',') && !groups) || (is_whole && is_custom != (mark == ','))
            }
        };
        if !is_sure {
            let (as_is, other) = if groups { ("thousands", "decimals") } else { ("decimals", "thousands") };
            let value = read::in_column(cell, (mark == ',') != groups)
                .map_or(String::new(), |it| format!(", as {}", write::exact(it)));
            self.doubts.push(format!(
                "{} is read with {as_is}{value}. If it has {other}, change the decimal mark.",
                quoted(cell)
            ));
        }
        (mark == ',') != groups
    }

    fn reader(&mut self, wanted: &Column, column: usize) -> Result<Reader<'a>, Problem> {
        let too_many = || {
            Problem::Fault(
                format!("{} has more than 1000 different values. Choose another column.", self.name(column)),
                None,
            )
        };
        let rule = match wanted.content {
            Content::TwoGroups => {
                let levels = self.levels.get(&column).ok_or_else(too_many)?;
                let [Some(first), Some(second)] = self.picks.groups.each_ref().map(|it| levels.place_of(it.as_ref()?))
                else {
                    return open("Choose the two groups to compare.");
                };
                let side = |level| [first, second].iter().position(|&it| it == level).map(|side| side as f64);
                let reader = Reader::Level((0..levels.names.len()).map(side).collect());
                let third = levels
                    .names
                    .iter()
                    .enumerate()
                    .find(|it| side(it.0).is_none())
                    .filter(|_| levels.known().len() == 2);
                self.doubts
                    .extend(third.map(|it| format!("{} is taken for a missing value. Is it a group?", quoted(it.1))));
                return Ok(reader);
            }
            Content::Categories => {
                let levels = self.levels.get(&column).ok_or_else(too_many)?;
                let known = levels.known();
                return Ok(Reader::Level(
                    levels
                        .names
                        .iter()
                        .map(|name| known.iter().position(|it| it == name).map(|it| it as f64))
                        .collect(),
                ));
            }
            Content::Values(Observation::Binary) if self.picks.is_binary(self.definition) => {
                let levels = self.levels.get(&column).ok_or_else(too_many)?;
                let is_plain = |level: &&str| values::outcome(level, false).is_some();
                return match self.picks.success.as_ref().and_then(|it| levels.place_of(it)) {
                    Some(success) => {
                        Ok(Reader::Level((0..levels.names.len()).map(|it| Some(f64::from(it == success))).collect()))
                    }
                    // Among 1s and 0s, anything else is a fault to be named with its line.
                    None if levels.known().into_iter().filter(is_plain).count() >= levels.known().len().min(2) => {
                        Ok(Reader::Outcome(levels.place_of("f").is_some()))
                    }
                    None if self.layout.columns[column].is_numeric => {
                        open("Choose the column of trials or of failures, or what counts as a success.")
                    }
                    None => open("Choose what counts as a success."),
                };
            }
            Content::Values(Observation::Binary) => Rule::COUNT,
            Content::Values(Observation::Number(rule)) => rule,
        };
        Ok(Reader::Number(
            Numbers { decimal_comma: self.has_decimal_comma(column, rule.whole), unit: "", has_bare: false },
            rule,
        ))
    }

    /// `None` is a row of a group that was not chosen.
    fn value(&mut self, reader: &mut Reader<'a>, cell: &'a str, column: usize) -> Result<Option<f64>, String> {
        match reader {
            Reader::Number(numbers, rule) => rule.check("Each value", numbers.read(cell)?).map(Some),
            Reader::Level(values) => Ok(self.levels.get_mut(&column).and_then(|levels| values[levels.add(cell)?])),
            Reader::Outcome(t_is_true) => values::outcome(cell, *t_is_true).map(Some).ok_or_else(|| {
                format!(
                    "{} is not 1 or 0, yes or no. Choose what counts as a success, or a column of trials.",
                    quoted(cell)
                )
            }),
        }
    }

    /// Marks the rows that a filter leaves out. Gives the first row that is out of shape, or that a filter cannot read.
    pub async fn sift(&mut self, progress: &Progress) -> Result<Option<Problem>, Problem> {
        let (grid, width) = (self.grid, self.layout.columns.len());
        if !self.reasons.contains(&None) {
            return open("There are no rows of data yet.");
        }
        let (mut filters, mut fault) = (Vec::new(), None);
        for filter in self.table.choices.filters.iter().filter(|it| it.column < width) {
            let test = filter
                .test(self.layout.columns[filter.column].is_numeric, self.has_decimal_comma(filter.column, false));
            filters.push((filter.column, test.map_err(Problem::Open)?));
        }
        for row in 0..grid.height() {
            progress.at_row(row, grid.height()).await;
            if self.reasons[row].is_some() {
                continue;
            }
            // Between spaces, a cell that is left out moves all the rest along.
            let is_short =
                self.separator == Separator::Spaces && grid.width(row) < width && grid.choices.cells.is_empty();
            let mut tests = filters
                .iter()
                .filter(|_| !grid.choices.is_in.contains_key(&row))
                .map(|(column, test)| (*column, test(grid.cell(row, *column))));
            let cause = match is_short || (grid.width(row) > width && grid.filled(row).any(|cell| cell.0 >= width)) {
                true => Some(format!(
                    " has {}, where the others have {width}.",
                    count_of(grid.width(row) as f64, "cell", "cells")
                )),
                false => match tests.find(|it| it.1 != Ok(true)) {
                    Some((column, Err(cause))) => Some(format!(", {}: {cause}", self.name(column))),
                    left_out => {
                        self.reasons[row] = left_out.map(|_| Reason::Filter);
                        None
                    }
                },
            };
            fault = fault.or(cause.map(|cause| Problem::Fault(format!("Line {}{cause}", grid.line(row)), Some(row))));
        }
        Ok(fault)
    }

    pub async fn read(&mut self, progress: &Progress) -> Result<Loaded, Problem> {
        let (grid, definition, mut fault) = (self.grid, self.definition, self.sift(progress).await?);
        let mut readers = Vec::new();
        for wanted in definition.columns {
            match self.picks.column(wanted.part) {
                Some(column) => readers.push((wanted, column, self.reader(wanted, column)?)),
                None if wanted.required => return open(format!("Choose the column for “{}”.", wanted.label)),
                None => {}
            }
        }
        let (mut rows, mut names) = (Vec::with_capacity(grid.height().min(1_000_001)), Vec::new());
        'rows: for row in 0..grid.height() {
            progress.at_row(row, grid.height()).await;
            if self.reasons[row].is_some() {
                continue;
            }
            // Later rows are still read, so that the sheet can show which are left out.
            let mut fail = |cause: &dyn Fn() -> String| {
                if !matches!(fault, Some(Problem::Fault(_, Some(earlier))) if earlier <= row) {
                    fault = Some(Problem::Fault(format!("Line {}{}", grid.line(row), cause()), Some(row)));
                }
            };
            let mut parts: Row = [0.0, 1.0, 1.0, 0.0];
            // A row of another group is not read, so its faults do not count.
            for (wanted, column, reader) in readers.iter_mut().rev() {
                let cell = grid.cell(row, *column);
                let is_absent = cell.is_empty() || (is_missing(cell) && wanted.content != Content::TwoGroups);
                match if is_absent { Ok(None) } else { self.value(reader, cell, *column) } {
                    Ok(Some(value)) => {
                        parts[wanted.part as usize] = value;
                        continue;
                    }
                    Ok(None) => {
                        self.reasons[row] = Some(if is_missing(cell) { Reason::Missing } else { Reason::OtherGroup })
                    }
                    Err(cause) => fail(&|| format!(", {}: {cause}", self.name(*column))),
                }
                continue 'rows;
            }
            if self.picks.has_failures && self.picks.column(Part::Size).is_some() {
                parts[1] += parts[0];
            }
            if definition.part_of_whole.is_some() && parts[0] > parts[1] {
                fail(&|| " has more successes than trials.".into());
            }
            rows.push(parts);
            names.extend(self.picks.names.map(|column| grid.cell(row, column).chars().take(60).collect::<String>()));
            values::check_count(rows.len()).map_err(|message| Problem::Fault(message, None))?;
        }
        fault.map_or(Ok(()), Err)?;
        if rows.is_empty() {
            return open("No row is left to read.");
        }
        // Such a code stands far from every true value.
        let stands_out = |code: f64| {
            rows.iter().any(|row| row[0] == code)
                && rows
                    .iter()
                    .all(|row| row[0] == code || row[0].abs() < code.abs() / 2.0 || (code < 0.0 && row[0] >= 0.0))
        };
        let code = MISSING_CODES.into_iter().find(|&code| rows.len() > 2 && stands_out(code));
        self.doubts.extend(code.map(|code| {
            format!("{} is read as a value. If it stands for a missing one, filter it out.", write::exact(code))
        }));
        let unit = if let Reader::Number(numbers, _) = &readers[0].2 { numbers.unit } else { "" };
        let edits = self.edits(&rows, names).map_err(|message| Problem::Fault(message, None))?;
        Ok(Loaded { edits, measure: self.measure(unit), report: self.report(rows.len()) })
    }

    fn heading(&self, part: Part) -> String {
        self.picks.column(part).map_or("", |column| self.layout.heading(self.grid, column)).chars().take(60).collect()
    }

    fn edits(&self, rows: &[Row], names: Vec<String>) -> Result<Vec<Edit>, String> {
        let (definition, count) = (self.definition, rows.iter().map(|row| row[Part::Frequency as usize]).sum::<f64>());
        // A tally of successes and failures has no order, and their order is all that values would add.
        let is_tally =
            self.picks.column(Part::Frequency).is_some() && (self.picks.is_binary(definition) || count > 1e6);
        let gathered = (definition.gather)(
            if definition.values.is_none() || is_tally || self.picks.column(Part::Size).is_some() { rows } else { &[] },
        );
        let mut edits =
            match definition.values_key().filter(|_| self.picks.column(Part::Size).is_none()) {
                Some(key) if !is_tally || gathered.is_empty() => {
                    values::check_count(count.min(1e9) as usize)?;
                    vec![key.set(
                        rows.iter().flat_map(|row| std::iter::repeat_n(row[0], row[2] as usize)).collect::<Vec<_>>(),
                    )]
                }
                _ => gathered,
            };
        let groups = self.picks.groups.iter().flatten().map(|name| name.chars().take(60).collect::<String>());
        // "0" and "yes" name a group only beside their column's name.
        let is_bare =
            groups.clone().all(|name| values::outcome(&name, false).is_some() || super::column::is_number(&name));
        let named = |name: String| match is_bare {
            true => format!("{} {name}", self.heading(Part::Other)),
            false => name,
        };
        let counted =
            self.picks.column(Part::Value).and_then(|it| self.levels.get(&it)).filter(|_| counts_names(definition));
        let last = rows.iter().fold(0, |most, row| most.max(row[0] as usize));
        let names = counted.map_or(names, |levels| {
            levels.known().into_iter().take(last + 1).map(|it| it.chars().take(60).collect()).collect()
        });
        let names = if definition.compares_groups() { groups.map(named).collect() } else { names };
        edits.extend(
            definition.labels.map(|key| Edit { key, value: (!names.is_empty()).then(|| Value::Labels(names.into())) }),
        );
        let predictor = Some(self.heading(Part::Other)).filter(|it| !it.is_empty() && !definition.is_stock_header(it));
        edits.extend(definition.predictor.map(|key| Edit { key, value: predictor.map(Value::Text) }));
        Ok(edits)
    }

    fn measure(&self, unit: &str) -> String {
        let name =
            Some(self.heading(Part::Value)).filter(|it| !self.definition.is_stock_header(it)).unwrap_or_default();
        match self.picks.success.as_ref().filter(|_| self.picks.is_binary(self.definition)) {
            Some(success) if name.is_empty() => success.chars().take(60).collect(),
            Some(success) => format!("{name} = {}", success.chars().take(60).collect::<String>()),
            None if name.is_empty() || name.contains(unit) => name,
            None if unit.starts_with('/') => format!("{name} {unit}"),
            None => format!("{name} in {unit}"),
        }
    }

    pub fn report(&self, used: usize) -> String {
        let mut counts = BTreeMap::new();
        self.reasons
            .iter()
            .flatten()
            .filter(|&&it| it != Reason::Header)
            .for_each(|it| *counts.entry(it).or_insert(0.0) += 1.0);
        let left_out: Vec<String> =
            counts.iter().map(|(why, &count)| format!("{} {}", write::given(count), why.words()[1])).collect();
        let name = Some(self.heading(Part::Value))
            .filter(|it| !it.is_empty())
            .map_or(String::new(), |it| format!(" of {}", quoted(&it)));
        let left_out = if left_out.is_empty() { "none".into() } else { write::listing(&left_out, "and") };
        format!("Read {}{name}. Left out {left_out}.", count_of(used as f64, "row", "rows"))
    }
}
