import io
import json
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zero_shot_absa import InputError
from zero_shot_absa.core.records import SENTIMENTS, make_finding
from zero_shot_absa.frames import summarize
from zero_shot_absa.results import AnalysedRow
from zero_shot_absa.summary import Summary
from zero_shot_absa.terminal import print_summary


@pytest.fixture
def summary_of(judge):
    def build(*reviews):
        findings = [[judge(text, *each) for each in found] for text, *found in reviews]
        return summarize(findings, [text for text, *_ in reviews])

    return build


def counts(tally):
    return [tally[stance] for stance in ("positive", "negative", "lukewarm", "mentioned")]


def test_overall_is_the_headline_and_outside_the_rankings(summary_of):
    summary = summary_of(
        ("Great phone", ("phone", "Great", "positive", "overall")),
        ("Cost a fortune", (None, "Cost a fortune", "negative", "price")),
    )
    figures = json.loads(json.dumps(summary.figures))
    assert counts(figures["overall"]) == [1, 0, 0, 0]
    assert (figures["complaints"], figures["praise"]) == (["price"], [])
    [price] = figures["categories"]
    assert [(each["name"], each["negative"]) for each in price["aspects"]] == [("(not named)", 1)]
    assert "Overall: 50% positive (1), 0% negative (0), 50% with no verdict" in str(summary)
    assert "- cost a fortune" in str(summary)


@pytest.mark.parametrize(
    "spellings",
    [("Battery", "batteries"), ("knife", "Knives"), ("Wi-Fi", "wifi"), ("DVD", "the DVDs")],
)
def test_spellings_of_an_aspect_are_one(summary_of, spellings):
    reviews = [(f"{s} good", (s, "good", "positive", "parts")) for s in (*spellings, spellings[0])]
    [aspect] = summary_of(*reviews).figures["categories"][0]["aspects"]
    assert (aspect["name"], aspect["positive"]) == (spellings[0].lower(), 3)


def test_bare_mentions_are_not_lukewarm_and_do_not_rank(summary_of):
    figures = summary_of(
        ("I had soup", ("soup", None, "neutral", "food")),
        ("I had rice", ("rice", None, "neutral", "food")),
        ("Soup is okay", ("Soup", "okay", "neutral", "food")),
        ("There was no parking", ("parking", "no", "negative", "parking")),
    ).figures
    parking, food = figures["categories"]
    assert counts(food) == [0, 0, 1, 2]
    assert parking["words"]["negative"] == ["no parking"]


def test_fragments_count_but_are_not_typical_words(summary_of):
    opinions = ["a", "too", "in the", "3", "too loud"]
    reviews = [(f"fan {each}", ("fan", each, "negative", "noise")) for each in opinions]
    [noise] = summary_of(*reviews).figures["categories"]
    assert (noise["negative"], noise["words"]["negative"]) == (5, ["too loud"])


def test_aspects_are_ranked_where_the_model_gives_no_categories(summary_of):
    figures = summary_of(
        ("bad key", ("key", None, "negative", None)),
        ("bad Keys", ("Keys", None, "negative", None)),
        ("bad fan", ("fan", None, "negative", None)),
    ).figures
    assert figures["complaints"] == ["key", "fan"]


def test_what_fits_no_category_comes_last_and_is_no_top_complaint(summary_of):
    other = ("bad fan", ("fan", "bad", "negative", None))
    figures = summary_of(other, other, ("dear", (None, "dear", "negative", "price"))).figures
    assert [each["name"] for each in figures["categories"]] == ["price", "(no category)"]
    assert figures["complaints"] == ["price"]


@given(st.lists(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from([*SENTIMENTS, None])))))
def test_a_review_counts_once_in_a_figure(reviews):
    findings = [[make_finding("x", sentiment=s, category=c) for c, s in each] for each in reviews]
    categories = summarize(findings, ["x"] * len(reviews)).figures["categories"]
    assert {c["name"] for c in categories} == {c for each in reviews for c, s in each if s}
    for category in categories:
        for sentiment in ("positive", "negative"):
            assert category[sentiment] == sum((category["name"], sentiment) in r for r in reviews)


def test_rows_that_could_not_be_analysed_are_counted_apart():
    summary = Summary(id_column="ID")
    for columns, notes in [
        ({"id": 7}, {}),
        ({"Id": "7"}, {}),
        ({"id": 7.0}, {}),
        ({"id": "007"}, {}),
        ({"id": 8}, {"error": "line 3"}),
        ({"id": 8}, {}),
        ({"id": ""}, {}),
        ({}, {}),
        ({"id": 9}, {"error": "line 9"}),
        ({"id": 10}, {"skipped": "not English"}),
    ]:
        summary.add(AnalysedRow(columns, {"text": "Fine"}, [], **notes))
    assert summary.figures["reviews"] == 5
    assert summary.figures["left_out"] == {
        "with a repeated id": 3,
        "with an error": 1,
        "not English": 1,
    }
    assert "5 reviews analysed. 5 rows left out" in str(summary)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"group_by": "shop"}, "no column 'shop'.*'text', 'note'"),
        ({"rating_column": "note"}, "holds no numbers"),
        ({"date_column": "note"}, "holds no dates"),
    ],
)
def test_a_wrong_column_is_named(option, message):
    with pytest.raises(InputError, match=message):
        str(summarize([[]], [{"text": "Fine", "note": "hm"}], **option))


def test_printing_neither_steers_nor_overflows_a_terminal(summary_of):
    text = "café\x1b[2J \ud83d is 😀"
    summary = summary_of((text, ("café\x1b[2J \ud83d", "😀", "positive", "food")))
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii")
    print_summary(summary, terminal)
    terminal.seek(0)
    assert "caf? [2j" in terminal.read()


def test_memory_does_not_grow_with_the_reviews(judge):
    rng, summary = random.Random(0), Summary(group_by="id", id_column="id")
    tracemalloc.start()
    for number in range(2000):
        opinion = "".join(rng.choices("abcdefgh", k=30))
        text = f"The fan is {opinion}"
        finding = judge(text, "fan", opinion, "negative", "noise")
        summary.add(AnalysedRow({"id": number}, {"text": text}, [finding]))
        if number == 500:
            early, _ = tracemalloc.get_traced_memory()
    late, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert late - early < 50_000


def test_a_word_of_praise_is_not_listed_among_the_complaints(summary_of):
    praise = ("Good soup", ("soup", "Good", "positive", "food"))
    misread = ("Good soup, once", ("soup", "Good", "negative", "food"))
    blame = ("Cold soup", ("soup", "Cold", "negative", "food"))
    [food] = summary_of(*[praise] * 4, misread, blame).figures["categories"]
    assert food["words"] == {"positive": ["good"], "negative": ["cold"]}
