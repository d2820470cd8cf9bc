//! What a first course sees: the things themselves, the arithmetic, the words and the few controls.

use crate::common::{assert_close, enter, example, laptop, lens, page, text};
use bayes_lens::app::Lens;
use bayes_lens::scenario::examples;
use bayes_lens::text::spoken;

fn recorded(lens: &Lens, series: &str, name: &str) -> f64 {
    lens.figure().results.iter().find(|it| it.0 == series && it.1 == name).unwrap().2
}

/// The numbers in a text, in order.
fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
}

fn captions(lens: &Lens) -> Vec<String> {
    lens.figure().panels.iter().flat_map(|panel| &panel.marks).filter_map(|it| it.name()).map(Into::into).collect()
}

#[test]
fn the_share_that_survives_elimination_is_the_evidence() {
    // A flat prior makes each of the 11 counts equally likely. Under Gamma(1, 1), a count k has probability 2^−(k + 1).
    for (scenario, evidence) in [
        ("prior=beta(1,1)&successes=7&trials=10", 1.0 / 11.0),
        ("model=poisson&prior=gamma(1,1)&count=2&exposure=1", 0.125),
    ] {
        let run = |seed| lens(&format!("{scenario}&update=elimination&seed={seed}"));
        assert_close(recorded(&run(1), "Elimination", "expected share"), evidence, 1e-9, scenario);
        let share = (1..=20).map(|seed| recorded(&run(seed), "Elimination", "survivors")).sum::<f64>() / 20_000.0;
        assert!(
            (share - evidence).abs() < 4.0 * (evidence * (1.0 - evidence) / 20_000.0).sqrt(),
            "{scenario}: {share}"
        );
    }
}

#[test]
fn a_metropolis_step_moves_just_when_its_uniform_draw_is_under_its_ratio() {
    let mut downhill = 0;
    for step in 1..=20 {
        let captions = captions(&lens(&format!("view=compute&method=metropolis&stepsize=1&steps={step}")));
        let find = |start: &str| captions.iter().find(|it| it.starts_with(start));
        let [proposed, here, ratio] = numbers(find("Proposal ÷").unwrap())[..] else { continue };
        assert!((proposed / here - ratio).abs() <= 0.015 * ratio, "{captions:?}");
        // The mode of Beta(9, 5) is 3.11 high.
        assert!(proposed.max(here) <= 3.12, "{captions:?}");
        match find("The uniform draw") {
            Some(verdict) => {
                assert_eq!(numbers(verdict)[0] < ratio, verdict.ends_with("move"), "{captions:?}");
                downhill += 1;
            }
            None => assert!(ratio >= 1.0, "{captions:?}"),
        }
    }
    assert!(downhill >= 5, "{downhill}");
}

#[test]
fn a_small_grid_shows_the_table_that_a_student_would_work_out() {
    // At ¼ and ¾, a flat prior and one success give likelihoods of ¼ and ¾.
    let captions = captions(&lens("prior=beta(1,1)&successes=1&trials=1&view=compute&method=grid&steps=2")).join(" ");
    assert!(captions.contains("Likelihood 0.250 0.750") && captions.contains("Posterior 0.250 0.750 1"), "{captions}");
}

#[test]
fn tosses_come_from_one_hidden_coin() {
    let mut lens = lens("data=1,0&truth=0.9&observation=toss&success=head&failure=tail");
    (0..40).for_each(|_| enter(&mut lens, "toss", "10"));
    let seen = lens.scenario().unwrap().model.data().rows[0];
    assert_eq!(seen.size, 402.0);
    // Four sds of a binomial count.
    assert!((seen.total - 361.0).abs() < 24.0, "{}", seen.total);
}

#[test]
fn a_tap_turns_one_toss_over_and_can_be_undone() {
    let mut lens = lens("data=1,1,1&observation=toss&success=head&failure=tail");
    let before = text(&lens);
    lens.lay_out(&laptop());
    let mut places = (0..200).flat_map(|x| (0..40).map(move |y| (f64::from(2 * x), f64::from(2 * y))));
    let first =
        places.find(|&place| lens.readout(place).is_some_and(|it| serde_json::json!(it.cursor) == "tappable")).unwrap();
    lens.tap(first);
    assert!(text(&lens).contains("data=0,1,1"), "{}", text(&lens));
    lens.undo();
    assert_eq!(text(&lens), before);
}

#[test]
fn speech_has_two_digits_and_never_rounds_a_doubt_away() {
    assert_eq!([0.643, 0.087_16, 0.5, 0.0, 1.0].map(spoken::share), ["64%", "8.7%", "50%", "0%", "100%"]);
    assert_eq!([0.9993, 1.0 - 1e-9].map(spoken::share), ["99.93%", "over 99.99%"]);
}

#[test]
fn every_example_asks_a_question_speaks_plainly_and_opens_with_few_controls() {
    for it in examples::all() {
        let page = page(&example(it.name));
        let (name, sentence) = (it.name, page["sentence"].as_str().unwrap());
        assert!(page["question"].as_str().unwrap().ends_with('?'), "{name}");
        assert!(!sentence.contains(['[', '{', '±']) && !sentence.contains("Monte Carlo"), "{name}: {sentence}");
        let controls = page["controls"].as_array().unwrap();
        let is_open = |control: &&serde_json::Value| {
            control["isFolded"] == false && control["widget"]["kind"] != "note" && control["group"] != "tabs"
        };
        assert!(controls.iter().filter(is_open).count() <= 6, "{name}");
        for id in it.controls.split_whitespace() {
            assert!(controls.iter().filter(is_open).any(|control| control["id"] == id), "{name} has no {id}");
        }
    }
}

#[test]
fn every_choice_among_pictures_has_a_picture_for_each() {
    use bayes_lens::scenario::keys::{COMPARE, DECIDE, LEARN, PICTURE, PREDICT, UPDATE, WATCH};
    for key in [&UPDATE, &PICTURE, &PREDICT, &LEARN, &DECIDE, &COMPARE, &WATCH] {
        for (option, _) in key.options() {
            assert!(!bayes_lens::controls::outline(option).is_empty(), "{option}");
        }
    }
}
