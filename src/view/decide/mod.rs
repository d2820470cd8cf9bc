//! Decide: which number do I report, and what do I conclude?

pub mod estimate;
pub mod hypotheses;
pub mod prior_in_words;
pub mod untested;
pub mod widths;
