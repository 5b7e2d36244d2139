"""Cuts text into clause-sized segments by rule, so that a detector needs no parser to run."""

import math
from collections.abc import Iterator
from itertools import pairwise

from zero_shot_absa.core.records import Span
from zero_shot_absa.core.sentences import split_sentences, split_words

MIN_WORDS, MAX_WORDS = 3, 40

_OPENERS = frozenset(
    "but although though whereas because however while which unless except until since".split()
)
_JOINS = frozenset("and so or yet plus when if as".split())
_SUBJECTS = frozenset("i it we they you he she the this there my our its their".split())


def _opens_clause(before: str, word: str, after: str) -> bool:
    def is_subject(word: str) -> bool:
        return word.replace("’", "'").partition("'")[0] in _SUBJECTS

    if word in _OPENERS or before in (";", "—"):
        return True
    if word in _JOINS:
        return before == "," or is_subject(after)
    return before in (",", ":", "-") and is_subject(word)


def split_segments(text: str) -> Iterator[Span]:
    """The segments of `text` in order. Every word is in one, of at most `MAX_WORDS` words."""
    for sentence in split_sentences(text):
        spans = split_words(text, *sentence)
        words = [text[a:b].lower() for a, b in spans]
        cuts = [0]
        for at in range(MIN_WORDS, len(words) - MIN_WORDS + 1):
            if at - cuts[-1] >= MIN_WORDS and _opens_clause(*words[at - 1 : at + 2]):
                cuts.append(at)
        for start, end in pairwise([*cuts, len(words)]):
            parts = math.ceil((end - start) / MAX_WORDS)
            edges = [start + (end - start) * part // parts for part in range(parts)]
            for first, last in pairwise([*edges, end]):
                yield spans[first][0], spans[last - 1][1]
