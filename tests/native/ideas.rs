//! The claims that Learn, Decide and Compare make, against answers known from elsewhere.

use crate::common::{assert_close, enter, infer, lens, page, shown};
use bayes_lens::dist::{Normal, Tail};
use bayes_lens::infer::{ExpectedLoss, Loss, Procedure, Progress, Sequence, Truths, finish};
use bayes_lens::math::random::Random;
use bayes_lens::scenario::Scenario;

fn sentence(scenario: &str) -> String {
    lens(scenario).figure().sentence.clone()
}

#[test]
fn each_loss_bottoms_out_at_its_textbook_estimate() {
    for scenario in ["prior=beta(1,1)&successes=1&trials=8", "model=normal", "successes=3e5&trials=1e6"] {
        let dist = infer(scenario).posterior.dist;
        let (sd, mode) = (dist.sd().unwrap(), dist.modes()[0]);
        for (loss, answer) in [
            (Loss::Squared, dist.mean().unwrap()),
            (Loss::Linear(1.0), dist.median()),
            (Loss::Linear(9.0), dist.quantile(Tail::Lower, 0.9)),
            (Loss::ZeroOne(sd / 300.0), mode),
        ] {
            assert!(
                (ExpectedLoss::new(dist.clone(), loss).unwrap().best() - answer).abs() < 1e-5 * sd,
                "{scenario} {loss:?}"
            );
        }
    }
}

#[test]
fn the_mean_absolute_deviation_of_a_normal_is_root_two_over_pi() {
    let risk = ExpectedLoss::new(std::rc::Rc::new(Normal { mean: 5.0, sd: 1.0 }), Loss::Linear(1.0)).unwrap();
    assert_close(risk.at(5.0), (2.0 / std::f64::consts::PI).sqrt(), 1e-9, "E|Z|");
}

#[test]
fn total_variation_between_normals_one_sd_apart() {
    let distance = infer("model=normal&n=0&prior=normal(0,1)").posterior.dist.distance(&Normal { mean: 1.0, sd: 1.0 });
    // 2Φ(½) − 1.
    assert_close(distance, 0.382_924_922_548_026_2, 1e-9, "distance");
    assert!(sentence("successes=0&trials=20&view=learn&learn=normal").contains("no normal curve fits"));
}

#[test]
fn confidence_intervals_match_r() {
    // prop.test(8, 10, correct = FALSE), and 0.8 ± 1.96 √0.016.
    let intervals = infer("successes=8&trials=10").model.confidence(0, 0.95);
    for (got, expected) in
        intervals.iter().flat_map(|it| [it.1.low, it.1.high]).zip([0.552_082, 1.047_918, 0.490_162_5, 0.943_317_8])
    {
        assert_close(got, expected, 1e-6, "end");
    }
}

#[test]
fn exact_coverage_matches_brown_cai_and_dasgupta() {
    // "Interval estimation for a binomial proportion" (2001), example 1: θ = 0.2 at n = 30 and n = 98.
    for (trials, expected) in [(30, 0.946), (98, 0.928)] {
        let inference = infer(&format!("trials={trials}"));
        let coverage = Procedure::new(inference.question, inference.model, 0.95, "wald").coverage(0.2);
        assert!((coverage - expected).abs() < 5e-4, "{}", coverage);
    }
}

#[test]
fn credible_intervals_cover_at_their_level_when_the_truth_comes_from_the_prior() {
    for scenario in ["prior=beta(2,5)&successes=0&trials=6", "model=normal&n=2"] {
        let inference = infer(scenario);
        let truths = Truths::Drawn(inference.question.joint_prior.clone().unwrap());
        let procedure = Procedure::new(inference.question, inference.model, 0.8, "credible");
        let experiments =
            finish(procedure.experiments(&truths, 6400, Random::new(7, 0), &Progress::default())).unwrap();
        let share = experiments.iter().filter(|it| it.hits()).count() as f64 / 6400.0;
        // Three standard errors of √(0.8 × 0.2 / 6400).
        assert!((share - 0.8).abs() < 0.015, "{scenario}: {share}");
    }
}

#[test]
fn a_made_up_order_is_possible_and_ends_at_the_summaries() {
    for scenario in
        ["successes=7&trials=10", "successes=9999&trials=10000", "successes=3&trials=1e10", "successes=7e9&trials=1e10"]
    {
        let model = infer(scenario).model;
        let path = Sequence::made_up(&*model, Random::new(1, 0));
        assert_eq!(path.after(path.steps()), model.data());
        for step in 1..=path.steps() {
            let (before, after) = (path.after(step - 1).rows[0], path.after(step).rows[0]);
            assert!(
                (0.0..=after.size - before.size).contains(&(after.total - before.total)) && after.total.fract() == 0.0
            );
        }
    }
    assert!(lens("view=learn").figure().panels[0].heading.contains("made-up"));
}

#[test]
fn adopting_the_posterior_counts_no_observation_twice() {
    for scenario in [
        "data=1,0,1,1,0,1",
        "successes=70&trials=100",
        "model=normal&data=1,5,2,8",
        "model=normal-unknown",
        "model=two-binomials",
    ] {
        let mut lens = lens(&format!("{scenario}&view=learn&step=3"));
        lens.input("adopt", "");
        let (text, whole) =
            (lens.written(Scenario::text).replace("view=learn", "view=update"), bayes_lens::summary(scenario).unwrap());
        assert!(!text.contains("beta(2,2)") && !text.contains("normal(0,2)"));
        assert_close(bayes_lens::summary(&text).unwrap().equal_tailed.low, whole.equal_tailed.low, 1e-12, scenario);
    }
}

#[test]
fn the_bayes_factor_first_crosses_where_arithmetic_says() {
    // Under a flat prior, n heads in a row give 2ⁿ / (n + 1): 9.14 at 6, and 16 at 7.
    let words = sentence("prior=beta(1,1)&successes=30&trials=30&null=0.5&view=learn&learn=factor");
    assert!(words.contains("first reached 10 to 1 against it at n = 7"), "{words}");
}

#[test]
fn hypotheses_are_weighed_in_the_right_direction_however_huge_the_factor() {
    // P(θ ≥ ½) after one head under a flat prior is ¾.
    let words = sentence("prior=beta(1,1)&successes=1&trials=1&view=decide&decide=range&range=0.5,1");
    assert!(
        words.contains("3 times as likely if the chance of success is at least 50%") && words.contains("to 75%"),
        "{words}"
    );
    // 2^10000 / 10001.
    let words = sentence("prior=beta(1,1)&successes=10000&trials=10000&view=decide&decide=point&null=0.5");
    assert!(words.contains("is not exactly 50%") && words.contains("1.99×10³⁰⁰⁶"), "{words}");
}

#[test]
fn play_runs_to_the_end_and_under_reduced_motion_shows_one_picture_a_second() {
    for reduced_motion in [false, true] {
        let mut lens = lens("view=learn&successes=7000&trials=10000");
        lens.reduce_motion(reduced_motion);
        lens.input("player", "play");
        let mut seen = vec![];
        while lens.advance(100.0) {
            seen.push(lens.player().unwrap().at);
            assert!(seen.len() < 400);
        }
        let seconds = seen.len() / 10;
        seen.dedup();
        assert_eq!(seen.len() <= seconds + 1, reduced_motion);
        assert_eq!(shown(&lens, "step"), "10000");
    }
}

#[test]
fn a_hidden_truth_is_nowhere_on_the_page() {
    let is_shown = |reveal: &str| {
        let lens = lens(&format!("view=learn&source=simulated&truth=0.4321&reveal={reveal}"));
        format!("{} {}", page(&lens), lens.figure().description()).contains("0.4321")
    };
    assert!(is_shown("yes") && !is_shown("no"));
}

#[test]
fn the_posterior_stays_hidden_until_its_stage() {
    for (stage, shown) in [("prior", false), ("data", false), ("posterior", true)] {
        let lens = lens(&format!("stage={stage}&guess=beta(3,3)"));
        assert_eq!(
            format!("{} {}", page(&lens), serde_json::to_string(&lens.words()).unwrap()).contains("0.861"),
            shown,
            "{stage}"
        );
    }
}

#[test]
fn a_spike_at_the_null_is_no_part_of_the_alternative() {
    // SciPy: betabinom.pmf(5, 20, 10, 10) / binom.pmf(5, 20, 0.5) = 2.568.
    let spiked = "prior=mix(1:point(0.5),1:beta(10,10))&successes=5&trials=20&null=0.5";
    let words = sentence(&format!("{spiked}&view=decide&decide=point"));
    assert!(words.contains("2.6 times as likely") && words.contains("from 50% to 72%"), "{words}");
    assert!(sentence(&format!("{spiked}&view=learn&learn=factor")).contains("2.6 to 1"));
}

#[test]
fn a_secret_stays_the_same_when_the_prior_changes() {
    let mut lens = lens("view=learn&source=simulated");
    enter(&mut lens, "simulate.again", "secret");
    enter(&mut lens, "step", "100");
    let data = lens.figure().panels[0].heading.clone();
    enter(&mut lens, "prior.alpha", "200");
    assert_eq!(lens.figure().panels[0].heading, data);
}
