"""Reads texts with their findings, the format that the tagger trains on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS, Finding, LabelledText, Span, make_finding
from zero_shot_absa.data_scripts.tables import read_rows

MIXED = "mixed"


def _locate(text: str, words: Any, label: Mapping[str, Any]) -> Span:
    """The offsets of `words`, which a label may leave out where they occur once."""
    if not isinstance(words, str) or not words.strip():
        raise InputError(f"an aspect or opinion must be words of the text; got {words!r}")
    start, end = label.get("start"), label.get("end")
    if start is None and end is None:
        if (count := text.count(words)) != 1:
            raise InputError(f"{words!r} occurs {count} times in the text; give its start and end")
        return text.index(words), text.index(words) + len(words)
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
        raise InputError(f"{start!r} to {end!r}, given for {words!r}, is not a span of the text")
    if text[start:end] != words:
        raise InputError(f"the text has {text[start:end]!r} at {start} to {end}, not {words!r}")
    return start, end


def _finding(text: str, label: Any) -> Finding:
    if not isinstance(label, Mapping):
        raise InputError(f"a finding must be an object; got {label!r}")
    if label.get("sentiment") not in (*SENTIMENTS, MIXED):
        raise InputError(
            f"sentiment must be {', '.join(SENTIMENTS)} or {MIXED}; got {label.get('sentiment')!r}"
        )
    opinions, category = label.get("opinions") or [], label.get("category")
    if not isinstance(opinions, list) or not all(isinstance(o, Mapping) for o in opinions):
        raise InputError(f"opinions must be a list of objects with a text; got {opinions!r}")
    if not isinstance(category, str | None):
        raise InputError(f"a category must be text or null; got {category!r}")
    return make_finding(
        text,
        None if label.get("aspect") is None else _locate(text, label["aspect"], label),
        sentiment=label["sentiment"],
        opinions=sorted(_locate(text, opinion.get("text"), opinion) for opinion in opinions),
        category=category,
    )


def read_labelled(path: str | Path) -> list[LabelledText]:
    """Read rows of `text`, `findings` and, optionally, `domain`. A bad label names its line."""
    rows: list[LabelledText] = []
    for row in read_rows(path):
        record = {name.lower(): value for name, value in row.values.items()}
        text, labels = record.get("text"), record.get("findings")
        try:
            if row.error:
                raise InputError(row.error)
            if not isinstance(text, str) or not isinstance(labels, list):
                raise InputError("a row needs a `text` and a list of `findings`")
            findings = [_finding(text, label) for label in labels]
        except InputError as error:
            raise InputError(f"{path}, line {row.line}: {error}.") from None
        rows.append({"text": text, "findings": findings, "domain": str(record.get("domain", ""))})
    return rows
