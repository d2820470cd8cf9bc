//! A forest: an interval for each of several quantities, beside what their data alone would say.

use super::Belief;
use crate::dist::DistRef;
use crate::figure::{Axis, Figure, Mark, Panel, Role, Shape, Side, Table};
use crate::math::Interval;
use crate::model::{ForestRow, Intervals};
use crate::text::write;
use crate::view::Context;

const MOST_NAMED: usize = 22;
const MOST_NAMED_AT_THE_SIDE: usize = 12;
const MOST_ROWS: usize = 200;
/// With more rows than this, the marks are thin.
const MOST_THICK: usize = 30;
/// About this many fit across a phone.
const LETTERS_ACROSS: f64 = 52.0;

/// One line of the forest.
struct Entry<'a> {
    row: &'a ForestRow,
    dist: DistRef,
    median: f64,
    interval: Interval,
}

impl Entry<'_> {
    /// The left end of all that is drawn for it.
    fn left(&self) -> f64 {
        self.row.estimate.map_or(self.interval.low, |estimate| estimate.min(self.interval.low))
    }

    /// Where an axis that ends at `right` must start, for the name to have the share of the width that it takes on a
    /// phone.
    fn start_of_name(&self, right: f64) -> f64 {
        let share = ((self.row.name.chars().count() + 2) as f64 / LETTERS_ACROSS).min(0.4);
        (self.left() - share * right) / (1.0 - share)
    }
}

struct Forest<'a> {
    /// From the top down.
    entries: Vec<Entry<'a>>,
    role: Role,
    pooled: Option<f64>,
    /// Whether any row has an estimate from its own data alone.
    has_own: bool,
    /// Whether there is room for every name.
    is_named: bool,
    /// Before the reveal, it shows the data alone.
    is_withheld: bool,
}

fn height(index: usize) -> f64 {
    -(index as f64)
}

/// It also gives `figure` their table.
pub(super) fn panel(
    context: &Context,
    belief: Belief,
    Intervals { axis, rows, pooled }: &Intervals,
    is_side: bool,
    figure: &mut Figure,
) -> Panel {
    let label = if axis.is_empty() { "Value" } else { axis };
    let percent = write::given_percent(context.scenario.level());
    let is_withheld = context.scenario.is_unrevealed();
    let stride = rows.len().div_ceil(MOST_ROWS);
    let mut entries: Vec<Entry> =
        rows.iter().step_by(stride).filter_map(|(quantity, row)| entry(context, belief, *quantity, row)).collect();
    for entry in &entries {
        figure.record(&entry.row.name, "median", entry.median);
        figure.record_interval(&entry.row.name, entry.interval);
    }
    let is_named = entries.len() <= if is_side { MOST_NAMED_AT_THE_SIDE } else { MOST_NAMED };
    if !is_named {
        sort(&mut entries);
    }
    let forest = Forest {
        entries,
        role: belief.role,
        pooled: if is_withheld { None } else { *pooled },
        has_own: rows.iter().any(|(_, row)| row.estimate.is_some()),
        is_named,
        is_withheld,
    };
    let is_news = forest.has_own || forest.entries.len() > context.inference.parameters().len();
    if is_news && !is_withheld {
        figure.tables.push(forest.table(context, label, &percent));
    }

    let span = forest.span();
    let room = match (is_named, is_side) {
        (true, true) => 0.7,
        (true, false) => 0.25,
        (false, _) => 0.04,
    };
    let right = span.at(1.04);
    let mut left = span.at(-room);
    if is_named {
        left = forest.entries.iter().map(|entry| entry.start_of_name(right)).fold(left, f64::min);
    }
    let window = context.axes.steady("intervals", Interval::new(left, right));
    let count = forest.entries.len() as f64;
    let top = if forest.pooled.is_some() { 0.09 * count.max(8.0) } else { 0.3 };
    let mut panel = Panel::new(Axis::new(label, window), Axis::hidden(Interval::new(-count.max(2.0) + 0.3, top + 0.4)));
    let ranges = rows.iter().map(|&(quantity, _)| context.scenario.quantities[quantity].range);
    panel.x.domain = ranges.reduce(Interval::union).unwrap_or(window);
    panel.least_height = if is_named { 1.25 * count + 4.0 } else { 0.0 };
    if let Some(pooled) = forest.pooled {
        panel.add(panel.upright(Role::Contrast, pooled).labelled_on(Side::Right, "Complete pooling"));
    } else if window.contains(0.0) && span.low < 0.0 {
        panel.add(panel.upright(Role::Muted, 0.0).faded(0.3));
    }
    forest.add_marks(&mut panel);
    forest.add_names(&mut panel, window);
    panel.headed(forest.heading(&percent, stride))
}

/// Before the reveal, the interval is only the row's own estimate, and a row without one is left out.
fn entry<'a>(context: &Context, belief: Belief, quantity: usize, row: &'a ForestRow) -> Option<Entry<'a>> {
    let only_value = if context.scenario.is_unrevealed() { Some(row.estimate?) } else { None };
    let dist = belief.joint.marginal(quantity).ok()?.dist;
    let interval = match only_value {
        Some(value) => Interval::new(value, value),
        None => dist.equal_tailed(context.scenario.level()),
    };
    Some(Entry { row, median: dist.median(), interval, dist })
}

/// The largest first, and those with no data of their own last.
fn sort(entries: &mut [Entry]) {
    let lacks_data = |entry: &Entry| entry.row.estimate.is_none();
    let value = |entry: &Entry| entry.row.estimate.unwrap_or(entry.median);
    entries.sort_by(|a, b| lacks_data(a).cmp(&lacks_data(b)).then(value(b).total_cmp(&value(a))));
}

impl Forest<'_> {
    fn span(&self) -> Interval {
        let values = |entry: &Entry| [entry.interval.low, entry.interval.high].into_iter().chain(entry.row.estimate);
        Interval::spanning(self.entries.iter().flat_map(values).chain(self.pooled))
    }

    /// In the order of the plot, so that rows with no name there can be found.
    fn table(&self, context: &Context, caption: &str, percent: &str) -> Table {
        let interval = format!("{percent} interval");
        let mut columns = vec![("", Role::Ink), ("Median", self.role), (&interval, self.role)];
        if self.has_own {
            columns.push((if self.pooled.is_some() { "No pooling" } else { "In the data" }, Role::Likelihood));
        }
        let mut table = Table::new(caption, &columns);
        if context.analysis.is_rough() {
            return table;
        }
        for Entry { row, dist, median, interval } in &self.entries {
            let mut cells = vec![dist.shown_centre(*median, 3.0 * dist.spread()), dist.shown_interval(*interval)];
            if self.has_own {
                cells.push(row.estimate.map_or("–".into(), |estimate| write::resolved_brief(estimate, dist.spread())));
            }
            table.row(&row.name, &cells);
        }
        table
    }

    fn add_marks(&self, panel: &mut Panel) {
        let mut intervals = Vec::new();
        let mut estimates = Vec::new();
        let mut medians = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let y = height(index);
            intervals.push([(entry.interval.low, y), (entry.interval.high, y)]);
            if let Some(estimate) = entry.row.estimate {
                estimates.push((estimate, y));
            }
            if !self.is_withheld {
                medians.push((entry.median, y));
            }
        }
        let is_pooled = self.pooled.is_some() && self.role == Role::Posterior;
        if is_pooled {
            self.add_arrows(panel);
        }
        for mark in [
            Mark::new(self.role, Shape::Segments(intervals)).solid().faded(if is_pooled { 0.3 } else { 0.6 }),
            Mark::new(Role::Likelihood, Shape::Rings(estimates)),
            Mark::new(self.role, Shape::Dots(medians)),
        ] {
            panel.add(if self.entries.len() > MOST_THICK { mark.thin() } else { mark });
        }
    }

    /// From each row's own estimate to where pooling takes it.
    fn add_arrows(&self, panel: &mut Panel) {
        for (index, entry) in self.entries.iter().enumerate() {
            let Some(estimate) = entry.row.estimate else { continue };
            let arrow = Mark::new(Role::Ink, Shape::Arrow([estimate, entry.median].map(|x| (x, height(index)))));
            panel.add(if self.entries.len() > MOST_THICK { arrow.thin().faded(0.7) } else { arrow });
        }
    }

    /// Where there is no room for all, only a last row that is pooled with no data of its own is named.
    fn add_names(&self, panel: &mut Panel, window: Interval) {
        for (index, entry) in self.entries.iter().enumerate() {
            let ForestRow { name, estimate, size } = entry.row;
            let y = height(index);
            if self.is_named {
                let end = entry.left() - 0.018 * window.width();
                let sized = size.map_or(name.clone(), |size| format!("{name} (n = {})", write::brief(size, 4)));
                panel.add(Mark::caption(Role::Ink, (end, y), Side::Left, end - window.low, sized).or_just(name));
            } else if self.pooled.is_some() && estimate.is_none() && index + 1 == self.entries.len() {
                panel.add(Mark::text(Role::Ink, (entry.interval.high, y), Side::Right, name));
            }
        }
    }

    fn heading(&self, percent: &str, stride: usize) -> String {
        let thinning = if stride > 1 { format!("; one in {stride} shown") } else { String::new() };
        if self.is_withheld {
            "Each one’s own data".into()
        } else if self.has_own && self.role == Role::Prior {
            format!("○ data, ● prior median with {percent}")
        } else if self.pooled.is_some() {
            format!("○ no pooling → ● partial pooling, with {percent}{thinning}")
        } else if self.has_own {
            format!("○ data, ● median with {percent}")
        } else {
            format!("Medians with {percent}{thinning}")
        }
    }
}
