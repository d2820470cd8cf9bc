//! Any text is refused, or gives a sound figure and numbers that are not NaN.

#![no_main]

#[path = "../native/walk.rs"]
#[allow(dead_code)]
mod walk;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lens = bayes_lens::app::Lens::new(text, walk::SEED);
    if lens.scenario().is_some() {
        walk::assert_sound(&mut lens);
        let answers =
            (bayes_lens::update(text).ok(), bayes_lens::summary(text).ok(), bayes_lens::predictive(text).ok());
        assert!(!format!("{answers:?}").contains("NaN"), "{answers:?}");
    }
});
