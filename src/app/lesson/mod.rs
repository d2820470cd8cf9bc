//! Lessons in a lens: taking one, writing one, and collecting a class's answers.

pub mod collection;
pub mod course;
pub mod course_page;
pub mod drafts;
pub mod editing;
pub mod editor;
pub mod editor_page;
