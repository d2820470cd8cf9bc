//! How the likelihood of each observed row falls away as its arguments go to their extremes.

use crate::language::cell::{Cell, Cells, WeightedSum};
use crate::language::tape::Unary;
use crate::language::{Distribution, Role};
use crate::text::expression::Function;
use std::collections::BTreeMap;

/// The rows that are read of one column, and the cells behind those of all columns. Leaving rows out can only make the
/// bounds more cautious.
const MOST_ROWS: usize = 20_000;
const MOST_CELLS: usize = 2_000_000;
const ALL: f64 = f64::INFINITY;
const EXP: Unary = Unary::Plain(Function::Exp);

/// The powers with which a function of x falls to 0 at each end.
#[derive(Clone, Copy, Default)]
pub(super) struct Orders {
    pub at_zero: f64,
    pub at_one: f64,
    pub at_infinity: f64,
}

/// The ways in which a predictor cannot go far without the likelihood falling.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Walls {
    pub below: bool,
    pub above: bool,
}

/// How an observation scatters around its predictor.
#[derive(Clone, Copy)]
pub(super) enum Scatter {
    Normal {
        value: f64,
        sd: Cell,
    },
    Student {
        df: Option<Cell>,
        scale: Cell,
    },
    /// As for a log rate or log odds: its likelihood falls at least exponentially at each wall.
    Link,
}

/// An observation whose distribution is placed by a predictor.
pub(super) struct Row {
    pub predictor: WeightedSum,
    pub walls: Walls,
    pub scatter: Scatter,
}

#[derive(Default)]
pub(super) struct Evidence {
    pub rows: Vec<Row>,
    /// Of the likelihood, as a function of a cell that some rate, chance or limit is a power of.
    pub orders: BTreeMap<Cell, Orders>,
    /// The same as a function of the exponential of a cell.
    pub orders_of_exp: BTreeMap<Cell, Orders>,
    /// The least value that the data leave possible.
    pub floors: BTreeMap<Cell, f64>,
}

impl Orders {
    pub fn new(at_zero: f64, at_infinity: f64) -> Self {
        Self { at_zero, at_one: 0.0, at_infinity }
    }

    /// Those in x, given these in a power of x.
    pub fn in_base(self, exponent: f64) -> Self {
        if exponent > 0.0 {
            Self::new(self.at_zero * exponent, self.at_infinity * exponent)
        } else {
            Self::new(self.at_infinity * -exponent, self.at_zero * -exponent)
        }
    }

    /// Makes them those of the product of the two functions.
    pub fn add(&mut self, other: Self) {
        self.at_zero += other.at_zero;
        self.at_one += other.at_one;
        self.at_infinity += other.at_infinity;
    }
}

impl Walls {
    pub const BOTH: Self = Self { below: true, above: true };
}

impl Scatter {
    pub fn scale(self) -> Option<Cell> {
        match self {
            Self::Normal { sd: scale, .. } | Self::Student { scale, .. } => Some(scale),
            Self::Link => None,
        }
    }
}

impl Evidence {
    pub fn of(cells: &Cells) -> Self {
        let program = &cells.graph.program;
        let columns = program.variables.iter().filter(|variable| variable.role == Role::Observed).count();
        let arguments = program.variables.iter().flat_map(|variable| &variable.statement.arguments);
        let operations: usize = arguments.map(|argument| argument.expression.len()).sum();
        let most_rows = (MOST_CELLS / (columns * operations).max(1)).clamp(1, MOST_ROWS);
        let mut evidence = Self::default();
        for (place, variable) in program.variables.iter().enumerate() {
            let (Role::Observed, Some(distribution)) = (variable.role, variable.distribution()) else { continue };
            let Ok(values) = program.columns[variable.name()].numbers() else { continue };
            let seen = cells.graph.form.rows_seen(program, place, &values);
            for &row in seen.iter().step_by(seen.len() / most_rows + 1) {
                evidence.observe(cells, distribution, values[row], &cells.arguments(place, row));
            }
        }
        evidence
    }

    fn observe(&mut self, cells: &Cells, distribution: Distribution, y: f64, arguments: &[Cell]) {
        match (distribution, arguments) {
            (Distribution::Normal, &[mean, sd]) => {
                self.place(cells, mean, Walls::BOTH, Scatter::Normal { value: y, sd })
            }
            (Distribution::LogNormal, &[mean, sd]) => {
                self.place(cells, mean, Walls::BOTH, Scatter::Normal { value: y.ln(), sd })
            }
            (Distribution::Student, &[df, centre, scale]) => {
                self.place(cells, centre, Walls::BOTH, Scatter::Student { df: Some(df), scale });
            }
            (Distribution::Cauchy, &[centre, scale]) => {
                self.place(cells, centre, Walls::BOTH, Scatter::Student { df: None, scale });
            }
            (Distribution::Poisson, &[rate]) => self.rate(cells, rate, Orders::new(y, ALL)),
            (Distribution::Exponential, &[rate]) if y > 0.0 => self.rate(cells, rate, Orders::new(1.0, ALL)),
            (Distribution::Gamma, &[shape, rate]) => {
                if let Some(shape) = cells.number(shape) {
                    self.rate(cells, rate, Orders::new(shape, ALL));
                }
            }
            (Distribution::NegativeBinomial, &[mean, size]) => match cells.number(size) {
                Some(size) => self.rate(cells, mean, Orders::new(y, size)),
                None => self.rate(cells, size, Orders::new(y.min(1.0), 0.0)),
            },
            (Distribution::Bernoulli, &[chance]) => self.chance(cells, chance, y, 1.0 - y),
            (Distribution::Binomial, &[trials, chance]) => {
                self.chance(cells, chance, y, cells.number(trials).map_or(0.0, |trials| trials - y));
                self.floor(cells, trials, y);
            }
            (Distribution::Uniform | Distribution::DiscreteUniform, &[low, high]) if cells.number(low).is_some() => {
                self.orders.entry(high).or_default().add(Orders::new(0.0, 1.0));
                self.floor(cells, high, y);
            }
            _ => {}
        }
    }

    fn floor(&mut self, cells: &Cells, cell: Cell, least: f64) {
        if cells.number(cell).is_none() {
            let floor = self.floors.entry(cell).or_insert(least);
            *floor = floor.max(least);
        }
    }

    fn place(&mut self, cells: &Cells, predictor: Cell, walls: Walls, scatter: Scatter) {
        self.rows.push(Row { predictor: cells.as_weighted_sum(predictor), walls, scatter });
    }

    /// A predictor whose exponential the likelihood has these orders in.
    fn link(&mut self, cells: &Cells, predictor: Cell, orders: Orders) {
        self.orders_of_exp.entry(predictor).or_default().add(orders);
        self.place(
            cells,
            predictor,
            Walls { below: orders.at_zero > 0.0, above: orders.at_infinity > 0.0 },
            Scatter::Link,
        );
    }

    fn rate(&mut self, cells: &Cells, rate: Cell, orders: Orders) {
        let power = cells.as_power(rate);
        if let Some(log_rate) = cells.inside(power.base, EXP) {
            return self.link(cells, log_rate, orders.in_base(power.exponent));
        }
        self.orders.entry(power.base).or_default().add(orders.in_base(power.exponent));
        // A rate below 0 is impossible, which is a wall too.
        if orders.at_infinity == ALL {
            self.place(cells, rate, Walls::BOTH, Scatter::Link);
        }
    }

    fn chance(&mut self, cells: &Cells, chance: Cell, successes: f64, failures: f64) {
        match cells.inside(chance, Unary::InvLogit) {
            Some(log_odds) => self.link(cells, log_odds, Orders::new(successes, failures)),
            None => {
                let orders = Orders { at_zero: successes, at_one: failures, at_infinity: ALL };
                self.orders.entry(chance).or_default().add(orders);
            }
        }
    }
}
