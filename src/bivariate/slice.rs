//! The distribution of x at one y, read from the pieces of its integral.

use super::{Bell, Line, X, Y};
use crate::math::adaptive::Integral;
use crate::math::piece::{Body, Map, Piece};
use crate::math::quadrature::gauss_nodes;
use crate::math::{Interval, search};

/// The most e-folds that one rule spans near an edge or in a tail.
const THICKNESS: f64 = 3.0;
const MOST_LAYERS: usize = 40;
/// ln of 1%. A piece with a greater share is large.
const LN_LARGE_SHARE: f64 = -4.6;
/// A part of a slice with about this share counts for nothing.
const LEAST_SHARE: f64 = 1e-11;
/// A normal density counts for nothing this many sds out.
const REACH: f64 = 7.5;
/// One rule resolves a normal density across this many sds.
const PANEL: f64 = 4.0;
/// A node that must be interpolated counts as this many stored ones.
const COST_OF_A_NEW_NODE: usize = 5;

/// The pieces of an integral in the order of x, with those that span many e-folds cut into layers, down to
/// `least_share`. Large ones are cut in `parts`.
pub fn layers(integral: &Integral, least_share: f64, parts: usize) -> Vec<Piece> {
    let mut all = Vec::new();
    for piece in integral.pieces.iter().filter(|piece| piece.ln_mass > integral.ln_total + least_share.ln()) {
        let ln_share = piece.ln_mass - integral.ln_total;
        let mut to_cut = piece.span;
        if let Some((near, rest)) = split_cap(piece, ln_share - least_share.ln()) {
            to_cut = near;
            all.push(rest);
        }
        let mut count = if piece.map == Map::Linear { 1 } else { (to_cut.width() / THICKNESS).ceil() as usize };
        if ln_share > LN_LARGE_SHARE {
            count *= parts;
        }
        if count == 1 && to_cut == piece.span {
            all.push(piece.clone());
            continue;
        }
        let cut = |index: usize| to_cut.at(index as f64 / count as f64);
        for index in 0..count {
            let span = Interval::new(cut(index), cut(index + 1));
            if let Ok(layer) = Piece::rule(&|x| piece.interpolated(x), piece.map, span) {
                all.push(layer);
            }
        }
    }
    all.sort_by(|a, b| a.range().low.total_cmp(&b.range().low));
    all
}

/// The span over which a cap falls by `e_folds`, and the cap that is left beyond it. `None` for any other piece.
fn split_cap(piece: &Piece, e_folds: f64) -> Option<(Interval, Piece)> {
    let Body::Cap { height, rate } = piece.body else { return None };
    let Interval { low, high } = piece.span;
    let start = if low.is_finite() { low } else { high };
    let depth = (e_folds / rate.abs()).min(THICKNESS * MOST_LAYERS as f64);
    let end = (start - depth.copysign(rate)).max((piece.map.innermost() + 8.0).min(start));
    let span = if rate > 0.0 { Interval::new(low, end) } else { Interval::new(end, high) };
    let fall = rate * (end - start);
    let body = Body::Cap { height: height + fall, rate };
    let rest = Piece { span, body, ln_mass: piece.ln_mass + fall, ..piece.clone() };
    Some((Interval::spanning([start, end]), rest))
}

struct Node {
    s: f64,
    /// Of the whole slice.
    share: f64,
}

struct Part {
    piece: Piece,
    range: Interval,
    share: f64,
    nodes: Vec<Node>,
}

impl Part {
    fn new(piece: Piece, ln_total: f64) -> Self {
        let mut nodes = Vec::new();
        piece.each_node(&mut |s, _, ln_mass| nodes.push(Node { s, share: (ln_mass - ln_total).exp() }));
        Self { range: piece.range(), share: (piece.ln_mass - ln_total).exp(), nodes, piece }
    }
}

pub struct Slice {
    line: Line,
    parts: Vec<Part>,
    ln_total: f64,
}

impl Slice {
    /// `None` where the integral has no mass to speak of.
    pub fn new(line: Line, integral: &Integral) -> Option<Self> {
        let ln_total = integral.ln_total;
        let parts: Vec<Part> = layers(integral, LEAST_SHARE, 1)
            .into_iter()
            .map(|piece| Part::new(piece, ln_total))
            .filter(|part| part.share > 2.0 * LEAST_SHARE)
            .collect();
        if parts.is_empty() { None } else { Some(Self { line, parts, ln_total }) }
    }

    pub fn y(&self) -> f64 {
        self.line.base[Y]
    }

    /// The point with `p` of the slice below it.
    pub fn quantile(&self, mut p: f64) -> [f64; 2] {
        let mut index = 0;
        while index + 1 < self.parts.len() && p > self.parts[index].share {
            p -= self.parts[index].share;
            index += 1;
        }
        let Part { piece, range, share, .. } = &self.parts[index];
        let excess = |s: f64| (piece.ln_part(None, s, true) - piece.ln_mass).exp() - p / share;
        self.line.at(search::root_within(&excess, range.within(Interval::around(0.0, 1e150)), 1e-7))
    }

    /// Points, and weights that add up to 1.
    pub fn nodes(&self) -> impl Iterator<Item = ([f64; 2], f64)> {
        self.parts.iter().flat_map(|part| &part.nodes).map(|node| (self.line.at(node.s), node.share))
    }

    /// The mean of a bell in x, with an error that is small beside its height, and how many nodes that took.
    pub fn mean_of(&self, bell: Bell) -> (f64, usize) {
        let centre = bell.centre - self.line.base[X];
        let true_sharpness = 1.0 / bell.width;
        // A bell too narrow for doubles is widened, and keeps its area.
        let sharpness = true_sharpness.min(1e9 / centre.abs());
        let ln_bell = |s: f64| -0.5 * ((s - centre) * sharpness).powi(2);
        let window = Interval::around(centre, REACH / sharpness);
        let first = self.parts.partition_point(|part| part.range.high <= window.low);
        let in_window = self.parts[first..].iter().take_while(|part| part.range.low < window.high);
        let mut total = 0.0;
        let mut count = 0;
        for Part { piece, range, nodes, .. } in in_window {
            if range.width() * sharpness <= PANEL || !piece.span.is_finite() {
                total += nodes.iter().map(|node| node.share * ln_bell(node.s).exp()).sum::<f64>();
                count += nodes.len();
                continue;
            }
            // The part's own nodes are too far apart for the bell, so it gets new ones.
            let overlap = range.within(window);
            let panels = (overlap.width() * sharpness / PANEL).ceil().max(1.0);
            let cut = |index: u32| piece.span.clamp(piece.map.u(overlap.at(f64::from(index) / panels)));
            for index in 0..panels as u32 {
                for (u, weight) in gauss_nodes(Interval::spanning([cut(index), cut(index + 1)])) {
                    let s = piece.map.x(u);
                    let ln_density = piece.interpolated(s) - self.ln_total + piece.map.ln_jacobian(u);
                    total += weight * (ln_density + ln_bell(s)).exp();
                    count += COST_OF_A_NEW_NODE;
                }
            }
        }
        (total * (sharpness / true_sharpness) * bell.ln_height.exp(), count)
    }
}
