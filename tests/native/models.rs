//! Laws for every model of sufficient statistics, and every quantity of it, on data simulated from its own prior.
//! Those for all models are in the submodules.

mod laws;
mod simulation;

use crate::common::{assert_close, infer, lens, page};
use bayes_lens::dist::Tail;
use bayes_lens::infer::{Inference, Problem, Question, Sequence};
use bayes_lens::math::Interval;
use bayes_lens::math::random::Random;
use bayes_lens::model::{Amount, Dataset, MODELS};
use bayes_lens::scenario::{Scenario, keys};

/// Every entry of the menu, and typed models of one, two and three unknowns.
fn every_model() -> Vec<String> {
    let typed = [
        "y ~ poisson(rate); rate ~ lognormal(1, 1)&column.y=3,5,2,4",
        "y ~ gamma(shape, rate); shape ~ gamma(4, 2); rate ~ gamma(4, 4)&column.y=1.2,3.1,0.7,2.2,1.9",
        "y ~ student_t(4, a[g], s); a[g] ~ normal(0, 3); s ~ gamma(4, 4)&column.y=1,2,1.4,3,4.2,3.3&column.g=A,A,A,B,B,B",
    ];
    let menu = MODELS.iter().map(|definition| format!("model={}", definition.name));
    menu.chain(typed.map(|code| format!("model=custom&code={code}"))).collect()
}

/// The default problem of each model, for its first few quantities, and the same with simulated data.
fn inferences() -> Vec<(String, Inference)> {
    let mut all = Vec::new();
    for definition in MODELS.into_iter().filter(|it| it.reads_tables() && !it.priors.is_empty()) {
        let default = infer(&format!("model={}", definition.name));
        let mut random = Random::new(5, 0);
        let truth = default.joint.draw(&mut random);
        let simulated = default.model.simulate(&truth, Amount::AsObserved, &mut random).unwrap().model;
        for (focus, quantity) in default.model.quantities().into_iter().enumerate().take(5) {
            let question = Question::new(
                &default.model,
                default.question.priors.clone(),
                focus,
                &default.question.words,
                default.question.accuracy,
            );
            for model in [&default.model, &simulated] {
                all.push((format!("{} {}", definition.name, quantity.key), question.answer(model.clone()).unwrap()));
            }
        }
    }
    all
}

#[test]
fn every_posterior_agrees_with_itself_and_with_its_own_draws() {
    for (name, it) in inferences() {
        let (dist, mut random) = (&it.posterior.dist, Random::new(6, 0));
        let draws: Vec<f64> = (0..2500).map(|_| it.joint.draw(&mut random)[it.question.focus]).collect();
        for p in [0.05, 0.5, 0.9] {
            let x = dist.quantile(Tail::Lower, p);
            assert!((dist.tail(Tail::Lower, x) - p).abs() < 1e-5, "{name}: the cdf does not undo the quantile");
            let share = draws.iter().filter(|&&draw| draw <= x).count() as f64 / 2500.0;
            assert!((share - p).abs() < 4.0 * (p * (1.0 - p) / 2500.0).sqrt(), "{name}: {share} of draws below {p}");
        }
        let held: f64 = dist.highest_density(0.9).into_iter().map(|piece| dist.probability(piece).value()).sum();
        assert!((held - 0.9).abs() < 1e-5, "{name}: the highest-density set holds {held}");
    }
}

#[test]
fn every_posterior_is_proportional_to_prior_times_likelihood() {
    for (name, it) in inferences().into_iter().filter(|it| it.1.model.dimension() == it.1.question.priors.len()) {
        let (target, mut random) = (it.joint.target(false).unwrap(), Random::new(7, 0));
        let gap = |_| {
            let at = &it.joint.draw(&mut random)[..it.question.priors.len()];
            let ln_prior: f64 = it.question.priors.iter().zip(at).map(|(prior, &x)| (prior.kernel().ln_f)(x)).sum();
            target.ln_density(at) - ln_prior - it.model.ln_likelihood(at)
        };
        assert!(Interval::spanning((0..5).map(gap)).width() < 1e-8, "{name}");
    }
}

#[test]
fn every_order_ends_at_the_data_and_every_prefix_adds_up() {
    for (name, it) in inferences() {
        let (all, sequence) = (it.model.data(), Sequence::made_up(&*it.model, Random::new(8, 0)));
        assert_eq!(sequence.after(sequence.steps()), all, "{name}");
        let half = sequence.after(sequence.steps() / 2);
        for (whole, part) in all.rows.iter().zip(&half.rows) {
            let again = part.plus(whole.minus(*part));
            assert_close(again.total, whole.total, 1e-12, &name);
            assert!(whole.squares == 0.0 || (again.squares / whole.squares - 1.0).abs() < 1e-9, "{name}");
        }
        assert_eq!(Dataset::size(&half), sequence.size_after(sequence.steps() / 2), "{name}");
    }
}

#[test]
fn with_much_data_every_posterior_meets_its_mle() {
    for (name, it) in inferences().into_iter().step_by(2).filter(|it| it.1.model.dimension() <= 2) {
        let many = it.question.answer(it.model.with_data(&it.model.data().resized(1e6))).unwrap();
        let (mle, posterior) = (many.estimate().unwrap(), &many.posterior.dist);
        assert!((posterior.median() - mle.value).abs() < 0.1 * mle.standard_error, "{name}");
        assert_close(posterior.equal_tailed(0.95).width(), mle.wald(0.95).width(), 0.02, &name);
    }
}

#[test]
fn every_sampler_has_a_start_with_some_density() {
    for (name, it) in inferences() {
        let problem = Problem::new(&it, false).unwrap();
        assert_eq!(problem.target.dimension(), it.model.dimension(), "{name}");
        assert!(problem.target.ln_density(&problem.centre).is_finite(), "{name}");
    }
}

#[test]
fn a_link_to_a_figure_of_learn_or_compare_opens_on_that_figure() {
    for definition in MODELS.into_iter().filter(|definition| !definition.priors.is_empty()) {
        for key in [&keys::LEARN, &keys::COMPARE] {
            let (model, view) = (definition.name, key.name);
            let scenario = Scenario::parse(&format!("model={model}")).unwrap();
            let (options, sources) = (scenario.offered(key), scenario.offered(&keys::SOURCE));
            for (option, source) in options.iter().flat_map(|it| sources.iter().map(|source| (&it.0, source.0))) {
                let text = format!("model={model}&view={view}&{view}={option}&source={source}&simulate=40");
                let (lens, has_evidence) = (lens(&text), infer(&text).joint.ln_evidence().is_some());
                let figure = lens.figure();
                let lacks_own_rows = ["one by one", "your own data"].iter().any(|why| figure.sentence.contains(why));
                assert!(
                    !figure.panels.is_empty()
                        || (*option == "factor" && !has_evidence)
                        || (*option == "models" && lacks_own_rows),
                    "{text}: {}",
                    figure.sentence
                );
                // The link that it writes opens on the same figure.
                assert_eq!(
                    page(&crate::common::lens(&lens.written(Scenario::link)))["sentence"],
                    figure.sentence,
                    "{text}"
                );
            }
        }
    }
}
