//! The same observed mean at several sizes.

use crate::dist::DistRef;
use crate::figure::{Figure, Role, Table};
use crate::infer::Inference;
use crate::text::write;
use crate::view::parameter::parameter_panel;
use crate::view::{Context, plot, window};

pub fn figure(context: &Context, sizes: &[(f64, Inference)]) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posteriors: Vec<(f64, DistRef)> = sizes.iter().map(|(size, it)| (*size, it.posterior.dist.clone())).collect();
    let Some(((most, narrowest), (least, widest))) = posteriors.first().zip(posteriors.last()) else {
        return Figure::saying("There is no posterior at these sizes.");
    };
    let mle = sizes[0].1.mle().map(|estimate| estimate.value);
    let mut figure = Figure::default();
    let prior = inference.prior().map(|prior| prior.dist.clone());
    let dists: Vec<DistRef> = posteriors.iter().map(|it| it.1.clone()).chain(prior.clone()).collect();
    let mle_text = mle.map(|mle| write::resolved_brief(mle, narrowest.spread()));
    let mut panel = parameter_panel(
        context,
        window::around(window::bulk(&*dists[0]), &dists[1..], inference.quantity().range),
        &dists,
    )
    .headed(mle_text.as_ref().map_or("The data keep their pattern".into(), |mle| format!("The MLE is held at {mle}")));
    let level = write::given_percent(scenario.level());
    let columns = ["n", "Mean", "Standard deviation", "sd × √n", &format!("{level} interval")];
    let mut table = Table::plain("Posterior by size", &columns);
    for ((size, dist), role) in posteriors.iter().zip(Role::SERIES) {
        let name = format!("n = {}", write::given(*size));
        plot::named_curve(&mut panel, dist, role, &name);
        figure.record(&name, "mean", dist.mean());
        figure.record(&name, "sd", dist.sd());
        figure.record_interval(&name, dist.equal_tailed(scenario.level()));
        let [mean, sd, scaled] =
            [dist.mean(), dist.sd(), dist.sd().map(|sd| sd * size.sqrt())].map(|value| dist.shown(value));
        table.row(&write::given(*size), &[mean, sd, scaled, write::interval(dist.equal_tailed(scenario.level()))]);
    }
    table.rows.reverse();
    if let Some(prior) = prior {
        plot::named_curve(&mut panel, &prior, Role::Prior, "Prior");
    }
    panel.marks.extend(mle.map(|mle| panel.upright(Role::Likelihood, mle)));
    let beside = mle_text.map_or(String::new(), |mle| format!(", beside an MLE of {mle}"));
    let change = |name: &str, of: &dyn Fn(&DistRef) -> Option<f64>| {
        Some(format!("{name} from {} to {}", widest.shown(Some(of(widest)?)), narrowest.shown(Some(of(narrowest)?))))
    };
    let width = change("sd goes", &|it| it.sd())
        .or_else(|| change("interval goes in width", &|it| Some(it.equal_tailed(scenario.level()).width())));
    let centre = change("mean", &|it| it.mean()).or_else(|| change("median", &|it| Some(it.median())));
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
