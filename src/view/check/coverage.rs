//! Each row beside its own 50% and 95% intervals, and the share of the rows that lie inside them.

use super::Checked;
use crate::figure::{Axis, Figure, Mark, Panel, Role, Scale, Shape, Side, Table};
use crate::math::{Interval, mean};
use crate::text::write;

const LEVELS: [f64; 2] = [0.5, 0.95];
const MOST_DRAWN: usize = 120;

/// At each of the `LEVELS`.
type Intervals = [Interval; 2];

fn panel(checked: Checked, intervals: &[Intervals]) -> Panel {
    let data = checked.data;
    let mut rows: Vec<usize> = (0..data.len()).collect();
    let mut label = "Row".to_owned();
    if let Some(fitted) = checked.check.fitted.as_ref().filter(|fitted| fitted.varies()) {
        rows.sort_by(|&a, &b| fitted.centres[a].total_cmp(&fitted.centres[b]));
        label = "Rows, in the order of their fitted values".into();
    }
    let stride = rows.len().div_ceil(MOST_DRAWN);
    if stride > 1 {
        label += &format!(" (one in {stride} shown)");
    }
    let drawn: Vec<(f64, usize)> = (1..).map(f64::from).zip(rows).step_by(stride).collect();
    let ends = drawn.iter().flat_map(|&(_, row)| [data[row], intervals[row][1].low, intervals[row][1].high]);
    let heights = Axis::drawable(Interval::spanning(ends));
    let y = Axis::new(checked.outcome(), Interval::new(heights.at(-0.05), heights.at(1.15)));
    let x = Axis::new(label, Interval::new(1.0, data.len() as f64).padded(0.04)).scaled(Scale::Whole);
    let mut panel = Panel::new(x, y);
    let [inner, outer] = [0, 1].map(|level| {
        let segment = |&(x, row): &(f64, usize)| [(x, intervals[row][level].low), (x, intervals[row][level].high)];
        Mark::new(Role::Predictive, Shape::Segments(drawn.iter().map(segment).collect())).solid()
    });
    panel.add(outer.thin().faded(0.5).exported_as("95% interval"));
    panel.add(inner.bold().faded(0.7).exported_as("50% interval"));
    for (role, is_inside) in [(Role::Likelihood, true), (Role::Fault, false)] {
        let own = drawn.iter().filter(|&&(_, row)| intervals[row][1].contains(data[row]) == is_inside);
        let dots = Mark::new(role, Shape::Dots(own.map(|&(x, row)| (x, data[row])).collect()));
        panel.add(dots.exported_as(if is_inside { "Data inside" } else { "Data outside" }));
    }
    let corner = (panel.x.range.low, panel.y.range.at(0.96));
    panel.add(Mark::text(Role::Predictive, corner, Side::Right, "Thick 50%, thin 95%"));
    panel
}

pub(super) fn figure(checked: Checked) -> Figure {
    let rows = checked.data.len();
    let of_row = |row: usize| {
        let spread = checked.spread_of(|set| set[row]);
        LEVELS.map(|level| spread.middle(level))
    };
    let intervals: Vec<Intervals> = (0..rows).map(of_row).collect();
    let share_inside = |set: &[f64], level: usize| {
        (0..rows).filter(|&row| intervals[row][level].contains(set[row])).count() as f64 / rows as f64
    };
    let own = [0, 1].map(|level| share_inside(checked.data, level));
    let expected =
        [0, 1].map(|level| mean(&checked.sets().iter().map(|set| share_inside(set, level)).collect::<Vec<_>>()));
    let percent = |share: f64| write::given_percent(write::round_to(share, 0.01));
    let [inner, outer] = own.map(percent);
    let mut sentence =
        format!("Of the {rows} rows, {inner} lie inside their 50% intervals and {outer} inside their 95% intervals.");
    if checked.check.is_counts {
        let [inner, outer] = expected.map(percent);
        sentence += &format!(" With whole numbers, a right model would have {inner} and {outer}.");
    }
    let mut figure = Figure::saying(sentence).with_panels(vec![panel(checked, &intervals)]);
    let mut table = Table::plain("Rows inside their intervals", &["", "In the data", "In replicates"]);
    for (index, level) in LEVELS.into_iter().enumerate() {
        let name = format!("{} interval", write::given_percent(level));
        table.row(&name, &[own[index], expected[index]].map(percent));
        figure.record(&name, "share of rows inside", own[index]);
    }
    figure.with_tables(vec![table])
}
