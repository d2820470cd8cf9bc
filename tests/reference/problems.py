"""Random scenarios, each with a function that gives its right answers from SciPy and mpmath."""

import functools
import math
import random
import warnings

import numpy as np
from mpmath import mp, mpf
from scipy import integrate, optimize, special, stats

from exact import Beta, BetaBinomial, Gamma, Normal

mp.dps = 60
warnings.simplefilter("ignore")


def between(low, high):
    return float(f"{low * (high / low) ** random.random():.4g}")


def count(most):
    return 0 if random.random() < 0.05 else round(between(1, most))


def signed(most):
    return random.choice([-1, 1]) * between(1 / most, most)


def level():
    return random.choice([0.5, 0.9, 0.95, 0.99, 0.9999])


def summary(mean, sd, quantile, share, floor=0):
    """`floor` is the spread of a signed quantity, beside which a value near 0 is judged."""
    return {
        ("summary", "mean"): (mean, floor),
        ("summary", "sd"): (sd, 0),
        ("summary", "median"): (quantile(0.5), floor),
        ("summary", "equalTailed"): [(quantile(p), floor) for p in ((1 - share) / 2, (1 + share) / 2)],
    }


def evidence(ln):
    return {("update", "logEvidence"): (ln, 1)}


def with_range(scenario, dist):
    """Asks for a tail up to eight sds out."""
    end = float(mp.nstr(dist.clamp(dist.mean + random.uniform(-8, 8) * dist.sd), 15))
    if not 0 < abs(end) <= 1e15:
        return scenario, dict
    is_low = end < dist.mean
    text = f"{scenario}&range=" + (f"-inf,{end}" if is_low else f"{end},inf")
    return text, lambda: {("summary", "probability"): (dist.lower(mpf(end)) if is_low else dist.upper(mpf(end)), 0)}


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
    ahead = BetaBinomial(future, dist.a, dist.b)
    outcome = random.randint(0, future)
    quantile = polished(dist, lambda p: special.betaincinv(float(dist.a), float(dist.b), p))
    return f"{scenario}&outcome={outcome},{outcome}", lambda _: {
        **summary(dist.mean, dist.sd, quantile, share, 1e-290),
        **evidence(BetaBinomial(trials, alpha, beta).ln_mass(successes)),
        **tail(),
        ("predictive", "sd"): (ahead.sd, 0),
        ("predictive", "probability"): (mp.exp(ahead.ln_mass(outcome)), 0),
    }


def rate(large, is_poisson):
    shape, prior_rate = (between(1e-3, 1e10), between(1e-6, 1e9)) if large else (between(0.3, 100), between(0.01, 100))
    events, share = max(count(1e10 if large else 1000), 0 if is_poisson else 1), level()
    time = between(1e-3, 1e15) if large else between(0.1, 1000)
    a, b = mpf(shape) + events, mpf(prior_rate) + time
    dist = Gamma(a, b)
    data = f"model=poisson&count={events}&exposure={time}" if is_poisson else f"model=exponential&n={events}&total={time}"
    scenario, tail = with_range(f"{data}&prior=gamma({shape},{prior_rate})&level={share}", dist)
    constant = events * mp.log(time) - mp.loggamma(events + 1) if is_poisson else (events - 1) * mp.log(time) - mp.loggamma(events)
    ln = constant + shape * mp.log(prior_rate) - mp.loggamma(shape) + mp.loggamma(a) - a * mp.log(b)
    next_sd = mp.sqrt(a * (b + 1)) / b if is_poisson else (b / (a - 1) * mp.sqrt(a / (a - 2)) if a > 2 else None)
    quantile = polished(dist, lambda p: special.gammaincinv(float(a), p) / float(b))
    return scenario, lambda _: {**summary(dist.mean, dist.sd, quantile, share, 1e-290), **evidence(ln), **tail(), ("predictive", "sd"): (next_sd, 0)}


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
    return scenario, lambda _: {
        **summary(dist.mean, dist.sd, lambda p: dist.quantile(mpf(p)), share, dist.sd),
        **evidence(Normal(centre, mp.hypot(width, error)).ln_density(mpf(mean))),
        **tail(),
        ("predictive", "sd"): (mp.hypot(dist.sd, sigma), 0),
    }


def mean_and_sd():
    n, mean, sd, share = min(count(1e10) + 4, 10**10), signed(1e9), abs(signed(1e9)), level()
    scenario, df = f"model=normal-unknown&n={n}&mean={mean}&sd={sd}&level={share}", mpf(n - 1)
    if random.random() < 0.5:
        dist = stats.t(n - 1, mean, sd / math.sqrt(n))
        return scenario, lambda _: summary(mean, dist.std(), dist.ppf, share, dist.std())
    first = sd * mp.sqrt(df / 2) * mp.exp(mp.loggamma((df - 1) / 2) - mp.loggamma(df / 2))
    precision = polished(Gamma(df / 2, df / 2), lambda p: special.gammaincinv((n - 1) / 2, p) / ((n - 1) / 2))
    spread = mp.sqrt(mpf(sd) ** 2 * df / (df - 2) - first**2)
    return f"{scenario}&parameter=sd", lambda _: summary(first, spread, lambda p: sd / mp.sqrt(precision(1 - p)), share)


def any_prior():
    n, share, model = count(1e6) + 1, level(), random.choice(["binomial", "normal", "poisson"])
    if model == "binomial":
        hits, size = round(n * random.random()), 1
        data, bounds, likelihood, ln_constant = f"successes={hits}&trials={n}", (0, 1), stats.beta(hits + 1, n - hits + 1), -math.log(n + 1)
    elif model == "normal":
        mean, size = signed(30), 10
        data, bounds, likelihood, ln_constant = f"sigma=3&n={n}&mean={mean}", (-np.inf, np.inf), stats.norm(mean, 3 / math.sqrt(n)), 0
    else:
        events, size = count(10 * n), 10
        data, bounds, likelihood, ln_constant = f"count={events}&exposure={n}", (0, np.inf), stats.gamma(events + 1, scale=1 / n), -math.log(n)
    centre, width, df = round(size * random.random(), 3), size * between(0.02, 3), between(0.5, 30)
    name, prior = random.choice(
        [
            (f"cauchy({centre},{width})", stats.cauchy(centre, width)),
            (f"student_t({df},{centre},{width})", stats.t(df, centre, width)),
            (f"lognormal(-1,{width / size})", stats.lognorm(width / size, scale=math.exp(-1))),
            (f"formula(exp(-abs(x-{centre})/{width}))", stats.laplace(centre, width)),
        ]
    )
    bounds = (max(bounds[0], prior.support()[0]), bounds[1])

    def truth(_):
        ln_f = lambda x: prior.logpdf(x) + likelihood.logpdf(x)
        shares = special.expit(np.linspace(-30, 30, 31))
        knots = np.concatenate([prior.ppf(shares), likelihood.ppf(shares), bounds, [centre]])
        knots = np.unique(np.clip(knots, *bounds))
        # Closes in on the highest place, which may be far from both prior and likelihood.
        for _ in range(3):
            at = np.nanargmax(np.where(np.isfinite(knots), ln_f(knots), -np.inf))
            near = knots[max(at - 2, 0) : at + 3]
            knots = np.union1d(knots, np.linspace(*near[np.isfinite(near)][[0, -1]], 17))
        top = np.nanmax(ln_f(knots[np.isfinite(knots)]))
        area = lambda g, low, high: integrate.tanhsinh(lambda x: np.nan_to_num(g(x) * np.exp(ln_f(x) - top)), low, high, rtol=1e-11, atol=1e-25, minlevel=3, maxlevel=7).integral
        over_all = lambda g: np.nan_to_num(area(g, knots[:-1], knots[1:]))
        masses = np.concatenate([[0], np.cumsum(over_all(np.ones_like))])
        mean = over_all(lambda x: x).sum() / masses[-1]
        sd = math.sqrt(over_all(lambda x: (x - mean) ** 2).sum() / masses[-1])

        def quantile(p):
            at = np.searchsorted(masses, p * masses[-1]) - 1
            excess = lambda x: masses[at] + np.nan_to_num(area(np.ones_like, knots[at], x)) - p * masses[-1]
            return optimize.brentq(excess, knots[at], knots[at + 1], xtol=1e-300, rtol=1e-11)

        ln = top + math.log(masses[-1]) + ln_constant - math.log(prior.cdf(bounds[1]) - prior.cdf(bounds[0]))
        return {**summary(mean, sd, quantile, share, sd if bounds[0] < 0 else 0), **evidence(ln)}

    return f"model={model}&prior={name}&{data}&level={share}", truth


def two_proportions():
    trials = [count(1e6) for _ in range(2)]
    successes = [round(n * random.random()) for n in trials]
    shapes = [random.choice([0.5, 1, 2, 7.5]) for _ in range(2)]
    first, second = (stats.beta(a + k, a + n - k) for a, k, n in zip(shapes, successes, trials))
    name, scale, back = random.choice([("difference", lambda p: p, lambda t: t), ("ratio", np.log, np.exp), ("odds-ratio", special.logit, special.expit)])
    scenario = (
        f"model=two-binomials&parameter={name}&prior=beta({shapes[0]},{shapes[0]})&prior2=beta({shapes[1]},{shapes[1]})"
        f"&successes={successes[0]},{successes[1]}&trials={trials[0]},{trials[1]}"
    )

    def below(value):
        gap = value if name == "difference" else math.log(value)
        # Over the first group's quantiles, cut wherever the second's cdf moves.
        cuts = first.cdf(back(scale(second.ppf(np.r_[0, special.expit(np.linspace(-20, 20, 21)), 1])) - gap))
        cuts = np.unique(np.r_[0, cuts, 1])
        parts = integrate.tanhsinh(lambda u: second.cdf(back(scale(special.betaincinv(*first.args, u)) + gap)), cuts[:-1], cuts[1:], atol=1e-12, maxlevel=5)
        return np.nan_to_num(parts.integral).sum()

    def truth(answer):
        ends = answer["summary"]["equalTailed"]
        step = lambda x: 1e-4 * (ends[1] - ends[0] if name == "difference" else min(x, ends[1] - ends[0]))
        # One step of Newton's method from the answer lands on the truth, or at least far from a wrong answer.
        right = lambda x, p: x - (below(x) - p) * step(x) / (below(x + step(x)) - below(x))
        floor = (ends[1] - ends[0]) / 4 if name == "difference" else 0
        return {("summary", "equalTailed"): [(right(x, p), floor) for x, p in zip(ends, (0.025, 0.975))]}

    return scenario, truth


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
    "Other priors, to 10⁶ observations": (10, 1e-6, any_prior),
    "Two proportions, to 10⁶ trials": (4, 1e-6, two_proportions),
}
