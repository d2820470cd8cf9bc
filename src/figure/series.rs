//! All that a figure plots, as named series of numbers.

use super::{Figure, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::math::Interval;
use std::collections::BTreeSet;

pub struct Series {
    pub name: String,
    /// What its heights measure.
    pub quantity: String,
    /// In the units of the axes' labels. An upright line has no height, and a level one no x.
    pub points: Vec<(Option<f64>, Option<f64>)>,
}

impl Mark {
    fn name_in_export(&self) -> &str {
        let of_role = match (self.role, &self.shape) {
            (Role::Prior, _) => "Prior",
            (Role::Likelihood, Shape::Line(_)) => "Likelihood",
            (Role::Likelihood, _) => "Data",
            (Role::Posterior, _) => "Posterior",
            (Role::Predictive, _) => "Predictive",
            (Role::Draw, _) => "Draws",
            (_, Shape::Line(_)) => "Line",
            (_, Shape::Segments(_)) => "Intervals",
            _ => "Points",
        };
        self.export_name.as_deref().or(self.name()).unwrap_or(of_role)
    }
}

impl Panel {
    /// What tells it from the figure's other panels.
    fn title(&self) -> &str {
        [&self.heading, &self.x.label, &self.y.label].into_iter().find(|text| !text.is_empty()).map_or("", |text| text)
    }

    /// Whether a reading has the same numbers as this mark, at round places.
    fn is_read(&self, mark: &Mark) -> bool {
        matches!(mark.shape, Shape::Line(_) | Shape::Bars(..))
            && mark.export_name.is_none()
            && self.readings.iter().any(|reading| reading.role == mark.role)
    }

    /// The x of a line across the whole height, or the y of one across the whole width.
    fn place_of_rule(&self, mark: &Mark) -> Option<(Option<f64>, Option<f64>)> {
        let Shape::Line(points) = &mark.shape else { return None };
        let [(x, y), (end_x, end_y)] = points[..] else { return None };
        if x == end_x && self.y.range == Interval::new(y, end_y) {
            Some((Some(self.x.value(x)), None))
        } else if y == end_y && self.x.range == Interval::new(x, end_x) {
            Some((None, Some(self.y.value(y))))
        } else {
            None
        }
    }

    fn series_of(&self, mark: &Mark) -> Vec<Series> {
        let quantity = if self.y.scale == Scale::Hidden { "Height in the drawing" } else { &self.y.label };
        let name = mark.name_in_export();
        let series = |part: &str, points| Series { name: format!("{name}{part}"), quantity: quantity.into(), points };
        let values = |points: &[Point]| -> Vec<_> {
            points.iter().map(|&(x, y)| (Some(self.x.value(x)), Some(self.y.value(y)))).collect()
        };
        let is_named = mark.export_name.is_some() || mark.label.is_some();
        if let Some(place) = self.place_of_rule(mark) {
            return if is_named { vec![series("", vec![place])] } else { Vec::new() };
        }
        if self.is_read(mark) {
            return Vec::new();
        }
        match &mark.shape {
            Shape::Line(points) | Shape::Bars(points, _) | Shape::Dots(points) | Shape::Rings(points) => {
                vec![series("", values(points))]
            }
            Shape::Segments(segments) => {
                let starts: Vec<Point> = segments.iter().map(|&[start, _]| start).collect();
                let ends: Vec<Point> = segments.iter().map(|&[_, end]| end).collect();
                vec![series(": from", values(&starts)), series(": to", values(&ends))]
            }
            // A band's outline goes out along its lower edge and back along its upper one. Other fills are shading.
            Shape::Fill(outline) if is_named => {
                let (lower, upper) = outline.split_at(outline.len() / 2);
                let upper: Vec<Point> = upper.iter().rev().copied().collect();
                vec![series(": low", values(lower)), series(": high", values(&upper))]
            }
            _ => Vec::new(),
        }
    }

    fn all_series(&self) -> Vec<Series> {
        let mut all = Vec::new();
        for reading in &self.readings {
            let quantity = match self.y.label.as_str() {
                _ if reading.is_discrete => "Probability",
                "" => "Density",
                label => label,
            };
            let points = reading.points.iter().map(|&(x, y)| (Some(self.x.value(x)), Some(y))).collect();
            all.push(Series { name: reading.name.clone(), quantity: quantity.into(), points });
        }
        all.extend(self.marks.iter().flat_map(|mark| self.series_of(mark)));
        all.retain(|series| !series.points.is_empty());
        all
    }
}

impl Figure {
    /// A name that an earlier panel has used gets its own panel's title after it, as does every name in a tile.
    /// Schematics have no scale, and are left out.
    pub fn all_series(&self) -> Vec<Series> {
        let mut all: Vec<Series> = Vec::new();
        for panel in &self.panels {
            if panel.x.scale == Scale::Hidden {
                continue;
            }
            let earlier: BTreeSet<String> = all.iter().map(|series| series.name.clone()).collect();
            for mut series in panel.all_series() {
                if panel.place == Place::Tile || earlier.contains(&series.name) {
                    series.name = format!("{} ({})", series.name, panel.title());
                }
                all.push(series);
            }
        }
        all
    }
}
