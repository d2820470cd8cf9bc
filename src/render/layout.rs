//! Shares the surface out among a figure's title and panels.

use super::arrangement::{self, Cell};
use super::surface::{Font, LEAST_MAGNIFICATION, Words};
use super::{Align, FONT, LINE, Rect, Stroke, Surface, axis, marks};
use crate::figure::{Figure, Panel, Point, Role};
use crate::math::Interval;
use std::ops::Range;

const MARGIN: f64 = 6.0;
const TITLE_FONT: Font = Font { size: 1.2 * FONT, bold: true };
/// The height of a line of the title, in ordinary lines.
const TITLE_LEADING: f64 = 1.3;
const MOST_TITLE_LINES: usize = 4;
const MOST_NOTE_LINES: usize = 9;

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
        (self.x_in_scene(x), self.y_in_scene(y))
    }

    pub fn to_data(&self, (x, y): Point) -> Point {
        (self.x.at(self.rect.x.fraction_of(x)), self.y.at(1.0 - self.rect.y.fraction_of(y)))
    }

    pub(super) fn x_in_scene(&self, x: f64) -> f64 {
        self.rect.x.at(self.x.fraction_of(x))
    }

    pub(super) fn y_in_scene(&self, y: f64) -> f64 {
        self.rect.y.at(1.0 - self.y.fraction_of(y))
    }

    pub(super) fn width_in_scene(&self, width: f64) -> f64 {
        width / self.x.width() * self.rect.x.width()
    }

    pub(super) fn height_in_scene(&self, height: f64) -> f64 {
        height / self.y.width() * self.rect.y.width()
    }
}

/// Strokes become only others of their own kind, when one scene moves to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Axes and headings.
    Furniture,
    Area,
    Bars,
    Line,
    Segments,
    Dots,
    Handle,
    Label,
    /// What is fading away.
    Leaving,
}

/// The strokes of one mark, label or pair of axes.
#[derive(Clone, Debug)]
pub struct Group {
    pub panel: usize,
    pub kind: Kind,
    pub role: Role,
    /// Whether it is what the figure is about.
    pub is_main: bool,
    /// Where new strokes come from.
    pub source: Option<Point>,
    /// Their places in the scene.
    pub strokes: Range<usize>,
}

impl Group {
    pub(super) fn new(panel: usize, kind: Kind, role: Role) -> Self {
        Self { panel, kind, role, is_main: false, source: None, strokes: 0..0 }
    }
}

#[derive(Clone, Default)]
pub struct Scene {
    /// Pixels to one unit of the scene.
    pub magnification: f64,
    pub strokes: Vec<Stroke>,
    pub groups: Vec<Group>,
    pub frames: Vec<Frame>,
    /// What the axes of each panel measure.
    pub axis_names: Vec<[String; 2]>,
}

/// The panel that the title and the note count as.
const NO_PANEL: usize = usize::MAX;

impl Scene {
    pub fn new(figure: &Figure, surface: &Surface) -> Self {
        let magnification = surface.magnification();
        let side = |pixels: f64| Interval::new(0.0, (pixels / magnification).clamp(120.0, 5000.0));
        let mut free = Rect { x: side(surface.width), y: side(surface.height) }.grown(-MARGIN);
        let axis_names = figure.panels.iter().map(|panel| [panel.x.label.clone(), panel.y.label.clone()]).collect();
        let mut scene = Self { magnification, axis_names, ..Self::default() };
        match surface.words {
            Words::None => {}
            Words::Title => scene.add_title(&figure.title, &mut free, surface),
            Words::TitleAndNote => {
                scene.add_title(&figure.title, &mut free, surface);
                scene.add_note(&figure.note, &mut free, surface);
            }
            Words::All => {
                scene.add_title(&figure.title, &mut free, surface);
                scene.add_note(&figure.note, &mut free, surface);
                scene.add_sentence(&figure.sentence, &mut free, surface);
            }
        }
        scene
            .groups
            .push(Group { strokes: 0..scene.strokes.len(), ..Group::new(NO_PANEL, Kind::Furniture, Role::Ink) });
        for column in arrangement::columns(&figure.panels, free, surface.large) {
            scene.add_column(&figure.panels, &column, surface);
        }
        scene
    }

    pub(super) fn add(&mut self, group: Group, strokes: impl IntoIterator<Item = Stroke>) {
        let start = self.strokes.len();
        self.strokes.extend(strokes);
        self.groups.push(Group { strokes: start..self.strokes.len(), ..group });
    }

    pub fn frame_of(&self, panel: usize) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.panel == panel)
    }

    /// Takes the same room from the bottom of `free` whatever it says, so that the plots of a film hold still.
    fn add_sentence(&mut self, sentence: &str, free: &mut Rect, surface: &Surface) {
        const LINES: usize = 2;
        const FONT_OF_SENTENCE: Font = Font::regular(1.12 * FONT);
        let leading = TITLE_LEADING * LINE;
        free.y.high -= LINES as f64 * leading + MARGIN;
        for (index, line) in surface.wrapped(sentence, FONT_OF_SENTENCE, free.x.width(), LINES).iter().enumerate() {
            let (line, font) = surface.fitted(line, FONT_OF_SENTENCE, free.x.width());
            let at = (free.x.low, free.y.high + MARGIN + (index as f64 + 0.5) * leading);
            let text = surface.text(&line, at, Align::Start, font, surface.theme.colour(Role::Ink));
            self.strokes.push(Stroke::Text(text));
        }
    }

    /// Takes its room from the top of `free`.
    fn add_title(&mut self, title: &str, free: &mut Rect, surface: &Surface) {
        let colour = surface.theme.colour(Role::Ink);
        for line in surface.wrapped(title, TITLE_FONT, free.x.width(), MOST_TITLE_LINES) {
            let (line, font) = surface.fitted(&line, TITLE_FONT, free.x.width());
            let at = (free.x.low, free.y.low + 0.6 * LINE);
            self.strokes.push(Stroke::Text(surface.text(&line, at, Align::Start, font, colour)));
            free.y.low += TITLE_LEADING * LINE;
        }
    }

    /// Takes its room from the bottom of `free`.
    fn add_note(&mut self, note: &str, free: &mut Rect, surface: &Surface) {
        let colour = surface.theme.colour(Role::Muted);
        for line in surface.wrapped(note, Font::BODY, free.x.width(), MOST_NOTE_LINES).iter().rev() {
            let (line, font) = surface.fitted(line, Font::BODY, free.x.width());
            let at = (free.x.low, free.y.high - 0.5 * LINE);
            self.strokes.push(Stroke::Text(surface.text(&line, at, Align::Start, font, colour)));
            free.y.high -= LINE;
        }
    }

    fn add_column(&mut self, panels: &[Panel], column: &[Cell], surface: &Surface) {
        let gutter =
            column.iter().map(|cell| axis::gutter(&panels[cell.panel], cell.rect, surface)).fold(0.0, f64::max);
        for cell in column {
            let panel = &panels[cell.panel];
            let rect = axis::plot_area(panel, cell.rect, gutter);
            let frame = Frame { panel: cell.panel, rect, x: panel.x.range, y: panel.y.range };
            let mut furniture = Vec::new();
            axis::draw(panel, &frame, cell.rect, surface, &mut furniture);
            self.add(Group::new(cell.panel, Kind::Furniture, Role::Muted), furniture);
            marks::draw(panel, &frame, surface, self);
            self.frames.push(frame);
        }
    }
}

/// The height, in pixels, below which a figure's plots would be too low to read. None of them is ever left out.
pub fn least_height(figure: &Figure, surface: &Surface) -> f64 {
    let width = surface.width / LEAST_MAGNIFICATION - 2.0 * MARGIN;
    let title = if surface.words == Words::None { "" } else { &figure.title };
    let title_lines = surface.wrapped(title, TITLE_FONT, width, MOST_TITLE_LINES).len();
    let title_height = title_lines as f64 * TITLE_LEADING * LINE;
    LEAST_MAGNIFICATION * (2.0 * MARGIN + title_height + arrangement::least_height(&figure.panels, width))
}
