//! Nothing changes unless the user changed it, anything can be undone, and every output tells the same story.

mod faults;
mod laws;
mod storage;

use crate::common::{SEED, control, enter, example, laptop, lens, page, shown, text};
use crate::exports::csv;
use bayes_lens::app::{Arrival, Lens};
use bayes_lens::controls::Widget;
use bayes_lens::engine::Engine;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Document, Scenario, keys};
use bayes_lens::summary;
use bayes_lens::table::Source;

fn document(lens: &Lens) -> Document {
    lens.scenario().unwrap().document().clone()
}

fn link(lens: &Lens) -> String {
    lens.written(Scenario::link)
}

/// Input that waits for any table to be read, but for no figure.
fn give(lens: &mut Lens, id: &str, input: &str) {
    lens.input(id, input);
    while lens.read_on() {}
}

fn open_file(lens: &mut Lens, file: &str) {
    let source = Source { name: String::new(), text: file.into(), separator: Some(','), is_workbook: false };
    lens.load(Arrival::Sources(vec![source]), true);
    while lens.read_on() {}
}

/// The lens that the same tab has after a reload.
fn reloaded(lens: &Lens) -> Lens {
    let mut fresh = Lens::new(&link(lens), SEED);
    if let Some(bytes) = lens.to_keep() {
        fresh.restore(&bytes);
    }
    while fresh.read_on() {}
    fresh
}

fn heading(lens: &Lens) -> String {
    lens.figure().panels[0].heading.clone()
}

#[test]
fn a_default_that_was_shown_stays_when_the_prior_changes() {
    for (view, id) in [
        ("view=decide&decide=point", "null"),
        ("view=learn&learn=factor", "null"),
        ("view=decide&decide=range", "range.low"),
        ("view=decide", "estimate"),
        ("view=decide&loss=zero-one", "tolerance"),
        ("view=compare&compare=repeated", "truth"),
        ("view=compare", "rival1.alpha"),
        ("view=learn&source=simulated", "truth"),
    ] {
        let mut lens = lens(&format!("prior=beta(1,1)&successes=60&trials=100&{view}"));
        let before = shown(&lens, id);
        enter(&mut lens, "prior.alpha", "3000");
        assert_eq!(shown(&lens, id), before, "{view}");
        assert_eq!(shown(&crate::common::lens(&text(&lens)), id), before, "{view}");
        assert!(id != "null" || before == "0.5");
    }
}

#[test]
fn new_data_come_from_the_same_hidden_value_and_new_draws_leave_the_data() {
    let mut lens = example("secret");
    enter(&mut lens, "reveal", "yes");
    enter(&mut lens, "step", "1000");
    let (truth, data) = (shown(&lens, "truth"), heading(&lens));
    enter(&mut lens, "view", "predict");
    enter(&mut lens, "draws", "5");
    enter(&mut lens, "reseed", "");
    assert_eq!((shown(&lens, "truth"), heading(&lens)), (truth.clone(), data.clone()));
    enter(&mut lens, "simulate.again", "data");
    assert!(shown(&lens, "truth") == truth && heading(&lens) != data);
    enter(&mut lens, "simulate.again", "secret");
    enter(&mut lens, "reveal", "yes");
    assert_ne!(shown(&lens, "truth"), truth);
}

#[test]
fn simulated_data_are_the_data_in_every_view_until_the_user_goes_back() {
    let mut lens = example("secret");
    let data = heading(&lens);
    assert!(data.contains("in 30 tosses (simulated)"));
    for (view, _) in keys::VIEW.options() {
        enter(&mut lens, "view", view);
        assert_eq!(heading(&lens), data, "{view}");
    }
    enter(&mut lens, "source", "own");
    assert_eq!(heading(&lens), "Data: 7 heads in 10 tosses");
}

#[test]
fn every_export_and_function_holds_the_numbers_of_the_figure() {
    // SciPy: beta(13, 19), beta(3, 2) and beta(702, 302).
    for (scenario, shapes, [low, high]) in [
        (text(&example("secret")), "13.0, 19.0", [0.245_476, 0.578_130]),
        ("data=1,0,0,0&view=learn&step=1".into(), "3.0, 2.0", [0.194_120, 0.932_414]),
        ("view=compare&compare=frequentist&amount=1000".into(), "702.0, 302.0", [0.670_482, 0.727_173]),
    ] {
        let interval = summary(&scenario).unwrap().equal_tailed;
        assert!((interval.low - low).abs() < 1e-6 && (interval.high - high).abs() < 1e-6, "{scenario}: {interval:?}");
        assert!(csv(&scenario).contains(&format!("\"Posterior\",\"equal-tailed low\",,{}\r\n", interval.low)));
        let mut lens = lens(&scenario);
        lens.set_sharing(true);
        lens.finish();
        assert!(lens.exports().unwrap().script("Python").unwrap().contains(&format!("a, b = {shapes}")), "{scenario}");
        let words = format!("{} {}", lens.figure().sentence, lens.words().description);
        assert!(
            words.contains(&format!("{low:.3}")) || words.contains(&format!("between {:.0}%", 100.0 * low)),
            "{words}"
        );
    }
}

#[test]
fn a_refused_entry_is_never_applied_later() {
    let mut lens = lens("prior=discrete(0.1:1,0.3:1,0.8:1)");
    enter(&mut lens, "prior.value1", "1.4");
    assert!(control(&lens, "prior.value1")["error"].is_string());
    enter(&mut lens, "prior.remove1", "");
    assert!(text(&lens).contains("discrete(0.3:1,0.8:1)"));
    assert!(shown(&lens, "prior.value1") == "0.3" && control(&lens, "prior.value1")["error"].is_null());
}

#[test]
fn the_authors_title_stays_and_an_examples_shows_only_while_it_is_true() {
    let mut own = lens("");
    enter(&mut own, "title", "Votes");
    enter(&mut own, "model", "poisson");
    assert_eq!(own.figure().title, "Votes");
    for (name, id, input) in [("coin", "trials", "50"), ("squared", "loss", "absolute"), ("coin", "model", "normal")] {
        let mut lens = example(name);
        let title = lens.figure().title.clone();
        enter(&mut lens, "prior.alpha", "3");
        assert!(!title.is_empty() && lens.figure().title == title);
        enter(&mut lens, id, input);
        assert!(lens.figure().title.is_empty() && page(&lens)["lesson"][0].as_str().is_none_or(str::is_empty), "{id}");
    }
}

#[test]
fn the_newest_values_follow_the_user_from_model_to_model() {
    let mut lens = lens("model=normal&data=1,2,3");
    enter(&mut lens, "model", "normal-unknown");
    enter(&mut lens, "data", "7 8 9");
    enter(&mut lens, "model", "normal");
    assert!(text(&lens).contains("data=7,8,9"));
}

#[test]
fn a_space_in_a_box_too_full_to_show_loses_nothing() {
    let mut lens = lens(&format!("data={}1", "0,".repeat(4999)));
    enter(&mut lens, "data", " ");
    assert_eq!(lens.scenario().unwrap().values().unwrap().len(), 5000);
}

#[test]
fn each_change_to_a_drawn_prior_is_one_step_for_undo_and_for_back() {
    let mut lens = lens("prior=drawn(0:1,0.5:2,1:1)");
    let mut states = vec![(text(&lens), page(&lens)["place"].clone())];
    for across in [300.0, 600.0] {
        lens.lay_out(&crate::common::laptop());
        lens.grab((across, 300.0), false);
        lens.drag((across + 40.0, 280.0));
        lens.release();
        lens.settle();
        lens.finish();
        states.push((text(&lens), page(&lens)["place"].clone()));
    }
    assert!(states[0].1 != states[1].1 && states[1].1 != states[2].1);
    lens.undo();
    assert_eq!(text(&lens), states[1].0);
}

#[test]
fn every_control_of_every_model_is_one_step_to_undo_and_redo() {
    for (definition, (view, _)) in MODELS.iter().flat_map(|it| keys::VIEW.options().iter().map(move |view| (it, view)))
    {
        let mut lens = Lens::new(&format!("model={}&view={view}", definition.name), SEED);
        let (start, mut changes) = (text(&lens), 0);
        for control in lens.controls() {
            // Holding a slider shows the figure, which may store its defaults.
            lens.refresh();
            let before = document(&lens);
            match &control.widget {
                Widget::Number { slider, .. } => {
                    lens.hold();
                    [0.3, 0.4, 0.6]
                        .map(|share| slider.positions.at(share))
                        .map(|it| (it / slider.step).round() * slider.step)
                        .into_iter()
                        .for_each(|position| lens.slide(&control.id, position));
                    lens.release();
                }
                Widget::Choice { options, .. } | Widget::Pictures { options, .. } | Widget::Buttons { options, .. } => {
                    lens.input(&control.id, &options.last().unwrap().0)
                }
                Widget::Switch { on } => lens.input(&control.id, if *on { "no" } else { "yes" }),
                Widget::Text { .. } | Widget::Entry { .. } => {
                    ["1", "1 0", "1 0 1"].into_iter().for_each(|typed| lens.input(&control.id, typed))
                }
                Widget::Menu { sections, .. } => lens.input(&control.id, &sections[0].1[1].0),
                Widget::Note => {}
                Widget::File => crate::common::load(&mut lens, "y\n1\n0\n1\n"),
            }
            lens.input("sheet.close", "");
            let after = document(&lens);
            if page(&lens)["canUndo"] == true && after != before {
                changes += 1;
                // A refused text is taken back first.
                (0..2).for_each(|_| lens.undo());
                assert_eq!(document(&lens), before, "{}", control.id);
                lens.redo();
                assert!(document(&lens) == after && page(&lens)["canRedo"] == false, "{}", control.id);
            }
            lens.open(&start);
        }
        assert!(changes >= 5, "{start}");
    }
}

#[test]
fn adopting_or_a_new_secret_stops_play_at_zero() {
    for (scenario, id, input) in
        [("trials=900&successes=600", "adopt", ""), ("source=simulated&simulate=900", "simulate.again", "secret")]
    {
        let mut lens = lens(&format!("{scenario}&view=learn"));
        lens.input("player", "play");
        (0..50).for_each(|_| _ = lens.advance(100.0));
        assert_ne!(shown(&lens, "step"), "0");
        lens.input(id, input);
        lens.advance(100.0);
        assert_eq!(shown(&lens, "step"), "0");
    }
}

#[test]
fn share_gives_the_link_of_the_figure_during_play_and_after_back() {
    let mut lens = lens("view=learn");
    lens.input("player", "play");
    (0..10).for_each(|_| _ = lens.advance(100.0));
    lens.set_sharing(true);
    (0..10).for_each(|_| _ = lens.advance(100.0));
    assert!(
        lens.share("#", "", false, bayes_lens::render::Theme::Light)
            .link
            .contains(&format!("step={}&", shown(&lens, "step")))
            && !lens.is_playing()
    );
    lens.visit("successes=1&trials=3");
    lens.refresh();
    assert!(
        lens.share("#", "", false, bayes_lens::render::Theme::Light).link.contains("trials=3")
            && lens.exports().unwrap().script("Python").unwrap().contains("3.0, 4.0")
    );
}

#[test]
fn editing_the_groups_keeps_the_question_and_their_names() {
    let mut lens = lens("model=hierarchical&parameter=tau");
    enter(&mut lens, "data", "school,estimate,se\nNorth,28,15\n\"Hill, East\",8,10\nSouth,-3,16\nWest,7,11");
    let table = shown(&lens, "data");
    enter(&mut lens, "data", &table.replace("28", "20"));
    let mut reloaded = crate::common::lens(&lens.written(Scenario::link));
    assert!(
        text(&reloaded).contains("parameter=tau")
            && shown(&reloaded, "data").contains("North, 20, 15\n\"Hill, East\", 8")
    );
    enter(&mut reloaded, "parameter", "theta4");
    assert_eq!(reloaded.figure().panels[0].x.label, "θ₄, effect in West");
    enter(&mut reloaded, "data", "estimate,se\n1,1\n2,1\n3,1");
    assert!(text(&reloaded).contains("parameter=mu") && !text(&reloaded).contains("North"));
}

#[test]
fn a_model_check_says_whether_it_is_of_the_prior() {
    let mut lens = lens("data=1,0,1,1&view=predict&of=prior");
    enter(&mut lens, "predict", "check");
    assert!(control(&lens, "of")["widget"]["chosen"] == "prior" && lens.figure().sentence.contains("from the prior"));
}

#[test]
fn a_stroke_is_whole_however_late_the_figure() {
    let mut lens = lens("model=hierarchical&prior=drawn(-10:1,20:1)");
    let scene = lens.lay_out(&laptop());
    let (frame, scale) = (*scene.frame_of(0).unwrap(), scene.magnification);
    let pixel = |share: f64| {
        let (x, y) = frame.to_scene((frame.x.at(0.1 + 0.8 * share), frame.y.at(0.4 + 0.2 * (20.0 * share).sin())));
        (x * scale, y * scale)
    };
    assert!(lens.grab(pixel(0.0), false));
    for step in 0..=100 {
        lens.drag(pixel(f64::from(step) / 100.0));
        lens.advance(16.0);
    }
    lens.release();
    assert!(lens.is_pending() && text(&lens).matches(':').count() > 20, "{}", text(&lens));
    lens.undo();
    assert!(text(&lens).contains("drawn(-10:1,20:1)"));
}

#[test]
fn slow_work_leaves_the_last_figure_and_gives_way_to_new_input() {
    let (mut lens, engine) = (lens("model=two-binomials"), Engine::default());
    let before = lens.figure().sentence.clone();
    lens.input("successes.1", "1");
    lens.refresh();
    let first = lens.next_request().unwrap();
    // Work that has just begun is left to finish, and the controls do not wait for it.
    lens.input("successes.1", "2");
    lens.refresh();
    assert!(lens.next_request().is_none() && lens.figure().sentence == before && shown(&lens, "successes.1") == "2");
    lens.receive(engine.answer(first));
    assert!(lens.figure().panels[0].heading.contains("Data: 1 ") && lens.is_pending() && lens.next_request().is_some());
    // Work that is slow is dropped.
    lens.report(0.5);
    assert_eq!(page(&lens)["progress"], 0.5);
    lens.input("successes.1", "3");
    lens.refresh();
    assert!(lens.next_request().is_some());
    lens.toggle_stop();
    assert!(!lens.is_working() && lens.next_request().is_none() && !lens.figure().panels.is_empty());
    lens.toggle_stop();
    let last = postcard::to_allocvec(&lens.next_request().unwrap()).unwrap();
    let reply = postcard::to_allocvec(&engine.answer(postcard::from_bytes(&last).unwrap())).unwrap();
    lens.receive(postcard::from_bytes(&reply).unwrap());
    assert!(
        lens.figure().panels[0].heading.contains("Data: 3 ") && !lens.is_pending() && page(&lens)["progress"].is_null()
    );
}

/// The headings are those that the first release drew.
#[test]
fn links_of_version_1_keep_their_data_and_their_hidden_values() {
    for line in include_str!("../reference/simulated.tsv").lines() {
        let (link, expected) = line.split_once('\t').unwrap();
        let lens = lens(link);
        let words = format!("{} {}", lens.figure().sentence, lens.figure().description());
        assert!(expected.split('\t').all(|part| words.contains(part)), "{link}: {words}");
    }
}
