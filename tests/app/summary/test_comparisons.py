import random
from datetime import date, timedelta

import pytest
from scipy import stats

from zero_shot_absa import InputError
from zero_shot_absa.core.records import make_finding
from zero_shot_absa.frames import summarize


def figures_of(rows, **options):
    """Each row is its columns, and the categories that it complains about."""
    findings = [
        [make_finding("x", sentiment="negative", category=name) for name in complaints]
        for _, complaints in rows
    ]
    return summarize(findings, [{"text": "x", **row} for row, _ in rows], **options).figures


def trend_of(dates, **options):
    return figures_of([({"date": day}, []) for day in dates], date_column="date", **options)[
        "trend"
    ]


def days(first, count, step=1):
    return [date.fromisoformat(first) + timedelta(step * n) for n in range(count)]


@pytest.mark.parametrize("low", [1, "1.0", "1,0", "1/5", "1.0 out of 5 stars", "★☆☆☆☆"])
def test_complaints_with_the_lowest_ratings_come_first(low):
    rows = [({"stars": 4}, ["price"])] * 20 + [({"stars": low}, ["refunds", "overall"])] * 10
    rows += [({"stars": "n/a"}, ["refunds"]), ({"stars": 1}, ["rare"])]
    ratings = figures_of(rows, rating_column="stars")["ratings"]
    listed = [(each["category"], each["mean"], each["reviews"]) for each in ratings["complaints"]]
    assert listed == [("refunds", 1, 10), ("price", 4, 20)]
    assert (ratings["reviews"], ratings["mean"]) == (31, pytest.approx(91 / 31))


def test_a_small_group_that_stands_out_is_shown_among_many():
    rows = [({"sku": 1000000 + n % 40}, ["lid"] * (n % 41 == 0)) for n in range(1200)]
    rows += [({"sku": "kettle"}, ["lid"] * (n < 9)) for n in range(12)]
    groups = figures_of(rows, group_by="sku")["groups"]
    [standout] = groups["differences"]
    assert (standout["segment"], standout["category"]) == ("kettle", "lid")
    wilson = stats.binomtest(9, 12).proportion_ci(method="wilson")
    assert (standout["share"]["low"], standout["share"]["high"]) == pytest.approx(wilson, abs=1e-4)
    names = [each["name"] for each in groups["segments"]]
    assert (names[0], names[-2:]) == ("1000000", ["kettle", "(all others)"])
    assert sum(each["reviews"] for each in groups["segments"]) == len(rows)


def test_groups_that_look_alike_once_masked_stay_apart():
    rows = [({"who": who}, []) for who in ("a@example.com", "b@example.com", None, " ")]
    segments = figures_of(rows, group_by="who")["groups"]["segments"]
    assert [(each["name"], each["reviews"]) for each in segments] == [
        ("(blank)", 2),
        ("[e-mail]", 1),
        ("[e-mail] (2)", 1),
    ]


def test_an_old_change_and_a_new_one_are_both_found():
    rows = [
        ({"date": day}, ["app"] * (4 <= day.month <= 10 and n == 0) + ["price"] * (n == 1))
        for day in days("2025-01-01", 365)
        for n in range(2)
    ]
    changes = figures_of(rows, date_column="date")["trend"]["differences"]
    assert [(each["segment"], each["category"]) for each in changes] == [
        ("Nov 2025", "app"),
        ("Apr 2025", "app"),
    ]
    assert (changes[0]["baseline"]["count"], changes[0]["baseline"]["of"]) == (214, 428)
    assert (changes[0]["share"]["count"], changes[0]["share"]["of"]) == (0, 122)


def test_chance_is_seldom_called_a_difference():
    rng, alarms = random.Random(0), 0
    for _ in range(10):
        rows = [
            ({"date": day, "shop": rng.choice("abcdef")}, rng.sample("ABCDEFGHIJKLMNOPQRST", 2))
            for day in days("2025-01-01", 365)
        ]
        figures = figures_of(rows, group_by="shop", date_column="date")
        alarms += bool(figures["groups"]["differences"]) + bool(figures["trend"]["differences"])
    assert alarms <= 1


@pytest.mark.parametrize(
    ("dates", "unit", "partial"),
    [
        (days("2025-01-20", 330), "month", ["Jan 2025", "Dec 2025"]),
        (days("2025-01-01", 365), "month", []),
        (days("2025-01-06", 60) * 4, "week", ["week of 3 Mar 2025"]),
        (days("2025-01-06", 10) * 20, "day", []),
        (days("2025-01-03", 91, 4), "quarter", []),
        ([f"2025-{month:02}" for month in range(1, 13)] * 20, "month", []),
        (["2025-01-06"], "day", []),
    ],
)
def test_periods_suit_the_dates_and_partial_ones_are_marked(dates, unit, partial):
    trend = trend_of(dates)
    assert trend["unit"] == unit
    assert [each["name"] for each in trend["segments"] if each["partial"]] == partial
    assert sum(each["reviews"] for each in trend["segments"]) == len(dates)


def test_a_stray_date_does_not_flatten_the_trend():
    trend = trend_of(["1970-01-01", "soon", None, *days("2025-01-01", 365)])
    assert (trend["unit"], trend["undated"]) == ("month", 2)
    assert [each["name"] for each in trend["segments"] if each["after_gap"]] == ["Jan 2025"]


@pytest.mark.parametrize(
    "spelling",
    ["2025-03-04T23:59:59.123-08:00", "3/4/2025 11:05 PM", "Tue Mar 4 00:10:00 2025", 1741046400],
)
def test_the_time_of_day_does_not_move_a_date(spelling):
    assert trend_of([spelling], date_order="mdy")["first"] == "4 Mar 2025"


def test_day_and_month_are_not_guessed():
    with pytest.raises(InputError, match="date-order"):
        trend_of(["03/04/2025"])
