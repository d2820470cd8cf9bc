//! Bayes' rule over every entry of the menu, and some typed models.

use super::every_model;
use crate::common::{assert_close, infer};
use bayes_lens::dist::Tail;
use bayes_lens::infer::{Inference, Sequence};
use bayes_lens::math::random::Random;
use bayes_lens::model::{Amount, Model};

/// Of the data given all the quantities, up to a constant. It is written from each observation's own distribution,
/// or from the model's likelihood, and not from whatever solved for the posterior.
fn ln_likelihood(model: &dyn Model, quantities: &[f64]) -> f64 {
    match model.solver().map(|solver| solver.graph()) {
        Some(graph) => {
            let program = &graph.program;
            let point: Vec<f64> = graph.outputs_of_coordinates().iter().map(|&place| quantities[place]).collect();
            let mut total = 0.0;
            for (place, variable) in program.variables.iter().enumerate() {
                let Some(column) = program.columns.get(variable.name()) else { continue };
                let values = column.numbers().unwrap();
                let seen = (graph.form.rows * values.len()).div_ceil(program.rows());
                for (arguments, &value) in graph.arguments_at(place, &point, 0..seen).iter().zip(&*values) {
                    let dist = variable.distribution().unwrap().dist(arguments).unwrap();
                    total += if dist.is_discrete() { dist.ln_mass(value) } else { dist.ln_density(value) };
                }
            }
            total
        }
        None => model.ln_likelihood(quantities),
    }
}

/// Weighs draws of an earlier posterior by the likelihood of the data that came since, and compares the result with
/// the `later` posterior, at its quartiles.
fn assert_reweighting_gives(earlier: &Inference, later: &Inference, name: &str) {
    let mut random = Random::new(3, 0);
    let mut draws: Vec<Vec<f64>> = Vec::new();
    let mut ln_weights = Vec::new();
    let mut weights: Vec<f64> = Vec::new();
    let mut effective = 0.0;
    // Few draws of a vague prior land where the data point.
    while effective < 100.0 {
        assert!(draws.len() < 400_000, "{name}: only {effective} effective draws");
        for _ in 0..4000 {
            let draw = match earlier.joint.fit() {
                Some(fit) if !earlier.model.has_data() => fit.graph.draw(None, &mut random),
                _ => earlier.joint.draw(&mut random),
            };
            ln_weights.push(ln_likelihood(&*later.model, &draw) - ln_likelihood(&*earlier.model, &draw));
            draws.push(draw);
        }
        let largest = ln_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        weights = ln_weights.iter().map(|ln| (ln - largest).exp()).collect();
        effective = weights.iter().sum::<f64>().powi(2) / weights.iter().map(|weight| weight * weight).sum::<f64>();
    }
    let total: f64 = weights.iter().sum();
    for quantity in later.model.unknowns() {
        let posterior = later.joint.marginal(quantity).unwrap().dist;
        for share in [0.25, 0.75] {
            let cut = posterior.quantile(Tail::Lower, share);
            let expected = posterior.tail(Tail::Lower, cut);
            let below = draws.iter().zip(&weights).filter(|(draw, _)| draw[quantity] <= cut);
            let found = below.map(|(_, weight)| weight).sum::<f64>() / total;
            // Either posterior may itself be a few hundred effective draws.
            let error = (share * (1.0 - share) * (1.0 / effective + 1.0 / 500.0)).sqrt();
            assert!((found - expected).abs() < 4.0 * error, "{name}, quantity {quantity}: {found}, not {expected}");
        }
    }
}

fn after(inference: &Inference, sequence: &Sequence, step: usize) -> Inference {
    inference.question.answer(inference.model.with_data(&sequence.after(step))).unwrap()
}

#[test]
fn the_first_row_weighs_the_prior_by_its_likelihood() {
    for scenario in every_model() {
        let all = infer(&scenario);
        let sequence = Sequence::made_up(&*all.model, Random::new(1, 0));
        // An improper prior cannot be drawn from, so the law starts from the first posterior that can.
        let is_proper = |&step: &usize| all.question.answer(all.model.with_data(&sequence.after(step))).is_ok();
        let first = (0..sequence.steps()).find(is_proper).unwrap();
        assert_reweighting_gives(&after(&all, &sequence, first), &after(&all, &sequence, first + 1), &scenario);
    }
}

#[test]
fn the_last_row_brings_the_posterior_of_the_others_to_that_of_the_batch() {
    for scenario in every_model() {
        let all = infer(&scenario);
        let sequence = Sequence::made_up(&*all.model, Random::new(1, 0));
        assert_reweighting_gives(&after(&all, &sequence, sequence.steps() - 1), &all, &scenario);
    }
}

/// Each pair states one problem to two solvers: a closed form or nested integrals, and quadrature or the sampler.
#[test]
fn two_solvers_agree() {
    let pairs = [
        ("model=binomial&prior=beta(2,3)&successes=7&trials=10", "y ~ binomial(10, p); p ~ beta(2, 3)&column.y=7"),
        ("model=poisson&prior=gamma(2,1)&data=3,5,4", "y ~ poisson(r); r ~ gamma(2, 1)&column.y=3,5,4"),
        ("model=exponential&prior=gamma(2,1)&data=1,2.5", "y ~ exponential(r); r ~ gamma(2, 1)&column.y=1,2.5"),
        ("model=normal&sigma=2&prior=normal(0,3)&data=1,4", "y ~ normal(m, 2); m ~ normal(0, 3)&column.y=1,4"),
        (
            "model=normal-unknown&prior=normal(0,5)&prior2=exponential(1)&data=1,4,2,3",
            "y ~ normal(m, s); m ~ normal(0, 5); s ~ exponential(1)&column.y=1,4,2,3",
        ),
        (
            "model=multinomial&counts=12,7,3",
            "a ~ binomial(22, p); b ~ binomial(10, q); c ~ poisson(r); p ~ beta(1, 2); q ~ beta(1, 1); r ~ gamma(1, 1)\
             &column.a=12&column.b=7&column.c=1",
        ),
    ];
    for (built_in, typed) in pairs {
        let first = infer(built_in).posterior.dist;
        let second = infer(&format!("model=custom&code={typed}")).posterior.dist;
        let allowed = second.mean_error().map_or(1e-4 * first.sd().unwrap(), |error| 4.0 * error);
        assert!((first.mean().unwrap() - second.mean().unwrap()).abs() < allowed, "{built_in}");
        assert_close(second.sd().unwrap(), first.sd().unwrap(), second.mean_error().map_or(1e-4, |_| 0.05), built_in);
    }
}

#[test]
fn the_mle_of_simulated_data_is_near_the_truth() {
    for scenario in every_model() {
        let own = infer(&scenario);
        let mut random = Random::new(4, 0);
        let truth = own.joint.draw(&mut random);
        let model = own.model.simulate(&truth, Amount::OneByOne(600), &mut random).unwrap().model;
        assert_eq!(model.data().size(), 600.0, "{scenario}");
        let mut estimated = 0;
        for (quantity, true_value) in truth.iter().enumerate() {
            let Some(mle) = model.estimate(quantity).filter(|mle| mle.standard_error > 0.0) else { continue };
            assert!((mle.value - true_value).abs() < 4.5 * mle.standard_error, "{scenario}, {quantity}: {mle:?}");
            estimated += 1;
        }
        assert_eq!(estimated == 0, model.parameters()[0].is_nominal, "{scenario}");
    }
}
