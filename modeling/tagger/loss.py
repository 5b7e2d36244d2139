"""The tagger's training loss."""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional as F

from zero_shot_absa.modeling.tagger.modeling import AbsaTagger


class TaggerBatch(NamedTuple):
    """Sentences with their labels, and a few names. Labels are chances; zeros mark no label.

    Attributes:
        input_ids: `(batch, tokens)`, with its `attention_mask`.
        tags: `(batch, tokens, 2, 3)`. O, B and I in the aspect layer and the implied layer.
        spans: `(spans, 4)`, as for `AbsaTagger.describe`.
        opinions: `(spans, tokens, 3)`. O, B and I.
        sentiments: `(spans, 3)`.
        overall: `(spans,)`.
        headings: `(spans, headings + 1)`. The config's headings, then none of them.
        topics: `(spans, name_size)`. The vector of the labelled category's name.
        terms: `(spans, name_size)`. The vector of the span's words.
        name_ids: `(names, tokens)`, with its `name_mask`.
        names: `(names, name_size)`. The vectors that those names should get.
    """

    input_ids: Tensor
    attention_mask: Tensor
    tags: Tensor
    spans: Tensor
    opinions: Tensor
    sentiments: Tensor
    overall: Tensor
    headings: Tensor
    topics: Tensor
    terms: Tensor
    name_ids: Tensor
    name_mask: Tensor
    names: Tensor


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over the labelled places; zero, not NaN, where there are none."""
    return -(labels * logits.log_softmax(-1)).sum() / labels.sum().clamp(min=1)


def _cosine_distance(vectors: Tensor, targets: Tensor) -> Tensor:
    known = targets.any(-1).sum()
    return (known - (vectors * targets).sum()) / known.clamp(min=1)


class TaggerLoss(nn.Module):
    """The weighted sum of a loss for each head.

    Topics, terms and names are all drawn to a frozen sentence encoder's vectors. That keeps them
    in one space, in which a category name that training never saw still means something.
    """

    def __init__(self, model: AbsaTagger) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: TaggerBatch) -> Tensor:
        output = self.model(batch.input_ids, batch.attention_mask)
        said = self.model.describe(output.last_hidden_state, batch.attention_mask, batch.spans)
        aspects, implied = output.logits.chunk(2, -1)
        names = self.model.embed_names(batch.name_ids, batch.name_mask)
        overall = F.binary_cross_entropy_with_logits(
            said.overall_logits, batch.overall, reduction="sum"
        )
        return (
            3.0 * _cross_entropy(aspects, batch.tags[:, :, 0])
            + 1.0 * _cross_entropy(implied, batch.tags[:, :, 1])
            + 1.5 * _cross_entropy(said.opinion_logits, batch.opinions)
            + 1.0 * _cross_entropy(said.sentiment_logits, batch.sentiments)
            + 0.5 * overall / max(len(batch.spans), 1)
            + 0.15 * _cross_entropy(said.heading_logits, batch.headings)
            + 0.6 * _cosine_distance(said.topics, batch.topics)
            + 0.6 * _cosine_distance(said.terms, batch.terms)
            + 1.0 * _cosine_distance(names, batch.names)
        )
