//! A formula and its log as text that both R and Python read.

use super::step::{self, Function, Operator, Step};

/// Past this length, a sum is not written out twice more to keep its log stable.
const MOST_CHARACTERS: usize = 20_000;

/// How tightly an expression holds together.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Sign,
    Power,
    #[default]
    Atom,
}

#[derive(Clone, Default)]
pub struct Code {
    pub text: String,
    binding: Binding,
}

impl Code {
    fn atom(text: &str) -> Self {
        Self { text: text.to_owned(), binding: Binding::Atom }
    }

    fn number(value: f64) -> Self {
        Self::atom(&format!("{value:?}"))
    }

    fn is(&self, value: f64) -> bool {
        self.text.parse() == Ok(value)
    }

    fn call(name: &str, arguments: &[&Self]) -> Self {
        let inside: Vec<&str> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Self::atom(&format!("{name}({})", inside.join(", ")))
    }

    /// The sign of a − b, with a value even where both are −∞.
    fn compared(a: &Self, b: &Self) -> Self {
        Self { text: format!("({} > {}) - 0.5", a.text, b.text), binding: Binding::Sum }
    }

    /// In brackets, unless it binds at least this tightly.
    fn within(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    fn negative(&self) -> Self {
        let binding = if self.binding == Binding::Product { Binding::Product } else { Binding::Sign };
        Self { text: format!("-{}", self.within(Binding::Product)), binding }
    }

    fn joined(&self, operator: Operator, other: &Self) -> Self {
        let (symbol, binding, [left, right]) = match operator {
            Operator::Plus if self.is(0.0) => return other.clone(),
            Operator::Plus | Operator::Minus if other.is(0.0) => return self.clone(),
            Operator::Minus if self.is(0.0) => return other.negative(),
            Operator::Plus => (" + ", Binding::Sum, [Binding::Sum, Binding::Sum]),
            Operator::Minus => (" - ", Binding::Sum, [Binding::Sum, Binding::Product]),
            Operator::Times => (" * ", Binding::Product, [Binding::Product, Binding::Product]),
            Operator::Over => (" / ", Binding::Product, [Binding::Product, Binding::Sign]),
            Operator::Power => ("**", Binding::Power, [Binding::Atom, Binding::Sign]),
            Operator::Min => return Self::call("pmin", &[self, other]),
            Operator::Max => return Self::call("pmax", &[self, other]),
        };
        let right = other.within(right);
        match right.strip_prefix('-').filter(|_| operator == Operator::Plus) {
            Some(rest) => Self { text: format!("{} - {rest}", self.text), binding },
            None => Self { text: format!("{}{symbol}{right}", self.within(left)), binding },
        }
    }
}

/// ln Σ exp, as a balanced tree, since R allows only 50 levels of brackets.
fn ln_sum(logs: &[Code]) -> Code {
    match logs {
        [] => Code::call("log", &[&Code::number(0.0)]),
        [only] => only.clone(),
        _ => Code::call("logaddexp", &[&ln_sum(&logs[..logs.len() / 2]), &ln_sum(&logs[logs.len() / 2..])]),
    }
}

#[derive(Clone, Default)]
enum Sign {
    #[default]
    Positive,
    Negative,
    /// That of this expression, which stays within the range of a double.
    Of(Code),
}

impl Sign {
    fn negative(&self) -> Self {
        match self {
            Self::Positive => Self::Negative,
            Self::Negative => Self::Positive,
            Self::Of(code) => Self::Of(code.negative()),
        }
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Positive, sign) | (sign, Self::Positive) => sign.clone(),
            (Self::Negative, sign) | (sign, Self::Negative) => sign.negative(),
            (Self::Of(a), Self::Of(b)) => Self::Of(a.joined(Operator::Times, b)),
        }
    }
}

/// Some of a formula.
#[derive(Clone, Default)]
pub struct Part {
    pub plain: Code,
    /// ln of its absolute value.
    pub ln_size: Code,
    sign: Sign,
    /// Whether `plain` can underflow or overflow for an ordinary x.
    is_extreme: bool,
    /// For a sum, the sign and ln of the size of each term.
    terms: Vec<(Sign, Code)>,
}

pub fn of(steps: &[Step], x: &str) -> Part {
    let lines = step::lines(steps);
    step::run(steps, Part::default(), |index, step, a, b| match step {
        Step::Number(number) => Part::ordinary(Code::number(number), true),
        Step::Unknown => Part::ordinary(Code::atom(x), false),
        Step::One(function) => a.apply(function),
        Step::Two(operator) => a.combine(operator, b, Some(lines[index - 1]).filter(|it| it.0 == 0.0).map(|it| it.1)),
    })
}

impl Part {
    /// One whose log is taken as it stands.
    fn ordinary(plain: Code, is_positive: bool) -> Self {
        let size = if is_positive { plain.clone() } else { Code::call("abs", &[&plain]) };
        let ln_size = if plain.is(1.0) { Code::number(0.0) } else { Code::call("log", &[&size]) };
        let sign = if is_positive { Sign::Positive } else { Sign::Of(plain.clone()) };
        Self { plain, ln_size, sign, ..Self::default() }
    }

    fn is_positive(&self) -> bool {
        matches!(self.sign, Sign::Positive)
    }

    fn term(&self) -> (Sign, Code) {
        (self.sign.clone(), self.ln_size.clone())
    }

    fn terms(&self) -> Vec<(Sign, Code)> {
        if self.terms.is_empty() { vec![self.term()] } else { self.terms.clone() }
    }

    fn apply(self, function: Function) -> Self {
        let call = |name| Code::call(name, &[&self.plain]);
        let positive = |plain, ln_size| Self { plain, ln_size, is_extreme: self.is_extreme, ..Self::default() };
        match function {
            Function::Negative => {
                Self { sign: self.sign.negative(), ..positive(self.plain.negative(), self.ln_size.clone()) }
            }
            Function::Exp => Self { is_extreme: true, ..positive(call("exp"), self.plain.clone()) },
            Function::Log => Self::ordinary(if self.is_extreme { self.ln_size.clone() } else { call("log") }, false),
            Function::Sqrt => positive(call("sqrt"), self.ln_size.joined(Operator::Over, &Code::number(2.0))),
            Function::Abs => positive(call("abs"), self.ln_size.clone()),
            Function::Sin => Self::ordinary(call("sin"), false),
            Function::Cos => Self::ordinary(call("cos"), false),
        }
    }

    /// `constant` is the value of `other`, if it does not depend on x.
    fn combine(self, operator: Operator, other: Self, constant: Option<f64>) -> Self {
        let plain = self.plain.joined(operator, &other.plain);
        let is_extreme = self.is_extreme || other.is_extreme;
        let logs = |operator| self.ln_size.joined(operator, &other.ln_size);
        let part = |ln_size, sign| Self { plain: plain.clone(), ln_size, sign, is_extreme, terms: Vec::new() };
        match operator {
            Operator::Plus | Operator::Minus => {
                let flip = if operator == Operator::Plus { Sign::Positive } else { Sign::Negative };
                let added = other.terms().into_iter().map(|(sign, ln_size)| (sign.times(&flip), ln_size));
                Self::sum(plain.clone(), self.terms().into_iter().chain(added).collect(), is_extreme)
            }
            Operator::Times => part(logs(Operator::Plus), self.sign.times(&other.sign)),
            Operator::Over => part(logs(Operator::Minus), self.sign.times(&other.sign)),
            Operator::Power if constant == Some(0.0) => Self::ordinary(Code::number(1.0), true),
            Operator::Power => {
                // Only an odd power of a negative number is negative.
                let sign =
                    if constant.is_some_and(|it| it.abs() % 2.0 == 1.0) { self.sign.clone() } else { Sign::Positive };
                let is_extreme = is_extreme || constant.is_none_or(|it| it.abs() > 8.0);
                Self { is_extreme, ..part(other.plain.joined(Operator::Times, &self.ln_size), sign) }
            }
            Operator::Min | Operator::Max if self.is_positive() && other.is_positive() => {
                part(logs(operator), Sign::Positive)
            }
            Operator::Min | Operator::Max
                if is_extreme && length(&self.term()) + length(&other.term()) < MOST_CHARACTERS =>
            {
                // The greater of two numbers has the greater positive part and the lesser negative part.
                let opposite = if operator == Operator::Max { Operator::Min } else { Operator::Max };
                let [positive, negative] =
                    [(Sign::Positive, operator), (Sign::Negative, opposite)].map(|(sign, pick)| {
                        let [a, b] = [&self, &other].map(|it| ln_sum(&logs_of_sign(&[it.term()], &sign)));
                        a.joined(pick, &b)
                    });
                if operator == Operator::Max && (self.is_positive() || other.is_positive()) {
                    return part(positive, Sign::Positive);
                }
                part(positive.joined(Operator::Max, &negative), Sign::Of(Code::compared(&positive, &negative)))
            }
            Operator::Max => Self::ordinary(plain, self.is_positive() || other.is_positive()),
            Operator::Min => Self::ordinary(plain, false),
        }
    }

    /// With p and n the logs of the positive terms and of the negative, ln|eᵖ − eⁿ| = max(p, n) + ln(1 − e^−|p − n|).
    fn sum(plain: Code, terms: Vec<(Sign, Code)>, is_extreme: bool) -> Self {
        let is_positive = terms.iter().all(|term| matches!(term.0, Sign::Positive));
        if !is_extreme || terms.iter().map(length).sum::<usize>() > MOST_CHARACTERS {
            return Self { terms, ..Self::ordinary(plain, is_positive) };
        }
        let [positive, negative] = [Sign::Positive, Sign::Negative].map(|sign| ln_sum(&logs_of_sign(&terms, &sign)));
        if is_positive {
            return Self { plain, ln_size: positive, sign: Sign::Positive, is_extreme, terms };
        }
        let gap = positive.joined(Operator::Minus, &negative);
        let share = Code::call("expm1", &[&Code::call("abs", &[&gap]).negative()]).negative();
        let ln_size = positive.joined(Operator::Max, &negative).joined(Operator::Plus, &Code::call("log", &[&share]));
        Self { plain, ln_size, sign: Sign::Of(gap), is_extreme, terms }
    }
}

/// ln of the size of each term that can have the `wanted` sign. It is −∞ where the term has the other.
fn logs_of_sign(terms: &[(Sign, Code)], wanted: &Sign) -> Vec<Code> {
    let log = |(sign, ln_size): &(Sign, Code)| match sign.times(wanted) {
        Sign::Positive => Some(ln_size.clone()),
        Sign::Negative => None,
        // Times 1.0, since NumPy takes the log of a Boolean in half precision.
        Sign::Of(code) => Some(ln_size.joined(Operator::Plus, &Code::atom(&format!("log(1.0 * ({} > 0))", code.text)))),
    };
    terms.iter().filter_map(log).collect()
}

fn length((sign, ln_size): &(Sign, Code)) -> usize {
    ln_size.text.len() + if let Sign::Of(code) = sign { code.text.len() } else { 0 }
}
