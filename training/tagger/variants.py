"""Variants of an example: untidy as real reviews are, or with another domain's aspects."""

import random
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.pipelines.windows import MAX_WORDS
from zero_shot_absa.training.tagger.examples import Example, Label, labelled_example

PUNCTUATION = frozenset(".,;:!?")
_DETERMINERS = frozenset("the their my our your its his her".split())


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


def _swappable(example: Example, label: Label) -> bool:
    """Whether it is a named noun phrase that no other label shares a word with."""
    if not label.aspect or not isinstance(label.category, str) or label.category == OVERALL:
        return False
    first, last = label.aspect
    spans = [s for each in example.labels for s in (*each.opinions, *filter(None, [each.aspect]))]
    alone = sum(a < last and first < b for a, b in spans) == 1
    return alone and first > 0 and example.words[first - 1].lower() in _DETERMINERS


class AspectSwapper:
    """Puts other sentences' aspects in place of an example's, so that context must tell."""

    def __init__(self, examples: Sequence[Example]) -> None:
        # Each distinct name counts once, which favours the rare and long ones.
        names = {
            tuple(example.words[slice(*label.aspect)]): label.category
            for example in examples
            for label in example.labels
            if label.aspect and _swappable(example, label)
        }
        self.names = list(names.items())

    def __call__(self, example: Example, rng: random.Random, share: float) -> Example:
        """Each aspect is swapped with chance `share`, and takes its category along."""
        for index in range(len(example.labels)):
            label = example.labels[index]
            if label.aspect and rng.random() < share and _swappable(example, label):
                (first, last), (name, category) = label.aspect, rng.choice(self.names)
                words = [*example.words[:first], *name, *example.words[last:]]
                if len(words) <= MAX_WORDS:
                    growth = len(words) - len(example.words)
                    places = [i + growth * (i >= last) for i in range(len(example.words) + 1)]
                    labels = [each.moved(places) for each in example.labels]
                    labels[index] = labels[index]._replace(category=category)
                    example = labelled_example(words, labels, example.domain)
        return example
