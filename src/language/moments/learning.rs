//! What the data add to the priors' tails.
//!
//! A coefficient whose prior is improper or heavy-tailed is called loose. The loose ones are integrated out against the
//! rows, which takes up one row for each. Every other row falls as 1 / σ in its scale, and every other group as 1 / τ
//! in the sd between groups. The loose coefficients then have the tails of those scales.

use super::bounds::{Bounds, Learnt};
use super::evidence::{Evidence, Orders, Row, Scatter, Walls};
use super::geometry;
use super::tails::{Decay, Tails};
use crate::language::Distribution;
use crate::language::cell::{Cell, Cells, Term};
use crate::math::Interval;
use std::collections::{BTreeMap, BTreeSet};

const ALL: f64 = f64::INFINITY;
/// With errors from a t, loose coefficients are followed up to this order, which gives their squares a variance.
const ENOUGH: f64 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Between {
    Rows,
    Groups,
}

/// The rows in which a scale is one power of one unknown.
struct Scale {
    exponent: f64,
    rows: BTreeSet<usize>,
    /// Those that the rows of each member of the group give it.
    walls: BTreeMap<Cell, Walls>,
}

type Scales = BTreeMap<(Cell, Between), Scale>;

pub(super) fn learn(cells: &Cells) -> Learnt {
    let nothing = Learnt::default();
    let mut prior = Bounds::new(cells, &nothing);
    let evidence = Evidence::of(cells);
    let scales = find_scales(&mut prior, &evidence.rows);
    let mut loose = find_loose(&mut prior, &evidence, &scales);
    let holding = holding_rows(&mut prior, &evidence.rows, &loose);
    if holding.is_empty() {
        loose.clear();
    }

    let mut orders = evidence.orders.clone();
    for (unknown, gained) in orders_of_scales(&mut prior, &evidence.rows, &scales, &loose) {
        orders.entry(unknown).or_default().add(gained);
    }
    let mut learnt = Learnt::default();
    for (cell, mut total) in orders {
        total.add(orders_of_prior(&mut prior, cell));
        let size = Tails::both_ways(Decay::Power(total.at_infinity.max(0.0)));
        learnt.add(cell, Tails { near_zero: total.at_zero, near_one: total.at_one, ..size });
    }
    for (&cell, orders) in &evidence.orders_of_exp {
        let above = Decay::exponential(orders.at_infinity);
        learnt.add(cell, Tails { above, below: Decay::exponential(orders.at_zero), ..Tails::UNKNOWN });
    }
    for (&cell, &floor) in &evidence.floors {
        learnt.add(cell, Tails::UNKNOWN.within(Interval::new(floor, ALL)));
    }
    let decay = decay_of_loose(&mut Bounds::new(cells, &learnt), &holding, &loose);
    for &cell in &loose {
        learnt.add(cell, Tails::both_ways(decay));
    }

    let mut posterior = Bounds::new(cells, &learnt);
    let mut unknowns = cells.graph.inputs.iter().flat_map(|input| cells.elements(input));
    if unknowns.any(|cell| is_improper(cells, cell) && posterior.of(cell).size().power() == 0.0) {
        return Learnt { tails: BTreeMap::new(), is_unsettled: true };
    }
    learnt
}

impl Learnt {
    fn add(&mut self, cell: Cell, tails: Tails) {
        self.tails.entry(cell).and_modify(|known| *known = known.and(tails)).or_insert(tails);
    }
}

fn is_improper(cells: &Cells, cell: Cell) -> bool {
    cells.input(cell).is_some_and(|input| cells.graph.program.variables[input.variable].is_improper())
}

/// The orders below which an unknown's prior has moments. They are 0 or less where it is improper.
fn orders_of_prior(prior: &mut Bounds, cell: Cell) -> Orders {
    let Some(input) = prior.cells.input(cell) else { return Orders::default() };
    let variable = &prior.cells.graph.program.variables[input.variable];
    if !variable.is_improper() {
        let tails = prior.of(cell);
        return Orders { at_zero: tails.near_zero, at_one: tails.near_one, at_infinity: tails.size().power() };
    }
    match (input.distribution, variable.literals().as_deref()) {
        (Distribution::Beta, Some(&[alpha, beta])) => Orders { at_zero: alpha, at_one: beta, at_infinity: ALL },
        (Distribution::Gamma, Some(&[shape, rate])) => Orders::new(shape, if rate > 0.0 { ALL } else { -shape }),
        _ => Orders::new(1.0, -1.0),
    }
}

/// A member of a group counts by the sd of its departure.
fn decay_of_term(bounds: &mut Bounds, term: &Term) -> Decay {
    match term.sd {
        Some(sd) => Tails::of_normal_error(bounds.of(sd)),
        None => bounds.of(term.cell).size(),
    }
}

fn find_scales(prior: &mut Bounds, rows: &[Row]) -> Scales {
    let cells = prior.cells;
    let mut scales = Scales::new();
    let mut note = |scale: Cell, between: Between, row: usize, member: Option<(Cell, Walls)>| {
        let power = cells.as_power(scale);
        if cells.input(power.base).is_none() {
            return;
        }
        let new = Scale { exponent: power.exponent, rows: BTreeSet::new(), walls: BTreeMap::new() };
        let scale = scales.entry((power.base, between)).or_insert(new);
        if scale.exponent != power.exponent || !scale.rows.insert(row) {
            return;
        }
        if let Some((member, walls)) = member {
            let known = scale.walls.entry(member).or_default();
            known.below |= walls.below;
            known.above |= walls.above;
        }
    };
    for (place, row) in rows.iter().enumerate() {
        if let Some(scale) = row.scatter.scale() {
            note(scale, Between::Rows, place, None);
        }
        let terms = &row.predictor.terms;
        for member in terms {
            let Some(sd) = member.sd else { continue };
            let others = || terms.iter().filter(|other| other.cell != member.cell);
            let shares_sd =
                |other: &Term| other.sd.is_some_and(|own| cells.as_power(own).base == cells.as_power(sd).base);
            // Two rows that each give one wall leave a gap as wide as their other terms.
            let is_held = row.walls == Walls::BOTH || others().all(|other| decay_of_term(prior, other).power() == ALL);
            if is_held && !others().any(shares_sd) {
                let turned = Walls { below: row.walls.above, above: row.walls.below };
                let walls = if member.weight > 0.0 { row.walls } else { turned };
                note(sd, Between::Groups, place, Some((member.cell, walls)));
            }
        }
    }
    scales
}

fn find_loose(prior: &mut Bounds, evidence: &Evidence, scales: &Scales) -> BTreeSet<Cell> {
    let terms = evidence.rows.iter().flat_map(|row| &row.predictor.terms);
    let mut loose: BTreeSet<Cell> = terms.filter(|term| term.sd.is_none()).map(|term| term.cell).collect();
    loose.retain(|&cell| {
        let is_scale = [Between::Rows, Between::Groups].iter().any(|&between| scales.contains_key(&(cell, between)));
        let is_held = evidence.orders.get(&cell).is_some_and(|orders| orders.at_infinity == ALL);
        prior.cells.input(cell).is_some() && !is_scale && !is_held && prior.of(cell).size().power() < ALL
    });
    loose
}

/// The weights of each of `wanted` in each row, times the sign that goes with the row.
fn columns(rows: &[(&Row, f64)], wanted: &BTreeSet<Cell>) -> Vec<Vec<f64>> {
    let mut columns: BTreeMap<Cell, Vec<f64>> = wanted.iter().map(|&cell| (cell, vec![0.0; rows.len()])).collect();
    for (place, (row, sign)) in rows.iter().enumerate() {
        for term in &row.predictor.terms {
            if let Some(column) = columns.get_mut(&term.cell) {
                column[place] += sign * term.weight;
            }
        }
    }
    columns.into_values().collect()
}

/// Whether the likelihood of these rows falls in every direction of the loose coefficients.
fn are_holding(rows: &[&Row], loose: &BTreeSet<Cell>) -> bool {
    let mut walls = Vec::new();
    for &row in rows {
        walls.extend(row.walls.below.then_some((row, 1.0)));
        walls.extend(row.walls.above.then_some((row, -1.0)));
    }
    geometry::is_affordable(walls.len(), loose.len()) && geometry::closes_every_direction(columns(&walls, loose))
}

/// Rows that hold all the loose coefficients in. There are none where that cannot be shown.
fn holding_rows<'a>(prior: &mut Bounds, rows: &'a [Row], loose: &BTreeSet<Cell>) -> Vec<&'a Row> {
    let has_loose = |row: &&Row| row.predictor.terms.iter().any(|term| loose.contains(&term.cell));
    let touching: Vec<&Row> = rows.iter().filter(has_loose).collect();
    let two_sided: Vec<&Row> = touching.iter().copied().filter(|row| row.walls == Walls::BOTH).collect();
    if are_holding(&two_sided, loose) {
        return two_sided;
    }
    // The room between single walls grows with the other terms, and a flat prior gives weight to all of that room.
    let is_proper = !loose.iter().any(|&cell| is_improper(prior.cells, cell));
    let mut others = touching.iter().flat_map(|row| &row.predictor.terms).filter(|term| !loose.contains(&term.cell));
    let is_room_small = is_proper || others.all(|term| decay_of_term(prior, term).power() == ALL);
    if is_room_small && are_holding(&touching, loose) { touching } else { Vec::new() }
}

/// Whether no value of the unknowns fits these rows exactly, so that their likelihood falls as exp(−c / σ²) near σ = 0.
fn cannot_fit_exactly(cells: &Cells, rows: &[&Row]) -> bool {
    let gap = |row: &&Row| match row.scatter {
        Scatter::Normal { value, .. } => Some(value - row.predictor.offset),
        _ => None,
    };
    let Some(gaps) = rows.iter().map(gap).collect::<Option<Vec<f64>>>() else { return false };
    let terms: BTreeSet<Cell> = rows.iter().flat_map(|row| &row.predictor.terms).map(|term| term.cell).collect();
    let is_linear = terms.iter().all(|&cell| cells.input(cell).is_some());
    if is_linear && geometry::is_affordable(rows.len(), terms.len()) {
        let signed: Vec<(&Row, f64)> = rows.iter().map(|&row| (row, 1.0)).collect();
        return geometry::is_out_of_reach(columns(&signed, &terms), gaps);
    }
    crate::math::sorted_distinct(gaps).len() > cells.graph.dimension()
}

/// Those of the likelihood in each unknown that sets a scale, once the loose coefficients are integrated out.
fn orders_of_scales(
    prior: &mut Bounds,
    rows: &[Row],
    scales: &Scales,
    loose: &BTreeSet<Cell>,
) -> BTreeMap<Cell, Orders> {
    let own_rows = |scale: &Scale| -> Vec<&Row> { scale.rows.iter().map(|&row| &rows[row]).collect() };
    let spare = |between: Between, scale: &Scale| {
        let terms = own_rows(scale).into_iter().flat_map(|row| &row.predictor.terms);
        let taken: BTreeSet<Cell> = terms.map(|term| term.cell).filter(|cell| loose.contains(cell)).collect();
        let count = match between {
            Between::Rows => scale.rows.len(),
            Between::Groups => scale.walls.values().filter(|&&walls| walls == Walls::BOTH).count(),
        };
        count.saturating_sub(taken.len()) as f64
    };
    // A scale whose prior is improper needs a share of its rows to become proper, which others cannot count again.
    let mut claims = Vec::new();
    for (&(unknown, between), scale) in scales {
        let lacking = -orders_of_prior(prior, unknown).at_infinity;
        if lacking > 0.0 && scale.exponent > 0.0 {
            claims.push((unknown, scale, lacking / (scale.exponent * spare(between, scale))));
        }
    }
    let mut found: BTreeMap<Cell, Orders> = BTreeMap::new();
    for (&(unknown, between), scale) in scales {
        let mut share = 1.0;
        for &(other, other_scale, claimed) in &claims {
            if other != unknown && !other_scale.rows.is_disjoint(&scale.rows) {
                share -= claimed;
            }
        }
        let is_kept_from_zero = between == Between::Rows && cannot_fit_exactly(prior.cells, &own_rows(scale));
        let at_zero = if is_kept_from_zero { ALL } else { 0.0 };
        let orders = Orders::new(at_zero, f64::max(share, 0.0) * spare(between, scale)).in_base(scale.exponent);
        // One unknown may scale both the rows and their groups, and then the same rows are behind both.
        let best = found.entry(unknown).or_default();
        *best = Orders::new(best.at_zero.max(orders.at_zero), best.at_infinity.max(orders.at_infinity));
    }
    found
}

/// A loose coefficient is a weighted sum of the data, their errors and the predictors' other terms.
fn decay_of_loose(bounds: &mut Bounds, rows: &[&Row], loose: &BTreeSet<Cell>) -> Decay {
    let mut decay = Decay::BOUNDED;
    let mut least_df = ALL;
    for row in rows {
        for term in row.predictor.terms.iter().filter(|term| !loose.contains(&term.cell)) {
            decay = decay.heavier(decay_of_term(bounds, term));
        }
        decay = decay.heavier(match row.scatter {
            Scatter::Normal { sd, .. } => Tails::of_normal_error(bounds.of(sd)),
            Scatter::Student { df, scale } => {
                least_df = least_df.min(df.map_or(1.0, |df| bounds.of(df).range.low.max(0.0)));
                Decay::Power(bounds.of(scale).size().power())
            }
            Scatter::Link => Decay::Power(ALL),
        });
    }
    if least_df < ALL {
        decay = decay.heavier(Decay::Power(order_under_t_errors(rows, loose, least_df)));
    }
    decay.at_any_scale()
}

/// Each set of rows that holds the coefficients by itself makes the density fall by a further power of df + 1.
fn order_under_t_errors(rows: &[&Row], loose: &BTreeSet<Cell>, df: f64) -> f64 {
    let dimension = loose.len() as f64;
    let most_sets = ((ENOUGH + dimension) / (df + 1.0)).ceil() as usize;
    let all_hold = |&sets: &usize| {
        (0..sets).all(|first| are_holding(&rows.iter().copied().skip(first).step_by(sets).collect::<Vec<_>>(), loose))
    };
    let sets = (2..=most_sets).rev().take(4).find(all_hold).unwrap_or(1);
    df.max(sets as f64 * (df + 1.0) - dimension)
}
