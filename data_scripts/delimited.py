"""Cuts CSV and TSV text into cells, so that one broken line costs no other."""

import csv
import io
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from zero_shot_absa.data_scripts.headers import count_filled, find_header, names_text

_DELIMITERS = ",;\t|"
_MAX_CELL = 1 << 26


@dataclass(frozen=True)
class Line:
    """The cells of a table's row, and the line on which it starts."""

    number: int
    cells: Sequence[object]
    error: str | None = None


@dataclass(frozen=True)
class Dialect:
    """How a file parts its cells, and what its header is then."""

    delimiter: str
    header: Sequence[object]
    named: bool
    agreement: float  # the share of rows that are as wide as the header

    @property
    def spaced(self) -> bool:
        """Whether a space follows every delimiter."""
        return len(self.header) > 1 and all(str(c).startswith(" ") for c in self.header[1:])

    @property
    def is_table(self) -> bool:
        """Whether this is a table even if the file's name does not say so."""
        regular = len(self.header) > 1 and self.agreement > 0.9 and not self.spaced
        return self.named or regular


def find_dialect(head: str, expected: Collection[str], tabs: bool = False) -> Dialect:
    """The delimiter that makes the most convincing header out of a file's beginning."""

    def attempt(delimiter: str) -> Dialect:
        lines = split_lines(io.StringIO(head, newline=""), delimiter)
        rows = [line.cells for line in islice(lines, 60)] or [[]]
        header, *body = rows[find_header(rows, expected) :]
        fits = [len(cells) == len(header) for cells in body if count_filled(cells)]
        agreement = sum(fits) / len(fits) if fits else 0
        return Dialect(delimiter, header, names_text(header, expected), agreement)

    def merit(dialect: Dialect) -> tuple[bool, bool, float, int]:
        parts = len(dialect.header) > 1 and (dialect.named or dialect.agreement >= 0.5)
        return parts, dialect.named, dialect.agreement if parts else 0, len(dialect.header)

    return max(map(attempt, "\t" + _DELIMITERS if tabs else _DELIMITERS), key=merit)


def split_lines(
    lines: Iterable[str], delimiter: str, width: int | None = None, spaced: bool = False
) -> Iterator[Line]:
    """Rows of cells. A quote that is never closed spoils its own line, not those after it."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    source, again, used = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            used.append(line)
            yield line

    number = 1
    while True:
        used.clear()
        reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(used[1:]))
            yield _split_stray_quotes(number, used[0], delimiter, width)
            number += 1
            continue
        if width == 1 and count_filled(cells[1:]):
            cells = ["".join(used).rstrip("\r\n")]  # in a single column, commas are just commas
        yield Line(number, cells)
        number += len(used)


def _split_stray_quotes(number: int, line: str, delimiter: str, width: int | None) -> Line:
    """Read a line whose quotes are part of its text, as in `"Best" hotel ever`."""
    line = line.rstrip("\r\n")
    cells = [line] if width == 1 else line.split(delimiter)
    closed = delimiter == "\t" or not any(cell.count('"') % 2 for cell in cells)
    return Line(number, cells, None if closed else "a quote is not closed, or not doubled")
