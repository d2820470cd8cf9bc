//! A sampler at work: four chains, their histogram and diagnostics, and whether they can be trusted.

use super::arithmetic::Proposal;
use super::diagnostics::{self, autocorrelation_panel, chain_line};
use super::{add_histogram, path, truth_panel};
use crate::analysis::ChainRun;
use crate::dist::{Dist, Draws};
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Scale, Table};
use crate::infer::{CHAINS, Discrepancy};
use crate::math::{Interval, mean};
use crate::mcmc::{Diagnostics, Doubt, Outcome, Sampler};
use crate::scenario::keys;
use crate::text::{spoken, write};
use crate::view::{Context, window};

pub fn figure(context: &Context, run: &ChainRun) -> Figure {
    let chains = &run.chains;
    let focus = chains.problem.focus;
    let truth = &*context.inference.posterior.dist;
    let draws = chains.kept(focus, run.warm_up, run.steps);
    let mut proposal = Proposal::last(run);
    let watched = context.scenario.chosen(&keys::WATCH);
    let is_on_a_line = chains.problem.target.dimension() == 1 && chains.problem.watched[0] == focus;
    let mut span = window::bulk(truth);
    if watched == "walk" && is_on_a_line && chains.setup.sampler == Sampler::Metropolis {
        // Room for any usual proposal, so that the axis seldom has to move for one.
        span = span.padded(0.5).within(truth.support());
        span = proposal.iter().map(Proposal::span).fold(span, Interval::union).within(truth.support());
    }
    let mut density = truth_panel(context, window::framed(span, truth.support()));
    add_histogram(&mut density, &draws);
    let usual = density.x.range.including(chains.value(0, run.steps, focus));
    let panels = match (watched, chains.setup.sampler) {
        ("walk", Sampler::Metropolis) if is_on_a_line => {
            proposal = proposal.map(|proposal| proposal.on_scale_of(truth));
            if let Some(proposal) = &proposal {
                proposal.add_to(&mut density, run);
            }
            vec![density]
        }
        ("walk", _) if !is_on_a_line => vec![path::plane(context, run, density.heading)],
        _ => path::panels(context, run, density),
    };
    let sentence = proposal.as_ref().map_or_else(|| path::last_step(run), |proposal| proposal.in_words(run.steps));
    let mut figure = Figure::saying(sentence).with_panels(panels);
    match watched {
        "walk" if chains.setup.sampler == Sampler::Metropolis => {
            figure
                .panels
                .push(proposal.map_or(Panel { is_essential: true, ..Panel::inset() }, |proposal| proposal.strip()));
        }
        "walk" => {}
        "traces" => figure.panels.push(traces(context, run, usual)),
        _ => figure.panels.extend([traces(context, run, usual), autocorrelation_panel(&run.autocorrelations)]),
    }
    let Some(&(_, first)) = run.diagnostics.first() else { return figure };

    figure.sentence = verdict(run);
    figure.record("Chains", "mean", mean(&draws));
    figure.record("Chains", "error of the mean", first.mcse);
    figure.record("Chains", "R-hat", first.r_hat);
    figure.record("Chains", "bulk ESS", first.bulk_ess);
    figure.record("Chains", "tail ESS", first.tail_ess);
    figure.record("Chains", "divergences", first.divergences as f64);
    figure.with_tables(vec![summaries(context, draws, first), diagnostics_table(run)])
}

fn percent_accepted(run: &ChainRun) -> String {
    spoken::share(run.chains.count(Outcome::Accepted, 0, run.steps) as f64 / (CHAINS * run.steps) as f64)
}

/// A column for each quantity.
fn diagnostics_table(run: &ChainRun) -> Table {
    let mut headings = vec![""];
    let mut columns = Vec::new();
    for (quantity, found) in &run.diagnostics {
        headings.push(&run.chains.problem.quantities[*quantity].symbol);
        columns.push(diagnostics::cells(found));
    }
    let mut table = Table::plain("Diagnostics", &headings);
    for (row, name) in diagnostics::NAMES.into_iter().enumerate() {
        let cells: Vec<String> = columns.iter().map(|column| column[row].clone()).collect();
        table.row(name, &cells);
    }
    table.row("Accepted", &vec![percent_accepted(run); columns.len()]);
    table
}

/// The draws' summaries, each with its own Monte Carlo error, beside the right answer.
fn summaries(context: &Context, draws: Vec<f64>, found: Diagnostics) -> Table {
    let truth = &*context.inference.posterior.dist;
    let level = context.scenario.level();
    let moments = [truth.mean(), truth.variance()].iter().flatten().count();
    let drawn = Draws::new(draws, truth.support(), false, moments, found.bulk_ess.max(1.0));
    let (heading, column) = match truth.effective_draws() {
        Some(_) => ("The draws beside the page’s own", "The page’s"),
        None => ("The draws beside the right answer", "Right answer"),
    };
    let mut table = Table::new(heading, &[("", Role::Ink), ("Draws", Role::Draw), (column, Role::Posterior)]);
    let drawn_mean = match drawn.mean() {
        Some(mean) => write::with_error(mean, found.mcse),
        None => (&drawn as &dyn Dist).shown(None),
    };
    table.row("Mean", &[drawn_mean, truth.shown(truth.mean())]);
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist) -> String| table.row(name, &[cell(&drawn), cell(truth)]);
    row("Standard deviation", &|dist| dist.shown_sd());
    row("Median", &|dist| dist.shown_median());
    for p in [(1.0 - level) / 2.0, (1.0 + level) / 2.0] {
        row(&format!("{} quantile", write::given_percent(p)), &|dist| dist.shown_quantile(p));
    }
    table
}

fn verdict(run: &ChainRun) -> String {
    let found: Vec<Diagnostics> = run.diagnostics.iter().map(|&(_, found)| found).collect();
    let worst_r_hat = found.iter().fold(0.0, |worst, each| each.r_hat.max(worst));
    let r_hat = spoken::apart(worst_r_hat, (worst_r_hat - 1.0).clamp(0.001, 0.01));
    let accepted = percent_accepted(run);
    if let Some(doubt) = Diagnostics::doubt(&found) {
        let doubt = doubt_in_words(doubt, &r_hat);
        return format!("Do not trust this run: {doubt}. It accepted {accepted} of its proposals.");
    }
    if let Some((quantity, discrepancy)) = run.discrepancy {
        let fault = discrepancy_in_words(discrepancy, &run.chains.problem.quantities[quantity].symbol);
        return format!(
            "R-hat is fine at {r_hat}, and yet this run is wrong: {fault}. Diagnostics see only where the chains went."
        );
    }
    let worst_ess = found.iter().fold(f64::INFINITY, |worst, each| each.bulk_ess.min(each.tail_ess).min(worst));
    let ess = spoken::number(worst_ess);
    format!(
        "This run can be trusted: the chains agree, and their draws are worth {ess} independent ones. It accepted {accepted} of its proposals."
    )
}

fn doubt_in_words(doubt: Doubt, r_hat: &str) -> String {
    match doubt {
        Doubt::Divergences(count) => {
            let trajectories = write::count_of(count as f64, "trajectory", "trajectories");
            format!("{trajectories} diverged, so part of the posterior is being missed")
        }
        Doubt::RHat(_) => format!("the chains disagree (R-hat {r_hat})"),
        Doubt::Ess(ess) => format!("its draws are worth only {} independent ones", write::given(ess.round())),
    }
}

fn discrepancy_in_words(discrepancy: Discrepancy, symbol: &str) -> String {
    match discrepancy {
        Discrepancy::MissedHump(mode, mass) => format!(
            "every chain missed the hump at {symbol} = {}, which holds {}",
            write::brief(mode, 3),
            write::percent(mass)
        ),
        Discrepancy::Mean(own, right) => {
            let gap = (own - right).abs();
            format!(
                "its mean for {symbol} is {}, and the right one is {}",
                write::resolved(own, gap),
                write::resolved(right, gap)
            )
        }
        Discrepancy::Share(x, share, right_share) => format!(
            "{} of its draws of {symbol} lie below {}, where {} should",
            write::percent(share),
            write::brief(x, 3),
            write::given_percent(right_share)
        ),
    }
}

/// The vertical axis takes in `usual`, and follows a stray chain for up to ten times its width.
fn traces(context: &Context, run: &ChainRun, usual: Interval) -> Panel {
    let problem = &run.chains.problem;
    let most_points = if context.analysis.is_rough() { 40 } else { 120 };
    let trace = |chain| {
        let thinned = (0..=run.steps).step_by(run.steps / most_points + 1);
        thinned.map(move |step| (step as f64, run.chains.value(chain, step, problem.focus)))
    };
    let visited = Interval::spanning((0..CHAINS).flat_map(trace).map(|(_, value)| value));
    let heights = visited.union(usual).within(usual.padded(10.0));
    let x = Axis::new("Step", Interval::new(0.0, (run.steps as f64).max(10.0))).scaled(Scale::Whole);
    let y = Axis::new(&problem.quantities[problem.focus].symbol, heights);
    let mut panel = Panel::new(x, y).headed("Four chains; warm-up shaded");
    panel.add(Mark::block(Role::Muted, Interval::new(0.0, run.warm_up as f64), panel.y.range).faded(0.15));
    // The first chain is drawn last, on top.
    panel.marks.extend((0..CHAINS).rev().map(|chain| chain_line(chain, trace(chain).collect())));
    panel.placed(Place::Aside)
}
