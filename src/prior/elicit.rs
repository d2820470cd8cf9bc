//! Members of a family in round numbers: near a mean and sd, or through a dragged point.

use super::{Argument, BETA, EXPONENTIAL, Family, GAMMA, LOG_NORMAL, NORMAL, Prior};
use crate::math::{Interval, search};
use crate::text::rule::{Rule, Travel};
use crate::text::write;

impl Prior {
    /// With about this many digits, and within the limits.
    pub fn rounded(&self, digits: i32) -> Self {
        let Self::Named(family, arguments) = self else { return self.clone() };
        // A location is rounded against the spread. A lognormal's is on the scale of logs.
        let spread = match (family.dist)(arguments) {
            Some(dist) if **family != LOG_NORMAL => dist.spread(),
            _ => 1.0,
        };
        let step = spread * 3.0 / 10_f64.powi(digits - 1);
        let round = |(argument, &value): (&Argument, &f64)| {
            if value == 0.0 && argument.rule.or_zero {
                return 0.0;
            }
            let is_location = argument.rule.travel == Travel::Place && spread > 0.0 && !family.is_joint();
            let rounded =
                if is_location { write::round_to(value, step) } else { write::round_significant(value, digits) };
            argument.rule.allowed.clamp(rounded)
        };
        Self::Named(family, family.arguments.iter().zip(arguments).map(round).collect())
    }

    /// A normal prior about this wide around `centre`, in the roundest numbers that say so.
    pub fn weak_normal(centre: f64, sd: f64) -> Self {
        let sd = Rule::SCALE.allowed.clamp(write::round_significant(sd, 1));
        Self::named(&NORMAL, &[Rule::PLACE.allowed.clamp(write::round_to(centre, sd / 5.0)), sd])
    }

    /// The nearest member to this mean and sd, in round numbers.
    pub fn near(family: &'static Family, mut mean: f64, sd: f64) -> Self {
        let mut sd = if sd > 0.0 { sd } else { (0.1 * mean.abs()).max(0.05) };
        if *family == BETA {
            mean = mean.clamp(1e-9, 1.0 - 1e-9);
            // The variance is mean (1 − mean) / (α + β + 1), so this keeps α + β at 0.5 or more.
            sd = sd.min((mean * (1.0 - mean) / 1.5).sqrt());
        } else if [&GAMMA, &LOG_NORMAL, &EXPONENTIAL].contains(&family) {
            mean = mean.max(0.1 * sd);
        }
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
            // That of α + β = 0.2.
            (mean * (1.0 - mean) / 1.2).sqrt()
        } else if *family == GAMMA || *family == LOG_NORMAL {
            3.0 * mean
        } else {
            1e15
        };
        let excess = |sd| height.ln() - (family.dist)(&member(sd)).map_or(0.0, |dist| dist.ln_density(mean));
        let sds = Interval::new((0.05 / height).min(widest / 2.0), (1.0 / height).min(widest));
        let sd = search::root_within(&excess, sds, 1e-5);
        let prior = Self::Named(family, member(sd)).rounded(3).checked().ok()?;
        if prior.is_improper_limit() { None } else { Some(prior) }
    }
}
