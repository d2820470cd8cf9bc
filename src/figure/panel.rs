//! One pair of axes, with what is drawn, read and dragged on it.

use super::{Mark, Point, Role, Shape};
use crate::key::Edit;
use crate::math::Interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Linear,
    Whole,
    /// Coordinates are already log₁₀ of the values.
    Log,
    Hidden,
}

/// A value of special interest, written on the axis in place of the ticks near it.
#[derive(Clone, Debug)]
pub struct Callout {
    pub at: f64,
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub range: Interval,
    pub label: String,
    pub scale: Scale,
    pub callouts: Vec<Callout>,
}

impl Axis {
    pub fn new(label: impl Into<String>, range: Interval) -> Self {
        Self { range: Self::drawable(range), label: label.into(), scale: Scale::Linear, callouts: Vec::new() }
    }

    /// `values` are plain; the marks on it must give their log₁₀.
    pub fn log(label: impl Into<String>, values: Interval) -> Self {
        Self::new(label, Interval::new(values.low.log10(), values.high.log10())).scaled(Scale::Log)
    }

    pub fn hidden(range: Interval) -> Self {
        Self::new("", range).scaled(Scale::Hidden)
    }

    pub fn scaled(mut self, scale: Scale) -> Self {
        self.scale = scale;
        self
    }

    /// The θ of "θ, chance of success".
    pub fn symbol(&self) -> Option<&str> {
        self.label.split_once(", ").map(|parts| parts.0)
    }

    /// The nearest range that is finite and holds enough doubles to draw a curve.
    pub fn drawable(range: Interval) -> Interval {
        let range = range.within(Interval::new(-1e300, 1e300));
        let least = (range.middle().abs() * 1e-13).max(1e-290);
        if range.width() >= least { range } else { Interval::around(range.middle(), least) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Stacked in the main column, with this share of its height.
    Main(f64),
    /// Beside the main column where there is width, under it where there is height, else left out.
    Aside,
    /// A schematic under the main column, this many lines of text high. A small figure leaves it out.
    Strip(f64),
}

/// A value that can be read off at any x.
pub struct Reading {
    pub name: String,
    pub role: Role,
    pub at: Box<dyn Fn(f64) -> f64>,
}

/// A point that can be dragged, directly or by a line of the same role.
pub struct Handle {
    pub at: Point,
    pub role: Role,
    pub moved: Box<dyn Fn(Point) -> Vec<Edit>>,
}

/// What a stroke between two points does, on a panel that can be drawn on.
pub type Brush = Box<dyn Fn([Point; 2]) -> Vec<Edit>>;

pub struct Panel {
    pub place: Place,
    pub heading: String,
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
    pub readings: Vec<Reading>,
    pub handles: Vec<Handle>,
    pub brush: Option<Brush>,
}

impl Panel {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            place: Place::Main(1.0),
            heading: String::new(),
            x,
            y,
            marks: Vec::new(),
            readings: Vec::new(),
            handles: Vec::new(),
            brush: None,
        }
    }

    /// A schematic on the unit square.
    pub fn strip(lines: f64) -> Self {
        Self::new(Axis::hidden(Interval::UNIT), Axis::hidden(Interval::UNIT)).placed(Place::Strip(lines))
    }

    /// A schematic with a scale of its own, on a wash that sets it apart from the axis above.
    pub fn inset() -> Self {
        let mut panel = Self::strip(4.0);
        panel
            .add(Mark::new(Role::Muted, Shape::Fill(vec![(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)])).faded(0.07));
        panel
    }

    pub fn placed(mut self, place: Place) -> Self {
        self.place = place;
        self
    }

    pub fn headed(mut self, heading: impl Into<String>) -> Self {
        self.heading = heading.into();
        self
    }

    pub fn add(&mut self, mark: Mark) {
        self.marks.push(mark);
    }

    pub fn read(&mut self, name: &str, role: Role, at: impl Fn(f64) -> f64 + 'static) {
        self.readings.push(Reading { name: name.to_owned(), role, at: Box::new(at) });
    }

    /// A line across the whole height.
    pub fn upright(&self, role: Role, x: f64) -> Mark {
        Mark::line(role, vec![(x, self.y.range.low), (x, self.y.range.high)]).thin()
    }

    /// A line across the whole width.
    pub fn level(&self, role: Role, y: f64) -> Mark {
        Mark::line(role, vec![(self.x.range.low, y), (self.x.range.high, y)]).thin()
    }
}
