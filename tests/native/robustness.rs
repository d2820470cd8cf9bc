//! Seeded walks over the controls, and everything that fuzzing has found.

use crate::walk::walk;
use bayes_lens::math::random::Random;

#[test]
fn random_walks_stay_sound() {
    for seed in 0..60 {
        let mut random = Random::new(seed, 0);
        walk(&[(); 50].map(|()| (256.0 * random.uniform()) as u8), &mut |_| ());
    }
}
