"""What a back end does."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import numpy as np

from zero_shot_absa.modeling.tagger.inference import Said, Tagged

BACKENDS = ("torch", "onnx")
ONNX_FILES = ("tag.onnx", "describe.onnx")


class Backend(Protocol):
    """Runs the two steps of `modeling.tagger.inference`.

    Attributes:
        streams: How many batches it is best given at once, each from a thread of its own.
    """

    streams: int

    def batches[T](
        self, items: Iterable[T], size: int, length: Callable[[T], int]
    ) -> list[list[T]]:
        """Group items of `length` tokens into batches that `tag` takes."""

    def tag(self, ids: np.ndarray, mask: np.ndarray) -> Tagged[Any]:
        """Arrays, but for the `states`, which only `describe` reads."""

    def describe(
        self, states: Any, mask: np.ndarray, spans: np.ndarray, names: np.ndarray
    ) -> Said[np.ndarray]:
        """What the heads say about `spans`, which are also compared with the vectors `names`."""
