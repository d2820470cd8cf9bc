//! The same observed mean at several sizes.

use crate::dist::DistRef;
use crate::figure::{Figure, Role, Table};
use crate::infer::Inference;
use crate::text::write;
use crate::view::parameter::parameter_panel;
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
    let beside = mle_text.map_or(String::new(), |mle| format!(", beside an MLE of {mle}"));
    let width = change_in_words("sd goes", widest, narrowest, |dist| dist.sd()).or_else(|| {
        change_in_words("interval goes in width", widest, narrowest, |dist| Some(dist.equal_tailed(level).width()))
    });
    let centre = change_in_words("mean", widest, narrowest, |dist| dist.mean())
        .or_else(|| change_in_words("median", widest, narrowest, |dist| Some(dist.median())));
    let [least, most] = [least, most].map(|size| write::given(*size));
    figure.sentence = format!(
        "From n = {least} to {most}, the posterior’s {}, and its {}{beside}.",
        width.unwrap_or_default(),
        centre.unwrap_or_default()
    );
    if inference.model.dimension() > inference.model.unknowns().len().max(inference.model.parameters().len()) {
        figure.sentence += " A larger n sharpens each row of the data, and adds no rows.";
    }
    figure.with_panels(vec![panel]).with_tables(vec![table])
}

/// "mean from 0.4 to 0.5". `None` where either distribution has no such summary.
fn change_in_words(
    name: &str,
    from: &DistRef,
    to: &DistRef,
    summary: impl Fn(&DistRef) -> Option<f64>,
) -> Option<String> {
    let before = summary(from)?;
    let after = summary(to)?;
    Some(format!("{name} from {} to {}", from.shown(Some(before)), to.shown(Some(after))))
}
