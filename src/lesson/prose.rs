//! An author's prose as a tree: paragraphs, lists, **bold**, *italic*, `code` and $formulas$.
//!
//! Every tag is one of ours and the author's words are only ever text in it, so nothing can become markup or load anything.

use crate::export::sign_named;
use crate::figure::mathml::{self, MathNode};

/// It also bounds how deep the parser of formulas goes.
const MOST_IN_FORMULA: usize = 300;
/// As (mark, tag). Longer marks come before those that they start with.
const SPANS: [(&str, &str); 5] = [("$$", "math"), ("$", "math"), ("`", "code"), ("**", "strong"), ("*", "em")];
const KEPT: [&str; 8] = ["frac", "sqrt", "bar", "hat", "prior", "likelihood", "posterior", "predictive"];

fn element(tag: &'static str, children: Vec<MathNode>) -> MathNode {
    MathNode::Element { tag, attribute: None, children }
}

/// From TeX to the notation of `mathml`. `None` for unknown commands and unmatched brackets.
fn notation(tex: &str) -> Option<String> {
    let (mut rest, mut notation, mut open) = (tex, String::new(), Vec::new());
    while let Some(next) = rest.chars().next() {
        rest = &rest[next.len_utf8()..];
        match next {
            '\\' => {
                let name;
                (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
                match name {
                    "" => rest = rest.strip_prefix([',', ';', '!', ' ']).or(rest.starts_with('%').then_some(rest))?,
                    "left" | "right" => {}
                    "log" | "ln" | "exp" | "min" | "max" => notation += &format!(" {name} "),
                    "dots" | "ldots" => notation.push('…'),
                    "text" | "mathrm" => {
                        let words;
                        (words, rest) = rest.strip_prefix('{')?.split_once('}')?;
                        notation += &crate::text::quote("text", words);
                    }
                    _ if KEPT.contains(&name) => {
                        // The parser takes what comes next as the argument, even a space.
                        rest = rest.trim_start();
                        let (argument, after) =
                            rest.split_at(usize::from(rest.starts_with(|c: char| c.is_ascii_alphabetic())));
                        notation +=
                            &if argument.is_empty() { format!("\\{name}") } else { format!("\\{name}{{{argument}}}") };
                        rest = after;
                    }
                    _ if notation.ends_with(|c: char| c.is_ascii_alphabetic()) => {
                        notation += &format!("{{{}}}", sign_named(name)?)
                    }
                    _ => notation.push(sign_named(name)?),
                }
                continue;
            }
            '(' => open.push(')'),
            '{' => open.push('}'),
            ')' | '}' => drop(open.pop().filter(|&wanted| wanted == next)?),
            _ => {}
        }
        notation.push(match next {
            '-' => '−',
            '~' => ' ',
            _ => next,
        });
    }
    open.is_empty().then_some(notation)
}

/// A formula that cannot be set is shown as it was typed.
fn formula(tex: &str) -> MathNode {
    match Some(tex).filter(|it| it.len() <= MOST_IN_FORMULA).and_then(notation) {
        Some(notation) => element("span", mathml::line(&notation, ["", ""])),
        None => element("code", vec![MathNode::Text(tex.into())]),
    }
}

/// The span that `text` starts with, and what follows it. As in Pandoc, "$5 or $6" and "2 * 3 * 4" have none.
fn span(text: &str, depth: usize) -> Option<(MathNode, &str)> {
    let (mark, tag) = SPANS.into_iter().find(|it| text.starts_with(it.0))?;
    let (inside, after) = text[mark.len()..].split_once(mark)?;
    let is_price = mark == "$" && after.starts_with(|c: char| c.is_ascii_digit());
    if inside.is_empty() || is_price || (mark != "$$" && inside.trim() != inside) {
        return None;
    }
    let node = match tag {
        "math" => formula(inside),
        "code" => element(tag, vec![MathNode::Text(inside.into())]),
        _ => element(tag, spans(inside, depth + 1)),
    };
    Some((node, after))
}

fn spans(text: &str, depth: usize) -> Vec<MathNode> {
    let (mut nodes, mut rest) = (Vec::new(), text);
    while let Some(next) = rest.chars().next() {
        // As in 0.4*0.1 + (a)*b.
        let is_times = next == '*'
            && text[..text.len() - rest.len()]
                .trim_end_matches('*')
                .ends_with(|c: char| c.is_alphanumeric() || ")%".contains(c));
        if let Some((node, after)) = (depth < 3 && !is_times).then(|| span(rest, depth)).flatten() {
            nodes.push(node);
            rest = after;
            continue;
        }
        rest = &rest[next.len_utf8()..];
        let escaped = rest.chars().next().filter(|c| next == '\\' && "$*`\\".contains(*c));
        rest = &rest[usize::from(escaped.is_some())..];
        match nodes.last_mut() {
            Some(MathNode::Text(text)) => text.push(escaped.unwrap_or(next)),
            _ => nodes.push(MathNode::Text(escaped.unwrap_or(next).into())),
        }
    }
    nodes
}

pub fn line(text: &str) -> Vec<MathNode> {
    spans(text, 0)
}

/// A line without its marks, for a figure or a table.
pub fn bare(text: &str) -> String {
    fn words(node: &MathNode) -> String {
        match node {
            MathNode::Text(text) => text.clone(),
            MathNode::Element { tag, children, .. } => {
                let parts: Vec<String> = children.iter().map(words).collect();
                match *tag {
                    "mfrac" => format!("({})", parts.join(")/(")),
                    "msqrt" => format!("√{}", parts.concat()),
                    "msup" => parts.join("^"),
                    _ => parts.concat(),
                }
            }
        }
    }
    line(text).iter().map(words).collect()
}

/// A list's tag and an item's text.
fn item(line: &str) -> Option<(&'static str, &str)> {
    let (mark, text) = line.split_once(' ')?;
    let is_numbered = mark.strip_suffix('.').is_some_and(|digits| digits.len() < 3 && digits.parse::<u8>().is_ok());
    (is_numbered || mark == "-" || mark == "*").then_some((if is_numbered { "ol" } else { "ul" }, text))
}

pub fn blocks(text: &str) -> Vec<MathNode> {
    let mut blocks: Vec<(&'static str, Vec<String>)> = Vec::new();
    let mut is_after_gap = true;
    for row in text.lines() {
        match (item(row), blocks.last_mut()) {
            _ if row.is_empty() => {}
            (Some((tag, text)), Some((last, items))) if tag == *last => items.push(text.into()),
            (Some((tag, text)), _) => blocks.push((tag, vec![text.into()])),
            (None, Some((_, items))) if !is_after_gap => {
                items.last_mut().into_iter().for_each(|it| it.extend([" ", row]))
            }
            (None, _) => blocks.push(("p", vec![row.into()])),
        }
        is_after_gap = row.is_empty();
    }
    let block = |(tag, items): (&'static str, Vec<String>)| match tag {
        "p" if items[0].starts_with("$$") => element("div", line(&items[0])),
        "p" => element(tag, line(&items[0])),
        _ => element(tag, items.iter().map(|item| element("li", line(item))).collect()),
    };
    blocks.into_iter().map(block).collect()
}
