//! A sheet, and the user's choice of its columns.

mod rows;

use super::Sheet;
use super::column::Cells;
use super::layout::{Layout, is_number, mostly};
use crate::model::{Content, ModelDefinition, Part};
use crate::text::values::{self, Observation};
use std::rc::Rc;

/// Choices past the four parts of a row.
const SUCCESS: usize = 4;
const FILTER: usize = 5;
/// The level that the filter keeps, or the first of two groups. The second follows.
const LEVEL: usize = 6;
const HEADER: usize = 8;

/// One choice, and the column or level chosen for it.
#[derive(Clone, Copy)]
pub struct Pick(pub usize, pub Option<usize>);

#[derive(Clone)]
pub struct Picker {
    pub pick: Pick,
    pub label: &'static str,
    /// What it says where nothing is chosen, if that is allowed.
    pub blank: Option<&'static str>,
    /// Whether nothing can be read until it is chosen.
    pub is_required: bool,
    pub options: Vec<String>,
}

#[derive(Clone)]
pub struct Import {
    pub sheet: Rc<Sheet>,
    layout: Rc<Layout>,
    definition: &'static ModelDefinition,
    /// Columns count among the layout's, and levels among their column's.
    picks: [Option<usize>; 8],
    /// Found at each pick, since it takes a pass over the rows.
    pub pickers: Vec<Picker>,
}

impl PartialEq for Import {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.layout, &other.layout) && self.picks == other.picks
    }
}

impl Import {
    pub fn new(sheet: Sheet, definition: &'static ModelDefinition) -> Result<Self, String> {
        let mut import = Self {
            layout: Rc::new(Layout::of(&sheet, None)?),
            sheet: Rc::new(sheet),
            definition,
            picks: [None; 8],
            pickers: Vec::new(),
        };
        import.guess();
        Ok(import)
    }

    pub fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    pub fn is_one_column(&self) -> bool {
        self.layout.width == 1
    }

    pub fn is_ragged(&self) -> bool {
        self.layout.body.clone().any(|row| self.sheet.width(row) != self.layout.width)
    }

    /// The names of the columns, and their first few rows.
    pub fn preview(&self) -> Vec<Vec<String>> {
        let columns = &self.layout.columns[..self.layout.columns.len().min(30)];
        let row = |row: usize| {
            columns.iter().map(|column| self.sheet.cell(row, column.0).chars().take(16).collect()).collect()
        };
        [columns.iter().map(|column| column.1.clone()).collect()]
            .into_iter()
            .chain(self.layout.body.clone().take(3).map(row))
            .collect()
    }

    /// Goes by headers that name their part, and else takes the only column that could be meant.
    fn guess(&mut self) {
        let columns = &self.layout.columns;
        self.picks = [None; 8];
        for wanted in self.definition.columns {
            let is_named =
                |column: &(usize, String)| wanted.headers.iter().any(|header| column.1.eq_ignore_ascii_case(header));
            self.picks[wanted.part as usize] = columns.iter().position(is_named);
        }
        let takes_words = self.definition.columns[0].content == Content::Values(Observation::Binary);
        let is_usable = |&index: &usize| {
            let is_numeric = mostly(&self.sheet, self.layout.body.clone(), columns[index].0, &is_number);
            let has_two_words = || {
                self.cells(index)
                    .levels()
                    .is_some_and(|it| it.len() <= 2 || it.iter().all(|it| values::binary(it, false).is_some()))
            };
            !self.picks.contains(&Some(index)) && (columns.len() == 1 || is_numeric || (takes_words && has_two_words()))
        };
        if let ([only], None) = (&(0..columns.len()).filter(is_usable).take(2).collect::<Vec<_>>()[..], self.picks[0]) {
            self.picks[0] = Some(*only);
        }
        self.pickers = self.find_pickers();
    }

    pub fn set_model(&mut self, definition: &'static ModelDefinition) {
        (self.definition, self.picks) = (definition, [None; 8]);
        self.pickers = self.find_pickers();
    }

    pub fn pick(&mut self, Pick(choice, chosen): Pick) -> Result<(), String> {
        if choice == HEADER {
            self.layout = Rc::new(Layout::of(&self.sheet, Some(chosen == Some(0)))?);
            self.guess();
            return Ok(());
        }
        self.picks[choice] = chosen;
        match choice {
            0 => self.picks[SUCCESS] = None,
            FILTER | 3 => self.picks[LEVEL..].fill(None),
            _ => {}
        }
        self.pickers = self.find_pickers();
        Ok(())
    }

    /// Whether another choice could mend a failure to read: what counts as a success.
    pub fn offers_more(&self) -> bool {
        self.pickers.iter().any(|picker| picker.pick.0 == SUCCESS)
    }

    /// The choice that must be made next.
    pub fn unchosen(&self) -> Option<&Picker> {
        self.pickers.iter().find(|picker| picker.is_required && picker.pick.1.is_none())
    }

    /// Where the rows' names are: the first column of words that is used for nothing else.
    fn name_column(&self) -> Option<usize> {
        let is_picked = |place: &usize| self.picks[..4].iter().flatten().any(|&it| self.layout.columns[it].0 == *place);
        let is_words = |&place: &usize| !mostly(&self.sheet, self.layout.body.clone(), place, &is_number);
        let is_headed_as_names = |place: &usize| {
            let header = self.definition.labels.map_or("", |key| key.label);
            self.layout.columns.iter().any(|column| column.0 == *place && column.1.eq_ignore_ascii_case(header))
        };
        (0..self.layout.width.min(100)).filter(|it| !is_picked(it)).find(|it| is_words(it) || is_headed_as_names(it))
    }

    fn cells(&self, index: usize) -> Cells<'_> {
        Cells { sheet: &self.sheet, rows: self.layout.body.clone(), column: self.layout.columns[index].0 }
    }

    fn levels(&self, choice: usize) -> Vec<&str> {
        self.picks[choice].and_then(|index| self.cells(index).levels()).unwrap_or_default()
    }

    fn compares_groups(&self) -> bool {
        self.definition.columns.iter().any(|column| column.content == Content::TwoGroups)
    }

    /// Whether each row is one trial, rather than a count of successes.
    fn is_binary(&self) -> bool {
        self.definition.columns[0].content == Content::Values(Observation::Binary)
            && self.picks[Part::Size as usize].is_none()
    }

    fn find_pickers(&self) -> Vec<Picker> {
        let names: Vec<String> = self.layout.columns.iter().map(|column| column.1.clone()).collect();
        let picker = |choice: usize, label, blank, options: &[String]| Picker {
            pick: Pick(choice, self.picks[choice]),
            label,
            blank,
            is_required: false,
            options: options.to_vec(),
        };
        let levels =
            |choice| self.levels(choice).into_iter().map(|level| level.chars().take(40).collect()).collect::<Vec<_>>();
        let mut pickers = Vec::new();
        for column in self.definition.columns.iter().filter(|column| names.len() > 1 || column.required) {
            let blank = Some(if column.required { "Choose…" } else { "None" });
            pickers.push(Picker {
                is_required: column.required,
                ..picker(column.part as usize, column.label, blank, &names)
            });
            if column.part == Part::Value && self.is_binary() && !levels(0).is_empty() {
                let is_plain = self.levels(0).iter().all(|level| values::binary(level, false).is_some());
                pickers.push(picker(
                    SUCCESS,
                    "Success is",
                    Some(if is_plain { "1, yes, true or H" } else { "Choose…" }),
                    &levels(0),
                ));
            }
        }
        if self.compares_groups() && !levels(3).is_empty() {
            // A third group may be a misspelling of one of the first two, so then nothing is assumed.
            let is_plain = self.levels(3).len() <= 2;
            let group = |side: usize, label| Picker {
                pick: Pick(LEVEL + side, self.picks[LEVEL + side].or(is_plain.then_some(side))),
                is_required: !is_plain,
                ..picker(LEVEL, label, (!is_plain).then_some("Choose…"), &levels(3))
            };
            pickers.extend([group(0, "Group 1"), group(1, "Group 2")]);
        } else if !self.compares_groups() && names.len() > 1 {
            pickers.push(picker(FILTER, "Group", Some("None"), &names));
            pickers.extend(
                self.picks[FILTER].map(|_| Picker {
                    is_required: true,
                    ..picker(LEVEL, "Keep only", Some("Choose…"), &levels(FILTER))
                }),
            );
        }
        let header = Pick(HEADER, Some(usize::from(!self.has_header())));
        pickers.push(Picker {
            pick: header,
            label: "First row",
            blank: None,
            is_required: false,
            options: vec!["Names".into(), "Data".into()],
        });
        pickers
    }
}
