//! The codes of a class. Who is in it, and with which answers, does not depend on the order in which they came.

use super::grades::Grade;
use super::intake::{self, Beside};
use super::{Answer, Asked, Grades, HandMarks, Lesson, Record, Response, Solutions, Unusable, Verdict};
use crate::text::values::check_size;
use crate::text::write;
use std::cell::OnceCell;
use std::collections::BTreeMap;

const MOST_STUDENTS: usize = 2000;
const MOST_CODES: usize = 5 * MOST_STUDENTS;
const MOST_LINES_NAMED: usize = 12;

#[derive(Clone)]
pub struct Student {
    pub record: Record,
    /// The rest of its row, such as the address that a form recorded.
    pub(super) beside: Beside,
    grades: OnceCell<Grades>,
}

impl Student {
    fn new(record: Record, beside: &Beside) -> Self {
        Self { record, beside: beside.clone(), grades: OnceCell::new() }
    }

    pub fn grades(&self, lesson: &Lesson, solutions: &Solutions) -> &Grades {
        self.grades.get_or_init(|| Grades::of(&self.record, lesson, solutions))
    }

    pub fn graded(&self, lesson: &Lesson, solutions: &Solutions, page: usize) -> Option<(&Response, &Grade)> {
        let grade = self.grades(lesson, solutions).0.get(&page)?;
        Some((&self.record.responses[grade.response], grade))
    }
}

#[derive(Default)]
pub struct Class {
    /// Every different code so far, in the order of arrival.
    codes: Vec<Student>,
    /// Each with their newest code.
    pub students: Vec<Student>,
    /// What stood beside each of the last codes that could not be used.
    pub(super) unread: Vec<String>,
    pub marks: HandMarks,
    /// How many of the students have been marked.
    marked: usize,
}

/// A class's first or latest answers to one question.
#[derive(Default)]
pub struct Answers<'a> {
    pub marked: Vec<&'a Answer>,
    /// One for each of those.
    pub verdicts: Vec<&'a Verdict>,
    /// How many were to another form of the question, or chose an option that it lacks.
    pub unmarked: usize,
}

/// What the report says of a code.
#[derive(Clone, Copy, PartialEq)]
enum Remark {
    Unusable(Unusable),
    OverLimit,
    Repeat,
    Newer,
    Older,
    Unordered,
    SharedBrowser,
    Namesake,
    OtherWording,
    OtherQuestions,
}

impl Remark {
    fn words(self) -> &'static str {
        match self {
            Self::Unusable(Unusable::Damaged) => "the code is damaged or cut short.",
            Self::Unusable(Unusable::LaterFormat) => "the code is in a format that this version does not read.",
            Self::Unusable(Unusable::OtherLesson) => {
                "the code is from another lesson. Collect it from the link that the student had."
            }
            Self::OverLimit => "the code is past the limit of 2000 students or 10,000 codes in one class.",
            Self::Repeat => "the code is a repeat, and counts once.",
            Self::Newer => "the code is a student’s newest, and replaces their earlier one.",
            Self::Older => "the code is older than another from the same student, which counts instead.",
            Self::Unordered => {
                "the code differs from another by the same student, and neither says which is newer. One counts."
            }
            Self::SharedBrowser => "the code was made in the same browser as one with another name. Both count.",
            Self::Namesake => "the code has the same name as another. Both count.",
            Self::OtherWording => "the code is from a copy whose questions are worded differently. It counts.",
            Self::OtherQuestions => "the code also answers a question that this copy lacks. Its other answers count.",
        }
    }
}

/// Larger for a newer record. Codes of format 1 have no revision, but answers and names were only ever added.
fn progress(record: &Record) -> (u64, usize, usize, bool) {
    let retried = record.responses.iter().filter(|response| response.later.is_some()).count();
    (record.revision, record.responses.len(), retried, !record.name.is_empty())
}

/// The students behind the codes of one browser: one for each name, as the browser may be shared.
fn students_of_browser(mut codes: Vec<&Student>) -> Vec<Student> {
    codes.sort_by_cached_key(|code| (progress(&code.record), code.record.code()));
    // A code with no name is from whoever was named last, or else first.
    let mut name = codes.iter().map(|code| &code.record.name).find(|name| !name.is_empty());
    let mut students: Vec<Student> = Vec::new();
    for code in &codes {
        if !code.record.name.is_empty() {
            name = Some(&code.record.name);
        }
        let record = Record { name: name.cloned().unwrap_or_default(), ..code.record.clone() };
        match students.iter_mut().find(|student| student.record.name == record.name) {
            Some(student) if code.beside.is_empty() => student.record = record,
            Some(student) => *student = Student::new(record, &code.beside),
            None => students.push(Student::new(record, &code.beside)),
        }
    }
    students
}

fn lines_in_words(lines: &[usize]) -> String {
    let mut named: Vec<String> = lines.iter().take(MOST_LINES_NAMED).map(usize::to_string).collect();
    if lines.len() > MOST_LINES_NAMED {
        named.push(format!("{} more", lines.len() - MOST_LINES_NAMED));
    }
    format!("{} {}", if lines.len() == 1 { "Line" } else { "Lines" }, write::listing(&named, "and"))
}

impl Class {
    /// How a new code stands to those that came before it.
    fn relation(&self, record: &Record) -> Option<Remark> {
        let known = || self.codes.iter().map(|code| &code.record);
        let of_browser = || known().filter(|other| other.student == record.student);
        let is_same_name =
            |other: &&Record| other.name == record.name || other.name.is_empty() || record.name.is_empty();
        match of_browser().filter(is_same_name).map(progress).max() {
            Some(newest) if newest < progress(record) => Some(Remark::Newer),
            Some(newest) if newest > progress(record) => Some(Remark::Older),
            Some(_) => Some(Remark::Unordered),
            None if of_browser().next().is_some() => Some(Remark::SharedBrowser),
            None if !record.name.is_empty() && known().any(|other| other.name.eq_ignore_ascii_case(&record.name)) => {
                Some(Remark::Namesake)
            }
            None => None,
        }
    }

    /// Gives what should be said of the code. The error is for one that is lost.
    fn admit(&mut self, lesson: &Lesson, code: &str, beside: &Beside, size: &mut usize) -> Result<Vec<Remark>, Remark> {
        let record = Record::decode(code, lesson).map_err(Remark::Unusable)?;
        if let Some(same) = self.codes.iter_mut().find(|known| known.record == record) {
            if same.beside.is_empty() {
                same.beside = beside.clone();
            }
            return Ok(vec![Remark::Repeat]);
        }
        let relation = self.relation(&record);
        let is_newcomer = !matches!(relation, Some(Remark::Newer | Remark::Older | Remark::Unordered));
        if self.codes.len() == MOST_CODES || (is_newcomer && *size >= MOST_STUDENTS) {
            return Err(Remark::OverLimit);
        }
        *size += usize::from(is_newcomer);

        let mut remarks = Vec::from_iter(relation);
        if record.lesson != lesson.id {
            remarks.push(Remark::OtherWording);
        }
        if !record.responses.iter().all(|response| lesson.has_question(&response.question)) {
            remarks.push(Remark::OtherQuestions);
        }
        self.codes.push(Student::new(record, beside));
        Ok(remarks)
    }

    /// In the order in which their browsers were first heard from.
    fn list_students(&mut self) {
        let mut by_browser: BTreeMap<u32, Vec<&Student>> = BTreeMap::new();
        for code in &self.codes {
            by_browser.entry(code.record.student).or_default().push(code);
        }
        let browsers = self.codes.iter().filter_map(|code| by_browser.remove(&code.record.student));
        self.students = browsers.flat_map(students_of_browser).collect();
        self.marked = 0;
    }

    /// Takes every code in `text`, and reports what became of them. The report names lines, and never students.
    pub fn add(&mut self, lesson: &Lesson, text: &str) -> Vec<String> {
        if let Err(message) = check_size(text.len()) {
            return vec![message];
        }
        let size_before = self.students.len();
        let mut size = size_before;
        let mut lines_of_remarks: Vec<(Remark, Vec<usize>)> = Vec::new();
        let mut lines_without_code = Vec::new();
        self.unread.clear();
        for row in intake::rows(&text.replace("\r\n", "\n").replace('\r', "\n")) {
            if row.codes.is_empty() {
                lines_without_code.push(row.line);
            }
            for code in row.codes {
                let admitted = self.admit(lesson, code, &row.beside, &mut size);
                if admitted.is_err() && self.unread.len() < MOST_STUDENTS {
                    self.unread.push(
                        format!("Line {}: {}", row.line, row.beside.in_words()).trim_end_matches([':', ' ']).into(),
                    );
                }
                for remark in admitted.unwrap_or_else(|remark| vec![remark]) {
                    match lines_of_remarks.iter_mut().find(|(known, _)| *known == remark) {
                        Some((_, lines)) => lines.push(row.line),
                        None => lines_of_remarks.push((remark, vec![row.line])),
                    }
                }
            }
        }
        self.list_students();

        let added = write::count_of((self.students.len() - size_before) as f64, "student", "students");
        let mut report = vec![format!("Added {added}.")];
        for (remark, lines) in lines_of_remarks {
            report.push(format!("{}: {}", lines_in_words(&lines), remark.words()));
        }
        if !lines_without_code.is_empty() {
            report.push(format!("{}: no code.", lines_in_words(&lines_without_code)));
        }
        report
    }

    /// Of the forms that the codes came in. An empty one is for words in no column.
    pub(super) fn headers(&self) -> Vec<&str> {
        let mut headers = Vec::new();
        for (header, _) in self.codes.iter().flat_map(|code| &code.beside.0) {
            if !headers.contains(&header.as_str()) {
                headers.push(header.as_str());
            }
        }
        if headers.is_empty() { vec![""] } else { headers }
    }

    /// What `add` makes the same class from.
    pub fn text(&self) -> String {
        let headers = self.headers();
        let quoted = |cell: &str| format!("\"{}\"\t", cell.replace('"', "\"\""));
        let row = |code: &Student| {
            headers.iter().map(|header| quoted(code.beside.under(header))).collect::<String>()
                + &code.record.code()
                + "\n"
        };
        let first_row = headers.iter().map(|header| quoted(header)).collect::<String>() + "Answer code\n";
        [first_row].into_iter().chain(self.codes.iter().map(row)).collect()
    }

    /// Marks one more student, so that a large class can be marked between frames. Says whether any was left.
    pub fn mark_next(&mut self, lesson: &Lesson, solutions: &Solutions) -> bool {
        let Some(student) = self.students.get(self.marked) else { return false };
        student.grades(lesson, solutions);
        self.marked += 1;
        true
    }

    /// How many have been marked, while that is not yet all.
    pub fn progress(&self) -> Option<usize> {
        (self.marked < self.students.len()).then_some(self.marked)
    }

    pub fn answers(&self, lesson: &Lesson, solutions: &Solutions, asked: Asked, are_latest: bool) -> Answers<'_> {
        let mut answers = Answers::default();
        for (response, grade) in
            self.students.iter().filter_map(|student| student.graded(lesson, solutions, asked.page))
        {
            let (answer, verdict) =
                if are_latest { (response.latest(), &grade.latest) } else { (&response.first, &grade.first) };
            match verdict {
                Verdict::Unanswered => {}
                Verdict::Outdated(_) => answers.unmarked += 1,
                _ => {
                    answers.marked.push(answer);
                    answers.verdicts.push(verdict);
                }
            }
        }
        answers
    }
}
