//! Recording the log density of each distribution on a tape.

use super::Distribution;
use super::distribution::Listed;
use super::tape::{Node, Op, Tape, Unary};
use crate::math::{mean, sum_of_squares};
use crate::text::expression::{Comparison, Function, Operator};
use std::f64::consts::{PI, TAU};

const LOG: Unary = Unary::Plain(Function::Log);

/// One term of a log density: `factor` times the value of `node`.
#[derive(Clone, Copy)]
pub(super) struct LogTerm {
    pub factor: f64,
    pub node: Node,
}

/// What the terms of a density are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Totals {
    /// One number each, for this many rows together.
    Over(usize),
    /// A column each, or one number that stands for every row.
    ByRow,
}

/// Records a sum of terms. Gives the plan for it, whose last node is that sum.
pub(super) fn plan_of_sum(tape: &mut Tape, terms: &[LogTerm]) -> Vec<Node> {
    let (fixed, varying): (Vec<LogTerm>, Vec<LogTerm>) = terms.iter().partition(|term| tape.is_constant(term.node));
    // An input and not a constant, so that the plan is never empty.
    let mut total = tape.input(1);
    tape.value_mut(total)[0] = fixed.iter().map(|term| term.factor * tape.value(term.node)[0]).sum();
    for term in varying {
        total = with_term(tape, total, term);
    }
    tape.plan(&[total])
}

impl Distribution {
    /// Records ln of the density of some values, and gives its terms.
    pub(super) fn ln_density(self, tape: &mut Tape, y: Node, arguments: &[Node], totals: Totals) -> Vec<LogTerm> {
        let mut density = LogDensity { tape, totals, terms: Vec::new() };
        density.add(self, y, arguments);
        density.terms
    }
}

/// A log density in the making.
pub struct LogDensity<'a> {
    pub(super) tape: &'a mut Tape,
    totals: Totals,
    terms: Vec<LogTerm>,
}

/// Records the sum of some terms that go row by row.
pub(super) fn sum_by_row(tape: &mut Tape, terms: &[LogTerm]) -> Node {
    let (fixed, varying): (Vec<LogTerm>, Vec<LogTerm>) = terms.iter().partition(|term| tape.is_constant(term.node));
    let start = tape.constant(&[0.0]);
    fixed.into_iter().chain(varying).fold(start, |total, term| with_term(tape, total, term))
}

fn with_term(tape: &mut Tape, total: Node, LogTerm { factor, mut node }: LogTerm) -> Node {
    if factor.abs() != 1.0 {
        let size = tape.constant(&[factor.abs()]);
        node = tape.two(Operator::Times, size, node);
    }
    tape.two(if factor < 0.0 { Operator::Minus } else { Operator::Plus }, total, node)
}

impl LogDensity<'_> {
    pub(super) fn add(&mut self, distribution: Distribution, y: Node, arguments: &[Node]) {
        match (distribution, arguments) {
            (Distribution::Normal, &[mean, sd]) => self.normal(y, mean, sd),
            (Distribution::LogNormal, &[mean, sd]) => self.log_normal(y, mean, sd),
            (Distribution::Student, &[df, location, scale]) => self.student(y, df, location, scale),
            (Distribution::Cauchy, &[location, scale]) => {
                let df = self.tape.constant(&[1.0]);
                self.student(y, df, location, scale);
            }
            (Distribution::Beta, &[alpha, beta]) => self.beta(y, alpha, beta),
            (Distribution::Gamma, &[shape, rate]) => self.gamma(y, shape, rate),
            (Distribution::Exponential, &[rate]) => self.exponential(y, rate),
            (Distribution::Uniform, &[low, high]) => self.uniform(y, low, high, 0.0),
            (Distribution::DiscreteUniform, &[low, high]) => self.uniform(y, low, high, 1.0),
            (Distribution::Bernoulli, &[chance]) => {
                let trials = self.tape.constant(&[1.0]);
                self.add_trials(y, trials, chance);
            }
            (Distribution::Binomial, &[trials, chance]) => self.binomial(y, trials, chance),
            (Distribution::Poisson, &[rate]) => self.poisson(y, rate),
            (Distribution::NegativeBinomial, &[mean, size]) => self.negative_binomial(y, mean, size),
            (Distribution::Listed(listed), _) => (listed.ln_density)(self, y, arguments),
            (Distribution::Truncated(&inner), &[ref own @ .., low, high]) => self.truncated(inner, y, own, [low, high]),
            (Distribution::Censored(&inner), &[ref own @ .., beyond]) => self.censored(inner, y, own, beyond),
            _ => {}
        }
    }

    fn truncated(&mut self, inner: Distribution, y: Node, arguments: &[Node], [low, high]: [Node; 2]) {
        self.add(inner, y, arguments);
        self.add_walls(y, low, high);
        let ln_mass = self.tape.ln_mass(inner, arguments, [low, high]);
        self.add_sum(-1.0, ln_mass);
    }

    /// ln P(X > y).
    fn add_survival(&mut self, distribution: Distribution, y: Node, arguments: &[Node]) {
        match (distribution, arguments) {
            (Distribution::Listed(&Listed { ln_survival: Some(add), .. }), _) => add(self, y, arguments),
            (Distribution::Exponential, &[rate]) => self.add_dot(-1.0, rate, y),
            _ => {
                let ends = [self.plus(y, f64::from(distribution.is_whole())), self.tape.constant(&[f64::INFINITY])];
                let ln_mass = self.tape.ln_mass(distribution, arguments, ends);
                self.add_sum(1.0, ln_mass);
            }
        }
    }

    /// The rows in which `beyond` is 1 have their survival in place of their density. It is data.
    fn censored(&mut self, inner: Distribution, y: Node, arguments: &[Node], beyond: Node) {
        let part = |tape: &mut Tape, totals: Totals, is_beyond: bool, y: Node, arguments: &[Node]| {
            let mut part = LogDensity { tape, totals, terms: Vec::new() };
            if is_beyond {
                part.add_survival(inner, y, arguments)
            } else {
                part.add(inner, y, arguments)
            }
            part.terms
        };
        let Totals::Over(count) = self.totals else {
            let [survival, density] = [true, false].map(|is_beyond| {
                let terms = part(self.tape, Totals::ByRow, is_beyond, y, arguments);
                sum_by_row(self.tape, &terms)
            });
            let either = self.tape.row_by_row(Op::Choose(beyond, survival, density));
            return self.add_sum(1.0, either);
        };
        for is_beyond in [false, true] {
            let rows: Vec<usize> =
                (0..count).filter(|&row| (self.tape.value_at(beyond, row) == 1.0) == is_beyond).collect();
            if !rows.is_empty() {
                let nodes = self.tape.at_rows(&[&[y], arguments].concat(), count, &rows);
                let terms = part(self.tape, Totals::Over(rows.len()), is_beyond, nodes[0], &nodes[1..]);
                self.terms.extend(terms);
            }
        }
    }

    /// In each row, the one of `options` whose number, from 1, is y. It has no value for any other y.
    pub(super) fn picked(&mut self, y: Node, options: &[Node]) -> Node {
        let mut picked = self.tape.constant(&[f64::NAN]);
        for (number, &option) in (1..).zip(options) {
            let number = self.tape.constant(&[f64::from(number)]);
            let is_this = self.tape.row_by_row(Op::Compare(Comparison::Equal, y, number));
            picked = self.tape.row_by_row(Op::Choose(is_this, option, picked));
        }
        picked
    }

    /// Nothing where y lies between the ends, and −∞ elsewhere.
    fn add_walls(&mut self, y: Node, low: Node, high: Node) {
        for (above, below) in [(y, low), (high, y)] {
            let gap = self.tape.two(Operator::Minus, above, below);
            self.add_sum_of(1.0, Unary::LnStep, gap);
        }
    }

    /// sign × ln C(n, k), which has no value unless 0 ≤ k ≤ n.
    pub(super) fn add_ln_choose(&mut self, sign: f64, n: Node, k: Node) {
        let rest = self.tape.two(Operator::Minus, n, k);
        for (factor, count) in [(sign, n), (-sign, k), (-sign, rest)] {
            let next = self.plus(count, 1.0);
            self.add_sum_of(factor, Unary::LnGamma, next);
        }
    }

    fn sum(&mut self, x: Node) -> Node {
        match self.totals {
            Totals::Over(rows) => self.tape.sum(x, rows),
            Totals::ByRow => x,
        }
    }

    fn dot(&mut self, a: Node, b: Node) -> Node {
        match self.totals {
            Totals::Over(rows) => self.tape.dot(a, b, rows),
            Totals::ByRow => self.tape.row_by_row(Op::Product(a, b)),
        }
    }

    pub(super) fn ln(&mut self, node: Node) -> Node {
        self.tape.one(LOG, node)
    }

    fn plus(&mut self, node: Node, number: f64) -> Node {
        let number = self.tape.constant(&[number]);
        self.tape.two(Operator::Plus, node, number)
    }

    pub(super) fn standardised(&mut self, y: Node, location: Node, scale: Node) -> Node {
        let gaps = self.tape.two(Operator::Minus, y, location);
        self.tape.two(Operator::Over, gaps, scale)
    }

    /// Σ (y − μ)². For data with one μ for all, it is Σ (y − ȳ)² + n (ȳ − μ)².
    fn squares(&mut self, y: Node, centre: Node) -> Node {
        let are_data = self.tape.is_constant(y) && self.tape.length(y) > 1;
        if are_data && self.totals != Totals::ByRow && self.tape.length(centre) == 1 {
            let within = sum_of_squares(self.tape.value(y));
            let average = self.tape.constant(&[mean(self.tape.value(y))]);
            let between = self.squares(average, centre);
            return self.plus(between, within);
        }
        let gaps = self.tape.two(Operator::Minus, y, centre);
        self.dot(gaps, gaps)
    }

    /// A beta or a gamma with an argument of 0 is an improper limit, and has no normalising constant.
    fn is_improper_limit(&self, arguments: [Node; 2]) -> bool {
        arguments.into_iter().any(|node| self.tape.is_constant(node) && self.tape.value(node) == [0.0])
    }

    /// factor × n × number.
    pub(super) fn add_constant(&mut self, factor: f64, number: f64) {
        let number = self.tape.constant(&[number]);
        self.add_sum(factor, number);
    }

    /// factor × Σ x.
    pub(super) fn add_sum(&mut self, factor: f64, x: Node) {
        let node = self.sum(x);
        self.terms.push(LogTerm { factor, node });
    }

    /// factor × Σ function(x).
    pub(super) fn add_sum_of(&mut self, factor: f64, function: Unary, x: Node) {
        let each = self.tape.one(function, x);
        self.add_sum(factor, each);
    }

    /// factor × Σ a b.
    fn add_dot(&mut self, factor: f64, a: Node, b: Node) {
        let node = self.dot(a, b);
        self.terms.push(LogTerm { factor, node });
    }

    /// Σ power × ln base.
    fn add_times_ln(&mut self, power: Node, base: Node) {
        let log = self.ln(base);
        self.add_dot(1.0, power, log);
    }

    /// ln Γ(above) − Σ ln Γ(below).
    fn add_ln_gammas(&mut self, above: Node, below: [Node; 2]) {
        self.add_sum_of(1.0, Unary::LnGamma, above);
        for node in below {
            self.add_sum_of(-1.0, Unary::LnGamma, node);
        }
    }

    /// a ln p + b ln(1 − p).
    fn add_chances(&mut self, p: Node, a: Node, b: Node) {
        self.add_times_ln(a, p);
        let negative = self.tape.one(Unary::Plain(Function::Negative), p);
        let log = self.tape.one(Unary::Ln1p, negative);
        self.add_dot(1.0, b, log);
    }

    /// y ln p + (n − y) ln(1 − p). In terms of the log odds z, where those are known, it is y z − n ln(1 + eᶻ).
    fn add_trials(&mut self, successes: Node, trials: Node, chance: Node) {
        if let Op::One(Unary::InvLogit, log_odds) = *self.tape.op(chance) {
            self.add_dot(1.0, successes, log_odds);
            let softplus = self.tape.one(Unary::Softplus, log_odds);
            self.add_dot(-1.0, trials, softplus);
        } else {
            let failures = self.tape.two(Operator::Minus, trials, successes);
            self.add_chances(chance, successes, failures);
        }
    }

    /// −½ z² − ½ ln 2π − ln σ.
    fn normal(&mut self, y: Node, centre: Node, sd: Node) {
        let squares_of_z = if self.tape.length(sd) == 1 {
            let squares = self.squares(y, centre);
            let variance = self.tape.two(Operator::Times, sd, sd);
            self.tape.two(Operator::Over, squares, variance)
        } else {
            let z = self.standardised(y, centre, sd);
            self.dot(z, z)
        };
        self.terms.push(LogTerm { factor: -0.5, node: squares_of_z });
        self.add_constant(-0.5, TAU.ln());
        self.add_sum_of(-1.0, LOG, sd);
    }

    fn log_normal(&mut self, y: Node, centre: Node, sd: Node) {
        let log = self.ln(y);
        self.normal(log, centre, sd);
        self.add_sum(-1.0, log);
    }

    /// −½ (ν + 1) ln(1 + z² / ν) + ln Γ(½ (ν + 1)) − ln Γ(½ ν) − ½ ln ν − ln σ − ½ ln π.
    fn student(&mut self, y: Node, df: Node, location: Node, scale: Node) {
        let z = self.standardised(y, location, scale);
        let two = self.tape.constant(&[2.0]);
        let square = self.tape.two(Operator::Times, z, z);
        let half_df = self.tape.two(Operator::Over, df, two);
        let ratio = self.tape.two(Operator::Over, square, df);
        let power = self.plus(half_df, 0.5);
        let log = self.tape.one(Unary::Ln1p, ratio);
        self.add_dot(-1.0, power, log);
        self.add_sum_of(1.0, Unary::LnGamma, power);
        self.add_sum_of(-1.0, Unary::LnGamma, half_df);
        self.add_sum_of(-0.5, LOG, df);
        self.add_sum_of(-1.0, LOG, scale);
        self.add_constant(-0.5, PI.ln());
    }

    /// (α − 1) ln y + (β − 1) ln(1 − y) − ln B(α, β).
    fn beta(&mut self, y: Node, alpha: Node, beta: Node) {
        let power_of_y = self.plus(alpha, -1.0);
        let power_of_complement = self.plus(beta, -1.0);
        self.add_chances(y, power_of_y, power_of_complement);
        if !self.is_improper_limit([alpha, beta]) {
            let total = self.tape.two(Operator::Plus, alpha, beta);
            self.add_ln_gammas(total, [alpha, beta]);
        }
    }

    /// (α − 1) ln y − λ y + α ln λ − ln Γ(α).
    fn gamma(&mut self, y: Node, shape: Node, rate: Node) {
        let power = self.plus(shape, -1.0);
        self.add_times_ln(power, y);
        self.add_dot(-1.0, rate, y);
        if !self.is_improper_limit([shape, rate]) {
            self.add_times_ln(shape, rate);
            self.add_sum_of(-1.0, Unary::LnGamma, shape);
        }
    }

    /// ln λ − λ y.
    fn exponential(&mut self, y: Node, rate: Node) {
        self.add_sum_of(1.0, LOG, rate);
        self.add_dot(-1.0, rate, y);
    }

    /// −ln(high − low + extra) between the ends. Whole numbers have an `extra` of 1, since both ends count.
    fn uniform(&mut self, y: Node, low: Node, high: Node, extra: f64) {
        let width = self.tape.two(Operator::Minus, high, low);
        let size = self.plus(width, extra);
        self.add_sum_of(-1.0, LOG, size);
        self.add_walls(y, low, high);
    }

    /// y ln p + (n − y) ln(1 − p) + ln n! − ln y! − ln (n − y)!.
    fn binomial(&mut self, y: Node, trials: Node, chance: Node) {
        self.add_trials(y, trials, chance);
        self.add_ln_choose(1.0, trials, y);
    }

    /// y ln λ − λ − ln y!.
    fn poisson(&mut self, y: Node, rate: Node) {
        self.add_times_ln(y, rate);
        self.add_sum(-1.0, rate);
        let y_plus_one = self.plus(y, 1.0);
        self.add_sum_of(-1.0, Unary::LnGamma, y_plus_one);
    }

    /// ln Γ(y + r) − ln Γ(r) − ln y! + y ln μ + r ln r − (y + r) ln(μ + r), where r is the size.
    fn negative_binomial(&mut self, y: Node, mean: Node, size: Node) {
        let y_plus_size = self.tape.two(Operator::Plus, y, size);
        let mean_plus_size = self.tape.two(Operator::Plus, mean, size);
        let y_plus_one = self.plus(y, 1.0);
        self.add_ln_gammas(y_plus_size, [size, y_plus_one]);
        self.add_times_ln(y, mean);
        self.add_times_ln(size, size);
        let log = self.ln(mean_plus_size);
        self.add_dot(-1.0, y_plus_size, log);
    }
}
