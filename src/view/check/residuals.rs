//! Each row's error, against its fitted value and against each predictor.

use super::{Checked, mean_over, runs};
use crate::figure::{Axis, Callout, Figure, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::infer::Fitted;
use crate::key::Column;
use crate::math::{GOLDEN_FRACTION, Interval};
use crate::model::Observations;
use crate::scenario::keys;
use crate::view::plot;

const MOST_DOTS: usize = 600;
/// More labels than this have no room on an axis.
const MOST_NAMED: usize = 6;

struct Residuals<'a> {
    errors: Vec<f64>,
    fitted: &'a Fitted,
    kind: Observations,
}

impl Residuals<'_> {
    fn label(&self) -> &'static str {
        match self.kind {
            Observations::Measurements => "Residual",
            Observations::Counts => "Residual, in sds",
            Observations::YesOrNo => "Mean residual",
        }
    }

    /// Rows that are alike along a column. Each label has its own.
    fn runs(&self, along: &Column) -> Vec<Vec<usize>> {
        let rows = self.errors.len();
        runs(&along.values, if along.labels.is_empty() { (rows / 8).clamp(2, 12) } else { rows })
    }

    /// A single yes or no is always far from its chance, so runs of them are averaged (Gelman and Hill, 2007, §5.6).
    fn binned(&self, along: &Column) -> Vec<Mark> {
        let runs = self.runs(along);
        let point = |rows: &Vec<usize>| (mean_over(&along.values, rows), mean_over(&self.errors, rows));
        let by_chance = |rows: &Vec<usize>| {
            let standard_error = (mean_over(&self.fitted.variances, rows) / rows.len() as f64).sqrt();
            (mean_over(&along.values, rows), Interval::around(0.0, 2.0 * standard_error))
        };
        let band = plot::band(Role::Predictive, &runs.iter().map(by_chance).collect::<Vec<_>>());
        vec![band, Mark::new(Role::Likelihood, Shape::Dots(runs.iter().map(point).collect()))]
    }

    fn one_by_one(&self, along: &Column) -> Vec<Mark> {
        let rows = self.errors.len();
        let jitter = if along.labels.is_empty() { 0.0 } else { 0.4 };
        let point = |row: usize| {
            (along.values[row] + jitter * ((GOLDEN_FRACTION * row as f64).fract() - 0.5), self.errors[row])
        };
        // The extremes are what a reader looks for, so they are never thinned away.
        let span = Interval::spanning(self.errors.iter().copied());
        let is_drawn =
            |&row: &usize| row % rows.div_ceil(MOST_DOTS) == 0 || [span.low, span.high].contains(&self.errors[row]);
        let dots = Mark::new(Role::Likelihood, Shape::Dots((0..rows).filter(is_drawn).map(point).collect()));
        let mut marks = vec![if rows > 100 { dots.thin().faded(0.55) } else { dots }];
        let trend = |rows: &Vec<usize>| (mean_over(&along.values, rows), mean_over(&self.errors, rows));
        let trend: Vec<Point> = self.runs(along).iter().map(trend).collect();
        if along.labels.is_empty() && trend.len() > 2 {
            marks.push(Mark::line(Role::Ink, trend).solid().exported_as("Mean residual"));
        }
        marks
    }

    fn panel(&self, along: &Column) -> Panel {
        let marks = if self.kind == Observations::YesOrNo { self.binned(along) } else { self.one_by_one(along) };
        let points = || marks.iter().flat_map(Mark::points);
        let across = Axis::drawable(Interval::spanning(points().map(|&(x, _)| x))).padded(0.07);
        let up = Axis::drawable(Interval::spanning(points().map(|&(_, y)| y)).including(0.0)).padded(0.1);
        let mut x = Axis::new(&along.name, across);
        if !along.labels.is_empty() {
            // Labels stand in for ticks, so the domain holds no whole number.
            let range = Interval::new(-0.6, along.labels.len() as f64 - 0.4);
            x = Axis { range, scale: Scale::Whole, domain: Interval::around(0.5, 0.0), ..x };
            if along.labels.len() <= MOST_NAMED {
                let callout =
                    |(at, text): (u8, &String)| Callout { at: at.into(), text: text.clone(), role: Role::Muted };
                x.callouts = (0..).zip(along.labels.iter()).map(callout).collect();
            }
        }
        let mut panel = Panel::new(x, Axis::new(self.label(), up));
        panel.add(panel.level(Role::Muted, 0.0));
        panel.marks.extend(marks);
        panel
    }
}

pub(super) fn figure(checked: Checked, fitted: &Fitted) -> Figure {
    let is_of_prior = checked.context.scenario.is(&keys::OF, "prior");
    let kind = match checked.context.scenario.kind_of_observations() {
        // A wide prior's sd would flatten every residual to 0.
        Observations::Counts if is_of_prior => Observations::Measurements,
        kind => kind,
    };
    let error = |(row, value): (usize, &f64)| {
        let scale = if kind == Observations::Counts { fitted.variances[row].sqrt() } else { 1.0 };
        (value - fitted.centres[row]) / scale
    };
    let residuals = Residuals { errors: checked.data.iter().enumerate().map(error).collect(), fitted, kind };
    let first = if fitted.varies() {
        Column::of_numbers("Fitted value", fitted.centres.iter().copied())
    } else {
        Column::of_numbers("Row", (1..=checked.data.len()).map(|row| row as f64))
    };
    let mut panels: Vec<Panel> =
        [&first].into_iter().chain(&checked.check.predictors).map(|along| residuals.panel(along)).collect();
    if panels.len() > 1 {
        panels = panels.into_iter().map(|panel| panel.placed(Place::Tile)).collect();
    }
    let sentence = match kind {
        _ if is_of_prior => {
            "Each dot is how far the data lie from what the prior expects. Nothing is fitted yet, so a pattern is no fault."
        }
        Observations::YesOrNo => {
            "Each dot is the mean miss of some rows that are alike. By chance, 19 in 20 stay in the band."
        }
        _ => "Each dot is how far a row lies from what the model expects. A good fit leaves no bend and no funnel.",
    };
    Figure::saying(sentence).with_panels(panels)
}
