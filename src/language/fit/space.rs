//! A graph's density with its bounds transformed away.

use crate::language::Graph;
use crate::math::Interval;
use crate::mcmc::{constrain, unconstrain};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Space {
    pub graph: Rc<Graph>,
    pub ranges: Vec<Interval>,
    /// Room for a point, and for the derivative of each of its coordinates.
    scratch: RefCell<[Vec<f64>; 2]>,
}

impl Space {
    pub fn new(graph: Rc<Graph>) -> Self {
        let ranges = graph.ranges();
        Self { scratch: RefCell::new([(); 2].map(|()| vec![0.0; ranges.len()])), graph, ranges }
    }

    pub fn constrained(&self, position: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(position).map(|(&range, &u)| constrain(range, u).0).collect()
    }

    pub fn position(&self, point: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(point).map(|(&range, &x)| unconstrain(range, x)).collect()
    }

    /// ln p(x(u)) + ln |dx / du|, and its gradient if there is room for one.
    pub fn evaluate(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let ([point, slopes], mut ln_jacobian) = (&mut *self.scratch.borrow_mut(), 0.0);
        for (index, (&range, &u)) in self.ranges.iter().zip(position).enumerate() {
            (point[index], slopes[index]) = constrain(range, u);
            ln_jacobian += if range == Interval::REAL { 0.0 } else { slopes[index].ln() };
        }
        let ln_density =
            if gradient.is_empty() { self.graph.ln_density(point) } else { self.graph.gradient(point, gradient) };
        for (index, (slope, range)) in
            gradient.iter_mut().zip(&self.ranges).enumerate().filter(|it| *it.1.1 != Interval::REAL)
        {
            let of_jacobian = if range.is_finite() {
                1.0 - 2.0 * range.fraction_of(point[index])
            } else {
                (range.low + range.high).signum()
            };
            *slope = *slope * slopes[index] + of_jacobian;
        }
        // Rounding onto a pole must not trap a search there.
        Some(ln_density + ln_jacobian).filter(|ln| *ln < f64::INFINITY).unwrap_or(f64::NEG_INFINITY)
    }

    pub fn ln_density(&self, position: &[f64]) -> f64 {
        self.evaluate(position, &mut [])
    }

    /// An unknown with an improper prior along which the density has an infinite area, going out from `position`.
    pub fn improper_direction(&self, position: &[f64]) -> Option<usize> {
        let never_falls = |index: usize, sign: f64| {
            let is_linear = self.ranges[index] == Interval::REAL;
            let size = position[index].abs().max(1.0);
            let reaches = if is_linear {
                [1e20 * size, 1e24 * size]
            } else if self.ranges[index].is_finite() {
                [24.0, 30.0]
            } else {
                [80.0, 100.0]
            };
            let [near, far] = reaches.map(|reach| {
                let moved = crate::math::replaced(position, index, &[sign * reach]);
                self.ln_density(&moved) + if is_linear { reach.ln() } else { 0.0 }
            });
            near > -1e9 && far > near - 0.01
        };
        let is_improper = |&index: &usize| self.graph.program.variables[self.graph.variable_of(index)].is_improper();
        (0..position.len())
            .filter(is_improper)
            .take(200)
            .find(|&index| never_falls(index, 1.0) || never_falls(index, -1.0))
    }
}
