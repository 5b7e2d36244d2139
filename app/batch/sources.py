"""The job's input: files that were read through once, so that their faults show before any work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.columns import (
    choose_text_column,
    column_key,
    find_column,
    prose_columns,
)
from zero_shot_absa.data_scripts.files import sha256
from zero_shot_absa.data_scripts.reviews import SAMPLE_ROWS
from zero_shot_absa.data_scripts.tables import Row, read_rows
from zero_shot_absa.results import AnalysedRow, cell_text

MAX_CHARACTERS = 100_000
FILE_COLUMN = "source_file"


@dataclass(frozen=True)
class SourceFile:
    """What a first reading showed. `other_prose` might have been meant instead of the text."""

    name: str
    path: Path
    sha256: str
    rows: int
    text_columns: list[str]
    other_prose: list[str]


class Sources:
    """The rows of several files, in order, as often as they are asked for."""

    def __init__(self, paths: Mapping[str, Path], sheet: str | None, wanted: Sequence[str]) -> None:
        self._sheet, self._wanted = sheet, wanted
        self._spellings: dict[str, str] = {}
        self._by_key: dict[str, str] = {}
        self.columns: dict[str, None] = dict.fromkeys([FILE_COLUMN] if len(paths) > 1 else [])
        self.files = [self._survey(name, path) for name, path in paths.items()]
        self.text_columns = list(dict.fromkeys(c for f in self.files for c in f.text_columns))
        if not len(self):
            raise InputError(f"There are no rows in {', '.join(paths)}.")

    def __len__(self) -> int:
        return sum(file.rows for file in self.files)

    def __iter__(self) -> Iterator[AnalysedRow]:
        """The rows with their texts and errors, and as yet no findings."""
        for file in self.files:
            origin = {FILE_COLUMN: file.name} if len(self.files) > 1 else {}
            for row in self._read(file.path):
                cells = {name: row.values.get(name) for name in file.text_columns}
                fault = row.error or _text_fault(cells)
                error = fault and f"{Path(file.name).name}, line {row.line}: {fault}"
                texts = {name: cell_text(cell) for name, cell in cells.items()}
                yield AnalysedRow({**origin, **row.values}, texts, [], error)

    def check_unchanged(self) -> None:
        """Findings are matched to rows by position, which holds only while the files stand."""
        for file in self.files:
            if sha256(file.path) != file.sha256:
                raise InputError(f"{file.name} changed during the run. Run the command again.")

    def _read(self, path: Path) -> Iterator[Row]:
        """Rows in which "Review Text" and "review_text" are one column, spelled as first met."""
        for row in read_rows(path, self._sheet, self._wanted):
            values = {self._spell(name): value for name, value in row.values.items()}
            yield Row(values, row.line, row.error) if len(values) == len(row.values) else row

    def _spell(self, name: str) -> str:
        if name not in self._spellings:
            self._spellings[name] = self._by_key.setdefault(column_key(name), name)
        return self._spellings[name]

    def _survey(self, name: str, path: Path) -> SourceFile:
        digest, count, first_fault = sha256(path), 0, None
        columns: dict[str, None] = {}
        sample: list[dict[str, Any]] = []
        for row in self._read(path):
            count += 1
            columns.update(dict.fromkeys(row.values))
            if row.error:
                first_fault = first_fault or f"line {row.line}: {row.error}"
            elif len(sample) < SAMPLE_ROWS and row.values:
                sample.append(row.values)
        self.columns.update(columns)
        if not sample and first_fault:
            raise InputError(f"{name}: no row can be read; {first_fault}.")
        if not sample:
            return SourceFile(name, path, digest, 0, [], [])
        try:
            chosen = [find_column(columns, wanted) for wanted in self._wanted]
            chosen = list(dict.fromkeys(chosen)) or [choose_text_column(sample)]
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        others = [] if self._wanted else [c for c in prose_columns(sample) if c not in chosen]
        return SourceFile(name, path, digest, count, chosen, others)


def _text_fault(cells: Mapping[str, object]) -> str | None:
    for name, cell in cells.items():
        if isinstance(cell, dict | list | bytes):
            return f"{name!r} holds {type(cell).__name__} data, not text"
        if isinstance(cell, str) and len(cell) > MAX_CHARACTERS:
            return f"{name!r} has {len(cell):,} characters, and the limit is {MAX_CHARACTERS:,}"
    return None
