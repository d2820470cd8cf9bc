//! The models on offer, one in each file: its keys, its words, and its closed form or its statements.

mod binomial;
pub mod custom;
mod exponential;
mod hierarchical;
pub mod hypotheses;
mod logistic;
pub mod multinomial;
mod normal;
mod normal_unknown;
mod paired;
mod poisson;
mod pooling;
mod regression;
mod two_binomials;
mod two_means;
mod two_rates;

use super::statements::{listed, single, values_as_y};
use super::*;

/// A line here gives a model its controls, links, views and exports, and puts it under the laws in the tests.
pub static MODELS: [&ModelDefinition; 18] = [
    &binomial::DEFINITION,
    &normal::DEFINITION,
    &normal_unknown::DEFINITION,
    &poisson::DEFINITION,
    &exponential::DEFINITION,
    &multinomial::DEFINITION,
    &hypotheses::DEFINITION,
    &two_binomials::DEFINITION,
    &two_means::DEFINITION,
    &paired::DEFINITION,
    &two_rates::DEFINITION,
    &regression::LINEAR,
    &regression::LOGISTIC,
    &regression::POISSON,
    &logistic::DEFINITION,
    &pooling::DEFINITION,
    &hierarchical::DEFINITION,
    &custom::DEFINITION,
];

/// Links and programs still name these, but the menu offers logistic regression and groups in their place.
pub static UNLISTED: [&ModelDefinition; 2] = [&logistic::DEFINITION, &hierarchical::DEFINITION];
