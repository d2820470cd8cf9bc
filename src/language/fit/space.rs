//! A graph's density with its bounds transformed away.

use crate::language::Graph;
use crate::math::{Interval, replaced};
use crate::mcmc::{constrain, unconstrain};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Space {
    pub graph: Rc<Graph>,
    pub ranges: Vec<Interval>,
    scratch: RefCell<Scratch>,
}

/// Room for a point x, and for dx / du in each of its coordinates.
struct Scratch {
    point: Vec<f64>,
    jacobians: Vec<f64>,
}

impl Space {
    pub fn new(graph: Rc<Graph>) -> Self {
        let ranges = graph.ranges();
        let scratch = Scratch { point: vec![0.0; ranges.len()], jacobians: vec![0.0; ranges.len()] };
        Self { graph, ranges, scratch: RefCell::new(scratch) }
    }

    pub fn constrained(&self, position: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(position).map(|(&range, &u)| constrain(range, u).0).collect()
    }

    pub fn position(&self, point: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(point).map(|(&range, &x)| unconstrain(range, x)).collect()
    }

    /// ln p(x(u)) + ln |dx / du|, and its gradient if there is room for one.
    pub fn evaluate(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let Scratch { point, jacobians } = &mut *self.scratch.borrow_mut();
        let mut ln_jacobian = 0.0;
        for (index, (&range, &u)) in self.ranges.iter().zip(position).enumerate() {
            (point[index], jacobians[index]) = constrain(range, u);
            ln_jacobian += if range == Interval::REAL { 0.0 } else { jacobians[index].ln() };
        }
        let ln_density =
            if gradient.is_empty() { self.graph.ln_density(point) } else { self.graph.gradient(point, gradient) };
        for (index, (slope, range)) in gradient.iter_mut().zip(&self.ranges).enumerate() {
            if *range == Interval::REAL {
                continue;
            }
            let slope_of_ln_jacobian = if range.is_finite() {
                1.0 - 2.0 * range.fraction_of(point[index])
            } else {
                (range.low + range.high).signum()
            };
            *slope = *slope * jacobians[index] + slope_of_ln_jacobian;
        }
        let total = ln_density + ln_jacobian;
        // Rounding onto a pole must not trap a search there.
        if total < f64::INFINITY { total } else { f64::NEG_INFINITY }
    }

    pub fn ln_density(&self, position: &[f64]) -> f64 {
        self.evaluate(position, &mut [])
    }

    pub fn has_improper_prior(&self, coordinate: usize) -> bool {
        self.graph.program.variables[self.graph.variable_of(coordinate)].is_improper()
    }

    /// An unknown with an improper prior along which the density has an infinite area, going out from `position`.
    pub fn improper_direction(&self, position: &[f64]) -> Option<usize> {
        (0..position.len()).filter(|&index| self.has_improper_prior(index)).take(200).find(|&index| {
            let along = |u: f64| self.ln_density(&replaced(position, index, &[u]));
            [1.0, -1.0].into_iter().any(|sign| never_falls(&along, self.ranges[index], position[index], sign))
        })
    }
}

/// Compares a log density at two places far out from `start` along one coordinate, on the side that has this sign.
pub fn never_falls(ln_density: &dyn Fn(f64) -> f64, range: Interval, start: f64, sign: f64) -> bool {
    let is_linear = range == Interval::REAL;
    let size = start.abs().max(1.0);
    let reaches = if is_linear {
        [1e20 * size, 1e24 * size]
    } else if range.is_finite() {
        [24.0, 30.0]
    } else {
        [80.0, 100.0]
    };
    // A linear coordinate is put in logs like the others, so that a tail of 1 / x is level.
    let [near, far] = reaches.map(|reach| ln_density(sign * reach) + if is_linear { reach.ln() } else { 0.0 });
    near > -1e9 && far > near - 0.01
}
