"""The one reader: any supported file, as rows of named values."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.columns import column_key, list_names
from zero_shot_absa.data_scripts.delimited import Line, find_dialect, split_lines
from zero_shot_absa.data_scripts.files import format_suffix, open_bytes, open_text, regular_file
from zero_shot_absa.data_scripts.headers import (
    count_filled,
    find_header,
    is_blank,
    names_text,
    read_header,
    unique_names,
)

UNREAD = "unread"  # the column that keeps what a broken row holds beyond its named cells

_HEAD_ROWS = 60
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*["{\]])')
_BINARY = re.compile("[\0-\x08\ud800-\udfff]")
_DAMAGE = (EOFError, UnicodeError, zlib.error, gzip.BadGzipFile, CalamineError, pa.ArrowException)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Row:
    """A file's row. `line` is where it starts; in a JSON array or Parquet, its number."""

    values: dict[str, Any]
    line: int
    error: str | None = None


def read_rows(
    path: str | Path, sheet: str | None = None, expected: Collection[str] = ()
) -> Iterator[Row]:
    """The rows of a CSV, TSV, Excel, JSON, JSON Lines, Parquet or text file, gzipped or not.

    "-" is standard input. Blank rows are left out, and a broken one carries an `error`.
    `expected` names columns that the caller will ask for, which helps to find the header.
    """
    with regular_file(path) as file:
        try:
            yield from _read_file(file, sheet, expected)
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
        except _DAMAGE as error:
            raise InputError(f"{file.name} is damaged, or of an unknown kind: {error}") from None


def open_workbook(path: Path) -> CalamineWorkbook | None:
    """The workbook at `path`, or None if the file is of another kind."""
    with open_bytes(path) as file:
        if not file.read(4).startswith(_WORKBOOK):
            return None
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)


def _read_file(path: Path, sheet: str | None, expected: Collection[str]) -> Iterator[Row]:
    if workbook := open_workbook(path):
        yield from _name_cells(_sheet_lines(workbook, sheet, expected), expected)
        return
    with open_bytes(path) as file:
        if file.read(4) == b"PAR1":
            batches = pq.ParquetFile(file).iter_batches(batch_size=1024)
            records = chain.from_iterable(batch.to_pylist() for batch in batches)
            yield from (Row(record, number) for number, record in enumerate(records, 1))
            return
    with open_text(path) as text:
        head = text.read(1 << 16) + text.readline()
        lines = chain(io.StringIO(head, newline=""), text)
        yield from map(_mark_bad_bytes, _read_text(head, lines, format_suffix(path), expected))


def _mark_bad_bytes(row: Row) -> Row:
    dumped = json.dumps(row.values, ensure_ascii=False)
    if dumped.isascii() or not _SURROGATE.search(dumped):
        return row
    values = json.loads(_SURROGATE.sub("\ufffd", dumped))
    return Row(values, row.line, row.error or "some bytes are not in the file's encoding")


def _read_text(
    head: str, lines: Iterator[str], suffix: str, expected: Collection[str]
) -> Iterator[Row]:
    if len(_BINARY.findall(head)) > max(4, len(head) / 50) or head.startswith("%PDF"):
        raise InputError("This is not CSV, TSV, Excel, JSON, JSON Lines, Parquet or text.")
    if suffix in (".json", ".jsonl", ".ndjson") or (suffix != ".csv" and _JSON_START.match(head)):
        return _read_json(lines, by_line=suffix in (".jsonl", ".ndjson"))
    dialect = find_dialect(head, expected, tabs=suffix == ".tsv")
    if suffix in (".csv", ".tsv") or dialect.is_table:
        width = len(dialect.header)
        return _name_cells(split_lines(lines, dialect.delimiter, width, dialect.spaced), expected)
    numbered = enumerate(lines, 1)
    return (Row({"text": line.rstrip("\r\n")}, n) for n, line in numbered if line.strip())


def _name_cells(lines: Iterable[Line], expected: Collection[str]) -> Iterator[Row]:
    """Rows under the table's header, whose repeats, as in joined exports, are left out."""
    lines = iter(lines)
    head = list(islice(lines, _HEAD_ROWS))
    if not any(count_filled(line.cells) for line in head):
        return
    head = head[find_header([line.cells for line in head], expected) :]
    head = [line for line in head if count_filled(line.cells)]
    given, height = read_header([line.cells for line in head], expected)
    names, header = unique_names(given), head[0].cells
    unnamed = [index for index, name in enumerate(given) if not name]
    needed = max(index for index, name in enumerate(given) if name) + 1
    for line in chain(head[height:], lines):
        cells, error = line.cells, line.error
        if not count_filled(cells) or (len(header) > 1 and cells == header):
            continue
        values = dict(zip(names, cells, strict=False))
        for index in unnamed:
            if is_blank(values.get(names[index], "-")):
                del values[names[index]]
        if beyond := count_filled(cells[len(names) :]):
            values[unique_names([*names, UNREAD])[-1]] = ",".join(map(str, cells[len(names) :]))
        if beyond or len(cells) < needed:
            error = error or f"the header has {needed} cells and this row has {len(cells)}"
        yield Row(values, line.number, error)


def _sheet_lines(
    workbook: CalamineWorkbook, sheet: str | None, expected: Collection[str]
) -> Iterator[Line]:
    name = _choose_sheet(workbook, sheet, expected)
    for number, cells in enumerate(sheet_cells(workbook, name), 1):
        yield Line(number, cells)


def sheet_cells(workbook: CalamineWorkbook, name: str) -> Iterator[list[object]]:
    """A sheet's rows. Excel stores 5 as 5.0."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    for cells in sheet.iter_rows() if sheet.start else ():
        yield [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]


def _choose_sheet(workbook: CalamineWorkbook, sheet: str | None, expected: Collection[str]) -> str:
    if sheet is not None:
        matches = [name for name in workbook.sheet_names if column_key(name) == column_key(sheet)]
        if not matches:
            names = list_names(workbook.sheet_names)
            raise InputError(f"There is no sheet {sheet!r}. The sheets are {names}.")
        return sheet if sheet in matches else matches[0]
    heads = {
        each.name: list(islice(sheet_cells(workbook, each.name), _HEAD_ROWS))
        for each in workbook.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    }
    filled = {name: rows for name, rows in heads.items() if sum(map(any, rows)) > 1}
    named = [
        n for n, rows in filled.items() if names_text(rows[find_header(rows, expected)], expected)
    ]
    choices = named or list(filled) or workbook.sheet_names[:1]
    if len(choices) > 1:
        raise InputError(f"The reviews could be on {list_names(choices)}. Choose with --sheet.")
    return choices[0]


def _read_json(lines: Iterator[str], by_line: bool) -> Iterator[Row]:
    """JSON Lines or one JSON document: either goes by both names."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    head = list(islice(numbered, 2))
    if not head:
        return
    first = head[0][1].strip()
    whole_lines = len(head) == 2 and first.startswith("{") and first.endswith("}")
    if whole_lines or (by_line and first != "{" and not first.startswith("[")):
        for number, line in chain(head, numbered):
            try:
                yield _json_row(_parse_json(line), number)
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", "too large a value")
                yield Row({UNREAD: line.rstrip("\r\n")}, number, f"not valid JSON ({reason})")
        return
    try:
        document = _parse_json("".join(chain((line for _, line in head), lines)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}.") from None
    yield from (_json_row(item, number) for number, item in enumerate(_json_items(document), 1))


def _parse_json(source: str) -> Any:
    """NaN is no value, and half an emoji, as a length limit leaves it, no character."""
    value = json.loads(source, parse_constant=lambda _: None, strict=False)
    if _SURROGATE_ESCAPE.search(source):
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    return value


def _json_items(document: Any) -> list[Any]:
    """The records of an array, of an object around one, or of an object of columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if any(isinstance(value, str) and names_text([key], ()) for key, value in document.items()):
        return [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    tables = [key for key, value in lists.items() if isinstance(value[0], dict)]
    if len(tables) > 1:
        raise InputError(f"The reviews could be under {list_names(tables)}. Save one list alone.")
    if tables:
        return lists[tables[0]]
    if len(lists) == len(document) and len({len(value) for value in lists.values()}) == 1:
        return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    if document and all(isinstance(value, dict) for value in document.values()):
        index = next(iter(document.values()))  # as pandas writes a table by default
        return [{name: column.get(key) for name, column in document.items()} for key in index]
    return [document]


def _json_row(item: Any, number: int) -> Row:
    if isinstance(item, dict):
        return Row(item, number)
    if item is None or isinstance(item, str):
        return Row({"text": item}, number)
    return Row({UNREAD: json.dumps(item)}, number, "neither a JSON object nor a text")
