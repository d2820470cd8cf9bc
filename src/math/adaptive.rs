//! Adaptive quadrature in logs: split the worst pieces until the error estimate is small.

use super::piece::{LnFunction, Map, Piece};
use super::quadrature::ORDER;
use super::special::ln_add;
use super::{Interval, sorted_distinct};

/// The error that a piece may have, as a share of its own mass.
const AIM: f64 = 3e-8;
/// The relative error past which there is no answer.
pub const PROMISE: f64 = 1e-6;
const MOST_SPLITS: usize = 700;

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

/// Whether the power law at the very limit of a cap has an infinite integral.
fn diverges(ln_f: LnFunction, map: Map, inward: bool) -> bool {
    let ends = if inward { [map.innermost() + 4.0, map.innermost()] } else { [map.farthest() - 38.0, map.farthest()] };
    let [before, last] = ends.map(|u| map.probe(ln_f, u).1);
    // It diverges if ln(f · distance) does not fall. Where |ln f| > 10⁷, a change of 10⁻⁷ is only rounding.
    last == f64::INFINITY || (last - before > -1e-7 && (last.abs() < 1e7 || (!inward && last > before && last > 0.0)))
}

/// With more knots in any gap that dwarfs its neighbour, or a heavy tail could lie unseen before the first node.
fn graded(knots: Vec<f64>) -> Vec<f64> {
    const GROWTH: f64 = 1000.0;
    let mut all = knots.clone();
    for three in knots.windows(3) {
        let (knot, [back, ahead]) = (three[1], [three[0], three[2]].map(|other| other - three[1]));
        let (short, long) = if -back < ahead { (back, ahead) } else { (ahead, back) };
        let reaches = (1..100).map(|power| -short * GROWTH.powi(power));
        all.extend(reaches.take_while(|reach| reach.abs() < long.abs() / 2.0).map(|reach| knot + reach));
    }
    sorted_distinct(all)
}

fn first_pieces(ln_f: LnFunction, range: Interval, hints: &Hints) -> Result<Vec<Piece>, Failure> {
    let ends = [range.low, range.high];
    let mut knots: Vec<f64> = [&hints.breaks[..], &hints.foci, &ends].concat();
    knots.retain(|&x| x.is_finite() && range.contains(x));
    let is_focus = |x: f64| ends.contains(&x) || hints.foci.contains(&x);
    // A knot that crowds a focus would leave it no room for a cap.
    let foci: Vec<f64> = knots.iter().copied().filter(|&x| is_focus(x)).collect();
    knots.retain(|&x| is_focus(x) || foci.iter().all(|focus| (x - focus).abs() > 1e-12 * focus.abs()));
    let seen = Interval::spanning(knots.iter().copied());
    let reach = if seen.width() > 0.0 { seen.width() / 4.0 } else { seen.low.abs().max(1.0) };
    knots
        .extend([seen.low - reach, seen.high + reach].into_iter().filter(|&x| range.contains(x) && !range.is_finite()));
    let mut knots = sorted_distinct(knots);
    // A piece only a few doubles wide would hold nothing but rounding error.
    knots.dedup_by(|x, before| !is_focus(*x) && *x - *before < 16.0 * f64::EPSILON * x.abs());
    let knots = graded(knots);

    let mut pieces = Vec::with_capacity(2 * knots.len());
    let cap = |anchor: f64, start: f64, inward: bool| {
        let (map, u) = (Map::Log { anchor, sign: (start - anchor).signum() }, (start - anchor).abs().ln());
        if diverges(ln_f, map, inward) && u > map.innermost() + 4.0 {
            return Err(Failure::Infinite);
        }
        let span = if inward { Interval::new(f64::NEG_INFINITY, u) } else { Interval::new(u, f64::INFINITY) };
        Piece::cap(ln_f, map, span).map_err(Failure::Undefined)
    };
    let all = Interval::spanning(knots.iter().copied());
    if range.low.is_infinite() {
        pieces.push(cap(all.middle(), all.low, false)?);
    }
    for pair in knots.windows(2) {
        let gap = Interval::new(pair[0], pair[1]);
        let [left, right] =
            [(gap.low, 0.25), (gap.high, 0.75)].map(|(end, share)| if is_focus(end) { gap.at(share) } else { end });
        if left > gap.low {
            pieces.push(cap(gap.low, left, true)?);
        }
        pieces.push(Piece::rule(ln_f, Map::Linear, Interval::new(left, right)).map_err(Failure::Undefined)?);
        if right < gap.high {
            pieces.push(cap(gap.high, right, true)?);
        }
    }
    if range.high.is_infinite() {
        pieces.push(cap(all.middle(), all.high, false)?);
    }
    Ok(pieces)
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
    let evaluations = std::cell::Cell::new(0);
    let ln_f: LnFunction = &|x| {
        evaluations.set(evaluations.get() + 1);
        ln_f(x)
    };
    if range.width() <= 0.0 {
        return Err(Failure::Zero);
    }
    // Each piece, and whether it can still be split.
    let mut pieces: Vec<(Piece, bool)> =
        first_pieces(ln_f, range, hints)?.into_iter().map(|piece| (piece, true)).collect();
    let (ln_aim, mut splits) = ((AIM * slack).ln(), 0);
    while splits < most_splits {
        let largest = pieces.iter().map(|it| it.0.ln_mass).fold(f64::NEG_INFINITY, f64::max);
        let is_rough = |(piece, open): &(Piece, bool)| {
            *open && piece.ln_error + piece.ln_leverage() > ln_aim + piece.ln_mass.max(largest - 7.0)
        };
        let Some(worst) = pieces.iter().filter(|it| is_rough(it)).map(|it| it.0.ln_error).reduce(f64::max) else {
            break;
        };
        for index in (0..pieces.len()).rev() {
            if is_rough(&pieces[index]) && pieces[index].0.ln_error >= worst - 7.0 && splits < most_splits {
                splits += 1;
                match pieces[index].0.split(ln_f).transpose().map_err(Failure::Undefined)? {
                    Some([first, second]) => {
                        pieces[index].0 = second;
                        pieces.insert(index, (first, true));
                    }
                    None => pieces[index].1 = false,
                }
            }
        }
    }
    let pieces: Vec<Piece> = pieces.into_iter().map(|it| it.0).collect();
    let [ln_total, ln_error] =
        pieces.iter().fold([f64::NEG_INFINITY; 2], |sum, it| [ln_add(sum[0], it.ln_mass), ln_add(sum[1], it.ln_error)]);
    if ln_total == f64::NEG_INFINITY {
        return Err(if ln_error == ln_total { Failure::Zero } else { Failure::Inexact });
    }
    // A log of great size carries a rounding error of its own, which no rule can see.
    let error = (ln_error - ln_total).exp() + 4.0 * f64::EPSILON * ln_total.abs();
    Ok(Integral { pieces, ln_total, error, evaluations: evaluations.get(), splits })
}

/// ln ∫ exp(ln_f) over `range`, within `PROMISE`.
pub fn integrate(ln_f: LnFunction, range: Interval, hints: &Hints) -> Result<Integral, Failure> {
    attempt(ln_f, range, hints, 1.0)
        .and_then(|integral| if integral.error <= PROMISE { Ok(integral) } else { Err(Failure::Inexact) })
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

    /// Ascending (x, ln f). A cap gives one, taken afresh, since its power law can be rough enough to fake a hump.
    pub fn samples(&self, ln_f: LnFunction) -> Vec<(f64, f64)> {
        let mut samples = Vec::new();
        for piece in &self.pieces {
            let own = self.nodes_of(piece).into_iter().map(|node| (node.0, node.1)).collect::<Vec<_>>();
            match own.get(own.len() / 2).filter(|_| !piece.span.is_finite()) {
                Some(&(x, _)) => samples.push((x, ln_f(x))),
                None => samples.extend(own),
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
        if matches!(piece.map, Map::Log { sign, .. } if sign < 0.0) {
            nodes.reverse();
        }
        nodes
    }
}
