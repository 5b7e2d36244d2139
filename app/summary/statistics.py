"""Intervals and tests for the shares and means in a summary."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import itemgetter

import numpy as np

from zero_shot_absa.summary.figures import Difference, Share

Z = 1.959964
FALSE_DISCOVERY_RATE = 0.05
MIN_REVIEWS = 5


def share(count: int, of: int) -> Share:
    """A share with its 95% Wilson score interval."""
    centre = (count + Z**2 / 2) / (of + Z**2)
    margin = Z * math.sqrt(count * (of - count) / of + Z**2 / 4) / (of + Z**2)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return {"count": count, "of": of, "low": round(low, 5), "high": round(high, 5)}


def fraction(part: Share) -> float:
    """A share as a number from 0 to 1."""
    return part["count"] / part["of"]


def gap(difference: Difference) -> float:
    """How far a share lies above its baseline."""
    return fraction(difference["share"]) - fraction(difference["baseline"])


def mean_margin(count: int, variance: float) -> float:
    """Half the width of the 95% interval of a mean of `count` values with a known variance."""
    return Z * math.sqrt(max(0.0, variance) / count)


def beyond_chance(families: Iterable[Sequence[Difference]]) -> list[Difference]:
    """Each family's clearest difference, if chance does not explain it. The clearest comes first.

    A family holds the attempts to find one difference, so its best p-value has the Bonferroni
    correction. Across families the Benjamini-Hochberg correction holds: without it, a few of a
    hundred categories would seem to differ in any data.
    """
    from scipy import stats

    families = [family for family in families if family]
    if not families:
        return []
    remaining = iter(_p_values([each for family in families for each in family]))
    best = []
    for family in families:
        p_value, clearest = min(
            zip(islice(remaining, len(family)), family, strict=True), key=itemgetter(0)
        )
        best.append((min(1.0, p_value * len(family)), clearest))
    best.sort(key=itemgetter(0))
    adjusted = stats.false_discovery_control([p_value for p_value, _ in best])
    return [each for (_, each), q in zip(best, adjusted, strict=True) if q <= FALSE_DISCOVERY_RATE]


def _p_values(differences: Sequence[Difference]) -> list[float]:
    """Two-sided p-values of the likelihood-ratio (G) test with Yates's correction."""
    from scipy import special, stats

    shares = [(each["share"], each["baseline"]) for each in differences]
    observed = np.array(
        [[(s["count"], s["of"] - s["count"]) for s in two] for two in shares], float
    )
    rows, columns = observed.sum(2, keepdims=True), observed.sum(1, keepdims=True)
    expected = rows * columns / rows.sum(1, keepdims=True)
    observed += np.clip(expected - observed, -0.5, 0.5)
    return stats.chi2.sf(2 * special.rel_entr(observed, expected).sum((1, 2)), df=1).tolist()
