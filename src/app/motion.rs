//! What happens as time passes: a drag goes on or rests, and the player plays.

use super::Lens;
use crate::controls::Player;
use crate::figure::Guide;
use crate::scenario::{Action, reduce};

/// In milliseconds. A later frame counts as this long, so that play does not jump.
const LONGEST_FRAME: f64 = 100.0;

/// A run that counts something goes at this share of the count in each second.
const GROWTH_RATE: f64 = 0.45;

#[derive(Clone, Copy)]
struct Playhead {
    /// With its fraction.
    count: f64,
    /// Since the figure last changed.
    seconds_still: f64,
}

#[derive(Default)]
pub struct Motion {
    /// Whether a pointer is down on a slider or a handle.
    is_held: bool,
    /// Whether input is still coming.
    is_streaming: bool,
    /// `None` unless playing.
    playhead: Option<Playhead>,
    is_reduced: bool,
}

impl Motion {
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Whether a drag is on and has not paused.
    pub fn is_dragging(&self) -> bool {
        self.is_held && self.is_streaming
    }

    pub fn touch(&mut self) {
        self.is_streaming = true;
    }

    pub fn rest(&mut self) {
        self.is_streaming = false;
    }

    pub fn pause(&mut self) {
        self.playhead = None;
    }
}

impl Lens {
    pub fn reduce_motion(&mut self, is_reduced: bool) {
        self.motion.is_reduced = is_reduced;
    }

    /// A drag began: the axes hold still until `release`.
    pub fn hold(&mut self) {
        self.refresh();
        self.end_gesture();
        self.motion.is_held = true;
    }

    pub fn release(&mut self) {
        self.motion.is_held = false;
        self.drag = None;
        if self.gesture.as_ref().is_some_and(|gesture| gesture.typed.is_none()) {
            self.end_gesture();
        }
    }

    /// Whether more frames with the same axes are coming.
    pub fn is_dragged(&self) -> bool {
        self.motion.is_dragging()
    }

    /// Whether a new figure may move into place. Under the pointer it must be there at once.
    pub fn may_move(&self) -> bool {
        !self.motion.is_held && !self.motion.is_reduced
    }

    pub fn is_playing(&self) -> bool {
        self.motion.playhead.is_some()
    }

    pub fn player(&self) -> Option<Player> {
        Player::of(self.scenario()?, self.guide().unwrap_or(&Guide::default()))
    }

    pub(super) fn pause_if_playing(&mut self, id: &str) {
        if self.is_playing() && self.player().is_some_and(|player| player.key.name == id) {
            self.motion.pause();
        }
    }

    /// A whole run is one step to undo.
    pub(super) fn toggle_play(&mut self) {
        self.end_gesture();
        if self.is_playing() {
            self.motion.pause();
        } else if let Some(Player { key, at, end, stride, .. }) = self.player() {
            let from = if at < end { at } else { 0.0 };
            // The figure on show has been seen, so the first step from it comes soon.
            let count = if from == at { from + 0.9 * stride } else { from };
            if let Ok(start) = self.history.present.edited(vec![key.set(from)]) {
                self.history.push(start);
                self.motion.playhead = Some(Playhead { count, seconds_still: 0.0 });
            }
        }
    }

    /// Lets time pass. Returns whether another frame is wanted.
    pub fn advance(&mut self, milliseconds: f64) -> bool {
        // Play waits for a figure that is late, or it would outrun every one.
        if self.work.progress().is_none() {
            self.play(milliseconds.clamp(0.0, LONGEST_FRAME) / 1000.0);
        }
        self.refresh();
        self.is_playing()
    }

    /// Play starts slowly and gathers speed, since early steps matter most.
    /// Under reduced motion it shows one still picture a second.
    fn play(&mut self, seconds: f64) {
        let Some(Playhead { count, seconds_still }) = self.motion.playhead else { return };
        let Some(player @ Player { key, at, end, stride, .. }) = self.player() else { return self.motion.pause() };
        let speed = player.steady_speed().unwrap_or((GROWTH_RATE * count).max(2.0 * stride));
        let count = (count + seconds * speed).min(end);
        let next = if count == end { end } else { (count / stride).floor() * stride };
        let is_due = next != at && (!self.motion.is_reduced || seconds_still >= 1.0);
        let seconds_still = if is_due { 0.0 } else { seconds_still + seconds };
        self.motion.playhead = if at < end { Some(Playhead { count, seconds_still }) } else { None };
        let step = Action::Edit(vec![key.set(next)]);
        if is_due && let Ok(next) = reduce(&self.history.present, step, self.fresh_seed) {
            self.history.present = next;
        }
    }
}
