//! The pictures that a model asks for beside the density of one quantity.

use super::Hypotheses;
use crate::key::Column;
pub use crate::language::Role as VertexRole;
use crate::math::Interval;
use crate::math::random::Random;
use std::rc::Rc;

pub struct ForestRow {
    pub name: String,
    /// From this row's data alone.
    pub estimate: Option<f64>,
    /// The amount of those data, where it tells how far the row is pooled.
    pub size: Option<f64>,
}

impl ForestRow {
    pub fn new(name: String, estimate: Option<f64>) -> Self {
        Self { name, estimate, size: None }
    }
}

/// The name of the picture that goes beside the posterior, in a model that offers no choice of them.
pub const BESIDE: &str = "beside";

/// Its quantities are known by their places.
pub enum Picture {
    /// The joint density of two parameters. Where both measure the same thing, `common_axis` names it.
    Contours {
        common_axis: Option<String>,
    },
    /// The data as (x, y), under the posterior's fitted curve.
    Curve {
        axes: [String; 2],
        points: Vec<(f64, f64)>,
        /// A height, and a name for the place where the curve crosses it.
        crossing: Option<(f64, String)>,
    },
    /// Estimates of several quantities, each beside its posterior interval.
    Forest {
        axes: [String; 2],
        rows: Vec<ForestRow>,
    },
    /// Named hypotheses, each with its chance of each kind of evidence.
    Hypotheses(Hypotheses),
    Scatter(Scatter),
    Intervals(Intervals),
    Belonging(Belonging),
    /// The densities of these, each beside its prior.
    Marginals(Vec<usize>),
    /// Each two of these against each other.
    Pairs(Vec<usize>),
    /// Samples of one kind, each under its name.
    Values(Vec<(String, Vec<f64>)>),
    /// Each after those that it depends on.
    Diagram(Vec<Vertex>),
    /// The complete rows, and for each missing value its quantity and what is known of its row: x, or else y.
    Imputed {
        axes: [String; 2],
        points: Vec<(f64, f64)>,
        gaps: Vec<(usize, [Option<f64>; 2])>,
    },
    /// Three shares that add up to 1, which are the first quantities, and the same in the data.
    Triangle {
        names: [String; 3],
        observed: Option<[f64; 3]>,
    },
}

/// From all the quantities, an x and a series, to the mean outcome there.
pub type Line = Rc<dyn Fn(&[f64], f64, usize) -> f64>;
/// From the same, to a draw of one outcome.
pub type Noise = Box<dyn Fn(&[f64], f64, usize, &mut Random) -> f64>;

pub struct Scatter {
    pub axes: [String; 2],
    /// What is held still, in words. Empty for nothing.
    pub held: String,
    pub points: Vec<Observation>,
    /// How many of the points are in effect.
    pub seen: usize,
    /// The name of each, where there are several.
    pub series: Vec<String>,
    /// The names of the places along x, where it has no numbers.
    pub places: Vec<String>,
    /// The values that the outcome can have.
    pub range: Interval,
    /// The columns of x and y in the scenario's data, where points can be moved.
    pub columns: Option<[usize; 2]>,
    pub is_whole: bool,
    pub is_straight: bool,
    pub line: Line,
    pub noise: Option<Noise>,
    /// The x of the prediction.
    pub to_predict_at: f64,
    /// Where the quantity in question is the x at which the line reaches some height, that height.
    pub height_of_focus: Option<f64>,
}

impl Scatter {
    /// A series that is not drawn, whose other columns are all as they are for the prediction.
    pub const AS_PREDICTED: usize = usize::MAX;
    /// More series than this are drawn as thin lines with no names.
    pub const MOST_NAMED: usize = 6;
    /// With more groups than this, the line is that of one.
    pub const MOST_GROUPS: usize = 100;

    /// Whether a predictor is worth a line for each of its values: it has a few labels, or is 0 and 1.
    pub fn splits_by(column: &Column) -> bool {
        (2..=Self::MOST_NAMED).contains(&column.labels.len()) || column.levels() == [0.0, 1.0]
    }
}

impl Column {
    /// A number says little without the name of its column.
    pub(super) fn series_name(&self, level: f64) -> String {
        let cell = self.cell(level);
        if cell.parse::<f64>().is_ok() { format!("{} {cell}", self.name) } else { cell }
    }
}

pub struct Observation {
    pub at: (f64, f64),
    pub series: usize,
    /// In the scenario's data.
    pub row: usize,
}

pub struct Intervals {
    /// Empty where the quantities are of different kinds.
    pub axis: String,
    /// Each quantity, with its name and its estimate from its own data alone.
    pub rows: Vec<(usize, ForestRow)>,
    /// The one estimate that all the data give together.
    pub pooled: Option<f64>,
}

/// An unknown that puts each row or group in one of a few classes.
pub struct Belonging {
    pub symbol: String,
    /// The quantity and the name of each row or group.
    pub members: Vec<(usize, String)>,
    pub axis: String,
    /// The outcome of each, where each has one.
    pub values: Option<Vec<f64>>,
}

pub struct Vertex {
    pub name: String,
    pub role: VertexRole,
    /// Whether it has a distribution, rather than being given or worked out.
    pub is_random: bool,
    pub parents: Vec<usize>,
}
