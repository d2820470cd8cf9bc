//! Any file or paste, under any model and choice of columns, is read or refused.

#![no_main]

use bayes_lens::model::MODELS;
use bayes_lens::table::{Import, Pick, Sheet};
use bayes_lens::text::values::{Observation, pasted};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, text)) = bytes.split_first_chunk::<7>() else { return };
    let (choices, text) = (choices.map(usize::from), String::from_utf8_lossy(text));
    for observation in [Observation::Binary, Observation::Number(bayes_lens::text::rule::Rule::PLACE)] {
        assert!(pasted(&text, observation).map_or(true, |it| it.values.iter().all(|value| value.is_finite())));
    }
    let sheet = Sheet::parse(&text, [None, Some(true), Some(false)][choices[0] % 3]);
    let Ok(mut import) = sheet.and_then(|sheet| Import::new(sheet, MODELS[choices[0] % MODELS.len()])) else { return };
    for pair in choices[1..].chunks(2) {
        drop((import.read(), import.preview(), import.is_ragged()));
        let picker = &import.pickers[pair[0] % import.pickers.len()];
        drop(import.pick(Pick(picker.pick.0, Some(pair[1] % 8).filter(|&index| index < picker.options.len()))));
    }
    drop(import.read());
});
