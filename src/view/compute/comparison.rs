//! Every method side by side: the table of their answers, and their error against their cost.

use super::simple::{Approximation, MOST_SPLITS};
use crate::analysis::defaults::suggested_range;
use crate::dist::Dist;
use crate::figure::{Axis, Figure, Mark, Panel, Point, Role, Shape, Side, Table};
use crate::infer::methods::{Answer, MethodComparison, ReferencePosterior};
use crate::math::Interval;
use crate::math::random::Random;
use crate::scenario::keys;
use crate::text::write;
use crate::view::Context;
use crate::view::parameter::range_in_words;

/// The size of the table's grid.
const GRID_POINTS: usize = 50;
/// Evidence with a larger |ln| is written as a log, since it nears the limits of a double.
const LARGEST_LN_EVIDENCE: f64 = 600.0;
const EVALUATIONS: Interval = Interval { low: 2.0, high: 1500.0 };

pub fn figure(context: &Context, reference: &ReferencePosterior, comparison: &MethodComparison) -> Figure {
    let sentence = "Random draws need 100 times the work for each digit. In one dimension, quadrature needs far less.";
    let mut figure = Figure::saying(sentence).with_panels(vec![error_against_cost(context, reference, comparison)]);
    add_table(&mut figure, context, reference, comparison);
    figure
}

fn error_against_cost(context: &Context, reference: &ReferencePosterior, comparison: &MethodComparison) -> Panel {
    let mean = reference.truth.centre();
    let sd = reference.truth.sd().unwrap_or(1.0);
    // Errors are in sds of the posterior. Below the floor they are only rounding.
    let floor = (1e-14 * mean.abs() / sd).max(1e-9);
    let on_log_axes = |(evaluations, error): Point| (evaluations.log10(), (error / sd).max(floor).min(1e3).log10());
    let point_of = |answer: Answer| on_log_axes((answer.evaluations, (answer.mean() - mean).abs()));
    let mut panel = Panel::new(
        Axis::log("Evaluations of the density", EVALUATIONS),
        Axis::log("Error of the mean, in sds", Interval::new(floor / 2.0, 10.0)),
    );

    let standard_errors = [EVALUATIONS.low, EVALUATIONS.high].map(|draws| on_log_axes((draws, sd / draws.sqrt())));
    panel.add(Mark::line(Role::Contrast, standard_errors.to_vec()).labelled_on(Side::Below, "1/√J"));

    let sizes = [2, 3, 5, 8, 12, 20, 30, 50, 100, 200, 500, 1000];
    let by_grid = sizes.map(|size| point_of(reference.grid(size)));
    panel.add(Mark::line(Role::Draw, by_grid.to_vec()).labelled("Grid"));

    let splits = [0, 1, 2, 4, 8, 16, 32].into_iter().take(context.analysis.resolution());
    let integrals = splits.filter_map(|splits| reference.quadrature(splits));
    let by_quadrature: Vec<Point> = integrals.map(|integral| point_of(Answer::of_integral(&integral))).collect();
    panel.add(Mark::line(Role::Posterior, by_quadrature.clone()).bold().labelled("Quadrature"));
    panel.add(Mark::new(Role::Posterior, Shape::Dots(by_quadrature)).exported_as("Quadrature, as dots"));

    let [independent, metropolis] = comparison.errors(mean);
    panel.add(Mark::line(Role::Second, independent.into_iter().map(on_log_axes).collect()).labelled("Monte Carlo"));
    panel.add(Mark::line(Role::Third, metropolis.into_iter().map(on_log_axes).collect()).labelled("Metropolis"));
    panel
}

/// The range of future outcomes whose probability each method is asked for.
struct Event {
    range: Interval,
    /// The right answer.
    probability: f64,
    /// "P(ỹ > 3)".
    name: String,
}

impl Event {
    fn new(context: &Context) -> Option<Self> {
        let predictive = context.inference.joint.predictive(context.scenario.future()).ok()?;
        let range = context.scenario.range(&keys::OUTCOME).unwrap_or_else(|| suggested_range(&*predictive));
        // Draws are too rough to judge other methods by.
        let probability = match predictive.effective_draws() {
            Some(_) => context.inference.posterior.dist.expect(&|x| probability_given(context, range, x).ln())?,
            None => predictive.probability(range).value(),
        };
        Some(Self { range, probability, name: format!("P({})", range_in_words("ỹ", range, predictive.support())) })
    }
}

/// P(event | θ), whose mean is P(event).
fn probability_given(context: &Context, event: Interval, theta: f64) -> f64 {
    let model = &context.inference.model;
    let truth = model.complete(&[context.inference.quantity().range.clamp(theta)], &mut Random::new(0, 0));
    model.future_sampling(&truth, context.scenario.future()).probability(event).value()
}

/// One row's numbers, where they exist.
#[derive(Default)]
struct Summaries {
    mean: Option<f64>,
    variance: Option<f64>,
    mode: Option<f64>,
    interval: Option<Interval>,
    event_probability: Option<f64>,
}

impl Summaries {
    /// In the order of the table's columns.
    fn values(&self) -> [Option<f64>; 6] {
        let low = self.interval.map(|interval| interval.low);
        let high = self.interval.map(|interval| interval.high);
        [self.mean, self.variance, self.mode, low, high, self.event_probability]
    }
}

struct Method<'a> {
    name: &'static str,
    answer: Answer,
    /// Two methods give a whole distribution, whose quantiles are better than those of their points.
    dist: Option<&'a dyn Dist>,
}

/// The right answers, which each method's row is judged by.
struct Scoreboard<'a> {
    context: &'a Context<'a>,
    event: Option<Event>,
    right: Summaries,
    ln_evidence: Option<f64>,
}

impl<'a> Scoreboard<'a> {
    fn new(context: &'a Context<'a>, reference: &'a ReferencePosterior) -> Self {
        let event = Event::new(context);
        let truth = &*reference.truth;
        let right = Summaries {
            interval: Some(truth.equal_tailed(context.scenario.level())),
            mean: truth.mean(),
            variance: truth.variance(),
            mode: truth.highest_mode(),
            event_probability: event.as_ref().map(|event| event.probability),
        };
        Self { context, event, right, ln_evidence: context.inference.joint.ln_evidence() }
    }

    fn event_name(&self) -> &str {
        self.event.as_ref().map_or("Prediction", |event| &event.name)
    }

    /// What `Summaries::values` are called among the figure's results.
    fn quantities(&self) -> [&str; 6] {
        ["mean", "variance", "mode", "interval low", "interval high", self.event_name()]
    }

    fn empty_table(&self) -> Table {
        let from = format!("{} from", write::given_percent(self.context.scenario.level()));
        let columns = ["", "Evidence", "Mean", "Variance", "Mode", &from, "to", self.event_name(), "Evaluations"];
        Table::plain("Each method, with its error", &columns)
    }

    fn add_right_answer(&self, figure: &mut Figure, table: &mut Table) {
        figure.record("Right answer", "log evidence", self.ln_evidence);
        let mut cells = vec![match self.ln_evidence {
            Some(ln) if ln.abs() < LARGEST_LN_EVIDENCE => write::significant(ln.exp(), 6),
            Some(ln) => format!("ln {}", write::given(ln)),
            None => String::new(),
        }];
        for (quantity, value) in self.quantities().into_iter().zip(self.right.values()) {
            figure.record("Right answer", quantity, value);
            cells.push(value.map_or(String::new(), |value| write::significant(value, 6)));
        }
        // It has no count of evaluations.
        cells.push(String::new());
        table.row("Right answer", &cells);
    }

    fn summaries(&self, method: &Method) -> Summaries {
        let answer = &method.answer;
        if answer.points.is_empty() {
            return Summaries { mode: answer.mode, ..Summaries::default() };
        }
        let level = self.context.scenario.level();
        let mean = answer.mean();
        let interval = match method.dist {
            Some(dist) => dist.equal_tailed(level),
            None => Interval::new(answer.quantile((1.0 - level) / 2.0), answer.quantile((1.0 + level) / 2.0)),
        };
        let event_probability =
            self.event.as_ref().map(|event| answer.expect(&|x| probability_given(self.context, event.range, x)));
        let variance = answer.expect(&|x| (x - mean).powi(2));
        Summaries {
            mean: Some(mean),
            variance: Some(variance),
            mode: answer.mode,
            interval: Some(interval),
            event_probability,
        }
    }

    /// A number is given only where there is a right answer to judge it by.
    fn add_method(&self, figure: &mut Figure, table: &mut Table, method: &Method) {
        let Method { name, answer, .. } = method;
        figure.record(name, "log evidence", self.ln_evidence.and(answer.ln_area));
        let mut cells = vec![match (answer.ln_area, self.ln_evidence) {
            (Some(found), Some(right)) => evidence_against(found, right),
            _ => String::new(),
        }];
        let found_and_right = self.summaries(method).values().into_iter().zip(self.right.values());
        for (quantity, (found, right)) in self.quantities().into_iter().zip(found_and_right) {
            figure.record(name, quantity, right.and(found));
            cells.push(found.zip(right).map_or(String::new(), |(found, right)| against(found, right)));
        }
        figure.record(name, "evaluations", answer.evaluations);
        cells.push(write::given(answer.evaluations));
        table.row(name, &cells);
    }
}

/// The value, with its error on a second line.
fn against(value: f64, truth: f64) -> String {
    let Approximation { value, error } = Approximation::new(value, truth);
    format!("{value}\n{error}")
}

fn evidence_against(ln_found: f64, ln_right: f64) -> String {
    if ln_right.abs() < LARGEST_LN_EVIDENCE {
        // exp overflows a little above 700.
        against(ln_found.min(700.0).exp(), ln_right.exp())
    } else {
        format!("ln {}", against(ln_found, ln_right))
    }
}

/// Its numbers are the figure's results too.
fn add_table(figure: &mut Figure, context: &Context, reference: &ReferencePosterior, comparison: &MethodComparison) {
    let scoreboard = Scoreboard::new(context, reference);
    let mut table = scoreboard.empty_table();
    scoreboard.add_right_answer(figure, &mut table);

    let (by_laplace, normal) = reference.laplace(&reference.climb());
    let by_quadrature =
        reference.quadrature(MOST_SPLITS).map(|integral| Answer::of_integral(&integral)).unwrap_or_default();
    let numeric = reference.numeric();
    let mut methods = vec![
        Method { name: "Grid", answer: reference.grid(GRID_POINTS), dist: None },
        Method { name: "Quadrature", answer: by_quadrature, dist: numeric.as_deref() },
        Method { name: "Laplace", answer: by_laplace, dist: normal.as_ref().map(|normal| normal as &dyn Dist) },
    ];
    for (name, answer) in ["Monte Carlo", "Metropolis", "Gibbs", "Hamiltonian"].into_iter().zip(&comparison.answers) {
        methods.push(Method { name, answer: answer.clone(), dist: None });
    }
    for method in &methods {
        scoreboard.add_method(figure, &mut table, method);
    }
    figure.tables.push(table);
}
