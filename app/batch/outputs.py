"""Saves findings as JSON Lines, CSV, Parquet or Excel."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from zero_shot_absa.batch.excel import write_excel
from zero_shot_absa.batch.parquet import write_parquet
from zero_shot_absa.batch.targets import replacing
from zero_shot_absa.batch.values import as_text, plain
from zero_shot_absa.data_scripts.saved import about_path
from zero_shot_absa.results import (
    LINE_KEYS,
    TABLE_COLUMNS,
    AnalysedRow,
    findings_line,
    findings_rows,
    guard_formula,
    saved_name,
)

# Legal inside JSON, but line ends to many readers of lines.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def files_written(path: Path) -> list[Path]:
    """The output and, if its format has no room for the record of the run, the file beside it."""
    return [path, about_path(path)] if path.suffix.lower() in (".jsonl", ".csv") else [path]


def renamed_columns(path: Path, columns: Iterable[str]) -> dict[str, str]:
    """The user's columns that this output has to give another name."""
    ours = LINE_KEYS if path.suffix.lower() == ".jsonl" else TABLE_COLUMNS
    return {name: saved for name in columns if (saved := saved_name(name, ours)) != name}


def write_results(
    path: Path,
    rows: Callable[[], Iterator[AnalysedRow]],
    columns: Iterable[str],
    about: Mapping[str, object],
) -> None:
    """Write in the format of the path's suffix. Typed formats go through `rows()` twice."""
    first, *last = TABLE_COLUMNS
    names = [first, *(saved_name(name, TABLE_COLUMNS) for name in columns), *last]
    with ExitStack() as drafts:
        for beside in files_written(path)[1:]:
            drafts.enter_context(replacing(beside)).write_text(json.dumps(about, indent=2) + "\n")
        draft = drafts.enter_context(replacing(path))
        match path.suffix.lower():
            case ".jsonl":
                _write_lines(draft, rows())
            case ".csv":
                _write_csv(draft, findings_rows(rows()), names)
            case ".parquet":
                write_parquet(draft, lambda: findings_rows(rows()), names, about)
            case _:
                write_excel(draft, lambda: findings_rows(rows()), names, about)


def _write_lines(path: Path, rows: Iterable[AnalysedRow]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in rows:
            line = json.dumps(plain(findings_line(row)), ensure_ascii=False)
            file.write(line.translate(_LINE_ENDS) + "\n")


def _write_csv(path: Path, records: Iterable[Mapping[str, Any]], names: Sequence[str]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(guard_formula, names))
        for record in records:
            writer.writerow(guard_formula(as_text(record.get(name))) for name in names)
