//! A sampler at work: four chains, their histogram and diagnostics, and whether they can be trusted.

use super::{path, stepped, truth_panel};
use crate::figure::{Axis, Control, Figure, Group, Mark, Panel, Place, Role, Scale, Shape, Table};
use crate::infer::{CHAINS, Chains, Checks, Job, Problem, Setup};
use crate::math::{Interval, mean};
use crate::mcmc::{Diagnosis, Diagnostics, Outcome, Sampler};
use crate::scenario::{Stream, keys};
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

pub fn figure(context: &Context, sampler: Sampler) -> Figure {
    let Context { scenario, inference, memo, .. } = context;
    // A random walk needs longer in more dimensions.
    let usual = if sampler == Sampler::Metropolis && inference.single().is_none() { 3000 } else { 1000 };
    let (mut figure, wanted) = stepped(context, "Steps", usual, Chains::MOST_STEPS);
    let has_forms = inference.sampled().is_some_and(|model| model.has_forms());
    let signature = format!("{} {}", scenario.signature(&[&keys::FORM]), inference.pending);
    let kept = memo.keep("problem", signature.clone(), || inference.problem(scenario.is(&keys::FORM, "centred")));
    let Some(problem) = &*kept else { return figure };
    let step_size = scenario.optional(&keys::STEP_SIZE).unwrap_or(sampler.usual_step(problem.space.dimension()));
    figure.controls.push(Control::number_key(&keys::STEP_SIZE, step_size, Some(Interval::new(0.02, 50.0))));
    figure.controls.extend(has_forms.then(|| Control::of(&keys::FORM, scenario).within(Group::Model)));
    figure.controls.extend(
        [Control::of(&keys::START, scenario), Control::of(&keys::WARM_UP, scenario), Control::reseed("New chains")]
            .map(|it| it.within(Group::Chains)),
    );
    if inference.pending {
        return figure;
    }

    let setup = Setup { sampler, step_size, start: scenario.number(&keys::START), shown: path::shown(problem) };
    let signature = format!("{signature} {sampler:?} {step_size} {}", setup.start);
    let chains = memo.job("chains", signature.clone(), || Chains::new(problem, setup, scenario.random(Stream::Chains)));
    chains.borrow_mut().wanted = wanted;
    let (chains, warm_up) = (chains.borrow(), scenario.number(&keys::WARM_UP) as usize);
    let draws = chains.kept(problem.focus, warm_up);

    let truth = &*inference.posterior.dist;
    let start = chains.value(0, chains.steps(), problem.focus);
    let mut density = truth_panel(context, window::framed(window::bulk(truth), truth.support()));
    density.add(plot::histogram(density.x.range, &mut draws.iter().copied(), 40, Role::Draw).labelled("Draws"));
    let seen = density.x.range;
    figure.panels = path::panels(context, problem, &chains, density);
    figure.panels.push(traces(context, problem, &chains, warm_up, seen.including(start)));

    let accepted = write::percent(chains.count(Outcome::Accepted, 0) as f64 / (CHAINS * chains.steps().max(1)) as f64);
    figure.sentence = path::last_step(&chains);
    // The chains must stand still to be judged.
    if chains.is_done() && !context.hurried && chains.steps() >= warm_up + Diagnosis::FEWEST {
        let mut quantities = vec![problem.focus];
        quantities.extend((0..problem.quantities.len().min(2)).filter(|&other| other != problem.focus));
        let checks = memo
            .job("checks", format!("{signature} {wanted} {warm_up}"), || Checks::new(&chains, &quantities, warm_up));
        let checks = checks.borrow();
        if checks.is_done() {
            figure.sentence = verdict(context, &checks.found, mean(&draws), &accepted);
            figure.panels.push(correlations(&checks.correlations));
            let names: Vec<&str> =
                [""].into_iter().chain(quantities.iter().map(|&it| &*problem.quantities[it].symbol)).collect();
            let mut table = Table::plain("Diagnostics", &names);
            let columns: Vec<_> = checks.found.iter().copied().map(diagnostic_rows).collect();
            (0..5).for_each(|row| {
                table.row(columns[0][row].0, &columns.iter().map(|column| column[row].1.clone()).collect::<Vec<_>>())
            });
            table.row("Accepted", &vec![accepted; columns.len()]);
            figure.tables.push(table);
            return figure;
        }
    }
    figure.panels.push(correlations(&[]));
    figure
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

fn traces(context: &Context, problem: &Problem, chains: &Chains, warm_up: usize, usual: Interval) -> Panel {
    let (steps, most) = (chains.steps(), if context.hurried && !context.playing { 40 } else { 120 });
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
    let (end, Interval { low, high }) = (warm_up as f64, panel.y.range);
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
