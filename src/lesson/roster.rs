//! A course's roster or gradebook, as Canvas or Moodle exports it, given back with the marks filled in.

use super::{code, intake, normal_id};
use crate::export::text_cell;
use crate::figure::Table;
use crate::text::{read, write};
use std::collections::{BTreeMap, BTreeSet};

const MOST_ROWS: usize = 20_000;
const WORDS_OF_IDS: [&str; 8] = ["id", "email", "mail", "username", "login", "number", "userid", "idnumber"];
const POINTS_POSSIBLE: &str = "Points Possible";

/// One student's work.
pub struct Entry {
    /// The ID or name in their code.
    pub id: String,
    /// Those that the form recorded.
    pub addresses: Vec<String>,
    /// Whether someone at another address gave the same ID, and so had the same numbers.
    pub shares_id: bool,
    /// Of the lesson's points. `None` while an answer waits for the instructor.
    pub share: Option<f64>,
}

impl Entry {
    fn who(&self) -> String {
        let ids = std::iter::once(&self.id).chain(&self.addresses).filter(|id| !id.is_empty());
        let words = ids.cloned().collect::<Vec<_>>().join(", ");
        if words.is_empty() { "No name".into() } else { words }
    }
}

/// The rows in which each ID stands.
type RowsById = BTreeMap<String, BTreeSet<usize>>;

pub struct Roster {
    pub headers: Vec<String>,
    /// Each as long as the headers.
    rows: Vec<Vec<String>>,
    /// `None` to look in every column of IDs.
    pub id_column: Option<usize>,
    /// `None` for a new one.
    pub mark_column: Option<usize>,
    /// What full marks are written as.
    pub out_of: f64,
}

pub struct Filled {
    pub csv: String,
    pub sentence: String,
    /// Everyone who got no mark, and why.
    pub left: Table,
}

/// Canvas has "Title (123)", and Moodle "Assignment: Title (Real)".
fn is_titled(header: &str, title: &str) -> bool {
    let name = header.rsplit_once(" (").map_or(header, |(name, _)| name).to_lowercase();
    let title = title.to_lowercase();
    name == title || name.ends_with(&format!(": {title}"))
}

/// Numbers, and the dash that Moodle has for no mark, go back as they came.
fn cell(text: &str) -> String {
    if text.is_empty() || text == "-" || text.parse::<f64>().is_ok() { text.into() } else { text_cell(text) }
}

impl Roster {
    /// `None` where the text has codes in it, or is no table with a column of IDs.
    pub fn read(text: &str, title: &str, points: f64) -> Option<Self> {
        if !code::find_all(text).is_empty() {
            return None;
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut rows = intake::cells(&text, intake::separator_of(text.lines().next()?)?)?;
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        if !(2..=MOST_ROWS).contains(&rows.len()) {
            return None;
        }
        let headers = rows.remove(0);
        rows.iter_mut().for_each(|row| row.resize(headers.len(), String::new()));
        let mut roster = Self { headers, rows, id_column: None, mark_column: None, out_of: points };
        let own = (0..roster.headers.len()).find(|&column| is_titled(&roster.headers[column], title));
        roster.choose_mark_column(own, points);
        (!roster.id_columns().is_empty()).then_some(roster)
    }

    fn place(&self, header: &str) -> Option<usize> {
        self.headers.iter().position(|own| own == header)
    }

    /// The last of Canvas's own columns, where the table is from there.
    fn canvas_section(&self) -> Option<usize> {
        self.place("Student").and(self.place("ID")).and(self.place("Section"))
    }

    pub fn id_columns(&self) -> Vec<usize> {
        let is_of_ids = |&column: &usize| {
            let header = self.headers[column].to_lowercase();
            let mut words = header.split(|letter: char| !letter.is_alphabetic());
            let is_named_so = !header.ends_with(')') && words.any(|word| WORDS_OF_IDS.contains(&word));
            is_named_so || self.rows.iter().any(|row| row[column].contains('@'))
        };
        (0..self.headers.len()).filter(is_of_ids).collect()
    }

    /// Those of assignments, and any that is empty.
    pub fn mark_columns(&self) -> Vec<usize> {
        let ids = self.id_columns();
        let is_for_marks = |&column: &usize| {
            let is_empty = self.canvas_section().is_none() && self.rows.iter().all(|row| row[column].is_empty());
            let is_marks = self.headers[column].ends_with(')') || is_empty || self.mark_column == Some(column);
            is_marks && !ids.contains(&column)
        };
        (0..self.headers.len()).filter(is_for_marks).collect()
    }

    /// An assignment that Canvas already has keeps its points.
    pub fn choose_mark_column(&mut self, column: Option<usize>, points: f64) {
        self.mark_column = column.filter(|&column| column < self.headers.len());
        let row = self.rows.iter().find(|row| row[0] == POINTS_POSSIBLE);
        let stated =
            row.zip(self.mark_column).and_then(|(row, column)| read::plain(&row[column].replace(',', ".")).ok());
        self.out_of = stated.filter(|&points| points > 0.0).unwrap_or(points);
    }

    /// Canvas also has rows of settings, which have no ID, and a test student.
    fn is_student(&self, row: &[String]) -> bool {
        match self.canvas_section().and(self.place("ID")) {
            Some(id) => !row[id].is_empty() && row[0] != "Student, Test",
            None => true,
        }
    }

    fn rows_by_id(&self, columns: &[usize]) -> RowsById {
        let mut rows = RowsById::new();
        for (place, row) in self.rows.iter().enumerate().filter(|(_, row)| self.is_student(row)) {
            for id in columns.iter().map(|&column| normal_id(&row[column])).filter(|id| !id.is_empty()) {
                rows.entry(id).or_default().insert(place);
            }
        }
        rows
    }

    fn who(&self, row: usize) -> String {
        let cells = self.rows[row].iter().filter(|cell| !cell.is_empty()).take(3);
        cells.cloned().collect::<Vec<_>>().join(", ")
    }

    fn mark(&self, share: f64) -> String {
        write::exact(write::round_to(share * self.out_of, 0.01))
    }

    /// Canvas gets its own columns and this one, so that an old export cannot undo other marks.
    fn csv(&self, title: &str, marks: &BTreeMap<usize, f64>) -> String {
        let last = self.canvas_section().unwrap_or(self.headers.len());
        let kept: Vec<usize> =
            (0..self.headers.len()).filter(|&column| column <= last || self.mark_column == Some(column)).collect();
        let line = |row: &[String], mark: Option<String>| {
            let own = |&column: &usize| {
                cell(mark.as_ref().filter(|_| self.mark_column == Some(column)).unwrap_or(&row[column]))
            };
            let mut cells: Vec<String> = kept.iter().map(own).collect();
            cells.extend(self.mark_column.is_none().then(|| cell(&mark.unwrap_or_default())));
            cells.join(",") + "\r\n"
        };
        let mut csv = line(&self.headers, self.mark_column.is_none().then(|| title.into()));
        if self.canvas_section().is_some() && self.rows.iter().all(|row| row[0] != POINTS_POSSIBLE) {
            let mut row = vec![String::new(); self.headers.len()];
            row[0] = POINTS_POSSIBLE.into();
            csv += &line(&row, Some(self.mark(1.0)));
        }
        for (place, row) in self.rows.iter().enumerate() {
            let share = if row[0] == POINTS_POSSIBLE { Some(1.0) } else { marks.get(&place).copied() };
            csv += &line(row, share.map(|share| self.mark(share)));
        }
        csv
    }

    /// The one row that an entry's ID and addresses point to, or why there is none.
    /// Its ID is looked for in the `chosen` columns, and its addresses in `all`.
    fn row_of(&self, entry: &Entry, chosen: &RowsById, all: &RowsById) -> Result<usize, String> {
        let rows_in = |rows: &RowsById, id: &String| rows.get(&normal_id(id)).cloned().unwrap_or_default();
        let by_address: BTreeSet<usize> = entry.addresses.iter().flat_map(|address| rows_in(all, address)).collect();
        let has_other_address = |row: usize| {
            !entry.addresses.is_empty() && by_address.is_empty() && self.rows[row].iter().any(|cell| cell.contains('@'))
        };
        match Vec::from_iter(&rows_in(chosen, &entry.id) | &by_address)[..] {
            [] => Err("Unknown: not on the roster".into()),
            [first, second, ..] => Err(format!("Could be {} or {}", self.who(first), self.who(second))),
            [_] if entry.shares_id => Err("Shared: another student gave the same ID".into()),
            [row] if self.id_column.is_none() && has_other_address(row) => Err(format!(
                "Doubtful: the ID is that of {}, but the address is not. To trust the ID, choose its column above",
                self.who(row)
            )),
            [row] => Ok(row),
        }
    }

    /// What the column of marks already says in a row.
    fn earlier_mark(&self, row: usize) -> Option<&str> {
        Some(self.rows[row][self.mark_column?].as_str()).filter(|cell| !["", "-"].contains(cell))
    }

    /// A mark goes into a row only where no other mark claims it.
    pub fn filled(&self, title: &str, entries: &[Entry]) -> Filled {
        let all = self.rows_by_id(&self.id_columns());
        let chosen = self.id_column.map_or_else(|| all.clone(), |column| self.rows_by_id(&[column]));
        let mut left = Table::plain("Without a mark", &["Who", "Why"]);
        let mut claims: BTreeMap<usize, Vec<Option<f64>>> = BTreeMap::new();
        let in_words = |share: Option<f64>| share.map_or("not marked yet".into(), |share| self.mark(share));
        for entry in entries {
            match self.row_of(entry, &chosen, &all) {
                Ok(row) => claims.entry(row).or_default().push(entry.share),
                Err(why) => left.row(&entry.who(), &[format!("{why}. Mark: {}", in_words(entry.share))]),
            }
        }
        let mut replaced = 0;
        let mut marks = BTreeMap::new();
        let students: Vec<usize> = (0..self.rows.len()).filter(|&row| self.is_student(&self.rows[row])).collect();
        for &row in &students {
            let why = match claims.get(&row).map_or(&[][..], Vec::as_slice) {
                [] => "Missing: no code is clearly theirs".to_owned(),
                &[Some(share)] => match self.earlier_mark(row).map(|cell| (cell, read::plain(&cell.replace(',', "."))))
                {
                    // Such as Canvas's EX, for excused.
                    Some((word, Err(_))) => format!("Kept as {}. Mark: {}", write::quoted(word), self.mark(share)),
                    earlier => {
                        let differs =
                            |(_, number): (_, Result<f64, _>)| number.map(write::exact) != Ok(self.mark(share));
                        replaced += usize::from(earlier.is_some_and(differs));
                        marks.insert(row, share);
                        continue;
                    }
                },
                [None] => "An answer waits for your mark".to_owned(),
                several => format!(
                    "There twice. Marks: {}",
                    write::listing(&Vec::from_iter(several.iter().copied().map(in_words)), "and")
                ),
            };
            left.row(&self.who(row), &[why]);
        }
        let site = if self.canvas_section().is_some() { "Canvas gradebook" } else { "roster" };
        let all = write::count_of(students.len() as f64, "student", "students");
        let mut sentence =
            format!("Marks out of {} are filled in for {} of the {site}’s {all}.", self.mark(1.0), marks.len());
        if replaced > 0 {
            sentence +=
                &format!(" {} replaced.", write::count_of(replaced as f64, "earlier mark is", "earlier marks are"));
        }
        Filled { csv: self.csv(title, &marks), sentence, left }
    }
}
