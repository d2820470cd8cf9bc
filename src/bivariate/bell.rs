//! A multiple of a normal density.

use statrs::consts::LN_SQRT_2PI;

/// exp(ln_height − ½ ((x − centre) / width)²). With an infinite width it is level.
#[derive(Clone, Copy, Debug)]
pub struct Bell {
    pub centre: f64,
    pub width: f64,
    pub ln_height: f64,
}

impl Bell {
    pub const LEVEL: Self = Self { centre: 0.0, width: f64::INFINITY, ln_height: 0.0 };

    /// With a height of 1.
    pub fn around(centre: f64, width: f64) -> Self {
        Self { centre, width, ln_height: 0.0 }
    }

    pub fn ln_at(self, x: f64) -> f64 {
        self.ln_height - 0.5 * ((x - self.centre) / self.width).powi(2)
    }

    pub fn ln_area(self) -> f64 {
        self.ln_height + self.width.ln() + LN_SQRT_2PI
    }

    /// Precisions add, written so that no width is squared.
    pub fn times(self, other: Self) -> Self {
        let (narrow, wide) = if self.width < other.width { (self, other) } else { (other, self) };
        let ratio = if wide.width.is_finite() { narrow.width / wide.width } else { 0.0 };
        let gap = wide.centre - narrow.centre;
        let stretch = (1.0 + ratio * ratio).sqrt();
        Self {
            centre: narrow.centre + gap * (ratio / stretch) * (ratio / stretch),
            width: narrow.width / stretch,
            ln_height: self.ln_height + other.ln_height - 0.5 * (gap / wide.width / stretch).powi(2),
        }
    }

    /// Steps across it, which are not finite where it is level.
    pub fn knots(self) -> [f64; 5] {
        [-7.0, -2.5, 0.0, 2.5, 7.0].map(|z| self.centre + z * self.width)
    }
}
