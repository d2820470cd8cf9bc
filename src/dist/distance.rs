//! How far apart two distributions are.

use super::{Dist, Tail};
use crate::math::{Interval, search, sorted_distinct};

impl dyn Dist + '_ {
    /// The total variation distance to a continuous distribution: the most that the two differ on the
    /// probability of any set. That set is where the `other` density is the higher.
    pub fn distance(&self, other: &dyn Dist) -> f64 {
        let grids = [self, other].map(|dist| dist.equal_tailed(1.0 - 1e-6).grid(24));
        let edges = [self.support().low, self.support().high].into_iter().filter(|edge| edge.is_finite());
        let edges = edges.flat_map(|edge| [edge.next_down(), edge.next_up()]);
        let xs = sorted_distinct(grids.into_iter().flatten().chain(edges).chain(self.modes()).collect());
        let lead = |x: f64| (other.ln_density(x) - self.ln_density(x)).clamp(-50.0, 50.0);
        let surplus_below = |x: f64| {
            let atoms: f64 = self.atoms().iter().filter(|atom| atom.at <= x).map(|atom| atom.ln_mass.exp()).sum();
            other.tail(Tail::Lower, x) - self.tail(Tail::Lower, x) + atoms
        };
        let (mut distance, mut ahead) = (0.0, lead(xs[0]) > 0.0);
        for pair in xs.windows(2) {
            if (lead(pair[1]) > 0.0) != ahead {
                let sign = if ahead { 1.0 } else { -1.0 };
                distance += sign * surplus_below(search::root(&|x| -sign * lead(x), Interval::new(pair[0], pair[1])));
                ahead = !ahead;
            }
        }
        (distance + if ahead { surplus_below(f64::MAX) } else { 0.0 }).clamp(0.0, 1.0)
    }
}
