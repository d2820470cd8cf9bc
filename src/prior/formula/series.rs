//! Power series in a small positive h, with any real powers. In them, the terms that cancel do so exactly.

use super::ExtendedFloat;
use super::step::{self, Function, Operator, Step};

const MOST_TERMS: usize = 10;
/// A coefficient this small beside the numbers that it came from is rounding error, and is 0.
const ROUNDING: f64 = 1e-14;
/// Powers that are closer than this are the same.
const SAME_POWER: f64 = 1e-9;

/// coefficient · h^power.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub power: f64,
    pub coefficient: f64,
}

impl Term {
    pub fn constant(coefficient: f64) -> Self {
        Self { power: 0.0, coefficient }
    }

    fn times(self, other: Self) -> Self {
        Self { power: self.power + other.power, coefficient: self.coefficient * other.coefficient }
    }

    /// The sum of terms of the same power. `None` where they cancel.
    fn gathered(alike: &[Self]) -> Option<Self> {
        let mut sum = 0.0_f64;
        let mut size = 0.0;
        for term in alike {
            sum += term.coefficient;
            size += term.coefficient.abs();
        }
        let power = if alike[0].power.abs() < SAME_POWER { 0.0 } else { alike[0].power };
        if !sum.is_finite() || sum.abs() > ROUNDING * size { Some(Self { power, coefficient: sum }) } else { None }
    }
}

/// Σ terms + O(h^order).
#[derive(Clone, Debug)]
pub struct Series {
    /// In ascending power.
    terms: Vec<Term>,
    order: f64,
}

impl Series {
    /// The series of each step's result, given that of x. `None` where there is none, as for ln h.
    pub fn of_each(steps: &[Step], x: &[Term]) -> Vec<Option<Self>> {
        let mut all = Vec::with_capacity(steps.len());
        step::run(steps, None, |_, step, a: Option<Self>, b: Option<Self>| {
            let result = match step {
                Step::Number(number) => Some(Self::constant(number)),
                Step::Unknown => Some(Self::new(x.to_vec(), f64::INFINITY)),
                Step::One(function) => a.and_then(|a| a.apply(function)),
                Step::Two(operator) => a.zip(b).and_then(|(a, b)| a.combine(operator, &b)),
            };
            let result = result.filter(Self::is_finite);
            all.push(result.clone());
            result
        });
        all
    }

    /// `None` where no term is known.
    pub fn at(&self, h: f64) -> Option<ExtendedFloat> {
        let lowest = self.terms.first()?.power;
        let rest: f64 = self.terms.iter().map(|term| term.coefficient * h.powf(term.power - lowest)).sum();
        Some(ExtendedFloat::plain(h).power(ExtendedFloat::plain(lowest)).times(ExtendedFloat::plain(rest)))
    }

    /// From terms in any order, in which a power may come more than once.
    fn new(mut loose: Vec<Term>, order: f64) -> Self {
        loose.sort_by(|a, b| a.power.total_cmp(&b.power));
        let alike = loose.chunk_by(|a, b| b.power - a.power < SAME_POWER);
        let mut terms: Vec<Term> = alike.filter_map(Term::gathered).collect();
        let order = terms.get(MOST_TERMS).map_or(order, |first_dropped| order.min(first_dropped.power));
        terms.retain(|term| term.power < order - SAME_POWER);
        terms.truncate(MOST_TERMS);
        Self { terms, order }
    }

    fn monomial(term: Term) -> Self {
        Self::new(vec![term], f64::INFINITY)
    }

    fn constant(value: f64) -> Self {
        Self::monomial(Term::constant(value))
    }

    fn is_finite(&self) -> bool {
        self.terms.iter().all(|term| (term.power + term.coefficient).is_finite())
    }

    fn lowest_power(&self) -> f64 {
        self.terms.first().map_or(self.order, |term| term.power)
    }

    /// For a small h. `None` where no term is known.
    fn is_negative(&self) -> Option<bool> {
        Some(self.terms.first()?.coefficient < 0.0)
    }

    fn plus(&self, other: &Self) -> Self {
        Self::new([&self.terms[..], &other.terms].concat(), self.order.min(other.order))
    }

    fn times(&self, other: &Self) -> Self {
        let products = self.terms.iter().flat_map(|a| other.terms.iter().map(|&b| a.times(b)));
        let order = (self.order + other.lowest_power()).min(other.order + self.lowest_power());
        Self::new(products.collect(), order)
    }

    fn negative(&self) -> Self {
        self.times(&Self::constant(-1.0))
    }

    /// f(c + u) = Σ aₖ uᵏ, where c is the constant term, and `coefficient` gives aₖ from c and k.
    fn taylor(&self, coefficient: &dyn Fn(f64, i32) -> f64) -> Option<Self> {
        if self.lowest_power() < 0.0 || self.order <= 0.0 {
            return None;
        }
        let constant = match self.terms.first() {
            Some(term) if term.power == 0.0 => term.coefficient,
            _ => 0.0,
        };
        let rest = self.plus(&Self::constant(-constant));
        // Horner's rule, starting from the unknown remainder O(1).
        let mut sum = Self { terms: Vec::new(), order: 0.0 };
        for k in (0..MOST_TERMS as i32).rev() {
            sum = sum.times(&rest).plus(&Self::constant(coefficient(constant, k)));
        }
        Some(sum)
    }

    /// (c hᵖ (1 + u))ᵉ, by the binomial series.
    fn power(&self, exponent: f64) -> Option<Self> {
        let &Term { power, coefficient } = self.terms.first()?;
        let binomial = |_, k| (0..k).map(|j| (exponent - f64::from(j)) / f64::from(j + 1)).product();
        let one_plus_u = self.times(&Self::monomial(Term { power: -power, coefficient: 1.0 / coefficient }));
        let leading = Term { power: power * exponent, coefficient: coefficient.powf(exponent) };
        Some(one_plus_u.taylor(&binomial)?.times(&Self::monomial(leading)))
    }

    fn apply(&self, function: Function) -> Option<Self> {
        match function {
            Function::Negative => Some(self.negative()),
            // exp(−1 / h) is smaller than any power of h.
            Function::Exp if self.lowest_power() < 0.0 && self.is_negative()? => Some(Self::constant(0.0)),
            Function::Exp => self.taylor(&|c, k| c.exp() / factorial(k)),
            Function::Log => {
                self.taylor(&|c, k| if k == 0 { zero_if_rounding(c.ln(), 1.0) } else { -(-c).powi(-k) / f64::from(k) })
            }
            Function::Sqrt => self.power(0.5),
            Function::Abs => Some(if self.is_negative()? { self.negative() } else { self.clone() }),
            Function::Sin => self.taylor(&|c, k| derivative_of_sin(c, k) / factorial(k)),
            Function::Cos => self.taylor(&|c, k| derivative_of_sin(c, k + 1) / factorial(k)),
        }
    }

    fn combine(&self, operator: Operator, other: &Self) -> Option<Self> {
        match operator {
            Operator::Plus => Some(self.plus(other)),
            Operator::Minus => Some(self.plus(&other.negative())),
            Operator::Times => Some(self.times(other)),
            Operator::Over => Some(self.times(&other.power(-1.0)?)),
            Operator::Power => match other.terms[..] {
                [Term { power: 0.0, coefficient }] if other.order == f64::INFINITY => self.power(coefficient),
                _ => self.apply(Function::Log)?.times(other).apply(Function::Exp),
            },
            Operator::Min => Some(if self.is_less_than(other)? { self.clone() } else { other.clone() }),
            Operator::Max => Some(if self.is_less_than(other)? { other.clone() } else { self.clone() }),
        }
    }

    fn is_less_than(&self, other: &Self) -> Option<bool> {
        self.plus(&other.negative()).is_negative()
    }
}

fn factorial(k: i32) -> f64 {
    (1..=k).map(f64::from).product()
}

/// `size` is that of the number which `value` came from.
fn zero_if_rounding(value: f64, size: f64) -> f64 {
    if value.abs() < ROUNDING * size.abs() { 0.0 } else { value }
}

/// The kth, at `x`.
fn derivative_of_sin(x: f64, k: i32) -> f64 {
    zero_if_rounding([x.sin(), x.cos(), -x.sin(), -x.cos()][k as usize % 4], x)
}
