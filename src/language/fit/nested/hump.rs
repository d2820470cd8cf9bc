//! Finding the top and the width of a hump from its heights alone.

/// A search ends after this many rounds, in which its width can change by a factor of 10⁴⁰.
pub const MOST_ROUNDS: usize = 90;
/// And after this many, if it has met no density at all.
const MOST_ROUNDS_IN_THE_DARK: usize = 16;
/// The width is right once ln f bends by about 1 across it.
const RIGHT_BEND: std::ops::Range<f64> = 0.4..5.0;
const GROWTH: f64 = 3.0;
const MOST_SHRINKING: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Hump {
    pub centre: f64,
    /// The sd of a normal density with the same curvature.
    pub width: f64,
    /// ln f at the centre.
    pub height: f64,
}

/// The parabola through the heights at a hump's centre and sides, in units of its width.
struct Parabola {
    slope: f64,
    /// Minus the second derivative.
    bend: f64,
}

impl Hump {
    pub fn sides(self) -> [f64; 2] {
        [self.centre - self.width, self.centre + self.width]
    }

    /// By Laplace's approximation.
    pub fn ln_mass(self) -> f64 {
        self.height + (self.width * std::f64::consts::TAU.sqrt()).ln()
    }

    /// Whether the two have one place and much the same width.
    pub fn is_like(self, other: Self) -> bool {
        let narrower = self.width.min(other.width);
        (self.centre - other.centre).abs() < 1.5 * narrower && self.width.max(other.width) < 4.0 * narrower
    }

    fn parabola(self, heights: [f64; 2]) -> Parabola {
        // A hump that leans on a wall is measured on its open side.
        let [left, right] = match heights {
            [f64::NEG_INFINITY, open] | [open, f64::NEG_INFINITY] if open < self.height => [open, open],
            _ => heights,
        };
        Parabola { slope: (right - left) / 2.0, bend: 2.0 * self.height - left - right }
    }

    /// The end of the search, if the heights at its sides show that it is near enough.
    pub fn settled(self, heights: [f64; 2]) -> Option<Self> {
        let Parabola { slope, bend } = self.parabola(heights);
        (RIGHT_BEND.contains(&bend) && slope.abs() < bend).then(|| Self {
            centre: self.centre + self.width * slope / bend,
            width: self.width / bend.sqrt(),
            height: self.height + slope * slope / (2.0 * bend),
        })
    }

    /// A third place to try: the top of the parabola, or with no top further uphill.
    pub fn vertex(self, heights: [f64; 2]) -> f64 {
        let Parabola { slope, bend } = self.parabola(heights);
        let widths = if bend > 0.0 { slope / bend } else { GROWTH * slope.signum() };
        self.centre + if widths.is_finite() { self.width * widths.clamp(-1e6, 1e6) } else { 0.0 }
    }

    /// At the highest of the places that were tried, so that the search never goes down.
    pub fn advanced(self, heights: [f64; 2], at_vertex: f64) -> Self {
        let Parabola { bend, .. } = self.parabola(heights);
        let [left, right] = self.sides();
        let mut best = Self { centre: self.vertex(heights), height: at_vertex, ..self };
        let is_walking = heights.iter().any(|&side| side > at_vertex.max(self.height));
        for (centre, height) in [(left, heights[0]), (right, heights[1]), (self.centre, self.height)] {
            if height >= best.height || best.height.is_nan() {
                best = Self { centre, height, ..self };
            }
        }
        let change = if is_walking {
            2.0
        } else if bend > 0.0 {
            bend.sqrt().recip().clamp(MOST_SHRINKING.recip(), GROWTH)
        } else {
            GROWTH
        };
        Self { width: (self.width * change).min(1e100).max(1e-15 * best.centre.abs()), ..best }
    }

    /// Where the search ends. `ln_f` gives `None` to stop it early.
    pub fn climbed(self, mut ln_f: impl FnMut(f64) -> Option<f64>) -> Option<Self> {
        let mut hump = Self { height: ln_f(self.centre)?, ..self };
        for round in 0..MOST_ROUNDS {
            if round == MOST_ROUNDS_IN_THE_DARK && hump.height == f64::NEG_INFINITY {
                break;
            }
            let [left, right] = hump.sides();
            let heights = [ln_f(left)?, ln_f(right)?];
            if let Some(settled) = hump.settled(heights) {
                return Some(settled);
            }
            hump = hump.advanced(heights, ln_f(hump.vertex(heights))?);
        }
        Some(hump)
    }
}
