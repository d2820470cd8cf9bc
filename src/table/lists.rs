//! Data as BUGS, JAGS and R print them: `list(x = c(5, 1, 5), N = 3)`.

use super::Source;

const FORM: &str =
    "In a list, write each column as x = c(5, 1, 5). A matrix needs a row for each of its cells, in a table.";

/// The name and values that `text` starts with, and what follows them.
fn entry(text: &str) -> Option<(&str, Vec<&str>, &str)> {
    let (name, rest) = text.split_once('=')?;
    let rest = rest.trim_start();
    let (values, rest) = match rest.strip_prefix("c(") {
        Some(inside) => inside.split_once(')')?,
        None => rest.split_at(rest.find([',', ')'])?),
    };
    let is_plain = !name.contains(['(', ',']) && !values.contains(['(', ':', '=']);
    let values = values.split(',').map(|value| value.trim().trim_matches(['"', '\''])).collect();
    is_plain.then_some((name.trim().trim_matches('"'), values, rest.trim_start()))
}

impl Source {
    /// As a table, where it is such a list. A single number stands in every row, unless it only counts them.
    pub fn unlisted(self) -> Result<Self, String> {
        let Some((before, mut rest)) = self.text.split_once("list(") else { return Ok(self) };
        let before = before.trim();
        if !(before.is_empty() || (before.ends_with("<-") && !before.contains('\n'))) {
            return Ok(self);
        }
        let mut columns = Vec::new();
        while !rest.starts_with(')') {
            let (name, values, after) = entry(rest).ok_or(FORM)?;
            columns.push((name, values));
            rest = after.strip_prefix(',').unwrap_or(after);
        }
        let rows = columns.iter().map(|(_, values)| values.len()).max().ok_or(FORM)?;
        if let Some((name, values)) = columns.iter().find(|(_, values)| ![1, rows].contains(&values.len())) {
            return Err(format!("{name} has {} values, and the longest column has {rows}.", values.len()));
        }
        columns.retain(|(name, values)| !(["N", "J"].contains(name) && values[..] == [rows.to_string()]));
        crate::text::values::check_size(
            rows.saturating_mul(columns.iter().map(|(_, values)| values[0].len() + 1).sum()),
        )?;
        let mut lines = vec![Vec::from_iter(columns.iter().map(|&(name, _)| name)).join("\t")];
        for row in 0..rows {
            lines.push(Vec::from_iter(columns.iter().map(|(_, values)| values[row % values.len()])).join("\t"));
        }
        Ok(Self { text: lines.join("\n"), separator: Some('\t'), ..self })
    }
}
