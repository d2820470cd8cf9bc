//! The lines of a script that print the probability of a range. One too small to work out is never printed as 0.

use super::Language;
use crate::math::Interval;
use crate::model::literal;

/// What the script has worked the posterior out as.
#[derive(Clone, Copy)]
pub enum Source {
    /// A named family, with its distribution function.
    Tails,
    /// Cells in one unknown, which end where the range does.
    Line,
    /// Cells in two unknowns, or a million draws, which leave out the far tails.
    Plane,
    /// Some thousands of draws.
    Draws,
}

impl Source {
    /// How many equally likely cells it can be cut into, with their widths still well known.
    pub fn equal_cells(self) -> u32 {
        match self {
            Self::Tails | Self::Line => 10_000,
            Self::Plane => 400,
            Self::Draws => 100,
        }
    }
}

pub fn lines(range: Interval, source: Source, language: Language) -> String {
    let low = literal(range.low.max(-1e300));
    let high = literal(range.high.min(1e300));
    // A difference of two tails keeps its digits only if they are the smaller ones.
    let probability = match (source, language) {
        (Source::Tails, Language::R) => format!("abs(diff(cdf(c({low}, {high}), lower.tail = cdf({low}) < 0.5)))"),
        (Source::Tails, Language::Python) => {
            format!("abs(np.diff((posterior.cdf if posterior.cdf({low}) < 0.5 else posterior.sf)([{low}, {high}]))[0])")
        }
        _ => format!("sum(w[(value >= {low}) & (value <= {high})])"),
    };
    let least = match source {
        Source::Tails | Source::Line => "1e-280",
        Source::Plane => "1e-6",
        Source::Draws => "1e-3",
    };
    match language {
        Language::R => format!(
            "p <- {probability}\ncat(\"probability of the range\\n\", if (p < {least}) \"under {least}\" else p, \"\\n\")\n"
        ),
        Language::Python => format!(
            "p = {probability}\nprint(\"probability of the range\")\nprint(\"under {least}\" if p < {least} else p)\n"
        ),
    }
}
