//! `y[i]` and `y_i`, as the books write them, for a column that here stands for all its rows.

use super::Expansion;
use super::indices::ROW;
use std::collections::BTreeSet;

impl Expansion {
    /// An unknown with that subscript has one value for each row.
    pub(super) fn drop_subscripts(&mut self) {
        let all: BTreeSet<String> = self.names_mut().map(|(name, _)| name.clone()).collect();
        let frame = self.frame.clone();
        let is_column = |name: &str| frame.column(name).is_some();
        let stem = |name: &str| {
            name.strip_suffix("_i").filter(|stem| !is_column(name) && !all.contains(*stem)).map(str::to_owned)
        };
        let has_underscores = all.iter().filter_map(|name| stem(name)).any(|stem| is_column(&stem));
        let plain = |name: &str| stem(name).filter(|_| has_underscores);
        let is_by_row = |index: &Option<String>| index.as_deref() == Some("i") && !is_column("i");
        let unknowns: Vec<String> = all.iter().filter(|name| self.is_drawn(name)).cloned().collect();
        for (name, index) in self.names_mut() {
            let is_unknown = unknowns.contains(name);
            if plain(name).is_some() || is_by_row(index) {
                *name = plain(name).unwrap_or(name.clone());
                *index = (is_unknown && !is_column(name)).then(|| ROW.to_owned());
            } else if let Some(inside) = index {
                let column = |part: &str| {
                    let bare = part.trim().strip_suffix("[i]").or(part.trim().strip_suffix("_i"));
                    bare.filter(|bare| is_column(bare) && !is_column(part.trim())).unwrap_or(part).to_owned()
                };
                *inside = inside.split(',').map(column).collect::<Vec<_>>().join(",");
            }
        }
    }
}
