"""Modes and highest-density sets, from a log density and a distribution function."""

import numpy as np
from numpy.polynomial import legendre
from scipy import optimize

from bivariate import NODES

# The product lists no hump with less probability. Within a factor of ten of it, either answer is right.
LEAST_HUMP = 1e-9


def root(f, low, high):
    return optimize.brentq(f, low, high, xtol=1e-300, rtol=1e-14, maxiter=2000)


def one_hump(ln_density, outside, turn, width, share):
    """The two places of equal density, on either side of `turn`, that have 1 - `share` outside them."""
    top = ln_density(turn)

    def end(depth, side):
        excess, reach = lambda step: float(abs(top - ln_density(turn + side * step))) - depth, float(width)
        while excess(reach) < 0:
            reach *= 4
        return turn + side * root(excess, 0, reach)

    ends = lambda ln_depth: [end(np.exp(ln_depth), side) for side in (-1, 1)]
    return ends(optimize.brentq(lambda it: float(outside(*ends(it))) - (1 - share), -30, 15, xtol=1e-13))


def subdivided(knots, parts=16):
    knots = np.unique(knots[np.isfinite(knots)])
    return np.unique(np.append(np.linspace(knots[:-1], knots[1:], parts, endpoint=False), knots[-1]))


class Shape:
    """`grid` has a point on every hump, and ends at the edges or far out. A change below `noise` makes no hump."""

    def __init__(self, ln_f, cdf, grid, kinks=(), noise=1e-8, heights=None):
        self.ln_f, self.cdf, self.kinks = lambda x: max(float(ln_f(x)), -1e300), lambda x: float(cdf(x)), list(kinks)
        self.grid, self.heights = grid, np.fmax(ln_f(grid) if heights is None else heights, -1e300)
        tops, self.troughs, best, sign = [], [], 0, 1
        for at, height in enumerate(self.heights):
            if sign * height > sign * self.heights[best]:
                best = at
            elif sign * (self.heights[best] - height) > noise:
                (tops if sign > 0 else self.troughs).append(best)
                best, sign = at, -sign
        self.troughs = [self.turn(at, -1, noise) for at in self.troughs[: len(tops) - (sign < 0)]]
        self.tops = [self.turn(at, 1, noise) for at in tops + [best] * (sign > 0)]

    def turn(self, at, sign, noise):
        """The highest or lowest place near a point of the grid."""
        grid, height = self.grid, lambda x: sign * self.ln_f(x)
        apart = np.flatnonzero(~(np.abs(self.heights - self.heights[at]) <= noise) & (np.arange(len(grid)) != at))
        if not (apart < at).any() or not (apart > at).any():
            return grid[-1] if (apart < at).any() else grid[0]
        low, high = grid[apart[apart < at][-1]], grid[apart[apart > at][0]]
        found = optimize.minimize_scalar(lambda u: -height(low + u * (high - low)), bounds=(0, 1), options={"xatol": 1e-7})
        x = low + found.x * (high - low)
        for kink in self.kinks:
            if low <= kink <= high and height(kink) >= height(x) - 1e-13:
                return kink
        # Heights place a top to only half their digits, so a step of Newton's method on the slope follows.
        step = min((high - low) / 8, *(abs(x - it) / 50 for it in [*self.kinks, grid[0], grid[-1]]))
        a, b, c, d, e = (height(x + k * step) for k in range(-2, 3))
        move = (a - 8 * b + 8 * d - e) / 12 / ((2 * c - b - d) or np.inf)
        return x + move * step if abs(move) < 1 else x

    def modes(self):
        """None where a hump is on the border of being listed."""
        masses = np.diff([0, *map(self.cdf, self.troughs), 1])
        if any(LEAST_HUMP / 10 < mass < LEAST_HUMP * 10 for mass in masses):
            return None
        return [top for top, mass in zip(self.tops, masses) if mass > LEAST_HUMP]

    def highest_density(self, share, ln_f=None):
        """None where a piece is too slight to be listed. `ln_f` may stand in for a slow density."""
        ln_f, grid = ln_f or self.ln_f, np.union1d(self.grid, self.tops + self.troughs)
        heights = np.nan_to_num(np.interp(grid, self.grid, np.minimum(self.heights, 1e300)))
        for x in self.tops + self.troughs:
            heights[np.searchsorted(grid, x)] = ln_f(x)

        def pieces(line):
            def crossing(at):
                excess = lambda x: np.clip(ln_f(x) - line, -1e3, 1e3)
                a, b = grid[at : at + 2]
                return root(excess, a, b) if excess(a) * excess(b) < 0 else min(a, b, key=lambda x: abs(excess(x)))

            above = heights > line
            ends = map(crossing, np.flatnonzero(above[:-1] != above[1:]))
            return np.reshape([*grid[:1][above[:1]], *ends, *grid[-1:][above[-1:]]], (-1, 2))

        masses = lambda line: [self.cdf(high) - self.cdf(low) for low, high in pieces(line)]
        # Sorting the grid's cells by height comes close, which saves most of the search.
        cells = np.minimum(heights[:-1], heights[1:])
        order = np.argsort(-cells)
        totals = np.cumsum((np.exp(cells - cells.max()) * np.diff(grid))[order])
        guess, reach = cells[order[np.searchsorted(totals, share * totals[-1])]], 0.1
        while (sum(masses(guess - reach)) - share) * (sum(masses(guess + reach)) - share) > 0:
            reach *= 4
            assert reach < 1e4
        line = optimize.brentq(lambda it: sum(masses(it)) - share, guess - reach, guess + reach, xtol=1e-13)
        return pieces(line).tolist() if min(masses(line)) > LEAST_HUMP * 10 else None


def tabulated(curve):
    """The log density and distribution function of the polynomials through a curve's nodes."""
    series = legendre.legfit(NODES, np.exp(curve.logs - curve.log_area).T, len(NODES) - 1)
    areas, before = legendre.legint(series, lbnd=-1), np.append(0, curve.masses.sum(1).cumsum())

    def place(x):
        at = np.clip(np.searchsorted(curve.cuts, x) - 1, 0, len(curve.cuts) - 2)
        half = (curve.cuts[at + 1] - curve.cuts[at]) / 2
        return at, half, (x - curve.cuts[at]) / half - 1

    def ln_f(x):
        at, _, u = place(x)
        return np.log(max(legendre.legval(u, series[:, at]), 1e-300)) + curve.log_area

    def cdf(x):
        at, half, u = place(x)
        return before[at] + half * legendre.legval(u, areas[:, at])

    return ln_f, cdf


def of_curve(curve, kinks, noise):
    # The outermost nodes stand for the edges, where a density may have no value.
    grid, heights = curve.nodes.ravel().copy(), np.maximum(curve.logs.ravel(), curve.logs.max() - 300)
    grid[[0, -1]] = curve.cuts[[0, -1]]
    inside = lambda x: curve.log_f(np.clip(x, *curve.nodes.ravel()[[0, -1]]))[0]
    return Shape(inside, tabulated(curve)[1], grid, kinks, noise, heights)
