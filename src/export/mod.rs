//! A scenario in other people's formats. Users' text stays text in every one.

mod csv;
mod markup;
mod script;

pub use csv::csv;
pub use markup::{element, iframe, latex, markdown, page_file, qr_code};
pub use script::{Language, script};
