//! Special functions in logs, accurate for arguments up to 10¹⁰ and beyond.
//!
//! Sums of `ln_gamma` lose a digit for each power of ten in their arguments. The densities here use
//! the saddle-point form of Loader (2000), "Fast and accurate computation of binomial probabilities",
//! in which the large terms cancel on paper.

use statrs::consts::LN_SQRT_2PI;
use statrs::function::gamma::ln_gamma;

/// ln(eᵃ + eᵇ).
pub fn ln_add(a: f64, b: f64) -> f64 {
    let small = if a < b { a } else { b };
    let large = if a < b { b } else { a };
    if large.is_infinite() { large } else { large + (small - large).exp().ln_1p() }
}

/// ln(eᵃ − eᵇ), or −∞ where that is not positive.
pub fn ln_subtract(a: f64, b: f64) -> f64 {
    if b >= a {
        f64::NEG_INFINITY
    } else if b - a < -1.0 {
        a + (-(b - a).exp()).ln_1p()
    } else {
        a + (-(b - a).exp_m1()).ln()
    }
}

/// `count · ln_x`, with 0 · ln 0 = 0.
pub fn times_ln(count: f64, ln_x: f64) -> f64 {
    if count == 0.0 { 0.0 } else { count * ln_x }
}

/// ln Γ(z) less Stirling's approximation (z − ½) ln z − z + ln √(2π).
pub fn stirling_error(z: f64) -> f64 {
    const AT_WHOLE_NUMBERS: [f64; 14] = [
        0.08106146679532726,
        0.0413406959554093,
        0.02767792568499834,
        0.020790672103765093,
        0.016644691189821193,
        0.013876128823070748,
        0.01189670994589177,
        0.010411265261972096,
        0.009255462182712733,
        0.00833056343336287,
        0.007573675487951841,
        0.00694284010720953,
        0.006408994188004207,
        0.0059513701127588475,
    ];
    if (1.0..15.0).contains(&z) && z == z.floor() {
        return AT_WHOLE_NUMBERS[z as usize - 1];
    }
    if z < 15.0 {
        return ln_gamma(z) - (z - 0.5) * z.ln() + z - LN_SQRT_2PI;
    }
    let w = 1.0 / (z * z);
    (1.0 / 12.0 - w * (1.0 / 360.0 - w * (1.0 / 1260.0 - w * (1.0 / 1680.0 - w / 1188.0)))) / z
}

/// count · ln(count / expected) + expected − count, without cancellation where the two are close.
pub fn deviance(count: f64, expected: f64) -> f64 {
    let gap = count - expected;
    let v = gap / (count + expected);
    if v.abs() >= 0.1 {
        let ratio = count / expected;
        let ln_ratio = if ratio.is_normal() { ratio.ln() } else { count.ln() - expected.ln() };
        return count * ln_ratio - gap;
    }
    // ln(count / expected) = 2 (v + v³ / 3 + v⁵ / 5 + …).
    let odd_powers = [17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0];
    gap * v + 2.0 * count * v * odd_powers.iter().fold(0.0, |rest, power| (rest + 1.0 / power) * v * v)
}

/// ln x, read from `complement` = 1 − x where that holds more digits.
pub fn ln_of_pair(x: f64, complement: f64) -> f64 {
    if x < 0.5 { x.ln() } else { (-complement).ln_1p() }
}

/// ln of C(s + f, s) pˢ qᶠ, where q = 1 − p. The counts need not be whole.
pub fn ln_binomial(successes: f64, failures: f64, p: f64, q: f64) -> f64 {
    if successes == 0.0 || failures == 0.0 {
        return times_ln(successes, ln_of_pair(p, q)) + times_ln(failures, ln_of_pair(q, p));
    }
    let trials = successes + failures;
    stirling_error(trials)
        - stirling_error(successes)
        - stirling_error(failures)
        - deviance(successes, trials * p)
        - deviance(failures, trials * q)
        + 0.5 * (trials / (successes * failures)).ln()
        - LN_SQRT_2PI
}

/// Below this total of shapes or counts, the plain formula for a density keeps twelve digits, and is faster.
pub const MODEST: f64 = 500.0;

pub fn ln_beta(alpha: f64, beta: f64) -> f64 {
    ln_gamma(alpha) + ln_gamma(beta) - ln_gamma(alpha + beta)
}

/// ln of the Beta(α, β) density at p, where q = 1 − p.
pub fn ln_beta_density(alpha: f64, beta: f64, p: f64, q: f64) -> f64 {
    let at_edge = |near: f64, far: f64| if near == 1.0 { far.ln() } else { (1.0 - near) * f64::INFINITY };
    if p == 0.0 {
        return at_edge(alpha, beta);
    }
    if q == 0.0 {
        return at_edge(beta, alpha);
    }
    if alpha == 1.0 || beta == 1.0 {
        // Kept apart so that a flat density is flat to the last bit.
        return (alpha * beta).ln() + (alpha - 1.0) * ln_of_pair(p, q) + (beta - 1.0) * ln_of_pair(q, p);
    }
    ln_binomial(alpha, beta, p, q) + (alpha * beta / (alpha + beta)).ln() - p.ln() - q.ln()
}

/// ln of the beta-binomial probability of these counts under Beta(α, β).
pub fn ln_beta_binomial(successes: f64, failures: f64, alpha: f64, beta: f64) -> f64 {
    if alpha == 0.0 || beta == 0.0 {
        // In the limit the chance is 0 or 1, and is 1 with probability α / (α + β).
        let at_one = if alpha == beta { 0.5 } else { f64::from(beta == 0.0) };
        return (at_one * f64::from(failures == 0.0) + (1.0 - at_one) * f64::from(successes == 0.0)).ln();
    }
    if successes == 0.0 {
        return ln_no_successes(failures, alpha, beta);
    }
    if failures == 0.0 {
        return ln_no_successes(successes, beta, alpha);
    }
    // Bayes' rule solved for the evidence, at the posterior mean: likelihood × prior / posterior.
    let after_alpha = alpha + successes;
    let after_beta = beta + failures;
    let p = after_alpha / (after_alpha + after_beta);
    let q = after_beta / (after_alpha + after_beta);
    ln_binomial(successes, failures, p, q) + ln_beta_density(alpha, beta, p, q)
        - ln_beta_density(after_alpha, after_beta, p, q)
}

/// ln(B(α, β + n) / B(α, β)) by Stirling's formula, arranged to keep its digits when near zero.
fn ln_no_successes(n: f64, alpha: f64, beta: f64) -> f64 {
    let total = alpha + beta;
    (beta - 0.5) * (alpha * n / (beta * (total + n))).ln_1p()
        - n * (alpha / (beta + n)).ln_1p()
        - alpha * (n / total).ln_1p()
        + (stirling_error(beta + n) - stirling_error(beta))
        - (stirling_error(total + n) - stirling_error(total))
}

/// ln of the Poisson probability of `count`, which need not be whole.
pub fn ln_poisson(count: f64, expected: f64) -> f64 {
    if count == 0.0 || expected == f64::INFINITY {
        return -expected;
    }
    -stirling_error(count) - deviance(count, expected) - 0.5 * count.ln() - LN_SQRT_2PI
}

pub fn ln_gamma_density(shape: f64, rate: f64, x: f64) -> f64 {
    if x == 0.0 {
        return if shape == 1.0 { rate.ln() } else { (1.0 - shape) * f64::INFINITY };
    }
    if rate * x < 1e-280 {
        return shape * rate.ln() + (shape - 1.0) * x.ln() - ln_gamma(shape);
    }
    ln_poisson(shape, rate * x) + shape.ln() - x.ln()
}

/// ln of the probability of `count` events in `exposure`, where their rate is Gamma(shape, rate).
pub fn ln_negative_binomial(count: f64, exposure: f64, shape: f64, rate: f64) -> f64 {
    if shape == 0.0 {
        // In the limit the rate of events is 0.
        return f64::from(count == 0.0).ln();
    }
    let p = exposure / (exposure + rate);
    let q = rate / (exposure + rate);
    ln_binomial(count, shape, p, q) - (count / shape).ln_1p()
}

pub fn ln_normal_density(x: f64, mean: f64, sd: f64) -> f64 {
    let z = (x - mean) / sd;
    -0.5 * z * z - sd.ln() - LN_SQRT_2PI
}

pub fn inv_logit(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// ln(1 + eᶻ).
pub fn softplus(z: f64) -> f64 {
    z.max(0.0) + (-z.abs()).exp().ln_1p()
}
