//! A sampler at work: four chains, their histogram and diagnostics, and whether they can be trusted.

use super::{path, truth_panel};
use crate::analysis::ChainRun;
use crate::dist::{Dist, Draws};
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role, Scale, Shape, Table};
use crate::infer::{CHAINS, Discrepancy};
use crate::math::{Interval, mean};
use crate::mcmc::{Diagnostics, Doubt, Outcome};
use crate::text::write;
use crate::view::{Context, plot, window};

pub(super) fn diagnostic_rows(it: Diagnostics) -> [(&'static str, String); 5] {
    [
        ("R-hat", write::significant(it.r_hat, 4)),
        ("Bulk ESS", write::given(it.bulk_ess.round())),
        ("Tail ESS", write::given(it.tail_ess.round())),
        ("Error of the mean", write::brief(write::round_significant(it.mcse, 2), 2)),
        ("Divergences", format!("{} in {}", it.divergences, write::given(it.draws as f64))),
    ]
}

/// So that chains differ in more than colour.
const DASHES: [Role; CHAINS] = [Role::Ink, Role::Prior, Role::Contrast, Role::Likelihood];

pub(super) fn chain_line(chain: usize, points: Vec<Point>) -> Mark {
    Mark::line(Role::SERIES[chain], points)
        .thin()
        .dashed_like(DASHES[chain])
        .exported_as(format!("Chain {}", chain + 1))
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
    figure.sentence = verdict(context, run, mean(&draws), &accepted);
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
        ("divergences", first.divergences as f64),
    ] {
        figure.record("Chains", name, value);
    }
    figure.with_tables(vec![summaries(context, draws, first), table])
}

/// The draws' summaries, each with its own Monte Carlo error, beside the right answer.
fn summaries(context: &Context, draws: Vec<f64>, found: Diagnostics) -> Table {
    let (truth, level) = (&*context.inference.posterior.dist, context.scenario.level());
    let moments = [truth.mean(), truth.variance()].iter().flatten().count();
    let drawn = Draws::new(draws, truth.support(), false, moments, found.bulk_ess.max(1.0));
    let (heading, column) = match truth.effective_draws() {
        Some(_) => ("The draws beside the page’s own", "The page’s"),
        None => ("The draws beside the right answer", "Right answer"),
    };
    let mut table = Table::new(heading, &[("", Role::Ink), ("Draws", Role::Draw), (column, Role::Posterior)]);
    let [own, right] = [&drawn as &dyn Dist, truth].map(|dist| dist.shown(dist.mean()));
    table.row("Mean", &[drawn.mean().map_or(own, |mean| write::with_error(mean, found.mcse)), right]);
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist) -> String| table.row(name, &[cell(&drawn), cell(truth)]);
    row("Standard deviation", &|dist| dist.shown_sd());
    row("Median", &|dist| dist.shown_median());
    for p in [(1.0 - level) / 2.0, (1.0 + level) / 2.0] {
        row(&format!("{} quantile", write::given_percent(p)), &|dist| dist.shown_quantile(p));
    }
    table
}

fn verdict(context: &Context, run: &ChainRun, mean: f64, accepted: &str) -> String {
    let found: Vec<Diagnostics> = run.diagnostics.iter().map(|it| it.1).collect();
    let r_hat = write::significant(found.iter().fold(0.0, |worst, it| it.r_hat.max(worst)), 4);
    let doubt = match (Diagnostics::doubt(&found), run.discrepancy) {
        (Some(Doubt::Divergences(count)), _) => {
            format!(
                "{} diverged, so part of the posterior is being missed",
                write::count_of(count as f64, "trajectory", "trajectories")
            )
        }
        (Some(Doubt::RHat(_)), _) => format!("the chains disagree (R-hat {r_hat})"),
        (Some(Doubt::Ess(ess)), _) => {
            format!("its draws are worth only {} independent ones", write::given(ess.round()))
        }
        (None, Some((quantity, discrepancy))) => {
            let (symbol, short) = (&run.chains.problem.quantities[quantity].symbol, |x| write::brief(x, 3));
            let fault = match discrepancy {
                Discrepancy::MissedHump(mode, p) => {
                    format!(
                        "every chain missed the hump at {symbol} = {}, which holds {}",
                        short(mode),
                        write::percent(p)
                    )
                }
                Discrepancy::Mean(own, right) => {
                    let [own, right] = [own, right].map(|it| write::resolved(it, (own - right).abs()));
                    format!("its mean for {symbol} is {own}, and the right one is {right}")
                }
                Discrepancy::Share(x, share, p) => {
                    format!(
                        "{} of its draws of {symbol} lie below {}, where {} should",
                        write::percent(share),
                        short(x),
                        write::given_percent(p)
                    )
                }
            };
            return format!(
                "R-hat is fine at {r_hat}, and yet this run is wrong: {fault}. Diagnostics see only where the chains went."
            );
        }
        (None, None) => {
            let truth = &context.inference.posterior.dist;
            let means = truth.sd().map_or(String::new(), |_| {
                format!(
                    " Its mean is {}; {} is {}.",
                    write::with_error(mean, found[0].mcse),
                    if truth.effective_draws().is_some() { "the page’s own" } else { "the right one" },
                    truth.shown(truth.mean())
                )
            });
            let ess = found.iter().fold(f64::INFINITY, |worst, it| it.bulk_ess.min(it.tail_ess).min(worst));
            return format!(
                "This run can be trusted: R-hat {r_hat}, ESS {}, {accepted} accepted.{means}",
                write::given(ess.round())
            );
        }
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
    panel.add(Mark::block(Role::Muted, Interval::new(0.0, *warm_up as f64), panel.y.range).faded(0.15));

    panel.marks.extend((0..CHAINS).rev().map(|chain| chain_line(chain, trace(chain).collect())));
    panel.placed(Place::Aside)
}

pub(super) fn correlations(correlations: &[f64]) -> Panel {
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
        .faded(0.8)
        .exported_as("Autocorrelation"),
    );
    panel.headed("Autocorrelation").placed(Place::Aside)
}
