//! The probability that each row or group belongs to each class.

use super::Belief;
use crate::figure::{Axis, Figure, Mark, Panel, Point, Role, Shape, Side, Table};
use crate::math::{Interval, sorted_distinct};
use crate::model::{Belonging, Scatter};
use crate::text::write;
use crate::view::{Context, plot};

const DRAWS: usize = 4000;
const MOST_NAMED: usize = 12;
const MOST_LISTED: usize = 200;

/// Draws cannot show that anything is certain.
fn in_words(chance: f64) -> String {
    match chance {
        ..0.01 => "< 0.01".into(),
        0.99.. => "> 0.99".into(),
        _ => format!("{chance:.2}"),
    }
}

/// It also gives `figure` their table.
pub(super) fn panel(context: &Context, belief: Belief, belonging: &Belonging, figure: &mut Figure) -> Panel {
    let Belonging { symbol, members, axis, values } = belonging;
    let draws = belief.joint.draws(if context.analysis.is_rough() { DRAWS / 10 } else { DRAWS });
    let seen = draws.iter().take(200).flat_map(|draw| members.iter().map(|&(quantity, _)| draw[quantity]));
    let mut classes = sorted_distinct(seen.collect());
    // Of two, one says it all.
    classes.drain(..classes.len().saturating_sub(if classes.len() == 2 { 1 } else { Scatter::MOST_NAMED }));
    let chance = |quantity: usize, class: f64| {
        draws.iter().filter(|draw| draw[quantity] == class).count() as f64 / draws.len() as f64
    };
    let claims: Vec<String> = classes.iter().map(|&class| format!("{symbol} = {}", write::given(class))).collect();

    let xs: Vec<f64> = values.clone().unwrap_or_else(|| (1..=members.len()).map(|place| place as f64).collect());
    let across = Axis::drawable(Interval::spanning(xs.iter().copied())).padded(0.08);
    let up = if let [claim] = &claims[..] { format!("Probability that {claim}") } else { "Probability".into() };
    let mut panel = Panel::new(
        Axis::new(axis, across),
        Axis { domain: Interval::UNIT, ..Axis::new(up, Interval::UNIT.padded(0.07)) },
    );
    if values.is_none() && members.len() <= MOST_NAMED {
        plot::name_places(&mut panel, 1.0, &members.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>());
    }
    let mut by_class = Vec::new();
    for (series, (&class, claim)) in classes.iter().zip(&claims).enumerate() {
        let points: Vec<Point> =
            xs.iter().zip(members).map(|(&x, &(quantity, _))| (x, chance(quantity, class))).collect();
        let role = if classes.len() == 1 { belief.role } else { Role::hue(series) };
        if let Some(&top) = points.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| classes.len() > 1) {
            panel.add(Mark::text(role, top, Side::Below, claim));
        }
        panel.add(Mark::new(role, Shape::Dots(points.clone())).exported_as(claim));
        by_class.push(points);
    }

    let headings = claims.iter().map(|claim| format!("P({claim})")).collect::<Vec<_>>();
    let columns: Vec<(&str, Role)> =
        [("", Role::Ink)].into_iter().chain(headings.iter().map(|heading| (&**heading, belief.role))).collect();
    let mut table = Table::new("Belonging", &columns);
    for (place, (_, name)) in members.iter().enumerate().take(MOST_LISTED) {
        let cells: Vec<String> = by_class.iter().map(|points| in_words(points[place].1)).collect();
        table.row(&format!("{symbol}[{name}]"), &cells);
    }
    figure.tables.push(table);
    let count = |(claim, points): (&String, &Vec<Point>)| {
        format!("{claim} for {}", points.iter().filter(|point| point.1 > 0.5).count())
    };
    let counts: Vec<String> = claims.iter().zip(&by_class).map(count).collect();
    panel.headed(format!("Of the {}, probably {}", members.len(), write::listing(&counts, "and")))
}
