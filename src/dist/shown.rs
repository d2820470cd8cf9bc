//! A distribution's numbers as text: with the digits that its spread calls for, and that its draws allow.

use super::{Dist, Tail};
use crate::math::Interval;
use crate::text::write;

impl dyn Dist + '_ {
    /// The Monte Carlo error of a number in the middle of the distribution.
    fn central_error(&self) -> Option<f64> {
        Some(self.sd().unwrap_or(self.spread()) / self.effective_draws()?.sqrt())
    }

    /// A mean, sd or median, with its error if it has one.
    pub fn shown(&self, value: Option<f64>) -> String {
        let show = |value| {
            self.central_error()
                .map_or_else(|| write::resolved(value, self.spread()), |error| write::with_error(value, error))
        };
        value.map_or("none".into(), show)
    }

    /// As `shown`, for a sentence, where a bare ± would read as the distribution's own width.
    pub fn shown_in_words(&self, value: f64) -> String {
        let shown = self.shown(Some(value));
        match shown.split_once(" ± ") {
            Some((value, error)) => format!("{value} (Monte Carlo error {error})"),
            None => shown,
        }
    }

    /// A mode, which draws place far less well than a mean.
    pub fn shown_mode(&self, mode: f64) -> String {
        self.central_error()
            .map_or_else(|| self.shown(Some(mode)), |error| format!("about {}", write::to_error(mode, 10.0 * error)))
    }

    /// One end of an interval.
    pub fn shown_end(&self, interval: Interval, end: f64) -> String {
        // An end that someone typed is short, and exact.
        let Some(draws) = self.effective_draws().filter(|_| !self.is_counts() && write::exact(end).len() > 9) else {
            return write::end_of(interval, end);
        };
        let error = |end: f64| {
            let share = self.tail(Tail::Lower, end);
            let reach = ((share * (1.0 - share)).max(1.0 / draws) / draws).sqrt();
            (self.quantile(Tail::Lower, share + reach) - self.quantile(Tail::Lower, share - reach)) / 2.0
        };
        // Both ends get the same digits, unless one is far better known.
        write::to_error(end, error(interval.low).max(error(interval.high)).min(4.0 * error(end)))
    }

    pub fn shown_interval(&self, interval: Interval) -> String {
        format!("[{}, {}]", self.shown_end(interval, interval.low), self.shown_end(interval, interval.high))
    }
}
