//! The member of a family that has two stated quantiles, or a stated mean and sd, once it is cut to a range.

use super::{BETA, CAUCHY, Family, GAMMA, LOG_NORMAL, Prior, STUDENT, UNIFORM};
use crate::dist::{DistRef, Tail};
use crate::math::{Interval, search};
use crate::text::rule::Travel;
use crate::text::write;

/// How far a member is from each of the two conditions, in units of about its own spread.
type Miss<'a> = &'a dyn Fn(&Prior) -> Option<[f64; 2]>;

/// Where the search starts from, in the coordinates of `Prior::moved`. A cut t can have several solutions.
const STARTS: [[f64; 2]; 8] =
    [[0.0, 0.0], [-1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [-1.0, -1.5], [1.0, -1.5], [-2.5, 0.5], [2.5, 0.5]];

impl Prior {
    /// The member of the same family that, cut to `range`, leaves each probability below its value, given as
    /// (p, value). A t keeps its degrees of freedom.
    pub fn fitted_to_quantiles(&self, range: Interval, mut quantiles: [(f64, f64); 2]) -> Result<Self, String> {
        let (family, support) = self.adjustable(range)?;
        quantiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(p1, x1), (p2, x2)] = quantiles;
        if !(0.0 < p1 && p1 < p2 && p2 < 1.0) {
            return Err("Give two different percentiles, above 0% and below 100%.".into());
        } else if x1 >= x2 {
            return Err("The higher percentile must have the higher value.".into());
        } else if !(support.low < x1 && x2 < support.high) {
            return Err(format!("Both values must lie inside {}.", write::interval(support)));
        }
        let miss = |member: &Self| {
            let dist = member.uncut()?;
            let ln_mass = |low, high| dist.probability(Interval::new(low, high)).ln_inside;
            Some(quantiles.map(|(p, x)| ln_mass(support.low, x) - ln_mass(x, support.high) - (p / (1.0 - p)).ln()))
        };
        let start = self.with_last_two(self.uncut_by_quantiles(family, quantiles));
        start.refined(&miss).ok_or_else(|| impossible(family, support, "both of these quantiles"))
    }

    /// The member of the same family that, cut to `range`, has this mean and sd. A t keeps its degrees of freedom.
    pub fn fitted_to_moments(&self, range: Interval, mean: f64, sd: f64) -> Result<Self, String> {
        let (family, support) = self.adjustable(range)?;
        let df = self.of(&STUDENT).map(|[df, _, _]| df).or((*family == CAUCHY).then_some(1.0));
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
            None => [0, 1].map(|index| (family.matching)(mean, sd)[index]),
        };
        let miss = |member: &Self| {
            let dist = member.dist(range).ok()??;
            Some([(dist.mean()? - mean) / sd, (dist.sd()? / sd).ln()])
        };
        self.with_last_two(start).refined(&miss).ok_or_else(|| impossible(family, support, "this mean and sd"))
    }

    /// The family, if it has two arguments to fit, and the part of `range` that its members can cover.
    fn adjustable(&self, range: Interval) -> Result<(&'static Family, Interval), String> {
        let family = self
            .family()
            .filter(|family| self.arguments().len() >= 2 && !family.is_joint())
            .ok_or("This kind of prior cannot be set by two numbers. Choose another family.")?;
        let support = match family {
            _ if *family == BETA => Interval::UNIT,
            _ if *family == GAMMA || *family == LOG_NORMAL => Interval::POSITIVE,
            _ => Interval::REAL,
        };
        Ok((family, support.within(range)))
    }

    fn uncut(&self) -> Option<DistRef> {
        (self.family()?.dist)(self.arguments())
    }

    fn with_last_two(&self, pair: [f64; 2]) -> Self {
        let Self::Named(family, arguments) = self else { return self.clone() };
        Self::Named(family, [&arguments[..arguments.len() - 2], &pair].concat())
    }

    /// The last two arguments of the uncut member with these ascending quantiles.
    fn uncut_by_quantiles(&self, family: &Family, [(p1, x1), (p2, x2)]: [(f64, f64); 2]) -> [f64; 2] {
        let below = |pair, x| self.with_last_two(pair).uncut().map_or(0.0, |dist| dist.tail(Tail::Lower, x));
        let quantile = |pair, p| self.with_last_two(pair).uncut().map_or(0.0, |dist| dist.quantile(Tail::Lower, p));
        let solve = |f: &dyn Fn(f64) -> f64, logs| search::root_within(&|ln| f(ln.exp()), logs, 1e-12).exp();
        if *family == BETA || *family == GAMMA {
            // For each first argument, the second fits the lower quantile. A larger first then lowers the upper one.
            let second = |first: f64| match *family == GAMMA {
                true => quantile([first, 1.0], p1) / x1,
                false => solve(&|second| below([first, second], x1) - p1, Interval::new(-36.0, 36.0)),
            };
            // A shape so small that its quantile underflows is too small.
            let excess =
                |first| Some(second(first)).filter(|&it| it > 1e-200).map_or(-1.0, |it| below([first, it], x2) - p2);
            let first = solve(&excess, Interval::new(-8.0, 24.0));
            return [first, second(first)];
        }
        // The rest are location + scale × a standard member, the lognormal in logs.
        let line = |x: f64| if *family == LOG_NORMAL { x.ln() } else { x };
        let [z1, z2] = [p1, p2].map(|p| line(quantile([0.0, 1.0], p)));
        let scale = (line(x2) - line(x1)) / (z2 - z1);
        let location = line(x1) - scale * z1;
        [location, if *family == UNIFORM { location + scale } else { scale }]
    }

    /// With a location moved by scale × sinh u or a shape multiplied by eᵘ, and the last argument multiplied by eᵛ.
    fn moved(&self, [u, v]: [f64; 2]) -> Option<Self> {
        let (&[first, second], [argument, _]) =
            (self.arguments().last_chunk()?, self.family()?.arguments.last_chunk()?);
        let first = if argument.rule.travel == Travel::Place { first + second * u.sinh() } else { first * u.exp() };
        Some(self.with_last_two([first, second * v.exp()]))
    }

    /// The member near this one that meets both conditions, with no more digits than that needs.
    fn refined(&self, miss: Miss) -> Option<Self> {
        let miss = |member: &Self| {
            miss(&member.clone().checked().ok()?).filter(|values| values.iter().all(|value| value.is_finite()))
        };
        let is_within = |member: &Self, limit: f64| miss(member).is_some_and(|[a, b]| a.hypot(b) < limit);
        let found = if is_within(self, 1e-7) {
            self.clone()
        } else if self.family() == Some(&UNIFORM) {
            // A cut uniform is another uniform, so no other member can do better.
            Some(self.clone()).filter(|it| is_within(it, 1e-4))?
        } else {
            let solve = |&start| search::root_of_pair(&|at| miss(&self.moved(at)?), start, 1e-5);
            self.moved(STARTS.iter().find_map(solve)?)?
        };
        Some(
            [6, 7, 8, 10, 12]
                .into_iter()
                .map(|digits| found.rounded(digits))
                .find(|it| is_within(it, 1e-4))
                .unwrap_or(found),
        )
    }
}

fn impossible(family: &Family, support: Interval, what: &str) -> String {
    let place = if support == Interval::REAL { String::new() } else { format!(" on {}", write::interval(support)) };
    format!("No {} prior{place} within the limits has {what}. Try other values, or another family.", family.label)
}
