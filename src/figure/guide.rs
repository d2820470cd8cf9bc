//! What the controls take from the last figure: where their sliders should reach, and what their buttons should set.

use crate::key::NamedEdit;
use crate::math::Interval;
use crate::prior::Prior;
use serde::{Deserialize, Serialize};

/// Everything is optional, since the controls must work before there is a figure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guide {
    /// The stretch of the quantity in question, or of the outcome, that is in view.
    pub window: Option<Interval>,
    /// How far a location must move to make a visible difference.
    pub spread: Option<f64>,
    /// The posterior median and 95% interval of each parameter.
    pub parameters: Vec<(f64, Interval)>,
    /// The parameters behind simulated data.
    pub truth: Vec<f64>,
    /// A drawn prior that follows each prior that is slow to normalise.
    pub outlines: Vec<(Prior, Prior)>,
    /// A range to start from.
    pub range: Option<Interval>,
    /// Whether that range is of counts.
    pub is_whole: bool,
    /// Left, right and top of the main plot.
    pub axes: Option<[f64; 3]>,
    /// The symbol of an unknown whose prior the data disagree with.
    pub conflict: Option<String>,
    /// A prior to take a Bayes factor under, where the one in effect was only suited for estimation.
    pub prior_for_testing: Option<Prior>,
    /// Whether the prior has mass at the null, and so gives the odds against it.
    pub has_own_odds: bool,
    /// Whether a comparison of models waits for priors that are the user's own.
    pub has_priors_to_adopt: bool,
    /// A guess to start from.
    pub guess: Option<Prior>,
    /// The end of the `steps` slider, where that depends on the posterior.
    pub most_steps: Option<usize>,
    /// The edits that make the posterior the prior.
    pub adoption: Option<Vec<NamedEdit>>,
}
