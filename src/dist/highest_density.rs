//! The highest-density region of any continuous distribution, found by lowering a waterline.

use super::{Dist, Tail};
use crate::math::{Interval, search};

/// A mode, with the stretch over which the density only falls away from it.
struct Hump {
    mode: f64,
    base: Interval,
    /// ln of the density at the mode, or beside it: at the very edge of its support a density may have no value.
    height: f64,
}

impl Hump {
    /// The part of the hump whose log density exceeds `waterline`; only its mode if there is none.
    fn above(&self, dist: &dyn Dist, waterline: f64) -> Interval {
        let clearance = |x: f64| {
            let height = dist.ln_density(x);
            if x == self.mode {
                self.height - waterline
            } else if height == f64::INFINITY && (x == self.base.low || x == self.base.high) {
                // A pole at the foot of a hump has too little mass to have been found as a mode.
                f64::NEG_INFINITY
            } else {
                height - waterline
            }
        };
        if self.height < waterline {
            return Interval::new(self.mode, self.mode);
        }
        Interval::new(
            search::root(&clearance, Interval::new(self.base.low, self.mode)),
            -search::root(&|x| clearance(-x), Interval::new(-self.base.high, -self.mode)),
        )
    }
}

fn humps(dist: &dyn Dist) -> Vec<Hump> {
    let support = dist.support();
    let troughs = dist.troughs();
    let hump = |mode: f64| {
        let low = troughs.iter().rev().find(|&&trough| trough < mode).unwrap_or(&support.low);
        let high = troughs.iter().find(|&&trough| trough > mode).unwrap_or(&support.high);
        let step = (mode.abs() * f64::EPSILON).max(1e-290);
        let height = [mode - step, mode, mode + step].map(|x| dist.ln_density(x)).into_iter().fold(f64::MIN, f64::max);
        Hump { mode, base: Interval::new(*low, *high), height }
    };
    dist.peaks().into_iter().map(hump).collect()
}

/// The probability outside ascending pieces, less what `level` leaves. Levels near 1 need all the digits of the tails.
fn excess_outside(dist: &dyn Dist, pieces: &[Interval], level: f64) -> f64 {
    let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else { return level };
    let is_fine = level > 0.99;
    let tail = |tail, x| if is_fine { dist.tail(tail, x) } else { dist.rough_tail(tail, x) };
    let gap = |from, to| {
        if is_fine {
            dist.probability(Interval::new(from, to)).value()
        } else {
            tail(Tail::Lower, to) - tail(Tail::Lower, from)
        }
    };
    let gaps: f64 = pieces.windows(2).map(|pair| gap(pair[0].high, pair[1].low)).sum();
    tail(Tail::Lower, first.low) + gaps + tail(Tail::Upper, last.high) - (1.0 - level)
}

/// One end of an interval around a mode.
struct End {
    ln_density: f64,
    /// Of `ln_density`.
    slope: f64,
    /// The distance to the other end or to a foot of the hump, whichever is least.
    room: f64,
}

impl End {
    fn at(x: f64, dist: &dyn Dist, hump: &Hump, width: f64) -> Self {
        let room = width.min(x - hump.base.low).min(hump.base.high - x);
        let ln_density = dist.ln_density(x);
        let nudged = x + 1e-6 * room;
        Self { ln_density, slope: (dist.ln_density(nudged) - ln_density) / (nudged - x), room }
    }
}

/// Newton's method on the two ends around a single mode: equal heights, and `level` between them.
/// It is twenty times faster than the waterline, and gives up wherever the density is not smooth enough.
fn around_one_mode(dist: &dyn Dist, hump: &Hump, level: f64) -> Option<Interval> {
    let Interval { mut low, mut high } = dist.equal_tailed(level);
    for _ in 0..12 {
        if !(hump.base.low < low && low < hump.mode && hump.mode < high && high < hump.base.high) {
            return None;
        }
        let left = End::at(low, dist, hump, high - low);
        let right = End::at(high, dist, hump, high - low);
        let excess = excess_outside(dist, &[Interval::new(low, high)], level);
        let tilt = right.ln_density - left.ln_density;
        let left_density = left.ln_density.exp();
        let right_density = right.ln_density.exp();
        // The steps that bring both the excess and the tilt to 0, to first order.
        let determinant = right_density * left.slope - left_density * right.slope;
        let high_step = (excess * left.slope + left_density * tilt) / determinant;
        let low_step = (tilt + right.slope * high_step) / left.slope;
        low += low_step.clamp(-0.8 * left.room, left.room);
        high += high_step.clamp(-right.room, 0.8 * right.room);
        if low_step.abs() < 1e-8 * left.room && high_step.abs() < 1e-8 * right.room {
            return Some(Interval::new(low, high));
        }
    }
    None
}

pub fn of_continuous(dist: &dyn Dist, level: f64) -> Vec<Interval> {
    let humps = humps(dist);
    let support = dist.support();
    match humps.as_slice() {
        // Under a flat density every region is as good as any other.
        [] => vec![dist.equal_tailed(level)],
        [only] if only.mode == support.low => vec![Interval::new(support.low, dist.quantile(Tail::Upper, 1.0 - level))],
        [only] if only.mode == support.high => {
            vec![Interval::new(dist.quantile(Tail::Lower, 1.0 - level), support.high)]
        }
        [only] => match around_one_mode(dist, only, level) {
            Some(interval) => vec![interval],
            None => by_waterline(dist, &humps, level),
        },
        _ => by_waterline(dist, &humps, level),
    }
}

fn by_waterline(dist: &dyn Dist, humps: &[Hump], level: f64) -> Vec<Interval> {
    let region = |waterline: f64| humps.iter().map(|hump| hump.above(dist, waterline)).collect::<Vec<_>>();
    let excess = |pieces: &[Interval]| excess_outside(dist, pieces, level);
    // The limits on the peak and on the depth below it span the logs of all doubles.
    let peak = humps.iter().map(|hump| hump.height).fold(-700.0, f64::max).min(750.0);
    let depth = search::bracket(&|depth| -excess(&region(peak - depth)), Interval::new(-1.0, 1500.0));
    let narrow = region(peak - depth.low);
    let wide = region(peak - depth.high);

    // The mass jumps where the waterline crosses a flat stretch. Take the share of it that makes up the level.
    let overshoots = excess(&wide) < -1e-12;
    let share = if overshoots {
        search::root_within(&|share| -excess(&blended(&narrow, &wide, share)), Interval::UNIT, 1e-13)
    } else {
        1.0
    };
    let pieces = joined(blended(&narrow, &wide, share).into_iter().filter(|piece| share > 0.0 || piece.width() > 0.0));
    // All the mass can lie between two neighbouring doubles.
    if pieces.is_empty() { vec![dist.equal_tailed(level)] } else { pieces }
}

/// Each piece, `share` of the way from its narrow form to its wide one. Those that are points even when wide are dropped.
fn blended(narrow: &[Interval], wide: &[Interval], share: f64) -> Vec<Interval> {
    let blend = |from: f64, to: f64| if from == to { to } else { Interval::new(from, to).at(share) };
    let pairs = narrow.iter().zip(wide).filter(|(_, wide)| wide.width() > 0.0);
    pairs.map(|(narrow, wide)| Interval::new(blend(narrow.low, wide.low), blend(narrow.high, wide.high))).collect()
}

/// Ascending pieces, with those that touch made one.
fn joined(pieces: impl Iterator<Item = Interval>) -> Vec<Interval> {
    let mut joined: Vec<Interval> = Vec::new();
    for piece in pieces {
        match joined.last_mut() {
            Some(last) if last.high >= piece.low => last.high = piece.high,
            _ => joined.push(piece),
        }
    }
    joined
}
