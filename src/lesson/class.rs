//! The codes of a class: found in any text, checked one by one, and written out for a gradebook.

use super::{Answer, Kind, Lesson, Record, Solutions, code};
use crate::export::text_cell;
use crate::figure::Table;
use crate::text::values::check_size;
use crate::text::write;

pub const MOST_STUDENTS: usize = 2000;
const MOST_BESIDE: usize = 200;
const MOST_LINES_NAMED: usize = 12;

pub struct Student {
    pub record: Record,
    code: String,
    /// The rest of its line, such as the address that a form recorded.
    beside: String,
}

#[derive(Default)]
pub struct Class {
    pub students: Vec<Student>,
    /// What stood beside each of the last codes that could not be used.
    unread: Vec<String>,
}

fn lines_in_words(lines: &[usize]) -> String {
    let mut named: Vec<String> = lines.iter().take(MOST_LINES_NAMED).map(usize::to_string).collect();
    named.extend((lines.len() > MOST_LINES_NAMED).then(|| format!("{} more", lines.len() - MOST_LINES_NAMED)));
    format!("{} {}", if lines.len() == 1 { "Line" } else { "Lines" }, write::listing(&named, "and"))
}

fn beside(line: &str, first: usize, last: usize) -> String {
    let rest: String = line[..first]
        .trim_end()
        .chars()
        .chain([' '])
        .chain(line[last..].trim_start().chars())
        .take(MOST_BESIDE)
        .collect();
    let cells = rest.split(['\t', ',', ';', '"']).map(super::plain).filter(|cell| !cell.is_empty());
    cells.collect::<Vec<_>>().join(", ")
}

impl Class {
    /// Gives anything that should be said of the code. The error is for one that adds no student.
    fn admit(
        &mut self,
        lesson: &Lesson,
        fingerprint: u32,
        code: &str,
        beside: &str,
    ) -> Result<Option<&'static str>, &'static str> {
        let record = Record::decode(code)?;
        if record.lesson != fingerprint {
            return Err(
                "is from another lesson, or from before its title, figures or options changed. Collect it from the link that you sent",
            );
        } else if !record.fits(lesson) {
            return Err("has answers that do not fit the questions");
        }
        // A shared device gives several names the same random number.
        let is_shared = self.students.iter().any(|it| it.record.student == record.student);
        let is_same = |other: &Record| other.name == record.name || other.name.is_empty() || record.name.is_empty();
        let earlier = self.students.iter().position(|it| it.record.student == record.student && is_same(&it.record));
        let mut student = Student { record, code: code.into(), beside: beside.into() };
        if let Some(old) = earlier.map(|index| &mut self.students[index]) {
            if old.record == student.record || student.record.answered() < old.record.answered() {
                return Err("is a repeat, and counts once");
            }
            if student.record.name.is_empty() {
                student.record.name = old.record.name.clone();
                student.code = student.record.code();
            }
            *old = student;
            return Err("is a student’s second, and replaces their first");
        } else if self.students.len() == MOST_STUDENTS {
            return Err("is past the limit of 2000 in one class");
        }
        let name = &student.record.name;
        let is_namesake = !name.is_empty() && self.students.iter().any(|it| it.record.name == *name);

        self.students.push(student);
        Ok(match (is_shared, is_namesake) {
            (true, _) => Some("was made in the same browser as one with another name. Both count"),
            (_, true) => Some("has the same name as another. Both count"),
            _ => None,
        })
    }

    /// Takes every code in `text`, and reports what became of them. The report names lines, and never students.
    pub fn add(&mut self, lesson: &Lesson, text: &str) -> Vec<String> {
        if let Err(message) = check_size(text.len()) {
            return vec![message];
        }
        let (before, fingerprint) = (self.students.len(), lesson.fingerprint());
        self.unread.clear();
        let (mut remarks, mut bare): (Vec<(&str, Vec<usize>)>, Vec<usize>) = Default::default();
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
            let next = |from: usize| code::find(&line[from..]).map(|it| from + it.start..from + it.end);
            let places: Vec<_> = std::iter::successors(next(0), |last| next(last.end)).collect();
            let Some((first, last)) = places.first().zip(places.last()) else {
                bare.extend(line.contains(char::is_alphanumeric).then_some(number));
                continue;
            };
            let beside = if places.len() == 1 { beside(line, first.start, last.end) } else { String::new() };
            for place in places {
                if let Ok(Some(remark)) | Err(remark) = self.admit(lesson, fingerprint, &line[place.clone()], &beside) {
                    let is_lost =
                        !Record::decode(&line[place]).is_ok_and(|it| it.lesson == fingerprint && it.fits(lesson));
                    if is_lost && self.unread.len() < MOST_STUDENTS {
                        self.unread.push(format!("Line {number}: {beside}").trim_end_matches([':', ' ']).into());
                    }
                    match remarks.iter_mut().find(|it| it.0 == remark) {
                        Some((_, lines)) => lines.push(number),
                        None => remarks.push((remark, vec![number])),
                    }
                }
            }
        }
        let added = format!("Added {}.", write::count_of((self.students.len() - before) as f64, "student", "students"));
        let remarks =
            remarks.into_iter().map(|(remark, lines)| format!("{}: the code {remark}.", lines_in_words(&lines)));
        let bare = (!bare.is_empty()).then(|| format!("{}: no code.", lines_in_words(&bare)));
        [added].into_iter().chain(remarks).chain(bare).collect()
    }

    /// What `add` makes the same class from.
    pub fn text(&self) -> String {
        self.students.iter().map(|it| format!("{}\t{}\n", it.beside, it.code)).collect()
    }

    /// The first or the latest answers to a question, from those who gave one.
    pub fn answers(&self, question: usize, are_latest: bool) -> Vec<&Answer> {
        let attempts = self.students.iter().filter_map(|it| it.record.answers.get(question)?.as_ref());
        attempts.map(|it| if are_latest { it.latest() } else { &it.first }).filter(|it| **it != Answer::Shown).collect()
    }

    /// How many questions each student got right at the first try.
    fn right_at_first(&self, lesson: &Lesson, solutions: &Solutions) -> Vec<usize> {
        let mut counts = vec![0; self.students.len()];
        for (number, (page, question)) in lesson.questions().enumerate().filter(|it| it.1.1.kind != Kind::Guess) {
            let solution = solutions.of(lesson, page);
            for (count, student) in counts.iter_mut().zip(&self.students) {
                let first = student.record.answers[number].as_ref().map(|it| &it.first);
                *count += usize::from(first.and_then(|it| solution.is_right(question, it)) == Some(true));
            }
        }
        counts
    }

    pub fn roster(&self, lesson: &Lesson, solutions: &Solutions) -> Table {
        let mut table = Table::plain("Students", &["Name", "Answered", "Right at first"]);
        self.unread.iter().for_each(|line| table.row(line, &["Code not used".into(), "–".into()]));
        for (student, right) in self.students.iter().zip(self.right_at_first(lesson, solutions)) {
            let name = [&*student.record.name, &student.beside].into_iter().find(|it| !it.is_empty());
            table.row(name.unwrap_or("No name"), &[student.record.answered().to_string(), right.to_string()]);
        }
        table
    }

    /// A row for each student. Each question has a first and a last answer, each with its score.
    pub fn csv(&self, lesson: &Lesson, solutions: &Solutions) -> String {
        let mut rows = vec!["name,beside the code,answered,right at first".to_owned()];
        rows.extend(self.students.iter().zip(self.right_at_first(lesson, solutions)).map(|(it, right)| {
            format!("{},{},{},{right}", text_cell(&it.record.name), text_cell(&it.beside), it.record.answered())
        }));
        for (number, (page, question)) in lesson.questions().enumerate() {
            let solution = solutions.of(lesson, page);
            rows[0].extend(["first", "first score", "last", "last score"].map(|it| format!(",page {} {it}", page + 1)));
            let cells = |answer: &Answer| {
                let given = match (answer, answer.number()) {
                    (_, Some(number)) => write::exact(number),
                    (Answer::Curve(text), _) => text_cell(text),
                    _ => text_cell(&question.in_words(answer)),
                };
                let score = solution.score(question, answer).map(|it| write::exact((it * 1000.0).round() / 1000.0));
                format!(",{given},{}", score.unwrap_or_default())
            };
            for (row, student) in rows[1..].iter_mut().zip(&self.students) {
                let attempts = student.record.answers[number].as_ref();
                let first = attempts.map_or(",,".into(), |it| cells(&it.first));
                *row += &first;
                *row += &attempts.and_then(|it| it.later.as_ref()).map_or(first, cells);
            }
        }
        rows.join("\r\n") + "\r\n"
    }
}
