//! Every method side by side: the table of their answers, and their error against their cost.

use super::simple::with_miss;
use crate::figure::{Axis, Control, Figure, Mark, Panel, Point, Role, Table};
use crate::infer::Job;
use crate::infer::methods::{Answer, MethodComparison, ReferencePosterior};
use crate::math::Interval;
use crate::scenario::{Stream, keys};
use crate::text::write;
use crate::view::parameter::suggested_range;
use crate::view::{Context, inputs};

const GRID: usize = 50;

pub fn figure(context: &Context, bench: &ReferencePosterior) -> Figure {
    let Context { scenario, inference, memo, .. } = context;
    let controls = vec![Control::reseed("New draws")];
    let (Some(problem), Some(mean), Some(sd)) = (inference.problem(false), bench.truth.mean(), bench.truth.sd()) else {
        return Figure::saying(
            "The methods are compared on the posterior’s mean and variance, and here those do not both exist.",
        );
    };
    let race = memo.job("race", scenario.signature(&[]), || {
        MethodComparison::new(bench, &problem, scenario.random(Stream::MonteCarlo))
    });
    let race = race.borrow();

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
    panel.add(Mark::line(Role::Draw, sizes.iter().map(|&count| of(bench.grid(count))).collect()).labelled("Grid"));
    let integrals =
        [0, 1, 2, 4, 8, 16, 32].into_iter().take(context.resolution()).filter_map(|splits| bench.quadrature(splits));
    let errors: Vec<Point> = integrals.map(|integral| of(Answer::of_integral(&integral))).collect();
    panel.marks.extend([
        Mark::line(Role::Posterior, errors.clone()).bold().labelled("Quadrature"),
        Mark::new(Role::Posterior, crate::figure::Shape::Dots(errors)),
    ]);
    let mut figure = Figure::saying(
        "Random draws need 100 times the work for each digit. In one dimension, quadrature needs far less.",
    )
    .with_controls(controls);
    if race.is_done() {
        for (errors, (role, name)) in
            race.errors(mean).into_iter().zip([(Role::Second, "Monte Carlo"), (Role::Third, "Metropolis")])
        {
            panel.add(Mark::line(role, errors.into_iter().map(point).collect()).labelled(name));
        }
        let signature = scenario.signature(&[&keys::LEVEL, &keys::OUTCOME, scenario.definition.future[0]]);
        figure.tables.extend(
            context.with_notes.then(|| (*memo.keep("table", signature, || table(context, bench, &race))).clone()),
        );
    }
    figure.with_panels(vec![panel])
}

fn against(value: f64, truth: f64) -> String {
    with_miss(value, truth).join("\n")
}

fn table(context: &Context, bench: &ReferencePosterior, race: &MethodComparison) -> Table {
    let Context { scenario, inference, .. } = context;
    let (truth, size, level) = (&*bench.truth, scenario.future(), scenario.level());
    let predictive = inference.posterior_outlook().and_then(|outlook| outlook.predictive(size).ok());
    let event =
        predictive.as_ref().map(|dist| scenario.range(&keys::OUTCOME).unwrap_or_else(|| suggested_range(&**dist)));
    let chance = predictive.as_ref().zip(event).map(|(dist, event)| dist.probability(event).value());
    let claim = predictive.zip(event).map_or("Prediction".into(), |(dist, event)| {
        format!("P({})", inputs::range_in_words("ỹ", event, dist.support()))
    });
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
        .ln_evidence
        .map(|ln| if ln.abs() < 600.0 { write::significant(ln.exp(), 6) } else { format!("ln {}", write::given(ln)) });
    let exact = right.map(|value| value.map_or(String::new(), |value| write::significant(value, 6)));
    table.row("Right answer", &[&[evidence.unwrap_or_default()], &exact[..], &[String::new()]].concat());

    let (by_laplace, normal) = bench.laplace(&bench.climb());
    let by_quadrature = bench.quadrature(100).map(|integral| Answer::of_integral(&integral)).unwrap_or_default();
    let numeric = bench.numeric();
    let names = ["Grid", "Quadrature", "Laplace", "Monte Carlo", "Metropolis", "Gibbs", "Hamiltonian"];
    for (name, answer) in
        names.into_iter().zip([bench.grid(GRID), by_quadrature, by_laplace].into_iter().chain(race.answers()))
    {
        let (mean, range) = (answer.mean(), bench.model.parameter().range);
        let ends = match (name, normal) {
            ("Laplace", Some(normal)) => <dyn crate::dist::Dist>::equal_tailed(&normal, level),
            ("Quadrature", _) if numeric.is_some() => numeric.as_deref().unwrap_or(truth).equal_tailed(level),
            _ => Interval::new(answer.quantile((1.0 - level) / 2.0), answer.quantile((1.0 + level) / 2.0)),
        };
        let predicted = event
            .map(|event| answer.expect(&|x| bench.model.sampling(range.clamp(x), size).probability(event).value()));
        let summaries = [
            Some(mean),
            Some(answer.expect(&|x| (x - mean).powi(2))),
            answer.mode,
            Some(ends.low),
            Some(ends.high),
            predicted,
        ];
        let cell = |index: usize| {
            summaries[index]
                .zip(right[index])
                .filter(|_| index == 2 || !answer.points.is_empty())
                .map_or(String::new(), |(got, right)| against(got, right))
        };
        let evidence =
            answer.ln_area.zip(inference.ln_evidence).map_or(String::new(), |(got, right)| match right.abs() < 600.0 {
                true => against(got.min(700.0).exp(), right.exp()),
                false => format!("ln {}", against(got, right)),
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
    table
}
