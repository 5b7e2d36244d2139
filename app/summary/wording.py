"""The phrases that the printed summary and the report share."""

from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.summary.figures import Difference, Figures, Trend

_MEASURES = {
    "positive": "praise for",
    "negative": "complaints about",
    "lukewarm": "lukewarm remarks on",
    "mentioned": "bare mentions of",
}


def percent(count: float, of: float = 1) -> str:
    """A share, with a decimal only where it is small."""
    value = 100 * count / of if of else 0
    if 0 < value < 0.05:
        return "<0.1%"
    return f"{value:.1f}%" if 0 < value < 9.95 else f"{value:.0f}%"


def counted(count: int, noun: str) -> str:
    """As in "1 review" and "2,000 reviews"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def left_out(figures: Figures) -> str:
    """The sentence that says which rows are not in the figures, if any."""
    reasons = figures["left_out"]
    if not reasons:
        return ""
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return f"{counted(sum(reasons.values()), 'row')} left out: {listed}."


def capital(phrase: str) -> str:
    """The phrase with a capital first, and its other letters as they are."""
    return phrase[:1].upper() + phrase[1:]


def measure(category: str, stance: str) -> str:
    """As in "complaints about price"."""
    if category == OVERALL:
        return f"{stance} verdicts overall"
    return f"{_MEASURES[stance]} {category}"


def shares(difference: Difference) -> tuple[str, str]:
    """A difference's share and its baseline, as percentages."""
    here, there = difference["share"], difference["baseline"]
    return percent(here["count"], here["of"]), percent(there["count"], there["of"])


def date_range(trend: Trend) -> str:
    """The days of the first and the last review."""
    return " to ".join(dict.fromkeys([trend["first"], trend["last"]]))


def since(change: Difference, trend: Trend) -> str:
    """When a change set in, as in "since Oct 2026"."""
    latest = trend["segments"][-1]
    if change["segment"] != latest["name"]:
        return f"since {change['segment']}"
    return f"in {latest['name']}{' (partial)' if latest['partial'] else ''}"
