"""Saves datasets as Parquet files and a card, for `datasets.load_dataset(folder, name)`."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from datasets import Dataset, Features
from huggingface_hub import metadata_load

from zero_shot_absa.core.cards import CARD, PLACE, write_card
from zero_shot_absa.core.errors import InputError

# The card's key that marks a folder as written here. Its value is the version of the layout.
_LAYOUT = "zero_shot_absa_layout"
_GROUP_ROWS = 20_000

type Split = Dataset | Iterable[pa.Table]
"""A split's rows: whole, or as a stream from `as_tables`."""
Sizes = dict[str, dict[str, int]]
"""The number of rows in each split of each config."""


def as_tables(rows: Iterable[Mapping[str, Any]], features: Features) -> Iterator[pa.Table]:
    """Rows as a split that is written a part at a time, so that memory stays flat."""
    rest = iter(rows)
    while group := list(islice(rest, _GROUP_ROWS)):
        yield pa.Table.from_pylist(group, features.arrow_schema)


def split_file(config: str, split: str) -> str:
    """Where a split lies within its folder."""
    return f"{config}/{split}.parquet"


def check_destination(folder: Path, title: str) -> None:
    """Raise `InputError` unless `folder` is new, empty or an earlier build of this dataset."""
    if not folder.exists() or _earlier_files(folder, title):
        return
    if not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} holds something else than {title}. Name a new or empty folder.")


def write_dataset(
    folder: Path,
    configs: Mapping[str, Mapping[Any, Split]],
    *,
    title: str,
    summary: str,
    sections: dict[str, str],
    metadata: dict[str, Any] | None = None,
) -> Sizes:
    """Write each config's splits and the card. The first config is the default.

    A rebuild replaces the earlier build's files once the new ones are whole, and no others.
    """
    check_destination(folder, title)
    earlier = _earlier_files(folder, title)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".building-") as scratch:
        stage = Path(scratch)
        sizes = {name: _write_config(stage, name, splits) for name, splits in configs.items()}
        entries = [_card_entry(stage, name, splits) for name, splits in sizes.items()]
        entries[0]["default"] = True
        front_matter = {**(metadata or {}), "pretty_name": title, _LAYOUT: 1, "configs": entries}
        use = f'from datasets import load_dataset\n\nload_dataset("{PLACE}", "{next(iter(sizes))}")'
        sections = {"Use": f"```python\n{use}\n```", **sections}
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
    return sizes


def _write_config(folder: Path, name: str, splits: Mapping[Any, Split]) -> dict[str, int]:
    """Write one config's Parquet files, and return their sizes."""
    (folder / name).mkdir()
    # datasets refuses to load a config that has a split without rows.
    sizes = {
        str(split): size
        for split, rows in splits.items()
        if (size := _write_split(folder / split_file(name, split), rows))
    }
    if not sizes:
        raise InputError(f"There are no rows to write for {name}.")
    return sizes


def _write_split(path: Path, rows: Split) -> int:
    """Unlike `Dataset.to_parquet`, this takes a stream and draws no progress bar."""
    if isinstance(rows, Dataset):
        rows = rows.with_format("arrow").iter(_GROUP_ROWS)
    tables = iter(rows)
    if (first := next(tables, None)) is None:
        return 0
    with pq.ParquetWriter(path, first.schema, write_page_index=True) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
    return pq.read_metadata(path).num_rows


def _card_entry(folder: Path, name: str, splits: Iterable[str]) -> dict[str, Any]:
    paths = {split: split_file(name, split) for split in splits}
    digest = hashlib.sha256()
    for path in paths.values():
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


def built_dataset(folder: Path) -> tuple[str | None, set[str]]:
    """The title and the data files of what `write_dataset` left in `folder`, if anything."""
    try:
        front_matter = metadata_load(folder / CARD) or {}
    except OSError, ValueError, yaml.YAMLError:
        return None, set()
    if _LAYOUT not in front_matter:
        return None, set()
    return front_matter.get("pretty_name"), _data_files(front_matter.get("configs", []))


def _earlier_files(folder: Path, title: str) -> set[str]:
    found, files = built_dataset(folder)
    return files if found == title else set()
