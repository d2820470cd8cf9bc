//! Compute: how is the posterior found, and how close does each method come?

mod chains;
mod path;
mod race;
mod simple;

pub use chains::diagnostic_rows;

use super::{Context, parameter, player, plot};
use crate::figure::{Action, Control, Figure, Panel, Player, Role};
use crate::infer::methods::ReferencePosterior;
use crate::math::Interval;
use crate::mcmc::Sampler;
use crate::scenario::keys;

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    if !inference.posterior.dist.atoms().is_empty() {
        return Figure::saying(
            "These methods are for a smooth posterior. Point masses need only a sum, which Update shows as a table.",
        );
    }
    if inference.posterior.dist.spread() <= 1e-11 * inference.posterior.dist.median().abs() && !inference.pending {
        return Figure::saying(
            "This posterior is too narrow for a computer’s numbers to step across. Only a formula can give it.",
        );
    }
    // With several unknowns, only the samplers apply.
    let bench = ReferencePosterior::new(inference);
    let options = if bench.is_some() { keys::METHOD.options() } else { &keys::METHOD.options()[4..7] };
    let method = options.iter().find(|option| scenario.is(&keys::METHOD, option.0)).unwrap_or(&options[0]).0;
    let mut figure = match (method, &bench) {
        ("grid", Some(bench)) => simple::grid(context, bench),
        ("quadrature", Some(bench)) => simple::quadrature(context, bench),
        ("laplace", Some(bench)) => simple::laplace(context, bench),
        ("monte-carlo", Some(bench)) => simple::monte_carlo(context, bench),
        ("all", Some(bench)) => race::figure(context, bench),
        ("gibbs", _) => chains::figure(context, Sampler::Gibbs),
        ("hmc", _) => chains::figure(context, Sampler::Hamiltonian),
        _ => chains::figure(context, Sampler::Metropolis),
    };
    let choose =
        |method: &str| Action::Edit(vec![keys::METHOD.set(method), keys::STEPS.unset(), keys::STEP_SIZE.unset()]);
    figure.controls.insert(0, Control::choice(keys::METHOD.name, keys::METHOD.label, options, method, choose));
    figure
}

/// A figure with a player for the `steps` key, under the method's own name for it, and the count that it is at.
fn stepped(context: &Context, label: &str, usual: usize, end: usize) -> (Figure, usize) {
    let at = context.scenario.optional(&keys::STEPS).map_or(usual, |steps| steps as usize).min(end);
    let mut figure = Figure::default();
    player::attach(context, &mut figure, Player { key: &keys::STEPS, at: at as f64, end: end as f64, stride: 1.0 });
    figure.controls.last_mut().into_iter().for_each(|slider| slider.label = label.to_owned());
    (figure, at)
}

/// The right answer, for a method's work to be drawn over.
fn truth_panel(context: &Context, window: Interval) -> Panel {
    let inference = context.inference;
    let truth = &inference.posterior.dist;
    let mut panel = parameter::parameter_panel(context, window, std::slice::from_ref(truth))
        .headed(parameter::data_heading(inference));
    panel.y.range.high *= 1.15;
    if inference.failure().is_none() {
        plot::named_curve(
            &mut panel,
            truth,
            Role::Posterior,
            if inference.run.is_some() { "Tuned run" } else { "Posterior" },
        );
    }
    panel
}
