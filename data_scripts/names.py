"""Reads the user's file of categories or seed words."""

import json
from collections.abc import Callable
from pathlib import Path

import yaml

from zero_shot_absa.core.categories import Categories, as_categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.files import format_suffix, read_lines


def read_names[T](path: str | Path, check: Callable[[object], T]) -> T:
    """Read and `check` a YAML or JSON file. Every value is text: "no" and "4K" stay as typed."""
    text = "".join(read_lines(Path(path)))
    try:
        if format_suffix(Path(path)) == ".json":  # YAML refuses JSON that is indented with tabs
            return check(json.loads(text, parse_int=str, parse_float=str))
        return check(yaml.load(text, Loader=yaml.BaseLoader))
    except (yaml.YAMLError, json.JSONDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def read_categories(path: str | Path) -> Categories:
    return read_names(path, as_categories)
