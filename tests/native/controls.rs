//! What input does to a lens.

use crate::common::{control, enter, laptop, lens, page, shown, text};
use bayes_lens::app::Lens;

#[test]
fn bad_input_keeps_the_figure_and_what_was_typed() {
    let mut lens = lens("");
    let before = page(&lens)["sentence"].clone();
    lens.input("prior.alpha", "-3");
    lens.settle();
    assert_eq!(page(&lens)["sentence"], before);
    let field = control(&lens, "prior.alpha");
    assert!(field["error"].as_str().unwrap().contains("from 0.001"));
    assert_eq!(field["widget"]["text"], "-3");
}

#[test]
fn numbers_that_limit_each_other_are_typed_in_any_order() {
    for (typed, expected) in [
        ([("successes", "44"), ("trials", "274")], "successes=44&trials=274"),
        ([("trials", "5"), ("successes", "3")], "successes=3&trials=5"),
    ] {
        let mut lens = lens("");
        typed.into_iter().for_each(|(id, input)| enter(&mut lens, id, input));
        assert!(text(&lens).contains(expected) && control(&lens, typed[0].0)["error"].is_null(), "{}", text(&lens));
        lens.undo();
        assert!(text(&lens).contains("successes=7&trials=10"));
    }
    // A pause takes the waiting cell, and further typing keeps it.
    let mut table = lens("model=hypotheses&evidence=a,b,c&chances=0.7,0.2,0.5,0.3&observed=3");
    enter(&mut table, "hypothesis1.chance2", "0.4");
    table.input("hypothesis1.chance1", "0.5");
    table.settle();
    enter(&mut table, "hypothesis1.chance1", "0.55");
    assert!(text(&table).contains("chances=0.55,0.4,0.5,0.3"), "{}", text(&table));
}

#[test]
fn a_slider_applies_no_refused_entry() {
    let mut lens = lens("");
    enter(&mut lens, "successes", "12");
    lens.slide("trials", 15.0);
    lens.leave();
    assert!(text(&lens).contains("successes=7&trials=15") && shown(&lens, "successes") == "12");
    assert!(control(&lens, "successes")["error"].as_str().unwrap().contains("still 7"));
    enter(&mut lens, "successes", "12");
    assert!(text(&lens).contains("successes=12&trials=15") && control(&lens, "successes")["error"].is_null());
}

#[test]
fn sliding_trials_down_takes_successes_along() {
    let mut lens = lens("");
    lens.slide("trials", 3.0);
    assert!(text(&lens).contains("successes=3&trials=3"));
}

#[test]
fn buttons_add_to_summaries_and_to_values() {
    let (mut summaries, mut values) = (lens(""), lens("data=0,1"));
    for lens in [&mut summaries, &mut values] {
        lens.input("add", "1");
        lens.input("add", "0");
    }
    assert!(text(&summaries).contains("successes=8&trials=12"));
    assert!(text(&values).contains("data=0,1,1,0"));
}

#[test]
fn values_replaced_by_a_slider_can_be_put_back() {
    let mut lens = lens("data=0,1,1");
    lens.slide("trials", 20.0);
    assert!(text(&lens).contains("successes=2&trials=20"));
    lens.input("restore", "");
    assert!(text(&lens).contains("data=0,1,1"));
}

#[test]
fn trying_another_model_loses_nothing() {
    let mut lens = lens("prior=beta(5,1)&data=0,1,1");
    let before = text(&lens);
    lens.input("model", "normal");
    assert!(text(&lens).starts_with("v=3&model=normal"));
    lens.input("model", "binomial");
    assert_eq!(text(&lens), before);
}

#[test]
fn axes_hold_still_during_a_drag_and_refit_after_it() {
    let mut lens = lens("");
    let top = |lens: &Lens| lens.figure().panels[0].y.range.high;
    let before = top(&lens);
    lens.hold();
    lens.slide("trials", 50.0);
    lens.refresh();
    assert_eq!(top(&lens), before);
    lens.release();
    assert!((0..100).any(|_| !lens.advance(16.0)));
    assert_eq!(top(&lens), top(&crate::common::lens("trials=50")));
}

#[test]
fn dragging_the_prior_puts_its_mean_under_the_pointer() {
    let mut lens = lens("");
    let scene = lens.lay_out(&laptop());
    let (frame, scale) = (*scene.frame_of(0).unwrap(), scene.magnification);
    let pixel = |point| (frame.to_scene(point).0 * scale, frame.to_scene(point).1 * scale);
    assert!(!lens.grab(pixel((0.1, 3.0)), false));
    assert!(lens.grab(pixel((0.5, 1.5)), false));
    lens.drag(pixel((0.25, 3.0)));
    let prior = bayes_lens::summary(&format!("{}&of=prior", text(&lens))).unwrap();
    assert!((prior.mean.unwrap() - 0.25).abs() < 0.002);
}

#[test]
fn a_broken_link_shows_no_figure_and_keeps_its_text() {
    let lens = Lens::new("successes=7&trails=10", crate::common::SEED);
    assert_eq!(page(&lens)["broken"][0], "trails");
    assert!(lens.figure().panels.is_empty());
    assert_eq!(text(&lens), "successes=7&trails=10");
}

fn type_slowly(lens: &mut Lens, id: &str, typed: &str) {
    (1..=typed.len()).for_each(|end| lens.input(id, &typed[..end]));
    lens.leave();
}

#[test]
fn the_digits_on_the_way_to_a_number_leave_no_trace() {
    let mut eliciting = lens("given=mode-size");
    type_slowly(&mut eliciting, "prior.mode", "0.7");
    type_slowly(&mut eliciting, "prior.size", "10");
    assert!(text(&eliciting).contains("beta(6.6,3.4)"));

    let mut counting = lens("successes=8");
    type_slowly(&mut counting, "successes", "32");
    assert!(text(&counting).contains("successes=8&trials=10"));
    type_slowly(&mut counting, "trials", "40");
    assert!(text(&counting).contains("successes=32&trials=40"));
}

#[test]
fn a_slip_moves_no_other_number_and_leaves_none_of_its_own() {
    let mut row = lens("model=hypotheses&evidence=a,b,c&chances=0.08,0.6,0.3,0.3");
    ["0.9", "0.09"].into_iter().for_each(|chance| type_slowly(&mut row, "hypothesis1.chance1", chance));
    assert!(text(&row).contains("chances=0.09,0.6,0.3,0.3"), "{}", text(&row));
    let before = text(&row);
    type_slowly(&mut row, "hypothesis1.prior", "1 of 500");
    assert_eq!(text(&row), before);
    type_slowly(&mut row, "hypothesis1.prior", "1 in 500");
    assert!(text(&row).contains("discrete(1:0.002,2:0.998)"), "{}", text(&row));

    let mut eliciting = lens("given=quantiles");
    type_slowly(&mut eliciting, "prior.first", "0.2");
    ["0.4", "0.05", "0.5"].into_iter().for_each(|value| type_slowly(&mut eliciting, "prior.second", value));
    assert_eq!([shown(&eliciting, "prior.first"), shown(&eliciting, "prior.second")], ["0.2", "0.5"]);
}

#[test]
fn a_waiting_entry_says_what_is_wrong_with_it_now() {
    let mut lens = lens("");
    enter(&mut lens, "successes", "45");
    ["60", "30"].into_iter().for_each(|trials| lens.input("trials", trials));
    lens.leave();
    assert!(control(&lens, "successes")["error"].as_str().unwrap().contains("30"));
}

#[test]
fn sliding_trials_down_and_back_brings_the_successes_back() {
    let mut lens = lens("");
    [4.0, 10.0].into_iter().for_each(|trials| lens.slide("trials", trials));
    assert!(text(&lens).contains("successes=7&trials=10"));
}

#[test]
fn a_change_of_family_is_a_place_for_back_to_return_from() {
    let mut lens = lens("prior=drawn(0:1,0.5:0,1:1)");
    let before = page(&lens)["place"].clone();
    lens.slide("trials", 20.0);
    assert_eq!(page(&lens)["place"], before);
    lens.input("prior", "beta");
    assert_ne!(page(&lens)["place"], before);
}

#[test]
fn the_two_normal_models_share_their_values() {
    let mut lens = lens("model=normal&data=170,165,180");
    lens.input("model", "normal-unknown");
    assert!(text(&lens).contains("data=170,165,180"));
}

#[test]
fn runs_of_tosses_can_be_pasted() {
    for tosses in ["HTHH", "HT\nHH\n"] {
        let mut lens = lens("");
        lens.input("data", tosses);
        assert!(text(&lens).contains("data=1,0,1,1&"), "{tosses}");
    }
}
