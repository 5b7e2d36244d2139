"""Reads the records, or just the texts, of a file of reviews."""

import heapq
import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import Span
from zero_shot_absa.data_scripts.columns import choose_text_column, column_names, find_column
from zero_shot_absa.data_scripts.tables import read_rows

SAMPLE_ROWS = 1000  # how many rows the choice of a text column rests on


def read_records(
    path: str | Path, expected: Collection[str] = (), sheet: str | None = None
) -> Iterator[dict[str, Any]]:
    """The rows of any file that `read_rows` opens. A broken one is an `InputError`."""
    for row in read_rows(path, sheet, expected):
        if row.error:
            raise InputError(f"{path}, line {row.line}: {row.error}.")
        yield row.values


def read_texts(path: str | Path, text_column: str | None = None) -> Iterator[str]:
    """The texts that are not blank, from `text_column` or else from the column of reviews."""
    records = read_records(path, [text_column] if text_column else ())
    sample = list(islice(records, SAMPLE_ROWS))
    if not sample:
        return
    try:
        names = column_names(sample)
        column = find_column(names, text_column) if text_column else choose_text_column(sample)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for record in chain(sample, records):
        if isinstance(text := record.get(column), str) and text.strip():
            yield text


def sample_pieces(
    paths: Sequence[str],
    text_column: str | None,
    split: Callable[[str], Iterable[Span]],
    count: int,
    seed: int,
) -> list[str]:
    """Up to `count` distinct pieces that `split` cuts from random reviews. The files take turns."""
    rng = random.Random(seed)

    def pieces(path: str) -> Iterator[str]:
        texts = heapq.nsmallest(count, read_texts(path, text_column), key=lambda _: rng.random())
        return (text[start:end] for text in texts for start, end in split(text))

    sample: dict[str, None] = {}
    for turn in zip_longest(*map(pieces, paths)):
        sample |= dict.fromkeys(filter(None, turn))
        if len(sample) >= count:
            break
    if not sample:
        raise InputError(f"There is no text in {', '.join(paths)}.")
    return list(sample)[:count]
