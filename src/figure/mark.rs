//! The few kinds of thing that can be drawn, in the units of a panel's axes.

use super::{Glyph, Things};
use crate::math::Interval;
use serde::{Deserialize, Serialize};

pub type Point = (f64, f64);

/// A mark no more opaque than this is background, such as a wash or one of many draws.
pub const FAINT: f64 = 0.3;

/// What a mark stands for. The theme gives each role one colour and one line style.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Prior,
    Likelihood,
    Posterior,
    Predictive,
    /// Something simpler, shown for contrast.
    Contrast,
    /// One of many random draws.
    Draw,
    /// Things that have names and no role of their own: hypotheses, rival priors, methods and chains.
    Second,
    Third,
    Fourth,
    Fifth,
    Sixth,
    /// A miss, a rejection or a divergence.
    Fault,
    Ink,
    /// Axes and other furniture.
    Muted,
}

impl Role {
    pub const ALL: [Self; 14] = [
        Self::Prior,
        Self::Likelihood,
        Self::Posterior,
        Self::Predictive,
        Self::Contrast,
        Self::Draw,
        Self::Second,
        Self::Third,
        Self::Fourth,
        Self::Fifth,
        Self::Sixth,
        Self::Fault,
        Self::Ink,
        Self::Muted,
    ];
    /// They repeat after these.
    const HUES: [Self; 6] = [Self::Second, Self::Third, Self::Fourth, Self::Fifth, Self::Sixth, Self::Contrast];
    pub const SERIES: [Self; 4] = [Self::Second, Self::Third, Self::Fourth, Self::Fifth];

    pub fn hue(index: usize) -> Self {
        Self::HUES[index % Self::HUES.len()]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    Line(Vec<Point>),
    Segments(Vec<[Point; 2]>),
    Fill(Vec<Point>),
    /// Bars up from zero, of this width.
    Bars(Vec<Point>, f64),
    Dots(Vec<Point>),
    Rings(Vec<Point>),
    /// From the first point to the second.
    Arrow([Point; 2]),
    /// A small triangle that points up at this point.
    Pointer(Point),
    /// Things on a lattice with these gaps, as large as it allows.
    Lattice(Vec<Point>, Point, Glyph),
    /// Things in reading order, which fill their panel.
    Row(Things),
    /// A jar of things that stands on this point, and within this width.
    Jar(Point, f64, Things),
    /// A label that stays just where it is put, and within this width.
    Caption(Point, f64),
    /// Nothing but a place for a label.
    Spot(Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Weight {
    Thin,
    Normal,
    Bold,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Above,
    Below,
    Left,
    Right,
    /// Centred on the spot, and left out if it would touch a line there.
    Inside,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub text: String,
    /// Where it goes if there is room.
    pub side: Side,
    /// Whether a thin line joins it to its spot.
    pub leader: bool,
    /// What to write where the text has no clear place. A label with one never changes sides.
    pub brief: Option<String>,
    /// For the figure's key number, which must read from the back of a hall.
    pub is_large: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub shape: Shape,
    pub role: Role,
    pub weight: Weight,
    pub opacity: f64,
    /// The role whose dashes it takes, which is its own unless changed.
    pub dashes: Role,
    pub label: Option<Label>,
    /// What an export calls it, where its label or its role would not say.
    pub export_name: Option<String>,
}

impl Mark {
    pub fn new(role: Role, shape: Shape) -> Self {
        Self { shape, role, weight: Weight::Normal, opacity: 1.0, dashes: role, label: None, export_name: None }
    }

    pub fn line(role: Role, points: Vec<Point>) -> Self {
        Self::new(role, Shape::Line(points))
    }

    pub fn dot(role: Role, at: Point) -> Self {
        Self::new(role, Shape::Dots(vec![at]))
    }

    pub fn text(role: Role, at: Point, side: Side, text: impl Into<String>) -> Self {
        Self::new(role, Shape::Spot(at)).labelled_on(side, text)
    }

    /// `side` is `Right` for text that starts at the point, `Left` for text that ends there, and else centres it.
    pub fn caption(role: Role, at: Point, side: Side, room: f64, text: impl Into<String>) -> Self {
        Self::new(role, Shape::Caption(at, room)).labelled_on(side, text)
    }

    pub fn block(role: Role, x: Interval, y: Interval) -> Self {
        Self::new(role, Shape::Fill(vec![(x.low, y.low), (x.low, y.high), (x.high, y.high), (x.high, y.low)]))
    }

    pub fn labelled(self, text: impl Into<String>) -> Self {
        self.labelled_on(Side::Above, text)
    }

    pub fn labelled_on(mut self, side: Side, text: impl Into<String>) -> Self {
        self.label = Some(Label { text: text.into(), side, leader: false, brief: None, is_large: false });
        self
    }

    pub fn exported_as(mut self, name: impl Into<String>) -> Self {
        self.export_name = Some(name.into());
        self
    }

    pub fn with_leader(mut self) -> Self {
        if let Some(label) = &mut self.label {
            label.leader = true;
        }
        self
    }

    pub fn or_just(mut self, brief: &str) -> Self {
        if let Some(label) = &mut self.label {
            label.brief = Some(brief.to_owned());
        }
        self
    }

    pub fn large(mut self) -> Self {
        if let Some(label) = &mut self.label {
            label.is_large = true;
        }
        self
    }

    pub fn thin(mut self) -> Self {
        self.weight = Weight::Thin;
        self
    }

    pub fn bold(mut self) -> Self {
        self.weight = Weight::Bold;
        self
    }

    pub fn solid(self) -> Self {
        self.dashed_like(Role::Ink)
    }

    pub fn dashed_like(mut self, dashes: Role) -> Self {
        self.dashes = dashes;
        self
    }

    pub fn faded(mut self, opacity: f64) -> Self {
        self.opacity = opacity;
        self
    }

    pub fn points(&self) -> &[Point] {
        match &self.shape {
            Shape::Line(points)
            | Shape::Fill(points)
            | Shape::Bars(points, _)
            | Shape::Dots(points)
            | Shape::Lattice(points, ..)
            | Shape::Rings(points) => points,
            Shape::Segments(segments) => segments.as_flattened(),
            Shape::Arrow(ends) => ends,
            Shape::Row(_) => &[],
            Shape::Pointer(point) | Shape::Spot(point) | Shape::Caption(point, _) | Shape::Jar(point, ..) => {
                std::slice::from_ref(point)
            }
        }
    }
}
