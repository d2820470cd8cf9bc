//! The laws of the document, over every model and every view.

use super::{document, give, link, open_file, reloaded};
use crate::common::SEED;
use bayes_lens::app::Lens;
use bayes_lens::controls::{Control, Widget};
use bayes_lens::math::random::Random;
use bayes_lens::model::{MODELS, ModelDefinition};
use bayes_lens::scenario::{Origin, Scenario, all_keys, keys};
use std::panic::{AssertUnwindSafe, catch_unwind};

const FILES: [&str; 6] = [
    "x,y\n1,2\n2,3\n3,7\n4,6\n5,11\n6,12\n",
    "group,y,age,mass\nA,1,31,60\nA,0,45,72\nA,0,52,81\nB,1,28,55\nB,1,39,90\nB,0,61,77\n",
    "school,estimate,se\nNorth,12,4\nSouth,3,5\nEast,-2,6\nWest,7,3\n",
    "x,successes,trials\n-1,1,9\n0,4,9\n1,8,9\n",
    "group,successes,trials\nold,3,20\nnew,9,20\n",
    "y\n1\n0\n1\n1\n",
];
const STEPS: usize = 16;

fn each_model_and_view() -> impl Iterator<Item = (&'static ModelDefinition, &'static str)> {
    MODELS.into_iter().flat_map(|model| keys::VIEW.options().iter().map(move |(view, _)| (model, *view)))
}

/// Tries every case, so that one run shows all that break a law.
fn assert_of_each_model_and_view(mut law: impl FnMut(usize, &'static ModelDefinition, &'static str)) {
    let mut broken = Vec::new();
    for (seed, (model, view)) in each_model_and_view().enumerate() {
        if catch_unwind(AssertUnwindSafe(|| law(seed, model, view))).is_err() {
            broken.push(format!("{} {view}", model.name));
        }
    }
    assert!(broken.is_empty(), "{broken:?}");
}

/// Something that a user might type over what a field holds, and that is likely to be taken.
fn amended(control: &Control) -> Option<String> {
    let text = control.widget.text()?;
    if let Ok(number) = text.parse::<f64>() {
        return Some(if number.fract() == 0.0 { number + 1.0 } else { (number * 900.0).round() / 1000.0 }.to_string());
    }
    match text.rfind(|letter: char| letter.is_ascii_digit()) {
        Some(place) => {
            let digit = if &text[place..=place] == "1" { "2" } else { "1" };
            Some(format!("{}{digit}{}", &text[..place], &text[place + 1..]))
        }
        None if control.id == "data" => Some("1 0 1 0 1".into()),
        None => Some("Mine".into()),
    }
}

struct Walk {
    lens: Lens,
    random: Random,
    /// What has been done, for a failure to show.
    trail: Vec<String>,
    links: Vec<String>,
}

impl Walk {
    fn new(model: &ModelDefinition, view: &str, seed: usize) -> Self {
        let start = format!("model={}&view={view}", model.name);
        let lens = Lens::new(&start, SEED);
        Self { links: vec![link(&lens)], lens, random: Random::new(seed as u64, 0), trail: vec![start] }
    }

    fn below(&mut self, count: usize) -> usize {
        (self.random.uniform() * count as f64) as usize % count
    }

    fn give(&mut self, id: &str, input: &str) {
        self.trail.push(format!("{id} ← {input:?}"));
        give(&mut self.lens, id, input);
    }

    fn use_any_control(&mut self) {
        let mut controls = self.lens.controls();
        controls.retain(|control| !["player", "sheet.open"].contains(&control.id.as_str()));
        let control = &controls[self.below(controls.len())];
        let input = match &control.widget {
            Widget::Choice { options, .. } | Widget::Pictures { options, .. } | Widget::Buttons { options, .. } => {
                options[self.below(options.len())].0.clone()
            }
            Widget::Switch { on } => if *on { "no" } else { "yes" }.into(),
            _ => amended(control).unwrap_or_default(),
        };
        self.give(&control.id, &input);
    }

    fn leave_sheet(&mut self) {
        self.give("sheet.use", "");
        self.give("sheet.close", "");
    }

    /// One thing that a user does, which is at most one step to undo.
    fn step(&mut self) {
        match self.below(12) {
            0 | 1 => {
                let model = MODELS[self.below(MODELS.len())];
                self.give("model", model.name);
                self.give("sheet.close", "");
            }
            2 | 3 => {
                let file = FILES[self.below(FILES.len())];
                self.trail.push(format!("open {file:?}"));
                open_file(&mut self.lens, file);
                self.leave_sheet();
            }
            4 => {
                self.give("sheet.open", "");
                self.give("sheet.cell.2.1", "1");
                self.leave_sheet();
            }
            5 => {
                let place = self.below(self.links.len());
                self.trail.push(format!("go back to {}", self.links[place]));
                self.lens.visit(&self.links[place]);
                while self.lens.read_on() {}
                assert_eq!(link(&self.lens), self.links[place], "{:#?}", self.trail);
            }
            _ => self.use_any_control(),
        }
        self.links.push(link(&self.lens));
    }

    fn sometimes_reload(&mut self) {
        if self.below(6) == 0 {
            self.trail.push("reload".into());
            let after = reloaded(&self.lens);
            assert!(after.to_keep() == self.lens.to_keep(), "{:#?}", self.trail);
            self.lens = after;
        }
    }
}

/// All that a figure is worked out from. A link leaves out the columns that the model does not read.
fn inputs_of_figure(scenario: &Scenario) -> impl PartialEq + std::fmt::Debug {
    let keys = all_keys(scenario.definition).into_iter().filter(|&key| Some(key) != scenario.definition.frame_key());
    let settings: Vec<(&str, String)> = keys.map(|key| (key.name, scenario.text_of(key))).collect();
    let columns = scenario.shared_columns().map(|frame| frame.text());
    (settings, columns, scenario.model.data(), scenario.priors.clone(), scenario.quantity().key.clone())
}

#[test]
fn the_link_opened_afresh_gives_the_figure_on_show() {
    assert_of_each_model_and_view(|seed, model, view| {
        let mut walk = Walk::new(model, view, seed);
        for _ in 0..STEPS {
            walk.step();
            walk.sometimes_reload();
            let opened =
                Scenario::parse(&link(&walk.lens)).unwrap_or_else(|error| panic!("{error}: {:#?}", walk.trail));
            assert_eq!(inputs_of_figure(&opened), inputs_of_figure(walk.lens.scenario().unwrap()), "{:#?}", walk.trail);
        }
        // Figures take long, so each model's walks end in one, and the views take turns.
        if seed % 7 == 0 {
            walk.lens.finish();
            let opened = crate::common::lens(&link(&walk.lens));
            let words = |lens: &Lens| (lens.figure().title.clone(), lens.figure().sentence.clone());
            assert_eq!(words(&opened), words(&walk.lens), "{:#?}", walk.trail);
            if opened.figure().failure.is_none() {
                assert_eq!(opened.figure().description(), walk.lens.figure().description(), "{:#?}", walk.trail);
            }
        }
    });
}

#[test]
fn undo_restores_the_whole_document() {
    let mut changes = 0;
    assert_of_each_model_and_view(|seed, model, view| {
        let mut walk = Walk::new(model, view, 1000 + seed);
        for _ in 0..STEPS {
            let before = document(&walk.lens);
            walk.step();
            let after = document(&walk.lens);
            // With nothing to redo, this only ends the typing and takes back any refused text.
            if after == before {
                walk.lens.redo();
            } else {
                changes += 1;
                walk.lens.redo();
                walk.lens.undo();
                assert_eq!(document(&walk.lens), before, "{:#?}", walk.trail);
                walk.lens.redo();
                assert_eq!(document(&walk.lens), after, "{:#?}", walk.trail);
            }
            walk.sometimes_reload();
        }
    });
    assert!(changes > each_model_and_view().count() * STEPS / 2, "{changes}");
}

/// What the user has typed: the text of each field by its label, and the settings that came in a link.
struct Typed {
    fields: Vec<(String, Option<String>)>,
    settings: Vec<String>,
}

impl Typed {
    /// The link, with each of some settings that its model takes.
    fn linked(start: String) -> String {
        let add = |link: String, setting: &str| {
            let longer = format!("{link}&{setting}");
            if Scenario::parse(&longer).is_ok() { longer } else { link }
        };
        ["null=0.25", "range=0.125,0.375", "outcome=1,2"].into_iter().fold(start, add)
    }

    fn assert_kept(&self, lens: &Lens, labels: &[(String, String)], detour: &str) {
        let now = Self::of(lens, labels);
        for (field, typed) in now.fields.iter().zip(&self.fields) {
            assert_eq!(field, typed, "{detour}");
        }
        assert_eq!(now.settings, self.settings, "{detour}");
    }

    fn of(lens: &Lens, labels: &[(String, String)]) -> Self {
        let controls = lens.controls();
        let field = |(stem, label): &(String, String)| {
            let control = controls.iter().find(|control| control.label == *label && stem_of(control) == *stem);
            (format!("{stem}: {label}"), control.and_then(|control| control.widget.text()).map(str::to_owned))
        };
        let scenario = lens.scenario().unwrap();
        let linked = [&keys::NULL, &keys::RANGE, &keys::OUTCOME];
        assert!(linked.iter().all(|key| scenario.origin(key) == Origin::Typed));
        Self { fields: labels.iter().map(field).collect(), settings: linked.map(|key| scenario.text_of(key)).into() }
    }
}

/// Its id, less any place in a list, since predictors change places.
fn stem_of(control: &Control) -> String {
    control.id.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned()
}

/// Types in every field that `is_wanted`, and gives the stems and labels of those.
fn type_everywhere(lens: &mut Lens, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let mut typed = Vec::new();
    for id in lens.controls().into_iter().map(|control| control.id).filter(|id| is_wanted(id)) {
        let before = document(lens);
        let control = lens.controls().into_iter().find(|control| control.id == id);
        if let Some(input) = control.as_ref().and_then(amended) {
            give(lens, &id, &input);
            lens.redo();
        }
        if document(lens) != before {
            typed.push(id);
        }
    }
    let controls = lens.controls().into_iter().filter(|control| typed.contains(&control.id));
    controls.map(|control| (stem_of(&control), control.label)).collect()
}

/// The inputs that lead to another quantity, column or form of the model, and back: (id, away, back).
fn side_trips(lens: &Lens) -> Vec<(String, String, String)> {
    let definition = lens.scenario().unwrap().definition;
    let keys = definition.constants.iter().copied().chain(definition.parameter).chain([&keys::VARY, &keys::VIEW]);
    let names: Vec<&str> = keys.map(|key| key.name).collect();
    let mut trips = Vec::new();
    for control in lens.controls() {
        let mut add = |away: &str, back: &str| trips.push((control.id.clone(), away.to_owned(), back.to_owned()));
        match &control.widget {
            _ if !names.contains(&control.id.split('.').next().unwrap()) => {}
            Widget::Choice { options, chosen } | Widget::Pictures { options, chosen, .. } => {
                options.iter().filter(|(name, _)| name != chosen).take(2).for_each(|(name, _)| add(name, chosen));
            }
            Widget::Switch { on: true } => add("no", "yes"),
            Widget::Switch { on: false } => add("yes", "no"),
            _ => {}
        }
    }
    trips
}

#[test]
fn all_that_was_typed_is_there_after_a_detour() {
    assert_of_each_model_and_view(|seed, model, view| {
        let mut lens = Lens::new(&Typed::linked(format!("model={}&view={view}", model.name)), SEED);
        let labels = type_everywhere(&mut lens, |_| true);
        let typed = Typed::of(&lens, &labels);
        assert!(labels.len() >= 2, "{} {view}", model.name);
        let check =
            |lens: &Lens, detour: &str| typed.assert_kept(lens, &labels, &format!("{} {view}: {detour}", model.name));

        // Some models lack some views, so coming back includes choosing the view again.
        let own_view = lens.scenario().unwrap().chosen(&keys::VIEW);

        for (id, away, back) in side_trips(&lens) {
            let mut tab = reloaded(&lens);
            check(&tab, "a reload");
            give(&mut tab, &id, &away);
            tab = reloaded(&tab);
            give(&mut tab, &id, &back);
            check(&tab, &format!("{id} ← {away}"));
        }
        give(&mut lens, "rewrite", "");
        give(&mut lens, "model", model.name);
        give(&mut lens, "view", own_view);
        check(&lens, "Edit as text");
        for other in MODELS.into_iter().skip(seed % 3).step_by(3).filter(|other| other.name != model.name) {
            give(&mut lens, "model", other.name);
        }
        lens = reloaded(&lens);
        give(&mut lens, "model", model.name);
        give(&mut lens, "view", own_view);
        check(&lens, "other models");
        for (other, file) in MODELS.into_iter().skip(seed % 3).step_by(3).zip(FILES.iter().cycle().skip(seed)) {
            if other.name != model.name {
                give(&mut lens, "model", other.name);
                give(&mut lens, "sheet.close", "");
                open_file(&mut lens, file);
                give(&mut lens, "sheet.close", "");
                give(&mut lens, "model", model.name);
                give(&mut lens, "sheet.close", "");
                give(&mut lens, "view", own_view);
                check(&lens, &format!("{file:?} under {}", other.name));
            }
        }
    });
}

#[test]
fn all_that_was_typed_about_a_file_is_there_after_another_file() {
    let mut tried = 0;
    assert_of_each_model_and_view(|_, model, view| {
        let start = format!("model={}&view={view}", model.name);
        let is_taken = |file: &&str| {
            let mut lens = Lens::new(&start, SEED);
            open_file(&mut lens, file);
            let scenario = lens.scenario().unwrap();
            scenario.uses_table() && !scenario.quantity().key.is_empty()
        };
        let Some(own) = FILES.into_iter().find(is_taken) else { return };
        let mut lens = Lens::new(&start, SEED);
        open_file(&mut lens, own);
        // The data themselves are what the files replace.
        let is_data = |id: &str| {
            let data_keys = model.summaries.iter().chain(model.constants).copied().chain(model.labels);
            let stems = data_keys.map(|key| key.name).chain(["data", "measure", "step", "amount", "predictor"]);
            stems.collect::<Vec<_>>().contains(&id.split('.').next().unwrap())
                || id.ends_with(".name")
                || id.ends_with(".count")
        };
        let labels = type_everywhere(&mut lens, |id| !is_data(id));
        let typed = Typed::of(&lens, &labels);
        for other in FILES {
            open_file(&mut lens, other);
            give(&mut lens, "sheet.close", "");
            lens = reloaded(&lens);
            open_file(&mut lens, own);
            typed.assert_kept(&lens, &labels, &format!("{start}: {other:?}"));
        }
        tried += 1;
    });
    assert!(2 * tried > each_model_and_view().count(), "{tried}");
}
