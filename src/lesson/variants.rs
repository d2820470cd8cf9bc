//! A lesson with one student's numbers filled in.

use super::code::CRC;
use super::varying::{self, Outcomes, Variant};
use super::{Lesson, Page};
use crate::parts;
use crate::text::write;
use std::collections::BTreeSet;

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
    pub(super) fn names_used(&self, lesson: &Lesson) -> BTreeSet<String> {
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
        parts::HAS_REST && (!self.varying.is_empty() || self.pages.iter().any(|page| !page.uses.is_empty()))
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
}
