//! An integral along one coordinate, with the integrals along the later ones at each of its nodes.

use super::stretch::Stretch;
use super::{Peak, Position};
use crate::language::fit::table::{self, CdfPoint};
use crate::math::Interval;
use std::cell::OnceCell;

/// Stands for ln 0, so that differences of logs stay finite.
pub const LN_ZERO: f64 = -1e300;

#[derive(Default)]
pub struct Line {
    pub stretch: Stretch,
    /// The t of the first node and of the last.
    pub span: Option<Interval>,
    /// Evenly spaced in t. There are none where the line is too light to need more than its peaks.
    pub nodes: Vec<Node>,
    /// One for each hump, with the humps of the later coordinates there.
    pub peaks: Vec<Peak>,
    pub ln_area: f64,
    pub(super) cdf: OnceCell<Vec<CdfPoint>>,
}

pub struct Node {
    pub x: f64,
    /// ln of the density in t.
    pub ln_weight: f64,
    /// `None` along the last coordinate.
    pub row: Option<Box<Line>>,
}

/// A node of the last coordinate, with its share of the whole integral.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub position: Position,
    pub ln_share: f64,
}

impl Node {
    fn full_row(&self) -> Option<&Line> {
        self.row.as_deref().filter(|row| !row.nodes.is_empty())
    }
}

impl Line {
    pub fn ln_weights(&self) -> Vec<f64> {
        self.nodes.iter().map(|node| node.ln_weight).collect()
    }

    /// Where a t lies among the nodes, counted in steps.
    pub fn place_of(&self, t: f64) -> f64 {
        let fraction = self.span.map_or(0.0, |span| span.fraction_of(t).clamp(0.0, 1.0));
        fraction * (self.nodes.len() - 1) as f64
    }

    /// In order of the first coordinate, and then of the second.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.add_leaves(0, Leaf { position: Position::default(), ln_share: 0.0 }, &mut leaves);
        leaves
    }

    fn add_leaves(&self, level: usize, whole: Leaf, leaves: &mut Vec<Leaf>) {
        let ln_total = table::ln_sum(&self.ln_weights());
        for node in &self.nodes {
            let mut leaf = Leaf { ln_share: whole.ln_share + node.ln_weight - ln_total, ..whole };
            leaf.position[level] = node.x;
            match &node.row {
                Some(row) => row.add_leaves(level + 1, leaf, leaves),
                None => leaves.push(leaf),
            }
        }
    }

    /// Turns a share from 0 to 1 for each coordinate into a position: each is a quantile, given those before it.
    pub fn quantiles(&self, shares: &[f64]) -> Position {
        self.quantiles_from(0, shares)
    }

    fn quantiles_from(&self, level: usize, shares: &[f64]) -> Position {
        let cdf = self.cdf.get_or_init(|| table::cdf(&self.ln_weights(), self.span.unwrap_or(Interval::UNIT)));
        let t = table::quantile(cdf, shares[level]);
        let mut position = Position::default();
        position[level] = self.stretch.x(t);
        if level + 1 == shares.len() {
            return position;
        }
        let place = self.place_of(t);
        let near = &self.nodes[(place as usize).saturating_sub(1).min(self.nodes.len() - 4)..][..4];
        let rows: Vec<&Line> = near.iter().filter_map(Node::full_row).filter(|row| row.peaks.len() == 1).collect();
        if rows.len() < near.len() {
            return self.at_nearest_row(place, level, shares).unwrap_or(position);
        }
        // Lagrange's cubic through the four rows' quantiles, which follows a straight ridge exactly.
        let x = position[level];
        for (node, row) in near.iter().zip(rows) {
            let others = near.iter().filter(|other| other.x != node.x);
            let weight: f64 = others.map(|other| (x - other.x) / (node.x - other.x)).product();
            let in_row = row.quantiles_from(level + 1, shares);
            for later in level + 1..shares.len() {
                position[later] += weight * in_row[later];
            }
        }
        position
    }

    /// Between the quantiles of rows that have several humps there may be a gap, so the position moves to one row.
    fn at_nearest_row(&self, place: f64, level: usize, shares: &[f64]) -> Option<Position> {
        let distance = |index: usize| (index as f64 - place).abs();
        let full = (0..self.nodes.len()).filter(|&index| self.nodes[index].full_row().is_some());
        let node = &self.nodes[full.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?];
        let mut position = node.full_row()?.quantiles_from(level + 1, shares);
        position[level] = node.x;
        Some(position)
    }
}
