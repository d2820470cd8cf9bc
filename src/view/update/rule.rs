//! Bayes' rule taken apart: the likelihood at its own height, its product with the prior, and the four steps.

use super::{densities, sentence, tables};
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role, Shape, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel, titled};
use crate::view::{Context, handles, plot, window, working};
use std::f64::consts::LN_10;

fn power_of_ten(power: f64) -> String {
    write::from_ln(power * LN_10).replace("1.00×", "")
}

/// The probability, or density, of the data at each value along `x`.
pub fn likelihood(context: &Context, x: &Axis) -> Option<Panel> {
    let (model, shape) = (context.inference.model.as_one_parameter()?, context.inference.scaled_likelihood()?);
    let ln_peak = model.ln_likelihood(model.estimate()?.value);
    let power = Some((ln_peak / LN_10).round()).filter(|power| power.abs() > 3.0).unwrap_or(0.0);
    let label = if power == 0.0 { "Likelihood".into() } else { format!("Likelihood / {}", power_of_ten(power)) };
    let range = model.parameter().range;
    let height = |x: f64| if range.contains(x) { (model.ln_likelihood(x) - power * LN_10).exp() } else { 0.0 };
    let heights = window::heights(1.1 * (ln_peak - power * LN_10).exp(), []);
    let mut panel = Panel::new(
        Axis { callouts: Vec::new(), ..x.clone() },
        Axis::new(label, context.axes.steady(&format!("likelihood {power}"), heights)),
    );
    let points = plot::trace(&panel, &height, &plot::landmarks(&*shape));
    panel.read("Likelihood", Role::Likelihood, height);
    plot::add_named(&mut panel, Mark::line(Role::Likelihood, points), &*shape, "Likelihood".into());
    Some(panel.placed(Place::Main(0.55)))
}

/// Axes that hold the prior and the posterior.
fn axes(context: &Context) -> Panel {
    let now = context.inference;
    let dists: Vec<_> = [&now.posterior].into_iter().chain(now.prior()).map(|it| it.dist.clone()).collect();
    parameter_panel(context, window::of_parameter(context.scenario, now), &dists)
}

fn add_prior(context: &Context, panel: &mut Panel) {
    if let Some(prior) = context.inference.prior() {
        let curve = plot::curve(panel, &prior.dist, Role::Prior, "Prior");
        plot::add_named(panel, curve, &*prior.dist, titled("Prior", prior));
        handles::attach(panel, context.scenario.definition.priors[0].key.name, prior, Role::Prior);
    }
}

fn with_numbers(context: &Context, figure: Figure) -> Figure {
    let interval = context.inference.posterior.dist.equal_tailed(context.scenario.level());
    let tables = [tables::summaries(context)].into_iter().chain(tables::components(context.inference)).collect();
    Figure { working: working::of_update(context, interval), tables, ..figure }
}

/// The product is formed from left to right, and then grows or shrinks until its area is 1.
pub fn product(context: &Context) -> Figure {
    let (now, phase) = (context.inference, context.scenario.number(&keys::PHASE) / 50.0);
    let mut main = axes(context);
    let (Some(ln_evidence), Some(mut above)) = (now.joint.ln_evidence(), likelihood(context, &main.x)) else {
        return Figure::saying("To multiply them, there must be a proper prior and some data.");
    };
    add_prior(context, &mut main);
    // A product too flat or too tall to see is drawn a power of ten larger or smaller.
    let power = if (-4.0..0.1).contains(&ln_evidence) { 0.0 } else { (-0.3 - ln_evidence / LN_10).floor() };
    let (window, posterior) = (main.x.range, &now.posterior.dist);
    let (swept, rescaled) = (window.at(phase.min(1.0)), (phase - 1.0).max(0.0));
    let scale = ((ln_evidence + power * LN_10).clamp(-5.0, 1.0) * (1.0 - rescaled)).exp();
    let role = if rescaled == 1.0 { Role::Posterior } else { Role::Ink };
    let name = match (rescaled, power) {
        (1.0, _) => titled("Posterior", &now.posterior),
        (0.0, 0.0) => "Prior × likelihood".into(),
        (0.0, _) => format!("Prior × likelihood × {}", power_of_ten(power)),
        _ => "Rescaling".into(),
    };
    let (total, area) =
        (if posterior.is_discrete() { "total" } else { "area" }, write::from_ln(ln_evidence * (1.0 - rescaled)));
    let name = match phase {
        ..1.0 => name,
        2.0 => format!("{name}: {total} 1"),
        _ if power == 0.0 => format!("{name}: {total} {area}"),
        _ => name,
    };
    let mut whole = Panel::new(main.x.clone(), main.y.clone());
    let curve = plot::curve(&mut whole, posterior, role, "");
    for mut mark in
        whole.marks.into_iter().map(|spike| Mark { label: None, ..spike }).chain([curve.bold().labelled(name)])
    {
        if let Shape::Line(points) | Shape::Bars(points, _) = &mut mark.shape {
            *points =
                points.iter().filter(|point| point.0 <= swept).map(|&(x, y)| (x, scale * y)).collect::<Vec<Point>>();
        }
        if matches!(mark.shape, Shape::Line(_)) {
            main.add(plot::area(
                &main,
                mark.points(),
                &|x| scale * posterior.density(x),
                Interval::new(window.low, swept),
                role,
            ));
        }
        main.add(mark);
    }

    let (symbol, evidence) = (&now.quantity().symbol, write::from_ln(ln_evidence));
    let sentence = if phase < 1.0 {
        [&mut above, &mut main].into_iter().for_each(|panel| panel.add(panel.upright(Role::Ink, swept)));
        format!("At each value of {symbol}, multiply the height of the prior by the height of the likelihood.")
    } else {
        match rescaled {
            0.0 => format!(
                "The product’s {total} is {evidence}. That is the evidence: how well this prior foresaw the data."
            ),
            _ => format!(
                "Dividing by the evidence, {evidence}, keeps the shape and makes the {total} 1. That is the posterior."
            ),
        }
    };
    above.x.label.clear();
    with_numbers(
        context,
        Figure::saying(sentence).with_panels(vec![above.headed(data_heading(context.analysis)), main]),
    )
}

pub fn four_steps(context: &Context) -> Figure {
    let (now, level) = (context.inference, context.scenario.level());
    let (posterior, mut blank) = (&now.posterior.dist, axes(context));
    blank.x.label = now.quantity().symbol.clone();
    let [mut prior, mut rule, mut summary] = [(); 3].map(|()| blank.clone());
    add_prior(context, &mut prior);
    if now.prior().is_none() {
        densities::add_improper_prior(context, &mut prior);
    }
    let data = likelihood(context, &blank.x).unwrap_or(blank);
    let before = [
        (now.prior().map(|it| it.dist.clone()), Role::Prior),
        (now.scaled_likelihood().filter(|_| !posterior.is_discrete()), Role::Likelihood),
    ];
    for (dist, role) in before.into_iter().filter_map(|(dist, role)| Some((dist?, role))) {
        let curve = plot::curve(&mut rule.clone(), &dist, role, "");
        rule.add(curve.thin().faded(0.6));
    }
    plot::named_curve(&mut rule, posterior, Role::Posterior, &titled("Posterior", &now.posterior));
    let (curve, interval) =
        (plot::curve(&mut summary, posterior, Role::Posterior, "Posterior").bold(), posterior.equal_tailed(level));
    plot::shade(&mut summary, &**posterior, curve.points(), interval, Role::Posterior);
    plot::call_out(&mut summary, &**posterior, interval, Role::Posterior);
    summary.add(curve);
    summary.add(summary.upright(Role::Ink, now.centre()).labelled_on(Side::Left, posterior.shown(Some(now.centre()))));
    let headings = [
        "1. State a prior".into(),
        format!("2. {}", data_heading(context.analysis)),
        "3. Multiply and rescale".into(),
        format!("4. Estimate and {} interval", write::given_percent(level)),
    ];
    let tiles = [prior, data, rule, summary]
        .into_iter()
        .zip(headings)
        .map(|(panel, heading)| panel.headed(heading).placed(Place::Tile));
    with_numbers(context, Figure::saying(sentence(context, &[interval])).with_panels(tiles.collect()))
}
