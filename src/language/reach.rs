//! Which of a program's variables bear on which.

use super::{Program, Role};

/// How much of a quantity the data say nothing about.
pub enum Unreached<'a> {
    Nothing,
    /// These unknowns, among others that the data do reach.
    Some(Vec<&'a str>),
    All,
}

impl Program {
    /// A number for each variable. Unknowns with different numbers are independent, before and after the data.
    pub(super) fn independent_parts(&self) -> Vec<usize> {
        let mut parts: Vec<usize> = (0..self.variables.len()).collect();
        let mut is_under_a_draw = vec![false; parts.len()];
        for (place, variable) in self.variables.iter().enumerate().rev() {
            if variable.distribution().is_none() && !is_under_a_draw[place] {
                continue;
            }
            for &parent in &variable.parents {
                is_under_a_draw[parent] = true;
                let old = parts[parent];
                let new = parts[place];
                for part in &mut parts {
                    if *part == old {
                        *part = new;
                    }
                }
            }
        }
        parts
    }

    /// The unknowns behind a variable that keep their priors, since no observed column depends on them.
    pub fn unreached(&self, variable: usize) -> Unreached<'_> {
        let is_drawn = |place: &usize| self.variables[*place].distribution().is_some();
        let is_informed =
            |place: &usize| self.variables[*place].is_needed || self.variables[*place].role == Role::Observed;
        let has_own_prior = |place: &usize| self.ancestors([*place]).into_iter().filter(is_drawn).count() == 1;
        let (informed, rest): (Vec<_>, Vec<_>) =
            self.ancestors([variable]).into_iter().filter(is_drawn).partition(is_informed);
        let names: Vec<&str> =
            rest.into_iter().filter(has_own_prior).map(|place| self.variables[place].name()).collect();
        if names.is_empty() {
            Unreached::Nothing
        } else if informed.is_empty() {
            Unreached::All
        } else {
            Unreached::Some(names)
        }
    }
}
