//! Which nodes of a tape are linear in some of its inputs, and those nodes as sums of terms.

use super::tape::{Node, Op, Tape, Unary};
use crate::text::expression::{Function, Operator};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A formula of more terms than this is not spelt out.
const MOST_TERMS: usize = 400;
const NEGATIVE: Unary = Unary::Plain(Function::Negative);

/// How a node depends on the chosen inputs.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Degree {
    Free,
    Linear,
    Other,
}

/// That of every node.
pub fn degrees(tape: &Tape, inputs: &[Node]) -> Vec<Degree> {
    let mut degrees: Vec<Degree> = Vec::with_capacity(tape.nodes().len());
    for node in tape.nodes() {
        let degree = match *tape.op(node) {
            Op::Input if inputs.contains(&node) => Degree::Linear,
            Op::One(NEGATIVE, a) | Op::Gather(a, _) => degrees[a],
            Op::Two(Operator::Plus | Operator::Minus, a, b) => degrees[a].max(degrees[b]),
            Op::Two(Operator::Times | Operator::Over, a, b) if degrees[b] == Degree::Free => degrees[a],
            Op::Two(Operator::Times, a, b) if degrees[a] == Degree::Free => degrees[b],
            ref op if op.operands().iter().all(|&operand| degrees[operand] == Degree::Free) => Degree::Free,
            _ => Degree::Other,
        };
        degrees.push(degree);
    }
    degrees
}

/// In each row: data × factor × unknown, or minus that. Each part may be missing, or have one value for all the rows.
#[derive(Clone, Default)]
pub struct Term {
    pub is_negative: bool,
    /// A constant.
    pub data: Option<Node>,
    /// It depends on other inputs than the chosen ones.
    pub factor: Option<Node>,
    /// The number that each row's element of a chosen input was given.
    pub unknowns: Option<Rc<[usize]>>,
}

impl Term {
    pub fn data_in(&self, tape: &Tape, row: usize) -> f64 {
        let size = self.data.map_or(1.0, |data| tape.value_at(data, row));
        if self.is_negative { -size } else { size }
    }

    pub fn unknown_in(&self, row: usize) -> Option<usize> {
        self.unknowns.as_ref().map(|unknowns| unknowns[row.min(unknowns.len() - 1)])
    }

    pub fn negated(&self) -> Self {
        Self { is_negative: !self.is_negative, ..self.clone() }
    }
}

/// Spells out nodes as terms. The products that this takes are recorded on the tape.
pub struct Terms<'a> {
    tape: &'a mut Tape,
    degrees: Vec<Degree>,
    known: BTreeMap<Node, Rc<[Term]>>,
}

impl<'a> Terms<'a> {
    /// Each of the chosen inputs comes with a number for each of its elements.
    pub fn new(tape: &'a mut Tape, inputs: &[(Node, Rc<[usize]>)]) -> Self {
        let nodes: Vec<Node> = inputs.iter().map(|&(node, _)| node).collect();
        let term_of = |numbers: &Rc<[usize]>| Term { unknowns: Some(numbers.clone()), ..Term::default() };
        let known = inputs.iter().map(|(node, numbers)| (*node, [term_of(numbers)].into())).collect();
        Self { degrees: degrees(tape, &nodes), tape, known }
    }

    pub fn tape(&self) -> &Tape {
        self.tape
    }

    /// `None` where it is not linear, or has too many.
    pub fn of(&mut self, target: Node) -> Option<Rc<[Term]>> {
        for node in self.tape.plan(&[target]) {
            if !self.known.contains_key(&node) {
                let terms = self.spelt_out(node).filter(|terms| terms.len() <= MOST_TERMS);
                match terms {
                    Some(terms) => self.known.insert(node, terms.into()),
                    None if self.degrees[node] == Degree::Free => None,
                    None => return None,
                };
            }
        }
        Some(self.known(target))
    }

    /// A node that is free of the chosen inputs, as data times a factor.
    pub fn as_product(&mut self, node: Node) -> Term {
        self.of(node);
        self.product(node)
    }

    fn whole(&self, node: Node) -> Term {
        if self.tape.is_constant(node) {
            Term { data: Some(node), ..Term::default() }
        } else {
            Term { factor: Some(node), ..Term::default() }
        }
    }

    fn known(&self, node: Node) -> Rc<[Term]> {
        self.known.get(&node).cloned().unwrap_or_else(|| [self.whole(node)].into())
    }

    fn product(&self, node: Node) -> Term {
        if let [only] = &*self.known(node) { only.clone() } else { self.whole(node) }
    }

    /// The point is to part the data from the rest, so a single number that is free of the inputs stays whole.
    fn spelt_out(&mut self, node: Node) -> Option<Vec<Term>> {
        if self.degrees[node] == Degree::Other || (self.degrees[node] == Degree::Free && self.tape.length(node) == 1) {
            return None;
        }
        Some(match self.tape.op(node).clone() {
            Op::One(NEGATIVE, a) => self.known(a).iter().map(Term::negated).collect(),
            Op::Gather(a, rows) => self.known(a).iter().map(|term| self.gathered(term, &rows)).collect(),
            Op::Two(Operator::Plus, a, b) => [self.known(a), self.known(b)].concat(),
            Op::Two(Operator::Minus, a, b) => {
                self.known(a).iter().cloned().chain(self.known(b).iter().map(Term::negated)).collect()
            }
            Op::Two(Operator::Times, a, b) => {
                let [left, right] = [a, b].map(|operand| self.known(operand));
                let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b))).take(MOST_TERMS + 1);
                pairs.map(|(a, b)| self.combined(Operator::Times, a, b)).collect()
            }
            Op::Two(Operator::Over, a, b) => {
                let divisor = self.product(b);
                self.known(a).iter().map(|term| self.combined(Operator::Over, term, &divisor)).collect()
            }
            _ => return None,
        })
    }

    fn gathered(&mut self, term: &Term, rows: &[usize]) -> Term {
        let unknowns = match &term.unknowns {
            Some(all) if all.len() > 1 => Some(rows.iter().map(|&row| all[row]).collect()),
            single => single.clone(),
        };
        let [data, factor] = [term.data, term.factor].map(|part| part.map(|node| self.tape.gather(node, rows)));
        Term { is_negative: term.is_negative, data, factor, unknowns }
    }

    /// Their product or quotient. At most one of them has an unknown.
    fn combined(&mut self, operator: Operator, a: &Term, b: &Term) -> Term {
        let mut part = |a: Option<Node>, b: Option<Node>| match (a, b) {
            (only, None) => only,
            (None, only) if operator == Operator::Times => only,
            (a, Some(b)) => {
                let a = a.unwrap_or_else(|| self.tape.constant(&[1.0]));
                Some(self.tape.two(operator, a, b))
            }
        };
        Term {
            is_negative: a.is_negative != b.is_negative,
            data: part(a.data, b.data),
            factor: part(a.factor, b.factor),
            unknowns: a.unknowns.clone().or(b.unknowns.clone()),
        }
    }
}
