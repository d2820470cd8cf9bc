//! Seeded walks over the controls, and everything that fuzzing has found.

use crate::common::lens;
use crate::walk::{assert_sound, walk};
use bayes_lens::math::random::Random;

use bayes_lens::summary;

#[test]
fn random_walks_stay_sound() {
    for seed in 0..60 {
        let mut random = Random::new(seed, 0);
        walk(&[(); 50].map(|()| (256.0 * random.uniform()) as u8), &mut |_| ());
    }
}

#[test]
fn scenarios_that_fuzzing_found() {
    for scenario in [
        "model=exponential&prior=student_t(0.001,0.001,0.612)&total=3",
        "prior=mix(0.5:beta(10000000,1),0.5:lognormal(-1.52,0.284))&trials=38",
    ] {
        assert_sound(&mut lens(scenario));
    }
}

#[test]
fn a_cut_t_with_next_to_no_degrees_of_freedom_has_no_moments() {
    let prior = summary("model=poisson&prior=student_t(0.001,0.001,0.612)&of=prior").unwrap();
    assert_eq!((prior.mean, prior.sd), (None, None));
}

#[test]
fn a_formula_that_is_zero_but_for_rounding_is_refused() {
    assert!(summary("model=normal&prior=formula(4x--4x-04x-4x-0)").unwrap_err().message.contains("no weight"));
}
