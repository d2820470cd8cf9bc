//! Tables of data as people save and paste them, turned into a model's data.

mod column;
mod import;
mod layout;
mod sheet;

pub use import::{Import, Pick, Picker};
pub use sheet::Sheet;
