//! Power series in a small positive h, with any real powers. In them, the terms that cancel do so exactly.

use super::ExtendedFloat;
use super::step::{self, Function, Operator, Step};

const MOST_TERMS: usize = 10;
/// A coefficient this small beside the numbers that it came from is rounding error, and is 0.
const ROUNDING: f64 = 1e-14;

/// Σ c hᵖ + O(h^order).
#[derive(Clone, Debug)]
pub struct Series {
    /// (p, c), in ascending p.
    terms: Vec<(f64, f64)>,
    order: f64,
}

impl Series {
    /// The series of each step's result, given that of x. `None` where there is none, as for ln h.
    pub fn of_each(steps: &[Step], x: &[(f64, f64)]) -> Vec<Option<Self>> {
        let mut all = Vec::with_capacity(steps.len());
        step::run(steps, None, |_, step, a: Option<Self>, b: Option<Self>| {
            let result = match step {
                Step::Number(number) => Some(Self::term(0.0, number)),
                Step::Unknown => Some(Self::new(x.to_vec(), f64::INFINITY)),
                Step::One(function) => a.and_then(|a| a.apply(function)),
                Step::Two(operator) => a.zip(b).and_then(|(a, b)| a.combine(operator, &b)),
            };
            let result = result.filter(|series| series.terms.iter().all(|term| (term.0 + term.1).is_finite()));
            all.push(result.clone());
            result
        });
        all
    }

    /// `None` where no term is known.
    pub fn at(&self, h: f64) -> Option<ExtendedFloat> {
        let lead = self.terms.first()?.0;
        let rest: f64 = self.terms.iter().map(|(power, coefficient)| coefficient * h.powf(power - lead)).sum();
        Some(ExtendedFloat::plain(h).power(ExtendedFloat::plain(lead)).times(ExtendedFloat::plain(rest)))
    }

    fn new(mut loose: Vec<(f64, f64)>, order: f64) -> Self {
        loose.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gather = |alike: &[(f64, f64)]| {
            let (sum, size) = alike.iter().fold((0.0, 0.0), |sums, term| (sums.0 + term.1, sums.1 + term.1.abs()));
            let power = if alike[0].0.abs() < 1e-9 { 0.0 } else { alike[0].0 };
            (!sum.is_finite() || sum.abs() > ROUNDING * size).then_some((power, sum))
        };
        let mut terms: Vec<(f64, f64)> = loose.chunk_by(|a, b| b.0 - a.0 < 1e-9).filter_map(gather).collect();
        let order = terms.get(MOST_TERMS).map_or(order, |term| order.min(term.0));
        terms.retain(|term| term.0 < order - 1e-9);
        terms.truncate(MOST_TERMS);
        Self { terms, order }
    }

    fn term(power: f64, coefficient: f64) -> Self {
        Self::new(vec![(power, coefficient)], f64::INFINITY)
    }

    fn lead(&self) -> f64 {
        self.terms.first().map_or(self.order, |term| term.0)
    }

    fn plus(&self, other: &Self) -> Self {
        Self::new([&self.terms[..], &other.terms].concat(), self.order.min(other.order))
    }

    fn times(&self, other: &Self) -> Self {
        let products = self.terms.iter().flat_map(|a| other.terms.iter().map(|b| (a.0 + b.0, a.1 * b.1)));
        Self::new(products.collect(), (self.order + other.lead()).min(other.order + self.lead()))
    }

    fn negative(&self) -> Self {
        self.times(&Self::term(0.0, -1.0))
    }

    /// f(c + u) = Σ aₖ uᵏ, where c is the constant term, and `taylor` gives aₖ from c and k.
    fn through(&self, taylor: &dyn Fn(f64, i32) -> f64) -> Option<Self> {
        if self.lead() < 0.0 || self.order <= 0.0 {
            return None;
        }
        let constant = self.terms.first().filter(|term| term.0 == 0.0).map_or(0.0, |term| term.1);
        let rest = self.plus(&Self::term(0.0, -constant));
        // Horner's rule, starting from the unknown remainder O(1).
        let remainder = Self { terms: Vec::new(), order: 0.0 };
        Some(
            (0..MOST_TERMS as i32)
                .rev()
                .fold(remainder, |sum, k| sum.times(&rest).plus(&Self::term(0.0, taylor(constant, k)))),
        )
    }

    /// (c hᵖ (1 + u))ᵉ, by the binomial series.
    fn power(&self, exponent: f64) -> Option<Self> {
        let &(power, coefficient) = self.terms.first()?;
        let binomial = |_, k| (0..k).map(|j| (exponent - f64::from(j)) / f64::from(j + 1)).product();
        let unit = self.times(&Self::term(-power, 1.0 / coefficient)).through(&binomial)?;
        Some(unit.times(&Self::term(power * exponent, coefficient.powf(exponent))))
    }

    fn apply(&self, function: Function) -> Option<Self> {
        let factorial = |k: i32| (1..=k).map(f64::from).product::<f64>();
        let snapped = |value: f64, size: f64| if value.abs() < ROUNDING * size.abs() { 0.0 } else { value };
        // The kth derivative of sin.
        let wave = |c: f64, k: i32| snapped([c.sin(), c.cos(), -c.sin(), -c.cos()][k as usize % 4], c);
        match function {
            Function::Negative => Some(self.negative()),
            // exp(−1 / h) is smaller than any power of h.
            Function::Exp if self.lead() < 0.0 && self.terms.first()?.1 < 0.0 => Some(Self::term(0.0, 0.0)),
            Function::Exp => self.through(&|c, k| c.exp() / factorial(k)),
            Function::Log => {
                self.through(&|c, k| if k == 0 { snapped(c.ln(), 1.0) } else { -(-c).powi(-k) / f64::from(k) })
            }
            Function::Sqrt => self.power(0.5),
            Function::Abs => Some(if self.terms.first()?.1 < 0.0 { self.negative() } else { self.clone() }),
            Function::Sin => self.through(&|c, k| wave(c, k) / factorial(k)),
            Function::Cos => self.through(&|c, k| wave(c, k + 1) / factorial(k)),
        }
    }

    fn combine(&self, operator: Operator, other: &Self) -> Option<Self> {
        match (operator, &other.terms[..]) {
            (Operator::Plus, _) => Some(self.plus(other)),
            (Operator::Minus, _) => Some(self.plus(&other.negative())),
            (Operator::Times, _) => Some(self.times(other)),
            (Operator::Over, _) => Some(self.times(&other.power(-1.0)?)),
            (Operator::Power, &[(0.0, exponent)]) if other.order == f64::INFINITY => self.power(exponent),
            (Operator::Power, _) => self.apply(Function::Log)?.times(other).apply(Function::Exp),
            (Operator::Min | Operator::Max, _) => {
                let is_less = self.plus(&other.negative()).terms.first()?.1 < 0.0;
                Some(if is_less == (operator == Operator::Min) { self } else { other }.clone())
            }
        }
    }
}
