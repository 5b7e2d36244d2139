"""Follows the shares over time, and says what changed."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import product

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.dates import parse_dates
from zero_shot_absa.summary.figures import JUDGEMENTS, Difference, Period, Trend
from zero_shot_absa.summary.labels import label
from zero_shot_absa.summary.periods import choose_unit, day_name, is_partial, period_of
from zero_shot_absa.summary.segments import (
    MAX_DIFFERENCES,
    Segments,
    candidates,
    compared_categories,
)
from zero_shot_absa.summary.statistics import beyond_chance


def follow_trend(
    db: sqlite3.Connection, column: str, order: str | None, ranked: Sequence[str]
) -> Trend:
    """The shares in each period that has reviews, and the steps in them."""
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
    differences = _changes(segments, [each.name for each in calendar], ranked)
    periods: list[Period] = [
        {
            **segments.describe(each.name, compared_categories(differences, ranked)),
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
        "differences": differences,
    }


def _changes(segments: Segments, periods: list[str], categories: Sequence[str]) -> list[Difference]:
    """Steps in a share, the latest first, by binary segmentation.

    Each measure is split where the reviews before and since differ most. The periods since are
    then searched again, so that an old change does not hide a new one.
    """
    changes: list[Difference] = []
    starts = dict.fromkeys(product(categories, JUDGEMENTS), 0)
    while starts:
        families: dict[tuple[str, str], list[Difference]] = defaultdict(list)
        for start in sorted(set(starts.values())):
            measures = [measure for measure in starts if starts[measure] == start]
            for each in _splits(segments, periods[start:], measures):
                families[each["category"], each["sentiment"]].append(each)
        found = beyond_chance(families.values())
        changes = found + changes
        starts = {(f["category"], f["sentiment"]): periods.index(f["segment"]) for f in found}
    return sorted(changes[:MAX_DIFFERENCES], key=lambda each: -periods.index(each["segment"]))


def _splits(
    segments: Segments, periods: list[str], measures: list[tuple[str, str]]
) -> Iterator[Difference]:
    for split in range(1, len(periods)):
        since, before = segments.pooled(periods[split:]), segments.pooled(periods[:split])
        yield from candidates(periods[split], measures, since, before)
