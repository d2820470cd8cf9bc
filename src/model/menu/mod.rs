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
pub use regression::{ORDER, VARYING};

use super::*;
use crate::parts;

/// A model that the first core has only in its menu.
const fn in_rest(definition: &ModelDefinition) -> ModelDefinition {
    if parts::HAS_REST {
        *definition
    } else {
        ModelDefinition { build: |_| Err(parts::lack().into()), gather: |_| Vec::new(), ..*definition }
    }
}

/// A line here gives a model its controls, links, views and exports, and puts it under the laws in the tests.
pub static MODELS: [&ModelDefinition; 20] = [
    &binomial::DEFINITION,
    &normal::DEFINITION,
    &in_rest(&normal_unknown::DEFINITION),
    &poisson::DEFINITION,
    &exponential::DEFINITION,
    &in_rest(&multinomial::DEFINITION),
    &hypotheses::DEFINITION,
    &in_rest(&two_binomials::DEFINITION),
    &in_rest(&two_means::DEFINITION),
    &in_rest(&paired::DEFINITION),
    &in_rest(&two_rates::DEFINITION),
    &in_rest(&regression::LINEAR),
    &in_rest(&regression::LOGISTIC),
    &in_rest(&regression::POISSON),
    &in_rest(&regression::ORDINAL),
    &in_rest(&regression::CATEGORICAL),
    &in_rest(&logistic::DEFINITION),
    &in_rest(&pooling::DEFINITION),
    &in_rest(&hierarchical::DEFINITION),
    &in_rest(&custom::DEFINITION),
];

/// Links and programs still name these, but the menu offers logistic regression and groups in their place.
pub static UNLISTED: [&str; 2] = [logistic::DEFINITION.name, hierarchical::DEFINITION.name];
