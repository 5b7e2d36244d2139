"""The detector's teacher: it sorts a segment by rebuilding it from aspect vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from zero_shot_absa.modeling.detector.configuration import DetectorTeacherConfig
from zero_shot_absa.modeling.publishing import PublishableModel


@dataclass
class TeacherOutput(ModelOutput):
    """What the teacher makes of a batch of segments.

    Attributes:
        logits: `(segments, categories + 1)`. Log chances, with the Misc rows summed in the last.
        segments: `(segments, size)`. The paper's v.
        reconstructions: `(segments, size)`. The paper's r.
    """

    logits: Tensor
    segments: Tensor | None = None
    reconstructions: Tensor | None = None


class DetectorTeacher(PublishableModel):
    """Equations 3 and 4. Word and graph vectors are frozen; aspects and the classifier learn."""

    config_class = DetectorTeacherConfig
    config: DetectorTeacherConfig
    reads_tokens = False

    def __init__(self, config: DetectorTeacherConfig) -> None:
        super().__init__(config)
        words, size = len(config.words) + 1, config.word_size + config.knowledge_size
        rows = len(config.categories) + config.misc_vectors
        self.word_vectors = nn.Buffer(torch.zeros(words, config.word_size))
        self.knowledge = nn.Buffer(torch.zeros(words, config.knowledge_size))
        self.aspects = nn.Parameter(torch.zeros(rows, size))
        self.classifier = nn.Linear(size, rows)
        self.post_init()

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.config.words, 1)}

    def encode(self, segments: Sequence[Sequence[str]]) -> Tensor:
        """Segments' lemmas as `input_ids`. Unknown words are left out, and 0 pads."""
        rows = [[self._ids[word] for word in words if word in self._ids] for words in segments]
        width = max([1, *map(len, rows)])
        return torch.tensor([row + [0] * (width - len(row)) for row in rows], device=self.device)

    @torch.no_grad()
    def start_from(self, aspects: Tensor) -> None:
        """Set the matrix A, and a classifier that begins by choosing its nearest row."""
        self.aspects.copy_(F.normalize(aspects, dim=-1))
        self.classifier.weight.copy_(self.aspects)
        self.classifier.bias.zero_()

    def join(self, vectors: Tensor, knowledge: Tensor) -> Tensor:
        """The paper's ⊕, for `(..., words, word_size)` vectors and their graph vectors.

        All the words get the mean over the part of the graph that they touch.
        """
        in_graph = knowledge.any(-1, keepdim=True).sum(-2, keepdim=True).clamp(min=1)
        mean = knowledge.sum(-2, keepdim=True) / in_graph
        return torch.cat([vectors, mean.expand(*vectors.shape[:-1], -1)], -1)

    def forward(self, input_ids: Tensor, **_: Any) -> Any:
        """Returns a `TeacherOutput`."""
        named, sharpness = len(self.config.categories), self.config.sharpness
        words = self.join(self.word_vectors[input_ids], self.knowledge[input_ids])
        aspects = F.normalize(self.aspects, dim=-1)
        # A word counts for as much as it resembles some category.
        fit = (F.normalize(words, dim=-1) @ aspects[:named].T).amax(-1)
        attention = (sharpness * fit).masked_fill(input_ids == 0, -1e4).softmax(-1)
        segments = F.normalize((attention.unsqueeze(1) @ words).squeeze(1), dim=-1)
        rows = (sharpness * self.classifier(segments)).log_softmax(-1)  # equation 3
        logits = torch.cat([rows[:, :named], rows[:, named:].logsumexp(-1, keepdim=True)], -1)
        wordless = (input_ids == 0).all(-1, keepdim=True)
        only_misc = F.pad(logits.new_full((named,), -1e4), (0, 1))
        reconstructions = rows.exp() @ aspects  # equation 4
        return TeacherOutput(torch.where(wordless, only_misc, logits), segments, reconstructions)

    @torch.no_grad()
    def classify(self, segments: Sequence[Sequence[str]]) -> Tensor:
        """`(segments, categories + 1)` chances, for segments given as lower-case lemmas."""
        batches = (segments[start : start + 512] for start in range(0, len(segments), 512))
        return torch.cat([self(self.encode(batch)).logits.exp() for batch in batches])


def contrastive_loss(reconstructions: Tensor, segments: Tensor, temperature: float) -> Tensor:
    """Equation 5, whose sum leaves out the segment itself. `sim` is a cosine over a temperature."""
    similar = F.normalize(reconstructions, dim=-1) @ F.normalize(segments, dim=-1).T / temperature
    if len(similar) == 1:
        return -similar.sum()
    own = torch.eye(len(similar), dtype=torch.bool, device=similar.device)
    return (similar.masked_fill(own, -torch.inf).logsumexp(-1) - similar.diagonal()).mean()


class TeacherLoss(nn.Module):
    """Equation 5, and a pull of each category's rows in A and W back to its seeds."""

    def __init__(self, model: DetectorTeacher, temperature: float, anchor: float) -> None:
        super().__init__()
        self.model, self.temperature, self.anchor = model, temperature, anchor
        self.seeds = nn.Buffer(model.aspects.detach()[: len(model.config.categories)].clone())

    def forward(self, input_ids: Tensor) -> Tensor:
        with torch.autocast(input_ids.device.type, enabled=False):
            output = self.model(input_ids)
            learned = torch.stack([self.model.aspects, self.model.classifier.weight])
            drift = (learned[:, : len(self.seeds)] - self.seeds).square().sum(-1).mean()
            loss = contrastive_loss(output.reconstructions, output.segments, self.temperature)
            return loss + self.anchor * drift
