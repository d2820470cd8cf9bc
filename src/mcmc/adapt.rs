//! Warm-up for HMC, after Stan's: scales from windows of draws, and the step size by dual averaging
//! (Hoffman and Gelman, 2014).

use super::Chain;
use crate::math::mean;

/// The steps after which the scales are estimated again, from the draws since the last.
const WINDOW_ENDS: [usize; 5] = [30, 60, 120, 220, 420];

pub struct Adapter {
    target_accept: f64,
    steps: usize,
    window: Vec<f64>,
    /// Since the last window: steps, the ln step size shrunk towards, the mean shortfall in acceptance, and the mean ln step size.
    averaging: [f64; 4],
}

impl Adapter {
    pub const STEPS: usize = 500;

    /// `target_accept` is the mean probability of acceptance to tune the step size for.
    pub fn new(target_accept: f64) -> Self {
        Self { target_accept, steps: 0, window: Vec::new(), averaging: [0.0; 4] }
    }

    /// To be called after each of the first `STEPS` steps.
    pub fn learn(&mut self, chain: &mut Chain, acceptance: f64) {
        let [count, centre, shortfall, average] = &mut self.averaging;
        *count += 1.0;
        *shortfall += (self.target_accept - acceptance - *shortfall) / (*count + 10.0);
        let ln_step = (*centre - count.sqrt() / 0.05 * *shortfall).clamp(-60.0, 20.0);
        *average += (ln_step - *average) * count.powf(-0.75);
        self.steps += 1;
        chain.step_size = if self.steps == Self::STEPS { *average } else { ln_step }.exp();
        self.window.extend_from_slice(&chain.position);
        if WINDOW_ENDS.contains(&self.steps) {
            let shrinkage = self.rescale(chain);
            // Smaller scales call for a step that is longer in their units.
            chain.step_size = (self.averaging[3].exp() * shrinkage).min(1.0);
            self.averaging = [0.0, (3.0 * chain.step_size).ln(), 0.0, 0.0];
        }
    }

    /// Returns the most by which any scale shrank.
    fn rescale(&mut self, chain: &mut Chain) -> f64 {
        let (window, target) = (std::mem::take(&mut self.window), &mut chain.target);
        let dimension = target.dimension();
        // The later half of the first window, in which the chain is still arriving.
        let window = &window[if self.steps == WINDOW_ENDS[0] { window.len() / 2 } else { 0 }..];
        let centred = |index: usize| {
            let values: Vec<f64> = window.iter().skip(index).step_by(dimension).copied().collect::<Vec<_>>();
            let centre = mean(&values);
            values.into_iter().map(|value| value - centre).collect::<Vec<_>>()
        };
        let covariance = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64;
        let mut shrinkage: f64 = 0.0;
        for index in (0..dimension).rev() {
            let mut values = centred(index);
            // With just two coordinates, as for a line, their correlation is taken out too.
            if (index, dimension) == (0, 2) {
                let second = centred(1);
                let slope = Some(covariance(&values, &second) / covariance(&second, &second))
                    .filter(|it| it.is_finite())
                    .unwrap_or(0.0);
                values.iter_mut().zip(&second).for_each(|(first, second)| *first -= slope * second);
                target.shear = slope * target.scales[1];
            }
            let scale = covariance(&values, &values).sqrt().max(1e-3 * target.scales[index]).min(1e100);
            shrinkage = shrinkage.max(std::mem::replace(&mut target.scales[index], scale) / scale);
        }
        shrinkage
    }
}
