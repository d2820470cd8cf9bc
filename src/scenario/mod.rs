//! `Scenario`: a document, with the model that its settings give. It is always valid. Only `reduce` changes it.

mod action;
mod choices;
mod document;
pub mod examples;
mod fitting;
mod importing;
mod kept;
pub mod keys;
mod link;
mod migration;
mod mode;
mod observing;
mod priors;
pub mod released;
mod rows;
mod stored;
mod subjects;
mod switching;
mod typed;
mod unhonoured;
mod visiting;

pub use action::{Action, reduce};
pub use document::{Document, Origin};
pub use kept::Kept;
pub use link::MOST_LINK;
pub use mode::Mode;
pub use stored::{Bulk, StoredDocument, StoredTable};

use crate::error::{Error, Result};
use crate::key::{Edit, Frame, Key, NamedEdit, Settings};
use crate::math::random::Random;
use crate::model::{MODELS, ModelDefinition, ModelRef, NamedPrior, PriorSlot, Quantity, Words};
use crate::parts;
use crate::prior::Prior;
use crate::text::write;
use serde::{Deserialize, Serialize};
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Keys", try_from = "Keys")]
pub struct Scenario {
    pub definition: &'static ModelDefinition,
    document: Document,
    /// With the user's own data. Like all that follows, it follows from the settings.
    pub model: ModelRef,
    /// The prior in each of `slots`.
    pub in_slots: Vec<Prior>,
    /// Those, and the ones that the model keeps in its statements.
    pub priors: Rc<[NamedPrior]>,
    /// The quantity in question.
    pub focus: usize,
    pub words: Rc<Words>,
    /// All of the model's, in the author's words.
    pub quantities: Rc<[Quantity]>,
}

/// The numbers are fixed, so that links keep their draws.
#[derive(Clone, Copy)]
pub enum Stream {
    Draws = 1,
    Order = 2,
    Truth = 3,
    Experiments = 4,
    Replicates = 5,
    Chains = 8,
    MonteCarlo = 9,
}

impl Deref for Scenario {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.document.on_show.settings
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self::build(MODELS[0], Settings::default(), Vec::new()).expect("the defaults are valid")
    }
}

impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        self.document == other.document
    }
}

/// The priors, the parameter and the constants.
fn stated_keys(definition: &ModelDefinition) -> Vec<&'static Key> {
    let priors = definition.priors.iter().map(|slot| slot.key);
    priors.chain(definition.parameter).chain(definition.constants.iter().copied()).collect()
}

/// The keys that belong to a model, in the order of a link.
pub fn model_keys(definition: &ModelDefinition) -> Vec<&'static Key> {
    let (values, labels) = (definition.values_key(), definition.labels);
    let nouns: Vec<&Key> = definition.nouns.iter().map(|slot| slot.key).collect();
    [
        &stated_keys(definition),
        definition.summaries,
        values.as_slice(),
        labels.as_slice(),
        definition.predictor.as_slice(),
        &nouns,
        definition.future,
    ]
    .concat()
}

pub fn all_keys(definition: &ModelDefinition) -> Vec<&'static Key> {
    [&model_keys(definition), keys::OF_THE_MODEL, keys::OF_THE_PAGE].concat()
}

fn owner_of(name: &str) -> Option<&'static ModelDefinition> {
    MODELS.iter().copied().find(|definition| model_keys(definition).iter().any(|key| key.name == name))
}

impl Scenario {
    /// Applies all the edits or none. New values replace the summaries, and new summaries the values.
    pub fn edited(&self, edits: Vec<Edit>) -> Result<Self> {
        Self::of(self.document.clone(), edits)
    }

    /// The scenario of a document, after these edits to the model on show.
    fn of(mut document: Document, edits: Vec<Edit>) -> Result<Self> {
        let setup = &mut document.on_show;
        setup.shown.retain(|name| edits.iter().all(|edit| edit.key.name != *name));
        let built = Self::build(link::model_named(setup.model)?, std::mem::take(&mut setup.settings), edits)?;
        setup.settings = built.document.on_show.settings;
        Ok(Self { document, ..built })
    }

    /// Only what the numbers and the figure depend on.
    pub fn without(&self, keys: &[&Key]) -> Self {
        Self { document: Document::of(self.definition.name, Settings::without(self, keys)), ..self.clone() }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn origin(&self, key: &Key) -> Origin {
        self.document.on_show.origin(key.name)
    }

    /// Edits that came by name. Those for another model's keys are left out.
    pub fn resolve(&self, edits: &[NamedEdit]) -> Vec<Edit> {
        resolve(self.definition, edits)
    }

    /// The name of each row of the data, where the model has a field for each.
    pub fn row_names(&self) -> Option<Rc<[String]>> {
        self.labels(self.definition.labels.filter(|_| self.definition.compares_groups())?)
    }

    pub fn quantity(&self) -> &Quantity {
        &self.quantities[self.focus]
    }

    /// Whether the quantity in question is the model's only unknown, and so has a curve of likelihood.
    pub fn has_one_unknown(&self) -> bool {
        self.model.only_unknown() == Some(self.focus)
    }

    pub fn parameters(&self) -> &[Quantity] {
        &self.quantities[..self.model.parameters().len()]
    }

    pub fn level(&self) -> f64 {
        self.number(&keys::LEVEL)
    }

    pub fn future(&self) -> f64 {
        self.number(self.definition.future[0])
    }

    /// The user's observations one by one, where they were given so.
    pub fn values(&self) -> Option<Rc<[f64]>> {
        self.numbers(self.definition.values_key()?)
    }

    /// The data as named columns, where the model takes them so.
    #[inline(always)]
    pub fn columns(&self) -> Option<Frame> {
        if parts::HAS_REST { Some(self.frame(self.definition.frame_key()?)) } else { None }
    }

    pub fn seed(&self, stream: Stream) -> f64 {
        let own = match stream {
            Stream::Order => self.optional(&keys::DATA_SEED),
            Stream::Truth => self.optional(&keys::SECRET_SEED),
            _ => None,
        };
        own.unwrap_or_else(|| self.number(&keys::SEED))
    }

    /// Each use of chance has its own `stream`.
    pub fn random(&self, stream: Stream) -> Random {
        Random::new(self.seed(stream) as u64, stream as u64)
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
        let blamed = definition.values_key().filter(|&key| settings.has(key));
        let model = (definition.build)(&settings)
            .map_err(|error| blamed.map_or(error.clone(), |key| key.error(error.message)))?;
        model.settled().into_iter().try_for_each(|edit| settings.apply(edit))?;
        let mut priors: Vec<Prior> = definition.priors.iter().filter_map(|slot| settings.prior(slot.key)).collect();
        if let (true, Some(_), [first, second]) =
            (priors.first().is_some_and(Prior::is_joint), definition.joint_prior, definition.priors)
        {
            if settings.has(second.key) {
                return Err(second.key.error(format!(
                    "Give {} a prior of its own too, such as flat: {} is about both.",
                    first.key.name,
                    priors[0].kind()
                )));
            }
            priors.truncate(1);
        }
        let focus = definition.parameter.map_or(Ok(0), |key| find_quantity(&model, key, &settings.text_of(key)))?;
        let words = Rc::new(Words::of(definition, &settings));
        let quantities = words.quantities(&*model, focus).into();
        let document = Document::of(definition.name, settings);
        let mut scenario =
            Self { definition, document, model, in_slots: priors, priors: Rc::default(), focus, words, quantities };
        scenario.priors = scenario.named_priors().into();
        scenario.check()?;
        Ok(scenario)
    }

    /// What depends on more than one key.
    fn check(&self) -> Result<()> {
        let is_judged = self.is(&keys::PREDICT, "check") || self.is(&keys::COMPARE, "models");
        if is_judged || self.is_on(&keys::WIDTHS) || self.has(&keys::TEST) {
            parts::need_rest()?;
        }
        self.kept()?;
        let slots = self.slots();
        let is_joint = |slot: &PriorSlot| slot.usual.is_joint();
        let rivals = keys::RIVALS.map(|key| (key, self.varied().is_some_and(|varied| varied.prior.is_joint())));
        let marginals = [&keys::GUESS].into_iter().chain(keys::SECRET).map(|key| (key, false));
        for (key, wants_joint) in slots.iter().map(|slot| (slot.key, is_joint(slot))).chain(rivals).chain(marginals) {
            let is_wrong = |prior: Prior| prior.is_joint() != wants_joint || (wants_joint && prior.family().is_none());
            if self.prior(key).is_some_and(is_wrong) {
                return Err(key.error(match wants_joint {
                    true => "Beside a prior on the mean and sd together, this must be reference or normal_inv_chi2(mean,kappa,df,sd).",
                    false => "That is a prior for a mean and an sd together, as in model=normal-unknown.",
                }));
            }
        }
        // What a text's unknown can be changes as it is typed, and must not be refused for a null.
        let truths = keys::TRUTH.into_iter().zip(self.parameters());
        for (key, &Quantity { range, .. }) in
            truths.chain([(&keys::NULL, self.quantity())]).filter(|_| !slots.is_empty())
        {
            if self.optional(key).is_some_and(|value| !range.contains(value)) {
                return Err(key.error(format!("This must lie in {}.", write::interval(range))));
            }
        }
        if !slots.is_empty()
            && self.has(&keys::VARY)
            && !["prior", "prior2"].iter().any(|name| self.is(&keys::VARY, name))
        {
            return Err(keys::VARY.error("Give prior or prior2."));
        }
        if self.marked().is_none() && !self.text_of(&keys::MARK).is_empty() {
            return Err(keys::MARK.error("Give a number, and then perhaps a comma and a name for it."));
        }
        if self.numbers(&keys::AXES).is_some_and(|axes| axes[0] >= axes[1] || axes[2] <= 0.0) {
            return Err(keys::AXES.error("Give left,right,top, with left below right and top above 0."));
        }
        Ok(())
    }
}

fn find_quantity(model: &ModelRef, key: &Key, name: &str) -> Result<usize> {
    let mut names: Vec<String> = model.quantities().into_iter().map(|quantity| quantity.key).collect();
    model.find(name).ok_or_else(|| {
        if names.len() > 5 {
            names.splice(3..names.len() - 1, ["…".to_owned()]);
        }
        key.error(format!("{} is not one of {}.", write::quoted(name), write::listing(&names, "or")))
    })
}

fn resolve(definition: &ModelDefinition, edits: &[NamedEdit]) -> Vec<Edit> {
    let known = all_keys(definition);
    let one = |(name, value): &NamedEdit| {
        Some(Edit { key: known.iter().find(|key| key.name == name)?, value: value.clone() })
    };
    edits.iter().filter_map(one).collect()
}

/// A scenario on its way to a worker: the name of its model, and its settings.
#[derive(Serialize, Deserialize)]
struct Keys(String, Vec<NamedEdit>);

impl From<Scenario> for Keys {
    fn from(scenario: Scenario) -> Self {
        Self(scenario.definition.name.to_owned(), scenario.named_edits())
    }
}

impl TryFrom<Keys> for Scenario {
    type Error = Error;

    fn try_from(Keys(model, edits): Keys) -> Result<Self> {
        let (definition, mut settings) = (link::model_named(&model)?, Settings::default());
        resolve(definition, &edits).into_iter().try_for_each(|edit| settings.apply(edit))?;
        Self::build(definition, settings, Vec::new())
    }
}
