//! The form of the model that the chains move in, and where they start.

use super::modes::{self, Mode};
use super::sampler::CHAINS;
use super::space::Space;
use super::{Effort, IMPOSSIBLE, fits_exactly, name_of, not_pinned_down};
use crate::language::{Distribution, Form, Graph};
use crate::math::Interval;
use crate::text::expression::Fault;
use std::rc::Rc;

/// No chain starts in a mode whose ln mass is this far below the best one's.
const LN_MASS_GAP: f64 = 6.0;
/// A scale whose log has fallen this far below that of its prior's median is on its way to 0.
const LN_COLLAPSE: f64 = 20.0;

/// One form of the model, with a position for each chain to start near.
pub struct Setup {
    pub space: Rc<Space>,
    pub mode: Rc<Mode>,
    pub starts: Vec<Vec<f64>>,
}

/// With these variables standardised, and also each uniform whose ends are unknown.
pub fn space_of(plain: &Rc<Graph>, non_centred: &[usize]) -> Result<Space, String> {
    let standardised = [non_centred, &plain.dependents(&[Distribution::Uniform])].concat();
    if standardised.is_empty() {
        return Ok(Space::new(plain.clone()));
    }
    let graph = Graph::new(&plain.program, Form { standardised, ..plain.form }).map_err(|Fault(cause, _)| cause)?;
    Ok(Space::new(Rc::new(graph)))
}

impl Setup {
    /// Chains start in each mode that holds a share of the probability, so that they disagree unless they can cross.
    pub fn at_modes(plain: &Rc<Graph>, non_centred: &[usize]) -> Result<Self, String> {
        let space = space_of(plain, non_centred)?;
        let mut modes = modes::search(&space, Effort::Full);
        let best = modes.first().ok_or(IMPOSSIBLE)?.clone();
        check_no_scale_collapses(&space, &best)?;
        check_is_proper(&space, &best)?;
        modes.retain(|mode| mode.ln_mass() > best.ln_mass() - LN_MASS_GAP);
        let start_of = |chain: usize| modes.get(chain % modes.len().max(1)).unwrap_or(&best).at.clone();
        let starts = (0..CHAINS).map(start_of).collect();
        Ok(Self { space: Rc::new(space), mode: Rc::new(best), starts })
    }

    /// Another form, around a plain point that a chain has reached.
    pub fn near(plain: &Rc<Graph>, non_centred: &[usize], point: &[f64]) -> Result<Self, String> {
        let space = space_of(plain, non_centred)?;
        let position = space.position(&space.graph.standardise(plain, point));
        let mode = modes::climb(&space, position, &modes::searchable(&space));
        Ok(Self { starts: vec![mode.at.clone(); CHAINS], mode: Rc::new(mode), space: Rc::new(space) })
    }

    pub fn has_several_modes(&self) -> bool {
        self.starts.iter().any(|start| *start != self.starts[0])
    }
}

fn check_no_scale_collapses(space: &Space, best: &Mode) -> Result<(), String> {
    let middle = space.position(&space.graph.middle());
    for &index in &best.block {
        let is_scale = space.ranges[index] == Interval::POSITIVE;
        if !best.is_peak && is_scale && best.at[index] < middle[index] - LN_COLLAPSE {
            return Err(fits_exactly(&name_of(&space.graph, index)));
        }
    }
    Ok(())
}

fn check_is_proper(space: &Space, best: &Mode) -> Result<(), String> {
    // While its members sit at their centre, a group's spread has no effect on the data, so they are moved off it.
    let mut apart = best.at.clone();
    for (index, coordinate) in apart.iter_mut().enumerate() {
        *coordinate += if best.block.contains(&index) { 0.0 } else { 0.3 };
    }
    if let Some(index) = space.improper_direction(&apart) {
        return Err(not_pinned_down(&name_of(&space.graph, index)));
    }
    let searched_all = best.block.len() == best.at.len();
    if let Some(index) = best.level
        && searched_all
        && !best.is_peak
        && space.has_improper_prior(index)
    {
        return Err(not_pinned_down(&name_of(&space.graph, index)));
    }
    Ok(())
}
