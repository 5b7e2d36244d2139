"""Rewrites labelled texts as careless typists write, and moves the labels to match."""

import re
from itertools import accumulate

from zero_shot_absa.core.records import (
    LabelledText,
    Span,
    aspect_span,
    make_finding,
    opinion_spans,
)

_SPACE_AFTER_STOP = re.compile(r"(?<=[.!?])\s+")


def glue_stops(labelled: LabelledText) -> LabelledText:
    """Remove the spaces after stops: "help. Overall" becomes "help.Overall"."""
    pieces = list(labelled["text"])
    for space in _SPACE_AFTER_STOP.finditer(labelled["text"]):
        pieces[space.start() : space.end()] = [""] * len(space[0])
    return _rewrite(labelled, pieces)


def lower_case(labelled: LabelledText) -> LabelledText:
    """Lower-case the text, which makes a few letters, such as İ, longer."""
    return _rewrite(labelled, [character.lower() for character in labelled["text"]])


def _rewrite(labelled: LabelledText, pieces: list[str]) -> LabelledText:
    """Put `pieces[i]` in place of character i."""
    text = "".join(pieces)
    offsets = list(accumulate(map(len, pieces), initial=0))

    def move(span: Span) -> Span:
        return offsets[span[0]], offsets[span[1]]

    findings = [
        make_finding(
            text,
            move(span) if (span := aspect_span(finding)) else None,
            sentiment=finding["sentiment"],
            opinions=[move(opinion) for opinion in opinion_spans(finding)],
            category=finding["category"],
        )
        for finding in labelled["findings"]
    ]
    return {"text": text, "findings": findings}
