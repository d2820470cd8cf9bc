//! Puts each label beside what it names: never on another label, and off the lines wherever possible.

use super::{Align, FONT, Frame, Pen, Rect, Stroke, Surface};
use crate::figure::{Mark, Point, Shape, Side};
use crate::math::Interval;

const CELL: f64 = 4.0;
const EMPTY: u16 = u16::MAX;
const SEVERAL: u16 = u16::MAX - 1;
const COST_OF_CROSSING: f64 = 400.0;
const COST_OF_NEIGHBOUR: f64 = 45.0;

pub struct Labeller<'a> {
    frame: &'a Frame,
    surface: &'a Surface,
    /// Which mark has ink in each cell.
    ink: Vec<u16>,
    columns: usize,
    taken: Vec<Rect>,
}

impl<'a> Labeller<'a> {
    pub fn new(frame: &'a Frame, surface: &'a Surface) -> Self {
        let [columns, rows] = [frame.rect.x, frame.rect.y].map(|side| (side.width() / CELL) as usize + 1);
        Self { frame, surface, ink: vec![EMPTY; columns * rows], columns, taken: Vec::new() }
    }

    fn cell(&self, (x, y): Point) -> (usize, usize) {
        let Rect { x: xs, y: ys } = self.frame.rect;
        (((xs.clamp(x) - xs.low) / CELL) as usize, ((ys.clamp(y) - ys.low) / CELL) as usize)
    }

    fn rows_under(&self, rect: Rect) -> impl Iterator<Item = std::ops::RangeInclusive<usize>> + use<> {
        let ((left, top), (right, bottom)) =
            (self.cell((rect.x.low, rect.y.low)), self.cell((rect.x.high, rect.y.high)));
        let columns = self.columns;
        (top..=bottom).map(move |row| row * columns + left..=row * columns + right)
    }

    fn stain(&mut self, point: Point, mark: u16) {
        let (column, row) = self.cell(point);
        let cell = &mut self.ink[row * self.columns + column];
        *cell = if *cell == EMPTY || *cell == mark { mark } else { SEVERAL };
    }

    /// Notes where a mark has ink. Faint lines and washes may be written over.
    pub fn avoid(&mut self, index: usize, mark: &Mark, strokes: &[Stroke]) {
        let is_bars = matches!(mark.shape, Shape::Bars(..));
        for stroke in strokes.iter().filter(|_| mark.opacity > 0.3 || is_bars) {
            match stroke {
                Stroke::Polygon(corners, _) if is_bars => {
                    let [x, y] = [|p: &Point| p.0, |p: &Point| p.1].map(|side| {
                        corners.iter().map(side).fold(Interval::new(f64::MAX, f64::MIN), Interval::including)
                    });
                    self.rows_under(Rect { x, y }).for_each(|row| self.ink[row].fill(index as u16));
                }
                Stroke::Path(points, _) => {
                    for pair in points.windows(2) {
                        let (xs, ys) = (Interval::new(pair[0].0, pair[1].0), Interval::new(pair[0].1, pair[1].1));
                        let steps = (xs.width().abs().max(ys.width().abs()) / CELL) as usize + 1;
                        xs.grid(steps).zip(ys.grid(steps)).for_each(|point| self.stain(point, index as u16));
                    }
                }
                Stroke::Circle(centre, ..) => self.stain(*centre, index as u16),
                _ => {}
            }
        }
    }

    pub fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    fn inked_cells(&self, rect: Rect, except: u16) -> f64 {
        let count = |row: std::ops::RangeInclusive<usize>| {
            self.ink[row].iter().filter(|&&mark| mark != EMPTY && mark != except).count()
        };
        self.rows_under(rect).map(count).sum::<usize>() as f64
    }

    /// Places to attach a label, each with a cost. High on a curve is best.
    fn anchors(&self, mark: &Mark, strokes: &[Stroke]) -> Vec<(Point, f64)> {
        let mut points: Vec<Point> = Vec::new();
        for stroke in strokes {
            let Stroke::Path(path, _) = stroke else { continue };
            for pair in path.windows(2) {
                let (xs, ys) = (Interval::new(pair[0].0, pair[1].0), Interval::new(pair[0].1, pair[1].1));
                let steps = (xs.width().hypot(ys.width()) / 14.0) as usize + 1;
                for point in xs.grid(steps).zip(ys.grid(steps)) {
                    if points.last().is_none_or(|last| (last.0 - point.0).hypot(last.1 - point.1) >= 12.0) {
                        points.push(point);
                    }
                }
            }
            points.extend(path.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1)));
        }
        if points.is_empty() {
            let all = mark.points().iter().map(|&point| self.frame.to_scene(point));
            points = all.filter(|&point| self.frame.rect.grown(0.5).contains(point)).take(200).collect();
        }
        let top = points.iter().map(|point| point.1).fold(f64::MAX, f64::min);
        let depth = (self.frame.rect.y.high - top).max(12.0);
        points.into_iter().map(|point| (point, 60.0 * (point.1 - top) / depth)).collect()
    }

    pub fn place(&mut self, index: usize, mark: &Mark, strokes: &[Stroke]) -> Vec<Stroke> {
        let Some(label) = &mark.label else { return Vec::new() };
        let (bounds, surface) = (self.frame.rect, self.surface);
        let (size, bold) = if label.leader {
            (0.9 * FONT, false)
        } else {
            (FONT, !matches!(mark.shape, Shape::Spot(_)) || label.side == Side::Inside)
        };
        let (words, size) = surface.fitted(&label.text, size, bold, bounds.x.width() - 6.0);
        let mut text = surface.text(&words, (0.0, 0.0), Align::Middle, size, bold, surface.theme.colour(mark.role));
        let (half_width, half_height) = (text.rect.x.high, text.rect.y.high);
        let mut best: Option<(f64, Rect, Point)> = None;
        for (anchor, anchor_cost) in self.anchors(mark, strokes) {
            for (dx, dy, gap, cost) in offsets(label.side, label.leader) {
                let wanted = (anchor.0 + dx * (half_width + gap), anchor.1 + dy * (half_height + gap));
                let x = Interval::new(bounds.x.low + half_width + 3.0, bounds.x.high - half_width).clamp(wanted.0);
                let y = Interval::new(bounds.y.low + half_height - 3.0, bounds.y.high - half_height).clamp(wanted.1);
                let rect = Rect { x: Interval::around(x, half_width), y: Interval::around(y, half_height) };
                let mut cost = anchor_cost + cost + 0.25 * (x - wanted.0).abs() + 2.0 * (y - wanted.1).abs();
                let is_beaten = |cost: f64| best.is_some_and(|best| best.0 <= cost);
                if is_beaten(cost) || self.taken.iter().any(|other| other.grown(1.5).overlaps(rect)) {
                    continue;
                }
                let crossed = self.inked_cells(rect, EMPTY);
                if crossed > 0.0 {
                    cost += COST_OF_CROSSING + 4.0 * crossed;
                } else if !label.leader && self.inked_cells(rect.grown(9.0), index as u16) > 0.0 {
                    cost += COST_OF_NEIGHBOUR;
                }
                if !is_beaten(cost) {
                    best = Some((cost, rect, anchor));
                }
            }
        }
        let Some((cost, rect, anchor)) = best else { return Vec::new() };
        let crosses = cost >= COST_OF_CROSSING;
        if crosses && label.side == Side::Inside {
            return Vec::new();
        }
        self.reserve(rect);
        text.rect = rect;
        let reach = rect.grown(2.0);
        let tip = (reach.x.clamp(anchor.0), reach.y.clamp(anchor.1));
        let leader = label.leader.then(|| Stroke::Path(vec![anchor, tip], Pen::plain(text.colour, 0.8)));
        let halo = crosses
            .then(|| Stroke::Polygon(rect.corners(), Pen { opacity: 0.82, ..Pen::plain(surface.theme.paper(), 0.0) }));
        leader.into_iter().chain(halo).chain([Stroke::Text(text)]).collect()
    }
}

/// Directions from the anchor, with a gap and a cost for straying from the side asked for.
fn offsets(side: Side, leader: bool) -> Vec<(f64, f64, f64, f64)> {
    let wanted = match side {
        Side::Inside => return vec![(0.0, 0.0, 0.0, 0.0), (0.0, -1.0, 8.0, 1.0), (0.0, 1.0, 8.0, 2.0)],
        Side::Above => (0.0, -1.0),
        Side::Below => (0.0, 1.0),
        Side::Left => (-1.0, if leader { -1.0 } else { 0.0 }),
        Side::Right => (1.0, if leader { -1.0 } else { 0.0 }),
    };
    let directions =
        [(0.0, -1.0), (1.0, -1.0), (-1.0, -1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (0.0, 1.0)];
    let gaps: &[f64] = if leader { &[12.0, 20.0, 30.0, 45.0, 65.0] } else { &[3.0, 7.0, 13.0, 24.0] };
    let offset = |(dx, dy): (f64, f64), gap: f64| {
        (dx, dy, gap, 12.0 * ((dx - wanted.0).abs() + (dy - wanted.1).abs()) + gap * if leader { 1.0 } else { 2.5 })
    };
    gaps.iter().flat_map(|&gap| directions.map(|direction| offset(direction, gap))).collect()
}
