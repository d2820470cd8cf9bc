//! Which solver a text gets, that they agree, and that a drag ends where it was heading.

use crate::common::{assert_close, infer};
use bayes_lens::analysis::{Analysis, Cache, Pace};
use bayes_lens::dist::{Dist, Draws, Normal, Tail};
use bayes_lens::engine::{Engine, Request};
use bayes_lens::infer::{Progress, finish};
use bayes_lens::language::fit::{Method, Moves};
use bayes_lens::math::random::Random;
use bayes_lens::math::{Interval, pareto};
use bayes_lens::model::{Accuracy, MODELS};
use bayes_lens::scenario::{Scenario, examples};
use bayes_lens::{summary, update};

const DATA: &str = "column.y=2.1,3.4,1.2,5.6,4.4,6.1,3.3,7.9,5.2,6.6,2.8,4.9&column.x=1,2,0,4,3,5,1,6,3,5,2,4\
    &column.g=A,B,C,D,A,B,C,D,A,B,C,D&column.k=1,3,0,7,4,6,2,9,3,8,1,5&column.n=9,9,8,12,10,11,9,12,9,13,7,10";

/// One of each structure that integrates.
const STRUCTURES: [&str; 14] = [
    "y ~ normal(a + b*x, 0.8); a ~ normal(0, 5); b ~ normal(a/2, 2); c = a + 3*b",
    "y ~ normal(a - x*b/2, s*(1 + x/5)); a ~ normal(0, 5); b ~ normal(0, 2); s ~ exponential(1); c = b/s",
    "y ~ lognormal(a + b*x, s); a ~ flat; b ~ cauchy(0, 1); s ~ gamma(0, 0)",
    "y ~ normal(a*exp(b*x), s); a ~ normal(2, 2); b ~ normal(0, 0.5); s ~ exponential(1)",
    "y ~ normal(m + t*z[g] + b*x, s); z[g] ~ normal(0, 1); m ~ normal(0, 5); b ~ normal(0, 2); t ~ lognormal(0, 0.5); s ~ exponential(1)",
    "y ~ normal(a[g] + b[g]*x, s); a[g] ~ normal(2, t); b[g] ~ normal(m, u); m ~ normal(0, 2); t ~ lognormal(0, 0.5); u ~ lognormal(-1, 0.5); s ~ exponential(1); new ~ normal(m, u)",
    "k ~ binomial(n, p[g]); p[g] ~ beta(2, 3); d = p[B] - p[A]",
    "k ~ binomial(n, p[g]); p[g] ~ beta(m*c, (1 - m)*c); m ~ beta(2, 2); c ~ gamma(4, 0.3)",
    "k ~ poisson(r[g]*n/2); r[g] ~ gamma(a, b); a ~ gamma(4, 1); b ~ gamma(4, 1)",
    "y ~ exponential(r); k ~ poisson(q); r ~ exponential(1); q ~ gamma(2, 1); ratio = q/r",
    "k ~ binomial(n, p); logit(p) = e[g]; e[g] ~ normal(m, t); m ~ normal(0, 2); t ~ lognormal(-0.5, 0.5)",
    "k ~ poisson(r); log(r) = u[g] + b*x; u[g] ~ student_t(5, 0, t); b ~ normal(0, 1); t ~ lognormal(-0.5, 0.5)",
    "y ~ student_t(4, a, s); x ~ student_t(4, b, t); a ~ normal(0, 9); b ~ normal(0, 9); s ~ exponential(1); t ~ exponential(1); d = a - b",
    "k ~ neg_binomial(r, c); log(r) = a + b*x; a ~ normal(0, 2); b ~ normal(0, 1); c ~ gamma(4, 0.5)",
];

fn typed(code: &str) -> String {
    format!("model=custom&code={code}&{DATA}")
}

/// The greatest gap between two distribution functions at three quantiles, in standard errors of the draws among them.
fn disagreement(first: &dyn Dist, second: &dyn Dist) -> f64 {
    let share_of_error: f64 = [first, second].iter().filter_map(|dist| dist.effective_draws()).map(f64::recip).sum();
    let gap = |p: f64| {
        let error = (p * (1.0 - p) * share_of_error).sqrt().max(1e-3);
        (second.tail(Tail::Lower, first.quantile(Tail::Lower, p)) - p).abs() / error
    };
    [0.1, 0.5, 0.9].map(gap).into_iter().fold(0.0, f64::max)
}

#[test]
fn every_integral_agrees_with_nuts_on_every_quantity() {
    // A few rows of three categories have more unknowns than any integral takes.
    let integrated =
        MODELS.iter().filter(|model| !["ordinal-regression", "categorical-regression"].contains(&model.name));
    let from_the_menu = integrated.map(|model| format!("model={}", model.name));
    for scenario in STRUCTURES.map(typed).into_iter().chain(from_the_menu) {
        let inference = infer(&scenario);
        let Some(solver) = inference.model.solver() else { continue };
        assert!(inference.joint.ln_evidence().is_some() || scenario.contains("flat"), "{scenario}");
        assert!(update(&scenario).unwrap().diagnostics.is_none(), "{scenario}");
        let drawn = solver.posterior_of(finish(solver.solve_by_nuts(Accuracy::Full, &Progress::default())).unwrap());
        for (place, quantity) in inference.question.quantities.iter().enumerate() {
            let [exact, sampled] = [&inference.joint, &drawn].map(|joint| joint.marginal(place).unwrap().dist);
            // Draws in a chain's tails are worth fewer than those in its middle.
            assert!(disagreement(&*exact, &*sampled) < 6.0, "{scenario}: {}", quantity.key);
            let own = Draws::new(inference.joint.fit().unwrap().draws(place), Interval::REAL, false, 0, 4000.0);
            assert!(disagreement(&*exact, &own) < 4.5, "{scenario}: the draws of {}", quantity.key);
        }
    }
}

/// p(y) = E[p(y | θ)] over the prior, which draws from it give for so few rows.
#[test]
fn every_evidence_is_the_mean_of_the_likelihood_over_the_prior() {
    let data = "column.y=2.1,3.4,2.9&column.x=1,2,0&column.g=A,B,A&column.k=1,3,0&column.n=9,9,8";
    for code in STRUCTURES.into_iter().filter(|code| !code.contains("flat")) {
        let inference = infer(&format!("model=custom&code={code}&{data}"));
        let graph = inference.model.solver().unwrap().graph();
        let outputs = graph.outputs_of_coordinates();
        let ln_evidence = inference.joint.ln_evidence().expect(code);
        let mut random = Random::new(1, 0);
        let ratio = |_| {
            let draw = graph.draw(None, &mut random);
            (graph.ln_likelihood(&outputs.iter().map(|&output| draw[output]).collect::<Vec<_>>()) - ln_evidence).exp()
        };
        let ratios: Vec<f64> = (0..200_000).map(ratio).collect();
        let mean = bayes_lens::math::mean(&ratios);
        let error = bayes_lens::math::sum_of_squares(&ratios).sqrt() / ratios.len() as f64;
        assert!((mean - 1.0).abs() < 4.0 * error && error < 0.15, "{code}: {mean} ± {error}");
    }
}

/// Under flat priors on the line and on ln σ, the slope is a t around that of least squares.
#[test]
fn a_slope_keeps_its_digits_far_into_its_tails_and_on_years_squared() {
    let flat = "a ~ flat; b ~ flat; s ~ gamma(0, 0)";
    let data = "column.x=1,2,3,4,5,6,7,8&column.y=1.01,1.98,3.02,3.99,5.01,5.98,7.02,7.99";
    let line = format!("model=custom&code=y ~ normal(a + b*x, s); {flat}&{data}&parameter=b&range=-inf,0");
    // SciPy's linregress, and t(6).cdf of minus its slope over its standard error.
    assert_close(summary(&line).unwrap().probability.unwrap(), 1.667747e-14, 1e-5, "P(b < 0)");
    let years = data.replace("1,2,3,4,5,6,7,8", "2001,2002,2003,2004,2005,2006,2007,2008");
    let curve = |data: &str| {
        summary(&format!("model=custom&code=y ~ normal(a + b*x + c*x^2, s); c ~ flat; {flat}&{data}&parameter=c"))
            .unwrap()
    };
    assert_close(curve(&years).sd.unwrap(), curve(data).sd.unwrap(), 1e-6, "the sd of c, which no shift changes");
}

#[test]
fn a_far_tail_under_an_integral_of_two_unknowns_is_found() {
    // Under flat priors the two rates are Gamma(400) and Gamma(100), so P(b < 0) is that of a Beta(400, 100) below a half.
    let data = "column.x=0,1&column.y=100,400&parameter=b&range=-inf,0";
    let found = summary(&format!("model=custom&code=y ~ poisson(exp(a + b*x)); a ~ flat; b ~ flat&{data}")).unwrap();
    // SciPy: beta(400, 100).cdf(0.5).
    assert_close(found.probability.unwrap(), 3.308351e-44, 1e-3, "P(b < 0)");
}

#[test]
fn a_moment_is_given_only_where_it_exists() {
    // With n rows, the mean has a t distribution on n − 1 degrees of freedom.
    for (values, has_mean, sd) in [("1,3", false, None), ("1,3,4", true, None), ("1,3,4,8", true, Some(6.5_f64.sqrt()))]
    {
        let found =
            summary(&format!("model=custom&code=y ~ normal(m, s); m ~ flat; s ~ gamma(0, 0)&column.y={values}"));
        let found = found.unwrap();
        assert_eq!((found.mean.is_some(), found.sd.is_some()), (has_mean, sd.is_some()), "{values}");
        assert_close(found.sd.unwrap_or(1.0), sd.unwrap_or(1.0), 1e-5, values);
    }
}

#[test]
fn varying_slopes_over_a_few_sites_have_an_answer() {
    let code = "y ~ normal(a[g] + b[g]*x, s); a[g] ~ normal(ma, ta); b[g] ~ normal(mb, tb); \
        ma ~ normal(0, 10); mb ~ normal(0, 10); ta ~ normal(0, 5); tb ~ normal(0, 5); s ~ exponential(1)";
    let mut random = Random::new(2, 0);
    for sites in [4, 5, 4, 5, 3] {
        let column = |value: &mut dyn FnMut(usize) -> f64| {
            (0..10 * sites).map(|row| value(row).to_string()).collect::<Vec<_>>().join(",")
        };
        let g = column(&mut |row| (row % sites) as f64);
        let x = column(&mut |row| (row / sites) as f64);
        let y = column(&mut |row| (row % sites) as f64 + 0.5 * (row / sites) as f64 + 0.3 * random.normal());
        let slope =
            summary(&format!("model=custom&code={code}&column.g={g}&column.x={x}&column.y={y}&parameter=mb")).unwrap();
        assert!(slope.equal_tailed.contains(0.5) && slope.diagnostics.is_none(), "{slope:?}");
    }
}

#[test]
fn a_group_of_zeros_is_told_what_the_menu_can_do() {
    let zeros = "model=two-means&response=y&by=g&column.g=A,A,A,A,B,B,B&column.y=0,0,0,0,1,4,2";
    assert!(summary(zeros).unwrap_err().message.contains("give sigma1 a prior that starts above 0, such as a uniform"));
    assert!(summary(&format!("{zeros}&assume=sigma1 ~ uniform(0.1, 10)")).unwrap().median > 1.0);
}

#[test]
fn a_nearly_normal_posterior_is_drawn_by_independent_proposals() {
    let mut random = Random::new(3, 0);
    let mut column = |name: &str| {
        let values: Vec<String> = (0..200).map(|_| format!("{:.3}", random.normal())).collect();
        format!("&column.{name}={}", values.join(","))
    };
    let code =
        "y ~ student_t(4, a + b*u + c*v, s); a ~ normal(0, 2); b ~ normal(0, 2); c ~ normal(0, 2); s ~ exponential(1)";
    let inference = infer(&format!("model=custom&code={code}{}{}{}", column("y"), column("u"), column("v")));
    assert!(matches!(&inference.joint.fit().unwrap().method, Method::Chains(run) if run.moves == Moves::Independent));
    let solver = inference.model.solver().unwrap();
    let by_nuts = solver.posterior_of(finish(solver.solve_by_nuts(Accuracy::Full, &Progress::default())).unwrap());
    for quantity in 0..4 {
        let [first, second] = [&inference.joint, &by_nuts].map(|joint| joint.marginal(quantity).unwrap().dist);
        assert!(disagreement(&*first, &*second) < 4.5, "{quantity}");
    }
}

#[test]
fn a_dragged_prior_gives_what_the_full_answer_will() {
    let analysed = |text: &str, pace: Pace, cache: &Cache| {
        Analysis::of(&Scenario::parse(text).unwrap(), pace, cache).unwrap().inference.unwrap()
    };
    let rats = examples::all().into_iter().find(|example| example.name == "rats").unwrap().scenario().unwrap().text();
    let with_prior = |prior: &str| {
        let kept =
            rats.split('&').filter(|part| !["assume=", "auto=", "v=", "end"].iter().any(|key| part.starts_with(key)));
        format!("{}&assume=mu ~ {prior}&parameter=mu", kept.collect::<Vec<_>>().join("&"))
    };
    let crossed = |prior: &str| {
        typed(&format!(
            "k ~ poisson(r); log(r) = m + a[g] + b[x]; m ~ {prior}; a[g] ~ normal(0, 0.3); b[x] ~ normal(0, 0.3)"
        ))
    };
    for (before, after) in [
        (with_prior("normal(-2, 1)"), with_prior("normal(-1.5, 0.25)")),
        (crossed("normal(1, 1)"), crossed("normal(1.6, 0.3)")),
    ] {
        let cache = Cache::default();
        let start = analysed(&before, Pace::AtRest, &cache);
        start.joint.draws(4000);
        let dragged = analysed(&after, Pace::Dragging, &cache);
        assert!(matches!(dragged.joint.fit().unwrap().method, Method::Reweighting));
        let settled = analysed(&after, Pace::AtRest, &cache).posterior.dist;
        let sd = settled.sd().unwrap();
        assert!((start.posterior.dist.median() - settled.median()).abs() > 0.5 * sd);
        assert!((dragged.posterior.dist.median() - settled.median()).abs() < 0.12 * sd, "{after:.60}");
        // What was dragged through leaves no trace.
        assert_eq!(settled.median(), infer(&after).posterior.dist.median());
    }
}

#[test]
fn the_shape_of_a_pareto_tail_is_found() {
    for shape in [-0.3, 0.2, 0.5, 0.9] {
        let quantile = |rank: usize| 1.0 + ((1.0 - (rank as f64 + 0.5) / 20_000.0).powf(-shape) - 1.0) / shape;
        let mut ln_weights: Vec<f64> = (0..20_000).map(|rank| quantile(rank).ln()).collect();
        assert!((pareto::smooth(&mut ln_weights) - shape).abs() < 0.03, "{shape}");
    }
}

#[test]
fn a_curve_from_draws_has_one_hump_of_the_right_height() {
    let truth: &dyn Dist = &Normal { mean: 3.0, sd: 2.0 };
    for seed in 0..10 {
        let mut random = Random::new(seed, 0);
        let draws = Draws::new((0..4000).map(|_| truth.draw(&mut random)).collect(), Interval::REAL, false, 2, 4000.0);
        let heights: Vec<f64> = Interval::new(-2.0, 8.0).grid(25).map(|x| draws.ln_density(x).exp()).collect();
        // A normal curve changes the way that it bends twice.
        let is_convex: Vec<bool> = heights.windows(3).map(|three| three[0] + three[2] > 2.0 * three[1]).collect();
        assert_eq!(is_convex.windows(2).filter(|pair| pair[0] != pair[1]).count(), 2, "{seed}");
        assert_close(draws.ln_density(3.0).exp(), truth.density(3.0), 0.05, "the peak");
    }
}

#[test]
fn no_mode_is_missed() {
    let tight = "model=linear-regression&response=y&predictors=x&errors=t&column.x=1,2,3,4,5,6\
        &column.y=2.001,3.999,6.002,7.999,10.001,12&assume=alpha ~ normal(7,10); sigma ~ exponential(0.3); beta_x ~";
    let loose = "model=linear-regression&response=y&predictors=x&column.x=1,2,3,4,5&column.y=2,1,4,3,6\
        &assume=alpha ~ normal(3,10); sigma ~ exponential(0.3); beta_x ~";
    let sine = "model=custom&code=y ~ normal(sin(w*x), s); w ~ uniform(0, 6*pi); s ~ exponential(1)\
        &column.x=1,2,3,4,5,6&column.y=0.84,0.95,0.1,-0.7,-1,-0.25";
    // The first is from a grid in three dimensions. The others are symmetric about the slope of least squares, or periodic.
    for (scenario, range, probability) in [
        (format!("{tight} normal(-2, 0.6)"), "1.5,inf", 0.9992),
        (format!("{loose} drawn(-1:0,-0.5:1,0:0,2:0,2.5:1,3:0)"), "1,inf", 0.5),
        (format!("{loose} drawn(0:0,0.5:1,0.9:0,1.1:0,1.5:1,2:0)"), "1,inf", 0.5),
        (format!("{loose} mix(0.5:uniform(-1,0),0.5:uniform(2,3))"), "1,inf", 0.5),
        (sine.into(), "0,6.283185", 1.0 / 3.0),
    ] {
        let found = summary(&format!("{scenario}&range={range}")).unwrap();
        assert_close(found.probability.unwrap(), probability, 5e-4, &scenario);
    }
}

#[test]
fn a_sentence_names_no_value_that_lies_between_two_peaks() {
    let mirrored =
        "model=custom&code=y ~ normal(a^2, s); a ~ normal(1, 10); s ~ exponential(1)&column.y=100,100.1,99.9,100";
    // The prior's odds for 10 against −10 are e^0.2.
    let sentence = crate::common::lens(mirrored).figure().sentence.clone();
    assert!(sentence.contains("a is near −10 (45%) or 10 (55%)"), "{sentence}");
}

#[test]
fn draws_in_two_humps_leave_the_gap_empty() {
    let mut random = Random::new(0, 0);
    let draws = (0..4000).map(|index| random.normal() + if index % 2 == 0 { -6.0 } else { 6.0 }).collect();
    let draws = Draws::new(draws, Interval::REAL, false, 2, 4000.0);
    assert_close(draws.ln_density(6.0).exp(), 0.1995, 0.08, "a peak");
    assert!(draws.ln_density(0.0).exp() < 1e-3);
}

#[test]
fn a_prior_absurdly_far_from_the_data_is_refused() {
    let error = summary("model=logistic-regression&assume=beta_x ~ normal(-1e15, 1)").unwrap_err();
    assert!(error.message.contains("so far apart"), "{error}");
}

#[test]
fn a_seed_gives_the_same_answer_with_any_number_of_helpers() {
    let column =
        |value: &dyn Fn(usize) -> usize| (0..200).map(|row| value(row).to_string()).collect::<Vec<_>>().join(",");
    let code =
        "y ~ bernoulli(p); logit(p) = a[g] - d[h]; a[g] ~ normal(0, s); d[h] ~ normal(0, 1); s ~ lognormal(0, 0.4)";
    let [g, h, y] =
        [column(&|row| row / 8), column(&|row| row % 8), column(&|row| usize::from(row * row % 7 < row / 40 + 1))];
    let scenario =
        Scenario::parse(&format!("model=custom&code={code}&column.g={g}&column.h={h}&column.y={y}")).unwrap();
    let request = Request { scenario, pace: Pace::AtRest, with_exports: false, axes: Default::default() };
    let run = |helpers: usize| {
        let mut engine = Engine::default();
        engine.start(request.clone());
        let (mut pauses, mut helped) = (0, 0);
        loop {
            pauses += 1;
            if let Some(reply) = engine.resume().filter(|reply| !reply.is_partial) {
                assert_eq!(helped, helpers);
                return (serde_json::to_string(&reply.figure).unwrap(), pauses);
            }
            // Each arrives at another moment.
            if let Some(part) = engine.parts_to_share().nth(helped).filter(|_| helped < helpers && pauses % 3 == 0) {
                engine.take_share(Engine::default().help(request.clone(), part));
                helped += 1;
            }
        }
    };
    let [(alone, pauses_alone), (with_one, _), (with_three, pauses_with_three)] = [0, 1, 3].map(run);
    assert!(alone.contains("R-hat") && alone == with_one && alone == with_three);
    assert!(2 * pauses_with_three < pauses_alone, "{pauses_with_three} of {pauses_alone}");
}

#[test]
fn a_prior_that_rests_on_a_whole_number_is_not_integrated_over_it() {
    let code = "y ~ normal(m, 1); m ~ normal(k, 0.05); k ~ poisson(2)&column.y=1";
    let scenario = Scenario::parse(&format!("model=custom&code={code}&parameter=m")).unwrap();
    let analysis = Analysis::of(&scenario, Pace::AtRest, &Cache::default()).unwrap();
    let prior = &analysis.question.prior.as_ref().unwrap().dist;
    // P(k = 0) = e⁻².
    assert_close(prior.tail(Tail::Lower, 0.5), (-2.0_f64).exp(), 0.1, "P(m < 0.5)");
    assert!(prior.probability(Interval::new(1.3, 1.7)).value() < 1e-3);
}
