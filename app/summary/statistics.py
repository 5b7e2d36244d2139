"""Intervals and tests for the shares and means in a summary."""

import math
from collections.abc import Sequence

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


def beyond_chance(candidates: Sequence[Difference]) -> list[Difference]:
    """The differences that pass Fisher's exact test with the Benjamini-Hochberg correction.

    Without the correction, a few of a hundred categories would seem to differ in any data. The
    result has the clearest difference first.
    """
    from scipy import stats

    tables = [
        (here["count"], here["of"] + there["of"], here["count"] + there["count"], here["of"])
        for here, there in ((each["share"], each["baseline"]) for each in candidates)
    ]
    if not tables:
        return []
    counts, *margins = zip(*tables, strict=True)
    lower = stats.hypergeom.cdf(counts, *margins)
    upper = stats.hypergeom.sf([count - 1 for count in counts], *margins)
    p_values = [min(1.0, 2 * min(tails)) for tails in zip(lower, upper, strict=True)]
    adjusted = stats.false_discovery_control(p_values)
    order = sorted(range(len(candidates)), key=p_values.__getitem__)
    return [candidates[index] for index in order if adjusted[index] <= FALSE_DISCOVERY_RATE]
