//! An author's TeX as MathML. pulldown-latex reads it, and its events become a tree whose every tag is one of ours.

use crate::figure::mathml::{MathNode, element, leaf, with};
use pulldown_latex::event::{
    Content, DimensionUnit, EnvironmentFlow, Event, Font, Grouping, ScriptPosition, ScriptType, StateChange, Style,
    Visual,
};
use pulldown_latex::{Parser, Storage};
use std::iter::Peekable;

/// It also bounds how deep a formula goes.
const MOST_IN_FORMULA: usize = 600;
/// The commands for the figure's colours. Each goes through the parser as a colour whose red is its place here.
const ROLES: [&str; 4] = ["prior", "likelihood", "posterior", "predictive"];
/// The parser reads `\overline` as `\bar`, which does not stretch. So it too goes through as a colour, with this red.
const OVERLINE: u8 = 9;
/// A definition can expand to any size, and an author's own colour may vanish in one of the themes.
const REFUSED: &str = "def let futurelet newcommand renewcommand providecommand color textcolor colorbox fcolorbox";
/// These take a whole number, and pulldown-latex 0.8 panics on a bad one.
const UNSAFE: [&str; 3] = [r"\char", "alignat", "alignedat"];
const THIN_SPACE: &str = "0.167em";

/// `source` with our own commands in the parser's terms. In a lesson, % is a sign and starts no comment.
fn standard_tex(source: &str) -> Option<String> {
    let mut tex = String::new();
    let mut rest = source;
    while let Some(at) = rest.find(['\\', '%']) {
        let (before, from) = rest.split_at(at);
        tex += before;
        rest = &from[1..];
        if from.starts_with('%') {
            tex += r"\%";
            continue;
        }
        // A command is a run of letters, or any one other character.
        let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (name, after) = rest.split_at(letters.max(rest.chars().next()?.len_utf8()));
        if REFUSED.split(' ').any(|refused| refused == name) {
            return None;
        }
        tex += &match ROLES.iter().position(|role| *role == name) {
            Some(place) => format!(r"\textcolor{{#{place:02}0000}}"),
            None if name == "overline" => format!(r"\textcolor{{#{OVERLINE:02}0000}}"),
            None => format!(r"\{name}"),
        };
        rest = after;
    }
    Some(tex + rest)
}

/// Browsers take bold, script and other alphabets from Unicode's mathematical letters, and from no attribute.
fn in_font(letter: char, font: Option<Font>) -> char {
    // Where each alphabet starts, and its letters that Unicode had elsewhere already.
    let (latin, older): (u32, &[(char, char)]) = match font {
        Some(Font::Bold) => (0x1D400, &[]),
        Some(Font::BoldItalic | Font::BoldSymbol) => (0x1D468, &[]),
        Some(Font::Script | Font::BoldScript) => (
            0x1D49C,
            &[
                ('B', 'ℬ'),
                ('E', 'ℰ'),
                ('F', 'ℱ'),
                ('H', 'ℋ'),
                ('I', 'ℐ'),
                ('L', 'ℒ'),
                ('M', 'ℳ'),
                ('R', 'ℛ'),
                ('e', 'ℯ'),
                ('g', 'ℊ'),
                ('o', 'ℴ'),
            ],
        ),
        Some(Font::Fraktur | Font::BoldFraktur) => {
            (0x1D504, &[('C', 'ℭ'), ('H', 'ℌ'), ('I', 'ℑ'), ('R', 'ℜ'), ('Z', 'ℨ')])
        }
        Some(Font::DoubleStruck) => {
            (0x1D538, &[('C', 'ℂ'), ('H', 'ℍ'), ('N', 'ℕ'), ('P', 'ℙ'), ('Q', 'ℚ'), ('R', 'ℝ'), ('Z', 'ℤ')])
        }
        Some(Font::SansSerif) => (0x1D5A0, &[]),
        Some(Font::Monospace) => (0x1D670, &[]),
        _ => return letter,
    };
    if let Some(&(_, set)) = older.iter().find(|(plain, _)| *plain == letter) {
        return set;
    }
    let is_bold = matches!(font, Some(Font::Bold | Font::BoldItalic | Font::BoldSymbol));
    let (alphabet, first) = match letter {
        'A'..='Z' => (latin, 'A'),
        'a'..='z' => (latin + 26, 'a'),
        'Α'..='Ω' if is_bold => (0x1D6A8, 'Α'),
        'α'..='ω' if is_bold => (0x1D736, 'α'),
        '0'..='9' if is_bold => (0x1D7CE, '0'),
        '0'..='9' if font == Some(Font::DoubleStruck) => (0x1D7D8, '0'),
        _ => return letter,
    };
    char::from_u32(alphabet + letter as u32 - first as u32).unwrap_or(letter)
}

fn leaf_with(tag: &'static str, attribute: &'static str, value: &str, text: &str) -> MathNode {
    with(tag, attribute, value, vec![MathNode::Text(text.into())])
}

fn space(width: &str) -> MathNode {
    with("mspace", "width", width, Vec::new())
}

/// The parser leaves the inside of `\text` and `\operatorname` as it was typed.
fn words(text: &str, font: Option<Font>) -> String {
    let mut words = text.replace("&nbsp;", " ").replace(r"\,", " ");
    for sign in ["%", "&", "_", "#", "$", " "] {
        words = words.replace(&format!(r"\{sign}"), sign);
    }
    words.replace([' ', '~'], "\u{a0}").chars().map(|letter| in_font(letter, font)).collect()
}

fn content_node(content: Content, font: Option<Font>) -> MathNode {
    match content {
        Content::Text(text) => leaf("mtext", &words(text, font)),
        Content::Number(digits) => leaf("mn", &words(digits, font)),
        Content::Function(name) => leaf_with("mi", "mathvariant", "normal", &words(name, None)),
        Content::Ordinary { content, stretchy: true } => leaf_with("mo", "stretchy", "true", &content.to_string()),
        Content::Ordinary { content, .. } => {
            let letter = in_font(content, font).to_string();
            if font == Some(Font::UpRight) || ('Α'..='Ω').contains(&content) {
                leaf_with("mi", "mathvariant", "normal", &letter)
            } else {
                leaf("mi", &letter)
            }
        }
        Content::Relation { content, .. } => {
            leaf("mo", &String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])))
        }
        Content::Delimiter { content, size: None, .. } => leaf_with("mo", "stretchy", "false", &content.to_string()),
        Content::Delimiter { content, .. }
        | Content::LargeOp { content, .. }
        | Content::BinaryOp { content, .. }
        | Content::Punctuation(content) => leaf("mo", &content.to_string()),
    }
}

/// Whether it is a name such as log, perhaps with a script.
fn is_function(node: &MathNode) -> bool {
    let MathNode::Element { tag, attribute, children } = node else { return false };
    match (*tag, children.first()) {
        ("mi", Some(MathNode::Text(name))) => attribute.is_some() && name.chars().count() > 1,
        ("msub" | "msup" | "msubsup" | "munder", Some(base)) => is_function(base),
        _ => false,
    }
}

fn is_operator(node: &MathNode) -> bool {
    matches!(node, MathNode::Element { tag: "mo" | "mspace", .. })
}

/// Whether a minus after it is a number's sign: it is a relation, an operator or an opening bracket.
fn awaits_operand(node: &MathNode) -> bool {
    let is_opening = ["(", "[", "{"].iter().any(|bracket| *node == leaf_with("mo", "stretchy", "false", bracket));
    is_opening || matches!(node, MathNode::Element { tag: "mo", attribute: None, .. })
}

/// Adds `node` to a row, with the spacing that TeX would give it and a browser would not.
fn append(row: &mut Vec<MathNode>, mut node: MathNode) {
    if let Some(last) = row.last() {
        if node == leaf("mo", "−") && awaits_operand(last) {
            node = leaf_with("mo", "form", "prefix", "−");
        } else if (is_function(last) && !is_operator(&node)) || (is_function(&node) && !is_operator(last)) {
            row.push(space(THIN_SPACE));
        }
    }
    row.push(node);
}

/// The events that are left. Each method gives `None` for a formula that cannot be set.
struct Setter<'a> {
    events: Peekable<std::vec::IntoIter<Event<'a>>>,
}

impl Setter<'_> {
    /// Up to the end of the group, or of a table's cell.
    fn row(&mut self, mut font: Option<Font>) -> Option<Vec<MathNode>> {
        let mut nodes: Vec<MathNode> = Vec::new();
        loop {
            let change = match self.events.peek() {
                None | Some(Event::End | Event::EnvironmentFlow(_)) => return Some(nodes),
                Some(&Event::StateChange(change)) => change,
                Some(_) => {
                    append(&mut nodes, self.atom(font)?);
                    continue;
                }
            };
            self.events.next();
            match change {
                StateChange::Font(chosen) => font = chosen,
                StateChange::Color(colour) => {
                    let (red, ..) = colour.color;
                    let inside = self.row(font)?;
                    nodes.push(match red {
                        OVERLINE => with("mpadded", "class", "overline", inside),
                        _ => with("mrow", "class", ROLES.get(usize::from(red))?, inside),
                    });
                }
                StateChange::Style(style) => {
                    let is_display = if style == Style::Display { "true" } else { "false" };
                    nodes.push(with("mstyle", "displaystyle", is_display, self.row(font)?));
                }
            }
        }
    }

    fn atoms(&mut self, count: usize, font: Option<Font>) -> Option<Vec<MathNode>> {
        (0..count).map(|_| self.atom(font)).collect()
    }

    fn atom(&mut self, font: Option<Font>) -> Option<MathNode> {
        Some(match self.events.next()? {
            Event::Content(content) => content_node(content, font),
            Event::Begin(grouping) => self.group(grouping, font)?,
            Event::Script { ty, position } => self.scripted(ty, position, font)?,
            Event::Visual(Visual::SquareRoot) => element("msqrt", self.atoms(1, font)?),
            Event::Visual(Visual::Root) => element("mroot", self.atoms(2, font)?),
            Event::Visual(Visual::Fraction(Some(bar))) if bar.value == 0.0 => {
                with("mfrac", "linethickness", "0", self.atoms(2, font)?)
            }
            Event::Visual(Visual::Fraction(_)) => element("mfrac", self.atoms(2, font)?),
            Event::Visual(Visual::Negation) => {
                let MathNode::Element { tag, children, .. } = self.atom(font)? else { return None };
                let [MathNode::Text(sign)] = &children[..] else { return None };
                leaf(tag, &format!("{sign}\u{338}"))
            }
            Event::Space { width, .. } => {
                let ems = width.map_or(0.0, |width| match width.unit {
                    DimensionUnit::Em => width.value,
                    DimensionUnit::Mu => width.value / 18.0,
                    _ => 0.3,
                });
                space(&format!("{:.3}em", f64::from(ems).clamp(0.0, 4.0)))
            }
            Event::End | Event::StateChange(_) | Event::EnvironmentFlow(_) => return None,
        })
    }

    fn scripted(&mut self, kind: ScriptType, position: ScriptPosition, font: Option<Font>) -> Option<MathNode> {
        let mut parts = self.atoms(if kind == ScriptType::SubSuperscript { 3 } else { 2 }, font)?;
        // Browsers move the limits of a sum to its side within a line of text, but not those of a name such as max.
        let is_stacked = match position {
            ScriptPosition::Right => false,
            ScriptPosition::AboveBelow => true,
            ScriptPosition::Movable => is_operator(&parts[0]),
        };
        if is_stacked && kind == ScriptType::Superscript {
            let accent = ["^", "~", "‾", "˙", "¨", "→", "ˇ", "˘"].into_iter().find(|sign| parts[1] == leaf("mi", sign));
            if let Some(accent) = accent {
                parts[1] = leaf_with("mo", "stretchy", "false", accent);
            }
        }
        let tag = match (kind, is_stacked) {
            (ScriptType::Subscript, false) => "msub",
            (ScriptType::Superscript, false) => "msup",
            (ScriptType::SubSuperscript, false) => "msubsup",
            (ScriptType::Subscript, true) => "munder",
            (ScriptType::Superscript, true) => "mover",
            (ScriptType::SubSuperscript, true) => "munderover",
        };
        Some(element(tag, parts))
    }

    fn group(&mut self, grouping: Grouping, font: Option<Font>) -> Option<MathNode> {
        let fence = |sign: Option<char>| sign.map(|sign| leaf_with("mo", "stretchy", "true", &sign.to_string()));
        let (opening, inside, closing) = match grouping {
            Grouping::Normal => (None, self.row(font)?, None),
            Grouping::LeftRight(opening, closing) => (fence(opening), self.row(font)?, fence(closing)),
            Grouping::Cases { left: true } => (fence(Some('{')), vec![self.table("cases")?], None),
            Grouping::Cases { left: false } => (None, vec![self.table("cases")?], fence(Some('}'))),
            Grouping::Align { .. } | Grouping::Aligned | Grouping::Split => (None, vec![self.table("aligned")?], None),
            _ => (None, vec![self.table("matrix")?], None),
        };
        self.events.next_if_eq(&Event::End)?;
        Some(element("mrow", opening.into_iter().chain(inside).chain(closing).collect()))
    }

    fn table(&mut self, class: &str) -> Option<MathNode> {
        let mut rows = Vec::new();
        let mut cells = Vec::new();
        loop {
            self.events.next_if(|event| matches!(event, Event::EnvironmentFlow(EnvironmentFlow::StartLines { .. })));
            cells.push(element("mtd", self.row(None)?));
            let flow = self.events.next_if(|event| matches!(event, Event::EnvironmentFlow(_)));
            if flow != Some(Event::EnvironmentFlow(EnvironmentFlow::Alignment)) {
                rows.push(element("mtr", std::mem::take(&mut cells)));
            }
            if flow.is_none() {
                return Some(with("mtable", "class", class, rows));
            }
        }
    }
}

/// The formula's terms in a row, or `None` where it is not TeX that can be set.
pub fn typeset(source: &str) -> Option<Vec<MathNode>> {
    if source.len() > MOST_IN_FORMULA || UNSAFE.iter().any(|word| source.contains(word)) {
        return None;
    }
    // The parser also panics on a space of more than one byte after a length.
    let tex = standard_tex(&source.replace(char::is_whitespace, " "))?;
    let storage = Storage::new();
    let events: Vec<Event> = Parser::new(&tex, &storage).collect::<Result<_, _>>().ok()?;
    let mut setter = Setter { events: events.into_iter().peekable() };
    let row = setter.row(None)?;
    setter.events.next().is_none().then_some(row)
}
