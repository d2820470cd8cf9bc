//! A lesson in a link: `v=3&lesson=first&page=2&end`.
//!
//! An author's own is `lesson=1.` and its text, deflated, in base64.

use super::Lesson;
use super::text::OPENING;
use crate::error::{Error, Result};
use crate::parts;
use crate::text::link;
use crate::text::values::check_size;
use crate::text::write;

/// The first core could not show these, so it does not carry them.
const fn of_rest(text: &'static str) -> &'static str {
    if parts::HAS_REST { text } else { "" }
}

/// As (name in a link, text).
pub const SHIPPED: &[(&str, &str)] = &[
    ("first", include_str!("shipped/first.txt")),
    ("thinking", include_str!("shipped/thinking.txt")),
    ("estimating", include_str!("shipped/estimating.txt")),
    ("regression", include_str!("shipped/regression.txt")),
    ("pooling", of_rest(include_str!("shipped/pooling.txt"))),
    ("checking", of_rest(include_str!("shipped/checking.txt"))),
    ("overfitting", of_rest(include_str!("shipped/overfitting.txt"))),
];

/// The instructor's copies. They are in the Library too.
pub const HOMEWORK: &[(&str, &str)] = &[
    ("thinking-homework", of_rest(include_str!("shipped/thinking-homework.txt"))),
    ("estimating-homework", of_rest(include_str!("shipped/estimating-homework.txt"))),
];

const PACKING: &str = "1";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    /// A shipped lesson's name, or a packed text.
    pub lesson: String,
    /// From 0.
    pub page: Option<usize>,
    /// Whether it opens on the class's answers.
    pub is_collecting: bool,
    /// Whether that class is a made-up one.
    pub is_sample: bool,
    /// Whether it is in a SCORM package, and so talks to the course site around it.
    pub is_packaged: bool,
    /// `None` to follow the device.
    pub is_dark: Option<bool>,
}

fn shipped_text(name: &str) -> Option<&'static str> {
    SHIPPED.iter().chain(HOMEWORK).find(|(shipped, _)| *shipped == name).map(|&(_, text)| text)
}

fn key_and_value(part: &str) -> (&str, &str) {
    let (key, value) = part.split_once('=').unwrap_or((part, ""));
    (key.trim(), value.trim())
}

fn is_plain_text(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with(OPENING)
}

/// Whether it is a lesson's link or text, rather than a scenario.
pub fn is_lesson(text: &str) -> bool {
    let mut pairs = text.trim().trim_start_matches('#').split('&').map(key_and_value);
    is_plain_text(text) || pairs.any(|(key, _)| key.eq_ignore_ascii_case("lesson"))
}

impl Address {
    pub fn of(lesson: &Lesson) -> Self {
        Self { lesson: format!("{PACKING}.{}", link::packed(&lesson.text())), ..Self::default() }
    }

    /// Takes a lesson's plain text too.
    pub fn parse(text: &str) -> Result<Self> {
        check_size(text.len()).map_err(|message| Error::new("lesson", message))?;
        if is_plain_text(text) {
            let lesson = Lesson::parse(text).map_err(|message| Error::new("lesson", message))?;
            return Ok(Self::of(&lesson));
        }
        let mut address = Self::default();
        let mut seen = Vec::new();
        for (key, value) in link::opened(text)?.parts.into_iter().map(key_and_value) {
            let key: String = key.chars().take(40).collect::<String>().to_ascii_lowercase();
            let refuse = |message: &str| Err(Error::new(&key, message));
            let word = link::without_punctuation(value).to_ascii_lowercase();
            match (&*key, &*word) {
                _ if seen.contains(&key) => return refuse(&format!("{} is given twice.", write::quoted(&key))),
                ("lesson", _) if shipped_text(&word).is_some() => address.lesson = word,
                ("lesson", _) => address.lesson = value.to_owned(),
                ("page", _) => match word.parse::<usize>() {
                    Ok(number @ 1..) => address.page = Some(number - 1),
                    _ => return refuse("Pages are whole numbers, from 1."),
                },
                ("collect", "yes" | "no" | "sample") => {
                    address.is_collecting = word != "no";
                    address.is_sample = word == "sample";
                }
                ("collect", _) => return refuse("This is yes, no or sample."),
                ("scorm", "yes" | "no") => address.is_packaged = word == "yes",
                ("scorm", _) => return refuse("This is yes or no."),
                ("theme", "auto") => address.is_dark = None,
                ("theme", "light" | "dark") => address.is_dark = Some(word == "dark"),
                ("theme", _) => return refuse("This is auto, light or dark."),
                _ => return refuse("Beside lesson, a link takes only page, collect, scorm, theme and v."),
            }
            seen.push(key);
        }
        Ok(address)
    }

    /// The shipped lesson that follows this one.
    pub fn next(&self) -> Option<Self> {
        let place = SHIPPED.iter().position(|&(name, _)| name == self.lesson)?;
        let &(name, _) = SHIPPED.get(place + 1)?;
        Some(Self { lesson: name.into(), is_dark: self.is_dark, ..Self::default() })
    }

    pub fn open(&self) -> Result<Lesson> {
        let lesson = match shipped_text(&self.lesson) {
            Some("") => return Err(parts::lack().into()),
            Some(text) => Lesson::parse(text),
            None => self.unpacked().and_then(|text| Lesson::parse(&text)),
        };
        let lesson = lesson.map_err(|message| Error::new("lesson", message))?;
        if lesson.pages.is_empty() {
            Err(Error::new("lesson", "It has no pages. Each starts with ##."))
        } else {
            Ok(lesson)
        }
    }

    fn unpacked(&self) -> std::result::Result<String, String> {
        let Some((version, packed)) = self.lesson.split_once('.') else {
            let names: Vec<&str> = SHIPPED.iter().chain(HOMEWORK).map(|&(name, _)| name).collect();
            return Err(format!("{} is not one of {}.", write::quoted(&self.lesson), write::listing(&names, "or")));
        };
        if version != PACKING {
            return Err(format!(
                "This version reads lessons packed in format {PACKING}, not {}.",
                write::quoted(version)
            ));
        }
        link::unpacked(packed)
            .ok_or("The link is cut short or damaged. Ask for it again, or for the lesson as a file.".into())
    }

    pub fn link(&self) -> String {
        let mut pairs = format!("lesson={}", self.lesson);
        if let Some(index) = self.page {
            pairs += &format!("&page={}", index + 1);
        }
        if self.is_collecting {
            pairs += if self.is_sample { "&collect=sample" } else { "&collect=yes" };
        }
        if self.is_packaged {
            pairs += "&scorm=yes";
        }
        if let Some(is_dark) = self.is_dark {
            pairs += if is_dark { "&theme=dark" } else { "&theme=light" };
        }
        link::sealed(&pairs)
    }
}
