//! What every link has around its keys: `v=3&…&end`. The opening promises the ending, so a link that mail or chat has
//! cut short can be told from a shorter one. Text typed by hand needs neither.

use super::write::quoted;
use crate::error::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::{deflate, inflate};

const OPENING: &str = "v=3&";
pub const ENDING: &str = "end";
const MOST_UNPACKED: usize = 20_000_000;

const CUT_SHORT: &str =
    "The link is cut short, as mail and chat can leave a long one. Ask for it again, or for the page as one HTML file.";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Version {
    One,
    Two,
    Three,
}

impl Version {
    /// What text with no `v` means.
    pub const LATEST: Self = Self::Three;

    fn parse(text: &str) -> Result<Self> {
        match without_punctuation(text) {
            "1" => Ok(Self::One),
            "2" => Ok(Self::Two),
            "3" => Ok(Self::Three),
            other => {
                Err(Error::new("v", format!("This version reads links with v=1, v=2 or v=3, not {}.", quoted(other))))
            }
        }
    }
}

/// A link that is known to be whole.
pub struct Opened<'a> {
    pub version: Version,
    /// Each `key=value`, still escaped, without the version and the ending.
    pub parts: Vec<&'a str>,
}

/// A link at the end of a sentence takes its punctuation along.
pub fn without_punctuation(text: &str) -> &str {
    text.trim().trim_end_matches(|character: char| !character.is_alphanumeric())
}

fn is_ending(part: &str) -> bool {
    without_punctuation(part).eq_ignore_ascii_case(ENDING)
}

/// `pairs` are `key=value`, joined by `&`.
pub fn sealed(pairs: &str) -> String {
    format!("{OPENING}{pairs}&{ENDING}")
}

pub fn opened(text: &str) -> Result<Opened<'_>> {
    let text = text.trim().trim_start_matches('#');
    let has_opening = text.starts_with(OPENING) || (!text.is_empty() && OPENING.starts_with(text));
    if has_opening && !text.split('&').any(is_ending) {
        return Err(Error::new(ENDING, CUT_SHORT));
    }
    let mut version = None;
    let mut parts = Vec::new();
    for part in text.split('&').filter(|part| !part.trim().is_empty() && !is_ending(part)) {
        match part.split_once('=') {
            Some((key, value)) if key.trim().eq_ignore_ascii_case("v") => {
                if version.replace(Version::parse(value)?).is_some() {
                    return Err(Error::new("v", "“v” is given twice."));
                }
            }
            _ => parts.push(part),
        }
    }
    Ok(Opened { version: version.unwrap_or(Version::LATEST), parts })
}

/// Deflated, in the base64 that needs no escaping in a link.
pub fn packed(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(text.as_bytes(), 6))
}

/// `None` where it is damaged, which zlib's checksum shows.
pub fn unpacked(packed: &str) -> Option<String> {
    let deflated = URL_SAFE_NO_PAD.decode(packed).ok()?;
    let bytes = inflate::decompress_to_vec_zlib_with_limit(&deflated, MOST_UNPACKED).ok()?;
    String::from_utf8(bytes).ok()
}
