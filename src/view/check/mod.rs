//! Predict, turned on the data themselves: could the model have produced them?

mod coverage;
mod replicates;
mod residuals;
mod statistic;

use super::Context;
use super::parameter::data_heading;
use crate::analysis::Check;
use crate::figure::{Figure, Place};
use crate::math::{Interval, sort};
use crate::scenario::keys;

/// The data, and what they are held against.
#[derive(Clone, Copy)]
struct Checked<'a> {
    context: &'a Context<'a>,
    check: &'a Check,
    data: &'a [f64],
}

impl Checked<'_> {
    fn sets(&self) -> &[Vec<f64>] {
        &self.check.replicates.sets
    }

    /// Where the replicates come from.
    fn source(&self) -> &'static str {
        self.context.scenario.option(&keys::OF)
    }

    fn outcome(&self) -> String {
        let design = self.context.inference.model.design();
        design.predicted().map_or("Value".into(), |outcome| outcome.label.clone())
    }

    /// Of one number from each replicate.
    fn spread_of(&self, number: impl Fn(&[f64]) -> f64) -> Spread {
        Spread::of(self.sets().iter().map(|set| number(set)).collect())
    }
}

/// Some numbers in ascending order.
struct Spread(Vec<f64>);

impl Spread {
    fn of(mut values: Vec<f64>) -> Self {
        sort(&mut values);
        Self(values)
    }

    fn quantile(&self, p: f64) -> f64 {
        self.0[((p * self.0.len() as f64) as usize).min(self.0.len() - 1)]
    }

    fn middle(&self, level: f64) -> Interval {
        Interval::new(self.quantile((1.0 - level) / 2.0), self.quantile((1.0 + level) / 2.0))
    }
}

/// The rows in the order of `keys`, in about `count` equal runs. Rows that share a key share a run.
fn runs(keys: &[f64], count: usize) -> Vec<Vec<usize>> {
    let mut rows: Vec<usize> = (0..keys.len()).collect();
    rows.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    let mut runs = vec![Vec::new(); count];
    let mut before = 0;
    for tied in rows.chunk_by(|&a, &b| keys[a] == keys[b]) {
        runs[(before + tied.len() / 2) * count / keys.len()].extend(tied);
        before += tied.len();
    }
    runs.retain(|run| !run.is_empty());
    runs
}

fn mean_over(values: &[f64], rows: &[usize]) -> f64 {
    rows.iter().map(|&row| values[row]).sum::<f64>() / rows.len() as f64
}

pub fn figure(context: &Context, check: &Check) -> Figure {
    let checked = Checked { context, check, data: context.analysis.data.seen().unwrap_or_default() };
    let mut figure = match (context.scenario.chosen(&keys::CHECK), &check.fitted) {
        ("replicates", _) => replicates::figure(checked),
        ("residuals", Some(fitted)) => residuals::figure(checked, fitted),
        ("coverage", _) => coverage::figure(checked),
        _ => {
            let mut figure = statistic::figure(context, check);
            let beside = replicates::figure(checked).panels.into_iter();
            figure.panels.extend(beside.map(|panel| panel.headed("The data and replicates").placed(Place::Aside)));
            figure
        }
    };
    figure.panels[0].heading = data_heading(context.analysis);
    figure.sentence += &format!(" {}", statistic::verdict(context, check));
    statistic::add_table(context, check, &mut figure);
    figure
}
