"""Random sizes, and right answers in the form that compare.py reads."""

import collections
import random

# A right answer is a list of them, a pair of a value and the least size to hold its error against, or this.
Absolute = collections.namedtuple("Absolute", "value unit")


def size(right):
    """What an error is divided by."""
    return right.unit if isinstance(right, Absolute) else max(abs(float(right[0])), float(right[1]), 1e-300)


def between(low, high):
    return float(f"{low * (high / low) ** random.random():.4g}")


def count(most):
    return 0 if random.random() < 0.05 else round(between(1, most))


def signed(most):
    return random.choice([-1, 1]) * between(1 / most, most)


def level():
    return random.choice([0.5, 0.9, 0.95, 0.99, 0.9999])


def summary(mean, sd, quantile, share, floor=0):
    """`floor` is the spread of a signed quantity, beside which a value near 0 is judged."""
    return {
        ("summary", "mean"): (mean, floor),
        ("summary", "sd"): (sd, 0),
        ("summary", "median"): (quantile(0.5), floor),
        ("summary", "equalTailed"): [(quantile(p), floor) for p in ((1 - share) / 2, (1 + share) / 2)],
    }


def shape(modes, pieces, sd):
    """Either may be None, and is then not compared."""
    fields = {}
    if modes is not None:
        fields["summary", "modes"] = [(mode, sd) for mode in modes]
    if pieces is not None:
        fields["summary", "highestDensity"] = [[(end, sd) for end in piece] for piece in pieces]
    return fields


def bayes_factor(ln):
    return {("update", "logBayesFactor"): (ln, 1)}


def evidence(ln):
    return {("update", "logEvidence"): (ln, 1)}
