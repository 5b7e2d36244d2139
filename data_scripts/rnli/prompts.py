"""The `prompts` config: short premises, and the hypotheses that the pipeline asks in testing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from random import Random
from typing import NamedTuple

from zero_shot_absa.core.prompts import BAD, GOOD, GREAT, HAS
from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.data_scripts.rnli import premises
from zero_shot_absa.data_scripts.rnli.examples import nli_label
from zero_shot_absa.data_scripts.rnli.records import (
    ENTAILMENT,
    LABELS,
    NEUTRAL,
    Clause,
    Mention,
    Row,
)
from zero_shot_absa.data_scripts.rnli.sampling import Streams, stream
from zero_shot_absa.data_scripts.rnli.splits import SHARES, Labelled

_SENTENCES_PER_PHRASE = 30  # so that "food" and "time" leave room for rare phrases
# A short clause that starts with its subject, and so reads well beside another.
_JOINABLE = re.compile(
    r"(?:the|their|its|my|our|I|we|it|they|\w+(?: \w+)? (?:is|was|are|were))(?: [\w'’-]+){1,12}"
)
_TEMPLATES = {"positive": (GOOD, GOOD, GREAT), "negative": (BAD,)}
# The premise's polarity, the hypothesis's, and the weight among the rows of their label.
_POLARITY_ROWS = (
    ("positive", "positive", 1.0),
    ("negative", "negative", 1.0),
    ("positive", "negative", 1.0),
    ("negative", "positive", 1.0),
    ("neutral", "positive", 0.8),
    ("neutral", "negative", 0.8),
    (None, "positive", 0.2),
    (None, "negative", 0.2),
)


class _Source(NamedTuple):
    """A noun phrase in its sentence. `clause` is set where it is short enough to join others."""

    labelled: Labelled
    mention: Mention
    clause: Clause | None


def prompt_streams(
    sentences: list[Labelled], entities: Mapping[str, list[str]], random: Random
) -> dict[str, Streams]:
    """Each split's streams of rows. `entities` has the names for each category's product."""
    pools: dict[str, dict[str, list[_Source]]] = {split: defaultdict(list) for split in SHARES}
    counts: Counter[tuple[str, str, str]] = Counter()
    for labelled in random.sample(sentences, len(sentences)):
        for kind, source in _sources(labelled):
            key = (labelled.category, kind, source.mention.text)
            counts[key] += 1
            if counts[key] <= _SENTENCES_PER_PHRASE:
                pools[labelled.split][kind].append(source)
    return {split: _Prompts(pool, entities, random).streams() for split, pool in pools.items()}


def _sources(labelled: Labelled) -> Iterator[tuple[str, _Source]]:
    """Each phrase with what it can show: "rejected", "aspect", "judged" aspect or a polarity."""
    yield from (("rejected", _Source(labelled, mention, None)) for mention in labelled.rejected)
    for clause in labelled.sentence.clauses:
        is_short = _JOINABLE.fullmatch(clause.text)
        for mention in clause.mentions:
            yield "judged" if mention.opinions else "aspect", _Source(labelled, mention, None)
            if mention.polarity and premises.is_only_mention(labelled.sentence.text, mention):
                yield mention.polarity, _Source(labelled, mention, clause if is_short else None)


class _Prompts:
    """Makes the rows of one split."""

    def __init__(
        self, pools: dict[str, list[_Source]], entities: Mapping[str, list[str]], random: Random
    ) -> None:
        self._pools, self._entities, self._random = pools, entities, random
        self._partners: dict[tuple[str, str], list[Clause]] = defaultdict(list)
        for polarity in _TEMPLATES:
            for labelled, _, clause in pools[polarity]:
                self._partners[labelled.category, polarity] += [clause] if clause else []

    def streams(self) -> Streams:
        pools, random = self._pools, self._random
        streams: Streams = {label: [] for label in LABELS}
        for kind in ("aspect", "judged"):
            streams[ENTAILMENT].append((2.0, stream(pools[kind], self._aspect, random)))
        streams[NEUTRAL].append((3.2, stream(pools["rejected"], self._rejected, random)))
        streams[NEUTRAL].append((0.8, stream(pools["judged"], self._wrong_span, random)))
        for stated, claimed, weight in _POLARITY_ROWS:
            make = partial(self._polarity if stated else self._absent, claimed)
            sources = pools[stated] if stated else pools["positive"] + pools["negative"]
            streams[nli_label(stated, claimed)].append((weight, stream(sources, make, random)))
        return streams

    def _aspect(self, source: _Source) -> Row | None:
        return self._has(source, source.mention.text, source.mention.leaning)

    def _rejected(self, source: _Source) -> Row | None:
        return self._has(source, source.mention.text, None)

    def _wrong_span(self, source: _Source) -> Row | None:
        """A span of up to six words that overshoots an aspect, or lies beside it."""
        lowered, choice = source.labelled.sentence.text.lower(), self._random.choice
        spans, found = split_words(lowered), lowered.find(source.mention.text)
        end = found + len(source.mention.text)
        inside = [i for i, span in enumerate(spans) if span[1] > found and span[0] < end]
        if inside and self._random.random() < 0.5:
            before, after = choice(((1, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1)))
            first, last = max(0, inside[0] - before), inside[-1] + after
        else:
            first = self._random.randrange(len(spans))
            last = first + choice((0, 0, 1, 2, 3, 4, 5))
        text = lowered[spans[first][0] : spans[min(last, first + 5, len(spans) - 1)][1]]
        # Part of a noun phrase may be an aspect in its own right.
        if any(text in phrase for phrase in source.labelled.phrases) or not text[0].isalnum():
            return None
        return self._has(source, text, None) if text[-1].isalnum() else None

    def _has(self, source: _Source, span: str, polarity: str | None) -> Row | None:
        premise, category = source.labelled.sentence.text, source.labelled.category
        if not (written := _as_written(span, premise)):
            return None
        hypothesis = HAS.format(
            entity=self._random.choice(self._entities[category]), aspect=written
        )
        return _row(premise, hypothesis, span, category, polarity, "neutral")

    def _polarity(self, claimed: str, source: _Source) -> Row | None:
        mention, premise = source.mention, self._premise(source)
        if not (written := _as_written(mention.text, premise)):
            return None
        hypothesis = self._random.choice(_TEMPLATES[claimed]).format(aspect=written)
        category = source.labelled.category
        return _row(premise, hypothesis, mention.text, category, mention.polarity, claimed)

    def _absent(self, claimed: str, source: _Source) -> Row | None:
        category, premise = source.labelled.category, self._premise(source)
        others = self._partners[category, claimed]
        aspect = self._random.choice(self._random.choice(others).mentions) if others else None
        if aspect is None or premises.speaks_of(premise, aspect):
            return None
        hypothesis = self._random.choice(_TEMPLATES[claimed]).format(aspect=aspect.text)
        return _row(premise, hypothesis, aspect.text, category, None, claimed)

    def _premise(self, source: _Source) -> str:
        """The real sentence, or its clause joined to one or two on other aspects."""
        labelled, mention, clause = source
        if clause is None or self._random.random() < 0.5:
            return labelled.sentence.text
        parts = {clause.text: mention.polarity}
        for _ in range(self._random.choice((1, 1, 1, 2))):
            unlike = [polarity for polarity in _TEMPLATES if polarity != mention.polarity]
            polarity = self._random.choice([*_TEMPLATES, *unlike])
            pool = self._partners[labelled.category, polarity]
            for other in premises.pick_others(pool, 1, mention, self._random):
                parts[other.text] = polarity
        first, *rest = self._random.sample(list(parts), len(parts))
        text, previous = first, parts[first]
        for part in rest:
            is_turn = {previous, parts[part]} == set(_TEMPLATES)
            links = (
                (", but ", " but ", ", although ", ", ") if is_turn else (", and ", " and ", ", ")
            )
            text, previous = text + self._random.choice(links) + part, parts[part]
        return premises.as_sentence(text)


def _as_written(span: str, premise: str) -> str | None:
    """`span` in the premise's own letter case, as the pipeline would ask about it."""
    start = premise.lower().find(span)
    written = premise[start : start + len(span)]
    return written if written.lower() == span else None


def _row(
    premise: str, hypothesis: str, aspect: str, category: str, stated: str | None, claimed: str
) -> Row | None:
    if hypothesis.lower().removesuffix(".") in premise.lower():
        return None
    return Row(premise, hypothesis, nli_label(stated, claimed), aspect, category, stated, claimed)
