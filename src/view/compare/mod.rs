//! Compare: does the prior matter, and what would a frequentist say?

pub mod frequentist;
pub mod models;
pub mod priors;
pub mod repeated;
pub mod sampling;
