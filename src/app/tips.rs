//! What a tapped word means, and which of the author's words can be edited there.

use super::Lens;
use crate::controls::Group;
use crate::figure::glossary::{TERMS, Term};
use crate::figure::{Mark, Point};
use crate::render::{Stroke, Text};
use crate::scenario::keys;
use crate::text::write;
use serde::Serialize;

/// How near the pointer must come to a word, in the scene's units.
const REACH_OF_MOUSE: f64 = 3.0;
const REACH_OF_FINGER: f64 = 12.0;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Tip {
    pub heading: String,
    pub text: String,
    /// The ids of controls.
    pub fields: Vec<String>,
}

/// Every word that has a tip.
pub fn spellings() -> Vec<&'static str> {
    TERMS.iter().flat_map(|term| term.spellings).copied().collect()
}

/// Whether `shown` is `whole`, or a line of it, perhaps cut short.
fn is_part_of(shown: &str, whole: &str) -> bool {
    whole == shown || (shown.chars().count() > 8 && whole.contains(shown.trim_end_matches('…')))
}

fn is_caption_field(id: &str) -> bool {
    id == keys::TITLE.name || id == keys::NOTE.name
}

fn is_naming_field(id: &str) -> bool {
    keys::NAMING.iter().any(|key| key.name == id)
}

fn is_data_field(id: &str) -> bool {
    !is_naming_field(id) && !is_caption_field(id) && id != "dismiss"
}

/// The term that a text stands for: its own words, unless it is the percentage inside the interval or in a tail.
fn term_for(text: &str, level: f64) -> &str {
    if text == write::given_percent(level) {
        "interval"
    } else if text == write::given_percent((1.0 - level) / 2.0) {
        "in each tail"
    } else {
        text
    }
}

impl Lens {
    fn tip_of(&self, term: &Term) -> Tip {
        Tip { heading: term.name.into(), text: term.explained(&self.figure.facts), fields: Vec::new() }
    }

    /// A tip that offers some of the fields for the author's words.
    fn tip_with_fields(&self, heading: &str, text: String, is_offered: fn(&str) -> bool) -> Tip {
        let ids = self.controls().into_iter().filter(|control| control.group == Group::Words).map(|control| control.id);
        Tip { heading: heading.into(), text, fields: ids.filter(|id| is_offered(id)).collect() }
    }

    pub fn title_tip(&self) -> Tip {
        self.tip_with_fields("Title", String::new(), is_caption_field)
    }

    /// For a symbol, or the first term in some text.
    pub fn explain(&self, text: &str) -> Option<Tip> {
        match self.figure.facts.introduction(text) {
            Some(introduction) => Some(Tip { heading: text.into(), text: introduction, fields: Vec::new() }),
            None => Some(self.tip_of(Term::first_in(text)?)),
        }
    }

    pub(super) fn text_at(&self, pointer: Point, reach: f64) -> Option<&Text> {
        let ((x, y), _) = self.in_scene(pointer)?;
        let texts = self.scene.as_ref()?.strokes.iter().filter_map(|stroke| match stroke {
            Stroke::Text(text) => Some(text),
            _ => None,
        });
        let away = |text: &Text| (x - text.rect.x.clamp(x)).hypot(y - text.rect.y.clamp(y));
        texts
            .filter(|text| away(text) <= reach && text.text.contains(|c: char| c.is_alphabetic() || c == '%'))
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    fn is_heading_of_data(&self, text: &str) -> bool {
        let data = self.figure.facts.data.as_deref().unwrap_or("No data yet");
        self.figure.panels.iter().any(|panel| panel.heading.contains(data) && is_part_of(text, &panel.heading))
    }

    pub fn tip_at(&self, pointer: Point, finger: bool) -> Option<Tip> {
        let reach = if finger { REACH_OF_FINGER } else { REACH_OF_MOUSE };
        let text = &self.text_at(pointer, reach)?.text;
        let scenario = self.scenario()?;
        let quantity = scenario.quantity();
        if is_part_of(text, &self.figure.title) {
            Some(self.title_tip())
        } else if is_part_of(text, &quantity.label()) || *text == quantity.symbol {
            let introduction = self.figure.facts.introduction(&quantity.symbol)?;
            Some(self.tip_with_fields("The unknown", introduction, is_naming_field))
        } else if self.is_heading_of_data(text) {
            let meaning = "The data are what has been observed so far. Add or change some, and the curves follow.";
            Some(self.tip_with_fields("The data", meaning.into(), is_data_field))
        } else {
            self.explain(term_for(text, scenario.level()))
        }
    }

    /// The words of the figure, its tables and its sentence, in lower case.
    fn words_on_show(&self) -> String {
        let mut lines: Vec<&str> = Vec::new();
        for panel in &self.figure.panels {
            lines.extend(panel.marks.iter().filter_map(Mark::name));
            lines.push(&panel.heading);
            lines.push(&panel.y.label);
        }
        for table in &self.figure.tables {
            lines.extend(table.columns.iter().map(|(heading, _)| heading.as_str()));
            lines.extend(table.rows.iter().map(|row| row[0].as_str()));
        }
        lines.push(&self.figure.sentence);
        lines.join("\n").to_lowercase()
    }

    /// The first unknown, and every term that the figure, its sentence and its tables use.
    pub(super) fn glossary(&self) -> Vec<Tip> {
        let words = self.words_on_show();
        let unknown = self.figure.facts.unknowns.first().and_then(|(symbol, ..)| self.explain(symbol));
        let terms = TERMS.iter().filter(|term| term.place_in(&words).is_some());
        unknown.into_iter().chain(terms.map(|term| self.tip_of(term))).collect()
    }
}
