//! `Figure`: what a view shows, as data. The canvas, the SVG and the spoken description all come from it.

mod control;
mod mark;
pub mod mathml;
mod panel;
mod slider;
mod words;

pub use control::{Act, Action, Control, Group, Options, Widget};
pub use mark::{Label, Mark, Point, Role, Shape, Side, Weight};
pub use panel::{Axis, Callout, Handle, Panel, Place, Reading, Scale};
pub use slider::Slider;

use crate::key::Key;

#[derive(Default)]
pub struct Figure {
    pub title: String,
    /// Empty where the view does not apply; the sentence then says why.
    pub panels: Vec<Panel>,
    pub sentence: String,
    pub tables: Vec<Table>,
    pub working: Vec<Step>,
    pub controls: Vec<Control>,
    pub player: Option<Player>,
    /// Whether the figure is still being worked out, so that the last one may stay, dimmed.
    pub is_waiting: bool,
}

impl Figure {
    /// The ids of the few controls that a compact layout has room for: the view's own first.
    pub fn featured(&self) -> Vec<&str> {
        let fits = |control: &&Control| {
            matches!(control.widget, Widget::Number { .. }) || control.id == "player" || control.id == "reseed"
        };
        let of = |group| self.controls.iter().filter(move |control| control.group == group).filter(fits);
        let ids =
            of(Group::View).chain(of(Group::Prior).take(2)).chain(of(Group::Data)).map(|control| control.id.as_str());
        let others = self.controls.iter().filter(|control| control.group == Group::Stage || control.id == "player");
        ids.take(4_usize.saturating_sub(others.count())).collect()
    }

    pub fn saying(sentence: impl Into<String>) -> Self {
        Self::default().with_sentence(sentence.into())
    }

    pub fn with_sentence(mut self, sentence: String) -> Self {
        self.sentence = sentence;
        self
    }

    pub fn with_panels(mut self, panels: Vec<Panel>) -> Self {
        self.panels = panels;
        self
    }

    pub fn with_tables(mut self, tables: Vec<Table>) -> Self {
        self.tables = tables;
        self
    }

    pub fn with_working(mut self, working: Vec<Step>) -> Self {
        self.working = working;
        self
    }

    pub fn with_controls(mut self, controls: Vec<Control>) -> Self {
        self.controls = controls;
        self
    }
}

/// A count that Play runs up to its end.
#[derive(Clone, Copy)]
pub struct Player {
    pub key: &'static Key,
    pub at: f64,
    pub end: f64,
    /// The least step that changes anything.
    pub stride: f64,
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

    pub fn plain(caption: &str, columns: &[&str]) -> Self {
        Self::new(caption, &columns.iter().map(|&name| (name, Role::Ink)).collect::<Vec<_>>())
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
