//! The distributions that can stand after `~`.

use super::tape::{Node, Op, Tape, Unary};
use crate::dist::{Atom, Beta, Binomial, DistRef, Mixture, Normal, closed};
use crate::math::random::Random;
use crate::math::{Interval, mean, sum_of_squares};
use crate::prior::{FAMILIES, Family};
use crate::text::expression::{Function, Operator};
use std::f64::consts::{PI, TAU};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    Normal,
    Beta,
    Gamma,
    Exponential,
    Uniform,
    Student,
    Cauchy,
    LogNormal,
    Flat,
    Bernoulli,
    Binomial,
    Poisson,
    NegativeBinomial,
    DiscreteUniform,
    /// A prior of no named family, which its statement holds.
    Shaped,
}

const REAL: Interval = Interval::REAL;
const POSITIVE: Interval = Interval::POSITIVE;

impl Law {
    /// Those that have a name.
    pub const ALL: [Self; 14] = [
        Self::Normal,
        Self::Beta,
        Self::Gamma,
        Self::Exponential,
        Self::Uniform,
        Self::Student,
        Self::Cauchy,
        Self::LogNormal,
        Self::Flat,
        Self::Bernoulli,
        Self::Binomial,
        Self::Poisson,
        Self::NegativeBinomial,
        Self::DiscreteUniform,
    ];

    /// Its name, the name and range of each argument, and the widest support that it can have.
    fn entry(self) -> (&'static str, &'static [(&'static str, Interval)], Interval) {
        match self {
            Self::Normal => ("normal", &[("mean", REAL), ("sd", POSITIVE)], REAL),
            Self::Beta => ("beta", &[("alpha", POSITIVE), ("beta", POSITIVE)], Interval::UNIT),
            Self::Gamma => ("gamma", &[("shape", POSITIVE), ("rate", POSITIVE)], POSITIVE),
            Self::Exponential => ("exponential", &[("rate", POSITIVE)], POSITIVE),
            Self::Uniform => ("uniform", &[("low", REAL), ("high", REAL)], REAL),
            Self::Student => ("student_t", &[("df", POSITIVE), ("location", REAL), ("scale", POSITIVE)], REAL),
            Self::Cauchy => ("cauchy", &[("location", REAL), ("scale", POSITIVE)], REAL),
            Self::LogNormal => ("lognormal", &[("meanlog", REAL), ("sdlog", POSITIVE)], POSITIVE),
            Self::Flat => ("flat", &[], REAL),
            Self::Bernoulli => ("bernoulli", &[("p", Interval::UNIT)], Interval::UNIT),
            Self::Binomial => ("binomial", &[("n", POSITIVE), ("p", Interval::UNIT)], POSITIVE),
            Self::Poisson => ("poisson", &[("rate", POSITIVE)], POSITIVE),
            Self::NegativeBinomial => ("neg_binomial", &[("mean", POSITIVE), ("size", POSITIVE)], POSITIVE),
            Self::DiscreteUniform => ("discrete_uniform", &[("low", REAL), ("high", REAL)], REAL),
            Self::Shaped => ("shaped", &[], REAL),
        }
    }

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn arguments(self) -> &'static [(&'static str, Interval)] {
        self.entry().1
    }

    pub fn support(self) -> Interval {
        self.entry().2
    }

    /// "normal(mean, sd)".
    pub fn signature(self) -> String {
        let names: Vec<&str> = self.arguments().iter().map(|it| it.0).collect();
        if names.is_empty() { self.name().into() } else { format!("{}({})", self.name(), names.join(", ")) }
    }

    /// The family of priors of the same name. Counts have none.
    pub fn family(self) -> Option<&'static Family> {
        FAMILIES.into_iter().find(|family| family.name == self.name())
    }

    pub fn is_whole(self) -> bool {
        matches!(
            self,
            Self::Bernoulli | Self::Binomial | Self::Poisson | Self::NegativeBinomial | Self::DiscreteUniform
        )
    }

    /// Whether these arguments make it one of the improper limits that priors may be.
    pub fn is_improper_limit(self, arguments: &[f64]) -> bool {
        matches!(self, Self::Beta | Self::Gamma) && arguments.contains(&0.0)
    }

    /// `None` where it is improper, or the arguments are impossible.
    pub fn dist(self, arguments: &[f64]) -> Option<DistRef> {
        let may_be_zero = |index: usize| self.is_whole() && (self, index) != (Self::NegativeBinomial, 1);
        let is_allowed = |(index, (&value, &(_, range))): (usize, (&f64, &(&str, Interval)))| {
            value.abs() < 1e100 && range.contains(value) && (range == REAL || value > 1e-100 || may_be_zero(index))
        };
        arguments.iter().zip(self.arguments()).enumerate().all(is_allowed).then_some(())?;
        Some(match (self, arguments) {
            (Self::Normal, &[mean, sd]) => Rc::new(Normal { mean, sd }),
            (Self::Beta, &[alpha, beta]) => Rc::new(Beta::new(alpha, beta)),
            (Self::Gamma, &[shape, rate]) => closed::gamma(shape, rate),
            (Self::Exponential, &[rate]) => closed::gamma(1.0, rate),
            (Self::Uniform, &[low, high]) if low < high => closed::uniform(Interval::new(low, high)),
            (Self::Student, &[df, location, scale]) => closed::student(df, location, scale),
            (Self::Cauchy, &[location, scale]) => closed::student(1.0, location, scale),
            (Self::LogNormal, &[mean, sd]) => closed::log_normal(mean, sd),
            (Self::Bernoulli, &[chance]) => Rc::new(Binomial { trials: 1.0, chance }),
            (Self::Binomial, &[trials, chance]) if trials < 1e15 => {
                Rc::new(Binomial { trials: trials.round(), chance })
            }
            (Self::Poisson, &[rate]) => closed::poisson(rate.clamp(1e-300, 1e15)),
            (Self::NegativeBinomial, &[mean, size]) => closed::negative_binomial(mean.clamp(1e-100, 1e15), size, size),
            (Self::DiscreteUniform, &[low, high]) if (0.0..1e5).contains(&(high - low)) => {
                let atoms = (0..=(high - low) as u32).map(|step| Atom { at: low + f64::from(step), ln_mass: 0.0 });
                Rc::new(Mixture::new(Vec::new(), atoms.collect()))
            }
            _ => return None,
        })
    }

    pub fn ln_mass(self, range: Interval, arguments: &[f64]) -> f64 {
        self.dist(arguments).map_or(f64::NAN, |dist| dist.probability(range).ln_inside)
    }

    /// From its part in `range`. NaN where there is no such distribution.
    pub fn draw(self, range: Interval, arguments: &[f64], random: &mut Random) -> f64 {
        let dist = match (self, arguments) {
            (Self::Flat, _) => return if range.is_finite() { range.at(random.uniform()) } else { f64::NAN },
            (Self::DiscreteUniform, &[low, high]) => return (low + (high - low + 1.0) * random.uniform()).floor(),
            // The search for a quantile is slow, and past this the count is normal to the eye.
            (Self::Poisson, &[rate]) if rate > 300.0 => return (rate + rate.sqrt() * random.normal()).round(),
            (Self::NegativeBinomial, &[mean, size]) if size > 0.0 => {
                return Self::Poisson.draw(range, &[mean * random.gamma(size) / size], random);
            }
            _ => self.dist(arguments),
        };
        dist.map_or(f64::NAN, |dist| dist.draw_within(range, random))
    }

    /// Records ln of the density of `rows` values, as a sum of these terms, each with its factor.
    pub(super) fn ln_density(self, tape: &mut Tape, y: Node, arguments: &[Node], rows: usize) -> Vec<(f64, Node)> {
        let mut it = Terms { tape, rows, terms: Vec::new() };
        let is_limit =
            |it: &Terms| arguments.iter().any(|&node| it.tape.is_constant(node) && it.tape.value(node) == [0.0]);
        match (self, arguments) {
            (Self::Normal, &[mean, sd]) => it.normal(y, mean, sd),
            (Self::LogNormal, &[mean, sd]) => {
                let log = it.ln(y);
                it.normal(log, mean, sd);
                it.sum(-1.0, log);
            }
            (Self::Student, &[df, location, scale]) => it.student(y, df, location, scale),
            (Self::Cauchy, &[location, scale]) => {
                let df = it.tape.constant(&[1.0]);
                it.student(y, df, location, scale);
            }
            (Self::Beta, &[alpha, beta]) => {
                let [below, above] = [alpha, beta].map(|shape| it.plus(shape, -1.0));
                it.chances(y, below, above);
                if !is_limit(&it) {
                    let total = it.tape.two(Operator::Plus, alpha, beta);
                    it.ln_gammas(total, [alpha, beta]);
                }
            }
            (Self::Gamma, &[shape, rate]) => {
                let power = it.plus(shape, -1.0);
                it.times_ln(power, y);
                it.dot(-1.0, rate, y);
                if !is_limit(&it) {
                    it.times_ln(shape, rate);
                    it.sum_of(-1.0, Unary::LnGamma, shape);
                }
            }
            (Self::Exponential, &[rate]) => {
                it.sum_of(1.0, LOG, rate);
                it.dot(-1.0, rate, y);
            }
            (Self::Uniform | Self::DiscreteUniform, &[low, high]) => {
                let [above, below, width] =
                    [(y, low), (high, y), (high, low)].map(|(a, b)| it.tape.two(Operator::Minus, a, b));
                let width = it.plus(width, f64::from(self == Self::DiscreteUniform));
                it.sum_of(-1.0, LOG, width);
                [above, below].into_iter().for_each(|gap| it.sum_of(1.0, Unary::LnStep, gap));
            }
            (Self::Bernoulli, &[chance]) => {
                let one = it.tape.constant(&[1.0]);
                it.trials(y, one, chance);
            }
            (Self::Binomial, &[trials, chance]) => {
                it.trials(y, trials, chance);
                let failures = it.tape.two(Operator::Minus, trials, y);
                let [all, first, second] = [trials, y, failures].map(|count| it.plus(count, 1.0));
                it.ln_gammas(all, [first, second]);
            }
            (Self::Poisson, &[rate]) => {
                it.times_ln(y, rate);
                it.sum(-1.0, rate);
                let next = it.plus(y, 1.0);
                it.sum_of(-1.0, Unary::LnGamma, next);
            }
            (Self::NegativeBinomial, &[mean, size]) => {
                let ([total, whole], next) =
                    ([y, mean].map(|node| it.tape.two(Operator::Plus, node, size)), it.plus(y, 1.0));
                it.ln_gammas(total, [size, next]);
                it.times_ln(y, mean);
                it.times_ln(size, size);
                let log = it.ln(whole);
                it.dot(-1.0, total, log);
            }
            _ => {}
        }
        it.terms
    }
}

const LOG: Unary = Unary::Plain(Function::Log);

/// A log density in the making. Each term is a total over the rows.
struct Terms<'a> {
    tape: &'a mut Tape,
    rows: usize,
    terms: Vec<(f64, Node)>,
}

impl Terms<'_> {
    fn ln(&mut self, node: Node) -> Node {
        self.tape.one(LOG, node)
    }

    fn plus(&mut self, node: Node, number: f64) -> Node {
        let number = self.tape.constant(&[number]);
        self.tape.two(Operator::Plus, node, number)
    }

    fn sum(&mut self, factor: f64, node: Node) {
        self.terms.push((factor, self.tape.sum(node, self.rows)));
    }

    fn sum_of(&mut self, factor: f64, unary: Unary, node: Node) {
        let each = self.tape.one(unary, node);
        self.sum(factor, each);
    }

    fn dot(&mut self, factor: f64, a: Node, b: Node) {
        self.terms.push((factor, self.tape.dot(a, b, self.rows)));
    }

    fn times_ln(&mut self, power: Node, base: Node) {
        let log = self.ln(base);
        self.dot(1.0, power, log);
    }

    /// ln Γ(above) − Σ ln Γ(below).
    fn ln_gammas(&mut self, above: Node, below: [Node; 2]) {
        self.sum_of(1.0, Unary::LnGamma, above);
        below.into_iter().for_each(|node| self.sum_of(-1.0, Unary::LnGamma, node));
    }

    /// a ln p + b ln(1 − p).
    fn chances(&mut self, p: Node, a: Node, b: Node) {
        self.times_ln(a, p);
        let negative = self.tape.one(Unary::Plain(Function::Negative), p);
        let log = self.tape.one(Unary::Ln1p, negative);
        self.dot(1.0, b, log);
    }

    /// In terms of the log odds z, where those are known, it is y z − n ln(1 + eᶻ).
    fn trials(&mut self, successes: Node, trials: Node, chance: Node) {
        if let Op::One(Unary::InvLogit, log_odds) = *self.tape.op(chance) {
            self.dot(1.0, successes, log_odds);
            let softplus = self.tape.one(Unary::Softplus, log_odds);
            return self.dot(-1.0, trials, softplus);
        }
        let failures = self.tape.two(Operator::Minus, trials, successes);
        self.chances(chance, successes, failures);
    }

    /// Σ (y − μ)². With one μ for all, it is Σ (y − ȳ)² + n (ȳ − μ)².
    fn squares(&mut self, y: Node, centre: Node) -> Node {
        let is_summed = self.tape.is_constant(y) && self.tape.length(y) > 1 && self.tape.length(centre) == 1;
        let (within, y) = match is_summed {
            true => (sum_of_squares(self.tape.value(y)), self.tape.constant(&[mean(self.tape.value(y))])),
            false => (0.0, y),
        };
        let gaps = self.tape.two(Operator::Minus, y, centre);
        let between = self.tape.dot(gaps, gaps, self.rows);
        if is_summed { self.plus(between, within) } else { between }
    }

    fn standardised(&mut self, y: Node, location: Node, scale: Node) -> Node {
        let gaps = self.tape.two(Operator::Minus, y, location);
        self.tape.two(Operator::Over, gaps, scale)
    }

    fn normal(&mut self, y: Node, centre: Node, sd: Node) {
        let squares = if self.tape.length(sd) == 1 {
            let (squares, variance) = (self.squares(y, centre), self.tape.two(Operator::Times, sd, sd));
            self.tape.two(Operator::Over, squares, variance)
        } else {
            let z = self.standardised(y, centre, sd);
            self.tape.dot(z, z, self.rows)
        };
        self.terms.extend([(-0.5, squares), (-0.5 * self.rows as f64, self.tape.constant(&[TAU.ln()]))]);
        self.sum_of(-1.0, LOG, sd);
    }

    fn student(&mut self, y: Node, df: Node, location: Node, scale: Node) {
        let (z, two) = (self.standardised(y, location, scale), self.tape.constant(&[2.0]));
        let (square, half) = (self.tape.two(Operator::Times, z, z), self.tape.two(Operator::Over, df, two));
        let (ratio, power) = (self.tape.two(Operator::Over, square, df), self.plus(half, 0.5));
        let fall = self.tape.one(Unary::Ln1p, ratio);
        self.dot(-1.0, power, fall);
        for (factor, unary, node) in
            [(1.0, Unary::LnGamma, power), (-1.0, Unary::LnGamma, half), (-0.5, LOG, df), (-1.0, LOG, scale)]
        {
            self.sum_of(factor, unary, node);
        }
        self.terms.push((-0.5 * self.rows as f64, self.tape.constant(&[PI.ln()])));
    }
}
