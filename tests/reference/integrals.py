"""Random scenarios with no closed form. Their right answers come from SciPy's tanh-sinh quadrature."""

import bisect
import math
import random

import numpy as np
from scipy import integrate, optimize, special, stats

from bivariate import Curve, Mesh
from common import bayes_factor, between, count, evidence, level, shape, signed, summary
from shapes import Shape, of_curve, subdivided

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


class Blend:
    """Distributions added together with weights. Its `ppf` lists those of all the parts, which serve as knots."""

    def __init__(self, weights, parts):
        self.weights, self.parts = np.divide(weights, sum(weights)), parts

    def logpdf(self, x):
        return np.logaddexp.reduce([np.log(weight) + part.logpdf(x) for weight, part in zip(self.weights, self.parts)])

    def cdf(self, x):
        return self.weights @ [part.cdf(x) for part in self.parts]

    def ppf(self, shares):
        return np.concatenate([part.ppf(shares) for part in self.parts])

    def support(self):
        return min(part.support()[0] for part in self.parts), max(part.support()[1] for part in self.parts)


def humped_prior(size):
    """As `random_prior`, with two humps."""
    low, dip, high = (round(size * random.uniform(start, start + 0.25), 3) for start in (0.05, 0.35, 0.65))
    weight, (first, second) = between(0.2, 5), (round(size * between(0.02, 0.3), 4) for _ in range(2))
    xs, heights = [-size, 0, low, dip, high, size, 10 * size], [0, between(0.05, 2), 1, between(0.01, 0.19), weight, between(0.05, 2), 0]
    # A drawn prior is a sum of triangles, one on each point.
    triangles = [stats.triang((b - a) / (c - a), a, c - a) for a, b, c in zip(xs, xs[1:], xs[2:])]
    drawn = Blend([height * (c - a) for height, a, c in zip(heights[1:], xs, xs[2:])], triangles)
    bells = Blend([first, weight * second], [stats.norm(low, first), stats.norm(high, second)])
    spires = Blend([first, weight * second], [stats.cauchy(low, first), stats.laplace(high, second * math.pi / 2)])
    return random.choice(
        [
            ("drawn(" + ",".join(f"{x}:{height}" for x, height in zip(xs, heights)) + ")", drawn, xs),
            (f"formula(exp(-((x-{low})/{first})^2/2)+{weight}*exp(-((x-{high})/{second})^2/2))", bells, []),
            (f"formula(1/(1+((x-{low})/{first})^2)+{weight}*exp(-2*abs(x-{high})/(pi*{second})))", spires, [high]),
        ]
    )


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


def random_problem(most, make_prior=random_prior):
    model = random.choice(["binomial", "normal", "poisson", "exponential"])
    data, bounds, likelihood, ln_constant = random_data(model, count(most) + 1)
    name, prior, kinks = make_prior(1 if model == "binomial" else 10)
    return model, f"model={model}&prior={name}&{data}", [prior, likelihood], bounds, kinks, ln_constant


def random_null(likelihood):
    return float(f"{likelihood.ppf(special.expit(random.uniform(-8, 8))):.8g}")


def any_prior(most, make_prior):
    share, (_, scenario, factors, bounds, kinks, ln_constant) = level(), random_problem(most, make_prior)
    null = random_null(factors[1])

    def truth(_):
        posterior = Product(factors, bounds, kinks)
        mean = posterior.expect(lambda x: x)
        sd = math.sqrt(posterior.expect(lambda x: (x - mean) ** 2))
        ln = posterior.ln_area - math.log(factors[0].cdf(bounds[1]) - factors[0].cdf(bounds[0]))
        humps = Shape(posterior.ln_f, posterior.cdf, subdivided(posterior.knots), kinks)
        return {
            **summary(mean, sd, posterior.ppf, share, sd if posterior.bounds[0] < 0 else 0),
            **shape(humps.modes(), humps.highest_density(share), sd),
            **evidence(ln + ln_constant),
            **bayes_factor(ln - factors[1].logpdf(null)),
        }

    return f"{scenario}&level={share}&null={null}", truth


def conjugate_mixture():
    model, share = random.choice(["binomial", "normal", "poisson", "exponential"]), level()
    data, bounds, likelihood, ln_constant = random_data(model, count(random.choice([5, 100])) + 1)
    null, weights = random_null(likelihood), [between(0.1, 1) for _ in range(random.randint(2, 3))]

    def part():
        """Its text, and its distribution before and after the data."""
        a, b = between(0.5, 100), between(0.5, 100)
        if model == "binomial":
            return f"beta({a},{b})", stats.beta(a, b), stats.beta(a + likelihood.args[0] - 1, b + likelihood.args[1] - 1)
        if model == "normal":
            centre, width, (mean, error) = round(likelihood.mean() + random.gauss(0, 3), 2), between(0.1, 5), likelihood.args
            variance = 1 / (width**-2 + error**-2)
            return f"normal({centre},{width})", stats.norm(centre, width), stats.norm(variance * (centre / width**2 + mean / error**2), variance**0.5)
        b = float(f"{a / likelihood.mean() * between(0.3, 3):.4g}")
        return f"gamma({a},{b})", stats.gamma(a, scale=1 / b), stats.gamma(a + likelihood.args[0] - 1, scale=1 / (b + 1 / likelihood.kwds["scale"]))

    texts, priors, parts = zip(*(part() for _ in weights))

    def truth(_):
        # Bayes' rule at any one place gives a part's evidence.
        lns = [old.logpdf(new.mean()) + likelihood.logpdf(new.mean()) - new.logpdf(new.mean()) for old, new in zip(priors, parts)]
        lns = np.log(weights) - math.log(sum(weights)) + lns
        posterior, ln = Blend(special.softmax(lns), parts), special.logsumexp(lns)
        mean = posterior.weights @ [it.mean() for it in parts]
        sd = math.sqrt(posterior.weights @ [it.var() + (it.mean() - mean) ** 2 for it in parts])
        grid = subdivided(np.append(posterior.ppf(SHARES), bounds), 64)
        quantile = lambda p: optimize.brentq(lambda x: posterior.cdf(x) - p, grid[0], grid[-1], xtol=1e-300, rtol=1e-14, maxiter=2000)
        humps = Shape(posterior.logpdf, posterior.cdf, grid)
        return {
            **summary(mean, sd, quantile, share, sd if model == "normal" else 0),
            **shape(humps.modes(), humps.highest_density(share), sd),
            **evidence(ln + ln_constant),
            **bayes_factor(ln - likelihood.logpdf(null)),
        }

    prior = ",".join(f"{weight}:{text}" for weight, text in zip(weights, texts))
    return f"model={model}&prior=mix({prior})&{data}&level={share}&null={null}", truth


def searched(below, share, back):
    """The equal-tailed interval by search alone. `back` maps the whole line onto the quantity's range."""

    def end(p):
        excess, low, high = lambda t: below(back(t)) - p, -1, 1
        while excess(low) > 0:
            low, high = 2 * low, low
        while excess(high) < 0:
            low, high = high, 2 * high
        return back(optimize.brentq(excess, low, high, xtol=1e-12))

    return [end((1 - share) / 2), end((1 + share) / 2)]


def first_count(below, p):
    """The least count at which the distribution function reaches p."""
    high = 1
    while below(high) < p:
        high *= 2
    return bisect.bisect_left(range(high), p, key=below)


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
        belief, ends = Product(factors[: 1 + (of == "posterior")], bounds, kinks), answer and answer["predictive"]["equalTailed"]

        def below(x):
            if is_counts and (x < 0 or model == "binomial" and x >= future):
                return float(x >= 0)
            return belief.expect(mirror(x).cdf if model == "exponential" else mirror(x).sf, mirror(x).ppf(SHARES))

        if not is_counts:
            ends = ends or searched(below, share, math.sinh if model == "normal" else math.exp)
            return {("predictive", "equalTailed"): corrected(ends, below, share, model == "normal")}
        ends = ends or [first_count(below, p) for p in ((1 - share) / 2, (1 + share) / 2)]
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
        ends = answer["summary"]["equalTailed"] if answer else searched(below, 0.95, math.tanh if name == "difference" else math.exp)
        return {("summary", "equalTailed"): corrected(ends, below, 0.95, name == "difference")}

    return scenario, truth


def contrast_density(name, first, second):
    """Of two betas with whole shapes. Their densities are polynomials, which Gauss-Legendre rules integrate exactly."""
    nodes, weights = np.polynomial.legendre.leggauss(sum(first + second) // 2 + 2)

    def ln_f(t):
        t = np.reshape(t, (-1, 1))
        if name == "odds-ratio":
            u, step = np.linspace(-50, 50, 2001, retstep=True)
            of_logit = lambda u, a, b: a * special.log_expit(u) + b * special.log_expit(-u) - special.betaln(a, b)
            return special.logsumexp(of_logit(u, *first) + of_logit(u + np.log(t), *second) + np.log(step / t), axis=1)
        low, high = (np.maximum(0, -t), np.minimum(1, 1 - t)) if name == "difference" else (0, np.minimum(1, 1 / t))
        p = low + (high - low) * (nodes + 1) / 2
        other = stats.beta.logpdf(p + t, *second) if name == "difference" else stats.beta.logpdf(p * t, *second) + np.log(p)
        return special.logsumexp(stats.beta.logpdf(p, *first) + other + np.log(weights * (high - low) / 2), axis=1)

    return ln_f


def two_proportions_shape():
    name, share = random.choice(["difference", "ratio", "odds-ratio"]), random.choice([0.5, 0.9, 0.95, 0.99])
    priors, trials = ([random.choice([(1, 1), (2, 2), (2, 5)]) for _ in range(2)], [round(between(2, 100)) for _ in range(2)])
    successes, equal = [round(n * random.random()) for n in trials], float(name != "difference")
    posteriors = [(a + k, b + n - k) for (a, b), k, n in zip(priors, successes, trials)]
    null = random.choice([equal, round(equal + random.uniform(-0.5, 0.5), 2)])
    scenario = (
        f"model=two-binomials&parameter={name}&prior=beta({priors[0][0]},{priors[0][1]})&prior2=beta({priors[1][0]},{priors[1][1]})"
        f"&successes={successes[0]},{successes[1]}&trials={trials[0]},{trials[1]}&null={null}&level={share}"
    )

    def truth(_):
        ln_f, bounds = contrast_density(name, *posteriors), (-1, 1) if name == "difference" else (0, np.inf)
        curve = Curve(Mesh(-14, 50, 1, 41, 1e-9), ln_f, equal, 0.1, np.zeros(1), *bounds)
        assert abs(curve.log_area) < 1e-8, scenario
        humps, width = of_curve(curve, [equal], 1e-9), (curve.quantile(0.975) - curve.quantile(0.025)) / 3.92
        return {
            **shape(humps.modes(), humps.highest_density(share), width),
            **bayes_factor(contrast_density(name, *priors)(null)[0] - ln_f(null)[0]),
            **evidence(sum(stats.betabinom.logpmf(k, n, *prior) for prior, k, n in zip(priors, successes, trials))),
        }

    return scenario, truth
