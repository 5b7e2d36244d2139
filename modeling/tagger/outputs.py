"""What the tagger returns."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor
from transformers.utils import ModelOutput


@dataclass
class TaggerOutput(ModelOutput):
    """The result of one encoder pass.

    Attributes:
        logits: `(batch, tokens, 6)`. O, B and I for aspects, then O, B and I for the opinions of
            findings that name no aspect. The two layers may overlap, so each has its own softmax.
        last_hidden_state: `(batch, tokens, hidden)`, for `AbsaTagger.describe`.
    """

    logits: Tensor
    last_hidden_state: Tensor | None = None


class Description(NamedTuple):
    """What the tagger says about each of a number of spans.

    Attributes:
        sentiment_logits: `(spans, 3)`, in the order of `SENTIMENTS`.
        opinion_logits: `(spans, tokens, 3)`. O, B and I for the span's own opinion words.
        overall_logits: `(spans,)`. Whether it is about the reviewed thing as a whole.
        heading_logits: `(spans, headings + 1)`. The built-in categories, then "none of them".
        topics: `(spans, name_size)`. What it is about, as a unit vector among category names.
        terms: `(spans, name_size)`. What its own words mean, in the same space.
    """

    sentiment_logits: Tensor
    opinion_logits: Tensor
    overall_logits: Tensor
    heading_logits: Tensor
    topics: Tensor
    terms: Tensor
