//! Undo and redo: a stack of whole states.

use serde::{Deserialize, Serialize};

const MOST_STEPS: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct History<State> {
    past: Vec<State>,
    pub present: State,
    future: Vec<State>,
}

impl<State> History<State> {
    pub fn map<Other>(&self, mut convert: impl FnMut(&State) -> Other) -> History<Other> {
        History {
            past: self.past.iter().map(&mut convert).collect(),
            present: convert(&self.present),
            future: self.future.iter().map(convert).collect(),
        }
    }
}

impl<State: PartialEq> History<State> {
    pub fn new(present: State) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    /// Takes a new step. To amend the last one, assign to `present`.
    pub fn push(&mut self, next: State) {
        if self.past.len() == MOST_STEPS {
            self.past.remove(0);
        }
        self.past.push(std::mem::replace(&mut self.present, next));
        self.future.clear();
    }

    /// Forgets the last step, if it came back to where it began.
    pub fn drop_idle_step(&mut self) {
        self.past.pop_if(|last| *last == self.present);
    }

    pub fn undo(&mut self) {
        self.future.extend(self.past.pop().map(|earlier| std::mem::replace(&mut self.present, earlier)));
    }

    pub fn redo(&mut self) {
        self.past.extend(self.future.pop().map(|later| std::mem::replace(&mut self.present, later)));
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The nearest to the present first.
    pub fn states(&self) -> impl Iterator<Item = &State> {
        [&self.present].into_iter().chain(self.past.iter().rev()).chain(self.future.iter().rev())
    }
}
