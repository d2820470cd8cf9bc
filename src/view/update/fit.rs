//! The data with the fitted model over them: a band around a curve, or estimates drawn towards their mean.

use crate::figure::{Axis, Callout, Mark, Panel, Place, Point, Role, Scale, Shape, Side, Table};
use crate::math::Interval;
use crate::model::ForestRow;
use crate::text::write;
use crate::view::{Context, plot};

/// At an x: the posterior median and interval.
type Fit = (f64, f64, Interval);

fn panel(x: Axis, y: &str, data: &[Point], fits: &[Fit]) -> Panel {
    let ends = fits.iter().flat_map(|fit| [fit.2.low, fit.2.high]);
    let heights = Interval::spanning(ends.chain(data.iter().map(|point| point.1)));
    Panel::new(x, Axis::new(y, heights.padded(0.07))).placed(Place::Aside)
}

pub fn curve(
    context: &Context,
    axes: &[String; 2],
    data: Vec<Point>,
    crossing: Option<(f64, String)>,
) -> Option<Panel> {
    let (level, seen) = (context.scenario.level(), Interval::spanning(data.iter().map(|point| point.0)));
    let xs = Axis::drawable(if seen.width() > 0.0 { seen } else { Interval::around(data.first()?.0, 1.0) }).padded(0.1);
    let places: Vec<f64> = xs.grid(if context.analysis.is_rough() { 16 } else { 48 }).collect();
    let bands = context.inference.joint.fitted(&places, level)?;
    let fits: Vec<Fit> = places.into_iter().zip(bands).map(|(x, band)| (x, band.median, band.interval)).collect();
    let mut panel = panel(Axis::new(&axes[0], xs), &axes[1], &data, &fits);
    let medians: Vec<Point> = fits.iter().map(|fit| (fit.0, fit.1)).collect();
    let landmark = crossing.and_then(|(height, name)| {
        let pair = medians.windows(2).find(|pair| (pair[0].1 < height) != (pair[1].1 < height))?;
        let x = Interval::new(pair[0].0, pair[1].0).at(Interval::new(pair[0].1, pair[1].1).fraction_of(height));
        Some(Mark::dot(Role::Ink, (x, height)).labelled_on(Side::Right, name))
    });
    panel.add(plot::band(Role::Posterior, &fits.iter().map(|fit| (fit.0, fit.2)).collect::<Vec<_>>()));
    panel.add(Mark::new(Role::Likelihood, Shape::Rings(data)).bold().labelled("Data"));
    panel.add(Mark::line(Role::Posterior, medians).bold());
    panel.marks.extend(landmark);
    Some(panel.headed(format!("The fit, with its {} band", write::given_percent(level))))
}

pub fn forest(context: &Context, axes: &[String; 2], rows: &[ForestRow]) -> Option<(Panel, Table)> {
    let level = context.scenario.level();
    let bands = context.inference.joint.forest(level)?.into_iter().zip(1..);
    let fits: Vec<Fit> = bands.map(|(band, place)| (f64::from(place), band.median, band.interval)).collect();
    let pulls: Vec<[Point; 2]> =
        rows.iter().zip(&fits).filter_map(|(row, fit)| Some([(fit.0, row.estimate?), (fit.0, fit.1)])).collect();
    let data: Vec<Point> = pulls.iter().map(|pull| pull[0]).collect();
    let x = Axis::new(&axes[0], Interval::new(0.3, rows.len() as f64 + 0.7)).scaled(Scale::Whole);
    let mut panel = panel(x, &axes[1], &data, &fits);
    // Short names fit under their places. The table has them all.
    if rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0) * rows.len() <= 24 {
        let callout = |(row, fit): (&ForestRow, &Fit)| Callout { at: fit.0, text: row.name.clone(), role: Role::Muted };
        panel.x.callouts = rows.iter().zip(&fits).map(callout).collect();
    }
    let intervals = fits.iter().map(|fit| [(fit.0, fit.2.low), (fit.0, fit.2.high)]);
    panel.add(Mark::new(Role::Likelihood, Shape::Segments(pulls)).thin());
    panel.add(Mark::new(Role::Posterior, Shape::Segments(intervals.collect())).faded(0.6));
    panel.add(Mark::new(Role::Likelihood, Shape::Rings(data)).bold());
    panel.add(Mark::new(Role::Posterior, Shape::Dots(fits.iter().map(|fit| (fit.0, fit.1)).collect())));

    let level = write::given_percent(level);
    let interval = format!("{level} interval");
    let columns =
        [("", Role::Ink), ("Alone", Role::Likelihood), ("Pooled", Role::Posterior), (&interval, Role::Posterior)];
    let mut table = Table::new(&format!("{} by {}", axes[1], axes[0].to_lowercase()), &columns);
    for (index, (row, &(_, median, interval))) in rows.iter().zip(&fits).enumerate() {
        let shown = |value: f64| write::to_error(value, interval.width() / 50.0);
        let name =
            if row.name == (index + 1).to_string() { row.name.clone() } else { format!("{}. {}", index + 1, row.name) };
        let alone = row.estimate.map_or("–".into(), |estimate| write::brief(estimate, 6));
        table.row(&name, &[alone, shown(median), format!("[{}, {}]", shown(interval.low), shown(interval.high))]);
    }
    Some((panel.headed(format!("Shrinkage: ○ alone, ● pooled, {level}")), table))
}
