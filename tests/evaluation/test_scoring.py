import evaluate
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS, make_finding
from zero_shot_absa.evaluation.metrics import metric_path
from zero_shot_absa.evaluation.perturbations import glue_stops, lower_case
from zero_shot_absa.evaluation.scoring import (
    calibration_error,
    category_scores,
    label_scores,
    match_f1,
    token_labels,
)

TEXT = "good hot soup, slow bar, dear"
SOUP, BAR, GOOD, HOT, SLOW, DEAR = (9, 13), (20, 23), (0, 4), (5, 8), (15, 19), (25, 29)


def finding(span, sentiment, *opinions):
    return make_finding(TEXT, span, sentiment=sentiment, opinions=list(opinions))


def test_matches_are_counted_within_each_text():
    assert match_f1([{1, 2}, {3}, set()], [{1}, {2, 4}, {3}]) == pytest.approx(
        {"precision": 1 / 3, "recall": 1 / 4, "f1": 2 / 7}
    )
    assert match_f1([], []) == {"precision": 0, "recall": 0, "f1": 0}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(*[st.sampled_from(SENTIMENTS)] * 2), min_size=1))
def test_label_scores_agree_with_scikit_learn(pairs):
    found, wanted = zip(*pairs, strict=True)
    macro = precision_recall_fscore_support(wanted, found, average="macro", zero_division=0)[:3]
    expected = [accuracy_score(wanted, found), *macro]
    assert list(label_scores(found, wanted).values()) == pytest.approx(expected)


CLASSES = st.sampled_from([None, "Image", "Price"])


@settings(max_examples=25)
@given(st.lists(st.tuples(CLASSES, st.sets(CLASSES, min_size=1))))
def test_category_scores_agree_with_scikit_learn(pairs):
    pairs = [*pairs, (None, {"Image", "Price"})]
    found = [[label == each for label in (None, "Image", "Price")] for each, _ in pairs]
    wanted = [[label in each for label in (None, "Image", "Price")] for _, each in pairs]
    hits = sum(answer in labels for answer, labels in pairs)
    assert category_scores(*zip(*pairs, strict=True)) == pytest.approx(
        {
            "micro_f1": 2 * hits / (len(pairs) + sum(len(labels) for _, labels in pairs)),
            "macro_f1": f1_score(wanted, found, average="macro"),
            "f1_without_none": f1_score(wanted, found, labels=[1, 2], average="micro"),
        }
    )


def test_a_token_takes_the_sentiment_of_an_aspect_that_overlaps_it():
    findings = [finding(None, "negative"), finding((6, 13), "positive")]
    assert token_labels([GOOD, HOT, SOUP, (13, 14)], findings) == ["O", "positive", "positive", "O"]


@pytest.mark.parametrize(
    ("name", "f1"), [("ae_f1", 4 / 5), ("e2e_f1", 2 / 5), ("triplet_f1", 4 / 8)]
)
def test_findings_metrics_load_and_leave_conflicts_out(name, f1, tmp_path):
    implied = finding(None, "negative", DEAR)
    references = [
        [],
        [finding(SOUP, "positive", GOOD, HOT), finding(BAR, "negative", SLOW), implied],
        [finding(SOUP, "conflict"), finding(BAR, "negative", SLOW)],
    ]
    scored = {"score": 0.9, "scores": dict.fromkeys(SENTIMENTS, 1 / 3)}
    predictions = [
        [],
        [finding(SOUP, "positive", GOOD) | scored, finding(BAR, "neutral", SLOW), implied],
        [finding(SOUP, "positive", GOOD)],
    ]
    metric = evaluate.load(metric_path(name), cache_dir=str(tmp_path))
    assert metric.compute(predictions=predictions, references=references)["f1"] == pytest.approx(f1)


def test_the_asc_metric_leaves_conflicts_out(tmp_path):
    scores = evaluate.load(metric_path("asc"), cache_dir=str(tmp_path)).compute(
        predictions=["positive"] * 3, references=["positive", "negative", "conflict"]
    )
    assert (scores["accuracy"], scores["macro_f1"]) == pytest.approx((1 / 2, 1 / 3))


def test_an_unknown_metric_lists_the_known_ones():
    with pytest.raises(InputError, match="e2e_f1"):
        metric_path("f1")


@settings(derandomize=True, deadline=None)
@given(st.text("Aİ.!? \n"), st.text("Aİ.!? \n"))
def test_labels_follow_their_words_when_a_text_is_rewritten(before, between):
    text = f"{before}Soup{between}Hot. Yes"
    span, opinion = ((text.index(word), text.index(word) + len(word)) for word in ("Soup", "Hot"))
    labelled = {"text": text, "findings": [make_finding(text, span, opinions=[opinion])]}
    for rewritten, ending, words in [
        (glue_stops(labelled), "Hot.Yes", ("Soup", "Hot")),
        (lower_case(labelled), "hot. yes", ("soup", "hot")),
    ]:
        (moved,) = rewritten["findings"]
        assert rewritten["text"].endswith(ending)
        assert (moved["aspect"], moved["opinions"][0]["text"]) == words


def test_calibration_error_is_the_gap_between_score_and_share_right():
    def said(sentiment, score=None):
        return [make_finding("soup", (0, 4), sentiment=sentiment, score=score)]

    labels = [said("positive")] * 3 + [said("negative")]
    assert calibration_error([said("positive", 0.75)] * 4, labels) == pytest.approx(0)
    assert calibration_error([said("positive", 0.95)] * 4, labels) == pytest.approx(0.2)
