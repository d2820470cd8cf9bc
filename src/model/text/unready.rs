//! A model that cannot be worked out yet. The scenario keeps all that was typed, and its figure says what is wrong.

use super::*;
use crate::dist::Normal;

struct Unready {
    error: Error,
    settled: Vec<Edit>,
}

pub fn unready(error: Error, settled: Vec<Edit>) -> Result<ModelRef> {
    Ok(Rc::new(Unready { error, settled }))
}

impl Described for Unready {
    fn data_in_words(&self, _: &Words) -> String {
        String::new()
    }

    fn size_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.count(size)
    }

    fn statements(&self, _: &Settings) -> Option<Statements> {
        None
    }

    fn outcome_in_words(&self, _: f64, _: &Words) -> String {
        String::new()
    }
}

impl Model for Unready {
    fn parameters(&self) -> Vec<Quantity> {
        vec![Quantity::new("", "θ", "", Interval::REAL)]
    }

    fn find(&self, _: &str) -> Option<usize> {
        Some(0)
    }

    fn settled(&self) -> Vec<Edit> {
        self.settled.clone()
    }

    fn data(&self) -> Dataset {
        SufficientStats::default().into()
    }

    fn with_data(&self, _: &Dataset) -> ModelRef {
        Rc::new(Self { error: self.error.clone(), settled: Vec::new() })
    }

    fn ln_likelihood(&self, _: &[f64]) -> f64 {
        0.0
    }

    fn sampling(&self, _: &[f64], _: usize, _: f64) -> DistRef {
        Rc::new(Normal { mean: 0.0, sd: 1.0 })
    }

    fn simulate(&self, _: &[f64], _: Amount, _: &mut Random) -> Result<Simulation> {
        Err(self.error.clone())
    }

    fn posterior(self: Rc<Self>, _: &[ResolvedPrior], _: Accuracy) -> Result<PosteriorRef> {
        Err(self.error.clone())
    }
}
