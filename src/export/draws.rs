//! Draws from the joint posterior as a CSV file: a column for each quantity, and a row for each draw.

use super::text_cell;
use crate::infer::Inference;
use crate::text::write;

const DRAWS: usize = 4000;
/// A model of hundreds of groups gets fewer draws, so that the file stays within about 20 MB.
const MOST_CELLS: usize = 1_000_000;

pub fn csv(inference: &Inference) -> String {
    let quantities = &inference.question.quantities;
    let headers: Vec<String> = quantities.iter().map(|quantity| text_cell(&quantity.key)).collect();
    let mut text = headers.join(",") + "\r\n";
    for draw in inference.joint.draws(DRAWS.min(MOST_CELLS / quantities.len())) {
        let cell = |&value: &f64| if value.is_finite() { write::exact(value) } else { String::new() };
        text += &draw.iter().map(cell).collect::<Vec<_>>().join(",");
        text += "\r\n";
    }
    text
}
