//! Which stroke of one scene becomes which of the next, and how the others come and go.

use super::Movement;
use super::morph::{Morph, invisible, middle, moved_to};
use crate::figure::Point;
use crate::math::Interval;
use crate::render::{Group, Kind, Rect, Scene, Stroke};

/// A new dot falls from this far above its place.
const DROP: f64 = 26.0;
/// Among more strokes than this, looking for those that stay put costs more than a frame.
const MOST_COMPARED: usize = 250;

/// A group, with its strokes and the height of its plot's floor.
#[derive(Clone, Copy)]
struct Side<'a> {
    group: &'a Group,
    strokes: &'a [Stroke],
    base: f64,
}

fn sides(scene: &Scene) -> Vec<Side<'_>> {
    let side = |group| side_of(scene, group);
    scene.groups.iter().filter(|group| !group.strokes.is_empty()).map(side).collect()
}

fn side_of<'a>(scene: &'a Scene, group: &'a Group) -> Side<'a> {
    let base = scene.frame_of(group.panel).map_or(0.0, |frame| frame.rect.y.high);
    Side { group, strokes: &scene.strokes[group.strokes.clone()], base }
}

fn is_text(stroke: &Stroke) -> bool {
    matches!(stroke, Stroke::Text(_))
}

/// Whether two strokes are one and the same thing, whatever their order.
fn is_same(kind: Kind, old: &Stroke, new: &Stroke) -> bool {
    match (kind, old, new) {
        (Kind::Furniture, Stroke::Text(old), Stroke::Text(new)) => old.text == new.text && old.align == new.align,
        (Kind::Bars, Stroke::Polygon(old, _), Stroke::Polygon(new, _)) => old[0].0 == new[0].0,
        _ => old == new,
    }
}

/// For each new stroke, the place of the old one that becomes it: the same thing, or else the next that is left.
fn predecessors(kind: Kind, old: &[Stroke], new: &[Stroke]) -> Vec<Option<usize>> {
    let mut left: Vec<usize> = (0..old.len()).collect();
    let mut take = |suits: &dyn Fn(&Stroke) -> bool| {
        let position = left.iter().position(|&place| suits(&old[place]))?;
        Some(left.remove(position))
    };
    let mut found = vec![None; new.len()];
    if old.len().max(new.len()) <= MOST_COMPARED {
        found = new.iter().map(|stroke| take(&|other| is_same(kind, other, stroke))).collect();
    }
    for (place, stroke) in found.iter_mut().zip(new) {
        // A tick with other words is another tick.
        if place.is_none() && !(kind == Kind::Furniture && is_text(stroke)) {
            *place = take(&|other| is_text(other) == is_text(stroke));
        }
    }
    found
}

fn as_bar(stroke: &Stroke, x: Interval, y: Interval) -> Stroke {
    match stroke {
        Stroke::Polygon(_, pen) => Stroke::Polygon(Rect { x, y }.corners(), *pen),
        other => other.clone(),
    }
}

/// Bars cut into this many slices in all, so that two can become nine.
fn sliced(bars: &[Stroke], count: usize) -> Vec<Stroke> {
    let mut slices = Vec::new();
    for (index, bar) in bars.iter().enumerate() {
        let parts = (index + 1) * count / bars.len() - index * count / bars.len();
        let Rect { x, y } = bar.extent();
        let edge = |part: usize| x.at(part as f64 / parts as f64);
        slices.extend((0..parts).map(|part| as_bar(bar, Interval::new(edge(part), edge(part + 1)), y)));
    }
    slices
}

/// Where a stroke is before it comes, or after it has gone.
fn off_stage(stroke: &Stroke, side: Side) -> Stroke {
    let (x, y) = middle(stroke);
    match side.group.kind {
        Kind::Bars => as_bar(stroke, stroke.extent().x, Interval::new(side.base, side.base)),
        Kind::Dots => invisible(moved_to(stroke, side.group.source.unwrap_or((x, y - DROP)))),
        _ => invisible(stroke.clone()),
    }
}

fn arriving(stroke: &Stroke, side: Side) -> Morph {
    Morph::new(&off_stage(stroke, side), stroke, None).unwrap_or_else(|| Morph::still(stroke))
}

/// A text goes at once, since its numbers are no longer true.
fn leaving(stroke: &Stroke) -> Option<Morph> {
    if is_text(stroke) { None } else { Morph::new(stroke, &invisible(stroke.clone()), None) }
}

fn height_of_curve(curve: &[Point], x: f64) -> f64 {
    curve[curve.partition_point(|point| point.0 < x).min(curve.len() - 1)].1
}

/// Bars widen until they touch, and reach the curve that takes their place.
fn melting(bars: Side, curve: &[Point]) -> Vec<Morph> {
    let span = Interval::spanning(bars.strokes.iter().map(|bar| middle(bar).0));
    let half_width = span.width() / (bars.strokes.len() - 1).max(1) as f64 / 2.0;
    let melt = |bar: &Stroke| {
        let (x, _) = middle(bar);
        let under = as_bar(bar, Interval::around(x, half_width), Interval::new(height_of_curve(curve, x), bars.base));
        Morph::new(bar, &invisible(under), None)
    };
    bars.strokes.iter().filter_map(melt).collect()
}

fn becoming(old: Side, new: Side) -> Vec<Morph> {
    let kind = new.group.kind;
    let shares_no_bar = || !old.strokes.iter().any(|bar| new.strokes.iter().any(|other| is_same(kind, bar, other)));
    if kind == Kind::Bars && old.strokes.len() != new.strokes.len() && shares_no_bar() {
        let count = old.strokes.len().max(new.strokes.len());
        let pairs = sliced(old.strokes, count).into_iter().zip(sliced(new.strokes, count));
        return pairs.filter_map(|(from, to)| Morph::new(&from, &to, None)).collect();
    }
    let base = matches!(kind, Kind::Line | Kind::Area).then_some(new.base);
    let mut is_used = vec![false; old.strokes.len()];
    let mut morphs = Vec::new();
    for (stroke, place) in new.strokes.iter().zip(predecessors(kind, old.strokes, new.strokes)) {
        let morph = place.and_then(|place| {
            let morph = Morph::new(&old.strokes[place], stroke, base)?;
            is_used[place] = true;
            Some(morph)
        });
        morphs.push(morph.unwrap_or_else(|| arriving(stroke, new)));
    }
    let unused = old.strokes.iter().zip(is_used).filter(|&(_, is_used)| !is_used);
    unused.filter_map(|(stroke, _)| leaving(stroke)).chain(morphs).collect()
}

/// New dots fly from dots of their colour in another plot, where there are any.
fn appearing(new: Side, old_sides: &[Side]) -> Vec<Morph> {
    let is_source = |old: &&Side| (old.group.kind, old.group.role) == (Kind::Dots, new.group.role);
    let source = old_sides.iter().find(is_source).filter(|_| new.group.kind == Kind::Dots);
    let flight = |index: usize| Morph::new(source?.strokes.get(index)?, &new.strokes[index], None);
    (0..new.strokes.len()).map(|index| flight(index).unwrap_or_else(|| arriving(&new.strokes[index], new))).collect()
}

fn vanishing(old: Side, new_sides: &[Side]) -> Vec<Morph> {
    let Group { panel, role, kind, .. } = *old.group;
    let is_successor = |new: &&Side| (new.group.panel, new.group.role, new.group.kind) == (panel, role, Kind::Line);
    match new_sides.iter().find(is_successor).and_then(|new| new.strokes[0].path()) {
        Some(curve) if kind == Kind::Bars => melting(old, curve),
        _ => old.strokes.iter().filter_map(leaving).collect(),
    }
}

/// What goes comes first, so that it lies under the rest.
pub(super) fn movements(from: &Scene, to: &Scene) -> Vec<Movement> {
    let (old_sides, new_sides) = (sides(from), sides(to));
    let mut left = old_sides.clone();
    let mut take = |new: &Side, suits: &dyn Fn(&Side) -> bool| {
        let is_alike = |old: &Side| (old.group.panel, old.group.kind) == (new.group.panel, new.group.kind);
        let position = left.iter().position(|old| is_alike(old) && suits(old))?;
        Some(left.remove(position))
    };
    let mut found: Vec<Option<Side>> =
        new_sides.iter().map(|new| take(new, &|old| old.group.role == new.group.role)).collect();
    // The same dots may have changed their colour.
    for (old, new) in found.iter_mut().zip(&new_sides) {
        if old.is_none() && new.group.kind == Kind::Dots {
            *old = take(new, &|old| old.strokes.len() == new.strokes.len());
        }
    }
    let gone = left.iter().map(|&old| Movement {
        group: Group { kind: Kind::Leaving, ..old.group.clone() },
        morphs: vanishing(old, &new_sides),
    });
    let come = new_sides.iter().zip(found).map(|(&new, old)| Movement {
        group: new.group.clone(),
        morphs: old.map_or_else(|| appearing(new, &old_sides), |old| becoming(old, new)),
    });
    gone.chain(come).collect()
}
