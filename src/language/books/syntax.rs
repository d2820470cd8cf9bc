//! Reading as much of R and of JAGS as a model needs.

use super::formula::{Formula, LEVELS, POWER};
use super::{Book, Line, Sign};
use crate::text::expression::{Fault, Parser};

const MOST_DEPTH: usize = 30;
/// In one statement. A formula is walked by recursion.
const MOST_OPERANDS: usize = 200;

pub enum Statement {
    Line(Line),
    Loop {
        counter: String,
        range: Formula,
        body: Vec<Statement>,
        at: usize,
    },
    /// A formula by itself, such as `library(rethinking)`.
    Command(Formula, usize),
}

struct Reader<'a> {
    parser: Parser<'a>,
    operands: usize,
    /// Those inside `alist( )`, which may itself be an argument of something.
    listed: Vec<Statement>,
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "._".contains(character)
}

impl<'a> Reader<'a> {
    /// The start of the text for which `is_part` holds.
    fn run(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        self.parser.take(&[]);
        let rest = self.parser.rest;
        let (run, rest) = rest.split_at(rest.find(|character| !is_part(character)).unwrap_or(rest.len()));
        self.parser.rest = rest;
        run
    }

    fn number(&mut self) -> Result<Formula, Fault> {
        let mut digits = self.run(|character| character.is_ascii_digit() || ".eE".contains(character)).to_owned();
        if digits.ends_with(['e', 'E']) {
            digits += if self.parser.take(&["-"]) { "-" } else { "" };
            self.parser.take(&["+"]);
            digits += self.run(|character| character.is_ascii_digit());
        }
        if digits.parse::<f64>().is_ok_and(f64::is_finite) {
            Ok(Formula::Number(digits))
        } else {
            self.parser.fail("This is not a number")
        }
    }

    /// Up to and including `end`. Any may be left blank.
    fn list(&mut self, end: &str, depth: usize) -> Result<Vec<Formula>, Fault> {
        let mut all = Vec::new();
        while all.len() < MOST_OPERANDS {
            self.parser.take(&[]);
            let is_blank = self.parser.rest.starts_with(',') || self.parser.rest.starts_with(end);
            all.push(if is_blank { Formula::Blank } else { self.formula(0, depth + 1)? });
            if !self.parser.take(&[","]) {
                break;
            }
        }
        self.parser.expect(end)?;
        Ok(all)
    }

    fn named(&mut self, depth: usize) -> Result<Formula, Fault> {
        let mut name = self.run(is_in_name);
        // The data frame's own name does not matter.
        if self.parser.take(&["$"]) {
            name = self.run(is_in_name);
        }
        if !name.starts_with(char::is_alphabetic) {
            return self.parser.fail("A number, a name or a bracket is missing");
        }
        let mut formula = Formula::name(name);
        if name == "alist" && self.parser.take(&["("]) {
            let statements = self.statements(")", depth + 1)?;
            self.listed.extend(statements);
            return Ok(Formula::call(name, []));
        } else if self.parser.rest.trim_start_matches([' ', '\t']).starts_with('(') {
            self.parser.take(&["("]);
            let mut arguments = self.list(")", depth)?;
            arguments.pop_if(|last| *last == Formula::Blank && !["T", "I"].contains(&name));
            formula = Formula::Call(name.into(), arguments);
        }
        if !self.parser.take(&["["]) {
            return Ok(formula);
        }
        let indices = self.list("]", depth)?;
        match &formula {
            // c(a, b)[g] is c(a[g], b[g]).
            Formula::Call(function, _) if function == "c" => formula.map(&mut |part| match part.bare_name() {
                Some(name) => Ok(Formula::Name(name.into(), indices.clone())),
                None => self.parser.fail("Only names can share an index"),
            }),
            Formula::Call(..) => self.parser.fail("Only a name can have an index"),
            _ => Ok(Formula::Name(name.into(), indices)),
        }
    }

    fn operand(&mut self, depth: usize) -> Result<Formula, Fault> {
        self.operands += 1;
        if depth > MOST_DEPTH || self.operands > MOST_OPERANDS {
            return self.parser.fail("This statement is too long to translate. Give a part of it a name");
        }
        if self.parser.take(&["-", "−"]) {
            return Ok(Formula::Negative(Box::new(self.formula(POWER, depth + 1)?)));
        }
        if self.parser.take(&["("]) {
            let inner = self.formula(1, depth + 1)?;
            return self.parser.expect(")").map(|()| inner);
        }
        let is_number = self.parser.rest.starts_with(|next: char| next.is_ascii_digit() || next == '.');
        if is_number { self.number() } else { self.named(depth) }
    }

    /// With the signs of this level and those that are tighter.
    fn formula(&mut self, level: usize, depth: usize) -> Result<Formula, Fault> {
        let Some(signs) = LEVELS.get(level) else { return self.operand(depth) };
        let mut left = self.formula(level + 1, depth)?;
        loop {
            let is_arrow = self.parser.rest.trim_start().starts_with("<-");
            let Some(&sign) = signs.iter().find(|sign| !is_arrow && self.parser.take(&[sign])) else { return Ok(left) };
            // 2^3^2 is 2^(3^2).
            let right = if level == POWER { self.formula(level, depth + 1)? } else { self.formula(level + 1, depth)? };
            left = Formula::Binary(sign, Box::new([left, right]));
        }
    }

    /// From after `for (`.
    fn looped(&mut self, at: usize, depth: usize) -> Result<Statement, Fault> {
        let counter = self.run(is_in_name).to_owned();
        self.parser.expect("in")?;
        let range = self.formula(1, depth)?;
        self.parser.expect(")")?;
        let body = if self.parser.take(&["{"]) { self.statements("}", depth + 1)? } else { self.statement(depth + 1)? };
        Ok(Statement::Loop { counter, range, body, at })
    }

    /// A block gives all those in it.
    fn statement(&mut self, depth: usize) -> Result<Vec<Statement>, Fault> {
        // These only tell ulam what to keep.
        self.parser.take(&["save>", "gq>", "transpars>"]);
        self.parser.take(&[]);
        let at = self.parser.at();
        let whole = self.parser.rest;
        self.operands = 0;
        match self.run(is_in_name) {
            _ if depth > MOST_DEPTH => return self.parser.fail("This is nested too deeply to translate"),
            "for" if self.parser.take(&["("]) => return Ok(vec![self.looped(at, depth)?]),
            "model" | "data" if self.parser.take(&["{"]) => return self.statements("}", depth + 1),
            _ => self.parser.rest = whole,
        }
        let left = self.formula(1, depth)?;
        let sign = if self.parser.take(&["~", "∼"]) {
            Sign::Drawn
        } else if self.parser.take(&["<-", "="]) {
            Sign::Defined
        } else {
            return Ok(vec![Statement::Command(left, at)]);
        };
        let right = self.formula(1, depth)?;
        let next: String = self.parser.rest.chars().filter(|character| !character.is_whitespace()).take(2).collect();
        let cut = if sign == Sign::Drawn && ["T(", "I("].contains(&&*next) { Some(self.named(depth)?) } else { None };
        Ok(vec![Statement::Line(Line { left, sign, right, cut, at })])
    }

    /// Up to and including `end`, or to the end of the text where that is empty.
    fn statements(&mut self, end: &str, depth: usize) -> Result<Vec<Statement>, Fault> {
        let mut all = Vec::new();
        loop {
            while self.parser.take(&[";", ","]) {}
            if self.parser.rest.is_empty() || (!end.is_empty() && self.parser.rest.starts_with(end)) {
                self.operands = 0;
                return self.parser.expect(end).map(|()| all);
            }
            all.extend(self.statement(depth)?);
        }
    }
}

/// `text` has no comments. A model for JAGS may be inside the quotation marks of an R string.
pub fn parse(text: &str, book: Book) -> Result<Vec<Statement>, Fault> {
    let quoted = text.split_once('"').and_then(|(before, after)| Some((before.len() + 1, after.split_once('"')?.0)));
    let (start, text) = quoted.filter(|(_, inside)| book == Book::Jags && inside.contains('~')).unwrap_or((0, text));
    let mut reader = Reader { parser: Parser::new(text, start), operands: 0, listed: Vec::new() };
    let mut statements = reader.statements("", 0)?;
    statements.append(&mut reader.listed);
    Ok(statements)
}

/// One formula that is known to be sound.
pub fn formula(text: &str) -> Option<Formula> {
    Reader { parser: Parser::new(text, 0), operands: 0, listed: Vec::new() }.formula(1, 0).ok()
}
