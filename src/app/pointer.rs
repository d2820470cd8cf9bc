//! The pointer on the figure: reading values off, and dragging handles. Positions are CSS pixels.

use super::Lens;
use crate::controls;
use crate::figure::{Brush, Handle, Panel, Point, Reading, Role, Scale, Shape};
use crate::prior::Points;
use crate::render::Frame;
use crate::scenario::Action;
use crate::text::write;
use serde::Serialize;

/// A drag in progress. It needs no figure after its start, so it never waits for one.
pub struct Drag {
    frame: Frame,
    tool: Tool,
}

enum Tool {
    /// With the way from the pointer to it, so that grabbing a curve off its handle makes nothing jump.
    Handle(Handle, Point),
    /// With the prior as painted so far, and where the brush last was.
    Brush(Brush, Points, Option<Point>),
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "lowercase")]
pub enum Cursor {
    Grabbable,
    Drawable,
}

/// The values under the pointer.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Readout {
    pub cursor: Option<Cursor>,
    pub x: f64,
    pub top: f64,
    pub height: f64,
    pub heading: String,
    /// As (name, value, role).
    pub lines: Vec<(String, String, Role)>,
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
    pub(super) fn in_scene(&self, (x, y): Point) -> Option<(Point, f64)> {
        let magnification = self.scene.as_ref()?.magnification;
        Some(((x / magnification, y / magnification), magnification))
    }

    fn panel_at(&self, point: Point) -> Option<(&Panel, &Frame)> {
        let frame = self.scene.as_ref()?.frames.iter().find(|frame| frame.rect.grown(8.0).contains(point))?;
        Some((self.figure().panels.get(frame.panel)?, frame))
    }

    /// A finger gets a wider target, but not the whole curve, or it could never read values there.
    fn drag_at(&self, pointer: Point, finger: bool) -> Option<Drag> {
        let (point, _) = self.in_scene(pointer)?;
        let (panel, &frame) = self.guide().and(self.panel_at(point))?;
        if let Some(brush) = &panel.brush {
            let points = controls::as_drawn(self.scenario()?, brush)?;
            return Some(Drag { frame, tool: Tool::Brush(brush.clone(), points, None) });
        }
        let away = |handle: &Handle| distance(frame.to_scene(handle.at), point);
        let handle = panel.handles.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        let is_within_reach =
            away(handle) < if finger { 26.0 } else { 16.0 } || (!finger && is_on_line_of(handle, panel, &frame, point));
        let centre = frame.to_scene(handle.at);
        is_within_reach
            .then(|| Drag { frame, tool: Tool::Handle(handle.clone(), (centre.0 - point.0, centre.1 - point.1)) })
    }

    /// Takes hold of whatever can be dragged here, and says whether there was anything.
    pub fn grab(&mut self, pointer: Point, finger: bool) -> bool {
        self.drag = self.drag_at(pointer, finger);
        if self.drag.is_some() {
            self.hold();
            self.begin_gesture(None);
        }
        self.drag.is_some()
    }

    pub fn drag(&mut self, pointer: Point) {
        let (Some((point, _)), Some(Drag { frame, tool })) = (self.in_scene(pointer), &mut self.drag) else { return };
        let (scenario, window, top) = (&self.history.present, frame.x, frame.y.high);
        let edit = match tool {
            Tool::Handle(handle, offset) => controls::dragged(
                scenario,
                handle,
                frame.to_data((point.0 + offset.0, point.1 + offset.1)),
                window,
                top,
            ),
            Tool::Brush(brush, points, last) => {
                let to = frame.to_data(point);
                let painted =
                    controls::painted(scenario, brush, points, [last.replace(to).unwrap_or(to), to], window, top);
                painted.map(|(painted, edit)| {
                    *points = painted;
                    edit
                })
            }
        };
        self.motion.touch();
        // A place that gives no valid scenario is one that the handle does not follow to.
        self.apply(Action::Edit(edit.into_iter().collect())).ok();
    }

    /// During a stroke the prior stays under the pointer, however late the figure is. Afterwards its area is 1 again.
    pub(super) fn show_ink(&mut self) {
        let Some(Drag { frame, tool: Tool::Brush(brush, points, Some(_)) }) = &self.drag else { return };
        let mut marks = self.figure.panels.get_mut(frame.panel).into_iter().flat_map(|panel| &mut panel.marks);
        if let Some(mark) = marks.find(|mark| mark.role == brush.role && matches!(mark.shape, Shape::Line(_))) {
            mark.shape = Shape::Line(points.to_vec());
        }
    }

    /// At the nearest place that can be read off. A point mass draws the pointer from further away.
    pub fn readout(&self, pointer: Point) -> Option<Readout> {
        let (point, magnification) = self.in_scene(pointer)?;
        let (panel, frame) = self.panel_at(point)?;
        let near = frame.to_data(point).0;
        let away = |x: f64, reading: &Reading| {
            (x - near).abs() - if reading.is_discrete { frame.x.width() / 24.0 } else { 0.0 }
        };
        let places =
            panel.readings.iter().flat_map(|it| it.points.iter().map(move |point| (point.0, away(point.0, it))));
        let x = places.filter(|it| frame.x.contains(it.0)).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(near, |it| it.0);
        let line = |it: &Reading| Some((it.name.clone(), write::significant(it.at(x)?, 3), it.role));
        let is_current = self.work.progress().is_none() && self.figure.failure.is_none();
        Some(Readout {
            cursor: self.drag_at(pointer, false).map(|drag| match drag.tool {
                Tool::Handle(..) => Cursor::Grabbable,
                Tool::Brush(..) => Cursor::Drawable,
            }),
            x: frame.to_scene((x, 0.0)).0 * magnification,
            top: frame.rect.y.low * magnification,
            height: frame.rect.y.width() * magnification,
            heading: panel.x.symbol.iter().fold(
                write::brief(panel.x.value(x), if panel.x.scale == Scale::Log { 3 } else { 15 }),
                |value, symbol| format!("{symbol} = {value}"),
            ),
            lines: panel.readings.iter().filter(|_| is_current).filter_map(line).collect(),
        })
    }
}
