//! The data with the fitted model over them: a band around a curve, or groups shrunk towards their mean.

use crate::dist::{DistRef, Draws};
use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Scale, Shape, Side};
use crate::math::Interval;
use crate::text::write;
use crate::view::{Context, plot};
use std::rc::Rc;

pub fn panel(context: &Context) -> Option<Panel> {
    let (run, model) = (context.inference.run.as_ref()?.borrow(), context.inference.sampled()?);
    let (observed, level) = (model.observed(), context.scenario.level());
    if context.inference.pending {
        return None;
    }
    let seen = Axis::drawable(Interval::spanning(observed.points.iter().map(|point| point.0)));
    let xs: Vec<f64> = if observed.is_curve {
        seen.padded(0.1).grid(48).collect()
    } else {
        observed.points.iter().map(|point| point.0).collect()
    };
    // At each x, the median and the interval.
    let fits = context.memo.keep("fit", format!("{} {level}", run.signature), || {
        let draws =
            || run.draws.chunks(run.width()).step_by((run.draws.len() / run.width() * xs.len() / 32_000).max(1));
        let fit = |&x: &f64| {
            let dist: DistRef = Rc::new(Draws::new(
                draws().map(|draw| model.expected(draw, x)).collect(),
                Interval::REAL,
                false,
                0,
                1.0,
            ));
            (x, dist.median(), dist.equal_tailed(level))
        };
        xs.iter().map(fit).collect::<Vec<_>>()
    });
    let heights = Interval::spanning(
        fits.iter().flat_map(|fit| [fit.2.low, fit.2.high]).chain(observed.points.iter().map(|point| point.1)),
    );
    let x = if observed.is_curve {
        Axis::new(observed.axes[0], seen.padded(0.1))
    } else {
        Axis::new(observed.axes[0], Interval::new(0.3, seen.high + 0.7)).scaled(Scale::Whole)
    };
    let mut panel = Panel::new(x, Axis::new(observed.axes[1], heights.padded(0.07))).placed(Place::Aside);
    let medians: Vec<Point> = fits.iter().map(|fit| (fit.0, fit.1)).collect();
    let data =
        Mark::new(Role::Likelihood, Shape::Rings(observed.points.iter().map(|point| (point.0, point.1)).collect()))
            .bold();
    if observed.is_curve {
        panel.add(plot::band(Role::Posterior, &fits.iter().map(|fit| (fit.0, fit.2)).collect::<Vec<_>>()));
        let half = medians.windows(2).find(|pair| (pair[0].1 < 0.5) != (pair[1].1 < 0.5));
        let half = half
            .map(|pair| Interval::new(pair[0].0, pair[1].0).at(Interval::new(pair[0].1, pair[1].1).fraction_of(0.5)));
        panel.marks.extend([data.labelled("Data"), Mark::line(Role::Posterior, medians).bold()]);
        panel.marks.extend(
            half.map(|x| {
                Mark::dot(Role::Ink, (x, 0.5)).labelled_on(Side::Right, model.quantities()[2].1.symbol.clone())
            }),
        );
    } else {
        let pulls = observed.points.iter().zip(&medians).map(|(point, &median)| [(point.0, point.1), median]);
        panel.add(Mark::new(Role::Likelihood, Shape::Segments(pulls.collect())).thin());
        let intervals = fits.iter().map(|fit| [(fit.0, fit.2.low), (fit.0, fit.2.high)]);
        panel.add(Mark::new(Role::Posterior, Shape::Segments(intervals.collect())).faded(0.6));
        panel.marks.extend([data, Mark::new(Role::Posterior, Shape::Dots(medians))]);
    }
    let level = write::given_percent(level);
    Some(panel.headed(if observed.is_curve {
        format!("The fit, with its {level} band")
    } else {
        format!("Shrinkage: ○ alone, ● pooled, {level}")
    }))
}
