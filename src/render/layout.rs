//! Shares the surface out among a figure's title and panels.

use super::{Align, Colour, FONT, LINE, Rect, Stroke, Text, Theme, arrangement, axis, ems, marks};
use crate::figure::{Figure, Point, Role};
use crate::math::Interval;

/// What a figure is drawn on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub width: f64,
    pub height: f64,
    pub theme: Theme,
    /// Large type and lines, for the back of a hall.
    pub large: bool,
    /// How wide the font in use is, beside the one that `ems` assumes.
    pub font_width: f64,
    /// Whether to draw the handles, which only mean something on a screen.
    pub interactive: bool,
}

impl Surface {
    pub fn still(width: f64, height: f64, theme: Theme) -> Self {
        Self { width, height, theme, large: false, font_width: 1.0, interactive: false }
    }

    fn magnification(&self) -> f64 {
        let (width, height, least) = if self.large { (700.0, 340.0, 1.0) } else { (840.0, 430.0, SMALLEST) };
        (self.width / width).min(self.height / height).max(least)
    }

    pub(super) fn text_width(&self, text: &str, size: f64, bold: bool) -> f64 {
        ems(text) * size * self.font_width * if bold { 1.09 } else { 1.02 }
    }

    /// One line of text, centred vertically on `y`.
    pub(super) fn text(&self, text: &str, (x, y): Point, align: Align, size: f64, bold: bool, colour: Colour) -> Text {
        let (width, half) = (self.text_width(text, size, bold), 0.58 * size);
        let across = Interval::around(y, half);
        let rect = match align {
            Align::Start => Rect { x: Interval::new(x, x + width), y: across },
            Align::Middle => Rect { x: Interval::around(x, width / 2.0), y: across },
            Align::End => Rect { x: Interval::new(x - width, x), y: across },
            Align::Upwards => Rect { x: Interval::around(x, half), y: Interval::around(y, width / 2.0) },
        };
        Text { text: text.to_owned(), rect, align, size, bold, colour }
    }

    /// Text that fits `room`: a little smaller if need be, and cut short as a last resort.
    pub(super) fn fitted(&self, text: &str, size: f64, bold: bool, room: f64) -> (String, f64) {
        let size = size * (room / self.text_width(text, size, bold)).clamp(0.78, 1.0);
        let mut text = text.to_owned();
        if self.text_width(&text, size, bold) > room + 0.01 {
            while self.text_width(&text, size, bold) > room - size && text.pop().is_some() {}
            text.push('…');
        }
        (text, size)
    }
}

/// Where a panel's axes ended up, in the scene's units.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub panel: usize,
    pub rect: Rect,
    pub x: Interval,
    pub y: Interval,
}

impl Frame {
    pub fn to_scene(&self, (x, y): Point) -> Point {
        (self.rect.x.at(self.x.fraction_of(x)), self.rect.y.at(1.0 - self.y.fraction_of(y)))
    }

    pub fn to_data(&self, (x, y): Point) -> Point {
        (self.x.at(self.rect.x.fraction_of(x)), self.y.at(1.0 - self.rect.y.fraction_of(y)))
    }
}

pub struct Scene {
    /// Pixels to one unit of the scene.
    pub magnification: f64,
    pub strokes: Vec<Stroke>,
    pub frames: Vec<Frame>,
}

const MARGIN: f64 = 6.0;

/// Its size, whether it is bold, and the most lines that it may have.
const TITLE: (f64, bool, usize) = (1.2 * FONT, true, 4);
const MOST_NOTE_LINES: usize = 9;
/// The least magnification.
const SMALLEST: f64 = 0.94;

impl Scene {
    pub fn new(figure: &Figure, surface: &Surface) -> Self {
        let magnification = surface.magnification();
        let [x, y] = [surface.width, surface.height]
            .map(|length| Interval::new(0.0, (length / magnification).clamp(120.0, 5000.0)));
        let mut free = Rect { x, y }.grown(-MARGIN);
        let mut scene = Self { magnification, strokes: Vec::new(), frames: Vec::new() };
        for line in wrapped(surface, &figure.title, TITLE, free.x.width()) {
            let (line, size) = surface.fitted(&line, 1.2 * FONT, true, free.x.width());
            let at = (free.x.low, free.y.low + 0.6 * LINE);
            scene.strokes.push(Stroke::Text(surface.text(
                &line,
                at,
                Align::Start,
                size,
                true,
                surface.theme.colour(Role::Ink),
            )));
            free.y.low += 1.3 * LINE;
        }
        // On a screen the note is text beside the canvas.
        let note = if surface.interactive { "" } else { &figure.note };
        for line in wrapped(surface, note, (FONT, false, MOST_NOTE_LINES), free.x.width()).iter().rev() {
            let ((line, size), at) =
                (surface.fitted(line, FONT, false, free.x.width()), (free.x.low, free.y.high - 0.5 * LINE));
            scene.strokes.push(Stroke::Text(surface.text(
                &line,
                at,
                Align::Start,
                size,
                false,
                surface.theme.colour(Role::Muted),
            )));
            free.y.high -= LINE;
        }
        for column in arrangement::columns(&figure.panels, free, surface.large) {
            let gutter = column
                .iter()
                .map(|&(index, cell)| axis::gutter(&figure.panels[index], cell, surface))
                .fold(0.0, f64::max);
            for (index, cell) in column {
                let panel = &figure.panels[index];
                let frame = Frame {
                    panel: index,
                    rect: axis::plot_area(panel, cell, gutter),
                    x: panel.x.range,
                    y: panel.y.range,
                };
                axis::draw(panel, &frame, cell, surface, &mut scene.strokes);
                marks::draw(panel, &frame, surface, &mut scene.strokes);
                scene.frames.push(frame);
            }
        }
        scene
    }
}

/// Text on as many lines as it needs. The last takes all that is left.
fn wrapped(surface: &Surface, text: &str, (size, bold, most): (f64, bool, usize), room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split([' ', '\n']).filter(|word| !word.is_empty()) {
        let is_last = lines.len() == most;
        match lines.last_mut() {
            Some(line) if is_last || surface.text_width(&format!("{line} {word}"), size, bold) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The height, in pixels, below which a figure's plots would be too low to read. None of them is ever left out.
pub fn least_height(figure: &Figure, surface: &Surface) -> f64 {
    let room = surface.width / SMALLEST - 2.0 * MARGIN;
    let title = wrapped(surface, &figure.title, TITLE, room).len() as f64 * 1.3 * LINE;
    SMALLEST * (2.0 * MARGIN + title + arrangement::least_height(&figure.panels, room))
}
