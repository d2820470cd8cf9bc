//! The lines of a script that print a posterior's summaries.

use super::Language;
use crate::dist::Dist;
use crate::model::literal;
use crate::text::write::round_significant;

const R_END: &str = "\
w <- exp(log_weight - max(log_weight))[order(value)]
w <- w / sum(w)
value <- sort(value)
mean <- sum(w * value)
";

const PYTHON_END: &str = "\
order = np.argsort(value)
value, w = value[order], exp(log_weight - log_weight.max())[order]
w /= w.sum()
mean = sum(w * value)
";

/// The quantile function in R and in Python: by steps where there are point masses, and else between cells.
const STEPPED: [&str; 2] = [
    "inverse_cdf <- function(p) value[pmin(findInterval(p, cumsum(w), left.open = TRUE) + 1, length(w))]",
    "inverse_cdf = lambda p: value[pmin(np.searchsorted(np.cumsum(w), p), len(w) - 1)]",
];
const SMOOTH: [&str; 2] = [
    "last <- c(diff(value) > 0, TRUE)\nbelow <- cumsum(w)[last]\n\
     inverse_cdf <- function(p) approx(below - diff(c(0, below)) / 2, value[last], p, rule = 2, ties = \"ordered\")$y",
    "last = c(diff(value) > 0, True)\nbelow = np.cumsum(w)[last]\n\
     inverse_cdf = lambda p: interp(p, below - diff(c(0, below)) / 2, value[last])",
];

/// From each `value` and its `log_weight`. A moment that `dist` lacks is not printed.
pub fn of_weighted_values(dist: &dyn Dist, level: f64, language: Language) -> String {
    let none = language.either("NA", "None");
    let mean = if dist.mean().is_some() { "mean" } else { none };
    let sd = if dist.sd().is_some() { "sqrt(sum(w * (value - mean)**2))" } else { none };
    let low = round_significant((1.0 - level) / 2.0, 12);
    let high = round_significant((1.0 + level) / 2.0, 12);
    let print = match language {
        Language::R => format!(
            "print(c(mean = {mean}, sd = {sd}, median = inverse_cdf(0.5), low = inverse_cdf({low}), \
             high = inverse_cdf({high})), digits = 10)"
        ),
        Language::Python => format!(
            "print(\"mean, sd, median, low, high\")\n\
             print({mean}, {sd}, inverse_cdf(0.5), inverse_cdf({low}), inverse_cdf({high}))"
        ),
    };
    let has_masses = dist.is_discrete() || !dist.atoms().is_empty();
    let [in_r, in_python] = if has_masses { STEPPED } else { SMOOTH };
    format!("\n{}{}\n{print}\n", language.either(R_END, PYTHON_END), language.either(in_r, in_python))
}

/// Lines that print the highest-density set, from the quantile function alone.
///
/// One piece is the shortest interval that holds `level`. Several are the narrowest of many equally likely cells.
pub fn highest_density(pieces: usize, level: f64, cells: u32, language: Language) -> String {
    let level = literal(level);
    match (language, pieces) {
        (Language::R, 1) => format!(
            "p <- seq(0, 1 - {level}, length.out = 100001)\nlows <- inverse_cdf(p)\nhighs <- inverse_cdf(pmin(p + {level}, 1))\n\
             best <- which.min(highs - lows)\ncat(\"highest density\\n\", format(c(lows[best], highs[best]), digits = 6), \"\\n\")\n"
        ),
        (Language::Python, 1) => format!(
            "p = np.linspace(0, 1 - {level}, 100001)\nlows, highs = inverse_cdf(p), inverse_cdf(np.minimum(p + {level}, 1))\n\
             best = np.argmin(highs - lows)\nprint(\"highest density\")\nprint(lows[best], highs[best])\n"
        ),
        (Language::R, _) => format!(
            "cuts <- inverse_cdf((0:{cells}) / {cells})\nkept <- diff(cuts) <= sort(diff(cuts))[ceiling({level} * {cells})]\n\
             cat(\"highest density\\n\", format(cuts[diff(c(0, kept, 0)) != 0], digits = 6), \"\\n\")\n"
        ),
        (Language::Python, _) => format!(
            "cuts = inverse_cdf(np.linspace(0, 1, {cells} + 1))\n\
             kept = np.diff(cuts) <= np.sort(np.diff(cuts))[int(np.ceil({level} * {cells})) - 1]\n\
             print(\"highest density\")\nprint(*cuts[np.diff(np.hstack([0, kept, 0])) != 0])\n"
        ),
    }
}

/// Lines that print the highest-density set of a posterior that is all point masses: the heaviest first.
pub fn heaviest_points(level: f64, language: Language) -> String {
    match language {
        Language::R => format!(
            "heaviest <- sort(w, decreasing = TRUE)\nleast <- heaviest[which(cumsum(heaviest) >= {level:?} - 1e-12)[1]]\n\
             cat(\"highest density\\n\", rep(value[w >= least * (1 - 1e-12)], each = 2), \"\\n\")\n"
        ),
        Language::Python => format!(
            "heaviest = np.sort(w)[::-1]\nleast = heaviest[np.argmax(np.cumsum(heaviest) >= {level:?} - 1e-12)]\n\
             print(\"highest density\")\nprint(*np.repeat(value[w >= least * (1 - 1e-12)], 2))\n"
        ),
    }
}
