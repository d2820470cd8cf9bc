//! The adaptive trial.

use crate::common::assert_close;
use bayes_lens::infer::trial::{Design, TrialRuns};
use bayes_lens::infer::{Progress, finish};
use bayes_lens::math::random::Random;
use statrs::function::beta::ln_beta;

const DESIGN: Design =
    Design { priors: [[1.0, 1.0], [2.0, 3.0]], truth: [0.4, 0.6], is_adaptive: true, threshold: 1.0, patients: 300 };

/// P(θ₂ > θ₁) as a finite sum, which it is for a whole α₂.
fn exact([[a, b], [c, d]]: [[f64; 2]; 2]) -> f64 {
    (0..c as u32)
        .map(f64::from)
        .map(|i| (ln_beta(a + i, b + d) - (d + i).ln() - ln_beta(1.0 + i, d) - ln_beta(a, b)).exp())
        .sum()
}

#[test]
fn the_running_probability_is_exact() {
    let mut shapes = DESIGN.priors;
    assert_close(DESIGN.start(), exact(shapes), 1e-8, "start");
    for patient in DESIGN.run(DESIGN.start(), &mut Random::new(1, 0)) {
        shapes[patient.arm][usize::from(!patient.is_good)] += 1.0;
        assert_close(patient.probability, exact(shapes), 1e-7, "probability");
    }
}

/// Two patients reach 5/6 only if one does well and the other does not.
#[test]
fn a_tiny_trial_concludes_as_often_as_counting_says() {
    let design = Design { priors: [[1.0; 2]; 2], threshold: 0.8, patients: 2, ..DESIGN };
    let [equal, thompson] = finish(TrialRuns::of(design, Random::new(1, 0), &Progress::default())).operating;
    assert!((equal.verdicts[0] - 0.16).abs() < 0.04 && (equal.verdicts[1] - 0.36).abs() < 0.05, "{:?}", equal.verdicts);
    assert_eq!(equal.shares, [0.5, 0.5]);
    // The second patient follows the first's outcome: (1/2 + 8/15) / 2.
    assert!((thompson.shares[1] - 31.0 / 60.0).abs() < 0.035, "{:?}", thompson.shares);
}

#[test]
fn equal_arms_are_picked_equally_often() {
    let design = Design { priors: [[1.0; 2]; 2], truth: [0.95; 2], threshold: 0.6, patients: 1, ..DESIGN };
    let [equal, _] = finish(TrialRuns::of(design, Random::new(2, 0), &Progress::default())).operating;
    assert!((equal.verdicts[0] - 0.5).abs() < 0.05, "{:?}", equal.verdicts);
}
