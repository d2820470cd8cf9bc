//! Laws over every distribution that has a file of its own, and the models of categories.

use crate::common::{assert_close, enter, infer, lens, text};
use bayes_lens::dist::Tail;
use bayes_lens::language::Distribution;
use bayes_lens::math::Interval;
use bayes_lens::math::random::Random;
use bayes_lens::scenario::Scenario;
use bayes_lens::summary;

/// The tape's density is that of the distribution, whose area is 1, and whose draws have its mean and sd.
#[test]
fn the_density_the_draws_and_the_summaries_agree() {
    for &distribution in Distribution::ALL {
        let Distribution::Listed(listed) = distribution else { continue };
        let name = distribution.name();
        let dist = distribution.dist(listed.example).unwrap();
        let arguments = listed.example.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
        let ln_density = |y: f64| {
            let scenario =
                format!("model=custom&code=y ~ {name}({arguments}); a ~ flat&column.y={y},{}", dist.median());
            Scenario::parse(&scenario).unwrap().model.ln_likelihood(&[0.0]) - dist.ln_density(dist.median())
        };
        for y in [0.2, 0.5, 0.9].map(|p| dist.quantile(Tail::Lower, p)) {
            assert!((ln_density(y) - dist.ln_density(y)).abs() < 1e-9, "{name} at {y}");
        }
        let Interval { low, high } = dist.equal_tailed(0.8);
        let area: f64 = if distribution.is_whole() {
            (low as u32..=high as u32).map(|y| ln_density(y.into()).exp()).sum()
        } else {
            (0..200).map(|step| ln_density(low + (f64::from(step) + 0.5) * (high - low) / 200.0).exp()).sum::<f64>()
                * (high - low)
                / 200.0
        };
        assert_close(area, dist.probability(Interval::new(low, high)).value(), 1e-3, name);
        let mut random = Random::new(1, 0);
        let inside = (0..4000)
            .filter(|_| (low..=high).contains(&distribution.draw(Interval::REAL, listed.example, &mut random)));
        assert_close(inside.count() as f64 / 4000.0, area, 0.03, name);
    }
}

/// The lowest of three standard normals has the mean −3 / (2 √π).
#[test]
fn cut_points_have_the_prior_of_sorted_values() {
    let stated = "model=custom&code=y ~ ordered_logistic(0, c); c ~ normal(0, 1)&column.y=1,2,4&parameter=c[1]";
    let prior = infer(stated).question.prior.clone().unwrap().dist;
    assert_close(prior.mean().unwrap(), -1.5 / std::f64::consts::PI.sqrt(), 0.04, "lowest");
}

#[test]
fn labels_are_put_in_order_by_the_user_and_the_order_is_kept() {
    let columns = "column.dose=1,2,3,4,5,6,7,8,9&column.pain=bad,bad,mild,bad,mild,none,mild,none,none";
    let mut lens = lens(&format!("model=ordinal-regression&response=pain&{columns}"));
    assert!(lens.figure().sentence.contains("in order, the lowest first"));
    enter(&mut lens, "order", "none");
    enter(&mut lens, "order", "mild");
    let numbered = "model=ordinal-regression&response=pain&column.dose=1,2,3,4,5,6,7,8,9&column.pain=3,3,2,3,2,1,2,1,1";
    assert_eq!(summary(&text(&lens)).unwrap().median, summary(numbered).unwrap().median);
    assert!(summary(numbered).unwrap().equal_tailed.high < 0.0);
}

/// With two categories both are logistic regression, whose intercept is minus the cut point.
#[test]
fn two_categories_give_logistic_regression() {
    let columns = "response=y&column.x=1,2,3,4,5,6,7,8,9,10,11,12";
    let priors = "assume=alpha ~ normal(0, 2); beta_x ~ normal(0, 1)";
    let logistic =
        summary(&format!("model=logistic-regression&{columns}&column.y=0,0,0,1,0,0,1,1,0,1,1,1&{priors}")).unwrap();
    for (model, priors) in [
        ("ordinal", "assume=cut ~ normal(0, 2); beta_x ~ normal(0, 1)"),
        ("categorical", "assume=alpha_2 ~ normal(0, 2); beta_x_2 ~ normal(0, 1)"),
    ] {
        let found =
            summary(&format!("model={model}-regression&{columns}&column.y=1,1,1,2,1,1,2,2,1,2,2,2&{priors}")).unwrap();
        assert_close(found.median, logistic.median, 1e-3, model);
    }
}
