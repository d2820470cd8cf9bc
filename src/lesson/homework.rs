//! Homework, and the copies of it that students get. Only the instructor's is ever edited.

use super::{HandMarks, Kind, Lesson, Question, Target, varying};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Edition {
    /// No homework: each answer gets its feedback at once.
    #[default]
    Practice,
    Instructor,
    /// It has no key.
    Student,
    /// For after the deadline. It shows a student their marks, and takes no answers.
    Marked,
    /// For a course site. It has the key, and holds it back until the student hands in.
    Package,
}

impl Edition {
    /// With what follows `@homework`.
    pub(super) const OF_HOMEWORK: [(Self, &str); 4] =
        [(Self::Instructor, ""), (Self::Student, "student"), (Self::Marked, "marked"), (Self::Package, "package")];

    pub fn is_homework(self) -> bool {
        crate::parts::HAS_REST && self != Self::Practice
    }

    /// Whether it is the one that the author wrote.
    pub fn is_original(self) -> bool {
        matches!(self, Self::Practice | Self::Instructor)
    }
}

/// An ID is the same in any case, with any spaces, and without the leading zeros that a spreadsheet drops.
pub fn normal_id(id: &str) -> String {
    let id: String = id.split_whitespace().collect::<String>().to_lowercase();
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    match id.trim_start_matches('0') {
        rest if is_number && !rest.is_empty() => rest.to_owned(),
        _ => id,
    }
}

impl Question {
    /// Only what a student needs in order to answer. It names each field that stays, so that no new one can leak.
    fn without_key(&self) -> Self {
        let mut own = Self {
            id: self.id.clone(),
            kind: self.kind,
            prompt: self.prompt.clone(),
            shows_figure: self.shows_figure,
            has_calculator: self.has_calculator,
            points: self.points,
            target: if self.kind == Kind::Number { Target::Withheld(self.target.measure()) } else { Target::default() },
            ..Self::default()
        };
        for option in self.choices() {
            own.add_option(option.id.clone(), &option.text, false).ok();
        }
        own
    }
}

impl Lesson {
    /// A practice lesson is its own students' copy.
    pub fn for_students(&self) -> Self {
        if !self.edition.is_homework() {
            return self.clone();
        }
        let mut copy =
            Self { edition: Edition::Student, learnt: String::new(), marks: HandMarks::default(), ..self.clone() };
        for page in &mut copy.pages {
            page.set_aside = None;
            page.question = page.question.as_ref().map(Question::without_key);
            // Locked axes were fitted to the answer, and a note may speak of it.
            if page.question.is_some() || page.is_part {
                for key in ["axes", "note"] {
                    page.figure = page.figure.with(key, None).unwrap_or_default();
                }
            }
        }
        // A number that only the key uses may be the answer itself.
        let mut needed: BTreeSet<String> = copy.pages.iter().flat_map(|page| page.names_shown()).collect();
        for later in self.varying.iter().rev() {
            if needed.contains(&later.name) {
                let earlier = self.varying.iter().filter(|other| varying::mentions(&later.text, &other.name));
                needed.extend(earlier.map(|other| other.name.clone()));
            }
        }
        copy.varying.retain(|varying| needed.contains(&varying.name));
        copy
    }

    pub fn with_marks(&self, marks: &HandMarks) -> Self {
        Self { edition: Edition::Marked, marks: marks.clone(), ..self.clone() }
    }

    pub fn for_course_site(&self) -> Self {
        Self { edition: if self.edition.is_homework() { Edition::Package } else { self.edition }, ..self.clone() }
    }

    /// What the author wrote, from any copy that still has it.
    pub fn original(self) -> Result<Self, String> {
        match self.edition {
            Edition::Student => Err("This is the students’ copy, which has no key. Open the instructor’s.".into()),
            Edition::Marked | Edition::Package => {
                Ok(Self { edition: Edition::Instructor, marks: HandMarks::default(), ..self })
            }
            _ => Ok(self),
        }
    }
}
