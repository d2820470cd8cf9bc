//! All that the rest of the language needs to know of one distribution.

use crate::dist::DistRef;
use crate::language::Tails;
use crate::language::density::LogDensity;
use crate::language::tape::Node;
use crate::math::Interval;
use std::fmt;

/// Adds the terms of a log density or a log tail at some values, given the arguments. The tape gives their gradient.
type Record = fn(&mut LogDensity, Node, &[Node]);

pub struct Listed {
    pub(super) name: &'static str,
    /// The name and range of each.
    pub(super) arguments: &'static [(&'static str, Interval)],
    /// How many of the first arguments are whole numbers.
    pub(super) counts: usize,
    pub(super) support: Interval,
    pub(super) excludes_zero: bool,
    pub(super) is_whole: bool,
    pub(super) is_of_categories: bool,
    pub(in crate::language) ln_density: Record,
    /// ln P(X > x), where that has a closed form. Censoring is slower without.
    pub(in crate::language) ln_survival: Option<Record>,
    /// For draws and summaries. The arguments are in their ranges.
    pub(super) dist: fn(&[f64]) -> Option<DistRef>,
    /// Of a draw, given those of the arguments.
    pub(in crate::language) tails: fn(&[Tails]) -> Tails,
    /// Stan code for the log density of one value, and for one draw. All numbers are reals.
    pub(in crate::language) stan_density: fn(&str, &[String]) -> String,
    pub(in crate::language) stan_draw: fn(&[String]) -> String,
    /// Whether Stan has distribution functions of the same name.
    pub(in crate::language) has_stan_tails: bool,
    /// The log density of `x` as R and Python both read it, or nothing where they are not given one. `...` is the
    /// arguments that repeat.
    pub script: &'static str,
    /// Arguments at which the tests hold all of these against each other.
    pub example: &'static [f64],
}

impl Listed {
    /// What a distribution has unless it says otherwise.
    pub(super) const POSITIVE: Self = Self {
        name: "",
        arguments: &[],
        counts: 0,
        support: Interval::POSITIVE,
        excludes_zero: false,
        is_whole: false,
        is_of_categories: false,
        ln_density: |_, _, _| {},
        ln_survival: None,
        dist: |_| None,
        tails: |_| Tails::UNKNOWN,
        stan_density: |_, _| String::new(),
        stan_draw: |_| String::new(),
        has_stan_tails: false,
        script: "",
        example: &[],
    };

    pub(super) const CATEGORIES: Self = Self {
        support: Interval::new(1.0, super::Distribution::MOST_CATEGORIES as f64),
        is_whole: true,
        is_of_categories: true,
        ..Self::POSITIVE
    };
}

impl PartialEq for Listed {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Listed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Stan code for the one of `values` that a category's number picks.
pub(super) fn stan_picked(y: &str, values: &[String]) -> String {
    let cases: String = (1..).zip(values).map(|(number, value)| format!("{y} == {number} ? {value} : ")).collect();
    format!("({cases}not_a_number())")
}
