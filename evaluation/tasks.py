"""What each task compares, given the findings for a benchmark's texts."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass
from functools import partial
from typing import Any

from zero_shot_absa.core.records import Finding, LabelledText
from zero_shot_absa.data_scripts.corn_benchmarks import TokenizedText
from zero_shot_absa.evaluation import scoring
from zero_shot_absa.evaluation.floors import (
    Predictions,
    category_floors,
    classifier_floors,
    tagger_floors,
    topic_floors,
)


@dataclass(frozen=True)
class Task:
    """A task's name, scorer and floors, and whether the model is given the labelled aspects."""

    name: str
    score: Callable[[Predictions, Sequence[Any]], dict[str, float]]
    floors: Callable[[Sequence[LabelledText]], dict[str, Predictions]] = tagger_floors
    given_aspects: bool = False


def _score_spans(
    to_set: Callable[[scoring.Findings], Set[Hashable]],
    predicted: Predictions,
    texts: Sequence[LabelledText],
) -> dict[str, float]:
    return scoring.findings_f1(to_set, predicted, (text["findings"] for text in texts))


def _score_sentiments(predicted: Predictions, texts: Sequence[LabelledText]) -> dict[str, float]:
    return scoring.sentiment_scores(
        (finding["sentiment"] for findings in predicted for finding in findings),
        (finding["sentiment"] for text in texts for finding in text["findings"]),
    )


def _top_category(findings: list[Finding]) -> str | None:
    """The category of the most confident finding."""
    return max(findings, key=lambda each: each["score"] or 0)["category"] if findings else None


def _score_categories(predicted: Predictions, texts: Sequence[LabelledText]) -> dict[str, float]:
    gold = ({finding["category"] for finding in text["findings"]} for text in texts)
    return scoring.category_scores(map(_top_category, predicted), gold)


def _score_calibration(predicted: Predictions, texts: Sequence[LabelledText]) -> dict[str, float]:
    return {"error": scoring.calibration_error(predicted, (text["findings"] for text in texts))}


def _token_labels(
    predicted: Predictions, texts: Sequence[TokenizedText]
) -> tuple[list[str | None], list[str | None]]:
    """The predicted and the true label of every token."""
    found, wanted = [], []
    for findings, text in zip(predicted, texts, strict=True):
        found += scoring.token_labels(text["tokens"], findings)
        wanted += scoring.token_labels(text["tokens"], text["findings"])
    return found, wanted


def _prefixed(scores: dict[str, float]) -> dict[str, float]:
    return {f"token_{name}": score for name, score in scores.items()}


def _score_corn_ae(predicted: Predictions, texts: Sequence[TokenizedText]) -> dict[str, float]:
    """CORN's Tables 5 and 6 for AE: each token is T or O. Exact-span scores follow."""
    found, wanted = ([label != "O" for label in side] for side in _token_labels(predicted, texts))
    tokens = scoring.label_scores(found, wanted)
    del tokens["macro_f1"]
    return _prefixed(tokens) | AE.score(predicted, texts)


def _score_corn_e2e(predicted: Predictions, texts: Sequence[TokenizedText]) -> dict[str, float]:
    """CORN's Tables 5 and 6 for E2E: T-POS, T-NEU, T-NEG or O. Exact-span scores follow."""
    tokens = scoring.label_scores(*_token_labels(predicted, texts))
    del tokens["accuracy"]
    return _prefixed(tokens) | E2E.score(predicted, texts)


AE = Task("AE", partial(_score_spans, scoring.aspect_set))
E2E = Task("E2E", partial(_score_spans, scoring.aspect_sentiment_set))
TRIPLETS = Task("triplets", partial(_score_spans, scoring.triplet_set))
ASC = Task("ASC", _score_sentiments, classifier_floors, given_aspects=True)
CATEGORY = Task("category", _score_categories, category_floors)
TOPICS = Task("categories", partial(_score_spans, scoring.category_set), topic_floors)
CORN_AE = Task("AE", _score_corn_ae)
CORN_E2E = Task("E2E", _score_corn_e2e)
CALIBRATION = Task("calibration", _score_calibration, lambda texts: {})
