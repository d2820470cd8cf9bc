//! A lesson with one student's numbers filled in, and the search for numbers that leave a question with no answer.

use super::code::CRC;
use super::varying::{self, Outcomes, Variant};
use super::{Lesson, Page, Solution, Solutions, Target};
use crate::figure::Table;
use crate::parts;
use crate::text::write;
use std::collections::BTreeSet;

const PREVIEWED: usize = 5;
const TRIED: usize = 200;
/// The ends of the first eight lines' ranges, in every combination.
const MOST_CORNERS: u64 = 256;

impl Page {
    /// What a student reads before answering.
    fn words_shown(&self) -> Vec<&String> {
        let mut words = vec![&self.heading, &self.text];
        if let Some(question) = &self.question {
            words.push(&question.prompt);
            words.extend(question.options.iter().map(|option| &option.text));
        }
        words
    }

    fn words_mut(&mut self) -> Vec<&mut String> {
        let mut words = vec![&mut self.heading, &mut self.text];
        if let Some(question) = &mut self.question {
            words.extend([&mut question.prompt, &mut question.feedback]);
            words.extend(question.options.iter_mut().flat_map(|option| [&mut option.text, &mut option.feedback]));
            words.extend(question.mistakes.iter_mut().map(|mistake| &mut mistake.feedback));
        }
        words
    }

    /// The varying numbers that a student sees here.
    pub(super) fn names_shown(&self) -> BTreeSet<String> {
        let texts = self.words_shown().into_iter().chain(self.uses.iter().map(|(_, value)| value));
        texts.flat_map(|text| varying::blanks(text)).map(str::to_owned).collect()
    }

    /// Those, and any that only its key uses.
    fn names_used(&self, lesson: &Lesson) -> BTreeSet<String> {
        let mut names = self.names_shown();
        let Some(question) = &self.question else { return names };
        let feedback = question.options.iter().map(|option| &option.feedback);
        let feedback = feedback.chain(question.mistakes.iter().map(|mistake| &mistake.feedback));
        names.extend(feedback.chain([&question.feedback]).flat_map(|text| varying::blanks(text)).map(str::to_owned));
        let formulas = || question.mistakes.iter().map(|mistake| &mistake.formula).chain([&question.formula]);
        let all = lesson.varying.iter().map(|varying| &varying.name);
        names.extend(all.filter(|name| formulas().any(|formula| varying::mentions(formula, name))).cloned());
        names
    }

    fn fill_in(&mut self, names: BTreeSet<String>, outcomes: &Outcomes) -> Result<(), String> {
        for name in names {
            let outcome =
                outcomes.get(&name).ok_or_else(|| format!("No varying number is called {}.", write::quoted(&name)))?;
            self.own.values.insert(name, outcome.clone()?);
        }
        let values = self.own.values.clone();
        for name in self.names_shown() {
            let pair = format!("{name}={}", write::exact_list(&values[&name], ","));
            self.own.checksum = self.own.checksum.wrapping_add(CRC.checksum(pair.as_bytes()));
        }
        for text in self.words_mut() {
            *text = varying::filled(text, &values, ", ");
        }
        for (key, value) in std::mem::take(&mut self.uses) {
            self.figure = self.figure.with(&key, Some(&varying::filled(&value, &values, ",")))?;
        }
        Ok(())
    }
}

impl Lesson {
    pub fn varies(&self) -> bool {
        parts::HAS_REST && !self.varying.is_empty()
    }

    pub fn varies_on(&self, page: usize) -> bool {
        self.varies() && self.pages.get(page).is_some_and(|page| !page.names_used(self).is_empty())
    }

    /// A page that cannot have its numbers says why when it is opened.
    pub fn variant(&self, variant: Variant) -> Self {
        let mut own = self.clone();
        if parts::HAS_REST && (self.varies() || self.edition.is_homework()) {
            let outcomes = varying::outcomes(&self.varying, &self.id, variant);
            for page in &mut own.pages {
                page.own.fault = page.fill_in(page.names_used(self), &outcomes).err();
            }
        }
        own
    }

    /// With each blank's name in its place, for speaking of the whole class.
    pub fn in_general(&self) -> Self {
        let mut general = self.clone();
        for text in general.pages.iter_mut().flat_map(Page::words_mut) {
            for varying in &self.varying {
                *text = text.replace(&format!("[[{}]]", varying.name), &varying.name);
            }
        }
        general
    }

    fn is_slow_on(&self, page: usize) -> bool {
        self.pages[page].figure.scenario().ok().flatten().is_some_and(|scenario| scenario.model.is_slow())
    }

    /// Whether a page's answer has to be worked out before anyone can tell that it has one.
    fn needs_trial(&self, page: usize) -> bool {
        let question = self.pages.get(page).and_then(|page| page.question.as_ref());
        let has_blanks = self.pages.get(page).is_some_and(|page| !page.names_used(self).is_empty());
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
                Ok(_) if is_slow => "Worked out when you send".into(),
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

    /// The first page on which some student would have no figure or no answer, and why.
    pub fn unanswerable(&self) -> Option<(usize, String)> {
        let solutions = Solutions::default();
        let tried = (0..self.pages.len()).filter(|&page| self.needs_trial(page));
        let (slow, quick): (Vec<usize>, Vec<usize>) = tried.partition(|&page| self.is_slow_on(page));
        let corners = if self.varies() { MOST_CORNERS.min(1 << self.varying.len()) } else { 0 };
        let corners = (0..corners).map(|bits| self.variant(Variant::Corner(bits)));
        self.made_up_variants(TRIED).chain(corners).enumerate().find_map(|(count, own)| {
            let fault_on = |&page: &usize| {
                let unsolved = || match (count < PREVIEWED || quick.contains(&page)).then(|| solutions.of(&own, page)) {
                    Some(Solution::Failed(why)) => Some(why),
                    Some(Solution::Number { wrong, .. }) if count == 0 => {
                        let mistakes = &own.pages[page].question.as_ref()?.mistakes;
                        let (mistake, _) = mistakes.iter().zip(wrong.iter()).find(|(_, number)| number.is_nan())?;
                        Some(format!("The known mistake {} has no value.", write::quoted(&mistake.formula)))
                    }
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
