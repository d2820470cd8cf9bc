//! Puts each label beside what it names: never on another label, and off the lines wherever possible.

use super::ink::{Ink, walk};
use super::{Align, FONT, Frame, Pen, Rect, Stroke, Surface, clip};
use crate::figure::{Label, Mark, Point, Shape, Side, Weight};
use crate::math::Interval;

const COST_OF_CROSSING: f64 = 400.0;
const COST_OF_NEIGHBOUR: f64 = 30.0;

pub struct Labeller<'a> {
    frame: &'a Frame,
    surface: &'a Surface,
    ink: Ink,
    /// Lines too faint to be worth avoiding, which would still cut through letters.
    faint: Vec<&'a [Point]>,
    taken: Vec<Rect>,
}

impl<'a> Labeller<'a> {
    pub fn new(frame: &'a Frame, surface: &'a Surface) -> Self {
        Self { frame, surface, ink: Ink::blank(frame.rect), faint: Vec::new(), taken: Vec::new() }
    }

    /// Notes where a mark has ink, and gives that. Faint lines and washes may be written over.
    pub fn avoid(&mut self, mark: &Mark, strokes: &'a [Stroke]) -> Option<Ink> {
        let is_bars = matches!(mark.shape, Shape::Bars(..));
        if strokes.is_empty() || !(mark.opacity > 0.3 || is_bars) {
            self.faint.extend(
                strokes.iter().filter_map(|it| if let Stroke::Path(path, _) = it { Some(&path[..]) } else { None }),
            );
            return None;
        }
        let mut own = mark.label.as_ref().map(|_| Ink::blank(self.frame.rect));
        strokes.iter().for_each(|stroke| own.as_mut().unwrap_or(&mut self.ink).add(stroke, is_bars));
        own.inspect(|own| self.ink.include(own))
    }

    pub fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    fn is_over_faint_lines(&self, rect: Rect) -> bool {
        let enters = |piece: &[Point]| Rect::spanning(piece).overlaps(rect) && !clip::line(piece, rect).is_empty();
        self.faint.iter().filter(|path| path.windows(2).any(enters)).nth(1).is_some()
    }

    /// Places to attach a label, each with a cost. High on a curve is best.
    fn anchors(&self, mark: &Mark, strokes: &[Stroke]) -> Vec<(Point, f64)> {
        let mut points: Vec<Point> = Vec::new();
        for stroke in strokes {
            let Stroke::Path(path, _) = stroke else { continue };
            walk(path, 14.0, &mut |point| points.push(point));
            points.extend(path.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1)));
        }
        if points.is_empty() {
            let all = mark.points().iter().map(|&point| self.frame.to_scene(point));
            points = all.filter(|&point| self.frame.rect.grown(0.5).contains(point)).take(200).collect();
        }
        let top = points.iter().map(|point| point.1).fold(f64::MAX, f64::min);
        let depth = (self.frame.rect.y.high - top).max(12.0);
        // The highest comes first, since it is the likeliest to rule the others out.
        if let Some(highest) = points.iter().position(|point| point.1 == top) {
            points.swap(0, highest);
        }
        points
            .into_iter()
            .step_by(1 + mark.points().len() / 600)
            .map(|point| (point, 60.0 * (point.1 - top) / depth))
            .collect()
    }

    /// `own` is what `avoid` gave for this mark.
    pub fn place(&mut self, mark: &Mark, strokes: &[Stroke], own: Option<&Ink>) -> Vec<Stroke> {
        let Some(label) = &mark.label else { return Vec::new() };
        if let Shape::Caption(at, room) = mark.shape {
            return self.caption(mark, label, at, room).into_iter().collect();
        }
        let brief = label.brief.as_deref();
        let whole =
            self.place_text(mark, (&label.text, label), (strokes, own), brief.is_none() && label.side != Side::Inside);
        whole.or_else(|| self.place_text(mark, (brief?, label), (strokes, own), true)).unwrap_or_default()
    }

    /// Its brief form stands in where the text would be cut short. Either is left out where it would meet another label.
    fn caption(&mut self, mark: &Mark, label: &Label, at: Point, room: f64) -> Option<Stroke> {
        let (frame, surface, bold) = (self.frame, self.surface, mark.weight == Weight::Bold);
        let room = room / frame.x.width() * frame.rect.x.width();
        let fits = surface.text_width(&label.text, 0.78 * FONT, bold) <= room;
        let (words, size) =
            surface.fitted(label.brief.as_ref().filter(|_| !fits).unwrap_or(&label.text), FONT, bold, room);
        let align = match label.side {
            Side::Right => Align::Start,
            Side::Left => Align::End,
            _ => Align::Middle,
        };
        let text = surface.text(&words, frame.to_scene(at), align, size, bold, surface.theme.colour(mark.role));
        let is_clear =
            words != "…" && !words.is_empty() && !self.taken.iter().any(|other| other.grown(-1.0).overlaps(text.rect));
        is_clear.then(|| {
            self.reserve(text.rect);
            Stroke::Text(text)
        })
    }

    fn place_text(
        &mut self,
        mark: &Mark,
        (words, label): (&str, &Label),
        (strokes, own): (&[Stroke], Option<&Ink>),
        may_cross: bool,
    ) -> Option<Vec<Stroke>> {
        let (bounds, surface) = (self.frame.rect, self.surface);
        let (size, bold) = if label.leader {
            (0.9 * FONT, false)
        } else {
            (FONT, !matches!(mark.shape, Shape::Spot(_)) || label.side == Side::Inside)
        };
        let (words, size) = surface.fitted(words, size, bold, bounds.x.width() - 6.0);
        let mut text = surface.text(&words, (0.0, 0.0), Align::Middle, size, bold, surface.theme.colour(mark.role));
        let (half_width, half_height) = (text.rect.x.high, text.rect.y.high);
        let mut best: Option<(f64, Rect, Point)> = None;
        let anchors = self.anchors(mark, strokes);
        for (dx, dy, gap, cost) in offsets(label.side, label.leader) {
            if best.is_some_and(|best| best.0 <= cost) {
                continue;
            }
            for &(anchor, anchor_cost) in &anchors {
                if best.is_some_and(|best| best.0 <= anchor_cost + cost) {
                    continue;
                }
                let wanted = (anchor.0 + dx * (half_width + gap), anchor.1 + dy * (half_height + gap));
                let x = Interval::new(bounds.x.low + half_width + 3.0, bounds.x.high - half_width).clamp(wanted.0);
                let y = Interval::new(bounds.y.low + half_height - 3.0, bounds.y.high - half_height).clamp(wanted.1);
                let rect = Rect { x: Interval::around(x, half_width), y: Interval::around(y, half_height) };
                let mut cost = anchor_cost + cost + 0.25 * (x - wanted.0).abs() + 2.0 * (y - wanted.1).abs();
                let is_beaten = |cost: f64| best.is_some_and(|best| best.0 <= cost);
                let strays = match (&label.brief, label.leader) {
                    (None, _) => false,
                    (_, true) => (x - anchor.0) * if label.side == Side::Left { 1.0 } else { -1.0 } > 6.0,
                    (_, false) => dy != f64::from(label.side == Side::Below) - f64::from(label.side == Side::Above),
                };
                if strays || is_beaten(cost) || self.taken.iter().any(|other| other.grown(1.5).overlaps(rect)) {
                    continue;
                }
                let crossed = self.ink.count(rect, None);
                if crossed > 0.0 {
                    cost += COST_OF_CROSSING + 4.0 * crossed;
                } else if !label.leader && self.ink.count(rect.grown(9.0), own) > 0.0 {
                    cost += COST_OF_NEIGHBOUR;
                }
                if !is_beaten(cost) {
                    best = Some((cost, rect, anchor));
                }
            }
        }
        let (cost, rect, anchor) = best?;
        let crosses = cost >= COST_OF_CROSSING;
        if crosses && !may_cross {
            return None;
        }
        self.reserve(rect);
        text.rect = rect;
        let reach = rect.grown(2.0);
        let tip = (reach.x.clamp(anchor.0), reach.y.clamp(anchor.1));
        let leader = label.leader.then(|| Stroke::Path(vec![anchor, tip], Pen::plain(text.colour, 0.8)));
        let halo = (crosses || self.is_over_faint_lines(rect))
            .then(|| Stroke::Polygon(rect.corners(), Pen { opacity: 0.82, ..Pen::plain(surface.theme.paper(), 0.0) }));
        Some(leader.into_iter().chain(halo).chain([Stroke::Text(text)]).collect())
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
