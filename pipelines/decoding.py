"""Turns a tagger's O, B and I chances into runs of whole words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

BRIDGE = 0.2  # one doubtful word this likely does not break a run in two

# Words that cannot be all of an aspect or opinion, nor stand at an aspect's edge.
_FUNCTION_WORDS = frozenset(
    """a an the and or but of for with to at by from as that this it is was are were be i my 's
    , . ; : / - & ( ) " ' “ ” ! ?""".split()
)
_PARTICLES = frozenset("in on up out".split())  # these may end one: "check in", "set up"


class Run(NamedTuple):
    """The words `first:last` of a sentence, and how sure the tags are of them."""

    first: int
    last: int
    confidence: float


class Thresholds(NamedTuple):
    """How likely each word must be to lie in a run, and a run's words on average."""

    word: float
    run: float


def on_words(tags: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """`(rows, words, ...)` from `(rows, tokens, ...)`: a word has the tags of its first token.

    `firsts` is padded with zeros, which no word starts at. Those places get zeros too.
    """
    words = tags[np.arange(len(tags))[:, None], firsts]
    words[firsts == 0] = 0
    return words


def decode_runs(tags: np.ndarray, thresholds: Thresholds) -> list[list[Run]]:
    """Each row's tagged runs, from the `(rows, words, 3)` chances of O, B and I."""
    begin, inside = tags[..., 1], tags[..., 2]
    sure, begins = begin + inside, begin > inside
    tagged = sure > thresholds.word
    gaps = tagged[:, :-2] & (sure[:, 1:-1] > BRIDGE) & tagged[:, 2:] & ~begins[:, 2:]
    tagged[:, 1:-1] |= gaps & ~begins[:, 1:-1]

    runs: list[list[Run]] = [[] for _ in tagged]
    columns = (*tagged.nonzero(), begins[tagged], sure[tagged])
    for row, word, new, chance in zip(*(column.tolist() for column in columns), strict=True):
        if not new and runs[row] and (run := runs[row][-1]).last == word:
            mean = run.confidence + (chance - run.confidence) / (word + 1 - run.first)
            runs[row][-1] = Run(run.first, word + 1, mean)
        else:
            runs[row].append(Run(word, word + 1, chance))
    return [[run for run in row if run.confidence > thresholds.run] for row in runs]


def trim(runs: list[Run], words: Sequence[str], is_aspect: bool) -> Iterator[Run]:
    """Drop scraps such as "on the", and cut an aspect such as "noodles with" down to its name."""
    for run in runs:
        lowered = [word.lower() for word in words[run.first : run.last]]
        content = [i for i, word in enumerate(lowered) if word not in _FUNCTION_WORDS]
        if _PARTICLES.issuperset(lowered[i] for i in content):
            continue
        if is_aspect:
            # The last letter of "Type A" or "USB-A" is no article.
            last = len(lowered) if words[run.last - 1] in ("A", "I") else content[-1] + 1
            first = 0 if lowered[:2] in (["a", "/"], ["a", "-"], ["i", "/"]) else content[0]
            run = Run(run.first + first, run.first + last, run.confidence)
        yield run
