"""Reads a column of dates, however it was spelled."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from zero_shot_absa.core.errors import InputError

ORDERS = ("dmy", "mdy")

_YEAR_LAST = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)([-/. ]) ?(\d\d?)[-/., ] ?(?:\d{4}|\d\d)(?!\d)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)


def parse_dates(values: Iterable[object], order: str | None = None) -> dict[str, date | None]:
    """Each distinct `str(value)` with its date as written, or None where it is not a date.

    One order of day and month holds for the whole column: `order`, or else the one that its
    values show, as 25/03/2024 does.
    """
    if order not in (None, *ORDERS):
        raise InputError(f"The date order is dmy or mdy, not {order!r}.")
    spellings = dict.fromkeys(map(str, values))
    day_first = settle_order(spellings, order) == "dmy"
    return {spelling: _parse(spelling.strip(), day_first) for spelling in spellings}


def settle_order(spellings: Iterable[str], order: str | None) -> str:
    """The order of day and month in a column, or an `InputError` if it is in doubt."""
    shown: dict[str, str] = {}
    doubtful = None
    for spelling in spellings:
        if not (found := _YEAR_LAST.match(spelling.strip())):
            continue
        smaller, larger = sorted((int(found[1]), int(found[3])))
        if 0 < smaller <= 12 < larger <= 31:
            shown.setdefault("dmy" if int(found[1]) == larger else "mdy", spelling)
        elif 0 < smaller < larger <= 12 and found[2] != ".":  # with dots, the day comes first
            doubtful = doubtful or spelling
    if len(shown) == 2:
        raise InputError(
            f"The dates mix day first ({shown['dmy']!r}) and month first ({shown['mdy']!r}). "
            "Write them all one way."
        )
    for other, spelling in shown.items():
        if order not in (None, other):
            raise InputError(f"The date {spelling!r} does not fit --date-order {order}.")
        return other
    if doubtful and not order:
        raise InputError(
            f"The date {doubtful!r} may have the day or the month first. "
            "Say which with --date-order dmy|mdy."
        )
    return order or "dmy"


def _parse(spelling: str, day_first: bool) -> date | None:
    if _NUMBER.fullmatch(spelling) and (counted := _from_count(float(spelling))):
        return counted
    if not re.search(r"\d{4}|\d\d?\W+\w+\W+\d\d", spelling):
        return None  # no year: the parser would make one up
    day_first = day_first and bool(_YEAR_LAST.match(spelling))
    try:
        parsed = parser.parse(spelling, default=datetime.min, dayfirst=day_first, ignoretz=True)
    except ValueError, OverflowError:
        return None
    return parsed.date() if 1900 <= parsed.year <= 2200 else None


def _from_count(count: float) -> date | None:
    """The date of a spreadsheet's day number, or of Unix time in seconds or milliseconds."""
    if 20_000 <= count < 80_000:
        return _EXCEL_EPOCH + timedelta(days=int(count))
    for seconds in (count, count / 1000):
        if 3e8 <= seconds < 4e9:
            return datetime.fromtimestamp(seconds, UTC).date()
    return None
