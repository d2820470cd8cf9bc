"""Reads a model of rivals.mjs. Prints stanli's seconds on one core for each bulk effective draw, in its best program."""

import json
import statistics
import sys
import time

import stanli

model = json.load(sys.stdin)


def cost(program):
    compiled = stanli.Model(stan_code=program, data=model["columns"])
    costs = []
    for seed in range(1, 4):
        start = time.perf_counter()
        fit = compiled.sample(seed=seed, parallel_chains=1, refresh=0)
        seconds, summary = time.perf_counter() - start, fit.summary()
        costs.append(seconds / min(summary[name]["ess_bulk"] for name in model["checked"]))
    return statistics.median(costs)


print(min(map(cost, model["programs"])))
