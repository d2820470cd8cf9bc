//! A class's marks, as tables and as a CSV file.

use super::class::Student;
use super::roster::Entry;
use super::{Answer, Asked, Class, Kind, Lesson, Solutions, Verdict, normal_id};
use crate::export::text_cell;
use crate::figure::Table;
use crate::text::write;
use std::collections::{BTreeMap, BTreeSet};

const NOT_MARKED: &str = "Cannot be marked";
const TO_MARK: &str = "Yours to mark";

/// Drops each of these columns that has nothing in it.
fn trimmed(mut table: Table, optional: &[&str]) -> Table {
    for column in (0..table.columns.len()).rev() {
        let is_empty = table.rows.iter().all(|row| ["0", "–"].contains(&&*row[column]));
        if is_empty && optional.contains(&&*table.columns[column].0) {
            table.columns.remove(column);
            table.rows.iter_mut().for_each(|row| drop(row.remove(column)));
        }
    }
    table
}

impl Student {
    /// The pages on which either answer is to another form of the question.
    fn outdated_pages(&self, lesson: &Lesson, solutions: &Solutions) -> Vec<String> {
        let is_outdated = |verdict: &Verdict| matches!(verdict, Verdict::Outdated(_));
        let grades = self.grades(lesson, solutions).0.iter();
        grades
            .filter(|(_, grade)| is_outdated(&grade.first) || is_outdated(&grade.latest))
            .map(|(&page, _)| lesson.label(page))
            .collect()
    }

    fn right_at_first(&self, lesson: &Lesson, solutions: &Solutions) -> usize {
        self.grades(lesson, solutions).0.values().filter(|grade| grade.first == Verdict::Right).count()
    }
}

impl Class {
    pub fn has_unmarked(&self, lesson: &Lesson, solutions: &Solutions) -> bool {
        self.students.iter().any(|student| !student.outdated_pages(lesson, solutions).is_empty())
    }

    /// A row for each question.
    pub fn overview(&self, lesson: &Lesson, solutions: &Solutions) -> Table {
        let mut table = Table::plain("Questions", &["Page", "Answered", TO_MARK, NOT_MARKED]);
        for asked in lesson.questions() {
            let [first, latest] = [false, true].map(|are_latest| self.answers(lesson, solutions, asked, are_latest));
            let waits = |verdict: &&&Verdict| verdict.share(&self.marks).is_none();
            let counts = [
                latest.marked.len() + latest.unmarked,
                latest.verdicts.iter().filter(waits).count(),
                latest.unmarked.max(first.unmarked),
            ];
            table.row(&lesson.numbered_heading(asked.page), &counts.map(|count| count.to_string()));
        }
        trimmed(table, &[TO_MARK, NOT_MARKED])
    }

    /// Homework has its points, and practice the number right at the first try.
    fn result(&self, student: &Student, lesson: &Lesson, solutions: &Solutions) -> Option<f64> {
        if lesson.edition.is_homework() {
            student.grades(lesson, solutions).total(lesson, &self.marks)
        } else {
            Some(student.right_at_first(lesson, solutions) as f64)
        }
    }

    pub fn names(&self, lesson: &Lesson, solutions: &Solutions) -> Table {
        let [who, result] = if lesson.edition.is_homework() { ["ID", "Points"] } else { ["Name", "Right at first"] };
        let mut table = Table::plain("Students", &[who, "Answered", result, NOT_MARKED]);
        for line in &self.unread {
            table.row(line, &["Code not used".into(), "–".into(), "–".into()]);
        }
        for student in &self.students {
            let name =
                [student.record.name.clone(), student.beside.in_words()].into_iter().find(|name| !name.is_empty());
            let outdated = match &student.outdated_pages(lesson, solutions)[..] {
                [] => "–".into(),
                [page] => format!("Page {page}"),
                pages => format!("Pages {}", write::listing(pages, "and")),
            };
            let result = self.result(student, lesson, solutions).map_or(TO_MARK.into(), write::exact);
            table.row(
                &name.unwrap_or("No name".into()),
                &[student.record.answered(lesson).to_string(), result, outdated],
            );
        }
        trimmed(table, &[NOT_MARKED])
    }

    /// For a roster. Of a form's cells only addresses count, since its "ID" may be the number of the response.
    pub fn entries(&self, lesson: &Lesson, solutions: &Solutions) -> Vec<Entry> {
        let entry = |student: &Student| {
            let cells = student.beside.0.iter().flat_map(|(_, cell)| cell.split([',', ' ', '<', '>']));
            let addresses = cells.filter(|word| word.contains('@')).map(str::to_owned);
            let points = student.grades(lesson, solutions).total(lesson, &self.marks);
            Entry {
                id: student.record.name.clone(),
                addresses: addresses.collect(),
                shares_id: false,
                share: points.map(|points| points / lesson.points().max(1e-9)),
            }
        };
        let mut entries: Vec<Entry> = self.students.iter().map(entry).collect();
        if lesson.edition.is_homework() {
            let mut senders: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
            for entry in &entries {
                senders
                    .entry(normal_id(&entry.id))
                    .or_default()
                    .extend(entry.addresses.first().map(|it| normal_id(it)));
            }
            for entry in &mut entries {
                entry.shares_id = senders[&normal_id(&entry.id)].len() > 1;
            }
        }
        entries
    }

    /// An answer and its score, each after a comma.
    fn answer_cells(&self, asked: Asked, answer: &Answer, verdict: &Verdict) -> String {
        let given = match (answer, answer.number()) {
            (_, Some(number)) => write::exact(number),
            (Answer::Curve(text), _) => text_cell(text),
            _ => text_cell(&asked.question.in_words(answer)),
        };
        let score = match (verdict, verdict.share(&self.marks)) {
            (Verdict::Unanswered | Verdict::Given, _) | (Verdict::ByHand(_), None) => String::new(),
            (_, None) => text_cell(NOT_MARKED),
            (_, Some(share)) => write::exact((share * 1000.0).round() / 1000.0),
        };
        format!(",{given},{score}")
    }

    /// A row for each student. Each question has a first and a last answer, each with its score.
    pub fn csv(&self, lesson: &Lesson, solutions: &Solutions) -> String {
        let headers = self.headers();
        let mut csv = if lesson.edition.is_homework() { "student id" } else { "name" }.to_owned();
        for header in &headers {
            csv += &format!(",{}", if header.is_empty() { "beside the code".into() } else { text_cell(header) });
        }
        csv += if lesson.edition.is_homework() { ",answered,points" } else { ",answered,right at first" };
        for asked in lesson.questions() {
            for column in ["first", "first score", "last", "last score"] {
                csv += &format!(",page {} {column}", lesson.label(asked.page));
            }
        }
        let general = lesson.in_general();
        for student in &self.students {
            let record = &student.record;
            csv += &format!("\r\n{}", text_cell(&record.name));
            csv.extend(headers.iter().map(|header| format!(",{}", text_cell(student.beside.under(header)))));
            let result = self.result(student, lesson, solutions).map(write::exact).unwrap_or_default();
            csv += &format!(",{},{result}", record.answered(lesson));
            for asked in general.questions() {
                let Some((response, grade)) = student.graded(lesson, solutions, asked.page) else {
                    csv += ",,,,";
                    continue;
                };
                csv += &self.answer_cells(asked, &response.first, &grade.first);
                csv += &self.answer_cells(asked, response.latest(), &grade.latest);
            }
        }
        csv + "\r\n"
    }
}

impl Lesson {
    pub fn has_free_text(&self) -> bool {
        self.questions().any(|asked| asked.question.kind == Kind::Text)
    }
}
