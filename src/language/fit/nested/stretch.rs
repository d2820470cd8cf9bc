//! A change of variable under which even steps are fine at every hump and wall, and grow long away from them.

use super::Hump;
use crate::math::{Interval, search};

/// Steps are nearly even within this many widths of a hump.
const EVEN_WIDTHS: f64 = 3.0;

/// t(x) = Σ K asinh((x − centre) / (K width)) + ln(x − low) − ln(high − x), less the term of any infinite wall.
/// Near a lone hump, t counts its widths.
#[derive(Clone, Default)]
pub struct Stretch {
    pub humps: Vec<Hump>,
    /// The ends of the part that has any density, where it stops short.
    pub walls: [Option<f64>; 2],
}

impl Stretch {
    /// Around a hump at 0 with a width of 1.
    pub fn standard() -> Self {
        Self { humps: vec![Hump { centre: 0.0, width: 1.0, height: 0.0 }], walls: [None; 2] }
    }

    pub fn range(&self) -> Interval {
        let [low, high] = self.walls;
        Interval::new(low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))
    }

    pub fn t(&self, x: f64) -> f64 {
        let of_hump = |hump: &Hump| EVEN_WIDTHS * ((x - hump.centre) / (EVEN_WIDTHS * hump.width)).asinh();
        let [low, high] = self.walls.map(|wall| wall.map_or(0.0, |wall| (x - wall).abs().ln()));
        self.humps.iter().map(of_hump).sum::<f64>() + low - high
    }

    pub fn x(&self, t: f64) -> f64 {
        match (&self.humps[..], self.walls) {
            ([hump], [None, None]) => hump.centre + EVEN_WIDTHS * hump.width * (t / EVEN_WIDTHS).sinh(),
            _ => search::root_within(&|x| self.t(x) - t, self.range().within(Interval::around(0.0, 1e150)), 1e-11),
        }
    }

    /// ln dx/dt.
    pub fn ln_slope(&self, x: f64) -> f64 {
        let of_hump = |hump: &Hump| (hump.width.powi(2) + ((x - hump.centre) / EVEN_WIDTHS).powi(2)).sqrt().recip();
        let of_walls = self.walls.iter().flatten().map(|wall| (x - wall).abs().recip());
        -self.humps.iter().map(of_hump).chain(of_walls).sum::<f64>().ln()
    }
}
