//! Arithmetic as it is written on a board, read into postfix order. Formula priors and models share it.

const MOST_DEPTH: usize = 50;
const MOST_BYTES_IN_NUMBER: usize = 40;
const MINUS_SIGNS: &[&str] = &["-", "−", "–"];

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

/// One number from a whole column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summary {
    Mean,
    Sd,
    Sum,
    Median,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

impl Comparison {
    /// Each with its spellings. A sign that starts another comes after it.
    const ALL: [(Self, &[&str]); 6] = [
        (Self::AtMost, &["<=", "≤"]),
        (Self::AtLeast, &[">=", "≥"]),
        (Self::Less, &["<"]),
        (Self::Greater, &[">"]),
        (Self::Equal, &["=="]),
        (Self::Unequal, &["!=", "≠"]),
    ];

    /// As R, Python and Stan all write it.
    pub fn sign(self) -> &'static str {
        Self::ALL.iter().find(|(own, _)| *own == self).map_or("", |(_, spellings)| spellings[0])
    }

    /// 1 where it holds and 0 where it does not. It has no value where either side has none.
    pub fn value(self, a: f64, b: f64) -> f64 {
        let Some(order) = a.partial_cmp(&b) else { return f64::NAN };
        f64::from(match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
        })
    }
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
    Summary(Summary),
    Compare(Comparison),
    /// Its second operand where the first is not 0, and else its third.
    If,
}

/// `min` and `max` of one argument are summaries.
pub const FUNCTIONS: [(&str, Item); 16] = [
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
    ("mean", Item::Summary(Summary::Mean)),
    ("sd", Item::Summary(Summary::Sd)),
    ("sum", Item::Summary(Summary::Sum)),
    ("median", Item::Summary(Summary::Median)),
    ("if", Item::If),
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
            Self::Two(_) | Self::Compare(_) => 2,
            Self::If => 3,
            _ => 1,
        }
    }

    /// How a call of it is spelt.
    pub fn function_name(&self) -> Option<&'static str> {
        match self {
            Self::Summary(Summary::Min) => Some("min"),
            Self::Summary(Summary::Max) => Some("max"),
            _ => FUNCTIONS.iter().find(|(_, item)| item == self).map(|&(name, _)| name),
        }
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
    for (at, character) in text.char_indices() {
        let is_in_name = if at == 0 {
            character.is_alphabetic()
        } else if character == '.' {
            text[at + 1..].starts_with(char::is_alphabetic)
        } else {
            character.is_alphanumeric() || character == '_'
        };
        if !is_in_name {
            return at;
        }
    }
    text.len()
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

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// Moves past any spaces, and then past the first of `spellings` that comes next. Says whether one did.
    pub fn take(&mut self, spellings: &[&str]) -> bool {
        self.skip_spaces();
        for spelling in spellings {
            if let Some(rest) = self.rest.strip_prefix(spelling) {
                self.rest = rest;
                return true;
            }
        }
        false
    }

    pub fn expect(&mut self, token: &str) -> Parsed {
        if self.take(&[token]) { Ok(()) } else { self.fail(&format!("“{token}” is missing")) }
    }

    /// Empty where none comes next.
    pub fn name(&mut self) -> &'a str {
        self.skip_spaces();
        let (name, rest) = self.rest.split_at(name_length(self.rest));
        self.rest = rest;
        name
    }

    pub fn expression(&mut self) -> Result<Expression, Fault> {
        self.comparison(0)?;
        Ok(std::mem::take(&mut self.items))
    }

    fn operator_of_sum(&mut self) -> Option<Operator> {
        if self.take(&["+"]) {
            Some(Operator::Plus)
        } else if self.take(MINUS_SIGNS) {
            Some(Operator::Minus)
        } else {
            None
        }
    }

    fn operator_of_product(&mut self) -> Option<Operator> {
        if self.take(&["*", "×", "·"]) {
            Some(Operator::Times)
        } else if self.take(&["/"]) {
            Some(Operator::Over)
        } else if self.rest.starts_with(|next: char| next == '(' || next.is_alphabetic()) {
            // As on paper, 2x and x(1 − x) are products.
            Some(Operator::Times)
        } else {
            None
        }
    }

    fn comparison(&mut self, depth: usize) -> Parsed {
        self.sum(depth)?;
        // As in R, this is an arrow.
        if self.rest.starts_with("<-") {
            return Ok(());
        }
        if let Some((comparison, _)) = Comparison::ALL.into_iter().find(|(_, spellings)| self.take(spellings)) {
            let at = self.at();
            self.sum(depth)?;
            self.items.push((Item::Compare(comparison), at));
        }
        Ok(())
    }

    fn sum(&mut self, depth: usize) -> Parsed {
        self.product(depth)?;
        while let Some(operator) = self.operator_of_sum() {
            let at = self.at();
            self.product(depth)?;
            self.items.push((Item::Two(operator), at));
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Parsed {
        self.power(depth)?;
        while let Some(operator) = self.operator_of_product() {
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
        if self.take(MINUS_SIGNS) {
            self.power(depth + 1)?;
            self.items.push((Item::One(Function::Negative), at));
            return Ok(());
        }
        self.take(&["+"]);
        self.operand(depth)?;
        if self.take(&["^", "**"]) {
            self.power(depth + 1)?;
            self.items.push((Item::Two(Operator::Power), at));
        }
        Ok(())
    }

    /// The longest start of the text that reads as a number.
    fn number(&mut self) -> Result<Item, Fault> {
        let is_in_number = |character: char| character.is_ascii_digit() || ".eE+-".contains(character);
        let run = self.rest.find(|character| !is_in_number(character)).unwrap_or(self.rest.len());
        let mut ends = (1..=run.min(MOST_BYTES_IN_NUMBER)).rev();
        match ends.find_map(|end| Some((end, self.rest[..end].parse::<f64>().ok()?))) {
            Some((end, number)) if number.is_finite() => {
                self.rest = &self.rest[end..];
                Ok(Item::Number(number))
            }
            _ => self.fail("This is not a number"),
        }
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        if self.take(&["("]) {
            self.comparison(depth + 1)?;
            return self.expect(")");
        }
        let at = self.at();
        let item = if self.rest.starts_with(|next: char| next.is_ascii_digit() || next == '.') {
            self.number()?
        } else {
            self.named(depth)?
        };
        self.items.push((item, at));
        Ok(())
    }

    /// From after the opening bracket.
    fn call(&mut self, function: Item, depth: usize) -> Result<Item, Fault> {
        self.comparison(depth)?;
        match function {
            Item::Two(Operator::Min) if self.take(&[")"]) => return Ok(Item::Summary(Summary::Min)),
            Item::Two(Operator::Max) if self.take(&[")"]) => return Ok(Item::Summary(Summary::Max)),
            _ => {}
        }
        for _ in 1..function.operands() {
            self.expect(",")?;
            self.comparison(depth)?;
        }
        self.expect(")")?;
        Ok(function)
    }

    /// (x − mean(x)) / sd(x), from after the opening bracket. Each summary has a byte of its own, from `at` on.
    fn standardised(&mut self, at: usize, depth: usize) -> Result<Item, Fault> {
        const MOST_ITEMS: usize = 100;
        let first = self.items.len();
        self.comparison(depth)?;
        if self.items.len() - first > MOST_ITEMS {
            return self.fail("This is too long to standardise. Give it a name first");
        }
        self.expect(")")?;
        let x = self.items[first..].to_vec();
        self.items.extend(x.clone());
        self.items.extend([(Item::Summary(Summary::Mean), at), (Item::Two(Operator::Minus), at)]);
        self.items.extend(x);
        self.items.push((Item::Summary(Summary::Sd), at + 1));
        Ok(Item::Two(Operator::Over))
    }

    /// A call of a function, or a name with or without an index.
    fn named(&mut self, depth: usize) -> Result<Item, Fault> {
        let start = self.at();
        let name = self.name();
        if name.is_empty() {
            return self.fail("A number, a name or a bracket is missing");
        }
        if let Some((_, function)) = FUNCTIONS.into_iter().find(|&(spelling, _)| spelling == name)
            && self.take(&["("])
        {
            return self.call(function, depth + 1);
        }
        if ["standardize", "standardise", "scale"].contains(&name) && self.take(&["("]) {
            return self.standardised(start, depth + 1);
        }
        if !self.take(&["["]) {
            return Ok(Item::Name(name.into(), None));
        }
        let mut open = 1;
        let closes = |character: char| {
            open += i32::from(character == '[') - i32::from(character == ']');
            open == 0
        };
        let Some(end) = self.rest.find(closes) else { return self.fail("“]” is missing") };
        let index = self.rest[..end].trim().trim_matches(['"', '“', '”']);
        self.rest = &self.rest[end + 1..];
        Ok(Item::Name(name.into(), Some(index.into())))
    }
}

/// How tightly a formula that is written out holds together, the loosest first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Binding {
    Sum,
    Product,
    #[default]
    Whole,
}

impl Binding {
    /// Text that has this binding, in brackets unless it holds together at least as tightly as `least`.
    pub fn within(self, text: &str, least: Self) -> String {
        if self >= least { text.to_owned() } else { format!("({text})") }
    }
}
