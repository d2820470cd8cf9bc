//! Finds the strokes that stay put during a drag, such as the axes and the curves of whatever is not being
//! changed. They can be painted once, and copied under each frame.

use super::{Rect, Stroke, highest};
use crate::figure::FAINT;
use std::collections::VecDeque;

/// Among more strokes than this, looking for repeats costs more than it saves.
const MOST_KEPT: usize = 1600;
/// Smaller dots are those of a cloud, which hide little unless they are opaque.
const SPECK: f64 = 3.0;
/// A path with more points than this is a curve, and not a rule or an axis.
const MOST_POINTS_OF_RULE: usize = 32;

#[derive(Default)]
pub struct Backdrop {
    /// What has stayed put so far. It only shrinks, so it soon stops changing.
    pub strokes: Vec<Stroke>,
}

/// Bars, dots and halos hide what is under them.
fn is_solid(stroke: &Stroke) -> bool {
    match stroke {
        Stroke::Circle(_, radius, pen) if *radius < SPECK => pen.opacity > 0.6,
        Stroke::Circle(_, _, pen) | Stroke::Polygon(_, pen) => pen.opacity > FAINT,
        _ => false,
    }
}

/// The room around the top of a curve. Two densities that share their tops run together, and one hides the other.
fn summit(stroke: &Stroke) -> Option<Rect> {
    let points = stroke.path()?;
    if points.len() <= MOST_POINTS_OF_RULE {
        return None;
    }
    Some(Rect::spanning(&[highest(points)?]).grown(6.0))
}

/// The places where strokes that move hide what is under them.
#[derive(Default)]
struct Cover {
    solids: Vec<Rect>,
    summits: Vec<Rect>,
}

impl Cover {
    fn add(&mut self, stroke: &Stroke) {
        if is_solid(stroke) {
            self.solids.push(stroke.extent());
        }
        self.summits.extend(summit(stroke));
    }

    fn hides(&self, stroke: &Stroke) -> bool {
        let meets = |rect: Rect, others: &[Rect]| others.iter().any(|other| other.overlaps(rect));
        (!self.solids.is_empty() && meets(stroke.extent(), &self.solids))
            || summit(stroke).is_some_and(|top| meets(top, &self.summits))
    }
}

impl Backdrop {
    pub fn after(strokes: &[Stroke]) -> Self {
        Self { strokes: strokes.iter().filter(|stroke| !is_solid(stroke)).take(MOST_KEPT).cloned().collect() }
    }

    /// Drops what `frame` has moved or would hide, and gives the strokes to paint over the rest.
    pub fn leave_out_of<'a>(&mut self, frame: &'a [Stroke]) -> Vec<&'a Stroke> {
        let mut earlier = VecDeque::from(std::mem::take(&mut self.strokes));
        let mut moving = Vec::new();
        let mut cover = Cover::default();
        for stroke in frame {
            if let Some(index) = earlier.iter().position(|kept| kept == stroke)
                && !cover.hides(stroke)
            {
                self.strokes.extend(earlier.remove(index));
            } else {
                moving.push(stroke);
                cover.add(stroke);
            }
        }
        moving
    }
}
