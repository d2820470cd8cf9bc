//! From a request to a figure. The same engine runs within a frame, in a worker, or in slices between frames.

use crate::analysis::{Analysis, Cache, Pace, Study};
use crate::export::Exports;
use crate::figure::{Axes, Figure};
use crate::infer::{Progress, finish, resume};
use crate::key::{Edit, NamedEdit};
use crate::parts;
use crate::prior::Prior;
use crate::scenario::{Mode, Scenario, keys};
use crate::view::view;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub scenario: Scenario,
    pub pace: Pace,
    pub with_exports: bool,
    /// As the last figure had them.
    pub axes: Axes,
}

/// Two requests are equal where one's reply serves for the other.
impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        (self.pace, self.with_exports, self.axes.is_held) == (other.pace, other.with_exports, other.axes.is_held)
            && self.scenario == other.scenario
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reply {
    pub figure: Figure,
    pub axes: Axes,
    /// What the scenario left open, and the figure shows.
    pub defaults: Vec<NamedEdit>,
    pub exports: Option<Exports>,
    /// Whether the same request must be made again for the rest.
    pub is_partial: bool,
}

fn is_light(prior: &Prior) -> bool {
    match prior {
        Prior::Named(..) => true,
        Prior::Discrete(points) | Prior::Drawn(points) => points.len() <= 40,
        Prior::Mix(_) | Prior::Formula(_) => false,
    }
}

impl Request {
    /// Whether the work is known to fit in a frame: closed forms, and single integrals of smooth priors.
    pub fn is_quick(&self) -> bool {
        let scenario = &self.scenario;
        let mode = scenario.mode();
        let is_conjugate = |priors: &[Prior]| scenario.model.is_conjugate(priors);
        let drawn = if scenario.is_simulated() {
            scenario.number(&keys::SIMULATE)
        } else if mode.is_sequential() {
            scenario.model.data().size()
        } else {
            0.0
        };
        let mut others = keys::SECRET.into_iter().chain([&keys::GUESS]).filter_map(|key| scenario.prior(key));
        if drawn > 1000.0 || !others.all(|prior| is_light(&prior)) {
            return false;
        }
        if scenario.quantity().is_nominal {
            return true;
        }
        if let Some(solver) = scenario.model.solver() {
            // A point that is dragged must take its line along.
            return mode == Mode::Update
                && self.pace == Pace::Dragging
                && solver.follows_a_drag()
                && !scenario.is_simulated()
                && ["lines", "bands"].contains(&scenario.chosen(&keys::PICTURE));
        }
        let is_exact = is_conjugate(&scenario.in_slots);
        match mode {
            Mode::Update | Mode::Product | Mode::Panels => {
                is_exact || (scenario.has_one_unknown() && scenario.in_slots.iter().all(is_light))
            }
            Mode::Future => is_exact && scenario.future() <= 1000.0 && scenario.number(&keys::DRAWS) <= 40.0,
            Mode::Priors => {
                is_exact
                    && keys::RIVALS.iter().filter_map(|key| scenario.prior(key)).all(|rival| is_conjugate(&[rival]))
            }
            Mode::Point if scenario.is_on(&keys::WIDTHS) => false,
            Mode::Steps | Mode::Sizes | Mode::Trace | Mode::Estimate | Mode::Range | Mode::Point => is_exact,
            Mode::Frequentist | Mode::Grid | Mode::Laplace => is_exact,
            Mode::Sampling => is_exact && scenario.has_one_unknown(),
            _ => false,
        }
    }
}

fn reply(request: Request, analysis: crate::Result<Analysis>, study: &Study) -> Reply {
    let Request { with_exports, axes, .. } = request;
    let analysis = match analysis {
        Ok(analysis) => analysis,
        Err(error) => {
            return Reply {
                figure: Figure::failed(error),
                axes,
                defaults: Vec::new(),
                exports: None,
                is_partial: false,
            };
        }
    };
    let figure = view(&analysis, study, &axes);
    let exports = (parts::HAS_REST && with_exports).then(|| Exports::of(&analysis, &figure));
    Reply {
        figure,
        axes,
        defaults: analysis.defaults.into_iter().map(Edit::named).collect(),
        exports,
        is_partial: false,
    }
}

async fn answer(request: Request, cache: Rc<Cache>, progress: Progress) -> Reply {
    let analysis = Analysis::later(&request.scenario, request.pace, &cache, &progress).await;
    let study = match &analysis {
        Ok(analysis) => analysis.study(&cache, &progress).await,
        Err(_) => Rc::new(Study::None),
    };
    reply(request, analysis, &study)
}

type Work = Pin<Box<dyn Future<Output = Reply>>>;

#[derive(Default)]
pub struct Engine {
    cache: Rc<Cache>,
    progress: Progress,
    work: Option<(Request, Work)>,
}

impl Engine {
    pub fn answer(&self, request: Request) -> Reply {
        finish(answer(request, self.cache.clone(), Progress::default()))
    }

    /// Drops any other work in hand. The same request goes on from its last partial reply. Gives whether it is new.
    pub fn start(&mut self, request: Request) -> bool {
        let is_new = self.work.as_ref().is_none_or(|(in_hand, _)| *in_hand != request);
        if is_new {
            self.progress = Progress::default();
            self.work = Some((request.clone(), Box::pin(answer(request, self.cache.clone(), self.progress.clone()))));
        }
        is_new
    }

    /// Those of the work in hand that other engines could `help` with.
    pub fn parts_to_share(&self) -> Range<usize> {
        if self.work.is_some() { self.progress.sharing().wanted() } else { 0..0 }
    }

    /// Does one such part of another engine's request, and gives bytes for its `take_share`.
    pub fn help(&self, request: Request, part: usize) -> Vec<u8> {
        let progress = Progress::default();
        progress.sharing().help_with(part);
        let mut work = Box::pin(answer(request, self.cache.clone(), progress.clone()));
        while resume(work.as_mut()).is_none() {
            if let Some(bytes) = progress.sharing().take_done() {
                return bytes;
            }
        }
        Vec::new()
    }

    pub fn take_share(&self, bytes: Vec<u8>) {
        self.progress.sharing().receive(bytes);
    }

    /// Does the work up to its next pause. Gives the reply at its end, and partial ones as a sampler's draws come.
    pub fn resume(&mut self) -> Option<Reply> {
        let (request, work) = self.work.as_mut()?;
        if let Some(reply) = resume(work.as_mut()) {
            self.work = None;
            return Some(reply);
        }
        let fit =
            self.progress.take_offer().filter(|_| matches!(request.scenario.mode(), Mode::Update | Mode::Nuts))?;
        let analysis = Analysis::provisional(&request.scenario, &self.cache, fit);
        let partial = reply(Request { with_exports: false, ..request.clone() }, analysis, &Study::None);
        partial.figure.failure.is_none().then_some(Reply { is_partial: true, defaults: Vec::new(), ..partial })
    }

    pub fn progress(&self) -> f64 {
        self.progress.share()
    }
}
