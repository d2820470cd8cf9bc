//! The credible interval beside the MLE and its confidence intervals.

use crate::dist::DistRef;
use crate::figure::{Figure, Panel, Role, Table};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::speech::Speech;
use crate::view::{Context, plot, window};

/// The credible interval, or one confidence interval.
struct Row {
    role: Role,
    name: String,
    interval: Interval,
    estimate: f64,
}

/// The credible interval comes first.
fn rows(context: &Context, mle: f64) -> Vec<Row> {
    let now = context.inference;
    let level = context.scenario.level();
    let credible = now.posterior.dist.equal_tailed(level);
    let mut rows =
        vec![Row { role: Role::Posterior, name: "Credible".into(), interval: credible, estimate: now.centre() }];
    let confidence = now.model.confidence(now.question.focus, level);
    for ((procedure, interval), role) in confidence.into_iter().zip([Role::Second, Role::Third]) {
        rows.push(Row { role, name: keys::PROCEDURE.label_of(procedure).to_owned(), interval, estimate: mle });
    }
    rows
}

fn curves(context: &Context, rows: &[Row]) -> Panel {
    let now = context.inference;
    let posterior = &now.posterior.dist;
    let likelihood = now.scaled_likelihood();
    // A Wald interval can leave the parameter's range, and the figure should show it doing so.
    let all = rows.iter().map(|row| row.interval).reduce(Interval::union).unwrap_or(Interval::UNIT);
    let fit = window::framed(window::bulk(&**posterior).union(all.padded(0.4)), now.quantity().range).union(all);
    let dists: Vec<DistRef> = [posterior.clone()].into_iter().chain(likelihood.clone()).collect();
    let mut panel = parameter_panel(&context.with_own_axes(&Default::default()), fit, &dists)
        .headed(data_heading(context.analysis));
    let points = plot::named_curve(&mut panel, posterior, Role::Posterior, "Posterior");
    plot::shade(&mut panel, &**posterior, &points, rows[0].interval, Role::Posterior);
    if let Some(likelihood) = &likelihood {
        plot::named_curve(&mut panel, likelihood, Role::Likelihood, "Likelihood");
    }
    panel
}

fn table(context: &Context, rows: &[Row]) -> Table {
    let posterior = &context.inference.posterior.dist;
    let symbol = &context.inference.quantity().symbol;
    let level = write::given_percent(context.scenario.level());
    let mut table = Table::plain("What each interval says", &["", "Estimate", "Interval", "Reading"]);
    for row in rows {
        let is_credible = row.role == Role::Posterior;
        let reading = if is_credible {
            format!("Given this prior and these data, {symbol} is inside with probability {level}.")
        } else {
            format!("The recipe aims to catch {symbol} in {level} of repeated experiments. This one did or did not.")
        };
        // The MLE has no Monte Carlo error, though the posterior beside it may.
        let estimate = if !is_credible && posterior.effective_draws().is_some() {
            write::resolved_brief(row.estimate, row.interval.width())
        } else {
            posterior.shown(Some(row.estimate))
        };
        table.row(&row.name, &[estimate, write::interval(row.interval), reading]);
    }
    table
}

pub fn figure(context: &Context) -> Figure {
    let now = context.inference;
    let Some(mle) = now.mle() else {
        let no_peak = "With these data the likelihood has no single rounded peak, so there is no standard error to build a confidence interval from.";
        return Figure::saying(now.why_no_estimate().unwrap_or(no_peak.into()));
    };
    let rows = rows(context, mle.value);
    let posterior = &now.posterior.dist;
    let credible = if posterior.effective_draws().is_some() {
        posterior.shown_interval(rows[0].interval)
    } else {
        write::interval(rows[0].interval)
    };
    let level = write::given_percent(context.scenario.level());
    let last = &rows[rows.len() - 1];
    let speech = Speech::about(now.quantity(), rows[0].interval);
    let sentence = format!(
        "A Bayesian is {level} sure that {} lies {}. A frequentist reports {} ({}), from a recipe meant to catch it {level} of the time.",
        speech.noun(),
        speech.between(rows[0].interval),
        speech.from_to(last.interval),
        last.name
    );

    let mut main = curves(context, &rows);
    let mut labels = vec![credible];
    labels.extend(rows[1..].iter().map(|row| write::interval(row.interval)));
    let stacked: Vec<_> = rows.iter().map(|row| (row.role, row.name.clone(), row.interval, row.estimate)).collect();
    let intervals = plot::stacked_intervals(&mut main, &stacked, &labels);
    let mut figure =
        Figure::saying(sentence).with_panels(vec![main, intervals]).with_tables(vec![table(context, &rows)]);
    figure.record("Data", "maximum likelihood estimate", mle.value);
    for row in &rows {
        figure.record_interval(&row.name, row.interval);
    }
    figure
}
