"""Regression, two groups and pooling as classes have them: few rows, few groups, zeros, and outliers in x.

Each right answer is a sum over a fine, fixed grid. Errors are in sds of the posterior.
"""

import random

import numpy as np
from scipy import interpolate, optimize, special, stats

from common import Absolute, between

LEVELS = [0.025, 0.5, 0.975]


def text(values):
    return ",".join(f"{value:.10g}" for value in values)


def rounded(values):
    return np.array([float(f"{value:.6g}") for value in values])


def generator():
    return np.random.default_rng(random.getrandbits(32))


def answers(mean, sd, quantiles, ln_evidence):
    low, median, high = quantiles
    # An sd can be far wider than the bulk, so the narrower of the two is the unit.
    unit = min(sd, (high - low) / 4)
    return {
        ("summary", "mean"): Absolute(mean, sd),
        ("summary", "sd"): Absolute(sd, sd),
        ("summary", "median"): Absolute(median, unit),
        ("summary", "equalTailed"): [Absolute(low, unit), Absolute(high, unit)],
        ("update", "logEvidence"): Absolute(ln_evidence, 1),
    }


def of_normals(ln_weights, means, sds):
    """The answers for a mixture of normals, whose weights add up to the evidence."""
    ln_weights, means, sds = (np.ravel(part) for part in np.broadcast_arrays(ln_weights, means, sds))
    ln_total = special.logsumexp(ln_weights)
    kept = ln_weights > ln_total - 40
    weights, means, sds = np.exp(ln_weights[kept] - ln_total), means[kept], sds[kept]
    mean = weights @ means
    sd = np.sqrt(weights @ (sds**2 + (means - mean) ** 2))
    below = lambda z, level: weights @ special.ndtr((mean + z * sd - means) / sds) - level
    return answers(mean, sd, [mean + sd * optimize.brentq(below, -50, 50, args=(level,)) for level in LEVELS], ln_total)


def of_curve(values, ln_weights):
    """The answers for weights at ascending values, which are a smooth function of evenly spaced places."""
    ln_total = special.logsumexp(ln_weights)
    weights = np.exp(ln_weights - ln_total)
    mean = weights @ values
    places = np.arange(len(values))
    below = interpolate.CubicSpline(places, weights).antiderivative()
    value_at = interpolate.CubicSpline(places, values)
    quantiles = [float(value_at(optimize.brentq(lambda at: below(at) - level, 0, places[-1]))) for level in LEVELS]
    return answers(mean, np.sqrt(weights @ (values - mean) ** 2), quantiles, ln_total)


def in_logs(low, high, count):
    """Values that are even in their logs, with ln of the width that each stands for."""
    logs = np.linspace(np.log(low), np.log(high), count)
    return np.exp(logs), logs + np.log(logs[1] - logs[0])


def around(centre, width, reach, count):
    """The same for values that are close together near a centre."""
    t = np.linspace(-1, 1, count) * np.arcsinh(reach / width)
    return centre + width * np.sinh(t), np.log(width * np.cosh(t) * (t[1] - t[0]))


def predictor(rng, rows):
    """Years, doses or incomes. One in three has a value with an extra zero."""
    x = random.choice([1990 + np.arange(rows), rng.uniform(0, 10, rows), rng.lognormal(10, 0.5, rows)]).astype(float)
    if random.random() < 1 / 3:
        x[-1] *= 10
    return rounded(x)


def linear_regression():
    rng = generator()
    rows = random.choice([3, 3, 4, 5, 8, 20, 200])
    x = predictor(rng, rows)
    scale = between(1e-3, 1e5)
    y = rounded(scale * (random.choice([0, 50]) + (x - np.median(x)) / stats.iqr(x) + between(0.003, 2) * rng.normal(size=rows)))
    # One in five has a slope's prior that the data dispute.
    centre, width, slope_width, rate = rounded([y.mean(), 10 * y.std(), random.choice([10, 10, 10, 10, 0.02]) * y.std() / x.std(), 1 / y.std()])
    priors = f"alpha ~ normal({centre:g}, {width:g}); beta_x ~ normal(0, {slope_width:g}); sigma ~ exponential({rate:g})"
    about = random.choice(["beta_x", "beta_x", "sigma"])
    scenario = f"model=linear-regression&response=y&predictors=x&column.x={text(x)}&column.y={text(y)}&assume={priors}&parameter={about}"

    def right(_):
        # With x centred, the mean and the slope have independent estimates.
        gaps = x - x.mean()
        squares = gaps @ gaps
        slope = gaps @ y / squares
        residual = np.sum((y - y.mean() - slope * gaps) ** 2)
        sigma, ln_weights = in_logs(1e-9 * y.std(), 100 * y.std(), 6000)
        ln_weights += stats.expon.logpdf(sigma, scale=1 / rate) - 0.5 * np.log(rows * squares)
        ln_weights += -(rows - 2) * np.log(np.sqrt(2 * np.pi) * sigma) - residual / (2 * sigma**2)
        ln_weights += stats.norm.logpdf(y.mean(), centre, np.sqrt(width**2 + sigma**2 / rows))
        ln_weights += stats.norm.logpdf(slope, 0, np.sqrt(slope_width**2 + sigma**2 / squares))
        precision = squares / sigma**2 + slope_width**-2
        if about == "sigma":
            return of_curve(sigma, ln_weights)
        return of_normals(ln_weights, slope * squares / sigma**2 / precision, precision**-0.5)

    return scenario, right


def robust_regression():
    """Heavy-tailed errors, and one x with an extra zero, which gives the slope two modes."""
    rng = generator()
    rows = random.randint(8, 16)
    x = np.arange(1.0, rows + 1)
    y = rounded(x + between(0.15, 0.8) * rng.normal(size=rows))
    x[-1] *= 10
    df, middle, slope_width = random.choice([3, 4, 7]), rows // 2, random.choice([0.3, 1, 3])
    code = f"y ~ student_t({df}, a + b*(x - {middle}), s); a ~ normal({middle}, 10); b ~ normal(0, {slope_width}); s ~ exponential(0.3)"
    scenario = f"model=custom&code={code}&column.x={text(x)}&column.y={text(y)}&parameter=b"

    def right(_):
        a, ln_a = around(middle, 0.15, 40, 111)
        s, ln_s = in_logs(0.005, 60, 70)
        slopes = np.arange(-2, 3, 0.002)
        ln_prior = (ln_a + stats.norm.logpdf(a, middle, 10))[:, None] + ln_s + stats.expon.logpdf(s, scale=1 / 0.3)
        ln_prior += rows * (stats.t.logpdf(0, df) - np.log(s))

        def ln_given(b):
            squares = (y - b * (x - middle) - a[:, None]) ** 2 / df
            return special.logsumexp(ln_prior - (df + 1) / 2 * np.log((1 + squares[:, None, :] / s[:, None] ** 2).prod(axis=2)))

        return of_curve(slopes, np.array([ln_given(b) for b in slopes]) + stats.norm.logpdf(slopes, 0, slope_width) + np.log(0.002))

    return scenario, right


def linked_regression(family):
    rng = generator()
    rows = random.choice([3, 5, 10, 40])
    x = predictor(rng, rows)
    line = np.clip(random.uniform(-3, 2) + random.uniform(-2, 2) * (x - np.median(x)) / stats.iqr(x), -6, 6)
    y = rng.binomial(1, special.expit(line)) if family == "bernoulli" else rng.poisson(np.exp(line))
    (width,) = rounded([2.5 / x.std()])
    link = "logit" if family == "bernoulli" else "log"
    code = f"y ~ {family}(m); {link}(m) = a + b*(x - mean(x)); a ~ normal(0, 2.5); b ~ normal(0, {width:g})"
    scenario = f"model=custom&code={code}&column.x={text(x)}&column.y={text(y)}&parameter=b"

    def right(_):
        design = np.column_stack([np.ones(rows), (x - x.mean()) * width / 2.5])

        def ln_density(points):
            lines = np.minimum(points @ design.T, 300)
            rest = np.logaddexp(0, lines) if family == "bernoulli" else np.exp(lines) + special.gammaln(y + 1)
            return (y * lines - rest).sum(axis=-1) + stats.norm.logpdf(points, 0, 2.5).sum(axis=-1)

        peak = optimize.minimize(lambda point: -ln_density(point), [0, 0], method="Nelder-Mead", options={"xatol": 1e-7}).x
        (a, ln_a), (b, ln_b) = (around(centre, 0.02, 25, 1201) for centre in peak)
        ln_rows = [special.logsumexp(ln_density(np.column_stack([a, np.full_like(a, slope)])) + ln_a) for slope in b]
        return of_curve(b * width / 2.5, ln_rows + ln_b)

    return scenario, right


def ln_sample(values, sigma, ln_sigma):
    """ln of the likelihood of some values, over that of their mean alone."""
    count = len(values)
    return -(count - 1) * (np.log(2 * np.pi) / 2 + ln_sigma) - values.var() * count / (2 * sigma**2) - np.log(count) / 2


def two_means():
    rng = generator()
    scale = between(1e-3, 1e4)
    gap, ratio = random.choice([(1, 1), (1, 5), (5000, 10)])
    samples = [rounded(scale * rng.normal(centre, sd, random.choice([2, 3, 3, 6, 40]))) for centre, sd in [(50, 1), (50 + gap, ratio)]]
    everything = np.concatenate(samples)
    centre, width, rate = rounded([everything.mean(), 10 * everything.std(), 1 / everything.std()])
    priors = "; ".join(f"mu{group} ~ normal({centre:g}, {width:g}); sigma{group} ~ exponential({rate:g})" for group in (1, 2))
    groups = ",".join(name for name, sample in zip("AB", samples) for _ in sample)
    scenario = f"model=two-means&response=y&by=g&column.g={groups}&column.y={text(everything)}&assume={priors}"

    def of_group(values):
        sigma, ln_weights = in_logs(values.std() / 30, 50 / rate, 500)
        ln_weights += stats.expon.logpdf(sigma, scale=1 / rate) + ln_sample(values, sigma, np.log(sigma))
        ln_weights += stats.norm.logpdf(values.mean(), centre, np.sqrt(width**2 + sigma**2 / len(values)))
        precision = len(values) / sigma**2 + width**-2
        return ln_weights, centre + (values.mean() - centre) * len(values) / sigma**2 / precision, 1 / precision

    def right(_):
        first, second = [part[:, None] for part in of_group(samples[0])], of_group(samples[1])
        return of_normals(first[0] + second[0], second[1] - first[1], np.sqrt(first[2] + second[2]))

    return scenario, right


def two_rates():
    counts = [random.choice([0, 0, 1, 4, 30, 10_000]) for _ in range(2)]
    counts[0] += 3
    exposures = [between(0.1, 1e6) for _ in range(2)]
    shape, rate = random.choice([0.5, 1, 2]), between(0.01, 1)
    priors = f"lambda1 ~ gamma({shape}, {rate}); lambda2 ~ gamma({shape}, {rate})"
    scenario = f"model=two-rates&column.group=A,B&column.events={text(counts)}&column.exposure={text(exposures)}&assume={priors}"

    def right(_):
        ratio = stats.betaprime(shape + counts[1], shape + counts[0], scale=(rate + exposures[0]) / (rate + exposures[1]))
        ln_evidence = sum(stats.nbinom.logpmf(count, shape, rate / (rate + exposure)) for count, exposure in zip(counts, exposures))
        return answers(ratio.mean(), ratio.std(), ratio.ppf(LEVELS), ln_evidence)

    return scenario, right


def pooled_measurements():
    rng = generator()
    scale = between(1e-2, 1e4)
    spread = random.choice([0, 0.3, 2, 30])
    samples = [rounded(scale * rng.normal(rng.normal(70, spread), 1, random.choice([2, 3, 20]))) for _ in range(random.randint(2, 5))]
    everything = np.concatenate(samples)
    centre, width, tau_width, rate = rounded([everything.mean(), 10 * everything.std(), 2 * everything.std(), 1 / everything.std()])
    priors = f"mu ~ normal({centre:g}, {width:g}); tau ~ normal(0, {tau_width:g}); sigma ~ exponential({rate:g})"
    groups = ",".join(name for name, sample in zip("ABCDE", samples) for _ in sample)
    about = random.choice(["mu", "tau", "theta[A]"])
    data = f"column.g={groups}&column.y={text(everything)}"
    scenario = f"model=pooling&family=measurements&response=y&by=g&{data}&assume={priors}&parameter={about}"

    def right(_):
        taus, ln_taus = in_logs(1e-8 * tau_width, 8 * tau_width, 900)
        sigma, ln_sigmas = in_logs(1e-4 * scale, 40 / rate, 500)
        tau = taus[:, None]
        ln_weights = (ln_taus + stats.halfnorm.logpdf(taus, scale=tau_width))[:, None] + ln_sigmas
        ln_weights += stats.expon.logpdf(sigma, scale=1 / rate)
        # The groups' means update μ one after another.
        mean, variance = centre, width**2
        for values in samples:
            noise = tau**2 + sigma**2 / len(values)
            ln_weights += ln_sample(values, sigma, np.log(sigma)) + stats.norm.logpdf(values.mean(), mean, np.sqrt(variance + noise))
            mean, variance = mean + (values.mean() - mean) * variance / (variance + noise), variance * noise / (variance + noise)
        if about == "tau":
            return of_curve(taus, special.logsumexp(ln_weights, axis=1))
        if about != "mu":
            error = sigma**2 / len(samples[0])
            shrinking = error / (error + tau**2)
            mean, variance = samples[0].mean() + shrinking * (mean - samples[0].mean()), shrinking * tau**2 + shrinking**2 * variance
        return of_normals(ln_weights, mean, np.sqrt(variance))

    return scenario, right


def pooled_counts(family):
    """Proportions or counts. A test of 10,000 visits to each of a few pages is one of these."""
    rng = generator()
    groups = random.randint(2, 5)
    sizes = np.full(groups, random.choice([10, 100, 1000, 10_000]))
    centre = round(random.uniform(-5, 0), 1)
    effects = rng.normal(centre, random.choice([0, 0.1, 1]), groups)
    is_binomial = family == "proportions"
    y = rng.binomial(sizes, special.expit(effects)) if is_binomial else rng.poisson(sizes * np.exp(effects))
    about = random.choice(["mu", "tau"])
    data = f"column.g={','.join('ABCDE'[:groups])}&column.y={text(y)}&column.n={text(sizes)}"
    priors = f"mu ~ normal({centre}, 2.5); tau ~ normal(0, 2)"
    scenario = f"model=pooling&family={family}&response=y&size=n&by=g&{data}&assume={priors}&parameter={about}"
    mean_of = special.expit if is_binomial else np.exp

    def ln_group(count, size, mu, tau):
        """∫ p(count | μ + τ z) φ(z) dz for each μ, around the peak that bisection finds."""
        low, high = np.minimum((-40 - mu) / tau, -1), np.maximum((12 - mu) / tau, 1)
        for _ in range(70):
            z = (low + high) / 2
            is_rising = tau * (count - size * mean_of(np.minimum(mu + tau * z, 100))) > z
            low, high = np.where(is_rising, z, low), np.where(is_rising, high, z)
        mean = mean_of(mu + tau * z)
        width = (1 + tau**2 * size * mean * (1 - mean if is_binomial else 1)) ** -0.5
        steps, ln_steps = around(0, 2, 60, 141)
        z = z[:, None] + width[:, None] * steps
        line = np.minimum(mu[:, None] + tau * z, 100)
        if is_binomial:
            ln_row = count * line - size * np.logaddexp(0, line) + np.log(2) * size + stats.binom.logpmf(count, size, 0.5)
        else:
            ln_row = count * (line + np.log(size)) - size * np.exp(line) - special.gammaln(count + 1)
        return special.logsumexp(ln_row - z**2 / 2 + ln_steps, axis=1) + np.log(width / np.sqrt(2 * np.pi))

    def right(_):
        pooled = (y.sum() + 0.5) / (sizes.sum() + 1)
        mu, ln_mu = around(special.logit(pooled) if is_binomial else np.log(pooled), (y.sum() + 1) ** -0.5, 20, 241)
        taus, ln_taus = in_logs(1e-7, 14, 190)
        ln_weights = np.array([sum(ln_group(count, size, mu, tau) for count, size in zip(y, sizes)) for tau in taus])
        ln_weights += (ln_taus + stats.halfnorm.logpdf(taus, scale=2))[:, None] + ln_mu + stats.norm.logpdf(mu, centre, 2.5)
        return of_curve(taus, special.logsumexp(ln_weights, axis=1)) if about == "tau" else of_curve(mu, special.logsumexp(ln_weights, axis=0))

    return scenario, right
