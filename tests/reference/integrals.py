"""Random scenarios with no closed form. Their right answers come from SciPy's tanh-sinh quadrature."""

import math
import random

import numpy as np
from scipy import integrate, optimize, special, stats

from common import between, count, evidence, level, signed, summary

SHARES = special.expit(np.linspace(-30, 30, 31))


class Product:
    """Densities multiplied together, cut to `bounds`, and scaled to an area of 1."""

    def __init__(self, factors, bounds, kinks=()):
        self.ln_f = lambda x: sum(factor.logpdf(x) for factor in factors)
        self.bounds = max(bounds[0], *(factor.support()[0] for factor in factors)), min(bounds[1], *(factor.support()[1] for factor in factors))
        knots = self.inside(np.concatenate([*(factor.ppf(SHARES) for factor in factors), bounds, kinks]))
        # Closes in on the highest place, which may be far from both prior and likelihood.
        for _ in range(3):
            at = np.nanargmax(np.where(np.isfinite(knots), self.ln_f(knots), -np.inf))
            near = knots[max(at - 2, 0) : at + 3]
            knots = np.union1d(knots, np.linspace(*near[np.isfinite(near)][[0, -1]], 17))
        heights = self.ln_f(knots)
        self.knots, self.top = knots, heights[np.isfinite(heights)].max()
        self.masses = np.concatenate([[0], np.cumsum(self.area(np.ones_like, knots[:-1], knots[1:]))])
        self.ln_area = self.top + math.log(self.masses[-1])

    def inside(self, places):
        return np.unique(np.clip(places[~np.isnan(places)], *self.bounds))

    def area(self, g, low, high):
        f = lambda x: np.nan_to_num(g(x) * np.exp(self.ln_f(x) - self.top))
        return np.nan_to_num(integrate.tanhsinh(f, low, high, rtol=1e-11, atol=1e-25, minlevel=3, maxlevel=7).integral)

    def expect(self, g, cuts=()):
        knots = self.inside(np.concatenate([self.knots, cuts]))
        return self.area(g, knots[:-1], knots[1:]).sum() / self.masses[-1]

    def cdf(self, x):
        x = np.clip(x, *self.bounds)
        at = np.clip(np.searchsorted(self.knots, x) - 1, 0, None)
        nodes, weights = np.polynomial.legendre.leggauss(40)
        half = (x - self.knots[at]) / 2
        heights = np.exp(self.ln_f((x - half)[..., None] + half[..., None] * nodes) - self.top)
        return (self.masses[at] + np.nan_to_num(heights) @ weights * half) / self.masses[-1]

    def ppf(self, p):
        at = np.searchsorted(self.masses, p * self.masses[-1]) - 1
        excess = lambda x: self.masses[at] + self.area(np.ones_like, self.knots[at], x) - p * self.masses[-1]
        return optimize.brentq(excess, self.knots[at], self.knots[at + 1], xtol=1e-300, rtol=1e-11)


def random_prior(size):
    """Its text, its distribution and its kinks."""
    centre, width, df = round(size * random.random(), 3), size * between(0.02, 3), between(0.3, 30)
    return random.choice(
        [
            (f"cauchy({centre},{width})", stats.cauchy(centre, width), []),
            (f"student_t({df},{centre},{width})", stats.t(df, centre, width), []),
            (f"lognormal(-1,{width / size})", stats.lognorm(width / size, scale=math.exp(-1)), []),
            (f"formula(exp(-abs(x-{centre})/{width}))", stats.laplace(centre, width), [centre]),
            (f"drawn({-size}:0,{centre}:1,{10 * size}:0)", stats.triang((centre + size) / (11 * size), -size, 11 * size), [centre]),
        ]
    )


def random_data(model, n):
    """Their text, the parameter's bounds, the likelihood as a density, and ln of what that leaves out."""
    if model == "binomial":
        hits = round(n * random.random())
        return f"successes={hits}&trials={n}", (0, 1), stats.beta(hits + 1, n - hits + 1), -math.log(n + 1)
    if model == "normal":
        mean = signed(30)
        return f"sigma=3&n={n}&mean={mean}", (-np.inf, np.inf), stats.norm(mean, 3 / math.sqrt(n)), 0
    if model == "poisson":
        events = count(10 * n)
        return f"count={events}&exposure={n}", (0, np.inf), stats.gamma(events + 1, scale=1 / n), -math.log(n)
    total = between(0.1 * n, 10 * n)
    return f"n={n}&total={total}", (0, np.inf), stats.gamma(n + 1, scale=1 / total), math.log(n / total**2)


def random_problem(most):
    model = random.choice(["binomial", "normal", "poisson", "exponential"])
    data, bounds, likelihood, ln_constant = random_data(model, count(most) + 1)
    name, prior, kinks = random_prior(1 if model == "binomial" else 10)
    return model, f"model={model}&prior={name}&{data}", [prior, likelihood], bounds, kinks, ln_constant


def any_prior():
    share, (_, scenario, factors, bounds, kinks, ln_constant) = level(), random_problem(1e6)

    def truth(_):
        posterior = Product(factors, bounds, kinks)
        mean = posterior.expect(lambda x: x)
        sd = math.sqrt(posterior.expect(lambda x: (x - mean) ** 2))
        ln = posterior.ln_area + ln_constant - math.log(factors[0].cdf(bounds[1]) - factors[0].cdf(bounds[0]))
        return {**summary(mean, sd, posterior.ppf, share, sd if posterior.bounds[0] < 0 else 0), **evidence(ln)}

    return f"{scenario}&level={share}", truth


def corrected(ends, below, share, is_signed):
    """One step of Newton's method from each end lands on the truth, or at least far from a wrong answer."""
    width = ends[1] - ends[0]
    step = lambda x: 1e-4 * (width if is_signed else min(x, width))
    right = lambda x, p: x - (below(x) - p) * step(x) / (below(x + step(x)) - below(x))
    return [(right(x, p), width / 4 if is_signed else 0) for x, p in zip(ends, ((1 - share) / 2, (1 + share) / 2))]


def any_prior_predictive():
    model, scenario, factors, bounds, kinks, _ = random_problem(1000)
    of, share, future = random.choice(["prior", "posterior"]), random.choice([0.5, 0.95, 0.99]), count(100) + 1
    is_counts, outcome = model in ("binomial", "poisson"), random.randint(0, future - 1)
    # P(outcome ≤ x | parameter) is a tail of these distributions of the parameter.
    mirror = {
        "binomial": lambda x: stats.beta(x + 1, future - x),
        "normal": lambda x: stats.norm(x, 3 / math.sqrt(future)),
        "poisson": lambda x: stats.gamma(x + 1, scale=1 / future),
        "exponential": lambda x: stats.gamma(future, scale=1 / (future * x)),
    }[model]

    def truth(answer):
        belief, ends = Product(factors[: 1 + (of == "posterior")], bounds, kinks), answer["predictive"]["equalTailed"]

        def below(x):
            if is_counts and (x < 0 or model == "binomial" and x >= future):
                return float(x >= 0)
            return belief.expect(mirror(x).cdf if model == "exponential" else mirror(x).sf, mirror(x).ppf(SHARES))

        if not is_counts:
            return {("predictive", "equalTailed"): corrected(ends, below, share, model == "normal")}
        checked = lambda x, p: (x if below(x - 1) < p * (1 + 1e-7) and p * (1 - 1e-7) <= below(x) else None, 1)
        chance = below(outcome)
        return {
            ("predictive", "equalTailed"): [checked(ends[0], (1 - share) / 2), checked(ends[1], (1 + share) / 2)],
            ("predictive", "probability"): (chance, 1e-15),
        }

    return f"{scenario}&of={of}&level={share}&future={future}" + f"&outcome=0,{outcome}" * is_counts, truth


def two_proportions(is_conjugate):
    trials = [count(1e6 if is_conjugate else 1e4) for _ in range(2)]
    successes = [round(n * random.random()) for n in trials]
    shapes = [random.choice([0.5, 1, 2, 7.5]) for _ in range(2)]
    priors = [(f"beta({a},{a})",) if is_conjugate else random_prior(1) for a in shapes]
    name, scale, back = random.choice([("difference", lambda p: p, lambda t: t), ("ratio", np.log, np.exp), ("odds-ratio", special.logit, special.expit)])
    scenario = (
        f"model=two-binomials&parameter={name}&prior={priors[0][0]}&prior2={priors[1][0]}"
        f"&successes={successes[0]},{successes[1]}&trials={trials[0]},{trials[1]}"
    )
    gap_of = lambda value: value if name == "difference" else math.log(value)

    def by_quantiles():
        first, second = (stats.beta(a + k, a + n - k) for a, k, n in zip(shapes, successes, trials))

        def below(value):
            # Over the first group's quantiles, cut wherever the second's cdf moves.
            cuts = first.cdf(back(scale(second.ppf(np.r_[0, special.expit(np.linspace(-20, 20, 21)), 1])) - gap_of(value)))
            cuts = np.unique(np.r_[0, cuts, 1])
            of_share = lambda u: second.cdf(back(scale(special.betaincinv(*first.args, u)) + gap_of(value)))
            return np.nan_to_num(integrate.tanhsinh(of_share, cuts[:-1], cuts[1:], atol=1e-12, maxlevel=5).integral).sum()

        return below

    def by_densities():
        first, second = (Product([it[1], stats.beta(k + 1, n - k + 1)], (0, 1), it[2]) for it, k, n in zip(priors, successes, trials))
        shifted = lambda p, gap: back(scale(p) + gap)
        return lambda value: first.expect(lambda p: second.cdf(shifted(p, gap_of(value))), shifted(second.knots, -gap_of(value)))

    def truth(answer):
        below = by_quantiles() if is_conjugate else by_densities()
        return {("summary", "equalTailed"): corrected(answer["summary"]["equalTailed"], below, 0.95, name == "difference")}

    return scenario, truth
