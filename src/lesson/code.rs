//! The code that carries a record: `BL2-`, then base32 of the record and its CRC-32.

use super::{Lesson, Record, released};
use miniz_oxide::{deflate, inflate};
use std::ops::Range;

const PREFIX: &str = "BL2-";
const RELEASED_PREFIX: &str = "BL1-";
/// Crockford's: it survives a change of case, and has no sign that a chat would take for formatting.
pub(super) const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// zlib's.
pub(super) static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
const BYTES_IN_CRC: usize = 4;
const MOST_BYTES: usize = 200_000;
/// The first byte says how the record is stored. Deflating pays only for sketches.
const PLAIN: u8 = 0;
const DEFLATED: u8 = 1;

/// Why a code gives no record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unusable {
    Damaged,
    LaterFormat,
    OtherLesson,
}

/// Regroups bits, the highest first. Zeros fill up the last group.
fn regrouped(groups: &[u8], from: usize, to: usize, count: usize) -> Vec<u8> {
    let bit = |at: usize| groups.get(at / from).map_or(0, |group| group >> (from - 1 - at % from) & 1);
    (0..count).map(|index| (0..to).fold(0, |group, place| group << 1 | bit(index * to + place))).collect()
}

fn whole_bytes_in(digits: usize) -> usize {
    5 * digits / 8
}

fn digit(letter: char) -> Option<u8> {
    let letter = match letter.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    DIGITS.iter().position(|&known| char::from(known) == letter).map(|value| value as u8)
}

/// What mail puts into a long word: a line break, the marks of a quotation, a hyphen or an invisible break.
fn is_wrapping(letter: char) -> bool {
    letter.is_whitespace() || ">=-\u{ad}\u{200b}".contains(letter)
}

/// The contents of the code whose digits start `text`, and how much of `text` it takes up.
///
/// A wrapped code is several words, so it ends with the first word after which its checksum holds.
fn checked_contents(text: &str) -> Option<(Vec<u8>, usize)> {
    let mut digits = Vec::new();
    // Where each word ends, among the digits and in the text.
    let mut word_ends = Vec::new();
    for (at, letter) in text.char_indices().take(2 * MOST_BYTES) {
        match digit(letter) {
            Some(value) => digits.push(value),
            None if is_wrapping(letter) => continue,
            None => break,
        }
        if !text[at + 1..].starts_with(|next: char| next.is_ascii_alphanumeric()) {
            word_ends.push((digits.len(), at + 1));
        }
    }
    let bytes = regrouped(&digits, 5, 8, whole_bytes_in(digits.len()));
    let mut digest = CRC.digest();
    let mut digested = 0;
    for (digit_count, end) in word_ends {
        let Some(length @ 1..) = whole_bytes_in(digit_count).checked_sub(BYTES_IN_CRC) else { continue };
        digest.update(&bytes[digested..length]);
        digested = length;
        if bytes[length..].starts_with(&digest.clone().finalize().to_le_bytes()) {
            return Some((bytes[..length].to_vec(), end));
        }
    }
    None
}

fn unpacked(contents: &[u8]) -> Option<Vec<u8>> {
    match contents.split_first()? {
        (&PLAIN, record) => Some(record.to_vec()),
        (&DEFLATED, record) => inflate::decompress_to_vec_with_limit(record, MOST_BYTES).ok(),
        _ => None,
    }
}

impl Record {
    pub fn code(&self) -> String {
        let plain = postcard::to_allocvec(self).unwrap_or_default();
        let deflated = deflate::compress_to_vec(&plain, 6);
        let mut bytes =
            if deflated.len() < plain.len() { [vec![DEFLATED], deflated] } else { [vec![PLAIN], plain] }.concat();
        bytes.extend(CRC.checksum(&bytes).to_le_bytes());
        let digits = regrouped(&bytes, 8, 5, (8 * bytes.len()).div_ceil(5));
        PREFIX.chars().chain(digits.into_iter().map(|value| char::from(DIGITS[usize::from(value)]))).collect()
    }

    /// Reads a code of either version, from any version of `lesson`.
    pub fn decode(code: &str, lesson: &Lesson) -> Result<Self, Unusable> {
        let (prefix, digits) = code.split_at_checked(PREFIX.len()).ok_or(Unusable::Damaged)?;
        let bytes = || {
            let (contents, _) = checked_contents(digits).ok_or(Unusable::Damaged)?;
            unpacked(&contents).ok_or(Unusable::Damaged)
        };
        let mut record: Self = match prefix.to_ascii_uppercase().as_str() {
            PREFIX => postcard::from_bytes(&bytes()?).map_err(|_| Unusable::Damaged)?,
            RELEASED_PREFIX => released::record(&bytes()?, lesson)?,
            _ => return Err(Unusable::LaterFormat),
        };
        let is_released = lesson.released.as_ref().is_some_and(|released| released.covers(&record.lesson));
        if record.lesson != lesson.id && !is_released {
            return Err(Unusable::OtherLesson);
        }
        record.name = Self::tidy_name(&record.name);
        Ok(record)
    }
}

/// Where everything that looks like a code of any version lies.
pub(super) fn find_all(text: &str) -> Vec<Range<usize>> {
    let is_prefix = |four: &[u8]| four[..2].eq_ignore_ascii_case(b"BL") && four[2].is_ascii_digit() && four[3] == b'-';
    let windows = text.as_bytes().windows(PREFIX.len()).enumerate();
    let starts: Vec<usize> = windows.filter(|(_, four)| is_prefix(four)).map(|(start, _)| start).collect();
    let mut places = Vec::new();
    for (index, &start) in starts.iter().enumerate() {
        // Two codes may be pasted with nothing between them.
        let next = starts.get(index + 1).copied().unwrap_or(text.len());
        let rest = &text[start + PREFIX.len()..next];
        let length = match checked_contents(rest) {
            Some((_, length)) => length,
            None => rest.bytes().take_while(u8::is_ascii_alphanumeric).count(),
        };
        places.push(start..start + PREFIX.len() + length);
    }
    places
}
