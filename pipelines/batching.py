"""The one batcher: items of like length go together, so that little is spent on padding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np


def batches_by_length[T](
    items: Iterable[T], size: int, length: Callable[[T], int]
) -> list[list[T]]:
    """Batches of at most `size` items, shortest first."""
    ordered = sorted(items, key=length)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def unpadded_batches[T](
    items: Iterable[T], size: int, tokens: int, length: Callable[[T], int]
) -> list[list[T]]:
    """Batches of at most `size` items of one length, and about `tokens` in all. Longest first."""
    return [
        batch
        for each, group in groupby(sorted(items, key=length, reverse=True), length)
        for batch in batches_by_length(group, min(size, max(1, tokens // each)), length)
    ]


def blocks[T](items: Iterable[T], budget: int, cost: Callable[[T], int]) -> Iterator[list[T]]:
    """Cut a stream into runs that each cost about `budget`, so that memory stays flat.

    If the stream fails, what it gave before is still passed on.
    """
    block: list[T] = []
    spent = 0
    try:
        for item in items:
            block.append(item)
            spent += cost(item)
            if spent >= budget:
                yield block
                block, spent = [], 0
    except Exception:
        if block:
            yield block
        raise
    if block:
        yield block


def pad(rows: Sequence[Sequence[int]], value: int) -> np.ndarray:
    """Rows of different lengths as one array, filled up on the right."""
    padded = np.full((len(rows), max(map(len, rows), default=0)), value, dtype=np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return padded


def pad_with_mask(rows: Sequence[Sequence[int]], value: int) -> tuple[np.ndarray, np.ndarray]:
    """Token ids as `input_ids` and `attention_mask`."""
    padded = pad(rows, value)
    lengths = np.array([len(row) for row in rows])
    return padded, (np.arange(padded.shape[1]) < lengths[:, None]).astype(np.int64)
