"""Random scenarios of two unknowns, on data as classes have them. The integrals are those of bivariate.py."""

import random

import numpy as np
from scipy import optimize, special, stats

import bivariate
from bivariate import COARSE, FINE, MEDIUM, Curve, listed
from common import Absolute, between, shape, summary
from shapes import of_curve, tabulated

# With two unknowns, the product lists no hump that is this far below the density at the quartiles, in logs.
FAINT = 18


def rounded(value, digits=3):
    return float(f"{value:.{digits}g}")


def answers(curve, share, has_moments):
    """Each is held against the sd, or the sd of a normal with the same 95% interval if that is less."""
    ln_f, cdf = tabulated(curve)
    quantile = lambda p: optimize.brentq(lambda x: cdf(x) - p, *curve.cuts[[0, -1]], xtol=1e-300, rtol=1e-13, maxiter=2000)
    mean = curve.expect(lambda t: t) if has_moments else None
    sd = curve.expect(lambda t: (t - mean) ** 2) ** 0.5 if has_moments else None
    unit = min((quantile(0.975) - quantile(0.025)) / 3.92, sd or np.inf)
    humps = of_curve(curve, [], 1e-5)
    floor, modes = min(ln_f(quantile(p)) for p in (0.25, 0.5, 0.75)) - FAINT, humps.modes()
    is_borderline = modes is None or any(abs(humps.ln_f(mode) - floor) < 0.1 for mode in modes)
    modes = None if is_borderline else [mode for mode in modes if humps.ln_f(mode) > floor]
    fields = summary(mean, sd, quantile, share) | shape(modes, humps.highest_density(share, ln_f), 0)
    in_units = lambda it: [in_units(part) for part in it] if isinstance(it, list) else Absolute(it[0], unit)
    return {name: in_units(right) for name, right in fields.items()}


def problem(model, priors, data, parameter, null, has_moments=True):
    share = random.choice([0.5, 0.9, 0.95, 0.99])
    scenario = f"model={model}&prior={priors[0]}&prior2={priors[1]}&{data}&parameter={parameter}&null={null:.6g}&level={share}"
    keys = dict(pair.split("=") for pair in scenario.split("&"))
    null = float(keys["null"])

    def truth(_):
        # Two ways of integrating must find the same area. A second hump is apt to be slight, and needs a finer mesh.
        for mesh in (COARSE, MEDIUM, FINE):
            beliefs, marginals, _ = (bivariate.logistic if model == "logistic" else bivariate.location_scale)(keys, mesh)
            names = list(marginals)
            other = marginals[names[parameter != names[1]]]()
            curve, ln_prior = first_group(keys, other, beliefs, mesh) if parameter == "theta1" else (marginals[parameter](), None)
            fields = answers(curve, share, has_moments)
            if abs(curve.log_area - other.log_area) < 1e-5 and (mesh is not COARSE or len(fields.get(("summary", "modes"), ())) == 1):
                break
        else:
            raise ArithmeticError(f"SciPy's integrals disagree on {scenario}")
        if parameter != "theta1":
            ln_prior = ld50_prior(keys, beliefs) if parameter == "ld50" else beliefs[names.index(parameter)].log
        is_proper = all(it.proper for it in beliefs)
        factor = float(np.squeeze(ln_prior(null))) - curve.log_f(null)[0] + curve.log_area if is_proper else None
        return fields | {
            ("update", "logEvidence"): Absolute(curve.log_area if is_proper else None, 1),
            ("update", "logBayesFactor"): Absolute(factor, 1),
        }

    return scenario, truth


def ld50_prior(keys, priors):
    x, trials = bivariate.numbers(keys["x"]), bivariate.numbers(keys["trials"])
    origin = np.average(x, weights=trials) if keys.get("centre") == "yes" else 0

    def ln_density(t):
        ln_f = lambda b: priors[0].log(b * (origin - t)) + priors[1].log(b) + np.log(np.abs(b))
        knots = np.append(priors[1].knots, priors[0].knots / (origin - t))
        return bivariate.total(FINE.along(ln_f, [(np.zeros(1), 1 / np.ptp(x))], knots, priors[1].low, priors[1].high))

    return ln_density


def first_group(keys, tau, priors, mesh):
    """Its posterior and its log prior density. Given τ both are normal, since μ's prior is normal or flat."""
    data, errors = bivariate.numbers(keys["data"]), bivariate.numbers(keys["se"])
    centre, width = (0, np.inf) if keys["prior"] == "flat" else bivariate.numbers(keys["prior"][7:-1])
    s, masses = tau.nodes[tau.masses > 0], tau.masses[tau.masses > 0]
    weights = 1 / (errors**2 + s[:, None] ** 2)
    precision = weights.sum(1) + width**-2
    pull = errors[0] ** 2 * weights[:, 0]
    means = data[0] + pull * ((weights @ data + centre / width**2) / precision - data[0])
    sds = np.sqrt(pull * s**2 + pull**2 / precision)
    ln_f = lambda t: special.logsumexp(stats.norm.logpdf(t[:, None], means, sds) + np.log(masses), axis=1) + tau.log_area
    mean = masses @ means
    knots = np.append(mean + np.sqrt(masses @ (sds**2 + (means - mean) ** 2)) * np.linspace(-8, 8, 33), means[0] + sds[0] * np.arange(-4, 5))

    def ln_prior(t):
        given = lambda s: stats.norm.logpdf(t, centre, np.hypot(width, s)) + priors[1].log(s)
        return bivariate.total(FINE.along(given, [(np.zeros(1), width)], priors[1].knots, priors[1].low, priors[1].high))

    return Curve(mesh, ln_f, data[0], errors[0], knots, -np.inf, np.inf), ln_prior


def location_prior(centre, width, families):
    centre, width = rounded(centre), rounded(width, 2)
    texts = {"t": f"student_t({random.randint(4, 7)},{centre:g},{width:g})", "flat": "flat"}
    family = random.choice(families)
    return texts.get(family, f"{family}({centre:g},{width:g})")


def scale_prior(size):
    """Its text, and a value that it allows."""
    size = rounded(size * between(0.3, 5), 2)
    texts = [f"cauchy(0,{size:g})", f"normal(0,{size:g})", f"student_t(4,0,{size:g})", f"uniform(0,{4 * size:g})"]
    texts += [f"gamma({k},{k / size:.2g})" for k in (1, 2)] + [f"lognormal({np.log(size):.2f},1)"]
    return random.choice(texts), size * between(0.2, 2)


def logistic():
    x = np.array(
        random.choice(
            [
                sorted(random.sample(range(1990, 2021), random.randint(3, 7))),
                [1990, 2000, 2010, 2020],
                sorted(random.sample(range(15_000, 150_000, 5000), random.randint(3, 6))),
                sorted(it / 10 for it in random.sample(range(120, 260), random.randint(3, 6))),
                [0, 50, 100, 200, 400][: random.randint(3, 5)],
                [0.001, 0.002, 0.005, 0.01],
                [-0.86, -0.3, -0.05, 0.73],
                [1, 2, 3],
            ]
        ),
        float,
    )
    trials = np.array([round(between(2, 200))] * len(x) if random.random() < 0.5 else [round(between(1, 100)) for _ in x])
    chances = special.expit(random.gauss(0, 1) + random.gauss(0.7, 1.2) * (x - x.mean()) / x.std())
    drawn = np.array([sum(random.random() < p for _ in range(n)) for n, p in zip(trials, chances)])
    separated = trials * (np.arange(len(x)) >= random.randint(1, len(x) - 1))
    successes = random.choices([drawn, separated, 0 * trials], [7, 2, 1])[0]
    # Two doses with both outcomes give the likelihood light tails, so that any prior leaves a mean and sd.
    families = ["normal", "normal", "t"] + ["cauchy", "flat"] * int(((0 < successes) & (successes < trials)).sum() > 1)
    is_centred, parameter = random.random() < 0.5, random.choice(["intercept", "slope", "ld50"])
    reach = random.choice([1, 1 if is_centred else 1 + abs(x.mean()) / x.std()])
    is_rising = random.random() < 0.15
    slope = location_prior(0, random.choice([10, between(0.5, 10) / x.std(), 2.5 / x.std()]), families)
    priors = location_prior(0, between(1.5, 10) * reach, families), f"lognormal({-np.log(x.std()):.2f},0.7)" if is_rising else slope
    null = {"intercept": random.choice([0, random.gauss(0, 1)]), "slope": between(0.2, 2) / x.std() * (is_rising or random.random() < 0.3)}
    null["ld50"] = x.mean() + x.std() * random.gauss(0, 1)
    data = f"x={listed(x)}&successes={listed(successes)}&trials={listed(trials)}" + "&centre=yes" * is_centred
    # LD50 has no mean while a slope of 0 is possible.
    return problem("logistic", priors, data, parameter, null[parameter], parameter != "ld50" or is_rising)


def measurements():
    """A typical value and spread: test scores, dollars, millimetres, a machined part, years, log odds, a small rate."""
    centre, spread = random.choice([(8, 10), (52_000, 9000), (1720, 70), (12, 0.01), (2005, 6), (-0.3, 0.2), (0.012, 0.002)])
    return centre, spread * between(0.5, 2)


def centre_prior(centre, spread, families):
    """Near the data, or about 0 and wide enough to reach them."""
    if random.random() < 0.6:
        return location_prior(centre + spread * random.gauss(0, 2), max(spread * between(0.5, 20), abs(centre) / 300), families)
    return location_prior(0, (abs(centre) + spread) * between(0.3, 10), families)


def hierarchical():
    (centre, spread), groups = measurements(), random.choice([3, 3, 4, 5, 8, 12])
    errors, tau = [rounded(spread * between(0.2, 2), 2) for _ in range(groups)], spread * random.choice([0, 0.3, 1, 3])
    data = [random.gauss(centre, np.hypot(tau, se)) for se in errors]
    parameter, (scale, allowed) = random.choice(["mu", "tau", "theta1"]), scale_prior(spread)
    location = centre_prior(centre, spread, ["normal", "normal", "normal", "flat"] + ["t", "cauchy"] * (parameter != "theta1"))
    null = allowed if parameter == "tau" else random.gauss(centre, 1.5 * spread)
    return problem("hierarchical", (location, scale), f"data={listed(data)}&se={listed(errors)}", parameter, null)


def separate_priors():
    (centre, spread), n = measurements(), round(between(3, 2000))
    parameter, (scale, allowed) = random.choice(["mean", "sd"]), scale_prior(spread)
    null = allowed if parameter == "sd" else random.gauss(centre, 3 * spread / n**0.5)
    priors = centre_prior(centre, spread, ["normal", "normal", "t", "cauchy", "flat"]), scale
    return problem("normal-unknown", priors, f"n={n}&mean={random.gauss(centre, spread / n**0.5):.6g}&sd={spread:.3g}", parameter, null)
