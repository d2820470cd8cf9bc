//! A class's answers to one question, as a figure.

use super::marking::{analysed, guessed, overlap};
use super::{Answer, Answers, Kind, Lesson, Question, Solution, Solutions, tallies};
use crate::dist::DistRef;
use crate::figure::{Axis, Figure, Mark, Panel, Point, Role, Scale, Shape};
use crate::math::Interval;
use crate::prior::Prior;
use crate::scenario::{Scenario, keys};
use crate::text::{spoken, write};
use crate::view::{plot, window};
use std::collections::BTreeMap;

/// Each prior that is not conjugate takes an integral, so only this many of those are worked out.
const MOST_INTEGRALS: usize = 200;
/// A formula or a mixture takes about as long as this many integrals.
const INTEGRALS_PER_FORMULA: usize = 20;
/// In a larger crowd, curves are drawn on a plain grid, which is quicker than tracing them.
const MOST_TRACED: usize = 200;
const BINS: usize = 21;

/// What the instructor has chosen to see.
#[derive(Clone, Copy, PartialEq)]
pub struct Shown {
    pub are_latest: bool,
    /// Under everyone's priors, the data grown by this factor.
    pub times: f64,
    /// The class's own curves come first, and this after them.
    pub has_posterior: bool,
}

pub(super) fn share_in_words(count: usize, all: usize) -> String {
    format!("{count} of {all} ({:.0}%)", 100.0 * count as f64 / all as f64)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or(0.0, |upper| upper.midpoint(values[(values.len() - 1) / 2]))
}

fn numbers(question: &Question, solution: &Solution, answers: &Answers) -> Figure {
    let &Solution::Number { value, tolerance, .. } = solution else {
        return Figure::saying(solution.in_words(question));
    };
    let given: Vec<f64> = answers.marked.iter().filter_map(|answer| answer.number()).collect();
    let panel = histogram(answer_axis(question, &given, value, tolerance), &given, value, tolerance);
    let mut figure = tallies::of_mistakes(question, answers, |number| Some(question.number_in_words(number, 3)));
    figure.sentence += &format!(" {}", solution.in_words(question));
    figure.panels.insert(0, panel);
    figure
}

/// It leaves out wild answers, which would squeeze the rest into a single bar. The tally counts those.
fn answer_axis(question: &Question, given: &[f64], right: f64, tolerance: f64) -> Axis {
    let errors = given.iter().map(|number| (number - right).abs()).collect();
    let reach = 6.0 * median(errors).max(2.0 * tolerance);
    let near = given.iter().copied().filter(|number| (number - right).abs() <= reach);
    let span = near.fold(Interval::around(right, 3.0 * tolerance), Interval::including).padded(0.08);
    Axis::new("Answer", if question.target.is_probability() { span.within(Interval::UNIT) } else { span })
}

fn histogram(x: Axis, given: &[f64], right: f64, tolerance: f64) -> Panel {
    let range = x.range;
    let mut counts = [0.0; BINS];
    for &number in given {
        if range.contains(number) {
            let bin = (range.fraction_of(number) * BINS as f64) as usize;
            counts[bin.min(BINS - 1)] += 1.0;
        }
    }
    let top = 1.2 * counts.into_iter().fold(2.0, f64::max);
    let mut panel = Panel::new(x, Axis::new("Students", Interval::new(0.0, top)).scaled(Scale::Whole));
    panel.add(Mark::block(Role::Posterior, Interval::around(right, tolerance), panel.y.range).faded(0.15));
    let bars = counts.iter().enumerate().map(|(bin, &count)| (range.at((bin as f64 + 0.5) / BINS as f64), count));
    panel.add(Mark::new(Role::Second, Shape::Bars(bars.collect(), 0.9 * range.width() / BINS as f64)).faded(0.8));
    panel.add(panel.upright(Role::Posterior, right).bold().labelled("Right answer"));
    panel
}

/// Each different curve once, with the number of students who gave it.
fn distinct<'a>(answers: &[&'a Answer]) -> Vec<(&'a Answer, usize)> {
    let mut counts: BTreeMap<&str, (&Answer, usize)> = BTreeMap::new();
    for &answer in answers {
        if let Answer::Curve(text) = answer {
            let (_, students) = counts.entry(text).or_insert((answer, 0));
            *students += 1;
        }
    }
    counts.into_values().collect()
}

/// A distribution, and how many students have it.
struct Curve {
    dist: DistRef,
    students: usize,
}

fn per_student(curves: &[Curve], value: impl Fn(&DistRef) -> f64) -> Vec<f64> {
    curves.iter().flat_map(|curve| std::iter::repeat_n(value(&curve.dist), curve.students)).collect()
}

/// Each end takes in three sds of nine students' curves in ten.
fn usual_span(curves: &[Curve]) -> Interval {
    let [lows, highs] = [-3.0, 3.0].map(|sds| {
        let mut ends = per_student(curves, |dist| dist.centre() + sds * dist.spread());
        ends.sort_by(f64::total_cmp);
        ends
    });
    let tenth = lows.len() / 10;
    Interval::spanning([lows[tenth], highs[highs.len() - 1 - tenth]])
}

/// Thin curves, fainter the more there are.
fn crowd(x: Axis, curves: &[Curve], role: Role, least_top: f64) -> Panel {
    let top = 1.7 * median(per_student(curves, |dist| window::peak(&**dist, x.range)));
    let is_discrete = curves.iter().all(|curve| curve.dist.is_discrete());
    let mut panel = Panel::new(x, Axis::of_heights(is_discrete, window::heights(top.max(least_top), [])));
    let opacity = (2.6 / (curves.len() as f64).sqrt()).clamp(0.04, 0.8);
    for Curve { dist, students } in curves {
        let points: Vec<Point> = if curves.len() > MOST_TRACED && !dist.is_discrete() {
            panel.x.range.grid(100).map(|x| (x, dist.density(x).min(9.0 * panel.y.range.high))).collect()
        } else {
            plot::density_points(&panel, &**dist)
        };
        let shape = if dist.is_discrete() { Shape::Dots(points) } else { Shape::Line(points) };
        // As dark as one curve for each student would be, laid over each other.
        let stacked_opacity = 1.0 - (1.0 - opacity).powi(*students as i32);
        panel.add(Mark::new(role, shape).thin().solid().faded(stacked_opacity));
    }
    panel
}

fn axis(scenario: &Scenario, wanted: Interval) -> Axis {
    let quantity = scenario.quantity();
    Axis::new(quantity.label(), window::around(wanted.within(quantity.range), &[], quantity.range))
        .with_symbol(&quantity.symbol)
}

fn guesses(scenario: &Scenario, posterior: &DistRef, answers: &[&Answer], shown: Shown) -> Option<Figure> {
    let range = scenario.quantity().range;
    let curves: Vec<Curve> = distinct(answers)
        .into_iter()
        .filter_map(|(answer, students)| Some(Curve { dist: guessed(answer, range)?, students }))
        .collect();
    if curves.is_empty() {
        return None;
    }
    let x = axis(scenario, window::bulk(&**posterior).union(usual_span(&curves)));
    let least_top = 1.1 * window::peak(&**posterior, x.range);
    let mut panel = crowd(x, &curves, Role::Second, least_top);
    let students: usize = curves.iter().map(|curve| curve.students).sum();
    panel.heading = write::count_of(students as f64, "guess", "guesses");
    if !shown.has_posterior {
        return Some(
            Figure::saying("Each thin curve is one student’s guess. Which is nearest?").with_panels(vec![panel]),
        );
    }
    plot::named_curve(&mut panel, posterior, Role::Posterior, "Posterior");
    let overlaps = per_student(&curves, |guess| overlap(&**posterior, &**guess));
    let wider = curves.iter().filter(|curve| curve.dist.spread() > posterior.spread());
    let sentence = format!(
        "Each thin curve is a guess. The median guess shares {:.0}% of its area with the posterior, and {} are wider than it.",
        100.0 * median(overlaps),
        share_in_words(wider.map(|curve| curve.students).sum(), students)
    );
    Some(Figure::saying(sentence).with_panels(vec![panel]))
}

/// The author's scenario, with its data multiplied by `times`.
fn with_grown_data(stated: &Scenario, times: f64) -> Option<Scenario> {
    let model = analysed(stated).ok()?.data.model;
    let grown = model.with_data(&model.data().resized(times * model.data().size()));
    let plain = stated.without(&[&keys::SOURCE, &keys::VIEW, &keys::AMOUNT, &keys::STEP]);
    plain.edited(if model.has_data() { grown.edits() } else { Vec::new() }).ok()
}

fn integrals_needed(scenario: &Scenario, prior: &Prior) -> usize {
    if scenario.model.is_conjugate(std::slice::from_ref(prior)) {
        0
    } else if matches!(prior, Prior::Formula(_) | Prior::Mix(_)) {
        INTEGRALS_PER_FORMULA
    } else {
        1
    }
}

/// "run from 0.2 to 0.7", or "are all 0.5".
fn means_in_words(curves: &[Curve]) -> String {
    let span = Interval::spanning(per_student(curves, |dist| dist.centre()));
    if span.width() > 0.0 {
        let [low, high] = [span.low, span.high].map(|end| spoken::apart(end, span.width() / 2.5));
        format!("run from {low} to {high}")
    } else {
        format!("are all {}", write::brief(span.low, 3))
    }
}

fn priors(stated: &Scenario, answers: &[&Answer], shown: Shown) -> Option<Figure> {
    let key = stated.definition.prior()?;
    let scenario = with_grown_data(stated, shown.times)?;
    let mut before = Vec::new();
    let mut after = Vec::new();
    let mut integrals = 0;
    for (answer, students) in distinct(answers) {
        let Some(prior) = answer.curve() else { continue };
        let cost = integrals_needed(&scenario, &prior);
        if integrals + cost > MOST_INTEGRALS {
            continue;
        }
        integrals += cost;
        let inference = scenario.edited(vec![key.set(prior)]).and_then(|own| analysed(&own)?.inference);
        if let Ok(inference) = inference
            && let Some(prior) = inference.prior()
        {
            before.push(Curve { dist: prior.dist.clone(), students });
            after.push(Curve { dist: inference.posterior.dist.clone(), students });
        }
    }
    if before.is_empty() {
        return None;
    }
    let x = axis(&scenario, usual_span(&before).union(usual_span(&after)));
    if !shown.has_posterior {
        let sentence = format!("Before the data, the class’s means {}.", means_in_words(&before));
        return Some(
            Figure::saying(sentence).with_panels(vec![crowd(x, &before, Role::Prior, 0.0).headed("Everyone’s prior")]),
        );
    }
    let seen = scenario.model.data_in_words(&scenario.words);
    let mut sentence = format!(
        "Before the data, the class’s means {}. After {seen}, they {}.",
        means_in_words(&before),
        means_in_words(&after)
    );
    let drawn: usize = before.iter().map(|curve| curve.students).sum();
    if drawn < answers.len() {
        sentence += &format!(" {drawn} of the {} priors are drawn.", answers.len());
    }
    Some(Figure::saying(sentence).with_panels(vec![
        crowd(Axis { label: String::new(), ..x.clone() }, &before, Role::Prior, 0.0).headed("Everyone’s prior"),
        crowd(x, &after, Role::Posterior, 0.0).headed(format!("Everyone’s posterior, after {seen}")),
    ]))
}

pub fn chart(lesson: &Lesson, solutions: &Solutions, page: usize, answers: &Answers, shown: Shown) -> Figure {
    if answers.unmarked == 0 {
        return drawn(lesson, solutions, page, answers, shown);
    }
    let count = write::count_of(answers.unmarked as f64, "answer", "answers");
    let left_out = format!("{count} to an earlier form of this question cannot be marked.");
    if answers.marked.is_empty() {
        return Figure::saying(left_out);
    }
    let figure = drawn(lesson, solutions, page, answers, shown);
    Figure { sentence: format!("{} {left_out}", figure.sentence), ..figure }
}

/// With no answers it shows nothing, so that the class view gives away no more than the lesson does.
fn drawn(lesson: &Lesson, solutions: &Solutions, page: usize, all: &Answers, shown: Shown) -> Figure {
    let answers = &all.marked;
    let general = lesson.in_general();
    let question = match &general.pages[page].question {
        Some(question) if !answers.is_empty() => question,
        _ => return Figure::saying("Nobody has answered this yet."),
    };
    // Answers about different numbers cannot share an axis.
    match (question.kind, lesson.varies_on(page)) {
        (Kind::Choice, _) => return tallies::of_options(question, answers),
        (Kind::Text, _) => return Figure::saying(format!("{} answered.", answers.len())),
        (Kind::Number, true) => return tallies::of_mistakes(question, all, |_| None),
        (Kind::Guess, true) => return tallies::of_overlaps(all),
        _ => {}
    }
    let figure = match (question.kind, lesson.pages[page].scenario(), solutions.of(lesson, page)) {
        (_, Err(why), _) | (.., Solution::Failed(why)) => Some(Figure::saying(why)),
        (Kind::Number, _, solution) => Some(numbers(question, &solution, all)),
        (_, Ok(Some(scenario)), Solution::Posterior(posterior, _)) => guesses(&scenario, &posterior, answers, shown),
        (_, Ok(scenario), _) => scenario.and_then(|stated| priors(&stated, answers, shown)),
    };
    figure.unwrap_or_else(|| Figure::saying("None of these answers can be drawn."))
}
