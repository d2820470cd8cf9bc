//! A class's answers to one question, as a figure.

use super::marking::{analysed, guessed, overlap};
use super::{Answer, Answers, Choice, Kind, Lesson, Question, Solution, Solutions, prose};
use crate::dist::DistRef;
use crate::figure::{Axis, Figure, Mark, Panel, Role, Scale, Shape, Side, Table};
use crate::math::Interval;
use crate::prior::Prior;
use crate::scenario::{Scenario, keys};
use crate::text::write;
use crate::view::{plot, window};
use std::collections::BTreeMap;
use std::ops::Add;

/// Each prior that is not conjugate takes an integral, so only this many of those are worked out.
const MOST_INTEGRALS: usize = 200;
const BINS: usize = 21;

/// What the instructor has chosen to see.
#[derive(Clone, Copy, PartialEq)]
pub struct Shown {
    pub are_latest: bool,
    /// Under everyone's priors, the data grown by this factor.
    pub times: f64,
}

fn share_in_words(count: usize, all: usize) -> String {
    format!("{count} of {all} ({:.0}%)", 100.0 * count as f64 / all as f64)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or(0.0, |upper| upper.midpoint(values[(values.len() - 1) / 2]))
}

fn tally(question: &Question, answers: &[&Answer]) -> Figure {
    let options = &question.options;
    let counts: Vec<usize> =
        options.iter().map(|option| answers.iter().filter(|answer| answer.chooses(option)).count()).collect();
    let most = counts.iter().copied().fold(1, usize::max) as f64;
    let mut panel = Panel::bare(Interval::UNIT, Interval::new(-(options.len().max(3) as f64), 0.0));
    let mut table = Table::plain("Tally", &["Option", "Students"]);
    for (index, (Choice { text, is_right, .. }, &count)) in options.iter().zip(&counts).enumerate() {
        let (top, role) = (-(index as f64), if *is_right { Role::Likelihood } else { Role::Muted });
        let (name, end) =
            (format!("{}{}", prose::bare(text), if *is_right { " (right)" } else { "" }), 0.84 * count as f64 / most);
        panel.add(
            Mark::block(role, Interval::new(0.0, end.max(0.003)), Interval::new(top - 0.82, top - 0.44)).faded(0.8),
        );
        panel.add(Mark::caption(Role::Ink, (0.0, top - 0.26), Side::Right, 1.0, &name));
        panel.add(Mark::caption(role, (end + 0.015, top - 0.63), Side::Right, 0.14, count.to_string()));
        table.row(&name, &[count.to_string()]);
    }
    let right =
        options.iter().zip(counts).filter(|(option, _)| option.is_right).map(|(_, count)| count).reduce(usize::add);
    let sentence = right.map_or(format!("{} answered.", answers.len()), |right| {
        format!("{} chose rightly.", share_in_words(right, answers.len()))
    });
    Figure::saying(sentence).with_panels(vec![panel]).with_tables(vec![table])
}

fn numbers(question: &Question, solution: &Solution, answers: &[&Answer]) -> Figure {
    let &Solution::Number { value, tolerance } = solution else { return Figure::saying(solution.in_words(question)) };
    let given: Vec<f64> = answers.iter().filter_map(|it| it.number()).collect();
    // One wild answer must not squeeze the rest into a single bar.
    let reach = 6.0 * median(given.iter().map(|it| (it - value).abs()).collect()).max(2.0 * tolerance);
    let near = given.iter().copied().filter(|it| (it - value).abs() <= reach);
    let span = near.fold(Interval::around(value, 3.0 * tolerance), Interval::including).padded(0.08);
    let x = Axis::new("Answer", if question.target.is_probability() { span.within(Interval::UNIT) } else { span });
    let (mut counts, range) = ([0.0; BINS], x.range);
    given
        .iter()
        .filter(|it| range.contains(**it))
        .for_each(|&it| counts[((range.fraction_of(it) * BINS as f64) as usize).min(BINS - 1)] += 1.0);
    let top = 1.2 * counts.into_iter().fold(2.0, f64::max);
    let mut panel = Panel::new(x, Axis::new("Students", Interval::new(0.0, top)).scaled(Scale::Whole));
    panel.add(Mark::block(Role::Posterior, Interval::around(value, tolerance), panel.y.range).faded(0.15));
    let bars = counts.iter().enumerate().map(|(bin, &count)| (range.at((bin as f64 + 0.5) / BINS as f64), count));
    panel.add(Mark::new(Role::Second, Shape::Bars(bars.collect(), 0.9 * range.width() / BINS as f64)).faded(0.8));
    panel.add(panel.upright(Role::Posterior, value).bold().labelled("Right answer"));

    let right = answers.iter().filter(|it| solution.is_right(question, it) == Some(true)).count();
    let outside = given.iter().filter(|it| !range.contains(**it)).count();
    let mut sentence =
        format!("{} were close enough. {}", share_in_words(right, answers.len()), solution.in_words(question));
    sentence += &format!(" The class’s median is {}.", question.number_in_words(median(given), 4));
    sentence.extend((outside > 0).then(|| format!(" Off the plot: {outside}.")));
    Figure::saying(sentence).with_panels(vec![panel])
}

/// Each different answer once, with the number of students who gave it.
fn distinct<'a>(answers: &[&'a Answer]) -> Vec<(&'a Answer, usize)> {
    let mut counts: BTreeMap<&str, (&Answer, usize)> = BTreeMap::new();
    for &answer in answers {
        if let Answer::Curve(text) = answer {
            counts.entry(text).or_insert((answer, 0)).1 += 1;
        }
    }
    counts.into_values().collect()
}

/// The value for each student.
fn each(curves: &[(DistRef, usize)], value: impl Fn(&DistRef) -> f64) -> Vec<f64> {
    curves.iter().flat_map(|(dist, count)| std::iter::repeat_n(value(dist), *count)).collect()
}

/// Where most of the curves lie.
fn usual_span(curves: &[(DistRef, usize)]) -> Interval {
    let ends = [-3.0, 3.0].map(|sds| {
        let mut ends = each(curves, |it| it.centre() + sds * it.spread());
        ends.sort_by(f64::total_cmp);
        ends[if sds < 0.0 { ends.len() / 10 } else { ends.len() - 1 - ends.len() / 10 }]
    });
    Interval::spanning(ends)
}

/// Thin curves, fainter the more there are.
fn crowd(x: Axis, curves: &[(DistRef, usize)], role: Role, least_top: f64) -> Panel {
    let top = 1.7 * median(each(curves, |it| window::peak(&**it, x.range)));
    let is_discrete = curves.iter().all(|it| it.0.is_discrete());
    let mut panel = Panel::new(x, Axis::of_heights(is_discrete, window::heights(top.max(least_top), [])));
    let opacity = (2.6 / (curves.len() as f64).sqrt()).clamp(0.04, 0.8);
    for (dist, count) in curves {
        let points = match curves.len() > 200 {
            true if !dist.is_discrete() => {
                panel.x.range.grid(100).map(|x| (x, dist.density(x).min(9.0 * panel.y.range.high))).collect()
            }
            _ => plot::density_points(&panel, &**dist),
        };
        let shape = if dist.is_discrete() { Shape::Dots(points) } else { Shape::Line(points) };
        panel.add(Mark::new(role, shape).thin().solid().faded(1.0 - (1.0 - opacity).powi(*count as i32)));
    }
    panel
}

fn axis(scenario: &Scenario, wanted: Interval) -> Axis {
    let quantity = scenario.quantity();
    Axis::new(quantity.label(), window::around(wanted.within(quantity.range), &[], quantity.range))
        .with_symbol(&quantity.symbol)
}

fn guesses(scenario: &Scenario, posterior: &DistRef, answers: &[&Answer]) -> Option<Figure> {
    let range = scenario.quantity().range;
    let curves: Vec<_> =
        distinct(answers).into_iter().filter_map(|(it, count)| Some((guessed(it, range)?, count))).collect();
    curves.first()?;
    let x = axis(scenario, window::bulk(&**posterior).union(usual_span(&curves)));
    let mut panel = crowd(x.clone(), &curves, Role::Second, 1.1 * window::peak(&**posterior, x.range));
    plot::named_curve(&mut panel, posterior, Role::Posterior, "Posterior");
    let shared = each(&curves, |it| overlap(&**posterior, &**it));
    let wider = each(&curves, |it| f64::from(it.spread() > posterior.spread())).iter().sum::<f64>() as usize;
    let sentence = format!(
        "Each thin curve is a guess. The median guess shares {:.0}% of its area with the posterior, and {} are wider than it.",
        100.0 * median(shared.clone()),
        share_in_words(wider, shared.len())
    );
    Some(Figure::saying(sentence).with_panels(vec![panel.headed(write::count_of(
        shared.len() as f64,
        "guess",
        "guesses",
    ))]))
}

fn priors(stated: &Scenario, answers: &[&Answer], times: f64) -> Option<Figure> {
    let (data, key) = (analysed(stated).ok()?.data.model, stated.definition.prior()?);
    let grown = data.with_data(&data.data().resized(times * data.data().size()));
    let plain = stated.without(&[&keys::SOURCE, &keys::VIEW, &keys::AMOUNT, &keys::STEP]);
    let scenario = plain.edited(if data.has_data() { grown.edits() } else { Vec::new() }).ok()?;
    let (mut before, mut after, mut integrals) = (Vec::new(), Vec::new(), 0);
    for (prior, count) in distinct(answers).into_iter().filter_map(|(it, count)| Some((it.curve()?, count))) {
        let cost = match prior {
            _ if scenario.model.is_conjugate(std::slice::from_ref(&prior)) => 0,
            Prior::Formula(_) | Prior::Mix(_) => 20,
            _ => 1,
        };
        if integrals + cost > MOST_INTEGRALS {
            continue;
        }
        integrals += cost;
        let inference = scenario.edited(vec![key.set(prior)]).and_then(|it| analysed(&it)?.inference);
        if let Some((prior, inference)) = inference.ok().and_then(|it| Some((it.prior()?.dist.clone(), it))) {
            before.push((prior, count));
            after.push((inference.posterior.dist, count));
        }
    }
    before.first()?;
    let x = axis(&scenario, usual_span(&before).union(usual_span(&after)));
    let [from, to] = [&before, &after].map(|curves| match Interval::spanning(each(curves, |it| it.centre())) {
        span if span.width() > 0.0 => format!("span {}", write::interval(span)),
        span => format!("are all {}", write::brief(span.low, 3)),
    });
    let (seen, drawn) = (scenario.model.data_in_words(&scenario.words), before.iter().map(|it| it.1).sum::<usize>());
    let mut sentence = format!("Before the data, the class’s means {from}. After {seen}, they {to}.");
    sentence.extend((drawn < answers.len()).then(|| format!(" {drawn} of the {} priors are drawn.", answers.len())));
    Some(Figure::saying(sentence).with_panels(vec![
        crowd(Axis { label: String::new(), ..x.clone() }, &before, Role::Prior, 0.0).headed("Everyone’s prior"),
        crowd(x, &after, Role::Posterior, 0.0).headed(format!("Everyone’s posterior, after {seen}")),
    ]))
}

pub fn chart(lesson: &Lesson, solutions: &Solutions, page: usize, answers: &Answers, shown: Shown) -> Figure {
    if answers.unmarked == 0 {
        return drawn(lesson, solutions, page, &answers.marked, shown);
    }
    let count = write::count_of(answers.unmarked as f64, "answer", "answers");
    let left_out = format!("{count} to an earlier form of this question cannot be marked.");
    if answers.marked.is_empty() {
        return Figure::saying(left_out);
    }
    let figure = drawn(lesson, solutions, page, &answers.marked, shown);
    Figure { sentence: format!("{} {left_out}", figure.sentence), ..figure }
}

/// With no answers it shows nothing, so that the class view gives away no more than the lesson does.
fn drawn(lesson: &Lesson, solutions: &Solutions, page: usize, answers: &[&Answer], shown: Shown) -> Figure {
    let Some(question) = lesson.pages[page].question.as_ref().filter(|_| !answers.is_empty()) else {
        return Figure::saying("Nobody has answered this yet.");
    };
    let figure = match (question.kind, lesson.pages[page].scenario(), solutions.of(lesson, page)) {
        (_, Err(why), _) | (.., Solution::Failed(why)) => Some(Figure::saying(why)),
        (Kind::Choice, ..) => Some(tally(question, answers)),
        (Kind::Number, _, solution) => Some(numbers(question, &solution, answers)),
        (_, Ok(Some(scenario)), Solution::Posterior(posterior, _)) => guesses(&scenario, &posterior, answers),
        (_, Ok(scenario), _) => scenario.and_then(|it| priors(&it, answers, shown.times)),
    };
    figure.unwrap_or_else(|| Figure::saying("None of these answers can be drawn."))
}
