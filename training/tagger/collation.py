"""Turns examples into the tensors of the tagger's loss."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.modeling.tagger.loss import TaggerBatch
from zero_shot_absa.pipelines.batching import pad_with_mask
from zero_shot_absa.pipelines.pieces import Pieces, WordTokenizer
from zero_shot_absa.training.tagger.examples import Example, Label, Topic, tag_words
from zero_shot_absa.training.tagger.names import NameSpace


def _floats(rows: Sequence[Any], *shape: int) -> np.ndarray:
    return np.array(rows, dtype=np.float32).reshape(len(rows), *shape)


class Collator:
    """Collates, and hides a `masking` share of words so that aspects are learned from context."""

    def __init__(self, words: WordTokenizer, names: NameSpace, masking: float) -> None:
        self.words, self.names, self.masking = words, names, masking
        self.choices = np.eye(len(built_in_categories()) + 1)  # the last is "no heading"
        self.headings = {
            name: index
            for index, (heading, others) in enumerate(built_in_categories().items())
            for name in (heading, *others)
        }

    def _masked(self, example: Example, rng: random.Random) -> Pieces:
        pieces, tokenizer = self.words(example.words), self.words.tokenizer
        opinions = {i for label in example.labels for span in label.opinions for i in range(*span)}
        for word, token in enumerate(pieces.bounds[:-1]):
            if rng.random() < self.masking and word not in opinions:
                pieces.ids[token] = tokenizer.mask_token_id or tokenizer.unk_token_id
        return pieces

    def _topic(self, label: Label) -> Topic:
        name = label.category
        if isinstance(name, Topic):
            return name
        if name is None or name == OVERALL:
            return Topic(name == OVERALL, 0 * self.choices[0], self.names[[None]][0])
        return Topic(0.0, self.choices[self.headings.get(name, -1)], self.names[[name]][0])

    def __call__(self, examples: Sequence[Example], rng: random.Random) -> TaggerBatch:
        rows = [self._masked(example, rng) for example in examples]
        ids, mask = pad_with_mask([pieces.ids for pieces in rows], self.words.pad_id)
        labels = [label for example in examples for label in example.labels]
        # Tags stand on the first token of each word.
        tags = np.zeros((*ids.shape, 2, 3), np.float32)
        opinions = np.zeros((len(labels), ids.shape[1], 3), np.float32)
        spans: list[tuple[int, ...]] = []
        terms = []
        for row, (example, (_, bounds)) in enumerate(zip(examples, rows, strict=True)):
            tags[row, bounds[:-1]] = example.tags
            for label in example.labels:
                opinions[len(spans), bounds[:-1]] = tag_words(len(example.words), label.opinions)
                first, last = anchor = rng.choice(label.anchors)
                spans.append((row, bounds[first], bounds[last], not label.aspect))
                terms.append(example.phrase(anchor))
        topics = [self._topic(label) for label in labels]
        lesson = rng.choice(self.names.lessons)
        arrays = (
            ids,
            mask,
            tags,
            np.array(spans, dtype=np.int64).reshape(-1, 4),
            opinions,
            _floats([label.sentiments for label in labels], 3),
            _floats([topic.overall for topic in topics]),
            _floats([topic.headings for topic in topics], len(self.choices)),
            _floats([topic.vector for topic in topics], self.names.size),
            self.names[terms],
            *pad_with_mask([self.words.phrase(name) for name in lesson], self.words.pad_id),
            self.names[lesson],
        )
        return TaggerBatch(*map(torch.from_numpy, arrays))
