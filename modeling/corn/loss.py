"""CORN's training losses."""

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional as F

from zero_shot_absa.modeling.corn.modeling import CornModel


def supervised_contrastive_loss(embeddings: Tensor, labels: Tensor, temperature: float) -> Tensor:
    """Equations 2 and 3, with the minus sign that the printed form lacks (Khosla et al. 2020).

    Takes `(batch, size)` unit vectors. An example whose label occurs once has no positive and
    adds nothing, though it still serves as a negative.
    """
    with torch.autocast(embeddings.device.type, enabled=False):
        similarity = embeddings @ embeddings.T / temperature
    itself = torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    log_chances = similarity.masked_fill(itself, torch.finfo(similarity.dtype).min).log_softmax(1)
    positives = (labels[:, None] == labels) & ~itself
    return -(log_chances.where(positives, 0).sum(1) / positives.sum(1).clamp(min=1)).mean()


def across_processes(tensor: Tensor) -> Tensor:
    """Every process's rows. After DDP's averaging, gradients are those of one large batch."""
    if not (distributed.is_available() and distributed.is_initialized()):
        return tensor
    parts = [torch.empty_like(tensor) for _ in range(distributed.get_world_size())]
    distributed.all_gather(parts, tensor.detach().contiguous())
    # The same values, with the gradient multiplied by the number that DDP will divide it by.
    parts[distributed.get_rank()] = tensor.detach() + len(parts) * (tensor - tensor.detach())
    return torch.cat(parts)


class CornLoss(nn.Module):
    """The contrastive loss, cross-entropy where the model has an output layer, or their sum."""

    def __init__(self, model: CornModel, contrastive: bool) -> None:
        super().__init__()
        self.model, self.contrastive = model, contrastive

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        labels, config = batch["labels"], self.model.config
        output = self.model(**batch)
        loss = F.cross_entropy(output.logits, labels) if config.output_layer else 0
        if self.contrastive:
            loss = loss + supervised_contrastive_loss(
                across_processes(output.embeddings),
                across_processes(labels),
                config.contrastive_temperature,
            )
        return torch.as_tensor(loss)
