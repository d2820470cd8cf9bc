//! The parameters block, on a scale that Stan's sampler can work in.
//!
//! Stan starts each parameter between −2 and 2, and does not adapt to correlations. A slope on incomes, or on x and x²,
//! defeats that. So each parameter gets an `offset` and a `multiplier` from the page's draws: their regression on the
//! parameters declared before it, and the sd that is left. This changes the sampler's coordinates, and not the model.

use super::Writer;
use super::blocks::{Numbers, bounds, declared};
use crate::math::{Interval, mean};
use crate::text::write;

/// A regression that leaves more of the sd than this is not worth writing out.
const WORTH_REGRESSING: f64 = 0.5;
/// Stan's own transform of a bounded parameter does well enough within these.
const EASY_CENTRES: Interval = Interval { low: -5.0, high: 5.0 };
const LEAST_EASY_SD: f64 = 0.003;

pub struct Parameter {
    /// In the model's text, and what the program adds to that.
    pub name: String,
    pub suffix: &'static str,
    /// `None` for one number.
    pub length: Option<usize>,
    pub range: Interval,
    /// For each element. There are none where the parameter is on a good scale already.
    pub draws: Vec<Vec<f64>>,
}

/// An unbounded number that has been declared, and that later offsets may follow.
struct Predictor {
    name: String,
    centre: f64,
    sd: f64,
    /// What the earlier predictors leave unexplained of its draws.
    residuals: Vec<f64>,
    /// On each of the earlier predictors.
    slopes: Vec<f64>,
}

struct Regression {
    centre: f64,
    sd: f64,
    slopes: Vec<f64>,
    residuals: Vec<f64>,
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn root_mean_square(values: &[f64]) -> f64 {
    (dot(values, values) / values.len() as f64).sqrt()
}

/// Least squares by Gram and Schmidt's method: the residuals of the predictors are at right angles to each other.
fn regression(draws: &[f64], predictors: &[Predictor]) -> Regression {
    let centre = mean(draws);
    let mut residuals: Vec<f64> = draws.iter().map(|draw| draw - centre).collect();
    let sd = root_mean_square(&residuals);
    let mut slopes = vec![0.0; predictors.len()];
    for (place, predictor) in predictors.iter().enumerate() {
        let share = dot(&residuals, &predictor.residuals) / dot(&predictor.residuals, &predictor.residuals);
        for (residual, other) in residuals.iter_mut().zip(&predictor.residuals) {
            *residual -= share * other;
        }
        slopes[place] += share;
        for (slope, earlier) in slopes.iter_mut().zip(&predictor.slopes) {
            *slope -= share * earlier;
        }
    }
    Regression { centre, sd, slopes, residuals }
}

/// A bounded value on the whole line, by a log or a logit.
pub fn freed(range: Interval, value: f64) -> f64 {
    let above = if range.low.is_finite() { (value - range.low).ln() } else { 0.0 };
    let below = if range.high.is_finite() { (range.high - value).ln() } else { 0.0 };
    if range == Interval::REAL { value } else { above - below }
}

impl Writer<'_> {
    /// The single numbers come first, so that the offsets of vectors can follow them.
    pub(super) fn declare(&mut self, mut parameters: Vec<Parameter>) {
        parameters.sort_by_key(|parameter| parameter.length.is_some());
        let mut predictors = Vec::new();
        for parameter in &parameters {
            self.declare_one(parameter, &mut predictors);
        }
        if self.blocks.parameters.iter().any(|line| line.contains("<offset=")) {
            let reason =
                "// Offsets and multipliers help the sampler to start and to mix. They do not change the model.";
            self.blocks.parameters.insert(0, reason.into());
        }
    }

    fn declare_one(&mut self, parameter: &Parameter, predictors: &mut Vec<Predictor>) {
        let Parameter { length, range, .. } = *parameter;
        let own = self.names.further(&parameter.name, parameter.suffix);
        let regress = |draws: &Vec<f64>| {
            let free: Vec<f64> = draws.iter().map(|&draw| freed(range, draw)).collect();
            regression(&free, predictors)
        };
        let mut elements: Vec<Regression> = parameter.draws.iter().map(regress).collect();
        let has_spread = |element: &Regression| root_mean_square(&element.residuals).is_normal();
        let is_easy = |element: &Regression| {
            EASY_CENTRES.contains(element.centre) && root_mean_square(&element.residuals) > LEAST_EASY_SD
        };
        let is_bounded = range != Interval::REAL;
        if elements.is_empty() || !elements.iter().all(has_spread) || (is_bounded && elements.iter().all(is_easy)) {
            self.blocks.parameters.push(declared(length, &bounds(range), &own) + ";");
            return;
        }
        let scale = self.offset_and_multiplier(&own, &elements, predictors);
        // Stan allows a parameter either bounds or a scale.
        let sampled = if is_bounded { self.bounded_by_hand(parameter, &own) } else { own };
        self.blocks.parameters.push(declared(length, &scale, &sampled) + ";");
        if length.is_none() {
            let Regression { centre, sd, slopes, residuals } = elements.remove(0);
            predictors.push(Predictor { name: sampled, centre, sd, residuals, slopes });
        }
    }

    /// Each number has just the digits that keep the offset well within one multiplier of its aim.
    fn offset_and_multiplier(&mut self, own: &str, elements: &[Regression], predictors: &[Predictor]) -> String {
        let left: Vec<f64> = elements.iter().map(|element| root_mean_square(&element.residuals)).collect();
        let follows = elements.iter().zip(&left).any(|(element, &left)| left < WORTH_REGRESSING * element.sd);
        let sds: Vec<f64> = if follows { left } else { elements.iter().map(|element| element.sd).collect() };
        let mut centres: Vec<f64> = elements.iter().map(|element| element.centre).collect();
        let mut terms = String::new();
        for (place, predictor) in predictors.iter().enumerate().take(if follows { predictors.len() } else { 0 }) {
            let rounded =
                |(element, sd): (&Regression, &f64)| write::round_to(element.slopes[place], 0.1 * sd / predictor.sd);
            let slopes: Vec<f64> = elements.iter().zip(&sds).map(rounded).collect();
            for (centre, slope) in centres.iter_mut().zip(&slopes) {
                *centre -= slope * predictor.centre;
            }
            if slopes.iter().any(|&slope| slope != 0.0) {
                let slope = self.numbers_of(own, &format!("_by_{}", predictor.name), &slopes);
                terms += &format!(" + {slope} * {}", predictor.name).replace("+ -", "- ");
            }
        }
        let centres: Vec<f64> = centres.iter().zip(&sds).map(|(&at, sd)| write::round_to(at, 0.1 * sd)).collect();
        let sds: Vec<f64> = sds.iter().map(|&sd| write::round_significant(sd, 2)).collect();
        let offset = self.numbers_of(own, "_offset", &centres);
        let multiplier = self.numbers_of(own, "_multiplier", &sds);
        format!("<offset={offset}{terms}, multiplier={multiplier}>")
    }

    /// One number stands in the program, and several in the data.
    fn numbers_of(&mut self, own: &str, suffix: &str, values: &[f64]) -> String {
        match values {
            [value] => format!("{value:?}"),
            _ => self.blocks.list(self.names.further(own, suffix), values, Numbers::Real),
        }
    }

    /// Defines a parameter by the inverse of `freed`, with its Jacobian. Gives the name of the number that is sampled.
    fn bounded_by_hand(&mut self, parameter: &Parameter, own: &str) -> String {
        let free = self.names.further(own, "_free");
        let Interval { low, high } = parameter.range;
        let (value, ln_jacobian) = if parameter.range.is_finite() {
            let value = format!("{low:?} + {:?} * inv_logit({free})", high - low);
            (value, format!("log_inv_logit({free}) + log1m_inv_logit({free})"))
        } else if high.is_finite() {
            (format!("{high:?} - exp(-{free})"), format!("-{free}"))
        } else if low == 0.0 {
            (format!("exp({free})"), free.clone())
        } else {
            (format!("{low:?} + exp({free})"), free.clone())
        };
        self.blocks.transformed.insert(0, format!("{} = {value};", declared(parameter.length, "", own)));
        self.blocks.model.push(format!("target += {ln_jacobian}; // The Jacobian of {own}."));
        free
    }
}
