"""The tagger's two steps as modules that give chances. Every back end runs these same two."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from zero_shot_absa.modeling.tagger.modeling import AbsaTagger


class Tagged[T](NamedTuple):
    """What one encoder pass gives.

    Attributes:
        tags: `(batch, tokens, 2, 3)`. O, B and I for aspects, and for implied findings.
        name_vectors: `(batch, name_size)`. Each row read as a category's name.
        states: `(batch, tokens, hidden)`, for `Describing`.
    """

    tags: T
    name_vectors: T
    states: T


class Said[T](NamedTuple):
    """A `Description` as chances, and compared with some category names.

    Attributes:
        sentiments: `(spans, 3)`.
        opinions: `(spans, tokens, 3)`.
        overall: `(spans,)`.
        headings: `(spans, headings + 1)`.
        topics: `(spans, name_size)`.
        topic_cosines: `(spans, names)`. Between what a span is about and each name.
        term_cosines: `(spans, names)`. Between its own words and each name.
    """

    sentiments: T
    opinions: T
    overall: T
    headings: T
    topics: T
    topic_cosines: T
    term_cosines: T


class Tagging(nn.Module):
    """The encoder pass. Without a mask, no row is padded."""

    def __init__(self, model: AbsaTagger) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, mask: Tensor | None = None) -> Tagged[Tensor]:
        output = self.model(input_ids, mask)
        states = output.last_hidden_state
        names = self.model.heads.as_names(
            states, torch.ones_like(input_ids) if mask is None else mask
        )
        return Tagged(output.logits.unflatten(-1, (2, 3)).softmax(-1), names, states)


class Describing(nn.Module):
    """The heads that run only on spans, which are given as for `AbsaTagger.describe`."""

    def __init__(self, model: AbsaTagger) -> None:
        super().__init__()
        self.heads = model.heads

    def forward(
        self, states: Tensor, spans: Tensor, names: Tensor, mask: Tensor | None = None
    ) -> Said[Tensor]:
        mask = torch.ones_like(states[..., 0]) if mask is None else mask
        said = self.heads.describe(states, mask, spans)
        return Said(
            said.sentiment_logits.softmax(-1),
            said.opinion_logits.softmax(-1),
            said.overall_logits.sigmoid(),
            said.heading_logits.softmax(-1),
            said.topics,
            (said.topics @ names.T).float(),
            (said.terms @ names.T).float(),
        )
