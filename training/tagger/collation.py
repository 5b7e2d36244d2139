"""Turns examples into the tensors of the tagger's loss."""

import random
from collections.abc import Iterable, Sequence

import torch

from zero_shot_absa.core.categories import built_in_categories
from zero_shot_absa.core.records import OVERALL, SENTIMENTS, Span
from zero_shot_absa.data_scripts.labelled import MIXED
from zero_shot_absa.modeling.tagger.configuration import BEGIN, INSIDE, OUTSIDE
from zero_shot_absa.modeling.tagger.loss import IGNORE, TaggerBatch
from zero_shot_absa.pipelines.batching import pad, pad_with_mask
from zero_shot_absa.pipelines.pieces import Pieces, WordTokenizer
from zero_shot_absa.training.tagger.examples import Example
from zero_shot_absa.training.tagger.names import NameSpace

DISTRIBUTIONS = {name: [float(name == other) for other in SENTIMENTS] for name in SENTIMENTS}
DISTRIBUTIONS[MIXED] = [0.5, 0.0, 0.5]


def _tags(pieces: Pieces, spans: Iterable[Span]) -> list[int]:
    """O, B or I on the first token of each word."""
    tags = [IGNORE] * len(pieces.ids)
    for token in pieces.bounds[:-1]:
        tags[token] = OUTSIDE
    for first, last in spans:
        for word in range(first, last):
            tags[pieces.bounds[word]] = BEGIN if word == first else INSIDE
    return tags


class Collator:
    """Collates, and hides a `masking` share of words so that aspects are learned from context."""

    def __init__(self, words: WordTokenizer, names: NameSpace, masking: float) -> None:
        self.words, self.names, self.masking = words, names, masking
        self.no_heading = len(built_in_categories())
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

    def __call__(self, examples: Sequence[Example], rng: random.Random) -> TaggerBatch:
        rows, aspects, implied, spans, opinions, terms, labels = [], [], [], [], [], [], []
        for row, example in enumerate(examples):
            pieces = self._masked(example, rng)
            rows.append(pieces.ids)
            aspects.append(_tags(pieces, (a.aspect for a in example.labels if a.aspect)))
            implied.append(
                _tags(pieces, (s for a in example.labels if not a.aspect for s in a.opinions))
            )
            for label in example.labels:
                first, last = anchor = rng.choice(label.anchors)
                spans.append((row, pieces.bounds[first], pieces.bounds[last], not label.aspect))
                opinions.append(_tags(pieces, label.opinions))
                terms.append(example.phrase(anchor))
                labels.append(label)
        topics = [None if label.category == OVERALL else label.category for label in labels]
        headings = [self.headings.get(t, self.no_heading) if t else IGNORE for t in topics]
        lesson = rng.choice(self.names.lessons)
        return TaggerBatch(
            *pad_with_mask(rows, self.words.pad_id),
            torch.stack([pad(aspects, IGNORE), pad(implied, IGNORE)], -1),
            torch.tensor(spans, dtype=torch.long).view(-1, 4),
            pad([max(rows, key=len), *opinions], IGNORE)[1:],  # as wide as the batch
            torch.tensor([DISTRIBUTIONS[label.sentiment] for label in labels]).view(-1, 3),
            torch.tensor([float(label.category == OVERALL) for label in labels]),
            torch.tensor(headings, dtype=torch.long),
            self.names[topics],
            self.names[terms],
            *self.words.phrases(lesson),
            self.names[lesson],
        )
