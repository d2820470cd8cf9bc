//! The ready-made scenarios, read from `examples.txt`.

use super::{Mode, Scenario, all_keys, keys};
use crate::error::Result;
use crate::key::Edit;
use crate::model::MODELS;
use crate::model::text::ASSUME;
use std::cell::RefCell;
use std::mem::discriminant;
use std::rc::Rc;

/// The example that the bare page opens on.
pub const WELCOME: &str = "welcome";

#[derive(Clone, Default)]
pub struct Example {
    pub name: &'static str,
    pub topic: &'static str,
    pub title: &'static str,
    /// What the library calls it, where it has a place there.
    pub tile: Option<&'static str>,
    pub story: &'static str,
    /// What it asks in its own view.
    question: &'static str,
    /// What it asks in other views, by their names.
    other_questions: Vec<(&'static str, &'static str)>,
    /// Its own main sentence, with blanks.
    sentence: Option<&'static str>,
    /// The ids of the controls that it opens with, besides the view's own.
    pub controls: &'static str,
    /// The keys, besides the model and its data, that the title and the story speak of.
    subject: &'static str,
    scenario: &'static str,
}

/// A line "# Topic" opens a topic. An example is its name, then lines of the form "field: text", then its scenario.
pub fn all() -> Vec<Example> {
    let mut topic = "";
    let mut examples = Vec::new();
    for block in include_str!("examples.txt").split("\n\n") {
        match block.strip_prefix("# ") {
            Some(heading) => topic = heading,
            None => examples.push(Example::read(block, topic)),
        }
    }
    examples
}

/// An example, and the scenario that it states.
type Read = (Example, Result<Scenario>);

thread_local! {
    /// The example that was last asked for, and its own scenario. Every frame of a drag compares itself with that.
    static LAST: RefCell<Option<Rc<Read>>> = const { RefCell::new(None) };
}

fn named(name: &str) -> Option<Rc<Read>> {
    if let Some(last) = LAST.with_borrow(Clone::clone).filter(|last| last.0.name == name) {
        return Some(last);
    }
    let example = all().into_iter().find(|example| example.name == name)?;
    let stated = Scenario::parse(example.scenario);
    let found = Rc::new((example, stated));
    LAST.set(Some(found.clone()));
    Some(found)
}

impl Example {
    fn read(block: &'static str, topic: &'static str) -> Self {
        let mut lines = block.lines();
        let mut example = Self { topic, name: lines.next().unwrap_or(""), ..Self::default() };
        example.scenario = lines.next_back().unwrap_or("");
        for (field, text) in lines.filter_map(|line| line.split_once(": ")) {
            match field {
                "title" => (example.title, example.tile) = (text, Some(text)),
                "tile" => example.tile = (text != "none").then_some(text),
                "story" => example.story = text,
                "ask" => example.question = text,
                "say" => example.sentence = Some(text),
                "controls" => example.controls = text,
                "subject" => example.subject = text,
                view => example.other_questions.push((view, text)),
            }
        }
        example
    }

    fn model(&self) -> &'static str {
        let stated = self.scenario.split('&').find_map(|pair| pair.strip_prefix("model="));
        stated.unwrap_or(MODELS[0].name)
    }

    pub(super) fn stated(&self) -> Result<Scenario> {
        named(self.name).map_or_else(|| Scenario::parse(self.scenario), |named| named.1.clone())
    }

    pub fn opens_with(&self, id: &str) -> bool {
        // "toss" takes in "toss.unwrap".
        self.controls
            .split(' ')
            .any(|own| id.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    }

    /// Whether `scenario` shows the figure that the example is about. Its choices within a view are there to be tried.
    pub fn is_on_show(&self, scenario: &Scenario) -> bool {
        let is_same_mode = |own: Scenario| discriminant(&own.mode()) == discriminant(&scenario.mode());
        self.stated().is_ok_and(is_same_mode)
    }

    /// What it asks of the figure on show.
    pub fn question_for(&self, scenario: &Scenario) -> Option<&'static str> {
        if self.is_on_show(scenario) {
            return Some(self.question);
        }
        let view = if scenario.mode() == Mode::Check { "check" } else { scenario.chosen(&keys::VIEW) };
        self.other_questions.iter().find(|&&(name, _)| name == view).map(|&(_, question)| question)
    }

    /// Its own sentence, while it is true and about the quantity in question.
    pub fn sentence_for(&self, scenario: &Scenario) -> Option<&'static str> {
        let sentence = self.sentence?;
        let own = self.stated().ok()?;
        let is_same_question =
            own.focus == scenario.focus && own.marked() == scenario.marked() && own.words == scenario.words;
        (is_same_question && self.describes(scenario)).then_some(sentence)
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
        let example = named(&self.given(&keys::EXAMPLE)?.text())?.0.clone();
        (example.model() == self.definition.name).then_some(example)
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

    /// The edits that take away an example's words and stated priors, which are not about data that the user brings.
    pub(super) fn dropping_borrowed(&self) -> Vec<Edit> {
        let Some(own) = self.example().and_then(|example| example.stated().ok()) else { return Vec::new() };
        let words = self.definition.nouns.iter().map(|slot| slot.key).chain(keys::NAMING);
        let borrowed = words.chain([&ASSUME]).filter(|key| own.has(key) && own.given(key) == self.given(key));
        let mut edits: Vec<Edit> = borrowed.map(|key| key.unset()).collect();
        if self.is(&keys::EXAMPLE, WELCOME) {
            edits.push(keys::EXAMPLE.unset());
        }
        edits
    }

    /// The author's title, or else an example's, which shows only while it is true.
    pub fn title(&self) -> String {
        let is_borrowed = |example: &Example| !self.has(&keys::TITLE) || self.is(&keys::TITLE, example.title);
        match self.example().filter(|example| example.name != WELCOME).filter(is_borrowed) {
            Some(example) if example.describes(self) => example.title.into(),
            Some(_) => String::new(),
            None => self.text_of(&keys::TITLE),
        }
    }

    /// As it goes to someone else: the bare page's welcome stays behind once the figure is the user's own.
    pub fn to_send(&self) -> Self {
        let is_own = self.is(&keys::EXAMPLE, WELCOME) && !self.is_opening();
        let unwelcoming = if is_own { self.edited(vec![keys::EXAMPLE.unset()]).ok() } else { None };
        unwelcoming.unwrap_or_else(|| self.clone())
    }
}
