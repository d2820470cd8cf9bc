//! Scenario text: what is accepted, what is refused, and that nothing is lost on a round trip.

use crate::common::*;
use bayes_lens::render::Theme;
use bayes_lens::scenario::{Scenario, examples};
use bayes_lens::{predictive, summary, update};

fn rewritten(text: &str) -> String {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).text()
}

#[test]
fn the_empty_scenario_is_the_opening_example() {
    assert_eq!(rewritten(""), "v=3&model=binomial&prior=beta(2,2)&successes=7&trials=10&view=update&end");
}

#[test]
fn order_case_spaces_and_escapes_do_not_matter() {
    let clean = rewritten("model=normal&prior=normal(1e3,2)&n=4&mean=-1.5&sigma=2");
    assert_eq!(rewritten("# Sigma = 2 &MEAN=%2D1.5&n=+4&prior= Normal ( 1e+3 , 2 ) &Model=NORMAL&"), clean);
}

#[test]
fn text_survives_a_round_trip() {
    for text in [
        "v=3&model=binomial&prior=beta(3.26,0.001)&data=1,0,1&future=7&range=-inf,0.5&level=0.8&view=predict&end",
        "v=3&model=normal&prior=flat&sigma=1e-15&data=0.1,-2.5,0.30000000000000004&null=0&seed=9&view=update&end",
        "v=3&model=binomial&prior=beta(2,2)&successes=7&trials=10&title=a%26b%3D%23%25%20%2B%C3%A9&view=update&end",
    ] {
        assert_eq!(rewritten(text), text);
    }
}

#[test]
fn values_and_their_summaries_give_the_same_numbers() {
    for (values, summaries) in [
        ("data=1,0,1,1", "successes=3&trials=4"),
        ("data=H,t,yes,TRUE", "successes=3&trials=4"),
        ("model=normal&sigma=3&data=1,2,6", "model=normal&sigma=3&n=3&mean=3"),
    ] {
        assert_eq!(update(values), update(summaries));
        assert_eq!(summary(values), summary(summaries));
        assert_eq!(predictive(values), predictive(summaries));
    }
}

#[test]
fn a_link_too_long_for_values_carries_their_summaries() {
    let scenario = Scenario::parse(&format!("data={}0", "1,".repeat(5000))).unwrap();
    assert_eq!(scenario.link(), "v=3&model=binomial&prior=beta(2,2)&successes=5000&trials=5001&view=update&end");
}

#[test]
fn bad_input_names_its_key_and_what_is_allowed() {
    for (text, key, words) in [
        ("sucesses=3", "sucesses", "Did you mean successes?"),
        ("model=binomal", "model", "binomial"),
        ("successes=11&trials=10", "successes", "more than trials"),
        ("trials=2.5", "trials", "whole number"),
        ("prior=beta(2,2", "prior", "closing bracket"),
        ("prior=beta(2)", "prior", "2 numbers"),
        ("prior=bta(2,2)", "prior", "Did you mean beta?"),
        ("level=95", "level", "below 1"),
        ("range=0.6,0.2", "range", "above the high end"),
        ("trials=10&trials=12", "trials", "twice"),
        ("v=4", "v", "v=3"),
        ("successes=7&tri", "tri", "cut short"),
        ("sigma=2", "sigma", "model=normal"),
        ("data=1,0&trials=5", "trials", "give 2"),
        ("model=normal&mean=nan", "mean", "not a number"),
        ("model=normal&prior=flat&n=0", "prior", "improper"),
        ("null=2", "null", "[0, 1]"),
    ] {
        let error = summary(text).expect_err(text);
        assert_eq!(error.key, key, "{text}");
        assert!(error.message.contains(words), "{text}: {}", error.message);
    }
}

#[test]
fn each_limit_is_met_and_then_refused() {
    let many = |count: usize| format!("data={}1", "1,".repeat(count - 1));
    for (at, past, limit) in [
        ("trials=1e10", "trials=10000000001", "10¹⁰"),
        ("prior=beta(0.001,1e10)", "prior=beta(0.00099,1)", "0.001"),
        ("prior=beta(1e10,1e10)", "prior=beta(1.01e10,1)", "10¹⁰"),
        ("model=normal&mean=-1e15", "model=normal&mean=-1.01e15", "10¹⁵"),
        ("model=normal&sigma=1e-15", "model=normal&sigma=9e-16", "10⁻¹⁵"),
        ("future=1e5", "future=100001", "100\u{202f}000"),
        (&many(1_000_000), &many(1_000_001), "10⁶"),
        (&" ".repeat(20_000_000), &" ".repeat(20_000_001), "20 MB"),
    ] {
        assert!(predictive(at).is_ok(), "{limit}");
        assert!(predictive(past).unwrap_err().message.contains(limit), "{limit}");
    }
}

#[test]
fn a_text_that_starts_with_a_control_character_is_written_the_same_each_time() {
    let link = rewritten("model=custom&code=%00%00y ~ normal(m, 1); m ~ flat&column.y=1,2");
    assert!(link.contains("code=y%20") && rewritten(&link) == link, "{link}");
}

/// Different values, with the digits of real ones.
fn heights(count: usize) -> String {
    (0..count)
        .map(|index| format!("{:.1}", 150.0 + (index * index * 7919 % 4001) as f64 / 100.0))
        .collect::<Vec<_>>()
        .join(",")
}

#[test]
fn a_link_cut_anywhere_is_refused_as_cut_short() {
    let long = Scenario::parse(&format!("model=normal-unknown&data={}", heights(600))).unwrap();
    for scenario in examples::all().iter().map(|example| example.scenario().unwrap()).chain([long]) {
        for link in [scenario.link(), scenario.text()] {
            assert_eq!(rewritten(&link), scenario.text());
            assert_eq!(rewritten(&format!("{link}).")), scenario.text());
            for length in 1..link.len() {
                let error = Scenario::parse(&link[..length]).err().unwrap_or_else(|| panic!("{}", &link[..length]));
                assert!(error.message.contains("cut short"), "{error}");
            }
        }
    }
}

#[test]
fn a_key_may_follow_the_ending() {
    assert!(rewritten(&format!("{}&level=0.5", rewritten(""))).contains("level=0.5"));
}

#[test]
fn long_data_are_packed_and_damage_to_them_shows() {
    let scenario = Scenario::parse(&format!("model=normal-unknown&title=Heights&data={}", heights(600))).unwrap();
    let link = scenario.link();
    assert!(
        link.contains("title=Heights") && link.contains("&packed=") && 2 * link.len() < scenario.text().len(),
        "{link}"
    );
    let middle = link.len() / 2;
    for damaged in
        [format!("{}{}", &link[..middle], &link[middle + 4..]), format!("{} {}", &link[..middle], &link[middle..])]
    {
        assert!(Scenario::parse(&damaged).is_err_and(|error| error.message.contains("damaged")));
    }
}

#[test]
fn share_warns_of_a_long_link_and_gives_it_no_qr_code() {
    let share = |rows: usize| {
        let xs = (0..rows).map(|row| (row * 7717 % 1000).to_string()).collect::<Vec<_>>().join(",");
        let scenario = format!("model=linear-regression&column.x={xs}&column.y={}", heights(rows));
        bayes_lens::app::Lens::new(&scenario, SEED).share("https://course.test/#", "", false, Theme::Light)
    };
    let [short, middling, long] = [20, 200, 600].map(share);
    assert!(short.qr.is_some() && middling.qr.is_none() && long.qr.is_none());
    assert!(middling.link.len() < 2000 && middling.length_warning.is_none());
    assert!(long.link.len() >= 2000 && long.length_warning.is_some());
}

#[test]
fn no_default_stands_in_for_data_that_are_empty() {
    for scenario in
        ["data=1,0,1", "model=normal&data=171,176,174", "model=poisson&data=3,1", "model=exponential&data=2,5"]
    {
        let mut lens = lens(&format!("{scenario}&view=learn"));
        enter(&mut lens, "adopt", "");
        enter(&mut lens, "view", "update");
        for write in [Scenario::link, Scenario::text, Scenario::summary_link] {
            let opened = Scenario::parse(&lens.written(write)).unwrap();
            assert!(!opened.model.has_data(), "{}", opened.text());
        }
    }
    let no_columns = Scenario::parse("model=linear-regression&column=").unwrap().link();
    assert!(summary(&no_columns).is_err(), "{no_columns}");
}

#[test]
fn a_link_asks_for_the_choice_that_its_author_had_yet_to_make_and_holds_no_unchosen_value() {
    let mut author = lens("model=linear-regression");
    load(&mut author, "salary,age,score\n48213,31,7\n51877,45,9\n39120,28,4\n");
    let link = author.written(Scenario::link);
    assert!(!link.contains("48213"), "{link}");
    let reader = lens(&link);
    assert_eq!(reader.figure().sentence, author.figure().sentence);
    assert_eq!(control(&reader, "response"), control(&author, "response"));
}

#[test]
fn forgetting_a_table_leaves_nothing_of_it_in_any_model() {
    let mut lens = lens("model=pooling");
    load(&mut lens, "student,score\nQuill,61.25\nQuill,64\nZephyr,71\nZephyr,75\n");
    enter(&mut lens, "model", "normal");
    assert!(text(&lens).contains("61.25"));
    lens.input("sheet.forget", "");
    for model in ["normal", "pooling", "custom"] {
        enter(&mut lens, "model", model);
        let kept = String::from_utf8_lossy(&lens.to_keep().unwrap_or_default()).into_owned() + &text(&lens);
        assert!(["Quill", "61.25", "student", "score"].iter().all(|word| !kept.contains(word)), "{kept}");
    }
}

#[test]
fn a_column_keeps_a_long_name_with_an_equals_sign() {
    let name = format!("Answer%20%3D%20{}", "x".repeat(100));
    let link = rewritten(&format!("model=linear-regression&column.x=1,2,3,4,5&column.{name}=2,3,5,4,7"));
    assert!(link.contains(&format!("&column.{name}=")) && rewritten(&link) == link, "{link}");
}

#[test]
fn a_product_after_a_division_needs_its_sign_but_in_a_link_of_version_2() {
    let text = |formula: &str| format!("model=custom&code=c ~ normal(4, 0.001); q = {formula}&parameter=q");
    assert!(summary(&text("-6/2c")).unwrap_err().message.contains("above the line or below"));
    for sound in [text("-6/2c") + "&v=2", text("(-6/2)c"), text("-6/2*c"), text("-6c/2")] {
        assert_close(summary(&sound).unwrap().median, -12.0, 0.001, &sound);
    }
}

#[test]
fn a_lone_e_keeps_its_meaning_in_a_link_of_version_2() {
    let text = "model=custom&code=a ~ normal(0, 1); q = a + e&parameter=q";
    assert!(summary(text).is_err());
    assert_close(summary(&format!("{text}&v=2")).unwrap().median, std::f64::consts::E, 0.02, "median");
}
