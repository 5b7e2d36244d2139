"""The `torch` back end: the model as it is, on any device."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from zero_shot_absa.modeling.tagger.inference import Describing, Said, Tagged, Tagging
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.batching import batches_by_length


class TorchBackend:
    """See `Backend`."""

    streams = 1  # torch spreads each operator over the cores itself

    def __init__(self, model: AbsaTagger) -> None:
        self.model, self._tagging, self._describing = model, Tagging(model), Describing(model)

    def batches[T](
        self, items: Iterable[T], size: int, length: Callable[[T], int]
    ) -> list[list[T]]:
        return batches_by_length(items, size, length)

    @torch.inference_mode()
    def tag(self, ids: np.ndarray, mask: np.ndarray) -> Tagged[Any]:
        tags, names, states = self._tagging(*self._tensors(ids, mask))
        return Tagged(tags.numpy(force=True), names.numpy(force=True), states)

    @torch.inference_mode()
    def describe(
        self, states: Tensor, mask: np.ndarray, spans: np.ndarray, names: np.ndarray
    ) -> Said[np.ndarray]:
        said = self._describing(states, *self._tensors(spans, names, mask))
        return Said(*(tensor.numpy(force=True) for tensor in said))

    def _tensors(self, *arrays: np.ndarray) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.model.device) for array in arrays]
