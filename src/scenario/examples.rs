//! The ready-made scenarios, read from `examples.txt`.

use super::{Mode, Scenario, all_keys, keys};
use crate::error::Result;
use crate::key::Edit;
use crate::model::MODELS;

/// The example that the bare page opens on.
pub const WELCOME: &str = "welcome";

pub struct Example {
    pub name: &'static str,
    pub topic: &'static str,
    pub title: &'static str,
    pub story: &'static str,
    pub question: &'static str,
    /// The keys, besides the model and its data, that the title and the story speak of. A dash for none.
    subject: &'static str,
    scenario: &'static str,
}

/// A line "# Topic" opens a topic. An example is six lines, in the order of `Example` less its topic.
pub fn all() -> Vec<Example> {
    let mut topic = "";
    let mut examples = Vec::new();
    for block in include_str!("examples.txt").split("\n\n") {
        let mut lines = block.lines();
        let mut next = || lines.next().unwrap_or("");
        let name = next();
        topic = name.strip_prefix("# ").unwrap_or(topic);
        let example =
            Example { name, topic, title: next(), story: next(), question: next(), subject: next(), scenario: next() };
        if !example.title.is_empty() {
            examples.push(example);
        }
    }
    examples
}

impl Example {
    fn model(&self) -> &'static str {
        let stated = self.scenario.split('&').find_map(|pair| pair.strip_prefix("model="));
        stated.unwrap_or(MODELS[0].name)
    }

    pub(super) fn stated(&self) -> Result<Scenario> {
        Scenario::parse(self.scenario)
    }

    /// Its prior is a demonstration's, and gives way to one that suits any data that the user loads.
    pub fn scenario(&self) -> Result<Scenario> {
        let stated = self.stated()?;
        let open = stated.opening(stated.definition.fitted.iter().copied());
        let mut edits = vec![keys::EXAMPLE.set(self.name), open];
        if self.name != WELCOME {
            edits.push(keys::TITLE.set(self.title));
        }
        stated.edited(edits)
    }

    /// Whether `scenario` has data that are not the example's.
    pub(super) fn has_other_data_than(&self, scenario: &Scenario) -> bool {
        let Ok(own) = self.stated() else { return true };
        let mut keys = own.keys_of_typed_data().into_iter();
        keys.any(|key| scenario.get(key) != own.get(key))
    }

    /// Whether its title and its story are still true of `scenario`.
    pub fn describes(&self, scenario: &Scenario) -> bool {
        let Ok(own) = self.stated() else { return false };
        let definition = own.definition;
        let subject =
            all_keys(definition).into_iter().filter(|key| self.subject.split(' ').any(|name| name == key.name));
        let data = definition
            .constants
            .iter()
            .chain(definition.summaries)
            .copied()
            .filter(|key| !matches!(key.name, "assume" | "errors"))
            .chain([&keys::SOURCE]);
        scenario.definition.name == definition.name && data.chain(subject).all(|key| scenario.get(key) == own.get(key))
    }
}

impl Scenario {
    /// An older link may name an example that has since moved to another model. Its title is then its author's.
    pub fn example(&self) -> Option<Example> {
        self.given(&keys::EXAMPLE)?;
        let named = all().into_iter().find(|example| self.is(&keys::EXAMPLE, example.name))?;
        (named.model() == self.definition.name).then_some(named)
    }

    /// Whether this is the bare page, with nothing changed yet.
    pub fn is_opening(&self) -> bool {
        if !self.is_welcoming() {
            return false;
        }
        let original = self.example().and_then(|example| example.scenario().ok());
        original.is_some_and(|original| original.summary_link() == self.summary_link())
    }

    /// Whether the bare page's story is on show.
    pub fn is_welcoming(&self) -> bool {
        self.is(&keys::EXAMPLE, WELCOME) && self.mode() == Mode::Update && !self.is_unrevealed()
    }

    /// The edits that take away an example's words, which are not about data that the user brings.
    pub(super) fn dropping_borrowed_words(&self) -> Vec<Edit> {
        let Some(own) = self.example().and_then(|example| example.stated().ok()) else { return Vec::new() };
        let words = self.definition.nouns.iter().map(|slot| slot.key).chain(keys::NAMING);
        let borrowed = words.filter(|key| own.has(key) && own.given(key) == self.given(key));
        let mut edits: Vec<Edit> = borrowed.map(|key| key.unset()).collect();
        if self.is(&keys::EXAMPLE, WELCOME) {
            edits.push(keys::EXAMPLE.unset());
        }
        edits
    }

    /// The author's title. An example's own shows only while it is true.
    pub fn title(&self) -> String {
        let is_outdated =
            self.example().is_some_and(|example| self.is(&keys::TITLE, example.title) && !example.describes(self));
        if is_outdated { String::new() } else { self.text_of(&keys::TITLE) }
    }
}
