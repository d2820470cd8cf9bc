//! An estimate dragged across the posterior, and the loss to expect from it.

use crate::figure::{Axis, Effect, Figure, Handle, Mark, Panel, Place, Point, Role, Side, Table};
use crate::infer::{ExpectedLoss, Loss};
use crate::math::{Interval, sorted_distinct};
use crate::scenario::{Scenario, keys};

use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, plot, window};

/// The loss, and a name for the estimate that it should choose.
fn chosen_loss(scenario: &Scenario) -> (Loss, String) {
    match scenario.option(&keys::LOSS) {
        "absolute" => (Loss::Linear(1.0), "the median".into()),
        "lopsided" => {
            let cost = scenario.number(&keys::COST);
            (Loss::Linear(cost), format!("the {}% quantile", write::brief(100.0 * cost / (1.0 + cost), 3)))
        }
        "zero-one" => {
            (Loss::ZeroOne(scenario.number(&keys::TOLERANCE)), "which nears the mode as the tolerance shrinks".into())
        }
        _ => (Loss::Squared, "the mean".into()),
    }
}

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let (posterior, range) = (&inference.posterior.dist, inference.quantity().range);
    let (loss, answer) = chosen_loss(scenario);
    let Some(expected_loss) = ExpectedLoss::new(posterior.clone(), loss) else {
        return Figure::saying(
            "The posterior’s tails may be so heavy that every estimate has an infinite expected loss.",
        );
    };
    let estimate = scenario.number(&keys::ESTIMATE);
    let best = expected_loss.best();
    let fit = window::framed(window::bulk(&**posterior).including(estimate).including(best), range);
    let mut above =
        parameter_panel(context, fit, std::slice::from_ref(posterior)).headed(data_heading(context.analysis));
    let window = above.x.range;
    let points = plot::named_curve(&mut above, posterior, Role::Posterior, "Posterior");
    let hits = if let Loss::ZeroOne(tolerance) = loss { Interval::around(estimate, tolerance) } else { Interval::REAL };
    above.add(plot::area(&above, &points, &|x| posterior.density(x), hits, Role::Posterior));
    let worst = loss.of(window.middle(), window.low).max(loss.of(window.middle(), window.high)).max(1e-300);
    let height = 0.8 * above.y.range.high;
    let shape = plot::trace(&above, &|truth| loss.of(estimate, truth) / worst * height, &[estimate]);
    above.add(Mark::line(Role::Contrast, shape).labelled("Loss"));
    above.add(above.upright(Role::Ink, estimate));

    let knots = sorted_distinct(
        window.grid(context.analysis.resolution().max(24)).chain([best, estimate]).chain(posterior.modes()).collect(),
    );
    let curve: Vec<Point> = knots.into_iter().map(|x| (x, expected_loss.at(x))).collect();
    let (now, least) = (expected_loss.at(estimate), expected_loss.at(best));
    let losses = Interval::spanning(curve.iter().map(|point| point.1));
    let floor = if let Loss::ZeroOne(_) = loss { (least - 0.4 * losses.width()).max(0.0) } else { 0.0 };
    let heights =
        Interval::new(floor, losses.high.min(now.max(7.0 * least)) + 0.15 * (losses.high.min(7.0 * now) - floor));
    let mut below = Panel::new(above.x.clone(), Axis::new("Expected loss", context.axes.steady("risk", heights)))
        .placed(Place::Main(0.95));
    above.x.label.clear();
    let shown = |value: f64| posterior.shown(Some(value));
    let rough = |value: f64| posterior.effective_draws().map(|draws| write::to_error(value, value / draws.sqrt()));
    let loss_text =
        |value: f64| rough(value).unwrap_or_else(|| write::resolved(value, (now - least).max(1e-3 * least)));
    below.add(Mark::line(Role::Second, curve).bold());
    below.add(below.upright(Role::Ink, estimate));
    below.add(Mark::dot(Role::Second, (best, least)).labelled_on(Side::Above, format!("Least at {}", shown(best))));
    below.read("Expected loss", Role::Second, |x| expected_loss.at(x));
    for (panel, y) in [(&mut above, height / 2.0), (&mut below, now)] {
        let key = keys::ESTIMATE.name.into();
        panel.handles.push(Handle { at: (estimate, y), role: Role::Ink, key, effect: Effect::Value });
    }
    above.add(Mark::text(
        Role::Ink,
        (estimate, height / 2.0),
        Side::Right,
        format!(" Estimate {}", write::given(estimate)),
    ));

    let mut table = Table::plain("Estimates under this loss", &["", "Value", "Expected loss"]);
    let usual = [("Mean", posterior.mean()), ("Median", Some(posterior.median())), ("Mode", posterior.highest_mode())];
    for (index, (name, value)) in [("Yours", Some(estimate)), ("Best", Some(best))].into_iter().chain(usual).enumerate()
    {
        table.row(
            name,
            &[
                if index == 0 && posterior.effective_draws().is_some() {
                    write::brief(estimate, 6)
                } else {
                    posterior.shown(value)
                },
                value.map_or("–".into(), |value| {
                    rough(expected_loss.at(value))
                        .unwrap_or_else(|| write::resolved(expected_loss.at(value), least / 100.0))
                }),
            ],
        );
    }
    let sentence = format!(
        "Report {} and expect a loss of {}. The least is {}, at {}, {answer}.",
        write::given(estimate),
        loss_text(now),
        loss_text(least),
        shown(best)
    );
    let mut figure = Figure::saying(sentence).with_panels(vec![above, below]).with_tables(vec![table]);
    for (name, estimate, loss) in [("Your estimate", estimate, now), ("Best estimate", best, least)] {
        figure.record(name, "value", estimate);
        figure.record(name, "expected loss", loss);
    }
    figure.guide.window = Some(window);
    figure
}
