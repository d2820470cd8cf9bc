//! A distribution's numbers as text: with the digits that its spread calls for, and that its draws allow.

use super::{Dist, Tail};
use crate::math::Interval;
use crate::text::write;

impl dyn Dist + '_ {
    /// The Monte Carlo error of `centre`: of the mean, or of the median where there is no mean.
    fn central_error(&self) -> Option<f64> {
        self.mean_error().or_else(|| self.quantile_error(0.5))
    }

    /// Draws that are all tied around a value give an error of 0, which is left out.
    fn shown_with(&self, value: Option<f64>, error: Option<f64>) -> String {
        match (value, error) {
            (None, _) if self.effective_draws().is_some() => "tails may be too heavy".into(),
            (None, _) => "does not exist".into(),
            (Some(value), Some(error)) if error != 0.0 => write::with_error(value, error),
            (Some(value), _) => write::resolved(value, self.spread()),
        }
    }

    /// A mean or other centre, with its error if it has one.
    pub fn shown(&self, value: Option<f64>) -> String {
        self.shown_with(value, self.central_error())
    }

    /// A centre without its error. It is told from values `apart` away, as far as any draws allow.
    pub fn shown_centre(&self, value: f64, apart: f64) -> String {
        match self.central_error() {
            Some(error) if error > 0.0 => write::to_error(value, error),
            _ => write::resolved(value, apart),
        }
    }

    pub fn shown_sd(&self) -> String {
        self.shown_with(self.sd(), self.sd_error())
    }

    pub fn shown_median(&self) -> String {
        self.shown_quantile(0.5)
    }

    /// The quantile with `p` below it.
    pub fn shown_quantile(&self, p: f64) -> String {
        let value = if p == 0.5 { self.median() } else { self.quantile(Tail::Lower, p) };
        let error = self.quantile_error(p);
        if self.is_counts() && error.is_none_or(|error| error < 5.0) {
            write::given(value)
        } else {
            self.shown_with(Some(value), error)
        }
    }

    /// A mode, which draws place far less well than a mean.
    pub fn shown_mode(&self, mode: f64) -> String {
        if self.is_discrete() && self.effective_draws().is_some() {
            return format!("about {}", self.shown_atom(mode));
        }
        match self.central_error() {
            Some(error) => format!("about {}", write::to_error(mode, 10.0 * error)),
            None => self.shown(Some(mode)),
        }
    }

    /// One of a discrete distribution's values: whole where it is short, as when someone chose it. 4/7 reads 0.571.
    pub fn shown_atom(&self, value: f64) -> String {
        let whole = write::given(value);
        if whole.chars().count() < 12 || value.fract() == 0.0 {
            return whole;
        }
        let gaps = self.atoms().windows(2).map(|pair| pair[1].at - pair[0].at);
        write::resolved_brief(value, gaps.fold(value.abs(), f64::min))
    }

    /// One end of an interval.
    pub fn shown_end(&self, interval: Interval, end: f64) -> String {
        // An end that someone typed is short, and exact.
        if self.effective_draws().is_none() || write::exact(end).len() <= 9 {
            return write::end_of(interval, end);
        }
        let error = |end: f64| self.quantile_error(self.tail(Tail::Lower, end)).unwrap_or(0.0);
        // Both ends get the same digits, unless one is far better known.
        write::to_error(end, error(interval.low).max(error(interval.high)).min(4.0 * error(end)))
    }

    pub fn shown_interval(&self, interval: Interval) -> String {
        format!("[{}, {}]", self.shown_end(interval, interval.low), self.shown_end(interval, interval.high))
    }
}
