//! `Scenario`: the whole state, always valid.

pub mod examples;
pub mod keys;
mod link;

use crate::error::Result;
use crate::key::{Edit, Key, Settings};
use crate::math::random::Random;
use crate::model::{MODELS, Model, Spec};
use crate::prior::Prior;
use crate::text::write;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone)]
pub struct Scenario {
    pub spec: &'static Spec,
    pub model: Rc<dyn Model>,
    pub prior: Prior,
    /// Holds the summaries even where the data came as values.
    settings: Settings,
}

/// The numbers are fixed, so that links keep their draws.
#[derive(Clone, Copy)]
pub enum Stream {
    Draws = 1,
    Order = 2,
    Truth = 3,
    Experiments = 4,
}

impl Deref for Scenario {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

/// The keys that belong to a model, in the order of a link.
fn model_keys(spec: &Spec) -> Vec<&'static Key> {
    [&[spec.prior], spec.constants, spec.summaries, &[spec.values, spec.future]].concat()
}

fn all_keys(spec: &Spec) -> Vec<&'static Key> {
    [&model_keys(spec), keys::OF_THE_MODEL, keys::OF_THE_PAGE].concat()
}

impl Scenario {
    /// Applies all the edits or none. New values replace the summaries, and new summaries the values.
    pub fn edited(&self, edits: Vec<Edit>) -> Result<Self> {
        Self::build(self.spec, self.settings.clone(), edits)
    }

    /// Another model in the same view: as it was in an `earlier` scenario, or else with its defaults.
    pub fn with_model(&self, name: &str, earlier: Option<&Self>) -> Result<Self> {
        let carried = keys::OF_THE_PAGE.iter().map(|&key| Edit { key, value: self.given(key).cloned() });
        let settings = earlier.map(|earlier| earlier.settings.clone()).unwrap_or_default();
        Self::build(link::model_named(name)?, settings, carried.collect())
    }

    /// The edits that let the control `id` take `value`: successes follow trials down, and one end
    /// of a range pushes the other.
    pub fn making_way(&self, id: &str, value: f64) -> Option<Vec<Edit>> {
        if let Some([part, whole]) = self.spec.part_of_whole.filter(|pair| pair[1].name == id) {
            return (self.number(part) > value).then(|| vec![part.set(value), whole.set(value)]);
        }
        let (name, end) = id.split_once('.')?;
        let key = [&keys::RANGE, &keys::OUTCOME].into_iter().find(|key| key.name == name)?;
        let range = self.range(key)?;
        let crosses = if end == "low" { value > range.high } else { value < range.low };
        crosses.then(|| vec![key.set(vec![value, value])])
    }

    /// Changes when the user has gone somewhere that Back should return from.
    pub fn place(&self) -> String {
        format!("{} {}", self.spec.name, self.text_of(&keys::VIEW))
    }

    pub fn level(&self) -> f64 {
        self.number(&keys::LEVEL)
    }

    /// One seed gives each use of chance its own `stream`.
    pub fn random(&self, stream: Stream) -> Random {
        Random::new(self.number(&keys::SEED) as u64, stream as u64)
    }

    /// Differs whenever the prior, the seed or the `data_signature` does.
    pub fn signature(&self, also: &[&Key]) -> String {
        self.data_signature(&[&[self.spec.prior, &keys::SEED], also].concat())
    }

    /// Differs whenever the model, its data's summaries or any of `also` do.
    pub fn data_signature(&self, also: &[&Key]) -> String {
        let keys = [self.spec.constants, self.spec.summaries, also].concat();
        keys.iter().fold(self.spec.name.to_owned(), |text, key| text + "&" + &self.text_of(key))
    }

    pub fn future(&self) -> f64 {
        self.number(self.spec.future)
    }

    /// The observations one by one, where they were given so.
    pub fn values(&self) -> Option<Rc<[f64]>> {
        self.numbers(self.spec.values)
    }

    fn build(spec: &'static Spec, mut settings: Settings, edits: Vec<Edit>) -> Result<Self> {
        let sets = |key: &Key| edits.iter().any(|edit| edit.key.name == key.name && edit.value.is_some());
        let stated: Vec<bool> = spec.summaries.iter().map(|key| sets(key)).collect();
        let sets_values = sets(spec.values);
        if stated.contains(&true) {
            settings.remove(spec.values);
        }
        // New data are shown whole and at their own size.
        if sets_values || stated.contains(&true) {
            settings.remove(&keys::AMOUNT);
            settings.remove(&keys::STEP);
        }
        edits.into_iter().try_for_each(|edit| settings.apply(edit))?;
        if let Some(values) = settings.numbers(spec.values).filter(|_| sets_values) {
            for ((key, summary), stated) in spec.summaries.iter().zip((spec.summarise)(&values)).zip(stated) {
                if stated && (settings.number(key) - summary).abs() > 1e-12 * summary.abs() {
                    let found = write::given(summary);
                    return Err(key.error(format!("The values in data give {found}. Leave out one or the other.")));
                }
                settings.apply(key.set(summary)).map_err(|error| spec.values.error(error.message))?;
            }
        }
        let model = (spec.build)(&settings)?;
        let prior = settings.prior(spec.prior).ok_or_else(|| spec.prior.error("A prior is missing."))?;
        let scenario = Self { spec, model, prior, settings };
        scenario.check()?;
        Ok(scenario)
    }

    /// What depends on more than one key.
    fn check(&self) -> Result<()> {
        let families: Vec<&str> = self.spec.families.iter().map(|family| family.name).collect();
        for key in [self.spec.prior].iter().chain(&keys::RIVALS) {
            if self.settings.prior(key).is_some_and(|prior| !families.contains(&prior.family.name)) {
                return Err(key.error(format!(
                    "The {} model takes a {} prior.",
                    self.spec.name,
                    write::listing(&families, "or")
                )));
            }
        }
        let range = self.model.parameter().range;
        for key in [&keys::NULL, &keys::TRUTH] {
            if self.optional(key).is_some_and(|value| !range.contains(value)) {
                return Err(key.error(format!("This must lie in {}.", write::interval(range))));
            }
        }
        if self.numbers(&keys::AXES).is_some_and(|axes| axes[0] >= axes[1] || axes[2] <= 0.0) {
            return Err(keys::AXES.error("Give left,right,top, with left below right and top above 0."));
        }
        Ok(())
    }
}

fn owner_of(name: &str) -> Option<&'static Spec> {
    MODELS.iter().copied().find(|spec| model_keys(spec).iter().any(|key| key.name == name))
}
