//! Reading the chosen columns, row by row.

use super::{FILTER, Import, LEVEL, SUCCESS};
use crate::key::{Edit, Value};
use crate::model::{Column, Content, Part, Row};
use crate::text::read;
use crate::text::rule::{MOST_COUNT, Rule};
use crate::text::values::{self, Observation};
use crate::text::write::{self, count_of, quoted};

type Reader<'a> = Box<dyn Fn(&str) -> Result<Option<f64>, String> + 'a>;

struct Rows {
    rows: Vec<Row>,
    /// Where the model names its rows, and the table does.
    names: Vec<String>,
    /// How many had a missing value, and how many were in other groups.
    skipped: [usize; 2],
}

impl Import {
    /// Reads a cell. `None` is a row of a group that was not chosen.
    fn reader(&self, column: &Column, index: usize) -> Result<Reader<'_>, String> {
        let cells = self.cells(index);
        let rule = match column.content {
            Content::TwoGroups => {
                let levels = cells
                    .levels()
                    .filter(|levels| levels.len() > 1)
                    .ok_or("The column of groups must hold from 2 to 30 different values.")?;
                let chosen = [0, 1].map(|side| levels[self.picks[LEVEL + side].unwrap_or(side)]);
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

    fn rows(&self) -> Result<Rows, String> {
        let (sheet, body) = (&self.sheet, self.layout.body.clone());
        let mut readers = Vec::new();
        for column in self.definition.columns {
            if let Some(index) = self.picks[column.part as usize] {
                readers.push((column.part as usize, &self.layout.columns[index], self.reader(column, index)?));
            }
        }
        let filter = self.picks[FILTER]
            .zip(self.picks[LEVEL])
            .map(|(index, level)| (self.layout.columns[index].0, self.levels(FILTER)[level]));
        let (mut rows, mut skipped) = (Vec::with_capacity(body.len().min(1_000_001)), [0; 2]);
        let (name_column, mut names) = (self.definition.labels.and_then(|_| self.name_column()), Vec::new());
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
            if self.definition.part_of_whole.is_some() && parts[0] > parts[1] {
                return Err(format!("Line {line} has more successes than trials."));
            }
            rows.push(parts);
            names.extend(name_column.map(|column| sheet.cell(row, column).to_owned()));
            values::check_count(rows.len())?;
        }
        Ok(Rows { rows, names, skipped })
    }

    /// The edits that the chosen columns make, with a report of what was used and skipped.
    pub fn read(&self) -> Result<(Vec<Edit>, String), String> {
        let layout = &self.layout;
        if let Some(picker) = self.unchosen() {
            return Ok((
                Vec::new(),
                format!(
                    "Found {}. Choose “{}” below.",
                    count_of(layout.body.len() as f64, "row", "rows"),
                    picker.label
                ),
            ));
        }
        let Rows { rows, names, skipped: [missing, others] } = self.rows()?;
        if rows.is_empty() {
            return Err("No row has a value in every chosen column.".into());
        }
        let mut edits = match self.definition.values_key().filter(|_| self.picks[Part::Size as usize].is_none()) {
            Some(key)
                if rows.iter().map(|row| row[2]).sum::<f64>() <= 1e6 || (self.definition.gather)(&[]).is_empty() =>
            {
                values::check_count(rows.iter().map(|row| row[2]).sum::<f64>().min(MOST_COUNT) as usize)?;
                vec![
                    key.set(
                        rows.iter().flat_map(|row| std::iter::repeat_n(row[0], row[2] as usize)).collect::<Vec<_>>(),
                    ),
                ]
            }
            _ => (self.definition.gather)(&rows),
        };
        let names = (!names.is_empty()).then(|| Value::Labels(names.into()));
        edits.extend(self.definition.labels.map(|key| Edit { key, value: names }));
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
            .collect();
        let name = self.picks[0]
            .filter(|_| self.has_header())
            .map_or(String::new(), |index| format!(" of {}", quoted(&layout.columns[index].1)));
        let skipped = if skipped.is_empty() { "none".into() } else { write::listing(&skipped, "and") };
        Ok((edits, format!("Used {}{name}. Skipped {skipped}.", count_of(rows.len() as f64, "row", "rows"))))
    }
}
