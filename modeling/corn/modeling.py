"""CORN (Shu, Xu, Liu and Chen, "Zero-Shot Aspect-Based Sentiment Analysis"), section 3.3."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from zero_shot_absa.modeling.checkpoint import build_encoder
from zero_shot_absa.modeling.corn.configuration import LABELS, CornConfig
from zero_shot_absa.modeling.publishing import PublishableModel


@dataclass
class CornOutput(ModelOutput):
    """Attributes:
    logits: `(pairs, 3)`. Entailment, neutral and contradiction.
    embeddings: `(pairs, hidden)`. The unit vectors z of equation 1.
    """

    logits: Tensor
    embeddings: Tensor | None = None


class CornModel(PublishableModel):
    """A three-way NLI model on BART's encoder or any other, pooled at the first token."""

    config_class = CornConfig
    config: CornConfig
    base_model_prefix = "encoder"

    def __init__(self, config: CornConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        hidden = config.encoder_config.hidden_size
        self.encoder = encoder or build_encoder(config)
        self.classifier = nn.Linear(hidden, len(LABELS)) if config.output_layer else None
        self.prototypes: Tensor
        self.register_buffer("prototypes", torch.zeros(len(LABELS), hidden))
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        **_: Any,
    ) -> Any:
        """Equation 1, and the labels' logits. Returns a `CornOutput`."""
        types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **types)
        first = states.last_hidden_state[:, 0]
        embeddings = F.normalize(first.float(), dim=-1)
        if self.classifier is not None:
            return CornOutput(self.classifier(first).float(), embeddings)
        similarity = (embeddings.unsqueeze(1) * self.prototypes).sum(-1)  # fp32 under autocast too
        return CornOutput(similarity / self.config.contrastive_temperature, embeddings)

    @torch.no_grad()
    def set_prototypes(self, embeddings: Tensor, labels: Tensor) -> None:
        """Make each label's prototype the direction of the mean of its examples."""
        sums = torch.zeros_like(self.prototypes).index_add_(0, labels, embeddings)
        self.prototypes.copy_(F.normalize(sums, dim=-1))
