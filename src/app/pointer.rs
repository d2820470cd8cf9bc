//! The pointer on the figure: reading values off, and dragging handles. Positions are CSS pixels.

use super::Lens;
use crate::controls;
use crate::figure::{Axis, Brush, Handle, Panel, Point, Reading, Role, Scale, Shape};
use crate::prior::Points;
use crate::render::{Frame, Row};
use crate::scenario::{Action, Mode};
use crate::text::write;
use serde::Serialize;

/// How near the pointer must come to a handle, or to the handle's curve, in the scene's units.
const REACH_OF_MOUSE: f64 = 16.0;
const REACH_OF_FINGER: f64 = 26.0;
const REACH_TO_CURVE: f64 = 7.0;

/// How far outside its axes a panel still answers to the pointer.
const PANEL_MARGIN: f64 = 8.0;

/// A drag in progress. It needs no figure after its start, so it never waits for one.
pub struct Drag {
    frame: Frame,
    tool: Tool,
}

enum Tool {
    Handle {
        handle: Handle,
        /// From the pointer to the handle, so that grabbing a curve off its handle makes nothing jump.
        offset: Point,
    },
    Brush {
        brush: Brush,
        /// The prior as painted so far.
        points: Points,
        /// Where the brush last was.
        last: Option<Point>,
    },
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "lowercase")]
pub enum Cursor {
    Grabbable,
    Drawable,
    Tappable,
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

/// The step from one point to another.
fn offset_between((from_x, from_y): Point, (to_x, to_y): Point) -> Point {
    (to_x - from_x, to_y - from_y)
}

fn moved((x, y): Point, (dx, dy): Point) -> Point {
    (x + dx, y + dy)
}

fn distance(a: Point, b: Point) -> f64 {
    let (dx, dy) = offset_between(b, a);
    dx.hypot(dy)
}

fn distance_to_segment(point: Point, from: Point, to: Point) -> f64 {
    let (dx, dy) = offset_between(from, to);
    let (point_dx, point_dy) = offset_between(from, point);
    let along = ((point_dx * dx + point_dy * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    distance(point, moved(from, (along * dx, along * dy)))
}

/// The nearest x at which a value can be read off. A point mass attracts the pointer from further away.
fn nearest_readable(panel: &Panel, frame: &Frame, pointer_x: f64) -> f64 {
    let places = panel.readings.iter().flat_map(|reading| {
        let attraction = if reading.is_discrete { frame.x.width() / 24.0 } else { 0.0 };
        reading.points.iter().map(move |&(x, _)| (x, (x - pointer_x).abs() - attraction))
    });
    let nearest = places.filter(|&(x, _)| frame.x.contains(x)).min_by(|(_, a), (_, b)| a.total_cmp(b));
    nearest.map_or(pointer_x, |(x, _)| x)
}

fn heading_at(axis: &Axis, x: f64) -> String {
    let digits = if axis.scale == Scale::Log { 3 } else { 15 };
    let value = write::brief(axis.value(x), digits);
    match &axis.symbol {
        Some(symbol) => format!("{symbol} = {value}"),
        None => value,
    }
}

fn is_on_line_of(handle: &Handle, panel: &Panel, frame: &Frame, point: Point) -> bool {
    let lines = panel.marks.iter().filter(|mark| mark.role == handle.role && matches!(mark.shape, Shape::Line(_)));
    let mut segments = lines.flat_map(|mark| mark.points().windows(2));
    frame.x.contains(handle.at.0)
        && segments
            .any(|ends| distance_to_segment(point, frame.to_scene(ends[0]), frame.to_scene(ends[1])) < REACH_TO_CURVE)
}

impl Lens {
    pub(super) fn in_scene(&self, (x, y): Point) -> Option<(Point, f64)> {
        let magnification = self.scene.as_ref()?.magnification;
        Some(((x / magnification, y / magnification), magnification))
    }

    fn panel_at(&self, point: Point) -> Option<(&Panel, &Frame)> {
        let frame = self.scene.as_ref()?.frames.iter().find(|frame| frame.rect.grown(PANEL_MARGIN).contains(point))?;
        Some((self.figure().panels.get(frame.panel)?, frame))
    }

    /// A finger gets a wider target, but not the whole curve, or it could never read values there.
    fn drag_at(&self, pointer: Point, finger: bool) -> Option<Drag> {
        let (point, _) = self.in_scene(pointer)?;
        let (panel, &frame) = self.guide().and(self.panel_at(point))?;
        if let Some(brush) = &panel.brush {
            let points = controls::as_drawn(self.scenario()?, brush)?;
            return Some(Drag { frame, tool: Tool::Brush { brush: brush.clone(), points, last: None } });
        }
        let away = |handle: &Handle| distance(frame.to_scene(handle.at), point);
        let handle = panel.handles.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        let is_within_reach = if finger {
            away(handle) < REACH_OF_FINGER
        } else {
            away(handle) < REACH_OF_MOUSE || is_on_line_of(handle, panel, &frame, point)
        };
        if !is_within_reach {
            return None;
        }
        let offset = offset_between(point, frame.to_scene(handle.at));
        Some(Drag { frame, tool: Tool::Handle { handle: handle.clone(), offset } })
    }

    /// The place of the observation that a tap here would turn over.
    fn thing_at(&self, pointer: Point) -> Option<usize> {
        let (point, _) = self.in_scene(pointer)?;
        let (panel, frame) = self.guide().and(self.panel_at(point))?;
        let Shape::Row(things) = &panel.marks.first()?.shape else { return None };
        let index = Row::new(things, frame.rect).index_at(point)?;
        // In other views the order of the things may be made up.
        (self.scenario()?.mode() == Mode::Update && self.control(controls::ADD).is_some()).then_some(index)
    }

    pub fn tap(&mut self, pointer: Point) {
        if let Some(index) = self.thing_at(pointer) {
            self.input(controls::ADD, &controls::turning_over(index));
        }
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
        let Some((point, _)) = self.in_scene(pointer) else { return };
        let Some(Drag { frame, tool }) = &mut self.drag else { return };
        let scenario = &self.history.present;
        let window = frame.x;
        let top = frame.y.high;
        let edit = match tool {
            Tool::Handle { handle, offset } => {
                controls::dragged(scenario, handle, frame.to_data(moved(point, *offset)), window, top)
            }
            Tool::Brush { brush, points, last } => {
                let to = frame.to_data(point);
                let from = last.replace(to).unwrap_or(to);
                let painted = controls::painted(scenario, brush, points, [from, to], window, top);
                painted.map(|(painted, edit)| {
                    *points = painted;
                    edit
                })
            }
        };
        self.motion.touch();
        // Where the scenario would not be valid, the handle stays behind.
        self.apply(Action::Edit(edit.into_iter().collect())).ok();
    }

    /// During a stroke the prior stays under the pointer, however late the figure is. Afterwards its area is 1 again.
    pub(super) fn show_ink(&mut self) {
        let Some(Drag { frame, tool: Tool::Brush { brush, points, last: Some(_) } }) = &self.drag else { return };
        let mut marks = self.figure.panels.get_mut(frame.panel).into_iter().flat_map(|panel| &mut panel.marks);
        if let Some(mark) = marks.find(|mark| mark.role == brush.role && matches!(mark.shape, Shape::Line(_))) {
            mark.shape = Shape::Line(points.to_vec());
        }
    }

    /// The values at the nearest place that can be read off.
    pub fn readout(&self, pointer: Point) -> Option<Readout> {
        let (point, magnification) = self.in_scene(pointer)?;
        let (panel, frame) = self.panel_at(point)?;
        let (pointer_x, _) = frame.to_data(point);
        let x = nearest_readable(panel, frame, pointer_x);
        let line =
            |reading: &Reading| Some((reading.name.clone(), write::significant(reading.at(x)?, 3), reading.role));
        let is_current = self.work.progress().is_none() && self.figure.failure.is_none();
        Some(Readout {
            cursor: match self.drag_at(pointer, false).map(|drag| drag.tool) {
                Some(Tool::Handle { .. }) => Some(Cursor::Grabbable),
                Some(Tool::Brush { .. }) => Some(Cursor::Drawable),
                None => self.thing_at(pointer).map(|_| Cursor::Tappable),
            },
            x: frame.to_scene((x, 0.0)).0 * magnification,
            top: frame.rect.y.low * magnification,
            height: frame.rect.y.width() * magnification,
            heading: heading_at(&panel.x, x),
            lines: if is_current { panel.readings.iter().filter_map(line).collect() } else { Vec::new() },
        })
    }
}
