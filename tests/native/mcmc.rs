//! The samplers against exact posteriors, and the diagnostics against ArviZ.

use crate::common::{assert_close, enter, infer, lens, page};

use bayes_lens::dist::Tail;
use bayes_lens::infer::{Chains, Problem, Progress, Setup, finish};
use bayes_lens::math::random::Random;
use bayes_lens::mcmc::{Chain, Diagnostics, Sampler, Target, UnconstrainedTarget};

use bayes_lens::{Interval, summary};
use serde_json::Value;
use std::rc::Rc;

const SAMPLERS: [Sampler; 3] = [Sampler::Metropolis, Sampler::Gibbs, Sampler::Hamiltonian];
const BIOASSAY: &str = "model=logistic&prior=uniform(-5,7)&prior2=uniform(0,50)";

#[test]
fn diagnostics_match_arviz() {
    for case in serde_json::from_str::<Vec<Value>>(include_str!("../reference/diagnostics.json")).unwrap() {
        let chains: Vec<Vec<f64>> = serde_json::from_value(case["chains"].clone()).unwrap();
        let it = Diagnostics::of(&chains.concat(), chains[0].len(), 0);
        for (index, got) in [it.r_hat, it.bulk_ess, it.tail_ess, it.mcse].into_iter().enumerate() {
            assert_close(got, case["expected"][index].as_f64().unwrap(), 1e-6, &format!("{} {index}", case["name"]));
        }
    }
}

#[test]
fn each_sampler_matches_every_exact_posterior_within_its_monte_carlo_error() {
    for scenario in [
        "successes=0&trials=5",
        "model=normal&prior=cauchy(0,1)",
        "model=poisson",
        "model=exponential&prior=lognormal(0,1)",
        "model=normal-unknown&n=12",
        "model=normal-unknown&n=12&parameter=sd",
        "model=two-binomials&prior2=normal(0.5,0.2)",
        "model=normal-unknown&n=12&prior=cauchy(0,1)&prior2=lognormal(0,1)",
        "model=logistic&centre=yes&parameter=intercept",
    ] {
        let inference = infer(scenario);
        let (problem, exact) = (Problem::new(&inference, false).unwrap(), &inference.posterior.dist);
        for sampler in SAMPLERS {
            let setup = Setup { sampler, step_size: sampler.usual_step(problem.target.dimension()), start: 2.0 };
            let mut chains = Chains::new(problem.clone(), setup, Random::new(3, 0));
            finish(chains.run(3000, f64::INFINITY, &Progress::default()));
            let (found, draws) =
                (chains.diagnostics(problem.focus, 100, 3000).unwrap(), chains.kept(problem.focus, 100, 3000));
            let what = format!("{scenario} {sampler:?}");
            assert!(found.r_hat < 1.01 && found.bulk_ess > 800.0, "{what}: {found:?}");
            assert!((bayes_lens::math::mean(&draws) - exact.mean().unwrap()).abs() < 4.0 * found.mcse, "{what}");
            let cut = exact.quantile(Tail::Upper, 0.05);
            let share = draws.iter().filter(|&&draw| draw > cut).count() as f64 / draws.len() as f64;
            assert!((share - 0.05).abs() < 4.0 * (0.05 * 0.95 / found.tail_ess).sqrt(), "{what}: {share}");
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let random = &mut Random::new(2, 0);
    for (scenario, centred) in [
        (BIOASSAY, false),
        ("model=logistic&prior=student_t(3,1,2)", false),
        ("model=hierarchical", false),
        ("model=hierarchical", true),
    ] {
        let problem = Problem::new(&infer(scenario), centred).unwrap();
        let (target, size) = (&problem.target, problem.centre.len());
        for _ in 0..10 {
            let at: Vec<f64> =
                (0..size).map(|index| problem.centre[index] + random.normal() * target.scales[index]).collect();
            let gradient = target.gradient(&at);
            assert!(target.constrained.gradient(&vec![1.0; size]).is_some());
            for index in 0..size {
                let [before, after] = [-1e-6, 1e-6]
                    .map(|step| target.ln_density(&bayes_lens::math::replaced(&at, index, &[at[index] + step])));
                assert!(
                    ((after - before) / 2e-6 - gradient[index]).abs() < 1e-5 * gradient[index].abs().max(1.0),
                    "{scenario} {index}"
                );
            }
        }
    }
}

/// Divides by θ(1 − θ), which is just what the Jacobian of the logit multiplies by.
struct WithoutJacobian(Rc<dyn Target>, bool);

impl Target for WithoutJacobian {
    fn ranges(&self) -> Vec<Interval> {
        self.0.ranges()
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        self.0.ln_density(x) - if self.1 { (x[0] * (1.0 - x[0])).ln() } else { 0.0 }
    }
}

/// Talts and others (2018): the rank of the truth among the draws is uniform. Returns χ² with 9 degrees of freedom.
fn calibration(sampler: Sampler, without_jacobian: bool) -> f64 {
    let (random, prior, mut ranks) =
        (&mut Random::new(11, 0), infer("prior=beta(1.5,6)&successes=0&trials=0"), [0.0; 10]);
    for _ in 0..600 {
        let truth = prior.posterior.dist.draw(random);
        let successes = (0..3).filter(|_| random.uniform() < truth).count();
        let target = infer(&format!("prior=beta(1.5,6)&successes={successes}&trials=3")).joint.target(false).unwrap();
        let space = UnconstrainedTarget::new(Rc::new(WithoutJacobian(target, without_jacobian)));
        let mut chain = Chain::new(space, vec![-1.0], sampler.usual_step(1), random.fork());
        let mut thinned = || (0..15).map(|_| chain.step(sampler)).last().map(|_| chain.quantities()[0]).unwrap();
        thinned();
        ranks[(0..9).filter(|_| thinned() < truth).count()] += 1.0;
    }
    ranks.iter().map(|count: &f64| (count - 60.0).powi(2) / 60.0).sum()
}

#[test]
fn simulation_based_calibration_passes_and_fails_without_the_jacobian() {
    // The 99.9th percentile of χ²(9).
    const CRITICAL: f64 = 27.88;
    for sampler in SAMPLERS {
        assert!(calibration(sampler, false) < CRITICAL, "{sampler:?}");
        assert!(calibration(sampler, true) > CRITICAL, "{sampler:?}");
    }
}

#[test]
fn awkward_units_and_well_measured_groups_are_no_problem() {
    // Doses moved to 2000 and stretched by 10 divide the slope by 10.
    let slope = |x: &str| {
        summary(&format!("model=logistic&prior=flat&prior2=flat&x={x}&successes=10,30,60,85&trials=100,100,100,100"))
            .unwrap()
    };
    let (plain, moved) = (slope("0,1,2,3"), slope("2000,2010,2020,2030"));
    assert!((plain.mean.unwrap() - 10.0 * moved.mean.unwrap()).abs() < 0.1 * plain.sd.unwrap());
    let first = summary(
        "model=hierarchical&prior=flat&prior2=flat&data=1e6,3e6,-2e6,5e6,0,2e6&se=1,1,1,1,1,1&parameter=theta1",
    )
    .unwrap();
    assert!((first.mean.unwrap() - 1e6).abs() < 0.1 && (first.sd.unwrap() - 1.0).abs() < 0.1);
}

#[test]
fn an_improper_posterior_is_never_an_answer() {
    for scenario in [
        "model=logistic&prior=flat&prior2=flat&successes=0,0,5,5",
        "model=hierarchical&prior2=formula(1/x)",
        "model=hierarchical&prior=flat&prior2=flat&data=1,2&se=1,1",
    ] {
        assert!(summary(scenario).unwrap_err().message.contains("improper"), "{scenario}");
    }
}

#[test]
fn results_depend_on_seed_and_steps_but_not_on_the_way_there() {
    let scenario = "model=hierarchical&view=compute&method=hmc&steps=300";
    let engine = bayes_lens::engine::Engine::default();
    let mut reused = bayes_lens::app::Lens::new(&scenario.replace("300", "100"), crate::common::SEED);
    for steps in ["700", "300"] {
        reused.input("steps", steps);
        reused.settle();
        let reply = engine.answer(reused.next_request().unwrap());
        reused.receive(reply);
    }
    assert_eq!(page(&reused)["tables"], page(&lens(scenario))["tables"]);
    enter(&mut reused, "reseed", "");
    assert_ne!(page(&reused)["tables"], page(&lens(scenario))["tables"]);
}

#[test]
fn the_verdict_tells_a_failing_chain_from_a_sound_one() {
    for (scenario, words) in [
        ("method=metropolis", "can be trusted"),
        ("method=metropolis&stepsize=0.05", "the chains disagree"),
        (
            "prior=mix(0.5:beta(20,80),0.5:beta(80,20))&successes=7&trials=12&method=metropolis",
            "missed the hump at θ = 0.236",
        ),
        ("model=hierarchical&method=hmc&steps=2000", "can be trusted"),
        ("model=hierarchical&method=hmc&steps=2000&form=centred", "diverged"),
    ] {
        let sentence = lens(&format!("view=compute&{scenario}")).figure().sentence.clone();
        assert!(sentence.contains(words), "{scenario}: {sentence}");
    }
}

#[test]
fn a_sound_run_is_trusted_whatever_its_seed_and_each_summary_has_its_own_error() {
    for seed in 1..=20 {
        let lens = lens(&format!("view=compute&method=gibbs&model=normal-unknown&n=30&seed={seed}"));
        assert!(lens.figure().sentence.contains("can be trusted"), "{}", lens.figure().sentence);
        let errors: Vec<&str> =
            lens.figure().tables[0].rows.iter().map(|row| row[1].split_once(" ± ").unwrap().1).collect();
        assert!(errors[0] != errors[1] && errors[0] != errors[4], "{errors:?}");
    }
}
