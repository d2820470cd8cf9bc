//! The trapezoid rule along one line: outwards from its humps, and then between its nodes until they agree.

use super::line::{LN_ZERO, Node};
use super::track::Track;
use super::{Failure, Hump, Line, Nested, Peak, Position, Stretch};
use crate::language::fit::table::ln_sum;
use crate::math::Interval;

/// With the middle one, these make enough nodes to interpolate among.
const FEWEST_ON_A_SIDE: usize = 4;
const MOST_ON_A_SIDE: usize = 2000;
const MOST_HALVINGS: usize = 6;
const HALVINGS_FOR_A_CURVE: usize = 2;
/// Even the lightest row is followed this far down, in logs, and to this tolerance.
const LEAST_DEPTH: f64 = 6.0;
const LOOSEST: f64 = 0.1;
/// At a coordinate's limit, the log of the density must be this far below its top.
const DEPTH_AT_A_LIMIT: f64 = 12.0;
/// Of the narrowest hump's. The error at an edge is about this small.
const WIDTH_OF_AN_EDGE: f64 = 1e-5;
/// These place a wall to a billionth of a step.
const BISECTIONS: usize = 30;

pub struct Scan<'a> {
    nested: &'a Nested<'a>,
    level: usize,
    position: Position,
    peaks: Vec<Peak>,
    stretch: Stretch,
    track: Track,
    /// How far ln of its area is below that of the heaviest line.
    lightness: f64,
    /// ln of the greatest weight so far.
    top: f64,
}

/// How the nodes on one side came to an end.
enum Side {
    DiedOut(Vec<Node>),
    /// The density stops between these places, of which the first has some.
    Wall(f64, f64),
}

/// |even − odd| / (even + odd).
fn discrepancy(nodes: &[Node]) -> f64 {
    let [even, odd] = [0, 1].map(|first| {
        let ln_weights: Vec<f64> = nodes.iter().skip(first).step_by(2).map(|node| node.ln_weight).collect();
        ln_sum(&ln_weights)
    });
    ((even - odd) / 2.0).tanh().abs()
}

/// About the error of a polynomial through eight nodes, from their eighth differences. The tails count for more than
/// their share, since they do in a variance.
fn roughness(nodes: &[Node]) -> f64 {
    const EIGHTH_DIFFERENCE: [f64; 9] = [1.0, -8.0, 28.0, -56.0, 70.0, -56.0, 28.0, -8.0, 1.0];
    const ERROR_OF_EACH: f64 = 35.0 / 32768.0;
    let ln_weights: Vec<f64> = nodes.iter().map(|node| node.ln_weight).collect();
    let ln_total = ln_sum(&ln_weights);
    let error_near = |middle: usize| {
        let near = &ln_weights[middle.saturating_sub(4).min(nodes.len() - 9)..][..9];
        let difference: f64 = near.iter().zip(EIGHTH_DIFFERENCE).map(|(ln, by)| by * (ln - ln_total).max(-1e3)).sum();
        (ERROR_OF_EACH * difference.abs()).min(1.0) * (0.75 * (ln_weights[middle] - ln_total)).exp()
    };
    (0..nodes.len()).map(error_near).sum()
}

impl<'a> Scan<'a> {
    pub fn new(nested: &'a Nested<'a>, level: usize, position: Position, peaks: Vec<Peak>, lightness: f64) -> Self {
        let mut stretch = Stretch::default();
        // A narrow mode on the side of a broad one may be no hump of the line, and still needs its own nodes.
        let modes = if level == 0 { nested.modes } else { &[] };
        for peak in peaks.iter().chain(modes.iter().filter(|_| modes.len() > 1)) {
            if !stretch.humps.iter().any(|hump| hump.is_like(peak[level])) {
                stretch.humps.push(peak[level]);
            }
        }
        // Nodes crowd towards an edge as they would towards a very narrow hump.
        let narrowest = stretch.humps.iter().map(|hump| hump.width).fold(f64::INFINITY, f64::min);
        let at_edge = |&centre: &f64| Hump { centre, width: WIDTH_OF_AN_EDGE * narrowest, height: f64::NEG_INFINITY };
        stretch.humps.extend(nested.edges[level].iter().map(at_edge));
        Self { nested, level, position, track: Track::new(&peaks), peaks, stretch, lightness, top: LN_ZERO }
    }

    async fn node(&mut self, x: f64) -> Result<Node, Failure> {
        self.position[self.level] = x;
        let ln_slope = self.stretch.ln_slope(x);
        let (height, row) = if self.nested.is_last(self.level) {
            (self.nested.height(&self.position).ok_or(Failure::Inexact)?, None)
        } else {
            let ln_heavy = self.top + self.lightness - ln_slope;
            let starts = self.track.guess(x);
            let row = Box::pin(self.nested.line(self.level + 1, self.position, &starts, ln_heavy)).await?;
            self.track.note(x, &row.peaks);
            (row.ln_area, Some(Box::new(row)))
        };
        let ln_weight = (height + ln_slope).max(LN_ZERO);
        self.top = self.top.max(ln_weight);
        if self.level == 0 {
            self.nested.budget.pause_if_due().await;
        }
        Ok(Node { x, ln_weight, row })
    }

    /// The nodes from `first` on, in strides of t.
    async fn side(&mut self, first: f64, stride: f64) -> Result<Side, Failure> {
        let limits = self.nested.limits[self.level];
        let around = |hump: &Hump| if hump.height.is_finite() { [hump.centre; 2] } else { hump.sides() };
        let humps = Interval::spanning(self.stretch.humps.iter().flat_map(around));
        let depth = (self.nested.rule.depth - self.lightness).max(LEAST_DEPTH);
        let has_wall = self.stretch.walls[usize::from(stride > 0.0)].is_some();
        let mut nodes: Vec<Node> = Vec::new();
        let mut x = self.stretch.x(first - stride);
        let mut last_weight = f64::INFINITY;
        for index in 0..MOST_ON_A_SIDE {
            let last_x = std::mem::replace(&mut x, self.stretch.x(first + index as f64 * stride));
            if !limits.contains(x) {
                if last_weight - self.top - self.lightness > -DEPTH_AT_A_LIMIT {
                    break;
                }
                nodes.push(Node { x, ln_weight: LN_ZERO, row: None });
            } else {
                nodes.push(self.node(x).await?);
            }
            let weight = nodes[index].ln_weight;
            let is_past = if stride > 0.0 { x > humps.high } else { x < humps.low };
            let was_high = last_weight > self.top - depth && last_weight > LN_ZERO;
            if is_past && weight == LN_ZERO && was_high && limits.contains(x) && !has_wall {
                return Ok(Side::Wall(last_x, x));
            }
            // Just past an edge the nodes are light only because they are crowded.
            let has_died_out = weight < self.top - depth && weight <= last_weight;
            if (is_past || weight == LN_ZERO && has_wall) && has_died_out && index >= FEWEST_ON_A_SIDE {
                return Ok(Side::DiedOut(nodes));
            }
            last_weight = weight;
        }
        Err(Failure::Endless { level: self.level, limit: if stride > 0.0 { limits.high } else { limits.low } })
    }

    async fn wall_between(&mut self, mut inside: f64, mut outside: f64) -> Result<f64, Failure> {
        for _ in 0..BISECTIONS {
            let middle = inside.midpoint(outside);
            if self.node(middle).await?.ln_weight > LN_ZERO { inside = middle } else { outside = middle }
        }
        Ok(outside)
    }

    /// At the rule's own step, with the t of the first. Each wall that is met changes the stretch, and starts it again.
    async fn first_nodes(&mut self) -> Result<(Vec<Node>, f64), Failure> {
        let step = self.nested.rule.step;
        let humps = self.peaks.iter().map(|peak| peak[self.level]);
        let heaviest = humps.max_by(|a, b| a.ln_mass().total_cmp(&b.ln_mass())).ok_or(Failure::Inexact)?;
        for _ in 0..=self.stretch.walls.len() {
            let middle = self.stretch.t(heaviest.centre);
            self.top = heaviest.height + self.stretch.ln_slope(heaviest.centre);
            let above = match self.side(middle, step).await? {
                Side::DiedOut(nodes) => nodes,
                Side::Wall(inside, outside) => {
                    self.stretch.walls[1] = Some(self.wall_between(inside, outside).await?);
                    continue;
                }
            };
            match self.side(middle - step, -step).await? {
                Side::DiedOut(below) => {
                    let first = middle - step * below.len() as f64;
                    return Ok((below.into_iter().rev().chain(above).collect(), first));
                }
                Side::Wall(inside, outside) => self.stretch.walls[0] = Some(self.wall_between(inside, outside).await?),
            }
        }
        Err(Failure::Inexact)
    }

    /// With a new node between each two.
    async fn halved(&mut self, nodes: Vec<Node>, span: Interval) -> Result<Vec<Node>, Failure> {
        let steps = nodes.len() - 1;
        let mut finer = Vec::with_capacity(2 * steps + 1);
        for (index, node) in nodes.into_iter().enumerate() {
            finer.push(node);
            if index < steps {
                let x = self.stretch.x(span.at((index as f64 + 0.5) / steps as f64));
                finer.push(self.node(x).await?);
            }
        }
        Ok(finer)
    }

    pub async fn finish(mut self) -> Result<Line, Failure> {
        let rule = self.nested.rule;
        let tolerance = if self.level == 0 { rule.tolerance } else { rule.tolerance_of_rows };
        let tolerance = (tolerance * (self.lightness / 2.0).exp()).min(LOOSEST);
        let (mut nodes, first) = self.first_nodes().await?;
        let span = Interval::new(first, first + rule.step * (nodes.len() - 1) as f64);
        for halvings in 0..MOST_HALVINGS {
            // The first coordinate's density is also read between its nodes.
            let is_rough = self.level == 0 && halvings < HALVINGS_FOR_A_CURVE && roughness(&nodes) > tolerance / 4.0;
            if discrepancy(&nodes) < tolerance && !is_rough {
                break;
            }
            nodes = self.halved(nodes, span).await?;
        }
        // At a kink the error is only quartered by each halving, and so is about as large as the discrepancy.
        if !(discrepancy(&nodes) < tolerance.max(1e-4 * self.lightness.exp()) && span.is_finite()) {
            return Err(Failure::Inexact);
        }
        let step = span.width() / (nodes.len() - 1) as f64;
        let mut line = Line { stretch: self.stretch, span: Some(span), nodes, peaks: self.peaks, ..Line::default() };
        line.ln_area = ln_sum(&line.ln_weights()) + step.ln();
        Ok(line)
    }
}
