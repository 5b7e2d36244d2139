"""Cuts a text into the pieces that a model reads: sentences, and overlong ones into windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from zero_shot_absa.core.records import Span
from zero_shot_absa.core.sentences import split_sentences, split_words

MAX_WORDS = 60
MARGIN = 10


class Window(NamedTuple):
    """Up to `MAX_WORDS` words. Neighbours overlap, and each answers for those it `owns`."""

    words: list[Span]
    owns: range

    @property
    def span(self) -> Span:
        return self.words[0][0], self.words[-1][1]

    @property
    def owned_span(self) -> Span:
        return self.words[self.owns.start][0], self.words[self.owns.stop - 1][1]


def split_windows(text: str) -> Iterator[Window]:
    """The windows of `text`, in reading order. Every word is owned by exactly one."""
    for sentence in split_sentences(text):
        words = split_words(text, *sentence)
        done = 0
        while done < len(words):
            start = max(0, min(done - MARGIN, len(words) - MAX_WORDS))
            end = min(start + MAX_WORDS, len(words))
            stop = end if end == len(words) else end - MARGIN
            yield Window(words[start:end], range(done - start, stop - start))
            done = stop


def words_in(words: Sequence[Span], span: Span) -> Span:
    """The first of `words` that `span` touches, and the one after the last. Equal for none."""
    first = bisect_right(words, span[0], key=itemgetter(1))
    return first, max(first, bisect_left(words, span[1], key=itemgetter(0)))


def with_given(text: str, spans: Sequence[Span]) -> Iterator[tuple[Window, list[Span]]]:
    """Each window with those of `spans` whose first word it owns."""
    waiting = sorted(set(spans), reverse=True)
    for window in split_windows(text):
        here = []
        while waiting and waiting[-1][0] < window.owned_span[1]:
            span = waiting.pop()
            first, last = words_in(window.words, span)
            if first < last:
                here.append(span)
        yield window, here
