import sys

c = lambda *parts: np.hstack(parts) if parts else np.array([])

NA = np.nan

softplus = lambda z: np.logaddexp(0, z)

rnorm = lambda x: np.random.default_rng(1).normal(size=len(x))

from scipy import stats

from scipy.special import logit

from scipy.special import expit as inv_logit

from scipy.special import gammaln as lgamma

mean_of = np.nanmean

sd_of = lambda x: np.nanstd(x, ddof=1)

at = lambda x, rows: x if np.size(x) == 1 else x[rows]

either = lambda test, yes, no: np.where(test != 0, yes, no)

picked = lambda x, *values: np.choose(x.astype(int) - 1, values)

rising = lambda *values: np.all(np.diff(np.broadcast_arrays(*values), axis=0) > 0)

log_total = lambda *values: np.logaddexp.reduce(np.broadcast_arrays(*values))

def filled(x, rows, values):
    x = x.copy()
    x[rows] = values
    return x

def with_masses(x, places, log_masses, log_density):
    return log_masses[places == x][0] if x in places else log_density

generator = np.random.default_rng(1)

def share_between(low, high, family, *arguments):
    below = family.cdf(low, *arguments)
    by_upper_tail = family.sf(low, *arguments) - family.sf(high, *arguments)
    return np.where(below < 0.5, family.cdf(high, *arguments) - below, by_upper_tail)

def draw_between(n, low, high, family, *arguments):
    # Only the smaller tail keeps its digits.
    is_lower = np.mean(family.cdf(low, *arguments)) < 0.5
    tail, inverse = (family.cdf, family.ppf) if is_lower else (family.sf, family.isf)
    u = generator.uniform(size=n)
    return inverse(u * tail(low, *arguments) + (1 - u) * tail(high, *arguments), *arguments)

floor_of = np.floor

def edges(low, high, centre, scale, n):
    # Cells that crowd around the centre, and towards both ends.
    a, b = np.arcsinh((c(low, high) - centre) / scale)
    return np.clip(centre + scale * np.sinh(a + (b - a) * (1 - cos(np.pi * np.arange(n + 1) / n)) / 2), low, high)

middles = lambda edges: edges[1:] - diff(edges) / 2

possible = lambda log_density: np.where(np.isfinite(log_density), log_density, -1e300)

def over_grid(model, points, log_widths, n=20000):
    # The quantity at n evenly spaced quantiles of the one unknown.
    heights = possible(c(*[model(c(point)) for point in points]) + log_widths)
    below = np.cumsum(exp(heights - heights.max()))
    chosen = np.searchsorted(below / below[-1], (np.arange(n) + 0.5) / n)
    return c(*[model(c(point), True) for point in points[chosen]])

def metropolis(model, centre, own, shared, thin, n=20000):
    # The quantity at n steps of a chain. It moves in z, which would be standard normal if the posterior were normal.
    # Odd steps are a random walk. Even ones leave that normal as it is (Cotter and others 2013), and so can be long.
    shared = shared.reshape(-1, len(centre))
    point_at = lambda z: centre + own * z + z[: len(shared)] @ shared
    z = 0 * centre
    height = possible(model(point_at(z)))
    sizes = [0.5, 1 / sqrt(len(z))]
    draws = []
    for step in range(-5000, n * thin + 1):
        kind = step % 2
        size = sizes[kind] * exp(generator.normal() / 2)
        if kind == 0:
            size = min(size, 1)
            proposal = sqrt(1 - size**2) * z + size * generator.normal(size=len(z))
            correction = sum(proposal**2 - z**2) / 2
        else:
            proposal = z + size * generator.normal(size=len(z))
            correction = 0
        new_height = possible(model(point_at(proposal)))
        accepted = log(generator.uniform()) < new_height - height + correction
        if accepted:
            z, height = proposal, new_height
        if step <= 0:
            sizes[kind] = min(sizes[kind] * exp((accepted - 0.25) / 30), 3)
        elif step % thin == 0:
            draws.append(model(point_at(z), True))
    draws = c(*draws)
    batches = (draws <= np.median(draws)).reshape(40, -1).mean(axis=1)
    worth = min(n, 10 / batches.var(ddof=1))
    print(f"The draws are worth about {float(f'{worth:.2g}'):.0f} independent ones. For more, raise thin.", file=sys.stderr)
    return draws
