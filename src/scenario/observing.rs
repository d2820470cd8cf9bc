//! Observations that come one at a time: chosen, turned over, or drawn by chance from a hidden truth.

use super::{Scenario, keys};
use crate::dist::{Atom, Dist, Mixture};
use crate::key::{Edit, Key};
use crate::math::random::Random;
use crate::math::replaced;
use crate::model::SufficientStats;
use crate::prior::Prior;

/// Totals up to this become a list once single observations matter, so that each keeps its place.
const MOST_LISTED: f64 = 600.0;

impl Scenario {
    /// The edits that add observations to one row of the data.
    pub fn adding(&self, row: usize, new: &[f64]) -> Vec<Edit> {
        let model = &self.model;
        if let Some(mut table) = model.hypotheses() {
            table.observed.extend(new.iter().map(|&kind| kind as usize - 1));
            return table.table_edits();
        }
        let mut data = model.data();
        match (self.definition.values_key(), self.values()) {
            (Some(key), Some(values)) => vec![key.set([&values[..], new].concat())],
            (Some(key), None) if !model.has_data() => vec![key.set(new.to_vec())],
            _ => {
                let with = |all: SufficientStats, &value: &f64| all.plus(SufficientStats::new(1.0, value));
                data.rows[row] = new.iter().fold(data.rows[row], with);
                model.with_data(&data).edits()
            }
        }
    }

    /// The observations in the order that they are drawn in. Where only totals are known, those that count come first.
    fn in_a_row(&self) -> Option<(&'static Key, Vec<f64>)> {
        let [part, whole] = self.definition.part_of_whole?.map(|key| self.number(key));
        let sorted = || (0..whole as usize).map(|index| f64::from((index as f64) < part)).collect();
        let values = self.values().map(|values| values.to_vec()).or_else(|| (whole <= MOST_LISTED).then(sorted))?;
        Some((self.definition.values_key()?, values))
    }

    /// The edits that turn one observation into its opposite.
    pub fn turning_over(&self, index: usize) -> Vec<Edit> {
        let Some((key, values)) = self.in_a_row() else { return Vec::new() };
        values.get(index).map(|value| key.set(replaced(&values, index, &[1.0 - value]))).into_iter().collect()
    }

    /// A value that could have given the data so far. The prior decides only where it allows just a few values, so that
    /// a wrong prior can be seen to be overcome.
    fn hidden_truth(&self, random: &mut Random) -> f64 {
        if let Some(Prior::Discrete(points)) = self.in_slots.first() {
            let atom = |&(at, weight): &(f64, f64)| Atom { at, ln_mass: weight.ln() + self.model.ln_likelihood(&[at]) };
            let range = self.quantity().range;
            let possible = points.iter().filter(|&&(at, _)| range.contains(at)).map(atom);
            let atoms: Vec<Atom> = possible.filter(|atom| atom.ln_mass.is_finite()).collect();
            if !atoms.is_empty() {
                return Mixture::new(Vec::new(), atoms).draw(random);
            }
        }
        match self.model.factor(0).and_then(|model| model.scaled_likelihood()) {
            Some(likelihood) => likelihood.round(likelihood.draw(random), 10.0),
            None => self.quantity().range.at((1.0 + (9.0 * random.uniform()).floor()) / 10.0),
        }
    }

    /// The edits that add observations by chance, and keep the truth that they came from for the next.
    pub(super) fn observing(&self, count: usize, random: &mut Random) -> Vec<Edit> {
        let truth = self.optional(keys::TRUTH[0]).unwrap_or_else(|| self.hidden_truth(random));
        let sampling = self.model.sampling(&[truth], 0, 1.0);
        let new: Vec<f64> = (0..count).map(|_| sampling.draw(random)).collect();
        let added = match self.in_a_row() {
            Some((key, values)) => vec![key.set([values, new].concat())],
            None => self.adding(0, &new),
        };
        [added, vec![keys::TRUTH[0].set(truth)]].concat()
    }
}
