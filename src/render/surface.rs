//! What a figure is drawn on, and how text measures there.

use super::{Align, Colour, FONT, Rect, Text, Theme, ems};
use crate::figure::Point;
use crate::math::Interval;

pub const LEAST_MAGNIFICATION: f64 = 0.94;
/// Text shrinks to this share of its size before it is cut short.
pub const LEAST_SHRINK: f64 = 0.78;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

impl Font {
    pub const BODY: Self = Self::regular(FONT);

    pub const fn regular(size: f64) -> Self {
        Self { size, bold: false }
    }
}

/// Which of a figure's words are drawn with it. A page sets the others as text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Words {
    None,
    Title,
    TitleAndNote,
    /// With the sentence too.
    All,
}

/// What a figure is drawn on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub width: f64,
    pub height: f64,
    pub theme: Theme,
    /// Large type and lines, for the back of a hall.
    pub large: bool,
    /// How wide the font in use is, as a multiple of the one that `ems` assumes.
    pub font_width: f64,
    /// Whether to draw the handles, which only mean something on a screen.
    pub interactive: bool,
    pub words: Words,
}

impl Surface {
    pub fn still(width: f64, height: f64, theme: Theme) -> Self {
        Self { width, height, theme, large: false, font_width: 1.0, interactive: false, words: Words::TitleAndNote }
    }

    /// A canvas, which leaves the title to the page where that has a heading.
    pub fn on_screen(self, has_heading: bool) -> Self {
        Self { interactive: true, words: if has_heading { Words::None } else { Words::Title }, ..self }
    }

    /// Pixels to one unit of the scene.
    pub(super) fn magnification(&self) -> f64 {
        let to_fit = |scene_width: f64, scene_height: f64| (self.width / scene_width).min(self.height / scene_height);
        if self.large { to_fit(700.0, 340.0).max(1.0) } else { to_fit(840.0, 430.0).max(LEAST_MAGNIFICATION) }
    }

    pub(super) fn text_width(&self, text: &str, font: Font) -> f64 {
        let widening = if font.bold { 1.09 } else { 1.02 };
        ems(text) * font.size * self.font_width * widening
    }

    /// One line of text, centred vertically on `y`.
    pub(super) fn text(&self, text: &str, (x, y): Point, align: Align, font: Font, colour: Colour) -> Text {
        let width = self.text_width(text, font);
        let half_height = 0.58 * font.size;
        let line = Interval::around(y, half_height);
        let rect = match align {
            Align::Start => Rect { x: Interval::new(x, x + width), y: line },
            Align::Middle => Rect { x: Interval::around(x, width / 2.0), y: line },
            Align::End => Rect { x: Interval::new(x - width, x), y: line },
            Align::Upwards => Rect { x: Interval::around(x, half_height), y: Interval::around(y, width / 2.0) },
        };
        Text { text: text.to_owned(), rect, align, size: font.size, bold: font.bold, colour }
    }

    /// Text that fits `room`: a little smaller if need be, and cut short as a last resort.
    pub(super) fn fitted(&self, text: &str, mut font: Font, room: f64) -> (String, Font) {
        font.size *= (room / self.text_width(text, font)).clamp(LEAST_SHRINK, 1.0);
        let mut text = text.to_owned();
        if self.text_width(&text, font) > room + 0.01 {
            // The ellipsis is one em wide.
            while !text.is_empty() && self.text_width(&text, font) > room - font.size {
                text.pop();
            }
            text.push('…');
        }
        (text, font)
    }

    /// Text on as many lines as it needs, up to `most_lines`. The last takes all that is left.
    pub(super) fn wrapped(&self, text: &str, font: Font, room: f64, most_lines: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split([' ', '\n']).filter(|word| !word.is_empty()) {
            let is_last = lines.len() == most_lines;
            match lines.last_mut() {
                Some(line) if is_last || self.text_width(&format!("{line} {word}"), font) <= room => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }
}
