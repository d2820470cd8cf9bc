//! Most settings are about something: a null is about a quantity, a prior about an unknown, a value to predict at about
//! a column. When an edit takes that away, the setting waits in the document, and it comes back when its subject does.

use super::document::{Origin, Setting, Subject, Waiting};
use super::rows::Moves;
use super::{Scenario, choices, keys, model_keys};
use crate::error::Result;
use crate::key::{Edit, Key, Kind, Value};
use crate::model::text::{ASSUME, AT, PriorLine};
use crate::model::{Predictor, PriorSlot, forms};
use crate::prior::Prior;
use std::rc::Rc;

/// In `at`, this leaves a column at a value that suits it.
const UNSTATED: &str = "NA";
/// Priors whose centres are this many of their spreads apart are on different scales.
const FAR_IN_SPREADS: f64 = 10.0;

/// A group of keys that are all about the same thing.
#[derive(Clone, Copy)]
enum Topic {
    /// The parts that a table's columns play.
    Roles,
    /// What is asked about one outcome, and from which other columns.
    Question,
    /// A prior with a part for each category.
    Categories,
    /// A range of new observations.
    Prediction,
    /// What only separate priors have.
    SeparatePriors,
    /// The author's words for a quantity.
    Words,
    /// Values on a quantity's scale.
    Values,
    Rivals,
}

impl Topic {
    /// Each of these decides what those after it are about.
    const OF_THE_MODEL: [Self; 2] = [Self::Roles, Self::Question];
    const OF_THE_FIGURE: [Self; 5] = [Self::Prediction, Self::SeparatePriors, Self::Words, Self::Values, Self::Rivals];

    fn keys(self, scenario: &Scenario) -> Vec<&'static Key> {
        let definition = scenario.definition;
        match self {
            Self::Roles => choices::keys_about_columns(definition).chain(definition.parameter).collect(),
            Self::Question => {
                definition.picks().iter().skip(1).map(|pick| pick.key).chain(definition.parameter).collect()
            }
            Self::Categories => model_keys(definition).into_iter().filter(|key| key.kind == Kind::Dirichlet).collect(),
            Self::Prediction => vec![&keys::OUTCOME],
            Self::SeparatePriors => {
                definition.priors.iter().skip(1).map(|slot| slot.key).chain([&keys::VARY]).collect()
            }
            Self::Words => keys::NAMING.to_vec(),
            Self::Values => keys::OF_THE_QUANTITY.to_vec(),
            Self::Rivals => keys::OF_THE_RIVALS.to_vec(),
        }
    }

    fn about(self, scenario: &Scenario) -> Vec<String> {
        let outcome = scenario.picks().take(1).flat_map(|pick| scenario.picked(pick.key)).collect::<String>();
        // Values on the scale of an outcome mean nothing for its log.
        let scale = format!("{outcome}{}", forms::form_of(scenario, &outcome));
        let quantity = scenario.quantity().key.clone();
        let form = if scenario.in_slots.iter().any(Prior::is_joint) { "joint" } else { "separate" }.to_owned();
        let headers = if scenario.definition.picks().is_empty() { Vec::new() } else { scenario.headers() };
        match self {
            Self::Roles => [vec!["table".to_owned()], headers].concat(),
            Self::Question => [vec!["outcome".to_owned(), outcome], headers].concat(),
            Self::Categories => scenario.definition.labels.map(|key| scenario.text_of(key)).into_iter().collect(),
            Self::Prediction => vec![scale],
            Self::SeparatePriors => vec![outcome, form],
            Self::Words => vec![quantity],
            Self::Values => vec![scale, quantity],
            Self::Rivals => vec![scale, form, scenario.varied().map_or(String::new(), |varied| varied.name.clone())],
        }
    }
}

impl Scenario {
    /// A model that lacks a choice, or a text that cannot be read, has no quantity yet.
    pub fn is_ready(&self) -> bool {
        !self.quantity().key.is_empty()
    }

    /// A prior takes its scale from the kind of outcome and the columns other than the predictors. The unknown goes by
    /// its name in words, which tells an intercept at the means from one at 0, and follows a group that changes places.
    fn subject_of_prior(&self, unknown: &str) -> Subject {
        let is_unused_extra =
            |key: &Key| self.picks().any(|pick| pick.is_extra && pick.key == key) && self.text_of(key).is_empty();
        let single = choices::keys_about_columns(self.definition)
            .filter(|key| key.kind != Kind::Labels && !is_unused_extra(key));
        let quantity = self.model.quantities().into_iter().find(|quantity| quantity.key == unknown);
        let meaning = quantity.filter(|quantity| quantity.is_named).map_or(unknown.into(), |quantity| quantity.name);
        let about: Vec<String> = single.map(|key| self.text_of(key)).chain([meaning]).collect();
        Subject::new(&ASSUME, &about)
    }

    /// The unknowns that have the page's prior while one of the user's, set under other choices, is waiting.
    pub fn priors_set_aside(&self) -> Vec<String> {
        let waiting = self.document.on_show.waiting.iter().filter(|(subject, _)| subject.key == ASSUME.name);
        let lines: Vec<PriorLine> = waiting.filter_map(|(_, own)| PriorLine::parse(&own.value.text()).ok()).collect();
        let mut names = self.automatic();
        names.retain(|name| lines.iter().any(|line| line.name == *name));
        names
    }

    /// Whether `at` has a value for each of the model's predictors.
    pub(super) fn takes_predictors(&self) -> bool {
        self.is_ready() && self.definition.future.contains(&&AT)
    }

    /// One for each cell of `at`.
    fn subjects_of_prediction(&self) -> Vec<Subject> {
        let subject = |predictor: Predictor| Subject::new(&AT, &[predictor.column.name]);
        self.model.design().predictors.into_iter().map(subject).collect()
    }

    /// Every subject that is on show, with its setting unless the page chose that or there is none.
    fn settings_by_subject(&self) -> Vec<(Subject, Option<Setting>)> {
        let typed = |text: &str| Setting { value: text.into(), origin: Origin::Typed };
        let mut all = Vec::new();
        for topic in Topic::OF_THE_MODEL.into_iter().chain([Topic::Categories]).chain(Topic::OF_THE_FIGURE) {
            let about = topic.about(self);
            for key in topic.keys(self) {
                let setting = self.given(key).map(|value| Setting { value: value.clone(), origin: self.origin(key) });
                all.push((Subject::new(key, &about), setting.filter(|setting| setting.origin != Origin::Suited)));
            }
        }
        let automatic = self.automatic();
        for line in self.prior_lines() {
            let is_own = !automatic.contains(&line.name);
            all.push((self.subject_of_prior(&line.name), is_own.then(|| typed(&line.text()))));
        }
        let subjects = self.subjects_of_prediction();
        let cells = self.labels(&AT).filter(|cells| cells.len() == subjects.len()).unwrap_or_default();
        for (place, subject) in subjects.into_iter().enumerate() {
            // A label that the data lack just now is waiting, and its cell says nothing of it.
            if let Some(cell) = cells.get(place).filter(|cell| *cell != UNSTATED) {
                all.push((subject, Some(typed(cell))));
            }
        }
        all
    }

    /// With the settings of a topic that were waiting for its present subject, and without those about the last one.
    /// `stated` are the edits that led here, which have the last word.
    fn with_topic(mut self, topic: Topic, known: &Waiting, stated: &[Edit], keeps_unknown: bool) -> Self {
        let about = topic.about(&self);
        let is_stated = |key: &Key| stated.iter().any(|edit| edit.key == key && edit.value.is_some());
        let open: Vec<&'static Key> = topic.keys(&self).into_iter().filter(|key| !is_stated(key)).collect();
        let setting_of = |key: &Key| known.get(&Subject::new(key, &about));
        if keeps_unknown && open.iter().all(|key| setting_of(key).is_none()) {
            return self;
        }
        let edit_of = |&key: &&'static Key| Edit { key, value: setting_of(key).map(|setting| setting.value.clone()) };
        let edits: Vec<Edit> =
            open.iter().map(edit_of).filter(|edit| edit.value.as_ref() != self.given(edit.key)).collect();
        if !edits.is_empty() {
            // What no longer suits the model, such as a null outside its range, is left out.
            match self.edited(choices::prepared(&self, edits)) {
                Ok(restored) if restored.is_ready() || !self.is_ready() => self = restored,
                _ => return self,
            }
        }
        for key in open {
            if setting_of(key).is_some_and(|setting| setting.origin == Origin::Shown) {
                self.document.on_show.shown.insert(key.name);
            }
        }
        self
    }

    /// With the user's own prior in place of the page's, for each unknown that has had one.
    fn with_own_priors(self, known: &Waiting) -> Result<Self> {
        let mut lines = self.prior_lines();
        let mut automatic = self.automatic();
        for line in &mut lines {
            if automatic.contains(&line.name)
                && let Some(own) = known.get(&self.subject_of_prior(&line.name))
            {
                automatic.retain(|name| *name != line.name);
                line.prior = PriorLine::parse(&own.value.text())?.prior;
            }
        }
        if automatic == self.automatic() {
            return Ok(self);
        }
        self.edited(vec![ASSUME.set(&*PriorLine::text_of_all(&lines)), keys::automatic(automatic)])
    }

    /// With the user's own value to predict at, for each column that has had one and can take it.
    fn with_own_prediction(self, known: &Waiting) -> Result<Self> {
        if !self.takes_predictors() {
            return Ok(self);
        }
        let mut cells = Vec::new();
        for (Predictor { column, .. }, subject) in
            self.model.design().predictors.iter().zip(self.subjects_of_prediction())
        {
            let own = known.get(&subject).map(|setting| setting.value.text());
            cells.push(own.filter(|cell| column.value_of(cell).is_some()).unwrap_or_else(|| UNSTATED.to_owned()));
        }
        let has_any = cells.iter().any(|cell| cell != UNSTATED);
        let edit = if has_any { AT.set(Value::Labels(cells.into())) } else { AT.unset() };
        if edit.value.as_ref() == self.given(&AT) { Ok(self) } else { self.edited(vec![edit]) }
    }

    /// Without the rivals that the page chose, once the user's prior is on another scale, where none has any weight.
    fn without_rivals_left_behind(self) -> Result<Self> {
        let Some(varied) = self.varied() else { return Ok(self) };
        let slots = self.rival_slots();
        let is_left_behind = |slot: &PriorSlot| {
            let rival = self.prior(slot.key).filter(|_| self.origin(slot.key) == Origin::Shown)?;
            let [rival, own] = [&rival, &varied.prior].map(|prior| match prior {
                Prior::Named(..) if !prior.is_joint() => prior.dist(slot.range).ok().flatten(),
                _ => None,
            });
            let (rival, own) = rival.zip(own)?;
            Some((rival.centre() - own.centre()).abs() > FAR_IN_SPREADS * (rival.spread() + own.spread()))
        };
        if slots.is_empty() || !slots.iter().all(|slot| is_left_behind(slot) == Some(true)) {
            return Ok(self);
        }
        self.edited(slots.iter().map(|slot| slot.key.unset()).collect())
    }

    /// Without `vary`, where it names an unknown that has gone.
    fn without_stale_variation(self) -> Result<Self> {
        let is_gone = self.has(&keys::VARY) && self.varied().is_some_and(|varied| !self.is(&keys::VARY, &varied.name));
        if is_gone { self.edited(vec![keys::VARY.unset()]) } else { Ok(self) }
    }
}

/// `after` is what the `stated` edits made of `before`. Gives it the settings that are about what it shows, and leaves
/// the rest waiting.
pub(super) fn exchanged(before: &Scenario, mut after: Scenario, stated: &[Edit], moves: &Moves) -> Result<Scenario> {
    let on_show = before.settings_by_subject().into_iter().filter_map(|(subject, setting)| Some((subject, setting?)));
    let mut known = Waiting::new();
    for (subject, setting) in Waiting::clone(&before.document.on_show.waiting).into_iter().chain(on_show) {
        known.insert(Subject { about: moves.keys_of(&subject.about), ..subject }, setting);
    }
    let is_new = |topic: Topic, after: &Scenario| moves.keys_of(&topic.about(before)) != topic.about(after);

    // Columns that are met for the first time keep the choices that still suit them.
    for topic in Topic::OF_THE_MODEL {
        if is_new(topic, &after) {
            after = after.with_topic(topic, &known, stated, true);
        }
    }
    after = after.with_topic(Topic::Categories, &known, stated, true).with_own_priors(&known)?;
    for topic in Topic::OF_THE_FIGURE {
        if is_new(topic, &after) {
            // What was set before there was any quantity is meant for the first one.
            after = after.with_topic(topic, &known, stated, !before.is_ready());
        }
        after = after.without_stale_variation()?;
    }
    after = after.without_rivals_left_behind()?;
    let has_other_columns = before.subjects_of_prediction() != after.subjects_of_prediction();
    if has_other_columns || before.columns() != after.columns() || !after.has(&AT) {
        after = after.with_own_prediction(&known)?;
    }

    for (subject, _) in after.settings_by_subject() {
        known.remove(&subject);
    }
    after.document.on_show.waiting = Rc::new(known);
    Ok(after)
}
