//! The data with the fitted model over them: a band around a curve, or estimates drawn towards their mean.

use crate::figure::{Axis, Callout, Mark, Panel, Place, Point, Role, Scale, Shape, Side, Table};
use crate::math::Interval;
use crate::model::ForestRow;
use crate::text::write;
use crate::view::{Context, plot};

/// Names stand under their places if the longest, once for each row, takes no more letters than this.
const MOST_LETTERS_ACROSS: usize = 24;

/// The posterior at one x.
struct Fit {
    x: f64,
    median: f64,
    interval: Interval,
}

fn medians(fits: &[Fit]) -> Vec<Point> {
    fits.iter().map(|fit| (fit.x, fit.median)).collect()
}

fn panel(x: Axis, y_label: &str, data: &[Point], fits: &[Fit]) -> Panel {
    let ends = fits.iter().flat_map(|fit| [fit.interval.low, fit.interval.high]);
    let heights = Interval::spanning(ends.chain(data.iter().map(|&(_, y)| y)));
    Panel::new(x, Axis::new(y_label, heights.padded(0.07))).placed(Place::Aside)
}

/// Where the median first passes `height`, by linear interpolation.
fn first_crossing(fits: &[Fit], height: f64) -> Option<f64> {
    let pair = fits.windows(2).find(|pair| (pair[0].median < height) != (pair[1].median < height))?;
    let fraction = Interval::new(pair[0].median, pair[1].median).fraction_of(height);
    Some(Interval::new(pair[0].x, pair[1].x).at(fraction))
}

/// `crossing` is a height to mark on the curve, with its name.
pub fn curve(
    context: &Context,
    [x_label, y_label]: &[String; 2],
    data: Vec<Point>,
    crossing: Option<(f64, String)>,
) -> Option<Panel> {
    let level = context.scenario.level();
    let seen = Interval::spanning(data.iter().map(|&(x, _)| x));
    let xs = Axis::drawable(if seen.width() > 0.0 { seen } else { Interval::around(data.first()?.0, 1.0) }).padded(0.1);
    let places: Vec<f64> = xs.grid(if context.analysis.is_rough() { 16 } else { 48 }).collect();
    let bands = context.inference.joint.fitted(&places, level)?;
    let fits: Vec<Fit> = places
        .into_iter()
        .zip(bands)
        .map(|(x, band)| Fit { x, median: band.median, interval: band.interval })
        .collect();
    let intervals: Vec<(f64, Interval)> = fits.iter().map(|fit| (fit.x, fit.interval)).collect();
    let mut panel = panel(Axis::new(x_label, xs), y_label, &data, &fits);
    panel.add(plot::band(Role::Posterior, &intervals));
    panel.add(Mark::new(Role::Likelihood, Shape::Rings(data)).bold().labelled("Data"));
    panel.add(Mark::line(Role::Posterior, medians(&fits)).bold());
    if let Some((height, name)) = crossing
        && let Some(x) = first_crossing(&fits, height)
    {
        panel.add(Mark::dot(Role::Ink, (x, height)).labelled_on(Side::Right, name));
    }
    Some(panel.headed(format!("The fit, with its {} band", write::given_percent(level))))
}

pub fn forest(context: &Context, [x_label, y_label]: &[String; 2], rows: &[ForestRow]) -> Option<(Panel, Table)> {
    let level = context.scenario.level();
    let bands = context.inference.joint.forest(level)?.into_iter().zip(1..);
    let fits: Vec<Fit> =
        bands.map(|(band, place)| Fit { x: f64::from(place), median: band.median, interval: band.interval }).collect();
    // From each row's own estimate to its pooled one.
    let pulls: Vec<[Point; 2]> =
        rows.iter().zip(&fits).filter_map(|(row, fit)| Some([(fit.x, row.estimate?), (fit.x, fit.median)])).collect();
    let data: Vec<Point> = pulls.iter().map(|&[alone, _]| alone).collect();
    let x = Axis::new(x_label, Interval::new(0.3, rows.len() as f64 + 0.7)).scaled(Scale::Whole);
    let mut panel = panel(x, y_label, &data, &fits);
    // Short names fit under their places. The table has them all.
    let longest_name = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    if longest_name * rows.len() <= MOST_LETTERS_ACROSS {
        let callout = |(row, fit): (&ForestRow, &Fit)| Callout { at: fit.x, text: row.name.clone(), role: Role::Muted };
        panel.x.callouts = rows.iter().zip(&fits).map(callout).collect();
    }
    let intervals = fits.iter().map(|fit| [(fit.x, fit.interval.low), (fit.x, fit.interval.high)]);
    panel.add(Mark::new(Role::Likelihood, Shape::Segments(pulls)).thin());
    panel.add(Mark::new(Role::Posterior, Shape::Segments(intervals.collect())).faded(0.6));
    panel.add(Mark::new(Role::Likelihood, Shape::Rings(data)).bold());
    panel.add(Mark::new(Role::Posterior, Shape::Dots(medians(&fits))));

    let percent = write::given_percent(level);
    let table = forest_table(&format!("{y_label} by {}", x_label.to_lowercase()), &percent, rows, &fits);
    Some((panel.headed(format!("Shrinkage: ○ alone, ● pooled, {percent}")), table))
}

fn forest_table(caption: &str, percent: &str, rows: &[ForestRow], fits: &[Fit]) -> Table {
    let interval = format!("{percent} interval");
    let columns =
        [("", Role::Ink), ("Alone", Role::Likelihood), ("Pooled", Role::Posterior), (&interval, Role::Posterior)];
    let mut table = Table::new(caption, &columns);
    for (index, (row, &Fit { median, interval, .. })) in rows.iter().zip(fits).enumerate() {
        let shown = |value: f64| write::to_error(value, interval.width() / 50.0);
        let number = (index + 1).to_string();
        let name = if row.name == number { number } else { format!("{number}. {}", row.name) };
        let alone = row.estimate.map_or("–".into(), |estimate| write::brief(estimate, 6));
        table.row(&name, &[alone, shown(median), format!("[{}, {}]", shown(interval.low), shown(interval.high))]);
    }
    table
}
