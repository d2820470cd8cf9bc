//! Everything that can be tested without a browser, as one binary so that it links once.
#![cfg(not(target_arch = "wasm32"))]

mod answers;
mod any_prior;
mod bivariate;
mod common;
mod controls;
mod exports;
mod figures;
mod hall;
mod hard;
mod ideas;
mod importer;
mod language;
mod laws;
mod lessons;
mod links;
mod mcmc;
mod models;
mod motion;
mod numbers;
mod own_priors;
mod priors;
mod products;
mod project;
mod quadrature;
mod ready_made;
mod reference;
mod requests;
mod robustness;
mod scipy;
mod state;
mod teaching;
mod trial;
mod validation;
mod walk;
mod words;
