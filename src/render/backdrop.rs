//! Finds the strokes that stay put during a drag, such as the axes and the curves of whatever is not being
//! changed. They can be painted once, and copied under each frame.

use super::{Rect, Stroke};
use crate::lean::Listed;

/// Among more strokes than this, looking for repeats costs more than it saves.
const MOST_KEPT: usize = 100;

#[derive(Default)]
pub struct Backdrop {
    /// What has stayed put so far. It only shrinks, so it soon stops changing.
    pub strokes: Vec<Stroke>,
}

/// Bars, dots and halos hide what is under them, so their order matters. That of lines and washes cannot be seen.
fn is_solid(stroke: &Stroke) -> bool {
    matches!(stroke, Stroke::Polygon(_, pen) | Stroke::Circle(_, _, pen) if pen.opacity > 0.3)
}

fn extent(stroke: &Stroke) -> Rect {
    match stroke {
        Stroke::Path(points, _) | Stroke::Polygon(points, _) => Rect::spanning(points),
        Stroke::Circle(centre, radius, _) => Rect::spanning(&[*centre]).grown(*radius),
        Stroke::Text(text) => text.rect,
    }
}

impl Backdrop {
    pub fn after(strokes: &[Stroke]) -> Self {
        Self { strokes: strokes.iter().filter(|it| !is_solid(it)).take(MOST_KEPT).cloned().listed() }
    }

    /// Drops what `frame` has moved, and gives the strokes to paint over the rest.
    pub fn leave_out_of<'a>(&mut self, frame: &'a [Stroke]) -> Vec<&'a Stroke> {
        let (mut earlier, mut moving, mut solid) = (std::mem::take(&mut self.strokes), Vec::new(), Vec::<Rect>::new());
        for stroke in frame {
            let is_clear = |_: &usize| {
                solid.is_empty() || {
                    let extent = extent(stroke);
                    !solid.iter().any(|other| other.overlaps(extent))
                }
            };
            match earlier.iter().position(|kept| kept == stroke).filter(is_clear) {
                Some(index) => self.strokes.push(earlier.swap_remove(index)),
                None => moving.push(stroke),
            }
            if is_solid(stroke) {
                solid.push(extent(stroke));
            }
        }
        moving
    }
}
