//! Posteriors of two unknowns against SciPy, closed forms and what is known on paper.

use bayes_lens::bivariate::{Factor, Hierarchical, Joint, Logistic, NormalUnknown, Prediction};
use bayes_lens::dist::{DistRef, Kernel, Mixture, Normal, Tail, closed};
use bayes_lens::math::Interval;
use bayes_lens::math::adaptive::Failure;
use bayes_lens::math::random::Random;
use bayes_lens::prior::Prior;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::rc::Rc;

const BIOASSAY: &str = "model=logistic&x=-0.86,-0.3,-0.05,0.73&successes=0,1,3,5&trials=5,5,5,5";
const SCHOOLS: &str = "model=hierarchical&data=28,8,-3,7,-1,1,18,12&se=15,10,16,11,9,11,10,18";

fn factor(text: &str, range: Interval) -> Result<Factor, Failure> {
    let prior = Prior::parse(text).unwrap();
    let Prior::Mix(parts) = &prior else {
        return Factor::new(prior.kernel(range), prior.dist(range).unwrap().is_some());
    };
    let parts = parts.iter().map(|(weight, part)| (weight.ln(), part.dist(range).unwrap().unwrap())).collect();
    Factor::new(Kernel::of(Rc::new(Mixture::new(parts, Vec::new()))), true)
}

enum Solved {
    Logistic(Logistic),
    Hierarchical(Hierarchical),
    Normal(NormalUnknown),
}

fn keys(scenario: &str) -> HashMap<&str, &str> {
    scenario.split('&').map(|pair| pair.split_once('=').unwrap()).collect()
}

fn solve_within(scenario: &str, slack: f64) -> Result<Solved, Failure> {
    let keys = keys(scenario);
    let list = |name: &str| keys[name].split(',').map(|it| it.parse().unwrap()).collect::<Vec<f64>>();
    let range = if keys["model"] == "logistic" { Interval::REAL } else { Interval::POSITIVE };
    let priors = [factor(keys["prior"], Interval::REAL)?, factor(keys["prior2"], range)?];
    Ok(match keys["model"] {
        "logistic" => {
            let [x, successes, trials] = ["x", "successes", "trials"].map(list);
            let rows: Vec<[f64; 3]> = (0..x.len()).map(|row| [x[row], successes[row], trials[row]]).collect();
            let middle = rows.iter().map(|row| row[0] * row[2]).sum::<f64>() / trials.iter().sum::<f64>();
            Solved::Logistic(Logistic::new(
                priors,
                &rows,
                if keys.contains_key("centre") { middle } else { 0.0 },
                slack,
            )?)
        }
        "hierarchical" => {
            let rows: Vec<[f64; 2]> = list("data").into_iter().zip(list("se")).map(Into::into).collect();
            Solved::Hierarchical(Hierarchical::new(priors, &rows, slack)?)
        }
        _ => {
            let [size, mean, sd] = ["n", "mean", "sd"].map(|name| list(name)[0]);
            Solved::Normal(NormalUnknown::new(priors, size, mean, (size - 1.0) * sd * sd, slack)?)
        }
    })
}

#[track_caller]
fn solve(scenario: &str) -> Solved {
    solve_within(scenario, 1.0).unwrap_or_else(|failure| panic!("{scenario}: {failure:?}"))
}

impl Solved {
    fn joint(&self) -> &Joint {
        match self {
            Self::Logistic(it) => &it.joint,
            Self::Hierarchical(it) => &it.joint,
            Self::Normal(it) => &it.joint,
        }
    }

    fn quantity(&self, name: &str) -> Result<DistRef, Failure> {
        match (self, name) {
            (_, "intercept" | "mu" | "mean") => Ok(self.joint().marginal(0)),
            (Self::Logistic(it), "ld50") => it.ld50(),
            (Self::Hierarchical(it), _) if name != "tau" => it.effect(name[5..].parse::<usize>().unwrap() - 1),
            _ => Ok(self.joint().marginal(1)),
        }
    }

    fn predictive(&self, at: f64, size: f64) -> Result<Prediction, Failure> {
        match self {
            Self::Logistic(it) => it.predictive(at, size),
            Self::Hierarchical(it) => it.predictive(size),
            Self::Normal(it) => it.predictive(size),
        }
    }
}

#[track_caller]
fn assert_within(got: f64, expected: f64, within: f64, what: &str) {
    assert!((got - expected).abs() <= within, "{what}: {got}, not {expected}");
}

/// Moments, modes and quantiles, to a ten-thousandth of the spread.
#[track_caller]
fn assert_same(got: &DistRef, expected: &DistRef, what: &str) {
    let within = 1e-4 * expected.spread();
    for (got, expected) in [(got.mean(), expected.mean()), (got.sd(), expected.sd())] {
        assert_eq!(got.is_some(), expected.is_some(), "{what}");
        assert_within(got.unwrap_or(0.0), expected.unwrap_or(0.0), within, what);
    }
    for p in [0.025, 0.3, 0.5, 0.975] {
        assert_within(got.quantile(Tail::Lower, p), expected.quantile(Tail::Lower, p), within, what);
    }
    assert_eq!(got.modes().len(), 1, "{what}: {:?}", got.modes());
    assert_within(got.modes()[0], expected.modes()[0], 10.0 * within, what);
}

/// The largest gap between numbers, or infinity where the shapes differ.
fn gap(got: &Value, expected: &Value) -> f64 {
    match (got, expected) {
        (Value::Number(got), Value::Number(expected)) => (got.as_f64().unwrap() - expected.as_f64().unwrap()).abs(),
        (Value::Array(got), Value::Array(expected)) if got.len() == expected.len() => {
            got.iter().zip(expected).map(|(a, b)| gap(a, b)).fold(0.0, f64::max)
        }
        (Value::Null, Value::Null) => 0.0,
        _ => f64::INFINITY,
    }
}

fn answer(solved: &Solved, call: &str, scenario: &str) -> Result<Value, Failure> {
    let keys = keys(scenario);
    let number = |name: &str| keys.get(name).map_or(1.0, |it| it.parse().unwrap());
    let dist = match call {
        "update" => return Ok(json!({"logEvidence": solved.joint().ln_evidence})),
        "summary" => solved.quantity(keys["parameter"])?,
        _ => solved.predictive(number("at"), number("future"))?.dist,
    };
    assert!(dist.mean().iter().chain(&dist.sd()).all(|it| it.is_finite()), "{scenario}");
    Ok(json!({"mean": dist.mean(), "sd": dist.sd(), "median": dist.median(), "modes": dist.modes(),
              "equalTailed": dist.equal_tailed(0.95)}))
}

#[test]
fn problems_from_scipy() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/bivariate.json")).unwrap();
    let (mut failures, mut solved) = (Vec::new(), Err(Failure::Zero));
    for case in &cases {
        let [call, scenario] = ["call", "scenario"].map(|field| case[field].as_str().unwrap());
        // Each problem's evidence comes first.
        if call == "update" {
            solved = solve_within(scenario, 1.0);
        }
        match solved.as_ref().map_err(|&failure| failure).and_then(|it| answer(it, call, scenario)) {
            Err(failure) => failures.push(format!("{scenario}: {failure:?}")),
            Ok(got) => {
                for (field, expected) in case["expected"].as_object().unwrap() {
                    if gap(&got[field], expected) > case["within"].as_f64().unwrap() {
                        failures.push(format!("{scenario}: {field} is {}, not {expected}", got[field]));
                    }
                }
            }
        }
    }
    assert!(cases.len() > 100 && failures.is_empty(), "{} wrong:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn textbook_examples_and_hard_cases() {
    let bioassay = format!("{BIOASSAY}&prior=uniform(-5,7)&prior2=uniform(0,50)");
    let schools = format!("{SCHOOLS}&prior=normal(0,5)&prior2=cauchy(0,5)");
    let groups = |data: &str| format!("model=hierarchical&prior=normal(0,5)&prior2=cauchy(0,5)&{data}");
    let doses = "model=logistic&prior=normal(0,5)&prior2=normal(0,10)&x=0,100,200,400&successes=1,5,5,5&trials=5,5,5,5";
    let means = [
        // BDA3 section 3.7.
        (bioassay.clone(), "intercept", 1.3137004138086397),
        (bioassay, "slope", 11.630271272237202),
        // posteriordb, eight schools.
        (schools.clone(), "mu", 4.396820713833003),
        (schools.clone(), "tau", 3.5977054840976646),
        (schools, "theta1", 6.211884204056289),
        // Two modes, three groups, and unequal errors: μ integrated in closed form, then a grid in log τ.
        (groups("data=44,46,45,47,43,45,46,44,45,45&se=2,2,2,2,2,2,2,2,2,2"), "mu", 7.5198331),
        (groups("data=4.4,7.8,7.3&se=0.8,0.8,1.2"), "mu", 5.6109336),
        (groups("data=1,1.1,3,4,5&se=0.05,0.05,2,2,2"), "mu", 1.6348765),
        // Separation, on a dense grid.
        (doses.into(), "slope", 8.003296),
    ];
    for (scenario, name, mean) in means {
        let dist = solve(&scenario).quantity(name).unwrap();
        assert_within(dist.mean().unwrap(), mean, 1e-3 * dist.sd().unwrap(), &scenario);
    }
}

/// A flat prior on μ with an inverse-χ² on σ² is the limit of the normal–inverse-χ², and so is the reference prior.
#[test]
fn normal_inverse_chi_squared() {
    for (size, mean, sd) in [(2.0, 3.0, 2.0), (3.0, -1e6, 0.01), (4.0, 3.0, 2.0), (30.0, 175.0, 7.0), (1e10, 98.6, 0.7)]
    {
        for (prior, df, squares) in [("1/x", 0.0, 0.0), ("x^(-4)*exp(-6/x^2)", 3.0, 12.0)] {
            let scenario = format!("model=normal&prior=flat&prior2=formula({prior})&n={size}&mean={mean}&sd={sd}");
            let (solved, df): (_, f64) = (solve(&scenario), df + size - 1.0);
            let scale = ((squares + (size - 1.0) * sd * sd) / df).sqrt();
            let (means, next) = (solved.joint().marginal(0), solved.predictive(0.0, 4.0).expect(&scenario));
            let exact = closed::student(df, mean, scale / size.sqrt());
            assert_same(&means, &exact, &scenario);
            assert_same(&solved.joint().marginal(1), &closed::inverse_chi(df, scale), &scenario);
            assert_same(&next.dist, &closed::student(df, mean, scale * (0.25 + 1.0 / size).sqrt()), &scenario);
            assert_eq!(next.variance_split.is_some(), df > 2.0);
            for (got, share) in next.variance_split.into_iter().flatten().zip([0.25, 1.0 / size]) {
                assert_within(got / (share * scale * scale * df / (df - 2.0)), 1.0, 1e-4, &scenario);
            }
            let far = mean + 40.0 * exact.spread();
            assert_within(means.ln_density_in_full(far), exact.ln_density(far), 1e-4, &scenario);
            assert_within(means.ln_tail(Tail::Upper, far), exact.ln_tail(Tail::Upper, far), 1e-3, &scenario);
            assert_eq!(solved.joint().ln_evidence, None);
        }
    }
}

#[test]
fn no_data_give_the_priors_back() {
    let normal = |mean, sd| Rc::new(Normal { mean, sd }) as DistRef;
    let solved = solve("model=logistic&prior=normal(0,3)&prior2=normal(0,2)&x=1,2&successes=0,0&trials=0,0");
    let Solved::Logistic(logistic) = &solved else { unreachable!() };
    assert_within(logistic.joint.ln_evidence.unwrap(), 0.0, 1e-6, "evidence");
    assert_same(&logistic.joint.marginal(1), &normal(0.0, 2.0), "slope");
    assert_same(&logistic.log_odds(2.0).unwrap(), &normal(0.0, 5.0), "log odds");
    assert_same(&logistic.ld50().unwrap(), &closed::student(1.0, 0.0, 1.5), "a ratio of normals");
    let expected = normal(0.0, 3.0).ln_density(1.0) + normal(0.0, 2.0).ln_density(-4.0);
    assert_within(logistic.joint.ln_density(1.0, -4.0), expected, 1e-6, "density");

    // The modes of a logit-normal solve t = σ² tanh(t / 2).
    let chance = logistic.chance(0.0).unwrap();
    assert_eq!(chance.modes().len(), 2);
    for t in chance.modes().into_iter().map(|p| (p / (1.0 - p)).ln()) {
        assert_within(t.abs(), 9.0 * (t.abs() / 2.0).tanh(), 0.01, "mode");
    }
    assert_within(chance.mean().unwrap(), 0.5, 1e-5, "chance");

    let Solved::Logistic(heavy) = solve("model=logistic&prior=cauchy(1,3)&prior2=cauchy(0,2)&x=1&successes=0&trials=0")
    else {
        unreachable!()
    };
    assert_same(&heavy.log_odds(2.0).unwrap(), &closed::student(1.0, 1.0, 7.0), "a sum of Cauchys");

    // With an inverse-χ² on τ² and next to no doubt about μ, a new effect is Student's t.
    let solved = solve("model=hierarchical&prior=normal(7,0.0001)&prior2=formula(x^(-4)*exp(-6/x^2))&data=0&se=inf");
    assert_same(&solved.quantity("theta1").unwrap(), &closed::student(3.0, 7.0, 2.0), "unobserved");
    let solved = solve("model=normal&prior=student_t(2,1,3)&prior2=gamma(2,1)&n=0&mean=0&sd=0");
    assert_same(&solved.joint().marginal(0), &closed::student(2.0, 1.0, 3.0), "mean");
    assert_same(&solved.joint().marginal(1), &closed::gamma(2.0, 1.0), "sd");
}

/// Under flat priors and two doses, each chance is Beta(successes, failures).
#[test]
fn two_doses_give_beta_chances() {
    for [a, b] in [[3.0, 9.0], [0.5, 2.5], [3e9, 7e9], [2.0, 1e10]] {
        let data = format!("x=1990,2020&successes={b},{a}&trials={0},{0}", a + b);
        let Solved::Logistic(solved) = solve(&format!("model=logistic&prior=flat&prior2=flat&{data}")) else {
            unreachable!()
        };
        let exact = bayes_lens::dist::Beta::new(a, b);
        assert_same(&solved.chance(2020.0).expect(&data), &(Rc::new(exact) as DistRef), &data);
        for trials in [10.0, 1e5] {
            let got = solved.predictive(2020.0, trials).unwrap().dist;
            let exact: DistRef = Rc::new(bayes_lens::dist::Counts::beta_binomial(trials, exact));
            assert_within(got.sd().unwrap() / exact.sd().unwrap(), 1.0, 1e-4, &data);
            assert_within(got.ln_density(exact.median()), exact.ln_density(exact.median()), 1e-4, &data);
            assert_within(got.tail(Tail::Upper, exact.median()), exact.tail(Tail::Upper, exact.median()), 1e-5, &data);
        }
    }
}

#[test]
fn improper_posteriors_are_refused() {
    for scenario in [
        "model=logistic&prior=flat&prior2=flat&x=1,2,3,4&successes=0,0,5,5&trials=5,5,5,5",
        "model=logistic&prior=flat&prior2=flat&x=1990,2000,2010&successes=0,2,5&trials=5,5,5",
        "model=logistic&prior=flat&prior2=flat&x=3&successes=2&trials=5",
        "model=logistic&prior=flat&prior2=cauchy(0,1)&x=1,2&successes=0,5&trials=5,5",
        "model=logistic&prior=flat&prior2=normal(0,1)&x=1,2&successes=0,0&trials=5,5",
        "model=logistic&prior=normal(0,1)&prior2=flat&x=-1,2&successes=0,5&trials=5,5",
        "model=logistic&prior=flat&prior2=normal(0,1)&x=1&successes=0&trials=0",
        &format!("{SCHOOLS}&prior=normal(0,5)&prior2=formula(1/x)"),
        "model=hierarchical&prior=flat&prior2=flat&data=1,5&se=1,2",
        "model=hierarchical&prior=normal(0,1)&prior2=flat&data=1&se=1",
        "model=hierarchical&prior=flat&prior2=gamma(2,1)&data=1&se=inf",
        "model=normal&prior=normal(0,100)&prior2=cauchy(0,1)&n=2&mean=98.6&sd=0",
        "model=normal&prior=cauchy(0,100)&prior2=gamma(2,1)&n=3&mean=98.6&sd=0",
        "model=normal&prior=flat&prior2=formula(1/x)&n=1&mean=3&sd=0",
    ] {
        assert_eq!(solve_within(scenario, 1.0).err(), Some(Failure::Infinite), "{scenario}");
    }
    // Equal values take n − 1 powers from a gamma prior's shape.
    let solved = solve("model=normal&prior=flat&prior2=gamma(5,1)&n=3&mean=98.6&sd=0");
    assert_same(&solved.joint().marginal(1), &closed::gamma(3.0, 1.0), "equal values");
}

#[test]
fn plots_draws_and_nodes_agree_with_the_marginals() {
    let Solved::Logistic(doses) = solve(&format!("{BIOASSAY}&prior=normal(0,5)&prior2=normal(0,10)")) else {
        unreachable!()
    };
    let Solved::Hierarchical(groups) = solve(&format!("{SCHOOLS}&prior=cauchy(0,5)&prior2=cauchy(0,5)")) else {
        unreachable!()
    };
    let xs = [-0.5, 0.0, 0.3];
    let chances = doses.band(&xs, 0.95).unwrap().into_iter().zip(xs.map(|x| doses.chance(x).unwrap()));
    for (band, dist) in chances.chain([(groups.effects(0.95).unwrap()[6], groups.effect(6).unwrap())]) {
        for (at, p) in [(band.interval.low, 0.025), (band.median, 0.5), (band.interval.high, 0.975)] {
            assert_within(dist.tail(Tail::Lower, at), p, 0.003, "band");
        }
    }
    let mut random = Random::new(1, 0);
    let draws: Vec<[f64; 2]> = (0..1000).map(|_| doses.joint.draw(&mut random)).collect();
    let (odds, nodes) = (doses.log_odds(-0.2).unwrap(), doses.joint.nodes().unwrap());
    let below = draws.iter().filter(|[a, b]| odds.tail(Tail::Lower, a - 0.2 * b) < 0.2).count();
    assert_within(below as f64, 200.0, 40.0, "draws");
    let square: f64 = nodes.iter().map(|([a, b], weight)| weight * (a - 0.2 * b - odds.mean().unwrap()).powi(2)).sum();
    assert_within(square / odds.variance().unwrap(), 1.0, 1e-4, "nodes");
}

/// A Cauchy slope gives LD50 a pole at 0, where these data leave it no mass.
#[test]
fn a_pole_without_mass_is_no_mode() {
    let data = "x=0&successes=13507&trials=74000";
    let ld50 =
        solve(&format!("model=logistic&prior=normal(0,25)&prior2=cauchy(-3.6,0.14)&{data}")).quantity("ld50").unwrap();
    assert_eq!(ld50.modes().len(), 1);
    assert_within(ld50.modes()[0], (13507.0_f64 / 60493.0).ln() / 3.6, 0.003, "mode");
}

#[test]
fn two_modes_give_two_pieces_even_in_a_hurry() {
    let scenario = format!("{SCHOOLS}&prior=mix(0.7:normal(0,0.1),0.3:normal(15,0.2))&prior2=cauchy(0,5)");
    let [full, rough] = [1.0, 1000.0].map(|slack| solve_within(&scenario, slack).unwrap().joint().marginal(0));
    for dist in [&full, &rough] {
        let pieces = dist.highest_density(0.9);
        assert!(pieces.len() == 2 && pieces[0].contains(0.0) && pieces[1].contains(15.0), "{pieces:?}");
        let held = pieces.iter().map(|it| full.tail(Tail::Lower, it.high) - full.tail(Tail::Lower, it.low)).sum();
        assert_within(held, 0.9, 1e-3, "level");
    }
}
