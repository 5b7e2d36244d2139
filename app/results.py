"""Saved findings: the analysed row, its shape in JSON Lines and in tables, and reading it back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS
from zero_shot_absa.data_scripts.files import format_suffix
from zero_shot_absa.data_scripts.headers import is_blank
from zero_shot_absa.data_scripts.reviews import SAMPLE_ROWS, read_records
from zero_shot_absa.data_scripts.saved import ABOUT, read_about_beside, text_columns
from zero_shot_absa.data_scripts.tables import open_workbook, sheet_cells

FORMAT_VERSION = 1
SHEET = "findings"
CONTINUED = "continued"  # "text (continued 1)" holds what a spreadsheet's cell cannot

LINE_KEYS = ("findings", "error", "skipped")
TABLE_COLUMNS: dict[str, type] = {
    "row": int,
    "column": str,
    "aspect": str,
    "sentiment": str,
    "category": str,
    "opinions": str,
    "score": float,
    **{f"score_{sentiment}": float for sentiment in SENTIMENTS},
    "start": int,
    "end": int,
    "opinion_offsets": str,
    "error": str,
    "skipped": str,
}

_KEPT = "input_"
# A spreadsheet would run these. A number is harmless, and stays as it is.
_FORMULA = re.compile(r"'*(?![-+]?[\d.,]*$)\s*[=+\-@]")
_CONTINUATION = re.compile(rf"(.*) \({CONTINUED} \d+\)", re.DOTALL)


@dataclass
class AnalysedRow:
    """An input row under its own column names, and what the model found in it.

    `texts` maps each text column to its text. With several, a finding's `column` says which it
    is from. A row that was not analysed has an `error`, or is `skipped` as "blank", "no answer"
    or "not English".
    """

    columns: dict[str, object]
    texts: dict[str, str]
    findings: list[dict[str, Any]]
    error: str | None = None
    skipped: str | None = None


def cell_text(value: object) -> str:
    """A cell as the text that the model reads."""
    return "" if value is None else str(value)


def saved_name(name: str, ours: Iterable[str]) -> str:
    """A user's column, renamed if an output uses its name: "score" becomes "input_score"."""
    return _KEPT + name if re.sub(f"^({_KEPT})+", "", name).lower() in ours else name


def guard_formula(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def findings_line(row: AnalysedRow) -> dict[str, Any]:
    """A row as JSON Lines holds it: its own columns plus `findings`."""
    own = {saved_name(name, LINE_KEYS): value for name, value in row.columns.items()}
    notes = {"error": row.error, "skipped": row.skipped}
    return {**own, "findings": row.findings, **{key: note for key, note in notes.items() if note}}


def findings_rows(rows: Iterable[AnalysedRow]) -> Iterator[dict[str, Any]]:
    """One flat record a finding, with its row's number (from 1) and columns.

    A row with no finding keeps one record.
    """
    for number, row in enumerate(rows, 1):
        own = {saved_name(name, TABLE_COLUMNS): value for name, value in row.columns.items()}
        for finding in row.findings or [{}]:
            opinions, scores = finding.get("opinions", ()), finding.get("scores") or {}
            offsets = [[opinion["start"], opinion["end"]] for opinion in opinions]
            yield {
                "row": number,
                **own,
                **{name: finding.get(name) for name in TABLE_COLUMNS if name != "row"},
                **{f"score_{sentiment}": score for sentiment, score in scores.items()},
                "opinions": "; ".join(opinion["text"] for opinion in opinions) or None,
                "opinion_offsets": json.dumps(offsets) if offsets else None,
                "error": row.error,
                "skipped": row.skipped,
            }


def read_results(paths: Iterable[str | Path]) -> Iterator[AnalysedRow]:
    """The rows that `absa analyze --output` saved, in any of its formats."""
    for path in map(Path, paths):
        try:
            yield from _read_saved(path)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"{path} does not hold findings as `absa analyze --output` saves them ({error!r})."
            ) from None


def _read_saved(path: Path) -> Iterator[AnalysedRow]:
    records = _saved_records(path)
    first = list(islice(records, 1))
    if not first:
        return
    about = _read_about(path)
    if about.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} is from a later release of zero-shot-absa. Upgrade to open it.")
    records = chain(first, records)
    if isinstance(first[0].get("findings"), list):
        rows: Iterator[AnalysedRow] = map(_from_line, records)
    elif first[0].keys() >= TABLE_COLUMNS.keys():
        rows = _from_table(records, path)
    else:
        raise InputError(f"{path} holds no findings. Make them with `absa analyze --output`.")
    sample = list(islice(rows, SAMPLE_ROWS))
    names = text_columns([(row.columns, row.findings) for row in sample], about)
    for row in chain(sample, rows):
        cited = (finding["column"] for finding in row.findings if "column" in finding)
        row.texts = {name: cell_text(row.columns.get(name)) for name in (*names, *cited)}
        for finding in row.findings:
            text = row.texts[finding.get("column", names[0])]
            for opinion in finding["opinions"]:
                opinion.setdefault("text", text[opinion["start"] : opinion["end"]])
        yield row


def _saved_records(path: Path) -> Iterator[dict[str, Any]]:
    if path.is_file() and (workbook := open_workbook(path)):
        sheets = [name for name in workbook.sheet_names if re.fullmatch(rf"{SHEET}( \d+)?", name)]
        for sheet in sheets or workbook.sheet_names[:1]:
            yield from map(_join_continued, read_records(path, TABLE_COLUMNS, sheet))
    elif format_suffix(path) == ".csv":
        for record in read_records(path, TABLE_COLUMNS):
            yield {_unguard(name): _unguard(cell) for name, cell in record.items()}
    else:
        yield from read_records(path, TABLE_COLUMNS)


def _read_about(path: Path) -> dict[str, Any]:
    """The record of model and options, or {} for a file that was parted from it."""
    if path.suffix.lower() == ".parquet":
        return json.loads((pq.read_schema(path).metadata or {}).get(ABOUT.encode(), "{}"))
    if path.is_file() and (workbook := open_workbook(path)) and ABOUT in workbook.sheet_names:
        lines = sheet_cells(workbook, ABOUT)
        return {str(key): json.loads("".join(map(str, parts))) for key, *parts in lines}
    return read_about_beside(path)


def _own_columns(record: Mapping[str, Any], ours: Iterable[str]) -> dict[str, object]:
    return {
        name.removeprefix(_KEPT) if saved_name(name, ours) != name else name: value
        for name, value in record.items()
        if name not in ours
    }


def _from_line(record: Mapping[str, Any]) -> AnalysedRow:
    columns = _own_columns(record, LINE_KEYS)
    return AnalysedRow(columns, {}, record["findings"], record.get("error"), record.get("skipped"))


def _from_table(records: Iterable[Mapping[str, Any]], path: Path) -> Iterator[AnalysedRow]:
    last = 0
    for number, group in groupby(records, key=lambda record: int(record["row"])):
        if number < last:
            raise InputError(f"{path} has been reordered. Sort it by its column 'row' again.")
        last, lines = number, list(group)
        findings = [finding for line in lines if (finding := _table_finding(line))]
        error, skipped = lines[0]["error"] or None, lines[0]["skipped"] or None
        yield AnalysedRow(_own_columns(lines[0], TABLE_COLUMNS), {}, findings, error, skipped)


def _table_finding(line: Mapping[str, Any]) -> dict[str, Any] | None:
    cells = {
        name: None if is_blank(line[name]) else kind(line[name])
        for name, kind in TABLE_COLUMNS.items()
    }
    if cells["sentiment"] is None and cells["category"] is None:
        return None
    scores = {sentiment: cells[f"score_{sentiment}"] for sentiment in SENTIMENTS}
    offsets = json.loads(cells["opinion_offsets"] or "[]")
    return {
        **{name: cells[name] for name in ("aspect", "start", "end", "sentiment", "score")},
        "scores": None if None in scores.values() else scores,
        "opinions": [{"start": start, "end": end} for start, end in offsets],
        "category": cells["category"],
        **({"column": cells["column"]} if cells["column"] else {}),
    }


def _unguard(cell: Any) -> Any:
    guarded = isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell)
    return cell[1:] if guarded else cell


def _join_continued(record: Mapping[str, Any]) -> dict[str, Any]:
    joined: dict[str, Any] = {}
    for name, cell in record.items():
        if not ((found := _CONTINUATION.fullmatch(name)) and found[1] in joined):
            joined[name] = cell
        elif cell:
            joined[found[1]] += cell
    return joined
