//! Finding the member of a family that fits what someone believes.

use super::{BETA, Family, GAMMA, LOG_NORMAL, Prior, UNIFORM};
use crate::dist::Tail;
use crate::math::{Interval, search};
use crate::text::rule::Travel;
use crate::text::write;

impl Prior {
    /// With about this many digits, and within the limits.
    pub fn rounded(&self, digits: i32) -> Self {
        let Self::Named(family, arguments) = self else { return self.clone() };
        let spread = (family.dist)(arguments).filter(|_| **family != LOG_NORMAL).map_or(1.0, |dist| dist.spread());
        let round = |(argument, &value): (&super::Argument, &f64)| {
            let is_place = argument.rule.travel == Travel::Place && spread > 0.0 && !family.is_joint();
            let step = spread * 3.0 / 10_f64.powi(digits - 1);
            argument.rule.allowed.clamp(if is_place {
                write::round_to(value, step)
            } else {
                write::round_significant(value, digits)
            })
        };
        Self::Named(family, family.arguments.iter().zip(arguments).map(round).collect())
    }

    /// The nearest member to this mean and sd, in round numbers.
    pub fn near(family: &'static Family, mean: f64, sd: f64) -> Self {
        let sd = if sd > 0.0 { sd } else { (0.1 * mean.abs()).max(0.05) };
        let (mean, sd) = if *family == BETA {
            let mean = mean.clamp(1e-9, 1.0 - 1e-9);
            (mean, sd.min((mean * (1.0 - mean) / 1.5).sqrt()))
        } else if *family == GAMMA || *family == LOG_NORMAL {
            (mean.max(0.1 * sd), sd)
        } else {
            (mean, sd)
        };
        Self::Named(family, (family.matching)(mean, sd)).rounded(3)
    }

    /// The member with this mean whose density there is `height`, for dragging.
    pub fn through(&self, mean: f64, height: f64) -> Option<Self> {
        let family = self.family()?;
        let member = |sd: f64| {
            let mut arguments = (family.matching)(mean, sd);
            // A t keeps its degrees of freedom.
            if arguments.len() == 3 {
                arguments[0] = self.arguments()[0];
            }
            arguments
        };
        let widest = if *family == BETA {
            (mean * (1.0 - mean) / 1.2).sqrt()
        } else if *family == GAMMA || *family == LOG_NORMAL {
            3.0 * mean
        } else {
            1e15
        };
        let excess = |sd| height.ln() - (family.dist)(&member(sd)).map_or(0.0, |dist| dist.ln_density(mean));
        let sd = search::root_within(
            &excess,
            Interval::new((0.05 / height).min(widest / 2.0), (1.0 / height).min(widest)),
            1e-5,
        );
        Self::Named(family, member(sd)).rounded(3).checked().ok()
    }

    /// The member of the same family that leaves each probability below its value, given as (p, value).
    pub fn with_quantiles(&self, [(p1, x1), (p2, x2)]: [(f64, f64); 2]) -> Result<Self, String> {
        let family = self
            .family()
            .filter(|family| family.arguments.len() >= 2)
            .ok_or("This family has no two quantiles to set.")?;
        if (x2 - x1) * (p2 - p1) <= 0.0 {
            return Err("The higher percentile must have the higher value.".into());
        }
        let support = (family.dist)(self.arguments())
            .filter(|_| *family != UNIFORM)
            .map_or(Interval::REAL, |dist| dist.support());
        if x1.min(x2) <= support.low || x1.max(x2) >= support.high {
            return Err(format!("Both values must lie inside {}.", write::interval(support)));
        }
        let below = |arguments: &[f64], x: f64| (family.dist)(arguments).map_or(0.0, |dist| dist.tail(Tail::Lower, x));
        let mut arguments = self.arguments().to_vec();
        if *family == BETA || *family == GAMMA {
            // For each first argument, the second fits one quantile. A larger first then narrows the gap to the other.
            let solve = |f: &dyn Fn(f64) -> f64, logs| search::root_within(&|ln| f(ln.exp()), logs, 1e-12).exp();
            let second = |first: f64| solve(&|second| below(&[first, second], x1) - p1, Interval::new(-36.0, 36.0));
            let first = solve(
                &|first| (below(&[first, second(first)], x2) - p2) * (p2 - p1).signum(),
                Interval::new(-8.0, 24.0),
            );
            arguments = vec![first, second(first)];
        } else {
            // The rest are a standard member, moved and stretched.
            let last = arguments.len() - 1;
            arguments[last - 1..].copy_from_slice(&[0.0, 1.0]);
            let line = |x: f64| if *family == LOG_NORMAL { x.ln() } else { x };
            let [z1, z2] =
                [p1, p2].map(|p| (family.dist)(&arguments).map_or(0.0, |dist| line(dist.quantile(Tail::Lower, p))));
            let scale = (line(x2) - line(x1)) / (z2 - z1);
            let location = line(x1) - scale * z1;
            arguments[last - 1..]
                .copy_from_slice(&[location, if *family == UNIFORM { location + scale } else { scale }]);
        }
        Ok(Self::Named(family, arguments).checked()?.rounded(6))
    }
}
