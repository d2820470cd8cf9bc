"""Writes psis.json: ArviZ's scores for log likelihoods that tests/native/validation.rs also works out.

Run it with a Python that has arviz 0.x: python tests/reference/psis.py
"""

import json
from pathlib import Path

import arviz
import numpy as np
from scipy import stats

DRAWS = 4000
OUTCOMES = [0.0, 1.0, 2.5, 4.0, 6.0, 9.0]

# The draws of a normal mean are evenly spaced quantiles, so that no random numbers need be shared.
means = 0.4 * stats.norm.ppf((np.arange(DRAWS) + 0.5) / DRAWS)
log_lik = stats.norm.logpdf(np.array(OUTCOMES), means[:, None])
data = arviz.from_dict(posterior={"mu": means[None]}, log_likelihood={"y": log_lik[None]})
loo = arviz.loo(data, pointwise=True, reff=1.0)
waic = arviz.waic(data, pointwise=True)
rows = zip(OUTCOMES, loo.loo_i.values, loo.pareto_k.values, waic.waic_i.values)
cases = [{"y": y, "elpd": elpd, "k": k, "waic": waic} for y, elpd, k, waic in rows]
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
