//! The same observed mean at several sizes.

use crate::dist::DistRef;
use crate::figure::{Figure, Role, Table};
use crate::infer::Inference;
use crate::text::{spoken, write};
use crate::view::parameter::parameter_panel;
use crate::view::speech::Speech;
use crate::view::{Context, plot, window};

/// `sizes` run from the largest to the smallest.
pub fn figure(context: &Context, sizes: &[(f64, Inference)]) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posteriors: Vec<(f64, DistRef)> =
        sizes.iter().map(|(size, at_size)| (*size, at_size.posterior.dist.clone())).collect();
    let Some(((most, narrowest), (least, widest))) = posteriors.first().zip(posteriors.last()) else {
        return Figure::saying("There is no posterior at these sizes.");
    };
    let (_, at_most) = &sizes[0];
    let mle = at_most.mle().map(|estimate| estimate.value);
    let mut figure = Figure::default();
    let prior = inference.prior().map(|prior| prior.dist.clone());
    let dists: Vec<DistRef> = posteriors.iter().map(|(_, dist)| dist.clone()).chain(prior.clone()).collect();
    let mle_text = mle.map(|mle| write::resolved_brief(mle, narrowest.spread()));
    let heading = match &mle_text {
        Some(mle) => format!("The MLE is held at {mle}"),
        None => "The data keep their pattern".into(),
    };
    let fit = window::around(window::bulk(&*dists[0]), &dists[1..], inference.quantity().range);
    let mut panel = parameter_panel(context, fit, &dists).headed(heading);
    let level = scenario.level();
    let columns = ["n", "Mean", "Standard deviation", "sd × √n", &format!("{} interval", write::given_percent(level))];
    let mut table = Table::plain("Posterior by size", &columns);
    for ((size, dist), role) in posteriors.iter().zip(Role::SERIES) {
        let name = format!("n = {}", write::given(*size));
        plot::named_curve(&mut panel, dist, role, &name);
        let interval = dist.equal_tailed(level);
        figure.record(&name, "mean", dist.mean());
        figure.record(&name, "sd", dist.sd());
        figure.record_interval(&name, interval);
        let [mean, sd, scaled] =
            [dist.mean(), dist.sd(), dist.sd().map(|sd| sd * size.sqrt())].map(|value| dist.shown(value));
        table.row(&write::given(*size), &[mean, sd, scaled, write::interval(interval)]);
    }
    table.rows.reverse();
    if let Some(prior) = prior {
        plot::named_curve(&mut panel, &prior, Role::Prior, "Prior");
    }
    if let Some(mle) = mle {
        panel.add(panel.upright(Role::Likelihood, mle));
    }
    let speech = Speech::of_dist(inference.quantity(), &**narrowest);
    let [first, last] = [&sizes[sizes.len() - 1].1, at_most].map(|at_size| speech.value(at_size.centre()));
    let [before, after] = [widest, narrowest].map(|dist| dist.equal_tailed(level).width());
    let change = if after > before && before > 0.0 {
        format!("gets {} times as wide", spoken::number(after / before))
    } else if after > 0.0 && before > 0.0 {
        format!("gets {} times as narrow", spoken::number(before / after))
    } else if after > 0.0 {
        "opens out from a single value".into()
    } else {
        "ends as a single value".into()
    };
    let least = inference.model.size_in_words(*least, &scenario.words);
    let most = write::given(*most);
    figure.sentence = format!("From {least} to {most}, the interval {change}");
    figure.sentence += &if first == last {
        format!(", around {last}.")
    } else {
        format!(", and our estimate moves from {first} to {last}.")
    };
    figure.sentence.extend(mle.map(|mle| format!(" The data alone say {}.", speech.value(mle))));
    if inference.model.dimension() > inference.model.unknowns().len().max(inference.model.parameters().len()) {
        figure.sentence += " A larger n sharpens each row of the data, and adds no rows.";
    }
    figure.with_panels(vec![panel]).with_tables(vec![table])
}
