"""Puts a model on the Hub: its own files only, and a shim by which it loads without the import."""

import json
import tempfile
from pathlib import Path
from typing import Any, ClassVar

from huggingface_hub.utils import filter_repo_objects
from transformers import PreTrainedModel

from zero_shot_absa.core.cards import CARD
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.hub import upload
from zero_shot_absa.core.model_cards import KINDS, write_model_card
from zero_shot_absa.modeling.checkpoint import load_tokenizer

SHIM = "modeling_zero_shot_absa"
OWN_FILES = [
    "config.json",
    "model.safetensors",
    "model-?????-of-?????.safetensors",
    "model.safetensors.index.json",
    "adapter/adapter_config.json",
    "adapter/adapter_model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "spm.model",
]


def _plain_card(model_type: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        unknown = "Its maker has not said."
        write_model_card(Path(scratch), model_type, training=unknown, results=unknown)
        return Path(scratch, CARD).read_bytes()


def push_model(folder: Path, repo_id: str, **options: Any) -> str:
    """Upload a saved model of this package. The options are those of `core.hub.upload`."""
    config = json.loads((folder / "config.json").read_bytes())
    if (kind := KINDS.get(config.get("model_type"))) is None:
        raise InputError(f"{folder} holds a model that this package did not make.")
    if (backbone := config.get("backbone")) and Path(backbone).exists():
        raise InputError(
            f"{folder} is an adapter for {backbone}, which only this machine has. Load it and "
            "call its `push_to_hub`, which uploads the merged weights."
        )
    found = (*folder.glob("*"), *folder.glob("adapter/*"))
    names = (path.relative_to(folder).as_posix() for path in found if path.is_file())
    own = sorted(filter_repo_objects(names, allow_patterns=OWN_FILES))
    if not any(name.endswith(".safetensors") for name in own):
        raise InputError(f"{folder} holds no weights. Let its training finish first.")
    model, auto = kind.model_class, kind.auto_class
    settings = f"{model.removesuffix('Model')}Config"
    config["auto_map"] = {"AutoConfig": f"{SHIM}.{settings}", auto: f"{SHIM}.{model}"}
    card = folder / CARD
    files: dict[str, Path | bytes] = {
        **{name: folder / name for name in own},
        "config.json": json.dumps(config, indent=2).encode(),
        f"{SHIM}.py": f"from zero_shot_absa import {model}, {settings}\n".encode(),
    }
    written = card.read_bytes() if card.is_file() else _plain_card(config["model_type"])
    return upload(files, written, repo_id, "model", OWN_FILES, **options)


class PublishableModel(PreTrainedModel):
    """The base of this package's models."""

    reads_tokens: ClassVar[bool] = True

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Loading by the shim calls this, and would make every later save copy the source."""

    def push_to_hub(self, repo_id: str, *, tokenizer: Any = None, **options: Any) -> str:
        """Upload the weights as they are now, with the tokenizer and the card they came with.

        The repository is private unless `private=False`. `token`, `commit_message`,
        `commit_description`, `revision` and `create_pr` are as in transformers.
        """
        with tempfile.TemporaryDirectory() as scratch:
            self.save_pretrained(scratch)
            if self.reads_tokens:
                (tokenizer or load_tokenizer(self)).save_pretrained(scratch)
            if self.name_or_path and (card := Path(self.name_or_path, CARD)).is_file():
                Path(scratch, CARD).write_bytes(card.read_bytes())
            return push_model(Path(scratch), repo_id, **options)
