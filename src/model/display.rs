//! The pictures that a model asks for beside the density of one quantity.

pub enum Display {
    /// The joint density of two parameters. Where both measure the same thing, `common_axis` names it.
    Contours { common_axis: Option<String> },
    /// The data as (x, y), under the posterior's fitted curve.
    Curve {
        axes: [String; 2],
        points: Vec<(f64, f64)>,
        /// A height, and a name for the place where the curve crosses it.
        crossing: Option<(f64, String)>,
    },
    /// Estimates of several quantities, each beside its posterior interval.
    Forest { axes: [String; 2], rows: Vec<ForestRow> },
}

pub struct ForestRow {
    pub name: String,

    /// From this row's data alone.
    pub estimate: Option<f64>,
}
