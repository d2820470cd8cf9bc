//! A panel's marks as clipped strokes: areas at the back, then lines, then labels.

use super::labels::Labeller;
use super::{Frame, Pen, Rect, Stroke, Surface, Theme, clip};
use crate::figure::{Effect, Mark, Panel, Point, Role, Shape, Weight};
use crate::math::Interval;

const MOST_BARS: usize = 400;
const HANDLE_RADIUS: f64 = 6.5;

fn pen(mark: &Mark, theme: Theme) -> Pen {
    let width = match mark.weight {
        Weight::Thin => 1.1,
        Weight::Normal if mark.role == Role::Likelihood => 2.4,
        Weight::Normal => 1.9,
        Weight::Bold => 2.8,
    };
    let unit = f64::max(width, 1.6);
    let dash = Theme::dash(mark.dashes).map(|(on, off)| (on * unit, off * unit));
    Pen { colour: theme.colour(mark.role), opacity: mark.opacity, width, dash }
}

fn strokes_of(mark: &Mark, frame: &Frame, theme: Theme) -> Vec<Stroke> {
    let (pen, bounds) = (pen(mark, theme), frame.rect.grown(0.01));
    let fill = Pen { width: 0.0, dash: None, ..pen };
    let points: Vec<Point> = mark.points().iter().map(|&point| frame.to_scene(point)).collect();
    let paths = |points: &[Point]| clip::line(points, bounds).into_iter().map(move |piece| Stroke::Path(piece, pen));
    let polygon = |points: &[Point]| {
        Some(clip::polygon(points, bounds)).filter(|it| it.len() > 2).map(|it| Stroke::Polygon(it, fill))
    };
    let visible = points.iter().copied().filter(|&point| bounds.contains(point));
    let radius = 1.0 + 1.35 * pen.width;
    match mark.shape {
        Shape::Line(_) => paths(&points).collect(),
        Shape::Segments(_) => points.chunks(2).flat_map(paths).collect(),
        Shape::Arrow(_) => {
            let ((x, y), angle) = (points[1], (points[0].1 - points[1].1).atan2(points[0].0 - points[1].0));
            let [left, right] =
                [-0.4, 0.4].map(|turn: f64| (x + 8.0 * (angle + turn).cos(), y + 8.0 * (angle + turn).sin()));
            paths(&points).chain(polygon(&[(x, y), left, right])).collect()
        }
        Shape::Fill(_) => polygon(&points).into_iter().collect(),
        Shape::Bars(_, width) => {
            let (half, base) = (width / 2.0 / frame.x.width() * frame.rect.x.width(), frame.to_scene((0.0, 0.0)).1);
            let bar = |&(x, y): &Point| Rect { x: Interval::around(x, half), y: Interval::new(y, base) }.corners();
            if points.len() <= MOST_BARS {
                return points.iter().filter_map(|top| polygon(&bar(top))).collect();
            }
            // So many run together, so they are one outline, through the tallest in each unit of width.
            let tallest = |column: &[Point]| column.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1));
            let tops = points.chunk_by(|a, b| a.0.floor() == b.0.floor()).filter_map(tallest);
            let half = half.clamp(0.5, frame.rect.x.width() / MOST_BARS as f64);
            polygon(
                &tops
                    .flat_map(|(x, y)| [(x - half, base), (x - half, y), (x + half, y), (x + half, base)])
                    .collect::<Vec<_>>(),
            )
            .into_iter()
            .collect()
        }
        Shape::Dots(_) => visible.map(|centre| Stroke::Circle(centre, radius, fill)).collect(),
        Shape::Lattice(_, gaps) => {
            let [across, up] =
                [gaps.0 / frame.x.width() * frame.rect.x.width(), gaps.1 / frame.y.width() * frame.rect.y.width()];
            visible.map(|centre| Stroke::Circle(centre, (0.42 * across.min(up)).min(9.0), fill)).collect()
        }
        Shape::Rings(_) => {
            visible.flat_map(|centre| ring(centre, radius - 0.4, Pen { width: 1.5, ..fill }, theme)).collect()
        }
        Shape::Pointer(_) => visible
            .map(|(x, y)| Stroke::Polygon(vec![(x, y), (x + 6.5, y + 10.0), (x - 6.5, y + 10.0)], fill))
            .collect(),
        Shape::Spot(_) | Shape::Caption(..) => Vec::new(),
    }
}

fn ring(centre: Point, radius: f64, pen: Pen, theme: Theme) -> [Stroke; 2] {
    [Stroke::Circle(centre, radius, Pen::plain(theme.paper(), 0.0)), Stroke::Circle(centre, radius, pen)]
}

pub fn draw(panel: &Panel, frame: &Frame, surface: &Surface, strokes: &mut Vec<Stroke>) {
    let theme = surface.theme;
    let drawn: Vec<Vec<Stroke>> = panel.marks.iter().map(|mark| strokes_of(mark, frame, theme)).collect();
    let mut labeller = Labeller::new(frame, surface);
    let inks = panel.marks.iter().zip(&drawn).map(|(mark, strokes)| labeller.avoid(mark, strokes)).collect::<Vec<_>>();
    let mut on_top = Vec::new();
    for handle in panel.handles.iter().filter(|it| surface.interactive && !matches!(it.effect, Effect::Point { .. })) {
        let centre = frame.to_scene(handle.at);
        if frame.rect.grown(0.01).contains(centre) {
            on_top.extend(ring(centre, HANDLE_RADIUS, Pen::plain(theme.colour(handle.role), 2.4), theme));
            labeller.reserve(Rect {
                x: Interval::around(centre.0, HANDLE_RADIUS),
                y: Interval::around(centre.1, HANDLE_RADIUS),
            });
        }
    }
    for (index, mark) in panel.marks.iter().enumerate() {
        on_top.extend(labeller.place(mark, &drawn[index], inks[index].as_ref()));
    }
    let is_area = |mark: &Mark| matches!(mark.shape, Shape::Fill(_) | Shape::Bars(..));
    let (areas, lines): (Vec<_>, Vec<_>) = panel.marks.iter().zip(drawn).partition(|(mark, _)| is_area(mark));
    strokes.extend(areas.into_iter().chain(lines).flat_map(|(_, strokes)| strokes).chain(on_top));
}
