//! Shares the surface out among a figure's title and panels.

use super::{Align, Colour, FONT, LINE, Rect, Stroke, Text, Theme, axis, ems, marks};
use crate::figure::{Figure, Panel, Place, Point, Role};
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
        let (width, height, least) = if self.large { (700.0, 340.0, 1.0) } else { (840.0, 430.0, 0.94) };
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
const GAP: f64 = 6.0;
const LEAST_PANEL_HEIGHT: f64 = 130.0;

impl Scene {
    pub fn new(figure: &Figure, surface: &Surface) -> Self {
        let magnification = surface.magnification();
        let [x, y] = [surface.width, surface.height]
            .map(|length| Interval::new(0.0, (length / magnification).clamp(120.0, 5000.0)));
        let mut free = Rect { x, y }.grown(-MARGIN);
        let mut scene = Self { magnification, strokes: Vec::new(), frames: Vec::new() };
        for line in wrapped(surface, &figure.title, free.x.width()) {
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
        for column in arrange(&figure.panels, free) {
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

/// A title on one line, or two if it is long.
fn wrapped(surface: &Surface, title: &str, room: f64) -> Vec<String> {
    let fits = |end: &usize| surface.text_width(&title[..*end], 1.2 * FONT, true) <= room;
    match title.match_indices(' ').map(|gap| gap.0).take_while(fits).last() {
        _ if title.is_empty() => Vec::new(),
        Some(gap) if !fits(&title.len()) => vec![title[..gap].to_owned(), title[gap + 1..].to_owned()],
        _ => vec![title.to_owned()],
    }
}

/// Columns of (panel, cell).
fn arrange(panels: &[Panel], free: Rect) -> Vec<Vec<(usize, Rect)>> {
    let (asides, mut main): (Vec<usize>, Vec<usize>) =
        (0..panels.len()).partition(|&index| panels[index].place == Place::Aside);
    if !asides.is_empty() && free.x.width() >= 600.0 && free.x.width() > 1.15 * free.y.width() {
        let cut = free.x.at(0.6);
        let left = Rect { x: Interval::new(free.x.low, cut - GAP), ..free };
        return vec![
            stack(panels, main, left),
            stack(panels, asides, Rect { x: Interval::new(cut + GAP, free.x.high), ..free }),
        ];
    }
    // Asides come before strips, and the last panels are the first to be left out.
    let strips = main.iter().position(|&index| matches!(panels[index].place, Place::Strip(_))).unwrap_or(main.len());
    main.splice(strips..strips, asides);
    vec![stack(panels, main, free)]
}

fn stack(panels: &[Panel], mut chosen: Vec<usize>, column: Rect) -> Vec<(usize, Rect)> {
    // (fixed height, share of what is left)
    let claim = |index: usize| match panels[index].place {
        Place::Main(share) => (GAP, share),
        Place::Aside => (GAP, 0.8),
        Place::Strip(lines) => (GAP + lines * LINE, 0.0),
    };
    let need = |index: &usize| if claim(*index).1 > 0.0 { LEAST_PANEL_HEIGHT } else { claim(*index).0 + 70.0 };
    while chosen.len() > 1 && chosen.iter().map(need).sum::<f64>() > column.y.width() {
        let aside = chosen.iter().rposition(|&index| panels[index].place == Place::Aside);
        let strip = chosen.iter().rposition(|&index| matches!(panels[index].place, Place::Strip(_)));
        let Some(last) = strip.or(aside).or((column.y.width() < 150.0).then_some(chosen.len() - 1)) else { break };
        chosen.remove(last);
    }
    let (fixed, shares) =
        chosen.iter().map(|&index| claim(index)).fold((-GAP, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let mut top = column.y.low;
    let place = |index: usize| {
        let height = claim(index).0 + (column.y.width() - fixed) * claim(index).1 / f64::max(shares, 1e-9);
        top += height;
        (index, Rect { y: Interval::new(top - height, top - GAP), ..column })
    };
    chosen.into_iter().map(place).collect()
}
