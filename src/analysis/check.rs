//! Replicates of the data in hand, compared with them in every statistic that suits.

use super::{Analysis, Study, predict};
use crate::infer::{Bends, Comparison, Fitted, Inference, OwnStatistic, Progress, Replicates, Statistic};
use crate::key::Column;
use crate::model::Posterior;
use crate::scenario::{Scenario, Stream, keys};
use crate::text::write::quoted;

const MOST_CHECKED: usize = 5000;
/// The predictors whose residuals are looked at.
const MOST_PREDICTORS: usize = 8;

pub struct Check {
    pub replicates: Replicates,
    /// The place of the comparison on show, and of the one that fits worst.
    pub shown: usize,
    pub worst: usize,
    /// Whether the outcomes are whole numbers.
    pub is_counts: bool,
    pub fitted: Option<Fitted>,
    /// With a value for each outcome.
    pub predictors: Vec<Column>,
}

/// `None` for an option that is no statistic of the page's, and where the fitted values are too few for it.
fn statistic_named(name: &str, fitted: Option<&Fitted>, predictors: &[Column]) -> Option<Statistic> {
    let numbers = || predictors.iter().filter(|column| column.labels.is_empty()).map(|column| column.values.clone());
    Some(match name {
        "smallest" => Statistic::Smallest,
        "largest" => Statistic::Largest,
        "sd" => Statistic::Spread,
        "mean" => Statistic::Mean,
        "zeros" => Statistic::Zeros,
        "switches" => Statistic::Switches,
        "outlier" => Statistic::Outlier(fitted?.clone()),
        "pattern" => Statistic::Pattern(Bends::of(fitted?.clone(), &numbers().collect::<Vec<_>>())?),
        "funnel" => Statistic::Funnel(fitted.filter(|fitted| fitted.varies())?.clone()),
        _ => return None,
    })
}

fn own_statistic(inference: &Inference, text: &str, values: &[f64]) -> Result<Statistic, String> {
    let design = inference.model.design();
    let outcome = design.predicted().map_or("y", |outcome| &outcome.name);
    match OwnStatistic::new(text, outcome, &inference.model.covariates(), values) {
        Ok(own) => Ok(Statistic::Own(own)),
        Err(cause) => {
            let reformed = design.predicted().filter(|_| design.original.is_some());
            let reminder = reformed.map_or(String::new(), |outcome| format!(" Here y is {}.", outcome.label));
            Err(format!("The statistic {} cannot be used. {cause}.{reminder}", quoted(text)))
        }
    }
}

fn fitted(inference: &Inference, joint: &dyn Posterior, rows: usize) -> Option<Fitted> {
    let model = &inference.model;
    let distributions = |truth: Vec<f64>| match model.kind_of_observations() {
        Some(_) => model.row_distributions(&truth),
        None => Some(vec![model.sampling(&truth, 0, 1.0); rows]),
    };
    // More rows leave less doubt to average over.
    Fitted::of(joint.draws((100_000 / rows).clamp(20, 400)).into_iter().filter_map(distributions))
}

/// Each with the name of its option.
fn stock_statistics(
    scenario: &Scenario,
    fitted: Option<&Fitted>,
    predictors: &[Column],
) -> Vec<(&'static str, Statistic)> {
    let named = |(name, _)| Some((name, statistic_named(name, fitted, predictors)?));
    scenario.offered(&keys::STATISTIC).into_iter().filter_map(named).collect()
}

async fn check(
    analysis: &Analysis,
    inference: &Inference,
    values: &[f64],
    progress: &Progress,
) -> Result<Check, String> {
    let scenario = &analysis.scenario;
    let joint = analysis.joint().map_err(|error| error.message)?;
    let fitted = fitted(inference, &*joint, values.len());
    if fitted.is_none() && scenario.chosen(&keys::CHECK) == "residuals" {
        return Err("These data have no residuals, as where values are censored. Choose another check.".into());
    }
    let mut predictors = inference.model.covariates();
    predictors.retain(|column| column.values.iter().all(|value| !value.is_nan()));
    predictors.truncate(MOST_PREDICTORS);
    let mut statistics = stock_statistics(scenario, fitted.as_ref(), &predictors);
    if scenario.offers(&keys::STATISTIC, "own") {
        statistics.push(("own", own_statistic(inference, &scenario.text_of(&keys::TEST), values)?));
    }
    let asked = scenario.chosen(&keys::STATISTIC);
    let shown = statistics.iter().position(|(name, _)| *name == asked);
    if shown.is_none() && ["pattern", "funnel"].contains(&asked) {
        return Err("This model has too few different fitted values for its errors to have such a pattern.".into());
    }
    let statistics = statistics.into_iter().map(|(_, statistic)| statistic).collect();
    let random = scenario.random(Stream::Replicates);
    let replicates = Replicates::of(&*inference.model, &*joint, values, statistics, random, progress).await;
    if replicates.sets.is_empty() {
        return Err("The model gives no data at these values of its unknowns.".into());
    }
    if replicates.comparisons.iter().any(|comparison| comparison.replicated.is_empty()) {
        return Err("Your statistic has no value on any of the replicates. Try another.".into());
    }
    let tails: Vec<f64> = replicates.comparisons.iter().map(Comparison::tail).collect();
    let worst = (0..tails.len()).min_by(|&a, &b| tails[a].total_cmp(&tails[b])).unwrap_or(0);
    let is_counts = inference.model.sampling(&joint.draws(1)[0], 0, 1.0).is_counts();
    Ok(Check { replicates, shown: shown.unwrap_or(worst), worst, is_counts, fitted, predictors })
}

pub(super) async fn study(analysis: &Analysis, inference: &Inference, progress: &Progress) -> Study {
    match analysis.data.seen().filter(|values| (2..=MOST_CHECKED).contains(&values.len())) {
        Some(values) => {
            check(analysis, inference, values, progress).await.map_or_else(Study::Unavailable, Study::Check)
        }
        None => predict::future(analysis, inference),
    }
}
