"""Matches the tagger's findings with category names that it has never seen."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zero_shot_absa.core.categories import Categories, spoken
from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.modeling.tagger.inference import Said
from zero_shot_absa.pipelines.backends.interface import Backend
from zero_shot_absa.pipelines.batching import pad_with_mask
from zero_shot_absa.pipelines.pieces import WordTokenizer

# The `nearness` that puts a finding in the nearest of the user's categories.
NEAREST = 0.3
# A name asked about alone has no rivals, so it needs more: "pasta" must not find the pizza.
TOPIC_ALONE, TERM_ALONE = 0.67, 0.75

# What analysts mean by these names, where the words themselves lie far apart.
SYNONYMS = {
    "atmosphere": "ambience",
    "vibe": "ambience",
    "staff": "service",
    "employees": "service",
    "personnel": "service",
    "support": "customer service",
    "value": "price",
    "value for money": "price",
    "looks": "design",
    "appearance": "design",
    "style": "design",
    "usability": "ease of use",
    "setup": "installation",
    "story": "plot",
}
SYNONYM_WEIGHT = 0.9  # so that "service" itself wins where both it and "staff" are categories


class NameTable(NamedTuple):
    """The vectors of some categories' phrases. Each category's own begin at its `starts`."""

    names: tuple[str, ...]
    vectors: np.ndarray
    starts: np.ndarray

    def around(self, centre: np.ndarray) -> NameTable:
        """For `nearness`: the vectors as seen from `centre`, as long as before, then `centre`."""
        lengths = np.linalg.norm(self.vectors, axis=1, keepdims=True)
        moved = self.vectors / lengths - centre
        moved *= lengths / np.linalg.norm(moved, axis=1, keepdims=True)
        return self._replace(vectors=np.vstack([moved, centre], dtype=np.float32))


def _weighted(names: Iterable[str]) -> dict[str, float]:
    """The phrases that some names stand for, their own last."""
    own = dict.fromkeys(map(spoken, names), 1.0)
    return {SYNONYMS[phrase]: SYNONYM_WEIGHT for phrase in own if phrase in SYNONYMS} | own


class NameMatcher:
    """Embeds category names, each of them once. `centre` is the mean of many names' vectors."""

    def __init__(self, backend: Backend, words: WordTokenizer, centre: np.ndarray) -> None:
        self.backend, self.words, self.centre = backend, words, centre
        self._vectors: dict[str, np.ndarray] = {}
        self._table = lru_cache(maxsize=8)(self._build_table)

    def table(self, categories: Categories) -> NameTable:
        return self._table(tuple((name, *words) for name, words in categories.items()))

    def _build_table(self, categories: tuple[tuple[str, ...], ...]) -> NameTable:
        weighted = list(map(_weighted, categories))
        vectors = self.embed({phrase for phrases in categories for phrase in phrases})
        rows = [vectors[p] * weight for phrases in weighted for p, weight in phrases.items()]
        starts = np.cumsum([0, *map(len, weighted[:-1])])
        return NameTable(tuple(name for name, *_ in categories), np.stack(rows), starts)

    def embed(self, names: set[str]) -> dict[str, np.ndarray]:
        """Vectors by phrase, among them all that `names` stand for."""
        phrases = _weighted(names)
        if len(self._vectors) > 20_000:
            self._vectors = {}
        vectors = self._vectors
        ids = {
            phrase: self.words.phrase(phrase) for phrase in sorted(phrases) if phrase not in vectors
        }
        for batch in self.backend.batches(ids, 64, lambda phrase: len(ids[phrase])):
            padded = pad_with_mask([ids[phrase] for phrase in batch], self.words.pad_id)
            vectors.update(zip(batch, self.backend.tag(*padded).name_vectors, strict=True))
        return vectors


def _best(cosines: np.ndarray, table: NameTable) -> np.ndarray:
    """`(findings, categories)` from `(findings, phrases)`: the best of a category's phrases."""
    one_each = len(table.starts) == cosines.shape[1]
    return cosines if one_each else np.maximum.reduceat(cosines, table.starts, axis=1)


def nearness(said: Said[np.ndarray], table: NameTable) -> np.ndarray:
    """`(findings, categories)` cosines, for a table `around` a centre, whose columns come first.

    All names share one direction, which makes a vague one seem near to everything. Measured from
    the centre, only what sets them apart counts.
    """
    last = len(table.vectors) - 1
    offsets = np.einsum("ij,j", table.vectors, table.vectors[last])
    topics, terms = (
        (raw[:, :last] - offsets[:last]) / np.sqrt(1 - 2 * raw[:, last, None] + offsets[last])
        for raw in (said.topic_cosines, said.term_cosines)
    )
    return _best(np.maximum(topics, terms), table)


def categorise(
    said: Said[np.ndarray], headings: Sequence[str], table: NameTable | None
) -> list[str | None]:
    """Each finding's category: one of `table`, as for `nearness`, or else a heading."""
    if table is None:
        names, chosen = headings, said.headings.argmax(-1)
    else:
        names, nearest = table.names, nearness(said, table)
        chosen = np.where(nearest.max(-1) < NEAREST, len(names), nearest.argmax(-1))
    choices = [*names, None, OVERALL]
    return [choices[index] for index in np.where(said.overall > 0.5, -1, chosen).tolist()]


def fitting(said: Said[np.ndarray], table: NameTable) -> list[frozenset[str]]:
    """For each finding, the names that it fits, of a `table` whose cosines come last."""
    topics, terms = (
        _best(cosines[:, -len(table.vectors) :], table)
        for cosines in (said.topic_cosines, said.term_cosines)
    )
    means_overall = np.array([spoken(name) == OVERALL for name in table.names])
    fits = np.where(
        said.overall[:, None] > 0.5,
        means_overall,
        ((topics > TOPIC_ALONE) | (terms > TERM_ALONE)) & ~means_overall,
    )
    return [frozenset(table.names[i] for i in row.nonzero()[0]) for row in fits]
