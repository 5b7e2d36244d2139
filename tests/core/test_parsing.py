import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zero_shot_absa.core import parsing
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.parsing import load_parser, noun_phrases


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The battery life is superb.", ["battery life"]),
        ("My sister's new laptop has a noisy hard drive.", ["sister", "laptop", "hard drive"]),
        ("I was given a demonstration of Windows 8.", ["demonstration", "Windows 8"]),
        ("We loved the delicious fried rice and the wine list.", ["fried rice", "wine list"]),
        ("The check-in was slow.", ["check-in"]),
        ("Everyone liked it.", []),
        ("", []),
    ],
)
def test_noun_phrases_are_bare(text, expected):
    assert [phrase.text for phrase in noun_phrases(load_parser()(text))] == expected


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.sampled_from(["the ", "wine ", "list", "-", " ", "8 ", "is ", "red ", "😀"])),
    st.integers(0, 5),
)
def test_noun_phrases_stay_inside_a_span_and_apart(words, start):
    span = load_parser()("".join(words))[start:]
    edges = [edge for phrase in noun_phrases(span) for edge in (phrase.start, phrase.end)]
    assert all(a <= b for a, b in pairwise([span.start, *edges, span.end]))


def test_a_missing_model_names_its_install_command(monkeypatch):
    monkeypatch.setattr(parsing, "PARSER", "en_absent")
    with pytest.raises(InputError, match="python -m spacy download en_absent"):
        load_parser.__wrapped__()


def test_missing_spacy_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r"\.\[nli\]"):
        load_parser.__wrapped__()
