//! Rank-normalised split R-hat, effective sample sizes and Monte Carlo error, as defined by Vehtari,
//! Gelman, Simpson, Carpenter and Bürkner (2021).

use super::fourier::{Complex, Fourier};
use crate::math::random::normal_quantile;
use crate::math::{Interval, mean, sort};

/// The thresholds of convergence that Vehtari and others recommend.
const R_HAT_LIMIT: f64 = 1.01;
const LEAST_ESS: f64 = 400.0;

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

/// By lag, averaged over an even number of chains, which lie one after another. It is the transform of the power
/// spectrum. Two chains share each transform, as its real and imaginary parts.
fn autocovariance(draws: &[f64], length: usize) -> Vec<f64> {
    // Padding with zeros keeps the end of a chain from wrapping round to its start.
    let size = (2 * length).next_power_of_two();
    let fourier = Fourier::new(size);
    let mut power = vec![Complex::default(); size];
    for pair in draws.chunks_exact(2 * length) {
        let (first, second) = pair.split_at(length);
        let centre = Complex { re: mean(first), im: mean(second) };
        let mut values = vec![Complex::default(); size];
        for index in 0..length {
            values[index] = Complex { re: first[index], im: second[index] } - centre;
        }
        fourier.transform(&mut values);
        for (total, value) in power.iter_mut().zip(&values) {
            total.re += value.squared_modulus();
        }
    }
    fourier.transform(&mut power);
    power[..length].iter().map(|value| value.re / (size * draws.len()) as f64).collect()
}

pub fn autocorrelation(draws: &[f64], length: usize) -> Vec<f64> {
    let covariances = autocovariance(draws, length);
    covariances.iter().map(|covariance| if covariances[0] > 0.0 { covariance / covariances[0] } else { 1.0 }).collect()
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre) * (value - centre)).sum::<f64>() / (values.len() - 1) as f64
}

fn of_each_chain(draws: &[f64], length: usize, statistic: fn(&[f64]) -> f64) -> Vec<f64> {
    draws.chunks(length).map(statistic).collect()
}

/// Chains that never move get an R-hat of infinity.
fn r_hat(draws: &[f64], length: usize) -> f64 {
    let ratio = variance(&of_each_chain(draws, length, mean)) / mean(&of_each_chain(draws, length, variance));
    (ratio + 1.0 - 1.0 / length as f64).sqrt().min(f64::INFINITY)
}

/// Sums the autocorrelations in pairs for as long as they stay positive, and keeps them falling (Geyer, 1992).
fn ess(draws: &[f64], length: usize) -> f64 {
    let count = draws.len() as f64;
    let covariances = autocovariance(draws, length);
    if Interval::spanning(draws.iter().copied()).width() == 0.0 {
        return count;
    }
    let within = covariances[0] * length as f64 / (length - 1) as f64;
    let total = covariances[0] + variance(&of_each_chain(draws, length, mean));
    let correlation = |lag: usize| if lag == 0 { 1.0 } else { 1.0 - (within - covariances[lag]) / total };
    let pair = |lag: usize| correlation(lag) + correlation(lag + 1);
    let mut lag = 0;
    let mut sum = 0.0;
    let mut least = f64::INFINITY;
    while lag + 4 < length && pair(lag) > 0.0 {
        least = least.min(pair(lag));
        sum += least;
        lag += 2;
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
        let rank = below as f64 + (ties + 1) as f64 / 2.0;
        // Blom's offsets.
        normal_quantile((rank - 0.375) / (draws.len() as f64 + 0.25))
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

/// The first and last `length / 2` draws of each chain, as chains of their own.
fn split_chains(draws: &[f64], length: usize) -> Vec<f64> {
    let half = length / 2;
    let mut split = Vec::with_capacity(draws.len());
    for chain in draws.chunks(length) {
        split.extend(&chain[..half]);
        split.extend(&chain[length - half..]);
    }
    split
}

impl Diagnostics {
    /// The one definition of convergence. `None` where all is well.
    pub fn doubt(all: &[Self]) -> Option<Doubt> {
        let divergences = all.first()?.divergences;
        let r_hat = all.iter().map(|quantity| quantity.r_hat).fold(0.0, f64::max);
        let ess = all.iter().map(|quantity| quantity.bulk_ess.min(quantity.tail_ess)).fold(f64::INFINITY, f64::min);
        if divergences > 0 {
            Some(Doubt::Divergences(divergences))
        } else if r_hat >= R_HAT_LIMIT {
            Some(Doubt::RHat(r_hat))
        } else if ess < LEAST_ESS {
            Some(Doubt::Ess(ess))
        } else {
            None
        }
    }

    /// The fewest draws in a chain that can be diagnosed.
    pub const FEWEST_DRAWS: usize = 8;

    /// `draws` holds chains of `length`, one after another.
    pub fn of(draws: &[f64], length: usize, divergences: usize) -> Self {
        let half = length / 2;
        let split = split_chains(draws, length);
        let sorted_split = sorted(&split);
        let scores = normal_scores(&split, &sorted_split);
        let median = quantile(&sorted_split, 0.5);
        // Folded about the median, R-hat sees chains that differ only in width.
        let folded: Vec<f64> = split.iter().map(|draw| (draw - median).abs()).collect();
        let folded_scores = normal_scores(&folded, &sorted(&folded));
        let sorted_draws = sorted(draws);
        let quantile_ess = |p: f64| {
            let cut = quantile(&sorted_draws, p);
            let indicators: Vec<f64> = split.iter().map(|&draw| f64::from(draw <= cut)).collect();
            ess(&indicators, half)
        };
        Self {
            r_hat: r_hat(&scores, half).max(r_hat(&folded_scores, half)),
            bulk_ess: ess(&scores, half),
            tail_ess: quantile_ess(0.05).min(quantile_ess(0.95)),
            mcse: (variance(draws) / ess(&split, half)).sqrt(),
            draws: draws.len(),
            divergences,
        }
    }
}
