"""What the checkpoints of all models share: an encoder, a format version and half-size weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedModel
from transformers.utils import logging

from zero_shot_absa.core.errors import InputError

FORMAT_VERSION = 1


class VersionedConfig(PreTrainedConfig):
    """The base of this package's configs.

    Args:
        format_version: The layout of the checkpoint. A later release reads all earlier ones.
    """

    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(
                f"This checkpoint has format {self.format_version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade zero-shot-absa."
            )
        super().__post_init__(**kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """See `PublishableModel.register_for_auto_class`."""


class EncoderConfig(VersionedConfig):
    """The base of the configs of models on an encoder.

    Args:
        encoder_config: The config of any transformers encoder.
    """

    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}

    encoder_config: Any = None

    def __post_init__(self, **kwargs: Any) -> None:
        if not isinstance(self.encoder_config, PreTrainedConfig):
            self.encoder_config = AutoConfig.for_model(
                **(self.encoder_config or {"model_type": "bert"})
            )
        self.encoder_config.name_or_path = ""  # it may be a path on the maker's machine
        super().__post_init__(**kwargs)


def bare_encoder(model: PreTrainedModel) -> PreTrainedModel:
    """The part of a base model that gives token states: no decoder, and no unused pooler."""
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder


def build_encoder(config: EncoderConfig) -> PreTrainedModel:
    """An encoder of the shape that `config` describes, without trained weights."""
    return bare_encoder(AutoModel.from_config(config.encoder_config))


@contextmanager
def without_notices() -> Iterator[None]:
    """Keeps transformers from reporting, for one, the head that an encoder is loaded without."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Silence transformers while `model` loads, and tell a failure in one line."""
    bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        with without_notices():
            yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot load the model {model!r}: {cause}") from error
    finally:
        if bars:
            logging.enable_progress_bar()


def load_tokenizer(model: PreTrainedModel, revision: str | None = None) -> Any:
    """The tokenizer that was saved with a model, or for an adapter its backbone's."""
    source, revision = getattr(model, "tokenizer_source", (model.name_or_path, revision))
    if not source:
        raise InputError("This model was not loaded from a folder, so pass its tokenizer=.")
    return AutoTokenizer.from_pretrained(source, revision=revision)


def save_half(model: PreTrainedModel, folder: Path) -> None:
    """Store fp16 weights that load as fp32, since half precision is slow on most CPUs."""
    halves = {name: tensor.half() for name, tensor in model.state_dict().items()}
    model.to(torch.float32).save_pretrained(folder, state_dict=halves)
