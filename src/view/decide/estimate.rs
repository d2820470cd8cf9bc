//! An estimate dragged across the posterior, and the loss to expect from it.

use crate::figure::{Axis, Control, Figure, Handle, Mark, Panel, Place, Point, Role, Side, Table};
use crate::infer::{ExpectedLoss, Loss};
use crate::math::{Interval, sorted_distinct};
use crate::scenario::keys;
use crate::text::rule::Rule;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, inputs, plot, window};
use std::rc::Rc;

/// The loss, the control for its setting, and a name for the estimate that it should choose.
fn chosen_loss(context: &Context) -> (Loss, Option<Control>, String) {
    let (scenario, spread) = (context.scenario, context.inference.posterior.dist.spread());
    match scenario.text_of(&keys::LOSS).as_str() {
        "absolute" => (Loss::Linear(1.0), None, "the median".into()),
        "lopsided" => {
            let cost = scenario.number(&keys::COST);
            let name = format!("the {}% quantile", write::brief(100.0 * cost / (1.0 + cost), 3));
            (Loss::Linear(cost), Some(Control::of(&keys::COST, scenario)), name)
        }
        "zero-one" => {
            let usual = Rule::SCALE.allowed.clamp(write::round_significant(spread / 4.0, 1));
            let tolerance = scenario.optional(&keys::TOLERANCE).unwrap_or(usual);
            let control =
                Control::number_key(&keys::TOLERANCE, tolerance, Some(Interval::new(usual / 20.0, usual * 10.0)));
            (Loss::ZeroOne(tolerance), Some(control), "which nears the mode as the tolerance shrinks".into())
        }
        _ => (Loss::Squared, None, "the mean".into()),
    }
}

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let (posterior, range) = (&inference.posterior.dist, inference.model.parameter().range);
    let (loss, setting, answer) = chosen_loss(context);
    let mut controls: Vec<Control> = [Control::of(&keys::LOSS, scenario)].into_iter().chain(setting).collect();
    let Some(risk) = ExpectedLoss::new(posterior.clone(), loss).map(Rc::new) else {
        return Figure::saying("The posterior’s tails are so heavy that every estimate has an infinite expected loss.")
            .with_controls(controls);
    };
    let estimate = scenario.optional(&keys::ESTIMATE).unwrap_or_else(|| inputs::round_value(&**posterior, 0.9));
    let best = risk.best();
    let fit = window::framed(window::bulk(&**posterior).including(estimate).including(best), range);
    let mut above = parameter_panel(context, fit, std::slice::from_ref(posterior)).headed(data_heading(inference));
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
        window.grid(context.resolution().max(24)).chain([best, estimate]).chain(posterior.modes()).collect(),
    );
    let curve: Vec<Point> = knots.into_iter().map(|x| (x, risk.at(x))).collect();
    let (now, least) = (risk.at(estimate), risk.at(best));
    let risks = Interval::spanning(curve.iter().map(|point| point.1));
    let floor = if let Loss::ZeroOne(_) = loss { (least - 0.4 * risks.width()).max(0.0) } else { 0.0 };
    let heights =
        Interval::new(floor, risks.high.min(now.max(7.0 * least)) + 0.15 * (risks.high.min(7.0 * now) - floor));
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
    let readable = risk.clone();
    below.read("Expected loss", Role::Second, move |x| readable.at(x));
    for (panel, y) in [(&mut above, height / 2.0), (&mut below, now)] {
        let moved =
            move |(x, _): Point| vec![keys::ESTIMATE.set(write::round_to(window.clamp(x), window.width() / 200.0))];
        panel.handles.push(Handle { at: (estimate, y), role: Role::Ink, moved: Box::new(moved) });
    }
    above.add(Mark::text(
        Role::Ink,
        (estimate, height / 2.0),
        Side::Right,
        format!(" Estimate {}", write::given(estimate)),
    ));
    controls.push(inputs::place(&keys::ESTIMATE, estimate, window));

    let mut table = Table::plain("Estimates under this loss", &["", "Value", "Expected loss"]);
    let usual = [("Mean", posterior.mean()), ("Median", Some(posterior.median())), ("Mode", posterior.highest_mode())];
    for (name, value) in [("Yours", Some(estimate)), ("Best", Some(best))].into_iter().chain(usual) {
        table.row(
            name,
            &[
                posterior.shown(value),
                value.map_or("–".into(), |value| {
                    rough(risk.at(value)).unwrap_or_else(|| write::resolved(risk.at(value), least / 100.0))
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
    Figure::saying(sentence).with_panels(vec![above, below]).with_tables(vec![table]).with_controls(controls)
}
