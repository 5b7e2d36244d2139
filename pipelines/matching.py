"""Matches the tagger's findings with category names that it has never seen."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import torch
from torch import Tensor

from zero_shot_absa.core.categories import Categories, spoken
from zero_shot_absa.core.records import OVERALL
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.modeling.tagger.outputs import Description
from zero_shot_absa.pipelines.batching import batches_by_length
from zero_shot_absa.pipelines.pieces import WordTokenizer

# The cosine that puts a finding in the nearest of the user's categories.
NEAREST = 0.57
# A name asked about alone has no rivals, so it needs more: "pasta" must not find the pizza.
TOPIC_ALONE, TERM_ALONE = 0.67, 0.75

# What analysts mean by these names, where the words themselves lie far apart.
SYNONYMS = {
    "atmosphere": "ambience",
    "vibe": "ambience",
    "staff": "service",
    "employees": "service",
    "personnel": "service",
    "support": "customer service",
    "value": "price",
    "value for money": "price",
    "looks": "design",
    "appearance": "design",
    "style": "design",
    "usability": "ease of use",
    "setup": "installation",
    "story": "plot",
}
SYNONYM_WEIGHT = 0.9  # so that "service" itself wins where both it and "staff" are categories


class NameMatcher:
    """Chooses categories for a batch of findings. Each name is embedded once."""

    def __init__(self, model: AbsaTagger, words: WordTokenizer) -> None:
        self.model, self.words = model, words
        self._vectors: dict[str, Tensor] = {}
        self._table = lru_cache(maxsize=8)(self._build_table)

    def categorise(self, said: Description, categories: Categories | None) -> list[str | None]:
        """Each finding's category: one of `categories`, or without them a built-in heading."""
        if categories is None:
            names, scores = self.model.config.headings, said.heading_logits
        else:
            names, nearest = list(categories), torch.maximum(*self._cosines(said, categories))
            scores = torch.nn.functional.pad(nearest, (0, 1), value=NEAREST)
        choices = [*names, None, OVERALL]
        chosen = scores.argmax(-1).masked_fill(said.overall_logits > 0, -1)
        return [choices[index] for index in chosen.tolist()]

    def fitting(self, said: Description, asked: Sequence[Collection[str]]) -> list[frozenset[str]]:
        """For each finding, those of its `asked` names that it fits as a category."""
        names = sorted({name for each in asked for name in each})
        if not names:
            return [frozenset()] * len(asked)
        topics, terms = self._cosines(said, {name: [] for name in names})
        means_overall = topics.new_tensor([spoken(name) == OVERALL for name in names]).bool()
        fits = torch.where(
            said.overall_logits[:, None] > 0,
            means_overall,
            ((topics > TOPIC_ALONE) | (terms > TERM_ALONE)) & ~means_overall,
        )
        return [frozenset(names[i] for i in row.nonzero()[0]) for row in fits.cpu().numpy()]

    def _cosines(self, said: Description, categories: Categories) -> list[Tensor]:
        """`(findings, categories)`, for topics and for terms: the best of a category's phrases."""
        table = self._table(tuple((name, *words) for name, words in categories.items()))
        vectors, owners = (tensor.to(said.topics.device) for tensor in table)
        floor = said.topics.new_full((len(said.topics), len(categories)), -1)
        return [
            floor.scatter_reduce(1, owners.expand(len(side), -1), side @ vectors.T, "amax")
            for side in (said.topics, said.terms)
        ]

    def _build_table(self, categories: tuple[tuple[str, ...], ...]) -> tuple[Tensor, Tensor]:
        """The vectors of all the categories' phrases, and the category of each."""
        owned = [(spoken(phrase), i) for i, phrases in enumerate(categories) for phrase in phrases]
        weights = [1.0] * len(owned)
        owned += [(SYNONYMS[phrase], i) for phrase, i in owned if phrase in SYNONYMS]
        weights += [SYNONYM_WEIGHT] * (len(owned) - len(weights))
        if len(self._vectors) > 20_000:
            self._vectors = {}
        vectors = self._vectors
        for batch in batches_by_length(sorted({p for p, _ in owned} - vectors.keys()), 64, len):
            inputs = (tensor.to(self.model.device) for tensor in self.words.phrases(batch))
            vectors.update(zip(batch, self.model.embed_names(*inputs), strict=True))
        rows = [
            vectors[phrase] * weight for (phrase, _), weight in zip(owned, weights, strict=True)
        ]
        return torch.stack(rows), torch.tensor([i for _, i in owned])
