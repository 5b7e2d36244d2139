"""What the pipeline promises whatever its model."""

import json
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest
import regex
from datasets import Dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from zero_shot_absa import InputError

KEYS = ["aspect", "start", "end", "sentiment", "score", "scores", "opinions", "category"]
TEXTS = ["The screen is great.", "", "The pizza was awful.", "The screen is great.", " \n"]
ODD = [
    "screen",
    "great",
    "the",
    "is",
    "awful",
    "battery",
    "cafe\u0301",
    "İİ",
    "ﬁt",
    "👍🏽",
    "\ud83d",
]
ODD += [
    " ",
    "  ",
    "\u00a0",
    "\t",
    "\n",
    "\u200b",
    "\x00",
    ".",
    "'s",
    "</s>",
    "[SEP]",
    "{x}",
    "寿司",
]


@pytest.fixture(scope="module", params=["absa", "onnx", "nli"])
def pipe(request):
    return request.getfixturevalue(request.param)


def pairs(findings):
    return [(finding["aspect"], finding["sentiment"]) for finding in findings]


def empty(name):
    return {**dict.fromkeys(KEYS), "opinions": [], "category": name}


def test_findings_are_plain_dicts_in_reading_order(pipe):
    findings = pipe("The screen is great but the keyboard is awful.")
    assert pairs(findings) == [("screen", "positive"), ("keyboard", "negative")]
    assert json.loads(json.dumps(findings)) == findings
    for finding in findings:
        assert list(finding) == KEYS
        assert 0 < finding["score"] <= 1
        assert sum(finding["scores"].values()) == pytest.approx(1, abs=1e-4)
        assert max(finding["scores"], key=finding["scores"].get) == finding["sentiment"]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(ODD), max_size=12).map("".join))
def test_offsets_fit_the_untouched_text_and_cut_no_word(pipe, noise):
    text = f"{noise} The screen is great {noise}"
    for finding in pipe(text):
        spans = [(o["text"], o["start"], o["end"]) for o in finding["opinions"]]
        if finding["aspect"] is not None:
            spans.append((finding["aspect"], finding["start"], finding["end"]))
        for words, start, end in spans:
            assert text[start:end] == words == words.strip()
            for cut in (start, end):
                assert not regex.fullmatch(r"\p{L}[\p{L}\p{M}]", text[max(cut - 1, 0) : cut + 1])


def test_odd_spaces_emoji_and_combining_marks_do_not_shift_offsets(pipe):
    text = "👨\u200d👩\u200d👧 İİ cafe\u0301.\u00a0\u00a0\n\tThe  screen\u00a0is great."
    [screen] = [finding for finding in pipe(text) if finding["aspect"] == "screen"]
    assert screen["start"] == text.index("screen")


def test_the_same_word_twice_gives_two_findings(pipe):
    text = "The pizza was great. Next time the pizza was awful."
    expected = [(4, "positive"), (35, "negative")]
    for aspects in (None, ["PIZZA"]):
        assert [(f["start"], f["sentiment"]) for f in pipe(text, aspects=aspects)] == expected


def test_blank_and_repeated_texts_keep_their_places(pipe):
    results = pipe(TEXTS)
    screen, pizza = [("screen", "positive")], [("pizza", "negative")]
    assert list(map(pairs, results)) == [screen, [], pizza, screen, []]
    assert results[0][0] is not results[3][0]
    assert pipe([]) == pipe("") == []


@pytest.mark.parametrize("batch_size", [1, 3, 64])
def test_a_result_does_not_depend_on_the_batch(pipe, same_findings, batch_size):
    texts = [*TEXTS, "Slow service, " * 9 + "but lovely wine.", "Ok", "Great price!Bad manual"]
    options = {"categories": ["food", "price", "service"]}
    for text, together in zip(texts, pipe(texts, batch_size=batch_size, **options), strict=True):
        same_findings(together, pipe(text, **options))


def test_collections_give_lists_and_datasets_stream(pipe):
    dataset = Dataset.from_dict({"text": TEXTS})
    expected = pipe(TEXTS)
    for inputs in (tuple(TEXTS), dataset["text"], pd.Series(TEXTS), np.array(TEXTS)):
        assert pipe(inputs) == expected
    for inputs in (iter(TEXTS), dataset, KeyDataset(dataset, "text")):
        stream = pipe(inputs)
        assert isinstance(stream, Iterator)
        assert list(stream) == expected


def test_an_endless_generator_streams(pipe):
    assert list(islice(pipe(" " * 1000 for _ in count()), 3)) == [[], [], []]


@pytest.mark.parametrize("bad", [None, float("nan"), 3, b"text", ["a"], {"text": None}, {"a": "b"}])
def test_other_types_are_refused_with_their_position(pipe, bad):
    with pytest.raises(TypeError, match="Input 1 "):
        pipe(["Fine.", bad])
    stream = pipe(iter(["The screen is great.", bad]))
    assert pairs(next(stream)) == [("screen", "positive")]
    with pytest.raises(TypeError, match="Input 1 "):
        next(stream)


@pytest.mark.parametrize("bad", [None, {"a", "b"}, pd.DataFrame({"text": ["Fine."]})])
def test_what_is_not_a_run_of_texts_is_refused(pipe, bad):
    with pytest.raises(TypeError, match="Input 0 "):
        pipe(bad)


def test_a_pair_gives_exactly_one_finding_with_those_offsets(pipe):
    text = "The screen is great but the keyboard is awful."
    findings = pipe({"text": text, "aspects": [(4, 10), [28, 31]]})
    assert pairs(findings) == [("screen", "positive"), ("key", "negative")]


@settings(max_examples=20)
@given(st.data())
def test_any_pair_is_answered_once(pipe, data):
    text = "Good  food.Bad wine\n\n• and " + "very " * 70 + "slow staff "
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    [finding] = pipe(text, aspects=[(start, end)])
    assert (finding["start"], finding["end"], finding["aspect"]) == (start, end, text[start:end])
    assert (finding["sentiment"] is None) == (not text[start:end].strip(" \n•"))


@pytest.mark.parametrize("span", [(3, 3), (5, 2), (-1, 2), (0, 99)])
def test_a_pair_outside_the_text_is_refused(pipe, span):
    with pytest.raises(InputError, match="not a span"):
        pipe("The screen is great.", aspects=[span])


def test_what_is_never_mentioned_gets_no_sentiment(pipe):
    findings = pipe("The screen is great.", aspects=["parking", "screen", "scree"])
    assert ("screen", "screen") in [(f["aspect"], f["category"]) for f in findings]
    assert empty("parking") in findings
    assert all(finding["aspect"] != "scree" for finding in findings)
    assert pipe("  ", aspects=["price", "food"]) == [empty("price"), empty("food")]
    assert pipe("The screen is great.", aspects=[]) == []


def test_a_string_finds_what_fits_it_as_a_category(pipe):
    [finding] = pipe("The pizza was awful.", aspects=["food"])
    assert (finding["aspect"], finding["category"]) == ("pizza", "food")
    [finding] = pipe("It is far too expensive.", aspects=["price"])
    assert (finding["aspect"], finding["sentiment"]) == (None, "negative")


@pytest.mark.parametrize(
    "categories",
    [
        ["Food", "Service"],
        {"Food": "what there is to eat", "Service": ["staff", "waiter"]},
    ],
)
def test_own_categories(pipe, categories):
    text = "Great restaurant. The waiter was rude. The pasta was lovely. The parking was awful."
    findings = pipe(text, categories=categories, entity="Restaurant")
    assert [f["category"] for f in findings] == ["overall", "Service", "Food", None]


@pytest.mark.parametrize("options", [{"categories": "a,b"}, {"batch_size": 0}, {"colour": 1}])
def test_bad_options_are_refused(pipe, options):
    with pytest.raises(InputError, match=f"(?i){next(iter(options))}"):
        pipe("Fine.", **options)


@pytest.mark.parametrize("filler", ["We went there. ", "and then we went there "])
def test_an_aspect_at_the_end_of_a_long_review_is_found(pipe, filler):
    text = filler * 200 + "and the keyboard is awful"
    [last] = [finding for finding in pipe(text) if finding["aspect"] == "keyboard"]
    assert (last["start"], last["sentiment"]) == (text.index("keyboard"), "negative")


def test_one_enormous_word_is_read(pipe):
    assert ("screen", "positive") in pairs(pipe("x" * 50_000 + ". The screen is great."))


def test_a_saved_pipeline_opens_without_remote_code(pipe, same_findings, tmp_path):
    pipe.save_pretrained(tmp_path)
    assert not [*tmp_path.glob("*.py"), *tmp_path.glob("*.bin")]
    again = pipeline("zero-shot-absa", model=tmp_path, device="cpu", batch_size=2)
    same_findings(again(TEXTS[0]), pipe(TEXTS[0]))


def test_a_model_of_the_wrong_kind_is_told_where_it_belongs(tiny_backbone):
    with pytest.raises(InputError, match=r"neither.*--backbone"):
        pipeline("zero-shot-absa", model=tiny_backbone)


def test_a_threshold_trades_findings_for_confidence(pipe):
    text = "The screen is great. We had soup on the patio. Odd little hinge, I suppose."
    everything = pipe(text, threshold=0)
    middle = sorted(finding["score"] for finding in everything)[len(everything) // 2]
    kept = pipe(text, threshold=middle)
    assert 0 < len(kept) < len(everything)
    assert kept == [finding for finding in everything if finding["score"] >= middle]
    assert len(pipe(text, aspects=[(4, 10)], threshold=1)) == 1


@pytest.mark.parametrize(
    "options",
    [{"threshold": 2}, {"threshold": "0.5"}, {"threshold": float("nan")}, {"backend": "x"}],
)
def test_a_bad_threshold_or_backend_is_refused(pipe, options):
    with pytest.raises(InputError, match=r"threshold|back ?end"):
        pipe("Fine.", **options)
