"""Cuts a text at its findings, for the report's quotes and for notebooks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any


def located_spans(finding: Mapping[str, Any], length: int) -> list[tuple[int, int, str]]:
    """A finding's "aspect" and "opinion" spans that lie in a text of that length."""
    parts = [(finding, "aspect"), *((each, "opinion") for each in finding.get("opinions") or ())]
    return [
        (part["start"], part["end"], role)
        for part, role in parts
        if part.get("start") is not None and 0 <= part["start"] < part["end"] <= length
    ]


def cut[Mark](
    text: str, spans: Iterable[tuple[int, int, Mark]]
) -> Iterator[tuple[str, list[Mark]]]:
    """The pieces of `text` in order, each with the marks of all the spans that cover it."""
    changes: dict[int, Counter[Mark]] = defaultdict(Counter)
    for start, end, mark in spans:
        changes[start][mark] += 1
        changes[end][mark] -= 1
    marks: Counter[Mark] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        marks += changes[start]
        yield text[start:end], list(marks)
