import json

import pytest

from zero_shot_absa import InputError
from zero_shot_absa.data_scripts.reviews import read_texts

REVIEW = "The battery died within a week"
PHRASE = "Thank you for telling us about it"


def saved(folder, *records):
    path = folder / "reviews.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize(
    "record",
    [
        {"reviewerName": "A. N. Other", "reviewText": REVIEW, "summary": PHRASE},
        {"Product Title": PHRASE, "REVIEW BODY": REVIEW},
        {"reviews": 4, "shop": "Leeds", "What went wrong?": REVIEW},
    ],
)
def test_the_column_of_reviews_is_found(tmp_path, record):
    assert list(read_texts(saved(tmp_path, record))) == [REVIEW]


@pytest.mark.parametrize(
    ("record", "choices"),
    [
        ({"title": "Bad", "text": REVIEW, "developerReply": PHRASE}, "'text', 'developerReply'"),
        ({"Liked": PHRASE, "Disliked": REVIEW}, "'Liked', 'Disliked'"),
        ({"shop": "Leeds", "date": "2025-01-31"}, "'shop', 'date'"),
    ],
)
def test_a_doubt_names_the_choices_and_the_option(tmp_path, record, choices):
    with pytest.raises(InputError, match=f"{choices}.*--text-column"):
        list(read_texts(saved(tmp_path, record)))


def test_a_column_is_named_in_any_case_and_blanks_are_left_out(tmp_path):
    path = saved(tmp_path, {"id": 1}, {"My Notes": " "}, {"My Notes": REVIEW})
    assert list(read_texts(path, "my_notes")) == [REVIEW]
    with pytest.raises(InputError, match="'id', 'My Notes'"):
        list(read_texts(path, "body"))
