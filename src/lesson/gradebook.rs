//! A class's marks, as tables and as a CSV file.

use super::{Answer, Asked, Class, Kind, Lesson, Record, Response, Solution, Solutions};
use crate::export::text_cell;
use crate::figure::Table;
use crate::text::write;

const NOT_MARKED: &str = "Cannot be marked";

fn is_unmarked(asked: Asked, response: &Response, answer: &Answer) -> bool {
    *answer != Answer::Shown && !asked.can_mark(response, answer)
}

/// The pages on which either of a student's answers cannot be marked.
fn unmarked_pages(record: &Record, lesson: &Lesson) -> Vec<String> {
    let has_unmarked = |&asked: &Asked| {
        record.response(asked).is_some_and(|response| {
            is_unmarked(asked, response, &response.first) || is_unmarked(asked, response, response.latest())
        })
    };
    lesson.questions().filter(has_unmarked).map(|asked| (asked.page + 1).to_string()).collect()
}

fn right_at_first(record: &Record, lesson: &Lesson, solutions: &Solutions) -> usize {
    let is_right = |&asked: &Asked| {
        let Some(response) = record.current(asked) else { return false };
        solutions.of(lesson, asked.page).is_right(asked.question, &response.first) == Some(true)
    };
    lesson.questions().filter(|asked| asked.question.kind != Kind::Guess).filter(is_right).count()
}

/// An answer and its score, each after a comma.
fn answer_cells(asked: Asked, solution: &Solution, response: &Response, answer: &Answer) -> String {
    let given = match (answer, answer.number()) {
        (_, Some(number)) => write::exact(number),
        (Answer::Curve(text), _) => text_cell(text),
        _ => text_cell(&asked.question.in_words(answer)),
    };
    if is_unmarked(asked, response, answer) {
        return format!(",{given},{}", text_cell(NOT_MARKED));
    }
    let score = solution.score(asked.question, answer).map(|score| write::exact((score * 1000.0).round() / 1000.0));
    format!(",{given},{}", score.unwrap_or_default())
}

impl Class {
    pub fn has_unmarked(&self, lesson: &Lesson) -> bool {
        self.students.iter().any(|student| !unmarked_pages(&student.record, lesson).is_empty())
    }

    /// A table whose last column is there only where some answer cannot be marked.
    fn trimmed(&self, lesson: &Lesson, mut table: Table) -> Table {
        if !self.has_unmarked(lesson) {
            table.columns.pop();
            for row in &mut table.rows {
                row.pop();
            }
        }
        table
    }

    /// A row for each question.
    pub fn overview(&self, lesson: &Lesson) -> Table {
        let mut table = Table::plain("Questions", &["Page", "Answered", NOT_MARKED]);
        for asked in lesson.questions() {
            let latest = self.answers(asked, true);
            let answered = latest.marked.len() + latest.unmarked;
            let unmarked = latest.unmarked.max(self.answers(asked, false).unmarked);
            table.row(&lesson.numbered_heading(asked.page), &[answered.to_string(), unmarked.to_string()]);
        }
        self.trimmed(lesson, table)
    }

    pub fn roster(&self, lesson: &Lesson, solutions: &Solutions) -> Table {
        let mut table = Table::plain("Students", &["Name", "Answered", "Right at first", NOT_MARKED]);
        for line in &self.unread {
            table.row(line, &["Code not used".into(), "–".into(), "–".into()]);
        }
        for student in &self.students {
            let record = &student.record;
            let name = [&*record.name, &student.beside].into_iter().find(|name| !name.is_empty());
            let unmarked = match &unmarked_pages(record, lesson)[..] {
                [] => "–".into(),
                [page] => format!("Page {page}"),
                pages => format!("Pages {}", write::listing(pages, "and")),
            };
            let right = right_at_first(record, lesson, solutions);
            table.row(name.unwrap_or("No name"), &[record.answered(lesson).to_string(), right.to_string(), unmarked]);
        }
        self.trimmed(lesson, table)
    }

    /// A row for each student. Each question has a first and a last answer, each with its score.
    pub fn csv(&self, lesson: &Lesson, solutions: &Solutions) -> String {
        let mut csv = "name,beside the code,answered,right at first".to_owned();
        for asked in lesson.questions() {
            for column in ["first", "first score", "last", "last score"] {
                csv += &format!(",page {} {column}", asked.page + 1);
            }
        }
        for student in &self.students {
            let record = &student.record;
            let right = right_at_first(record, lesson, solutions);
            let name = text_cell(&record.name);
            csv += &format!("\r\n{name},{},{},{right}", text_cell(&student.beside), record.answered(lesson));
            for asked in lesson.questions() {
                let Some(response) = record.response(asked) else {
                    csv += ",,,,";
                    continue;
                };
                let solution = solutions.of(lesson, asked.page);
                let first = answer_cells(asked, &solution, response, &response.first);
                csv += &first;
                csv += &response.later.as_ref().map_or(first, |later| answer_cells(asked, &solution, response, later));
            }
        }
        csv + "\r\n"
    }
}
