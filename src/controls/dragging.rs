//! What a handle or a brush on the plot does to the scenario.

use crate::figure::{Brush, Effect, Handle, Point, round_up};
use crate::key::{Edit, Key, Value};
use crate::math::{Interval, replaced};
use crate::model::{PriorPlace, PriorSlot};
use crate::prior::{self, Points, Prior, height_at};
use crate::scenario::{Scenario, all_keys};
use crate::text::write;

fn key_named(scenario: &Scenario, name: &str) -> Option<&'static Key> {
    all_keys(scenario.definition).into_iter().find(|key| key.name == name)
}

/// The prior with this id: one of the model's own, a rival or a guess.
fn prior_named(scenario: &Scenario, id: &str) -> Option<(PriorPlace, Prior)> {
    if let Some(own) = scenario.priors.iter().find(|named| named.place.id == id) {
        return Some((own.place.clone(), own.prior.clone()));
    }
    let key = key_named(scenario, id)?;
    let rival = scenario.rival_slots().into_iter().find(|slot| slot.key == key);
    let range = rival.map_or(scenario.quantity().range, |slot| slot.range);
    Some((PriorPlace::of(PriorSlot { key, range, usual: Prior::usual_family(range) }), scenario.prior(key)?))
}

/// For a handle taken to `(x, y)` on a plot that shows `window` and reaches up to `top`.
pub fn dragged(scenario: &Scenario, handle: &Handle, (x, y): Point, window: Interval, top: f64) -> Option<Edit> {
    let key = key_named(scenario, &handle.key);
    let round = write::round_to(window.clamp(x), window.width() / 100.0);
    Some(match (handle.effect, prior_named(scenario, &handle.key)) {
        (Effect::Value, _) => key?.set(round),
        (Effect::Element(index), _) => scenario.with_element(key?, index, round),
        (Effect::Peak, Some((place, prior))) => {
            place.edit(prior.through(window.within(place.range).padded(-0.005).clamp(x), y.max(0.005 * top))?)
        }
        (Effect::Point { row, columns, bounds, is_whole }, _) => {
            let mut frame = scenario.columns()?;
            let y = bounds.clamp(y);
            let round_y = if is_whole { y.round() } else { write::round_to(y, bounds.width() / 100.0) };
            for (place, value) in columns.into_iter().zip([round, round_y]) {
                let Some(column) = frame.columns.get_mut(place) else { continue };
                // An outcome that is a word stays the word that it is.
                if column.labels.is_empty() && row < column.values.len() {
                    column.values = replaced(&column.values, row, &[value]).into();
                }
            }
            key?.set(Value::Frame(frame))
        }
        // The other bars shrink or grow to make room.
        (Effect::Bar(index, scale), Some((place, Prior::Discrete(points)))) => {
            let (at, weight) = *points.get(index)?;
            let others = points.iter().map(|&(_, weight)| weight).sum::<f64>() - weight;
            let share = (y / scale).clamp(0.0, 0.99);
            let weight = write::round_significant(others * share / (1.0 - share), 3);
            place.edit(Prior::Discrete(replaced(&points, index, &[(at, weight)]).into()))
        }
        _ => return None,
    })
}

/// The brush's prior with the heights at which it is drawn, which is how a stroke must start.
pub fn as_drawn(scenario: &Scenario, brush: &Brush) -> Option<Points> {
    let (place, Prior::Drawn(points)) = prior_named(scenario, &brush.key)? else { return None };
    let trapezoid = |pair: &[Point]| {
        let [low, high] = [pair[0].0, pair[1].0].map(|x| place.range.clamp(x));
        (high - low) * height_at(pair, low).midpoint(height_at(pair, high))
    };
    let area: f64 = points.windows(2).map(trapezoid).sum();
    let divisor = if brush.is_scaled && area > 0.0 { area } else { 1.0 };
    Some(points.iter().map(|&(x, y)| (x, y / divisor)).collect())
}

/// `points` after a stroke between two places, and the edit that stores them.
pub fn painted(
    scenario: &Scenario,
    brush: &Brush,
    points: &[Point],
    stroke: [Point; 2],
    window: Interval,
    top: f64,
) -> Option<(Points, Edit)> {
    let (place, _) = prior_named(scenario, &brush.key)?;
    // Near the axis counts as zero, which is otherwise hard to draw.
    let stroke = stroke.map(|(x, y)| (window.clamp(x), if y < 0.025 * top { 0.0 } else { y.min(top) }));
    let points: Points = prior::painted(points, stroke, round_up(window.width() / 60.0), place.range).into();
    Some((points.clone(), place.edit(Prior::Drawn(points))))
}
