"""The `onnx` back end: int8 on ONNX Runtime, one stream a core."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from zero_shot_absa.core.cores import usable_cores
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.modeling.tagger.inference import Said, Tagged
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.backends.cache import ExportCache
from zero_shot_absa.pipelines.backends.interface import ONNX_FILES
from zero_shot_absa.pipelines.batching import unpadded_batches
from zero_shot_absa.pipelines.pieces import WordTokenizer

BATCH_TOKENS = 384  # a batch's activations then stay in the core's cache


def _session(path: Path) -> Any:
    # ONNX Runtime reports its use to its maker unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # the switch on Windows
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it plans anew for every shape
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class OnnxBackend:
    """See `Backend`. No row is padded, so each goes through the same sums in any batch."""

    def __init__(self, folder: Path) -> None:
        self.streams = usable_cores()
        self._tagging, self._describing = (_session(folder / name) for name in ONNX_FILES)

    def batches[T](
        self, items: Iterable[T], size: int, length: Callable[[T], int]
    ) -> list[list[T]]:
        return unpadded_batches(items, size, BATCH_TOKENS, length)

    def tag(self, ids: np.ndarray, mask: np.ndarray) -> Tagged[np.ndarray]:
        return Tagged(*self._tagging.run(None, {"input_ids": ids}))

    def describe(
        self, states: np.ndarray, mask: np.ndarray, spans: np.ndarray, names: np.ndarray
    ) -> Said[np.ndarray]:
        return Said(*self._describing.run(None, {"states": states, "spans": spans, "names": names}))


@contextmanager
def _exported(model: AbsaTagger, words: WordTokenizer) -> Iterator[Path]:
    """The folder of the model's export, made now if there is none. Without a cache, not kept."""
    cache = ExportCache(model)
    if cache.is_whole():
        yield cache.folder
        return
    from zero_shot_absa.pipelines.backends.export import export_onnx

    if cache.is_writable():
        cache.fill(partial(export_onnx, model, words))
        yield cache.folder
    else:
        with tempfile.TemporaryDirectory() as scratch:
            export_onnx(model, words, Path(scratch))
            yield Path(scratch)


def open_onnx(model: AbsaTagger, words: WordTokenizer) -> OnnxBackend:
    with _exported(model, words) as folder:
        return OnnxBackend(folder)


def write_export(model: AbsaTagger, words: WordTokenizer, out: Path) -> None:
    """Write the ONNX files, the config and the tokenizer into a new or empty folder."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not empty. Choose another --out.")
    with _exported(model, words) as folder:
        model.config.save_pretrained(out)
        words.tokenizer.save_pretrained(out)
        for name in ONNX_FILES:
            shutil.copyfile(folder / name, out / name)
