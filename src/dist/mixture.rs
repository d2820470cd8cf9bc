//! Weighted distributions and point masses together. With no distributions it is a discrete one.

use super::moments::Moments;
use super::quantile;
use super::shape::{self, Shape};
use super::tail::TailTables;
use super::{Atom, Dist, DistRef, Tail};
use crate::math::adaptive::{Hints, Sample};
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;

/// ln 10⁻⁶. An atom with less probability is no mode, and no piece of a highest-density set beside a curve.
const LN_LEAST_ATOM: f64 = -6.0 * std::f64::consts::LN_10;
/// Probabilities, or their logs, that are this close differ only by rounding.
const TIE: f64 = 1e-12;
/// In the search for modes, this many parts stand for a mixture of very many, which are alike.
const MOST_PARTS_SURVEYED: usize = 21;

/// A component that has no atoms of its own.
#[derive(Clone)]
struct Part {
    ln_weight: f64,
    /// exp(ln_weight), kept for speed.
    weight: f64,
    dist: DistRef,
}

impl Part {
    fn new(ln_weight: f64, dist: DistRef) -> Self {
        Self { ln_weight, weight: ln_weight.exp(), dist }
    }

    fn ln_weighted_tail(&self, tail: Tail, x: f64) -> f64 {
        self.ln_weight + self.dist.ln_tail(tail, x)
    }
}

pub struct Mixture {
    parts: Vec<Part>,
    atoms: Vec<Atom>,
    /// ln of the mass of the atoms before each, and from each on.
    ln_atom_tails: TailTables,
    moments: OnceCell<Moments>,
    shape: OnceCell<Shape>,
}

/// In ascending order, with those at one place added together.
fn merged(atoms: &[Atom]) -> Vec<Atom> {
    let places = sorted_distinct(atoms.iter().map(|atom| atom.at).collect());
    let mut merged: Vec<Atom> = places.iter().map(|&at| Atom { at, ln_mass: f64::NEG_INFINITY }).collect();
    for atom in atoms {
        let index = places.partition_point(|&at| at < atom.at);
        merged[index].ln_mass = ln_add(merged[index].ln_mass, atom.ln_mass);
    }
    merged
}

fn ln_tails_of(atoms: &[Atom]) -> TailTables {
    let mut lower = vec![f64::NEG_INFINITY; atoms.len() + 1];
    let mut upper = lower.clone();
    for (index, atom) in atoms.iter().enumerate() {
        lower[index + 1] = ln_add(lower[index], atom.ln_mass);
    }
    for (index, atom) in atoms.iter().enumerate().rev() {
        upper[index] = ln_add(upper[index + 1], atom.ln_mass);
    }
    TailTables { lower, upper }
}

impl Mixture {
    /// `components` are (ln weight, distribution). The weights need not add up to 1, but one must be positive.
    pub fn new(components: Vec<(f64, DistRef)>, mut atoms: Vec<Atom>) -> Self {
        let mut parts = Vec::new();
        for (ln_weight, dist) in components.into_iter().filter(|&(ln_weight, _)| ln_weight > f64::NEG_INFINITY) {
            match dist.as_mixture() {
                Some(inner) => {
                    parts.extend(
                        inner.parts.iter().map(|part| Part::new(ln_weight + part.ln_weight, part.dist.clone())),
                    );
                    atoms.extend(inner.atoms.iter().map(|atom| Atom { ln_mass: ln_weight + atom.ln_mass, ..*atom }));
                }
                None => parts.push(Part::new(ln_weight, dist)),
            }
        }
        atoms.retain(|atom| atom.ln_mass > f64::NEG_INFINITY);
        Self::normalised(parts, atoms)
    }

    fn normalised(parts: Vec<Part>, mut atoms: Vec<Atom>) -> Self {
        let ln_weights = || parts.iter().map(|part| part.ln_weight).chain(atoms.iter().map(|atom| atom.ln_mass));
        // Taking the largest out first keeps the weights' digits when all the logs are huge.
        let largest = ln_weights().fold(f64::NEG_INFINITY, f64::max);
        let ln_total = ln_weights().map(|ln_weight| (ln_weight - largest).exp()).sum::<f64>().ln();
        let ln_share = |ln_weight: f64| ln_weight - largest - ln_total;
        for atom in &mut atoms {
            atom.ln_mass = ln_share(atom.ln_mass);
        }
        let atoms = merged(&atoms);
        Self {
            parts: parts.into_iter().map(|part| Part::new(ln_share(part.ln_weight), part.dist)).collect(),
            ln_atom_tails: ln_tails_of(&atoms),
            atoms,
            moments: OnceCell::new(),
            shape: OnceCell::new(),
        }
    }

    /// The continuous part by itself.
    fn curve(&self) -> Self {
        Self::new(self.parts.iter().map(|part| (part.ln_weight, part.dist.clone())).collect(), Vec::new())
    }

    fn curve_weight(&self) -> f64 {
        self.parts.iter().map(|part| part.weight).sum()
    }

    fn ln_atom_tail(&self, tail: Tail, x: f64) -> f64 {
        self.ln_atom_tails[tail][self.atoms.partition_point(|atom| atom.at <= x)]
    }

    fn moments(&self) -> Moments {
        *self.moments.get_or_init(|| self.find_moments())
    }

    /// By the laws of total expectation and total variance.
    fn find_moments(&self) -> Moments {
        struct Term {
            weight: f64,
            mean: f64,
            variance: f64,
        }
        let of_parts = self.parts.iter().map(|part| Term {
            weight: part.weight,
            mean: part.dist.mean().unwrap_or(f64::NAN),
            variance: part.dist.variance().unwrap_or(f64::NAN),
        });
        let of_atoms = self.atoms.iter().map(|atom| Term { weight: atom.mass(), mean: atom.at, variance: 0.0 });
        let terms: Vec<Term> = of_parts.chain(of_atoms).collect();
        // Means are measured from that of the heaviest term, so that small differences keep their digits.
        let mut heaviest = &Term { weight: 0.0, mean: 0.0, variance: 0.0 };
        for term in &terms {
            if term.weight > heaviest.weight {
                heaviest = term;
            }
        }
        let origin = heaviest.mean;
        let shift: f64 = terms.iter().map(|term| term.weight * (term.mean - origin)).sum();
        let variance = terms.iter().map(|term| term.weight * (term.variance + (term.mean - origin - shift).powi(2)));
        Moments::where_finite(origin + shift, variance.sum())
    }

    /// Where the parts on one side of `found` weigh exactly `p`, the tail rounds to `p` all across the gap. The quantile
    /// is where the left parts' mass above it equals the right parts' mass below it, or the middle of an empty gap.
    fn quantile_in_gap(&self, tail: Tail, p: f64, found: f64) -> Option<f64> {
        /// Where ln(density × spread) is higher than this, there is no gap.
        const LN_MOST_IN_GAP: f64 = -10.0;
        let ln_spread = self.parts.first()?.dist.spread().ln();
        if self.is_counts() || !self.atoms.is_empty() || self.ln_density(found) + ln_spread > LN_MOST_IN_GAP {
            return None;
        }
        let (left, right): (Vec<&Part>, Vec<&Part>) =
            self.parts.iter().partition(|part| part.dist.tail(Tail::Lower, found) > 0.5);
        let in_tail = if tail == Tail::Lower { &left } else { &right };
        let weight: f64 = in_tail.iter().map(|part| part.weight).sum();
        if (weight - p).abs() > 1e-14 * p {
            return None;
        }
        let gap = Interval::new(
            left.iter().map(|part| part.dist.median()).reduce(f64::max)?,
            right.iter().map(|part| part.dist.median()).reduce(f64::min)?,
        );
        let ln_beyond = |parts: &[&Part], tail, x| {
            parts.iter().fold(f64::MIN, |sum, part| ln_add(sum, part.ln_weighted_tail(tail, x)))
        };
        let balance = |x| ln_beyond(&right, Tail::Lower, x) - ln_beyond(&left, Tail::Upper, x);
        let last_root = -search::root(&|x| -balance(-x), Interval::new(-gap.high, -gap.low));
        let first_root = search::root(&balance, gap);
        Some(first_root.midpoint(last_root))
    }

    /// Of the continuous part.
    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| self.find_shape())
    }

    fn find_shape(&self) -> Shape {
        let mut corners = Vec::new();
        let mut places = Vec::new();
        for Part { dist, .. } in self.parts.iter().step_by(self.parts.len() / MOST_PARTS_SURVEYED + 1) {
            let ends = [dist.support().low, dist.support().high];
            corners.extend(dist.peaks());
            corners.extend(ends);
            places.extend(dist.equal_tailed(0.99).padded(0.4).grid(36));
            places.extend(dist.troughs());
            places.extend(ends.map(f64::next_up));
            places.extend(ends.map(f64::next_down));
        }
        places.extend(&corners);
        let supports = self.parts.iter().map(|part| part.dist.support());
        let support = supports.reduce(Interval::union).unwrap_or(Interval::UNIT);
        let samples: Vec<Sample> = sorted_distinct(places)
            .into_iter()
            .filter(|&x| support.contains(x) && x.abs() < 1e300)
            .map(|x| Sample { x, ln_f: self.ln_density(x).clamp(-shape::LN_REACH, shape::LN_REACH) })
            .collect();
        Shape::of(&|x| self.ln_density(x), &samples, shape::LN_NOISE, support, &corners)
    }

    /// Whether an atom is as heavy as both its neighbours.
    fn is_peak(&self, index: usize) -> bool {
        let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| self.atoms.get(other));
        neighbours.all(|neighbour| self.atoms[index].ln_mass - neighbour.ln_mass > -TIE)
    }

    fn atoms_as_heavy_as(&self, ln_mass: f64) -> impl Iterator<Item = &Atom> {
        self.atoms.iter().filter(move |atom| atom.ln_mass >= ln_mass - TIE)
    }

    fn mass_of_atoms_as_heavy_as(&self, ln_mass: f64) -> f64 {
        self.atoms_as_heavy_as(ln_mass).map(Atom::mass).sum()
    }

    /// ln of the mass of the lightest atom that the highest-density region of `level` takes in.
    fn ln_lightest_within(&self, level: f64) -> f64 {
        let ln_masses = sorted_distinct(self.atoms.iter().map(|atom| atom.ln_mass).collect());
        let sufficient = ln_masses.partition_point(|&ln_mass| self.mass_of_atoms_as_heavy_as(ln_mass) >= level - TIE);
        let ln_lightest = ln_masses[sufficient.saturating_sub(1)];
        let is_curve_enough = self.mass_of_atoms_as_heavy_as(LN_LEAST_ATOM) + self.curve_weight() > level + TIE;
        if is_curve_enough { ln_lightest.max(LN_LEAST_ATOM) } else { ln_lightest }
    }
}

impl Dist for Mixture {
    fn as_mixture(&self) -> Option<&Mixture> {
        Some(self)
    }

    fn support(&self) -> Interval {
        let ends = self.atoms.first().into_iter().chain(self.atoms.last()).map(|atom| Interval::new(atom.at, atom.at));
        self.parts.iter().map(|part| part.dist.support()).chain(ends).reduce(Interval::union).unwrap_or(Interval::UNIT)
    }

    fn is_counts(&self) -> bool {
        self.parts.first().is_some_and(|part| part.dist.is_counts())
    }

    fn is_discrete(&self) -> bool {
        self.parts.is_empty()
    }

    fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    fn ln_density(&self, x: f64) -> f64 {
        let direct: f64 = self.parts.iter().map(|part| part.weight * part.dist.density(x)).sum();
        if direct.is_normal() {
            return direct.ln();
        }
        self.parts.iter().map(|part| part.ln_weight + part.dist.ln_density(x)).fold(f64::NEG_INFINITY, ln_add)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let of_parts: f64 = self.parts.iter().map(|part| part.weight * part.dist.tail(tail, x)).sum();
        (of_parts + self.ln_atom_tail(tail, x).exp()).min(1.0)
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        let of_parts: f64 = self.parts.iter().map(|part| part.weight * part.dist.rough_tail(tail, x)).sum();
        of_parts + self.ln_atom_tail(tail, x).exp()
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        let of_parts = self.parts.iter().map(|part| part.ln_weighted_tail(tail, x));
        of_parts.fold(self.ln_atom_tail(tail, x), ln_add).min(0.0)
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        let found = quantile::by_search(self, tail, p);
        self.quantile_in_gap(tail, p, found).unwrap_or(found)
    }

    fn mean(&self) -> Option<f64> {
        self.moments().mean
    }

    fn variance(&self) -> Option<f64> {
        self.moments().variance
    }

    /// An atom stands above any density. Among atoms alone, a mode is as heavy as both its neighbours.
    fn modes(&self) -> Vec<f64> {
        let mut modes = Vec::new();
        for (index, atom) in self.atoms.iter().enumerate() {
            if atom.ln_mass >= LN_LEAST_ATOM && (!self.is_discrete() || self.is_peak(index)) {
                modes.push(atom.at);
            }
        }
        if self.is_discrete() {
            let is_flat = modes.len() == self.atoms.len() && modes.len() > 1;
            return if is_flat { Vec::new() } else { modes };
        }
        modes.extend(self.shape().notable_modes(&self.curve(), self.curve_weight()));
        sorted_distinct(modes)
    }

    fn peaks(&self) -> Vec<f64> {
        if self.atoms.is_empty() { self.shape().modes.clone() } else { self.modes() }
    }

    fn troughs(&self) -> Vec<f64> {
        self.shape().troughs.clone()
    }

    fn hints(&self) -> Hints {
        let mut hints = Hints::default();
        for Part { dist, .. } in &self.parts {
            hints = hints.and(dist.hints());
            hints.foci.extend([dist.support().low, dist.support().high]);
        }
        hints
    }

    /// The heaviest atoms come first, since any atom is denser than any curve.
    fn special_highest_density(&self, level: f64) -> Option<Vec<Interval>> {
        if self.atoms.is_empty() {
            return None;
        }
        let ln_lightest = self.ln_lightest_within(level);
        let level_of_curve = (level - self.mass_of_atoms_as_heavy_as(ln_lightest)) / self.curve_weight();
        let mut pieces = Vec::new();
        if level_of_curve > TIE && !self.is_discrete() {
            pieces = <dyn Dist>::highest_density(&self.curve(), level_of_curve.min(1.0 - TIE));
        }
        for atom in self.atoms_as_heavy_as(ln_lightest) {
            let place = pieces.partition_point(|piece| piece.high < atom.at);
            if pieces.get(place).is_none_or(|piece| !piece.contains(atom.at)) {
                pieces.insert(place, Interval::new(atom.at, atom.at));
            }
        }
        Some(pieces)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let mut remaining = random.uniform();
        for part in &self.parts {
            if remaining < part.weight {
                return part.dist.draw(random);
            }
            remaining -= part.weight;
        }
        // Without atoms, only the rounding of the weights leads here.
        if self.atoms.is_empty() {
            return self.quantile(Tail::Lower, 0.5);
        }
        let reached = self.ln_atom_tails.lower.partition_point(|&before| before <= remaining.ln());
        self.atoms[reached.clamp(1, self.atoms.len()) - 1].at
    }
}
