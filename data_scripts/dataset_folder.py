"""Saves datasets as Parquet files and a card, for `datasets.load_dataset(folder, name)`."""

import hashlib
import tempfile
from pathlib import Path
from typing import Any

import yaml
from datasets import DatasetDict
from huggingface_hub import metadata_load

from zero_shot_absa.core.cards import CARD, write_card
from zero_shot_absa.core.errors import InputError

# The card's key that marks a folder as written here. Its value is the version of the layout.
_LAYOUT = "zero_shot_absa_layout"


def check_destination(folder: Path, title: str) -> None:
    """Raise `InputError` unless `folder` is new, empty or an earlier build of this dataset."""
    if not folder.exists() or _earlier_files(folder, title):
        return
    if not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} holds something else than {title}. Name a new or empty folder.")


def write_dataset(
    folder: Path,
    configs: dict[str, DatasetDict],
    *,
    title: str,
    summary: str,
    sections: dict[str, str],
    metadata: dict[str, Any] | None = None,
) -> None:
    """Write each config's splits and the card. The first config is the default.

    A rebuild replaces the earlier build's files once the new ones are whole, and no others.
    """
    check_destination(folder, title)
    earlier = _earlier_files(folder, title)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".building-") as scratch:
        stage = Path(scratch)
        entries = [_write_config(stage, name, splits) for name, splits in configs.items()]
        entries[0]["default"] = True
        front_matter = {**(metadata or {}), "pretty_name": title, _LAYOUT: 1, "configs": entries}
        write_card(stage, title=title, summary=summary, metadata=front_matter, sections=sections)
        files = _data_files(entries)
        for name in [*files, CARD]:
            (folder / name).parent.mkdir(exist_ok=True)
            (stage / name).replace(folder / name)
    for path in list(folder.glob("*/*.parquet")):
        if path.relative_to(folder).as_posix() in earlier - files:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()


def _write_config(folder: Path, name: str, splits: DatasetDict) -> dict[str, Any]:
    """Write one config's Parquet files, and return its entry for the card."""
    # datasets refuses to load a config that has a split without rows.
    paths = {str(split): f"{name}/{split}.parquet" for split, rows in splits.items() if len(rows)}
    if not paths:
        raise InputError(f"There are no rows to write for {name}.")
    (folder / name).mkdir()
    digest = hashlib.sha256()
    for split, path in paths.items():
        splits[split].to_parquet(folder / path)
        with (folder / path).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return {
        "config_name": name,
        # The datasets cache looks at the card alone: without this, a rebuild loads the old rows.
        "description": f"content {digest.hexdigest()}",
        "data_files": [{"split": split, "path": path} for split, path in paths.items()],
    }


def _data_files(entries: list[dict[str, Any]]) -> set[str]:
    return {file["path"] for entry in entries for file in entry["data_files"]}


def _earlier_files(folder: Path, title: str) -> set[str]:
    """The data files of an earlier build of `title` in `folder`; none if it holds no such build."""
    try:
        front_matter = metadata_load(folder / CARD) or {}
    except (OSError, ValueError, yaml.YAMLError):
        return set()
    if _LAYOUT not in front_matter or front_matter.get("pretty_name") != title:
        return set()
    return _data_files(front_matter.get("configs", []))
