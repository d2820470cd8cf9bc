//! One stroke on its way to being another.

use crate::figure::Point;
use crate::math::Interval;
use crate::render::{Pen, Rect, Stroke, Text};

/// Outlines with no more points than this are matched corner to corner.
const MOST_CORNERS: usize = 8;

/// Both are of one variant, with as many points.
pub struct Morph {
    from: Stroke,
    to: Stroke,
}

fn mixed(from: f64, to: f64, share: f64) -> f64 {
    from + share * (to - from)
}

fn mixed_point(from: Point, to: Point, share: f64) -> Point {
    (mixed(from.0, to.0, share), mixed(from.1, to.1, share))
}

fn mixed_points(from: &[Point], to: &[Point], share: f64) -> Vec<Point> {
    from.iter().zip(to).map(|(&from, &to)| mixed_point(from, to, share)).collect()
}

fn mixed_pen(from: &Pen, to: &Pen, share: f64) -> Pen {
    let channel = |index: usize| mixed(from.colour[index].into(), to.colour[index].into(), share).round() as u8;
    Pen {
        colour: [0, 1, 2].map(channel),
        opacity: mixed(from.opacity, to.opacity, share),
        // A width of 0 means a fill.
        width: if from.width == 0.0 || to.width == 0.0 { to.width } else { mixed(from.width, to.width, share) },
        dash: to.dash,
    }
}

fn shifted_text(text: &Text, (right, down): Point) -> Text {
    let Rect { x, y } = text.rect;
    let rect = Rect { x: Interval::new(x.low + right, x.high + right), y: Interval::new(y.low + down, y.high + down) };
    Text { rect, ..text.clone() }
}

pub fn middle(stroke: &Stroke) -> Point {
    let extent = stroke.extent();
    (extent.x.middle(), extent.y.middle())
}

/// The same stroke with its middle at another place.
pub fn moved_to(stroke: &Stroke, (x, y): Point) -> Stroke {
    let (own_x, own_y) = middle(stroke);
    let shifted = |points: &[Point]| points.iter().map(|point| (point.0 + x - own_x, point.1 + y - own_y)).collect();
    match stroke {
        Stroke::Path(points, pen) => Stroke::Path(shifted(points), *pen),
        Stroke::Polygon(points, pen) => Stroke::Polygon(shifted(points), *pen),
        Stroke::Circle(_, radius, pen) => Stroke::Circle((x, y), *radius, *pen),
        Stroke::Text(text) => Stroke::Text(shifted_text(text, (x - own_x, y - own_y))),
    }
}

pub fn invisible(mut stroke: Stroke) -> Stroke {
    if let Stroke::Path(_, pen) | Stroke::Polygon(_, pen) | Stroke::Circle(_, _, pen) = &mut stroke {
        pen.opacity = 0.0;
    }
    stroke
}

/// For each point, the share of the area over `base` that lies before it. A little of the length is counted too, so
/// that the shares rise along stretches with no area.
fn shares_of_area(points: &[Point], base: f64) -> Vec<f64> {
    const WEIGHT_OF_LENGTH: f64 = 0.1;
    let mut shares = vec![0.0];
    let mut total = 0.0;
    for pair in points.windows(2) {
        let across = (pair[1].0 - pair[0].0).abs();
        let height = (base - pair[0].1.midpoint(pair[1].1)).abs();
        total += across * height + WEIGHT_OF_LENGTH * (across + (pair[1].1 - pair[0].1).abs()) + 1e-9;
        shares.push(total);
    }
    shares.into_iter().map(|share| share / total).collect()
}

fn point_at_share(points: &[Point], shares: &[f64], share: f64) -> Point {
    let after = shares.partition_point(|&own| own < share).clamp(1, shares.len() - 1);
    let fraction = Interval::new(shares[after - 1], shares[after]).fraction_of(share);
    mixed_point(points[after - 1], points[after], if fraction.is_finite() { fraction } else { 0.0 })
}

/// Two outlines with their points in pairs. Those of densities pair by quantile, so that a curve travels rather than
/// sinks and rises, and its shaded interval stays under it.
fn in_step(from: &[Point], to: &[Point], base: f64) -> [Vec<Point>; 2] {
    let has_same_places = || from.iter().zip(to).all(|(from, to)| from.0 == to.0);
    if from.len() == to.len() && (from.len() <= MOST_CORNERS || has_same_places()) {
        return [from.into(), to.into()];
    }
    let shares = [from, to].map(|points| shares_of_area(points, base));
    let all = crate::math::sorted_distinct(shares.concat());
    [(from, &shares[0]), (to, &shares[1])]
        .map(|(points, own)| all.iter().map(|&share| point_at_share(points, own, share)).collect())
}

/// A disc as a polygon with the corners of `outline`, each in its own direction.
fn rounded(outline: &[Point], (x, y): Point, radius: f64) -> Vec<Point> {
    let extent = Rect::spanning(outline);
    let direction = |point: &Point| (point.1 - extent.y.middle()).atan2(point.0 - extent.x.middle());
    outline.iter().map(direction).map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).collect()
}

impl Morph {
    pub fn still(stroke: &Stroke) -> Self {
        Self { from: stroke.clone(), to: stroke.clone() }
    }

    /// `base` is the height of the plot's floor. `None` where the one cannot become the other.
    pub fn new(from: &Stroke, to: &Stroke, base: Option<f64>) -> Option<Self> {
        let paired = |from: &[Point], to: &[Point]| match base {
            _ if from.len() < 2 || to.len() < 2 => None,
            Some(base) => Some(in_step(from, to, base)),
            None => (from.len() == to.len()).then(|| [from.to_vec(), to.to_vec()]),
        };
        let (from, to) = match (from, to) {
            (Stroke::Path(old, old_pen), Stroke::Path(new, new_pen)) => {
                let [old, new] = paired(old, new)?;
                (Stroke::Path(old, *old_pen), Stroke::Path(new, *new_pen))
            }
            (Stroke::Polygon(old, old_pen), Stroke::Polygon(new, new_pen)) => {
                let [old, new] = paired(old, new)?;
                (Stroke::Polygon(old, *old_pen), Stroke::Polygon(new, *new_pen))
            }
            (&Stroke::Circle(centre, radius, pen), Stroke::Polygon(outline, _)) => {
                (Stroke::Polygon(rounded(outline, centre, radius), pen), to.clone())
            }
            (Stroke::Polygon(outline, _), &Stroke::Circle(centre, radius, pen)) => {
                (from.clone(), Stroke::Polygon(rounded(outline, centre, radius), pen))
            }
            (Stroke::Circle(..), Stroke::Circle(..)) => (from.clone(), to.clone()),
            (Stroke::Text(_), Stroke::Text(_)) => (moved_to(to, middle(from)), to.clone()),
            _ => return None,
        };
        Some(Self { from, to })
    }

    pub fn at(&self, share: f64) -> Stroke {
        match (&self.from, &self.to) {
            (Stroke::Path(from, old), Stroke::Path(to, new)) => {
                Stroke::Path(mixed_points(from, to, share), mixed_pen(old, new, share))
            }
            (Stroke::Polygon(from, old), Stroke::Polygon(to, new)) => {
                Stroke::Polygon(mixed_points(from, to, share), mixed_pen(old, new, share))
            }
            (Stroke::Circle(from, old_radius, old), Stroke::Circle(to, new_radius, new)) => Stroke::Circle(
                mixed_point(*from, *to, share),
                mixed(*old_radius, *new_radius, share),
                mixed_pen(old, new, share),
            ),
            (from, to) => moved_to(to, mixed_point(middle(from), middle(to), share)),
        }
    }
}
