//! Models as the books print them, for the rethinking package or for JAGS and BUGS, turned into our own text.
//!
//! `syntax` reads both. `rethinking` and `loops` each leave plain lines about whole columns, and `distributions` respells
//! those. What has no translation is named at its place in the original.

mod distributions;
mod formula;
mod loops;
mod precisions;
mod rethinking;
mod syntax;

use super::splitting::without_comments;
use crate::key::Frame;
use crate::text::expression::Fault;
use formula::Formula;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Book {
    Rethinking,
    Jags,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Drawn,
    Defined,
}

#[derive(Clone)]
struct Line {
    left: Formula,
    sign: Sign,
    right: Formula,
    /// `T(low, high)` or `I(low, high)`.
    cut: Option<Formula>,
    /// The byte of the original at which it starts.
    at: usize,
}

pub struct Translation {
    pub book: Book,
    pub text: String,
    /// For each of its lines, the byte of the original that it comes from.
    origins: Vec<usize>,
}

impl Translation {
    /// A fault of the translation, at the start of the statement that it comes from.
    pub fn in_original(&self, Fault(cause, at): Fault) -> Fault {
        let line = self.text.get(..at).unwrap_or(&self.text).matches('\n').count();
        Fault(cause, self.origins.get(line).copied().unwrap_or(0))
    }
}

impl Book {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rethinking => "the rethinking package",
            Self::Jags => "JAGS and BUGS",
        }
    }

    /// Some bare statements inside what marks them as this book's.
    pub fn around(self, text: &str) -> String {
        let indented: String = text.lines().map(|line| format!("  {line}\n")).collect();
        match self {
            Self::Rethinking => format!("alist(\n{indented})"),
            Self::Jags => format!("model {{\n{indented}}}"),
        }
    }

    fn translate(self, text: &str, frame: &Frame) -> Result<Translation, Fault> {
        let statements = syntax::parse(text, self)?;
        let lines = match self {
            Self::Rethinking => rethinking::lines(statements, frame)?,
            Self::Jags => loops::lines(&statements, frame)?,
        };
        let mut written = Vec::new();
        for line in &lines {
            let respelt = distributions::respelt(line, self, &lines, frame).map_err(|cause| Fault(cause, line.at))?;
            written.push(respelt);
        }
        Ok(Translation { book: self, text: written.join("\n"), origins: lines.iter().map(|line| line.at).collect() })
    }
}

/// The distributions that a text spells as R and JAGS do.
fn foreign_distributions(text: &str) -> Vec<&str> {
    let after_tildes = text.split('~').skip(1).filter_map(|after| Some(after.split_once('(')?.0.trim()));
    after_tildes.filter(|name| distributions::is_foreign(name)).collect()
}

/// The books that a text may be from. It has no comments.
fn candidates(text: &str) -> &'static [Book] {
    let packed: String = text.split_whitespace().collect();
    let has_loop =
        packed.split("for(").skip(1).any(|after| after.split(')').next().is_some_and(|head| head.contains(':')));
    if packed.contains("alist(") {
        &[Book::Rethinking]
    } else if packed.contains("model{") || has_loop {
        &[Book::Jags]
    } else if foreign_distributions(text).is_empty() {
        &[]
    } else if super::splitting::statements(text).iter().any(|bytes| text[bytes.end..].starts_with(',')) {
        &[Book::Rethinking]
    } else {
        &[Book::Rethinking, Book::Jags]
    }
}

pub fn is_from_a_book(text: &str) -> bool {
    !candidates(&without_comments(text)).is_empty()
}

/// Whether nothing says which book a text is from, and it matters.
pub fn is_ambiguous(text: &str) -> bool {
    let text = without_comments(text);
    candidates(&text).len() > 1 && foreign_distributions(&text).iter().any(|name| distributions::differs(name))
}

/// `None` where the text is in our own form.
pub fn translate(text: &str, frame: &Frame) -> Option<Result<Translation, Fault>> {
    let plain = without_comments(text);
    if is_ambiguous(text) {
        let name = foreign_distributions(&plain).into_iter().find(|name| distributions::differs(name))?;
        let difference = if name == "dbinom" {
            "the trials come first, and in JAGS the chance"
        } else {
            "the second number is an sd, and in JAGS a precision"
        };
        let cause = format!(
            "Which book is {name} from? In the rethinking package {difference}. Put alist( ) around the model for the first, or model {{ }} for the second"
        );
        return Some(Err(Fault(cause, plain.find(name).unwrap_or(0))));
    }
    // What is left means the same in both, or has a meaning in only one.
    candidates(&plain)
        .iter()
        .map(|book| book.translate(&plain, frame))
        .reduce(|first, second| first.or_else(|fault| second.or(Err(fault))))
}

/// Every name in a text, whatever it is the name of.
pub fn names(text: &str) -> Vec<String> {
    let text = without_comments(text);
    let words = text.split(|character: char| !syntax::is_in_name(character)).filter(|word| !word.is_empty());
    words.flat_map(|word| [word.to_owned(), formula::spelt(word)]).collect()
}
