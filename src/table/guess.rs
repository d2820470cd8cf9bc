//! Which columns a table leaves no doubt about. A header counts only where the column's values suit its part.

use super::Picks;
use super::layout::Outline;
use crate::key::Column;
use crate::model::{Column as Role, Content, ModelDefinition, Part};
use crate::text::values::Observation;
use crate::text::write::quoted;

/// Headers over names that may travel in a link. People's names do so only when the user picks them.
const PUBLIC_NAMES: [&str; 10] =
    ["group", "school", "study", "site", "trial", "centre", "center", "hospital", "country", "region"];

pub(super) struct Candidates<'a> {
    pub definition: &'a ModelDefinition,
    pub outlines: &'a [Outline],
    /// The first rows of each column.
    pub samples: &'a [Column],
}

impl Candidates<'_> {
    fn free(&self, picks: &Picks) -> Vec<usize> {
        let is_free = |&index: &usize| !self.outlines[index].is_blank && !picks.columns.contains(&Some(index));
        (0..self.outlines.len()).filter(is_free).collect()
    }

    fn is_numeric(&self, index: usize) -> bool {
        self.outlines[index].is_numeric
    }

    fn is_data(&self, index: usize) -> bool {
        !self.outlines[index].is_identifier
    }

    fn name(&self, index: usize) -> String {
        quoted(&self.outlines[index].name)
    }

    fn fits(&self, role: &Role, index: usize, has_size: bool) -> bool {
        let sample = &self.samples[index];
        match role.content {
            Content::TwoGroups => sample.levels().len() == 2,
            Content::Categories => !self.is_numeric(index),
            Content::Values(Observation::Binary) if has_size => sample.is_whole(),
            Content::Values(Observation::Binary) => sample.is_yes_or_no() || sample.labels.len() == 2,
            Content::Values(Observation::Number(_)) => self.is_numeric(index),
        }
    }

    fn by_header(&self, role: &Role, picks: &Picks) -> Option<usize> {
        let free = self.free(picks);
        let takes_labels = !matches!(role.content, Content::Values(Observation::Number(_)));
        let could_be_values =
            |&&index: &&usize| self.is_data(index) && (self.is_numeric(index) || picks.is_binary(self.definition));
        // A lone column called Frequency is what was measured.
        let leaves_values = role.required
            || picks.column(Part::Value).is_some()
            || (self.definition.columns[0].content == Content::Categories && free.len() > 1)
            || free.iter().filter(could_be_values).count() > 1;
        if !leaves_values {
            return None;
        }
        free.into_iter()
            .find(|&index| self.samples[index].is_headed(role.headers) && (takes_labels || self.is_numeric(index)))
    }

    /// The only column whose values could play this part.
    fn by_values(&self, role: &Role, picks: &Picks) -> Option<usize> {
        if let (Part::Value, &[only]) = (role.part, &self.free(&Picks::default())[..]) {
            return Some(only);
        }
        let fitting_with = |has_size: bool| -> Vec<usize> {
            self.free(picks).into_iter().filter(|&index| self.fits(role, index, has_size)).collect()
        };
        let has_data = |columns: &[usize]| columns.iter().any(|&index| self.is_data(index));
        let mut fitting = fitting_with(picks.column(Part::Size).is_some());
        if !has_data(&fitting) {
            fitting = fitting_with(false);
        }
        // A year can be the x of a trend, but is no outcome.
        if (role.part == Part::Value && role.content != Content::Categories) || has_data(&fitting) {
            fitting.retain(|&index| self.is_data(index));
        }
        // Of two columns with two values each, yes and no are the outcomes, and the other holds the groups.
        if fitting.len() == 2 && self.definition.compares_groups() {
            fitting.retain(|&index| self.samples[index].is_yes_or_no());
        }
        if let [only] = fitting[..] { Some(only) } else { None }
    }

    pub fn guess(&self) -> Picks {
        let mut picks = Picks::default();
        for role in self.definition.columns {
            picks.columns[role.part as usize] = self.by_header(role, &picks);
        }
        for role in self.definition.columns {
            if role.required && picks.column(role.part).is_none() {
                picks.columns[role.part as usize] = self.by_values(role, &picks);
            }
        }
        // Beside words such as yes and no, a column called n counts the rows that are alike.
        if let (Some(value), Some(size)) = (picks.column(Part::Value), picks.column(Part::Size))
            && !self.is_numeric(value)
        {
            picks.set(Part::Frequency, Some(size));
        }
        if self.definition.names_rows() {
            picks.names = self.free(&picks).into_iter().find(|&index| self.samples[index].is_headed(&PUBLIC_NAMES));
        }
        picks
    }

    /// A second reading that the table allows.
    pub fn doubt(&self, picks: &Picks) -> Option<String> {
        let value = picks.column(Part::Value)?;
        let outcomes = &self.samples[value];
        let free = self.free(picks);
        if let Some(&scale) = free.iter().find(|&&index| self.outlines[index].may_be_scale)
            && outcomes.is_whole()
            && !outcomes.is_yes_or_no()
        {
            let [scale, value] = [scale, value].map(|index| self.name(index));
            return Some(format!(
                "Does {scale} only number the rows? If it is the data, make {value} their frequency."
            ));
        }
        if let Some(group) = picks.column(Part::Other)
            && self.definition.compares_groups()
            && self.samples[group].is_yes_or_no()
        {
            return Some(format!(
                "Does {} say which group each row is in? Groups in two columns must first be put one under the other.",
                self.name(group)
            ));
        }
        if let Some(frequency) = picks.column(Part::Frequency) {
            let is_tally = (outcomes.is_whole() || !self.is_numeric(value))
                && (outcomes.is_distinct() || picks.column(Part::Other).is_some());
            return (!is_tally).then(|| format!("Does {} say how many times each row counts?", self.name(frequency)));
        }
        let spare = self.name(free.into_iter().find(|&index| self.is_data(index) && self.is_numeric(index))?);
        if picks.column(Part::Size).is_some() {
            return None;
        }
        match self.definition.columns.iter().find(|role| role.part == Part::Size) {
            Some(_) if picks.is_binary(self.definition) && outcomes.is_yes_or_no() && !outcomes.is_distinct() => None,
            Some(size) => {
                Some(format!("{spare} is not used. Does it give the {}, or a frequency?", size.label.to_lowercase()))
            }
            None if picks.column(Part::Other).is_some() => None,
            None => Some(format!("Is {} the column that you want, and not {spare}?", self.name(value))),
        }
    }
}
