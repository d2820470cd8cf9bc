//! The named families of priors.

use crate::dist::{Beta, Dist, Normal, Shared};
use crate::math::{Interval, search};
use crate::text::rule::Rule;
use crate::text::{num, write};
use std::f64::consts::TAU;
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
    pub dist: fn(arguments: &[f64], range: Interval) -> Option<Shared>,
    /// The density up to a constant, as a formula in `symbol`.
    pub kernel: fn(arguments: &[f64], symbol: &str) -> String,
    /// The member with about this mean and sd.
    pub matching: fn(mean: f64, sd: f64) -> Vec<f64>,
    /// The member with this mean and this density there, for dragging.
    pub through: Option<fn(mean: f64, density: f64) -> Vec<f64>>,
}

impl Family {
    /// "beta(alpha,beta)".
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.arguments.iter().map(|argument| argument.name).collect();
        super::bracketed(self.name, &names.join(","))
    }
}

pub static FAMILIES: [&Family; 3] = [&BETA, &NORMAL, &FLAT];

fn beta_with(mean: f64, worth: f64) -> Vec<f64> {
    [mean, 1.0 - mean].map(|share| write::round_significant(Rule::SHAPE.allowed.clamp(share * worth), 3)).to_vec()
}

pub static BETA: Family = Family {
    name: "beta",
    label: "Beta",
    arguments: &[
        Argument { name: "alpha", label: "α, prior successes", rule: Rule::SHAPE },
        Argument { name: "beta", label: "β, prior failures", rule: Rule::SHAPE },
    ],
    dist: |arguments, _| Some(Rc::new(Beta::new(arguments[0], arguments[1]))),
    kernel: |arguments, x| format!("{x}^{{{} − 1}} (1 − {x})^{{{} − 1}}", num(arguments[0]), num(arguments[1])),
    matching: |mean, sd| {
        let mean = mean.clamp(1e-9, 1.0 - 1e-9);
        beta_with(mean, (mean * (1.0 - mean) / (sd * sd) - 1.0).max(0.5))
    },
    through: Some(|mean, density| {
        let mean = mean.clamp(1e-9, 1.0 - 1e-9);
        let height = |worth: f64| Beta::new(mean * worth, (1.0 - mean) * worth).ln_density(mean);
        beta_with(mean, search::root(&|worth| height(worth) - density.ln(), Interval::new(0.2, 1e10)))
    }),
};

fn normal_with(mean: f64, sd: f64) -> Vec<f64> {
    let sd = write::round_significant(Rule::SCALE.allowed.clamp(sd), 3);
    vec![Rule::PLACE.allowed.clamp(write::round_to(mean, sd / 30.0)), sd]
}

pub static NORMAL: Family = Family {
    name: "normal",
    label: "Normal",
    arguments: &[
        Argument { name: "mean", label: "Prior mean", rule: Rule::PLACE },
        Argument { name: "sd", label: "Prior sd", rule: Rule::SCALE },
    ],
    dist: |arguments, _| Some(Rc::new(Normal { mean: arguments[0], sd: arguments[1] })),
    kernel: |arguments, x| format!("exp(−\\frac{{({x} − {})^2}}{{2 · {}^2}})", num(arguments[0]), num(arguments[1])),
    matching: normal_with,
    through: Some(|mean, density| normal_with(mean, 1.0 / (density * TAU.sqrt()))),
};

pub static FLAT: Family = Family {
    name: "flat",
    label: "Flat",
    arguments: &[],
    dist: |_, range| (range == Interval::UNIT).then(|| Rc::new(Beta::new(1.0, 1.0)) as Shared),
    kernel: |_, _| "1".into(),
    matching: |_, _| Vec::new(),
    through: None,
};
