"""Turns the tokens of a benchmark file back into text as people type it."""

import re
from collections.abc import Sequence

from zero_shot_absa.core.records import Span

SENTIMENT_TAGS = {"POS": "positive", "NEU": "neutral", "NEG": "negative"}

_JOINS_LEFT = re.compile(r"[.,!?;:%)\]]|[-/]\w|(?:n't|['’](?:s|t|m|d|re|ve|ll)|'')$", re.IGNORECASE)
_JOINS_RIGHT = frozenset(["(", "[", "$", "``"])
_QUOTES = {"``": '"', "''": '"'}


def join_tokens(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The text, without the spaces that a tokeniser put in ("do n't ."), and each token's span."""
    text = ""
    spans = []
    for index, token in enumerate(tokens):
        if index and tokens[index - 1] not in _JOINS_RIGHT and not _JOINS_LEFT.match(token):
            text += " "
        start = len(text)
        text += _QUOTES.get(token, token)
        spans.append((start, len(text)))
    return text, spans
