//! Any file or paste, under any model and any choices in the data sheet, is read or refused.

#![no_main]

use bayes_lens::app::{Arrival, Lens};
use bayes_lens::controls::Widget;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::Scenario;
use bayes_lens::table::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, text)) = bytes.split_first_chunk::<12>() else { return };
    let (choices, text) = (choices.map(usize::from), String::from_utf8_lossy(text).into_owned());
    let mut lens = Lens::new(&format!("model={}", MODELS[choices[0] % MODELS.len()].name), || 1);
    let separator = [None, Some(','), Some(';'), Some('\t')][choices[1] % 4];
    let word: String = text.chars().rev().take(3).collect();
    lens.load(
        Arrival::Sources(vec![Source { name: String::new(), text, separator, is_workbook: choices[1] > 240 }]),
        true,
    );
    lens.input("sheet.open", "");
    for pair in choices[2..].chunks(2) {
        let Some(sheet) = lens.page(false).sheet else { return };
        let (id, input) = match sheet.fields.get(pair[0] % 20).map(|field| (field.id.clone(), &field.widget)) {
            Some((id, Widget::Choice { options, .. })) => {
                (id, options.get(pair[1] % 9).map_or(String::new(), |it| it.0.clone()))
            }
            Some((id, _)) => (id, word.clone()),
            None if pair[0] < 100 => (format!("sheet.cell.{}.{}", pair[1] % 8, pair[1] / 64), word.clone()),
            None if pair[0] < 200 => (format!("sheet.row.{}", pair[1] % 8), "yes".into()),
            None => ("sheet.column".into(), String::new()),
        };
        lens.input(&id, &input);
    }
    lens.input("sheet.use", "");
    assert!(Scenario::parse(&lens.written(Scenario::text)).is_ok());
});
