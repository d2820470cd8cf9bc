//! A distribution whose density is itself an integral, with its moments where they exist.

use super::plane::Plane;
use super::survey::{Area, HUGE, Survey};
use super::tabulated::Tabulated;
use crate::dist::{Dist, Kernel, Numeric, Tail};
use crate::math::Interval;
use crate::math::adaptive::{self, Failure, Hints, PROMISE};
use crate::math::piece::LnFunction;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Past this many terms for one curve the answer is refused, so that no input can hang the page.
pub const MOST_WORK: u64 = 300_000_000;
/// A power law this close to an infinite integral is taken to have one.
const MARGIN: f64 = 2e-4;
/// A tail's power law is measured between these, and taken to hold beyond them. So is one at 0, between their inverses.
const FAR: [f64; 2] = [1e50, 1e70];

pub type Density = Box<dyn Fn(&Plane, f64) -> Area>;
type Moments = [Option<f64>; 2];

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
    known: RefCell<BTreeMap<u64, Area>>,
    limit: Cell<Option<u64>>,
}

impl Memo {
    fn is_spent(&self) -> bool {
        self.limit.get().is_some_and(|limit| self.plane.work.get() > limit)
    }

    fn ln_at(&self, x: f64) -> f64 {
        if x.abs() > FAR[1] || (x != 0.0 && x.abs() < 1.0 / FAR[1]) {
            let [near, far] = FAR.map(|far| if x.abs() > 1.0 { far } else { 1.0 / far }.copysign(x));
            let (before, last) = (self.ln_at(near), self.ln_at(far));
            let change = if last > -HUGE { last - before } else { f64::NEG_INFINITY };
            return (last + change * (x / far).ln() / (far / near).ln()).max(f64::NEG_INFINITY);
        }
        match self.limit.get() {
            None => (self.density)(&self.plane, x).ln,
            Some(_) if self.is_spent() => f64::NAN,
            Some(_) => self.known.borrow_mut().entry(x.to_bits()).or_insert_with(|| (self.density)(&self.plane, x)).ln,
        }
    }

    /// The errors of the inner integrals, each weighted by the mass near it.
    fn error(&self, ln_area: f64) -> f64 {
        let mut known: Vec<(f64, Area)> = self.known.borrow().iter().map(|(&x, &it)| (f64::from_bits(x), it)).collect();
        known.sort_by(|a, b| a.0.total_cmp(&b.0));
        let weighted = |it: &[(f64, Area)]| {
            it[1].1.error * (it[1].1.ln - ln_area).exp() * (it[1].0 - it[0].0).min(it[2].0 - it[1].0)
        };
        known.windows(3).filter(|it| it[1].1.ln.is_finite()).map(weighted).sum()
    }
}

/// The p for which the density goes as |x|⁻ᵖ from `near` to `far`, and how far rounding can move it.
fn power(ln_f: LnFunction, near: f64, far: f64) -> Option<(f64, f64)> {
    let (before, last, run) = (ln_f(near), ln_f(far), (far / near).ln());
    (last.abs() < HUGE && before.is_finite()).then(|| ((before - last) / run, MARGIN + 1e-15 * last.abs()))
}

/// How many of the area, the mean and the variance are finite.
fn finite_moments(ln_f: LnFunction, support: Interval) -> usize {
    let at_end = |(end, sign): (f64, f64)| {
        if end.is_infinite() {
            power(ln_f, sign * FAR[0], sign * FAR[1])
                .map_or(3, |(p, doubt)| (p - 1.0 - doubt).ceil().clamp(0.0, 3.0) as usize)
        } else if end == 0.0 {
            power(ln_f, -sign / FAR[0], -sign / FAR[1]).map_or(3, |(p, doubt)| if p > 1.0 - doubt { 0 } else { 3 })
        } else {
            3
        }
    };
    at_end((support.low, -1.0)).min(at_end((support.high, 1.0)))
}

/// The integral is weighted by the size of x to the highest power that exists, so that it follows a heavy tail.
fn moments(kernel: &Kernel, bare: &Numeric, order: usize, slack: f64) -> Result<Moments, Failure> {
    if order == 0 {
        return Ok([None, None]);
    }
    let [low, centre, high] = [0.1, 0.5, 0.9].map(|p| bare.quantile(Tail::Lower, p));
    let scale = (2.0 * (high - low)).max(1e-100);
    let size = |x: f64| ((x - centre) / scale).hypot(1.0);
    let ln_f = |x: f64| (kernel.ln_f)(x) + order as f64 * size(x).ln();
    let integral = adaptive::attempt(&ln_f, kernel.support, &kernel.hints, slack).map_err(|_| Failure::Inexact)?;
    let (nodes, excess) = (integral.nodes(), (integral.ln_total - bare.integral.ln_total).exp());
    let [shift, square] = [1, 2].map(|power| {
        let term = |&(x, _, share): &(f64, f64, f64)| {
            share * ((x - centre) / size(x)).powi(power) * size(x).powi(power - order as i32)
        };
        excess * nodes.iter().filter(|node| node.2 > 0.0).map(term).sum::<f64>()
    });
    // A centre of symmetry at 0 comes out as dust.
    let is_dust = kernel.support.low < 0.0 && (centre + shift).abs() < 1e-7 * scale;
    let moments = [Some(if is_dust { 0.0 } else { centre + shift }), (order == 2).then_some(square - shift * shift)];
    let is_sound = integral.error <= slack * PROMISE && moments.iter().flatten().all(|it| it.is_finite());
    if is_sound { Ok(moments) } else { Err(Failure::Inexact) }
}

impl Curve {
    pub fn new(plane: &Rc<Plane>, support: Interval, recipe: Recipe) -> Result<Self, Failure> {
        let Recipe { hints, density, in_full, moments, slack } = recipe;
        let limit = Cell::new(Some(plane.work.get() + MOST_WORK));
        let memo = Rc::new(Memo { plane: plane.clone(), density, known: RefCell::default(), limit });
        let built = build(&memo, support, hints, moments, (slack * plane.slack).min(1e4));
        if memo.is_spent() {
            return Err(Failure::Inexact);
        }
        memo.limit.set(None);
        memo.known.take();
        let (numeric, moments, error) = built?;
        let in_full = Box::new(move |x| in_full.as_ref().map_or_else(|| memo.ln_at(x), |it| it(&memo.plane, x).ln));
        let ln_area = numeric.integral.ln_total;
        Ok(Self { dist: Rc::new(Tabulated { numeric, moments, in_full, modes: OnceCell::new() }), ln_area, error })
    }
}

/// Zero below `floor`, since a log that plunges as −1/x does would draw splits for ever. And finite at a pole inside,
/// which may hold no mass at all, and must not then stand above the real humps.
fn tamed(kernel: Kernel, floor: f64) -> Kernel {
    let Kernel { ln_f, support, hints } = kernel.clone();
    let tamed = move |x: f64| {
        let ln = if support.low < x && x < support.high && hints.foci.contains(&x) {
            let nearest = hints.breaks.iter().map(|it| (it - x).abs()).filter(|&gap| gap > 0.0).reduce(f64::min);
            let nudge = 1e-14 * nearest.unwrap_or(1.0).max(x.abs());
            ln_f(x - nudge).max(ln_f(x + nudge))
        } else {
            ln_f(x)
        };
        if ln < floor { f64::NEG_INFINITY } else { ln }
    };
    Kernel { ln_f: Rc::new(tamed), ..kernel }
}

/// The pieces, the moments and the error.
fn build(
    memo: &Rc<Memo>,
    support: Interval,
    hints: Hints,
    known: Option<Moments>,
    slack: f64,
) -> Result<(Numeric, Moments, f64), Failure> {
    let shared = memo.clone();
    let ln_f: Rc<dyn Fn(f64) -> f64> = Rc::new(move |x| shared.ln_at(x));
    let survey = Survey::new(&*ln_f, support, hints, Vec::new(), memo.plane.is_plain());
    let finite = finite_moments(&*ln_f, support);
    if finite == 0 || survey.is_infinite() {
        return Err(Failure::Infinite);
    }
    let (hints, floor) = (survey.hints(), survey.top - 1e6);
    let kernel = tamed(Kernel { hints, ln_f, support }, floor);
    let numeric = Numeric::costly(kernel.clone(), slack, [None, None])?;
    let error = numeric.integral.error + memo.error(numeric.integral.ln_total);
    if error > slack * PROMISE {
        return Err(Failure::Inexact);
    }
    let moments = known.map_or_else(|| moments(&kernel, &numeric, finite - 1, slack), Ok)?;
    Ok((numeric, moments, error))
}
