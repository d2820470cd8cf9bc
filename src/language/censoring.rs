//! Censoring simulated values as the data were censored.

use crate::math::random::Random;

/// When each row would have been censored. For a row that was not, that is drawn from the Kaplan–Meier curve of the
/// censored rows, beyond the row's own value.
fn censoring_times(values: &[f64], is_censored: &[bool], random: &mut Random) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).filter(|&row| !values[row].is_nan()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]).then(is_censored[a].cmp(&is_censored[b])));
    let mut still_watched = Vec::with_capacity(order.len());
    let mut share = 1.0;
    for (rank, &row) in order.iter().enumerate() {
        share *= 1.0 - f64::from(is_censored[row]) / (order.len() - rank) as f64;
        still_watched.push(share);
    }
    let mut times = vec![f64::INFINITY; values.len()];
    for (rank, &row) in order.iter().enumerate() {
        let level = still_watched[rank] * random.uniform();
        let end = if is_censored[row] { rank } else { still_watched.partition_point(|&share| share > level) };
        times[row] = order.get(end).map_or(f64::INFINITY, |&other| values[other]);
    }
    times
}

/// Cuts each of `draws` short where its row would have been censored, and gives which were. The draws may go over the
/// rows several times. `arguments` are those of each row's distribution, which end in 1 where it is censored.
pub fn censor(draws: &mut [f64], values: &[f64], arguments: &[Vec<f64>], random: &mut Random) -> Vec<bool> {
    let is_censored: Vec<bool> = arguments.iter().map(|row| row.last() == Some(&1.0)).collect();
    let mut flags = Vec::new();
    for copy in draws.chunks_mut(values.len().max(1)) {
        for (draw, time) in copy.iter_mut().zip(censoring_times(values, &is_censored, random)) {
            flags.push(*draw > time);
            if *draw > time {
                *draw = time;
            }
        }
    }
    flags
}
