"""Writes slice.json: a few of compare.py's scenarios of each kind, for the tests that run without Python.

Nothing here runs the product.

    python tests/reference/slice.py
"""

import json
import pathlib
import random

from common import size
from problems import PROBLEMS

EACH = 12


def allowed(right, promise):
    if isinstance(right, list):
        return [allowed(part, promise) for part in right]
    return None if right[0] is None else {"is": float(right[0]), "within": float(f"{promise * size(right):.3g}")}


if __name__ == "__main__":
    lines = []
    for kind, (_, promise, make) in PROBLEMS.items():
        random.seed(kind)
        for scenario, truth in [make() for _ in range(EACH)]:
            case = {"scenario": scenario}
            for (call, field), right in truth(None).items():
                case.setdefault(call, {})[field] = allowed(right, promise)
            lines.append(json.dumps(case, separators=(",", ":"), allow_nan=False))
    pathlib.Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
