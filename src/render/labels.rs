//! Puts each label beside what it names: never on another label, and off the lines wherever possible.
//!
//! Every offset from every anchor on the mark has a cost, and the cheapest wins.

use super::ink::{Ink, walk};
use super::surface::{Font, LEAST_SHRINK};
use super::{Align, FONT, Frame, Pen, Rect, Stroke, Surface, Text, clip, highest};
use crate::figure::{FAINT, Label, Mark, Point, Shape, Side, Weight};
use crate::math::Interval;

/// Lying on a line costs more than any clear place does.
const COST_OF_CROSSING: f64 = 400.0;
const COST_OF_INKED_CELL: f64 = 4.0;
/// A label this near to another mark might be taken for that one's.
const NEIGHBOURHOOD: f64 = 9.0;
const COST_OF_NEIGHBOUR: f64 = 30.0;
/// For an anchor at the foot of the plot, against none at the top of the mark.
const COST_OF_LOWEST_ANCHOR: f64 = 60.0;
/// For each step, across or down, from the direction that was asked for.
const COST_OF_TURN: f64 = 12.0;
const ANCHOR_SPACING: f64 = 14.0;

/// A place on a mark to attach its label.
struct Anchor {
    at: Point,
    cost: f64,
}

/// Where a label lies from its anchor. `dx` and `dy` are each −1, 0 or 1, with y running down.
struct Offset {
    dx: f64,
    dy: f64,
    gap: f64,
    cost: f64,
}

#[derive(Clone, Copy)]
struct Placement {
    rect: Rect,
    anchor: Point,
    cost: f64,
}

impl Placement {
    fn crosses_ink(&self) -> bool {
        self.cost >= COST_OF_CROSSING
    }
}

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

    /// Notes where a mark has ink, and returns that ink if the mark has a label.
    /// Faint lines and washes may be written over.
    pub fn avoid(&mut self, mark: &Mark, strokes: &'a [Stroke]) -> Option<Ink> {
        let is_strong = mark.opacity > FAINT || matches!(mark.shape, Shape::Bars(..));
        if strokes.is_empty() || !is_strong {
            self.faint.extend(strokes.iter().filter_map(Stroke::path));
            return None;
        }
        if mark.label.is_none() {
            self.ink.add(mark, strokes);
            return None;
        }
        let mut own_ink = Ink::blank(self.frame.rect);
        own_ink.add(mark, strokes);
        self.ink.include(&own_ink);
        Some(own_ink)
    }

    pub fn reserve(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// `own_ink` is what `avoid` gave for this mark.
    pub fn place(&mut self, mark: &Mark, strokes: &[Stroke], own_ink: Option<&Ink>) -> Vec<Stroke> {
        let Some(label) = &mark.label else { return Vec::new() };
        if let Shape::Caption(at, room) = mark.shape {
            return self.caption(mark, label, at, room).into_iter().collect();
        }
        let anchors = self.anchors(mark, strokes);
        let text = self.text_at_origin(mark, label, &label.text);
        let may_cross = label.brief.is_none() && label.side != Side::Inside;
        if let Some(placement) = self.cheapest(label, &text, &anchors, own_ink)
            && (may_cross || !placement.crosses_ink())
        {
            return self.write(label, text, placement);
        }
        let Some(brief) = &label.brief else { return Vec::new() };
        let text = self.text_at_origin(mark, label, brief);
        match self.cheapest(label, &text, &anchors, own_ink) {
            Some(placement) => self.write(label, text, placement),
            None => Vec::new(),
        }
    }

    /// Its brief form stands in where the text would be cut short. Either is left out where it would meet another label.
    fn caption(&mut self, mark: &Mark, label: &Label, at: Point, room: f64) -> Option<Stroke> {
        let surface = self.surface;
        let bold = mark.weight == Weight::Bold;
        let room = self.frame.width_in_scene(room);
        let fits = surface.text_width(&label.text, Font { size: LEAST_SHRINK * size_of(label), bold }) <= room;
        let words = match &label.brief {
            Some(brief) if !fits => brief,
            _ => &label.text,
        };
        let (words, font) = surface.fitted(words, Font { size: size_of(label), bold }, room);
        let align = match label.side {
            Side::Right => Align::Start,
            Side::Left => Align::End,
            _ => Align::Middle,
        };
        let text = surface.text(&words, self.frame.to_scene(at), align, font, surface.theme.colour(mark.role));
        if words == "…" || words.is_empty() || self.meets_label(text.rect, -1.0) {
            return None;
        }
        self.reserve(text.rect);
        Some(Stroke::Text(text))
    }

    fn meets_label(&self, rect: Rect, margin: f64) -> bool {
        self.taken.iter().any(|other| other.grown(margin).overlaps(rect))
    }

    /// High on a curve is best.
    fn anchors(&self, mark: &Mark, strokes: &[Stroke]) -> Vec<Anchor> {
        let mut points: Vec<Point> = Vec::new();
        for path in strokes.iter().filter_map(Stroke::path) {
            walk(path, ANCHOR_SPACING, &mut |point| points.push(point));
            points.extend(highest(path));
        }
        if points.is_empty() {
            let all = mark.points().iter().map(|&point| self.frame.to_scene(point));
            points = all.filter(|&point| self.frame.rect.grown(0.5).contains(point)).take(200).collect();
        }
        let top = points.iter().map(|&(_, y)| y).fold(f64::MAX, f64::min);
        let depth = (self.frame.rect.y.high - top).max(12.0);
        // The highest comes first, since it is the likeliest to rule the others out.
        if let Some(index) = points.iter().position(|&(_, y)| y == top) {
            points.swap(0, index);
        }
        let thinning = 1 + mark.points().len() / 600;
        let anchor = |(x, y): Point| Anchor { at: (x, y), cost: COST_OF_LOWEST_ANCHOR * (y - top) / depth };
        points.into_iter().step_by(thinning).map(anchor).collect()
    }

    fn text_at_origin(&self, mark: &Mark, label: &Label, words: &str) -> Text {
        let font = if label.leader {
            Font::regular(0.9 * FONT)
        } else {
            let bold = !matches!(mark.shape, Shape::Spot(_)) || label.side == Side::Inside || label.is_large;
            Font { size: size_of(label), bold }
        };
        let (words, font) = self.surface.fitted(words, font, self.frame.rect.x.width() - 6.0);
        self.surface.text(&words, (0.0, 0.0), Align::Middle, font, self.surface.theme.colour(mark.role))
    }

    /// `text` is centred on the origin. Costs only add up, so a place is dropped as soon as it cannot win.
    fn cheapest(&self, label: &Label, text: &Text, anchors: &[Anchor], own_ink: Option<&Ink>) -> Option<Placement> {
        let half_width = text.rect.x.high;
        let half_height = text.rect.y.high;
        let plot = self.frame.rect;
        let centres = Rect {
            x: Interval::new(plot.x.low + half_width + 3.0, plot.x.high - half_width),
            y: Interval::new(plot.y.low + half_height - 3.0, plot.y.high - half_height),
        };
        let is_beaten = |cost: f64, best: Option<Placement>| best.is_some_and(|best| best.cost <= cost);
        let mut best = None;
        for offset in offsets(label) {
            if is_beaten(offset.cost, best) {
                continue;
            }
            for anchor in anchors {
                let mut cost = anchor.cost + offset.cost;
                if is_beaten(cost, best) {
                    continue;
                }
                let (anchor_x, anchor_y) = anchor.at;
                let wanted_x = anchor_x + offset.dx * (half_width + offset.gap);
                let wanted_y = anchor_y + offset.dy * (half_height + offset.gap);
                let x = centres.x.clamp(wanted_x);
                let y = centres.y.clamp(wanted_y);
                // Being pushed back into the plot matters less sideways than up or down.
                cost += 0.25 * (x - wanted_x).abs();
                cost += 2.0 * (y - wanted_y).abs();
                let rect = Rect { x: Interval::around(x, half_width), y: Interval::around(y, half_height) };
                let is_barred = label.brief.is_some() && changes_side(label, &offset, x - anchor_x);
                if is_barred || is_beaten(cost, best) || self.meets_label(rect, 1.5) {
                    continue;
                }
                cost += self.cost_of_ink(label, rect, own_ink);
                if !is_beaten(cost, best) {
                    best = Some(Placement { rect, anchor: anchor.at, cost });
                }
            }
        }
        best
    }

    fn cost_of_ink(&self, label: &Label, rect: Rect, own_ink: Option<&Ink>) -> f64 {
        let inked_cells = self.ink.count(rect, None);
        if inked_cells > 0.0 {
            COST_OF_CROSSING + COST_OF_INKED_CELL * inked_cells
        } else if !label.leader && self.ink.count(rect.grown(NEIGHBOURHOOD), own_ink) > 0.0 {
            COST_OF_NEIGHBOUR
        } else {
            0.0
        }
    }

    /// The text in its place, with its leader, and with a halo if it lies on lines.
    fn write(&mut self, label: &Label, text: Text, placement: Placement) -> Vec<Stroke> {
        let Placement { rect, anchor, .. } = placement;
        self.reserve(rect);
        let mut strokes = Vec::new();
        if label.leader {
            let reach = rect.grown(2.0);
            let tip = (reach.x.clamp(anchor.0), reach.y.clamp(anchor.1));
            strokes.push(Stroke::Path(vec![anchor, tip], Pen::plain(text.colour, 0.8)));
        }
        if placement.crosses_ink() || self.is_over_faint_lines(rect) {
            let halo = Pen { opacity: 0.82, ..Pen::plain(self.surface.theme.paper(), 0.0) };
            strokes.push(Stroke::Polygon(rect.corners(), halo));
        }
        strokes.push(Stroke::Text(Text { rect, ..text }));
        strokes
    }

    /// Whether two or more of them pass through `rect`.
    fn is_over_faint_lines(&self, rect: Rect) -> bool {
        let enters = |piece: &[Point]| Rect::spanning(piece).overlaps(rect) && !clip::line(piece, rect).is_empty();
        self.faint.iter().filter(|path| path.windows(2).any(enters)).nth(1).is_some()
    }
}

fn size_of(label: &Label) -> f64 {
    if label.is_large { 1.45 * FONT } else { FONT }
}

/// Whether a label has left the side that it asked for. Its centre is `rightwards` of its anchor.
fn changes_side(label: &Label, offset: &Offset, rightwards: f64) -> bool {
    if label.leader {
        let wrong_way = if label.side == Side::Left { rightwards } else { -rightwards };
        return wrong_way > 6.0;
    }
    match label.side {
        Side::Above => offset.dy != -1.0,
        Side::Below => offset.dy != 1.0,
        Side::Left | Side::Right | Side::Inside => offset.dy != 0.0,
    }
}

/// The offsets to try. They cost more the further they are, and the more they turn from the side asked for.
fn offsets(label: &Label) -> Vec<Offset> {
    const DIRECTIONS: [Point; 8] =
        [(0.0, -1.0), (1.0, -1.0), (-1.0, -1.0), (1.0, 0.0), (-1.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (0.0, 1.0)];
    // A leader to the left or right slants upwards.
    let slant = if label.leader { -1.0 } else { 0.0 };
    let (wanted_dx, wanted_dy) = match label.side {
        Side::Above => (0.0, -1.0),
        Side::Below => (0.0, 1.0),
        Side::Left => (-1.0, slant),
        Side::Right => (1.0, slant),
        Side::Inside => {
            return vec![
                Offset { dx: 0.0, dy: 0.0, gap: 0.0, cost: 0.0 },
                Offset { dx: 0.0, dy: -1.0, gap: 8.0, cost: 1.0 },
                Offset { dx: 0.0, dy: 1.0, gap: 8.0, cost: 2.0 },
            ];
        }
    };
    let gaps: &[f64] = if label.leader { &[12.0, 20.0, 30.0, 45.0, 65.0] } else { &[3.0, 7.0, 13.0, 24.0] };
    let cost_of_gap = if label.leader { 1.0 } else { 2.5 };
    let mut offsets = Vec::with_capacity(gaps.len() * DIRECTIONS.len());
    for &gap in gaps {
        for (dx, dy) in DIRECTIONS {
            let turn = (dx - wanted_dx).abs() + (dy - wanted_dy).abs();
            offsets.push(Offset { dx, dy, gap, cost: COST_OF_TURN * turn + gap * cost_of_gap });
        }
    }
    offsets
}
