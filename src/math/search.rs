//! Bounded searches for a root or a minimum.

use super::Interval;

/// The place of `x` among all doubles, in numerical order.
fn rank(x: f64) -> i64 {
    let magnitude = x.abs().to_bits() as i64;
    if x < 0.0 { -magnitude } else { magnitude }
}

fn of_rank(rank: i64) -> f64 {
    f64::from_bits(rank.unsigned_abs()).copysign(rank as f64)
}

/// Neighbouring doubles between which the increasing `f` passes from below zero to zero or above.
/// Where it does not within `range`, the nearer end, twice.
///
/// False position with the Illinois rule gives speed. Every third step must have halved the number
/// of doubles left, or it halves them itself, so 3 × 64 steps suffice at any scale.
pub fn bracket(f: &dyn Fn(f64) -> f64, range: Interval) -> Interval {
    narrow(f, range, 0.0)
}

/// As `root`, but content with any x at which |f| is below `tolerance`.
pub fn root_within(f: &dyn Fn(f64) -> f64, range: Interval, tolerance: f64) -> f64 {
    narrow(f, range, tolerance).high
}

fn narrow(f: &dyn Fn(f64) -> f64, range: Interval, tolerance: f64) -> Interval {
    let Interval { mut low, mut high } = range.within(Interval::new(f64::MIN, f64::MAX));
    let mut f_low = f(low);
    let mut f_high = f(high);
    if f_low >= 0.0 {
        return Interval::new(low, low);
    }
    if f_high < 0.0 {
        return Interval::new(high, high);
    }
    let mut last_moved_low = None;
    let mut doubles_before = u64::MAX;
    for step in 1..=200 {
        let first = rank(low);
        let last = rank(high);
        let doubles = last.abs_diff(first);
        if doubles <= 1 {
            break;
        }
        let secant = low + (high - low) * (f_low / (f_low - f_high));
        let is_third_step = step % 3 == 0;
        let stalled = is_third_step && doubles > doubles_before / 2;
        if is_third_step {
            doubles_before = doubles;
        }
        let x = of_rank(if stalled || !secant.is_finite() || !(f_high - f_low).is_finite() {
            first.midpoint(last)
        } else {
            rank(secant).clamp(first + 1, last - 1)
        });
        let value = f(x);
        if value.abs() < tolerance {
            return Interval::new(x, x);
        }
        let moves_low = value < 0.0;
        let damping = if last_moved_low == Some(moves_low) { 0.5 } else { 1.0 };
        if moves_low {
            low = x;
            f_low = value;
            f_high *= damping;
        } else {
            high = x;
            f_high = value;
            f_low *= damping;
        }
        last_moved_low = Some(moves_low);
    }
    Interval::new(low, high)
}

/// The least x in `range` at which the increasing `f` is zero or above.
pub fn root(f: &dyn Fn(f64) -> f64, range: Interval) -> f64 {
    bracket(f, range).high
}

/// The least whole number in `range` that passes a test which stays true once it is true.
pub fn first_whole(passes: &dyn Fn(f64) -> bool, range: Interval) -> f64 {
    // Doubling first keeps the test away from absurd arguments when the range has no end.
    let mut failing = range.low - 1.0;
    let mut reach = 1.0;
    for _ in 0..1000 {
        if failing + reach >= range.high || passes(failing + reach) {
            break;
        }
        failing += reach;
        reach *= 2.0;
    }
    let mut passing = (failing + reach).min(range.high);
    for _ in 0..64 {
        let middle = ((failing + passing) / 2.0).floor();
        if middle <= failing || middle >= passing {
            break;
        }
        if passes(middle) { passing = middle } else { failing = middle }
    }
    passing
}

/// Golden-section search for the lowest point of an `f` that has one dip in `range`.
pub fn minimum(f: &dyn Fn(f64) -> f64, range: Interval) -> f64 {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    let Interval { mut low, mut high } = range;
    let mut best = range.at(GOLDEN);
    let mut lowest = f(best);
    for _ in 0..64 {
        let far = if best - low > high - best { low } else { high };
        let trial = best + GOLDEN * (far - best);
        let value = f(trial);
        let loser = if value < lowest {
            lowest = value;
            std::mem::replace(&mut best, trial)
        } else {
            trial
        };
        if loser < best { low = loser } else { high = loser }
    }
    [range.low, range.high].into_iter().find(|&end| f(end) <= lowest).unwrap_or(best)
}

/// Values place a smooth minimum to only half their digits. A step of Newton's method on the slope finds most of the
/// rest. At a kink, or where the slope is lost in rounding, `x` stays. `f` must be a log, so that 1 is a large change.
pub fn polished_minimum(f: &dyn Fn(f64) -> f64, x: f64, range: Interval) -> f64 {
    let lowest = f(x);
    let probe = range.width() / 4.0;
    // A five-hundredth of an sd balances rounding against the error of the differences.
    let step = probe * (4e-6 / (f(x - probe) + f(x + probe) - 2.0 * lowest)).sqrt();
    if !step.is_normal() {
        return x;
    }
    let [a, b, c, d] = [-2.0, -1.0, 1.0, 2.0].map(|steps| f(x + steps * step) - lowest);
    let slope = (a - d + 8.0 * (c - b)) / 12.0;
    let rounding = 1e-14 * lowest.abs().max(1.0);
    let moved = x - step * slope / (b + c);
    // A minimum that is exactly at x has a slope of this size, from the rounding of the places beside it.
    let least = rounding + (b + c) * f64::EPSILON * (x / step).abs();
    // `x` was chosen for its low value, and so has the luckiest rounding. A step off a kink loses far more than this.
    let is_as_low = || f(moved) <= lowest + 100.0 * rounding;
    if slope.abs() > least && range.contains(moved) && is_as_low() { moved } else { x }
}

/// The lowest point of any `f`: the best of the ascending `grid`, refined between its neighbours.
pub fn global_minimum(f: &dyn Fn(f64) -> f64, grid: &[f64]) -> Option<f64> {
    let values = grid.iter().map(|&x| f(x)).enumerate();
    let (index, lowest) = values.filter(|(_, value)| !value.is_nan()).min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    let refined = minimum(f, Interval::new(grid[index.saturating_sub(1)], grid[(index + 1).min(grid.len() - 1)]));
    Some(if f(refined) < lowest { refined } else { grid[index] })
}

/// Where both values of `f` are within `tolerance` of zero, by Newton's method with steps of at most 1, halved until
/// they help. `f` gives `None` outside its domain.
pub fn root_of_pair(f: &dyn Fn([f64; 2]) -> Option<[f64; 2]>, start: [f64; 2], tolerance: f64) -> Option<[f64; 2]> {
    const NUDGE: f64 = 1e-6;
    let size = |[a, b]: [f64; 2]| a.hypot(b);
    let mut at = start;
    let mut miss = f(start)?;
    for _ in 0..50 {
        if size(miss) < 1e-3 * tolerance {
            break;
        }
        let slopes = |moved: [f64; 2]| f(moved).map(|values| [0, 1].map(|row| (values[row] - miss[row]) / NUDGE));
        // The Jacobian is [[a, b], [c, d]].
        let [a, c] = slopes([at[0] + NUDGE, at[1]])?;
        let [b, d] = slopes([at[0], at[1] + NUDGE])?;
        let determinant = a * d - b * c;
        let step = [(b * miss[1] - d * miss[0]) / determinant, (c * miss[0] - a * miss[1]) / determinant];
        let better = (0..8).find_map(|halvings| {
            let trial = [0, 1].map(|index| at[index] + step[index] / size(step).max(1.0) / 2_f64.powi(halvings));
            let trial_miss = f(trial)?;
            (size(trial_miss) < 0.999 * size(miss)).then_some((trial, trial_miss))
        });
        let Some(better) = better else { break };
        (at, miss) = better;
    }
    (size(miss) < tolerance).then_some(at)
}
