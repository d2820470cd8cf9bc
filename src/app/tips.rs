//! What a tapped word means, and which of the author's words can be edited there.

use super::Lens;
use crate::controls::Group;
use crate::figure::glossary::{TERMS, Term};
use crate::figure::{Mark, Point};
use crate::render::{Stroke, Text};
use crate::scenario::keys;
use serde::Serialize;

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

impl Lens {
    fn tip_of(&self, term: &Term) -> Tip {
        Tip { heading: term.name.into(), text: term.explained(&self.figure.facts), fields: Vec::new() }
    }

    /// For a symbol, or the first term in some text.
    pub fn explain(&self, text: &str) -> Option<Tip> {
        let symbol =
            self.figure.facts.introduction(text).map(|it| Tip { heading: text.into(), text: it, fields: Vec::new() });
        symbol.or_else(|| Some(self.tip_of(Term::first_in(text)?)))
    }

    pub(super) fn text_at(&self, pointer: Point, reach: f64) -> Option<&Text> {
        let ((x, y), _) = self.in_scene(pointer)?;
        let texts = self
            .scene
            .as_ref()?
            .strokes
            .iter()
            .filter_map(|it| if let Stroke::Text(text) = it { Some(text) } else { None });
        let away = |text: &Text| (x - text.rect.x.clamp(x)).hypot(y - text.rect.y.clamp(y));
        texts
            .filter(|text| away(text) <= reach && text.text.contains(|it: char| it.is_alphabetic() || it == '%'))
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    pub fn tip_at(&self, pointer: Point, finger: bool) -> Option<Tip> {
        let (text, scenario) = (&self.text_at(pointer, if finger { 12.0 } else { 3.0 })?.text, self.scenario()?);
        let naming = keys::NAMING.map(|key| key.name.to_owned());
        let editing = |heading: &str, text: String, keep: &dyn Fn(&String) -> bool| {
            let ids = self.controls().into_iter().filter(|it| it.group == Group::Words).map(|it| it.id);
            Some(Tip { heading: heading.into(), text, fields: ids.filter(keep).collect() })
        };
        let (quantity, is_caption) =
            (scenario.quantity(), |id: &String| [keys::TITLE.name, keys::NOTE.name].contains(&&**id));
        let data = self.figure.facts.data.as_deref().unwrap_or("No data yet");
        if is_part_of(text, &self.figure.title) {
            editing("Title", String::new(), &is_caption)
        } else if is_part_of(text, &quantity.label()) || *text == quantity.symbol {
            editing("The unknown", self.figure.facts.introduction(&quantity.symbol)?, &|id| naming.contains(id))
        } else if self.figure.panels.iter().any(|it| it.heading.contains(data) && is_part_of(text, &it.heading)) {
            let text = "The data are what has been observed so far. Add or change some, and the curves follow.";
            editing("The data", text.into(), &|id| !naming.contains(id) && !is_caption(id))
        } else {
            let shares = [("interval", scenario.level()), ("in each tail", (1.0 - scenario.level()) / 2.0)];
            let share = shares.into_iter().find(|it| *text == crate::text::write::given_percent(it.1));
            self.explain(share.map_or(text, |it| it.0))
        }
    }

    /// Every term that the figure, its sentence and its tables use.
    pub(super) fn glossary(&self) -> Vec<Tip> {
        let figure = &self.figure;
        let drawn = figure
            .panels
            .iter()
            .flat_map(|it| it.marks.iter().filter_map(Mark::name).chain([&*it.heading, &it.y.label]));
        let listed = figure
            .tables
            .iter()
            .flat_map(|it| it.columns.iter().map(|column| &*column.0).chain(it.rows.iter().map(|row| &*row[0])));
        let all = drawn.chain(listed).chain([&*figure.sentence]).collect::<Vec<_>>().join("\n").to_lowercase();
        let symbol = figure.facts.unknowns.first().and_then(|it| self.explain(&it.0));
        symbol
            .into_iter()
            .chain(TERMS.iter().filter(|term| term.place_in(&all).is_some()).map(|term| self.tip_of(term)))
            .collect()
    }
}
