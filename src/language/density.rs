//! Recording the log density of each distribution on a tape.

use super::Distribution;
use super::tape::{Node, Op, Tape, Unary};
use crate::math::{mean, sum_of_squares};
use crate::text::expression::{Function, Operator};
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
    for LogTerm { factor, mut node } in varying {
        if factor.abs() != 1.0 {
            let size = tape.constant(&[factor.abs()]);
            node = tape.two(Operator::Times, size, node);
        }
        total = tape.two(if factor < 0.0 { Operator::Minus } else { Operator::Plus }, total, node);
    }
    tape.plan(&[total])
}

impl Distribution {
    /// Records ln of the density of some values, and gives its terms.
    pub(super) fn ln_density(self, tape: &mut Tape, y: Node, arguments: &[Node], totals: Totals) -> Vec<LogTerm> {
        let mut density = LogDensity { tape, totals, terms: Vec::new() };
        match (self, arguments) {
            (Self::Normal, &[mean, sd]) => density.normal(y, mean, sd),
            (Self::LogNormal, &[mean, sd]) => density.log_normal(y, mean, sd),
            (Self::Student, &[df, location, scale]) => density.student(y, df, location, scale),
            (Self::Cauchy, &[location, scale]) => {
                let df = density.tape.constant(&[1.0]);
                density.student(y, df, location, scale);
            }
            (Self::Beta, &[alpha, beta]) => density.beta(y, alpha, beta),
            (Self::Gamma, &[shape, rate]) => density.gamma(y, shape, rate),
            (Self::Exponential, &[rate]) => density.exponential(y, rate),
            (Self::Uniform, &[low, high]) => density.uniform(y, low, high, 0.0),
            (Self::DiscreteUniform, &[low, high]) => density.uniform(y, low, high, 1.0),
            (Self::Bernoulli, &[chance]) => {
                let trials = density.tape.constant(&[1.0]);
                density.add_trials(y, trials, chance);
            }
            (Self::Binomial, &[trials, chance]) => density.binomial(y, trials, chance),
            (Self::Poisson, &[rate]) => density.poisson(y, rate),
            (Self::NegativeBinomial, &[mean, size]) => density.negative_binomial(y, mean, size),
            _ => {}
        }
        density.terms
    }
}

/// A log density in the making.
struct LogDensity<'a> {
    tape: &'a mut Tape,
    totals: Totals,
    terms: Vec<LogTerm>,
}

impl LogDensity<'_> {
    fn sum(&mut self, x: Node) -> Node {
        match self.totals {
            Totals::Over(rows) => self.tape.sum(x, rows),
            Totals::ByRow => x,
        }
    }

    fn dot(&mut self, a: Node, b: Node) -> Node {
        match self.totals {
            Totals::Over(rows) => self.tape.dot(a, b, rows),
            Totals::ByRow => self.tape.two(Operator::Times, a, b),
        }
    }

    fn ln(&mut self, node: Node) -> Node {
        self.tape.one(LOG, node)
    }

    fn plus(&mut self, node: Node, number: f64) -> Node {
        let number = self.tape.constant(&[number]);
        self.tape.two(Operator::Plus, node, number)
    }

    fn standardised(&mut self, y: Node, location: Node, scale: Node) -> Node {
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
    fn add_constant(&mut self, factor: f64, number: f64) {
        let number = self.tape.constant(&[number]);
        self.add_sum(factor, number);
    }

    /// factor × Σ x.
    fn add_sum(&mut self, factor: f64, x: Node) {
        let node = self.sum(x);
        self.terms.push(LogTerm { factor, node });
    }

    /// factor × Σ function(x).
    fn add_sum_of(&mut self, factor: f64, function: Unary, x: Node) {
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
        let above_low = self.tape.two(Operator::Minus, y, low);
        let below_high = self.tape.two(Operator::Minus, high, y);
        let width = self.tape.two(Operator::Minus, high, low);
        let size = self.plus(width, extra);
        self.add_sum_of(-1.0, LOG, size);
        self.add_sum_of(1.0, Unary::LnStep, above_low);
        self.add_sum_of(1.0, Unary::LnStep, below_high);
    }

    /// y ln p + (n − y) ln(1 − p) + ln n! − ln y! − ln (n − y)!.
    fn binomial(&mut self, y: Node, trials: Node, chance: Node) {
        self.add_trials(y, trials, chance);
        let failures = self.tape.two(Operator::Minus, trials, y);
        let above = self.plus(trials, 1.0);
        let below = [y, failures].map(|count| self.plus(count, 1.0));
        self.add_ln_gammas(above, below);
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
