"""The passage of a review that shows a finding."""

import json
import sqlite3
from typing import Any

from zero_shot_absa.core.records import Span
from zero_shot_absa.core.sentences import split_sentences
from zero_shot_absa.marking import cut
from zero_shot_absa.masking import name_blanks

CONTEXT = 140  # characters on each side of the finding, at most
ENOUGH = 40  # a shorter passage takes in the sentences beside it
MAX_LENGTH = 700


def read_quote(db: sqlite3.Connection, finding: int) -> dict[str, Any]:
    """A finding's passage, as pieces of text with their roles, and the labels to show under it."""
    text, spans, score, rating, *labels = db.execute(
        """SELECT texts.text, spans, score, rating, group_name, date_name, source FROM findings
        JOIN texts ON texts.id = findings.text JOIN reviews ON reviews.id = review
        WHERE findings.id = ?""",
        (finding,),
    ).fetchone()
    spans = json.loads(spans)
    start, end = _passage(text, [(span[0], span[1]) for span in spans] or [(0, CONTEXT)])
    inside = [(a - start, min(b, end) - start, role) for a, b, role in spans if a < end]
    pieces = [
        (name_blanks(piece), " ".join(roles)) for piece, roles in cut(text[start:end], inside)
    ]
    before = [("… ", "")] if text[:start].strip() else []
    after = [(" …", "")] if text[end:].strip() else []
    rated = None if rating is None else f"rated {rating:g}"
    return {
        "pieces": [*before, *pieces, *after],
        "about": " · ".join(filter(None, [*labels, rated])),
        "score": round(score or 0, 3),
    }


def _passage(text: str, spans: list[Span]) -> Span:
    """The sentences that hold the spans, cut short between words where they are long."""
    first, last = min(start for start, _ in spans), max(end for _, end in spans)
    last = min(last, first + MAX_LENGTH, len(text))
    low, high = max(0, first - CONTEXT), min(len(text), last + CONTEXT)
    if low:
        low = max(low, text.find(" ", low, first) + 1)
    if high < len(text) and " " in text[last:high]:
        high = text.rfind(" ", last, high)
    sentences = [(low + start, low + end) for start, end in split_sentences(text[low:high])]
    starts = [start for start, _ in sentences if start <= first] or [low]
    ends = [end for _, end in sentences if end >= last] or [high]
    if ends[0] - starts[-1] >= ENOUGH:
        return starts[-1], ends[0]
    # A sentence at the edge of the window may be only part of one.
    whole_before = [start for start in starts[-2:-1] if not low or start != starts[0]]
    whole_after = [end for end in ends[1:2] if high == len(text) or end != ends[-1]]
    return min([starts[-1], *whole_before]), max([ends[0], *whole_after])
