//! Keeps the figure up with the scenario: at once where that is quick, and else through work in the background.

use crate::engine::{Engine, Reply, Request};

#[derive(Default)]
pub struct Work {
    engine: Engine,
    /// The last reply, less its figure, and the request that it serves.
    pub shown: Option<(Request, Reply)>,
    /// A request that is not served yet, and is not quick.
    wanted: Option<Request>,
    /// The one that is in the background.
    running: Option<Request>,
    /// Set once the running request has taken long enough to notice.
    progress: Option<f64>,
    /// Whether the figure has been out of date for long enough to notice.
    is_late: bool,
    is_stopped: bool,
}

impl Work {
    /// Gives the reply where it is new, and could be made at once.
    pub fn want(&mut self, request: Request) -> Option<(Request, Reply)> {
        let is_served = self.shown.as_ref().is_some_and(|(served, reply)| *served == request && !reply.is_partial);
        if is_served || request.is_quick() {
            self.abandon();
            self.wanted = None;
            self.is_late = false;
            self.is_stopped = false;
            return if is_served { None } else { Some((request.clone(), self.engine.answer(request))) };
        }
        self.is_stopped &= self.wanted.as_ref().is_some_and(|wanted| wanted.scenario == request.scenario);
        self.wanted = Some(request);
        None
    }

    /// A request to start in the background, in place of any that is there.
    ///
    /// One that has just begun is left to finish, so that a drag keeps getting figures. A slow one is given up.
    pub fn start(&mut self) -> Option<Request> {
        let is_free = self.running.is_none() || self.progress.is_some();
        let wanted = self.wanted.as_ref()?;
        if !is_free || self.is_stopped || self.running.as_ref() == Some(wanted) {
            return None;
        }
        self.running = Some(wanted.clone());
        self.progress = None;
        self.running.clone()
    }

    pub fn report(&mut self, progress: f64) {
        if self.running.is_some() {
            self.progress = Some(progress);
            self.is_late = true;
        }
    }

    /// The background has replied. Gives the request that it was for, unless that was given up.
    pub fn end(&mut self) -> Option<Request> {
        self.progress = None;
        self.is_late = false;
        self.running.take()
    }

    /// Gives up the running request. It will be started again, unless the user has stopped the work.
    pub fn abandon(&mut self) {
        self.running = None;
        self.progress = None;
    }

    /// Drops the last reply too, and whatever was wanted.
    pub fn forget(&mut self) {
        *self = Self { engine: std::mem::take(&mut self.engine), ..Self::default() };
    }

    pub fn toggle_stop(&mut self) {
        self.abandon();
        self.is_stopped = !self.is_stopped && self.is_pending();
        self.is_late = self.is_pending();
    }

    pub fn is_pending(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// From 0 to 1, while the figure is late.
    pub fn progress(&self) -> Option<f64> {
        self.is_late.then(|| self.progress.unwrap_or(0.0))
    }
}
