//! A figure that plays, as the stops of a film.

use super::Lens;
use crate::controls::Player;
use crate::render::motion::DURATION;

// Times are in milliseconds.
/// The first steps of a count are each worth a look, and the later ones pass quickly.
const SLOW_STOPS: usize = 24;
const SLOW: f64 = 900.0;
const QUICK: f64 = 160.0;
/// Each later stop of a count is this many times as far on.
const GROWTH: f64 = 1.15;
const MOST_STEADY_STOPS: f64 = 50.0;
/// A still that is shown for no longer than this leaves no time to read its sentence.
const READING: f64 = 3200.0;

/// One state of the figure.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    at: f64,
    pub milliseconds: f64,
}

impl Stop {
    /// Whether there is time to move to it from the last.
    pub fn is_moved_to(self) -> bool {
        self.milliseconds > DURATION
    }
}

fn stops_of(player: Player) -> Vec<Stop> {
    let Player { end, stride, .. } = player;
    let mut stops = Vec::new();
    let mut at = 0.0;
    while at < end {
        let (step, milliseconds) = match player.steady_speed() {
            Some(_) if end <= MOST_STEADY_STOPS => (stride, READING),
            Some(speed) => (end / MOST_STEADY_STOPS, 1000.0 * end / MOST_STEADY_STOPS / speed),
            None if stops.len() < SLOW_STOPS => (stride, SLOW),
            None => ((at * (GROWTH - 1.0) / stride).ceil() * stride, QUICK),
        };
        stops.push(Stop { at, milliseconds });
        at += step;
    }
    stops.push(Stop { at: end, milliseconds: READING });
    stops
}

impl Lens {
    /// None where the figure does not play.
    pub fn film_stops(&self) -> Vec<Stop> {
        self.player().filter(|player| player.end > 0.0).map(stops_of).unwrap_or_default()
    }

    pub fn go_to_stop(&mut self, stop: Stop) {
        let Some(player) = self.player() else { return };
        if let Ok(there) = self.history.present.edited(vec![player.key.set(stop.at)]) {
            self.history.present = there;
        }
        self.refresh();
    }
}
