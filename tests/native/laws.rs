//! What must hold for conjugate and mixed priors, on seeded random problems. `models.rs` has the laws for every model.

use crate::common::{assert_close, between, infer};
use bayes_lens::dist::Tail;
use bayes_lens::math::random::Random;
use bayes_lens::{predictive, update};

/// (model and constants, prior, values).
fn problems() -> Vec<(String, String, Vec<f64>)> {
    let random = &mut Random::new(1, 0);
    let mut problems = Vec::new();
    for _ in 0..25 {
        let [a, b] = [(); 2].map(|()| between(random, 0.2, 300.0));
        let size = between(random, 2.0, 30.0) as usize;
        let mut values = |one: &dyn Fn(f64) -> f64| (0..size).map(|_| one(random.uniform())).collect::<Vec<_>>();
        problems.push(("model=binomial".into(), format!("beta({a},{b})"), values(&|u| f64::from(u < 0.3))));
        problems.push((format!("model=normal&sigma={a}"), format!("normal(-2,{b})"), values(&|u| 10.0 * u)));
        problems.push(("model=poisson".into(), format!("gamma({a},{b})"), values(&|u| (9.0 * u).floor())));
        problems.push(("model=exponential".into(), format!("gamma({a},{b})"), values(&|u| -u.ln())));
        problems.push((
            "model=binomial".into(),
            format!("mix(1:beta({a},{b}),2:beta(2,3))"),
            values(&|u| f64::from(u < 0.6)),
        ));
    }
    problems
}

fn text(model: &str, prior: &str, values: &[f64]) -> String {
    format!("{model}&prior={prior}&data={}", bayes_lens::text::write::exact_list(values, ","))
}

#[test]
fn posterior_is_prior_times_likelihood_over_evidence() {
    for (model, prior, values) in problems() {
        let it = infer(&text(&model, &prior, &values));
        for p in [0.01, 0.4, 0.9] {
            let x = it.posterior.dist.quantile(Tail::Lower, p);
            let product = it.prior().unwrap().dist.ln_density(x) + it.model.ln_likelihood(&[x]);
            assert_close((product - it.joint.ln_evidence().unwrap()).exp(), it.posterior.dist.density(x), 1e-9, &prior);
        }
    }
}

#[test]
fn one_batch_equals_one_observation_at_a_time() {
    let joint = ["mean", "sd"].map(|it| {
        (format!("model=normal-unknown&parameter={it}"), "normal_inv_chi2(1,2,3,4)".to_owned(), vec![3.0, -1.0, 8.5])
    });
    for (model, prior, values) in problems().into_iter().chain(joint) {
        let next = |prior: String, &value: &f64| update(&text(&model, &prior, &[value])).unwrap().posterior.unwrap();
        let stepwise = infer(&text(&model, &values.iter().fold(prior.clone(), next), &[])).posterior.dist;
        let batch = infer(&text(&model, &prior, &values)).posterior.dist;
        assert_close(stepwise.mean().unwrap(), batch.mean().unwrap(), 1e-9, &prior);
        assert_close(stepwise.sd().unwrap(), batch.sd().unwrap(), 1e-9, &prior);
    }
}

#[test]
fn the_predictive_is_a_ratio_of_evidences() {
    for (model, prior, values) in problems().into_iter().filter(|it| it.0 == "model=binomial") {
        let evidence = |values: &[f64]| update(&text(&model, &prior, values)).unwrap().log_evidence.unwrap();
        let (successes, trials) = (values.iter().sum::<f64>(), values.len() as f64);
        // The evidence counts every order of the data; one more success fixes the last place.
        let ratio =
            (evidence(&[&values[..], &[1.0]].concat()) - evidence(&values)).exp() * (successes + 1.0) / (trials + 1.0);
        let next = predictive(&format!("{}&future=1&outcome=1,1", text(&model, &prior, &values))).unwrap();
        assert_close(next.probability.unwrap(), ratio, 1e-9, &prior);
    }
}

#[test]
fn the_cdf_undoes_the_quantile() {
    for (model, prior, values) in problems() {
        let posterior = infer(&text(&model, &prior, &values)).posterior.dist;
        for (tail, p) in [(Tail::Lower, 1e-12), (Tail::Lower, 0.3), (Tail::Upper, 0.3), (Tail::Upper, 0.05)] {
            assert_close(posterior.tail(tail, posterior.quantile(tail, p)), p, 1e-9, &prior);
        }
    }
}

#[test]
fn a_predictive_interval_leaves_its_share_in_each_tail_however_heavy() {
    let random = &mut Random::new(2, 0);
    for round in 0..48 {
        let [centre, scale, df] = [(); 3].map(|()| between(random, 0.5, 20.0));
        let prior = match round % 3 {
            0 => format!("cauchy({centre},{scale})"),
            1 => format!("student_t({df},{centre},{scale})"),
            _ => format!("mix(1:lognormal(0,{}),1:point({centre}))", scale / 5.0),
        };
        let (model, of) = (["normal", "exponential"][round % 2], ["prior", "prior", "prior", "posterior"][round / 12]);
        let text = format!("model={model}&prior={prior}&of={of}&future={}", between(random, 1.0, 100.0).round());
        let interval = predictive(&text).unwrap().equal_tailed;
        for outcome in [format!("-inf,{}", interval.low), format!("{},inf", interval.high)] {
            let tail = predictive(&format!("{text}&outcome={outcome}")).unwrap().probability.unwrap();
            assert_close(tail, 0.025, 1e-6, &text);
        }
    }
}
