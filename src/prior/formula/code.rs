//! A formula and its log as text that both R and Python read.

use super::step::{self, Function, Operator, Step};

/// Past this length, a sum is not written out twice more to keep its log stable.
const MOST_CHARACTERS: usize = 20_000;
/// A higher power can underflow or overflow for an ordinary x.
const HIGHEST_SAFE_POWER: f64 = 8.0;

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
        match operator {
            Operator::Plus => self.plus(other),
            Operator::Minus => self.minus(other),
            Operator::Times => Self {
                text: format!("{} * {}", self.within(Binding::Product), other.within(Binding::Product)),
                binding: Binding::Product,
            },
            Operator::Over => Self {
                text: format!("{} / {}", self.within(Binding::Product), other.within(Binding::Sign)),
                binding: Binding::Product,
            },
            Operator::Power => Self {
                text: format!("{}**{}", self.within(Binding::Atom), other.within(Binding::Sign)),
                binding: Binding::Power,
            },
            Operator::Min => Self::call("pmin", &[self, other]),
            Operator::Max => Self::call("pmax", &[self, other]),
        }
    }

    fn plus(&self, other: &Self) -> Self {
        if self.is(0.0) {
            return other.clone();
        }
        if other.is(0.0) {
            return self.clone();
        }
        let text = match other.text.strip_prefix('-') {
            Some(rest) => format!("{} - {rest}", self.text),
            None => format!("{} + {}", self.text, other.text),
        };
        Self { text, binding: Binding::Sum }
    }

    fn minus(&self, other: &Self) -> Self {
        if other.is(0.0) {
            return self.clone();
        }
        if self.is(0.0) {
            return other.negative();
        }
        Self { text: format!("{} - {}", self.text, other.within(Binding::Product)), binding: Binding::Sum }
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

/// A term of a sum.
#[derive(Clone)]
struct Summand {
    sign: Sign,
    ln_size: Code,
}

impl Summand {
    fn characters(&self) -> usize {
        let of_sign = if let Sign::Of(code) = &self.sign { code.text.len() } else { 0 };
        self.ln_size.text.len() + of_sign
    }

    /// ln of its size where it has the `wanted` sign, and −∞ where it has the other. `None` if it never has.
    fn ln_size_if(&self, wanted: &Sign) -> Option<Code> {
        match self.sign.times(wanted) {
            Sign::Positive => Some(self.ln_size.clone()),
            Sign::Negative => None,
            // Times 1.0, since NumPy takes the log of a Boolean in half precision.
            Sign::Of(code) => Some(self.ln_size.plus(&Code::atom(&format!("log(1.0 * ({} > 0))", code.text)))),
        }
    }
}

/// ln of the total size of the terms that have the `wanted` sign.
fn ln_total_of_sign(terms: &[Summand], wanted: &Sign) -> Code {
    let logs: Vec<Code> = terms.iter().filter_map(|term| term.ln_size_if(wanted)).collect();
    ln_sum(&logs)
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
    /// Empty unless it is a sum.
    terms: Vec<Summand>,
}

pub fn of(steps: &[Step], x: &str) -> Part {
    let lines = step::lines(steps);
    step::run(steps, Part::default(), |index, step, a, b| match step {
        Step::Number(number) => Part::ordinary(Code::number(number), KnownSign::Positive),
        Step::Unknown => Part::ordinary(Code::atom(x), KnownSign::Either),
        Step::One(function) => a.apply(function),
        Step::Two(operator) => {
            let right = lines[index - 1];
            a.combine(operator, &b, if right.is_constant() { Some(right.intercept) } else { None })
        }
    })
}

/// What is known of an expression's sign before x is given.
#[derive(Clone, Copy, PartialEq)]
enum KnownSign {
    Positive,
    Either,
}

impl Part {
    /// One whose log is taken as it stands.
    fn ordinary(plain: Code, known: KnownSign) -> Self {
        let is_positive = known == KnownSign::Positive;
        let size = if is_positive { plain.clone() } else { Code::call("abs", &[&plain]) };
        let sign = if is_positive { Sign::Positive } else { Sign::Of(plain.clone()) };
        let ln_size = if plain.is(1.0) { Code::number(0.0) } else { Code::call("log", &[&size]) };
        Self { plain, ln_size, sign, ..Self::default() }
    }

    fn is_positive(&self) -> bool {
        matches!(self.sign, Sign::Positive)
    }

    fn as_term(&self) -> Summand {
        Summand { sign: self.sign.clone(), ln_size: self.ln_size.clone() }
    }

    fn terms(&self) -> Vec<Summand> {
        if self.terms.is_empty() { vec![self.as_term()] } else { self.terms.clone() }
    }

    fn apply(self, function: Function) -> Self {
        let call = |name| Code::call(name, &[&self.plain]);
        let positive = |plain, ln_size| Self { plain, ln_size, is_extreme: self.is_extreme, ..Self::default() };
        match function {
            Function::Negative => {
                Self { sign: self.sign.negative(), ..positive(self.plain.negative(), self.ln_size.clone()) }
            }
            Function::Exp => Self { is_extreme: true, ..positive(call("exp"), self.plain.clone()) },
            Function::Log if self.is_extreme => Self::ordinary(self.ln_size.clone(), KnownSign::Either),
            Function::Log => Self::ordinary(call("log"), KnownSign::Either),
            Function::Sqrt => positive(call("sqrt"), self.ln_size.joined(Operator::Over, &Code::number(2.0))),
            Function::Abs => positive(call("abs"), self.ln_size.clone()),
            Function::Sin => Self::ordinary(call("sin"), KnownSign::Either),
            Function::Cos => Self::ordinary(call("cos"), KnownSign::Either),
        }
    }

    /// `constant` is the value of `other`, if it does not depend on x.
    fn combine(&self, operator: Operator, other: &Self, constant: Option<f64>) -> Self {
        let plain = self.plain.joined(operator, &other.plain);
        let is_extreme = self.is_extreme || other.is_extreme;
        let product =
            |plain, ln_size| Self { plain, ln_size, sign: self.sign.times(&other.sign), is_extreme, terms: Vec::new() };
        match operator {
            Operator::Plus => Self::sum(plain, [self.terms(), other.terms()].concat(), is_extreme),
            Operator::Minus => {
                let negated = other.terms().into_iter().map(|term| Summand { sign: term.sign.negative(), ..term });
                Self::sum(plain, self.terms().into_iter().chain(negated).collect(), is_extreme)
            }
            Operator::Times => product(plain, self.ln_size.plus(&other.ln_size)),
            Operator::Over => product(plain, self.ln_size.minus(&other.ln_size)),
            Operator::Power => self.power(plain, other, constant),
            Operator::Min | Operator::Max => self.min_or_max(plain, operator, other),
        }
    }

    /// `constant` is the value of the exponent, if it does not depend on x.
    fn power(&self, plain: Code, exponent: &Self, constant: Option<f64>) -> Self {
        if constant == Some(0.0) {
            return Self::ordinary(Code::number(1.0), KnownSign::Positive);
        }
        // Only an odd power of a negative number is negative.
        let is_odd = constant.is_some_and(|power| power.abs() % 2.0 == 1.0);
        let can_be_high = constant.is_none_or(|power| power.abs() > HIGHEST_SAFE_POWER);
        Self {
            plain,
            ln_size: exponent.plain.joined(Operator::Times, &self.ln_size),
            sign: if is_odd { self.sign.clone() } else { Sign::Positive },
            is_extreme: self.is_extreme || exponent.is_extreme || can_be_high,
            terms: Vec::new(),
        }
    }

    fn min_or_max(&self, plain: Code, operator: Operator, other: &Self) -> Self {
        let is_extreme = self.is_extreme || other.is_extreme;
        let part = |plain, ln_size, sign| Self { plain, ln_size, sign, is_extreme, terms: Vec::new() };
        if self.is_positive() && other.is_positive() {
            return part(plain, self.ln_size.joined(operator, &other.ln_size), Sign::Positive);
        }
        let is_positive = operator == Operator::Max && (self.is_positive() || other.is_positive());
        if !is_extreme || self.as_term().characters() + other.as_term().characters() >= MOST_CHARACTERS {
            return Self::ordinary(plain, if is_positive { KnownSign::Positive } else { KnownSign::Either });
        }
        // The greater of two numbers has the greater positive part and the lesser negative part.
        let pick = |operator: Operator, sign: Sign| {
            ln_total_of_sign(&[self.as_term()], &sign).joined(operator, &ln_total_of_sign(&[other.as_term()], &sign))
        };
        let positive = pick(operator, Sign::Positive);
        if is_positive {
            return part(plain, positive, Sign::Positive);
        }
        let opposite = if operator == Operator::Max { Operator::Min } else { Operator::Max };
        let negative = pick(opposite, Sign::Negative);
        part(plain, positive.joined(Operator::Max, &negative), Sign::Of(Code::compared(&positive, &negative)))
    }

    /// With p and n the logs of the positive terms and of the negative, ln|eᵖ − eⁿ| = max(p, n) + ln(1 − e^−|p − n|).
    fn sum(plain: Code, terms: Vec<Summand>, is_extreme: bool) -> Self {
        let is_positive = terms.iter().all(|term| matches!(term.sign, Sign::Positive));
        if !is_extreme || terms.iter().map(Summand::characters).sum::<usize>() > MOST_CHARACTERS {
            let known = if is_positive { KnownSign::Positive } else { KnownSign::Either };
            return Self { terms, ..Self::ordinary(plain, known) };
        }
        let positive = ln_total_of_sign(&terms, &Sign::Positive);
        if is_positive {
            return Self { plain, ln_size: positive, sign: Sign::Positive, is_extreme, terms };
        }
        let negative = ln_total_of_sign(&terms, &Sign::Negative);
        let gap = positive.minus(&negative);
        let share = Code::call("expm1", &[&Code::call("abs", &[&gap]).negative()]).negative();
        let ln_size = positive.joined(Operator::Max, &negative).plus(&Code::call("log", &[&share]));
        Self { plain, ln_size, sign: Sign::Of(gap), is_extreme, terms }
    }
}
