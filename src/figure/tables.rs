//! What a figure plots, as tables, for those who cannot see it.

use super::{FAINT, Figure, Mark, Panel, Point, Scale, Shape, Table};
use crate::math::{Interval, sorted_distinct};
use crate::text::write;

const MOST_ROWS: usize = 100;
const NO_VALUE: &str = "–";

/// The height at `x`, between the points on either side.
fn interpolated(points: &[Point], x: f64) -> Option<f64> {
    for pair in points.windows(2) {
        let (left, left_y) = pair[0];
        let (right, right_y) = pair[1];
        let span = Interval::new(left, right);
        if span.contains(x) && left < right {
            return Some(Interval::new(left_y, right_y).at(span.fraction_of(x)));
        }
    }
    None
}

impl Panel {
    fn table_with_columns(&self, names: &[&str]) -> Table {
        let symbol = self.x.symbol.as_deref().unwrap_or("x");
        Table::plain(&self.y.label, &[&[symbol], names].concat())
    }

    fn round_places(&self) -> Vec<f64> {
        self.x.multiples_of(self.x.round_step())
    }

    /// A smooth curve is listed at round places, and a discrete distribution at its own values.
    fn reading_table(&self) -> Table {
        let mut places = Vec::new();
        if self.readings.iter().any(|reading| !reading.is_discrete) {
            places = self.round_places();
        }
        for reading in self.readings.iter().filter(|reading| reading.is_discrete) {
            places.extend(reading.points.iter().take(MOST_ROWS).map(|&(x, _)| x));
        }
        let names: Vec<&str> = self.readings.iter().map(|reading| reading.name.as_str()).collect();
        let mut table = self.table_with_columns(&names);
        for x in sorted_distinct(places) {
            let heights = self.readings.iter().map(|reading| reading.at(x));
            let cells: Vec<String> = heights.map(|y| y.map_or(NO_VALUE.into(), |y| write::significant(y, 3))).collect();
            table.row(&self.x.words(x), &cells);
        }
        table
    }

    /// For a panel with no readings, the heights of its curves as they are drawn.
    fn curve_table(&self) -> Option<Table> {
        let (names, curves): (Vec<&str>, Vec<&Mark>) = self.series().into_iter().unzip();
        if curves.is_empty() {
            return None;
        }
        let mut table = self.table_with_columns(&names);
        for x in self.round_places() {
            let heights = curves.iter().map(|curve| interpolated(curve.points(), x));
            let cells: Vec<String> = heights.map(|y| y.map_or(NO_VALUE.into(), |y| self.y.words(y))).collect();
            table.row(&self.x.words(x), &cells);
        }
        Some(table)
    }

    /// For a panel with no curves, its first hundred upright lines, such as intervals.
    fn segment_table(&self) -> Option<Table> {
        let mut upright: Vec<[Point; 2]> = Vec::new();
        for mark in &self.marks {
            if let Shape::Segments(segments) = &mark.shape {
                upright.extend(segments.iter().filter(|[(x, _), (end_x, _)]| x == end_x));
            }
        }
        upright.truncate(MOST_ROWS);
        let mut table = Table::plain(&self.heading, &[&self.x.label, "From", "To"]);
        while let Some(index) = leftmost(&upright) {
            let [(x, from), (_, to)] = upright.remove(index);
            table.row(&self.x.words(x), &[self.y.words(from), self.y.words(to)]);
        }
        if table.rows.is_empty() { None } else { Some(table) }
    }

    /// For a scatter plot, its first hundred points. Faint ones are draws, and not data.
    fn point_table(&self) -> Option<Table> {
        let mut table = Table::plain("The points", &[&self.x.label, &self.y.label]);
        let dots = self.marks.iter().filter(|mark| matches!(mark.shape, Shape::Dots(_)) && mark.opacity > FAINT);
        for &(x, y) in dots.flat_map(Mark::points).take(MOST_ROWS) {
            table.row(&self.x.words(x), &[self.y.words(y)]);
        }
        if table.rows.len() > 1 { Some(table) } else { None }
    }

    fn data_table(&self) -> Option<Table> {
        if self.y.scale == Scale::Hidden {
            None
        } else if self.readings.is_empty() {
            self.curve_table().or_else(|| self.segment_table()).or_else(|| self.point_table())
        } else {
            Some(self.reading_table())
        }
    }
}

/// The index of the first segment among those that start furthest left.
fn leftmost(segments: &[[Point; 2]]) -> Option<usize> {
    let x_of = |index: usize| {
        let [(x, _), _] = segments[index];
        x
    };
    (0..segments.len()).min_by(|&a, &b| x_of(a).total_cmp(&x_of(b)))
}

impl Figure {
    pub fn data_tables(&self) -> Vec<Table> {
        self.panels.iter().filter_map(Panel::data_table).collect()
    }
}
