"""Writes bivariate.json: posteriors of two unknowns, from SciPy's densities on dense Gauss-Legendre panels.

It shares nothing with the Rust code. Panels double in width away from each place that matters, and the two orders of
integration must agree. Which moments exist is stated with each problem, from the tails on paper.

    python tests/reference/bivariate.py
"""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
from scipy import optimize, special, stats

np.seterr(all="ignore")
NODES, WEIGHTS = np.polynomial.legendre.leggauss(8)
SOURCE = "SciPy on dense panels, by bivariate.py"


class Prior:
    """Cut to [low, inf) and scaled to 1. `knots` are where panels must end."""

    def __init__(self, text, low, stride=1):
        name, _, inside = text.partition("(")
        inside, self.low, self.high, self.proper, self.knots = inside[:-1], low, np.inf, True, np.zeros(1)
        if name in ("flat", "formula"):
            self.proper = False
            power = {"": 0, "1/x": -1}[inside]
            self.log = lambda x: special.xlogy(power, x)
        elif name == "mix":
            parts = [(float(weight), Prior(part, low)) for weight, part in re.findall(r"([\d.]+):(\w+\(.*?\))", inside)]
            self.log = lambda x: np.logaddexp.reduce([np.log(weight) + part.log(x) for weight, part in parts])
            self.knots = np.concatenate([part.knots for _, part in parts])
        elif name == "drawn":
            xs, heights = np.array([point.split(":") for point in inside.split(",")], float).T
            self.log = lambda x: np.log(np.interp(x, xs, heights) / np.trapezoid(heights, xs))
            self.knots, self.low, self.high = xs, xs[0], xs[-1]
        else:
            dist = {
                "normal": stats.norm,
                "cauchy": stats.cauchy,
                "student_t": stats.t,
                "uniform": lambda a, b: stats.uniform(a, b - a),
                "gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
                "lognormal": lambda mean, sd: stats.lognorm(sd, scale=np.exp(mean)),
            }[name](*map(float, inside.split(",")))
            kept = np.log(dist.sf(low))
            self.log = lambda x: dist.logpdf(x) - kept
            self.low, self.high = max(low, dist.support()[0]), dist.support()[1]
            tails = np.concatenate([stats.norm.sf(np.arange(0, 3, 0.5)), 4.0 ** -np.arange(5, 18)])[::stride]
            self.knots = np.concatenate([dist.ppf(tails), dist.isf(tails)])


def panels(cuts):
    middle, half = (cuts[..., 1:, None] + cuts[..., :-1, None]) / 2, np.diff(cuts)[..., None] / 2
    return middle + half * NODES, half * WEIGHTS


class Mesh:
    """Each rung of a ladder is 2^`stride` times as far out as the last, from 2^`first` to 2^`last` of its scale."""

    def __init__(self, first, last, stride, peak_cuts, roughness):
        rungs = 2.0 ** np.arange(first, last + 1, stride)
        self.ladder, self.peak = np.concatenate([-rungs[::-1], [0], rungs]), np.linspace(-1, 1, peak_cuts)
        self.stride, self.roughness = stride, roughness

    def ladders(self, places, knots, low, high):
        """Sorted cuts for each row of `places`, a list of (centre, scale)."""
        cuts = [centre[:, None] + np.reshape(scale, (-1, 1)) * self.ladder for centre, scale in places]
        knots = np.broadcast_to(knots, (len(cuts[0]), np.shape(knots)[-1]))
        return np.sort(np.clip(np.hstack([*cuts, knots]), np.reshape(low, (-1, 1)), np.reshape(high, (-1, 1))))

    def along(self, log_f, places, knots, low, high):
        """The nodes and log masses of a batch of integrals, with one more ladder at the highest point of each."""
        cuts = self.ladders(places, knots, low, high)
        nodes = panels(cuts)[0].reshape(len(cuts), -1)
        heights = np.nan_to_num(log_f(nodes), nan=-np.inf, posinf=-np.inf, neginf=-np.inf)
        best, rows = heights.argmax(1), np.arange(len(cuts))
        reach = nodes[rows, np.minimum(best + 8, nodes.shape[1] - 1)] - nodes[rows, np.maximum(best - 8, 0)]
        peak = nodes[rows, best][:, None] + reach[:, None] * self.peak
        cuts = np.sort(np.hstack([cuts, np.clip(peak, cuts[:, :1], cuts[:, -1:])]))
        nodes, weights = (it.reshape(len(cuts), -1) for it in panels(cuts))
        return nodes, np.nan_to_num(log_f(nodes) + np.log(weights), nan=-np.inf, posinf=-np.inf, neginf=-np.inf)


FINE, MEDIUM, COARSE = Mesh(-14, 34, 1, 41, 1e-7), Mesh(-6, 24, 1, 41, 1e-8), Mesh(-4, 22, 2, 17, 1e-6)


def total(integrals):
    return special.logsumexp(integrals[1], axis=1)


class Curve:
    """A distribution from its log density. Panels are halved until that changes none of their masses."""

    def __init__(self, mesh, log_f, centre, scale, knots, low, high):
        self.log_f = lambda t: np.concatenate([log_f(it) for it in np.array_split(np.ravel(t), 1 + np.size(t) // 100)])
        self.low = low
        cuts = np.unique(
            mesh.ladders([(np.array([centre]), scale), (np.zeros(1), scale * 1e-3)][: 1 + (low == 0)], knots, low, high)
        )
        known = {}

        def heights(a, b):
            if (a, b) not in known:
                known[a, b] = self.log_f(panels(np.array([a, b]))[0])
            return known[a, b]

        for _ in range(30):
            self.nodes, weights = panels(cuts)
            self.logs = np.array([heights(a, b) for a, b in zip(cuts, cuts[1:])])
            self.log_area = special.logsumexp(self.logs + np.log(weights))
            self.masses = np.exp(self.logs - self.log_area) * weights
            last_term = self.masses @ special.eval_legendre(np.array([[6], [7]]), NODES).T
            rough = np.abs(last_term).sum(1) > mesh.roughness
            if not rough.any():
                break
            cuts = np.unique(np.concatenate([cuts, (cuts[1:] + cuts[:-1])[rough] / 2]))
        self.cuts = cuts

    def expect(self, f):
        return float((self.masses * f(self.nodes)).sum())

    def quantile(self, p):
        before = np.concatenate([[0], self.masses.sum(1).cumsum()])
        index = np.searchsorted(before, p) - 1

        def excess(t):
            nodes, weights = panels(np.array([self.cuts[index], t]))
            return before[index] + np.exp(self.log_f(nodes) - self.log_area) @ weights[0] - p

        a, b = self.cuts[index : index + 2]
        return b if excess(b) <= 0 else optimize.brentq(excess, a, b, xtol=1e-9 * (b - a))

    def modes(self):
        """None where a hump is too faint to count, or the density has no single highest point."""
        nodes, logs = self.nodes.ravel(), np.maximum(self.logs.ravel(), self.logs.max() - 200)
        keep = np.concatenate([[True], np.abs(np.diff(logs)) > 1e-7])
        nodes, logs = nodes[keep], np.concatenate([[-np.inf], logs[keep], [-np.inf]])
        tops = np.flatnonzero((logs[1:-1] > logs[:-2]) & (logs[1:-1] > logs[2:]))
        if (logs[tops + 1] < logs.max() - 15).any():
            return None

        def refined(index):
            if index in (0, len(nodes) - 1):
                return float(self.cuts[0 if index == 0 else -1])
            a, b = nodes[index - 1], nodes[index + 1]
            found = optimize.minimize_scalar(lambda u: -self.log_f(a + u * (b - a))[0], bounds=(0, 1), method="bounded")
            return a + found.x * (b - a)

        return [refined(index) for index in tops]

    def summary(self, moments):
        mean = self.expect(lambda t: t)
        fields = summary(mean, self.expect(lambda t: (t - mean) ** 2), self.quantile, moments)
        return fields | ({"modes": modes} if (modes := self.modes()) else {})


def summary(mean, variance, quantile, moments):
    return {
        "mean": mean if moments > 0 else None,
        "sd": variance**0.5 if moments > 1 else None,
        "median": quantile(0.5),
        "equalTailed": [quantile(0.025), quantile(0.975)],
    }


def numbers(text):
    return np.array(text.split(","), float)


def logistic(keys, mesh):
    x, successes, trials = (numbers(keys[name]) for name in ("x", "successes", "trials"))
    middle = np.average(x, weights=trials)
    origin = middle if keys.get("centre") == "yes" else 0
    priors, unit = [Prior(keys[name], -np.inf, mesh.stride) for name in ("prior", "prior2")], np.ptp(x) or 1
    constant = (
        special.gammaln(trials + 1) - special.gammaln(successes + 1) - special.gammaln(trials - successes + 1)
    ).sum()

    def log_joint(a, b):
        odds = (a + b * (at - origin) for at in x)
        rows = (s * special.log_expit(t) + (n - s) * special.log_expit(-t) for t, s, n in zip(odds, successes, trials))
        return constant + priors[0].log(a) + priors[1].log(b) + sum(rows)

    crossings = x if len(x) <= 4 else [middle]

    def over_slope(a_at_0, rate, log_weight=lambda b: 0):
        """Along a = a_at_0 + rate * b."""
        a_at_0, rate = np.broadcast_arrays(a_at_0, rate)
        rate = np.where(rate == 0, 1e-200, rate)
        ends = np.sort((np.array([priors[0].low, priors[0].high]) - a_at_0[:, None]) / rate[:, None])
        places = [(0 * rate, 1 / unit)]
        for at in crossings:
            lever = np.where(np.abs(rate + at - origin) < 1e-12, 1e-12, rate + at - origin)
            places.append((-a_at_0 / lever, 1 / np.abs(lever)))
        knots = np.hstack(
            [
                np.clip((priors[0].knots - a_at_0[:, None]) / rate[:, None], -1e15, 1e15),
                priors[1].knots + 0 * rate[:, None],
            ]
        )
        low, high = np.maximum(ends[:, 0], priors[1].low), np.minimum(ends[:, 1], priors[1].high)
        log_f = lambda b: log_joint(a_at_0[:, None] + rate[:, None] * b, b) + log_weight(b)
        return total(mesh.along(log_f, places, knots, low, np.maximum(low, high)))

    def over_intercept(b):
        places = [(-b * (at - origin), 1) for at in crossings]
        return total(mesh.along(lambda a: log_joint(a, b[:, None]), places, priors[0].knots, priors[0].low, priors[0].high))

    @cache
    def slope():
        return Curve(mesh, over_intercept, 0, 1 / unit, priors[1].knots, priors[1].low, priors[1].high)

    def intercept():
        return Curve(mesh, lambda a: over_slope(a, 0.0), 0, 1, priors[0].knots, priors[0].low, priors[0].high)

    def ld50():
        log_f = lambda t: over_slope(0.0, origin - t, lambda b: np.log(np.abs(b)))
        return Curve(mesh, log_f, middle, unit, np.append(x, origin), -np.inf, np.inf)

    def derived(name, moments):
        odds = Curve(mesh, lambda t: over_slope(t, origin - float(keys["at"])), 0, 1, np.linspace(-8, 8, 65), -np.inf, np.inf)
        assert abs(odds.log_area - slope().log_area) < 1e-6
        counts = np.arange(int(keys["future"]) + 1)
        masses = np.array(
            [
                odds.expect(lambda t: stats.binom.pmf(k, counts[-1], np.clip(special.expit(t), 1e-100, 1)))
                for k in counts
            ]
        )
        mean = masses @ counts
        return summary(mean, masses @ (counts - mean) ** 2, lambda p: int(np.searchsorted(masses.cumsum(), p)), 2)

    return priors, {"intercept": intercept, "slope": slope, "ld50": ld50}, derived


def location_scale(keys, mesh):
    priors = [Prior(keys["prior"], -np.inf, mesh.stride), Prior(keys["prior2"], 0, mesh.stride)]
    if keys["model"] == "hierarchical":
        names, data, errors = ("mu", "tau"), numbers(keys["data"]), numbers(keys["se"])
        centre, unit = np.average(data, weights=errors**-2), errors.min()
        log_likelihood = lambda mu, tau: sum(stats.norm.logpdf(y, mu, np.hypot(se, tau)) for y, se in zip(data, errors))
    else:
        names, (size, centre, sd) = ("mean", "sd"), (float(keys[name]) for name in ("n", "mean", "sd"))
        unit = (sd or 1) / size**0.5

        def log_likelihood(mu, sigma):
            of_sd = stats.chi.logpdf(sd, size - 1, scale=sigma / (size - 1) ** 0.5) if size > 1 else 0
            return of_sd + stats.norm.logpdf(centre, mu, sigma / size**0.5)

    log_joint = lambda mu, scale: priors[0].log(mu) + priors[1].log(scale) + log_likelihood(mu, scale)

    def over_location(scale, log_weight=lambda mu: 0, places=()):
        places = [(centre + 0 * scale, np.minimum(scale, unit) if names[0] == "mean" else unit), *places]
        log_f = lambda mu: log_joint(mu, scale[:, None]) + log_weight(mu)
        return mesh.along(log_f, places, priors[0].knots, priors[0].low, priors[0].high)

    def over_scale(mu):
        places = [(0 * mu, unit * 1e-4), (0 * mu, unit * 1.4)]
        if names[0] == "mean" and size > 100:
            places.append((np.hypot(sd, mu - centre), unit))
        return total(mesh.along(lambda s: log_joint(mu[:, None], s), places, priors[1].knots, priors[1].low, priors[1].high))

    def location():
        return Curve(mesh, over_scale, centre, unit, priors[0].knots, priors[0].low, priors[0].high)

    @cache
    def scale():
        return Curve(mesh, lambda s: total(over_location(s)), 0, unit, priors[1].knots, priors[1].low, priors[1].high)

    def derived(name, moments):
        """Given both unknowns, the quantity is Normal(offset + gain * mu, noise)."""
        s, weights = (it[scale().masses > 1e-30] for it in (scale().nodes, scale().masses))
        offset, gain, noise = 0 * s, 1 + 0 * s, s / float(keys.get("future", 1)) ** 0.5
        if name.startswith("theta"):
            y, se = data[int(name[5:]) - 1], errors[int(name[5:]) - 1]
            noise = (se**-2 + s**-2) ** -0.5
            offset, gain = y * (noise / se) ** 2, (noise / s) ** 2
        mu, logs = over_location(s)
        given = special.softmax(logs, axis=1)
        means = offset[:, None] + gain[:, None] * mu
        mean = weights @ (given * means).sum(1)
        variance = weights @ ((given * (means - mean) ** 2).sum(1) + noise**2)
        areas, heavy = special.logsumexp(logs, axis=1), weights > 1e-11
        s, weights, offset, gain, noise, areas = (it[heavy] for it in (s, weights, offset, gain, noise, areas))

        def below(t):
            log_weight = lambda mu: special.log_ndtr(((t - offset)[:, None] - gain[:, None] * mu) / noise[:, None])
            return weights @ np.exp(total(over_location(s, log_weight, [((t - offset) / gain, noise / gain)])) - areas)

        reach = 7 * variance**0.5 if moments > 1 else 1e3 * unit
        middle = mean if moments > 1 else centre
        quantile = lambda p: optimize.brentq(lambda t: below(t) - p, middle - reach, middle + reach, xtol=1e-8 * reach)
        return summary(float(mean), float(variance), quantile, moments)

    return priors, dict(zip(names, (location, scale))), derived


BIOASSAY = "x=-0.86,-0.3,-0.05,0.73&successes=0,1,3,5&trials=5,5,5,5"
YEARS = "x=1990,2000,2010,2020&successes=10,20,30,40&trials=50,50,50,50"
SEPARATED = "x=1,2,3,4&successes=0,0,5,5&trials=5,5,5,5"
SCHOOLS = "data=28,8,-3,7,-1,1,18,12&se=15,10,16,11,9,11,10,18"


def listed(values):
    return ",".join(f"{value:.6g}" for value in values)


def problems():
    """(model, prior, prior2, data, how many moments each quantity has). The unknowns have two unless it says."""
    yield from [
        ("logistic", "normal(0,5)", "normal(0,10)", BIOASSAY + "&at=0.2&future=10", {"ld50": 0, "next": 2}),
        ("logistic", "flat", "flat", BIOASSAY, {"ld50": 0}),
        ("logistic", "uniform(-5,7)", "uniform(0,50)", BIOASSAY, {"ld50": 0}),
        ("logistic", "normal(0,5)", "gamma(1.5,1)", BIOASSAY, {"ld50": 1}),
        ("logistic", "student_t(3,0,2.5)", "lognormal(2,1)", BIOASSAY, {"ld50": 2}),
        ("logistic", "normal(0,5)", "drawn(0:0,4:3,9:1,15:2,30:0)", BIOASSAY, {}),
        ("logistic", "normal(0,5)", "normal(0,10)", YEARS, {}),
        ("logistic", "flat", "flat", YEARS + "&at=2030&future=200", {"ld50": 0, "next": 2}),
        ("logistic", "normal(0,2.5)", "normal(0,1)", YEARS + "&centre=yes", {"ld50": 0}),
        ("logistic", "mix(0.5:normal(-150,1),0.5:normal(-220,1))", "normal(0,1)", YEARS, {}),
        ("logistic", "normal(0,5)", "normal(0,10)", SEPARATED + "&at=2.4&future=20", {"ld50": 0, "next": 2}),
        ("logistic", "cauchy(0,10)", "cauchy(0,2.5)", SEPARATED, {"intercept": 1, "slope": 1, "ld50": 0}),
        ("logistic", "cauchy(0,10)", "cauchy(0,2.5)", "x=1,2,3&successes=0,2,5&trials=5,5,5", {}),
        ("logistic", "normal(0,5)", "normal(0,10)", "x=0,100,200,400&successes=1,5,5,5&trials=5,5,5,5", {}),
        ("logistic", "normal(0,5)", "normal(0,10)", "x=1,2,3&successes=0,0,0&trials=8,8,8", {}),
        ("logistic", "normal(0,5)", "normal(0,10)", "x=2&successes=1&trials=1&at=3&future=5", {"ld50": 0, "next": 2}),
        (
            "logistic",
            "normal(0,5)",
            "normal(0,10)",
            "x=20000,45000,80000,150000&successes=3,11,24,37&trials=40,40,40,40",
            {"ld50": 0},
        ),
        ("logistic", "normal(0,5)", "cauchy(0,0.01)", "x=-1,0,1&successes=30,50,62&trials=100,100,100", {}),
        ("hierarchical", "normal(0,5)", "cauchy(0,5)", SCHOOLS, {"theta1": 2, "next": 2}),
        ("hierarchical", "flat", "flat", SCHOOLS + "&future=4", {"theta3": 2, "next": 2}),
        ("hierarchical", "cauchy(0,5)", "uniform(0,20)", SCHOOLS, {"theta1": 2, "next": 2}),
        ("hierarchical", "mix(0.7:normal(0,0.1),0.3:normal(15,0.2))", "gamma(2,0.5)", SCHOOLS, {"theta7": 2}),
        (
            "hierarchical",
            "normal(0,5)",
            "cauchy(0,5)",
            "data=44,46,45,47,43,45,46,44,45,45&se=" + listed([2] * 10),
            {"theta2": 2, "next": 2},
        ),
        ("hierarchical", "normal(0,5)", "cauchy(0,5)", "data=4.4,7.8,7.3&se=0.8,0.8,1.2", {"theta1": 2}),
        (
            "hierarchical",
            "flat",
            "flat",
            "data=4.4,7.8,7.3&se=0.8,0.8,1.2",
            {"mu": 0, "tau": 0, "theta1": 2, "next": 0},
        ),
        ("hierarchical", "normal(0,5)", "cauchy(0,5)", "data=1,1.1,3,4,5&se=0.05,0.05,2,2,2", {"theta5": 2}),
        ("hierarchical", "normal(0,5)", "cauchy(0,5)", "data=98,102,105,95,100&se=2,2,2,2,2", {}),
        ("hierarchical", "flat", "cauchy(0,5)", "data=3,9&se=1,2", {"mu": 1, "tau": 1}),
        (
            "hierarchical",
            "normal(50000,20000)",
            "gamma(0.5,0.0001)",
            "data=48200,53900,61000,45500&se=2100,3500,5200,1800",
            {},
        ),
        ("normal-unknown", "normal(170,20)", "cauchy(0,10)", "n=25&mean=175.2&sd=7.1&future=5", {"next": 2}),
        ("normal-unknown", "normal(0,5)", "cauchy(0,5)", "n=10&mean=45&sd=2", {"next": 2}),
        ("normal-unknown", "cauchy(0,1)", "lognormal(0,1)", "n=2&mean=8&sd=0.5", {"next": 2}),
        ("normal-unknown", "normal(0,10)", "gamma(2,1)", "n=1&mean=3&sd=0", {"next": 2}),
        ("normal-unknown", "uniform(0,12)", "formula(1/x)", "n=6&mean=12.004&sd=0.011", {}),
        ("normal-unknown", "normal(0,1)", "uniform(0,10)", "n=1000000&mean=0.31&sd=2.5", {}),
    ]
    random = np.random.default_rng(1)
    for start, step, rows, size in [(1995, 1, 12, 80), (0.2, 0.15, 7, 6), (150, 2.5, 24, 1)]:
        x = start + step * np.arange(rows)
        successes = random.binomial(size, special.expit(random.normal(0, 0.5) + (x - x.mean()) / x.std()))
        data = f"x={listed(x)}&successes={listed(successes)}&trials={listed([size] * rows)}&centre=yes"
        yield "logistic", "student_t(3,0,2.5)", f"normal(0,{2.5 / x.std():.2g})", data, {}
    for centre, spread, groups in [(0.012, 0.002, 3), (1200, 40, 5), (-0.3, 0.01, 20)]:
        errors = np.round(abs(centre) * random.uniform(0.02, 0.2, groups), 4)
        data = f"data={listed(random.normal(centre, np.hypot(spread, errors)))}&se={listed(errors)}"
        yield "hierarchical", f"normal(0,{3 * abs(centre):g})", f"cauchy(0,{abs(centre) / 4:g})", data, {"theta2": 2}


def solve(model, prior, prior2, data, moments):
    scenario = f"model={model}&prior={prior}&prior2={prior2}&{data}"
    keys = dict(pair.split("=") for pair in scenario.split("&"))
    priors, curves, derived = (logistic if model == "logistic" else location_scale)(keys, FINE)
    marginals = {name: curve() for name, curve in curves.items() if name != "ld50" or name in moments}
    areas = [curve.log_area for curve in marginals.values()]
    assert np.ptp(areas) < 1e-6, (scenario, areas)
    evidence = areas[1] if all(it.proper for it in priors) else None
    yield {
        "source": SOURCE,
        "call": "update",
        "scenario": scenario,
        "expected": {"logEvidence": evidence},
        "within": 1e-4,
    }
    for name in dict.fromkeys([*marginals, *moments]):
        count = moments.get(name, 2)
        fields = marginals[name].summary(count) if name in marginals else derived(name, count)
        # A thousandth of an sd, or of the sd of a normal with the same interval if that is less.
        width = (fields["equalTailed"][1] - fields["equalTailed"][0]) / 3.92
        within = float(f"{1e-3 * min(width, fields['sd'] or np.inf):.2g}")
        if name == "next":
            del fields["median"]
        call, about = ("predictive", "") if name == "next" else ("summary", f"&parameter={name}")
        yield {"source": SOURCE, "call": call, "scenario": scenario + about, "expected": fields, "within": within}


if __name__ == "__main__":
    lines = []
    for problem in problems():
        print(*problem, flush=True)
        lines += [json.dumps(case, separators=(",", ":")) for case in solve(*problem)]
    Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
