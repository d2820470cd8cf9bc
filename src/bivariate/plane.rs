//! Prior × likelihood on the plane of two unknowns, and its integral along a line.

use super::slice::Slice;
use super::survey::{Area, Survey};
use super::{Bell, Factor, X, Y};
use crate::math::Interval;
use crate::math::adaptive::Hints;
use crate::math::special::ln_add;
use std::cell::Cell;
use std::rc::Rc;

/// The work of a prior and of the rule itself at one point, in rows of data.
const OVERHEAD: u64 = 12;

/// No integral is loosened by more than this.
pub const MOST_SLACK: f64 = 1e4;

/// ln of a further factor of the integrand, as a function of s. It may have a kink at s = 0.
type Weight = Option<fn(f64) -> f64>;

/// The points `base` + s · `direction`.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub base: [f64; 2],
    pub direction: [f64; 2],
}

impl Line {
    /// The line on which unknown `axis` is `value`, and s is the other.
    pub fn holding(axis: usize, value: f64) -> Self {
        if axis == X {
            Self { base: [value, 0.0], direction: [0.0, 1.0] }
        } else {
            Self { base: [0.0, value], direction: [1.0, 0.0] }
        }
    }

    pub fn at(self, s: f64) -> [f64; 2] {
        [X, Y].map(|axis| self.base[axis] + s * self.direction[axis])
    }

    /// The s at which unknown `axis` is `value`.
    fn s_where(self, axis: usize, value: f64) -> f64 {
        (value - self.base[axis]) / self.direction[axis]
    }

    fn varying_axes(self) -> impl Iterator<Item = usize> {
        [X, Y].into_iter().filter(move |&axis| self.direction[axis] != 0.0)
    }

    fn fixed_axes(self) -> impl Iterator<Item = usize> {
        [X, Y].into_iter().filter(move |&axis| self.direction[axis] == 0.0)
    }
}

/// A likelihood along one line.
pub struct Section<'a> {
    /// The line that was asked for. Its base may have slid along it, to a ridge too thin for the old s to resolve.
    pub line: Line,
    pub ln_f: Box<dyn Fn(f64) -> f64 + 'a>,
    /// Roughly where in s its ridge is, and how wide.
    pub ridge: Bell,
    /// Whether `ridge` is the likelihood exactly.
    pub is_bell: bool,
    /// Any other s near which it has a hump or a cliff.
    pub knots: Vec<f64>,
}

pub trait Likelihood {
    fn ln_likelihood(&self, point: [f64; 2]) -> f64;

    fn along(&self, line: Line) -> Section<'_>;

    /// Roughly where the data alone put one unknown. A likelihood with a pole must give its x as a focus.
    fn hints(&self, axis: usize) -> Hints;

    /// How many terms `ln_likelihood` adds up.
    fn terms(&self) -> usize;
}

pub struct Plane {
    pub priors: [Factor; 2],
    pub likelihood: Rc<dyn Likelihood>,
    /// As for an adaptive integral.
    pub slack: f64,
    /// The terms that have been evaluated so far.
    pub work: Cell<u64>,
}

impl Plane {
    pub fn is_plain(&self) -> bool {
        self.priors.iter().all(|prior| prior.is_plain)
    }

    pub fn charge(&self, terms: usize) {
        self.work.set(self.work.get() + terms as u64 + OVERHEAD);
    }

    /// Surveys the section times the priors that vary along it, and times exp(`ln_weight`(s)).
    fn surveyed<T>(&self, section: &Section, mut range: Interval, ln_weight: Weight, then: impl Fn(&Survey) -> T) -> T {
        let line = section.line;
        let mut hints = Hints { breaks: [&section.ridge.knots()[..], &section.knots].concat(), foci: Vec::new() };
        let mut kinks = if ln_weight.is_some() { vec![0.0] } else { Vec::new() };
        let mut is_plain = true;
        for axis in line.varying_axes() {
            let prior = &self.priors[axis];
            let s_where = |&value: &f64| line.s_where(axis, value);
            let from = s_where(&prior.kernel.support.low);
            let to = s_where(&prior.kernel.support.high);
            range = range.within(Interval::new(from.min(to), from.max(to)));
            hints.breaks.extend(prior.kernel.hints.breaks.iter().map(s_where));
            hints.foci.extend(prior.kernel.hints.foci.iter().map(s_where));
            kinks.extend(prior.kinks.iter().map(s_where));
            is_plain &= prior.is_plain;
        }
        if ln_weight.is_some() {
            hints.breaks.push(0.0);
        }
        let terms = if section.is_bell { 0 } else { self.likelihood.terms() };
        let ln_f = |s: f64| {
            self.charge(terms);
            let point = line.at(s);
            let ln_prior: f64 = line.varying_axes().map(|axis| self.priors[axis].ln_at(point[axis])).sum();
            (ln_prior + ln_weight.map_or(0.0, |ln_weight| ln_weight(s)) + (section.ln_f)(s)).max(f64::NEG_INFINITY)
        };
        then(&Survey::new(&ln_f, range, hints, kinks, is_plain))
    }

    /// ∫ priors × section × exp(`ln_weight`) ds.
    pub fn area(&self, section: &Section, ln_weight: Weight) -> Area {
        let Line { base, direction } = section.line;
        let ln_prior_at_base = |axis: usize| {
            let kernel = &self.priors[axis].kernel;
            if kernel.support.contains(base[axis]) { (kernel.ln_f)(base[axis]) } else { f64::NEG_INFINITY }
        };
        let ln_fixed: f64 = section.line.fixed_axes().map(ln_prior_at_base).sum();
        if ln_fixed == f64::NEG_INFINITY {
            return Area::exact(ln_fixed);
        }
        let area = match self.priors[X].bell {
            Some(prior) if section.is_bell && direction == [1.0, 0.0] && ln_weight.is_none() => {
                Area::exact(section.ridge.times(Bell { centre: prior.centre - base[X], ..prior }).ln_area())
            }
            _ => self.surveyed(section, Interval::REAL, ln_weight, |survey| survey.area(self.slack)),
        };
        Area { ln: (area.ln + ln_fixed).max(f64::NEG_INFINITY), ..area }
    }

    /// The area along one slanting line that is given from two bases. Each measures the half that is nearer to it.
    pub fn area_in_halves(&self, lines: [Line; 2]) -> Area {
        let middle = lines[0].base[Y].midpoint(lines[1].base[Y]);
        let [first, second] = lines.map(|line| {
            // The section's base may have slid past the middle, so the side is judged from the line as it was given.
            let section = self.likelihood.along(line);
            let cut = section.line.s_where(Y, middle);
            let half = if line.s_where(Y, middle) > 0.0 {
                Interval::new(f64::NEG_INFINITY, cut)
            } else {
                Interval::new(cut, f64::INFINITY)
            };
            self.surveyed(&section, half, None, |survey| survey.area(self.slack))
        });
        let ln = ln_add(first.ln, second.ln);
        let error_from = |half: Area| (half.error * (half.ln - ln).exp()).max(0.0);
        Area { ln, error: error_from(first) + error_from(second) }
    }

    /// Where the marginal of `axis` may have humps: those of its prior and of the likelihood, and where the
    /// likelihood's ridge crosses those of the other prior.
    pub fn hints(&self, axis: usize) -> Hints {
        let mut hints = self.priors[axis].kernel.hints.clone().and(self.likelihood.hints(axis));
        let other_axis = if axis == X { Y } else { X };
        let other = &self.priors[other_axis];
        let Hints { breaks, foci } = &other.kernel.hints;
        let support = other.kernel.support;
        // A kink marks no hump, so a few stand for many.
        let stride = if other.is_plain { 2 } else { 1 + other.kinks.len() / 16 + breaks.len() / 400 };
        for &knot in breaks.iter().step_by(stride).chain(foci).chain(&[support.low, support.high]) {
            if knot.is_finite() && support.contains(knot) {
                let Section { line, ridge, .. } = self.likelihood.along(Line::holding(other_axis, knot));
                if ridge.width.is_finite() {
                    hints.breaks.push(line.at(ridge.centre)[axis]);
                }
            }
        }
        hints
    }

    /// `None` where there is no mass at this y, or an infinite one.
    pub fn slice(&self, y: f64) -> Option<Slice> {
        let section = self.likelihood.along(Line::holding(Y, y));
        let integral = self.surveyed(&section, Interval::REAL, None, |survey| survey.integral(self.slack)).ok()?;
        Slice::new(section.line, &integral)
    }
}
