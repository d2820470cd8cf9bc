//! Arithmetic as it is written on a board, read into postfix order. Formula priors and models share it.

const MOST_DEPTH: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Negative,
    Exp,
    Log,
    Sqrt,
    Abs,
    Sin,
    Cos,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Power,
    Min,
    Max,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Number(f64),
    /// With what stands in square brackets after it.
    Name(String, Option<String>),
    One(Function),
    Two(Operator),
    Logit,
    InvLogit,
    Mean,
    Sd,
}

pub const FUNCTIONS: [(&str, Item); 13] = [
    ("exp", Item::One(Function::Exp)),
    ("log", Item::One(Function::Log)),
    ("ln", Item::One(Function::Log)),
    ("sqrt", Item::One(Function::Sqrt)),
    ("abs", Item::One(Function::Abs)),
    ("sin", Item::One(Function::Sin)),
    ("cos", Item::One(Function::Cos)),
    ("min", Item::Two(Operator::Min)),
    ("max", Item::Two(Operator::Max)),
    ("logit", Item::Logit),
    ("inv_logit", Item::InvLogit),
    ("mean", Item::Mean),
    ("sd", Item::Sd),
];

/// Each item comes after its operands, with the byte of the text at which it stands.
pub type Expression = Vec<(Item, usize)>;

/// What is wrong, and at which byte of the text.
#[derive(Clone, Debug)]
pub struct Fault(pub String, pub usize);

impl Item {
    pub fn operands(&self) -> usize {
        match self {
            Self::Number(_) | Self::Name(..) => 0,
            Self::Two(_) => 2,
            _ => 1,
        }
    }

    /// How a call of it is spelt.
    pub fn function_name(&self) -> Option<&'static str> {
        FUNCTIONS.iter().find(|function| function.1 == *self).map(|function| function.0)
    }
}

/// Works an expression out on any kind of value. `apply` gets each item, its place and its operands.
pub fn fold<T, E>(
    expression: &[(Item, usize)],
    mut apply: impl FnMut(&Item, usize, Vec<T>) -> Result<T, E>,
) -> Result<T, E> {
    let mut stack: Vec<T> = Vec::new();
    for (item, at) in expression {
        let operands = stack.split_off(stack.len() - item.operands());
        stack.push(apply(item, *at, operands)?);
    }
    Ok(stack.remove(0))
}

/// The length in bytes of the name that `text` starts with. R's names have points in them.
pub fn name_length(text: &str) -> usize {
    let continues = |&(at, character): &(usize, char)| match character {
        _ if at == 0 => character.is_alphabetic(),
        '.' => text[at + 1..].starts_with(char::is_alphabetic),
        _ => character.is_alphanumeric() || character == '_',
    };
    text.char_indices().find(|it| !continues(it)).map_or(text.len(), |it| it.0)
}

pub struct Parser<'a> {
    /// The byte at which the text that is being read ends.
    end: usize,
    pub rest: &'a str,
    items: Expression,
}

type Parsed = Result<(), Fault>;

impl<'a> Parser<'a> {
    /// For a part of a longer text, which starts at byte `start` of that.
    pub fn new(part: &'a str, start: usize) -> Self {
        Self { end: start + part.len(), rest: part, items: Vec::new() }
    }

    pub fn at(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn fail<T>(&self, cause: &str) -> Result<T, Fault> {
        Err(Fault(cause.into(), self.at()))
    }

    pub fn take(&mut self, spellings: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling)).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed {
        if self.take(&[token]) { Ok(()) } else { self.fail(&format!("“{token}” is missing")) }
    }

    /// Empty where none comes next.
    pub fn name(&mut self) -> &'a str {
        self.take(&[]);
        let name;
        (name, self.rest) = self.rest.split_at(name_length(self.rest));
        name
    }

    pub fn expression(&mut self) -> Result<Expression, Fault> {
        self.sum(0).map(|()| std::mem::take(&mut self.items))
    }

    fn operator(&mut self, operators: [(&[&str], Operator); 2]) -> Option<Operator> {
        operators.into_iter().find(|operator| self.take(operator.0)).map(|operator| operator.1)
    }

    fn sum(&mut self, depth: usize) -> Parsed {
        self.product(depth)?;
        while let Some(operator) = self.operator([(&["+"], Operator::Plus), (&["-", "−", "–"], Operator::Minus)]) {
            let at = self.at();
            self.product(depth)?;
            self.items.push((Item::Two(operator), at));
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Parsed {
        self.power(depth)?;
        // As on paper, 2x and x(1 − x) are products.
        while let Some(operator) = self
            .operator([(&["*", "×", "·"], Operator::Times), (&["/"], Operator::Over)])
            .or_else(|| self.rest.starts_with(|c: char| c == '(' || c.is_alphabetic()).then_some(Operator::Times))
        {
            let at = self.at();
            self.power(depth)?;
            self.items.push((Item::Two(operator), at));
        }
        Ok(())
    }

    /// −x² is −(x²), and 2^3^2 is 2^(3^2).
    fn power(&mut self, depth: usize) -> Parsed {
        if depth > MOST_DEPTH {
            return self.fail("This is nested deeper than the limit of 50");
        }
        let at = self.at();
        if self.take(&["-", "−", "–"]) {
            return self.power(depth + 1).map(|()| self.items.push((Item::One(Function::Negative), at)));
        }
        self.take(&["+"]);
        self.operand(depth)?;
        if self.take(&["^", "**"]) {
            self.power(depth + 1)?;
            self.items.push((Item::Two(Operator::Power), at));
        }
        Ok(())
    }

    fn number(&mut self) -> Result<Item, Fault> {
        let longest =
            self.rest.find(|c: char| !c.is_ascii_digit() && !".eE+-".contains(c)).unwrap_or(self.rest.len()).min(40);
        let number = (1..=longest).rev().find_map(|end| Some((end, self.rest[..end].parse::<f64>().ok()?)));
        let Some((end, number)) = number.filter(|it| it.1.is_finite()) else {
            return self.fail("This is not a number");
        };
        self.rest = &self.rest[end..];
        Ok(Item::Number(number))
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        if self.take(&["("]) {
            return self.sum(depth + 1).and_then(|()| self.expect(")"));
        }
        let at = self.at();
        let item = if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()?
        } else {
            self.named(depth)?
        };
        self.items.push((item, at));
        Ok(())
    }

    fn named(&mut self, depth: usize) -> Result<Item, Fault> {
        let name = self.name();
        match FUNCTIONS.into_iter().find(|function| function.0 == name) {
            _ if name.is_empty() => self.fail("A number, a name or a bracket is missing"),
            Some((_, function)) if self.take(&["("]) => {
                self.sum(depth + 1)?;
                if function.operands() == 2 {
                    self.expect(",").and_then(|()| self.sum(depth + 1))?;
                }
                self.expect(")").map(|()| function)
            }
            _ if self.take(&["["]) => {
                let Some((index, rest)) = self.rest.split_once(']') else { return self.fail("“]” is missing") };
                self.rest = rest;
                Ok(Item::Name(name.into(), Some(index.trim().trim_matches(['"', '“', '”']).into())))
            }
            _ => Ok(Item::Name(name.into(), None)),
        }
    }
}
