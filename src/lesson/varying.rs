//! Numbers that differ from student to student. They follow from the lesson's id, the student's, and their own names.
//!
//! Codes are marked by them, so what a rule gives for a student is part of the stored format.

use super::code::CRC;
use super::formula;
use crate::dist::Tail;
use crate::language::{Distribution, arithmetic};
use crate::math::random::Random;
use crate::text::expression::{Expression, Fault, Parser, name_length};
use crate::text::{read, write};
use std::collections::BTreeMap;
use std::rc::Rc;

const MOST_VARYING: usize = 40;
const MOST_VALUES: f64 = 1000.0;
const FORMS: &str = "Write “n from 20 to 40”, “y ~ normal(170, 8) times 12” or “f = n - k”.";

/// A number is a list of one.
pub type Values = BTreeMap<String, Rc<[f64]>>;
/// The same, with the reason for any that has no value.
pub(super) type Outcomes = BTreeMap<String, Result<Rc<[f64]>, String>>;

#[derive(Clone, Copy)]
pub enum Variant<'a> {
    Student(&'a str),
    /// Every range at one of its ends. The bits say which, from the first line on.
    Corner(u64),
}

#[derive(Clone, Debug, PartialEq)]
enum Rule {
    Between([Expression; 2]),
    Drawn(Distribution, Vec<Expression>),
    Formula(Expression),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    pub name: String,
    /// The whole line, as it was typed.
    pub text: String,
    rule: Rule,
    times: Option<Expression>,
    step: Option<f64>,
}

fn distribution_of(text: &str) -> Result<Rule, String> {
    let mut parser = Parser::new(text, 0);
    let name = parser.name();
    let &distribution = Distribution::named(name).ok_or(format!("{} is not a distribution.", write::quoted(name)))?;
    let mut arguments = Vec::new();
    while parser.take(if arguments.is_empty() { &["("] } else { &[","] }) {
        arguments.push(parser.expression().map_err(|Fault(cause, _)| cause + ".")?);
    }
    let expected = distribution.arguments().len();
    let has_all = arguments.len() == expected || (distribution.is_of_categories() && arguments.len() > expected);
    if !has_all || parser.rest.trim() != ")" {
        return Err(format!("Write {}.", distribution.signature()));
    }
    Ok(Rule::Drawn(distribution, arguments))
}

/// The text before a closing clause such as "by 5", and what follows its word.
fn with_clause<'a>(text: &'a str, word: &str) -> (&'a str, Option<&'a str>) {
    text.rsplit_once(word).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Whether a formula or a rule has this name in it.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    // 2n is a product.
    words.map(|word| word.trim_start_matches(|letter: char| letter.is_ascii_digit())).any(|word| word == name)
}

impl Varying {
    fn parse(line: &str) -> Result<Self, String> {
        let (name, rest) = line.split_at(name_length(line));
        if name.is_empty() || name.contains('.') {
            return Err(FORMS.into());
        } else if formula::is_reserved(name) {
            return Err(format!("{} means something else in an answer. Choose another name.", write::quoted(name)));
        }
        let (rest, step) = with_clause(rest, " by ");
        let (rest, times) = with_clause(rest.trim(), " times ");
        let rule = if let Some(drawn) = rest.strip_prefix('~') {
            distribution_of(drawn)?
        } else if let Some(defined) = rest.strip_prefix('=') {
            Rule::Formula(formula::parsed(defined)?)
        } else {
            let (low, high) = rest.strip_prefix("from ").and_then(|ends| ends.split_once(" to ")).ok_or(FORMS)?;
            Rule::Between([formula::parsed(low)?, formula::parsed(high)?])
        };
        let step = step.map(|step| read::typed(step.trim(), false)).transpose()?;
        if step.is_some_and(|step| !(1e-100..1e100).contains(&step)) {
            return Err("The step after “by” must be above 0.".into());
        }
        Ok(Self { name: name.into(), text: line.into(), rule, times: times.map(formula::parsed).transpose()?, step })
    }

    /// Reads one more line, after the `earlier` ones.
    pub fn add(earlier: &mut Vec<Self>, line: &str) -> Result<(), String> {
        let own = Self::parse(&super::one_line(line)?)?;
        if earlier.iter().any(|other| other.name == own.name) {
            return Err(format!("{} is given twice.", write::quoted(&own.name)));
        } else if earlier.len() == MOST_VARYING {
            return Err(format!("A lesson has at most {MOST_VARYING} varying numbers."));
        }
        earlier.push(own);
        Ok(())
    }

    fn between(&self, low: f64, high: f64, share: f64) -> Result<f64, String> {
        let step = self.step.unwrap_or(1.0);
        if self.step.is_none() && (low.fract() != 0.0 || high.fract() != 0.0) {
            return Err("its ends are not whole, so add a step such as “by 0.1”".into());
        } else if low > high {
            return Err(format!("it runs from {} down to {}", write::given(low), write::given(high)));
        }
        let steps = ((high - low) / step + 1e-9).floor();
        Ok(write::tidy(low + step * (share * (steps + 1.0)).floor().min(steps)))
    }

    /// A draw is the quantile at a uniform share. With no step, it is rounded to the power of ten under a tenth of its sd.
    fn drawn(&self, distribution: Distribution, arguments: &[f64], share: f64) -> Result<f64, String> {
        let dist = distribution.dist(arguments);
        let dist =
            dist.ok_or_else(|| format!("there is no {}({})", distribution.name(), write::exact_list(arguments, ", ")))?;
        let usual = || if distribution.is_whole() { 1.0 } else { 10_f64.powf((dist.spread() / 10.0).log10().floor()) };
        Ok(write::round_to(dist.quantile(Tail::Lower, share), self.step.unwrap_or_else(usual)))
    }

    /// `end` is the share of a range to take, in place of a random one.
    fn values(&self, earlier: &Outcomes, random: &mut Random, end: Option<f64>) -> Result<Rc<[f64]>, String> {
        let values_of = |name: &str, index: Option<&str>| match earlier.get(name) {
            Some(Ok(values)) if index.is_none() => Ok(values.to_vec()),
            Some(Err(_)) => Err(format!("{name} has none")),
            _ => Err(format!("no line above gives {}", write::quoted(name))),
        };
        let evaluate =
            |formula: &Expression| arithmetic::evaluate(formula, &values_of).map_err(|Fault(cause, _)| cause);
        let formulas = match &self.rule {
            Rule::Between(ends) => &ends[..],
            Rule::Drawn(_, arguments) => arguments,
            Rule::Formula(formula) => std::slice::from_ref(formula),
        };
        let arguments = formulas.iter().map(evaluate).collect::<Result<Vec<_>, _>>()?;
        let count = match self.times.as_ref().map(evaluate).transpose()?.as_deref() {
            None => arguments.iter().map(Vec::len).max().unwrap_or(1),
            Some(&[times]) if (1.0..=MOST_VALUES).contains(&times) && times.fract() == 0.0 => times as usize,
            Some(_) => return Err("“times” takes a whole number from 1 to 1000".into()),
        };
        if arguments.iter().any(|values| values.len() != 1 && values.len() != count) {
            return Err("its lists differ in length".into());
        }
        let value = |row: usize| {
            let arguments: Vec<f64> = arguments.iter().map(|values| values[row.min(values.len() - 1)]).collect();
            let share = random.uniform();
            let value = match self.rule {
                Rule::Between(_) => self.between(arguments[0], arguments[1], end.unwrap_or(share))?,
                Rule::Drawn(distribution, _) => self.drawn(distribution, &arguments, share)?,
                Rule::Formula(_) => {
                    self.step.map_or(write::tidy(arguments[0]), |step| write::round_to(arguments[0], step))
                }
            };
            if value.is_finite() { Ok(value) } else { Err("it is not a finite number".to_owned()) }
        };
        (0..count).map(value).collect()
    }
}

/// Each name has a stream of its own, so that adding a line changes no other's values.
pub(super) fn outcomes(all: &[Varying], lesson_id: &str, variant: Variant) -> Outcomes {
    let (student, corner) = match variant {
        Variant::Student(id) => (id, None),
        Variant::Corner(bits) => ("", Some(bits)),
    };
    let seed = CRC.checksum(format!("{lesson_id}\n{student}").as_bytes());
    let mut outcomes = Outcomes::new();
    for (place, varying) in all.iter().enumerate() {
        let mut random = Random::new(seed.into(), CRC.checksum(varying.name.as_bytes()).into());
        let end = corner.filter(|_| varying.times.is_none()).map(|bits| (bits >> place & 1) as f64);
        let values = varying.values(&outcomes, &mut random, end);
        outcomes
            .insert(varying.name.clone(), values.map_err(|cause| format!("{} has no value: {cause}.", varying.name)));
    }
    outcomes
}

/// The names in double square brackets.
pub(super) fn blanks(text: &str) -> impl Iterator<Item = &str> {
    let closed = text.split("]]").take(text.matches("]]").count());
    let inside = closed.filter_map(|before| Some(before.rsplit_once("[[")?.1));
    inside.filter(|name| !name.is_empty() && name_length(name) == name.len())
}

/// With each blank filled in. `separator` stands between the values of a list.
pub(super) fn filled(text: &str, values: &Values, separator: &str) -> String {
    let fill = |text: String, (name, values): (&String, &Rc<[f64]>)| {
        let blank = format!("[[{name}]]");
        if text.contains(&blank) { text.replace(&blank, &write::exact_list(values, separator)) } else { text }
    };
    values.iter().fold(text.to_owned(), fill)
}

/// "n = 20; k = 7", with long lists cut short.
pub fn in_words(values: &Values) -> String {
    const MOST_SHOWN: usize = 4;
    let words = |(name, values): (&String, &Rc<[f64]>)| {
        let more = if values.len() > MOST_SHOWN { ", …" } else { "" };
        format!("{name} = {}{more}", write::exact_list(&values[..values.len().min(MOST_SHOWN)], ", "))
    };
    values.iter().map(words).collect::<Vec<_>>().join("; ")
}
