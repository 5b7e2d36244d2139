"""Trivial systems, whose scores are the floor beside each figure."""

import re
from collections import Counter
from collections.abc import Sequence

from zero_shot_absa.core.records import Finding, LabelledText, make_finding

_AFTER_THE = re.compile(r"\bthe (\w+)(?: (?:is|are|was|were) (\w+))?", re.IGNORECASE)

Predictions = list[list[Finding]]


def majority_sentiment(texts: Sequence[LabelledText]) -> str | None:
    """The commonest sentiment among the labels."""
    counts = Counter(finding["sentiment"] for text in texts for finding in text["findings"])
    return max(counts, key=counts.__getitem__, default=None)


def classifier_floors(texts: Sequence[LabelledText]) -> dict[str, Predictions]:
    """For given aspects: always answer the commonest sentiment."""
    sentiment = majority_sentiment(texts)
    answer = make_finding("", sentiment=sentiment)
    return {f"always {sentiment}": [[answer] * len(text["findings"]) for text in texts]}


def tagger_floors(texts: Sequence[LabelledText]) -> dict[str, Predictions]:
    """For extraction: nothing, or "the ASPECT [is OPINION]" with the commonest sentiment."""
    sentiment = majority_sentiment(texts)
    return {
        "tag nothing": [[] for _ in texts],
        'word after "the"': [_after_the(text["text"], sentiment) for text in texts],
    }


def category_floors(texts: Sequence[LabelledText]) -> dict[str, Predictions]:
    """For a text's category: never name one."""
    return {"always None": [[] for _ in texts]}


def topic_floors(texts: Sequence[LabelledText]) -> dict[str, Predictions]:
    """For the categories that a text speaks of: always the commonest."""
    counts = Counter(finding["category"] for text in texts for finding in text["findings"])
    category = max(counts, key=counts.__getitem__, default=None)
    return {f"always {category}": [[make_finding("", category=category)] for _ in texts]}


def _after_the(text: str, sentiment: str | None) -> list[Finding]:
    return [
        make_finding(
            text, found.span(1), sentiment=sentiment, opinions=[found.span(2)] if found[2] else []
        )
        for found in _AFTER_THE.finditer(text)
    ]
