//! A model's text as a list of statements.

use super::shape::Shape;
use super::{Law, hints};
use crate::prior::Prior;
use crate::text::expression::{Expression, Fault, Function, Item, Parser};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Argument {
    pub expression: Expression,
    /// In bytes of the text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Relation {
    Drawn(Law),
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
    /// Where its law is `Law::Shaped`.
    pub shape: Option<Prior>,
    /// In bytes of the text.
    pub span: Range<usize>,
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
        let (start, rest) = (parser.at(), parser.rest);
        let expression = parser.expression()?;
        Ok(Self { expression, span: start..start + rest[..parser.at() - start].trim_end().len() })
    }

    /// The name that it consists of, if it is nothing more.
    pub fn bare_name(&self) -> Option<&str> {
        if let [(Item::Name(name, _), _)] = &self.expression[..] { Some(name) } else { None }
    }

    /// Its value, where it is arithmetic on numbers alone.
    pub fn literal(&self) -> Option<f64> {
        let step = |item: &Item, _, operands: Vec<f64>| match (item, &operands[..]) {
            (Item::Number(number), _) => Ok(*number),
            (Item::One(function), &[x]) => Ok(super::tape::Unary::Plain(*function).value(x)),
            (Item::Two(operator), &[a, b]) => Ok(super::tape::combined(*operator, a, b)),
            _ => Err(()),
        };
        crate::text::expression::fold(&self.expression, step).ok()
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

/// The rest of the statement, where it is a prior of no named family.
fn shape(parser: &mut Parser) -> Result<Option<Prior>, Fault> {
    let called = parser.rest.split_once('(').map_or("", |(name, _)| name.trim());
    if !Shape::KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(called)) {
        return Ok(None);
    }
    parser.take(&[]);
    let prior = Prior::parse(parser.rest).map_err(|message| Fault(message, parser.at()))?;
    parser.rest = &parser.rest[parser.rest.len()..];
    Ok(Some(prior))
}

fn law(parser: &mut Parser) -> Result<(Relation, Vec<Argument>), Fault> {
    parser.take(&[]);
    let at = parser.at();
    let name = parser.name();
    let arguments = arguments(parser);
    if let Some(law) = Law::ALL.into_iter().find(|law| law.name().eq_ignore_ascii_case(name)) {
        let arguments = arguments?;
        if arguments.len() != law.arguments().len() {
            return Err(Fault(format!("Write it as {}", law.signature()), at));
        }
        return Ok((Relation::Drawn(law), arguments));
    }
    let cause = match arguments {
        Ok(value) if name.eq_ignore_ascii_case("point") && value.len() == 1 => {
            return Ok((Relation::Defined(None), value));
        }
        _ if name.is_empty() => "A distribution is missing, such as normal(0, 1)".into(),
        Ok(_) if parser.rest.trim_start().starts_with(['+', '-', '*', '/', '^']) => {
            "A formula goes after “=”, and not “~”".into()
        }
        _ => hints::unknown_distribution(name),
    };
    Err(Fault(cause, at))
}

fn statement(text: &str, start: usize) -> Result<Statement, Fault> {
    if let Some(at) = ["==", "!=", ">", "<=", "< "].iter().find_map(|sign| text.find(sign)) {
        return Err(Fault(
            "There are no comparisons. For an effect of each label, write b[column] and give it a prior".into(),
            start + at,
        ));
    }
    let mut parser = Parser::new(text, start);
    let Argument { expression: left, span } = Argument::read(&mut parser)?;
    let (Item::Name(name, index), inverse) = (left[0].0.clone(), left.get(1).map(|it| &it.0)) else {
        return Err(Fault(
            "A line starts with a name. Put observed numbers in the data, under a name".into(),
            span.start,
        ));
    };
    let inverse = match inverse {
        None => None,
        Some(Item::Logit) if left.len() == 2 => Some(Item::InvLogit),
        Some(Item::One(Function::Log)) if left.len() == 2 => Some(Item::One(Function::Exp)),
        _ => {
            return Err(Fault(
                "The left side must be a name, or logit(name) or log(name). Is a “~” or an “=” missing?".into(),
                span.start,
            ));
        }
    };
    let mut shaped = None;
    let (relation, arguments) = if parser.take(&["=", "<-"]) {
        let called = parser.rest.split_once('(').map(|it| it.0.trim());
        if Law::ALL.iter().any(|law| Some(law.name()) == called) {
            return parser.fail("A distribution goes after “~”, and not “=”");
        }
        (Relation::Defined(inverse), vec![Argument::read(&mut parser)?])
    } else if !parser.take(&["~", "∼"]) {
        return parser.fail("Write “~” and a distribution here, or “=” and a formula");
    } else if let Some(inverse) = inverse {
        let advice = match inverse {
            Item::InvLogit => format!("For an unknown, write logit({name}) = z, and put z before “~”"),
            _ => format!("Where log({name}) is normal, write {name} ~ lognormal(…)"),
        };
        return Err(Fault(format!("Only a name can stand before “~”. {advice}"), span.start));
    } else {
        shaped = shape(&mut parser)?;
        if shaped.is_some() { (Relation::Drawn(Law::Shaped), Vec::new()) } else { law(&mut parser)? }
    };
    let span = span.start..start + text.trim_end().len();
    match parser.rest.trim() {
        "" => Ok(Statement { name, index, relation, arguments, shape: shaped, span }),
        _ => parser.fail("This does not belong. Put each statement on a line of its own"),
    }
}

/// A statement ends at a `;`, or with its line unless that ends in an operator or a comma. A `#` starts a comment.
pub fn parse(text: &str) -> Result<Vec<Statement>, Fault> {
    let blanked = |line: &str| {
        line.split_once('#').map_or(line.to_owned(), |(kept, comment)| format!("{kept} {}", " ".repeat(comment.len())))
    };
    let text = text.split('\n').map(blanked).collect::<Vec<_>>().join("\n");
    let (mut statements, mut start) = (Vec::new(), 0);
    for end in text.match_indices([';', '\n']).map(|found| found.0).chain([text.len()]) {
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
