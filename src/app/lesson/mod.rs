//! Lessons in a lens: taking one, writing one, and collecting a class's answers.

pub mod collection;
pub mod course;
pub mod course_page;
mod course_site;
pub mod drafts;
pub mod editing;
pub mod editor;
pub mod editor_page;
pub mod ending;
pub mod homework;
pub mod marking;
pub mod sending;
mod unsent;
