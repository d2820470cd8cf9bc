//! A figure in words and tables, for those who cannot see it.

use super::{Axis, Figure, Mark, Panel, Place, Point, Reading, Scale, Shape, Table};
use crate::math::{Interval, sorted_distinct};
use crate::text::write;

const MOST_ROWS: usize = 100;

impl Axis {
    /// The value that a coordinate stands for.
    pub fn value(&self, place: f64) -> f64 {
        if self.scale == Scale::Log { 10_f64.powf(place) } else { place }
    }

    fn words(&self, place: f64) -> String {
        match self.scale {
            Scale::Log => write::from_ln(place * std::f64::consts::LN_10),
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

    /// The height at `x`, between the points on either side.
    fn height(&self, x: f64) -> Option<f64> {
        let pair = self.points().windows(2).find(|pair| pair[0].0 <= x && x <= pair[1].0 && pair[0].0 < pair[1].0)?;
        Some(Interval::new(pair[0].1, pair[1].1).at(Interval::new(pair[0].0, pair[1].0).fraction_of(x)))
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
        let (first, last) = (points[0], points[points.len() - 1]);
        let [low, high] = [-1.0, 1.0]
            .map(|sign| points.iter().fold(first, |best, &it| if sign * it.1 > sign * best.1 { it } else { best }));
        let height =
            |point: Point| if point.1 > self.y.range.high { "above the plot".into() } else { self.y.words(point.1) };
        let slack = 0.02 * self.y.range.width();
        if high.1 > first.1.max(last.1) + slack {
            format!("{name} peaks at {}, with height {}.", self.x.words(high.0), height(high))
        } else if low.1 < first.1.min(last.1) - slack {
            format!("{name} is lowest at {}, with height {}.", self.x.words(low.0), height(low))
        } else {
            format!("{name} runs from {} on the left to {} on the right.", height(first), height(last))
        }
    }

    fn description(&self) -> Vec<String> {
        let mut sentences: Vec<String> =
            [&self.heading].iter().filter(|it| !it.is_empty()).map(|it| format!("{it}.")).collect();
        if !matches!(self.place, Place::Strip(_)) && self.y.scale != Scale::Hidden {
            let [low, high] = [self.x.range.low, self.x.range.high].map(|end| self.x.words(end));
            let across = if self.x.label.is_empty() { "values" } else { &self.x.label };
            sentences.push(format!("{} against {across}, from {low} to {high}.", self.y.label));
            sentences.extend(self.series().into_iter().map(|(name, mark)| {
                // Bars stand beside their values, which their reading has.
                let is_own =
                    |it: &&Reading| it.is_discrete && it.role == mark.role && it.points.len() == mark.points().len();
                self.shape_in_words(name, self.readings.iter().find(is_own).map_or(mark.points(), |it| &it.points))
            }));
        }
        let mut notes: Vec<&str> = self.marks.iter().filter(|mark| !mark.is_series()).filter_map(Mark::name).collect();
        notes.dedup();
        notes.extend(self.x.callouts.iter().map(|callout| callout.text.as_str()));
        sentences.extend((!notes.is_empty()).then(|| format!("Marked: {}.", notes.join("; "))));
        sentences
    }

    fn data_table(&self) -> Option<Table> {
        let series = self.series();
        let names: Vec<&str> = match self.readings.is_empty() {
            true => series.iter().map(|it| it.0).collect(),
            false => self.readings.iter().map(|reading| reading.name.as_str()).collect(),
        };
        let mut table = Table::plain(&self.y.label, &[&[self.x.symbol.as_deref().unwrap_or("x")], &names[..]].concat());
        // A discrete distribution is listed at its own values.
        let atoms = self
            .readings
            .iter()
            .filter(|it| it.is_discrete)
            .flat_map(|it| it.points.iter().take(MOST_ROWS))
            .map(|it| it.0);
        let is_smooth = self.readings.is_empty() || self.readings.iter().any(|it| !it.is_discrete);
        let stops = self.x.multiples_of(self.x.round_step()).into_iter().filter(|_| is_smooth);
        for x in sorted_distinct(stops.chain(atoms).collect()) {
            let cells: Vec<String> = match self.readings.is_empty() {
                true => series.iter().map(|it| it.1.height(x).map_or("–".into(), |y| self.y.words(y))).collect(),
                false => {
                    self.readings.iter().map(|it| it.at(x).map_or("–".into(), |y| write::significant(y, 3))).collect()
                }
            };
            table.row(&self.x.words(x), &cells);
        }
        (!names.is_empty() && self.y.scale != Scale::Hidden).then_some(table)
    }

    /// For a panel with no curves, its first hundred upright lines, such as intervals.
    fn segment_table(&self) -> Option<Table> {
        let mut table = Table::plain(&self.heading, &[&self.x.label, "From", "To"]);
        let segments =
            self.marks.iter().filter_map(|mark| if let Shape::Segments(all) = &mark.shape { Some(all) } else { None });
        let mut upright: Vec<[Point; 2]> =
            segments.flatten().copied().filter(|[from, to]| from.0 == to.0).take(MOST_ROWS).collect();
        while let Some(first) = (0..upright.len()).min_by(|&a, &b| upright[a][0].0.total_cmp(&upright[b][0].0)) {
            let [from, to] = upright.remove(first);
            table.row(&self.x.words(from.0), &[self.y.words(from.1), self.y.words(to.1)]);
        }
        (!table.rows.is_empty() && self.y.scale != Scale::Hidden).then_some(table)
    }

    /// For a scatter plot, its first hundred points. Faint ones are draws, and not data.
    fn point_table(&self) -> Option<Table> {
        let mut table = Table::plain("The points", &[&self.x.label, &self.y.label]);
        let dots = self.marks.iter().filter(|it| matches!(it.shape, Shape::Dots(_)) && it.opacity > 0.3);
        dots.flat_map(Mark::points).take(MOST_ROWS).for_each(|&(x, y)| table.row(&self.x.words(x), &[self.y.words(y)]));
        (table.rows.len() > 1 && self.y.scale != Scale::Hidden).then_some(table)
    }
}

impl Figure {
    pub fn description(&self) -> String {
        let title = (!self.title.is_empty() && !self.panels.is_empty()).then(|| format!("{}.", self.title));
        title.into_iter().chain(self.panels.iter().flat_map(Panel::description)).collect::<Vec<_>>().join(" ")
    }

    pub fn data_tables(&self) -> Vec<Table> {
        self.panels
            .iter()
            .filter_map(|panel| panel.data_table().or_else(|| panel.segment_table()).or_else(|| panel.point_table()))
            .collect()
    }
}
