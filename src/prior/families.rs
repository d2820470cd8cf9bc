//! The named families of priors.

use super::bracketed;
use crate::dist::{Atom, Beta, DistRef, Mixture, Normal, closed};
use crate::math::Interval;
use crate::text::rule::Rule;
use std::rc::Rc;

#[derive(Debug)]
pub struct Argument {
    pub name: &'static str,
    pub label: &'static str,
    pub rule: Rule,
}

#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    pub label: &'static str,
    pub arguments: &'static [Argument],
    /// On its own support. `None` where it is improper, or is about more than one parameter.
    pub dist: fn(arguments: &[f64]) -> Option<DistRef>,
    /// The density of `@` up to a constant, in the notation of `mathml`, with `#0`, `#1`, … for the arguments.
    pub kernel: &'static str,
    /// The log of the same, as R and Python both read it.
    pub code: &'static str,
    /// The member with this mean and sd, or with about this centre and width.
    pub matching: fn(mean: f64, sd: f64) -> Vec<f64>,
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Family {
    /// "beta(alpha,beta)".
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.arguments.iter().map(|argument| argument.name).collect();
        bracketed(self.name, &names.join(","))
    }

    /// Whether it is a prior on a mean and an sd together.
    pub fn is_joint(&self) -> bool {
        *self == REFERENCE || *self == NORMAL_INVERSE_CHI2
    }
}

pub static FAMILIES: [&Family; 12] = [
    &BETA,
    &NORMAL,
    &GAMMA,
    &EXPONENTIAL,
    &UNIFORM,
    &STUDENT,
    &CAUCHY,
    &LOG_NORMAL,
    &FLAT,
    &POINT,
    &REFERENCE,
    &NORMAL_INVERSE_CHI2,
];

const fn argument(name: &'static str, label: &'static str, rule: Rule) -> Argument {
    Argument { name, label, rule }
}

const LOCATION: Argument = argument("location", "Location", Rule::PLACE);
const SCALE: Argument = argument("scale", "Scale", Rule::SCALE);

pub static BETA: Family = Family {
    name: "beta",
    label: "Beta",
    arguments: &[argument("alpha", "α", Rule::SHAPE.or_zero()), argument("beta", "β", Rule::SHAPE.or_zero())],
    dist: |shapes| if shapes.contains(&0.0) { None } else { Some(Rc::new(Beta::new(shapes[0], shapes[1]))) },
    kernel: "@^{#0 − 1} (1 − @)^{#1 − 1}",
    code: "(#0 - 1) * log(@) + (#1 - 1) * log(1 - @)",
    matching: |mean, sd| {
        let size = mean * (1.0 - mean) / (sd * sd) - 1.0;
        vec![mean * size, (1.0 - mean) * size]
    },
};

pub static NORMAL: Family = Family {
    name: "normal",
    label: "Normal",
    arguments: &[argument("mean", "Prior mean", Rule::PLACE), argument("sd", "Prior sd", Rule::SCALE)],
    dist: |arguments| Some(Rc::new(Normal { mean: arguments[0], sd: arguments[1] })),
    kernel: "exp(−\\frac{(@ − #0)^2}{2 · #1^2})",
    code: "-((@ - #0) / #1)**2 / 2",
    matching: |mean, sd| vec![mean, sd],
};

pub static GAMMA: Family = Family {
    name: "gamma",
    label: "Gamma",
    arguments: &[
        argument("shape", "Shape", Rule::SHAPE.or_zero()),
        argument("rate", "Rate (1 / scale)", Rule::SCALE.or_zero()),
    ],
    dist: |arguments| if arguments.contains(&0.0) { None } else { Some(closed::gamma(arguments[0], arguments[1])) },
    kernel: "@^{#0 − 1} exp(−#1 @)",
    code: "(#0 - 1) * log(@) - #1 * @",
    matching: |mean, sd| vec![(mean / sd).powi(2), mean / (sd * sd)],
};

pub static EXPONENTIAL: Family = Family {
    name: "exponential",
    label: "Exponential",
    arguments: &[argument("rate", "Rate (1 / mean)", Rule::SCALE)],
    dist: |arguments| Some(closed::gamma(1.0, arguments[0])),
    kernel: "exp(−#0 @)",
    code: "-#0 * @",
    matching: |mean, _| vec![1.0 / mean],
};

pub static UNIFORM: Family = Family {
    name: "uniform",
    label: "Uniform",
    arguments: &[argument("low", "From", Rule::PLACE), argument("high", "To", Rule::PLACE)],
    dist: |arguments| Some(closed::uniform(Interval::new(arguments[0], arguments[1]))),
    kernel: "1_{[#0, #1]}",
    code: "0 * @",
    matching: |mean, sd| vec![mean - 3_f64.sqrt() * sd, mean + 3_f64.sqrt() * sd],
};

pub static STUDENT: Family = Family {
    name: "student_t",
    label: "Student t",
    arguments: &[argument("df", "Degrees of freedom", Rule::SHAPE), LOCATION, SCALE],
    dist: |arguments| Some(closed::student(arguments[0], arguments[1], arguments[2])),
    kernel: "(1 + \\frac{(@ − #1)^2}{#0 · #2^2})^{−(#0 + 1)/2}",
    code: "-(#0 + 1) / 2 * log(1 + ((@ - #1) / #2)**2 / #0)",
    matching: |mean, sd| vec![4.0, mean, sd / 2_f64.sqrt()],
};

pub static CAUCHY: Family = Family {
    name: "cauchy",
    label: "Cauchy",
    arguments: &[LOCATION, SCALE],
    dist: |arguments| Some(closed::student(1.0, arguments[0], arguments[1])),
    kernel: "\\frac{1}{#1^2 + (@ − #0)^2}",
    code: "-log(1 + ((@ - #0) / #1)**2)",
    matching: |mean, sd| vec![mean, sd],
};

pub static LOG_NORMAL: Family = Family {
    name: "lognormal",
    label: "Lognormal",
    // Past these, its bulk or its variance would leave the limits.
    arguments: &[
        argument("meanlog", "Mean of the log", Rule::within(Interval::new(-35.0, 35.0))),
        argument("sdlog", "Sd of the log", Rule::ladder(1e-15, 15.0)),
    ],
    dist: |arguments| Some(closed::log_normal(arguments[0], arguments[1])),
    kernel: "\\frac{1}{@} exp(−\\frac{(ln(@) − #0)^2}{2 · #1^2})",
    code: "-log(@) - ((log(@) - #0) / #1)**2 / 2",
    matching: |mean, sd| {
        let variance = (sd / mean).powi(2).ln_1p();
        vec![mean.ln() - variance / 2.0, variance.sqrt()]
    },
};

pub static FLAT: Family = Family {
    name: "flat",
    label: "Flat",
    arguments: &[],
    dist: |_| None,
    kernel: "1",
    code: "0 * @",
    matching: |_, _| Vec::new(),
};

pub static POINT: Family = Family {
    name: "point",
    label: "Point",
    arguments: &[argument("value", "At", Rule::PLACE)],
    dist: |arguments| Some(Rc::new(Mixture::new(Vec::new(), vec![Atom { at: arguments[0], ln_mass: 0.0 }]))),
    kernel: "δ(@ − #0)",
    code: "",
    matching: |mean, _| vec![mean],
};

pub static REFERENCE: Family =
    Family { name: "reference", label: "Reference", kernel: "1 / σ^2", code: "-log(y)", ..FLAT };

pub static NORMAL_INVERSE_CHI2: Family = Family {
    name: "normal_inv_chi2",
    label: "Normal–inverse-χ²",
    arguments: &[
        argument("mean", "Prior mean", Rule::PLACE),
        argument("kappa", "κ, its worth", Rule::SHAPE),
        argument("df", "ν, the sd’s worth", Rule::SHAPE),
        argument("sd", "Prior guess at the sd", Rule::SCALE),
    ],
    dist: |_| None,
    kernel: "σ^{−#2 − 3} exp(−\\frac{#2 · #3^2 + #1 (μ − #0)^2}{2 σ^2})",
    code: "-(#2 + 2) * log(y) - (#2 * #3**2 + #1 * (x - #0)**2) / (2 * y**2)",
    matching: |mean, sd| vec![mean, 1.0, 3.0, sd],
};
