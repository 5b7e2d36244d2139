"""The tagger's heads: everything that is not the encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zero_shot_absa.core.records import SENTIMENTS
from zero_shot_absa.modeling.tagger.configuration import TAGS, AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.outputs import Description

HEADING_SCALE = 25.0


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """The mean of `(rows, tokens, hidden)` states over the tokens in a `(rows, tokens)` mask."""
    weights = mask.to(states.dtype)
    return (weights.unsqueeze(1) @ states).squeeze(1) / weights.sum(1, keepdim=True)


class TaggerHeads(nn.Module):
    """Tags tokens, then describes spans. Only the tags and link keys cost something per token."""

    def __init__(self, config: AbsaTaggerConfig) -> None:
        super().__init__()
        hidden, link = config.encoder_config.hidden_size, config.link_size
        self.max_distance = config.max_distance
        self.tags = nn.Linear(hidden, len(TAGS))
        self.kind = nn.Embedding(2, hidden)
        self.link_key = nn.Linear(hidden, link)
        self.link_query = nn.Linear(hidden, link)
        self.distance = nn.Embedding(2 * config.max_distance + 1, link)
        self.link = nn.Linear(link, 4)  # O, B, I, and how much the token says about the span
        self.mix = nn.Linear(2 * hidden, hidden)
        self.sentiment = nn.Linear(2 * hidden, len(SENTIMENTS))
        self.overall = nn.Linear(2 * hidden, 1)
        self.no_heading = nn.Linear(2 * hidden, 1)
        self.topic = nn.Linear(2 * hidden, config.name_size)
        self.term = nn.Linear(hidden, config.name_size)
        self.name = nn.Linear(hidden, config.name_size)
        self.heading_vectors: Tensor
        self.register_buffer("heading_vectors", torch.zeros(len(config.headings), config.name_size))

    def as_names(self, hidden: Tensor, attention_mask: Tensor) -> Tensor:
        """See `AbsaTagger.embed_names`."""
        return F.normalize(self.name(masked_mean(hidden, attention_mask)).float(), dim=-1)

    def describe(self, hidden: Tensor, attention_mask: Tensor, spans: Tensor) -> Description:
        """See `AbsaTagger.describe`."""
        rows, starts, ends, implied = spans.unbind(1)
        positions = torch.arange(hidden.shape[1], device=hidden.device)
        before = (positions - starts[:, None]).clamp(-self.max_distance, 0)
        after = (positions - ends[:, None] + 1).clamp(0, self.max_distance)
        distance = before + after

        states = hidden[rows]
        words = masked_mean(states, distance == 0)
        span = words + self.kind(implied)
        pairs = self.link_key(hidden)[rows] + self.link_query(span).unsqueeze(1)
        links = self.link(F.gelu(pairs + self.distance(distance + self.max_distance)))
        attention = links[..., 3].masked_fill(attention_mask[rows] == 0, -torch.inf).softmax(-1)
        context = masked_mean(states, attention)

        mixed = F.gelu(self.mix(torch.cat([span, context], -1)))
        finding = torch.cat([span, mixed], -1)
        topics = F.normalize(self.topic(finding).float(), dim=-1)
        with torch.autocast(hidden.device.type, enabled=False):
            headings = HEADING_SCALE * (topics @ self.heading_vectors.float().T - 0.5)
        return Description(
            sentiment_logits=self.sentiment(finding).float(),
            opinion_logits=links[..., :3].float(),
            overall_logits=self.overall(finding).squeeze(-1).float(),
            heading_logits=torch.cat([headings, self.no_heading(finding).float()], -1),
            topics=topics,
            terms=F.normalize(self.term(words).float(), dim=-1),
        )
