//! One observation at a time: each posterior is the next prior.

use super::Sequence;
use crate::figure::{Action, Control, Figure, Mark, Role};
use crate::infer::Inference;
use crate::key::Edit;
use crate::scenario::{Scenario, keys};
use crate::text::write;
use crate::view::parameter::{parameter_panel, titled};
use crate::view::{Context, plot, window};

pub fn figure(context: &Context, sequence: &Sequence) -> Figure {
    let (step, level) = (sequence.step, context.scenario.level());
    let Some(now) = sequence.inference_at(context, step) else {
        return Figure::saying("This prior needs more data before there is a posterior. Press Step.");
    };
    let posterior = &now.posterior.dist;
    let fit = window::of_parameter(context, &now);
    let fit = sequence.truth.map_or(fit, |truth| fit.including(truth));
    // The newest first, then ever further back.
    let earlier = [1, 2, 3, 5, 8, 13, 30, 100, 300, 1000].into_iter().take(context.resolution());
    let earlier: Vec<Inference> =
        earlier.filter_map(|back| sequence.inference_at(context, step.checked_sub(back)?)).collect();
    let dists: Vec<_> = [&now].into_iter().chain(earlier.first()).map(|it| it.posterior.dist.clone()).collect();
    let mut panel = parameter_panel(context, fit, &dists).headed(sequence.heading(&now));

    let (role, name) = if step == 0 { (Role::Prior, "Prior") } else { (Role::Posterior, "Posterior") };
    let points = plot::named_curve(&mut panel, posterior, role, &titled(name, &now.posterior));
    let interval = posterior.equal_tailed(level);
    plot::shade(&mut panel, &**posterior, &points, interval, role);
    plot::call_out(&mut panel, &**posterior, interval, role);
    if let Some(last) = earlier.first() {
        plot::named_curve(&mut panel, &last.posterior.dist, Role::Prior, "Before this step");
    }
    for (age, older) in earlier.iter().enumerate().skip(1) {
        let faded = Mark::line(Role::Muted, plot::density_points(&panel, &*older.posterior.dist));
        panel.add(faded.thin().faded(0.3 * 0.88_f64.powi(age as i32 - 1)));
    }
    sequence.mark_truth(&mut panel, |panel, role, x| panel.upright(role, x));

    let shown = |inference: &Inference| write::resolved(inference.posterior.dist.centre(), posterior.spread() / 10.0);
    let (symbol, path) = (now.model.parameter().symbol, &sequence.path);
    let sentence = match earlier.first() {
        _ if step == 0 => format!("Before any data, {symbol} is about {}. Press Step or Play.", shown(&now)),
        None => format!("The first data put {symbol} at about {}.", shown(&now)),
        Some(last) => {
            let (after, before) = (path.after(step), path.after(step - 1));
            let news = match after.size - before.size {
                1.0 => format!(
                    "Observation {} is {}, and moves",
                    write::given(after.size),
                    write::brief(after.total - before.total, 6)
                ),
                size => format!("The last {} move", write::given(size)),
            };
            format!("{news} the estimate of {symbol} from {} to {}.", shown(last), shown(&now))
        }
    };
    let adopt = adoption(context.scenario, sequence, &now)
        .map(|edits| Control::buttons("adopt", &[("", "Make this the prior")], move |_| Action::Leap(edits.clone())));
    Figure::saying(sentence).with_panels(vec![panel]).with_controls(adopt.into_iter().collect())
}

/// The posterior becomes the prior, and only the unseen data remain, so that none is counted twice.
fn adoption(scenario: &Scenario, sequence: &Sequence, now: &Inference) -> Option<Vec<Edit>> {
    let (definition, path) = (scenario.definition, &sequence.path);
    let mut edits = vec![definition.prior().set(now.as_prior()?), keys::STEP.set(0.0)];
    if scenario.is(&keys::SOURCE, "simulated") {
        edits.extend([keys::TRUTH.set(sequence.hidden_truth?), keys::SEED.set(scenario.number(&keys::SEED) + 1.0)]);
    } else if let Some(values) = scenario.values() {
        // Copying a long list on every frame would be slow, so the rest of one goes on as summaries.
        let rest = values.get(sequence.step..).filter(|rest| rest.len() <= 10_000);
        edits.extend(rest.zip(definition.values_key()).map(|(rest, key)| key.set(rest.to_vec())));
    }
    if edits.len() == 2 {
        let (all, seen) = (path.after(path.steps()), path.after(sequence.step));
        edits.extend(
            now.single()?.edits_for(crate::model::Data { size: all.size - seen.size, total: all.total - seen.total }),
        );
    }
    Some(edits)
}
