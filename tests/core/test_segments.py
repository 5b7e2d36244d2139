from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa.core.segments import MAX_WORDS, split_segments
from zero_shot_absa.core.sentences import split_words


def test_clauses_part_but_lists_do_not():
    text = "The picture and sound are great, but it cost a lot and I regret it.Red, green and blue."
    assert [text[a:b] for a, b in split_segments(text)] == [
        "The picture and sound are great,",
        "but it cost a lot",
        "and I regret it.",
        "Red, green and blue.",
    ]


@given(st.lists(st.sampled_from(["but", "it", "and", ",", ".", "\n", "\0", "soup " * 30, "👍"])))
def test_every_word_is_in_one_short_segment(words):
    text = " ".join(words)
    segments = [split_words(text, *span) for span in split_segments(text)]
    assert [word for segment in segments for word in segment] == split_words(text)
    assert all(0 < len(segment) <= MAX_WORDS for segment in segments)
