//! A panel's marks as clipped strokes: areas at the back, then lines, then labels.

use super::labels::Labeller;
use super::{Frame, Group, Kind, Pen, Rect, Row, Scene, Stroke, Surface, Theme, clip, highest, things};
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

fn strokes_of(mark: &Mark, frame: &Frame, surface: &Surface) -> Vec<Stroke> {
    let theme = surface.theme;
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
            let head = clipped_area(&arrowhead(points[0], points[1], 2.0 + 3.2 * pen.width), bounds, fill);
            clipped_line(&points, bounds, pen).chain(head).collect()
        }
        Shape::Fill(_) => clipped_area(&points, bounds, fill).into_iter().collect(),
        Shape::Bars(_, width) => bars(&points, width, frame, fill),
        Shape::Dots(_) => visible.map(|centre| Stroke::Circle(centre, dot_radius, fill)).collect(),
        Shape::Lattice(_, (x_gap, y_gap), glyph) => {
            let size = frame.width_in_scene(x_gap).min(frame.height_in_scene(y_gap));
            visible.map(|centre| things::shape(glyph, centre, size, fill)).collect()
        }
        Shape::Row(ref things) => Row::new(things, frame.rect).strokes(surface),
        Shape::Jar(_, width, ref things) => {
            let (x, foot) = points[0];
            let across = Interval::around(x, frame.width_in_scene(width) / 2.0);
            things::jar(things, Rect { x: across, y: Interval::new(frame.rect.y.low, foot) }, surface)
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

fn arrowhead((tail_x, tail_y): Point, (x, y): Point, length: f64) -> [Point; 3] {
    const HALF_ANGLE: f64 = 0.4;
    let length = length.min((tail_x - x).hypot(tail_y - y));
    let backwards = (tail_y - y).atan2(tail_x - x);
    let barb = |angle: f64| (x + length * angle.cos(), y + length * angle.sin());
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

fn group_of(mark: &Mark, frame: &Frame) -> Group {
    let kind = match mark.shape {
        Shape::Fill(_) => Kind::Area,
        Shape::Bars(..) => Kind::Bars,
        Shape::Line(_) => Kind::Line,
        Shape::Dots(_) | Shape::Rings(_) | Shape::Lattice(..) | Shape::Row(_) => Kind::Dots,
        _ => Kind::Segments,
    };
    let source = if let Shape::Row(things) = &mark.shape { Row::new(things, frame.rect).source() } else { None };
    let is_main = mark.weight == Weight::Bold && mark.points().len() > 2;
    Group { is_main, source, ..Group::new(frame.panel, kind, mark.role) }
}

pub fn draw(panel: &Panel, frame: &Frame, surface: &Surface, scene: &mut Scene) {
    let drawn: Vec<Vec<Stroke>> = panel.marks.iter().map(|mark| strokes_of(mark, frame, surface)).collect();
    let mut labeller = Labeller::new(frame, surface);
    let mut inks = Vec::with_capacity(drawn.len());
    for (mark, own_strokes) in panel.marks.iter().zip(&drawn) {
        inks.push(labeller.avoid(mark, own_strokes));
    }
    let rings = if surface.interactive { handle_rings(panel, frame, surface.theme, &mut labeller) } else { Vec::new() };
    let mut on_top = vec![(Group::new(frame.panel, Kind::Handle, Role::Ink), rings)];
    for (index, mark) in panel.marks.iter().enumerate().filter(|(_, mark)| mark.label.is_some()) {
        let label = labeller.place(mark, &drawn[index], inks[index].as_ref());
        on_top.push((Group::new(frame.panel, Kind::Label, mark.role), label));
    }
    let groups = panel.marks.iter().map(|mark| group_of(mark, frame)).zip(drawn);
    let (areas, lines): (Vec<_>, Vec<_>) = groups.partition(|(group, _)| matches!(group.kind, Kind::Area | Kind::Bars));
    for (group, strokes) in areas.into_iter().chain(lines).chain(on_top) {
        scene.add(group, strokes);
    }
}
