//! What every run of chains shows: its diagnostics, its traces and its autocorrelation.

use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::infer::CHAINS;
use crate::math::Interval;
use crate::mcmc::Diagnostics;
use crate::text::write;

/// The names of the `cells`, in their order.
pub const NAMES: [&str; 5] = ["R-hat", "Bulk ESS", "Tail ESS", "Error of the mean", "Divergences"];
/// So that chains differ in more than colour.
const DASHES: [Role; CHAINS] = [Role::Ink, Role::Prior, Role::Contrast, Role::Likelihood];
const LONGEST_LAG: usize = 30;

pub fn cells(diagnostics: &Diagnostics) -> [String; 5] {
    [
        write::significant(diagnostics.r_hat, 4),
        write::given(diagnostics.bulk_ess.round()),
        write::given(diagnostics.tail_ess.round()),
        write::brief(write::round_significant(diagnostics.mcse, 2), 2),
        format!("{} in {}", diagnostics.divergences, write::given(diagnostics.draws as f64)),
    ]
}

pub fn chain_line(chain: usize, points: Vec<Point>) -> Mark {
    Mark::line(Role::SERIES[chain], points)
        .thin()
        .dashed_like(DASHES[chain])
        .exported_as(format!("Chain {}", chain + 1))
}

pub fn autocorrelation_panel(by_lag: &[f64]) -> Panel {
    let shown = &by_lag[..by_lag.len().min(LONGEST_LAG + 1)];
    let lowest = shown.iter().fold(0.0, |lowest, correlation| correlation.min(lowest));
    let x = Axis::new("Lag", Interval::new(-0.6, LONGEST_LAG as f64 + 0.6)).scaled(Scale::Whole);
    let y = Axis::new("Correlation", Interval::new(lowest, 1.0));
    let mut panel = Panel::new(x, y);
    let tops = shown.iter().enumerate().map(|(lag, &correlation)| (lag as f64, correlation)).collect();
    panel.add(Mark::new(Role::Draw, Shape::Bars(tops, 0.7)).faded(0.8).exported_as("Autocorrelation"));
    panel.headed("Autocorrelation").placed(Place::Aside)
}
