//! The main panel: prior, likelihood and posterior, with the interval shaded.

use super::observations;
use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Mark, Panel, Place, Role, Side};
use crate::math::Interval;
use crate::model::Marginal;
use crate::prior::Prior;
use crate::scenario::{PriorPlace, keys};
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel, quantity_axis, titled};
use crate::view::{Context, handles, plot, window};

pub fn panel(context: &Context, pieces: &[Interval]) -> Panel {
    let Context { scenario, inference, .. } = context;
    let posterior = &inference.posterior.dist;
    let likelihood =
        inference.scaled_likelihood().filter(|_| scenario.shows("likelihood") && !is_likelihood_apart(context));
    let prior = inference.prior().map(|prior| prior.dist.clone());
    // Until the posterior is revealed, the axes must not fit it.
    let [has_data, has_posterior] =
        ["prior", "data"].map(|stage| !scenario.is(&keys::STAGE, "prior") && !scenario.is(&keys::STAGE, stage));
    let dists: Vec<DistRef> = [
        has_posterior.then(|| posterior.clone()),
        likelihood.clone().filter(|_| has_data && !posterior.is_discrete()),
        prior,
        scenario
            .prior(&keys::GUESS)
            .filter(|_| has_posterior)
            .and_then(|guess| guess.dist(inference.quantity().range).ok()?),
    ]
    .into_iter()
    .flatten()
    .collect();
    let fit = if has_posterior {
        window::of_parameter(scenario, inference)
    } else {
        window::before_posterior(inference, has_data)
    };
    let values = observations::on_axis(context).filter(|_| has_data);
    let span =
        values.map(|values| Interval::spanning(values.iter().copied()).padded(0.06).within(inference.quantity().range));
    let mut panel = parameter_panel(context, span.map_or(fit, |span| fit.union(span)), &dists)
        .headed(data_heading(context.analysis));

    if !has_posterior && !scenario.has(&keys::AXES) && !posterior.is_discrete() {
        // There must be room for a guess that is taller than either curve.
        let error = inference.estimate().map(|it| it.standard_error).filter(|&it| has_data && it > 0.0);
        let tall = (if dists.is_empty() { 0.0 } else { 1.25 * panel.y.range.high })
            .max(error.map_or(6.0 / panel.x.range.width(), |error| 0.6 / error));
        panel.y.range = context.axes.steady("unrevealed", Interval::new(0.0, tall));
    }
    let prior_curve =
        inference.prior().map(|prior| (prior, plot::curve(&mut panel, &prior.dist, Role::Prior, "Prior")));
    let likelihood = likelihood.map(|dist| {
        if !posterior.is_discrete() {
            return (plot::curve(&mut panel, &dist, Role::Likelihood, "Likelihood"), dist);
        }
        // A density has no place on an axis of probability, so its peak sets its scale.
        let scale = 0.7 * panel.y.range.high / window::peak(&*dist, panel.x.range).max(1e-300);
        let mut points = plot::trace(&panel, &|x| scale * dist.density(x), &plot::landmarks(&*dist));
        points.retain(|point| dist.support().contains(point.0));
        (Mark::line(Role::Likelihood, points), dist)
    });
    let curve = plot::curve(&mut panel, posterior, Role::Posterior, "Posterior").bold();
    let points = curve.points().to_vec();
    plot::add_named(&mut panel, curve, &**posterior, titled("Posterior", &inference.posterior));
    match prior_curve {
        Some((prior, curve)) => {
            plot::add_named(&mut panel, curve, &*prior.dist, titled("Prior", prior));
            if let Some(place) = scenario.prior_place(scenario.focus) {
                handles::attach(&mut panel, &place.id, prior, Role::Prior);
            }
        }
        None if inference.model.as_one_parameter().is_some() => add_improper_prior(context, &mut panel),
        None if !has_posterior => {
            panel.add(panel.level(Role::Prior, 0.1 * panel.y.range.high).labelled("Prior (improper)"))
        }
        None => {}
    }
    if !has_posterior {
        plot::centre_bars(&mut panel);
    }
    if let Some(estimate) =
        inference.estimate().filter(|_| likelihood.is_none() && !has_posterior && scenario.shows("likelihood"))
    {
        panel.add(panel.upright(Role::Likelihood, estimate.value).bold().labelled("Estimate from the data"));
    }
    if let Some((curve, dist)) = likelihood {
        plot::add_named(&mut panel, curve, &*dist, "Likelihood (scaled)".into());
    }

    panel.marks.extend(values.map(|values| observations::dots(&panel, values)));

    let (shaded, share) = match scenario.range(&keys::RANGE) {
        Some(range) => (vec![range], posterior.probability(range).to_string()),
        None if !posterior.atoms().is_empty() || !scenario.shows("interval") => (Vec::new(), String::new()),
        None => (pieces.to_vec(), write::given_percent(scenario.level())),
    };
    for &piece in &shaded {
        plot::shade(&mut panel, &**posterior, &points, piece, Role::Posterior);
        plot::call_out(&mut panel, &**posterior, piece, Role::Posterior);
    }
    if let [only] = shaded[..] {
        plot::name_area(&mut panel, &**posterior, only, Role::Posterior, share);
    }
    if !shaded.is_empty()
        && scenario.shows("tails")
        && !scenario.has(&keys::RANGE)
        && scenario.is(&keys::INTERVAL, "equal-tailed")
    {
        name_tails(&mut panel, &**posterior, pieces[0], scenario.level());
    }
    panel
}

/// Whether the likelihood has its own heights, and so an axis of its own.
pub fn is_likelihood_apart(context: &Context) -> bool {
    !context.scenario.is_on(&keys::SCALED) && !context.scenario.is_unrevealed()
}

/// It has a shape but no scale, so it is drawn low.
pub fn add_improper_prior(context: &Context, panel: &mut Panel) {
    let (ln_f, window) = (context.inference.question.priors[0].kernel().ln_f, panel.x.range);
    let (ln_top, height) =
        (window.padded(-0.02).grid(40).map(&*ln_f).fold(-1e300, f64::max), 0.15 * panel.y.range.high);
    let shape = plot::trace(panel, &|x| height * (ln_f(x) - ln_top).exp(), &[]);
    panel.add(Mark::line(Role::Prior, shape).labelled("Prior (improper)"));
}

/// A place to draw each drawn prior but that of the quantity whose own panel is on show, if any is.
pub fn drawing_boards(context: &Context, on_show: Option<usize>) -> Vec<Panel> {
    let scenario = context.scenario;
    let board = |(place, prior): (PriorPlace, Prior)| {
        let quantity = place.quantity.filter(|&quantity| Some(quantity) != on_show)?;
        let drawn = Some(prior).filter(|prior| matches!(prior, Prior::Drawn(_)))?;
        let marginal = Marginal::of(&drawn, place.range).ok()??;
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
    scenario.stated_priors().into_iter().filter_map(board).collect()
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
