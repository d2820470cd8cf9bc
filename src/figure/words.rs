//! A figure in words, for those who cannot see it.

use super::{Axis, Figure, Mark, Panel, Point, Reading, Scale, Shape};
use crate::text::write;
use std::f64::consts::LN_10;

impl Axis {
    /// The value that a coordinate stands for.
    pub fn value(&self, place: f64) -> f64 {
        if self.scale == Scale::Log { 10_f64.powf(place) } else { place }
    }

    pub(super) fn words(&self, place: f64) -> String {
        match self.scale {
            Scale::Log => write::from_ln(place * LN_10),
            // Adding zero turns −0 into 0.
            Scale::Whole => write::given(place.round() + 0.0),
            _ => write::resolved_brief(write::round_to(place, self.range.width() / 1000.0), self.range.width() / 10.0),
        }
    }
}

impl Mark {
    pub fn name(&self) -> Option<&str> {
        self.label.as_ref().map(|label| label.text.trim())
    }

    fn is_series(&self) -> bool {
        matches!(self.shape, Shape::Line(_) | Shape::Bars(..)) && self.points().len() > 2
    }
}

impl Panel {
    /// The curves worth a name: those with a label, or else the last one, under the name of its axis.
    pub fn series(&self) -> Vec<(&str, &Mark)> {
        let curves = || self.marks.iter().filter(|mark| mark.is_series());
        let named: Vec<_> = curves().filter_map(|mark| Some((mark.name()?, mark))).collect();
        if named.is_empty() {
            curves().next_back().map(|mark| (self.y.label.as_str(), mark)).into_iter().collect()
        } else {
            named
        }
    }

    fn shape_in_words(&self, name: &str, points: &[Point]) -> String {
        let (_, left_y) = points[0];
        let (_, right_y) = points[points.len() - 1];
        let (mut peak_x, mut peak_y) = points[0];
        let (mut dip_x, mut dip_y) = points[0];
        for &(x, y) in points {
            if y > peak_y {
                (peak_x, peak_y) = (x, y);
            }
            if y < dip_y {
                (dip_x, dip_y) = (x, y);
            }
        }
        let height = |y: f64| if y > self.y.range.high { "above the plot".into() } else { self.y.words(y) };
        let slack = 0.02 * self.y.range.width();
        if peak_y > left_y.max(right_y) + slack {
            format!("{name} peaks at {}, with height {}.", self.x.words(peak_x), height(peak_y))
        } else if dip_y < left_y.min(right_y) - slack {
            format!("{name} is lowest at {}, with height {}.", self.x.words(dip_x), height(dip_y))
        } else {
            format!("{name} runs from {} on the left to {} on the right.", height(left_y), height(right_y))
        }
    }

    /// Bars are drawn to one side of their values, so their true points come from their reading.
    fn true_points<'a>(&'a self, mark: &'a Mark) -> &'a [Point] {
        let is_own = |reading: &&Reading| {
            reading.is_discrete && reading.role == mark.role && reading.points.len() == mark.points().len()
        };
        self.readings.iter().find(is_own).map_or(mark.points(), |reading| &reading.points)
    }

    fn description(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.heading.is_empty() {
            sentences.push(format!("{}.", self.heading));
        }
        if !self.place.is_schematic() && self.y.scale != Scale::Hidden {
            let low = self.x.words(self.x.range.low);
            let high = self.x.words(self.x.range.high);
            let across = if self.x.label.is_empty() { "values" } else { &self.x.label };
            sentences.push(format!("{} against {across}, from {low} to {high}.", self.y.label));
            for (name, mark) in self.series() {
                sentences.push(self.shape_in_words(name, self.true_points(mark)));
            }
        }
        let mut notes: Vec<&str> = self.marks.iter().filter(|mark| !mark.is_series()).filter_map(Mark::name).collect();
        notes.dedup();
        notes.extend(self.x.callouts.iter().map(|callout| callout.text.as_str()));
        if !notes.is_empty() {
            sentences.push(format!("Marked: {}.", notes.join("; ")));
        }
        sentences
    }
}

impl Figure {
    pub fn description(&self) -> String {
        let mut sentences = Vec::new();
        if !self.title.is_empty() && !self.panels.is_empty() {
            sentences.push(format!("{}.", self.title));
        }
        sentences.extend(self.panels.iter().flat_map(Panel::description));
        sentences.join(" ")
    }
}
