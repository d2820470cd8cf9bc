//! What happens as time passes: axes glide, the player plays, and long jobs advance.

use super::Lens;
use crate::figure::Player;
use crate::infer::{Job, Run};
use crate::key::Edit;
use crate::scenario::keys;
use std::cell::RefCell;

/// How long axes take to refit, in milliseconds.
const GLIDE: f64 = 220.0;
/// Jobs stop for the frame once this many milliseconds have gone.
const SLICE: f64 = 3.0;

impl Lens {
    /// A drag began: the axes hold still until `release`.
    pub fn hold(&mut self) {
        self.figure();
        (self.axes.inertia, self.glide_left) = (1.0, 0.0);
    }

    pub(super) fn is_held(&self) -> bool {
        self.axes.inertia >= 1.0
    }

    /// Whether a drag is on, and has not paused.
    pub fn is_dragged(&self) -> bool {
        self.is_held() && self.streaming
    }

    pub fn release(&mut self) {
        if self.is_held() {
            self.glide_left = if self.reduced_motion { 1e-9 } else { GLIDE };
        }
        self.grip = None;
    }

    /// Whether frames are following one another.
    pub(super) fn is_moving(&self) -> bool {
        self.axes.inertia > 0.0 || self.playhead.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.playhead.is_some()
    }

    pub(super) fn toggle_play(&mut self) {
        let player = self.figure().player.filter(|_| self.playhead.is_none());
        self.figure.take();
        self.playhead = None;
        if let Some(Player { key, at, end, .. }) = player {
            let from = if at < end { at } else { 0.0 };
            self.playhead = self.apply(vec![key.set(from)]).ok().map(|()| (from, 0.0));
        }
    }

    /// A presenter's clicker steps the player, or else the stages.
    pub(super) fn turned(&self, forward: bool) -> Option<Edit> {
        if let Some(Player { key, at, end, stride }) = self.figure().player {
            return Some(key.set((at + if forward { stride } else { -stride }).clamp(0.0, end)));
        }
        let (scenario, stages) = (self.widget(keys::STAGE.name).and(self.scenario())?, keys::STAGE.options());
        let now = stages.iter().position(|stage| scenario.is(&keys::STAGE, stage.0))?;
        Some(keys::STAGE.set(stages[if forward { (now + 1) % stages.len() } else { now.checked_sub(1)? }].0))
    }

    /// Lets time pass. Returns whether another frame is wanted.
    pub fn advance(&mut self, milliseconds: f64) -> bool {
        if self.glide_left > 0.0 {
            let left = (self.glide_left - milliseconds.max(1.0)).max(0.0);
            self.axes.inertia = (left / self.glide_left).powi(3);
            self.glide_left = left;
            if self.is_rough && left == 0.0 {
                self.infer_again();
            }
            self.figure.take();
        }
        self.play(milliseconds.clamp(0.0, 100.0) / 1000.0);
        if self.progress().is_some() {
            self.work();
        }
        self.glide_left > 0.0 || self.playhead.is_some() || (self.progress().is_some() && !self.stopped)
    }

    /// Play starts slowly and gathers speed, since early steps matter most.
    /// Under reduced motion it shows one still picture a second.
    fn play(&mut self, seconds: f64) {
        let Some((head, still_for)) = self.playhead else { return };
        let Some(Player { key, at, end, stride }) = self.figure().player else { return self.playhead = None };
        let head = (head + seconds * (0.45 * head).max(2.0 * stride)).min(end);
        let next = if head == end { end } else { (head / stride).floor() * stride };
        let due = next != at && (!self.reduced_motion || still_for >= 1.0);
        self.playhead = (at < end).then_some((head, if due { 0.0 } else { still_for + seconds }));
        if due {
            self.apply(vec![key.set(next)]).ok();
        } else if self.playhead.is_none() {
            self.figure.take();
        }
    }

    /// How far along the first unfinished job is.
    pub fn progress(&self) -> Option<f64> {
        self.figure();
        self.known_progress()
    }

    /// A run that has ended has still to be turned into an inference.
    fn known_progress(&self) -> Option<f64> {
        let of_jobs = self.jobs.borrow().iter().map(|job| job.borrow().progress()).find(|&progress| progress < 1.0);
        of_jobs.or(self.awaited_run().map(|_| 0.99))
    }

    fn awaited_run(&self) -> Option<&RefCell<Run>> {
        self.state.as_ref().ok().filter(|state| state.1.pending)?.1.run.as_deref()
    }

    fn infer_again(&mut self) {
        let streaming = self.streaming;
        self.apply(Vec::new()).ok();
        self.streaming = streaming;
    }

    /// Gives the jobs one slice of time. Returns whether they want more.
    pub fn work(&mut self) -> bool {
        // A drag must keep its frame rate, so it leaves the jobs less.
        let until = (self.host.now)() + if self.is_moving() { SLICE / 2.0 } else { SLICE };
        let is_wanted = !self.stopped && self.known_progress().is_some();
        if is_wanted {
            self.work_until(until);
        }
        is_wanted && self.known_progress().is_some()
    }

    fn work_until(&mut self, until: f64) {
        if self.awaited_run().is_some_and(|run| run.borrow().is_done()) {
            return self.infer_again();
        }
        for job in self.jobs.borrow().iter() {
            let mut job = job.borrow_mut();
            while !job.is_done() && (self.host.now)() < until {
                job.step();
            }
        }
        // There is nothing new to draw until a run ends.
        if self.awaited_run().is_none() {
            self.figure.take();
        }
    }

    /// Runs every job to its end, for a figure that must be whole.
    pub fn finish(&mut self) {
        // A finished job can call for another, though never for long.
        for _ in 0..8 {
            if self.progress().is_some() {
                self.work_until(f64::INFINITY);
            }
        }
    }
}
