//! Numbers and observations to text and back.

pub mod date;
pub mod expression;
pub mod foreign;
pub mod link;
pub mod read;
pub mod rule;
pub mod spoken;
pub mod values;
pub mod write;

/// The candidate that `word` is a slip of the fingers for, if there is one.
///
/// Names that differ in a digit, in their first letter or in just their last are different names on purpose, as with
/// beta1 and beta2, logit and ilogit, or mu_a and mu_b.
pub fn misspelt<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let letters = |name: &str| -> Vec<char> { name.to_lowercase().chars().take(60).collect() };
    let digits = |name: &[char]| -> String { name.iter().filter(|letter| letter.is_numeric()).collect() };
    let typed = letters(word);
    let slips = |candidate: &str| {
        let right = letters(candidate);
        let distance = strsim::osa_distance(&String::from_iter(&typed), &String::from_iter(&right));
        let allowed = match typed.len().max(right.len()) {
            3 if typed.len() == right.len() && right.iter().all(|letter| typed.contains(letter)) => 1,
            ..4 => 0,
            8.. if typed.len().abs_diff(right.len()) < 2 => 2,
            _ => 1,
        };
        let shared = typed.iter().zip(&right).take_while(|(own, other)| own == other).count();
        let has_other_ending = typed.len() == right.len() && shared + 1 == typed.len();
        (distance <= allowed && shared > 0 && !has_other_ending && digits(&typed) == digits(&right)).then_some(distance)
    };
    let near = candidates.iter().filter_map(|&candidate| Some((slips(candidate)?, candidate)));
    near.min().map(|(_, candidate)| candidate)
}

/// A number set into a formula. See `figure::mathml` for the notation.
pub fn num(x: f64) -> String {
    format!("\\num{{{}}}", write::brief(x, 11.min(6.max(x.abs().log10() as i32 + 3))))
}

/// Someone's words, set into a formula as `\text` or as a `\name`.
pub fn quote(command: &str, words: &str) -> String {
    format!("\\{command}{{{}}}", words.replace('\\', "\\\\").replace('}', "\\}"))
}

/// A sentence with each of its `{blanks}` filled in. `None` if any has no words.
pub fn filled(template: &str, blank: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let mut text = String::new();
    for (index, piece) in template.split(['{', '}']).enumerate() {
        let is_blank = index % 2 == 1;
        if is_blank {
            text += &blank(piece)?;
        } else {
            text += piece;
        }
    }
    Some(text)
}
