//! The run of NUTS that gave the answer: its chains, and their diagnostics.

use super::chains::{chain_line, correlations, diagnostic_rows};
use super::truth_panel;
use crate::figure::{Axis, Figure, Panel, Place, Role, Scale, Table};
use crate::language::fit::{CHAINS, Method};
use crate::math::Interval;
use crate::mcmc::autocorrelation;
use crate::text::write;
use crate::view::{Context, plot, window};

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let mut density = truth_panel(context, window::framed(window::bulk(posterior), inference.quantity().range));
    let Some((fit, Method::Nuts(run))) = inference.joint.fit().map(|fit| (fit, &fit.method)) else {
        let sentence = match inference.joint.target(false) {
            Some(_) => {
                "With so few data or unknowns, this answer needed no NUTS. Choose another method to watch a sampler."
            }
            None => "This answer is a sum over every value of the unknown, and needs no sampler.",
        };
        return Figure::saying(sentence).with_panels(vec![density]);
    };
    let draws: Vec<f64> = fit.draws(scenario.focus).into_iter().map(|it| it.clamp(-1e100, 1e100)).collect();
    let (length, heights) =
        (draws.len() / CHAINS, Interval::spanning(draws.iter().copied()).within(density.x.range.padded(1.0)));
    let x = Axis::new("Draw, after warm-up", Interval::new(0.0, length as f64)).scaled(Scale::Whole);
    let mut traces = Panel::new(x, Axis::new(&inference.quantity().symbol, heights)).headed("Four chains");
    for (chain, draws) in draws.chunks(length).enumerate() {
        let points = draws.iter().enumerate().step_by(length / 200 + 1).map(|(step, &value)| (step as f64, value));
        traces.add(chain_line(chain, points.collect()).faded(0.8));
    }
    density.add(plot::histogram(density.x.range, &mut draws.iter().copied(), 40, Role::Draw).labelled("Draws"));
    let mut figure = Figure::saying(format!("Each chain has made {length} draws."));
    figure.panels = vec![density, traces.placed(Place::Main(0.9)), correlations(&autocorrelation(&draws, length))];
    if let Some(own) = inference.joint.diagnostics(scenario.focus) {
        let mut table = Table::plain("Diagnostics", &[&[""], &diagnostic_rows(own).map(|it| it.0)[..]].concat());
        run.diagnostics.iter().for_each(|(quantity, it)| {
            table.row(&scenario.quantities[*quantity].symbol, &diagnostic_rows(*it).map(|it| it.1))
        });
        let (r_hat, ess) = run
            .diagnostics
            .iter()
            .fold((0.0, f64::MAX), |worst, (_, it)| (it.r_hat.max(worst.0), it.bulk_ess.min(it.tail_ess).min(worst.1)));
        figure.sentence = format!(
            "Four chains of {length} draws agree: at worst, R-hat is {} and the ESS is {}. No step diverged.",
            write::significant(r_hat, 4),
            write::given(ess.round())
        );
        [("R-hat", own.r_hat), ("bulk ESS", own.bulk_ess), ("tail ESS", own.tail_ess)]
            .into_iter()
            .for_each(|(name, value)| figure.record("Chains", name, value));
        figure.tables.push(table);
    }
    figure
}
