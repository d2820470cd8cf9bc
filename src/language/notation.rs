//! Names and statements as a textbook sets them, in the notation of `figure::mathml`.

use super::statement::Left;
use super::{Argument, Distribution, Relation, Statement};
use crate::prior::Prior;
use crate::text::expression::{self, Function, Item, Operator};
use crate::text::{num, quote, write};

const GREEK: [(&str, char); 20] = [
    ("alpha", 'α'),
    ("beta", 'β'),
    ("gamma", 'γ'),
    ("delta", 'δ'),
    ("epsilon", 'ε'),
    ("zeta", 'ζ'),
    ("eta", 'η'),
    ("theta", 'θ'),
    ("kappa", 'κ'),
    ("lambda", 'λ'),
    ("mu", 'μ'),
    ("nu", 'ν'),
    ("xi", 'ξ'),
    ("pi", 'π'),
    ("rho", 'ρ'),
    ("sigma", 'σ'),
    ("tau", 'τ'),
    ("phi", 'φ'),
    ("psi", 'ψ'),
    ("omega", 'ω'),
];
/// Brackets and fractions nest a formula, which is read by recursion, so one of more items is set as it was typed.
const MOST_ITEMS: usize = 120;

/// `None` unless it is a digit.
fn subscript(digit: char) -> Option<char> {
    char::from_u32(u32::from('₀') + digit.to_digit(10)?)
}

/// "mu" is μ, "beta1" is β₁, and "beta_age" is β[age]. Other names stay as they are.
pub fn symbol(name: &str) -> String {
    let stem_length = name.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(name.len());
    let (stem, rest) = name.split_at(stem_length);
    let Some((_, letter)) = GREEK.into_iter().find(|&(spelt, _)| spelt == stem) else { return name.into() };
    let lowered: Option<String> = rest.trim_start_matches('_').chars().map(subscript).collect();
    match (lowered, rest.strip_prefix('_')) {
        (Some(digits), _) => format!("{letter}{digits}"),
        (None, Some(words)) => format!("{letter}[{}]", words.replace('_', " ")),
        (None, None) => format!("{letter}{rest}"),
    }
}

/// A statement with its Greek letters and signs, in plain text.
pub fn plain_line(statement: &str) -> String {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let piece = |piece: &str| {
        let name = piece.trim_end_matches(|character| !is_in_name(character));
        symbol(name).trim_start_matches("col_").replace('_', " ") + &piece[name.len()..]
    };
    let line: String = statement.split_inclusive(|character| !is_in_name(character)).map(piece).collect();
    let line = line.replace(" * ", " × ").replace(" - ", " − ");
    match line.split_once(" ~ ") {
        Some((left, right)) => format!("{left} ∼ {}", write::capitalised(right)),
        None => line,
    }
}

fn named(name: &str, index: Option<&str>) -> String {
    let name = quote("name", &symbol(name));
    index.map_or(name.clone(), |index| format!("{name}_{{{}}}", quote("text", index)))
}

/// How tightly a formula holds together, from the loosest.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Binding {
    #[default]
    Sum,
    Product,
    Power,
    Whole,
}

#[derive(Default)]
struct Written {
    text: String,
    binding: Binding,
}

impl Written {
    /// In brackets, if it is looser than `least`.
    fn bound(&self, least: Binding) -> String {
        if self.binding >= least { self.text.clone() } else { format!("({})", self.text) }
    }
}

fn written(item: &Item, operands: &[Written]) -> Written {
    use Binding::{Power, Product, Sum, Whole};
    let (text, binding) = match (item, operands) {
        (Item::Number(number), _) if number.is_infinite() => (if *number > 0.0 { "∞" } else { "−∞" }.into(), Whole),
        (Item::Number(number), _) => (num(*number), Whole),
        (Item::Name(name, index), _) => (named(name, index.as_deref()), Whole),
        (Item::One(Function::Negative), [a]) => (format!("−{}", a.bound(Product)), Sum),
        (Item::One(Function::Sqrt), [a]) => (format!("\\sqrt{{{}}}", a.text), Whole),
        (Item::Two(Operator::Plus), [a, b]) => (format!("{} + {}", a.text, b.text), Sum),
        (Item::Two(Operator::Minus), [a, b]) => (format!("{} − {}", a.text, b.bound(Product)), Sum),
        (Item::Two(Operator::Times), [a, b]) => (format!("{} · {}", a.bound(Product), b.bound(Product)), Product),
        (Item::Two(Operator::Over), [a, b]) => (format!("\\frac{{{}}}{{{}}}", a.text, b.text), Power),
        (Item::Two(Operator::Power), [a, b]) => (format!("{{{}}}^{{{}}}", a.bound(Whole), b.text), Power),
        (Item::Compare(comparison), [a, b]) => {
            let sign = comparison.sign().replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("==", "=");
            (format!("[{} {sign} {}]", a.text, b.text), Whole)
        }
        _ => {
            let arguments = operands.iter().map(|operand| operand.text.clone());
            (call(item.function_name().unwrap_or(""), arguments), Whole)
        }
    };
    Written { text, binding }
}

fn formula(argument: &Argument, text: &str) -> String {
    if argument.expression.len() > MOST_ITEMS {
        return quote("text", &text[argument.span.clone()]);
    }
    let step = |item: &Item, _, operands: Vec<Written>| Ok::<_, ()>(written(item, &operands));
    expression::fold(&argument.expression, step).unwrap_or_default().text
}

fn call(name: &str, arguments: impl Iterator<Item = String>) -> String {
    let inside = arguments.collect::<Vec<_>>().join(", ");
    if inside.is_empty() { quote("text", name) } else { format!("{}({inside})", quote("text", name)) }
}

/// `text` is the whole model's, and `colour` is the command for the right side.
pub fn line(statement: &Statement, text: &str, colour: &str) -> String {
    let own = named(&statement.name, statement.index.as_deref());
    let left = match &statement.left {
        Left::Name => own,
        Left::Formula(left) => formula(left, text),
        Left::Pair(name, index) => format!("({own}, {})", named(name, index.as_deref())),
    };
    let mut arguments = statement.arguments.iter().map(|argument| formula(argument, text));
    match &statement.relation {
        Relation::Drawn(distribution) => {
            let title = |distribution: Distribution| {
                let own = write::capitalised(&distribution.name().replace('_', " "));
                distribution.family().map_or(own, |family| family.label.into())
            };
            let inner =
                distribution.inner().map(|inner| call(&title(inner), arguments.by_ref().take(inner.arguments().len())));
            let name = statement.shape.as_ref().map_or(title(*distribution), Prior::title);
            format!("{left} ∼ \\{colour}{{{}}}", call(&name, inner.into_iter().chain(arguments)))
        }
        Relation::Defined(inverse) => {
            let left = match inverse {
                None => left,
                Some(Item::InvLogit) => call("logit", [left].into_iter()),
                Some(_) => call("log", [left].into_iter()),
            };
            format!("{left} = {}", arguments.next().unwrap_or_default())
        }
    }
}
