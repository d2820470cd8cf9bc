//! Leave-one-out cross-validation (Vehtari, Gelman and Gabry, 2017).

use super::table::ln_sum;
use super::{Effort, FEW_ROWS, Fit, Recent, fit};
use crate::language::pointwise::Row;
use crate::language::{Form, Graph, Program};
use crate::math::{pareto, sum, sum_of_squares};
use crate::progress::Progress;
use crate::text::write;
use std::rc::Rc;

const MOST_ROWS: usize = 100_000;
/// With more rows than this, each has so little pull that `FEW_ROWS` draws will do.
const MOST_ROWS_FOR_ALL_DRAWS: usize = 400;
const DRAWS: usize = 4000;
/// The rows whose likelihoods at every draw are held at once.
const BLOCK: usize = 128;
const MOST_REFITS: usize = 100;

/// How well one row is predicted.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    /// ln of its probability, or density, given all the other rows.
    pub ln_left_out: f64,
    /// The same given all the rows, itself included.
    pub ln_fitted: f64,
    /// Of its log likelihood over the posterior, which is WAIC's penalty.
    pub variance: f64,
    /// Of its importance weights. `None` where the model was fitted again without it.
    pub pareto_k: Option<f64>,
}

fn ln_mean(logs: &[f64]) -> f64 {
    ln_sum(logs) - (logs.len() as f64).ln()
}

impl Score {
    /// From a row's log likelihood at draws from the whole posterior, each weighted by 1 over that likelihood.
    pub fn by_weighting(ln_likelihoods: &[f64]) -> Self {
        let mut ln_weights: Vec<f64> = ln_likelihoods.iter().map(|ln| -ln).collect();
        let pareto_k = pareto::smooth(&mut ln_weights);
        let weighted: Vec<f64> = ln_weights.iter().zip(ln_likelihoods).map(|(weight, ln)| weight + ln).collect();
        Self {
            ln_left_out: ln_sum(&weighted) - ln_sum(&ln_weights),
            ln_fitted: ln_mean(ln_likelihoods),
            variance: sum_of_squares(ln_likelihoods) / (ln_likelihoods.len() - 1) as f64,
            // Weights that are level at the top are bounded, and a finite number can say so.
            pareto_k: Some(pareto_k.max(-1.0)),
        }
    }
}

/// A sum over the rows, with its standard error from their spread.
#[derive(Clone, Copy)]
pub struct RowSum {
    pub value: f64,
    pub standard_error: f64,
}

impl RowSum {
    pub fn of(terms: &[f64]) -> Self {
        let count = terms.len() as f64;
        Self { value: sum(terms), standard_error: (count * sum_of_squares(terms) / (count - 1.0)).sqrt() }
    }
}

/// All on the scale of the expected log predictive density.
#[derive(Clone, Copy)]
pub struct Totals {
    pub elpd: RowSum,
    /// The score on the rows that the model has seen.
    pub fitted: f64,
    pub waic: f64,
}

impl Totals {
    pub fn of(scores: &[Score]) -> Self {
        let fitted: f64 = scores.iter().map(|score| score.ln_fitted).sum();
        Self {
            elpd: RowSum::of(&scores.iter().map(|score| score.ln_left_out).collect::<Vec<_>>()),
            fitted,
            waic: fitted - scores.iter().map(|score| score.variance).sum::<f64>(),
        }
    }
}

impl Fit {
    /// A score for each row, by leaving it out.
    pub async fn scores(&self, seed: u64, progress: &Progress) -> Result<Rc<[Score]>, String> {
        if let Some(known) = self.scores.get() {
            return known.clone();
        }
        let scores = cross_validate(self, seed, progress).await.map(Rc::from);
        self.scores.get_or_init(|| scores).clone()
    }

    /// Up to this many draws of the coordinates.
    pub(super) fn points(&self, count: usize) -> Vec<Vec<f64>> {
        let table = if count <= FEW_ROWS { self.few_rows() } else { self.table() };
        let stride = if matches!(self.method, super::Method::Chains(_)) { (table.len() / count).max(1) } else { 1 };
        let outputs = self.graph.outputs_of_coordinates();
        let point = |draw: &Vec<f64>| outputs.iter().map(|&output| draw[output]).collect();
        table.iter().step_by(stride).take(count).map(point).collect()
    }
}

/// ln of a row's probability under the posterior of the others. `recorder` is a copy of the whole graph.
async fn by_refit(whole: &Fit, recorder: &mut Graph, row: &Row, seed: u64, progress: &Progress) -> Result<f64, String> {
    let graph = &whole.graph;
    let left_out = graph.variables_in(row).into_iter().map(|variable| (variable, row.place)).collect();
    let program = Rc::new(Program { left_out, ..(*graph.program).clone() });
    let without = Rc::new(Graph::new(&program, Form::plain(graph.form.rows)).map_err(|fault| fault.0)?);
    let refit = fit(&without, seed, Effort::Full, &Recent::default(), progress).await?;
    if let Some((with, without)) = whole.ln_evidence.zip(refit.ln_evidence) {
        return Ok(with - without);
    }
    let block = recorder.record_block(std::slice::from_ref(row));
    Ok(ln_mean(&recorder.ln_likelihoods(&block, &refit.points(5 * DRAWS))[0]))
}

/// A row whose weights cannot be trusted is left out for real.
async fn cross_validate(whole: &Fit, seed: u64, progress: &Progress) -> Result<Vec<Score>, String> {
    if whole.graph.program.weight != 1.0 {
        return Err(
            "Data that are grown or shrunk have no rows to leave out. Go back to your own number of rows.".into()
        );
    }
    let rows = whole.graph.observations();
    if !(2..=MOST_ROWS).contains(&rows.len()) {
        return Err(format!(
            "Cross-validation takes from 2 to 100 000 rows, and not {}.",
            write::given(rows.len() as f64)
        ));
    }
    if !rows.iter().all(|row| whole.graph.has_one_owner(row)) {
        return Err(
            "A row rests on two of the whole numbers that are summed out, so it cannot be left out alone.".into()
        );
    }
    let points = whole.points(if rows.len() <= MOST_ROWS_FOR_ALL_DRAWS { DRAWS } else { FEW_ROWS });
    let mut recorder = (*whole.graph).clone();
    let mut scores = Vec::new();
    for some in rows.chunks(BLOCK) {
        let block = recorder.record_block(some);
        scores.extend(recorder.ln_likelihoods(&block, &points).iter().map(|row| Score::by_weighting(row)));
        progress.report(scores.len(), rows.len()).await;
    }
    // Fewer draws can bear a lighter tail.
    let most_k = pareto::MOST_SHAPE.min(1.0 - 1.0 / (points.len() as f64).log10());
    let is_trusted = |score: &Score| score.pareto_k.is_some_and(|k| k <= most_k);
    let doubtful: Vec<usize> = (0..rows.len()).filter(|&place| !is_trusted(&scores[place])).collect();
    if doubtful.len() > MOST_REFITS {
        return Err(format!(
            "{} rows each sway this model too much to be left out by reweighting, and at most {MOST_REFITS} can be refitted.",
            doubtful.len()
        ));
    }
    for place in doubtful {
        let refitted = by_refit(whole, &mut recorder, &rows[place], seed, progress).await;
        let ln_left_out = refitted.map_err(|cause| format!("Row {} cannot be left out. {cause}", place + 1))?;
        scores[place] = Score { ln_left_out, pareto_k: None, ..scores[place] };
    }
    match scores.iter().position(|score| !(score.ln_left_out + score.variance).is_finite()) {
        Some(place) => Err(format!("Row {} is impossible given the others, so there is no score.", place + 1)),
        None => Ok(scores),
    }
}
