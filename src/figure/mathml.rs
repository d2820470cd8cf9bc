//! Formulas, from a small TeX-like notation to MathML.
//!
//! `^` and `_` take one character or a `{group}`. The commands are `\frac{}{}`, `\sqrt{}`, `\bar{}`,
//! `\hat{}`, `\text{}`, `\name{}`, `\num{}`, and `\prior{}`, `\likelihood{}`, `\posterior{}`, `\predictive{}` for colour.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(untagged)]
pub enum MathNode {
    Text(String),
    Element { tag: &'static str, attribute: Option<(&'static str, String)>, children: Vec<MathNode> },
}

pub fn element(tag: &'static str, children: Vec<MathNode>) -> MathNode {
    MathNode::Element { tag, attribute: None, children }
}

pub fn leaf(tag: &'static str, text: &str) -> MathNode {
    element(tag, vec![MathNode::Text(text.to_owned())])
}

pub fn with(tag: &'static str, name: &'static str, value: &str, children: Vec<MathNode>) -> MathNode {
    MathNode::Element { tag, attribute: Some((name, value.to_owned())), children }
}

fn is_tall(node: &MathNode) -> bool {
    matches!(node, MathNode::Element { tag, children, .. } if *tag == "mfrac" || children.iter().any(is_tall))
}

/// A piece with more characters than this may not fit a phone.
const MOST_IN_PIECE: usize = 16;

fn length(node: &MathNode) -> usize {
    match node {
        MathNode::Text(text) => text.chars().count(),
        MathNode::Element { children, .. } => children.iter().map(length).sum(),
    }
}

/// A long row as its terms, and long text as its words, each in the colour that it had.
fn broken_up(node: MathNode) -> Vec<MathNode> {
    match node {
        _ if length(&node) <= MOST_IN_PIECE => vec![node],
        MathNode::Element { tag: "mrow", attribute, children } => {
            let wrapped = |child| match attribute {
                None => child,
                _ => MathNode::Element { tag: "mrow", attribute: attribute.clone(), children: vec![child] },
            };
            children.into_iter().flat_map(broken_up).map(wrapped).collect()
        }
        MathNode::Element { tag: "mtext", children, .. } => match &children[..] {
            [MathNode::Text(text)] => text.split_inclusive('\u{a0}').map(|word| leaf("mtext", word)).collect(),
            _ => Vec::new(),
        },
        _ => vec![node],
    }
}

/// Whether it is one of these signs, in any colour.
fn is_sign(node: &MathNode, signs: &[&str]) -> bool {
    match node {
        MathNode::Element { tag: "mrow", children, .. } => children.len() == 1 && is_sign(&children[0], signs),
        _ => signs.iter().any(|sign| *node == leaf("mo", sign)),
    }
}

/// Whether it starts with a number below zero.
fn is_negative(node: &MathNode) -> bool {
    match node {
        MathNode::Element { tag: "mn", children, .. } => {
            matches!(&children[..], [MathNode::Text(text)] if text.starts_with('−'))
        }
        MathNode::Element { tag: "mrow", children, .. } => children.len() == 1 && is_negative(&children[0]),
        _ => false,
    }
}

fn bracketed(inside: Vec<MathNode>) -> MathNode {
    let stretchy = if inside.iter().any(is_tall) { "true" } else { "false" };
    let bracket = |text: &str| vec![with("mo", "stretchy", stretchy, vec![MathNode::Text(text.into())])];
    element("mrow", [bracket("("), inside, bracket(")")].concat())
}

/// The first of `symbols` is written as the second.
pub fn line(notation: &str, symbols: [&str; 2]) -> Vec<MathNode> {
    let [stock_symbol, shown_symbol] = symbols;
    breakable(Parser { characters: notation.chars().peekable(), stock_symbol, shown_symbol }.row())
}

/// One `<math>` for each side of a relation, and several for a long one, because browsers do not break lines inside one.
pub fn breakable(row: Vec<MathNode>) -> Vec<MathNode> {
    let mut pieces: Vec<Vec<MathNode>> = Vec::new();
    for node in row.into_iter().flat_map(broken_up) {
        // A long line breaks before an operator, if it can.
        let room = if is_sign(&node, &["+", "×", "·"]) { MOST_IN_PIECE / 2 } else { MOST_IN_PIECE + 8 };
        let is_relation = is_sign(&node, &["=", "∝", "≈"]);
        let fits = |piece: &[MathNode]| piece.iter().map(length).sum::<usize>() + length(&node) <= room;
        match pieces.last_mut() {
            Some(piece) if !is_relation && fits(piece) => piece.push(node),
            // With nothing before it, a plus would be spaced as a number's sign.
            Some(_) if is_sign(&node, &["+", "−"]) => pieces.push(vec![element("mrow", Vec::new()), node]),
            _ => pieces.push(vec![node]),
        }
    }
    pieces.into_iter().map(|piece| with("math", "displaystyle", "true", piece)).collect()
}

/// `tag` is `msup` or `msub`. A base that already has a subscript takes `script` as its superscript.
fn scripted(tag: &'static str, base: MathNode, script: MathNode) -> MathNode {
    match base {
        MathNode::Element { tag: "msub", mut children, .. } => {
            children.push(script);
            element("msubsup", children)
        }
        _ => element(tag, vec![base, script]),
    }
}

struct Parser<'a> {
    characters: Peekable<Chars<'a>>,
    stock_symbol: &'a str,
    /// What is written in place of `stock_symbol`.
    shown_symbol: &'a str,
}

impl Parser<'_> {
    /// Up to and including the closing bracket, or the end.
    fn row(&mut self) -> Vec<MathNode> {
        let mut nodes: Vec<MathNode> = Vec::new();
        while let Some(next) = self.characters.next() {
            match next {
                ' ' => {}
                '}' | ')' => break,
                '^' | '_' => {
                    let tag = if next == '^' { "msup" } else { "msub" };
                    let base = nodes.pop().unwrap_or(element("mrow", Vec::new()));
                    nodes.push(scripted(tag, base, self.atom()));
                }
                _ => {
                    let atom = self.atom_from(next);
                    let follows_sign = nodes.last().is_some_and(|last| is_sign(last, &["+", "−", "×", "·"]));
                    nodes.push(if follows_sign && is_negative(&atom) { bracketed(vec![atom]) } else { atom });
                }
            }
        }
        nodes
    }

    /// `first`, and the characters after it for as long as they pass the test.
    fn run(&mut self, first: Option<char>, continues: fn(&char) -> bool) -> String {
        let mut text: String = first.into_iter().collect();
        while let Some(character) = self.characters.next_if(continues) {
            text.push(character);
        }
        text
    }

    /// The text of a `{group}`, in which a backslash escapes the next character.
    fn verbatim(&mut self) -> String {
        let _opening_brace = self.characters.next();
        let mut text = String::new();
        while let Some(character) = self.characters.next() {
            match character {
                '}' => break,
                '\\' => text.extend(self.characters.next()),
                _ => text.push(character),
            }
        }
        text
    }

    fn atom(&mut self) -> MathNode {
        match self.characters.next() {
            Some(first) => self.atom_from(first),
            None => element("mrow", Vec::new()),
        }
    }

    fn atom_from(&mut self, first: char) -> MathNode {
        match first {
            '{' => element("mrow", self.row()),
            '(' => bracketed(self.row()),
            '\\' => self.command(),
            '0'..='9' => leaf("mn", &self.run(Some(first), |next| next.is_ascii_digit() || *next == '.')),
            'a'..='z' | 'A'..='Z' => leaf("mi", &self.run(Some(first), char::is_ascii_alphabetic)),
            _ if self.stock_symbol.chars().eq([first]) => leaf("mi", self.shown_symbol),
            _ if first.is_alphabetic() => leaf("mi", &first.to_string()),
            '|' => leaf("mo", "∣"),
            '[' | ']' => with("mo", "stretchy", "false", vec![MathNode::Text(first.into())]),
            _ => leaf("mo", &first.to_string()),
        }
    }

    fn command(&mut self) -> MathNode {
        let name = self.run(None, char::is_ascii_alphabetic);
        match name.as_str() {
            "frac" => element("mfrac", vec![self.atom(), self.atom()]),
            "sqrt" => element("msqrt", vec![self.atom()]),
            "bar" => with("mover", "accent", "true", vec![self.atom(), leaf("mo", "¯")]),
            "hat" => with("mover", "accent", "true", vec![self.atom(), leaf("mo", "^")]),
            "text" => leaf("mtext", &self.verbatim().replace(' ', "\u{a0}")),
            "name" => leaf("mi", &self.verbatim()),
            "num" => leaf("mn", &self.verbatim()),
            role => with("mrow", "class", role, vec![self.atom()]),
        }
    }
}
