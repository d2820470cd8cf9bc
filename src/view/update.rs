//! Update: how do the data turn the prior into the posterior?

use super::{Context, grips, inputs, joint, plot, window, working};
use crate::dist::{Dist, Shared};
use crate::figure::{Axis, Control, Figure, Group, Mark, Panel, Role, Shape, Side, Slider, Table};
use crate::infer::{Belief, Inference, Summary};
use crate::lean::{AppendAll, Each, Listed};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let pieces = match scenario.is(&keys::INTERVAL, "highest-density") {
        true => posterior.highest_density(scenario.level()),
        false => vec![posterior.equal_tailed(scenario.level())],
    };
    let main = densities(context, &pieces);
    let mut figure = Figure::saying(sentence(context, &pieces)).with_controls(controls(context, &main));
    figure.panels.push(main);
    figure.panels.append_all(balance(inference));
    figure.panels.append_all(joint::panels(context));
    figure.panels.append_all(super::fit::panel(context));
    if context.with_notes {
        let summarise = |belief: &Belief| Summary::of(&*belief.dist, scenario.level(), None);
        let after = summarise(&inference.posterior);
        figure.tables.push(table(context, inference.prior.as_ref().map(summarise).as_ref(), &after));
        figure.tables.append_all(components(inference));
        figure.working = working::of_update(context, &after);
    }
    super::reveal::apply(context, &mut figure);
    figure
}

/// Axes for densities of the parameter, fitted to `dists`, of which the first matters most.
pub fn parameter_panel(context: &Context, fit: Interval, dists: &[Shared]) -> Panel {
    let locked = context.scenario.numbers(&keys::AXES);
    let x =
        locked.as_ref().map_or_else(|| context.axes.steady("parameter", fit), |axes| Interval::new(axes[0], axes[1]));
    let mut peaks = dists.iter().map(|dist| window::peak(&**dist, fit));
    let fitted = window::heights(peaks.next().unwrap_or(0.0), peaks);
    let y = locked.map_or_else(|| context.axes.steady("density", fitted), |axes| Interval::new(0.0, axes[2]));
    let parameter = context.inference.model.parameter();
    Panel::new(
        Axis::new(parameter.label(), x),
        Axis::new(if dists.first().is_some_and(|dist| dist.is_discrete()) { "Probability" } else { "Density" }, y),
    )
}

pub fn data_heading(inference: &Inference) -> String {
    let model = &inference.model;
    if model.has_data() { format!("Data: {}", model.data_in_words()) } else { "No data yet".into() }
}

/// "Posterior Beta(9, 5)".
pub fn titled(name: &str, belief: &Belief) -> String {
    belief
        .form
        .as_ref()
        .filter(|form| form.family().is_some() && !form.is_joint())
        .map_or(name.to_owned(), |form| format!("{name} {}", form.title()))
}

fn densities(context: &Context, pieces: &[Interval]) -> Panel {
    let Context { scenario, inference, .. } = context;
    let (posterior, likelihood) = (&inference.posterior.dist, inference.scaled_likelihood());
    let prior = inference.prior.as_ref().map(|prior| prior.dist.clone());
    let dists: Vec<Shared> = [Some(posterior.clone()), likelihood.clone().filter(|_| !posterior.is_discrete()), prior]
        .into_iter()
        .flatten()
        .listed();
    let mut panel =
        parameter_panel(context, window::of_parameter(context, inference), &dists).headed(data_heading(inference));

    let prior_curve = inference
        .prior
        .as_ref()
        .map(|prior| (prior, grips::editable_curve(context, &mut panel, prior, Role::Prior, "Prior")));
    let likelihood = likelihood.map(|dist| {
        if !posterior.is_discrete() {
            return (plot::curve(&mut panel, &dist, Role::Likelihood, "Likelihood"), dist);
        }
        // A density has no place on an axis of probability, so its peak sets its scale.
        let scale = 0.7 * panel.y.range.high / window::peak(&*dist, panel.x.range).max(1e-300);
        let mut points = plot::trace(&panel, &|x| scale * dist.density(x), &plot::landmarks(&*dist));
        points.retain(|point| dist.support().contains(point.0));
        (Mark::line(Role::Likelihood, points), dist)
    });
    let curve = plot::curve(&mut panel, posterior, Role::Posterior, "Posterior").bold();
    let points = curve.points().to_vec();
    plot::add_named(&mut panel, curve, &**posterior, titled("Posterior", &inference.posterior));
    match prior_curve {
        Some((prior, curve)) => {
            plot::add_named(&mut panel, curve, &*prior.dist, titled("Prior", prior));
            let slot = inference.sampled().map_or(0, |model| model.focus());
            if let Some(slot) = scenario.spec.priors.get(slot) {
                grips::attach(context, &mut panel, *slot, prior, Role::Prior);
            }
        }
        None if inference.single().is_some() => {
            let (ln_f, window) = (inference.stated.kernel(inference.model.parameter().range).ln_f, panel.x.range);
            let (ln_top, height) =
                (window.padded(-0.02).grid(40).map(&*ln_f).fold(-1e300, f64::max), 0.15 * panel.y.range.high);
            let shape = plot::trace(&panel, &|x| height * (ln_f(x) - ln_top).exp(), &[]);
            panel.add(Mark::line(Role::Prior, shape).labelled("Prior (improper)"));
        }
        None => {}
    }
    if let Some((curve, dist)) = likelihood {
        plot::add_named(&mut panel, curve, &*dist, "Likelihood (scaled)".into());
    }

    let (shaded, share) = match scenario.range(&keys::RANGE) {
        Some(range) => (vec![range], posterior.chance(range).to_string()),
        None if !posterior.atoms().is_empty() => (Vec::new(), String::new()),
        None => (pieces.to_vec(), write::given_percent(scenario.level())),
    };
    for &piece in &shaded {
        plot::shade(&mut panel, &**posterior, &points, piece, Role::Posterior);
        plot::call_out(&mut panel, &**posterior, piece, Role::Posterior);
    }
    if let [only] = shaded[..] {
        plot::name_area(&mut panel, &**posterior, only, Role::Posterior, share);
    }
    if scenario.range(&keys::RANGE).is_none()
        && scenario.is(&keys::INTERVAL, "equal-tailed")
        && posterior.atoms().is_empty()
    {
        name_tails(&mut panel, &**posterior, pieces[0], scenario.level());
    }
    panel
}

fn name_tails(panel: &mut Panel, dist: &dyn Dist, interval: Interval, level: f64) {
    let text = format!("α/2 = {}", write::given_percent((1.0 - level) / 2.0));
    let inside_tails = dist.equal_tailed((1.0 + 2.0 * level) / 3.0).union(interval);
    for (x, side) in [(inside_tails.low, Side::Left), (inside_tails.high, Side::Right)] {
        let y = (0.4 * dist.density(x)).min(0.5 * panel.y.range.high);
        panel.add(Mark::text(Role::Posterior, (x, y), side, text.clone()).with_leader());
    }
}

/// The posterior mean as the point where the prior mean and the MLE balance, each with its weight.
fn balance(inference: &Inference) -> Option<Panel> {
    let (weights, posterior) = (inference.weights?, &inference.posterior.dist);
    let (prior_mean, mle) = (inference.prior.as_ref()?.dist.mean()?, inference.single()?.estimate()?.value);
    let shown = |value| write::resolved(value, posterior.spread());
    let (beam, height) = (Interval::new(0.12, 0.88), 0.42);
    let ends = if prior_mean <= mle { beam } else { Interval::new(beam.high, beam.low) };
    let mut panel = Panel::strip(4.0);
    panel.add(Mark::line(Role::Muted, vec![(beam.low, height), (beam.high, height)]));
    for (role, name, value, weight, x) in [
        (Role::Prior, "prior mean", prior_mean, weights.prior, ends.low),
        (Role::Likelihood, "MLE", mle, weights.data, ends.high),
    ] {
        let (half, top) = (0.11 * weight.max(0.01), height + 0.2);
        panel.add(Mark::new(
            role,
            Shape::Fill(vec![(x - half, height), (x - half, top), (x + half, top), (x + half, height)]),
        ));
        panel.add(Mark::text(
            role,
            (x, top),
            Side::Above,
            format!("{} × {name} {}", write::percent(weight), shown(value)),
        ));
    }
    let (x, foot) = (ends.at(weights.data), height - 0.14);
    panel.add(Mark::new(Role::Posterior, Shape::Pointer((x, height))));
    panel.add(Mark::text(
        Role::Posterior,
        (x, foot),
        Side::Below,
        format!("= posterior mean {}", shown(posterior.mean()?)),
    ));
    Some(panel)
}

fn pieces_in_words(dist: &dyn Dist, pieces: &[Interval]) -> String {
    if let [first, _, _, _, .., last] = pieces {
        return format!("{} pieces of {}", pieces.len(), write::interval(first.union(*last)));
    }
    write::listing(&pieces.iter().map(|&piece| dist.shown_interval(piece)).listed(), "or")
}

fn sentence(context: &Context, pieces: &[Interval]) -> String {
    let Context { scenario, inference, .. } = context;
    let (model, posterior) = (&inference.model, &inference.posterior.dist);
    let parameter = model.parameter();
    let opening = if model.has_data() { format!("After {}", model.data_in_words()) } else { "With no data yet".into() };
    if let Some(range) = scenario.range(&keys::RANGE) {
        let claim = inputs::range_in_words(&parameter.symbol, range, parameter.range);
        return format!("{opening}, the probability that {claim} is {}.", posterior.chance(range));
    }
    if let Some(value) = posterior
        .highest_mode()
        .filter(|_| !posterior.atoms().is_empty())
        .or(posterior.atoms().first().map(|atom| atom.at))
    {
        let (claim, only) = (format!("{} = {}", parameter.symbol, write::given(value)), Interval::new(value, value));
        let before = inference
            .prior
            .as_ref()
            .map_or(String::new(), |prior| format!(", against {} before", prior.dist.chance(only)));
        return format!("{opening}, the probability that {claim} is {}{before}.", posterior.chance(only));
    }
    let centre = posterior.shown_in_words(posterior.centre());
    let level = write::given_percent(scenario.level());
    format!(
        "{opening}, {} is about {centre}, and lies in {} with probability {level}.{}",
        parameter.symbol,
        pieces_in_words(&**posterior, pieces),
        joint::verdict(inference)
    )
}

fn table(context: &Context, before: Option<&Summary>, after: &Summary) -> Table {
    let Context { scenario, inference, .. } = context;
    let mut table =
        Table::new("Prior and posterior", &[("", Role::Ink), ("Prior", Role::Prior), ("Posterior", Role::Posterior)]);
    let sides = [inference.prior.as_ref().zip(before), Some((&inference.posterior, after))];
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist, &Summary) -> String| {
        table.row(name, &sides.map(|side| side.map_or("–".into(), |(belief, summary)| cell(&*belief.dist, summary))));
    };
    let level = write::given_percent(scenario.level());
    row("Mean", &|dist, summary| dist.shown(summary.mean));
    row("Standard deviation", &|dist, summary| dist.shown(summary.sd));
    row("Median", &|dist, summary| dist.shown(Some(summary.median)));
    row("Mode", &|dist, summary| match &summary.modes[..] {
        [] => "none".into(),
        modes => write::listing(&modes.iter().map(|&mode| dist.shown_mode(mode)).listed(), "and"),
    });
    row(&format!("{level} equal-tailed"), &|dist, summary| dist.shown_interval(summary.equal_tailed));
    row(&format!("{level} highest density"), &|dist, summary| pieces_in_words(dist, &summary.highest_density));
    if let Some(range) = scenario.range(&keys::RANGE) {
        let parameter = inference.model.parameter();
        let claim = inputs::range_in_words(&parameter.symbol, range, parameter.range);
        row(&format!("P({claim})"), &|dist, _| dist.chance(range).to_string());
    }
    if let Some((weights, model)) = inference.weights.zip(inference.single()) {
        let sizes = [weights.worth, weights.worth + model.data().size];
        let rounded = |size: f64| if size >= 100.0 { size.round() } else { write::round_significant(size, 3) };
        table.row("Worth as much as", &sizes.map(|size| model.size_in_words(rounded(size))));
    }
    let method = match &inference.integral {
        Some(integral) => {
            format!("Quadrature, error below {}", write::brief(Slider::round_up(integral.error.max(1e-12)), 1))
        }
        None => if inference.run.is_some() { "MCMC, four chains of HMC" } else { "Exact" }.into(),
    };
    table.row("Method", &[String::new(), method]);
    for (name, value) in inference.diagnostics().into_iter().flat_map(super::compute::diagnostic_rows) {
        table.row(name, &[String::new(), value]);
    }
    table
}

/// Bayes' rule row by row, for a prior made of separate values or parts.
fn components(inference: &Inference) -> Option<Table> {
    let (prior, ln_evidence, model) = (inference.prior.as_ref()?, inference.ln_evidence?, inference.single()?);
    let columns = [
        ("", Role::Ink),
        ("Prior", Role::Prior),
        ("Likelihood", Role::Likelihood),
        ("Product", Role::Ink),
        ("Posterior", Role::Posterior),
    ];
    let mut table = Table::new("Bayes table", &columns);
    let mut row = |name: String, before: f64, likelihood: f64| {
        table.row(
            &name,
            &[before, likelihood, before + likelihood, before + likelihood - ln_evidence].each(write::from_ln),
        );
    };
    for ((before, part), (after, _)) in
        prior.parts.iter().zip(&inference.posterior.parts).filter(|it| it.0.0.is_finite())
    {
        row(part.form.as_ref()?.title(), *before, after + ln_evidence - before);
    }
    for atom in prior.dist.atoms().iter().filter(|_| prior.parts.is_empty()) {
        row(
            format!("{} = {}", model.parameter().symbol, write::given(atom.at)),
            atom.ln_mass,
            model.ln_likelihood(atom.at),
        );
    }
    table.row("Total", &["1".into(), String::new(), write::from_ln(ln_evidence), "1".into()]);
    (table.rows.len() > 1).then_some(table)
}

/// Zoom, and a lock on the axes as they stand in `panel`.
pub fn axis_controls(context: &Context, panel: &Panel) -> [Control; 2] {
    let (x, top) = (panel.x.range, panel.y.range.high);
    let [left, right] = [x.low, x.high].each(|end| write::round_to(end, x.width() / 1000.0));
    let lock = vec![keys::AXES.set(vec![left, right, write::round_significant(top, 4)])];
    let locked = context.scenario.given(&keys::AXES).is_some();
    let zoom = Control::choice(
        keys::ZOOM.name,
        keys::ZOOM.label,
        keys::ZOOM.options(),
        &context.scenario.text_of(&keys::ZOOM),
        |zoom| crate::figure::Action::Edit(vec![keys::ZOOM.set(zoom), keys::AXES.unset()]),
    );
    [zoom, Control::switch(&keys::AXES, locked, lock, vec![keys::AXES.unset()])]
        .each(|control| control.within(Group::More))
}

/// The upper half of a distribution, starting at a round number.
pub fn suggested_range(dist: &dyn Dist) -> Interval {
    let high = dist.support().high;
    Interval::new(dist.round(dist.median(), 1.0), if high > 1e15 { f64::INFINITY } else { high })
}

fn controls(context: &Context, panel: &Panel) -> Vec<Control> {
    let scenario = context.scenario;
    let suggested = suggested_range(&*context.inference.posterior.dist);
    let mut controls = Vec::from(axis_controls(context, panel));
    controls.append_all(inputs::optional_range(scenario, &keys::RANGE, suggested, panel.x.range, false));
    controls.push(Control::of(&keys::INTERVAL, scenario));
    controls.into_iter().map(|control| control.within(Group::More)).listed()
}
