//! Trying a lesson on made-up students before it is sent.

use super::varying::{self, Variant};
use super::{Kind, Lesson, Page, Solution, Solutions, Target};
use crate::figure::Table;
use crate::text::write;
use std::collections::BTreeSet;

const PREVIEWED: usize = 5;
const TRIED: usize = 200;
/// The ends of the first eight lines' ranges, in every combination.
const MOST_CORNERS: u64 = 256;

impl Lesson {
    fn is_slow_on(&self, page: usize) -> bool {
        self.pages[page].figure.scenario().ok().flatten().is_some_and(|scenario| scenario.model.is_slow())
    }

    /// Whether a page's answer has to be worked out before anyone can tell that it has one.
    fn needs_trial(&self, page: usize) -> bool {
        let question = self.pages.get(page).and_then(|page| page.question.as_ref());
        let has_blanks =
            self.pages.get(page).is_some_and(|page| !page.names_used(self).is_empty() || !page.uses.is_empty());
        has_blanks
            || question.is_some_and(|question| question.target == Target::Formula || !question.mistakes.is_empty())
    }

    fn made_up_variants(&self, count: usize) -> impl Iterator<Item = Self> {
        let count = if self.varies() { count } else { 1 };
        (1..=count).map(|number| self.variant(Variant::Student(&number.to_string())))
    }

    /// What some students would get on a page. A model that is slow to fit is left until the lesson is sent.
    pub fn preview(&self, page: usize) -> Option<Table> {
        if !self.needs_trial(page) {
            return None;
        }
        let solutions = Solutions::default();
        let is_slow = self.is_slow_on(page);
        let mut table = Table::plain("What students would get", &["Numbers", "Answer"]);
        for own in self.made_up_variants(if self.varies_on(page) { PREVIEWED } else { 1 }) {
            let answer = match own.pages[page].scenario() {
                Err(why) => why,
                Ok(_) if is_slow => "Preview shows it".into(),
                Ok(_) => match solutions.of(&own, page) {
                    Solution::Number { value, tolerance, .. } => {
                        format!("{} ± {}", write::brief(value, 4), write::brief(tolerance, 2))
                    }
                    Solution::Failed(why) => why,
                    _ => "–".into(),
                },
            };
            let numbers = varying::in_words(&own.pages[page].own.values);
            table.row(if numbers.is_empty() { "The same for all" } else { &numbers }, &[answer]);
        }
        Some(table)
    }

    /// The first page on which a student could not be marked fairly, and why.
    pub fn unanswerable(&self) -> Option<(usize, String)> {
        let solutions = Solutions::default();
        let some: Vec<Self> = self.made_up_variants(PREVIEWED).collect();
        let unfair = |page: usize| {
            let why = self.loose_number(page).or_else(|| useless_mistake(&some, &solutions, page))?;
            Some((page, why))
        };
        let mut tried = (0..self.pages.len()).filter(|&page| self.needs_trial(page));
        self.unsolved(&solutions).or_else(|| tried.find_map(unfair))
    }

    /// Students would each read their own number, and all be marked by the figure's.
    fn loose_number(&self, page: usize) -> Option<String> {
        let own = &self.pages[page];
        let is_worked_out = matches!(own.question.as_ref()?.kind, Kind::Number | Kind::Guess);
        if !is_worked_out || own.figure.is_empty() {
            return None;
        }
        let parts = &self.pages[self.parts_around(page)];
        let mut tied: BTreeSet<&str> = own.uses.iter().flat_map(|(_, value)| varying::blanks(value)).collect();
        let is_in_key = |name: &str, part: &Page| part.question.iter().any(|it| varying::mentions(&it.formula, name));
        let names = || self.varying.iter().map(|varying| varying.name.as_str());
        tied.extend(names().filter(|name| parts.iter().any(|part| is_in_key(name, part))));
        // A line ties together all the names in it.
        for _ in &self.varying {
            for line in &self.varying {
                let named: Vec<&str> = names().filter(|name| varying::mentions(&line.text, name)).collect();
                if named.iter().any(|name| tied.contains(name)) {
                    tied.extend(named);
                }
            }
        }
        let name = own.names_shown().into_iter().find(|name| !tied.contains(name.as_str()))?;
        Some(format!(
            "Each student reads their own {name}, but neither the figure nor an answer uses it. Write [[{name}]] in the field of the number that it replaces."
        ))
    }

    /// The first page on which some student would have no figure or no answer, and why.
    fn unsolved(&self, solutions: &Solutions) -> Option<(usize, String)> {
        let tried = (0..self.pages.len()).filter(|&page| self.needs_trial(page));
        let (slow, quick): (Vec<usize>, Vec<usize>) = tried.partition(|&page| self.is_slow_on(page));
        let corners = if self.varies() { MOST_CORNERS.min(1 << self.varying.len()) } else { 0 };
        let corners = (0..corners).map(|bits| self.variant(Variant::Corner(bits)));
        self.made_up_variants(TRIED).chain(corners).enumerate().find_map(|(count, own)| {
            let fault_on = |&page: &usize| {
                let unsolved = || match (count < PREVIEWED || quick.contains(&page)).then(|| solutions.of(&own, page)) {
                    Some(Solution::Failed(why)) => Some(why),
                    _ => None,
                };
                let why = own.pages[page].scenario().err().or_else(unsolved)?;
                let numbers = varying::in_words(&own.pages[page].own.values);
                Some((page, if numbers.is_empty() { why } else { format!("A student may get {numbers}. {why}") }))
            };
            quick.iter().chain(&slow).find_map(fault_on)
        })
    }
}

/// A known mistake that none of these students could be told of.
fn useless_mistake(students: &[Lesson], solutions: &Solutions, page: usize) -> Option<String> {
    let mistakes = &students.first()?.pages[page].question.as_ref()?.mistakes;
    mistakes.iter().enumerate().find_map(|(place, mistake)| {
        // In tolerances from the right answer.
        let distance = |own: &Lesson| match solutions.of(own, page) {
            Solution::Number { value, tolerance, wrong } => Some((wrong.get(place)? - value).abs() / tolerance),
            _ => None,
        };
        let distances: Vec<f64> = students.iter().map(distance).collect::<Option<_>>()?;
        let formula = write::quoted(&mistake.formula);
        if distances.iter().all(|distance| distance.is_nan()) {
            Some(format!("The known mistake {formula} has no value."))
        } else if distances.iter().all(|&distance| distance <= 1.0) {
            Some(format!("The known mistake {formula} would count as right. Set a smaller “Give or take”."))
        } else {
            None
        }
    })
}
