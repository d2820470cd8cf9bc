//! The credible interval beside the MLE and its confidence intervals.

use crate::figure::{Figure, Role, Table};
use crate::math::Interval;
use crate::model::Single;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, inputs, plot, window};

pub fn figure(context: &Context, model: &dyn Single) -> Figure {
    let (data, control) = inputs::amount(context.scenario, model);
    let (model, level) = (model.with_data(data), context.scenario.level());
    let (Some(now), Some(mle), Some(likelihood)) =
        (context.inference.with_data(data), model.estimate(), model.scaled_likelihood())
    else {
        return Figure::saying("There is no posterior at this size.").with_controls(vec![control]);
    };
    let posterior = &now.posterior.dist;
    let mut rows = vec![(Role::Posterior, "Credible".to_owned(), posterior.equal_tailed(level), posterior.centre())];
    let confidence = model.confidence(level).into_iter().zip([Role::Second, Role::Third]);
    rows.extend(confidence.map(|((name, interval), role)| (role, name.to_owned(), interval, mle.value)));

    // A Wald interval can leave the parameter's range, and the figure should show it doing so.
    let all = rows.iter().map(|row| row.2).reduce(Interval::union).unwrap_or(Interval::UNIT);
    let fit = window::framed(window::bulk(&**posterior).union(all.padded(0.4)), model.parameter().range).union(all);
    let dists = [posterior.clone(), likelihood.clone()];
    let mut main = parameter_panel(&context.with_own_axes(&Default::default()), fit, &dists).headed(data_heading(&now));
    let points = plot::named_curve(&mut main, posterior, Role::Posterior, "Posterior");
    plot::shade(&mut main, &**posterior, &points, rows[0].2, Role::Posterior);
    plot::named_curve(&mut main, &likelihood, Role::Likelihood, "Likelihood");

    let (symbol, level) = (model.parameter().symbol, write::given_percent(level));
    let mut table = Table::plain("What each interval says", &["", "Estimate", "Interval", "Reading"]);
    for (role, name, interval, estimate) in &rows {
        let reading = match role {
            Role::Posterior => format!("Given this prior and these data, {symbol} is inside with probability {level}."),
            _ => format!(
                "The recipe aims to catch {symbol} in {level} of repeated experiments. This one did or did not."
            ),
        };
        table.row(name, &[posterior.shown(Some(*estimate)), write::interval(*interval), reading]);
    }
    let sentence = format!(
        "A Bayesian says that {symbol} is in {} with probability {level}. A frequentist says that {} ({}) comes from a recipe meant to catch {symbol} {level} of the time.",
        write::interval(rows[0].2),
        write::interval(rows[rows.len() - 1].2),
        rows[rows.len() - 1].1
    );
    let intervals = plot::stacked_intervals(&mut main, &rows);
    Figure::saying(sentence).with_panels(vec![main, intervals]).with_tables(vec![table]).with_controls(vec![control])
}
