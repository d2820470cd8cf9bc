//! Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024).

/// Past this shape, the weights' tail is too heavy for any estimate from them to be trusted.
pub const MOST_SHAPE: f64 = 0.7;
const FEWEST_IN_TAIL: usize = 5;
/// The fitted shape is drawn towards a half, as if by this many more weights.
const PRIOR_COUNT: f64 = 10.0;

/// A generalised Pareto distribution from 0.
struct Pareto {
    shape: f64,
    scale: f64,
}

impl Pareto {
    /// By Zhang and Stephens (2009), who average b = −shape / scale over a grid, weighted by its profile likelihood.
    fn fitted(ascending: &[f64]) -> Self {
        let count = ascending.len() as f64;
        let largest = ascending[ascending.len() - 1];
        let quartile = ascending[(count / 4.0 + 0.5) as usize - 1];
        // A few factors can share one logarithm without overflow.
        let ln_product = |b: f64, some: &[f64]| some.iter().map(|x| 1.0 - b * x).product::<f64>().ln();
        let shape_given = |b: f64| ascending.chunks(12).map(|some| ln_product(b, some)).sum::<f64>() / count;
        let size = 30 + count.sqrt() as usize;
        let on_grid =
            |place: usize| 1.0 / largest + (1.0 - (size as f64 / (place as f64 + 0.5)).sqrt()) / (3.0 * quartile);
        let grid: Vec<f64> = (0..size).map(on_grid).collect();
        let ln_likelihood = |&b: &f64| {
            let shape = shape_given(b);
            count * ((-b / shape).ln() - shape - 1.0)
        };
        let ln_likelihoods: Vec<f64> = grid.iter().map(ln_likelihood).collect();
        let highest = ln_likelihoods.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let weights: Vec<f64> = ln_likelihoods.iter().map(|ln| (ln - highest).exp()).collect();
        let b = grid.iter().zip(&weights).map(|(b, weight)| b * weight).sum::<f64>() / weights.iter().sum::<f64>();
        let shape = shape_given(b);
        Self { shape: (count * shape + PRIOR_COUNT / 2.0) / (count + PRIOR_COUNT), scale: -shape / b }
    }

    fn quantile(&self, p: f64) -> f64 {
        self.scale * (-self.shape * (-p).ln_1p()).exp_m1() / self.shape
    }
}

/// Puts the quantiles of a Pareto tail in place of the largest weights, and gives its shape, k. All the weights are
/// scaled so that the largest was 1. A tail that is level has a shape of −∞, and one that cannot be fitted has +∞.
pub fn smooth(ln_weights: &mut [f64]) -> f64 {
    let count = ln_weights.len();
    let in_tail = (0.2 * count as f64).min(3.0 * (count as f64).sqrt()).ceil() as usize;
    let highest = ln_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if in_tail < FEWEST_IN_TAIL || !highest.is_finite() {
        return f64::INFINITY;
    }
    for ln_weight in ln_weights.iter_mut() {
        *ln_weight = (*ln_weight - highest).max(f64::NEG_INFINITY);
    }
    let mut places: Vec<usize> = (0..count).collect();
    let by_weight = |a: &usize, b: &usize| ln_weights[*a].total_cmp(&ln_weights[*b]);
    let (_, &mut below, tail) = places.select_nth_unstable_by(count - in_tail - 1, by_weight);
    tail.sort_unstable_by(by_weight);
    let threshold = ln_weights[below].exp();
    if threshold > 1.0 - 1e-9 {
        return f64::NEG_INFINITY;
    }
    let excesses: Vec<f64> = tail.iter().map(|&place| (ln_weights[place].exp() - threshold).max(1e-300)).collect();
    let pareto = Pareto::fitted(&excesses);
    if !(pareto.shape.is_finite() && pareto.scale > 0.0) {
        return f64::INFINITY;
    }
    for (rank, &place) in tail.iter().enumerate() {
        ln_weights[place] = (threshold + pareto.quantile((rank as f64 + 0.5) / in_tail as f64)).ln().min(0.0);
    }
    pareto.shape
}
