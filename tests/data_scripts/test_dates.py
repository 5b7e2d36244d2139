from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa import InputError
from zero_shot_absa.data_scripts.dates import parse_dates


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-04",
        "2024/3/4 23:30",
        "2024-03-04T23:30:00-05:00",
        "4 Mar 2024",
        "04-Mar-24",
        "Monday, March 4th, 2024",
        "04.03.2024",
        20240304,
        45355,
        1709553600,
        1709553600000,
        datetime(2024, 3, 4, 12),
    ],
)
def test_spellings_of_one_day(value):
    assert parse_dates([value], None) == {str(value): date(2024, 3, 4)}


@pytest.mark.parametrize("value", [None, "", "N/A", "5", "March", "2 weeks ago", "31/02/2024"])
def test_no_date_is_made_up(value):
    assert parse_dates([value], None) == {str(value): None}


def test_an_ambiguous_column_names_the_value_and_the_option():
    with pytest.raises(InputError, match=r"'03/04/2024'.*--date-order dmy\|mdy"):
        parse_dates(["01/01/2024", "03/04/2024"], None)
    assert list(parse_dates(["03/04/2024", "2024-03-04"], "dmy").values()) == [
        date(2024, 4, 3),
        date(2024, 3, 4),
    ]


@pytest.mark.parametrize(
    ("values", "order"), [(["25/03/2024", "03/25/2024"], None), (["25/03/2024"], "mdy")]
)
def test_a_contradiction_is_refused(values, order):
    with pytest.raises(InputError, match="25/03/2024"):
        parse_dates(values, order)


@given(
    st.dates(date(1990, 1, 1), date(2040, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%y %H:%M", "%m %d, %Y"]),
)
def test_one_clear_date_settles_the_column(day, spelling):
    days = [day, date(2024, 3, 25)]
    expected = {each.strftime(spelling): each for each in days}
    assert parse_dates(expected, None) == expected
