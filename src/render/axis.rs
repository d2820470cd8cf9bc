//! A panel's furniture: heading, axis lines, ticks and their labels.

use super::{Align, FONT, Frame, LINE, Pen, Rect, Stroke, Surface, Text, ticks};
use crate::figure::{Panel, Place, Role, Scale};
use crate::math::Interval;

const TICK: f64 = 4.0;
const TICK_FONT: f64 = 0.92 * FONT;

fn heights(panel: &Panel, cell: Rect) -> Interval {
    let above = if panel.heading.is_empty() { 4.0 } else { LINE + 6.0 };
    let below = match (panel.x.scale, panel.x.label.is_empty()) {
        (Scale::Hidden, _) => 0.0,
        (_, true) => TICK + LINE,
        (_, false) => TICK + 2.0 * LINE + 2.0,
    };
    Interval::new(cell.y.low + above, (cell.y.high - below).max(cell.y.low + above + 10.0))
}

fn y_ticks(panel: &Panel, cell: Rect) -> Vec<ticks::Tick> {
    let length = heights(panel, cell).width();
    ticks::choose(&panel.y, length, &|_| (length / 6.0).clamp(1.3 * LINE, 3.2 * LINE))
}

/// The width that the y axis needs. Stacked panels share the widest, so that their x axes line up.
pub fn gutter(panel: &Panel, cell: Rect, surface: &Surface) -> f64 {
    if panel.y.scale == Scale::Hidden {
        return if panel.y.label.is_empty() { 8.0 } else { LINE + 4.0 };
    }
    wanted_gutter(panel, cell, surface).min(0.45 * cell.x.width())
}

fn wanted_gutter(panel: &Panel, cell: Rect, surface: &Surface) -> f64 {
    // Room for three digits keeps the plot from shifting as the ticks change.
    let widths = y_ticks(panel, cell).into_iter().map(|tick| surface.text_width(&tick.1, TICK_FONT, false));
    widths.fold(surface.text_width("0.0", TICK_FONT, false), f64::max) + LINE + 2.0 * TICK + 2.0
}

pub fn plot_area(panel: &Panel, cell: Rect, gutter: f64) -> Rect {
    match panel.place {
        // A strip with a symbol is on the scale of the axis above it.
        Place::Strip(_) if cell.x.width() < 520.0 && panel.x.symbol.is_none() => cell,
        Place::Strip(_) => Rect { x: Interval::new(cell.x.low + gutter, cell.x.high - 8.0), ..cell },
        _ => Rect { x: Interval::new(cell.x.low + gutter, cell.x.high - 8.0), y: heights(panel, cell) },
    }
}

fn shifted(mut text: Text, by: f64) -> Text {
    text.rect.x = Interval::new(text.rect.x.low + by, text.rect.x.high + by);
    text
}

fn kept_inside(text: Text, room: Interval) -> Text {
    let by = (room.low - text.rect.x.low).max(0.0) + (room.high - text.rect.x.high).min(0.0);
    shifted(text, by)
}

/// The label of a y axis, and the stretch that it may take: beside the plot, or else the whole height of the cell.
/// Only a gloss after a comma may be left off, since the first word of "Prior × likelihood" names something else.
fn y_label<'a>(label: &'a str, plot: Rect, cell: Rect, surface: &Surface) -> (&'a str, Interval) {
    let fits = |text: &str, room: Interval| surface.text_width(text, 0.8 * FONT, false) <= room.width();
    let beside_plot = Interval::around(plot.y.middle(), plot.y.width() / 2.0 + 5.0);
    let without_gloss = label.split_once(", ").map_or(label, |(name, _)| name);
    if fits(label, beside_plot) {
        (label, beside_plot)
    } else if fits(without_gloss, beside_plot) {
        (without_gloss, beside_plot)
    } else {
        (without_gloss, cell.y)
    }
}

pub fn draw(panel: &Panel, frame: &Frame, cell: Rect, surface: &Surface, strokes: &mut Vec<Stroke>) {
    let (rect, theme) = (frame.rect, surface.theme);
    let (muted, rule) = (theme.colour(Role::Muted), Pen::plain(theme.rule(), 1.0));
    let mut caption = |text: &str, at, align, room, colour| {
        let (text, size) = surface.fitted(text, FONT, false, room);
        let text = surface.text(&text, at, align, size, false, colour);
        strokes.extend((!text.text.is_empty()).then(|| Stroke::Text(kept_inside(text, cell.x))));
    };
    caption(
        &panel.heading,
        (rect.x.low, cell.y.low + LINE / 2.0),
        Align::Start,
        cell.x.width(),
        theme.colour(Role::Ink),
    );
    caption(&panel.x.label, (rect.x.middle(), cell.y.high - LINE / 2.0), Align::Middle, cell.x.width(), muted);
    // In a narrow panel, long ticks take the label's place.
    let is_crowded = panel.y.scale != Scale::Hidden
        && cell.x.width() < 260.0
        && wanted_gutter(panel, cell, surface) > 0.45 * cell.x.width();
    if !is_crowded {
        let (label, room) = y_label(&panel.y.label, rect, cell, surface);
        caption(label, (cell.x.low + 0.6 * FONT, room.middle()), Align::Upwards, room.width(), muted);
    }

    // Each axis is one line, out to each tick and back, since every stroke has a cost.
    let mut side = vec![(rect.x.low, rect.y.high)];
    for (value, text) in y_ticks(panel, cell) {
        let y = frame.to_scene((0.0, value)).1;
        side.extend([0.0, TICK, 0.0].map(|out| (rect.x.low - out, y)));
        strokes.push(Stroke::Text(surface.text(
            &text,
            (rect.x.low - TICK - 3.0, y),
            Align::End,
            TICK_FONT,
            false,
            muted,
        )));
    }
    side.push((rect.x.low, rect.y.low));
    strokes.extend((panel.y.scale != Scale::Hidden).then_some(Stroke::Path(side, rule)));
    if panel.x.scale != Scale::Hidden {
        draw_x_ticks(panel, frame, cell, surface, strokes);
    }
}

fn draw_x_ticks(panel: &Panel, frame: &Frame, cell: Rect, surface: &Surface, strokes: &mut Vec<Stroke>) {
    let (base, theme) = (frame.rect.y.high, surface.theme);
    let x_of = |value: f64| frame.to_scene((value, 0.0)).0;
    let label = |text: &str, value, role| {
        let at = (x_of(value), base + TICK + 0.55 * LINE);
        kept_inside(surface.text(text, at, Align::Middle, TICK_FONT, role != Role::Muted, theme.colour(role)), cell.x)
    };
    let (mut placed, beneath): (Vec<Text>, _) = (Vec::new(), strokes.len());
    let is_clear = |text: &Text, placed: &[Text]| !placed.iter().any(|other| other.rect.grown(3.9).overlaps(text.rect));
    for callout in panel.x.callouts.iter().filter(|callout| frame.x.contains(callout.at)) {
        let x = x_of(callout.at);
        strokes
            .push(Stroke::Path(vec![(x, base), (x, base + TICK + 1.0)], Pen::plain(theme.colour(callout.role), 1.5)));
        let mut text = label(&callout.text, callout.at, callout.role);
        // Two ends that are too close step apart, as far as the cell allows.
        if let [earlier] = &mut placed[..]
            && let overlap @ 0.0.. = earlier.rect.x.high + 8.0 - text.rect.x.low
        {
            let back =
                (overlap / 2.0).max(text.rect.x.high + overlap - cell.x.high).min(earlier.rect.x.low - cell.x.low);
            *earlier = shifted(earlier.clone(), -back);
            text = kept_inside(shifted(text, overlap - back), cell.x);
        }
        if is_clear(&text, &placed) {
            placed.push(text);
        }
    }
    let spaced = |gap: f64| {
        let all =
            ticks::choose(&panel.x, frame.rect.x.width(), &|text| surface.text_width(text, TICK_FONT, false) + gap);
        all.into_iter().filter(|it| panel.x.domain.contains(it.0)).collect::<Vec<_>>()
    };
    // One tick gives no scale, so a short axis takes them closer.
    let roomy = Some(spaced(if panel.x.scale == Scale::Whole { 14.0 } else { 34.0 })).filter(|it| it.len() > 1);
    let mut axis = vec![(frame.rect.x.low, base)];
    for (value, text) in roomy.unwrap_or_else(|| spaced(8.0)) {
        axis.extend([0.0, TICK, 0.0].map(|out| (x_of(value), base + out)));
        let text = label(&text, value, Role::Muted);
        if is_clear(&text, &placed) {
            placed.push(text);
        }
    }
    axis.push((frame.rect.x.high, base));
    strokes.insert(beneath, Stroke::Path(axis, Pen::plain(theme.rule(), 1.0)));
    strokes.extend(placed.into_iter().map(Stroke::Text));
}
