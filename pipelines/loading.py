"""Opens the pipeline and its model. For a command: no progress bars, and short errors."""

from typing import Any

import torch
import transformers
from transformers import PreTrainedConfig, pipeline

from zero_shot_absa.checkpoints import DEFAULT, resolve
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.model_cards import KINDS
from zero_shot_absa.modeling.checkpoint import loading
from zero_shot_absa.pipelines.absa import AbsaPipeline
from zero_shot_absa.pipelines.tagging import TaggerReader

TASK = "zero-shot-absa"


class AutoModelForAbsa:
    """Opens a checkpoint with the Auto class for its kind; a stock one as a classifier.

    `pipeline()` could try each Auto class in turn, but a miss imports every config there is.
    """

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> Any:
        config, _ = PreTrainedConfig.get_config_dict(name, **options)
        kind = KINDS.get(config.get("model_type", ""), KINDS["corn"])
        return getattr(transformers, kind.auto_class).from_pretrained(name, **options)


def _check_device(device: str | None) -> None:
    try:
        torch.empty(0, device=device)
    except AssertionError, ImportError, RuntimeError:
        raise InputError(f"There is no device {device!r} here. Try --device cpu.") from None


def load_pipeline(model: str | None = None, **options: Any) -> AbsaPipeline:
    """The pipeline on a folder or Hub id, or a shipped tagger. None leaves an option out."""
    model = resolve(model or DEFAULT)
    options = {name: value for name, value in options.items() if value is not None}
    _check_device(options.get("device"))
    with loading(model):
        return pipeline(TASK, model=model, **options)  # type: ignore[call-overload]


def load_tagger(model: str | None = None, **options: Any) -> TaggerReader:
    """The reader of `load_pipeline`, for a job that only a tagger can do."""
    reader = load_pipeline(model, **options).reader
    if not isinstance(reader, TaggerReader):
        raise InputError(f"This needs a tagger, and {model} is an NLI model.")
    return reader
