//! Learn: what happens as data arrive?

mod factor;
mod normal;
mod sizes;
mod steps;
mod trace;

use super::{Context, inputs, player, window};
use crate::figure::{Action, Control, Figure, Group, Mark, Panel, Player, Role};
use crate::infer::{Inference, Marginal, Path};
use crate::math::Interval;
use crate::model::Single;
use crate::scenario::{Stream, keys};
use crate::text::write;
use std::rc::Rc;

/// The data in their order, and how far along them the lens is.
struct Sequence {
    path: Rc<Path>,
    step: usize,
    /// The value behind simulated data, while it may be shown.
    truth: Option<f64>,
    hidden_truth: Option<f64>,
    /// Differs whenever the path or the prior does.
    signature: String,
    origin: &'static str,
}

pub fn figure(context: &Context) -> Figure {
    let scenario = context.scenario;
    let Some(model) = context.inference.single() else { return super::needs_one_unknown("Learn") };
    let mut figure = match scenario.text_of(&keys::LEARN).as_str() {
        "sizes" => at_fixed_mean(context, &*model, sizes::figure),
        "normal" => at_fixed_mean(context, &*model, normal::figure),
        "trace" => along_path(context, &*model, trace::figure),
        "factor" => along_path(context, &*model, factor::figure),
        _ => along_path(context, &*model, steps::figure),
    };
    figure.controls.insert(0, Control::of(&keys::LEARN, scenario));
    figure
}

fn at_fixed_mean(context: &Context, model: &dyn Single, view: fn(&Context, &dyn Single) -> Figure) -> Figure {
    if context.scenario.is(&keys::SOURCE, "simulated") {
        let sequence = Sequence::new(context, model);
        let mut figure = view(context, &*model.with_data(sequence.path.after(sequence.path.steps())));
        figure.controls.extend(source_controls(context, &sequence));
        figure
    } else if model.has_data() {
        view(context, model)
    } else {
        Figure::saying("Add some data first: their mean is held fixed as n grows.")
    }
}

fn along_path(context: &Context, model: &dyn Single, view: fn(&Context, &Sequence) -> Figure) -> Figure {
    let sequence = Sequence::new(context, model);
    let mut figure = view(context, &sequence);
    let (path, own) = (&sequence.path, std::mem::take(&mut figure.controls));
    let at = path.after(sequence.step).size.ceil();
    player::attach(context, &mut figure, Player { key: &keys::STEP, at, end: path.size.ceil(), stride: path.stride });
    figure.controls.extend(own.into_iter().chain(source_controls(context, &sequence)));
    figure
}

impl Sequence {
    fn new(context: &Context, model: &dyn Single) -> Self {
        let Context { scenario, inference, memo, .. } = context;
        let truth = scenario.is(&keys::SOURCE, "simulated").then(|| {
            let pinned =
                scenario.prior(&keys::SECRET).and_then(|it| Marginal::of(&it, model.parameter().range).ok()?);
            let source = pinned.as_ref().or(inference.prior.as_ref()).unwrap_or(&inference.posterior);
            scenario
                .optional(&keys::TRUTH)
                .unwrap_or_else(|| source.dist.round(source.dist.draw(&mut scenario.random(Stream::Truth)), 100.0))
        });
        let (values, size) = (scenario.values(), scenario.number(&keys::SIMULATE));
        // The memo keeps the values alive, so that their address stands for them.
        let address = values.as_ref().map_or(0, |values| values.as_ptr() as usize);
        let source = format!("{address} {size} {}", truth.map_or(String::new(), write::exact));
        let kept = memo.keep("path", scenario.data_signature(&[&keys::SEED]) + &source, || {
            let path = match (truth, &values) {
                (Some(truth), _) => Path::simulated(model, truth, size, scenario.random(Stream::Order)),
                (None, Some(values)) => Path::of_values(values),
                (None, None) => Path::made_up(model, scenario.random(Stream::Order)),
            };
            (Rc::new(path), values.clone())
        });
        Self {
            step: kept.0.step_at(scenario.optional(&keys::STEP).unwrap_or(f64::MAX)),
            path: kept.0.clone(),
            truth: truth.filter(|_| scenario.is_on(&keys::REVEAL)),
            hidden_truth: truth,
            signature: scenario.signature(&[&keys::LEVEL]) + &source,
            origin: match (truth, values) {
                (Some(_), _) => " (simulated)",
                (None, Some(_)) => "",
                (None, None) if scenario.definition.part_of_whole.is_some() => " (in a made-up order)",
                (None, None) => " (made-up values)",
            },
        }
    }

    fn inference_at(&self, context: &Context, step: usize) -> Option<Inference> {
        context.inference.with_data(self.path.after(step))
    }

    fn heading(&self, now: &Inference) -> String {
        super::parameter::data_heading(now) + if self.step > 0 { self.origin } else { "" }
    }

    /// Steps spread along the whole path, each with what `measure` finds there.
    fn survey<T: 'static>(
        &self,
        context: &Context,
        (slot, also): (&'static str, f64),
        measure: &dyn Fn(&Inference) -> T,
    ) -> Rc<Vec<(usize, T)>> {
        // While only the step changes, one full survey serves every frame.
        let count = if context.playing { 48 } else { context.resolution() };
        context.memo.keep(slot, format!("{} {count} {also}", self.signature), || {
            let one = |step| Some((step, measure(&self.inference_at(context, step)?)));
            self.path.milestones(count).into_iter().filter_map(one).collect()
        })
    }

    /// Where a step lies on an axis of `sizes`.
    fn place(&self, step: usize) -> f64 {
        self.path.after(step).size.log10()
    }

    fn sizes(&self) -> Interval {
        Interval::new(self.path.after(1).size, self.path.size)
    }

    fn mark_truth(&self, panel: &mut Panel, line: fn(&Panel, Role, f64) -> Mark) {
        if let Some(truth) = self.truth {
            panel.add(line(panel, Role::Ink, truth).labelled(format!("True value {}", write::brief(truth, 4))));
        }
    }
}

fn source_controls(context: &Context, sequence: &Sequence) -> Vec<Control> {
    let Context { scenario, inference, .. } = context;
    let (source, suggested) = (&keys::SOURCE, inputs::round_value(&*inference.posterior.dist, 0.5));
    let mut controls =
        vec![Control::choice(source.name, "Source", source.options(), &scenario.text_of(source), move |option| {
            Action::Edit(vec![source.set(option), keys::TRUTH.set(suggested), keys::REVEAL.unset(), keys::STEP.unset()])
        })];
    if scenario.is(source, "simulated") {
        let window = window::of_parameter(context, inference);
        controls.extend(sequence.truth.map(|truth| inputs::place(&keys::TRUTH, truth, window)));
        controls.extend([&keys::SIMULATE, &keys::REVEAL].map(|key| Control::of(key, scenario)));
        let pinned = inference.prior.as_ref().map_or(inference.as_prior(), |_| Some(inference.stated.clone()));
        let pin = pinned.map_or(keys::SECRET.unset(), |prior| keys::SECRET.set(prior));
        controls.push(Control::buttons("reseed", &[("", "New data"), ("secret", "New secret")], move |input| {
            let secret = vec![pin.clone(), keys::TRUTH.unset(), keys::REVEAL.set("no"), keys::STEP.set(0.0)];
            Action::Reseed(if input == "secret" { secret } else { Vec::new() })
        }));
    } else if scenario.values().is_none() {
        controls.push(Control::reseed(if scenario.definition.part_of_whole.is_some() {
            "New order"
        } else {
            "Make up others"
        }));
    }
    controls.into_iter().map(|control| control.within(Group::Source).coloured(Role::Likelihood)).collect()
}
