"""Writes grid.json: right answers across the limits, from mpmath alone.

    pip install mpmath && python3 tests/reference/generate.py
"""

import itertools
import json
import pathlib

from mpmath import mp, mpf

from exact import Beta, BetaBinomial, Normal

mp.dps = 60
CLASSROOM, EXTREME = 1e-9, 1e-6


def case(call, scenario, tolerance, **fields):
    def plain(value):
        if isinstance(value, (list, tuple)):
            return [plain(part) for part in value]
        return None if value is None else float(value)

    expected = {field: plain(value) for field, value in fields.items()}
    return {"call": call, "scenario": scenario, "tolerance": tolerance, "expected": expected}


def short(x, digits=12):
    return float(mp.nstr(x, digits))


def summaries(scenario, dist, tolerance, levels):
    yield case("summary", scenario, tolerance, mean=dist.mean, sd=dist.sd, median=dist.quantile(mpf(1) / 2))
    for level in levels:
        yield case(
            "summary",
            f"{scenario}&level={level}",
            tolerance,
            equalTailed=dist.equal_tailed(level),
            highestDensity=dist.highest_density(level),
        )
    # Central, far out on each side, and a sliver whose tails all but cancel.
    for low, high in [(-1, 0.5), (8, 1e9), (-1e9, -8), (25, 26), (-26, -25), (0.3, 0.3001)]:
        ends = [short(dist.clamp(dist.mean + z * dist.sd), 15) for z in (low, high)]
        if ends[0] < ends[1] and max(map(abs, ends)) <= 1e15:
            probability = dist.probability(*ends)
            if probability > 1e-290:
                yield case("summary", f"{scenario}&range={ends[0]},{ends[1]}", tolerance, probability=probability)


def binomial():
    small = itertools.product([(1, 1), (0.5, 0.5), (2, 2), (3.26, 7.19), (40, 1), (0.3, 0.8)], [(0, 0), (0, 12), (7, 10), (437, 980)])
    large = itertools.product(
        [(0.001, 0.001), (1, 1), (241945, 251527), (1e10, 3e9), (0.001, 1e10)],
        [(0, 1), (1, 10**7), (3 * 10**5, 10**6), (7 * 10**9, 10**10), (0, 10**10)],
    )
    for tolerance, grid in [(CLASSROOM, small), (EXTREME, large)]:
        for (alpha, beta), (successes, trials) in grid:
            scenario = f"model=binomial&prior=beta({alpha},{beta})&successes={successes}&trials={trials}"
            posterior = Beta(mpf(alpha) + successes, mpf(beta) + trials - successes)
            evidence = BetaBinomial(trials, alpha, beta).ln_mass(successes)
            yield case("update", scenario, tolerance, logEvidence=evidence if trials else 0)
            yield from summaries(scenario, posterior, tolerance, [0.5, 0.95, 0.9999])
            for future in [1, 25] if tolerance == CLASSROOM else [3000]:
                yield from counts(f"{scenario}&future={future}", BetaBinomial(future, posterior.a, posterior.b), tolerance)
    most = "model=binomial&prior=beta(2,2)&successes=7&trials=10&future=100000"
    yield from counts(most, BetaBinomial(100000, 9, 5), EXTREME)


def counts(scenario, dist, tolerance):
    yield case("predictive", scenario, tolerance, mean=dist.mean, sd=dist.sd, equalTailed=dist.equal_tailed(0.95))
    centre = int(dist.mean)
    for low, high in sorted({(0, 0), (centre, centre), (centre, dist.n), (dist.n - dist.n // 8, dist.n)}):
        probability = dist.probability(low, high)
        if probability > 1e-290:
            yield case("predictive", f"{scenario}&outcome={low},{high}", tolerance, probability=probability)


def normal():
    small = itertools.product([(0, 2), (6.5, 0.4), (-100, 1), None], [(3, 5, 3), (0.5, 25, 5.735), (15, 1000, 101.3)])
    large = itertools.product([(0, 1e15), (1e-9, 1e-15), (1e6, 0.5)], [(1e-6, 10**4, 0.002), (1e15, 10**10, -3e14), (1, 1, 1e6)])
    for tolerance, grid in [(CLASSROOM, small), (EXTREME, large)]:
        for prior, (sigma, n, mean) in grid:
            text = f"normal({prior[0]},{prior[1]})" if prior else "flat"
            scenario = f"model=normal&prior={text}&sigma={sigma}&n={n}&mean={mean}"
            centre, precision = (mpf(prior[0]), 1 / mpf(prior[1]) ** 2) if prior else (0, 0)
            error = mpf(sigma) / mp.sqrt(n)
            variance = 1 / (precision + 1 / error**2)
            posterior = Normal(variance * (centre * precision + mpf(mean) / error**2), mp.sqrt(variance))
            evidence = Normal(centre, mp.hypot(prior[1], error)).ln_density(mpf(mean)) if prior else None
            yield case("update", scenario, tolerance, logEvidence=evidence)
            # A double cannot place a range finely enough around a mean that dwarfs its sd.
            if abs(posterior.mean) < 1e7 * posterior.sd:
                yield from summaries(scenario, posterior, tolerance, [0.5, 0.95, 0.9999])
            for future in [1, 30]:
                dist = Normal(posterior.mean, mp.sqrt(variance + mpf(sigma) ** 2 / future))
                yield case("predictive", f"{scenario}&future={future}", tolerance, mean=dist.mean, sd=dist.sd, equalTailed=dist.equal_tailed(0.95))


if __name__ == "__main__":
    lines = [json.dumps(each, separators=(",", ":")) for each in itertools.chain(binomial(), normal())]
    pathlib.Path(__file__).with_name("grid.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
