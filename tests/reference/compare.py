"""Holds the built wasm against SciPy and mpmath on random scenarios, and prints the worst errors.

    ./dev compare [count] [seed] [problem]
"""

import collections
import json
import math
import pathlib
import random
import subprocess
import sys

from common import size
from problems import PROBLEMS

ASK = """
const lens = require("./www/package/index.cjs");
const answer = (scenario) => {
  try { return Object.fromEntries(["update", "summary", "predictive"].map((call) => [call, lens[call](scenario)])); }
  catch (error) { return { refused: error.message }; }
};
lens.ready.then(() => console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0)).map(answer))));
"""


def error(got, right):
    if isinstance(right, list):
        return max(map(error, got, right), default=0.0) if len(got) == len(right) else math.inf
    if got is None or right[0] is None:
        return 0.0 if got is right[0] else math.inf
    share = abs(got - float(right[0])) / size(right)
    return math.inf if math.isnan(share) else share


def values(right):
    return [values(part) for part in right] if isinstance(right, list) else right[0] and float(right[0])


def main(count=2000, seed=1, only=""):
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
        for (call, field), right in truth(answer).items():
            got = answer[call][field]
            off = error(got, right)
            worst[kind] = max(worst[kind], (off, f"{call}.{field}"))
            if off > PROBLEMS[kind][1]:
                wrong += 1
                print(f"wrong by {off:.1e}: {call}.{field} is {got}, not {values(right)}, in {scenario}", file=sys.stderr)
    print("| Problem | Scenarios | Refused | Worst error | In | Promise |\n|---|--:|--:|--:|---|--:|")
    for kind in shares:
        print(f"| {kind} | {kinds.count(kind)} | {refused[kind]} | {worst[kind][0]:.0e} | `{worst[kind][1]}` | {PROBLEMS[kind][1]:.2g} |")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
