//! The positions of a slider, and the round numbers they stand for.

use crate::figure::round_up;
use crate::math::Interval;
use crate::text::rule::{Rule, Travel};
use crate::text::write::{round_significant, round_to};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Slider {
    pub positions: Interval,
    pub step: f64,
    pub position: f64,
    /// Whether positions count rungs of the ladder, rather than being the values themselves.
    #[serde(skip)]
    ladder: bool,
    #[serde(skip)]
    rule: Rule,
}

/// Each power of ten has 32 rungs: 1 to 2 by 0.1, 2 to 4 by 0.2, 4 to 10 by 0.5.
const RUNGS: f64 = 32.0;

fn value_of_rung(rung: f64) -> f64 {
    let decade = (rung / RUNGS).floor();
    let step = rung.rem_euclid(RUNGS);
    let mantissa = (1.0 + step / 10.0).max(step / 5.0).max(step / 2.0 - 6.0);
    round_significant(mantissa * 10_f64.powf(decade), 2)
}

fn rung_of_value(value: f64) -> f64 {
    let value = value.max(1e-300);
    let decade = value.log10().floor();
    let mantissa = value / 10_f64.powf(decade);
    decade * RUNGS + (10.0 * (mantissa - 1.0)).min(5.0 * mantissa).min(2.0 * (mantissa + 6.0)).round()
}

impl Slider {
    /// A slider that reaches `value`. `view` is the stretch of values that matters now, where there is one.
    pub fn new(rule: Rule, value: f64, view: Option<Interval>) -> Self {
        let even =
            |positions: Interval, step| Self { positions, step, position: positions.clamp(value), ladder: false, rule };
        match rule.travel {
            Travel::Count => {
                let round = Interval::new(0.0, round_up((1.5 * value).max(50.0)));
                even(view.unwrap_or(round).within(rule.allowed), 1.0)
            }
            Travel::Even(positions, step) => even(positions, step),
            Travel::Ladder(usual) => {
                let value = if value > 0.0 { value } else { usual.low };
                let values = view.unwrap_or(usual).union(Interval::new(value / 3.0, value * 3.0)).within(rule.allowed);
                let rung = |value: f64| {
                    if rule.whole && value < 10.0 { RUNGS - 10.0 + value.round() } else { rung_of_value(value) }
                };
                let positions = Interval::new(rung(values.low), rung(values.high));
                Self { positions, step: 1.0, position: rung(value), ladder: true, rule }
            }
            Travel::Place => {
                let view = view.unwrap_or(Interval::around(value, value.abs().max(1.0)));
                let view = if value.is_finite() { view.including(value) } else { view };
                let step = round_up((view.width() / 200.0).max(view.middle().abs() * 1e-14).max(1e-300));
                let step = if rule.whole { step.max(1.0) } else { step };
                let ends =
                    [(view.low / step).floor(), (view.high / step).ceil()].map(|steps| round_to(steps * step, step));
                even(Interval::new(ends[0], ends[1]).within(rule.allowed), step)
            }
        }
    }

    pub fn value_at(&self, position: f64) -> f64 {
        // Below ten, a ladder of whole numbers has one rung for each.
        let on_ladder =
            if self.rule.whole && position < RUNGS { position + 10.0 - RUNGS } else { value_of_rung(position) };
        self.rule.allowed.clamp(if self.ladder { on_ladder } else { position })
    }
}
