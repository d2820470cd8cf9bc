//! A model's text as a list of statements.

use super::shape::Shape;
use super::tape::{Unary, combined};
use super::{Distribution, hints, splitting};
use crate::math::Interval;
use crate::prior::Prior;
use crate::text::expression::{self, Expression, Fault, Function, Item, Parser};
use crate::text::read;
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

/// What stands before `~`, beside a name and its index.
#[derive(Clone, Debug)]
pub enum Left {
    Name,
    /// One of data alone, as in `log(y) ~ …`.
    Formula(Argument),
    /// The second of `[x, y]`, with its index.
    Pair(String, Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Written,
    /// It was made from one that says something else, so its bytes are no place for a new prior.
    Derived,
    /// Its elements are in ascending order, and its prior is that of each.
    CutPoints,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// The values of its last two arguments, where the data settle them. They are the ends of a uniform or a cut.
    pub ends: Option<[f64; 2]>,
    pub name: String,
    /// The column in square brackets after the name.
    pub index: Option<String>,
    pub left: Left,
    /// All that stands before the `~` or the `=`.
    pub left_side: String,
    pub relation: Relation,
    /// Those of the distribution, or the right side of a definition.
    pub arguments: Vec<Argument>,
    /// Where its distribution is `Distribution::Shaped`.
    pub shape: Option<Prior>,
    pub origin: Origin,
    /// In bytes of the text.
    pub span: Range<usize>,
}

struct LeftSide {
    name: String,
    index: Option<String>,
    left: Left,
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

impl Argument {
    fn read(parser: &mut Parser) -> Result<Self, Fault> {
        parser.take(&[]);
        let start = parser.at();
        let rest = parser.rest;
        let expression = parser.expression()?;
        let written = rest[..parser.at() - start].trim_end();
        Ok(Self { expression, span: start..start + written.len() })
    }

    /// The end of a range, which may be `inf` or `-inf`.
    fn read_end(parser: &mut Parser) -> Result<Self, Fault> {
        let mut end = Self::read(parser)?;
        let sign = match &end.expression[..] {
            [(Item::Name(name, None), _), ..] if !name.eq_ignore_ascii_case("inf") => return Ok(end),
            [(Item::Name(_, None), _)] => 1.0,
            [(Item::Name(_, None), _), (Item::One(Function::Negative), _)] => -1.0,
            _ => return Ok(end),
        };
        end.expression = vec![(Item::Number(sign * f64::INFINITY), end.span.start)];
        Ok(end)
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
        while parser.take(&[","]) && !parser.rest.trim_start().starts_with(')') {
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
    let is_whole = called(parser) == "whole";
    if !is_whole && !Shape::KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(called(parser))) {
        return Ok(None);
    }
    parser.take(&[]);
    let inside = parser.rest.split_once('(').and_then(|(_, rest)| rest.trim_end().strip_suffix(')'));
    let prior = if is_whole { on_whole_numbers(inside.unwrap_or("")) } else { Prior::parse(parser.rest) };
    let prior = prior.map_err(|message| Fault(message, parser.at()))?;
    parser.rest = &parser.rest[parser.rest.len()..];
    Ok(Some(prior))
}

/// `whole(prior)` or `whole(prior, low, high)`: each whole number in proportion to the prior's density there.
fn on_whole_numbers(inside: &str) -> Result<Prior, String> {
    const MOST_VALUES: f64 = 10_000.0;
    let with_ends = || {
        let (rest, high) = inside.rsplit_once(',')?;
        let (prior, low) = rest.rsplit_once(',')?;
        Some((prior, Interval::new(read::plain(low).ok()?, read::plain(high).ok()?)))
    };
    let (prior, range) = with_ends().unwrap_or((inside, Interval::REAL));
    let advice = "Give its lowest and highest value too, as in whole(formula(1/x), 1, 1000)";
    let dist = Prior::parse(prior)?.dist(range)?.ok_or(format!("This prior has no end. {advice}"))?;
    let range = if range.is_finite() { range } else { dist.equal_tailed(1.0 - 1e-9) };
    if !(0.0..MOST_VALUES).contains(&range.width()) {
        return Err(format!("A prior on whole numbers has from 1 to 10 000 values. {advice}"));
    }
    let values = (0..=range.width() as u32).map(|step| range.low.ceil() + f64::from(step));
    let points: Vec<(f64, f64)> = values.map(|x| (x, dist.density(x))).filter(|&(_, height)| height > 0.0).collect();
    if points.is_empty() || points.iter().any(|(_, height)| height.is_infinite()) {
        return Err(format!("This prior must be finite at each whole number, and above 0 at one. {advice}"));
    }
    Ok(Prior::Discrete(points.into()))
}

/// `truncated(…)` or `censored(…)`, from after that word.
fn wrapped(parser: &mut Parser, is_truncated: bool) -> Result<RightSide, Fault> {
    let usage = if is_truncated { "truncated(normal(0, 1), low, high)" } else { "censored(weibull(k, s), alive)" };
    let wrong = |at: usize| Fault(format!("Write it as {usage}"), at);
    parser.expect("(")?;
    let at = parser.at();
    let Some(inner) = Distribution::named(parser.name()) else { return Err(wrong(at)) };
    let mut all = arguments(parser)?;
    let is_plain = ![Distribution::Flat, Distribution::Binormal, Distribution::DiscreteUniform].contains(inner);
    if !is_plain || inner.is_of_categories() {
        return Err(Fault(format!("{} cannot be cut or censored", inner.name()), at));
    }
    if all.len() != inner.arguments().len() {
        return Err(Fault(format!("Write it as {}", inner.signature()), at));
    }
    let distribution = if is_truncated { Distribution::Truncated(inner) } else { Distribution::Censored(inner) };
    while parser.take(&[","]) {
        all.push(Argument::read_end(parser)?);
    }
    parser.expect(")")?;
    if all.len() == distribution.arguments().len() {
        Ok(RightSide::new(Relation::Drawn(distribution), all))
    } else {
        Err(wrong(at))
    }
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
    if name == "truncated" || name == "censored" {
        return wrapped(parser, name == "truncated");
    }
    let arguments = arguments(parser);
    if let Some(&distribution) = Distribution::named(name) {
        let arguments = arguments?;
        let fewest = distribution.arguments().len();
        let most = if distribution.is_of_categories() { Distribution::MOST_CATEGORIES } else { fewest };
        if !(fewest..=most).contains(&arguments.len()) {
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

const NAME_FIRST: &str = "A line starts with a name. Put observed numbers in the data, under a name";

fn named(parser: &mut Parser) -> Result<(String, Option<String>), Fault> {
    let Argument { expression, span } = Argument::read(parser)?;
    if let [(Item::Name(name, index), _)] = &expression[..] {
        Ok((name.clone(), index.clone()))
    } else {
        Err(Fault(NAME_FIRST.into(), span.start))
    }
}

fn left_side(parser: &mut Parser) -> Result<LeftSide, Fault> {
    parser.take(&[]);
    let at = parser.at();
    if parser.take(&["["]) {
        let (name, index) = named(parser)?;
        parser.expect(",")?;
        let (second, its_index) = named(parser)?;
        parser.expect("]")?;
        return Ok(LeftSide { name, index, left: Left::Pair(second, its_index), at });
    }
    let formula = Argument::read(parser)?;
    let first_name = formula.expression.iter().find_map(|(item, _)| {
        if let Item::Name(name, index) = item { Some((name.clone(), index.clone())) } else { None }
    });
    let (name, index) = first_name.ok_or_else(|| Fault(NAME_FIRST.into(), at))?;
    let left = if formula.expression.len() == 1 { Left::Name } else { Left::Formula(formula) };
    Ok(LeftSide { name, index, left, at })
}

pub(super) const NO_LEFT_SIDE: &str =
    "The left side must be a name, or logit(name) or log(name). Is a “~” or an “=” missing?";

/// What undoes the function on the left of a definition, if there is one.
fn inverse(left: &LeftSide) -> Result<Option<Item>, Fault> {
    match &left.left {
        Left::Name => Ok(None),
        Left::Formula(formula) if formula.expression[1..].iter().map(|(item, _)| item).eq([&Item::Logit]) => {
            Ok(Some(Item::InvLogit))
        }
        Left::Formula(formula)
            if formula.expression[1..].iter().map(|(item, _)| item).eq([&Item::One(Function::Log)]) =>
        {
            Ok(Some(Item::One(Function::Exp)))
        }
        _ => Err(Fault(NO_LEFT_SIDE.into(), left.at)),
    }
}

/// From the `=` or the `~` on.
fn right_side(parser: &mut Parser, left: &LeftSide) -> Result<RightSide, Fault> {
    if parser.take(&["~", "∼"]) {
        return right_side_of_tilde(parser);
    }
    let inverse = inverse(left)?;
    if !parser.take(&["=", "<-"]) {
        return parser.fail("Write “~” and a distribution here, or “=” and a formula");
    }
    if Distribution::ALL.iter().any(|distribution| distribution.name() == called(parser)) {
        return parser.fail("A distribution goes after “~”, and not “=”");
    }
    Ok(RightSide::new(Relation::Defined(inverse), vec![Argument::read(parser)?]))
}

/// `text` starts at byte `start` of the model's.
fn statement(text: &str, start: usize) -> Result<Statement, Fault> {
    let mut parser = Parser::new(text, start);
    let left = left_side(&mut parser)?;
    let left_side = text[left.at - start..parser.at() - start].trim_end().to_owned();
    let is_on_whole_numbers = parser.rest.trim_start_matches(['~', '∼', ' ']).starts_with("whole");
    let RightSide { relation, arguments, shape } = right_side(&mut parser, &left)?;
    if !parser.rest.trim().is_empty() {
        return parser.fail("This does not belong. Put each statement on a line of its own");
    }
    let span = left.at..start + text.trim_end().len();
    let origin = if is_on_whole_numbers { Origin::Derived } else { Origin::Written };
    let LeftSide { name, index, left, .. } = left;
    let left = if matches!(relation, Relation::Drawn(_)) { left } else { Left::Name };
    Ok(Statement { name, index, left, left_side, relation, arguments, shape, origin, span, ends: None })
}

/// Each statement, or else its fault and the name that it starts with.
pub fn parse_each(text: &str) -> Vec<Result<Statement, (Fault, String)>> {
    let text = splitting::without_comments(text);
    let read = |bytes: Range<usize>| {
        let part = &text[bytes.clone()];
        let name = left_side(&mut Parser::new(part, 0)).map_or(String::new(), |left| left.name);
        statement(part, bytes.start).map_err(|fault| (hints::of_call_with_commas(part, bytes.start, fault), name))
    };
    splitting::statements(&text).into_iter().map(read).collect()
}

pub fn parse(text: &str) -> Result<Vec<Statement>, Fault> {
    parse_each(text).into_iter().map(|statement| statement.map_err(|(fault, _)| fault)).collect()
}
