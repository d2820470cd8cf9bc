//! A forest: an interval for each of several quantities, beside what their data alone would say.

use super::Belief;
use crate::dist::DistRef;
use crate::figure::{Axis, Figure, Mark, Panel, Point, Role, Shape, Side, Table};
use crate::math::Interval;
use crate::model::{ForestRow, Intervals};
use crate::text::write;
use crate::view::Context;

const MOST_NAMED: usize = 22;
const MOST_ROWS: usize = 200;

/// It also gives `figure` their table.
pub(super) fn panel(
    context: &Context,
    belief: Belief,
    Intervals { axis, rows, pooled }: &Intervals,
    is_side: bool,
    figure: &mut Figure,
) -> Panel {
    let (level, stride) = (context.scenario.level(), rows.len().div_ceil(MOST_ROWS));
    let (percent, axis) = (write::given_percent(level), if axis.is_empty() { "Value" } else { axis });
    // Before the reveal, it shows the data alone.
    let is_withheld = context.scenario.is_unrevealed();
    let pooled = &pooled.filter(|_| !is_withheld);
    let (has_own, interval) = (rows.iter().any(|it| it.1.estimate.is_some()), format!("{percent} interval"));
    let columns = [
        ("", Role::Ink),
        ("Median", belief.role),
        (&interval, belief.role),
        (if pooled.is_some() { "No pooling" } else { "In the data" }, Role::Likelihood),
    ];
    let (mut table, mut found) = (Table::new(axis, &columns[..3 + usize::from(has_own)]), Vec::new());
    for (quantity, row) in rows.iter().step_by(stride) {
        if is_withheld && row.estimate.is_none() {
            continue;
        }
        let Ok(marginal) = belief.joint.marginal(*quantity) else { continue };
        let (dist, ends) = (
            &marginal.dist,
            row.estimate
                .filter(|_| is_withheld)
                .map_or_else(|| marginal.dist.equal_tailed(level), |it| Interval::new(it, it)),
        );
        figure.record(&row.name, "median", dist.median());
        figure.record_interval(&row.name, ends);
        found.push((row, dist.median(), ends, dist.clone()));
    }
    let is_named = found.len() <= if is_side { 12 } else { MOST_NAMED };
    if !is_named {
        found.sort_by(|a, b| {
            a.0.estimate
                .is_none()
                .cmp(&b.0.estimate.is_none())
                .then(b.0.estimate.unwrap_or(b.1).total_cmp(&a.0.estimate.unwrap_or(a.1)))
        });
    }
    // In the order of the plot, so that rows with no name there can be found.
    for (row, median, ends, dist) in found.iter().filter(|_| !context.analysis.is_rough()) {
        let own = row.estimate.map_or("–".into(), |it| write::resolved_brief(it, dist.spread()));
        table.row(
            &row.name,
            &[dist.shown_centre(*median, 3.0 * dist.spread()), dist.shown_interval(*ends), own]
                [..table.columns.len() - 1],
        );
    }
    let is_news = has_own || found.len() > context.inference.parameters().len();
    figure.tables.extend((is_news && !is_withheld).then_some(table));
    let span = Interval::spanning(
        found.iter().flat_map(|(row, _, ends, _)| [ends.low, ends.high].into_iter().chain(row.estimate)).chain(*pooled),
    );
    let room = match (is_named, is_side) {
        (true, true) => 0.7,
        (true, false) => 0.25,
        _ => 0.04,
    };
    let count = found.len() as f64;
    // Each name has the share of the width that it takes on a phone, where about 52 letters fit across.
    let left = |(row, _, ends, _): &(&ForestRow, f64, Interval, DistRef)| {
        let share = ((row.name.chars().count() + 2) as f64 / 52.0).min(0.4);
        (row.estimate.map_or(ends.low, |it| it.min(ends.low)) - share * span.at(1.04)) / (1.0 - share)
    };
    let low = found.iter().filter(|_| is_named).map(left).fold(span.at(-room), f64::min);
    let x = context.axes.steady("intervals", Interval::new(low, span.at(1.04)));
    let top = if pooled.is_some() { 0.09 * count.max(8.0) } else { 0.3 };
    let mut panel = Panel::new(Axis::new(axis, x), Axis::hidden(Interval::new(-count.max(2.0) + 0.3, top + 0.4)));
    panel.x.domain = rows.iter().map(|it| context.scenario.quantities[it.0].range).reduce(Interval::union).unwrap_or(x);
    panel.least_height = if is_named { 1.25 * count + 4.0 } else { 0.0 };
    let y = |index: usize| -(index as f64);
    let lines: Vec<[Point; 2]> =
        found.iter().enumerate().map(|(index, it)| [(it.2.low, y(index)), (it.2.high, y(index))]).collect();
    let weighed = |mark: Mark| if found.len() > 30 { mark.thin() } else { mark };
    panel.marks.extend(pooled.map(|it| panel.upright(Role::Contrast, it).labelled_on(Side::Right, "Complete pooling")));
    panel.marks.extend(
        (x.contains(0.0) && span.low < 0.0 && pooled.is_none()).then(|| panel.upright(Role::Muted, 0.0).faded(0.3)),
    );
    panel.add(weighed(Mark::new(belief.role, Shape::Segments(lines)).solid().faded(0.6)));
    panel.add(weighed(Mark::new(
        Role::Likelihood,
        Shape::Rings(found.iter().enumerate().filter_map(|(index, it)| Some((it.0.estimate?, y(index)))).collect()),
    )));
    panel.add(weighed(Mark::new(
        belief.role,
        Shape::Dots(found.iter().enumerate().map(|(index, it)| (it.1, y(index))).filter(|_| !is_withheld).collect()),
    )));
    for (index, (row, _, ends, _)) in found
        .iter()
        .enumerate()
        .filter(|it| is_named || (pooled.is_some() && it.1.0.estimate.is_none() && it.0 + 1 == found.len()))
    {
        let end = row.estimate.map_or(ends.low, |it| it.min(ends.low)) - 0.018 * x.width();
        panel.add(match is_named {
            true => {
                let sized =
                    row.size.map_or(row.name.clone(), |it| format!("{} (n = {})", row.name, write::brief(it, 4)));
                Mark::caption(Role::Ink, (end, y(index)), Side::Left, end - x.low, sized).or_just(&row.name)
            }
            false => Mark::text(Role::Ink, (ends.high, y(index)), Side::Right, &row.name),
        });
    }
    let some = if stride > 1 { format!("; one in {stride} shown") } else { String::new() };
    panel.headed(match (pooled, has_own) {
        _ if is_withheld => "Each one’s own data".into(),
        (_, true) if belief.role == Role::Prior => format!("○ data, ● prior median with {percent}"),
        (Some(_), _) => format!("○ no pooling, ● partial pooling: median, {percent}{some}"),
        (None, true) => format!("○ data, ● median with {percent}"),
        _ => format!("Medians with {percent}{some}"),
    })
}
