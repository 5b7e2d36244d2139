"""Follows the shares over time, and says what changed."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import product

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.dates import parse_dates
from zero_shot_absa.summary.figures import JUDGEMENTS, Period, Trend
from zero_shot_absa.summary.labels import label
from zero_shot_absa.summary.periods import choose_unit, day_name, is_partial, period_of
from zero_shot_absa.summary.segments import MAX_DIFFERENCES, Segments, candidates, with_those_of
from zero_shot_absa.summary.statistics import beyond_chance
from zero_shot_absa.summary.wording import span_name

RECENT_REVIEWS = 200


def follow_trend(
    db: sqlite3.Connection,
    column: str,
    order: str | None,
    tested: Sequence[str],
    shown: Sequence[str],
) -> Trend:
    """The shares in each period that has reviews, and the latest periods against earlier ones."""
    cells = dict(db.execute("SELECT date_cell, COUNT(*) FROM reviews GROUP BY 1"))
    dates = {cell: day for cell, day in parse_dates(filter(None, cells), order).items() if day}
    if not dates:
        raise InputError(f"The date column {column!r} holds no dates, such as 2025-03-31.")
    reviews_by_day: Counter[date] = Counter()
    for cell, day in dates.items():
        reviews_by_day[day] += cells[cell]
    days, unit = sorted(reviews_by_day), choose_unit(reviews_by_day)
    period_by_day = {day: period_of(day, unit) for day in days}
    segments = Segments(db, "date", {c: period_by_day[day].name for c, day in dates.items()}.get)

    calendar = sorted(set(period_by_day.values()))
    partial = {each.name for each in (calendar[0], calendar[-1]) if is_partial(each, days)}
    recent, earlier = _windows(segments, [each.name for each in calendar], partial)
    compared = candidates(
        span_name(recent),
        product(tested, JUDGEMENTS),
        (segments.counts(recent), segments.size(recent)),
        (segments.counts(earlier), segments.size(earlier)),
    )
    differences = beyond_chance(compared)[:MAX_DIFFERENCES]
    periods: list[Period] = [
        {
            **segments.describe(each.name, with_those_of(differences, shown)),
            "partial": each.name in partial,
            "after_gap": (each.start - before.start).days > before.days,
        }
        for before, each in zip([calendar[0], *calendar], calendar, strict=False)
    ]
    return {
        "column": label(column),
        "unit": unit,
        "first": day_name(days[0]),
        "last": day_name(days[-1]),
        "undated": sum(cells.values()) - reviews_by_day.total(),
        "segments": periods,
        "recent": recent,
        "earlier": earlier,
        "differences": differences,
    }


def _windows(
    segments: Segments, names: list[str], partial: set[str]
) -> tuple[list[str], list[str]]:
    """The latest periods, with a whole one and enough reviews, and thrice as many before them."""
    enough = min(RECENT_REVIEWS, segments.size(names) / 4)
    length = 1
    while length < len(names) - 1 and (
        partial.issuperset(names[-length:]) or segments.size(names[-length:]) < enough
    ):
        length += 1
    return names[-length:], names[-4 * length : -length]
