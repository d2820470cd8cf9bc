//! A count that Play runs up to its end.

use super::{Context, Control};
use crate::analysis::{most_steps, steps};
use crate::figure::Guide;
use crate::infer::Sequence;
use crate::key::Key;
use crate::math::Interval;
use crate::scenario::{Action, Mode, Scenario, keys};
use crate::text::rule::{Rule, Travel};

/// The id of the buttons, and the input of the one that plays and pauses. That one changes no scenario by itself.
pub const PLAYER: &str = "player";
pub const PLAY: &str = "play";

#[derive(Clone, Copy)]
pub struct Player {
    pub key: &'static Key,
    pub label: &'static str,
    pub at: f64,
    pub end: f64,
    /// The least step that changes anything.
    pub stride: f64,
}

impl Player {
    pub fn of(scenario: &Scenario, guide: &Guide) -> Option<Self> {
        let mode = scenario.mode();
        let label = match mode {
            _ if mode.is_sequential() => return Some(Self::of_observations(scenario)),
            Mode::Product => {
                return Some(Self {
                    key: &keys::PHASE,
                    label: keys::PHASE.label,
                    at: scenario.number(&keys::PHASE),
                    end: 100.0,
                    stride: 1.0,
                });
            }
            Mode::Elimination => {
                let at = scenario.number(&keys::ROUND);
                let end = keys::ROUND.rule().allowed.high;
                return Some(Self { key: &keys::ROUND, label: keys::ROUND.label, at, end, stride: 1.0 });
            }
            Mode::Trial => "Patients",
            Mode::Grid => "Points",
            Mode::Quadrature => "Splits",
            Mode::Laplace => "Tries",
            Mode::MonteCarlo => "Draws",
            Mode::Chains(_) => "Steps",
            _ => return None,
        };
        let end = most_steps(mode).or(guide.most_steps)?;
        Some(Self { key: &keys::STEPS, label, at: steps(scenario, end) as f64, end: end as f64, stride: 1.0 })
    }

    pub(super) fn of_observations(scenario: &Scenario) -> Self {
        let size =
            if scenario.is_simulated() { scenario.number(&keys::SIMULATE) } else { scenario.model.data().size() };
        let stride =
            if scenario.is_simulated() || scenario.values().is_some() { 1.0 } else { Sequence::stride_for(size) };
        let at = scenario.optional(&keys::STEP).map_or(size, |seen| seen.min(size)).ceil();
        Self { key: &keys::STEP, label: keys::STEP.label, at, end: size.ceil(), stride }
    }

    /// Whether it runs an animation, rather than counting something.
    pub fn is_steady(self) -> bool {
        *self.key == keys::PHASE
    }

    /// In counts for each second, where it does not gather speed.
    pub fn steady_speed(self) -> Option<f64> {
        const SECONDS_IN_ANIMATION: f64 = 7.0;
        const SECONDS_IN_ROUND: f64 = 2.6;
        if self.is_steady() {
            Some(self.end / SECONDS_IN_ANIMATION)
        } else {
            (*self.key == keys::ROUND).then_some(1.0 / SECONDS_IN_ROUND)
        }
    }

    /// By this many strides, forwards or back. An animation goes half its way at a time.
    pub fn stepped(self, strides: f64) -> Action {
        let half = self.end / 2.0;
        let halves = if strides > 0.0 { (self.at / half).floor() } else { (self.at / half).ceil() };
        let next = if self.is_steady() { (halves + strides) * half } else { self.at + strides * self.stride };
        Action::Edit(vec![self.key.set(next.clamp(0.0, self.end))])
    }

    pub(super) fn slider(self) -> Control {
        let Self { key, label, at, end, stride } = self;
        // The last stride may be a short one.
        let travel = Travel::Even(Interval::new(0.0, (end / stride).ceil() * stride), stride);
        Control::number((key.name, label), Rule::whole(0.0, end).travelling(travel), at, None, move |at| {
            vec![key.set(at)]
        })
    }
}

pub fn controls(context: &Context) -> Vec<Control> {
    let Some(player) = Player::of(context.scenario, context.guide) else { return Vec::new() };
    let buttons = [("start", "Restart"), (PLAY, if context.is_playing { "Pause" } else { "Play" }), ("step", "Step")];
    let act =
        move |input: &str| if input == "step" { player.stepped(1.0) } else { Action::Edit(vec![player.key.set(0.0)]) };
    vec![Control::buttons(PLAYER, &buttons, act), player.slider()]
}
