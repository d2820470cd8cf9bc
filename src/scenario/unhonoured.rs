//! What was asked for and cannot be had. The figure says so, and the functions refuse where a number would differ.

use super::{Mode, Scenario, keys};
use crate::error::Error;
use crate::key::Key;
use crate::model::text::{AT, FACTORS, PREDICTED, ROW};
use crate::model::{Design, Predictor, forms};
use crate::text::write::{self, count_of, quoted};

pub struct Unhonoured {
    pub key: &'static Key,
    pub message: String,
}

impl From<Unhonoured> for Error {
    fn from(request: Unhonoured) -> Self {
        request.key.error(request.message)
    }
}

impl Scenario {
    /// All that bears on the figure on show.
    pub fn unhonoured(&self) -> Vec<Unhonoured> {
        let mut all = self.unhonoured_in_data();
        all.extend(self.choices_on_show().into_iter().filter_map(|key| self.unoffered(key)));
        match self.mode() {
            Mode::Future | Mode::Check => all.extend(self.unhonoured_in_prediction()),
            Mode::Priors => all.extend(self.unvaried()),
            _ => {}
        }
        all
    }

    /// Those that bear on every number.
    pub fn unhonoured_in_data(&self) -> Vec<Unhonoured> {
        let mut all = Vec::new();
        let uses_truth = self.is_simulated() || matches!(self.mode(), Mode::Repeated | Mode::Sampling | Mode::Trial);
        if uses_truth && let Some(entry) = self.unused_truths().first() {
            let message = format!("{} in “true” is not an unknown’s name:value, so it is not used.", quoted(entry));
            all.push(Unhonoured { key: &keys::TRUE, message });
        }
        let frame = self.columns().unwrap_or_default();
        if let Some(name) = self.picked(&FACTORS).into_iter().find(|name| frame.column(name).is_none()) {
            let message = format!("{} in “factors” is not a column, so it is not used.", quoted(&name));
            all.push(Unhonoured { key: &FACTORS, message });
        }
        let is_absent = |name: &String| frame.columns.iter().all(|column| column.name != *name);
        if let Some((name, _)) = forms::entries(self).into_iter().find(|(name, _)| is_absent(name)) {
            let message = format!("{} in “transform” is not a column, so it is not used.", quoted(&name));
            all.push(Unhonoured { key: &forms::TRANSFORM, message });
        }
        all
    }

    pub fn unhonoured_in_prediction(&self) -> Vec<Unhonoured> {
        let design = self.model.design();
        [self.unused_at(&design), self.unpredicted(&design), self.absent_row(&design)].into_iter().flatten().collect()
    }

    /// The keys that choose among figures, and apply to the one on show.
    fn choices_on_show(&self) -> Vec<&'static Key> {
        let of_view = match self.chosen(&keys::VIEW) {
            "predict" => &keys::PREDICT,
            "learn" => &keys::LEARN,
            "decide" => &keys::DECIDE,
            "compare" => &keys::COMPARE,
            "compute" => &keys::METHOD,
            _ => &keys::UPDATE,
        };
        let of_mode = match self.mode() {
            Mode::Update | Mode::Steps => Some(&keys::PICTURE),
            Mode::Check if self.is(&keys::CHECK, "statistic") => Some(&keys::STATISTIC),
            Mode::Check => Some(&keys::CHECK),
            Mode::Repeated => Some(&keys::PROCEDURE),
            _ => None,
        };
        [&keys::VIEW, of_view].into_iter().chain(of_mode).collect()
    }

    fn unoffered(&self, key: &'static Key) -> Option<Unhonoured> {
        let asked = self.option(key);
        if !self.has(key) || self.offers(key, asked) {
            return None;
        }
        let missing = format!("“{}” ({}={asked}) is not available here", key.label_of(asked), key.name);
        let mut message = if self.offered(key).len() > 1 {
            format!("{missing}, so this shows “{}”.", key.label_of(self.chosen(key)))
        } else {
            format!("{missing}.")
        };
        if asked == "trial" {
            message += " A trial needs two arms, each with a chance of success.";
        } else if self.quantity().is_nominal && [&keys::VIEW, &keys::LEARN].contains(&key) {
            message += " It needs an unknown that is a number, and a hypothesis is a name.";
        }
        Some(Unhonoured { key, message })
    }

    fn unvaried(&self) -> Option<Unhonoured> {
        let varied = &self.varied()?.name;
        if !self.has(&keys::VARY) || self.is(&keys::VARY, varied) {
            return None;
        }
        let asked = quoted(&self.text_of(&keys::VARY));
        let message = format!("{asked} has no prior to vary, so this varies that of {varied}.");
        Some(Unhonoured { key: &keys::VARY, message })
    }

    fn unused_at(&self, design: &Design) -> Option<Unhonoured> {
        if !self.takes_predictors() {
            return None;
        }
        let cells = self.labels(&AT)?;
        let design = &design.predictors;
        if cells.len() != design.len() {
            let given = count_of(cells.len() as f64, "value", "values");
            let message = format!("“at” has {given} where this model takes {}, so it is not used.", design.len());
            return Some(Unhonoured { key: &AT, message });
        }
        // NA asks for the usual value.
        let is_unused = |(cell, predictor): &(&String, &Predictor)| {
            *cell != "NA" && predictor.column.value_of(cell) != Some(predictor.value)
        };
        let (cell, predictor) = cells.iter().zip(design).find(is_unused)?;
        let message = format!("{} in “at” is no value of {}, so it is not used.", quoted(cell), predictor.column.name);
        Some(Unhonoured { key: &AT, message })
    }

    fn unpredicted(&self, design: &Design) -> Option<Unhonoured> {
        let name = &design.predicted()?.name;
        if !self.has(&PREDICTED) || self.is(&PREDICTED, name) {
            return None;
        }
        let asked = quoted(&self.text_of(&PREDICTED));
        Some(Unhonoured {
            key: &PREDICTED,
            message: format!("{asked} is no outcome of this model, so it is not predicted."),
        })
    }

    fn absent_row(&self, design: &Design) -> Option<Unhonoured> {
        let asked = self.given(&ROW).and(self.optional(&ROW))?;
        let used = design.row.as_ref()?.number as f64;
        if used == asked {
            return None;
        }
        let [asked, used] = [asked, used].map(write::given);
        Some(Unhonoured {
            key: &ROW,
            message: format!("The data have no complete row {asked}, and row {used} is the nearest."),
        })
    }
}
