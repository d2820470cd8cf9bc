//! Numbers and observations to text and back.

pub mod expression;
pub mod link;
pub mod read;
pub mod rule;
pub mod values;
pub mod write;

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: &[&'a str]) -> &'a str {
    let word: String = word.chars().take(40).collect();
    let distance = |candidate: &&str| strsim::osa_distance(&word, candidate);
    candidates.iter().copied().min_by_key(distance).unwrap_or("")
}

/// A number set into a formula. See `figure::mathml` for the notation.
pub fn num(x: f64) -> String {
    format!("\\num{{{}}}", write::brief(x, 11.min(6.max(x.abs().log10() as i32 + 3))))
}

/// Someone's words, set into a formula as `\text` or as a `\name`.
pub fn quote(command: &str, words: &str) -> String {
    format!("\\{command}{{{}}}", words.replace('\\', "\\\\").replace('}', "\\}"))
}
