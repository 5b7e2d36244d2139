"""Labelled texts as training examples, whose places count words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zero_shot_absa.core.categories import spoken
from zero_shot_absa.core.records import (
    SENTIMENTS,
    Finding,
    LabelledText,
    Span,
    aspect_span,
    opinion_spans,
)
from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.data_scripts.labelled import MIXED
from zero_shot_absa.modeling.tagger.configuration import BEGIN, INSIDE, OUTSIDE
from zero_shot_absa.pipelines.windows import MAX_WORDS, split_windows, words_in

DISTRIBUTIONS = {name: [float(name == other) for other in SENTIMENTS] for name in SENTIMENTS}
DISTRIBUTIONS[MIXED] = [0.5, 0.0, 0.5]


class Topic(NamedTuple):
    """What a teacher says that a finding is about, in place of a category's name."""

    overall: float
    headings: np.ndarray
    vector: np.ndarray


class Label(NamedTuple):
    """A finding, with the chance of each sentiment."""

    aspect: Span | None
    opinions: list[Span]
    sentiments: Sequence[float]
    category: str | Topic | None

    @property
    def anchors(self) -> list[Span]:
        """The words that stand for the finding: its aspect, or else any one of its opinions."""
        return [self.aspect] if self.aspect else self.opinions

    def moved(self, places: Sequence[int]) -> Label:
        """The same label after word `i` has moved to `places[i]`."""
        aspect = self.aspect and (places[self.aspect[0]], places[self.aspect[1]])
        opinions = [(places[first], places[last]) for first, last in self.opinions]
        return self._replace(aspect=aspect, opinions=opinions)


class Example(NamedTuple):
    """At most one window of words, with its labels and the `(words, 2, 3)` chances of its tags."""

    words: list[str]
    labels: list[Label]
    tags: np.ndarray
    domain: str

    def phrase(self, span: Span) -> str:
        return spoken(" ".join(self.words[span[0] : span[1]]))


def tag_words(count: int, spans: Iterable[Span]) -> np.ndarray:
    """`(count, 3)`: O, B or I for each word, as a certainty."""
    tags = [OUTSIDE] * count
    for first, last in spans:
        tags[first:last] = [BEGIN] + [INSIDE] * (last - first - 1)
    return np.eye(3, dtype=np.float16)[tags]


def labelled_example(words: list[str], labels: list[Label], domain: str) -> Example:
    """An example whose tags are just those of its labels."""
    aspects = [label.aspect for label in labels if label.aspect]
    implied = [span for label in labels if not label.aspect for span in label.opinions]
    tags = np.stack([tag_words(len(words), spans) for spans in (aspects, implied)], 1)
    return Example(words, labels, tags, domain)


def _label(finding: Finding, words: list[Span]) -> Label | None:
    """The part of `finding` that lies in `words`, unless nothing there stands for it."""
    span = aspect_span(finding)
    aspect = span and words_in(words, span)
    opinions = [words_in(words, opinion) for opinion in opinion_spans(finding)]
    opinions = [(first, last) for first, last in opinions if first < last]
    if aspect[0] == aspect[1] if aspect else not opinions:
        return None
    category = spoken(finding["category"] or "") or None
    return Label(aspect, opinions, DISTRIBUTIONS[str(finding["sentiment"])], category)


def make_examples(row: LabelledText) -> Iterator[Example]:
    """A short text as one example; a long one cut up as the pipeline cuts it."""
    text = row["text"]
    whole = split_words(text)
    for words in [whole] if len(whole) <= MAX_WORDS else [w.words for w in split_windows(text)]:
        labels = [label for finding in row["findings"] if (label := _label(finding, words))]
        if words:
            yield labelled_example([text[a:b] for a, b in words], labels, row.get("domain", ""))
