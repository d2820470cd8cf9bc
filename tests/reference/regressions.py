"""Random regressions with no priors given, and each slope's posterior under flat priors.

The page's own priors promise to leave a slope within a quarter of its posterior sd of that answer.
"""

import random

import numpy as np
from scipy import special, stats

from common import Absolute, between

DRAWS = 100_000


def predictors(rng, rows):
    """Skewed, squared, large or correlated columns, by name."""
    shape = random.choice(["skewed", "squared", "large", "correlated"])
    if shape == "skewed":
        columns = [rng.lognormal(0, between(1, 3), rows)]
    elif shape == "squared":
        x = rng.uniform(1, 1 + between(0.3, 3), rows) * between(1, 100)
        columns = [x, x * x]
    elif shape == "large":
        columns = [rng.normal(50_000, between(500, 15_000), rows), rng.normal(40, 10, rows)]
    else:
        common = rng.normal(0, 1, rows)
        columns = [common + rng.normal(0, between(0.02, 0.3), rows) for _ in range(3)]
    return {f"x{number}": np.array([float(f"{x:.7g}") for x in column]) for number, column in enumerate(columns, 1)}


def true_line(rng, columns):
    """A line that varies by a few units over the bulk of the rows, however far out the others lie."""
    design = np.column_stack(list(columns.values()))
    independent, _ = np.linalg.qr(design - design.mean(axis=0))
    line = independent @ rng.normal(0, 1, design.shape[1])
    return (line - np.median(line)) / stats.iqr(line) * between(0.5, 3)


def flat_posterior(rng, design, y, family):
    """Draws of the coefficients with their weights, or None where the likelihood has no clear maximum."""
    mean_of = special.expit if family == "logistic" else np.exp
    ln_partition = (lambda line: np.logaddexp(0, line)) if family == "logistic" else np.exp
    ln_likelihood = lambda points: (y * (points @ design.T) - ln_partition(points @ design.T)).sum(axis=-1)
    peak = np.zeros(design.shape[1])
    for _ in range(200):
        mean = mean_of(design @ peak)
        variance = mean * (1 - mean) if family == "logistic" else mean
        covariance = np.linalg.pinv(design.T @ (variance[:, None] * design))
        step = covariance @ design.T @ (y - mean)
        while not ln_likelihood(peak + step) >= ln_likelihood(peak) and np.abs(step).max() > 1e-12:
            step /= 2
        peak += step
    # Under separation every row is fitted exactly.
    if variance.sum() < 2 or np.linalg.cond(covariance) > 1e9:
        return None
    proposal = stats.multivariate_t(peak, 2 * covariance, df=4, seed=rng)
    draws = proposal.rvs(DRAWS)
    weights = special.softmax(ln_likelihood(draws) - proposal.logpdf(draws))
    return (draws, weights) if 1 / (weights**2).sum() > DRAWS / 20 else None


def flat_slope(rng, columns, y, family, asked):
    """Its median and sd, or None."""
    raw = np.column_stack(list(columns.values()))
    sds = raw.std(axis=0)
    design = np.column_stack([np.ones(len(y)), (raw - raw.mean(axis=0)) / sds])
    if family == "linear":
        # Whatever the prior on sigma, the slope is symmetric about least squares. Its sd is at least the standard error.
        fit, squares, *_ = np.linalg.lstsq(design, y)
        variance = squares[0] / (len(y) - design.shape[1]) * np.linalg.inv(design.T @ design)[asked + 1, asked + 1]
        return fit[asked + 1] / sds[asked], np.sqrt(variance) / sds[asked]
    with np.errstate(over="ignore", invalid="ignore"):
        posterior = flat_posterior(rng, design, y, family)
    if posterior is None:
        return None
    draws, weights = posterior
    slopes = draws[:, asked + 1] / sds[asked]
    sd = np.sqrt(weights @ (slopes - weights @ slopes) ** 2)
    return np.quantile(slopes, 0.5, weights=weights, method="inverted_cdf"), sd


def regression(family):
    rng = np.random.default_rng(random.getrandbits(32))
    while True:
        rows = round(between(25 if family == "logistic" else 10, 200))
        columns = predictors(rng, rows)
        line = true_line(rng, columns)
        if family == "linear":
            y = np.round(100 + 10 * (line + rng.normal(0, between(0.01, 2), rows)), 4)
        elif family == "logistic":
            y = rng.binomial(1, special.expit(line))
        else:
            # The far rows have the low rates, so that the counts stay countable.
            y = rng.poisson(np.exp(np.minimum(1.5 - line * np.sign(line[np.abs(line).argmax()]), 9)))
        asked = random.randrange(len(columns))
        right = flat_slope(rng, columns, y, family, asked)
        if right is not None:
            break
    data = "".join(f"&column.{name}={','.join(map(str, values))}" for name, values in (columns | {"y": y}).items())
    scenario = f"model={family}-regression&response=y&predictors={','.join(columns)}&parameter=beta_x{asked + 1}{data}"
    return scenario, lambda _: {("summary", "median"): Absolute(*right)}
