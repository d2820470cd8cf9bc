//! Predict: what will the next observations be?

use super::parameter::{data_heading, range_in_words};
use super::speech::Speech;
use super::working::{self, shown};
use super::{Context, plot, window};
use crate::analysis::Prediction;
use crate::analysis::defaults::suggested_range;
use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Callout, Figure, Mark, Panel, Point, Role, Scale, Shape, Step, Table};
use crate::math::Interval;
use crate::model::{Original, Quantity, VarianceSplit};
use crate::parts;
use crate::scenario::keys;
use crate::text::{spoken, write};

/// More thin curves than this are a smudge. The average still uses them all.
const MOST_CURVES: usize = 40;
const MOST_BARS: f64 = 120.0;
const MOST_RINGS: usize = 40;
/// Counts with a support no wider than this are shown in full.
const WIDEST_FULL_SUPPORT: f64 = 30.0;

pub fn figure(context: &Context, prediction: &Prediction) -> Figure {
    let categories = context.inference.model.categories();
    if parts::HAS_REST && !categories.is_empty() {
        return of_categories(context, prediction, &categories);
    }
    let predictive = &*prediction.predictive;
    let main = distributions(context, prediction);
    let mut figure = Figure::saying(sentence(context, prediction)).with_tables(vec![table(context, prediction)]);
    figure.guide.window = Some(main.x.range.within(predictive.support()));
    figure.guide.range = Some(suggested_range(predictive));
    figure.guide.is_whole = predictive.is_counts();
    figure.working = working(context, prediction);
    let asked = context.scenario.range(&keys::OUTCOME);
    figure.record("Predictive", "mean", predictive.mean());
    figure.record("Predictive", "sd", predictive.sd());
    figure.record_interval("Predictive", prediction.interval);
    figure.record("Predictive", "probability of range", asked.map(|range| predictive.probability(range).value()));
    if parts::HAS_REST {
        add_other_intervals(context, prediction, &mut figure);
    }
    let mut panels = vec![main];
    panels.extend(prediction.split.and_then(|split| variance_bar(context, split)));
    figure.with_panels(panels)
}

/// Categories have chances, but no mean or interval.
fn of_categories(context: &Context, prediction: &Prediction, categories: &[String]) -> Figure {
    let scenario = context.scenario;
    let predictive = &*prediction.predictive;
    let chance = |number: f64| predictive.probability(Interval::new(number, number));
    let tops: Vec<Point> =
        (1..=categories.len()).map(|number| (number as f64, chance(number as f64).value())).collect();
    let asked = scenario.range(&keys::OUTCOME);
    let mut panel = axes(context, prediction);
    plot::name_places(&mut panel, 1.0, categories);
    let name = if is_of_prior(context) { "Prior predictive" } else { "Posterior predictive" };
    panel.marks.extend(bars(&tops, asked.unwrap_or(Interval::REAL), 0.85, name));
    let mut table = Table::new("Prediction", &[("", Role::Ink), ("Chance", Role::Predictive)]);
    for (label, &(number, _)) in categories.iter().zip(&tops) {
        table.row(label, &[write::significant(chance(number).value(), 2)]);
    }

    let likeliest = tops.iter().max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(1.0, |&(number, _)| number);
    let range = asked.unwrap_or(Interval::new(likeliest, likeliest));
    let named: Vec<String> = categories
        .iter()
        .zip(&tops)
        .filter(|(_, top)| range.contains(top.0))
        .map(|(label, _)| write::quoted(label))
        .collect();
    let outcome = context.inference.model.outcome_in_words(scenario.future(), &scenario.words);
    let spoken = predictive.probability(range).spoken();
    let sentence = match asked {
        Some(_) => format!(
            "the chance that the {outcome} is {} is {spoken}.",
            if named.is_empty() { "in that range".into() } else { write::listing(&named, "or") }
        ),
        None => format!("the likeliest {outcome} is {}, with a chance of {spoken}.", named.concat()),
    };
    let sentence =
        if is_of_prior(context) { format!("Before any data, {sentence}") } else { write::capitalised(&sentence) };
    let mut figure = Figure::saying(sentence).with_tables(vec![table]);
    figure.guide.window = Some(predictive.support());
    figure.guide.range = Some(range);
    figure.guide.is_whole = true;
    figure.working = working(context, prediction);
    for (label, (_, chance)) in categories.iter().zip(tops) {
        figure.record("Predictive", &format!("probability of {label}"), chance);
    }
    figure.record("Predictive", "probability of range", asked.map(|range| predictive.probability(range).value()));
    figure.with_panels(vec![panel])
}

/// That of the mean outcome, and that of a new one on the scale of its own column.
fn add_other_intervals(context: &Context, prediction: &Prediction, figure: &mut Figure) {
    let level = context.scenario.level();
    let percent = write::given_percent(level);
    let between = |range: Interval, interval: Interval| {
        Speech::about(&Quantity::new("", "", "", range), interval).between(interval)
    };
    if let Some(Original { name, restore }) = context.inference.model.design().original {
        let interval = Interval::new(restore(prediction.interval.low), restore(prediction.interval.high));
        let [low, high] = [interval.low, interval.high].map(|end| write::resolved_brief(end, interval.width()));
        figure.sentence += &format!(" For {name} itself, that is {}.", between(Interval::REAL, interval));
        figure.tables[0].row(&format!("{percent} for {name} itself"), &[format!("[{low}, {high}]")]);
        figure.record_interval(&name, interval);
    }
    if let Some(mean) = &prediction.mean {
        let interval = mean.equal_tailed(level);
        let (noun, range) =
            if is_binary(&*prediction.predictive) { ("chance", Interval::UNIT) } else { ("mean", Interval::REAL) };
        let design = context.inference.model.design();
        let reformed = design.predicted().filter(|_| design.original.is_some());
        let subject = reformed.map_or(noun.to_owned(), |outcome| format!("{noun} of {}", outcome.label));
        figure.sentence += &format!(" We are {percent} sure that the {subject} there is {}.", between(range, interval));
        figure.tables[0].row(&format!("{percent} for the {noun}"), &[mean.shown_interval(interval)]);
        figure.record_interval("Mean outcome", interval);
    }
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
    if is_binary(&*prediction.predictive) {
        context.inference.model.outcome_labels(&context.scenario.words)
    } else {
        None
    }
}

fn outcome_window(predictive: &dyn Dist) -> Interval {
    let support = predictive.support();
    let fit = window::framed(window::bulk(predictive), support);
    if !predictive.is_counts() {
        return fit;
    }
    let counts = if support.width() <= WIDEST_FULL_SUPPORT {
        support
    } else {
        Interval::new(fit.low.floor(), fit.high.ceil().max(fit.low + 4.0))
    };
    // Room for the bars at the ends.
    Interval::new(counts.low - 0.6, counts.high + 0.6)
}

fn heights(prediction: &Prediction, outcomes: Interval) -> Interval {
    let is_counts = prediction.predictive.is_counts();
    let peak = |dist: &dyn Dist| {
        if is_counts {
            plot::counts_in(outcomes).into_iter().map(|count| dist.density(count)).fold(0.0, f64::max)
        } else {
            window::peak(dist, outcomes)
        }
    };
    let contrasts = prediction.plug_in.iter().map(|(_, dist)| dist).chain(prediction.draws.iter().take(3));
    window::heights(peak(&*prediction.predictive), contrasts.map(|dist| peak(&**dist)))
}

fn axes(context: &Context, prediction: &Prediction) -> Panel {
    let size = context.scenario.future();
    let is_counts = prediction.predictive.is_counts();
    let outcomes = outcome_window(&*prediction.predictive);
    // A new amount of future data changes what the axes mean, so they follow that slider at once.
    let x_range = context.axes.steady(&format!("outcome {size}"), outcomes);
    let y_range = context.axes.steady(&format!("chance {size}"), heights(prediction, outcomes));
    let name = write::capitalised(&context.inference.model.outcome_in_words(size, &context.scenario.words));
    let label = if unit(context).is_empty() { name } else { format!("{name} ({})", unit(context)) };
    let x = Axis::new(label, x_range).scaled(if is_counts { Scale::Whole } else { Scale::Linear });
    let heading = if is_of_prior(context) { "Before any data".into() } else { data_heading(context.analysis) };
    Panel::new(x, Axis::of_heights(is_counts, y_range)).headed(heading)
}

fn distributions(context: &Context, prediction: &Prediction) -> Panel {
    let mut panel = axes(context, prediction);
    let predictive = &prediction.predictive;
    let as_bars = predictive.is_counts() && panel.x.range.width() <= MOST_BARS;
    let shaded = context.scenario.range(&keys::OUTCOME).unwrap_or(prediction.interval);
    let name = if is_of_prior(context) { "Prior predictive" } else { "Posterior predictive" };
    let curve = plot::curve(&mut panel, predictive, Role::Predictive, "Predictive");
    if as_bars {
        let opacity = if prediction.draws.is_empty() { 0.85 } else { 0.5 };
        panel.marks.extend(bars(curve.points(), shaded, opacity, name));
    } else {
        add_shaded_curve(&mut panel, &**predictive, curve.bold().labelled(name), shaded);
    }
    if let Some([no, yes]) = outcome_labels(context, prediction) {
        panel.x.callouts.push(Callout { at: 0.0, text: no, role: Role::Predictive });
        panel.x.callouts.push(Callout { at: 1.0, text: yes, role: Role::Predictive });
    } else {
        plot::call_out(&mut panel, &**predictive, shaded, Role::Predictive);
    }
    if !prediction.draws.is_empty() {
        add_draws(&mut panel, prediction);
    }
    if let Some((assumed, dist)) = &prediction.plug_in {
        let curve = plot::curve(&mut panel, dist, Role::Contrast, "Plug-in");
        let points = curve.points().to_vec();
        panel.add(curve.labelled(format!("Plug-in, {assumed}")));
        if as_bars && points.len() <= MOST_RINGS {
            panel.add(Mark::new(Role::Contrast, Shape::Rings(points)));
        }
    }
    panel
}

/// The bars in `shaded` are the darker. They bear the name, unless there are none.
fn bars(tops: &[Point], shaded: Interval, opacity: f64, name: &str) -> [Mark; 2] {
    const FAINT: f64 = 0.25;
    let (inside, outside) = tops.iter().partition(|&&(count, _)| shaded.contains(count));
    let [inside, outside] = [inside, outside].map(|tops| Mark::new(Role::Predictive, Shape::Bars(tops, 0.8)));
    if inside.points().is_empty() {
        [outside.faded(FAINT).labelled(name), inside.faded(FAINT)]
    } else {
        [inside.faded(opacity).labelled(name), outside.faded(FAINT)]
    }
}

fn add_shaded_curve(panel: &mut Panel, predictive: &dyn Dist, curve: Mark, range: Interval) {
    let points = curve.points().to_vec();
    panel.add(curve);
    let shaded = if predictive.is_counts() { Interval::new(range.low.ceil(), range.high.floor()) } else { range };
    let drawn = Interval::new(points[0].0, points[points.len() - 1].0);
    plot::shade(panel, predictive, &points, shaded.within(drawn), Role::Predictive);
    plot::name_area(panel, predictive, shaded, Role::Predictive, predictive.probability(shaded).spoken());
}

/// The outcome's distribution at each draw of the parameter, and their average.
fn add_draws(panel: &mut Panel, prediction: &Prediction) {
    for draw in prediction.draws.iter().take(MOST_CURVES) {
        panel.add(Mark::line(Role::Draw, plot::density_points(panel, &**draw)).thin().faded(0.55));
    }
    panel.add(average(panel, prediction));
    panel.read("Average of draws", Role::Ink, |x| average_density(&prediction.draws, x));
}

fn average_density(draws: &[DistRef], x: f64) -> f64 {
    draws.iter().map(|draw| draw.density(x)).sum::<f64>() / draws.len() as f64
}

fn average(panel: &Panel, prediction: &Prediction) -> Mark {
    let draws = &prediction.draws;
    let points = if prediction.predictive.is_counts() {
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
    let total = sampling + parameter;
    if total.is_nan() || total <= 0.0 {
        return None;
    }
    let symbol = if let [only] = context.inference.parameters() { &only.symbol } else { "the parameters" };
    let role = if is_of_prior(context) { Role::Prior } else { Role::Posterior };
    Some(plot::split_bar([
        (Role::Contrast, sampling, format!("Variance: {} sampling", spoken::share(sampling / total))),
        (role, parameter, format!("{} not knowing {symbol}", spoken::share(parameter / total))),
    ]))
}

fn sentence(context: &Context, prediction: &Prediction) -> String {
    let scenario = context.scenario;
    let outcome = context.inference.model.outcome_in_words(scenario.future(), &scenario.words);
    let (outcome, conditions) = outcome.split_once(" when ").unwrap_or((&outcome, ""));
    let outcome = outcome.trim_end_matches(',');
    let predictive = &*prediction.predictive;
    let quantity = Quantity { unit: unit(context).into(), ..Quantity::new("", "", outcome, Interval::REAL) };
    let speech = Speech::about(&quantity, prediction.interval);
    let asked = scenario.range(&keys::OUTCOME);
    let sentence = match (asked, outcome_labels(context, prediction)) {
        (None, Some([_, yes])) => {
            let chance = predictive.probability(Interval::new(1.0, 1.0)).spoken();
            let whose = if conditions.is_empty() { format!(" for the {outcome}") } else { String::new() };
            format!("the chance of {}{whose} is {chance}.", write::quoted(&yes))
        }
        // An interval says nothing of a yes or a no.
        _ if asked.is_some() || is_binary(predictive) => {
            let range = asked.unwrap_or(Interval::new(1.0, 1.0));
            let [claim, _] = speech.claims(range);
            format!("the chance that {claim} is {}.", predictive.probability(range).spoken())
        }
        _ if predictive.is_counts() => {
            let Interval { low, high } = prediction.interval;
            let [middle, low, high] = [predictive.median(), low, high].map(write::given);
            let chance = predictive.probability(prediction.interval).spoken();
            let stretch = if low == high { low } else { format!("{low} to {high}") };
            let expected = match outcome.strip_prefix("number of ") {
                Some(things) => format!("{stretch} {things}"),
                None => format!("the {outcome} to be {stretch}"),
            };
            let guess = if stretch == middle { String::new() } else { format!(", and our best guess is {middle}") };
            format!("expect {expected}. We are {chance} sure of that{guess}.")
        }
        _ => format!(
            "expect the {outcome} to be about {}. We are {} sure that it will be {}.",
            speech.value(predictive.median()),
            write::given_percent(scenario.level()),
            speech.between(prediction.interval)
        ),
    };
    let sentence = if conditions.is_empty() { sentence } else { format!("when {conditions}, {sentence}") };
    if is_of_prior(context) { format!("Before any data, {sentence}") } else { write::capitalised(&sentence) }
}

fn table(context: &Context, prediction: &Prediction) -> Table {
    let scenario = context.scenario;
    let mut dists: Vec<&dyn Dist> = vec![&*prediction.predictive];
    if let Some((_, plug_in)) = &prediction.plug_in {
        dists.push(&**plug_in);
    }
    let columns = [("", Role::Ink), ("Predictive", Role::Predictive), ("Plug-in", Role::Contrast)];
    let mut table = Table::new("Prediction", &columns[..=dists.len()]);
    let mut row = |name: &str, cell: &dyn Fn(&dyn Dist) -> String| {
        table.row(name, &dists.iter().map(|&dist| cell(dist)).collect::<Vec<_>>());
    };
    if let Some([_, yes]) = outcome_labels(context, prediction).filter(|_| prediction.mean.is_some()) {
        // A median and an interval say nothing of one yes or no.
        row(&format!("Chance of {}", write::quoted(&yes)), &|dist| dist.shown(dist.mean()));
        return table;
    }
    row("Mean", &|dist| dist.shown(dist.mean()));
    row("Standard deviation", &|dist| dist.shown_sd());
    row("Median", &|dist| dist.shown_median());
    row(&format!("{} equal-tailed", write::given_percent(scenario.level())), &|dist| {
        dist.shown_interval(dist.equal_tailed(scenario.level()))
    });
    if dists[0].is_counts() {
        row("Probability of that", &|dist| dist.probability(dist.equal_tailed(scenario.level())).to_string());
    }
    if let Some(range) = scenario.range(&keys::OUTCOME) {
        let claim = range_in_words("outcome", range, prediction.predictive.support());
        row(&format!("P({claim})"), &|dist| dist.probability(range).to_string());
    }
    table
}

fn working(context: &Context, prediction: &Prediction) -> Vec<Step> {
    let x = working::symbol_of_unknowns(context);
    let (given, marginal) = if is_of_prior(context) {
        ("", format!("\\prior{{p({x})}}"))
    } else {
        ("| y", format!("\\posterior{{p({x} | y)}}"))
    };
    let total = working::total(context, &x, &format!("p(ỹ | {x}) {marginal}"));
    let average = format!("\\predictive{{p(ỹ {given})}} = {total} ≈ \\frac{{1}}{{J}} ∑_j p(ỹ | {x}_j)");
    let mut steps = vec![Step::new("Average over the parameter", vec![average])];
    if let Some(split) = prediction.split {
        let [sampling, parameter, total] = [split.sampling, split.parameter, split.sampling + split.parameter]
            .map(|part| shown(write::significant(part, 3)));
        let line = format!(
            "Var[ỹ {given}] = E[Var(ỹ | {x})] + Var[E(ỹ | {x})] = {sampling} + {parameter} = \\predictive{{{total}}}"
        );
        steps.push(Step::new("Split the variance", vec![line]));
    }
    steps
}
