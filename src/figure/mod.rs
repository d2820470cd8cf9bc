//! `Figure`: what a view shows, as data. The canvas, the SVG and the spoken description all come from it.

mod control;
mod mark;
pub mod mathml;
mod panel;
mod slider;

pub use control::{Action, Control, Group, Widget};
pub use mark::{Label, Mark, Point, Role, Shape, Side, Weight};
pub use panel::{Axis, Callout, Handle, Panel, Place, Reading, Scale};
pub use slider::Slider;

#[derive(Default)]
pub struct Figure {
    pub title: String,
    /// Empty where the view does not apply; the sentence then says why.
    pub panels: Vec<Panel>,
    pub sentence: String,
    pub tables: Vec<Table>,
    pub working: Vec<Step>,
    pub controls: Vec<Control>,
}

impl Figure {
    pub fn saying(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), ..Self::default() }
    }
}

/// The first column names the rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub caption: String,
    pub columns: Vec<(String, Role)>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(caption: &str, columns: &[(&str, Role)]) -> Self {
        let columns = columns.iter().map(|&(name, role)| (name.to_owned(), role)).collect();
        Self { caption: caption.to_owned(), columns, rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, cells: &[String]) {
        self.rows.push([&[name.to_owned()], cells].concat());
    }
}

/// One step of "Show the working". Its lines are in the notation of `mathml`.
#[derive(Clone, Debug)]
pub struct Step {
    pub heading: &'static str,
    pub lines: Vec<String>,
}
