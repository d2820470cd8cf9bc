//! Text that outlasts a reload: a student's answers, a lesson being written, and a class's codes.

/// How long something is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    Browser,
    /// It ends with the tab, which suits other people's names.
    Tab,
    /// The course site around a SCORM package. The keys are those of SCORM 1.2's data model.
    CourseSite,
}

/// Why what is stored may not last, or may not be private.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Risk {
    /// There is no storage, or it is full.
    NotKept,
    /// Every page that is opened from a file may share one storage.
    File,
    /// A frame in another site's page has storage apart, which may end when the browser closes.
    Frame,
    /// Safari erases a site's storage after seven days without a visit.
    Safari,
}

impl Risk {
    pub fn to_author(self) -> &'static str {
        match self {
            Self::NotKept => "This browser cannot keep the lesson through a reload. Save it as text.",
            Self::File => "Other files that you open in this browser can read or erase this draft. Save it as text.",
            Self::Frame => "Inside another site, the browser may erase this draft when it closes. Save it as text.",
            Self::Safari => "This browser erases the draft after a week without a visit. Save it as text.",
        }
    }

    pub fn to_student(self) -> &'static str {
        match self {
            Self::NotKept => "A reload here would lose your answers. Save the code on the last page before you leave.",
            Self::File => {
                "Other files that you open in this browser can read or erase your answers. \
                 Save the code on the last page before you leave."
            }
            Self::Frame => {
                "Inside another site, the browser may erase your answers when it closes. \
                 Save the code on the last page before you leave."
            }
            Self::Safari => {
                "This browser erases your answers after a week without a visit. \
                 Save the code on the last page before you leave."
            }
        }
    }
}

pub trait Store {
    fn get(&self, shelf: Shelf, key: &str) -> Option<String>;

    /// Empty text removes the key. Says whether it could.
    fn set(&self, shelf: Shelf, key: &str, text: &str) -> bool;

    /// Has the course site save what it was given.
    fn commit(&self) {}

    /// What may become of text that it did take.
    fn risk(&self) -> Option<Risk> {
        None
    }
}

/// For where there is no storage.
pub struct Nowhere;

impl Store for Nowhere {
    fn get(&self, _: Shelf, _: &str) -> Option<String> {
        None
    }

    fn set(&self, _: Shelf, _: &str, _: &str) -> bool {
        false
    }
}
