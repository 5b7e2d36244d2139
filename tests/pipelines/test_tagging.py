"""What the shipped tagger finds."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline

from zero_shot_absa import ACCURATE
from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.data_scripts.labelled import read_labelled
from zero_shot_absa.evaluation.scoring import calibration_error
from zero_shot_absa.pipelines.windows import MAX_WORDS, split_windows


def brief(findings):
    return [
        (f["aspect"], f["sentiment"], [opinion["text"] for opinion in f["opinions"]], f["category"])
        for f in findings
    ]


def test_named_and_implied_findings(absa):
    assert brief(absa("The battery life is superb, but it cost a fortune.")) == [
        ("battery life", "positive", ["superb"], "battery"),
        (None, "negative", ["cost a fortune"], "price"),
    ]


def test_it_computes_in_fp32_on_a_cpu(absa):
    assert absa.model.dtype == torch.float32


def test_the_whole_is_overall_whatever_the_categories(absa):
    for categories in (None, ["laptop", "battery"]):
        assert brief(absa("Great laptop", categories=categories)) == [
            ("laptop", "positive", ["Great"], "overall")
        ]


def test_opinions_are_linked_by_meaning_not_nearness(absa):
    found = brief(absa("The soup that came with the bread was cold. Friendly staff and owner."))
    opinions = {aspect: words for aspect, _, words, _ in found}
    assert opinions["soup"] == ["cold"]
    assert opinions["staff"] == opinions["owner"] == ["Friendly"]


def test_adjacent_and_many_word_aspects(absa):
    aspects = [f["aspect"] for f in absa("I loved the spicy tuna roll, miso soup and green tea.")]
    assert aspects == ["spicy tuna roll", "miso soup", "green tea"]
    aspects = [f["aspect"] for f in absa("great food service was slow")]
    assert aspects == ["food", "service"]


@pytest.mark.parametrize("stop", [". ", ".", "\n", " • ", " "])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_untidy_text_reads_like_tidy_text(absa, stop, case):
    findings = absa(case(f"The staff were friendly{stop}The room was dirty"))
    assert [(f["aspect"].lower(), f["sentiment"]) for f in findings] == [
        ("staff", "positive"),
        ("room", "negative"),
    ]


def test_emoji_carry_sentiment(absa):
    up, down = absa(["Delivery 👍", "Delivery 👎"])
    assert (up[0]["sentiment"], down[0]["sentiment"]) == ("positive", "negative")


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("My refund still has not arrived.", "refunds"),
        ("The login keeps failing.", "login"),
        ("The invoice was wrong again.", "billing"),
        ("The wait was far too long.", "waiting time"),
    ],
)
def test_built_in_categories_serve_service_businesses(absa, text, category):
    assert [finding["category"] for finding in absa(text)] == [category]


def test_given_aspects_cost_no_second_pass(absa):
    text, passes = "The screen is great but the keyboard is awful.", []
    absa(text, aspects=["screen", "keyboard"])  # a name is embedded the first time it is seen
    hook = absa.model.register_forward_hook(lambda *_: passes.append(1))
    try:
        findings = absa(text, aspects=[(4, 10), (28, 36), "screen", "keyboard"])
    finally:
        hook.remove()
    assert len(findings) == 4
    assert passes == [1]


def test_a_run_on_is_read_in_windows_without_losing_or_doubling(absa):
    findings = absa("the pizza was great and the waiter was rude and " * 30)
    assert [f["aspect"] for f in findings] == ["pizza", "waiter"] * 30


@given(st.lists(st.integers(1, 4 * MAX_WORDS), max_size=3))
def test_every_word_is_owned_by_one_window(lengths):
    text = "\n".join("word " * length for length in lengths)
    windows = list(split_windows(text))
    assert [window.words[i] for window in windows for i in window.owns] == split_words(text)
    assert all(len(window.words) <= MAX_WORDS for window in windows)


@pytest.mark.parametrize(
    ("text", "fitting", "others"),
    [
        ("The pizza was awful.", ["food", "meals"], ["pasta", "drinks", "dessert"]),
        ("The waiter was rude.", ["staff", "service"], ["chef", "food", "waiting time"]),
        ("The decor is lovely.", ["atmosphere", "ambience"], ["music"]),
        ("Great laptop.", ["overall"], ["keyboard", "computer"]),
    ],
)
def test_a_name_finds_its_own_topic_but_not_a_neighbour(absa, text, fitting, others):
    findings = absa(text, aspects=fitting + others)
    assert [f["category"] for f in findings if f["sentiment"]] == fitting


def test_a_repeated_sentence_is_read_once_and_gives_findings_of_its_own(absa):
    rows = []
    hook = absa.model.register_forward_hook(lambda _, inputs, __: rows.append(len(inputs[0])))
    try:
        results = absa(["The soup was cold.", "Hello. The  soup was cold."] * 6000)
    finally:
        hook.remove()
    assert sum(rows) == 2
    assert [results[0][0]["start"], results[-1][0]["start"]] == [4, 12]
    assert results[0][0]["scores"] is not results[2][0]["scores"]


def test_the_accurate_tagger_is_assembled_from_its_adapter(same_findings):
    accurate = pipeline("zero-shot-absa", model=ACCURATE)
    texts = ["The battery life is superb, but it cost a fortune.", "Rude staff."]
    findings = accurate(texts, categories=["Battery", "Price", "Service"])
    assert [(f["aspect"], f["sentiment"], f["category"]) for each in findings for f in each] == [
        ("battery life", "positive", "Battery"),
        (None, "negative", "Price"),
        ("staff", "negative", "Service"),
    ]
    same_findings(accurate(texts[1]), accurate(texts)[1])
    shouted = accurate(["THE SCREEN IS DISAPPOINTING.", "THE WAITRESS WAS DISCOURTEOUS."])
    assert [(f["aspect"], f["sentiment"]) for [f] in shouted] == [
        ("SCREEN", "negative"),
        ("WAITRESS", "negative"),
    ]


def test_scores_are_calibrated_on_the_validation_rows(onnx, data_dir):
    rows = read_labelled(data_dir / "model_labelled" / "validation.jsonl.gz")
    found = onnx([row["text"] for row in rows])
    assert calibration_error(found, [row["findings"] for row in rows]) < 0.05
