"""Segments with their lemmas, as the graph and the teacher read them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tqdm.auto import tqdm

from zero_shot_absa.core.parsing import load_parser

_GRAPH_TAGS = frozenset(["NOUN", "PROPN", "ADJ", "ADV"])


class Corpus(NamedTuple):
    """Segments, the lemmas of each less stop words, and which lemmas select the subgraph.

    `forms` has the lemma of every word as it was typed, in lower case.
    """

    segments: list[str]
    lemmas: list[list[str]]
    graph_words: list[str]
    forms: dict[str, str]


def parse_corpus(segments: Sequence[str]) -> Corpus:
    """Tag and lemmatise with spaCy."""
    texts = (segment.encode(errors="replace").decode() for segment in segments)
    docs = load_parser().pipe(texts, batch_size=256, disable=["parser"])
    lemmas = []
    graph_words: set[str] = set()
    readings: Counter[tuple[str, str]] = Counter()
    for doc in tqdm(docs, "Parsing", len(segments), leave=False, disable=None, unit="segment"):
        words = [
            (token, token.lemma_.lower()) for token in doc if any(map(str.isalnum, token.text))
        ]
        lemmas.append([lemma for token, lemma in words if not token.is_stop])
        graph_words.update(lemma for token, lemma in words if token.pos_ in _GRAPH_TAGS)
        readings.update((token.lower_, lemma) for token, lemma in words)
    forms = {lemma: lemma for _, lemma in readings}
    forms |= dict(reading for reading, _ in reversed(readings.most_common()))
    return Corpus(list(segments), lemmas, sorted(graph_words), forms)
