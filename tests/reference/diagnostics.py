"""Writes diagnostics.json: fixed chains, and what ArviZ says of them.

    pip install arviz && python3 tests/reference/diagnostics.py
"""

import json
import pathlib

import arviz
import numpy as np

random = np.random.default_rng(1)


def autoregressive(correlation, length):
    chains = random.normal(size=(4, length))
    for step in range(1, length):
        chains[:, step] += correlation * chains[:, step - 1]
    return chains


SETS = {
    "independent, odd length": autoregressive(0, 101),
    "slow": autoregressive(0.95, 200),
    "antithetic": autoregressive(-0.7, 100),
    "one chain elsewhere": autoregressive(0.3, 60) + [[0], [0], [0], [3]],
    "one chain wider": autoregressive(0.3, 60) * [[1], [1], [1], [4]],
    "ties": np.repeat(autoregressive(0.5, 30), 3, axis=1),
    "short": autoregressive(0.5, 9),
}

cases = []
for name, chains in SETS.items():
    chains = chains.round(4)
    expected = [arviz.rhat(chains), arviz.ess(chains), arviz.ess(chains, method="tail"), arviz.mcse(chains)]
    cases.append(json.dumps({"name": name, "expected": [float(np.squeeze(it)) for it in expected], "chains": chains.tolist()}))
pathlib.Path(__file__).with_name("diagnostics.json").write_text("[\n" + ",\n".join(cases) + "\n]\n")
