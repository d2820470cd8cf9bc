//! Whether a formula is bound to be positive, or a share, so that no curve is drawn where it cannot lie.

use crate::math::Interval;
use crate::text::expression::{self, Expression, Function, Item, Operator, Summary};

const UNIT: Interval = Interval::UNIT;
const POSITIVE: Interval = Interval::POSITIVE;

/// The unit interval, the positive numbers or else the whole line. `of_name` gives the range of each name.
pub(super) fn of(formula: &Expression, of_name: &dyn Fn(&str) -> Interval) -> Interval {
    let is_share = |range: Interval| range.low >= 0.0 && range.high <= 1.0;
    let is_one = |range: Interval| range.low == range.high && range.low == 1.0;
    let is_even = |range: Interval| range.low == range.high && range.low % 2.0 == 0.0;
    let step = |item: &Item, _, operands: Vec<Interval>| {
        let are_shares = operands.iter().copied().all(is_share);
        let are_positive = operands.iter().all(|range| range.low >= 0.0);
        Ok::<_, ()>(match (item, &operands[..]) {
            (&Item::Number(number), _) => Interval::new(number, number),
            (Item::Name(name, _), _) => of_name(name),
            (Item::InvLogit | Item::Compare(_), _) => UNIT,
            (Item::If, &[_, then, otherwise]) => then.union(otherwise),
            (Item::One(Function::Sqrt) | Item::Two(Operator::Times | Operator::Min | Operator::Max), _)
                if are_shares =>
            {
                UNIT
            }
            (Item::Two(Operator::Minus), &[a, b]) if is_one(a) && is_share(b) => UNIT,
            (Item::Two(Operator::Power), &[a, b]) if is_share(a) && b.low >= 0.0 => UNIT,
            (Item::Two(Operator::Power), &[a, b]) if a.low >= 0.0 || is_even(b) => POSITIVE,
            (Item::One(Function::Exp | Function::Sqrt | Function::Abs) | Item::Summary(Summary::Sd), _) => POSITIVE,
            (Item::Two(operator), _) if are_positive && *operator != Operator::Minus => POSITIVE,
            _ => Interval::REAL,
        })
    };
    let found = expression::fold(formula, step).unwrap_or(Interval::REAL);
    [UNIT, POSITIVE].into_iter().find(|&range| found.within(range) == found).unwrap_or(Interval::REAL)
}
