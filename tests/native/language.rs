//! Models written as text: against Stan and closed forms, their gradients, their calibration and their refusals.

mod books;
mod distributions;
mod moments;
mod slips;
mod solvers;
mod summed;
mod whole;

use crate::common::{assert_close, enter, infer, lens, page, text};
use bayes_lens::dist::Tail;
use bayes_lens::language::{Distribution, Form, Graph};
use bayes_lens::math::Interval;
use bayes_lens::math::random::Random;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::Scenario;
use bayes_lens::text::expression::FUNCTIONS;
use bayes_lens::{summary, update};
use serde_json::Value;

fn columns(model: &Value) -> String {
    let cells = |values: &Value| values.to_string().replace(['[', ']', '"'], "");
    model["columns"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, values)| format!("&column.{name}={}", cells(values)))
        .collect()
}

/// Each mean is within 0.15 sd, and each sd within 12%.
fn check(file: &str) {
    for model in serde_json::from_str::<Vec<Value>>(file).unwrap() {
        let settings = model["settings"]
            .as_str()
            .map_or_else(|| format!("model=custom&code={}", model["code"].as_str().unwrap()), Into::into);
        let it = infer(&(settings + &columns(&model)));
        for (name, expected) in model["expected"].as_object().unwrap() {
            let (what, [mean, sd]) =
                (format!("{}: {name}", model["source"]), ["mean", "sd"].map(|key| expected[key].as_f64().unwrap()));
            let dist = it.joint.marginal(it.model.find(name).expect(&what)).unwrap().dist;
            assert!((dist.mean().expect(&what) - mean).abs() < 0.15 * sd, "{what}: {:?}, not {mean}", dist.mean());
            assert_close(dist.sd().expect(&what), sd, 0.12, &what);
        }
    }
}

#[test]
fn published_posteriors() {
    check(include_str!("../reference/models.json"));
}

#[test]
fn textbook_models_and_built_in_texts_agree_with_stan() {
    check(include_str!("../reference/programs.json"));
}

fn assert_gradient(code: &str, data: &str) {
    let scenario = bayes_lens::scenario::Scenario::parse(&format!("model=custom&code={code}&{data}")).unwrap();
    let plain = scenario.model.solver().expect(code).graph();
    let is_whole = |coordinate| plain.program.variables[plain.variable_of(coordinate)].is_discrete();
    let summed = (0..plain.dimension()).any(is_whole).then_some(40);
    let plain = &Graph::new(&plain.program, Form { summed, ..plain.form.clone() }).unwrap();
    let standardised = [plain.dependents(&[Distribution::Normal, Distribution::LogNormal]), plain.walled()].concat();
    let other = Graph::new(&plain.program, plain.form.standardising(standardised)).unwrap();
    let mut partly = other.form.clone();
    partly.powers = plain.dependents(&[Distribution::Normal]).into_iter().map(|variable| (variable, 0.4)).collect();
    for graph in [plain, &other, &Graph::new(&plain.program, partly).unwrap()] {
        let point: Vec<f64> = (0..graph.dimension()).map(|index| 0.31 + 0.047 * index as f64).collect();
        let mut gradient = point.clone();
        assert!(graph.gradient(&point, &mut gradient).is_finite(), "{code}");
        for (index, slope) in gradient.into_iter().enumerate() {
            let at = |by: f64| graph.ln_density(&bayes_lens::math::replaced(&point, index, &[point[index] + by]));
            let difference = (at(1e-6) - at(-1e-6)) / 2e-6;
            assert!((slope - difference).abs() < 1e-5 * (1.0 + slope.abs()), "{code}: {slope}, not {difference}");
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let data = "column.y=0.2,0.5,0.9,0.7&column.k=0,1,1,0&column.n=1,4,2,3&column.x=0.3,0.9,0.6,0.1&column.g=A,B,A,C&column.m=0.4,NA,0.2,NA";
    let priors = "a ~ normal(0, 1); b ~ normal(0, 1); c ~ normal(0, 1)";
    let calls = FUNCTIONS.map(|(name, _)| match name {
        "min" | "max" => format!("{name}(a + x, 2 * b)"),
        "median" => "a * median(x)".into(),
        "if" => "if(x < 0.5, a, b * x) + (x >= 0.6) * a".into(),
        _ => format!("{name}(a * x + b)"),
    });
    let operators =
        ["a + b", "a - b * x", "x / a", "a / (b + x)", "a ^ b", "(a + x) ^ 2", "x ^ b", "-a", "(a + x) / 3"];
    for mean in calls.iter().map(String::as_str).chain(operators) {
        assert_gradient(&format!("y ~ normal({mean}, c); {priors}"), data);
    }
    // Arguments are the same in every row, and then differ.
    let others = [Distribution::Flat, Distribution::DiscreteUniform, Distribution::Binormal];
    for &law in Distribution::ALL.iter().filter(|it| !others.contains(it) && !it.is_of_categories()) {
        for scale in ["", " * (1 + x)"] {
            let arguments = match law {
                Distribution::Uniform => format!("a{scale} - 1, b{scale} + 1"),
                Distribution::Binomial => format!("3, a{scale}"),
                _ if law.name() == "beta_binomial" => format!("3, a{scale}, b{scale}"),
                _ if law.name() == "hypergeometric" => format!("3, 5, 9 + a{scale}"),
                _ => ["a", "b", "c"][..law.arguments().len()].join(&format!("{scale}, ")) + scale,
            };
            assert_gradient(
                &format!("{} ~ {}({arguments}); {priors}", if law.is_whole() { "k" } else { "y" }, law.name()),
                data,
            );
        }
    }
    for rest in [
        "k ~ bernoulli(p); logit(p) = a + b * x",
        "k ~ binomial(n, p); logit(p) = a + b * x",
        "k ~ poisson(r); log(r) = a + b * x",
        "y ~ normal(t[g], c); t[g] ~ normal(a, b)",
        "y ~ normal(0, t[g]); t[g] ~ normal(a, b)",
        "y ~ normal(t[g], c); t[g] ~ lognormal(a, b)",
        "y ~ normal(t[g], c); t[g] ~ uniform(a - 1, b + 1)",
        "y ~ normal(a * m, c); m ~ normal(b, c)",
        "y ~ normal(a + f, c); f ~ flat",
        "[x, y] ~ binormal(a, b, c, s, r); s ~ flat; r ~ flat",
        "y ~ normal(t[g] + u[g] * x, 1); [t[g], u[g]] ~ binormal(a, b, c, 1, r); r ~ flat",
        "y ~ truncated(normal(a * x, c), b - 1, 2)",
        "n ~ truncated(poisson(c + x), 1, inf)",
        "y ~ censored(weibull(c, b + x), k)",
        "y ~ censored(lognormal(a * x, c), k)",
        "n ~ ordered_logistic(a * x, t); t ~ normal(b, c)",
        "g ~ categorical_logit(0, a + x, b * x)",
        "g ~ categorical(a, b + x, c)",
        "y ~ normal(if(z[row], a, b * x), c); z[row] ~ bernoulli(w); w ~ beta(2, 2)",
        "k ~ bernoulli(z[g] * a); z[g] ~ bernoulli(b)",
        "n ~ poisson(if(x < last / 5, a, b)); last ~ discrete_uniform(1, 4)",
        "n ~ binomial(all, a); all ~ poisson(10 * b)",
        "n ~ poisson(a * z[row] + b * (1 - z[row]) * x); z[row] ~ bernoulli(c)",
    ] {
        assert_gradient(&format!("{rest}; {priors}"), data);
    }
}

/// Talts and others (2018): where the truth comes from the prior, its place in the posterior is uniform.
#[test]
fn simulation_based_calibration() {
    const RUNS: usize = 60;
    let mut random = Random::new(3, 0);
    for (code, design, name) in [
        ("y ~ poisson(r); r ~ lognormal(1, 0.5)", "", "r"),
        ("y ~ student_t(4, m, s); m ~ normal(0, 2); s ~ gamma(4, 4)", "", "s"),
        (
            "y ~ normal(a + b * x, s); a ~ normal(0, 50); b ~ normal(0, 1); s ~ gamma(4, 4)",
            "&column.x=101,102,103,104,105,106",
            "b",
        ),
        ("y ~ normal(t[g], 1); t[g] ~ normal(m, s); m ~ normal(0, 2); s ~ normal(0, 1)", "&column.g=1,1,2,3,4,4", "s"),
        ("y ~ normal(m * z[row], 1); z[row] ~ bernoulli(w); w ~ beta(2, 2); m ~ normal(3, 1)", "", "w"),
        ("y ~ censored(weibull(k, s), over); k ~ gamma(8, 4); s ~ gamma(8, 4)", "&column.over=0,0,0,0,0,0", "s"),
        (
            "y ~ ordered_logistic(b * x, c, c + gap); b ~ normal(0, 1); c ~ normal(-1, 1); gap ~ gamma(4, 2)",
            "&column.x=-2,-1,0,1,2,3",
            "b",
        ),
    ] {
        let stated = |values: &str| format!("model=custom&code={code}{design}&parameter={name}&column.y={values}");
        let blank = bayes_lens::scenario::Scenario::parse(&stated("1,1,1,1,1,1")).unwrap();
        let mut place = |_| {
            let truth = blank.model.solver().unwrap().graph().draw(None, &mut random);
            let values = blank.model.replicate(&truth, &mut random);
            let listed = |values: &[f64]| values.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
            let mut scenario = stated(&listed(&values));
            // Any lifetime past 2 is censored there.
            if code.contains("censored") {
                let [seen, is_over] = [|y: f64| y.min(2.0), |y| f64::from(y > 2.0)]
                    .map(|of: fn(f64) -> f64| listed(&values.iter().map(|&y| of(y)).collect::<Vec<_>>()));
                scenario = format!("model=custom&code={code}&parameter={name}&column.y={seen}&column.over={is_over}");
            }
            infer(&scenario).posterior.dist.tail(Tail::Lower, truth[blank.focus])
        };
        let mut places: Vec<f64> = (0..RUNS).map(&mut place).collect();
        places.sort_by(f64::total_cmp);
        let gap = places
            .iter()
            .enumerate()
            .fold(0.0, |most, (rank, it)| (it - (rank as f64 + 0.5) / RUNS as f64).abs().max(most));
        // Kolmogorov's 1% point.
        assert!(gap < 1.63 / (RUNS as f64).sqrt(), "{code}: {gap}");
    }
}

fn assert_refused(cases: &[(&str, &str)], data: &str) {
    let wrong = |&(code, words): &(&str, &str)| {
        let said = summary(&format!("model=custom&code={code}&{data}"))
            .map_or_else(|error| error.to_string(), |it| format!("{it:?}"));
        (!said.contains(words)).then(|| format!("{code:.80}: {said:.300}"))
    };
    assert_eq!(cases.iter().filter_map(wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn errors_point_at_the_place_and_say_what_to_do() {
    let cases = [
        ("a ~ normal(0, 1)%0Aheight ~ normal(a * wieght, 1)", "Line 2, column 21"),
        ("height ~ normal(a * wieght, 1); a ~ flat", "Did you mean weight?"),
        ("heigth ~ normal(a, 1); a ~ normal(0, 1)", "Did you mean height?"),
        ("Height ~ normal(a * weight, 1); a ~ flat", "Did you mean height?"),
        ("height = normal(a, 1); a ~ flat", "goes after “~”"),
        ("height ~ normal(a * (sex == F), 1); a ~ flat", "write b[column]"),
        ("height ~ normal(mu, 1)", "“mu” has no prior"),
        ("height ~ normal(a, 1); a = b; b = a + c; c ~ flat", "a needs b needs a"),
        ("weight ~ poisson(r); r ~ gamma(1, 1)", "60.5 in row 2, but poisson gives only whole numbers"),
        ("height ~ binomial(160, p); p ~ beta(1, 1)", "only 160 trials"),
        ("height ~ norml(a, 1); a ~ flat", "Did you mean normal?"),
        ("height ~ normal(a); a ~ flat", "normal(mean, sd)"),
        ("height ~ normal(a, -1); a ~ flat", "sd must be above 0"),
        ("height ~ normal(a * sex, 1); a ~ flat", "write a[sex]"),
        ("height ~ normal(a * two, 1); a ~ flat", "cannot pair them up"),
        ("height ~ binomial(n, p); n ~ discrete_uniform(1, 5000); p ~ beta(1, 1)", "the limit is 2000"),
        ("height ~ normal(n + z[sex], 1); n ~ poisson(9); z[sex] ~ bernoulli(0.5)", "cannot be summed out"),
        ("height ~ normal(sum(z), 1); z[row] ~ bernoulli(0.5)", "no row resting on two"),
        ("height ~ normal(a, s); a ~ mix(1:point(0),1:normal(0,1)); s ~ flat", "must be the model’s only one"),
        ("height ~ truncated(normal(a, 1), 155, inf); a ~ flat", "150 in row 1, but that is outside"),
        ("height ~ censored(normal(a, 1), weight); a ~ flat", "must be 0 or 1"),
        ("height ~ censored(normal(a, 1), b); a ~ flat; b ~ flat", "must be data"),
        ("sex ~ ordered_logistic(a, c); a ~ flat; c ~ flat", "no order of their own"),
    ];
    assert_refused(&cases, "column.height=150,160,170&column.weight=50,60.5,70&column.sex=F,M,F&column.two=1,2");
}

#[test]
fn an_improper_or_unconverged_posterior_is_no_answer() {
    let cases = [
        ("y ~ normal(a + b, 1); a ~ flat; b ~ flat", "improper"),
        ("y ~ normal(a + b, s); a ~ flat; b ~ flat; s ~ exponential(1)", "improper"),
        ("k ~ bernoulli(p); logit(p) = a + b * y; a ~ flat; b ~ flat", "improper"),
        ("k ~ bernoulli(p); logit(p) = a + b * y + c * y^2; a ~ flat; b ~ flat; c ~ flat", "improper"),
        ("y ~ normal(t[y2], 3); t[y2] ~ normal(0, tau); tau ~ gamma(0, 0)", "do not pin down tau"),
        (
            "y2 ~ normal(a + b * y, s); a ~ normal(0, 99); b ~ normal(0, 99); s ~ exponential(1)",
            "fit these data exactly",
        ),
        ("y ~ normal(t[k], 1); t[k] ~ normal(m, tau); m ~ flat; tau ~ flat", "improper"),
        (
            "y ~ student_t(4, a^2 + b + c * k + d * y2, s); a ~ normal(0, 5); b ~ normal(0, 0.1); c ~ normal(0, 0.1); d ~ normal(0, 0.01); s ~ exponential(1)",
            "disagree about a",
        ),
    ];
    assert_refused(&cases, "column.y=3.8,3.9,4,4.1,4.2,4.3&column.y2=1,2,3,4,5,6&column.k=0,0,0,1,1,1");
}

#[test]
fn each_limit_is_refused() {
    let rows = |count: usize| (0..count).map(|it| it.to_string()).collect::<Vec<_>>().join(",");
    let (long, deep) = (
        format!("a ~ flat; b = a{}", " + 1".repeat(2500)),
        format!("a ~ flat; b = {}a{}", "(".repeat(51), ")".repeat(51)),
    );
    let cases = [
        (&*long, "10\u{202f}000"),
        (&*deep, "50"),
        ("g ~ normal(a[h] + b[h], 1); a[h] ~ normal(m, 1); b[h] ~ normal(0, 1); m ~ flat", "limit is 2000"),
        ("y ~ cauchy(a + b * y2 + c * y2^2, s); a ~ flat; b ~ flat; c ~ flat; s ~ flat", "limit of 100 000"),
        ("y ~ normal(a + b * y2, s); a ~ flat; b ~ flat; s ~ flat", "fit these data exactly"),
    ];
    assert_refused(&cases, &format!("column.g={0}&column.h={0}&column.y={1}&column.y2={1}", rows(1000), rows(100_001)));
    for model in
        ["model=pooling&family=measurements&response=y&by=g", "model=custom&code=y ~ normal(a[g], 1); a[g] ~ flat"]
    {
        let error = summary(&format!("{model}&column.g={0}&column.y={0}", rows(1200))).unwrap_err();
        assert!(error.message.contains("1200 different values, and the limit is 1000 groups"), "{error}");
    }
}

#[test]
fn the_method_follows_from_the_model_and_incomplete_rows_are_counted() {
    let stated = |code: &str| format!("model=custom&code={code}&column.y=1,3,2,5,4&column.x=1,2,NA,4,5");
    let method = |code: &str| update(&stated(code)).unwrap().method.name();
    assert_eq!(method("y ~ normal(a, s); a ~ flat; s ~ exponential(1)"), "quadrature");
    let line = "y ~ normal(a + b * x, s); a ~ flat; b ~ flat; s ~ exponential(1)";
    assert_eq!(method(line), "quadrature");
    assert_eq!(method("y ~ normal(a + b * x, 2); a ~ flat; b ~ flat"), "exact");
    let priors = "a ~ normal(0, 5); b ~ normal(0, 5); c ~ normal(0, 1); s ~ lognormal(0, 0.3)";
    assert_eq!(method(&format!("y ~ student_t(9, a + b * x + c * x^2, s); {priors}")), "mcmc");
    assert!(lens(&stated(line)).figure().panels[0].heading.contains("1 incomplete left out"));
}

#[test]
fn a_priors_number_is_a_slider_that_edits_the_text() {
    let mut lens = lens("model=custom&code=k ~ binomial(10, p) %23 mine%0Ap ~ beta(2, 2)&column.k=7");
    let id = page(&lens)["controls"].as_array().unwrap().iter().find(|it| it["widget"]["text"] == "2").unwrap()["id"]
        .clone();
    enter(&mut lens, id.as_str().unwrap(), "5");
    assert_close(summary(&text(&lens)).unwrap().mean.unwrap(), 12.0 / 17.0, 1e-8, "mean");
    assert!(text(&lens).contains("mine"));
}

#[test]
fn editing_a_model_as_text_keeps_its_answer() {
    let others = [
        "model=normal-unknown&data=1,3,2,6,4,5&parameter=sd",
        "model=two-binomials&parameter=odds-ratio",
        "model=logistic&parameter=slope&x=1,2,3&successes=1,3,4&trials=5,5,5",
        "data=1,0,1&prior=normal(0.5,0.2)",
    ];
    let defaults =
        MODELS.map(|it| it.name).into_iter().filter(|it| !["hypotheses", "multinomial", "custom"].contains(it));
    for stated in defaults.map(|name| format!("model={name}")).chain(others.map(Into::into)) {
        let (mut lens, before) = (lens(&stated), summary(&stated).unwrap().equal_tailed);
        enter(&mut lens, "rewrite", "");
        assert!(text(&lens).starts_with("v=3&model=custom"), "{stated}");
        let after = summary(&text(&lens)).unwrap_or_else(|error| panic!("{stated}: {error}")).equal_tailed;
        let miss = (after.low - before.low).abs().max((after.high - before.high).abs());
        assert!(miss < 0.05 * before.width(), "{stated}: {after:?}, not {before:?}");
    }
}

/// With flat priors on the mean and on ln σ, the mean is a t. The tail is SciPy's t(99).logsf(30).
#[test]
fn two_unknowns_are_right_far_into_a_tail() {
    let (data, error) = ("-1,1,".repeat(50), 99_f64.sqrt().recip());
    let stated = format!("model=custom&code=y ~ normal(m, s); m ~ flat; s ~ gamma(0, 0)&column.y={}", &data[..249]);
    let tail = summary(&format!("{stated}&range={},inf", 30.0 * error)).unwrap().probability.unwrap();
    assert!((tail.ln() + 117.59386).abs() < 1e-3, "{}", tail.ln());
}

#[test]
fn a_tail_too_heavy_for_a_mean_is_given_none() {
    let code = "y ~ bernoulli(p); logit(p) = a + b * x; a ~ cauchy(0, 10); b ~ cauchy(0, 2.5)";
    assert_eq!(
        summary(&format!("model=custom&code={code}&column.x=-2,-1,1,2&column.y=0,0,1,1&parameter=b")).unwrap().mean,
        None
    );
}

/// The median of τ is from SciPy's quad, on equation 5.21 of Bayesian Data Analysis.
#[test]
fn a_flat_prior_on_the_spread_of_eight_schools_is_allowed() {
    let code = "y ~ normal(t[g], se); t[g] ~ normal(mu, tau); mu ~ flat; tau ~ flat";
    let data = "column.g=1,2,3,4,5,6,7,8&column.y=28,8,-3,7,-1,1,18,12&column.se=15,10,16,11,9,11,10,18";
    assert_close(summary(&format!("model=custom&code={code}&{data}&parameter=tau")).unwrap().median, 5.239, 0.1, "tau");
}

#[test]
fn ones_own_curve_is_drawn_through_its_data() {
    let code = "y ~ normal(top * x / (mean(x) + x), 0.01); top ~ flat";
    let lens = lens(&format!("model=custom&code={code}&column.x=1,2,6&column.y=3,4.8,8&picture=lines"));
    let line = lens.figure().panels[0].marks.iter().find(|it| it.points().len() > 10).unwrap();
    line.points().iter().for_each(|&(x, y)| assert_close(y, 12.0 * x / (3.0 + x), 0.01, "curve"));
}

/// The density of inv_logit of a Normal(0.7, 3) is φ((logit p − 0.7) / 3) / (3 p (1 − p)).
#[test]
fn a_curve_from_draws_keeps_its_peaks_at_the_edges() {
    let code = "logit(p) = a + b + c; a ~ normal(0.7, 1); b ~ normal(0, 2); c ~ normal(0, 2)";
    let dist = infer(&format!("model=custom&code={code}; y ~ normal(d, 1); d ~ normal(0, 1)&column.y=0&parameter=p"))
        .question
        .prior
        .clone()
        .unwrap()
        .dist;
    for p in [0.01, 0.1, 0.5, 0.8, 0.9, 0.99_f64] {
        let z = ((p / (1.0 - p)).ln() - 0.7) / 3.0;
        assert_close(
            dist.density(p),
            (-0.5 * z * z).exp() / (3.0 * std::f64::consts::TAU.sqrt() * p * (1.0 - p)),
            0.1,
            "density",
        );
    }
}

#[test]
fn a_defined_quantity_has_the_range_that_its_formula_allows() {
    let (unit, positive, any) = (Interval::UNIT, Interval::POSITIVE, Interval::REAL);
    for (formula, range) in [
        ("m^2", positive),
        ("m^3", any),
        ("1 - (1 - p)^10", unit),
        ("p / (1 - p)", positive),
        ("p * exp(m)", positive),
        ("p + p", positive),
        ("p - 0.5", any),
        ("-p", any),
        ("log(p)", any),
    ] {
        let text = format!(
            "model=custom&code=m ~ normal(0, 1); p ~ beta(2, 2); q = {}&parameter=q",
            formula.replace('+', "%2B")
        );
        assert_eq!(Scenario::parse(&text).unwrap().quantity().range, range, "{formula}");
    }
}

/// One over a Gamma(1, 100) has the density 100 exp(−100 / t) / t², which peaks at 50.
#[test]
fn a_curve_from_draws_keeps_its_shape_beside_a_long_tail() {
    let text = "model=custom&code=t ~ exponential(r); r ~ gamma(1, 100); life = 1 / r&column.t=90&parameter=life";
    let dist = infer(text).question.prior.clone().unwrap().dist;
    for t in [30.0, 50.0, 100.0, 400.0_f64] {
        assert_close(dist.density(t), 100.0 * (-100.0 / t).exp() / (t * t), 0.1, "density");
    }
    assert!(dist.density(5.0) < 1e-4 && (dist.modes()[0] - 50.0).abs() < 12.0, "{:?}", dist.modes());
}
