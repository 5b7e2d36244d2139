"""The spans of a sentence that an NLI model is asked about, counted in words."""

from collections.abc import Iterator, Sequence

from zero_shot_absa.core.parsing import load_parser, noun_phrases
from zero_shot_absa.core.records import Span
from zero_shot_absa.pipelines.windows import Window, words_in

MAX_SPAN_WORDS = 6

# Nouns that name no aspect in any domain. A stock NLI model agrees that a product "has" them.
GENERIC = frozenset(
    """thing stuff way lot bit kind sort type part couple rest half number bunch plenty ton
    side end top point fact reason case idea matter problem issue complaint trouble
    difference chance choice mistake luck surprise plus bonus con pro downside drawback
    reason need use review star opinion expectation question mind sense course example
    addition other today tonight yesterday time minute hour second day night week
    weekend month year morning afternoon evening moment while date occasion birthday
    visit trip life world home house town city street block neighborhood area people
    person friend family wife husband boyfriend girlfriend son daughter kid child mom
    dad mother father sister brother parent guy man woman group party customer user fan
    student school college job work money dollar buck hand eye mouth thanks""".split()
)


def every_span(premises: Sequence[str], windows: Sequence[Window]) -> Iterator[list[Span]]:
    """The paper's candidates: every run of up to six words."""
    for window in windows:
        size = len(window.words)
        yield [
            (first, last)
            for first in window.owns
            for last in range(first + 1, min(first + MAX_SPAN_WORDS, size) + 1)
        ]


def phrases(premises: Sequence[str], windows: Sequence[Window]) -> Iterator[list[Span]]:
    """Noun phrases without their articles, less the generic ones."""
    for doc, window in zip(load_parser().pipe(premises, batch_size=128), windows, strict=True):
        offset = window.span[0]
        spans = (
            words_in(window.words, (offset + phrase.start_char, offset + phrase.end_char))
            for phrase in noun_phrases(doc)
            if phrase.lemma_.lower() not in GENERIC
        )
        yield [(first, last) for first, last in spans if first < last and first in window.owns]
