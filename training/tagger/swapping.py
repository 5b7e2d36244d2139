"""Puts other sentences' aspects in place of an example's, so that context must tell."""

import random
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from zero_shot_absa.core.records import OVERALL, Span
from zero_shot_absa.pipelines.windows import MAX_WORDS
from zero_shot_absa.training.tagger.examples import Example, Label, labelled_example

_DETERMINERS = frozenset("the their my our your its his her".split())
_BEFORE_VERBS = frozenset("to it they i we you not n't".split())
NOUN_SHARE = 0.2  # a word that ends aspects is a noun if this share of them follow a determiner


def _neighbours(example: Example, aspect: Span) -> tuple[str, str]:
    """The word before an aspect, and its own last word."""
    first, last = aspect
    return example.words[first - 1].lower() if first else "", example.words[last - 1].lower()


def _stands_alone(example: Example, label: Label) -> bool:
    """Whether it names a part of the thing reviewed, in words that no other label shares."""
    if not label.aspect or not isinstance(label.category, str) or label.category == OVERALL:
        return False
    first, last = label.aspect
    spans = [s for each in example.labels for s in (*each.opinions, *filter(None, [each.aspect]))]
    return sum(a < last and first < b for a, b in spans) == 1


class AspectSwapper:
    """Swaps noun phrases only: "the tuna" or "great tuna", but not "easy to use"."""

    def __init__(self, examples: Sequence[Example]) -> None:
        names = {}  # each counts once, which favours the rare and long ones
        determined = defaultdict(list)
        for example in examples:
            for label in example.labels:
                if label.aspect:
                    before, last = _neighbours(example, label.aspect)
                    determined[last].append(before in _DETERMINERS)
                    if before in _DETERMINERS and _stands_alone(example, label):
                        names[tuple(example.words[slice(*label.aspect)])] = label.category
        self.names = list(names.items())
        self._nouns = {word for word, seen in determined.items() if fmean(seen) >= NOUN_SHARE}

    def _is_noun(self, example: Example, aspect: Span) -> bool:
        before, last = _neighbours(example, aspect)
        return before in _DETERMINERS or (last in self._nouns and before not in _BEFORE_VERBS)

    def __call__(self, example: Example, rng: random.Random, share: float) -> Example:
        """Each aspect is swapped with chance `share`, and takes its category along."""
        for index in range(len(example.labels) if self.names else 0):
            label = example.labels[index]
            if not label.aspect or rng.random() >= share:
                continue
            if _stands_alone(example, label) and self._is_noun(example, label.aspect):
                (first, last), (name, category) = label.aspect, rng.choice(self.names)
                words = [*example.words[:first], *name, *example.words[last:]]
                if len(words) <= MAX_WORDS:
                    growth = len(words) - len(example.words)
                    places = [i + growth * (i >= last) for i in range(len(example.words) + 1)]
                    labels = [each.moved(places) for each in example.labels]
                    labels[index] = labels[index]._replace(category=category)
                    example = labelled_example(words, labels, example.domain)
        return example
