//! The main panel: prior, likelihood and posterior, with the interval shaded.

use super::observations;
use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Shape, Side};
use crate::math::Interval;
use crate::model::{Marginal, NamedPrior};
use crate::prior::Prior;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel, quantity_axis, titled};
use crate::view::{Context, handles, plot, window};

/// The curves and the values that the panel has at its stage.
struct Layers<'a> {
    prior: Option<&'a Marginal>,
    likelihood: Option<DistRef>,
    values: Option<&'a [f64]>,
    has_data: bool,
    has_posterior: bool,
}

impl<'a> Layers<'a> {
    fn of(context: &'a Context) -> Self {
        let Context { scenario, inference, .. } = context;
        let has_data = !scenario.is(&keys::STAGE, "prior");
        let has_likelihood = scenario.shows("likelihood") && !is_likelihood_apart(context);
        Self {
            prior: inference.prior(),
            likelihood: if has_likelihood { inference.scaled_likelihood() } else { None },
            values: if has_data { observations::on_axis(context) } else { None },
            has_data,
            has_posterior: has_data && !scenario.is(&keys::STAGE, "data"),
        }
    }
}

pub fn panel(context: &Context, pieces: &[Interval]) -> Panel {
    let Context { scenario, inference, .. } = context;
    let posterior = &inference.posterior.dist;
    let layers = Layers::of(context);
    let mut panel = axes(context, &layers).headed(data_heading(context.analysis));
    // Every curve is traced before any is named, so that names can avoid the spikes that tracing adds.
    let prior_curve = layers.prior.map(|prior| plot::curve(&mut panel, &prior.dist, Role::Prior, "Prior"));
    let likelihood_curve = layers.likelihood.as_ref().map(|dist| likelihood_curve(&mut panel, dist, &**posterior));
    let curve = plot::curve(&mut panel, posterior, Role::Posterior, "Posterior").bold();
    let points = curve.points().to_vec();
    plot::add_named(&mut panel, curve, &**posterior, titled(context, "Posterior", &inference.posterior));
    match layers.prior.zip(prior_curve) {
        Some((prior, mut curve)) => {
            // Before any data, the prior is what the figure is about.
            if !layers.has_data && matches!(curve.shape, Shape::Line(_)) {
                panel.add(
                    plot::area(&panel, curve.points(), &|x| prior.dist.density(x), Interval::REAL, Role::Prior)
                        .faded(0.12),
                );
                curve = curve.bold();
            }
            plot::add_named(&mut panel, curve, &*prior.dist, titled(context, "Prior", prior));
            if let Some(place) = scenario.prior_place(scenario.focus) {
                handles::attach(&mut panel, &place.id, prior, Role::Prior);
            }
        }
        None if inference.has_one_unknown() => add_improper_prior(context, &mut panel),
        None if !layers.has_posterior => {
            panel.add(panel.level(Role::Prior, 0.1 * panel.y.range.high).labelled("Prior (improper)"))
        }
        None => {}
    }
    if !layers.has_posterior {
        plot::centre_bars(&mut panel);
    }
    if let Some((dist, curve)) = layers.likelihood.zip(likelihood_curve) {
        plot::add_named(&mut panel, curve, &*dist, "Likelihood (scaled)".into());
    } else if !layers.has_posterior
        && scenario.shows("likelihood")
        && let Some(estimate) = inference.estimate()
    {
        panel.add(panel.upright(Role::Likelihood, estimate.value).bold().labelled("Estimate from the data"));
    }
    panel.marks.extend(layers.values.map(|values| observations::dots(&panel, values)));
    shade(context, &mut panel, &points, pieces);
    panel
}

/// Until the posterior is revealed, they must not fit it.
fn axes(context: &Context, layers: &Layers) -> Panel {
    let Context { scenario, inference, .. } = context;
    let posterior = &inference.posterior.dist;
    let range = inference.quantity().range;
    let mut dists: Vec<DistRef> = Vec::new();
    if layers.has_posterior {
        dists.push(posterior.clone());
    }
    if layers.has_data && !posterior.is_discrete() {
        dists.extend(layers.likelihood.clone());
    }
    dists.extend(layers.prior.map(|prior| prior.dist.clone()));
    let mut fit = if layers.has_posterior {
        dists.extend(scenario.prior(&keys::GUESS).and_then(|guess| guess.dist(range).ok()?));
        window::of_parameter(scenario, inference)
    } else {
        window::before_posterior(inference, layers.has_data)
    };
    if let Some(values) = layers.values {
        fit = fit.union(Interval::spanning(values.iter().copied()).padded(0.06).within(range));
    }
    let mut panel = parameter_panel(context, fit, &dists);
    if layers.has_data && !layers.has_posterior && !scenario.has(&keys::AXES) && !posterior.is_discrete() {
        // There must be room for a guess that is taller than either curve.
        let over_curves = if dists.is_empty() { 0.0 } else { 1.25 * panel.y.range.high };
        let over_guess = match inference.estimate() {
            Some(estimate) if layers.has_data && estimate.standard_error > 0.0 => 0.6 / estimate.standard_error,
            _ => 6.0 / panel.x.range.width(),
        };
        panel.y.range = context.axes.steady("unrevealed", Interval::new(0.0, over_curves.max(over_guess)));
    }
    panel
}

fn likelihood_curve(panel: &mut Panel, likelihood: &DistRef, posterior: &dyn Dist) -> Mark {
    if !posterior.is_discrete() {
        return plot::curve(panel, likelihood, Role::Likelihood, "Likelihood");
    }
    // A density has no place on an axis of probability, so its peak sets its scale.
    let scale = 0.7 * panel.y.range.high / window::peak(&**likelihood, panel.x.range).max(1e-300);
    let mut points = plot::trace(panel, &|x| scale * likelihood.density(x), &plot::landmarks(&**likelihood));
    points.retain(|&(x, _)| likelihood.support().contains(x));
    Mark::line(Role::Likelihood, points)
}

/// Under the posterior's `curve`: the range that is asked about, or else the `pieces` of the interval.
fn shade(context: &Context, panel: &mut Panel, curve: &[Point], pieces: &[Interval]) {
    let scenario = context.scenario;
    let posterior = &*context.inference.posterior.dist;
    let (shaded, share) = match scenario.range(&keys::RANGE) {
        Some(range) => (vec![range], posterior.probability(range).spoken()),
        None if !posterior.atoms().is_empty() || !scenario.shows("interval") => return,
        None => (pieces.to_vec(), write::given_percent(scenario.level())),
    };
    for &piece in &shaded {
        plot::shade(panel, posterior, curve, piece, Role::Posterior);
        plot::call_out(panel, posterior, piece, Role::Posterior);
    }
    if let [only] = shaded[..] {
        plot::name_area(panel, posterior, only, Role::Posterior, share);
    }
    if let Some(&interval) = pieces.first()
        && scenario.shows("tails")
        && !scenario.has(&keys::RANGE)
        && scenario.is(&keys::INTERVAL, "equal-tailed")
    {
        name_tails(panel, posterior, interval, scenario.level());
    }
}

/// Whether the likelihood has its own heights, and so an axis of its own.
pub fn is_likelihood_apart(context: &Context) -> bool {
    !context.scenario.is_on(&keys::SCALED) && !context.scenario.is_unrevealed()
}

/// It has a shape but no scale, so it is drawn low.
pub fn add_improper_prior(context: &Context, panel: &mut Panel) {
    let Some(named) = context.scenario.prior_on(context.scenario.focus) else { return };
    let ln_f = named.prior.kernel(named.place.range).ln_f;
    let ln_top = panel.x.range.padded(-0.02).grid(40).map(&*ln_f).fold(-1e300, f64::max);
    let height = 0.15 * panel.y.range.high;
    let shape = plot::trace(panel, &|x| height * (ln_f(x) - ln_top).exp(), &[]);
    panel.add(Mark::line(Role::Prior, shape).labelled("Prior (improper)"));
}

/// A place to draw each drawn prior but that of the quantity whose own panel is on show, if any is.
pub fn drawing_boards(context: &Context, on_show: Option<usize>) -> Vec<Panel> {
    let scenario = context.scenario;
    let board = |NamedPrior { place, prior, .. }: &NamedPrior| {
        let quantity = place.quantity?;
        if Some(quantity) == on_show || !matches!(prior, Prior::Drawn(_)) {
            return None;
        }
        let marginal = Marginal::of(prior, place.range).ok()??;
        let fit = window::around(window::bulk(&*marginal.dist), &[], place.range);
        let heights = window::heights(1.3 * window::peak(&*marginal.dist, fit), []);
        let [x, y] = [("across", fit), ("up", heights)]
            .map(|(way, fit)| context.axes.steady(&format!("{} {way}", place.id), fit));
        let mut panel = Panel::new(quantity_axis(&scenario.quantities[quantity], x), Axis::of_heights(false, y));
        let curve = plot::curve(&mut panel, &marginal.dist, Role::Prior, "Prior");
        panel.add(curve);
        handles::attach(&mut panel, &place.id, &marginal, Role::Prior);
        Some(panel.headed("Draw this prior here").placed(Place::Aside))
    };
    scenario.priors.iter().filter_map(board).collect()
}

fn name_tails(panel: &mut Panel, dist: &dyn Dist, interval: Interval, level: f64) {
    let share = write::given_percent((1.0 - level) / 2.0);
    let inside_tails = dist.equal_tailed((1.0 + 2.0 * level) / 3.0).union(interval);
    for (x, side) in [(inside_tails.low, Side::Left), (inside_tails.high, Side::Right)] {
        let y = (0.4 * dist.density(x)).min(0.5 * panel.y.range.high);
        panel.add(
            Mark::text(Role::Posterior, (x, y), side, format!("{share} in each tail")).with_leader().or_just(&share),
        );
    }
}
