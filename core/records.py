"""The records that pass from the readers through training and the pipeline to the metrics."""

from typing import NotRequired, TypedDict

SENTIMENTS = ("positive", "neutral", "negative")
OVERALL = "overall"

Span = tuple[int, int]


class Opinion(TypedDict):
    """The words that carry a judgement, with their character offsets."""

    text: str
    start: int
    end: int


class Finding(TypedDict):
    """What a text says about one thing. In a label, `score` and `scores` are None."""

    aspect: str | None
    start: int | None
    end: int | None
    sentiment: str | None
    score: float | None
    scores: dict[str, float] | None
    opinions: list[Opinion]
    category: str | None


class LabelledText(TypedDict):
    """A text with the findings that someone, or some model, gave it."""

    text: str
    findings: list[Finding]
    domain: NotRequired[str]


def make_finding(
    text: str,
    span: Span | None = None,
    *,
    sentiment: str | None = None,
    score: float | None = None,
    scores: dict[str, float] | None = None,
    opinions: list[Span] | None = None,
    category: str | None = None,
) -> Finding:
    """Build a finding whose words are cut from `text`, so that they always match their offsets."""
    return {
        "aspect": text[span[0] : span[1]] if span else None,
        "start": span[0] if span else None,
        "end": span[1] if span else None,
        "sentiment": sentiment,
        "score": score,
        "scores": scores,
        "opinions": [{"text": text[a:b], "start": a, "end": b} for a, b in opinions or ()],
        "category": category,
    }


def aspect_span(finding: Finding) -> Span | None:
    """The offsets of a finding's aspect, or None where it names none."""
    start, end = finding["start"], finding["end"]
    return None if start is None or end is None else (start, end)


def opinion_spans(finding: Finding) -> list[Span]:
    """The offsets of a finding's opinions."""
    return [(opinion["start"], opinion["end"]) for opinion in finding["opinions"]]
