"""Reads texts with a tagger: cuts them into sentences, and puts the readings back as findings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

from zero_shot_absa.core.categories import Categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS, Finding, Span, make_finding
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.backends.eager import TorchBackend
from zero_shot_absa.pipelines.backends.interface import BACKENDS, Backend
from zero_shot_absa.pipelines.batching import blocks
from zero_shot_absa.pipelines.matching import NameMatcher
from zero_shot_absa.pipelines.pieces import WordTokenizer
from zero_shot_absa.pipelines.readings import GIVEN, IMPLIED, Examiner, Reading, Sentence
from zero_shot_absa.pipelines.requests import Mention, Request
from zero_shot_absa.pipelines.windows import Window, with_given, words_in

SORTED_WORDS = 60_000  # how much is sorted by length at a time
REMEMBERED = 20_000  # a call knows a repeat among about this many distinct sentences


class Place(NamedTuple):
    """Where a sentence stands in a request's text, with the given spans that lie in it."""

    request: Request
    window: Window
    given: list[Span]


class TaggerReader:
    """Fills in requests with one encoder pass for each distinct sentence."""

    def __init__(self, model: AbsaTagger, tokenizer: PreTrainedTokenizerBase) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.words = WordTokenizer(tokenizer)
        self._matchers: dict[str, NameMatcher] = {}

    def check(self, backend: object = "torch", **options: object) -> None:
        """Refuse options that would do nothing. `entity` is only a hint, which is not needed."""
        if backend not in BACKENDS:
            raise InputError(f"backend is {' or '.join(map(repr, BACKENDS))}; got {backend!r}.")
        if unknown := sorted(options.keys() - {"entity"}):
            raise InputError(
                f"A tagger has no option {unknown[0]!r}. It takes aspects, categories, detector, "
                "threshold, backend and batch_size; casting and templates are for NLI models."
            )

    def examiner(
        self,
        batch_size: int,
        categories: Categories | None = None,
        backend: str = "torch",
        doubtful: bool = False,
    ) -> Examiner:
        """The model on a back end, which is set up on first use."""
        if backend not in self._matchers:
            centre = self.model.heads.heading_vectors.float().mean(0).numpy(force=True)
            self._matchers[backend] = NameMatcher(self._open(backend), self.words, centre)
        matcher = self._matchers[backend]
        table = matcher.table(categories).around(matcher.centre) if categories else None
        return Examiner(self.model.config, matcher, batch_size, table, doubtful)

    def _open(self, backend: str) -> Backend:
        if backend == "torch":
            return TorchBackend(self.model)
        from zero_shot_absa.pipelines.backends.runtime import open_onnx

        return open_onnx(self.model, self.words)

    def start(
        self,
        batch_size: int,
        categories: Categories | None = None,
        threshold: float | None = None,
        backend: str = "torch",
        entity: str | None = None,
    ) -> TaggerCall:
        """For one call, a function that sets each request's `found` and `described`."""
        examiner = self.examiner(batch_size, categories, backend, doubtful=threshold is not None)
        return TaggerCall(examiner, threshold or 0.0)


class TaggerCall:
    """Reads one call's requests block by block, and remembers the sentences that it has read."""

    def __init__(self, examiner: Examiner, threshold: float) -> None:
        self.examiner, self.threshold = examiner, threshold
        self.known: dict[Sentence, list[Reading]] = {}

    def __call__(self, requests: Sequence[Request]) -> None:
        for block in blocks(_sentences(requests), SORTED_WORDS, lambda each: len(each[0].words)):
            if len(self.known) > REMEMBERED:
                self.known.clear()
            new: dict[Sentence, list[Place]] = {}
            for sentence, place in block:
                if sentence in self.known:
                    self._record(place, self.known[sentence])
                else:
                    new.setdefault(sentence, []).append(place)
            for examined in self.examiner(new):
                rows: list[list[Reading]] = [[] for _ in examined.sentences]
                for reading in examined.readings:
                    rows[reading.row].append(reading)
                for sentence, readings in zip(examined.sentences, rows, strict=True):
                    self.known[sentence] = readings
                    for place in new[sentence]:
                        self._record(place, readings)

    def _record(self, place: Place, readings: list[Reading]) -> None:
        request, window, given = place
        for span, reading in zip(given, readings, strict=False):  # the given ones come first
            request.described[span] = _finding(place, span, reading)
        for reading in readings:
            owned = reading.kind != GIVEN and reading.span[0] in window.owns
            if owned and reading.score >= self.threshold:
                implied = reading.kind == IMPLIED
                anchor = _characters(window, reading.opinions[0] if implied else reading.span)
                finding = _finding(place, None if implied else anchor, reading)
                request.found.append(Mention(finding, anchor, reading.fits))


def _sentences(requests: Sequence[Request]) -> Iterator[tuple[Sentence, Place]]:
    for request in requests:
        text, searches, names = request.text, request.searches, tuple(request.names)
        for window, given in with_given(text, request.spans):
            if given or searches:
                words = tuple([text[a:b] for a, b in window.words])
                spans = tuple([words_in(window.words, span) for span in given])
                yield Sentence(words, spans, searches, names), Place(request, window, given)


def _characters(window: Window, words: Span) -> Span:
    return window.words[words[0]][0], window.words[words[1] - 1][1]


def _finding(place: Place, span: Span | None, reading: Reading) -> Finding:
    return make_finding(
        place.request.text,
        span,
        sentiment=reading.sentiment,
        score=reading.score,
        scores=dict(zip(SENTIMENTS, reading.sentiments, strict=True)),
        opinions=[_characters(place.window, opinion) for opinion in reading.opinions],
        category=reading.category,
    )
