//! `[x, y] ~ binormal(…)` as the normal of x, and that of y given x.

use super::Expansion;
use crate::language::Distribution;
use crate::language::statement::{Argument, Left, Origin, Relation, Statement};
use crate::text::expression::{Expression, Fault, Function, Item, Operator};

/// y given x has the mean μ₂ + ρ σ₂ (x − μ₁) / σ₁, and the sd σ₂ √(1 − ρ²).
fn given_first(pair: &Statement) -> Vec<Argument> {
    let [mean1, mean2, sd1, sd2, rho] = [0, 1, 2, 3, 4].map(|index| pair.arguments[index].expression.clone());
    let at = pair.span.start;
    let of = |item: Item| vec![(item, at)];
    let two = |a: Expression, operator: Operator, b: Expression| [a, b, of(Item::Two(operator))].concat();
    let x = of(Item::Name(pair.name.clone(), pair.index.clone()));
    let slope = two(two(rho.clone(), Operator::Times, sd2.clone()), Operator::Over, sd1);
    let mean = two(mean2, Operator::Plus, two(slope, Operator::Times, two(x, Operator::Minus, mean1)));
    let unexplained = two(of(Item::Number(1.0)), Operator::Minus, two(rho, Operator::Power, of(Item::Number(2.0))));
    let sd = two(sd2, Operator::Times, [unexplained, of(Item::One(Function::Sqrt))].concat());
    [mean, sd].map(|expression| Argument { expression, span: pair.span.clone() }).into()
}

impl Expansion {
    pub(super) fn split_pairs(&mut self) -> Result<(), Fault> {
        for pair in std::mem::take(&mut self.statements) {
            let is_binormal = matches!(pair.relation, Relation::Drawn(Distribution::Binormal));
            let (name, index) = match &pair.left {
                Left::Pair(name, index) if is_binormal => (name.clone(), index.clone()),
                Left::Name | Left::Formula(_) if !is_binormal => {
                    self.statements.push(pair);
                    continue;
                }
                _ => {
                    let cause = format!("Write it as [x, y] ~ {}", Distribution::Binormal.signature());
                    return Err(Fault(cause, pair.span.start));
                }
            };
            let relation = Relation::Drawn(Distribution::Normal);
            let normal = Statement { left: Left::Name, relation, origin: Origin::Derived, ..pair.clone() };
            let of_first = vec![pair.arguments[0].clone(), pair.arguments[2].clone()];
            self.statements.push(Statement { arguments: of_first, ..normal.clone() });
            self.statements.push(Statement { name, index, arguments: given_first(&pair), ..normal });
        }
        Ok(())
    }
}
