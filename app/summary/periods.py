"""Calendar periods, and the length of period that suits a set of reviews."""

from calendar import monthrange
from collections import Counter
from datetime import date, timedelta
from itertools import pairwise
from statistics import median
from typing import NamedTuple

MAX_PERIODS = 36
MIN_PERIODS = 4
REVIEWS_A_PERIOD = 20

_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class CalendarPeriod(NamedTuple):
    """A day, a week from Monday, a month, a quarter or a year."""

    start: date
    days: int
    name: str


def day_name(day: date) -> str:
    """A date that reads the same on both sides of the Atlantic."""
    return f"{day.day} {_MONTH_NAMES[day.month - 1]} {day.year}"


def period_of(day: date, unit: str) -> CalendarPeriod:
    """The period of that unit in which `day` lies."""
    if unit == "day":
        return CalendarPeriod(day, 1, day_name(day))
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return CalendarPeriod(monday, 7, f"week of {day_name(monday)}")
    length = _MONTHS[unit]
    month = (day.month - 1) // length * length + 1
    days = sum(monthrange(day.year, each)[1] for each in range(month, month + length))
    prefix = {"month": f"{_MONTH_NAMES[month - 1]} ", "quarter": f"Q{month // 3 + 1} ", "year": ""}
    return CalendarPeriod(date(day.year, month, 1), days, f"{prefix[unit]}{day.year}")


def choose_unit(reviews_by_day: Counter[date]) -> str:
    """The shortest unit whose periods fit on a chart and hold enough reviews to mean something."""
    units = ["day", "week", *_MONTHS]
    periods = {unit: len({period_of(day, unit) for day in reviews_by_day}) for unit in units}
    for unit, longer in pairwise(units):
        too_many = periods[unit] > MAX_PERIODS
        too_thin = reviews_by_day.total() < REVIEWS_A_PERIOD * periods[unit]
        # Where dates name only a month, there are as many days and weeks as months.
        nothing_lost = periods[longer] == periods[unit] > 1
        if not (too_many or nothing_lost or (too_thin and periods[longer] >= MIN_PERIODS)):
            return unit
    return "year"


def is_partial(period: CalendarPeriod, days: list[date]) -> bool:
    """Whether the sorted `days` begin or end inside `period`, by more than their usual spacing."""
    first, last = ((day - period.start).days for day in (days[0], days[-1]))
    spacing = median((b - a).days for a, b in pairwise(days)) if len(days) > 1 else 1
    return max(first, period.days - 1 - last) > 3 * (spacing - 1)
