//! A quantity that is normal given the outer unknowns is a blend of normals, with one for each node of their integral.

use super::gaussian::Gaussian;
use super::integral::Integral;
use crate::dist::{Blend, DistRef, Normal};
use crate::language::fit::nested::{Leaf, Position};
use crate::math::random::Random;
use crate::math::triangle::Entry;
use std::rc::Rc;

/// The distribution of a quantity at a point, where it has one.
pub type Given = Rc<dyn Fn(&[f64]) -> Option<Normal>>;

/// A formula is tried on each normal unknown in turn, which takes long past this many.
const MOST_TRIED: usize = 250;
/// A leaf with less than this share, in logs, is left out.
const LN_LEAST_SHARE: f64 = -32.0;
/// Neighbours whose means are more than this many sds apart leave a ripple, and so much weight may lie in such pairs.
const WIDEST_GAP: f64 = 1.3;
const MOST_RIPPLING: f64 = 1e-4;
/// The light leaves are those within this much of the integral's depth, in logs. Where their share of the variance is above
/// its error, more may lie beyond them.
const LIGHT_BAND: f64 = 3.0;

#[derive(Clone, Copy)]
struct Component {
    position: Position,
    share: f64,
    normal: Normal,
}

fn leaves(integral: &Integral) -> &[Leaf] {
    integral.leaves.get_or_init(|| {
        let only = Leaf { position: Position::default(), ln_share: 0.0 };
        let mut leaves = integral.line(0).map_or(vec![only], |line| line.leaves());
        leaves.retain(|leaf| leaf.ln_share > LN_LEAST_SHARE);
        leaves
    })
}

/// The one normal with the mean and variance of several.
fn merged(components: &[Component]) -> Component {
    let share: f64 = components.iter().map(|component| component.share).sum();
    let average = |f: &dyn Fn(Normal) -> f64| {
        components.iter().map(|component| component.share * f(component.normal)).sum::<f64>() / share
    };
    let origin = components[components.len() / 2].normal.mean;
    let mean = origin + average(&|normal| normal.mean - origin);
    let sd = average(&|normal| mean_square(normal, mean)).sqrt();
    Component { share, normal: Normal { mean, sd }, ..components[0] }
}

fn mean_square(normal: Normal, about: f64) -> f64 {
    normal.sd.powi(2) + (normal.mean - about).powi(2)
}

/// The weight of the neighbours that are too far apart, among these and in each of their rows.
fn rippling(components: &[Component], level: usize) -> f64 {
    if components.len() == 1 || level == Position::default().len() {
        return 0.0;
    }
    let rows = || components.chunk_by(|a, b| a.position[level] == b.position[level]);
    let wholes: Vec<Component> = rows().map(merged).collect();
    let is_apart = |pair: &&[Component]| {
        (pair[0].normal.mean - pair[1].normal.mean).abs() > WIDEST_GAP * pair[0].normal.sd.max(pair[1].normal.sd)
    };
    let between: f64 = wholes.windows(2).filter(is_apart).map(|pair| pair[0].share.min(pair[1].share)).sum();
    between + rows().map(|row| rippling(row, level + 1)).sum::<f64>()
}

/// `normals` are those at the leaves, and `at` gives that at any other position. `known` moments are known to exist.
fn blended(
    integral: &Rc<Integral>,
    normals: Vec<Normal>,
    at: impl Fn(&Position) -> Option<Normal> + 'static,
    known: usize,
) -> Option<DistRef> {
    if !normals.iter().all(|normal| normal.mean.is_finite() && normal.sd.is_normal()) {
        return None;
    }
    if let [only] = normals[..] {
        return Some(Rc::new(only));
    }
    let component =
        |(leaf, normal): (&Leaf, Normal)| Component { position: leaf.position, share: leaf.ln_share.exp(), normal };
    let components: Vec<Component> = leaves(integral).iter().zip(normals).map(component).collect();
    if rippling(&components, 0) > MOST_RIPPLING {
        return None;
    }
    let own = integral.clone();
    let ln_mean = move |ln_g: &dyn Fn(Normal) -> f64| own.ln_mean(&|position| at(position).map_or(f64::NAN, ln_g));
    let Normal { mean, sd } = merged(&components).normal;
    let heaviest = components.iter().map(|component| component.share).fold(0.0, f64::max);
    let least_heavy = heaviest * (LIGHT_BAND - integral.rule.depth.min(-LN_LEAST_SHARE - LIGHT_BAND)).exp();
    let light = components.iter().filter(|component| component.share < least_heavy);
    let in_light: f64 = light.map(|component| component.share * mean_square(component.normal, mean)).sum();
    // Heavy tails take an integral of their own, which fails where the moment does not exist.
    let moment = |power: f64| ln_mean(&|normal| power / 2.0 * mean_square(normal, mean).ln()).map(f64::exp);
    let variance = if known == 2 && in_light < integral.error * sd * sd { Some(sd * sd) } else { moment(2.0) };
    let has_mean = variance.is_some() || known > 0 || moment(1.0).is_some();
    let parts = components.iter().map(|component| (component.share, component.normal));
    Some(Rc::new(Blend::new(parts, has_mean.then_some(mean), variance, Box::new(ln_mean))))
}

pub fn of_coordinate(integral: &Rc<Integral>, coordinate: usize, known_moments: usize) -> Option<DistRef> {
    let gaussian = integral.part.gaussian()?;
    let column = gaussian.column_of(coordinate)?;
    let of_leaf = |leaf: &Leaf| gaussian.given(&integral.part.point_at(&leaf.position)).normals();
    let table = integral.normals.get_or_init(|| leaves(integral).iter().map(of_leaf).collect());
    let own = integral.clone();
    let at = move |position: &Position| Some(own.part.gaussian()?.given(&own.part.point_at(position)).normal(column));
    blended(integral, table.iter().map(|normals| normals[column]).collect(), at, known_moments)
}

/// A formula as a constant and a slope for each normal unknown, at some outer values.
struct Linear {
    /// With the normal unknowns at their means.
    point: Vec<f64>,
    there: Normal,
    slopes: Vec<Entry>,
    /// That which the unknowns give it.
    variance: f64,
}

impl Linear {
    /// The formula is tried one sd along each of these columns.
    fn at(integral: &Integral, position: &Position, formula: &Given, columns: &[usize]) -> Option<Self> {
        let gaussian = integral.part.gaussian()?;
        let mut point = integral.part.point_at(position);
        let mut given = gaussian.given(&point);
        given.put_means(&mut point);
        let there = formula(&point)?;
        let mut slopes = Vec::new();
        for &column in columns {
            let coordinate = gaussian.coordinates[column];
            let mean = point[coordinate];
            point[coordinate] += given.normal(column).sd.max(1e-6 * mean.abs());
            let value = (formula(&point)?.mean - there.mean) / (point[coordinate] - mean);
            point[coordinate] = mean;
            if value != 0.0 {
                slopes.push(Entry { column, value });
            }
        }
        Some(Self { variance: given.variance(&slopes), point, there, slopes })
    }

    /// Whether the formula keeps to it at draws that are thrown far out.
    fn holds(&self, gaussian: &Gaussian, formula: &Given) -> bool {
        let mut draws = vec![self.point.clone(); 6];
        gaussian.given(&self.point).draw(&mut draws, &[], &mut Random::new(0, 0));
        draws.into_iter().zip([3.0, -3.0, 30.0, -30.0, 100.0, -100.0]).all(|(draw, reach)| {
            let far: Vec<f64> = draw.iter().zip(&self.point).map(|(x, mean)| mean + reach * (x - mean)).collect();
            let change = |slope: &Entry| {
                let coordinate = gaussian.coordinates[slope.column];
                slope.value * (far[coordinate] - self.point[coordinate])
            };
            let expected = self.there.mean + self.slopes.iter().map(change).sum::<f64>();
            let tolerance = 1e-5 * self.variance.sqrt() + 1e-12 * expected.abs();
            formula(&far).is_some_and(|found| (found.mean - expected).abs() <= tolerance && found.sd == self.there.sd)
        })
    }

    fn normal(&self) -> Normal {
        Normal { mean: self.there.mean, sd: (self.variance + self.there.sd.powi(2)).sqrt() }
    }
}

pub fn of_formula(integral: &Rc<Integral>, formula: Given, known_moments: &dyn Fn() -> usize) -> Option<DistRef> {
    let gaussian = integral.part.gaussian().filter(|gaussian| gaussian.coordinates.len() <= MOST_TRIED)?;
    let heaviest = leaves(integral).iter().max_by(|a, b| a.ln_share.total_cmp(&b.ln_share))?;
    let all: Vec<usize> = (0..gaussian.coordinates.len()).collect();
    let linear = Linear::at(integral, &heaviest.position, &formula, &all)?;
    if !linear.holds(gaussian, &formula) {
        return None;
    }
    let columns: Vec<usize> = linear.slopes.iter().map(|slope| slope.column).collect();
    let own = integral.clone();
    let at = move |position: &Position| Some(Linear::at(&own, position, &formula, &columns)?.normal());
    let normals = leaves(integral).iter().map(|leaf| at(&leaf.position)).collect::<Option<_>>()?;
    blended(integral, normals, at, known_moments())
}
