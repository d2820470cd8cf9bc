//! A question of several parts. Each part after the first is a page of its own, with the first one's text and figure.

use super::{Lesson, Page};
use std::ops::Range;

impl Lesson {
    /// The pages of the question that this one belongs to.
    pub fn parts_around(&self, index: usize) -> Range<usize> {
        let first = self.pages.iter().take(index + 1).rposition(|page| !page.is_part).unwrap_or(0);
        first..first + 1 + self.pages.iter().skip(first + 1).take_while(|page| page.is_part).count()
    }

    /// "3", or "3b".
    pub fn label(&self, index: usize) -> String {
        let number = self.pages.iter().take(index + 1).filter(|page| !page.is_part).count();
        let parts = self.parts_around(index);
        let letter = ('a'..='z').nth(index - parts.start).filter(|_| parts.len() > 1);
        format!("{number}{}", String::from_iter(letter))
    }

    /// Gives all the parts around a page what they share, as that page has it.
    pub fn share_among_parts(&mut self, index: usize) {
        let Some(shared) = self.pages.get(index).cloned() else { return };
        let parts = self.parts_around(index);
        for page in &mut self.pages[parts] {
            let (question, set_aside) = (page.question.take(), page.set_aside.take());
            *page = Page { question, set_aside, is_part: page.is_part, ..shared.clone() };
        }
    }

    /// Gives its place.
    pub fn add_part(&mut self, index: usize) -> Result<usize, String> {
        let parts = self.parts_around(index);
        if parts.len() == 26 {
            return Err("A question has at most 26 parts.".into());
        }
        let shared = self.pages.get(index).ok_or("A part must follow the ## heading of a page.")?.clone();
        self.pages.insert(parts.end, Page { question: None, set_aside: None, is_part: true, ..shared });
        Ok(parts.end)
    }

    pub fn remove_page(&mut self, index: usize) {
        if index < self.pages.len()
            && !self.pages.remove(index).is_part
            && let Some(next) = self.pages.get_mut(index)
        {
            next.is_part = false;
        }
    }

    /// A first part takes its whole question along, and any other moves within it. Gives the page's new place.
    pub fn move_page(&mut self, index: usize, is_up: bool) -> usize {
        let own = self.parts_around(index);
        let neighbour =
            if is_up { index.checked_sub(1) } else { Some(if index == own.start { own.end } else { index + 1 }) };
        let Some(neighbour) = neighbour.filter(|&page| page.max(index) < self.pages.len()) else { return index };
        if index > own.start {
            if !own.contains(&neighbour) {
                return index;
            }
            self.pages.swap(index, neighbour);
            for place in own.clone() {
                self.pages[place].is_part = place > own.start;
            }
            return neighbour;
        }
        let other = self.parts_around(neighbour);
        if is_up {
            self.pages[other.start..own.end].rotate_right(own.len());
            other.start
        } else {
            self.pages[own.start..other.end].rotate_left(own.len());
            index + other.len()
        }
    }
}
