"""Writes a table of findings to a workbook. What passes Excel's limits goes on elsewhere."""

import json
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from zero_shot_absa.batch.values import as_text
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.data_scripts.saved import ABOUT
from zero_shot_absa.results import CONTINUED, SHEET

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL = 32_767  # in UTF-16 units, of which an emoji takes two
_MAX_EXACT = 10**15


def write_excel(
    path: Path,
    records: Callable[[], Iterator[dict[str, Any]]],
    names: Sequence[str],
    about: Mapping[str, object],
) -> None:
    """Further rows go on further sheets, and the rest of a long text in columns beside it."""
    widths = _columns_needed(records(), names)
    header = [f"{n} ({CONTINUED} {i})" if i else n for n in names for i in range(widths[n])]
    if len(header) > MAX_COLUMNS:
        raise InputError(f"Excel holds {MAX_COLUMNS:,} columns. Save to .csv or .parquet instead.")
    with tempfile.TemporaryDirectory() as scratch:
        book = _Book(path, scratch)
        for index, record in enumerate(records()):
            page, line = divmod(index, MAX_ROWS - 1)
            if not line:
                sheet = book.add_table(f"{SHEET} {page + 1}" if page else SHEET, header)
            cells = (cell for name in names for cell in _spread(record.get(name), widths[name]))
            book.write_line(sheet, line + 1, cells)
        sheet = book.add_worksheet(ABOUT)
        for line, (key, value) in enumerate(about.items()):
            book.write_line(sheet, line, [key, *_pieces(json.dumps(value, ensure_ascii=False))])
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


class _Book(Workbook):
    """A workbook that is written a line at a time, and in which text is never a formula."""

    def __init__(self, path: Path, scratch: str) -> None:
        super().__init__(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self.plain_style = self.add_format()
        self.day_style = self.add_format({"num_format": "yyyy-mm-dd"})
        self.moment_style = self.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def add_table(self, name: str, header: Sequence[str]) -> Worksheet:
        sheet = self.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 18)
        self.write_line(sheet, 0, header)
        return sheet

    def write_line(self, sheet: Worksheet, line: int, cells: Iterable[object]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(line, column, cell)
            elif isinstance(cell, int | float):
                sheet.write_number(line, column, cell)
            elif isinstance(cell, date):
                style = self.moment_style if isinstance(cell, datetime) else self.day_style
                sheet.write_datetime(line, column, cell, style)
            elif isinstance(cell, str) and cell.startswith("<r>"):
                # `write_string` would copy this into the file as XML.
                sheet.write_rich_string(line, column, cell[:1], self.plain_style, cell[1:])
            elif cell:
                sheet.write_string(line, column, cell)


def _is_native(value: object) -> bool:
    """Whether Excel has a type that holds the value exactly."""
    if isinstance(value, date):
        return value.year > 1900 and getattr(value, "tzinfo", None) is None
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _MAX_EXACT


def _pieces(text: str) -> list[str]:
    if 2 * len(text) <= MAX_CELL or len(text.encode("utf-16-le")) <= 2 * MAX_CELL:
        return [text]
    step = MAX_CELL // 2
    return [text[start : start + step] for start in range(0, len(text), step)]


def _spread(value: object, width: int = 1) -> list[object]:
    """The value as `width` cells, or as many as it needs."""
    cells: list[object] = [value] if _is_native(value) else [*_pieces(as_text(value))]
    return cells + [None] * (width - len(cells))


def _columns_needed(records: Iterable[Mapping[str, Any]], names: Sequence[str]) -> dict[str, int]:
    widths = dict.fromkeys(names, 1)
    for record in records:
        for name, value in record.items():
            widths[name] = max(widths[name], len(_spread(value)))
    return widths
