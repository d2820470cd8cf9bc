//! A model's text as a list of statements.

use super::shape::Shape;
use super::tape::{Unary, combined};
use super::{Distribution, hints};
use crate::prior::Prior;
use crate::text::expression::{self, Expression, Fault, Function, Item, Parser};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Argument {
    pub expression: Expression,
    /// In bytes of the text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Relation {
    Drawn(Distribution),
    /// With the inverse of any function on the left side.
    Defined(Option<Item>),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub name: String,
    /// The column in square brackets after the name.
    pub index: Option<String>,
    pub relation: Relation,
    /// Those of the distribution, or the right side of a definition.
    pub arguments: Vec<Argument>,
    /// Where its distribution is `Distribution::Shaped`.
    pub shape: Option<Prior>,
    /// In bytes of the text.
    pub span: Range<usize>,
}

struct LeftSide {
    name: String,
    index: Option<String>,
    /// That of any function around the name.
    inverse: Option<Item>,
    /// In bytes of the text.
    at: usize,
}

struct RightSide {
    relation: Relation,
    arguments: Vec<Argument>,
    shape: Option<Prior>,
}

impl RightSide {
    fn new(relation: Relation, arguments: Vec<Argument>) -> Self {
        Self { relation, arguments, shape: None }
    }
}

impl Statement {
    /// Its name, with any index.
    pub fn left_side(&self) -> String {
        self.index.as_ref().map_or(self.name.clone(), |index| format!("{}[{index}]", self.name))
    }
}

impl Argument {
    fn read(parser: &mut Parser) -> Result<Self, Fault> {
        parser.take(&[]);
        let start = parser.at();
        let rest = parser.rest;
        let expression = parser.expression()?;
        let written = rest[..parser.at() - start].trim_end();
        Ok(Self { expression, span: start..start + written.len() })
    }

    /// The name that it consists of, if it is nothing more.
    pub fn bare_name(&self) -> Option<&str> {
        if let [(Item::Name(name, _), _)] = &self.expression[..] { Some(name) } else { None }
    }

    /// Its value, where it is arithmetic on numbers alone.
    pub fn literal(&self) -> Option<f64> {
        let step = |item: &Item, _, operands: Vec<f64>| match (item, &operands[..]) {
            (Item::Number(number), _) => Ok(*number),
            (Item::One(function), &[x]) => Ok(Unary::Plain(*function).value(x)),
            (Item::Two(operator), &[a, b]) => Ok(combined(*operator, a, b)),
            _ => Err(()),
        };
        expression::fold(&self.expression, step).ok()
    }
}

/// Those in the brackets that come next, if any do.
fn arguments(parser: &mut Parser) -> Result<Vec<Argument>, Fault> {
    let mut arguments = Vec::new();
    if parser.take(&["("]) && !parser.take(&[")"]) {
        arguments.push(Argument::read(parser)?);
        while parser.take(&[","]) {
            arguments.push(Argument::read(parser)?);
        }
        parser.expect(")")?;
    }
    Ok(arguments)
}

/// What stands before the next opening bracket.
fn called<'a>(parser: &Parser<'a>) -> &'a str {
    parser.rest.split_once('(').map_or("", |(name, _)| name.trim())
}

/// The rest of the statement, where it is a prior of no named family.
fn shape(parser: &mut Parser) -> Result<Option<Prior>, Fault> {
    if !Shape::KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(called(parser))) {
        return Ok(None);
    }
    parser.take(&[]);
    let prior = Prior::parse(parser.rest).map_err(|message| Fault(message, parser.at()))?;
    parser.rest = &parser.rest[parser.rest.len()..];
    Ok(Some(prior))
}

/// What follows `~`.
fn right_side_of_tilde(parser: &mut Parser) -> Result<RightSide, Fault> {
    if let Some(prior) = shape(parser)? {
        return Ok(RightSide {
            relation: Relation::Drawn(Distribution::Shaped),
            arguments: Vec::new(),
            shape: Some(prior),
        });
    }
    parser.take(&[]);
    let at = parser.at();
    let name = parser.name();
    let arguments = arguments(parser);
    if let Some(distribution) =
        Distribution::ALL.into_iter().find(|distribution| distribution.name().eq_ignore_ascii_case(name))
    {
        let arguments = arguments?;
        if arguments.len() != distribution.arguments().len() {
            return Err(Fault(format!("Write it as {}", distribution.signature()), at));
        }
        return Ok(RightSide::new(Relation::Drawn(distribution), arguments));
    }
    let cause = match arguments {
        Ok(value) if name.eq_ignore_ascii_case("point") && value.len() == 1 => {
            return Ok(RightSide::new(Relation::Defined(None), value));
        }
        _ if name.is_empty() => "A distribution is missing, such as normal(0, 1)".into(),
        Ok(_) if parser.rest.trim_start().starts_with(['+', '-', '*', '/', '^']) => {
            "A formula goes after “=”, and not “~”".into()
        }
        _ => hints::unknown_distribution(name),
    };
    Err(Fault(cause, at))
}

fn left_side(parser: &mut Parser) -> Result<LeftSide, Fault> {
    let Argument { expression, span } = Argument::read(parser)?;
    let at = span.start;
    let (Item::Name(name, index), _) = expression[0].clone() else {
        return Err(Fault("A line starts with a name. Put observed numbers in the data, under a name".into(), at));
    };
    let inverse = match &expression[1..] {
        [] => None,
        [(Item::Logit, _)] => Some(Item::InvLogit),
        [(Item::One(Function::Log), _)] => Some(Item::One(Function::Exp)),
        _ => {
            let cause = "The left side must be a name, or logit(name) or log(name). Is a “~” or an “=” missing?";
            return Err(Fault(cause.into(), at));
        }
    };
    Ok(LeftSide { name, index, inverse, at })
}

/// From the `=` or the `~` on.
fn right_side(parser: &mut Parser, left: &LeftSide) -> Result<RightSide, Fault> {
    if parser.take(&["=", "<-"]) {
        if Distribution::ALL.iter().any(|distribution| distribution.name() == called(parser)) {
            return parser.fail("A distribution goes after “~”, and not “=”");
        }
        return Ok(RightSide::new(Relation::Defined(left.inverse.clone()), vec![Argument::read(parser)?]));
    }
    if !parser.take(&["~", "∼"]) {
        return parser.fail("Write “~” and a distribution here, or “=” and a formula");
    }
    if let Some(inverse) = &left.inverse {
        let name = &left.name;
        let advice = match inverse {
            Item::InvLogit => format!("For an unknown, write logit({name}) = z, and put z before “~”"),
            _ => format!("Where log({name}) is normal, write {name} ~ lognormal(…)"),
        };
        return Err(Fault(format!("Only a name can stand before “~”. {advice}"), left.at));
    }
    right_side_of_tilde(parser)
}

/// `text` starts at byte `start` of the model's.
fn statement(text: &str, start: usize) -> Result<Statement, Fault> {
    if let Some(at) = ["==", "!=", ">", "<=", "< "].iter().find_map(|sign| text.find(sign)) {
        return Err(Fault(
            "There are no comparisons. For an effect of each label, write b[column] and give it a prior".into(),
            start + at,
        ));
    }
    let mut parser = Parser::new(text, start);
    let left = left_side(&mut parser)?;
    let RightSide { relation, arguments, shape } = right_side(&mut parser, &left)?;
    if !parser.rest.trim().is_empty() {
        return parser.fail("This does not belong. Put each statement on a line of its own");
    }
    let span = left.at..start + text.trim_end().len();
    Ok(Statement { name: left.name, index: left.index, relation, arguments, shape, span })
}

/// With spaces for any comment, so that every byte keeps its place.
fn without_comment(line: &str) -> String {
    match line.split_once('#') {
        Some((kept, comment)) => format!("{kept} {}", " ".repeat(comment.len())),
        None => line.to_owned(),
    }
}

/// A statement ends at a `;`, or with its line unless that ends in an operator or a comma. A `#` starts a comment.
pub fn parse(text: &str) -> Result<Vec<Statement>, Fault> {
    let text = text.split('\n').map(without_comment).collect::<Vec<_>>().join("\n");
    let mut statements = Vec::new();
    let mut start = 0;
    for end in text.match_indices([';', '\n']).map(|(at, _)| at).chain([text.len()]) {
        let part = &text[start..end];
        if text[end..].starts_with('\n') && part.trim_end().ends_with(['+', '-', '*', '/', ',']) {
            continue;
        }
        if !part.trim().is_empty() {
            statements.push(statement(part, start).map_err(|fault| hints::of_call_with_commas(part, start, fault))?);
        }
        start = end + 1;
    }
    Ok(statements)
}
