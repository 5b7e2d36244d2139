"""Labelled texts as training examples, and the untidy variants that real reviews come in."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from zero_shot_absa.core.categories import spoken
from zero_shot_absa.core.records import Finding, LabelledText, Span, aspect_span, opinion_spans
from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.pipelines.windows import MAX_WORDS, split_windows, words_in

PUNCTUATION = frozenset(".,;:!?")


class Label(NamedTuple):
    """A finding whose spans count words."""

    aspect: Span | None
    opinions: list[Span]
    sentiment: str
    category: str | None

    @property
    def anchors(self) -> list[Span]:
        """The words that stand for the finding: its aspect, or else any one of its opinions."""
        return [self.aspect] if self.aspect else self.opinions

    def moved(self, places: Sequence[int]) -> "Label":
        """The same label after word `i` has moved to `places[i]`."""
        aspect = self.aspect and (places[self.aspect[0]], places[self.aspect[1]])
        opinions = [(places[first], places[last]) for first, last in self.opinions]
        return self._replace(aspect=aspect, opinions=opinions)


class Example(NamedTuple):
    """At most one window of words, with its labels."""

    words: list[str]
    labels: list[Label]
    domain: str

    def phrase(self, span: Span) -> str:
        return spoken(" ".join(self.words[span[0] : span[1]]))


def _label(finding: Finding, words: list[Span]) -> Label | None:
    """The part of `finding` that lies in `words`, unless nothing there stands for it."""
    span = aspect_span(finding)
    aspect = span and words_in(words, span)
    opinions = [words_in(words, opinion) for opinion in opinion_spans(finding)]
    opinions = [(first, last) for first, last in opinions if first < last]
    if aspect[0] == aspect[1] if aspect else not opinions:
        return None
    category = spoken(finding["category"] or "") or None
    return Label(aspect, opinions, str(finding["sentiment"]), category)


def make_examples(row: LabelledText) -> Iterator[Example]:
    """A short text as one example; a long one cut up as the pipeline cuts it."""
    text = row["text"]
    whole = split_words(text)
    for words in [whole] if len(whole) <= MAX_WORDS else [w.words for w in split_windows(text)]:
        labels = [label for finding in row["findings"] if (label := _label(finding, words))]
        if words:
            yield Example([text[a:b] for a, b in words], labels, row.get("domain", ""))


def _without(example: Example, places: set[int]) -> Example:
    """The example less the words at `places`, other than those that are labelled."""
    for label in example.labels:
        for span in (*label.anchors, *label.opinions):
            places = places.difference(range(*span))
    kept = [index not in places for index in range(len(example.words))]
    if not any(kept):
        return example
    moved = [0, *accumulate(kept)]
    words = [word for word, keep in zip(example.words, kept, strict=True) if keep]
    return Example(words, [label.moved(moved) for label in example.labels], example.domain)


def _without_stop(example: Example) -> Example:
    return _without(
        example, {len(example.words) - 1} if example.words[-1] in PUNCTUATION else set()
    )


def _joined(first: Example, second: Example) -> Example:
    places = range(len(first.words), len(first.words) + len(second.words) + 1)
    labels = first.labels + [label.moved(places) for label in second.labels]
    return Example(first.words + second.words, labels, first.domain)


def untidy(
    example: Example, others: Sequence[Example], rng: random.Random, share: float
) -> Example:
    """With chance `share` each: run on into one of `others`, lose punctuation, lose capitals.

    Words reach the model without their spaces, so a joined pair also stands for a glued one.
    """
    other = rng.choice(others)
    if rng.random() < share and len(example.words) + len(other.words) <= MAX_WORDS:
        example = _joined(_without_stop(example) if rng.random() < 0.6 else example, other)
    if rng.random() < share:
        example = _without(example, {i for i, w in enumerate(example.words) if w in PUNCTUATION})
    elif rng.random() < share:
        example = _without_stop(example)
    if rng.random() < share:
        example = example._replace(words=[word.lower() for word in example.words])
    return example
