//! Which means and variances exist. Draws always have both, so this is told from the statements and the data.
//!
//! A moment that a proper prior has, the posterior has too, for all data but a set of probability 0: its average over
//! the data is the prior's. So `bounds` carries the priors' `tails` through the formulas. Where that is not enough,
//! `learning` adds what the rows' `evidence` shows. What neither can show counts as not existing.

mod bounds;
mod evidence;
mod geometry;
mod learning;
mod tails;

pub use tails::Tails;

use super::Graph;
use super::cell::Cells;
use bounds::{Bounds, Learnt};
use std::cell::OnceCell;
use std::rc::Rc;

/// Each answer is 0, 1 for a mean alone, or 2 for a mean and a variance.
pub struct Moments {
    graph: Rc<Graph>,
    learnt: OnceCell<Learnt>,
}

impl Moments {
    /// `graph` is in its plain form, and has a proper posterior.
    pub fn new(graph: &Rc<Graph>) -> Self {
        Self { graph: graph.clone(), learnt: OnceCell::new() }
    }

    /// The priors are asked first, since they nearly always settle it without a pass through the rows.
    fn count(&self, tails: impl Fn(&Learnt) -> Tails) -> usize {
        let is_proper = !self.graph.program.variables.iter().any(|variable| variable.is_improper());
        if is_proper && tails(&Learnt::default()).moments() == 2 {
            return 2;
        }
        tails(self.learnt.get_or_init(|| learning::learn(&Cells::of(&self.graph)))).moments()
    }

    pub fn of_output(&self, output: usize) -> usize {
        self.of_formula(|of_output| of_output(output))
    }

    /// Of a quantity whose tails `formula` works out from those of the outputs.
    pub fn of_formula(&self, formula: impl Fn(&mut dyn FnMut(usize) -> Tails) -> Tails) -> usize {
        let cells = Cells::of(&self.graph);
        self.count(|learnt| {
            let mut bounds = Bounds::new(&cells, learnt);
            formula(&mut |output| bounds.of(cells.of_output(&self.graph.outputs[output])))
        })
    }

    /// Of a new value of an observed variable, like that in one row. `moved` may give the row other predictors.
    pub fn of_new_value(&self, variable: usize, row: usize, moved: Option<&Graph>) -> usize {
        let Some(distribution) = self.graph.program.variables[variable].distribution() else { return 0 };
        let cells = Cells::of(moved.unwrap_or(&self.graph));
        self.count(|learnt| {
            let carried = moved.map(|_| self.carried_over(learnt, &cells));
            let mut bounds = Bounds::new(&cells, carried.as_ref().unwrap_or(learnt));
            let arguments: Vec<Tails> =
                cells.arguments(variable, row).into_iter().map(|cell| bounds.of(cell)).collect();
            Tails::drawn(distribution, &arguments)
        })
    }

    /// What was learnt of the unknowns, at their places on another tape of the same model.
    fn carried_over(&self, learnt: &Learnt, other: &Cells) -> Learnt {
        let own = Cells::of(&self.graph);
        let mut carried = Learnt { is_unsettled: learnt.is_unsettled, ..Learnt::default() };
        for input in self.graph.inputs.iter().filter(|input| !input.is_generated) {
            let Some(twin) = other.graph.inputs.iter().find(|twin| twin.variable == input.variable) else { continue };
            for (from, to) in own.elements(input).zip(other.elements(twin)) {
                carried.tails.extend(learnt.tails.get(&from).map(|&tails| (to, tails)));
            }
        }
        carried
    }
}
