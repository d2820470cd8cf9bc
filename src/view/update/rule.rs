//! Bayes' rule taken apart: the likelihood at its own height, its product with the prior, and the four steps.

use super::{densities, sentence, tables};
use crate::dist::DistRef;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Shape, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::{spoken, write};
use crate::view::parameter::{data_heading, parameter_panel, titled};
use crate::view::{Context, handles, plot, window, working};
use std::f64::consts::LN_10;

fn power_of_ten(power: f64) -> String {
    write::from_ln(power * LN_10).replace("1.00×", "")
}

/// The probability, or density, of the data at each value along `x`.
pub fn likelihood(context: &Context, x: &Axis) -> Option<Panel> {
    let inference = context.inference;
    let shape = inference.scaled_likelihood()?;
    let peak = inference.estimate().map(|estimate| estimate.value).or_else(|| shape.highest_mode())?;
    let ln_peak = inference.ln_likelihood(peak)?;
    // A peak that is far from 1 is measured in a power of ten.
    let nearest_power = (ln_peak / LN_10).round();
    let power = if nearest_power.abs() > 3.0 { nearest_power } else { 0.0 };
    let label = if power == 0.0 { "Likelihood".into() } else { format!("Likelihood / {}", power_of_ten(power)) };
    let range = shape.support();
    let model = inference.model.clone();
    let height = |x: f64| if range.contains(x) { (model.ln_likelihood(&[x]) - power * LN_10).exp() } else { 0.0 };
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
    let dists: Vec<_> = [&now.posterior].into_iter().chain(now.prior()).map(|marginal| marginal.dist.clone()).collect();
    parameter_panel(context, window::of_parameter(context.scenario, now), &dists)
}

fn add_prior(context: &Context, panel: &mut Panel) {
    if let Some(prior) = context.inference.prior() {
        let curve = plot::curve(panel, &prior.dist, Role::Prior, "Prior");
        plot::add_named(panel, curve, &*prior.dist, titled(context, "Prior", prior));
        if let Some(place) = context.scenario.prior_place(context.scenario.focus) {
            handles::attach(panel, &place.id, prior, Role::Prior);
        }
    }
}

fn with_numbers(context: &Context, figure: Figure) -> Figure {
    let interval = context.inference.posterior.dist.equal_tailed(context.scenario.level());
    let tables = [tables::summaries(context)].into_iter().chain(tables::components(context.inference)).collect();
    Figure { working: working::of_update(context, interval), tables, ..figure }
}

/// How far the animation of the product has come.
#[derive(Clone, Copy)]
struct Progress {
    /// The share of the axis over which the product has been formed.
    swept: f64,
    /// From 0 for the product to 1 for the posterior. It leaves 0 only when all is swept.
    rescaled: f64,
}

impl Progress {
    /// The phase runs from 0 to 100, half for each part.
    fn of(context: &Context) -> Self {
        let halves = context.scenario.number(&keys::PHASE) / 50.0;
        Self { swept: halves.min(1.0), rescaled: (halves - 1.0).max(0.0) }
    }

    fn is_sweeping(self) -> bool {
        self.swept < 1.0
    }
}

/// The product is formed from left to right, and then grows or shrinks until its area is 1.
pub fn product(context: &Context) -> Figure {
    let now = context.inference;
    let progress = Progress::of(context);
    let mut main = axes(context);
    let (Some(ln_evidence), Some(mut above)) = (now.joint.ln_evidence(), likelihood(context, &main.x)) else {
        return Figure::saying("To multiply them, there must be a proper prior and some data.");
    };
    add_prior(context, &mut main);
    add_product(context, &mut main, ln_evidence, progress);

    let symbol = &now.quantity().symbol;
    let evidence = spoken::from_ln(ln_evidence);
    let total = total_or_area(context);
    let sentence = if progress.is_sweeping() {
        let edge = main.x.range.at(progress.swept);
        above.add(above.upright(Role::Ink, edge));
        main.add(main.upright(Role::Ink, edge));
        format!("At each value of {symbol}, multiply the height of the prior by the height of the likelihood.")
    } else if progress.rescaled == 0.0 {
        format!("The product’s {total} is {evidence}. That is the evidence: how well this prior foresaw the data.")
    } else {
        format!("Dividing by the evidence, {evidence}, keeps the shape and makes the {total} 1. That is the posterior.")
    };
    above.x.label.clear();
    let panels = vec![above.headed(data_heading(context.analysis)), main];
    with_numbers(context, Figure::saying(sentence).with_panels(panels))
}

fn total_or_area(context: &Context) -> &'static str {
    if context.inference.posterior.dist.is_discrete() { "total" } else { "area" }
}

/// Prior × likelihood = posterior × evidence, so it is drawn as the posterior at another height.
fn add_product(context: &Context, panel: &mut Panel, ln_evidence: f64, progress: Progress) {
    let posterior = &context.inference.posterior.dist;
    // A product too flat or too tall to see is drawn a power of ten larger or smaller.
    let power = if (-4.0..0.1).contains(&ln_evidence) { 0.0 } else { (-0.3 - ln_evidence / LN_10).floor() };
    let scale = ((ln_evidence + power * LN_10).clamp(-5.0, 1.0) * (1.0 - progress.rescaled)).exp();
    let swept = Interval::new(panel.x.range.low, panel.x.range.at(progress.swept));
    let role = if progress.rescaled == 1.0 { Role::Posterior } else { Role::Ink };
    let name = product_name(context, ln_evidence, power, progress);

    // Tracing a curve adds its spikes to the panel. They must be scaled too, so a spare panel takes them.
    let mut spare = Panel::new(panel.x.clone(), panel.y.clone());
    let curve = plot::curve(&mut spare, posterior, role, "").bold().labelled(name);
    let spikes = spare.marks.into_iter().map(|spike| Mark { label: None, ..spike });
    for mut mark in spikes.chain([curve]) {
        if let Shape::Line(points) | Shape::Bars(points, _) = &mut mark.shape {
            *points = points.iter().filter(|&&(x, _)| x <= swept.high).map(|&(x, y)| (x, scale * y)).collect();
        }
        if matches!(mark.shape, Shape::Line(_)) {
            panel.add(plot::area(panel, mark.points(), &|x| scale * posterior.density(x), swept, role));
        }
        panel.add(mark);
    }
}

/// It gives the area once the curve is whole, unless the curve is magnified by 10^`power`.
fn product_name(context: &Context, ln_evidence: f64, power: f64, progress: Progress) -> String {
    let total = total_or_area(context);
    if progress.rescaled == 1.0 {
        return format!("{}: {total} 1", titled(context, "Posterior", &context.inference.posterior));
    }
    let name = if progress.rescaled > 0.0 {
        "Rescaling".into()
    } else if power == 0.0 {
        "Prior × likelihood".into()
    } else {
        format!("Prior × likelihood × {}", power_of_ten(power))
    };
    if progress.is_sweeping() || power != 0.0 {
        return name;
    }
    format!("{name}: {total} {}", spoken::from_ln(ln_evidence * (1.0 - progress.rescaled)))
}

pub fn four_steps(context: &Context) -> Figure {
    let now = context.inference;
    let level = context.scenario.level();
    let interval = now.posterior.dist.equal_tailed(level);
    let mut blank = axes(context);
    blank.x.label = now.quantity().symbol.clone();
    let mut prior = blank.clone();
    add_prior(context, &mut prior);
    if now.prior().is_none() {
        densities::add_improper_prior(context, &mut prior);
    }
    let data = likelihood(context, &blank.x).unwrap_or_else(|| blank.clone());
    let tiles = [
        prior.headed("1. State a prior"),
        data.headed(format!("2. {}", data_heading(context.analysis))),
        rule_tile(context, blank.clone()).headed("3. Multiply and rescale"),
        summary_tile(context, blank, interval)
            .headed(format!("4. Estimate and {} interval", write::given_percent(level))),
    ];
    let tiles = tiles.map(|tile| tile.placed(Place::Tile));
    with_numbers(context, Figure::saying(sentence::of_posterior(context, &[interval])).with_panels(tiles.into()))
}

/// The posterior, over its two factors drawn faintly.
fn rule_tile(context: &Context, mut panel: Panel) -> Panel {
    let now = context.inference;
    let posterior = &now.posterior.dist;
    let mut add_faintly = |dist: &DistRef, role: Role| {
        // A copy takes the spikes and readings, which are not wanted.
        let curve = plot::curve(&mut panel.clone(), dist, role, "");
        panel.add(curve.thin().faded(0.6));
    };
    if let Some(prior) = now.prior() {
        add_faintly(&prior.dist, Role::Prior);
    }
    if let Some(likelihood) = now.scaled_likelihood()
        && !posterior.is_discrete()
    {
        add_faintly(&likelihood, Role::Likelihood);
    }
    plot::named_curve(&mut panel, posterior, Role::Posterior, &titled(context, "Posterior", &now.posterior));
    panel
}

fn summary_tile(context: &Context, mut panel: Panel, interval: Interval) -> Panel {
    let posterior = &context.inference.posterior.dist;
    let centre = context.inference.centre();
    let curve = plot::curve(&mut panel, posterior, Role::Posterior, "Posterior").bold();
    plot::shade(&mut panel, &**posterior, curve.points(), interval, Role::Posterior);
    plot::call_out(&mut panel, &**posterior, interval, Role::Posterior);
    panel.add(curve);
    panel.add(panel.upright(Role::Ink, centre).labelled_on(Side::Left, posterior.shown(Some(centre))));
    panel
}
