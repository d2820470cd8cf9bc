//! From text to a scenario.

use super::{COLUMN, PACKED};
use crate::error::{Error, Result};
use crate::key::{Column, Edit, Frame, Settings, Value};
use crate::model::{MODELS, ModelDefinition};
use crate::scenario::{Scenario, all_keys, migration, owner_of, stated_keys};
use crate::text::link::{self, Version};
use crate::text::values::check_size;
use crate::text::{misspelt, write};
use percent_encoding::percent_decode_str;

const MOST_COLUMNS: usize = 1000;
/// The columns, and more other keys than any model has.
const MOST_PAIRS: usize = MOST_COLUMNS + 200;
/// An error names no more of a key than this.
const MOST_NAMED: usize = 80;

/// A `key=value`, unescaped. The key is in lower case, but for the name of a column.
struct Pair {
    key: String,
    value: String,
}

impl Pair {
    fn parse(part: &str) -> Result<Self> {
        let (key, value) = part.split_once('=').map_or((part, None), |(key, value)| (key, Some(value)));
        let key = unescaped("scenario", key)?;
        let key = match key.split_once('.') {
            Some((stem, name)) if stem.eq_ignore_ascii_case(COLUMN) => format!("{COLUMN}.{name}"),
            _ => key.chars().take(MOST_NAMED).collect::<String>().to_ascii_lowercase(),
        };
        let Some(value) = value else {
            let message = format!("{} has no value: write key=value. The link may be cut short.", write::quoted(&key));
            return Err(Error::new(&key, message));
        };
        Ok(Self { value: unescaped(&key, value)?, key })
    }

    fn column_name(&self) -> Option<&str> {
        self.key.strip_prefix(COLUMN)?.strip_prefix('.')
    }
}

fn unescaped(key: &str, text: &str) -> Result<String> {
    match percent_decode_str(text).decode_utf8() {
        Ok(text) => Ok(text.trim().to_owned()),
        Err(_) => Err(Error::new(key, "A percent escape is cut short or damaged.")),
    }
}

/// Each key once, with those that were packed among them.
fn pairs(parts: &[&str]) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for part in parts {
        let pair = Pair::parse(part)?;
        if pair.key == PACKED {
            let damaged = "The link’s data are damaged. Ask for it again, or for the page as one HTML file.";
            let inner = link::unpacked(&pair.value).ok_or_else(|| Error::new(PACKED, damaged))?;
            for part in inner.split('&') {
                add_once(&mut pairs, Pair::parse(part)?)?;
            }
        }
        add_once(&mut pairs, pair)?;
    }
    pairs.retain(|pair| pair.key != PACKED);
    Ok(pairs)
}

fn add_once(pairs: &mut Vec<Pair>, pair: Pair) -> Result<()> {
    if pairs.iter().any(|other| other.key == pair.key) {
        return Err(Error::new(&pair.key, format!("{} is given twice.", write::quoted(&pair.key))));
    }
    if pairs.len() == MOST_PAIRS {
        return Err(Error::new("scenario", format!("This has more keys than the limit of {MOST_PAIRS}.")));
    }
    pairs.push(pair);
    Ok(())
}

pub fn model_named(name: &str) -> Result<&'static ModelDefinition> {
    MODELS.iter().copied().find(|definition| definition.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let names: Vec<&str> = MODELS.iter().map(|definition| definition.name).collect();
        Error::new("model", format!("{} is not one of {}.", write::quoted(name), write::listing(&names, "or")))
    })
}

fn unknown_key(name: &str, definition: &ModelDefinition) -> Error {
    let mut names: Vec<&str> = all_keys(definition).iter().map(|key| key.name).collect();
    names.extend(["model", "v"]);
    let quoted = write::quoted(name);
    let message = match (owner_of(name), misspelt(name, &names)) {
        (Some(owner), _) => {
            let own: Vec<&str> =
                [stated_keys(definition), definition.summaries.to_vec()].concat().iter().map(|key| key.name).collect();
            let own = write::listing(&own, "and");
            format!("{quoted} belongs to model={}, not to model={}, which takes {own}.", owner.name, definition.name)
        }
        (None, Some(meant)) => format!("{quoted} is not a key. Did you mean {meant}?"),
        (None, None) => format!("{quoted} is not a key."),
    };
    Error::new(name, message)
}

fn edit_of(pair: &Pair, definition: &ModelDefinition) -> Result<Edit> {
    let key = all_keys(definition).into_iter().find(|key| key.name == pair.key);
    let key = key.ok_or_else(|| unknown_key(&pair.key, definition))?;
    let is_left_open = pair.value.is_empty() && key.default.is_empty() && definition.frame_key().is_some();
    Ok(if is_left_open { key.unset() } else { key.set(key.parse(&pair.value)?) })
}

/// The one edit that all the `column.NAME` pairs make.
fn edit_of_columns(pairs: &[Pair], definition: &ModelDefinition) -> Result<Option<Edit>> {
    let mut columns = Vec::new();
    for pair in pairs {
        if let Some(name) = pair.column_name() {
            let name = name.replace(char::is_control, " ");
            columns.push(Column::parse(name.trim(), &pair.value).map_err(|message| Error::new(COLUMN, message))?);
        }
    }
    if columns.is_empty() {
        return Ok(None);
    }
    let key = definition.frame_key().ok_or_else(|| unknown_key(COLUMN, definition))?;
    if columns.len() > MOST_COLUMNS {
        return Err(key.error(format!("There are more columns than the limit of {MOST_COLUMNS}.")));
    }
    if pairs.iter().any(|pair| pair.key == COLUMN) {
        return Err(key.error("Give column or column.NAME, and not both."));
    }
    Ok(Some(key.set(Value::Frame(Frame::of(columns)))))
}

fn model_and_edits(parts: &[&str]) -> Result<(&'static ModelDefinition, Vec<Edit>)> {
    let pairs = pairs(parts)?;
    let definition = match pairs.iter().find(|pair| pair.key == "model") {
        Some(pair) => model_named(&pair.value)?,
        None => MODELS[0],
    };
    let mut edits = Vec::from_iter(edit_of_columns(&pairs, definition)?);
    for pair in pairs.iter().filter(|pair| pair.key != "model" && pair.column_name().is_none()) {
        edits.push(edit_of(pair, definition)?);
    }
    Ok((definition, edits))
}

/// Some of a scenario's keys, which one key of another holds.
pub fn read_part(text: &str) -> Result<(&'static ModelDefinition, Vec<Edit>)> {
    model_and_edits(&text.split('&').collect::<Vec<_>>())
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Self> {
        check_size(text.len()).map_err(|message| Error::new("scenario", message))?;
        let opened = link::opened(text)?;
        let (definition, edits) = model_and_edits(&opened.parts)?;
        match opened.version {
            Version::Three => Self::build(definition, Settings::default(), edits)?.with_unstated_fitted(Self::fitted),
            Version::Two => migration::from_version_2(definition, edits),
            Version::One => migration::from_version_1(definition, edits),
        }
    }
}
