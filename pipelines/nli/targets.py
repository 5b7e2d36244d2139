"""The sentences and spans that an NLI model is asked about."""

from dataclasses import dataclass, field
from typing import NamedTuple

from zero_shot_absa.core.records import SENTIMENTS, Finding, Span, make_finding
from zero_shot_absa.pipelines.requests import Request
from zero_shot_absa.pipelines.windows import Window

MAX_ASPECT_CHARACTERS = 100  # of an aspect in a hypothesis, so that the pair always fits


class Sentence(NamedTuple):
    """A window of a request's text as a premise, with the given spans that lie in it."""

    request: Request
    window: Window
    given: list[Span]
    premise: str


@dataclass
class Target:
    """Something in a sentence to ask about. With no `span`, it is a name that is only implied."""

    sentence: Sentence
    span: Span | None
    words: str
    confidence: float = 1.0
    given: bool = False
    chances: list[float] = field(default_factory=list)

    def finding(self, category: str | None) -> Finding:
        best = max(self.chances)
        return make_finding(
            self.sentence.request.text,
            self.span,
            sentiment=SENTIMENTS[self.chances.index(best)],
            score=best * self.confidence,
            scores=dict(zip(SENTIMENTS, self.chances, strict=True)),
            category=category,
        )

    @property
    def is_judged(self) -> bool:
        return bool(self.chances) and max(self.chances) > self.chances[SENTIMENTS.index("neutral")]


def cut(text: str, span: Span) -> str:
    """`text[span]`, with any half of a surrogate pair, which tokenizers refuse, replaced."""
    return text[span[0] : span[1]].encode(errors="replace").decode()


def make_target(sentence: Sentence, span: Span, given: bool = False) -> Target:
    words = cut(sentence.request.text, span)[:MAX_ASPECT_CHARACTERS]
    return Target(sentence, span, words, given=given)
