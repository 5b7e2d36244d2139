"""The detector's student: an encoder with attention pooling and a softmax layer."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

from zero_shot_absa.modeling.checkpoint import build_encoder
from zero_shot_absa.modeling.detector.configuration import DetectorStudentConfig
from zero_shot_absa.modeling.publishing import PublishableModel


class DetectorStudent(PublishableModel):
    """Sorts a segment into its config's categories or Misc. It needs no graph and no parser."""

    config_class = DetectorStudentConfig
    config: DetectorStudentConfig
    base_model_prefix = "encoder"

    def __init__(
        self, config: DetectorStudentConfig, encoder: PreTrainedModel | None = None
    ) -> None:
        super().__init__(config)
        hidden = config.encoder_config.hidden_size
        self.encoder = encoder or build_encoder(config)
        self.pooling = nn.Sequential(nn.Linear(hidden, 128), nn.Tanh(), nn.Linear(128, 1))
        self.classifier = nn.Linear(hidden, len(config.categories) + 1)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        **_: Any,
    ) -> Any:
        """Returns a `SequenceClassifierOutput`. `labels` are ids, or a teacher's chances."""
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        weights = self.pooling(states)
        if attention_mask is not None:
            weights = weights.masked_fill(attention_mask.unsqueeze(-1) == 0, -torch.inf)
        logits = self.classifier((weights.softmax(1) * states).sum(1)).float()
        loss: Any = None if labels is None else F.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)


class DistillationLoss(nn.Module):
    """The cross-entropy of the student against the `labels` of a batch."""

    def __init__(self, model: DetectorStudent) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        return self.model(**batch).loss
