//! Which parts of a picture differ from the last, so that a drag repaints only those.

use super::{Rect, Scene, Stroke};
use crate::lean::Listed;
use crate::math::Interval;

/// Past this many separate patches, one pass over everything is quicker.
const MOST_PATCHES: usize = 6;

impl Stroke {
    /// All that it may touch, smoothed edges included.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Path(points, pen) | Self::Polygon(points, pen) => Rect::spanning(points).grown(pen.width / 2.0 + 1.0),
            Self::Circle(centre, radius, pen) => Rect::spanning(&[*centre]).grown(radius + pen.width / 2.0 + 1.0),
            // The width of text is only an estimate.
            Self::Text(text) => {
                let [x, y] = [text.rect.x, text.rect.y];
                let room = |side: Interval, other: Interval| {
                    side.padded(if side.width() > other.width() { 0.15 } else { 0.04 })
                };
                Rect { x: room(x, y), y: room(y, x) }.grown(1.0)
            }
        }
    }
}

impl Scene {
    /// Rectangles that cover every change since `before`. `None` where most has changed.
    pub fn damage(&self, before: &Self) -> Option<Vec<Rect>> {
        if self.strokes.len() > 150 || self.magnification != before.magnification {
            return None;
        }
        let changed = [(self, before), (before, self)]
            .into_iter()
            .flat_map(|(one, other)| one.strokes.iter().filter(|stroke| !other.strokes.contains(stroke)));
        let area = |rect: Rect| rect.x.width() * rect.y.width();
        let mut patches: Vec<Rect> = Vec::new();
        for mut rect in changed.map(Stroke::bounds).listed() {
            // Two patches join where that adds little to them.
            while let Some(index) = patches.iter().position(|&it| area(it.union(rect)) < area(it) + area(rect) + 4000.0)
            {
                rect = rect.union(patches.swap_remove(index));
            }
            patches.push(rect);
        }
        (patches.len() <= MOST_PATCHES).then_some(patches)
    }
}
