//! A page's figure: scenario text, cut into values that pages can share.

use crate::scenario::{Scenario, keys};
use crate::text::values::check_size;
use crate::text::write::quoted;
use std::collections::BTreeMap;
use std::rc::Rc;

/// More keys than any scenario has.
const MOST_KEYS: usize = 1200;

/// As (key, value), both still escaped. Empty where the page has no figure.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup(pub(super) Vec<(String, Rc<str>)>);

impl Setup {
    /// A value written `$name` is looked up in `shared`. A whole link is read from its `#`.
    pub(super) fn parse(text: &str, shared: &BTreeMap<String, Rc<str>>) -> Result<Self, String> {
        let is_address = ["http:", "https:", "file:", "#"].iter().any(|start| text.starts_with(start));
        let text = text.split_once('#').filter(|_| is_address).map_or(text, |parts| parts.1);
        let pair = |part: &str| {
            let (key, value) =
                part.split_once('=').ok_or_else(|| format!("{} has no value: write key=value.", quoted(part)))?;
            if key.contains([':', '#']) {
                return Err(format!("{} is not a key.", quoted(key)));
            }
            let value = match value.trim().strip_prefix('$') {
                Some(name) => {
                    shared.get(name).cloned().ok_or_else(|| format!("No @let above gives {}.", quoted(name)))?
                }
                None => value.trim().into(),
            };
            Ok((key.trim().to_owned(), value))
        };
        let parts = text.split('&').filter(|part| !part.trim().is_empty()).take(MOST_KEYS + 1);
        let setup = Self(parts.map(pair).collect::<Result<_, String>>()?);
        if setup.0.len() > MOST_KEYS {
            return Err(format!("A figure has at most {MOST_KEYS} keys."));
        }
        check_size(setup.size()).map(|()| setup)
    }

    /// Without an example's story, which could give an answer away, or what belongs to the page around the figure.
    pub fn of(scenario: &Scenario) -> Result<Self, String> {
        let is_borrowed = scenario.example().is_some_and(|it| scenario.is(&keys::TITLE, it.title));
        let dropped = [&keys::EXAMPLE, &keys::AUTO, &keys::THEME, &keys::CONTROLS, &keys::TITLE];
        Self::parse(&scenario.without(&dropped[..if is_borrowed { 5 } else { 4 }]).text(), &BTreeMap::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn size(&self) -> usize {
        self.0.iter().fold(0, |size, (key, value)| size.saturating_add(key.len() + value.len() + 2))
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join("&")
    }

    pub fn scenario(&self) -> Result<Option<Scenario>, String> {
        let read = (!self.is_empty()).then(|| Scenario::parse(&self.text())).transpose();
        let scenario =
            read.map_err(|error| format!("In the figure, {} is wrong. {}", quoted(&error.key), error.message))?;
        Ok(scenario.map(|it| it.without(&[&keys::EXAMPLE, &keys::AUTO, &keys::CONTROLS])))
    }
}
