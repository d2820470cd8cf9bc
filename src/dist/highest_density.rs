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
        // A pole at the foot of a hump has too little mass to have been found as a mode.
        let rising = |x: f64| match dist.ln_density(x) {
            _ if x == self.mode => self.height - waterline,
            f64::INFINITY if x == self.base.low || x == self.base.high => f64::NEG_INFINITY,
            height => height - waterline,
        };
        if self.height < waterline {
            return Interval::new(self.mode, self.mode);
        }
        Interval::new(
            search::root(&rising, Interval::new(self.base.low, self.mode)),
            -search::root(&|x| rising(-x), Interval::new(-self.base.high, -self.mode)),
        )
    }
}

fn humps(dist: &dyn Dist) -> Vec<Hump> {
    let (support, troughs) = (dist.support(), dist.troughs());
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

/// Newton's method on the two ends around a single mode: equal heights, and `level` between them.
/// It is twenty times faster than the waterline, and gives up wherever the density is not smooth enough.
fn around_one_mode(dist: &dyn Dist, hump: &Hump, level: f64) -> Option<Interval> {
    let Interval { mut low, mut high } = dist.equal_tailed(level);
    for _ in 0..12 {
        if !(hump.base.low < low && low < hump.mode && hump.mode < high && high < hump.base.high) {
            return None;
        }
        let [(ln_low, rise, near_low), (ln_high, fall, near_high)] = [low, high].map(|x| {
            let room = (high - low).min(x - hump.base.low).min(hump.base.high - x);
            let (height, beside) = (dist.ln_density(x), x + 1e-6 * room);
            (height, (dist.ln_density(beside) - height) / (beside - x), room)
        });
        let (excess, tilt) = (excess_outside(dist, &[Interval::new(low, high)], level), ln_high - ln_low);
        let (at_low, at_high) = (ln_low.exp(), ln_high.exp());
        let high_step = (excess * rise + at_low * tilt) / (at_high * rise - at_low * fall);
        let low_step = (tilt + fall * high_step) / rise;
        low += low_step.clamp(-0.8 * near_low, near_low);
        high += high_step.clamp(-near_high, 0.8 * near_high);
        if low_step.abs() < 1e-8 * near_low && high_step.abs() < 1e-8 * near_high {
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
        [] => return vec![dist.equal_tailed(level)],
        [only] if only.mode == support.low => {
            return vec![Interval::new(support.low, dist.quantile(Tail::Upper, 1.0 - level))];
        }
        [only] if only.mode == support.high => {
            return vec![Interval::new(dist.quantile(Tail::Lower, 1.0 - level), support.high)];
        }
        [only] => {
            if let Some(interval) = around_one_mode(dist, only, level) {
                return vec![interval];
            }
        }
        _ => {}
    }
    let region = |waterline: f64| humps.iter().map(|hump| hump.above(dist, waterline)).collect::<Vec<_>>();
    let excess = |pieces: &[Interval]| excess_outside(dist, pieces, level);
    let peak = humps.iter().map(|hump| hump.height).fold(-700.0, f64::max).min(750.0);
    let depth = search::bracket(&|depth| -excess(&region(peak - depth)), Interval::new(-1.0, 1500.0));
    let (narrow, wide) = (region(peak - depth.low), region(peak - depth.high));

    // The mass jumps where the waterline crosses a flat stretch. Take the share of it that makes up the level.
    let blended = |share: f64| {
        let blend = |from: f64, to: f64| if from == to { to } else { Interval::new(from, to).at(share) };
        let pairs = narrow.iter().zip(&wide).filter(|(_, wide)| wide.width() > 0.0);
        pairs
            .map(|(narrow, wide)| Interval::new(blend(narrow.low, wide.low), blend(narrow.high, wide.high)))
            .collect::<Vec<_>>()
    };
    let floods = excess(&wide) < -1e-12;
    let share =
        if floods { search::root_within(&|share| -excess(&blended(share)), Interval::UNIT, 1e-13) } else { 1.0 };
    let mut pieces: Vec<Interval> = Vec::new();
    for piece in blended(share).into_iter().filter(|piece| share > 0.0 || piece.width() > 0.0) {
        match pieces.last_mut() {
            Some(last) if last.high >= piece.low => last.high = piece.high,
            _ => pieces.push(piece),
        }
    }
    // All the mass can lie between two neighbouring doubles.
    if pieces.is_empty() { vec![dist.equal_tailed(level)] } else { pieces }
}
