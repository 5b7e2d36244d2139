"""The one batcher: items of like length go together, so that little is spent on padding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

T = TypeVar("T")


def batches_by_length(items: Iterable[T], size: int, length: Callable[[T], int]) -> list[list[T]]:
    """Batches of at most `size` items, shortest first."""
    ordered = sorted(items, key=length)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def blocks(items: Iterable[T], budget: int, cost: Callable[[T], int]) -> Iterator[list[T]]:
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


def pad(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    """Rows of different lengths as one tensor, filled up on the right."""
    padded = np.full((len(rows), max(map(len, rows), default=0)), value, dtype=np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return torch.from_numpy(padded)


def pad_with_mask(rows: Sequence[Sequence[int]], value: int) -> tuple[Tensor, Tensor]:
    """Token ids as `input_ids` and `attention_mask`."""
    padded = pad(rows, value)
    lengths = torch.tensor([len(row) for row in rows])
    return padded, (torch.arange(padded.shape[1]) < lengths[:, None]).long()
