//! Up to four priors on the same data.

use crate::dist::DistRef;
use crate::figure::{Control, Figure, Group, Panel, Place, Role, Table};
use crate::infer::Inference;
use crate::key::Key;
use crate::math::Interval;
use crate::model::{PriorSlot, Single};
use crate::prior::Prior;
use crate::scenario::keys;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, grips, inputs, plot, window};

struct Contender {
    key: &'static Key,
    name: String,
    role: Role,
    inference: Inference,
}

/// For a rival that the link leaves out: firm and low, firm and high, or vague, beside the user's prior.
fn suggestion(context: &Context, index: usize) -> (String, Prior) {
    let (inference, family) = (context.inference, context.scenario.definition.priors[0].usual);
    let dist = &inference.prior.as_ref().unwrap_or(&inference.posterior).dist;
    let (ends, sd) = (dist.equal_tailed(0.85), dist.spread());
    let (name, mean, sd) =
        [("Low", ends.low, 0.4 * sd), ("High", ends.high, 0.4 * sd), ("Vague", dist.centre(), 3.0 * sd)][index];
    (name.into(), Prior::near(family, mean, sd))
}

pub fn figure(context: &Context, model: &dyn Single) -> Figure {
    let scenario = context.scenario;
    let (data, amount) = inputs::amount(scenario, model);
    let mut controls =
        vec![Control::of(&keys::PRIORS, scenario), Control::of(keys::NAMES[0], scenario).within(Group::Rivals)];
    controls.extend(model.has_data().then_some(amount));
    let (mut contenders, mut failure) = (Vec::new(), None);
    for index in 0..scenario.text_of(&keys::PRIORS).parse().unwrap_or(2) {
        let (role, key) =
            (Role::SERIES[index], if index == 0 { scenario.definition.prior() } else { keys::RIVALS[index - 1] });
        let (usual_name, prior) = match scenario.prior(key) {
            Some(prior) => (if index == 0 { "Yours".into() } else { prior.title() }, prior),
            None => suggestion(context, index - 1),
        };
        let name = Some(scenario.text_of(keys::NAMES[index])).filter(|name| !name.is_empty()).unwrap_or(usual_name);
        if index > 0 {
            let own = [Control::of(keys::NAMES[index], scenario).named(key.label)].into_iter().chain(inputs::prior(
                context,
                inputs::Place::of(PriorSlot { key, ..scenario.definition.priors[0] }),
                &prior,
            ));
            controls.extend(own.map(|control| control.within(Group::Rivals).coloured(role)));
        }
        match Inference::new(model.with_data(data), &prior) {
            Ok(inference) => contenders.push(Contender { key, name, role, inference }),
            Err(error) => failure = Some(format!("{name}: {}", error.message)),
        }
    }
    if let Some(sentence) = failure {
        return Figure::saying(sentence).with_controls(controls);
    }

    let posteriors: Vec<DistRef> = contenders.iter().map(|it| it.inference.posterior.dist.clone()).collect();
    let (level, range) = (scenario.level(), model.parameter().range);
    let mut main = overlay(context, &posteriors, range).headed(data_heading(&contenders[0].inference));
    let mut rows = Vec::new();
    for (it, dist) in contenders.iter().zip(&posteriors) {
        plot::named_curve(&mut main, dist, it.role, &it.name);
        rows.push((it.role, it.name.clone(), dist.equal_tailed(level), dist.centre()));
    }
    let centres = Interval::spanning(rows.iter().map(|row| row.3));
    let [low, high] = [centres.low, centres.high]
        .map(|centre| write::resolved(centre, centres.width().max(posteriors[0].spread() / 100.0)));
    let mut sentence = format!(
        "At n = {}, the estimates of {} run from {low} to {high}.",
        write::given(data.size),
        model.parameter().symbol
    );
    let evidences = contenders.iter().filter_map(|it| Some((it, it.inference.ln_evidence?)));
    let best = evidences.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| model.has_data());
    if let Some((best, _)) = best {
        sentence += &format!(" The prior that foresaw the data best is “{}”.", best.name);
    }
    let columns =
        ["", "Prior", "Mean", &format!("{} interval", write::given_percent(level)), "Evidence", "Beside the best"];
    let mut table = Table::plain("Posterior under each prior", &columns);
    for ((it, dist), row) in contenders.iter().zip(&posteriors).zip(&rows) {
        let evidence = |less: f64| it.inference.ln_evidence.map_or("none".into(), |ln| write::from_ln(ln - less));
        let cells = [
            it.inference.stated.title(),
            dist.shown(dist.mean()),
            write::interval(row.2),
            evidence(0.0),
            evidence(best.map_or(0.0, |best| best.1)),
        ];
        table.row(&it.name, &cells);
    }
    let intervals = plot::stacked_intervals(&mut main, &rows);
    let before = model.has_data().then(|| priors(context, &contenders, range));
    Figure::saying(sentence)
        .with_panels([main, intervals].into_iter().chain(before).collect())
        .with_tables(vec![table])
        .with_controls(controls)
}

/// Axes that show all of `dists`.
fn overlay(context: &Context, dists: &[DistRef], range: Interval) -> Panel {
    let all = dists.iter().map(|dist| window::bulk(&**dist)).reduce(Interval::union).unwrap_or(Interval::UNIT);
    let axes = Default::default();
    // The amount of data changes the scale a hundredfold, so the axes follow it at once.
    parameter_panel(&context.with_own_axes(&axes), window::around(all.padded(0.1).within(range), &[], range), dists)
}

fn priors(context: &Context, contenders: &[Contender], range: Interval) -> Panel {
    let proper = || contenders.iter().filter_map(|it| Some((it, it.inference.prior.as_ref()?)));
    let mut panel = overlay(context, &proper().map(|it| it.1.dist.clone()).collect::<Vec<_>>(), range);
    (panel.x.range, panel.y.range) =
        (context.axes.steady("priors", panel.x.range), context.axes.steady("prior density", panel.y.range));
    for (it, prior) in proper() {
        let curve = plot::curve(&mut panel, &prior.dist, it.role, &it.name);
        panel.add(curve.dashed_like(Role::Prior).labelled(it.name.clone()));
        if prior.form.as_ref().is_some_and(|form| form.family().is_some()) {
            grips::attach(
                context,
                &mut panel,
                PriorSlot { key: it.key, ..context.scenario.definition.priors[0] },
                prior,
                it.role,
            );
        }
    }
    panel.headed("The priors").placed(Place::Aside)
}
