"""Reads a model of models.json. Prints stanli's seconds on one core for each bulk effective draw."""

import json
import statistics
import sys
import time

import stanli

model = json.load(sys.stdin)
compiled = stanli.Model(stan_code=model["stan"], data=model["columns"])
costs = []
for seed in range(1, 4):
    start = time.perf_counter()
    fit = compiled.sample(seed=seed, parallel_chains=1, refresh=0)
    seconds, summary = time.perf_counter() - start, fit.summary()
    costs.append(seconds / min(summary[it["stan"]]["ess_bulk"] for it in model["expected"].values()))
print(statistics.median(costs))
