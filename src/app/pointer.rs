//! The pointer on the figure: reading values off, and dragging handles. Positions are CSS pixels.

use super::page::role_name;
use super::{Json, Lens, object};
use crate::figure::{Handle, Panel, Point, Scale, Shape};
use crate::render::Frame;
use crate::text::write;

/// A drag in progress.
pub struct Drag {
    frame: Frame,
    /// `None` for a brush.
    handle: Option<usize>,
    /// From the pointer to the handle, so that grabbing a curve off its handle makes nothing jump.
    offset: Point,
    /// Where the brush last painted.
    last: Option<Point>,
}

impl Drag {
    pub fn is_painting(&self) -> bool {
        self.last.is_some()
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let along = (((point.0 - from.0) * dx + (point.1 - from.1) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    distance(point, (from.0 + along * dx, from.1 + along * dy))
}

fn is_on_line_of(handle: &Handle, panel: &Panel, frame: &Frame, point: Point) -> bool {
    let lines = panel.marks.iter().filter(|mark| mark.role == handle.role && matches!(mark.shape, Shape::Line(_)));
    let mut segments = lines.flat_map(|mark| mark.points().windows(2));
    frame.x.contains(handle.at.0)
        && segments.any(|ends| distance_to_segment(point, frame.to_scene(ends[0]), frame.to_scene(ends[1])) < 7.0)
}

impl Lens {
    fn in_scene(&self, (x, y): Point) -> Option<(Point, f64)> {
        let magnification = self.scene.as_ref()?.magnification;
        Some(((x / magnification, y / magnification), magnification))
    }

    fn panel_at(&self, point: Point) -> Option<(&Panel, &Frame)> {
        let frame = self.scene.as_ref()?.frames.iter().find(|frame| frame.rect.grown(8.0).contains(point))?;
        Some((self.figure().panels.get(frame.panel)?, frame))
    }

    /// A finger gets a wider target, but not the whole curve, or it could never read values there.
    fn grip_at(&self, pointer: Point, finger: bool) -> Option<Drag> {
        let (point, _) = self.in_scene(pointer)?;
        let (panel, frame) = self.panel_at(point)?;
        if panel.brush.is_some() {
            return Some(Drag { frame: *frame, handle: None, offset: (0.0, 0.0), last: None });
        }
        let away = |handle: &Handle| distance(frame.to_scene(handle.at), point);
        let (index, handle) = panel.handles.iter().enumerate().min_by(|a, b| away(a.1).total_cmp(&away(b.1)))?;
        let within_reach =
            away(handle) < if finger { 26.0 } else { 16.0 } || (!finger && is_on_line_of(handle, panel, frame, point));
        let centre = frame.to_scene(handle.at);
        within_reach.then_some(Drag {
            frame: *frame,
            handle: Some(index),
            last: None,
            offset: (centre.0 - point.0, centre.1 - point.1),
        })
    }

    /// Takes hold of whatever can be dragged here, and says whether there was anything.
    pub fn grab(&mut self, pointer: Point, finger: bool) -> bool {
        self.grip = self.grip_at(pointer, finger);
        if self.grip.is_some() {
            self.anchor = None;
            self.hold();
        }
        self.grip.is_some()
    }

    pub fn drag(&mut self, pointer: Point) {
        let (Some(grip), Some((point, _))) = (&self.grip, self.in_scene(pointer)) else { return };
        let Some(panel) = self.figure().panels.get(grip.frame.panel) else { return };
        let target = grip.frame.to_data((point.0 + grip.offset.0, point.1 + grip.offset.1));
        let edits = match grip.handle {
            Some(index) => panel.handles.get(index).map(|handle| (handle.moved)(target)),
            None => panel.brush.as_ref().map(|brush| brush([grip.last.unwrap_or(target), target])),
        };
        // A place that gives no valid scenario is one that the handle does not follow to.
        if edits.is_some_and(|edits| self.apply(edits).is_ok()) {
            self.drafts.record("", None, Ok(String::new()));
            if let Some(brush) = self.grip.as_mut().filter(|grip| grip.handle.is_none()) {
                // A stroke paints over what was there, so Back should undo it.
                self.leaps += u32::from(brush.last.replace(target).is_none());
            }
        }
    }

    /// The values under the pointer, at a round x nearby.
    pub fn readout(&self, pointer: Point) -> Json {
        let read = || {
            let (point, magnification) = self.in_scene(pointer)?;
            let (panel, frame) = self.panel_at(point)?;
            let near = frame.to_data(point).0;
            let (x, place) = match panel.x.scale {
                Scale::Whole => (near.round(), near.round()),
                Scale::Log => {
                    let x = write::round_significant(10_f64.powf(near), 2).round().max(1.0);
                    (x, x.log10())
                }
                _ => [write::round_to(near, frame.x.width() / 250.0); 2].into(),
            };
            let lines = panel.readings.iter().map(|reading| {
                Json::list([reading.name.clone(), write::significant((reading.at)(x), 3), role_name(reading.role)])
            });
            let readable = frame.x.contains(place) && !panel.readings.is_empty();
            Some(object! {
                "cursor": self.grip_at(pointer, false).map(|grip| if grip.handle.is_some() { "grabbable" } else { "drawable" }),
                "x": frame.to_scene((place, 0.0)).0 * magnification,
                "top": frame.rect.y.low * magnification,
                "height": frame.rect.y.width() * magnification,
                "heading": format!("{}{}", panel.x.symbol().map_or(String::new(), |symbol| format!("{symbol} = ")), write::brief(x, 15)),
                "lines": Json::list(lines.filter(|_| readable)),
            })
        };
        read().into()
    }
}
