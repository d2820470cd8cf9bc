//! From a scenario to text.

use super::{COLUMN, PACKED, TICKED};
use crate::key::{Column, Edit, Frame, Key, Kind};
use crate::model::ModelDefinition;
use crate::scenario::{Scenario, all_keys, keys, stated_keys};
use crate::text::link;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Past this, browsers refuse an address.
const MOST_CELLS: usize = 60_000;

/// A link that its values would make longer than this has their summaries instead.
pub const MOST_LINK: usize = 8000;

/// A longer link has its data packed, which keeps more of them within a QR code.
const MOST_READABLE: usize = 700;

/// Shorter data stay readable even then.
const LEAST_PACKED: usize = 100;

const ESCAPED_IN_TEXT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const ESCAPED_ELSEWHERE: &AsciiSet =
    &ESCAPED_IN_TEXT.remove(b'(').remove(b')').remove(b',').remove(b':').remove(b'+').remove(b'/');

/// How data that came one by one are written.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Values,
    Summaries,
}

/// A `key=value`, escaped.
struct Part {
    text: String,
    is_data: bool,
}

impl Part {
    fn of_key(key: &Key, value: &str) -> Self {
        let is_prose = key.kind == Kind::Text || *key == keys::NOTE;
        let value = utf8_percent_encode(value, if is_prose { ESCAPED_IN_TEXT } else { ESCAPED_ELSEWHERE });
        let is_data = matches!(key.kind, Kind::Observations(_) | Kind::List(..) | Kind::Labels | Kind::Prior)
            || keys::KEPT.contains(&key);
        Self { text: format!("{}={value}", key.name), is_data }
    }

    fn of_column(column: &Column) -> Self {
        let name = utf8_percent_encode(&column.name, ESCAPED_IN_TEXT);
        let cells = column.text();
        Self { text: format!("{COLUMN}.{name}={}", utf8_percent_encode(&cells, ESCAPED_ELSEWHERE)), is_data: true }
    }
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a Part>) -> String {
    parts.into_iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join("&")
}

fn readable(parts: &[Part]) -> String {
    link::sealed(&joined(parts))
}

/// Readable while it is short, or where packing would gain nothing.
fn compact(parts: &[Part]) -> String {
    let readable = readable(parts);
    if readable.len() <= MOST_READABLE {
        return readable;
    }
    // Columns keep their order only if they stay together.
    let is_packed = |part: &&Part| part.is_data && (part.text.len() >= LEAST_PACKED || part.text.starts_with(COLUMN));
    let (data, rest): (Vec<&Part>, Vec<&Part>) = parts.iter().partition(is_packed);
    let packed = link::sealed(&format!("{}&{PACKED}={}", joined(rest), link::packed(&joined(data))));
    if packed.len() < readable.len() { packed } else { readable }
}

/// What `read_part` reads. It is escaped again in the link, so it escapes no more than it must.
pub fn written_part(definition: &ModelDefinition, edits: &[Edit]) -> String {
    let pair = |edit: &Edit| {
        let value = edit.value.as_ref()?.text().replace('%', "%25").replace('&', "%26");
        Some(format!("&{}={value}", edit.key.name))
    };
    format!("model={}{}", definition.name, edits.iter().filter_map(pair).collect::<String>())
}

impl Scenario {
    /// The whole state, however long, with nothing packed.
    pub fn text(&self) -> String {
        let detail = if self.values().is_some() { Detail::Values } else { Detail::Summaries };
        readable(&self.parts(detail, usize::MAX))
    }

    /// The whole state, with summaries in place of values that would make the link too long.
    pub fn link(&self) -> String {
        self.link_with_values().unwrap_or_else(|| self.summary_link())
    }

    /// The state with the data as summaries only.
    pub fn summary_link(&self) -> String {
        compact(&self.parts(Detail::Summaries, MOST_CELLS))
    }

    pub fn link_holds_values(&self) -> bool {
        self.link_with_values().is_some()
    }

    pub fn link_holds_columns(&self) -> bool {
        self.shared_columns().is_some_and(|frame| !frame.is_omitted() && frame.cells() <= MOST_CELLS)
    }

    fn link_with_values(&self) -> Option<String> {
        // Each value takes two characters at the least, before it is packed.
        if 2 * self.values()?.len() >= MOST_LINK {
            return None;
        }
        Some(compact(&self.parts(Detail::Values, MOST_CELLS))).filter(|link| link.len() <= MOST_LINK)
    }

    fn column_parts(&self, key: &Key, most_cells: usize) -> Vec<Part> {
        let frame = self.shared_columns().unwrap_or_default();
        if frame.is_omitted() || frame.cells() > most_cells {
            vec![Part::of_key(key, Frame::OMITTED)]
        } else if frame.columns.is_empty() {
            vec![Part::of_key(key, "")]
        } else {
            frame.columns.iter().map(Part::of_column).collect()
        }
    }

    fn parts(&self, detail: Detail, most_cells: usize) -> Vec<Part> {
        let definition = self.definition;
        let values_key = definition.values_key();
        let always_written = [&stated_keys(definition), definition.summaries, &[&keys::VIEW]].concat();
        let mut left_out: Vec<&Key> = definition.priors[self.in_slots.len()..].iter().map(|slot| slot.key).collect();
        left_out.push(&TICKED);
        left_out.extend(if detail == Detail::Values { definition.summaries } else { values_key.as_slice() });

        let mut parts = vec![Part { text: format!("model={}", definition.name), is_data: false }];
        for key in all_keys(definition) {
            let is_among = |keys: &[&Key]| keys.iter().any(|other| other.name == key.name);
            if is_among(&left_out) {
                continue;
            }
            if key.kind == Kind::Frame {
                parts.extend(self.column_parts(key, most_cells));
                continue;
            }
            let value = self.text_of(key);
            // An empty list of values is written too, or the default data would stand in for it.
            let is_values = is_among(values_key.as_slice());
            if is_values || value != key.default || (is_among(&always_written) && !value.is_empty()) {
                parts.push(Part::of_key(key, &value));
            }
        }
        parts
    }
}
