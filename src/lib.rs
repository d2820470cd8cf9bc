//! Bayesian inference, live on a page.
//!
//! [`update`], [`summary`], [`predictive`], [`loo`] and [`svg`] are the public interface. The modules are one pipeline,
//! each importing only those listed before it; they are visible for tests and change freely.

mod error;
mod parts;

#[doc(hidden)]
pub mod progress;

#[doc(hidden)]
pub mod math;

#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub mod dist;

#[doc(hidden)]
pub mod prior;

#[doc(hidden)]
pub mod bivariate;

#[doc(hidden)]
pub mod key;

#[doc(hidden)]
pub mod mcmc;

#[doc(hidden)]
pub mod language;

#[doc(hidden)]
pub mod model;

#[doc(hidden)]
pub mod table;

#[doc(hidden)]
pub mod scenario;
mod sharing;

#[doc(hidden)]
pub mod infer;

#[doc(hidden)]
pub mod analysis;

#[doc(hidden)]
pub mod figure;

#[doc(hidden)]
pub mod view;

mod report;

#[doc(hidden)]
pub mod controls;

#[doc(hidden)]
pub mod render;

#[doc(hidden)]
pub mod export;

#[doc(hidden)]
pub mod lesson;

#[doc(hidden)]
pub mod engine;

#[doc(hidden)]
pub mod app;

#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;

pub use app::svg;
pub use error::{Error, Result};
pub use math::Interval;
pub use mcmc::Diagnostics;
pub use model::Method;
pub use report::{CrossValidation, Prediction, Summary, Update, loo, predictive, summary, update};
