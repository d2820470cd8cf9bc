//! Rank-normalised split R-hat, effective sample sizes and Monte Carlo error, as defined by Vehtari,
//! Gelman, Simpson, Carpenter and Bürkner (2021).

use crate::math::random::normal_quantile;
use crate::math::{Interval, mean, sort};
use std::f64::consts::TAU;

/// Of one quantity's draws.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Diagnostics {
    pub r_hat: f64,
    pub bulk_ess: f64,
    pub tail_ess: f64,
    /// The Monte Carlo standard error of the mean.
    pub mcse: f64,
    /// After warm-up, over all chains.
    pub draws: usize,
    pub divergences: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    Divergences(usize),
    RHat(f64),
    /// In the bulk or in the tails.
    Ess(f64),
}

/// In place, by radix 2.
fn fourier(values: &mut [(f64, f64)], turns: &[(f64, f64)]) {
    let size = values.len();
    for index in 0..size {
        let mirror = index.reverse_bits() >> (usize::BITS - size.ilog2());
        if index < mirror {
            values.swap(index, mirror);
        }
    }
    for level in 0..size.ilog2() {
        let (half, mut pair) = (1 << level, 0);
        while pair < size / 2 {
            let low = pair + (pair >> level << level);
            let (a, b, turn) = (values[low], values[low + half], turns[(pair & (half - 1)) * (size >> (level + 1))]);
            let turned = (b.0 * turn.0 - b.1 * turn.1, b.0 * turn.1 + b.1 * turn.0);
            (values[low], values[low + half], pair) =
                ((a.0 + turned.0, a.1 + turned.1), (a.0 - turned.0, a.1 - turned.1), pair + 1);
        }
    }
}

/// By lag, averaged over an even number of chains, which lie one after another. Two share each transform.
fn autocovariance(draws: &[f64], length: usize) -> Vec<f64> {
    let size = (2 * length).next_power_of_two();
    let turns: Vec<(f64, f64)> =
        (0..size / 2).map(|index| (TAU * index as f64 / size as f64).sin_cos()).map(|(sin, cos)| (cos, sin)).collect();
    let mut power = vec![(0.0, 0.0); size];
    for pair in draws.chunks_exact(2 * length) {
        let (first, second) = pair.split_at(length);
        let (centres, mut values) = ((mean(first), mean(second)), vec![(0.0, 0.0); size]);
        (0..length).for_each(|index| values[index] = (first[index] - centres.0, second[index] - centres.1));
        fourier(&mut values, &turns);
        (0..size)
            .for_each(|index| power[index].0 += values[index].0 * values[index].0 + values[index].1 * values[index].1);
    }
    fourier(&mut power, &turns);
    power[..length].iter().map(|value| value.0 / (size * draws.len()) as f64).collect()
}

pub fn autocorrelation(draws: &[f64], length: usize) -> Vec<f64> {
    let covariances = autocovariance(draws, length);
    covariances.iter().map(|covariance| if covariances[0] > 0.0 { covariance / covariances[0] } else { 1.0 }).collect()
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre) * (value - centre)).sum::<f64>() / (values.len() - 1) as f64
}

fn of_each(draws: &[f64], length: usize, statistic: fn(&[f64]) -> f64) -> Vec<f64> {
    draws.chunks(length).map(statistic).collect()
}

/// Chains that never move get an R-hat of infinity.
fn r_hat(draws: &[f64], length: usize) -> f64 {
    let ratio = variance(&of_each(draws, length, mean)) / mean(&of_each(draws, length, variance));
    (ratio + 1.0 - 1.0 / length as f64).sqrt().min(f64::INFINITY)
}

/// Sums the autocorrelations in pairs for as long as they stay positive, and keeps them falling (Geyer, 1992).
fn ess(draws: &[f64], length: usize) -> f64 {
    let (count, covariances) = (draws.len() as f64, autocovariance(draws, length));
    if Interval::spanning(draws.iter().copied()).width() == 0.0 {
        return count;
    }
    let (within, total) = (
        covariances[0] * length as f64 / (length - 1) as f64,
        covariances[0] + variance(&of_each(draws, length, mean)),
    );
    let correlation = |lag: usize| if lag == 0 { 1.0 } else { 1.0 - (within - covariances[lag]) / total };
    let pair = |lag: usize| correlation(lag) + correlation(lag + 1);
    let (mut lag, mut sum, mut least) = (0, 0.0, f64::INFINITY);
    while lag + 4 < length && pair(lag) > 0.0 {
        least = least.min(pair(lag));
        (sum, lag) = (sum + least, lag + 2);
    }
    let last = if pair(lag) >= 0.0 { correlation(lag) } else { correlation(lag).max(0.0) };
    count / (2.0 * sum - 1.0 + last).max(1.0 / count.log10())
}

/// Each draw as the normal score of its rank. Ties share their mean rank.
fn normal_scores(draws: &[f64], sorted: &[f64]) -> Vec<f64> {
    let score = |&draw: &f64| {
        let below = sorted.partition_point(|&other| other < draw);
        let ties = if sorted.get(below + 1) == Some(&draw) {
            sorted[below..].partition_point(|&other| other <= draw)
        } else {
            1
        };
        normal_quantile((below as f64 + (ties + 1) as f64 / 2.0 - 0.375) / (draws.len() as f64 + 0.25))
    };
    draws.iter().map(score).collect()
}

fn quantile(sorted: &[f64], p: f64) -> f64 {
    let place = p * (sorted.len() - 1) as f64;
    Interval::new(sorted[place as usize], sorted[place.ceil() as usize]).at(place.fract())
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sort(&mut sorted);
    sorted
}

impl Diagnostics {
    /// The one definition of convergence, with the thresholds of Vehtari and others (2021). `None` where all is well.
    pub fn doubt(all: &[Self]) -> Option<Doubt> {
        let r_hat = all.iter().fold(0.0, |worst, it| it.r_hat.max(worst));
        let ess = all.iter().fold(f64::INFINITY, |worst, it| it.bulk_ess.min(it.tail_ess).min(worst));
        match all.first()?.divergences {
            0 if r_hat >= 1.01 => Some(Doubt::RHat(r_hat)),
            0 => (ess < 400.0).then_some(Doubt::Ess(ess)),
            count => Some(Doubt::Divergences(count)),
        }
    }

    /// The fewest draws in a chain that can be diagnosed.
    pub const FEWEST_DRAWS: usize = 8;

    /// `draws` holds chains of `length`, one after another.
    pub fn of(draws: &[f64], length: usize, divergences: usize) -> Self {
        let half = length / 2;
        let split: Vec<f64> = draws
            .chunks(length)
            .flat_map(|chain| [&chain[..half], &chain[length - half..]])
            .flatten()
            .copied()
            .collect();
        let (ranked, all) = (sorted(&split), sorted(draws));
        let (scores, median) = (normal_scores(&split, &ranked), quantile(&ranked, 0.5));
        // Folded about the median, R-hat sees chains that differ only in width.
        let folded: Vec<f64> = split.iter().map(|draw| (draw - median).abs()).collect();
        let [lower, upper] = [0.05, 0.95].map(|p| {
            let cut = quantile(&all, p);
            ess(&split.iter().map(|&draw| f64::from(draw <= cut)).collect::<Vec<_>>(), half)
        });
        Self {
            r_hat: r_hat(&scores, half).max(r_hat(&normal_scores(&folded, &sorted(&folded)), half)),
            bulk_ess: ess(&scores, half),
            tail_ess: lower.min(upper),
            mcse: (variance(draws) / ess(&split, half)).sqrt(),
            draws: draws.len(),
            divergences,
        }
    }
}
