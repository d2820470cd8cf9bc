//! A distribution whose density is itself an integral, with its moments where they exist.

use super::moments::{self, FAR, FARTHEST, Moments};
use super::plane::{MOST_SLACK, Plane};
use super::survey::{Area, HUGE, Survey};
use super::tabulated::Tabulated;
use crate::dist::{Kernel, Numeric};
use crate::math::Interval;
use crate::math::adaptive::{Failure, Hints, PROMISE};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Past this many terms for one curve the answer is refused, so that no input can hang the page.
pub const MOST_WORK: u64 = 300_000_000;
/// A density that is this far below its top, in logs, is taken as zero.
const FLOOR_DEPTH: f64 = 1e6;

pub type Density = Box<dyn Fn(&Plane, f64) -> Area>;

pub struct Recipe {
    pub hints: Hints,
    pub density: Density,
    /// The same with all its digits, where `density` is right only among the mass.
    pub in_full: Option<Density>,
    /// The mean and variance, where they are known already.
    pub moments: Option<Moments>,
    /// Multiplies the plane's slack.
    pub slack: f64,
}

impl Recipe {
    pub fn new(hints: Hints, density: impl Fn(&Plane, f64) -> Area + 'static) -> Self {
        Self { hints, density: Box::new(density), in_full: None, moments: None, slack: 1.0 }
    }
}

pub struct Curve {
    pub dist: Rc<Tabulated>,
    pub ln_area: f64,
    /// An estimate of the relative error of the area, on the cautious side.
    pub error: f64,
}

/// The density, worked out once at each place and within a budget while its curve is being built.
struct Memo {
    plane: Rc<Plane>,
    density: Density,
    /// By the bits of x.
    known: RefCell<BTreeMap<u64, Area>>,
    /// The most that the plane's work may come to. `None` once the curve is built.
    limit: Cell<Option<u64>>,
}

impl Memo {
    fn is_spent(&self) -> bool {
        self.limit.get().is_some_and(|limit| self.plane.work.get() > limit)
    }

    fn ln_at(&self, x: f64) -> f64 {
        if x.abs() > FARTHEST {
            return self.ln_by_power_law(x, FAR.copysign(x), FARTHEST.copysign(x));
        }
        if x != 0.0 && x.abs() < 1.0 / FARTHEST {
            return self.ln_by_power_law(x, (1.0 / FAR).copysign(x), (1.0 / FARTHEST).copysign(x));
        }
        let work_out = || (self.density)(&self.plane, x);
        match self.limit.get() {
            None => work_out().ln,
            Some(_) if self.is_spent() => f64::NAN,
            Some(_) => self.known.borrow_mut().entry(x.to_bits()).or_insert_with(work_out).ln,
        }
    }

    /// Carries the power law from `near` to `far` on to `x`.
    fn ln_by_power_law(&self, x: f64, near: f64, far: f64) -> f64 {
        let ln_near = self.ln_at(near);
        let ln_far = self.ln_at(far);
        let change = if ln_far > -HUGE { ln_far - ln_near } else { f64::NEG_INFINITY };
        (ln_far + change * (x / far).ln() / (far / near).ln()).max(f64::NEG_INFINITY)
    }

    /// The errors of the inner integrals, each weighted by the mass near it.
    fn error(&self, ln_area: f64) -> f64 {
        let known = self.known.borrow();
        let mut places: Vec<f64> = known.keys().copied().map(f64::from_bits).collect();
        places.sort_by(f64::total_cmp);
        let mut total = 0.0;
        for three in places.windows(3) {
            let inner = known[&three[1].to_bits()];
            if inner.ln.is_finite() {
                let width = (three[1] - three[0]).min(three[2] - three[1]);
                total += inner.error * (inner.ln - ln_area).exp() * width;
            }
        }
        total
    }
}

impl Curve {
    pub fn new(plane: &Rc<Plane>, support: Interval, recipe: Recipe) -> Result<Self, Failure> {
        let Recipe { hints, density, in_full, moments, slack } = recipe;
        let limit = Cell::new(Some(plane.work.get() + MOST_WORK));
        let memo = Rc::new(Memo { plane: plane.clone(), density, known: RefCell::default(), limit });
        let table = tabulate(&memo, support, hints, moments, (slack * plane.slack).min(MOST_SLACK));
        if memo.is_spent() {
            return Err(Failure::Inexact);
        }
        memo.limit.set(None);
        memo.known.take();
        let Table { numeric, moments, error } = table?;
        let in_full = Box::new(move |x| match &in_full {
            Some(density) => density(&memo.plane, x).ln,
            None => memo.ln_at(x),
        });
        let ln_area = numeric.integral.ln_total;
        Ok(Self { dist: Rc::new(Tabulated { numeric, moments, in_full, modes: OnceCell::new() }), ln_area, error })
    }
}

/// Zero below `floor`, since a log that plunges as −1/x does would be split without end. And finite at a pole inside,
/// which may hold no mass at all, and must not then stand above the real humps.
fn floored_and_finite(kernel: Kernel, floor: f64) -> Kernel {
    let Kernel { ln_f, support, hints } = kernel.clone();
    let bounded = move |x: f64| {
        let ln = if support.low < x && x < support.high && hints.foci.contains(&x) {
            let nearest = hints.breaks.iter().map(|knot| (knot - x).abs()).filter(|&gap| gap > 0.0).reduce(f64::min);
            let nudge = 1e-14 * nearest.unwrap_or(1.0).max(x.abs());
            ln_f(x - nudge).max(ln_f(x + nudge))
        } else {
            ln_f(x)
        };
        if ln < floor { f64::NEG_INFINITY } else { ln }
    };
    Kernel { ln_f: Rc::new(bounded), ..kernel }
}

/// All of a curve that is worked out within the budget.
struct Table {
    numeric: Numeric,
    moments: Moments,
    error: f64,
}

fn tabulate(
    memo: &Rc<Memo>,
    support: Interval,
    hints: Hints,
    known_moments: Option<Moments>,
    slack: f64,
) -> Result<Table, Failure> {
    let shared = memo.clone();
    let ln_f: Rc<dyn Fn(f64) -> f64> = Rc::new(move |x| shared.ln_at(x));
    let survey = Survey::new(&*ln_f, support, hints, Vec::new(), memo.plane.is_plain());
    let finite = moments::count_finite(&*ln_f, support);
    if finite == 0 || survey.is_infinite() {
        return Err(Failure::Infinite);
    }
    let hints = survey.hints();
    let floor = survey.top - FLOOR_DEPTH;
    let kernel = floored_and_finite(Kernel { hints, ln_f, support }, floor);
    let numeric = Numeric::costly(kernel.clone(), slack, [None, None])?;
    let error = numeric.integral.error + memo.error(numeric.integral.ln_total);
    if error > slack * PROMISE {
        return Err(Failure::Inexact);
    }
    let moments = match known_moments {
        Some(moments) => moments,
        None => Moments::up_to(finite - 1, &kernel, &numeric, slack)?,
    };
    Ok(Table { numeric, moments, error })
}
