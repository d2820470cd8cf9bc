//! The form of the model that the chains move in, and where they start.

use super::modes::{self, Mode};
use super::sampler::CHAINS;
use super::space::Space;
use super::{Effort, Fit, IMPOSSIBLE, Method, check_has_digits, fits_exactly, name_of, not_pinned_down};
use crate::language::{Distribution, Graph};
use crate::math::{Interval, mean};
use crate::text::expression::Fault;
use std::collections::BTreeMap;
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
    pub powers: Powers,
}

/// For each variable that is not centred, the power w in μ + τʷ z. At 1 it is wholly non-centred.
pub type Powers = BTreeMap<usize, f64>;

pub fn wholly(variables: &[usize]) -> Powers {
    variables.iter().map(|&variable| (variable, 1.0)).collect()
}

/// With these variables standardised, and also those whose walls move.
pub fn space_of(plain: &Rc<Graph>, non_centred: &Powers) -> Result<Space, String> {
    let standardised: Vec<usize> = non_centred.keys().copied().chain(plain.walled()).collect();
    if standardised.is_empty() {
        return Ok(Space::new(plain.clone()));
    }
    let mut form = plain.form.standardising(standardised);
    form.powers.extend(non_centred.iter().filter(|&(_, &power)| power < 1.0));
    let graph = Graph::new(&plain.program, form).map_err(|Fault(cause, _)| cause)?;
    Ok(Space::new(Rc::new(graph)))
}

/// The powers that leave each group's spread least tied to its members. With r = τ² / se², the members tell
/// 2 (1 − w)² + r w² each about ln τ, which is least at w = 2 / (2 + r). `positions` are from the posterior, in a space
/// where the candidates are wholly non-centred, and there the mean square of a member's gradient is 1 + r.
pub fn best_powers(space: &Space, positions: &[Vec<f64>], candidates: &[usize]) -> Powers {
    /// Below this, the members are better centred, since μ is then tied to them too.
    const LEAST_POWER: f64 = 0.15;
    let mut gradient = vec![0.0; space.ranges.len()];
    let mut mean_squares = gradient.clone();
    for position in positions {
        space.evaluate(position, &mut gradient);
        for (mean_square, slope) in mean_squares.iter_mut().zip(&gradient) {
            *mean_square += slope * slope / positions.len() as f64;
        }
    }
    let power_of = |&variable: &usize| {
        let members = (0..mean_squares.len()).filter(|&index| space.graph.variable_of(index) == variable);
        let logs: Vec<f64> = members.map(|index| mean_squares[index].ln()).collect();
        let power = (2.0 / (1.0 + mean(&logs).exp())).min(1.0);
        (power > LEAST_POWER).then_some((variable, power))
    };
    candidates.iter().filter_map(power_of).collect()
}

/// Those that are better wholly non-centred than centred.
pub fn better_non_centred(powers: &Powers) -> Vec<usize> {
    const LEAST_POWER: f64 = 0.29;
    powers.iter().filter(|&(_, &power)| power > LEAST_POWER).map(|(&variable, _)| variable).collect()
}

impl Fit {
    /// The variables that another sampler should non-centre.
    pub fn standardised(&self) -> Vec<usize> {
        const DRAWS_TO_JUDGE_BY: usize = 50;
        let plain = &self.graph;
        let candidates = plain.dependents(&[Distribution::Normal, Distribution::LogNormal]);
        let helped = match (&self.method, space_of(plain, &wholly(&candidates))) {
            (Method::Chains(run), _) => run.non_centred.clone(),
            (Method::Quadrature(_), Ok(space)) if !candidates.is_empty() => {
                let outputs = plain.outputs_of_coordinates();
                let position = |row: &Vec<f64>| {
                    let point: Vec<f64> = outputs.iter().map(|&output| row[output]).collect();
                    space.position(&space.graph.standardise(plain, &point))
                };
                let positions: Vec<Vec<f64>> = self.few_rows().iter().take(DRAWS_TO_JUDGE_BY).map(position).collect();
                better_non_centred(&best_powers(&space, &positions, &candidates))
            }
            _ => candidates,
        };
        [helped, plain.dependents(&[Distribution::Uniform])].concat()
    }
}

impl Setup {
    /// Chains start in each mode that holds a share of the probability, so that they disagree unless they can cross.
    pub fn at_modes(plain: &Rc<Graph>, non_centred: &Powers) -> Result<Self, String> {
        let space = space_of(plain, non_centred)?;
        let mut modes = modes::search(&space, Effort::Full);
        let best = modes.first().ok_or(IMPOSSIBLE)?.clone();
        check_no_scale_collapses(&space, &best)?;
        check_is_proper(&space, &best)?;
        if best.block.len() == best.at.len() {
            check_has_digits(best.ln_density)?;
        }
        modes.retain(|mode| mode.ln_mass() > best.ln_mass() - LN_MASS_GAP);
        let start_of = |chain: usize| modes.get(chain % modes.len().max(1)).unwrap_or(&best).at.clone();
        let starts = (0..CHAINS).map(start_of).collect();
        Ok(Self { space: Rc::new(space), mode: Rc::new(best), starts, powers: non_centred.clone() })
    }

    /// Another form, around a plain point that a chain has reached.
    pub fn near(plain: &Rc<Graph>, non_centred: &Powers, point: &[f64]) -> Result<Self, String> {
        let space = space_of(plain, non_centred)?;
        let position = space.position(&space.graph.standardise(plain, point));
        let mode = modes::climb(&space, position, &modes::searchable(&space));
        Ok(Self {
            starts: vec![mode.at.clone(); CHAINS],
            mode: Rc::new(mode),
            space: Rc::new(space),
            powers: non_centred.clone(),
        })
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
