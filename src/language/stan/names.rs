//! The names in an exported program. They are ASCII, differ from each other, and are none of its language's own words.

use crate::language::{Program, Variable};
use std::collections::{BTreeMap, BTreeSet};

/// Those that Stan refuses as the name of a variable, and the functions that a program may define.
const RESERVED: &str = "array auto break cholesky_factor_corr cholesky_factor_cov column_stochastic_matrix complex \
    complex_matrix complex_row_vector complex_vector continue corr_matrix cov_matrix data else export extern false \
    fatal_error for functions generated if in int interp jacobian lower matrix model multiplier offset ordered parameters \
    positive_ordered print profile quantities real reject repeat return row_stochastic_matrix row_vector simplex \
    static struct sum_to_zero_matrix sum_to_zero_vector target then times_log transformed true tuple typedef unit_vector until \
    upper var vector void while";
/// The last is kept for the functions that the program defines.
const RESERVED_ENDINGS: [&str; 4] = ["__", "_lupdf", "_lupmf", "_rng"];

pub struct Names {
    /// By the name in the model's text, and what a further variable adds to it.
    given: BTreeMap<(String, String), String>,
    taken: BTreeSet<String>,
}

fn in_ascii(name: &str) -> String {
    let spelt = |letter: char| match letter {
        '.' | ',' => "_".to_owned(),
        _ if letter.is_ascii_alphanumeric() || letter == '_' => letter.to_string(),
        _ => format!("u{:x}", letter as u32),
    };
    name.chars().map(spelt).collect()
}

fn has_reserved_ending(name: &str) -> bool {
    RESERVED_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

impl Names {
    pub fn for_stan(program: &Program) -> Self {
        Self::avoiding(RESERVED.split(' ').map(str::to_owned).collect(), program)
    }

    /// The text's own names have the first choice, so that each stays as it is wherever that is allowed.
    pub fn avoiding(reserved: BTreeSet<String>, program: &Program) -> Self {
        let mut names = Self { given: BTreeMap::new(), taken: reserved };
        for name in program.variables.iter().map(Variable::name).chain(program.columns.keys().map(String::as_str)) {
            if in_ascii(name) == name && !has_reserved_ending(name) && !names.taken.contains(name) {
                names.of(name);
            }
        }
        names
    }

    pub fn of(&mut self, name: &str) -> String {
        self.further(name, "")
    }

    /// The variable of every loop. No name in a text is empty, so this is none of theirs.
    pub fn counter(&mut self) -> String {
        self.further("", "j")
    }

    /// For a variable that the program needs beside the text's own, such as `y_seen` beside `y`.
    pub fn further(&mut self, name: &str, suffix: &str) -> String {
        let key = (name.to_owned(), suffix.to_owned());
        if let Some(given) = self.given.get(&key) {
            return given.clone();
        }
        let mut free = in_ascii(&format!("{name}{suffix}"));
        while has_reserved_ending(&free) || self.taken.contains(&free) {
            free += "_v";
        }
        self.taken.insert(free.clone());
        self.given.insert(key, free.clone());
        free
    }
}
