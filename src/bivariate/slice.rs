//! The distribution of x at one y, read from the pieces of its integral.

use super::{Bell, Line};
use crate::math::adaptive::Integral;
use crate::math::piece::{Body, Map, Piece};
use crate::math::quadrature::gauss_nodes;
use crate::math::{Interval, search};

/// The most e-folds that one rule spans near an edge or in a tail.
const THICKNESS: f64 = 3.0;
const MOST_LAYERS: usize = 40;
/// A normal density counts for nothing this many sds out.
const REACH: f64 = 7.5;
/// One rule resolves a normal density across this many sds.
const PANEL: f64 = 4.0;

/// The pieces of an integral in the order of x, with those that span many e-folds cut into layers, down to a share
/// of `least`. Those with a share above 1% are cut in `parts`.
pub fn layers(integral: &Integral, least: f64, parts: usize) -> Vec<Piece> {
    let mut all = Vec::new();
    for piece in integral.pieces.iter().filter(|piece| piece.ln_mass > integral.ln_total + least.ln()) {
        let (map, span, ln_share) = (piece.map, piece.span, piece.ln_mass - integral.ln_total);
        let ln_f = |x: f64| piece.interpolated(x);
        let mut inside = span;
        if let Body::Cap { height, rate } = piece.body {
            let start = if span.low.is_finite() { span.low } else { span.high };
            let depth = ((ln_share - least.ln()) / rate.abs()).min(THICKNESS * MOST_LAYERS as f64);
            let end = (start - depth.copysign(rate)).max((map.innermost() + 8.0).min(start));
            let rest = if rate > 0.0 { Interval::new(span.low, end) } else { Interval::new(end, span.high) };
            let fall = rate * (end - start);
            let body = Body::Cap { height: height + fall, rate };
            all.push(Piece { span: rest, body, ln_mass: piece.ln_mass + fall, ..piece.clone() });
            inside = Interval::spanning([start, end]);
        }
        let count = if map == Map::Linear { 1 } else { (inside.width() / THICKNESS).ceil() as usize };
        let count = count * if ln_share > -4.6 { parts } else { 1 };
        if count == 1 && inside == span {
            all.push(piece.clone());
            continue;
        }
        let cut = |index: usize| inside.at(index as f64 / count as f64);
        all.extend(
            (0..count).filter_map(|index| Piece::rule(&ln_f, map, Interval::new(cut(index), cut(index + 1))).ok()),
        );
    }
    all.sort_by(|a, b| a.range().low.total_cmp(&b.range().low));
    all
}

struct Part {
    piece: Piece,
    range: Interval,
    share: f64,
    /// Each s with its share of the slice.
    nodes: Vec<(f64, f64)>,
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
        let part = |piece: Piece| {
            let mut nodes = Vec::new();
            piece.each_node(&mut |s, _, ln_mass| nodes.push((s, (ln_mass - ln_total).exp())));
            Part { range: piece.range(), share: (piece.ln_mass - ln_total).exp(), nodes, piece }
        };
        let parts: Vec<Part> = layers(integral, 1e-11, 1).into_iter().map(part).filter(|it| it.share > 2e-11).collect();
        (!parts.is_empty()).then_some(Self { line, parts, ln_total })
    }

    pub fn y(&self) -> f64 {
        self.line.base[1]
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
        self.parts.iter().flat_map(|part| &part.nodes).map(|&(s, share)| (self.line.at(s), share))
    }

    /// The mean of a bell in x, with an error that is small beside its height, and how many nodes that took.
    pub fn mean_of(&self, bell: Bell) -> (f64, usize) {
        let (centre, sharpness) = (bell.centre - self.line.base[0], 1.0 / bell.width);
        // A bell too narrow for doubles is widened, and keeps its area.
        let sharpness_kept = sharpness.min(1e9 / centre.abs());
        let ln_at = |s: f64| -0.5 * ((s - centre) * sharpness_kept).powi(2);
        let (window, mut total, mut count) = (Interval::around(centre, REACH / sharpness_kept), 0.0, 0);
        let first = self.parts.partition_point(|part| part.range.high <= window.low);
        for Part { piece, range, nodes, .. } in self.parts[first..].iter().take_while(|it| it.range.low < window.high) {
            if range.width() * sharpness_kept <= PANEL || !piece.span.is_finite() {
                total += nodes.iter().map(|&(s, share)| share * ln_at(s).exp()).sum::<f64>();
                count += nodes.len();
                continue;
            }
            let overlap = range.within(window);
            let panels = (overlap.width() * sharpness_kept / PANEL).ceil().max(1.0);
            for index in 0..panels as u32 {
                let ends =
                    [index, index + 1].map(|end| piece.span.clamp(piece.map.u(overlap.at(f64::from(end) / panels))));
                for (u, weight) in gauss_nodes(Interval::spanning(ends)) {
                    let s = piece.map.x(u);
                    total +=
                        weight * (piece.interpolated(s) - self.ln_total + piece.map.ln_jacobian(u) + ln_at(s)).exp();
                    count += 5;
                }
            }
        }
        (total * (sharpness_kept / sharpness) * bell.ln_height.exp(), count)
    }
}
