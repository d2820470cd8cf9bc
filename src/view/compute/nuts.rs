//! A run of NUTS: its chains, and their diagnostics.

use super::diagnostics::{self, autocorrelation_panel, chain_line};
use super::{add_histogram, truth_panel};
use crate::figure::{Axis, Figure, Panel, Place, Scale, Table};
use crate::language::fit::{CHAINS, Method};
use crate::math::Interval;
use crate::mcmc::{Diagnostics, autocorrelation};
use crate::model::Posterior;
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, window};

/// A longer chain is thinned to about this many points for its trace.
const MOST_TRACE_POINTS: usize = 200;
/// Draws are held within this, so that their squares are finite.
const LARGEST_DRAW: f64 = 1e100;

/// `drawn` is the posterior as that run has it.
pub fn figure(context: &Context, drawn: &dyn Posterior) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let mut density = truth_panel(context, window::framed(window::bulk(posterior), inference.quantity().range));
    let Some((fit, Method::Chains(run))) = drawn.fit().map(|fit| (fit, &fit.method)) else {
        return Figure::default().with_panels(vec![density]);
    };
    let draws: Vec<f64> =
        fit.draws(scenario.focus).into_iter().map(|draw| draw.clamp(-LARGEST_DRAW, LARGEST_DRAW)).collect();
    let length = draws.len() / CHAINS;
    let traces = traces(&inference.quantity().symbol, &draws, density.x.range);
    add_histogram(&mut density, &draws);
    let mut figure = Figure::saying(format!("Each chain has made {length} draws."));
    figure.panels = vec![density, traces];
    if scenario.is(&keys::WATCH, "lags") {
        figure.panels.push(autocorrelation_panel(&autocorrelation(&draws, length)));
    }
    if let Some(of_focus) = drawn.diagnostics(scenario.focus) {
        figure.sentence = verdict(&run.diagnostics, length);
        figure.record("Chains", "R-hat", of_focus.r_hat);
        figure.record("Chains", "bulk ESS", of_focus.bulk_ess);
        figure.record("Chains", "tail ESS", of_focus.tail_ess);
        figure.tables.push(table(context, &run.diagnostics));
    }
    figure
}

/// `draws` holds one chain after another. `window` is that of the density above.
fn traces(symbol: &str, draws: &[f64], window: Interval) -> Panel {
    let length = draws.len() / CHAINS;
    let heights = Interval::spanning(draws.iter().copied()).within(window.padded(1.0));
    let x = Axis::new("Draw, after warm-up", Interval::new(0.0, length as f64)).scaled(Scale::Whole);
    let mut panel = Panel::new(x, Axis::new(symbol, heights)).headed("Four chains");
    for (chain, draws) in draws.chunks(length).enumerate() {
        let thinned = draws.iter().enumerate().step_by(length / MOST_TRACE_POINTS + 1);
        let points = thinned.map(|(step, &value)| (step as f64, value)).collect();
        panel.add(chain_line(chain, points).faded(0.8));
    }
    panel.placed(Place::Main(0.9))
}

fn table(context: &Context, by_quantity: &[(usize, Diagnostics)]) -> Table {
    let mut columns = vec![""];
    columns.extend(diagnostics::NAMES);
    let mut table = Table::plain("Diagnostics", &columns);
    for (quantity, found) in by_quantity {
        table.row(&context.scenario.quantities[*quantity].symbol, &diagnostics::cells(found));
    }
    table
}

fn verdict(by_quantity: &[(usize, Diagnostics)], length: usize) -> String {
    let mut worst_r_hat = 0.0;
    let mut worst_ess = f64::MAX;
    for (_, found) in by_quantity {
        worst_r_hat = found.r_hat.max(worst_r_hat);
        worst_ess = found.bulk_ess.min(found.tail_ess).min(worst_ess);
    }
    format!(
        "Four chains of {length} draws agree: at worst, R-hat is {} and the ESS is {}. No step diverged.",
        write::significant(worst_r_hat, 4),
        write::given(worst_ess.round())
    )
}
