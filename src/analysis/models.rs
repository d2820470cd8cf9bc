//! The model on show beside those that are kept, all on the same rows.

use super::{Analysis, Cache, Pace, Study};
use crate::infer::Progress;
use crate::language::fit::{Fit, LogEstimate, Score};
use crate::model::NamedPrior;
use crate::scenario::{Kept, keys};
use std::rc::Rc;

pub struct Entrant<Merit> {
    /// Among all the models, whether or not each could be judged.
    pub index: usize,
    pub name: String,
    pub is_on_show: bool,
    pub merit: Merit,
}

pub enum Judged {
    ByPrediction(Vec<Entrant<Rc<[Score]>>>),
    ByEvidence(Vec<Entrant<LogEstimate>>),
    /// The evidence would turn on priors that were only suited to the data.
    NotByTheirPriors,
}

pub struct Contest {
    pub judged: Judged,
    /// The name of each model that is left out, and why.
    pub failures: Vec<(String, String)>,
    /// In the user's table, where they are known.
    pub row_numbers: Option<Vec<usize>>,
    /// The unknowns that have one prior in one model and another in another.
    pub with_other_priors: Vec<String>,
}

/// A model that has been fitted.
struct Candidate {
    fit: Rc<Fit>,
    row_numbers: Option<Vec<usize>>,
    suited_priors: Vec<String>,
    priors: Vec<NamedPrior>,
}

impl Candidate {
    async fn of(analysis: &Analysis, cache: &Cache, progress: &Progress) -> crate::Result<Self> {
        Ok(Self {
            fit: analysis.fit_of_rows(&cache.recent, progress).await?,
            row_numbers: analysis.data.model.row_numbers(),
            suited_priors: analysis.scenario.suited_lines(),
            priors: analysis.scenario.priors.to_vec(),
        })
    }

    async fn of_kept(on_show: &Analysis, kept: &Kept, cache: &Cache, progress: &Progress) -> crate::Result<Self> {
        let scenario = on_show.scenario.of_kept(kept)?;
        // Only the fits are shared, so that the rest of the cache stays with the model on show.
        let own_cache = Cache { recent: cache.recent.clone(), ..Cache::default() };
        let analysis = Analysis::later(&scenario, Pace::AtRest, &own_cache, progress).await?;
        Self::of(&analysis, cache, progress).await
    }

    /// Scores can be compared only where they are of the very same values.
    fn check_against(self, on_show: &Self) -> Result<Self, String> {
        let [own, others] = [&self, on_show].map(|candidate| candidate.fit.graph.observed_values());
        let pairs = || own.iter().zip(&others);
        let has_other_rows = self.row_numbers.as_ref().zip(on_show.row_numbers.as_ref()).is_some_and(|(a, b)| a != b);
        if own.len() != others.len() {
            let advice = "A gap in a predictor drops its row, so leave such rows out in the data sheet.";
            Err(format!("It is fitted to {} values, and the model on show to {}. {advice}", own.len(), others.len()))
        } else if has_other_rows {
            Err("It is fitted to other rows than the model on show.".into())
        } else if pairs().any(|((value, _), (other, _))| value != other) {
            Err("It has another outcome than the model on show, or the same on another scale.".into())
        } else if pairs().any(|((_, is_whole), (_, other))| is_whole != other) {
            Err("It takes the outcome for another kind of number: one model gives probabilities, and the other densities."
                .into())
        } else {
            Ok(self)
        }
    }
}

/// Those that have a `merit`. The rest join the `failures`.
async fn judged<Merit>(
    candidates: Vec<Entrant<Candidate>>,
    failures: &mut Vec<(String, String)>,
    merit: impl AsyncFn(&Fit) -> Result<Merit, String>,
) -> Vec<Entrant<Merit>> {
    let mut entrants = Vec::new();
    for Entrant { index, name, is_on_show, merit: candidate } in candidates {
        match merit(&candidate.fit).await {
            Ok(merit) => entrants.push(Entrant { index, name, is_on_show, merit }),
            Err(why) => failures.push((name, why)),
        }
    }
    entrants
}

fn with_other_priors(candidates: &[Entrant<Candidate>]) -> Vec<String> {
    let all: Vec<&NamedPrior> = candidates.iter().flat_map(|candidate| &candidate.merit.priors).collect();
    let mut labels = Vec::new();
    for own in &all {
        if all.iter().any(|other| other.name == own.name && other.prior != own.prior) && !labels.contains(&own.label) {
            labels.push(own.label.clone());
        }
    }
    labels
}

const NO_EVIDENCE: &str = "It has no evidence: a prior is improper, or the draws are too uneven to tell.";

pub(super) async fn study(analysis: &Analysis, cache: &Cache, progress: &Progress) -> Study {
    if analysis.scenario.is_simulated() {
        return Study::Unavailable("Models are compared on your own data. Switch from the simulated ones.".into());
    }
    let on_show = match Candidate::of(analysis, cache, progress).await {
        Ok(candidate) => candidate,
        Err(error) => return Study::Unavailable(error.message),
    };
    let mut candidates = Vec::new();
    let mut failures = Vec::new();
    for (index, kept) in analysis.scenario.contestants().into_iter().enumerate() {
        let fitted = if kept.is_on_show {
            Candidate::of(analysis, cache, progress).await
        } else {
            Candidate::of_kept(analysis, &kept, cache, progress).await
        };
        match fitted.map_err(|error| error.message).and_then(|candidate| candidate.check_against(&on_show)) {
            Ok(merit) => candidates.push(Entrant { index, name: kept.name, is_on_show: kept.is_on_show, merit }),
            Err(why) => failures.push((kept.name, why)),
        }
    }
    let with_other_priors = with_other_priors(&candidates);
    // A prior that all the models share moves all their evidences alike.
    let is_shared = |line: &String| candidates.iter().all(|other| other.merit.suited_priors.contains(line));
    let judged = if analysis.scenario.is(&keys::JUDGE, "loo") {
        let scores = async |fit: &Fit| fit.scores(analysis.seed(), progress).await;
        Judged::ByPrediction(judged(candidates, &mut failures, scores).await)
    } else if candidates.iter().flat_map(|candidate| &candidate.merit.suited_priors).all(is_shared) {
        let evidence = async |fit: &Fit| fit.estimated_evidence().ok_or(NO_EVIDENCE.to_owned());
        Judged::ByEvidence(judged(candidates, &mut failures, evidence).await)
    } else {
        Judged::NotByTheirPriors
    };
    Study::Models(Contest { judged, failures, row_numbers: on_show.row_numbers, with_other_priors })
}
