"""Holds the built wasm against SciPy and mpmath on random scenarios, and prints the worst errors.

    pip install scipy mpmath && ./dev build && python3 tests/reference/compare.py [count] [seed] [problem]
"""

import collections
import json
import pathlib
import random
import subprocess
import sys

from problems import PROBLEMS

ASK = """
const lens = require("./www/package/index.cjs");
const answer = (scenario) => {
  try { return Object.fromEntries(["update", "summary", "predictive"].map((call) => [call, lens[call](scenario)])); }
  catch (error) { return { refused: error.message }; }
};
lens.ready.then(() => console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0)).map(answer))));
"""


def errors(answer, truth):
    """Yields (quantity, relative error). A truth is a value and the least size to hold its error against."""
    for (call, field), right in truth.items():
        got = answer[call][field]
        for got, (right, floor) in zip(got, right) if isinstance(got, list) else [(got, right)]:
            if right is None or got is None:
                yield f"{call}.{field}", 0.0 if right is got else float("inf")
            else:
                error = abs(got - float(right)) / max(abs(float(right)), float(floor), 1e-300)
                yield f"{call}.{field}", error if error == error else float("inf")


def main(count=10_000, seed=1, only=""):
    random.seed(int(seed))
    shares = {kind: share for kind, (share, _, _) in PROBLEMS.items() if only in kind}
    kinds = random.choices(list(shares), list(shares.values()), k=int(count))
    cases = [(kind, *PROBLEMS[kind][2]()) for kind in kinds]
    scenarios = json.dumps([scenario for _, scenario, _ in cases])
    root = pathlib.Path(__file__).parents[2]
    answers = json.loads(subprocess.run(["node", "-e", ASK], input=scenarios, cwd=root, stdout=subprocess.PIPE, text=True, check=True).stdout)
    worst, refused, wrong = collections.defaultdict(lambda: (0.0, "")), collections.Counter(), 0
    for (kind, scenario, truth), answer in zip(cases, answers):
        if "refused" in answer:
            refused[kind] += 1
            print(f"refused: {scenario}: {answer['refused']}", file=sys.stderr)
            continue
        for quantity, error in errors(answer, truth(answer)):
            worst[kind] = max(worst[kind], (error, quantity))
            if error > PROBLEMS[kind][1]:
                wrong += 1
                print(f"wrong by {error:.1e}: {quantity} of {scenario}", file=sys.stderr)
    print("| Problem | Scenarios | Refused | Worst error | In | Promise |\n|---|--:|--:|--:|---|--:|")
    for kind in shares:
        print(f"| {kind} | {kinds.count(kind)} | {refused[kind]} | {worst[kind][0]:.0e} | `{worst[kind][1]}` | {PROBLEMS[kind][1]:.0e} |")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
