"""Compares groups of reviews: products, branches, countries."""

import sqlite3
from collections.abc import Sequence

from zero_shot_absa.masking import mask
from zero_shot_absa.summary.figures import Difference, Groups
from zero_shot_absa.summary.labels import label
from zero_shot_absa.summary.segments import (
    MAX_DIFFERENCES,
    Segments,
    candidates,
    compared_categories,
)
from zero_shot_absa.summary.statistics import beyond_chance, gap

MAX_TESTED = 500
MAX_SHOWN = 24
BLANK = "(blank)"
OTHERS = "(all others)"


def compare_groups(db: sqlite3.Connection, column: str, ranked: Sequence[str]) -> Groups:
    """The groups that stand out for a complaint and the largest ones, with the rest as one."""
    largest = db.execute(
        "SELECT group_cell FROM reviews GROUP BY 1 ORDER BY COUNT(*) DESC, 1 LIMIT ?", (MAX_TESTED,)
    )
    names = _names([cell for (cell,) in largest])
    segments = Segments(db, "group", lambda cell: names.get(cell, OTHERS))
    differences = _standouts(segments, list(names.values()), ranked)

    notable = dict.fromkeys([*(each["segment"] for each in differences), *names.values()])
    kept = set(list(notable)[:MAX_SHOWN])
    if len(kept) < len(names):
        names = {cell: name for cell, name in names.items() if name in kept}
        segments = Segments(db, "group", lambda cell: names.get(cell, OTHERS))
    categories = compared_categories(differences, ranked)
    listed = [*names.values(), *([OTHERS] if OTHERS in segments.names else [])]
    return {
        "column": label(column),
        "segments": [segments.describe(name, categories) for name in listed],
        "differences": differences,
    }


def _names(cells: Sequence[str]) -> dict[str, str]:
    """A different name for each cell, also where masking or shortening makes two alike."""
    names: dict[str, str] = {}
    taken = {OTHERS}
    for cell in cells:
        # A single word, digits and all, is a product's code rather than a phone number.
        name = stem = label(cell if cell.isalnum() else mask(cell)) or BLANK
        number = 1
        while name in taken:
            number += 1
            name = f"{stem} ({number})"
        names[cell] = name
        taken.add(name)
    return names


def _standouts(segments: Segments, names: list[str], categories: Sequence[str]) -> list[Difference]:
    """The complaints that are commoner in one group than in all the others."""
    measures = [(category, "negative") for category in categories]
    all_counts, all_size = segments.pooled(segments.names)
    compared = []
    for name in names:
        counts, size = segments.pooled([name])
        rest = all_counts - counts, all_size - size
        compared += [[each] for each in candidates(name, measures, (counts, size), rest)]
    return [each for each in beyond_chance(compared) if gap(each) > 0][:MAX_DIFFERENCES]
