"""Variants of an example that are as untidy as real reviews."""

import random
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from zero_shot_absa.pipelines.windows import MAX_WORDS
from zero_shot_absa.training.tagger.examples import Example

PUNCTUATION = frozenset(".,;:!?")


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
    labels = [label.moved(moved) for label in example.labels]
    return Example(words, labels, example.tags[kept], example.domain)


def _without_stop(example: Example) -> Example:
    return _without(
        example, {len(example.words) - 1} if example.words[-1] in PUNCTUATION else set()
    )


def _joined(first: Example, second: Example) -> Example:
    places = range(len(first.words), len(first.words) + len(second.words) + 1)
    labels = first.labels + [label.moved(places) for label in second.labels]
    tags = np.concatenate([first.tags, second.tags])
    return Example(first.words + second.words, labels, tags, first.domain)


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


def mistyped(example: Example, rng: random.Random, share: float) -> Example:
    """With chance `share`, one long word has a letter dropped, doubled or out of order."""
    long = [i for i, word in enumerate(example.words) if len(word) > 4 and word.isalpha()]
    if not long or rng.random() >= share:
        return example
    words, index = list(example.words), rng.choice(long)
    word = words[index]
    at = rng.randrange(1, len(word) - 1)
    a, b = word[at], word[at + 1]
    words[index] = word[:at] + rng.choice([b, a + a + b, b + a]) + word[at + 2 :]
    return example._replace(words=words)
