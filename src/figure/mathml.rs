//! Formulas, from a small TeX-like notation to MathML.
//!
//! `^` and `_` take one character or a `{group}`. The commands are `\frac{}{}`, `\sqrt{}`, `\bar{}`,
//! `\hat{}`, `\text{}`, `\num{}`, and `\prior{}`, `\likelihood{}`, `\posterior{}`, `\predictive{}` for colour.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(untagged)]
pub enum MathNode {
    Text(String),
    Element { tag: &'static str, attribute: Option<(&'static str, String)>, children: Vec<MathNode> },
}

fn element(tag: &'static str, children: Vec<MathNode>) -> MathNode {
    MathNode::Element { tag, attribute: None, children }
}

fn leaf(tag: &'static str, text: &str) -> MathNode {
    element(tag, vec![MathNode::Text(text.to_owned())])
}

fn with(tag: &'static str, name: &'static str, value: &str, children: Vec<MathNode>) -> MathNode {
    MathNode::Element { tag, attribute: Some((name, value.to_owned())), children }
}

fn is_tall(node: &MathNode) -> bool {
    matches!(node, MathNode::Element { tag, children, .. } if *tag == "mfrac" || children.iter().any(is_tall))
}

/// One `<math>` for each side of a relation, because browsers do not break lines inside one.
pub fn line(notation: &str) -> Vec<MathNode> {
    let mut pieces = vec![Vec::new()];
    for node in Parser(notation.chars().peekable()).row() {
        if ["=", "∝", "≈"].iter().any(|relation| node == leaf("mo", relation)) {
            pieces.push(Vec::new());
        }
        pieces.last_mut().into_iter().for_each(|piece| piece.push(node.clone()));
    }
    pieces.into_iter().map(|piece| with("math", "displaystyle", "true", piece)).collect()
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    /// Up to and including the closing bracket, or the end.
    fn row(&mut self) -> Vec<MathNode> {
        let mut nodes: Vec<MathNode> = Vec::new();
        while let Some(&next) = self.0.peek() {
            if !matches!(next, ' ' | '}' | ')' | '^' | '_') {
                nodes.push(self.atom());
                continue;
            }
            self.0.next();
            match next {
                ' ' => {}
                '}' | ')' => break,
                _ => {
                    let base = nodes.pop().unwrap_or(element("mrow", Vec::new()));
                    let script = self.atom();
                    nodes.push(match base {
                        MathNode::Element { tag: "msub", mut children, .. } => {
                            children.push(script);
                            element("msubsup", children)
                        }
                        _ => element(if next == '^' { "msup" } else { "msub" }, vec![base, script]),
                    });
                }
            }
        }
        nodes
    }

    fn run(&mut self, first: Option<char>, continues: fn(&char) -> bool) -> String {
        first.into_iter().chain(std::iter::from_fn(|| self.0.next_if(continues))).collect()
    }

    fn verbatim(&mut self) -> String {
        self.0.next();
        self.0.by_ref().take_while(|&character| character != '}').collect()
    }

    fn atom(&mut self) -> MathNode {
        let Some(first) = self.0.next() else { return element("mrow", Vec::new()) };
        match first {
            '{' => element("mrow", self.row()),
            '(' => {
                let inside = self.row();
                let stretchy = if inside.iter().any(is_tall) { "true" } else { "false" };
                let bracket = |text: &str| vec![with("mo", "stretchy", stretchy, vec![MathNode::Text(text.into())])];
                element("mrow", [bracket("("), inside, bracket(")")].concat())
            }
            '\\' => self.command(),
            '0'..='9' => leaf("mn", &self.run(Some(first), |c| c.is_ascii_digit() || *c == '.')),
            'a'..='z' | 'A'..='Z' => leaf("mi", &self.run(Some(first), char::is_ascii_alphabetic)),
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
            "num" => leaf("mn", &self.verbatim()),
            role => with("mrow", "class", role, vec![self.atom()]),
        }
    }
}
