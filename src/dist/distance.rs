//! How far apart two distributions are.

use super::{Dist, Tail};
use crate::math::{Interval, search, sorted_distinct};

impl dyn Dist + '_ {
    /// The total variation distance to a continuous distribution: the most that the two differ on the
    /// probability of any set. That set is where the `other` density is the higher.
    pub fn distance(&self, other: &dyn Dist) -> f64 {
        let mut places = self.modes();
        for dist in [self, other] {
            places.extend(dist.equal_tailed(1.0 - 1e-6).grid(24));
        }
        for edge in [self.support().low, self.support().high] {
            if edge.is_finite() {
                places.extend([edge.next_down(), edge.next_up()]);
            }
        }
        let places = sorted_distinct(places);
        let ln_ratio = |x: f64| (other.ln_density(x) - self.ln_density(x)).clamp(-50.0, 50.0);
        // How much more `other` has below x than the continuous part of this one.
        let surplus_below = |x: f64| {
            let atoms: f64 = self.atoms().iter().filter(|atom| atom.at <= x).map(|atom| atom.mass()).sum();
            other.tail(Tail::Lower, x) - self.tail(Tail::Lower, x) + atoms
        };
        // Each stretch where `other` is the higher adds the surplus at its end, less that at its start.
        let mut distance = 0.0;
        let mut is_other_higher = ln_ratio(places[0]) > 0.0;
        for pair in places.windows(2) {
            if (ln_ratio(pair[1]) > 0.0) != is_other_higher {
                let sign = if is_other_higher { 1.0 } else { -1.0 };
                let crossing = search::root(&|x| -sign * ln_ratio(x), Interval::new(pair[0], pair[1]));
                distance += sign * surplus_below(crossing);
                is_other_higher = !is_other_higher;
            }
        }
        if is_other_higher {
            distance += surplus_below(f64::MAX);
        }
        distance.clamp(0.0, 1.0)
    }
}
