//! Where the peaks of the rows have been so far, and so where to look in the next row.

use super::Peak;

/// A ridge is carried on for at most this many times the distance between the rows that show it.
const FARTHEST: f64 = 4.0;

pub struct Track {
    first: Vec<Peak>,
    /// In ascending order of their places.
    rows: Vec<(f64, Vec<Peak>)>,
}

impl Track {
    pub fn new(first: &[Peak]) -> Self {
        Self { first: first.into(), rows: Vec::new() }
    }

    pub fn note(&mut self, x: f64, peaks: &[Peak]) {
        if let Err(place) = self.rows.binary_search_by(|(other, _)| other.total_cmp(&x))
            && !peaks.is_empty()
        {
            self.rows.insert(place, (x, peaks.into()));
        }
    }

    /// Those of the nearest row, moved along the line from those of its neighbour.
    pub fn guess(&self, x: f64) -> Vec<Peak> {
        let after = self.rows.partition_point(|&(other, _)| other < x);
        let first = after.saturating_sub(1).min(self.rows.len().saturating_sub(2));
        let (near, far) = match &self.rows[first..] {
            [] => return self.first.clone(),
            [(_, only)] => return only.clone(),
            [a, b, ..] if (a.0 - x).abs() < (b.0 - x).abs() => (a, b),
            [a, b, ..] => (b, a),
        };
        let ((near_x, near_peaks), (far_x, far_peaks)) = (near, far);
        let mut peaks = near_peaks.clone();
        if far_peaks.len() == peaks.len() {
            let onward = ((x - near_x) / (near_x - far_x)).min(FARTHEST);
            for (hump, earlier) in peaks.iter_mut().flatten().zip(far_peaks.iter().flatten()) {
                hump.centre += onward * (hump.centre - earlier.centre);
            }
        }
        peaks
    }
}
