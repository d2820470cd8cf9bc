//! A scenario as one line of text: `model=binomial&prior=beta(2,2)&successes=7&trials=10&view=update&v=2`.

use super::{Scenario, all_keys, keys, migration, owner_of};
use crate::error::{Error, Result};
use crate::key::{Column, Frame, Key, Kind, Settings, identifier};
use crate::model::{MODELS, ModelDefinition, custom};
use crate::text::values::check_size;
use crate::text::{nearest, write};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const COLUMN: &str = "column";
/// Past this, browsers refuse an address.
const MOST_CELLS: usize = 60_000;
const VERSION: &str = "2";

/// Longer links break in mail programs and learning platforms.
pub const MOST_LINK: usize = 8000;

const ESCAPED_IN_TEXT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const ESCAPED_ELSEWHERE: &AsciiSet =
    &ESCAPED_IN_TEXT.remove(b'(').remove(b')').remove(b',').remove(b':').remove(b'+').remove(b'/');

pub(super) fn model_named(name: &str) -> Result<&'static ModelDefinition> {
    MODELS.iter().copied().find(|definition| definition.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let names: Vec<&str> = MODELS.iter().map(|definition| definition.name).collect();
        Error::new("model", format!("{} is not one of {}.", write::quoted(name), write::listing(&names, "or")))
    })
}

fn decoded(key: &str, text: &str) -> Result<String> {
    let text = percent_decode_str(text).decode_utf8();
    Ok(text.map_err(|_| Error::new(key, "A percent escape is cut short or damaged."))?.trim().to_owned())
}

/// The text as (key, value) pairs, each key once.
pub(super) fn pairs(text: &str) -> Result<Vec<(String, String)>> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    // There are fewer keys than this, so a longer text is refused for an unknown one.
    for part in text.trim().trim_start_matches('#').split('&').filter(|part| !part.trim().is_empty()).take(1200) {
        let (name, value) = part.split_once('=').map_or((part, None), |(name, value)| (name, Some(value)));
        let mut name: String = decoded("scenario", name)?.chars().take(80).collect();
        // The name of a column keeps its case.
        let (whole, end) = (name.len(), name.find('.').filter(|&at| name[..at].eq_ignore_ascii_case(COLUMN)));
        name[..end.unwrap_or(whole)].make_ascii_lowercase();
        let Some(value) = value else {
            return Err(Error::new(
                &name,
                format!("{} has no value: write key=value. The link may be cut short.", write::quoted(&name)),
            ));
        };
        if pairs.iter().any(|pair| pair.0 == name) {
            return Err(Error::new(&name, format!("{} is given twice.", write::quoted(&name))));
        }
        let mut value = decoded(&name, value)?;
        if name == "v" {
            // A link at the end of a sentence takes its punctuation along.
            value.truncate(value.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        }
        pairs.push((name, value));
    }
    Ok(pairs)
}

fn unknown_key(name: &str, definition: &ModelDefinition) -> Error {
    let mut names: Vec<&str> = all_keys(definition).iter().map(|key| key.name).collect();
    names.extend(["model", "v"]);
    let (quoted, nearest) = (write::quoted(name), nearest(name, &names));
    Error::new(
        name,
        match owner_of(name) {
            Some(owner) => format!(
                "{quoted} belongs to model={}, not to model={}, whose nearest key is {nearest}.",
                owner.name, definition.name
            ),
            None => format!("{quoted} is not a key. Did you mean {nearest}?"),
        },
    )
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Self> {
        check_size(text.len()).map_err(|message| Error::new("scenario", message))?;
        let (columns, mut pairs): (Vec<_>, Vec<_>) =
            pairs(text)?.into_iter().partition(|pair| pair.0.starts_with("column."));
        let lines = columns.iter().map(|(name, cells)| {
            format!("{}={cells}", name[COLUMN.len() + 1..].replace('=', " ")).replace(['\n', '\r'], " ")
        });
        pairs.extend((!columns.is_empty()).then(|| (COLUMN.to_owned(), lines.collect::<Vec<_>>().join("\n"))));
        let value_of = |name: &str| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str());
        if let Some(version) = value_of("v").filter(|version| !["1", VERSION].contains(version)) {
            return Err(Error::new(
                "v",
                format!("This version reads links with v=1 or v={VERSION}, not {}.", write::quoted(version)),
            ));
        }
        let definition = value_of("model").map_or(Ok(MODELS[0]), model_named)?;
        let known = all_keys(definition);
        let edits = pairs.iter().filter(|pair| pair.0 != "model" && pair.0 != "v").map(|(name, text)| {
            let key = known.iter().find(|key| key.name == name).ok_or_else(|| unknown_key(name, definition))?;
            Ok(if text.is_empty() && key.default.is_empty() && definition.has_frame() {
                key.unset()
            } else {
                key.set(key.parse(text)?)
            })
        });
        let scenario = Self::build(definition, Settings::default(), edits.collect::<Result<_>>()?)?;
        if value_of("v") == Some("1") { migration::from_version_1(scenario) } else { scenario.with_unstated_fitted() }
    }

    /// The whole state.
    pub fn text(&self) -> String {
        self.written(self.values().is_some(), usize::MAX)
    }

    /// The whole state, with summaries in place of values that would make the link too long.
    pub fn link(&self) -> String {
        self.written(self.link_holds_values(), MOST_CELLS)
    }

    pub fn link_holds_values(&self) -> bool {
        self.values().is_some_and(|values| values.len() < MOST_LINK / 2 && self.written(true, 0).len() <= MOST_LINK)
    }

    /// The state with the data as summaries only.
    pub fn summary_link(&self) -> String {
        self.written(false, MOST_CELLS)
    }

    /// The columns that may travel. Of a file, those are the ones that the model names.
    pub fn shared_columns(&self) -> Option<Frame> {
        let (mut frame, mut used) =
            (self.columns()?, Vec::from_iter(self.picks().flat_map(|pick| self.picked(pick.key))));
        if self.definition.picks().is_empty() {
            used = crate::language::names(&self.text_of(&custom::CODE));
        }
        let is_used = |name: &str| used.iter().any(|it| it == name);
        if frame.is_private {
            frame.columns.retain(|it| is_used(&it.name) || is_used(&identifier(&it.name)));
        }
        Some(frame)
    }

    pub fn link_holds_columns(&self) -> bool {
        self.shared_columns().is_some_and(|it| !it.is_omitted() && it.cells() <= MOST_CELLS)
    }

    fn written_columns(&self, most_cells: usize) -> String {
        let pair = |it: &Column| {
            format!(
                "&{COLUMN}.{}={}",
                utf8_percent_encode(&it.name, ESCAPED_IN_TEXT),
                utf8_percent_encode(&it.text(), ESCAPED_ELSEWHERE)
            )
        };
        match self.shared_columns().filter(|it| !it.is_omitted() && it.cells() <= most_cells) {
            Some(frame) => frame.columns.iter().map(pair).collect(),
            None => format!("&{COLUMN}={}", Frame::OMITTED),
        }
    }

    fn written(&self, with_values: bool, most_cells: usize) -> String {
        let definition = self.definition;
        let among = |keys: &[&Key], key: &Key| keys.iter().any(|other| other.name == key.name);
        let (values, stated) =
            (definition.values_key(), [&super::stated_keys(definition), definition.summaries, &[&keys::VIEW]].concat());
        let unused: Vec<&Key> = definition.priors[self.priors.len()..].iter().map(|slot| slot.key).collect();
        let left_out = &[if with_values { definition.summaries } else { values.as_slice() }, &unused].concat();
        let mut text = format!("model={}", definition.name);
        for key in all_keys(definition).into_iter().filter(|key| !among(left_out, key)) {
            let always = among(&stated, key) || among(values.as_slice(), key);
            if !always && !self.has(key) {
                continue;
            }
            if key.kind == Kind::Frame {
                text += &self.written_columns(most_cells);
                continue;
            }
            let value = self.text_of(key);
            if (always && !(value.is_empty() && key.default.is_empty())) || value != key.default {
                let escaped =
                    if key.kind == Kind::Text || *key == keys::NOTE { ESCAPED_IN_TEXT } else { ESCAPED_ELSEWHERE };
                text += &format!("&{}={}", key.name, utf8_percent_encode(&value, escaped));
            }
        }
        text + "&v=" + VERSION
    }
}
