//! An author's prose as a tree: paragraphs, lists, **bold**, *italic*, `code` and $formulas$.
//!
//! Every tag is one of ours and the author's words are only ever text in it, so nothing can become markup or load anything.

use super::tex;
use crate::figure::mathml::{self, MathNode, element, leaf, with};

/// As (mark, tag). Longer marks come before those that they start with.
const SPANS: [(&str, &str); 5] = [("$$", "math"), ("$", "math"), ("`", "code"), ("**", "strong"), ("*", "em")];

/// A formula that cannot be set is shown as it was typed.
fn formula(source: &str) -> MathNode {
    match tex::typeset(source) {
        Some(row) => element("span", mathml::breakable(row)),
        None => with("code", "class", "unset", vec![MathNode::Text(source.into())]),
    }
}

/// The TeX of each formula in a tree that could not be set.
pub fn unset_formulas(nodes: &[MathNode]) -> Vec<String> {
    let mut sources = Vec::new();
    for node in nodes {
        let MathNode::Element { tag, attribute, children } = node else { continue };
        match (*tag, attribute, &children[..]) {
            ("code", Some(_), [MathNode::Text(source)]) => sources.push(source.trim().to_owned()),
            _ => sources.extend(unset_formulas(children)),
        }
    }
    sources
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
        "code" => leaf(tag, inside),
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
            MathNode::Element { tag, attribute, children } => {
                let parts: Vec<String> = children.iter().map(words).collect();
                match *tag {
                    "mfrac" if attribute.is_some() => parts.join(" choose "),
                    "mroot" => format!("({})^(1/{})", parts[0], parts[1]),
                    "msubsup" => format!("{}{}^{}", parts[0], parts[1], parts[2]),
                    "mfrac" => format!("({})", parts.join(")/(")),
                    "msqrt" => format!("√{}", parts.concat()),
                    "mpadded" => format!("{}‾", parts.concat()),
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
