"""Draws a balanced set of rows from the ways in which a config can make them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from zero_shot_absa.data_scripts.rnli.records import LABELS, Row
from zero_shot_absa.data_scripts.rnli.splits import SHARES

MAX_USES = 30

# For each label, the streams of rows that have it, with the weight of each stream.
Streams = dict[str, list[tuple[float, Iterator[Row]]]]


def stream[T](items: Sequence[T], make: Callable[[T], Row | None], random: Random) -> Iterator[Row]:
    """Rows from each item in turn, so that none serves twice before all have served once."""
    for _ in range(MAX_USES):
        yield from filter(None, map(make, random.sample(items, len(items))))


def quotas(per_label: int) -> dict[str, int]:
    """The rows of each label in each split."""
    held_out = {s: max(1, round(per_label * SHARES[s])) for s in ("validation", "test")}
    return {"train": per_label - sum(held_out.values()), **held_out}


def draw(streams: dict[str, Streams], per_label: int, random: Random) -> dict[str, list[Row]]:
    """The largest balanced splits with at most `per_label` rows a label. Empty if none exist."""
    drawn = {
        (split, label): _take(streams[split][label], count, random)
        for split, count in quotas(per_label).items()
        for label in LABELS
    }
    for size in range(min(per_label, sum(map(len, drawn.values()))), len(SHARES) - 1, -1):
        counts = quotas(size)
        if all(len(rows) >= counts[split] for (split, _), rows in drawn.items()):
            splits = {s: [r for k in LABELS for r in drawn[s, k][:n]] for s, n in counts.items()}
            return {split: random.sample(rows, len(rows)) for split, rows in splits.items()}
    return {}


def _take(streams: list[tuple[float, Iterator[Row]]], count: int, random: Random) -> list[Row]:
    """Up to `count` different rows, mixed by weight from the streams that have not run dry."""
    weights = {rows: weight for weight, rows in streams}
    taken: dict[tuple[str, str], Row] = {}
    while weights and len(taken) < count:
        [rows] = random.choices(list(weights), list(weights.values()))
        if row := next((row for row in rows if row[:2] not in taken), None):
            taken[row[:2]] = row
        else:
            del weights[rows]
    return list(taken.values())
