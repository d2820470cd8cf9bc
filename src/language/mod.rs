//! Models written as on a board: `y ~ normal(mu, sigma)`.
//!
//! `books` translates other programs' forms. `statement` reads the text, and `expansion` spells out its short forms.
//! `program` says what each name is, and `links` how they depend on each other. `builder`
//! records that, with its `formulas` and each `density`, on a `tape` of operations on whole columns. This gives a
//! `graph`, whose log density `fit` explores, with any whole numbers `summed` out.
//! `notation` and `stan` write the same statements out again. `moments`
//! tells from the tape which means and sds exist.

pub mod arithmetic;
pub mod books;
mod builder;
mod cell;
mod censoring;
mod density;
mod distribution;
mod expansion;
mod factors;
mod faults;
pub mod fit;
mod formulas;
mod graph;
mod hints;
mod linear;
mod links;
mod moments;
pub mod notation;
mod ordered;
mod pointwise;
mod program;
mod range;
mod reach;
mod rows;
mod shape;
mod simulate;
mod splitting;
pub mod stan;
mod statement;
mod summed;
mod tape;

pub use cell::Values;
pub use censoring::censor;
pub use distribution::Distribution;
pub use faults::faults;
pub use graph::{Form, Graph, Output};
pub use hints::with_slips_spelt_out;
pub use moments::{Moments, Tails};
pub use program::{Program, Role, Variable, names};
pub use reach::Unreached;
pub use statement::{Argument, Origin, Relation, Statement, parse_each};

use crate::text::expression::Fault;

/// A fault with its line and column, and the text around it.
pub fn located(text: &str, Fault(cause, at): Fault) -> String {
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let lead: Vec<char> = before.rsplit('\n').next().unwrap_or("").chars().collect();
    let rest: Vec<char> = after.chars().take_while(|&character| character != '\n').collect();
    let shown =
        if lead.len() > 16 { "…" } else { "" }.to_owned() + &String::from_iter(&lead[lead.len().saturating_sub(16)..]);
    let next = String::from_iter(rest.iter().take(20)) + if rest.len() > 20 { "…" } else { "" };
    let stop = if cause.ends_with(['.', '?']) { "" } else { "." };
    let line = before.matches('\n').count() + 1;
    let column = lead.len() + 1;
    format!("Line {line}, column {column} ({shown}▸{next}): {cause}{stop}")
}
