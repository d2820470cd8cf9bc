//! The credible interval beside the MLE and its confidence intervals.

use crate::dist::DistRef;
use crate::figure::{Figure, Role, Table};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, plot, window};

pub fn figure(context: &Context) -> Figure {
    let (now, level) = (context.inference, context.scenario.level());
    let Some(mle) = now.mle() else {
        let no_peak = "With these data the likelihood has no peak, so there is no MLE and no confidence interval.";
        return Figure::saying(now.why_no_estimate().unwrap_or(no_peak.into()));
    };
    let likelihood = now.scaled_likelihood();
    let posterior = &now.posterior.dist;
    let mut rows = vec![(Role::Posterior, "Credible".to_owned(), posterior.equal_tailed(level), now.centre())];
    let confidence = now.model.confidence(now.question.focus, level).into_iter().zip([Role::Second, Role::Third]);
    rows.extend(
        confidence
            .map(|((name, interval), role)| (role, keys::PROCEDURE.label_of(name).to_owned(), interval, mle.value)),
    );

    // A Wald interval can leave the parameter's range, and the figure should show it doing so.
    let all = rows.iter().map(|row| row.2).reduce(Interval::union).unwrap_or(Interval::UNIT);
    let fit = window::framed(window::bulk(&**posterior).union(all.padded(0.4)), now.quantity().range).union(all);
    let dists: Vec<DistRef> = [posterior.clone()].into_iter().chain(likelihood.clone()).collect();
    let mut main = parameter_panel(&context.with_own_axes(&Default::default()), fit, &dists)
        .headed(data_heading(context.analysis));
    let points = plot::named_curve(&mut main, posterior, Role::Posterior, "Posterior");
    plot::shade(&mut main, &**posterior, &points, rows[0].2, Role::Posterior);
    if let Some(likelihood) = &likelihood {
        plot::named_curve(&mut main, likelihood, Role::Likelihood, "Likelihood");
    }

    let (symbol, level) = (&now.quantity().symbol, write::given_percent(level));
    let mut table = Table::plain("What each interval says", &["", "Estimate", "Interval", "Reading"]);
    for (role, name, interval, estimate) in &rows {
        let reading = match role {
            Role::Posterior => format!("Given this prior and these data, {symbol} is inside with probability {level}."),
            _ => format!(
                "The recipe aims to catch {symbol} in {level} of repeated experiments. This one did or did not."
            ),
        };
        // The MLE has no Monte Carlo error, though the posterior beside it may.
        let is_beside_draws = *role != Role::Posterior && posterior.effective_draws().is_some();
        let estimate = if is_beside_draws {
            write::resolved_brief(*estimate, interval.width())
        } else {
            posterior.shown(Some(*estimate))
        };
        table.row(name, &[estimate, write::interval(*interval), reading]);
    }
    let credible = if posterior.effective_draws().is_some() {
        posterior.shown_interval(rows[0].2)
    } else {
        write::interval(rows[0].2)
    };
    let sentence = format!(
        "A Bayesian says that {symbol} is in {credible} with probability {level}. A frequentist says that {} ({}) comes from a recipe meant to catch {symbol} {level} of the time.",
        write::interval(rows[rows.len() - 1].2),
        rows[rows.len() - 1].1
    );
    let labels: Vec<String> =
        [credible].into_iter().chain(rows[1..].iter().map(|row| write::interval(row.2))).collect();
    let intervals = plot::stacked_intervals(&mut main, &rows, &labels);
    let mut figure = Figure::saying(sentence).with_panels(vec![main, intervals]).with_tables(vec![table]);
    figure.record("Data", "maximum likelihood estimate", mle.value);
    rows.iter().for_each(|row| figure.record_interval(&row.1, row.2));
    figure
}
