//! A sampler at work: four chains, their histogram and diagnostics, and whether they can be trusted.

use super::{path, truth_panel};
use crate::analysis::ChainRun;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Scale, Shape, Table};
use crate::infer::CHAINS;
use crate::math::{Interval, mean};
use crate::mcmc::{Diagnostics, Outcome};
use crate::text::write;
use crate::view::{Context, plot, window};

pub fn diagnostic_rows(it: Diagnostics) -> [(&'static str, String); 5] {
    [
        ("R-hat", write::significant(it.r_hat, 4)),
        ("Bulk ESS", write::given(it.bulk_ess.round())),
        ("Tail ESS", write::given(it.tail_ess.round())),
        ("Error of the mean", write::brief(write::round_significant(it.mcse, 2), 2)),
        ("Divergences", format!("{} in {}", it.divergences, write::given(it.draws as f64))),
    ]
}

pub fn figure(context: &Context, run: &ChainRun) -> Figure {
    let (chains, problem, truth) = (&run.chains, &run.chains.problem, &*context.inference.posterior.dist);
    let draws = chains.kept(problem.focus, run.warm_up, run.steps);
    let mut density = truth_panel(context, window::framed(window::bulk(truth), truth.support()));
    density.add(plot::histogram(density.x.range, &mut draws.iter().copied(), 40, Role::Draw).labelled("Draws"));
    let seen = density.x.range.including(chains.value(0, run.steps, problem.focus));
    let mut figure = Figure::saying(path::last_step(run)).with_panels(path::panels(context, run, density));
    figure.panels.extend([traces(context, run, seen), correlations(&run.autocorrelations)]);
    let Some(&(_, first)) = run.diagnostics.first() else { return figure };

    let accepted = write::percent(chains.count(Outcome::Accepted, 0, run.steps) as f64 / (CHAINS * run.steps) as f64);
    let found: Vec<Diagnostics> = run.diagnostics.iter().map(|it| it.1).collect();
    figure.sentence = verdict(context, &found, mean(&draws), &accepted);
    let symbols = run.diagnostics.iter().map(|it| problem.quantities[it.0].symbol.as_str());
    let mut table = Table::plain("Diagnostics", &[""].into_iter().chain(symbols).collect::<Vec<_>>());
    let columns: Vec<_> = found.iter().copied().map(diagnostic_rows).collect();
    for (row, (name, _)) in columns[0].iter().enumerate() {
        table.row(name, &columns.iter().map(|column| column[row].1.clone()).collect::<Vec<_>>());
    }
    table.row("Accepted", &vec![accepted; columns.len()]);
    let Diagnostics { r_hat, bulk_ess, tail_ess, mcse, .. } = first;
    for (name, value) in [
        ("mean", mean(&draws)),
        ("error of the mean", mcse),
        ("R-hat", r_hat),
        ("bulk ESS", bulk_ess),
        ("tail ESS", tail_ess),
    ] {
        figure.record("Chains", name, value);
    }
    figure.with_tables(vec![table])
}

/// The thresholds are those of Vehtari and others (2021).
fn verdict(context: &Context, found: &[Diagnostics], mean: f64, accepted: &str) -> String {
    let r_hat = found.iter().fold(0.0, |worst, it| it.r_hat.max(worst));
    let ess = found.iter().fold(f64::INFINITY, |worst, it| it.bulk_ess.min(it.tail_ess).min(worst));
    let (r_hat_text, ess_text) = (write::significant(r_hat, 4), write::given(ess.round()));
    let doubt = if found[0].divergences > 0 {
        format!(
            "{} diverged, so part of the posterior is being missed",
            write::count_of(found[0].divergences as f64, "trajectory", "trajectories")
        )
    } else if r_hat >= 1.01 {
        format!("the chains disagree (R-hat {r_hat_text})")
    } else if ess < 400.0 {
        format!("its draws are worth only {ess_text} independent ones")
    } else {
        let found = context
            .inference
            .posterior
            .dist
            .sd()
            .map_or(String::new(), |_| format!(" The mean is {}.", write::with_error(mean, found[0].mcse)));
        return format!("This run can be trusted: R-hat {r_hat_text}, ESS {ess_text}, {accepted} accepted.{found}");
    };
    format!("Do not trust this run: {doubt}. It accepted {accepted} of its proposals.")
}

fn traces(context: &Context, run: &ChainRun, usual: Interval) -> Panel {
    let (ChainRun { chains, steps, warm_up, .. }, problem) = (run, &run.chains.problem);
    let (steps, most) = (*steps, if context.analysis.is_rough() { 40 } else { 120 });
    let trace = |chain| {
        (0..steps + 1)
            .step_by(steps / most + 1)
            .map(move |step| (step as f64, chains.value(chain, step, problem.focus)))
    };
    let heights =
        Interval::spanning((0..CHAINS).flat_map(trace).map(|point| point.1)).union(usual).within(usual.padded(10.0));
    let x = Axis::new("Step", Interval::new(0.0, (steps as f64).max(10.0))).scaled(Scale::Whole);
    let mut panel = Panel::new(x, Axis::new(problem.quantities[problem.focus].symbol.clone(), heights))
        .headed("Four chains; warm-up shaded");
    let (end, Interval { low, high }) = (*warm_up as f64, panel.y.range);
    panel.add(Mark::new(Role::Muted, Shape::Fill(vec![(0.0, low), (0.0, high), (end, high), (end, low)])).faded(0.15));
    panel.marks.extend(
        (0..CHAINS).rev().map(|chain| Mark::line(Role::SERIES[chain], trace(chain).collect()).thin().faded(0.8)),
    );
    panel.placed(Place::Aside)
}

fn correlations(correlations: &[f64]) -> Panel {
    let lowest = correlations.iter().take(31).fold(0.0, |lowest, it| it.min(lowest));
    let mut panel = Panel::new(
        Axis::new("Lag", Interval::new(-0.6, 30.6)).scaled(Scale::Whole),
        Axis::new("Correlation", Interval::new(lowest, 1.0)),
    );
    panel.add(
        Mark::new(
            Role::Draw,
            Shape::Bars(correlations.iter().take(31).enumerate().map(|(lag, &it)| (lag as f64, it)).collect(), 0.7),
        )
        .faded(0.8),
    );
    panel.headed("Autocorrelation").placed(Place::Aside)
}
