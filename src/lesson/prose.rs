//! An author's prose as a tree: paragraphs, lists, **bold**, *italic*, `code` and $formulas$.
//!
//! Every tag is one of ours and the author's words are only ever text in it, so nothing can become markup or load anything.

use super::tex;
use crate::figure::mathml::{self, MathNode, element, leaf, with};

/// As (mark, tag). Longer marks come before those that they start with.
const SPANS: [(&str, &str); 5] = [("$$", "math"), ("$", "math"), ("`", "code"), ("**", "strong"), ("*", "em")];

/// Bold and italic nest no deeper than this.
const DEEPEST: usize = 3;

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
    let (mark, tag) = SPANS.into_iter().find(|(mark, _)| text.starts_with(mark))?;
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

/// Whether a * that comes after `before` is a multiplication, as in 0.4*0.1 + (a)*b.
fn is_times_after(before: &str) -> bool {
    before.trim_end_matches('*').ends_with(|c: char| c.is_alphanumeric() || ")%".contains(c))
}

fn spans(text: &str, depth: usize) -> Vec<MathNode> {
    let mut nodes = Vec::new();
    let mut rest = text;
    while let Some(mut next) = rest.chars().next() {
        let is_times = next == '*' && is_times_after(&text[..text.len() - rest.len()]);
        if depth < DEEPEST
            && !is_times
            && let Some((node, after)) = span(rest, depth)
        {
            nodes.push(node);
            rest = after;
            continue;
        }
        rest = &rest[next.len_utf8()..];
        if next == '\\'
            && let Some(escaped @ ('$' | '*' | '`' | '\\')) = rest.chars().next()
        {
            next = escaped;
            rest = &rest[1..];
        }
        match nodes.last_mut() {
            Some(MathNode::Text(text)) => text.push(next),
            _ => nodes.push(MathNode::Text(next.into())),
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
    if is_numbered {
        Some(("ol", text))
    } else if mark == "-" || mark == "*" {
        Some(("ul", text))
    } else {
        None
    }
}

/// A list, or a paragraph, which has one item.
struct Block {
    tag: &'static str,
    items: Vec<String>,
}

impl Block {
    fn node(&self) -> MathNode {
        match self.tag {
            "p" if self.items[0].starts_with("$$") => element("div", line(&self.items[0])),
            "p" => element("p", line(&self.items[0])),
            list => element(list, self.items.iter().map(|item| element("li", line(item))).collect()),
        }
    }
}

pub fn blocks(text: &str) -> Vec<MathNode> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_after_gap = true;
    for row in text.lines() {
        match (item(row), blocks.last_mut()) {
            _ if row.is_empty() => {}
            (Some((tag, text)), Some(last)) if tag == last.tag => last.items.push(text.into()),
            (Some((tag, text)), _) => blocks.push(Block { tag, items: vec![text.into()] }),
            (None, Some(last)) if !is_after_gap => {
                if let Some(unfinished) = last.items.last_mut() {
                    unfinished.extend([" ", row]);
                }
            }
            (None, _) => blocks.push(Block { tag: "p", items: vec![row.into()] }),
        }
        is_after_gap = row.is_empty();
    }
    blocks.iter().map(Block::node).collect()
}
