"""Random scenarios, each with a function that gives its right answers from SciPy and mpmath.

That function is given the product's answers or None. Where a search is slow it starts from them, to save time.
"""

import functools
import math
import random
import warnings

from mpmath import mp, mpf
from scipy import special, stats

import classes
from common import bayes_factor, between, count, evidence, level, shape, signed, summary
from exact import Beta, BetaBinomial, Gamma, Normal
from integrals import any_prior, any_prior_predictive, conjugate_mixture, humped_prior, random_prior, two_proportions, two_proportions_shape
from regressions import regression
from shapes import one_hump
from unknowns import hierarchical, logistic, separate_priors

mp.dps = 60
warnings.simplefilter("ignore")


def with_range(scenario, dist):
    """Asks for a tail up to eight sds out."""
    end = float(mp.nstr(dist.clamp(dist.mean + random.uniform(-8, 8) * dist.sd), 15))
    if not 0 < abs(end) <= 1e15:
        return scenario, dict
    is_low = end < dist.mean
    text = f"{scenario}&range=" + (f"-inf,{end}" if is_low else f"{end},inf")
    return text, lambda: {("summary", "probability"): (dist.lower(mpf(end)) if is_low else dist.upper(mpf(end)), 0)}


def with_null(scenario, prior, dist):
    """Weighs a null up to five sds out. The Bayes factor is the prior's density there over the posterior's."""
    null = float(mp.nstr(dist.mean + random.uniform(-5, 5) * dist.sd, 15))
    if not 1e-15 < abs(null) <= 1e15 or null != dist.clamp(null) or null == dist.clamp(mp.inf):
        return scenario, dict
    return f"{scenario}&null={null}", lambda: bayes_factor(prior.ln_density(mpf(null)) - dist.ln_density(mpf(null)))


def beta_shape(dist, quantile, share):
    a, b = float(dist.a), float(dist.b)
    if a == b == 1:
        return shape([], [[(1 - share) / 2, (1 + share) / 2]], dist.sd)
    if (a - 1) * (b - 1) <= 0:
        return shape([0], [[0, quantile(share)]], dist.sd) if a < b else shape([1], [[quantile(1 - share), 1]], dist.sd)
    below = lambda a, b, t: special.betainc(a, b, special.expit(t)) if t < 0 else special.betaincc(b, a, special.expit(-t))
    # The logit of an end of a deep U can be beyond the doubles.
    outside = lambda low, high: below(a, b, float(low)) + below(b, a, -float(high)) if a > 1 else dist.tails_at(low)[0] + dist.tails_at(high)[1]
    ends = one_hump(dist.ln_density_at, outside, mp.log((dist.a - 1) / (dist.b - 1)), dist.width, share if a > 1 else 1 - share)
    low, high = (1 / (1 + mp.exp(-t)) for t in ends)
    return shape([(dist.a - 1) / (dist.a + dist.b - 2)], [[low, high]], dist.sd) if a > 1 else shape([0, 1], [[0, low], [high, 1]], dist.sd)


def power_hump(a, power, share):
    """For y ~ Gamma(a, 1), the two places where y^`power` exp(-y) is the same and that hold `share` between them."""
    outside = lambda low, high: special.gammainc(float(a), float(mp.exp(low))) + special.gammaincc(float(a), float(mp.exp(high)))
    return [mp.exp(t) for t in one_hump(lambda t: power * t - mp.exp(t), outside, mp.log(power), a**-0.5, share)]


def gamma_shape(dist, quantile, share):
    if dist.shape <= 1:
        return shape([0], [[0, quantile(share)]], dist.sd)
    return shape([(dist.shape - 1) / dist.rate], [[y / dist.rate for y in power_hump(dist.shape, dist.shape - 1, share)]], dist.sd)


def polished(dist, rough):
    """SciPy's quantile, corrected by Newton's method in mpmath."""

    def quantile(p):
        x = mpf(float(rough(p)))
        if not 1e-290 < x or x == dist.clamp(mp.inf):
            return x
        return dist.clamp(x - (dist.lower(x) - p) / mp.exp(dist.ln_density(x)))

    return quantile


def binomial(large):
    alpha, beta = (between(*((1e-3, 1e10) if large else (0.3, 100))) for _ in range(2))
    trials, share, future = count(1e10 if large else 1000), level(), count(60) + 1
    successes = random.choice([0, trials, *[round(trials * random.random())] * 4, min(trials, count(100))])
    dist = Beta(mpf(alpha) + successes, mpf(beta) + trials - successes)
    scenario = f"prior=beta({alpha},{beta})&successes={successes}&trials={trials}&level={share}&future={future}"
    scenario, tail = with_range(scenario, dist)
    scenario, factor = with_null(scenario, Beta(alpha, beta), dist)
    ahead = BetaBinomial(future, dist.a, dist.b)
    outcome = random.randint(0, future)
    quantile = polished(dist, lambda p: special.betaincinv(float(dist.a), float(dist.b), p))
    return f"{scenario}&outcome={outcome},{outcome}", lambda _: {
        **summary(dist.mean, dist.sd, quantile, share, 1e-290),
        **evidence(BetaBinomial(trials, alpha, beta).ln_mass(successes)),
        **beta_shape(dist, quantile, share),
        **factor(),
        **tail(),
        ("predictive", "sd"): (ahead.sd, 0),
        ("predictive", "probability"): (mp.exp(ahead.ln_mass(outcome)), 0),
    }


def rate(large, is_poisson):
    prior_shape, prior_rate = (between(1e-3, 1e10), between(1e-6, 1e9)) if large else (between(0.3, 100), between(0.01, 100))
    events, share = max(count(1e10 if large else 1000), 0 if is_poisson else 1), level()
    time = between(1e-3, 1e15) if large else between(0.1, 1000)
    a, b = mpf(prior_shape) + events, mpf(prior_rate) + time
    dist = Gamma(a, b)
    data = f"model=poisson&count={events}&exposure={time}" if is_poisson else f"model=exponential&n={events}&total={time}"
    scenario, tail = with_range(f"{data}&prior=gamma({prior_shape},{prior_rate})&level={share}", dist)
    scenario, factor = with_null(scenario, Gamma(prior_shape, prior_rate), dist)
    constant = events * mp.log(time) - mp.loggamma(events + 1) if is_poisson else (events - 1) * mp.log(time) - mp.loggamma(events)
    ln = constant + prior_shape * mp.log(prior_rate) - mp.loggamma(prior_shape) + mp.loggamma(a) - a * mp.log(b)
    next_sd = mp.sqrt(a * (b + 1)) / b if is_poisson else (b / (a - 1) * mp.sqrt(a / (a - 2)) if a > 2 else None)
    quantile = polished(dist, lambda p: special.gammaincinv(float(a), p) / float(b))
    return scenario, lambda _: {
        **summary(dist.mean, dist.sd, quantile, share, 1e-290),
        **gamma_shape(dist, quantile, share),
        **evidence(ln),
        **factor(),
        **tail(),
        ("predictive", "sd"): (next_sd, 0),
    }


def normal(large):
    reach = 1e15 if large else 100
    centre, mean, width, sigma = signed(reach), signed(reach), abs(signed(reach)), abs(signed(reach))
    n, share = count(1e10 if large else 1000) + 1, level()
    n = min(n, 10**10)
    error = mpf(sigma) / mp.sqrt(n)
    variance = 1 / (1 / mpf(width) ** 2 + 1 / error**2)
    dist = Normal(variance * (centre / mpf(width) ** 2 + mean / error**2), mp.sqrt(variance))
    scenario = f"model=normal&prior=normal({centre},{width})&sigma={sigma}&n={n}&mean={mean}&level={share}"
    # A double cannot place a range finely enough around a mean that dwarfs its sd.
    scenario, tail = with_range(scenario, dist) if abs(dist.mean) < (1e7 if large else 1e4) * dist.sd else (scenario, dict)
    scenario, factor = with_null(scenario, Normal(centre, width), dist)
    return scenario, lambda _: {
        **summary(dist.mean, dist.sd, lambda p: dist.quantile(mpf(p)), share, dist.sd),
        **evidence(Normal(centre, mp.hypot(width, error)).ln_density(mpf(mean))),
        **shape([dist.mean], dist.highest_density(share), dist.sd),
        **factor(),
        **tail(),
        ("predictive", "sd"): (mp.hypot(dist.sd, sigma), 0),
    }


def mean_and_sd():
    n, mean, sd, share = min(count(1e10) + 4, 10**10), signed(1e9), abs(signed(1e9)), level()
    scenario, df = f"model=normal-unknown&n={n}&mean={mean}&sd={sd}&level={share}", mpf(n - 1)
    if random.random() < 0.5:
        dist = stats.t(n - 1, mean, sd / math.sqrt(n))
        return scenario, lambda _: summary(mean, dist.std(), dist.ppf, share, dist.std()) | shape([mean], [dist.interval(share)], dist.std())
    first = sd * mp.sqrt(df / 2) * mp.exp(mp.loggamma((df - 1) / 2) - mp.loggamma(df / 2))
    precision = polished(Gamma(df / 2, df / 2), lambda p: special.gammaincinv((n - 1) / 2, p) / ((n - 1) / 2))
    spread = mp.sqrt(mpf(sd) ** 2 * df / (df - 2) - first**2)
    return f"{scenario}&parameter=sd", lambda _: {
        **summary(first, spread, lambda p: sd / mp.sqrt(precision(1 - p)), share),
        **shape([sd * mp.sqrt(df / n)], [[sd * mp.sqrt(df / 2 / y) for y in power_hump(df / 2, mpf(n) / 2, share)[::-1]]], spread),
    }


PROBLEMS = {
    f"{name}, {size}": (8, promise, functools.partial(make, large))
    for name, make in [
        ("Binomial", binomial),
        ("Normal", normal),
        ("Poisson", functools.partial(rate, is_poisson=True)),
        ("Exponential", functools.partial(rate, is_poisson=False)),
    ]
    for size, promise, large in [("classroom", 1e-9, False), ("to the limits", 1e-6, True)]
} | {
    "Mean and sd, to the limits": (8, 1e-6, mean_and_sd),
    "Other priors, to 10⁶ observations": (8, 1e-6, functools.partial(any_prior, 1e6, random_prior)),
    "Mixtures of conjugate priors": (6, 1e-9, conjugate_mixture),
    "Priors with two humps": (6, 1e-6, functools.partial(any_prior, 30, humped_prior)),
    "Predictions under other priors": (6, 1e-6, any_prior_predictive),
    "Two proportions, to 10⁶ trials": (4, 1e-6, functools.partial(two_proportions, is_conjugate=True)),
    "Two proportions under other priors": (2, 1e-6, functools.partial(two_proportions, is_conjugate=False)),
    "Two proportions, classroom": (3, 1e-6, two_proportions_shape),
    "Two unknowns, logistic": (5, 1e-3, logistic),
    "Two unknowns, hierarchical": (4, 1e-3, hierarchical),
    "Two unknowns, mean and sd": (3, 1e-3, separate_priors),
} | {
    f"Own priors against flat ones, {family} regression": (4, 0.25, functools.partial(regression, family))
    for family in ["linear", "logistic", "poisson"]
}
PROBLEMS |= {
    "In class, linear regression": (6, 1e-3, classes.linear_regression),
    "In class, t errors and an outlier in x": (0.5, 1e-2, classes.robust_regression),
    "In class, logistic regression": (2, 1e-3, functools.partial(classes.linked_regression, "bernoulli")),
    "In class, Poisson regression": (2, 1e-3, functools.partial(classes.linked_regression, "poisson")),
    "In class, two means": (4, 1e-3, classes.two_means),
    "In class, two rates": (2, 1e-3, classes.two_rates),
    "In class, pooled measurements": (4, 1e-3, classes.pooled_measurements),
    "In class, pooled proportions": (3, 1e-3, functools.partial(classes.pooled_counts, "proportions")),
    "In class, pooled counts": (2, 1e-3, functools.partial(classes.pooled_counts, "counts")),
}
