//! Scenario text: what is accepted, what is refused, and that nothing is lost on a round trip.

use bayes_lens::scenario::Scenario;
use bayes_lens::{predictive, summary, update};

fn rewritten(text: &str) -> String {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).text()
}

#[test]
fn the_empty_scenario_is_the_opening_example() {
    assert_eq!(rewritten(""), "model=binomial&prior=beta(2,2)&successes=7&trials=10&view=update&v=2");
}

#[test]
fn order_case_spaces_and_escapes_do_not_matter() {
    let clean = rewritten("model=normal&prior=normal(1e3,2)&n=4&mean=-1.5&sigma=2");
    assert_eq!(rewritten("# Sigma = 2 &MEAN=%2D1.5&n=+4&prior= Normal ( 1e+3 , 2 ) &Model=NORMAL&"), clean);
}

#[test]
fn text_survives_a_round_trip() {
    for text in [
        "model=binomial&prior=beta(3.26,0.001)&data=1,0,1&future=7&range=-inf,0.5&level=0.8&view=predict&v=2",
        "model=normal&prior=flat&sigma=1e-15&data=0.1,-2.5,0.30000000000000004&null=0&seed=9&view=update&v=2",
        "model=binomial&prior=beta(2,2)&successes=7&trials=10&title=a%26b%3D%23%25%20%2B%C3%A9&view=update&v=2",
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
    assert_eq!(scenario.link(), "model=binomial&prior=beta(2,2)&successes=5000&trials=5001&view=update&v=2");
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
        ("v=3", "v", "v=2"),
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
