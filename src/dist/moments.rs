//! A mean and a variance, either of which may not exist.

#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub mean: Option<f64>,
    pub variance: Option<f64>,
}

impl Moments {
    /// A moment that is infinite or undefined does not exist.
    pub fn where_finite(mean: f64, variance: f64) -> Self {
        Self { mean: mean.is_finite().then_some(mean), variance: variance.is_finite().then_some(variance) }
    }
}

impl From<[Option<f64>; 2]> for Moments {
    fn from([mean, variance]: [Option<f64>; 2]) -> Self {
        Self { mean, variance }
    }
}
