//! What a tab's storage holds.

use super::{give, link, open_file, reloaded};
use crate::common::{SEED, control, page, shown, text};
use bayes_lens::app::Lens;
use bayes_lens::model::MODELS;

/// The link in a tab, and then the bytes in its storage as hexadecimal.
fn restored(frozen: &str) -> Lens {
    let (link, hex) = frozen.split_once(' ').unwrap();
    let byte = |place: usize| u8::from_str_radix(&hex[place..place + 2], 16).unwrap();
    let mut lens = Lens::new(link, SEED);
    lens.restore(&(0..hex.len()).step_by(2).map(byte).collect::<Vec<_>>());
    while lens.read_on() {}
    assert!(control(&lens, "model")["error"].is_null());
    lens
}

fn frozen(place: usize) -> Lens {
    restored(include_str!("../../reference/tabs.txt").lines().nth(place).unwrap())
}

#[test]
fn the_first_releases_table_comes_back_with_its_filter_and_its_draft() {
    let mut lens = frozen(0);
    assert!(lens.scenario().unwrap().uses_table() && text(&lens).contains("data=61,70,66&"), "{}", text(&lens));
    give(&mut lens, "sheet.open", "");
    give(&mut lens, "sheet.use", "");
    assert!(text(&lens).contains("data=59,70,66&"), "{}", text(&lens));
}

#[test]
fn the_first_releases_long_list_comes_back() {
    assert_eq!(frozen(1).scenario().unwrap().values().unwrap().len(), 4002);
}

#[test]
fn the_first_releases_unused_columns_come_back() {
    assert_eq!(frozen(2).scenario().unwrap().columns().unwrap().column("rain").unwrap().text(), "dry,wet,dry,wet");
}

/// If this fails, what is stored has changed. That takes a new format, with an upgrade of this one.
#[test]
fn a_document_of_the_second_format_comes_back() {
    let mut lens = frozen(3);
    assert!(lens.scenario().unwrap().uses_table());
    give(&mut lens, "response", "y");
    assert_eq!(shown(&lens, "prior.beta_heat.sd"), "0.123");
    give(&mut lens, "model", "binomial");
    assert_eq!(shown(&lens, "trials"), "77");
}

/// Prints the line of `tabs.txt` for a new format.
#[test]
#[ignore = "run by hand"]
fn print_a_tab_to_freeze() {
    let mut lens = Lens::new("model=binomial&trials=77&successes=5", SEED);
    give(&mut lens, "model", "linear-regression");
    open_file(&mut lens, "y,heat,rain\n1,1,0\n3,2,1\n4,4,0\n7,5,1\n");
    for (id, input) in
        [("response", "y"), ("predictors.2", "yes"), ("prior.beta_heat.sd", "0.123"), ("response", "rain")]
    {
        give(&mut lens, id, input);
    }
    let hex: String = lens.to_keep().unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
    println!("{} {hex}", link(&lens));
}

#[test]
fn bytes_that_cannot_be_read_are_not_passed_over_in_silence() {
    let mut lens = Lens::new("model=normal", SEED);
    open_file(&mut lens, "name,mass\nA,61\nB,64\n");
    let bytes = lens.to_keep().unwrap();
    for damaged in [&bytes[..bytes.len() - 3], &[9, 9, 9]] {
        let mut tab = Lens::new(&link(&lens), SEED);
        tab.restore(damaged);
        assert!(page(&tab).to_string().contains("could not be read") && link(&tab) == link(&lens));
    }
}

#[test]
fn a_change_of_setting_does_not_write_the_table_again() {
    let mut lens = Lens::new("model=normal", SEED);
    assert!(lens.changes_to_keep().settings.is_none());
    open_file(&mut lens, "name,mass\nA,61\nB,64\n");
    let bulk = lens.changes_to_keep().bulk.unwrap();
    give(&mut lens, "prior.sd", "3");
    let changes = lens.changes_to_keep();
    assert!(changes.bulk.is_none());
    assert_eq!(Some([bulk, changes.settings.unwrap()].concat()), lens.to_keep());
}

#[test]
fn data_too_long_to_keep_beside_their_table_are_read_from_it_again() {
    let rows: String = (0..110_000).map(|row| format!("p,{}.5\n", row % 97)).collect();
    let mut lens = Lens::new("model=normal", SEED);
    open_file(&mut lens, &format!("name,mass\n{rows}"));
    assert!(lens.to_keep().unwrap().len() < rows.len() + 2000);
    let count = |lens: &Lens| lens.scenario().unwrap().values().map(|values| values.len());
    assert_eq!(count(&reloaded(&lens)), Some(110_000));
    lens.visit("model=binomial");
    lens = reloaded(&lens);
    give(&mut lens, "model", "normal");
    assert_eq!(count(&lens), Some(110_000));
}

#[test]
fn forgetting_leaves_nothing_of_any_table_in_the_document_or_the_storage() {
    for model in MODELS {
        let mut lens = Lens::new("model=pooling", SEED);
        open_file(&mut lens, "student,score\nQuill,61.25\nQuill,64\nZephyr,71\nZephyr,75\n");
        give(&mut lens, "label", "Mine");
        open_file(&mut lens, "tutor,grade\nYarrow,61.25\nYarrow,3\nXeno,7\nXeno,5\n");
        for (id, input) in [("model", "normal"), ("rewrite", ""), ("model", model.name), ("sheet.forget", "")] {
            give(&mut lens, id, input);
        }
        let stored = String::from_utf8_lossy(&lens.to_keep().unwrap_or_default()).into_owned();
        let all = format!("{stored} {:?}", lens.scenario().unwrap().document());
        for word in ["Quill", "61.25", "student", "score", "tutor", "grade", "Yarrow"] {
            assert!(!all.contains(word), "{}: {all}", model.name);
        }
    }
}
