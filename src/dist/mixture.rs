//! Weighted distributions and point masses together. With no distributions it is a discrete one.

use super::quantile;
use super::shape::Shape;
use super::{Atom, Dist, DistRef, Tail};
use crate::math::adaptive::Hints;
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;

/// ln 10⁻⁶. A spike with less probability is no mode, and no piece of a highest-density set beside a curve.
const LN_LEAST_SPIKE: f64 = -6.0 * std::f64::consts::LN_10;

pub struct Mixture {
    /// (ln weight, distribution), none with atoms of its own.
    parts: Vec<(f64, DistRef)>,
    weights: Vec<f64>,
    atoms: Vec<Atom>,
    /// The mass of the atoms before each, and from each on.
    atom_tails: [Vec<f64>; 2],
    moments: OnceCell<[Option<f64>; 2]>,
    shape: OnceCell<Shape>,
}

impl Mixture {
    /// The weights need not add up to 1, but one must be positive.
    pub fn new(given: Vec<(f64, DistRef)>, given_atoms: Vec<Atom>) -> Self {
        let (mut parts, mut loose) = (Vec::new(), given_atoms);
        for (ln_weight, dist) in given.into_iter().filter(|part| part.0 > f64::NEG_INFINITY) {
            match dist.as_mixture() {
                Some(inner) => {
                    parts.extend(inner.parts.iter().map(|part| (ln_weight + part.0, part.1.clone())));
                    loose.extend(inner.atoms.iter().map(|atom| Atom { ln_mass: ln_weight + atom.ln_mass, ..*atom }));
                }
                None => parts.push((ln_weight, dist)),
            }
        }
        loose.retain(|atom| atom.ln_mass > f64::NEG_INFINITY);
        let logs = || parts.iter().map(|part| part.0).chain(loose.iter().map(|atom| atom.ln_mass));
        // Taking the largest out first keeps the weights' digits when all the logs are huge.
        let largest = logs().fold(f64::NEG_INFINITY, f64::max);
        let ln_total = logs().map(|ln| (ln - largest).exp()).sum::<f64>().ln();
        let places = sorted_distinct(loose.iter().map(|atom| atom.at).collect());
        let mut atoms: Vec<Atom> = places.iter().map(|&at| Atom { at, ln_mass: f64::NEG_INFINITY }).collect();
        for atom in &loose {
            let merged = &mut atoms[places.partition_point(|&at| at < atom.at)].ln_mass;
            *merged = ln_add(*merged, atom.ln_mass - largest - ln_total);
        }
        parts.iter_mut().for_each(|part| part.0 = part.0 - largest - ln_total);
        let count = atoms.len();
        let mut atom_tails = [vec![f64::NEG_INFINITY; count + 1], vec![f64::NEG_INFINITY; count + 1]];
        for index in 0..count {
            atom_tails[0][index + 1] = ln_add(atom_tails[0][index], atoms[index].ln_mass);
            atom_tails[1][count - 1 - index] = ln_add(atom_tails[1][count - index], atoms[count - 1 - index].ln_mass);
        }
        let weights = parts.iter().map(|part| part.0.exp()).collect();
        Self { parts, weights, atoms, atom_tails, moments: OnceCell::new(), shape: OnceCell::new() }
    }

    fn weighted(&self) -> impl Iterator<Item = (f64, &dyn Dist)> {
        self.weights.iter().zip(&self.parts).map(|(&weight, part)| (weight, &*part.1))
    }

    /// The continuous part by itself.
    fn curve(&self) -> Self {
        Self::new(self.parts.clone(), Vec::new())
    }

    fn ln_atom_tail(&self, tail: Tail, x: f64) -> f64 {
        self.atom_tails[tail as usize][self.atoms.partition_point(|atom| atom.at <= x)]
    }

    fn moments(&self) -> [Option<f64>; 2] {
        *self.moments.get_or_init(|| {
            let parts = self
                .weighted()
                .map(|(weight, dist)| (weight, dist.mean().unwrap_or(f64::NAN), dist.variance().unwrap_or(f64::NAN)));
            let all: Vec<(f64, f64, f64)> =
                parts.chain(self.atoms.iter().map(|atom| (atom.ln_mass.exp(), atom.at, 0.0))).collect();
            let base = all.iter().fold((0.0, 0.0), |best, it| if it.0 > best.0 { (it.0, it.1) } else { best }).1;
            let shift: f64 = all.iter().map(|it| it.0 * (it.1 - base)).sum();
            let variance: f64 = all.iter().map(|it| it.0 * (it.2 + (it.1 - base - shift).powi(2))).sum();
            [base + shift, variance].map(|moment| Some(moment).filter(|it| it.is_finite()))
        })
    }

    /// Where the parts on one side of `found` weigh exactly `p`, the tail rounds to `p` all across the gap. The quantile
    /// is where the left parts' mass above it equals the right parts' mass below it, or the middle of an empty gap.
    fn quantile_in_gap(&self, tail: Tail, p: f64, found: f64) -> Option<f64> {
        let ln_width = self.parts.first()?.1.spread().ln();
        if self.is_counts() || !self.atoms.is_empty() || self.ln_density(found) + ln_width > -10.0 {
            return None;
        }
        let (left, right): (Vec<_>, Vec<_>) = self.parts.iter().partition(|part| part.1.tail(Tail::Lower, found) > 0.5);
        let weight: f64 = if tail == Tail::Lower { &left } else { &right }.iter().map(|part| part.0.exp()).sum();
        if (weight - p).abs() > 1e-14 * p {
            return None;
        }
        let gap = Interval::new(
            left.iter().map(|part| part.1.median()).reduce(f64::max)?,
            right.iter().map(|part| part.1.median()).reduce(f64::min)?,
        );
        let ln_beyond = |parts: &[&(f64, DistRef)], tail, x| {
            parts.iter().fold(f64::MIN, |sum, part| ln_add(sum, part.0 + part.1.ln_tail(tail, x)))
        };
        let balance = |x| ln_beyond(&right, Tail::Lower, x) - ln_beyond(&left, Tail::Upper, x);
        let last = -search::root(&|x| -balance(-x), Interval::new(-gap.high, -gap.low));
        Some(search::root(&balance, gap).midpoint(last))
    }

    /// Of the continuous part.
    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| {
            let (mut corners, mut xs) = (Vec::new(), Vec::new());
            // A few parts stand for a mixture of very many, which are alike.
            for (_, dist) in self.parts.iter().step_by(self.parts.len() / 21 + 1) {
                let ends = [dist.support().low, dist.support().high];
                corners.extend(dist.peaks().into_iter().chain(ends));
                let body = dist.equal_tailed(0.99);
                xs.extend(
                    body.padded(0.4)
                        .grid(36)
                        .chain(dist.troughs())
                        .chain(ends.map(f64::next_up))
                        .chain(ends.map(f64::next_down)),
                );
            }
            let support =
                self.parts.iter().map(|part| part.1.support()).reduce(Interval::union).unwrap_or(Interval::UNIT);
            let xs = sorted_distinct([&xs[..], &corners].concat())
                .into_iter()
                .filter(|&x| support.contains(x) && x.abs() < 1e300);
            let samples: Vec<(f64, f64)> = xs.map(|x| (x, self.ln_density(x).clamp(-1e5, 1e5))).collect();
            Shape::of(&|x| self.ln_density(x), &samples, 1e-9, support, &corners)
        })
    }
}

impl Dist for Mixture {
    fn as_mixture(&self) -> Option<&Mixture> {
        Some(self)
    }

    fn support(&self) -> Interval {
        let ends = self.atoms.first().into_iter().chain(self.atoms.last()).map(|atom| Interval::new(atom.at, atom.at));
        self.parts.iter().map(|part| part.1.support()).chain(ends).reduce(Interval::union).unwrap_or(Interval::UNIT)
    }

    fn is_counts(&self) -> bool {
        self.parts.first().is_some_and(|part| part.1.is_counts())
    }

    fn is_discrete(&self) -> bool {
        self.parts.is_empty()
    }

    fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    fn ln_density(&self, x: f64) -> f64 {
        let direct: f64 = self.weighted().map(|(weight, dist)| weight * dist.density(x)).sum();
        if direct.is_normal() {
            direct.ln()
        } else {
            self.parts.iter().fold(f64::NEG_INFINITY, |sum, part| ln_add(sum, part.0 + part.1.ln_density(x)))
        }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        (self.weighted().map(|(weight, dist)| weight * dist.tail(tail, x)).sum::<f64>()
            + self.ln_atom_tail(tail, x).exp())
        .min(1.0)
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        self.weighted().map(|(weight, dist)| weight * dist.rough_tail(tail, x)).sum::<f64>()
            + self.ln_atom_tail(tail, x).exp()
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        self.parts
            .iter()
            .fold(self.ln_atom_tail(tail, x), |sum, part| ln_add(sum, part.0 + part.1.ln_tail(tail, x)))
            .min(0.0)
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        let found = quantile::by_search(self, tail, p);
        self.quantile_in_gap(tail, p, found).unwrap_or(found)
    }

    fn mean(&self) -> Option<f64> {
        self.moments()[0]
    }

    fn variance(&self) -> Option<f64> {
        self.moments()[1]
    }

    /// A spike stands above any density. Among spikes alone, a mode is as high as both its neighbours.
    fn modes(&self) -> Vec<f64> {
        let lead =
            |index: usize, other: usize| self.atoms.get(other).map(|other| self.atoms[index].ln_mass - other.ln_mass);
        let is_peak = |&index: &usize| {
            [index.wrapping_sub(1), index + 1].iter().all(|&other| lead(index, other).is_none_or(|lead| lead > -1e-12))
        };
        let peaks: Vec<f64> = (0..self.atoms.len())
            .filter(|&index| self.atoms[index].ln_mass >= LN_LEAST_SPIKE)
            .filter(|index| !self.is_discrete() || is_peak(index))
            .map(|index| self.atoms[index].at)
            .collect();
        if self.is_discrete() {
            return if peaks.len() == self.atoms.len() && peaks.len() > 1 { Vec::new() } else { peaks };
        }
        sorted_distinct([&peaks[..], &self.shape().notable_modes(&self.curve(), self.weights.iter().sum())].concat())
    }

    fn peaks(&self) -> Vec<f64> {
        if self.atoms.is_empty() { self.shape().modes.clone() } else { self.modes() }
    }

    fn troughs(&self) -> Vec<f64> {
        self.shape().troughs.clone()
    }

    fn hints(&self) -> Hints {
        let edges = |dist: &DistRef| Hints { breaks: Vec::new(), foci: vec![dist.support().low, dist.support().high] };
        self.parts.iter().fold(Hints::default(), |hints, part| hints.and(part.1.hints()).and(edges(&part.1)))
    }

    /// The heaviest spikes come first, since any spike is denser than any curve.
    fn special_highest_density(&self, level: f64) -> Option<Vec<Interval>> {
        self.atoms.first()?;
        let masses = sorted_distinct(self.atoms.iter().map(|atom| atom.ln_mass).collect());
        let held = |least: f64| {
            self.atoms.iter().filter(|atom| atom.ln_mass >= least - 1e-12).map(|atom| atom.ln_mass.exp()).sum::<f64>()
        };
        let least = masses[masses.partition_point(|&least| held(least) >= level - 1e-12).max(1) - 1];
        let is_curve_enough = held(LN_LEAST_SPIKE) + self.weights.iter().sum::<f64>() > level + 1e-12;
        let least = if is_curve_enough { least.max(LN_LEAST_SPIKE) } else { least };
        let missing = (level - held(least)) / self.weights.iter().sum::<f64>();
        let mut pieces = Vec::new();
        if missing > 1e-12 && !self.is_discrete() {
            pieces = <dyn Dist>::highest_density(&self.curve(), missing.min(1.0 - 1e-12));
        }
        for atom in self.atoms.iter().filter(|atom| atom.ln_mass >= least - 1e-12) {
            let place = pieces.partition_point(|piece| piece.high < atom.at);
            if pieces.get(place).is_none_or(|piece| !piece.contains(atom.at)) {
                pieces.insert(place, Interval::new(atom.at, atom.at));
            }
        }
        Some(pieces)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let mut left = random.uniform();
        for (weight, dist) in self.weighted() {
            if left < weight {
                return dist.draw(random);
            }
            left -= weight;
        }
        let index = self.atom_tails[0].partition_point(|&before| before <= left.ln()).clamp(1, self.atoms.len().max(1));
        self.atoms.get(index - 1).map_or_else(|| self.quantile(Tail::Lower, 0.5), |atom| atom.at)
    }
}
