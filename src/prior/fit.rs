//! The member of a family that has two stated quantiles, or a stated mean and sd, once it is cut to a range.

use super::{BETA, CAUCHY, Family, GAMMA, LOG_NORMAL, Prior, STUDENT, UNIFORM};
use crate::dist::Tail;
use crate::math::{Interval, search};
use crate::text::rule::Travel;
use crate::text::write;

/// How far a member is from each of the two conditions, in units of about its own spread.
type Miss<'a> = &'a dyn Fn(&Prior) -> Option<[f64; 2]>;

/// Where the search starts from, in the coordinates of `Prior::moved`. A cut t can have several solutions.
const STARTS: [[f64; 2]; 8] =
    [[0.0, 0.0], [-1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [-1.0, -1.5], [1.0, -1.5], [-2.5, 0.5], [2.5, 0.5]];

/// A member that misses by less than this needs no search.
const EXACT: f64 = 1e-7;
/// The most that a fitted member may miss by, once it is rounded.
const CLOSE_ENOUGH: f64 = 1e-4;

/// The probability `p` lies below `x`.
#[derive(Clone, Copy)]
struct Quantile {
    p: f64,
    x: f64,
}

impl Prior {
    /// The member of the same family that, cut to `range`, leaves each probability below its value, given as
    /// (p, value). A t keeps its degrees of freedom.
    pub fn fitted_to_quantiles(&self, range: Interval, mut quantiles: [(f64, f64); 2]) -> Result<Self, String> {
        let (family, support) = self.adjustable(range)?;
        quantiles.sort_by(|(p, _), (other_p, _)| p.total_cmp(other_p));
        let [lower, upper] = quantiles.map(|(p, x)| Quantile { p, x });
        if !(0.0 < lower.p && lower.p < upper.p && upper.p < 1.0) {
            return Err("Give two different percentiles, above 0% and below 100%.".into());
        } else if lower.x >= upper.x {
            return Err("The higher percentile must have the higher value.".into());
        } else if !(support.low < lower.x && upper.x < support.high) {
            return Err(format!("Both values must lie inside {}.", write::interval(support)));
        }
        let miss = |member: &Self| {
            let dist = member.uncut()?;
            let ln_mass = |low, high| dist.probability(Interval::new(low, high)).ln_inside;
            let log_odds_below = |x| ln_mass(support.low, x) - ln_mass(x, support.high);
            Some([lower, upper].map(|Quantile { p, x }| log_odds_below(x) - (p / (1.0 - p)).ln()))
        };
        let start = if *family == BETA || *family == GAMMA {
            self.shapes_by_quantiles(family, lower, upper)
        } else {
            self.location_and_scale_by_quantiles(family, lower, upper)
        };
        self.with_last_two(start).refined(&miss).ok_or_else(|| impossible(family, support, "both of these quantiles"))
    }

    /// The member of the same family that, cut to `range`, has this mean and sd. A t keeps its degrees of freedom.
    pub fn fitted_to_moments(&self, range: Interval, mean: f64, sd: f64) -> Result<Self, String> {
        let (family, support) = self.adjustable(range)?;
        let df = if *family == CAUCHY { Some(1.0) } else { self.of(&STUDENT).map(|[df, _, _]| df) };
        // The Bhatia–Davis inequality: variance ≤ (mean − low)(high − mean).
        let widest = ((mean - support.low) * (support.high - mean)).sqrt();
        if !support.is_finite() && df.is_some_and(|df| df <= 2.0) {
            return Err("This prior’s tails are too heavy for it to have an sd. Set it by quantiles.".into());
        } else if !(support.low < mean && mean < support.high) {
            return Err(format!("The mean must lie inside {}.", write::interval(support)));
        } else if sd.is_nan() || sd <= 0.0 {
            return Err("The sd must be above 0.".into());
        } else if sd >= widest {
            return Err(format!("With this mean, the sd must be below {}.", write::brief(widest, 3)));
        }
        let start = match df {
            Some(df) if df > 2.0 => [mean, sd * (1.0 - 2.0 / df).sqrt()],
            Some(_) => [mean, sd / 2.0],
            None => {
                let arguments = (family.matching)(mean, sd);
                [arguments[0], arguments[1]]
            }
        };
        let miss = |member: &Self| {
            let dist = member.dist(range).ok()??;
            Some([(dist.mean()? - mean) / sd, (dist.sd()? / sd).ln()])
        };
        self.with_last_two(start).refined(&miss).ok_or_else(|| impossible(family, support, "this mean and sd"))
    }

    /// The family, if it has two arguments to fit, and the part of `range` that its members can cover.
    fn adjustable(&self, range: Interval) -> Result<(&'static Family, Interval), String> {
        let family = match self.family() {
            Some(family) if self.arguments().len() >= 2 && !family.is_joint() => family,
            _ => return Err("This kind of prior cannot be set by two numbers. Choose another family.".into()),
        };
        let support = if *family == BETA {
            Interval::UNIT
        } else if *family == GAMMA || *family == LOG_NORMAL {
            Interval::POSITIVE
        } else {
            Interval::REAL
        };
        Ok((family, support.within(range)))
    }

    fn with_last_two(&self, pair: [f64; 2]) -> Self {
        let Self::Named(family, arguments) = self else { return self.clone() };
        Self::Named(family, [&arguments[..arguments.len() - 2], &pair].concat())
    }

    /// A quantile of the uncut member with these last two arguments.
    fn quantile_with(&self, pair: [f64; 2], p: f64) -> f64 {
        self.with_last_two(pair).uncut().map_or(0.0, |dist| dist.quantile(Tail::Lower, p))
    }

    /// The arguments of the uncut beta or gamma with these quantiles. For each first argument, the second fits the
    /// lower quantile. A larger first then lowers the upper one.
    fn shapes_by_quantiles(&self, family: &Family, lower: Quantile, upper: Quantile) -> [f64; 2] {
        let below = |pair, x| self.with_last_two(pair).uncut().map_or(0.0, |dist| dist.tail(Tail::Lower, x));
        let second_for = |first: f64| {
            if *family == GAMMA {
                self.quantile_with([first, 1.0], lower.p) / lower.x
            } else {
                positive_root(&|second| below([first, second], lower.x) - lower.p, Interval::new(-36.0, 36.0))
            }
        };
        let excess = |first: f64| {
            let second = second_for(first);
            // A shape so small that its quantile underflows is too small.
            if second > 1e-200 { below([first, second], upper.x) - upper.p } else { -1.0 }
        };
        let first = positive_root(&excess, Interval::new(-8.0, 24.0));
        [first, second_for(first)]
    }

    /// The last two arguments of the uncut member with these quantiles, in a family whose members are
    /// location + scale × a standard one. The lognormal is such a family in logs.
    fn location_and_scale_by_quantiles(&self, family: &Family, lower: Quantile, upper: Quantile) -> [f64; 2] {
        let transformed = |x: f64| if *family == LOG_NORMAL { x.ln() } else { x };
        let [lower_z, upper_z] = [lower.p, upper.p].map(|p| transformed(self.quantile_with([0.0, 1.0], p)));
        let scale = (transformed(upper.x) - transformed(lower.x)) / (upper_z - lower_z);
        let location = transformed(lower.x) - scale * lower_z;
        [location, if *family == UNIFORM { location + scale } else { scale }]
    }

    /// With a location moved by scale × sinh u or a shape multiplied by eᵘ, and the last argument multiplied by eᵛ.
    fn moved(&self, [u, v]: [f64; 2]) -> Option<Self> {
        let &[first, second] = self.arguments().last_chunk()?;
        let [first_argument, _] = self.family()?.arguments.last_chunk()?;
        let is_location = first_argument.rule.travel == Travel::Place;
        let first = if is_location { first + second * u.sinh() } else { first * u.exp() };
        Some(self.with_last_two([first, second * v.exp()]))
    }

    /// The member near this one that meets both conditions, with no more digits than that needs.
    fn refined(&self, miss: Miss) -> Option<Self> {
        let finite_miss = |member: &Self| {
            let misses = miss(&member.clone().checked().ok()?)?;
            if misses.into_iter().all(f64::is_finite) { Some(misses) } else { None }
        };
        let is_within = |member: &Self, limit: f64| finite_miss(member).is_some_and(|[a, b]| a.hypot(b) < limit);
        let found = if is_within(self, EXACT) {
            self.clone()
        } else if self.family() == Some(&UNIFORM) {
            // A cut uniform is another uniform, so no other member can do better.
            if !is_within(self, CLOSE_ENOUGH) {
                return None;
            }
            self.clone()
        } else {
            let solve = |&start| search::root_of_pair(&|at| finite_miss(&self.moved(at)?), start, 1e-5);
            self.moved(STARTS.iter().find_map(solve)?)?
        };
        for digits in [6, 7, 8, 10, 12] {
            let rounded = found.rounded(digits);
            if is_within(&rounded, CLOSE_ENOUGH) {
                return Some(rounded);
            }
        }
        Some(found)
    }
}

/// The root of an increasing `f`, sought among the numbers whose logs lie in `logs`.
fn positive_root(f: &dyn Fn(f64) -> f64, logs: Interval) -> f64 {
    search::root_within(&|ln| f(ln.exp()), logs, 1e-12).exp()
}

fn impossible(family: &Family, support: Interval, what: &str) -> String {
    let place = if support == Interval::REAL { String::new() } else { format!(" on {}", write::interval(support)) };
    format!("No {} prior{place} within the limits has {what}. Try other values, or another family.", family.label)
}
