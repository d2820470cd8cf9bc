//! A panel's furniture: heading, axis lines, ticks and their labels.

use super::surface::Font;
use super::ticks::{self, Tick};
use super::{Align, FONT, Frame, LINE, Pen, Rect, Stroke, Surface, Text};
use crate::figure::{Panel, Place, Role, Scale};
use crate::math::Interval;

const TICK_LENGTH: f64 = 4.0;
const TICK_FONT: Font = Font::regular(0.92 * FONT);
/// Beside a plot, on a side that has no axis.
const SIDE_MARGIN: f64 = 8.0;
/// The most of a cell's width that the y axis may take.
const MOST_GUTTER_SHARE: f64 = 0.45;
/// In a narrower cell, long ticks take the place of the y axis's label.
const NARROW_CELL: f64 = 260.0;
/// In a narrower cell, a strip takes the whole width, and does not line up with the plots.
const NARROW_STRIP: f64 = 520.0;
/// The least space between two labels on the x axis.
const LEAST_LABEL_GAP: f64 = 8.0;

/// What is left of the cell's height, below the heading and above the x axis.
fn plot_heights(panel: &Panel, cell: Rect) -> Interval {
    let above = if panel.heading.is_empty() { 4.0 } else { LINE + 6.0 };
    let below = if panel.x.scale == Scale::Hidden {
        0.0
    } else if panel.x.label.is_empty() {
        TICK_LENGTH + LINE
    } else {
        TICK_LENGTH + 2.0 * LINE + 2.0
    };
    let top = cell.y.low + above;
    Interval::new(top, (cell.y.high - below).max(top + 10.0))
}

fn y_ticks(panel: &Panel, cell: Rect) -> Vec<Tick> {
    let length = plot_heights(panel, cell).width();
    let room = (length / 6.0).clamp(1.3 * LINE, 3.2 * LINE);
    ticks::choose(&panel.y, length, &|_| room)
}

/// The width that the y axis needs. Stacked panels share the widest, so that their x axes line up.
pub fn gutter(panel: &Panel, cell: Rect, surface: &Surface) -> f64 {
    if panel.y.scale == Scale::Hidden {
        return if panel.y.label.is_empty() { SIDE_MARGIN } else { LINE + 4.0 };
    }
    wanted_gutter(panel, cell, surface).min(MOST_GUTTER_SHARE * cell.x.width())
}

fn wanted_gutter(panel: &Panel, cell: Rect, surface: &Surface) -> f64 {
    let width = |text: &str| surface.text_width(text, TICK_FONT);
    // Room for three digits keeps the plot from shifting as the ticks change.
    let widest = y_ticks(panel, cell).iter().map(|tick| width(&tick.text)).fold(width("0.0"), f64::max);
    widest + LINE + 2.0 * TICK_LENGTH + 2.0
}

pub fn plot_area(panel: &Panel, cell: Rect, gutter: f64) -> Rect {
    let x = Interval::new(cell.x.low + gutter, cell.x.high - SIDE_MARGIN);
    match panel.place {
        // A strip with a symbol is on the scale of the axis above it, and so must line up.
        Place::Strip(_) | Place::Banner(_) if cell.x.width() < NARROW_STRIP && panel.x.symbol.is_none() => cell,
        Place::Strip(_) | Place::Banner(_) => Rect { x, ..cell },
        _ => Rect { x, y: plot_heights(panel, cell) },
    }
}

pub fn draw(panel: &Panel, frame: &Frame, cell: Rect, surface: &Surface, strokes: &mut Vec<Stroke>) {
    let furniture = Furniture { panel, frame, cell, surface };
    furniture.draw_captions(strokes);
    if panel.y.scale != Scale::Hidden {
        furniture.draw_y_axis(strokes);
    }
    if panel.x.scale != Scale::Hidden {
        furniture.draw_x_axis(strokes);
    }
}

struct Furniture<'a> {
    panel: &'a Panel,
    frame: &'a Frame,
    cell: Rect,
    surface: &'a Surface,
}

impl Furniture<'_> {
    /// The heading, and the names of the axes.
    fn draw_captions(&self, strokes: &mut Vec<Stroke>) {
        let Self { panel, frame, cell, surface } = *self;
        let mut caption = |words: &str, at, align, room, role| {
            let (words, font) = surface.fitted(words, Font::BODY, room);
            if !words.is_empty() {
                let mut text = surface.text(&words, at, align, font, surface.theme.colour(role));
                keep_inside(&mut text, cell.x);
                strokes.push(Stroke::Text(text));
            }
        };
        let top_left = (frame.rect.x.low, cell.y.low + LINE / 2.0);
        caption(&panel.heading, top_left, Align::Start, cell.x.width(), Role::Ink);
        let bottom_middle = (frame.rect.x.middle(), cell.y.high - LINE / 2.0);
        caption(&panel.x.label, bottom_middle, Align::Middle, cell.x.width(), Role::Muted);
        let is_crowded = panel.y.scale != Scale::Hidden
            && cell.x.width() < NARROW_CELL
            && wanted_gutter(panel, cell, surface) > MOST_GUTTER_SHARE * cell.x.width();
        if !is_crowded {
            let (label, room) = self.y_label();
            caption(label, (cell.x.low + 0.6 * FONT, room.middle()), Align::Upwards, room.width(), Role::Muted);
        }
    }

    /// The label of the y axis, and the stretch that it may take: beside the plot, or else the whole height of the cell.
    /// Only a gloss after a comma may be left off, since the first word of "Prior × likelihood" names something else.
    fn y_label(&self) -> (&str, Interval) {
        let label = self.panel.y.label.as_str();
        let without_gloss = label.split_once(", ").map_or(label, |(name, _)| name);
        let plot = self.frame.rect.y;
        let beside_plot = Interval::around(plot.middle(), plot.width() / 2.0 + 5.0);
        let fits = |text: &str| self.surface.text_width(text, Font::regular(0.8 * FONT)) <= beside_plot.width();
        if fits(label) {
            (label, beside_plot)
        } else if fits(without_gloss) {
            (without_gloss, beside_plot)
        } else {
            (without_gloss, self.cell.y)
        }
    }

    /// Each axis is one line, out to each tick and back, since every stroke has a cost.
    fn draw_y_axis(&self, strokes: &mut Vec<Stroke>) {
        let theme = self.surface.theme;
        let left = self.frame.rect.x.low;
        let mut line = vec![(left, self.frame.rect.y.high)];
        for tick in y_ticks(self.panel, self.cell) {
            let y = self.frame.y_in_scene(tick.at);
            line.extend([0.0, TICK_LENGTH, 0.0].map(|out| (left - out, y)));
            let at = (left - TICK_LENGTH - 3.0, y);
            let text = self.surface.text(&tick.text, at, Align::End, TICK_FONT, theme.colour(Role::Muted));
            strokes.push(Stroke::Text(text));
        }
        line.push((left, self.frame.rect.y.low));
        strokes.push(Stroke::Path(line, Pen::plain(theme.rule(), 1.0)));
    }

    fn draw_x_axis(&self, strokes: &mut Vec<Stroke>) {
        let theme = self.surface.theme;
        let base = self.frame.rect.y.high;
        let ticks = self.x_ticks();
        let mut line = vec![(self.frame.rect.x.low, base)];
        for tick in &ticks {
            let x = self.frame.x_in_scene(tick.at);
            line.extend([0.0, TICK_LENGTH, 0.0].map(|out| (x, base + out)));
        }
        line.push((self.frame.rect.x.high, base));
        strokes.push(Stroke::Path(line, Pen::plain(theme.rule(), 1.0)));

        // Callouts have the first choice of room.
        let mut labels: Vec<Text> = Vec::new();
        for callout in self.panel.x.callouts.iter().filter(|callout| self.frame.x.contains(callout.at)) {
            let x = self.frame.x_in_scene(callout.at);
            let pen = Pen::plain(theme.colour(callout.role), 1.5);
            strokes.push(Stroke::Path(vec![(x, base), (x, base + TICK_LENGTH + 1.0)], pen));
            let mut label = self.x_tick_label(&callout.text, callout.at, callout.role);
            if let [earlier] = &mut labels[..] {
                move_apart(earlier, &mut label, self.cell.x);
            }
            add_if_clear(&mut labels, label);
        }
        for tick in &ticks {
            add_if_clear(&mut labels, self.x_tick_label(&tick.text, tick.at, Role::Muted));
        }
        strokes.extend(labels.into_iter().map(Stroke::Text));
    }

    fn x_ticks(&self) -> Vec<Tick> {
        let axis = &self.panel.x;
        let with_gap = |gap: f64| {
            let room = |text: &str| self.surface.text_width(text, TICK_FONT) + gap;
            let mut ticks = ticks::choose(axis, self.frame.rect.x.width(), &room);
            ticks.retain(|tick| axis.domain.contains(tick.at));
            ticks
        };
        let roomy = with_gap(if axis.scale == Scale::Whole { 14.0 } else { 34.0 });
        // One tick gives no scale, so a short axis takes them closer.
        if roomy.len() > 1 { roomy } else { with_gap(LEAST_LABEL_GAP) }
    }

    fn x_tick_label(&self, words: &str, value: f64, role: Role) -> Text {
        let at = (self.frame.x_in_scene(value), self.frame.rect.y.high + TICK_LENGTH + 0.55 * LINE);
        let font = Font { bold: role != Role::Muted, ..TICK_FONT };
        let mut text = self.surface.text(words, at, Align::Middle, font, self.surface.theme.colour(role));
        keep_inside(&mut text, self.cell.x);
        text
    }
}

fn shift(text: &mut Text, by: f64) {
    text.rect.x = Interval::new(text.rect.x.low + by, text.rect.x.high + by);
}

fn keep_inside(text: &mut Text, room: Interval) {
    let rightwards = (room.low - text.rect.x.low).max(0.0);
    let leftwards = (room.high - text.rect.x.high).min(0.0);
    shift(text, rightwards + leftwards);
}

/// Two ends of an interval that are too close step apart, as far as `room` allows.
fn move_apart(left: &mut Text, right: &mut Text, room: Interval) {
    let overlap = left.rect.x.high + LEAST_LABEL_GAP - right.rect.x.low;
    if overlap >= 0.0 {
        let overhang = right.rect.x.high + overlap - room.high;
        let leftwards = (overlap / 2.0).max(overhang).min(left.rect.x.low - room.low);
        shift(left, -leftwards);
        shift(right, overlap - leftwards);
        keep_inside(right, room);
    }
}

fn add_if_clear(labels: &mut Vec<Text>, label: Text) {
    if !labels.iter().any(|other| other.rect.grown(3.9).overlaps(label.rect)) {
        labels.push(label);
    }
}
