//! Replicates of the data in hand, compared with them in every statistic that suits.

use super::{Analysis, Study, predict};
use crate::infer::{Bends, Comparison, Fitted, Inference, Progress, Replicates, Statistic};
use crate::model::Posterior;
use crate::scenario::{Stream, keys};

const MOST_CHECKED: usize = 5000;

/// The draws that each row's fitted value is averaged over.
const FITTED_DRAWS: usize = 20;

pub struct Check {
    pub replicates: Replicates,
    /// The place of the comparison on show, and of the one that fits worst.
    pub shown: usize,
    pub worst: usize,
    /// Whether the outcomes are whole numbers.
    pub is_counts: bool,
}

/// `None` for an option that is no statistic, and for a pattern where the fitted values are too few.
fn statistic_named(name: &str, fitted: Option<&Fitted>) -> Option<Statistic> {
    Some(match name {
        "smallest" => Statistic::Smallest,
        "largest" => Statistic::Largest,
        "sd" => Statistic::Spread,
        "mean" => Statistic::Mean,
        "zeros" => Statistic::Zeros,
        "switches" => Statistic::Switches,
        "outlier" => Statistic::Outlier(fitted?.clone()),
        "pattern" => Statistic::Pattern(Bends::of(fitted?.clone())?),
        _ => return None,
    })
}

fn fitted(inference: &Inference, joint: &dyn Posterior) -> Option<Fitted> {
    let distributions = |truth: &Vec<f64>| inference.model.row_distributions(truth);
    let draws: Vec<_> = joint.draws(FITTED_DRAWS).iter().filter_map(distributions).collect();
    Fitted::of(&draws)
}

pub(super) async fn study(analysis: &Analysis, inference: &Inference, progress: &Progress) -> Study {
    let scenario = &analysis.scenario;
    let Some(values) = analysis.data.seen().filter(|values| (2..=MOST_CHECKED).contains(&values.len())) else {
        return predict::future(analysis, inference);
    };
    let joint = match analysis.joint() {
        Ok(joint) => joint,
        Err(error) => return Study::Unavailable(error.message),
    };
    let asked = scenario.chosen(&keys::STATISTIC);
    let fitted = fitted(inference, &*joint);
    let mut statistics = Vec::new();
    let mut shown = None;
    for (name, _) in scenario.offered(&keys::STATISTIC) {
        if let Some(statistic) = statistic_named(name, fitted.as_ref()) {
            if name == asked {
                shown = Some(statistics.len());
            }
            statistics.push(statistic);
        }
    }
    if shown.is_none() && asked == "pattern" {
        return Study::Unavailable(
            "This model has under three different fitted values, so its errors can have no pattern.".into(),
        );
    }
    let random = scenario.random(Stream::Replicates);
    let replicates = Replicates::of(&*inference.model, &*joint, values, statistics, random, progress).await;
    if replicates.examples.is_empty() {
        return Study::Unavailable("The model gives no data at these values of its unknowns.".into());
    }
    let tails: Vec<f64> = replicates.comparisons.iter().map(Comparison::tail).collect();
    let worst = (0..tails.len()).min_by(|&a, &b| tails[a].total_cmp(&tails[b])).unwrap_or(0);
    let is_counts = inference.model.sampling(&joint.draws(1)[0], 0, 1.0).is_counts();
    Study::Check(Check { replicates, shown: shown.unwrap_or(worst), worst, is_counts })
}
