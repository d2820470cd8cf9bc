//! A page's figure: scenario text, cut into values that pages can share.

use super::code::CRC;
use super::marking::analysed;
use crate::key::Key;
use crate::scenario::{Scenario, keys};
use crate::text::link::ENDING;
use crate::text::values::check_size;
use crate::text::write::quoted;
use std::collections::BTreeMap;
use std::rc::Rc;

/// More keys than any scenario has.
const MOST_KEYS: usize = 1200;
/// The keys that word or draw a figure, and change none of its numbers. The list is part of the format of codes.
const WORDING: &str = "axes categories controls event evidence example failure formulas unwrap given groups hide hypotheses label \
    measure name name1 name2 name3 note observation phase picture predictor quantiles stage success symbol theme \
    title unit zoom";

/// `key=value`, both still escaped, or the `end` that closes a link.
#[derive(Clone, Debug, PartialEq)]
struct Part {
    key: String,
    value: Option<Rc<str>>,
}

/// Empty where the page has no figure.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    parts: Vec<Part>,
    checksum: u32,
}

impl Part {
    fn parse(text: &str, shared: &BTreeMap<String, Rc<str>>) -> Result<Self, String> {
        if text.trim() == ENDING {
            return Ok(Self { key: ENDING.into(), value: None });
        }
        let (key, value) =
            text.split_once('=').ok_or_else(|| format!("{} has no value: write key=value.", quoted(text)))?;
        if key.contains([':', '#']) {
            return Err(format!("{} is not a key.", quoted(key)));
        }
        let value = match value.trim().strip_prefix('$') {
            Some(name) => shared.get(name).cloned().ok_or_else(|| format!("No @let above gives {}.", quoted(name)))?,
            None => value.trim().into(),
        };
        Ok(Self { key: key.trim().to_owned(), value: Some(value) })
    }

    fn is_wording(&self) -> bool {
        WORDING.split(' ').any(|key| key.eq_ignore_ascii_case(&self.key))
    }
}

/// A lesson's priors are its author's, whoever set them. But one that the author saw refused for a Bayes factor stays so.
fn keys_left_out(scenario: &Scenario) -> Vec<&'static Key> {
    let mut left_out = vec![&keys::EXAMPLE, &keys::CONTROLS];
    if !(scenario.mode().has_bayes_factor() && scenario.has_prior_only_for_estimation()) {
        left_out.push(&keys::AUTO);
    }
    left_out
}

fn size_of_parts(parts: &[Part]) -> usize {
    let sizes = parts.iter().map(|part| part.key.len() + part.value.as_deref().map_or(0, str::len) + 2);
    sizes.fold(0, usize::saturating_add)
}

impl Setup {
    fn new(parts: Vec<Part>) -> Result<Self, String> {
        if parts.len() > MOST_KEYS {
            return Err(format!("A figure has at most {MOST_KEYS} keys."));
        }
        check_size(size_of_parts(&parts))?;
        // A sum does not depend on the order of the keys.
        let mut checksum = 0_u32;
        for part in parts.iter().filter(|part| !part.is_wording()) {
            if let Some(value) = &part.value {
                checksum = checksum.wrapping_add(CRC.checksum(format!("{}={value}", part.key).as_bytes()));
            }
        }
        Ok(Self { parts, checksum })
    }

    /// A value written `$name` is looked up in `shared`. A whole link is read from its `#`.
    pub(super) fn parse(text: &str, shared: &BTreeMap<String, Rc<str>>) -> Result<Self, String> {
        let is_address = ["http:", "https:", "file:", "#"].iter().any(|start| text.starts_with(start));
        let text = match text.split_once('#') {
            Some((_, scenario)) if is_address => scenario,
            _ => text,
        };
        let parts = text.split('&').filter(|part| !part.trim().is_empty()).take(MOST_KEYS + 1);
        Self::new(parts.map(|part| Part::parse(part, shared)).collect::<Result<_, _>>()?)
    }

    /// Without an example's story, which could give an answer away, or what belongs to the page around the figure.
    pub fn of(scenario: &Scenario) -> Result<Self, String> {
        let mut dropped = [keys_left_out(scenario), vec![&keys::THEME]].concat();
        if scenario.example().is_some_and(|example| scenario.is(&keys::TITLE, example.title)) {
            dropped.push(&keys::TITLE);
        }
        Self::parse(&scenario.without(&dropped).text(), &BTreeMap::new())
    }

    /// The figure of `scenario`, to take this one's place. The page may spell the same numbers in another way, so
    /// where only the words are new the numbers stay as they were written, and answers can still be marked.
    pub fn mended_to(&self, scenario: &Scenario) -> Result<Self, String> {
        let wanted = Self::of(scenario)?;
        if wanted.checksum == self.checksum || self.is_empty() {
            return Ok(wanted);
        }
        let (mut parts, ending): (Vec<Part>, Vec<Part>) =
            self.parts.iter().filter(|part| !part.is_wording()).cloned().partition(|part| part.value.is_some());
        parts.extend(wanted.parts.iter().filter(|part| part.is_wording()).cloned());
        parts.extend(ending);
        let reworded = Self::new(parts)?;

        let Ok(Some(stated)) = reworded.scenario() else { return Ok(wanted) };
        let is_wanted = |scenario: &Scenario| Self::of(scenario).is_ok_and(|setup| setup == wanted);
        // On the full page, a figure stores the defaults that it shows.
        let is_same = is_wanted(&stated) || analysed(&stated).is_ok_and(|shown| is_wanted(&shown.scenario));
        Ok(if is_same { reworded } else { wanted })
    }

    /// A figure that names no version of the link format is given this one.
    pub(super) fn or_version(&self, version: &str) -> Result<Self, String> {
        let mut parts = self.parts.clone();
        if !self.is_empty() && !self.pairs().any(|(key, _)| key.eq_ignore_ascii_case("v")) {
            parts.push(Part { key: "v".into(), value: Some(version.into()) });
        }
        Self::new(parts)
    }

    /// With another value for a key, or none.
    pub(super) fn with(&self, key: &str, value: Option<&str>) -> Result<Self, String> {
        let mut parts = self.parts.clone();
        parts.retain(|part| !part.key.eq_ignore_ascii_case(key));
        if let Some(value) = value {
            let before_ending = parts.iter().position(|part| part.value.is_none()).unwrap_or(parts.len());
            parts.insert(before_ending, Part { key: key.into(), value: Some(value.into()) });
        }
        Self::new(parts)
    }

    /// The keys that have numbers in their values, as (key, value).
    pub fn numbers(&self) -> impl Iterator<Item = (&str, &str)> {
        let parts = self.parts.iter().filter(|part| !part.is_wording() && part.key != "v");
        let pairs = parts.filter_map(|part| Some((part.key.as_str(), part.value.as_deref()?)));
        pairs.filter(|(_, value)| value.contains(|letter: char| letter.is_ascii_digit()))
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(super) fn size(&self) -> usize {
        size_of_parts(&self.parts)
    }

    /// Of its numbers, and none of its words.
    pub(super) fn checksum(&self) -> u32 {
        self.checksum
    }

    /// As (key, value).
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parts.iter().filter_map(|part| Some((part.key.as_str(), part.value.as_deref()?)))
    }

    pub fn text(&self) -> String {
        self.text_with(&BTreeMap::new())
    }

    /// A value that is among `names` is written as its name.
    pub(super) fn text_with(&self, names: &BTreeMap<&str, String>) -> String {
        let written = |part: &Part| match part.value.as_deref() {
            Some(value) => format!("{}={}", part.key, names.get(value).map_or(value, String::as_str)),
            None => part.key.clone(),
        };
        self.parts.iter().map(written).collect::<Vec<_>>().join("&")
    }

    pub fn scenario(&self) -> Result<Option<Scenario>, String> {
        if self.is_empty() {
            return Ok(None);
        }
        match Scenario::parse(&self.text()) {
            Ok(scenario) => Ok(Some(scenario.without(&keys_left_out(&scenario)))),
            Err(error) => Err(format!("In the figure, {} is wrong. {}", quoted(&error.key), error.message)),
        }
    }
}
