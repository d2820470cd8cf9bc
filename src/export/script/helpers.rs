//! The functions that a script starts with. It gets only those that it calls.
//!
//! `helpers.R` and `helpers.py` have a blank line after each, and each comes after those that it calls.

use super::Language;
use std::collections::BTreeSet;

const PYTHON_IMPORTS: &str = "\
import numpy as np
from numpy import abs, cos, diff, exp, expm1, interp, log, log1p, logaddexp, sin, sqrt, sum
from numpy import maximum as pmax, minimum as pmin

np.seterr(all=\"ignore\")
";

fn definitions(language: Language) -> impl DoubleEndedIterator<Item = &'static str> {
    let all = language.either(include_str!("helpers.R"), include_str!("helpers.py"));
    all.trim_end().split("\n\n").collect::<Vec<_>>().into_iter()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_'))
}

fn name_of(definition: &str) -> &str {
    let name = match words(definition).next() {
        Some("def") => words(definition).nth(1),
        Some("import" | "from") => words(definition).last(),
        first => first,
    };
    name.unwrap_or("")
}

/// Those of both languages, which a model's own names must not hide.
pub fn names() -> impl Iterator<Item = &'static str> {
    let defined = definitions(Language::R).chain(definitions(Language::Python)).map(name_of);
    defined.chain(words(PYTHON_IMPORTS))
}

/// `body`, after all that it needs.
pub fn before(body: &str, language: Language) -> String {
    let mut called: BTreeSet<&str> = words(body).collect();
    let mut needed = Vec::new();
    for definition in definitions(language).rev() {
        if called.contains(name_of(definition)) {
            called.extend(words(definition));
            needed.insert(0, format!("{definition}\n"));
        }
    }
    format!("{}{}\n{body}", language.either("", PYTHON_IMPORTS), needed.concat())
}
