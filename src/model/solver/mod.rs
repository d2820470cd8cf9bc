//! Ways to a posterior, or to a likelihood's peak, that several models share.

pub mod bayes_rule;
pub mod glm;
pub mod integrated;
pub mod normal_inverse_chi2;
pub mod one_parameter;
