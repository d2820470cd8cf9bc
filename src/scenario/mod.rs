//! `Scenario`: the whole state, always valid.

pub mod examples;
pub mod keys;
mod link;

use crate::error::Result;
use crate::key::{Edit, Key, Settings};
use crate::math::random::Random;
use crate::model::{MODELS, Model, ModelDefinition};
use crate::prior::Prior;
use crate::text::write;
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone)]
pub struct Scenario {
    pub definition: &'static ModelDefinition,
    pub model: Rc<dyn Model>,
    /// One for each of the definition's slots.
    pub priors: Vec<Prior>,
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
    Replicates = 5,
    Run = 6,
    Future = 7,
    Chains = 8,
    MonteCarlo = 9,
}

impl Deref for Scenario {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

/// The priors, the parameter and the constants.
fn stated_keys(definition: &ModelDefinition) -> Vec<&'static Key> {
    definition
        .priors
        .iter()
        .map(|slot| slot.key)
        .chain(definition.parameter)
        .chain(definition.constants.iter().copied())
        .collect()
}

/// The keys that belong to a model, in the order of a link.
fn model_keys(definition: &ModelDefinition) -> Vec<&'static Key> {
    [&stated_keys(definition), definition.summaries, definition.values_key().as_slice(), definition.future].concat()
}

pub fn all_keys(definition: &ModelDefinition) -> Vec<&'static Key> {
    [&model_keys(definition), keys::OF_THE_MODEL, keys::OF_THE_PAGE].concat()
}

impl Scenario {
    /// Applies all the edits or none. New values replace the summaries, and new summaries the values.
    pub fn edited(&self, edits: Vec<Edit>) -> Result<Self> {
        Self::build(self.definition, self.settings.clone(), edits)
    }

    /// Another model in the same view: as it was in an `earlier` scenario, or else with its defaults.
    pub fn with_model(&self, name: &str, earlier: Option<&Self>) -> Result<Self> {
        let carried = keys::OF_THE_PAGE.iter().map(|&key| Edit { key, value: self.given(key).cloned() });
        let settings = earlier.map(|earlier| earlier.settings.clone()).unwrap_or_default();
        Self::build(link::model_named(name)?, settings, carried.collect())
    }

    /// The edits that give the control `id` a `value` where another number must give way: successes follow
    /// trials down, and one end of a range pushes the other.
    pub fn making_way(&self, id: &str, value: f64) -> Option<Vec<Edit>> {
        if let Some([part, whole]) = self.definition.part_of_whole.filter(|pair| id.starts_with(pair[1].name)) {
            let index = usize::from(id.ends_with('2'));
            let kept = self.element(part, index).min(value);
            return Some(vec![self.with_element(part, index, kept), self.with_element(whole, index, value)]);
        }
        let (name, end) = id.split_once('.')?;
        let key = [&keys::RANGE, &keys::OUTCOME].into_iter().find(|key| key.name == name)?;
        let range = self.range(key)?;
        let crosses = if end == "low" { value > range.high } else { value < range.low };
        crosses.then(|| vec![key.set(vec![value, value])])
    }

    /// Changes when the user has gone somewhere that Back should return from.
    pub fn place(&self) -> String {
        format!("{} {}", self.definition.name, self.text_of(&keys::VIEW))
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
        self.data_signature(&[&[&keys::SEED], self.definition.future.get(1..).unwrap_or(&[]), also].concat())
            + &self.prior_signature()
    }

    /// Differs whenever the model, its priors or the parameter in question do.
    pub fn prior_signature(&self) -> String {
        stated_keys(self.definition)
            .iter()
            .fold(self.definition.name.to_owned(), |text, key| text + "&" + &self.text_of(key))
    }

    /// Differs whenever the model, its data's summaries or any of `also` do.
    pub fn data_signature(&self, also: &[&Key]) -> String {
        let keys = [self.definition.constants, self.definition.summaries, also].concat();
        keys.iter().fold(self.definition.name.to_owned(), |text, key| text + "&" + &self.text_of(key))
    }

    pub fn future(&self) -> f64 {
        self.number(self.definition.future[0])
    }

    /// The observations one by one, where they were given so.
    pub fn values(&self) -> Option<Rc<[f64]>> {
        self.numbers(self.definition.values_key()?)
    }

    fn build(definition: &'static ModelDefinition, mut settings: Settings, edits: Vec<Edit>) -> Result<Self> {
        let sets = |key: &Key| edits.iter().any(|edit| edit.key.name == key.name && edit.value.is_some());
        let stated: Vec<bool> = definition.summaries.iter().map(|key| sets(key)).collect();
        let sets_values = definition.values_key().is_some_and(sets);
        if let Some(key) = definition.values_key().filter(|_| stated.contains(&true)) {
            settings.remove(key);
        }
        // New data are shown whole and at their own size.
        if sets_values || stated.contains(&true) {
            settings.remove(&keys::AMOUNT);
            settings.remove(&keys::STEP);
        }
        // Values of one parameter mean nothing for another.
        if definition.parameter.is_some_and(sets) {
            [&keys::RANGE, &keys::NULL, &keys::AXES, &keys::TRUTH, &keys::ESTIMATE, &keys::TOLERANCE, &keys::GUESS]
                .iter()
                .for_each(|key| settings.remove(key));
        }
        edits.into_iter().try_for_each(|edit| settings.apply(edit))?;
        if let Some(form) = definition.values.filter(|_| sets_values)
            && let Some(values) = settings.numbers(form.key)
        {
            for ((key, summary), stated) in definition.summaries.iter().zip((form.summarise)(&values)).zip(stated) {
                if stated && (settings.number(key) - summary).abs() > 1e-12 * summary.abs() {
                    let found = write::given(summary);
                    return Err(key.error(format!("The values in data give {found}. Leave out one or the other.")));
                }
                settings.apply(key.set(summary)).map_err(|error| form.key.error(error.message))?;
            }
        }
        // Where the summaries came from values, the values are to blame.
        let blamed = definition.values_key().filter(|&key| settings.given(key).is_some());
        let model = (definition.build)(&settings)
            .map_err(|error| blamed.map_or(error.clone(), |key| key.error(error.message)))?;
        let priors = definition.priors.iter().filter_map(|slot| settings.prior(slot.key)).collect();
        let scenario = Self { definition, model, priors, settings };
        scenario.check()?;
        Ok(scenario)
    }

    /// What depends on more than one key.
    fn check(&self) -> Result<()> {
        for key in
            self.definition.priors.iter().map(|slot| slot.key).chain(keys::RIVALS).chain([&keys::GUESS, &keys::SECRET])
        {
            let wants_joint = self.definition.priors[0].usual.is_joint() && key.name == "prior";
            if self
                .prior(key)
                .is_some_and(|prior| prior.is_joint() != wants_joint || (wants_joint && prior.family().is_none()))
            {
                return Err(key.error(match wants_joint {
                    true => "This model takes reference or normal_inv_chi2(mean,kappa,df,sd).",
                    false => "That is a prior for a mean and an sd together, as in model=normal-unknown.",
                }));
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

fn owner_of(name: &str) -> Option<&'static ModelDefinition> {
    MODELS.iter().copied().find(|definition| model_keys(definition).iter().any(|key| key.name == name))
}
