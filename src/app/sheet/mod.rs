//! The data sheet: a table on its way from a file or a paste to the scenario.

pub mod draft;
pub mod importer;
pub mod page;
