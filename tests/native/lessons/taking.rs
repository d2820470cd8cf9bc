//! What a student sees is what is marked, and nothing that they have entered is dropped.

use super::*;

fn question(figure: &str, question: &str) -> Lens {
    open(&format!("@lesson 1\n##\n@figure {figure}\n{question}\n## Next"), &Rc::default())
}

fn outcome(lens: &mut Lens, entry: &str) -> Value {
    give(lens, &[("lesson.entry", entry), ("lesson.commit", "")])["course"]["question"]["outcome"].clone()
}

/// Beta(2, 2) and 14 of 20 give a mean of 16/24.
#[test]
fn a_number_is_marked_on_the_data_that_were_shown() {
    for view in [
        "view=learn&step=3",
        "view=learn&learn=trace&step=3",
        "view=compare&amount=200",
        "view=learn&learn=normal&amount=5",
    ] {
        let mut lens = question(&format!("successes=14&trials=20&{view}"), "@number ?\n@within 0.002");
        assert!(everything(&lens).contains("14 successes in 20 trials"), "{view}");
        assert_eq!(outcome(&mut lens, "16/24")["isRight"], true, "{view}");
        let shown = lens.scenario().unwrap().text();
        assert!(!shown.contains("step=") && !shown.contains("amount="), "{shown}");
    }
}

#[test]
fn a_percent_sign_is_the_unit_where_the_unit_is_percent() {
    let normal = "model=normal&prior=flat&sigma=4&n=4&mean=20";
    for (figure, within, entry, is_right) in [
        (format!("{normal}&unit=%25"), "0.5", "20%", true),
        (format!("{normal}&unit=%25"), "0.5", "20", true),
        (format!("{normal}&unit=%25"), "0.5", "0.2", false),
        (format!("{normal}&unit=per cent"), "2%", "21.5 %", true),
        (format!("{normal}&unit=cm"), "0.5", "20 cm", true),
        ("prior=beta(1,1)&successes=1&trials=8&unit=%25".into(), "1%", "20%", true),
    ] {
        let mut lens = question(&figure, &format!("@number ?\n@within {within}"));
        assert_eq!(outcome(&mut lens, entry)["isRight"], is_right, "{figure}: {entry}");
    }
}

#[test]
fn the_figure_that_a_student_explored_stays_when_they_answer() {
    for (link, control, input) in [
        ("lesson=regression&page=5", "errors", "t"),
        ("lesson=estimating&page=2", "prior.alpha", "2"),
        ("lesson=estimating&page=8", "simulate", "200"),
    ] {
        let mut lens = open(link, &Rc::default());
        let authors = lens.scenario().unwrap().text();
        give(&mut lens, &[(control, input)]);
        let students = lens.scenario().unwrap().text();
        assert_ne!(students, authors, "{link}");
        assert!(outcome(&mut lens, "1").is_object());
        assert_eq!(lens.scenario().unwrap().text(), students);
        give(&mut lens, &[("lesson.again", "")]);
        assert_eq!(lens.scenario().unwrap().text(), students);
    }
}

#[test]
fn a_new_secret_leaves_a_figure() {
    for link in ["lesson=estimating&page=8", "source=simulated&view=compare&compare=repeated&truths=fixed"] {
        let mut lens = open(link, &Rc::default());
        let before = lens.figure().sentence.clone();
        give(&mut lens, &[("simulate.again", "secret")]);
        assert!(!lens.figure().panels.is_empty() && lens.figure().sentence != before, "{link}");
    }
}

#[test]
fn going_on_gives_the_answer_in_hand_by_button_or_by_clicker() {
    for is_presenting in [false, true] {
        for (place, control, input) in [
            ("1", "lesson.entry", "1"),
            ("2", "lesson.entry", "0.64"),
            ("3", "guess.sd", "0.07"),
            ("4", "prior.sd", "0.1"),
        ] {
            let mut lens = open(QUIZ, &Rc::default());
            lens.present(is_presenting);
            assert_eq!(give(&mut lens, &[("lesson.go", place)])["course"]["next"], "Skip");
            assert_eq!(give(&mut lens, &[(control, input)])["course"]["next"], "Submit");
            if is_presenting {
                lens.turn(true)
            } else {
                lens.input("lesson.next", "")
            }
            assert!(page(&lens)["course"]["question"]["outcome"].is_object(), "{control}");
            lens.present(false);
            assert_eq!(
                give(&mut lens, &[("lesson.go", "5")])["course"]["ending"]["sentence"],
                "You have answered 1 of 4."
            );
        }
    }
}

#[test]
fn what_was_typed_is_there_after_a_look_back() {
    let mut lens = open(LINK, &Rc::default());
    let shown = give(&mut lens, &[("lesson.entry", "0.6"), ("lesson.back", ""), ("lesson.next", "")]);
    assert_eq!(shown["course"]["question"]["entry"][0], "0.6");
}
