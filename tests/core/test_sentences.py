import pytest
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa.core.sentences import split_sentences, split_words


@pytest.mark.parametrize(
    "marked",
    [
        "No help.|Overall it was fine.",
        "no help.|overall it was fine",
        "It broke!|I cried?!|Then I left.",
        "Good screen. |bad keys.",
        "I gave it a 5.|Great value.",
        "It is a plan B.|I liked it.",
        "It broke.|2 weeks later it came back.",
        "Pros: light\n|Cons: loud\r\n|That is all",
        "• |fast • |cheap",
        "Nice room<br />|Cold pool",
        'He said "never." |We left.',
        "Dr. Smith and Mrs. Jones were kind.",
        "It weighs 3.5 lbs. and costs $1,299.99 or .5 more.",
        "Extras, e.g. the case, i.e. the sleeve, are cheap.",
        "Made in the U.S.A. by hand.",
        "We came at 9 p.m. |It was shut.",
        "Cables, cases, etc. are extra.",
        "Cables, cases, etc. |They are extra.",
        "Bought on amazon.com as manual.pdf says.",
        "See https://example.org/a.b?c=1 or www.shop.de or first.last@example.de now.",
        "The food was... fine.",
        "Room no. 5 was fine.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("|", "")
    expected = [part.replace("<br />", "").strip(" \r\n•") for part in marked.split("|")]
    assert [text[a:b] for a, b in split_sentences(text)] == [part for part in expected if part]


def test_words_keep_contractions_accents_and_emoji_whole():
    text = "Don't: the cafe\u0301's Wi-Fi 👍🏽👨\u200d👩\u200d👧"
    words = [text[a:b] for a, b in split_words(text)]
    assert words == [
        *["Don't", ":", "the", "cafe\u0301", "'s", "Wi", "-", "Fi"],
        *["👍🏽", "👨\u200d👩\u200d👧"],
    ]


@given(st.text(st.sampled_from("aB1 .!?\n'\")…@/é"), max_size=60))
def test_sentences_hold_every_character_once_and_cut_no_word(text):
    sentences = split_sentences(text)
    assert "".join("".join(text[a:b].split()) for a, b in sentences) == "".join(text.split())
    for _, end in sentences:
        assert not (text[end - 1].isalnum() and text[end : end + 1].isalnum())
