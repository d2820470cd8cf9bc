//! Where a model's text is cut into statements.

use std::ops::Range;

/// With spaces for each comment, so that every byte keeps its place. One starts at `#` or `//`.
pub fn without_comments(text: &str) -> String {
    let blanked = |line: &str| {
        let kept = ["#", "//"].iter().filter_map(|sign| line.find(sign)).min().unwrap_or(line.len());
        line[..kept].to_owned() + &" ".repeat(line.len() - kept)
    };
    text.split('\n').map(blanked).collect::<Vec<_>>().join("\n")
}

fn has_relation(line: &str) -> bool {
    let without_comparisons =
        ["==", "<=", ">=", "!="].iter().fold(line.to_owned(), |line, sign| line.replace(sign, ""));
    without_comparisons.contains(['~', '∼', '=']) || line.contains("<-")
}

/// Whether a statement goes on past the end of a line. `depth` is the number of its brackets that are open.
fn goes_on(so_far: &str, depth: usize, after: &str) -> bool {
    let next = after.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("");
    let is_unfinished = depth > 0 || so_far.trim_end().ends_with(['+', '-', '*', '/', '^', '~', '∼', '=']);
    // A bracket that was never closed must not swallow the statements below it.
    (is_unfinished || next.starts_with(['+', '-', '−', '*', '/']))
        && !has_relation(next.split(';').next().unwrap_or(""))
}

/// The bytes of each statement in a text that has no comments. One ends at a `;`, at a comma outside brackets, or with
/// its line.
pub fn statements(text: &str) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (at, character) in text.char_indices().chain([(text.len(), ';')]) {
        let ends = match character {
            '(' | '[' => {
                depth += 1;
                false
            }
            ')' | ']' => {
                depth = depth.saturating_sub(1);
                false
            }
            // In 2,5 it is a slip for a point, which the parser names.
            ',' => {
                depth == 0
                    && has_relation(&text[start..at])
                    && !text[at + 1..].starts_with(|next: char| next.is_ascii_digit())
            }
            '\n' => text[start..at].trim().is_empty() || !goes_on(&text[start..at], depth, &text[at..]),
            _ => character == ';',
        };
        if ends {
            all.push(start..at);
            start = at + 1;
            depth = 0;
        }
    }
    all.retain(|bytes| !text[bytes.clone()].trim().is_empty());
    all
}
