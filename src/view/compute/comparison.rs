//! Every method side by side: the table of their answers, and their error against their cost.

use super::simple::with_miss;
use crate::dist::Dist;
use crate::figure::{Axis, Figure, Mark, Panel, Point, Role, Table};

use crate::analysis::defaults::suggested_range;
use crate::infer::methods::{Answer, MethodComparison, ReferencePosterior};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::Context;
use crate::view::parameter::range_in_words;

const GRID: usize = 50;

pub fn figure(context: &Context, reference: &ReferencePosterior, comparison: &MethodComparison) -> Figure {
    let (mean, sd) = (reference.truth.centre(), reference.truth.sd().unwrap_or(1.0));
    // Errors are in sds of the posterior. Below the floor they are only rounding.
    let floor = (1e-14 * mean.abs() / sd).max(1e-9);
    let point = |(evaluations, error): Point| (evaluations.log10(), (error / sd).max(floor).min(1e3).log10());
    let of = |answer: Answer| point((answer.evaluations, (answer.mean() - mean).abs()));
    let mut panel = Panel::new(
        Axis::log("Evaluations of the density", Interval::new(2.0, 1500.0)),
        Axis::log("Error of the mean, in sds", Interval::new(floor / 2.0, 10.0)),
    );
    panel.add(
        Mark::line(Role::Contrast, vec![point((2.0, sd / 2_f64.sqrt())), point((1500.0, sd / 1500_f64.sqrt()))])
            .labelled_on(crate::figure::Side::Below, "1/√J"),
    );
    let sizes = [2, 3, 5, 8, 12, 20, 30, 50, 100, 200, 500, 1000];
    panel.add(Mark::line(Role::Draw, sizes.iter().map(|&count| of(reference.grid(count))).collect()).labelled("Grid"));
    let integrals = [0, 1, 2, 4, 8, 16, 32]
        .into_iter()
        .take(context.analysis.resolution())
        .filter_map(|splits| reference.quadrature(splits));
    let errors: Vec<Point> = integrals.map(|integral| of(Answer::of_integral(&integral))).collect();
    panel.marks.extend([
        Mark::line(Role::Posterior, errors.clone()).bold().labelled("Quadrature"),
        Mark::new(Role::Posterior, crate::figure::Shape::Dots(errors)).exported_as("Quadrature, as dots"),
    ]);
    for (errors, (role, name)) in
        comparison.errors(mean).into_iter().zip([(Role::Second, "Monte Carlo"), (Role::Third, "Metropolis")])
    {
        panel.add(Mark::line(role, errors.into_iter().map(point).collect()).labelled(name));
    }
    let sentence = "Random draws need 100 times the work for each digit. In one dimension, quadrature needs far less.";
    let mut figure = Figure::saying(sentence).with_panels(vec![panel]);
    add_table(&mut figure, context, reference, comparison);
    figure
}

fn against(value: f64, truth: f64) -> String {
    with_miss(value, truth).join("\n")
}

/// Its numbers are the figure's results too.
fn add_table(figure: &mut Figure, context: &Context, reference: &ReferencePosterior, comparison: &MethodComparison) {
    let Context { scenario, inference, .. } = context;
    let (truth, size, level) = (&*reference.truth, scenario.future(), scenario.level());
    let predictive = inference.joint.predictive(size).ok();
    let event =
        predictive.as_ref().map(|dist| scenario.range(&keys::OUTCOME).unwrap_or_else(|| suggested_range(&**dist)));
    let chance = predictive.as_ref().zip(event).map(|(dist, event)| dist.probability(event).value());
    let claim = predictive
        .zip(event)
        .map_or("Prediction".into(), |(dist, event)| format!("P({})", range_in_words("ỹ", event, dist.support())));
    let columns = [
        "",
        "Evidence",
        "Mean",
        "Variance",
        "Mode",
        &format!("{} from", write::given_percent(level)),
        "to",
        &claim,
        "Evaluations",
    ];
    let mut table = Table::plain("Each method, with its error", &columns);
    let interval = truth.equal_tailed(level);
    let right = [truth.mean(), truth.variance(), truth.highest_mode(), Some(interval.low), Some(interval.high), chance];
    let evidence = inference
        .joint
        .ln_evidence()
        .map(|ln| if ln.abs() < 600.0 { write::significant(ln.exp(), 6) } else { format!("ln {}", write::given(ln)) });
    let exact = right.map(|value| value.map_or(String::new(), |value| write::significant(value, 6)));
    table.row("Right answer", &[&[evidence.unwrap_or_default()], &exact[..], &[String::new()]].concat());
    let quantities = ["mean", "variance", "mode", "interval low", "interval high", &claim];
    figure.record("Right answer", "log evidence", inference.joint.ln_evidence());
    for (quantity, value) in quantities.into_iter().zip(right) {
        figure.record("Right answer", quantity, value);
    }

    let (by_laplace, normal) = reference.laplace(&reference.climb());
    let by_quadrature = reference.quadrature(100).map(|integral| Answer::of_integral(&integral)).unwrap_or_default();
    // Two methods give a whole distribution, whose quantiles are better than those of their points.
    let numeric = reference.numeric();
    let direct: [(_, _, Option<&dyn Dist>); 3] = [
        ("Grid", reference.grid(GRID), None),
        ("Quadrature", by_quadrature, numeric.as_deref()),
        ("Laplace", by_laplace, normal.as_ref().map(|normal| normal as &dyn Dist)),
    ];
    let drawn = ["Monte Carlo", "Metropolis", "Gibbs", "Hamiltonian"].into_iter().zip(&comparison.answers);
    for (name, answer, dist) in direct.into_iter().chain(drawn.map(|(name, answer)| (name, answer.clone(), None))) {
        let (mean, range) = (answer.mean(), inference.quantity().range);
        let of_points = || Interval::new(answer.quantile((1.0 - level) / 2.0), answer.quantile((1.0 + level) / 2.0));
        let ends = dist.map_or_else(of_points, |dist| dist.equal_tailed(level));
        let predicted = event
            .map(|event| answer.expect(&|x| reference.model.sampling(range.clamp(x), size).probability(event).value()));
        let summaries = if answer.points.is_empty() {
            [None, None, answer.mode, None, None, None]
        } else {
            let variance = answer.expect(&|x| (x - mean).powi(2));
            [Some(mean), Some(variance), answer.mode, Some(ends.low), Some(ends.high), predicted]
        };
        figure.record(name, "log evidence", inference.joint.ln_evidence().and(answer.ln_area));
        for (index, quantity) in quantities.into_iter().enumerate() {
            figure.record(name, quantity, right[index].and(summaries[index]));
        }
        figure.record(name, "evaluations", answer.evaluations);
        let cell =
            |index: usize| summaries[index].zip(right[index]).map_or(String::new(), |(got, right)| against(got, right));
        let evidence = answer.ln_area.zip(inference.joint.ln_evidence()).map_or(String::new(), |(got, right)| {
            match right.abs() < 600.0 {
                true => against(got.min(700.0).exp(), right.exp()),
                false => format!("ln {}", against(got, right)),
            }
        });
        table.row(
            name,
            &[evidence]
                .into_iter()
                .chain((0..6).map(cell))
                .chain([write::given(answer.evaluations)])
                .collect::<Vec<_>>(),
        );
    }
    figure.tables.push(table);
}
