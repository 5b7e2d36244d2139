"""Runs a tagger on sentences. Places count words, so a reading serves every copy of a sentence."""

import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zero_shot_absa.core.records import SENTIMENTS, Span
from zero_shot_absa.modeling.tagger.configuration import AbsaTaggerConfig
from zero_shot_absa.modeling.tagger.inference import Said
from zero_shot_absa.pipelines.backends.interface import Backend
from zero_shot_absa.pipelines.batching import pad, pad_with_mask
from zero_shot_absa.pipelines.decoding import Run, Thresholds, decode_runs, on_words, trim
from zero_shot_absa.pipelines.matching import NameMatcher, NameTable, categorise, fitting
from zero_shot_absa.pipelines.pieces import Pieces
from zero_shot_absa.pipelines.requests import touches

ASPECT, IMPLIED, GIVEN = "aspect", "implied", "given"
TAGGED = Thresholds(word=0.4, run=0.6)  # for aspects, the config has its own `run`
OPINIONS = Thresholds(word=0.4, run=0.4)
SURE_OPINION = 0.65  # below this, only the best opinion of a judged finding is kept


class Sentence(NamedTuple):
    """Words, the spans given in them, whether to search for more, and the names asked about."""

    words: tuple[str, ...]
    given: tuple[Span, ...] = ()
    searches: bool = True
    names: tuple[str, ...] = ()


class Reading(NamedTuple):
    """A finding in one row of a batch. An implied one's `span` is one of its opinions."""

    row: int
    kind: str
    span: Span
    sentiment: str
    score: float
    sentiments: list[float]
    opinions: list[Span]
    category: str | None
    fits: frozenset[str]


class Examined(NamedTuple):
    """A batch with its `(rows, words, 2, 3)` tags, its readings, and all said about those."""

    sentences: list[Sentence]
    tags: np.ndarray
    readings: list[Reading]
    said: Said[np.ndarray] | None


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


@dataclass(frozen=True)
class Examiner:
    """A back end with the settings of one call.

    Attributes:
        table: The user's categories, if any.
        doubtful: Whether to keep the runs that the tags are less sure of than their cut asks.
    """

    config: AbsaTaggerConfig
    matcher: NameMatcher
    batch_size: int
    table: NameTable | None = None
    doubtful: bool = False

    @property
    def backend(self) -> Backend:
        return self.matcher.backend

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[Examined]:
        """The sentences in batches, in an order of the back end's choice."""
        rows = [(sentence, self.matcher.words(sentence.words)) for sentence in sentences]
        self.matcher.embed({name for sentence, _ in rows for name in sentence.names})  # at once
        batches = self.backend.batches(rows, self.batch_size, lambda row: len(row[1].ids))
        if min(self.backend.streams, len(batches)) <= 1:
            yield from map(self._examine, batches)
        else:  # the model lets go of the interpreter's lock, so decoding overlaps with it
            with ThreadPoolExecutor(self.backend.streams) as streams:
                yield from streams.map(self._examine, batches)

    def _examine(self, batch: list[tuple[Sentence, Pieces]]) -> Examined:
        sentences, pieces = map(list, zip(*batch, strict=True))
        ids, mask = pad_with_mask([row.ids for row in pieces], self.matcher.words.pad_id)
        firsts = pad([row.bounds[:-1] for row in pieces], 0)
        tagged = self.backend.tag(ids, mask)
        tags = on_words(tagged.tags, firsts)
        candidates = list(self._candidates(sentences, tags))
        if not candidates:
            return Examined(sentences, tags, [], None)

        spans = np.array(
            [
                (row, pieces[row].bounds[run.first], pieces[row].bounds[run.last], kind == IMPLIED)
                for row, kind, run in candidates
            ],
            dtype=np.int64,
        )
        names = sorted({name for each in {s.names for s in sentences} for name in each})
        asked = self.matcher.table({name: [] for name in names}) if names else None
        vectors = [table.vectors for table in (self.table, asked) if table]
        compared = np.concatenate(vectors) if vectors else tagged.name_vectors[:1]  # never empty
        said = self.backend.describe(tagged.states, mask, spans, compared)
        described = zip(
            candidates,
            said.sentiments.tolist(),
            decode_runs(on_words(said.opinions, firsts[spans[:, 0]]), OPINIONS),
            categorise(said, self.config.headings, self.table),
            fitting(said, asked) if asked else [frozenset()] * len(spans),
            strict=True,
        )
        readings = []
        for (row, kind, run), sentiments, runs, category, fits in described:
            best, span = max(sentiments), (run.first, run.last)
            sentiment = SENTIMENTS[sentiments.index(best)]
            opinions = _opinions(runs, sentences[row].words, kind, span, sentiment)
            score = self._calibrated(best * run.confidence, kind)
            readings.append(
                Reading(row, kind, span, sentiment, score, sentiments, opinions, category, fits)
            )
        return Examined(sentences, tags, readings, said)

    def _candidates(
        self, sentences: list[Sentence], tags: np.ndarray
    ) -> Iterator[tuple[int, str, Run]]:
        for row, sentence in enumerate(sentences):
            for span in sentence.given:
                yield row, GIVEN, Run(*span, 1.0)
        cuts = {ASPECT: self.config.aspect_cut, IMPLIED: TAGGED.run}
        for layer, (kind, cut) in enumerate(cuts.items()):
            least = TAGGED._replace(run=0.0 if self.doubtful else cut)
            for row, runs in enumerate(decode_runs(tags[:, :, layer], least)):
                if runs and sentences[row].searches:
                    for run in trim(runs, sentences[row].words, is_aspect=kind == ASPECT):
                        yield row, kind, run

    def _calibrated(self, confidence: float, kind: str) -> float:
        slope, bias = self.config.calibration.get(kind, (1.0, 0.0))
        return 1 / (1 + math.exp(-slope * log_odds(confidence) - bias))


def _opinions(
    runs: list[Run], words: Sequence[str], kind: str, span: Span, sentiment: str
) -> list[Span]:
    runs = list(trim(runs, words, is_aspect=False))
    bar = SURE_OPINION
    if sentiment != "neutral" and kind != IMPLIED:
        bar = min(bar, max((run.confidence for run in runs), default=bar))
    opinions = [(run.first, run.last) for run in runs if run.confidence >= bar]
    if kind == IMPLIED and not touches(span, opinions):
        return sorted([*opinions, span])
    return opinions
