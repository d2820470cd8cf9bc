//! One pair of axes, with what is drawn, read and dragged on it.

use super::{Mark, Point, Role};
use crate::math::{Interval, sorted_distinct};
use crate::text::write;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    Linear,
    Whole,
    /// Coordinates are already log₁₀ of the values.
    Log,
    Hidden,
}

/// The least of 1, 2, 5, 10, 20, … (and so on down) that is at least `x`.
pub fn round_up(x: f64) -> f64 {
    let power = 10_f64.powf(x.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= x * (1.0 - 1e-9));
    write::round_significant(factor.unwrap_or(10.0) * power, 1)
}

/// A value of special interest, written on the axis in place of the ticks near it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Callout {
    pub at: f64,
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Axis {
    pub range: Interval,
    pub label: String,
    /// A short name for the values, such as θ.
    pub symbol: Option<String>,
    /// Whether heights on it are probabilities, rather than densities.
    pub is_probability: bool,
    pub scale: Scale,
    /// The values that can occur. Room for names beyond them has no ticks.
    pub domain: Interval,
    pub callouts: Vec<Callout>,
}

impl Axis {
    pub fn new(label: impl Into<String>, range: Interval) -> Self {
        Self {
            range: Self::drawable(range),
            label: label.into(),
            symbol: None,
            is_probability: false,
            scale: Scale::Linear,
            domain: Interval::REAL,
            callouts: Vec::new(),
        }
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

    pub fn with_symbol(mut self, symbol: &str) -> Self {
        self.symbol = Some(symbol.to_owned());
        self
    }

    /// For the heights of a distribution.
    pub fn of_heights(is_probability: bool, range: Interval) -> Self {
        Self { is_probability, ..Self::new(if is_probability { "Probability" } else { "Density" }, range) }
    }

    /// The gap between about ten round places along it.
    pub fn round_step(&self) -> f64 {
        let least = if self.scale == Scale::Whole { 1.0 } else { 0.0 };
        round_up(self.range.width() / 12.0).max(least)
    }

    pub fn multiples_of(&self, step: f64) -> Vec<f64> {
        let first = (self.range.low / step).ceil();
        let multiple = |index: i32| write::round_to((first + f64::from(index)) * step, step / 10.0);
        sorted_distinct((0..400).map(multiple).take_while(|&x| x <= self.range.high).collect())
    }

    /// The nearest range that is finite and holds enough doubles to draw a curve.
    pub fn drawable(range: Interval) -> Interval {
        let range = range.within(Interval::new(-1e300, 1e300));
        let least = (range.middle().abs() * 1e-13).max(1e-290);
        if range.width() >= least { range } else { Interval::around(range.middle(), least) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    /// Stacked in the main column, with this share of its height.
    Main(f64),
    /// Beside the main column where there is width, and else under it.
    Aside,
    /// One of several of equal size, in reading order, in place of a main column.
    Tile,
    /// A schematic under the main column, this many lines of text high. A small figure leaves it out.
    Strip(f64),
    /// The same, over the main column.
    Banner(f64),
}

impl Place {
    pub fn is_schematic(self) -> bool {
        matches!(self, Self::Strip(_) | Self::Banner(_))
    }
}

/// A curve's values at round places, for reading off and for export.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub name: String,
    pub role: Role,
    pub points: Vec<Point>,
    /// Whether these are the probabilities of the only values there are.
    pub is_discrete: bool,
}

impl Reading {
    pub fn at(&self, x: f64) -> Option<f64> {
        self.points.iter().find(|&&(place, _)| place == x).map(|&(_, height)| height)
    }
}

/// A point that can be dragged, directly or by a line of the same role.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Handle {
    pub at: Point,
    pub role: Role,
    /// The name of the key that it changes.
    pub key: String,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Effect {
    /// The key holds one number.
    Value,
    /// The key holds several, of which this is one.
    Element(usize),
    /// Sideways moves a prior's mean, and up and down makes it firmer or vaguer.
    Peak,
    /// One bar of a discrete prior, and the height of a probability of 1.
    Bar(usize, f64),
    /// A row of the data, which is its own mark. Its x and y are in these columns.
    Point { row: usize, columns: [usize; 2], bounds: Interval, is_whole: bool },
}

/// A drawn prior, which a stroke anywhere on the panel changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brush {
    pub key: String,
    /// Whether it is drawn with an area of 1, rather than with its own heights.
    pub is_scaled: bool,
    pub role: Role,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Panel {
    pub place: Place,
    /// Whether no sentence speaks of it, so that a lecture hall is better served by larger curves.
    pub is_extra: bool,
    /// For a strip: whether it shows the view's main result, so that the plots shrink before it is left out.
    pub is_essential: bool,
    /// In lines of text, where it needs more than a plot does.
    pub least_height: f64,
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
            is_extra: false,
            is_essential: false,
            least_height: 0.0,
            heading: String::new(),
            x,
            y,
            marks: Vec::new(),
            readings: Vec::new(),
            handles: Vec::new(),
            brush: None,
        }
    }

    /// A picture with no axes.
    pub fn bare(x: Interval, y: Interval) -> Self {
        Self::new(Axis::hidden(x), Axis::hidden(y))
    }

    /// A schematic on the unit square.
    pub fn strip(lines: f64) -> Self {
        Self::bare(Interval::UNIT, Interval::UNIT).placed(Place::Strip(lines))
    }

    /// A schematic with a scale of its own, on a wash that sets it apart from the axis above.
    pub fn inset() -> Self {
        let mut panel = Self::strip(4.0);
        panel.add(Mark::block(Role::Muted, Interval::UNIT, Interval::UNIT).faded(0.07));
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

    /// Takes out all that stands for a role.
    pub fn remove(&mut self, role: Role) {
        self.marks.retain(|mark| mark.role != role);
        self.readings.retain(|reading| reading.role != role);
        self.handles.retain(|handle| handle.role != role);
        self.x.callouts.retain(|callout| callout.role != role);
        self.brush.take_if(|brush| brush.role == role);
    }

    /// Lets `f` be read off at a hundred or two round places.
    pub fn read(&mut self, name: &str, role: Role, f: impl Fn(f64) -> f64) {
        let step = match self.x.scale {
            Scale::Whole if self.x.range.width() < 300.0 => 1.0,
            Scale::Whole => self.x.round_step() / 10.0,
            _ => self.x.round_step() / 20.0,
        };
        let points = self.x.multiples_of(step).into_iter().map(|x| (x, f(x))).collect();
        self.readings.push(Reading { name: name.to_owned(), role, points, is_discrete: false });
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
