//! Predict: what will the next observations be?

use super::parameter::{data_heading, range_in_words};
use super::working::shown;
use super::{Context, plot, window};
use crate::analysis::Prediction;
use crate::analysis::defaults::suggested_range;
use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Callout, Figure, Mark, Panel, Role, Scale, Shape, Step, Table};
use crate::math::Interval;
use crate::model::{VarianceSplit, in_unit};
use crate::scenario::keys;
use crate::text::write;

/// More thin curves than this are a smudge. The average still uses them all.
const MOST_CURVES: usize = 40;
const MOST_BARS: f64 = 120.0;

pub fn figure(context: &Context, prediction: &Prediction) -> Figure {
    let (main, predictive) = (distributions(context, prediction), &*prediction.predictive);
    let mut figure = Figure::saying(sentence(context, prediction)).with_tables(vec![table(context, prediction)]);
    figure.guide.window = Some(main.x.range.within(predictive.support()));
    (figure.guide.range, figure.guide.is_whole) = (Some(suggested_range(predictive)), predictive.is_counts());
    figure.working = working(context, prediction);
    let asked = context.scenario.range(&keys::OUTCOME);
    figure.record("Predictive", "mean", predictive.mean());
    figure.record("Predictive", "sd", predictive.sd());
    figure.record_interval("Predictive", prediction.interval);
    figure.record("Predictive", "probability of range", asked.map(|range| predictive.probability(range).value()));
    figure.with_panels(
        [main].into_iter().chain(prediction.split.and_then(|split| variance_bar(context, split))).collect(),
    )
}

fn is_of_prior(context: &Context) -> bool {
    context.scenario.is(&keys::OF, "prior")
}

fn unit<'a>(context: &'a Context) -> &'a str {
    if context.inference.model.shares_unit() { &context.scenario.words.unit } else { "" }
}

fn is_binary(predictive: &dyn Dist) -> bool {
    predictive.is_counts() && predictive.support() == Interval::UNIT
}

fn outcome_labels(context: &Context, prediction: &Prediction) -> Option<[String; 2]> {
    context.inference.model.outcome_labels(&context.scenario.words).filter(|_| is_binary(&*prediction.predictive))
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
    let name = write::capitalised(&context.inference.model.outcome_in_words(size, &context.scenario.words));
    let x = Axis::new(if unit(context).is_empty() { name } else { format!("{name} ({})", unit(context)) }, x);
    let panel = Panel::new(x.scaled(if counts { Scale::Whole } else { Scale::Linear }), Axis::of_heights(counts, y));
    panel.headed(if is_of_prior(context) { "Before any data".into() } else { data_heading(context.analysis) })
}

fn distributions(context: &Context, prediction: &Prediction) -> Panel {
    let mut panel = axes(context, prediction);
    let predictive = &prediction.predictive;
    let as_bars = predictive.is_counts() && panel.x.range.width() <= MOST_BARS;
    let shaded = context.scenario.range(&keys::OUTCOME).unwrap_or(prediction.interval);
    let name = if is_of_prior(context) { "Prior predictive" } else { "Posterior predictive" };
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
    match outcome_labels(context, prediction) {
        Some(labels) => panel.x.callouts.extend(labels.into_iter().zip([0.0, 1.0]).map(|(text, at)| Callout {
            at,
            text,
            role: Role::Predictive,
        })),
        None => plot::call_out(&mut panel, &**predictive, shaded, Role::Predictive),
    }

    for draw in prediction.draws.iter().take(MOST_CURVES) {
        panel.add(Mark::line(Role::Draw, plot::density_points(&panel, &**draw)).thin().faded(0.55));
    }
    if !prediction.draws.is_empty() {
        panel.add(average(&panel, &prediction.draws, predictive.is_counts()));
        panel.read("Average of draws", Role::Ink, |x| average_density(&prediction.draws, x));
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
    let symbol = if let [only] = context.inference.parameters() { &only.symbol } else { "the parameters" };
    let role = if is_of_prior(context) { Role::Prior } else { Role::Posterior };
    Some(plot::split_bar([
        (Role::Contrast, sampling, format!("Variance: {} sampling", write::percent(sampling / total))),
        (role, parameter, format!("{} not knowing {symbol}", write::percent(parameter / total))),
    ]))
}

fn sentence(context: &Context, prediction: &Prediction) -> String {
    let outcome = context.inference.model.outcome_in_words(context.scenario.future(), &context.scenario.words);
    let opening = if is_of_prior(context) { "Before any data, the" } else { "The" };
    let predictive = &prediction.predictive;
    // An interval says nothing of a yes or a no.
    let range = context.scenario.range(&keys::OUTCOME).unwrap_or(if is_binary(&**predictive) {
        Interval::new(1.0, 1.0)
    } else {
        prediction.interval
    });
    let place = if range.width() == 0.0 {
        let label =
            outcome_labels(context, prediction).into_iter().flatten().zip([0.0, 1.0]).find(|it| it.1 == range.low);
        format!("be {}", label.map_or(write::given(range.low), |it| write::quoted(&it.0)))
    } else {
        format!("lie in {}", in_unit(&predictive.shown_interval(range), unit(context)))
    };
    // The level was chosen, and has no error. It is the interval's ends that come from draws.
    let is_level = range == prediction.interval && !predictive.is_counts() && predictive.effective_draws().is_some();
    let probability = if is_level {
        write::given_percent(context.scenario.level())
    } else {
        predictive.probability(range).to_string()
    };
    format!("{opening} {outcome} will {place} with probability {probability}.")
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
    row("Standard deviation", &|dist| dist.shown_sd());
    row("Median", &|dist| dist.shown_median());
    row(&format!("{} equal-tailed", write::given_percent(scenario.level())), &|dist| {
        dist.shown_interval(dist.equal_tailed(scenario.level()))
    });
    if let Some(range) = scenario.range(&keys::OUTCOME) {
        let claim = range_in_words("outcome", range, prediction.predictive.support());
        row(&format!("P({claim})"), &|dist| dist.probability(range).to_string());
    }
    table
}

fn working(context: &Context, prediction: &Prediction) -> Vec<Step> {
    let x = context.inference.model.as_one_parameter().map_or("θ".into(), |model| model.parameter().symbol);
    let (given, marginal) = if is_of_prior(context) {
        ("", format!("\\prior{{p({x})}}"))
    } else {
        ("| y", format!("\\posterior{{p({x} | y)}}"))
    };
    let total = super::working::total(context, &x, &format!("p(ỹ | {x}) {marginal}"));
    let average = format!("\\predictive{{p(ỹ {given})}} = {total} ≈ \\frac{{1}}{{J}} ∑_j p(ỹ | {x}_j)");
    let mut steps = vec![Step::new("Average over the parameter", vec![average])];
    steps.extend(prediction.split.map(|split| {
        let [sampling, parameter, total] = [split.sampling, split.parameter, split.sampling + split.parameter]
            .map(|part| shown(write::significant(part, 3)));
        let line = format!(
            "Var[ỹ {given}] = E[Var(ỹ | {x})] + Var[E(ỹ | {x})] = {sampling} + {parameter} = \\predictive{{{total}}}"
        );
        Step::new("Split the variance", vec![line])
    }));
    steps
}
