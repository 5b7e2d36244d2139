import pytest
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa.masking import blank_out, mask


@pytest.mark.parametrize(
    "address",
    [
        "jo.smith+shop@example.co.uk",
        "o'brien@example.com",
        "jürgen@bücher.example",
        "jo @ example . com",
        "jo[at]example[dot]com",
        "jo dot smith at example dot com",
        "jo.smith@example",
    ],
)
def test_addresses_are_masked(address):
    assert mask(f"Write to {address}, please") == "Write to [e-mail], please"


@pytest.mark.parametrize(
    "number",
    [
        "(202) 555-0143",
        "202.555.0143",
        "555-0143",
        "2025550143",
        "+44 (0)20 7946 0958",
        "07700\u00a0900123",
        "06.12.34.56.78",
        "030/1234567",
        "202–555–0143",
    ],
)
def test_phone_numbers_are_masked(number):
    assert mask(f"Call {number}. Thanks") == "Call [number]. Thanks"


@pytest.mark.parametrize(
    "text",
    [
        "Bought 2025-03-14, broke 21/04/2025 10:30",
        "Owned 2019-2024 for $1299.99 - 1499.99",
        "1,000,000 times better at 1920x1080, 10/10",
        "Got it at amazon.com @ $20 from @shop",
    ],
)
def test_dates_prices_and_sites_stay(text):
    assert mask(text) == text


@given(st.text("ab 0123456789@.-+()é😀\n"))
def test_blanking_moves_nothing(text):
    blanked = blank_out(text)
    assert all(new in (old, "\ue000", "\ue001") for old, new in zip(text, blanked, strict=True))
