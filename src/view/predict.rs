//! Predict: what will the next observations be?

use super::parameter::{data_heading, suggested_range};
use super::working::shown;
use super::{Context, inputs, plot, window};
use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Control, Figure, Group, Mark, Panel, Role, Scale, Shape, Step, Table};
use crate::math::Interval;
use crate::model::VarianceSplit;
use crate::scenario::{Stream, keys};
use crate::text::write;

/// More thin curves than this are a smudge. The average still uses them all.
const MOST_CURVES: usize = 40;
const MOST_BARS: f64 = 120.0;

struct Prediction {
    /// "Posterior" or "Prior".
    source: String,
    predictive: DistRef,
    interval: Interval,
    /// The parameter's value, and the sampling distribution were that known to be true.
    plug_in: Option<(String, DistRef)>,
    draws: Vec<DistRef>,
    split: Option<VarianceSplit>,
}

pub fn figure(context: &Context) -> Figure {
    let scenario = context.scenario;
    let mut figure = if scenario.is(&keys::PREDICT, "check") { super::check::figure(context) } else { future(context) };
    // The check is offered once there are values to check.
    if scenario.values().is_some() || scenario.is(&keys::PREDICT, "check") {
        figure.controls.insert(0, Control::of(&keys::PREDICT, scenario));
    }
    figure
}

fn future(context: &Context) -> Figure {
    let scenario = context.scenario;
    let mut controls: Vec<Control> =
        scenario.definition.future.iter().chain([&&keys::OF]).map(|key| Control::of(key, scenario)).collect();
    let prediction = match predict(context) {
        Ok(prediction) => prediction,
        Err(error) => return Figure::saying(error.message).with_controls(controls),
    };
    let main = distributions(context, &prediction);
    controls.push(Control::of(&keys::DRAWS, scenario));
    if !prediction.draws.is_empty() {
        controls.push(Control::reseed("New draws"));
    }
    let predictive = &*prediction.predictive;
    let window = main.x.range.within(predictive.support());
    let range_controls =
        inputs::optional_range(scenario, &keys::OUTCOME, suggested_range(predictive), window, predictive.is_counts());
    // The switch lives under More, and the ends join the figure once it is on.
    controls.extend(
        range_controls
            .into_iter()
            .map(|control| if control.id == keys::OUTCOME.name { control.within(Group::More) } else { control }),
    );
    controls.push(Control::of(&keys::PLUG_IN, scenario).within(Group::More));
    Figure::default()
        .with_panels(
            std::iter::once(main).chain(prediction.split.and_then(|split| variance_bar(context, split))).collect(),
        )
        .with_sentence(sentence(context, &prediction))
        .with_tables(context.with_notes.then(|| table(context, &prediction)).into_iter().collect())
        .with_working(working(context, &prediction))
        .with_controls(controls)
}

fn predict(context: &Context) -> crate::Result<Prediction> {
    let Context { scenario, inference, .. } = context;
    let (outlook, predictive, size) =
        (inference.outlook(scenario)?, inference.predictive(scenario)?, scenario.future());
    let mut random = scenario.random(Stream::Draws);
    let draws = (0..scenario.number(&keys::DRAWS) as usize).map(|_| outlook.drawn(size, &mut random));
    Ok(Prediction {
        source: write::capitalised(&scenario.text_of(&keys::OF)),
        interval: predictive.equal_tailed(scenario.level()),
        plug_in: scenario.is_on(&keys::PLUG_IN).then(|| outlook.plug_in(size)),
        draws: draws.collect(),
        split: outlook.variance_split(size),
        predictive,
    })
}

fn axes(context: &Context, prediction: &Prediction) -> Panel {
    let (predictive, size) = (&*prediction.predictive, context.scenario.future());
    let (support, counts) = (predictive.support(), predictive.is_counts());
    let mut fit = window::framed(window::bulk(predictive), support);
    if counts {
        let whole = if support.width() <= 30.0 {
            support
        } else {
            Interval::new(fit.low.floor(), fit.high.ceil().max(fit.low + 4.0))
        };
        fit = Interval::new(whole.low - 0.6, whole.high + 0.6);
    }
    let peak = |dist: &dyn Dist| match counts {
        true => plot::counts_in(fit).into_iter().map(|count| dist.density(count)).fold(0.0, f64::max),
        false => window::peak(dist, fit),
    };
    let contrasts = prediction.plug_in.iter().map(|plug_in| &plug_in.1).chain(prediction.draws.iter().take(3));
    let heights = window::heights(peak(predictive), contrasts.map(|dist| peak(&**dist)));
    // A new amount of future data changes what the axes mean, so they follow that slider at once.
    let [x, y] =
        [("outcome", fit), ("chance", heights)].map(|(name, fit)| context.axes.steady(&format!("{name} {size}"), fit));
    let x = Axis::new(write::capitalised(&context.inference.model.outcome_in_words(size)), x);
    let panel = Panel::new(
        x.scaled(if counts { Scale::Whole } else { Scale::Linear }),
        Axis::new(if counts { "Probability" } else { "Density" }, y),
    );
    panel.headed(if prediction.source == "Prior" { "Before any data".into() } else { data_heading(context.inference) })
}

fn distributions(context: &Context, prediction: &Prediction) -> Panel {
    let mut panel = axes(context, prediction);
    let predictive = &prediction.predictive;
    let as_bars = predictive.is_counts() && panel.x.range.width() <= MOST_BARS;
    let shaded = context.scenario.range(&keys::OUTCOME).unwrap_or(prediction.interval);
    let name = format!("{} predictive", prediction.source);
    let curve = plot::curve(&mut panel, predictive, Role::Predictive, "Predictive");
    if as_bars {
        let (inside, outside) = curve.points().iter().partition(|point| shaded.contains(point.0));
        let opacity = if prediction.draws.is_empty() { 0.85 } else { 0.5 };
        let [inside, outside] = [inside, outside].map(|points| Mark::new(Role::Predictive, Shape::Bars(points, 0.8)));
        let (named, other) =
            if inside.points().is_empty() { (outside.faded(0.25), inside) } else { (inside.faded(opacity), outside) };
        panel.marks.extend([named.labelled(name), other.faded(0.25)]);
    } else {
        let points = curve.points().to_vec();
        panel.add(curve.bold().labelled(name));
        let shaded =
            if predictive.is_counts() { Interval::new(shaded.low.ceil(), shaded.high.floor()) } else { shaded };
        plot::shade(
            &mut panel,
            &**predictive,
            &points,
            shaded.within(Interval::new(points[0].0, points[points.len() - 1].0)),
            Role::Predictive,
        );
        plot::name_area(
            &mut panel,
            &**predictive,
            shaded,
            Role::Predictive,
            predictive.probability(shaded).to_string(),
        );
    }
    plot::call_out(&mut panel, &**predictive, shaded, Role::Predictive);

    for draw in prediction.draws.iter().take(MOST_CURVES) {
        panel.add(Mark::line(Role::Draw, plot::density_points(&panel, &**draw)).thin().faded(0.55));
    }
    if !prediction.draws.is_empty() {
        panel.add(average(&panel, &prediction.draws, predictive.is_counts()));
        let draws = prediction.draws.clone();
        panel.read("Average of draws", Role::Ink, move |x| average_density(&draws, x));
    }
    if let Some((assumed, dist)) = &prediction.plug_in {
        let curve = plot::curve(&mut panel, dist, Role::Contrast, "Plug-in");
        let rings = (as_bars && curve.points().len() <= 40)
            .then(|| Mark::new(Role::Contrast, Shape::Rings(curve.points().to_vec())));
        panel.marks.extend(std::iter::once(curve.labelled(format!("Plug-in, {assumed}"))).chain(rings));
    }
    panel
}

fn average_density(draws: &[DistRef], x: f64) -> f64 {
    draws.iter().map(|draw| draw.density(x)).sum::<f64>() / draws.len() as f64
}

fn average(panel: &Panel, draws: &[DistRef], counts: bool) -> Mark {
    let points = if counts {
        let window = panel.x.range.within(draws[0].support());
        plot::counts_in(window).into_iter().map(|count| (count, average_density(draws, count))).collect()
    } else {
        let peaks: Vec<f64> = draws.iter().take(MOST_CURVES).flat_map(|draw| draw.modes()).collect();
        plot::trace(panel, &|x| average_density(draws, x), &peaks)
    };
    Mark::line(Role::Ink, points)
        .labelled(format!("Average of {}", write::count_of(draws.len() as f64, "draw", "draws")))
}

fn variance_bar(context: &Context, VarianceSplit { sampling, parameter }: VarianceSplit) -> Option<Panel> {
    let total = Some(sampling + parameter).filter(|&total| total > 0.0)?;
    let symbol = context.inference.single().map_or("the parameters".into(), |model| model.parameter().symbol);
    let role = if context.scenario.is(&keys::OF, "prior") { Role::Prior } else { Role::Posterior };
    Some(plot::split_bar([
        (Role::Contrast, sampling, format!("Variance: {} sampling", write::percent(sampling / total))),
        (role, parameter, format!("{} not knowing {symbol}", write::percent(parameter / total))),
    ]))
}

fn sentence(context: &Context, prediction: &Prediction) -> String {
    let outcome = context.inference.model.outcome_in_words(context.scenario.future());
    let opening = if prediction.source == "Prior" { "Before any data, the" } else { "The" };
    let predictive = &prediction.predictive;
    let range = context.scenario.range(&keys::OUTCOME).unwrap_or(prediction.interval);
    let place = if range.width() == 0.0 {
        format!("be {}", write::given(range.low))
    } else {
        format!("lie in {}", predictive.shown_interval(range))
    };
    format!("{opening} {outcome} will {place} with probability {}.", predictive.probability(range))
}

fn table(context: &Context, prediction: &Prediction) -> Table {
    let scenario = context.scenario;
    let dists: Vec<&DistRef> =
        std::iter::once(&prediction.predictive).chain(prediction.plug_in.iter().map(|it| &it.1)).collect();
    let columns = [("", Role::Ink), ("Predictive", Role::Predictive), ("Plug-in", Role::Contrast)];
    let mut table = Table::new("Prediction", &columns[..=dists.len()]);
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist) -> String| {
        table.row(name, &dists.iter().map(|dist| cell(&***dist)).collect::<Vec<_>>());
    };
    row("Mean", &|dist| dist.shown(dist.mean()));
    row("Standard deviation", &|dist| dist.shown(dist.sd()));
    row("Median", &|dist| if dist.is_counts() { write::given(dist.median()) } else { dist.shown(Some(dist.median())) });
    row(&format!("{} equal-tailed", write::given_percent(scenario.level())), &|dist| {
        dist.shown_interval(dist.equal_tailed(scenario.level()))
    });
    if let Some(range) = scenario.range(&keys::OUTCOME) {
        let claim = inputs::range_in_words("outcome", range, prediction.predictive.support());
        row(&format!("P({claim})"), &|dist| dist.probability(range).to_string());
    }
    table
}

fn working(context: &Context, prediction: &Prediction) -> Vec<Step> {
    let x = context.inference.single().map_or("θ".into(), |model| model.parameter().symbol);
    let (given, belief) = if prediction.source == "Prior" {
        ("", format!("\\prior{{p({x})}}"))
    } else {
        ("| y", format!("\\posterior{{p({x} | y)}}"))
    };
    let average =
        format!("\\predictive{{p(ỹ {given})}} = ∫ p(ỹ | {x}) {belief} d {x} ≈ \\frac{{1}}{{J}} ∑_j p(ỹ | {x}_j)");
    let mut steps = vec![Step { heading: "Average over the parameter", lines: vec![average] }];
    steps.extend(prediction.split.map(|split| {
        let [sampling, parameter, total] = [split.sampling, split.parameter, split.sampling + split.parameter]
            .map(|part| shown(write::significant(part, 3)));
        let line = format!(
            "Var[ỹ {given}] = E[Var(ỹ | {x})] + Var[E(ỹ | {x})] = {sampling} + {parameter} = \\predictive{{{total}}}"
        );
        Step { heading: "Split the variance", lines: vec![line] }
    }));
    steps
}
