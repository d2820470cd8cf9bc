//! The same observed mean at several sizes.

use crate::dist::DistRef;
use crate::figure::{Control, Figure, Role, Table};
use crate::math::sorted_distinct;
use crate::model::Single;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::parameter_panel;
use crate::view::{Context, plot, window};

pub fn figure(context: &Context, model: &dyn Single) -> Figure {
    let Context { scenario, inference, .. } = context;
    let controls = vec![Control::of(&keys::SIZES, scenario)];
    let sizes = sorted_distinct(scenario.numbers(&keys::SIZES).unwrap_or_default().to_vec());
    let at = |size: f64| Some((size, inference.with_data(model.data().resized(size))?.posterior.dist));
    let posteriors: Vec<(f64, DistRef)> = sizes.into_iter().rev().filter_map(at).collect();
    let (Some((most, narrowest)), Some((least, widest)), Some(mle)) =
        (posteriors.first(), posteriors.last(), model.estimate())
    else {
        return Figure::saying("There is no posterior at these sizes.").with_controls(controls);
    };
    let prior = inference.prior.as_ref().map(|prior| prior.dist.clone());
    let dists: Vec<DistRef> = posteriors.iter().map(|it| it.1.clone()).chain(prior.clone()).collect();
    let mle_text = write::resolved_brief(mle.value, narrowest.spread());
    let mut panel = parameter_panel(
        context,
        window::around(window::bulk(&*dists[0]), &dists[1..], model.parameter().range),
        &dists,
    )
    .headed(format!("The MLE is held at {mle_text}"));
    let level = write::given_percent(scenario.level());
    let columns = ["n", "Mean", "Standard deviation", "sd × √n", &format!("{level} interval")];
    let mut table = Table::plain("Posterior by size", &columns);
    for ((size, dist), role) in posteriors.iter().zip(Role::SERIES) {
        plot::named_curve(&mut panel, dist, role, &format!("n = {}", write::given(*size)));
        let [mean, sd, scaled] =
            [dist.mean(), dist.sd(), dist.sd().map(|sd| sd * size.sqrt())].map(|value| dist.shown(value));
        table.row(&write::given(*size), &[mean, sd, scaled, write::interval(dist.equal_tailed(scenario.level()))]);
    }
    table.rows.reverse();
    if let Some(prior) = prior {
        plot::named_curve(&mut panel, &prior, Role::Prior, "Prior");
    }
    panel.add(panel.upright(Role::Likelihood, mle.value));
    let sentence = format!(
        "From n = {} to {}, the posterior’s sd goes from {} to {}, and its mean from {} to {}, beside an MLE of {mle_text}.",
        write::given(*least),
        write::given(*most),
        widest.shown(widest.sd()),
        narrowest.shown(narrowest.sd()),
        widest.shown(widest.mean()),
        narrowest.shown(narrowest.mean()),
    );
    Figure::saying(sentence).with_panels(vec![panel]).with_tables(vec![table]).with_controls(controls)
}
