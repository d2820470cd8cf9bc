//! The author's own words for the unknown, and for what is observed.

use super::{Model, ModelDefinition, Quantity};
use crate::key::{Key, Kind, Settings};
use crate::text::write::{capitalised, count_of};

/// These three are about the quantity in question.
pub static LABEL: Key = Key::new("label", "Name", Kind::Text, "");
pub static SYMBOL: Key = Key::new("symbol", "Symbol", Kind::Text, "");
pub static UNIT: Key = Key::new("unit", "Unit", Kind::Text, "");
pub static NAMING: [&Key; 3] = [&LABEL, &SYMBOL, &UNIT];
/// What was measured or counted, as the user's table heads it.
pub static MEASURE: Key = Key::new("measure", "Name of the data", Kind::Text, "");

const MOST_IN_SYMBOL: usize = 16;

/// A key whose value is a noun, and the key that counts such things.
#[derive(Clone, Copy)]
pub struct NounSlot {
    pub key: &'static Key,
    /// What is said where the key has no value.
    pub stock: &'static str,
    pub counter: Option<&'static Key>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Noun {
    pub one: String,
    pub many: String,
    pub is_given: bool,
}

const IRREGULAR: [[&str; 2]; 6] = [
    ["child", "children"],
    ["person", "people"],
    ["man", "men"],
    ["woman", "women"],
    ["mouse", "mice"],
    ["fish", "fish"],
];

impl Noun {
    /// From "toss, tosses", or from either of those by the regular rules of English.
    pub fn of(text: &str) -> Self {
        let ends = |endings: &[&str]| endings.iter().any(|ending| text.ends_with(ending));
        let cut = |letters: usize| &text[..text.len() - letters];
        let last = text.rsplit(' ').next().filter(|_| !text.contains([',', '/'])).unwrap_or(text);
        if let Some(forms) = IRREGULAR.into_iter().find(|forms| forms.contains(&last)) {
            let [one, many] = forms.map(|form| format!("{}{form}", cut(last.len())));
            return Self { one, many, is_given: false };
        }
        let (one, many) = match text.split_once([',', '/']).map(|(one, many)| (one.trim(), many.trim())) {
            Some(("", word) | (word, "")) => return Self::of(word.replace([',', '/'], " ").trim()),
            Some((one, many)) => (one.to_owned(), many.to_owned()),
            None if ends(&["sses", "ches", "shes", "xes", "yeses"]) => (cut(2).into(), text.into()),
            None if ends(&["ies"]) => (format!("{}y", cut(3)), text.into()),
            None if ends(&["ss", "us", "is", "ch", "sh", "x", "yes"]) => (text.into(), format!("{text}es")),
            None if ends(&["s"]) => (cut(1).into(), text.into()),
            None if ends(&["y"]) && !ends(&["ay", "ey", "oy", "uy"]) => (text.into(), format!("{}ies", cut(1))),
            None => (text.into(), format!("{text}s")),
        };
        Self { one, many, is_given: false }
    }

    /// "1 toss", "10 tosses".
    pub fn count(&self, count: f64) -> String {
        count_of(count, &self.one, &self.many)
    }

    /// "10 new tosses".
    pub fn count_new(&self, count: f64) -> String {
        count_of(count, &format!("new {}", self.one), &format!("new {}", self.many))
    }

    /// "next wait", or "mean of 5 new waits".
    pub fn next_or_mean(&self, count: f64) -> String {
        if count == 1.0 { format!("next {}", self.one) } else { format!("mean of {}", self.count_new(count)) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    pub observation: Noun,
    /// What is counted among the observations, and its opposite.
    pub event: Noun,
    pub other: Noun,
    pub label: String,
    pub symbol: String,
    pub unit: String,
    pub measure: String,
}

impl Words {
    pub fn of(definition: &ModelDefinition, settings: &Settings) -> Self {
        let noun = |index: usize| definition.nouns.get(index).map(|slot| slot.noun(settings)).unwrap_or_default();
        let [label, symbol, unit, measure] = [&LABEL, &SYMBOL, &UNIT, &MEASURE].map(|key| settings.text_of(key));
        // As in TeX, \pi is π.
        let greek = symbol
            .trim_matches('$')
            .strip_prefix('\\')
            .map(crate::language::notation::symbol)
            .filter(|letter| !letter.is_ascii());
        let symbol = greek.unwrap_or(symbol).chars().take(MOST_IN_SYMBOL).collect();
        Self { observation: noun(0), event: noun(1), other: noun(2), label, symbol, unit, measure }
    }

    pub fn symbol_or<'a>(&'a self, stock: &'a str) -> &'a str {
        if self.symbol.is_empty() { stock } else { &self.symbol }
    }

    /// The model's quantities, with the one in question as the author has it.
    pub fn quantities(&self, model: &dyn Model, focus: usize) -> Vec<Quantity> {
        let mut quantities = model.quantities();
        for (index, quantity) in quantities.iter_mut().enumerate() {
            if let Some(name) = model.name_in_words(index, self) {
                (quantity.name, quantity.is_named) = (name, true);
            }
        }
        let own = &mut quantities[focus];
        if !self.label.is_empty() {
            (own.name, own.is_named) = (self.label.clone(), true);
        } else if !self.measure.is_empty() && !own.is_named {
            own.name = format!("{} ({})", own.name, self.measure);
        }
        if !self.symbol.is_empty() {
            own.symbol = self.symbol.clone();
        }
        own.unit = if own.misreads(&self.unit) { String::new() } else { self.unit.clone() };
        quantities
    }
}

impl Quantity {
    /// A share is given from 0 to 1, so with this unit 0.64 would read as 0.64%.
    pub fn misreads(&self, unit: &str) -> bool {
        let unit = unit.to_lowercase().replace(' ', "");
        self.range.high == 1.0
            && self.range.low >= -1.0
            && (unit.contains('%') || unit.starts_with("percent") || unit == "pp")
    }
}

/// "175 cm", "45%", or the bare number.
pub fn in_unit(number: &str, unit: &str) -> String {
    format!("{number}{}{unit}", if ["", "%", "°"].contains(&unit) { "" } else { "\u{a0}" })
}

impl NounSlot {
    pub const fn new(key: &'static Key, stock: &'static str, counter: Option<&'static Key>) -> Self {
        Self { key, stock, counter }
    }

    pub fn noun(&self, settings: &Settings) -> Noun {
        let text = settings.text_of(self.key);
        let is_given = text.contains(char::is_alphanumeric);
        Noun { is_given, ..Noun::of(if is_given { &text } else { self.stock }) }
    }
}

impl ModelDefinition {
    /// A key's label, in the author's word for what it counts.
    pub fn label_of(&self, key: &Key, settings: &Settings) -> String {
        let noun = self.nouns.iter().find(|slot| slot.counter == Some(key)).map(|slot| slot.noun(settings));
        noun.filter(|noun| noun.is_given).map_or(key.label.to_owned(), |noun| capitalised(&noun.many))
    }
}
