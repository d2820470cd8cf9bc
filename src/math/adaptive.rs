//! Adaptive quadrature in logs: split the worst pieces until the error estimate is small.

use super::piece::{Direction, LnFunction, Map, Piece};
use super::quadrature::ORDER;
use super::special::ln_add;
use super::{Interval, sorted_distinct};
use std::cell::Cell;

/// The error that a piece may have, as a share of its own mass.
const AIM: f64 = 3e-8;
/// The relative error past which there is no answer.
pub const PROMISE: f64 = 1e-6;
const MOST_SPLITS: usize = 700;
/// A piece lighter than e⁻⁷ of the heaviest may have the error that is allowed to a piece of that mass.
const LN_LIGHT: f64 = -7.0;
/// Each round splits every rough piece whose error is at least e⁻⁷ of the worst.
const LN_NEAR_WORST: f64 = -7.0;

/// Where an integrand may do something that a search could step over.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Kinks, and steps across a hump.
    pub breaks: Vec<f64>,
    /// Places that may be singular, or hold a spike of any width.
    pub foci: Vec<f64>,
}

impl Hints {
    pub fn hump(centre: f64, scale: f64) -> Self {
        Self {
            breaks: [-16.0, -7.0, -4.0, -2.0, 0.0, 2.0, 4.0, 7.0, 16.0].map(|z| centre + z * scale).to_vec(),
            foci: Vec::new(),
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.breaks.extend(other.breaks);
        self.foci.extend(other.foci);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Zero,
    Infinite,
    /// The integrand is negative or undefined here.
    Undefined(f64),
    Inexact,
}

#[derive(Clone, Debug)]
pub struct Integral {
    /// In the order of x.
    pub pieces: Vec<Piece>,
    pub ln_total: f64,
    /// An estimate of the relative error, on the cautious side.
    pub error: f64,
    pub evaluations: usize,
    pub splits: usize,
}

/// The integrand at one place.
#[derive(Clone, Copy)]
pub struct Sample {
    pub x: f64,
    pub ln_f: f64,
}

/// Whether the power law at the very limit of a cap has an infinite integral.
fn diverges(ln_f: LnFunction, map: Map, direction: Direction) -> bool {
    let places = match direction {
        Direction::Inward => [map.innermost() + 4.0, map.innermost()],
        Direction::Outward => [map.farthest() - 38.0, map.farthest()],
    };
    let [before, last] = places.map(|u| map.probe(ln_f, u).height);
    // It diverges if ln(f · distance) does not fall. Where |ln f| > 10⁷, a change of 10⁻⁷ is only rounding.
    let does_not_fall = last - before > -1e-7;
    let is_beyond_rounding = last.abs() < 1e7 || (direction == Direction::Outward && last > before && last > 0.0);
    last == f64::INFINITY || (does_not_fall && is_beyond_rounding)
}

/// With more knots in any gap that dwarfs its neighbour, or a heavy tail could lie unseen before the first node.
fn graded(knots: Vec<f64>) -> Vec<f64> {
    const GROWTH: f64 = 1000.0;
    let mut all = knots.clone();
    for three in knots.windows(3) {
        let knot = three[1];
        let mut short = three[2] - knot;
        let mut long = three[0] - knot;
        if long.abs() < short.abs() {
            std::mem::swap(&mut short, &mut long);
        }
        let reaches = (1..100).map(|power| -short * GROWTH.powi(power));
        all.extend(reaches.take_while(|reach| reach.abs() < long.abs() / 2.0).map(|reach| knot + reach));
    }
    sorted_distinct(all)
}

/// The ends of the range count as foci.
fn is_focus(x: f64, range: Interval, hints: &Hints) -> bool {
    x == range.low || x == range.high || hints.foci.contains(&x)
}

/// The ascending, finite places at which the range is first cut.
fn first_knots(range: Interval, hints: &Hints) -> Vec<f64> {
    let is_focus = |x: f64| is_focus(x, range, hints);
    let mut knots: Vec<f64> = [&hints.breaks[..], &hints.foci, &[range.low, range.high]].concat();
    knots.retain(|&x| x.is_finite() && range.contains(x));
    // A knot that crowds a focus would leave it no room for a cap.
    let foci: Vec<f64> = knots.iter().copied().filter(|&x| is_focus(x)).collect();
    knots.retain(|&x| is_focus(x) || foci.iter().all(|focus| (x - focus).abs() > 1e-12 * focus.abs()));
    if !range.is_finite() {
        let seen = Interval::spanning(knots.iter().copied());
        let reach = if seen.width() > 0.0 { seen.width() / 4.0 } else { seen.low.abs().max(1.0) };
        knots.extend([seen.low - reach, seen.high + reach].into_iter().filter(|&x| range.contains(x)));
    }
    let mut knots = sorted_distinct(knots);
    // A piece only a few doubles wide would hold nothing but rounding error.
    knots.dedup_by(|x, before| !is_focus(*x) && *x - *before < 16.0 * f64::EPSILON * x.abs());
    graded(knots)
}

/// The piece from `start` in to `anchor`, or from `start` out to infinity.
fn first_cap(ln_f: LnFunction, anchor: f64, start: f64, direction: Direction) -> Result<Piece, Failure> {
    let map = Map::Log { anchor, sign: (start - anchor).signum() };
    let u = map.u(start);
    if diverges(ln_f, map, direction) && u > map.innermost() + 4.0 {
        return Err(Failure::Infinite);
    }
    let span = match direction {
        Direction::Inward => Interval::new(f64::NEG_INFINITY, u),
        Direction::Outward => Interval::new(u, f64::INFINITY),
    };
    Piece::cap(ln_f, map, span).map_err(Failure::Undefined)
}

/// A rule between each two knots, a cap on each side of a focus, and a cap for each infinite end.
fn first_pieces(ln_f: LnFunction, range: Interval, hints: &Hints) -> Result<Vec<Piece>, Failure> {
    let knots = first_knots(range, hints);
    let all = Interval::spanning(knots.iter().copied());
    let mut pieces = Vec::with_capacity(2 * knots.len());
    if range.low.is_infinite() {
        pieces.push(first_cap(ln_f, all.middle(), all.low, Direction::Outward)?);
    }
    for pair in knots.windows(2) {
        let gap = Interval::new(pair[0], pair[1]);
        let left = if is_focus(gap.low, range, hints) { gap.at(0.25) } else { gap.low };
        let right = if is_focus(gap.high, range, hints) { gap.at(0.75) } else { gap.high };
        if left > gap.low {
            pieces.push(first_cap(ln_f, gap.low, left, Direction::Inward)?);
        }
        pieces.push(Piece::rule(ln_f, Map::Linear, Interval::new(left, right)).map_err(Failure::Undefined)?);
        if right < gap.high {
            pieces.push(first_cap(ln_f, gap.high, right, Direction::Inward)?);
        }
    }
    if range.high.is_infinite() {
        pieces.push(first_cap(ln_f, all.middle(), all.high, Direction::Outward)?);
    }
    Ok(pieces)
}

/// A piece while the integral is being refined.
struct Candidate {
    piece: Piece,
    can_split: bool,
}

impl Candidate {
    fn new(piece: Piece) -> Self {
        Self { piece, can_split: true }
    }
}

/// Splits pieces until each has a relative error below exp(`ln_aim`). Gives them, and the number of splits tried.
fn refine(
    ln_f: LnFunction,
    pieces: Vec<Piece>,
    ln_aim: f64,
    most_splits: usize,
) -> Result<(Vec<Piece>, usize), Failure> {
    let mut candidates: Vec<Candidate> = pieces.into_iter().map(Candidate::new).collect();
    let mut splits = 0;
    while splits < most_splits {
        let heaviest = candidates.iter().map(|candidate| candidate.piece.ln_mass).fold(f64::NEG_INFINITY, f64::max);
        let is_rough = |Candidate { piece, can_split }: &Candidate| {
            *can_split && piece.ln_error + piece.ln_leverage() > ln_aim + piece.ln_mass.max(heaviest + LN_LIGHT)
        };
        let rough = candidates.iter().filter(|candidate| is_rough(candidate));
        let Some(worst) = rough.map(|candidate| candidate.piece.ln_error).reduce(f64::max) else { break };
        // From the end, so that an insertion moves no piece that is still to come.
        for index in (0..candidates.len()).rev() {
            let candidate = &mut candidates[index];
            if is_rough(candidate) && candidate.piece.ln_error >= worst + LN_NEAR_WORST && splits < most_splits {
                splits += 1;
                match candidate.piece.split(ln_f).map_err(Failure::Undefined)? {
                    Some([first, second]) => {
                        candidate.piece = second;
                        candidates.insert(index, Candidate::new(first));
                    }
                    None => candidate.can_split = false,
                }
            }
        }
    }
    Ok((candidates.into_iter().map(|candidate| candidate.piece).collect(), splits))
}

/// The best that can be done, whatever its error. `slack` multiplies the error aimed for.
pub fn attempt(ln_f: LnFunction, range: Interval, hints: &Hints, slack: f64) -> Result<Integral, Failure> {
    // Each focus needs its two caps peeled, however smooth the rest is.
    attempt_within(ln_f, range, hints, slack, MOST_SPLITS + 40 * hints.foci.len().min(250))
}

pub fn attempt_within(
    ln_f: LnFunction,
    range: Interval,
    hints: &Hints,
    slack: f64,
    most_splits: usize,
) -> Result<Integral, Failure> {
    let evaluations = Cell::new(0);
    let ln_f: LnFunction = &|x| {
        evaluations.set(evaluations.get() + 1);
        ln_f(x)
    };
    if range.width() <= 0.0 {
        return Err(Failure::Zero);
    }
    let (pieces, splits) = refine(ln_f, first_pieces(ln_f, range, hints)?, (AIM * slack).ln(), most_splits)?;
    let ln_total = pieces.iter().map(|piece| piece.ln_mass).fold(f64::NEG_INFINITY, ln_add);
    let ln_error = pieces.iter().map(|piece| piece.ln_error).fold(f64::NEG_INFINITY, ln_add);
    if ln_total == f64::NEG_INFINITY {
        return Err(if ln_error == ln_total { Failure::Zero } else { Failure::Inexact });
    }
    // A log of great size carries a rounding error of its own, which no rule can see.
    let error = (ln_error - ln_total).exp() + 4.0 * f64::EPSILON * ln_total.abs();
    Ok(Integral { pieces, ln_total, error, evaluations: evaluations.get(), splits })
}

/// ln ∫ exp(ln_f) over `range`, within `PROMISE`.
pub fn integrate(ln_f: LnFunction, range: Interval, hints: &Hints) -> Result<Integral, Failure> {
    let integral = attempt(ln_f, range, hints, 1.0)?;
    if integral.error <= PROMISE { Ok(integral) } else { Err(Failure::Inexact) }
}

/// The log alone, for integrands that are known to be sound.
pub fn ln_integral(ln_f: LnFunction, range: Interval, hints: &Hints) -> f64 {
    match attempt(ln_f, range, hints, 1.0) {
        Ok(integral) => integral.ln_total,
        Err(Failure::Infinite) => f64::INFINITY,
        Err(_) => f64::NEG_INFINITY,
    }
}

impl Integral {
    /// The index of the piece that holds x, or of the nearest.
    pub fn piece_at(&self, x: f64) -> usize {
        self.pieces.partition_point(|piece| piece.range().high < x).min(self.pieces.len() - 1)
    }

    /// In ascending order. A cap gives one, taken afresh, since its power law can be rough enough to fake a hump.
    pub fn samples(&self, ln_f: LnFunction) -> Vec<Sample> {
        let mut samples = Vec::new();
        for piece in &self.pieces {
            let nodes = self.nodes_of(piece);
            if piece.span.is_finite() {
                samples.extend(nodes.into_iter().map(|(x, ln_f, _)| Sample { x, ln_f }));
            } else if let Some(&(x, _, _)) = nodes.get(nodes.len() / 2) {
                samples.push(Sample { x, ln_f: ln_f(x) });
            }
        }
        samples
    }

    /// Every node as (x, ln f, share of the total).
    pub fn nodes(&self) -> Vec<(f64, f64, f64)> {
        self.pieces.iter().flat_map(|piece| self.nodes_of(piece)).collect()
    }

    fn nodes_of(&self, piece: &Piece) -> Vec<(f64, f64, f64)> {
        let mut nodes = Vec::with_capacity(ORDER);
        piece.each_node(&mut |x, ln_f, ln_mass| nodes.push((x, ln_f, (ln_mass - self.ln_total).exp())));
        if piece.map.is_decreasing() {
            nodes.reverse();
        }
        nodes
    }
}
