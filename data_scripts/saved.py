"""Tells which columns of saved findings hold the text that was analysed."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.columns import choose_text_column, column_names, is_text_name

ABOUT = "about"  # the sheet, or the Parquet key, that records how the findings were made

Saved = tuple[Mapping[str, Any], Sequence[Mapping[str, Any]]]
"""A row's own columns, and its findings."""


def about_path(path: Path) -> Path:
    """Where the record of model and options goes, for formats that cannot hold it."""
    return path.with_name(f"{path.name}.{ABOUT}.json")


def read_about_beside(path: Path) -> dict[str, Any]:
    """The record at `about_path`, or {} for a file that was parted from it."""
    beside = about_path(path)
    return json.loads(beside.read_text(encoding="utf-8")) if beside.is_file() else {}


def text_columns(sample: Sequence[Saved], about: Mapping[str, Any]) -> list[str]:
    """Those on record, or that the findings cite, or else the one in which their words stand."""
    names = column_names(columns for columns, _ in sample)
    if any(name in names for name in about.get("text_columns", ())):
        return about["text_columns"]
    if cited := [f["column"] for _, findings in sample for f in findings if "column" in f]:
        return list(dict.fromkeys(cited))
    fits = dict.fromkeys(names, 0)
    for columns, findings in sample:
        for finding in findings:
            for span in ({**finding, "text": finding.get("aspect")}, *finding["opinions"]):
                ends = span.get("start"), span.get("end")
                where = slice(*ends) if all(isinstance(e, int) for e in ends) else slice(None)
                for name in names if isinstance(span.get("text"), str) else ():
                    fits[name] += span["text"] in str(columns.get(name))[where]
    best = max(names, key=lambda name: (fits[name], is_text_name(name)))
    if fits[best]:
        return [best]
    try:
        return [choose_text_column([columns for columns, _ in sample])]
    except InputError:  # nothing in it is quoted, so no figure depends on the choice
        return [max(names, key=lambda n: sum(len(str(columns.get(n))) for columns, _ in sample))]
