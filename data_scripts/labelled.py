"""Reads texts with their findings, the format that the tagger trains on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS, Finding, LabelledText, Span, make_finding
from zero_shot_absa.data_scripts.columns import list_names
from zero_shot_absa.data_scripts.reviews import SAMPLE_ROWS
from zero_shot_absa.data_scripts.saved import Saved, read_about_beside, text_columns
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


def _checked(label: Any) -> Mapping[str, Any]:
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
    return {**label, "opinions": opinions}


def _finding(text: str, label: Mapping[str, Any]) -> Finding:
    return make_finding(
        text,
        None if label.get("aspect") is None else _locate(text, label["aspect"], label),
        sentiment=label["sentiment"],
        opinions=sorted(_locate(text, each.get("text"), each) for each in label["opinions"]),
        category=label.get("category"),
    )


@contextmanager
def _at(path: str | Path, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {line}: {str(error).rstrip('.')}.") from None


def _saved_rows(path: str | Path) -> dict[int, Saved]:
    """By line, the rows other than those that `absa analyze` marked as not analysed."""
    saved: dict[int, Saved] = {}
    for row in read_rows(path):
        columns = {name: value for name, value in row.values.items() if name.lower() != "findings"}
        labels = next((row.values[name] for name in row.values.keys() - columns.keys()), None)
        with _at(path, row.line):
            if row.error:
                raise InputError(row.error)
            if not columns or not isinstance(labels, list):
                raise InputError("a row needs a `text` and a list of `findings`")
            if labels or not (columns.get("error") or columns.get("skipped")):
                saved[row.line] = columns, list(map(_checked, labels))
    if not saved:
        raise InputError(f"{path} holds no labelled rows.")
    return saved


def read_labelled(path: str | Path) -> list[LabelledText]:
    """Read rows of a text, its `findings` and, optionally, a `domain`. A bad label names its line.

    The text is under `text` or, in the JSON Lines of `absa analyze`, in the columns analysed.
    """
    saved = _saved_rows(path)
    names = text_columns(list(saved.values())[:SAMPLE_ROWS], read_about_beside(Path(path)))
    rows: list[LabelledText] = []
    for line, (columns, labels) in saved.items():
        with _at(path, line):
            own: dict[str, list[Mapping[str, Any]]] = {name: [] for name in names}
            for label in labels:
                if len(names) > 1 and label.get("column") not in names:
                    raise InputError(f"a finding needs a `column`, one of {list_names(names)}")
                own[label.get("column", names[0])].append(label)
            for name, its_labels in own.items():
                if isinstance(text := columns.get(name), str):
                    findings = [_finding(text, label) for label in its_labels]
                    domain = str(columns.get("domain", ""))
                    rows.append({"text": text, "findings": findings, "domain": domain})
                elif its_labels or len(names) == 1:
                    raise InputError(f"a row needs a text under {name!r}")
    return rows
