"""Keeps a tagger's ONNX export in the user's cache, under a name that its weights decide."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
import xxhash
from filelock import FileLock

from zero_shot_absa.core.sources import cache_folder
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.backends.interface import ONNX_FILES

EXPORT_VERSION = 2  # raise it with any change to what is exported
REPAYS_EXPORT = 4000  # sentences


class ExportCache:
    """One model's place in the cache. An export that is cut short or damaged counts as none."""

    def __init__(self, model: AbsaTagger) -> None:
        config = model.config.to_dict()
        for settings in (config, config["encoder_config"]):
            for key in ("_name_or_path", "transformers_version", "calibration", "aspect_cut"):
                settings.pop(key, None)
        digest = xxhash.xxh3_128(json.dumps([EXPORT_VERSION, config], sort_keys=True).encode())
        for tensor in model.state_dict().values():
            digest.update(tensor.flatten().view(torch.uint8).numpy(force=True).data)
        self.folder = cache_folder() / "onnx" / digest.hexdigest()
        self._seal = self.folder / "checksum"

    def _checksum(self) -> str:
        return " ".join(
            xxhash.xxh3_128_hexdigest((self.folder / n).read_bytes()) for n in ONNX_FILES
        )

    def is_whole(self) -> bool:
        try:
            return self._seal.read_bytes() == self._checksum().encode()
        except OSError:
            return False

    def is_writable(self) -> bool:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError:
            return False
        return True

    def fill(self, export: Callable[[Path], None]) -> None:
        """Of several processes, one exports while the others wait for it."""
        with FileLock(self.folder / "lock"):
            if not self.is_whole():
                export(self.folder)
                self._seal.write_text(self._checksum())


def fastest_backend(model: AbsaTagger, sentences: int) -> str:
    """onnx on a CPU, if the export is there or so many sentences repay making it; else torch."""
    if model.device.type != "cpu":
        return "torch"
    cache = ExportCache(model)
    repays = sentences >= REPAYS_EXPORT and cache.is_writable()
    return "onnx" if repays or cache.is_whole() else "torch"
