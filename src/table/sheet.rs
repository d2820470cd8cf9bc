//! Text cut into rows and cells.

use crate::text::read;
use csv_core::{ReadFieldResult, ReaderBuilder};

/// No file has this between its cells, so it leaves each line whole.
const ONE_COLUMN: u8 = 0x1f;
const MOST_COLUMNS: usize = 1000;

pub struct Sheet {
    /// Every cell, one after another.
    text: String,
    cell_ends: Vec<u32>,
    /// For each row that is neither blank nor a comment: its first cell, and its line.
    rows: Vec<(u32, u32)>,
    pub delimiter: u8,
    pub comments: usize,
    /// The lines of the rows whose cells are all empty.
    pub blanks: Vec<u32>,
}

/// A spreadsheet's error values, such as #N/A and #DIV/0!, start like comments but are cells.
fn is_comment(line: &str) -> bool {
    let first = line.trim_start().split([',', ';', '\t']).next().unwrap_or("");
    first.starts_with('#') && (first.contains(' ') || !first.ends_with(['!', '?', 'A']))
}

fn unquoted(line: &str) -> impl Iterator<Item = &str> {
    line.split('"').step_by(2)
}

/// `comma_is_decimal` settles lines like 3,5 that have no header to tell by. `None` refuses them.
fn delimiter(text: &str, comma_is_decimal: Option<bool>) -> Result<u8, String> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty() && !is_comment(line)).take(300).collect();
    // Titles come first, so the later lines are the surer guide.
    let body = &lines[lines.len() / 2..];
    let mostly = |test: &dyn Fn(&str) -> bool| 2 * body.iter().filter(|line| test(line)).count() > body.len();
    let has = |mark: char| {
        mostly(&|line| unquoted(if mark == ' ' { line.trim() } else { line }).any(|part| part.contains(mark)))
    };
    if let Some(mark) = ['\t', ';'].into_iter().find(|&mark| has(mark)) {
        return Ok(mark as u8);
    }
    let is_number = |cell: &str| read::in_column(cell, true).is_ok();
    let is_spaced = mostly(&|line| {
        line.split_whitespace().nth(1).is_some() && !line.contains(", ") && line.split_whitespace().any(is_number)
    });
    if has(',') && !is_spaced {
        if !mostly(&is_number) {
            return Ok(b',');
        }
        // A header, or any other line, without a comma shows that there is just one column.
        let header = lines.iter().rfind(|line| !line.split(',').any(is_number));
        let is_one = header.is_some_and(|line| !line.contains(','))
            || lines.iter().any(|line| !line.contains(',') && is_number(line));
        let example = crate::text::write::quoted(body[0].trim());
        let unclear =
            || format!("{example} could be one number with a decimal comma, or two columns. Add a header line.");
        let is_one = is_one || (header.is_none() && comma_is_decimal.ok_or_else(unclear)?);
        return Ok(if is_one { ONE_COLUMN } else { b',' });
    }
    Ok(if has(' ') && mostly(&|line| !is_number(line)) { b' ' } else { ONE_COLUMN })
}

impl Sheet {
    pub fn parse(text: &str, comma_is_decimal: Option<bool>) -> Result<Self, String> {
        if text.starts_with("PK\u{3}") || text.contains('\0') {
            return Err("This is a workbook or another binary file. Paste the column, or save it as CSV.".into());
        }
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") + "\n";
        let delimiter = delimiter(&text, comma_is_decimal)?;
        if delimiter == b' ' {
            text = text.replace('\t', " ");
        }
        let mut sheet = Self {
            text: String::with_capacity(text.len()),
            cell_ends: vec![0],
            rows: Vec::new(),
            delimiter,
            comments: 0,
            blanks: Vec::new(),
        };
        let (mut reader, mut cell) = (ReaderBuilder::new().delimiter(delimiter).build(), vec![0; text.len()]);
        let (mut rest, mut line) = (text.as_str(), 1);
        while let Some((first, after)) = rest.split_once('\n') {
            let (start, before) = (sheet.cell_ends.len(), rest);
            if is_comment(first) || first.is_empty() {
                sheet.comments += usize::from(!first.is_empty());
                rest = after;
            } else {
                loop {
                    let (result, taken, written) = reader.read_field(rest.as_bytes(), &mut cell);
                    let ReadFieldResult::Field { record_end } = result else {
                        return Err(format!("Line {line}: a quotation mark is never closed."));
                    };
                    // A run of spaces is one gap.
                    if delimiter != b' ' || taken > 1 {
                        sheet.text += String::from_utf8_lossy(&cell[..written]).trim();
                        sheet.cell_ends.push(sheet.text.len() as u32);
                    }
                    rest = &rest[taken..];
                    if sheet.cell_ends.len() - start > MOST_COLUMNS {
                        return Err(format!("Line {line} has more columns than the limit of 1000."));
                    } else if record_end {
                        break;
                    }
                }
            }
            if sheet.cell_ends[start - 1] as usize != sheet.text.len() {
                sheet.rows.push((start as u32 - 1, line));
            } else {
                sheet.cell_ends.truncate(start);
                sheet.blanks.extend((!is_comment(first) && !rest.is_empty()).then_some(line));
            }
            line += before[..before.len() - rest.len()].matches('\n').count() as u32;
        }
        Ok(sheet)
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows.get(row + 1).map_or(self.cell_ends.len() - 1, |next| next.0 as usize) - self.rows[row].0 as usize
    }

    /// The width less any empty cells at the end.
    pub fn used_width(&self, row: usize) -> usize {
        (0..self.width(row)).rfind(|&column| !self.cell(row, column).is_empty()).map_or(0, |last| last + 1)
    }

    pub fn line(&self, row: usize) -> u32 {
        self.rows[row].1
    }

    /// Empty past the end of the row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let index = self.rows[row].0 as usize + column;
        if column < self.width(row) {
            &self.text[self.cell_ends[index] as usize..self.cell_ends[index + 1] as usize]
        } else {
            ""
        }
    }
}
