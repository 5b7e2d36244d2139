"""Deals sentences to the splits, so that no clause stands in two of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from zero_shot_absa.data_scripts.rnli.aspects import AspectSet
from zero_shot_absa.data_scripts.rnli.records import Clause, Mention, Sentence

SHARES = {"train": 0.85, "validation": 0.05, "test": 0.10}
_ENOUGH_FOR_A_PREMISE = 12


class Labelled(NamedTuple):
    """A sentence whose clauses hold only aspects."""

    sentence: Sentence
    rejected: tuple[Mention, ...]  # the noun phrases that are surely no aspect
    phrases: tuple[str, ...]  # all of its noun phrases
    category: str
    split: str = ""


def deal(
    category: str, sentences: list[Sentence], aspects: AspectSet, taken: set[str]
) -> Iterator[Labelled]:
    """Give each sentence a split, but drop it if one of its clauses is in `taken`, which grows.

    Sentences that differ in their polarity on an aspect go together, so that even a small split
    has contradictions.
    """
    fresh = []
    for sentence in sentences:
        keys = [clause.key for clause in sentence.clauses]
        if taken.isdisjoint(keys):
            taken.update(keys)
            fresh.append(_label(category, sentence, aspects))
    counts = {True: Counter[str](), False: Counter[str]()}
    for bundle in _bundles(fresh):
        is_pair = {_topic(labelled)[1] for labelled in bundle} >= {"positive", "negative"}
        split = _neediest(counts[is_pair], floor=1 if is_pair else _ENOUGH_FOR_A_PREMISE)
        counts[is_pair][split] += len(bundle)
        yield from (labelled._replace(split=split) for labelled in bundle)


def _neediest(counts: Counter[str], floor: int) -> str:
    """The split furthest below `floor`, or else furthest below its share."""
    return min(SHARES, key=lambda split: (min(counts[split], floor), counts[split] / SHARES[split]))


def _label(category: str, sentence: Sentence, aspects: AspectSet) -> Labelled:
    verdicts = {mention: aspects.verdict(mention) for mention in sentence.mentions}
    clauses = tuple(
        Clause(clause.text, tuple(m for m in clause.mentions if verdicts[m]))
        for clause in sentence.clauses
    )
    rejected = tuple(mention for mention, verdict in verdicts.items() if verdict is False)
    phrases = tuple(mention.text for mention in verdicts)
    return Labelled(Sentence(sentence.text, clauses), rejected, phrases, category)


def _topic(labelled: Labelled) -> tuple[str | None, str | None]:
    """The aspect and polarity that a sentence is dealt by. Negative ones are the scarcest."""
    for polarity in ("negative", "positive", "neutral"):
        for mention in labelled.sentence.mentions:
            if mention.polarity == polarity:
                return mention.text, polarity
    return None, None


def _bundles(sentences: list[Labelled]) -> Iterator[list[Labelled]]:
    """For each aspect, groups of one sentence a polarity. Those with no polarity come last."""
    topics: dict[str | None, dict[str | None, list[Labelled]]] = defaultdict(dict)
    for labelled in sentences:
        aspect, polarity = _topic(labelled)
        topics[aspect].setdefault(polarity, []).append(labelled)
    for aspect in sorted(topics, key=lambda aspect: aspect is None):
        for group in zip_longest(*topics[aspect].values()):
            yield [labelled for labelled in group if labelled]
