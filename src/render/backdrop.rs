//! Finds the strokes that stay put during a drag, such as the axes and the curves of whatever is not being
//! changed. They can be painted once, and copied under each frame.

use super::{Rect, Stroke};
use std::collections::VecDeque;

/// Among more strokes than this, looking for repeats costs more than it saves.
const MOST_KEPT: usize = 1600;
/// Smaller dots are those of a cloud, which hide little unless they are opaque.
const SPECK: f64 = 3.0;

#[derive(Default)]
pub struct Backdrop {
    /// What has stayed put so far. It only shrinks, so it soon stops changing.
    pub strokes: Vec<Stroke>,
}

/// Bars, dots and halos hide what is under them.
fn is_solid(stroke: &Stroke) -> bool {
    match stroke {
        Stroke::Circle(_, radius, pen) => pen.opacity > if *radius < SPECK { 0.6 } else { 0.3 },
        Stroke::Polygon(_, pen) => pen.opacity > 0.3,
        _ => false,
    }
}

fn extent(stroke: &Stroke) -> Rect {
    match stroke {
        Stroke::Path(points, _) | Stroke::Polygon(points, _) => Rect::spanning(points),
        Stroke::Circle(centre, radius, _) => Rect::spanning(&[*centre]).grown(*radius),
        Stroke::Text(text) => text.rect,
    }
}

/// The room around the top of a curve. Two densities that share their tops run together, and one hides the other.
fn summit(stroke: &Stroke) -> Option<Rect> {
    let Stroke::Path(points, _) = stroke else { return None };
    let top = points.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| points.len() > 32)?;
    Some(Rect::spanning(&[*top]).grown(6.0))
}

impl Backdrop {
    pub fn after(strokes: &[Stroke]) -> Self {
        Self { strokes: strokes.iter().filter(|it| !is_solid(it)).take(MOST_KEPT).cloned().collect() }
    }

    /// Drops what `frame` has moved or would hide, and gives the strokes to paint over the rest.
    pub fn leave_out_of<'a>(&mut self, frame: &'a [Stroke]) -> Vec<&'a Stroke> {
        let (mut earlier, mut moving) = (VecDeque::from(std::mem::take(&mut self.strokes)), Vec::new());
        let (mut solids, mut summits) = (Vec::new(), Vec::new());
        let meets = |rect: Rect, others: &[Rect]| others.iter().any(|other| other.overlaps(rect));
        for stroke in frame {
            let is_clear = |_: &usize| {
                (solids.is_empty() || !meets(extent(stroke), &solids))
                    && summit(stroke).is_none_or(|it| !meets(it, &summits))
            };
            if let Some(index) = earlier.iter().position(|kept| kept == stroke).filter(is_clear) {
                self.strokes.extend(earlier.remove(index));
                continue;
            }
            moving.push(stroke);
            solids.extend(is_solid(stroke).then(|| extent(stroke)));
            summits.extend(summit(stroke));
        }
        moving
    }
}
