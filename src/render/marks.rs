//! A panel's marks as clipped strokes: areas at the back, then lines, then labels.

use super::labels::Labeller;
use super::{Frame, Pen, Rect, Stroke, Surface, Theme, clip, highest};
use crate::figure::{Effect, Mark, Panel, Point, Role, Shape, Weight};
use crate::math::Interval;

/// More bars than this run together, and are drawn as one outline.
const MOST_BARS: usize = 400;
const HANDLE_RADIUS: f64 = 6.5;
/// A point on the edge of the plot is in sight, however it was rounded.
const EDGE_SLACK: f64 = 0.01;

fn pen(mark: &Mark, theme: Theme) -> Pen {
    let width = match mark.weight {
        Weight::Thin => 1.1,
        Weight::Normal if mark.role == Role::Likelihood => 2.4,
        Weight::Normal => 1.9,
        Weight::Bold => 2.8,
    };
    let dash_unit = f64::max(width, 1.6);
    let dash = Theme::dash(mark.dashes).map(|(on, off)| (on * dash_unit, off * dash_unit));
    Pen { colour: theme.colour(mark.role), opacity: mark.opacity, width, dash }
}

fn clipped_line(points: &[Point], bounds: Rect, pen: Pen) -> impl Iterator<Item = Stroke> + use<> {
    clip::line(points, bounds).into_iter().map(move |piece| Stroke::Path(piece, pen))
}

fn clipped_area(outline: &[Point], bounds: Rect, pen: Pen) -> Option<Stroke> {
    let corners = clip::polygon(outline, bounds);
    if corners.len() > 2 { Some(Stroke::Polygon(corners, pen)) } else { None }
}

fn strokes_of(mark: &Mark, frame: &Frame, theme: Theme) -> Vec<Stroke> {
    let pen = pen(mark, theme);
    let fill = Pen { width: 0.0, dash: None, ..pen };
    let bounds = frame.rect.grown(EDGE_SLACK);
    let points: Vec<Point> = mark.points().iter().map(|&point| frame.to_scene(point)).collect();
    let visible = points.iter().copied().filter(|&point| bounds.contains(point));
    let dot_radius = 1.0 + 1.35 * pen.width;
    match mark.shape {
        Shape::Line(_) => clipped_line(&points, bounds, pen).collect(),
        Shape::Segments(_) => points.chunks(2).flat_map(|ends| clipped_line(ends, bounds, pen)).collect(),
        Shape::Arrow(_) => {
            let head = clipped_area(&arrowhead(points[0], points[1]), bounds, fill);
            clipped_line(&points, bounds, pen).chain(head).collect()
        }
        Shape::Fill(_) => clipped_area(&points, bounds, fill).into_iter().collect(),
        Shape::Bars(_, width) => bars(&points, width, frame, fill),
        Shape::Dots(_) => visible.map(|centre| Stroke::Circle(centre, dot_radius, fill)).collect(),
        Shape::Lattice(_, (x_gap, y_gap)) => {
            let gap = frame.width_in_scene(x_gap).min(frame.height_in_scene(y_gap));
            let radius = (0.42 * gap).min(9.0);
            visible.map(|centre| Stroke::Circle(centre, radius, fill)).collect()
        }
        Shape::Rings(_) => {
            visible.flat_map(|centre| ring(centre, dot_radius - 0.4, Pen { width: 1.5, ..fill }, theme)).collect()
        }
        Shape::Pointer(_) => visible
            .map(|(x, y)| Stroke::Polygon(vec![(x, y), (x + 6.5, y + 10.0), (x - 6.5, y + 10.0)], fill))
            .collect(),
        Shape::Spot(_) | Shape::Caption(..) => Vec::new(),
    }
}

fn arrowhead((tail_x, tail_y): Point, (x, y): Point) -> [Point; 3] {
    const LENGTH: f64 = 8.0;
    const HALF_ANGLE: f64 = 0.4;
    let backwards = (tail_y - y).atan2(tail_x - x);
    let barb = |angle: f64| (x + LENGTH * angle.cos(), y + LENGTH * angle.sin());
    [(x, y), barb(backwards - HALF_ANGLE), barb(backwards + HALF_ANGLE)]
}

/// `tops` are in the scene's units, and `width` in those of the x axis.
fn bars(tops: &[Point], width: f64, frame: &Frame, fill: Pen) -> Vec<Stroke> {
    let bounds = frame.rect.grown(EDGE_SLACK);
    let half_width = frame.width_in_scene(width / 2.0);
    let base = frame.y_in_scene(0.0);
    if tops.len() <= MOST_BARS {
        let bar = |&(x, y): &Point| Rect { x: Interval::around(x, half_width), y: Interval::new(y, base) };
        return tops.iter().filter_map(|top| clipped_area(&bar(top).corners(), bounds, fill)).collect();
    }
    // The outline goes through the tallest bar in each unit of width.
    let half_width = half_width.clamp(0.5, frame.rect.x.width() / MOST_BARS as f64);
    let mut outline = Vec::new();
    for (x, y) in tops.chunk_by(|(x, _), (next_x, _)| x.floor() == next_x.floor()).filter_map(highest) {
        outline.extend([(x - half_width, base), (x - half_width, y), (x + half_width, y), (x + half_width, base)]);
    }
    clipped_area(&outline, bounds, fill).into_iter().collect()
}

fn ring(centre: Point, radius: f64, pen: Pen, theme: Theme) -> [Stroke; 2] {
    [Stroke::Circle(centre, radius, Pen::plain(theme.paper(), 0.0)), Stroke::Circle(centre, radius, pen)]
}

/// A ring for each handle in sight, which labels then keep off. A row of the data has its own mark.
fn handle_rings(panel: &Panel, frame: &Frame, theme: Theme, labeller: &mut Labeller) -> Vec<Stroke> {
    let mut rings = Vec::new();
    for handle in panel.handles.iter().filter(|handle| !matches!(handle.effect, Effect::Point { .. })) {
        let (x, y) = frame.to_scene(handle.at);
        if frame.rect.grown(EDGE_SLACK).contains((x, y)) {
            rings.extend(ring((x, y), HANDLE_RADIUS, Pen::plain(theme.colour(handle.role), 2.4), theme));
            labeller.reserve(Rect { x: Interval::around(x, HANDLE_RADIUS), y: Interval::around(y, HANDLE_RADIUS) });
        }
    }
    rings
}

pub fn draw(panel: &Panel, frame: &Frame, surface: &Surface, strokes: &mut Vec<Stroke>) {
    let drawn: Vec<Vec<Stroke>> = panel.marks.iter().map(|mark| strokes_of(mark, frame, surface.theme)).collect();
    let mut labeller = Labeller::new(frame, surface);
    let mut inks = Vec::with_capacity(drawn.len());
    for (mark, own_strokes) in panel.marks.iter().zip(&drawn) {
        inks.push(labeller.avoid(mark, own_strokes));
    }
    let mut on_top =
        if surface.interactive { handle_rings(panel, frame, surface.theme, &mut labeller) } else { Vec::new() };
    for (index, mark) in panel.marks.iter().enumerate() {
        on_top.extend(labeller.place(mark, &drawn[index], inks[index].as_ref()));
    }
    let mut lines = Vec::new();
    for (mark, own_strokes) in panel.marks.iter().zip(drawn) {
        if matches!(mark.shape, Shape::Fill(_) | Shape::Bars(..)) {
            strokes.extend(own_strokes);
        } else {
            lines.extend(own_strokes);
        }
    }
    strokes.extend(lines);
    strokes.extend(on_top);
}
