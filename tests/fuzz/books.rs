//! A book's model is refused at a place in its text, or is translated into one of ours with the same unknowns.
#![no_main]

use bayes_lens::key::{Column, Frame};
use bayes_lens::language::books;
use bayes_lens::scenario::Scenario;

const DATA: &str = "model=custom&column.y=1,0,2,3&column.x=5,2,7,1&column.g=1,2,1,3";

fn dimension(code: &str) -> Option<usize> {
    let scenario = Scenario::parse(&format!("{DATA}&code={code}")).ok()?;
    Some(scenario.model.solver()?.graph().dimension())
}

libfuzzer_sys::fuzz_target!(|code: &str| {
    let code = code.replace(['&', '%'], "");
    let columns = [("y", [1.0, 0.0, 2.0, 3.0]), ("x", [5.0, 2.0, 7.0, 1.0]), ("g", [1.0, 2.0, 1.0, 3.0])];
    let frame = Frame::of(columns.map(|(name, values)| Column::of_numbers(name, values)).to_vec());
    match books::translate(&code, &frame) {
        Some(Err(fault)) => assert!(code.is_char_boundary(fault.1)),
        Some(Ok(translation)) => {
            if let Some(own) = dimension(&code) {
                assert_eq!(dimension(&translation.text), Some(own));
            }
        }
        None => {}
    }
});
