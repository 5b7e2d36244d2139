"""Reads texts with a tagger: batches their sentences, and decodes tags into findings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from zero_shot_absa.core.categories import Categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import SENTIMENTS, Span, make_finding
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.pipelines.batching import batches_by_length, blocks, pad, pad_with_mask
from zero_shot_absa.pipelines.decoding import Run, Thresholds, decode_runs, trim
from zero_shot_absa.pipelines.matching import NameMatcher
from zero_shot_absa.pipelines.pieces import Pieces, WordTokenizer
from zero_shot_absa.pipelines.requests import Mention, Request, touches
from zero_shot_absa.pipelines.windows import Window, with_given, words_in

SORTED_WORDS = 60_000  # how much is sorted by length at a time
ASPECTS = Thresholds(word=0.4, run=0.75)
IMPLIED = Thresholds(word=0.4, run=0.6)
OPINIONS = Thresholds(word=0.4, run=0.4)
SURE_OPINION = 0.65  # below this, only the best opinion of a judged finding is kept


class Sentence(NamedTuple):
    """A window of a request's text, with the given spans that lie in it."""

    request: Request
    window: Window
    given: list[Span]
    words: list[str]
    pieces: Pieces


class Candidate(NamedTuple):
    """A run in one row of a batch: an aspect, an implied finding's opinion, or a given span."""

    row: int
    run: Run
    implied: bool = False
    given: Span | None = None


def _characters(window: Window, run: Run) -> Span:
    return window.words[run.first][0], window.words[run.last - 1][1]


class TaggerReader:
    """Fills in requests with one encoder pass for each sentence."""

    def __init__(self, model: AbsaTagger, tokenizer: PreTrainedTokenizerBase) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.words = WordTokenizer(tokenizer)
        self.matcher = NameMatcher(model, self.words)

    def check(self, **options: object) -> None:
        """Refuse options that would do nothing. `entity` is only a hint, which is not needed."""
        if unknown := sorted(options.keys() - {"entity"}):
            raise InputError(
                f"A tagger has no option {unknown[0]!r}. It takes aspects, categories and "
                "batch_size; casting and templates are for NLI models."
            )

    @torch.inference_mode()
    def read(
        self,
        requests: Sequence[Request],
        batch_size: int,
        categories: Categories | None = None,
        entity: str | None = None,
    ) -> None:
        """Set each request's `found` and `described`."""
        for block in blocks(self._sentences(requests), SORTED_WORDS, lambda s: len(s.pieces.ids)):
            for batch in batches_by_length(block, batch_size, lambda s: len(s.pieces.ids)):
                self._read_batch(batch, categories)

    def _sentences(self, requests: Sequence[Request]) -> Iterator[Sentence]:
        for request in requests:
            text = request.text
            for window, given in with_given(text, request.spans):
                if given or request.searches:
                    words = [text[a:b] for a, b in window.words]
                    yield Sentence(request, window, given, words, self.words(words))

    def _read_batch(self, batch: list[Sentence], categories: Categories | None) -> None:
        device = self.model.device
        ids, mask = pad_with_mask([sentence.pieces.ids for sentence in batch], self.words.pad_id)
        firsts = pad([sentence.pieces.bounds[:-1] for sentence in batch], 0).to(device)
        mask = mask.to(device)
        output = self.model(ids.to(device), mask)
        candidates = list(self._candidates(batch, output.logits, firsts))
        if not candidates:
            return
        tokens = [
            (row, (bounds := batch[row].pieces.bounds)[run.first], bounds[run.last], implied)
            for row, run, implied, _ in candidates
        ]
        spans = torch.tensor(tokens, device=device)
        said = self.model.describe(output.last_hidden_state, mask, spans)
        opinions = decode_runs(said.opinion_logits, firsts[spans[:, 0]], OPINIONS)
        sentiments = said.sentiment_logits.softmax(-1).tolist()
        labels = self.matcher.categorise(said, categories)
        fits = self.matcher.fitting(said, [batch[each.row].request.names for each in candidates])
        for each in zip(candidates, opinions, sentiments, labels, fits, strict=True):
            _record(batch[each[0].row], *each)

    def _candidates(
        self, batch: list[Sentence], logits: Tensor, firsts: Tensor
    ) -> Iterator[Candidate]:
        aspects = decode_runs(logits[..., :3], firsts, ASPECTS)
        implied = decode_runs(logits[..., 3:], firsts, IMPLIED)
        for row, (request, window, given, words, _) in enumerate(batch):
            for span in given:
                yield Candidate(row, Run(*words_in(window.words, span), 1.0), given=span)
            if request.searches:
                for is_implied, runs in ((False, aspects[row]), (True, implied[row])):
                    for run in trim(runs, words, is_aspect=not is_implied):
                        if run.first in window.owns:
                            yield Candidate(row, run, is_implied)


def _record(
    sentence: Sentence,
    candidate: Candidate,
    runs: list[Run],
    sentiments: list[float],
    category: str | None,
    fits: frozenset[str],
) -> None:
    """Add one finding to its request."""
    request, window = sentence.request, sentence.window
    anchor = candidate.given or _characters(window, candidate.run)
    best = max(sentiments)
    sentiment = SENTIMENTS[sentiments.index(best)]
    runs = list(trim(runs, sentence.words, is_aspect=False))
    bar = SURE_OPINION
    if sentiment != "neutral" and not candidate.implied:
        bar = min(bar, max((run.confidence for run in runs), default=bar))
    opinions = [_characters(window, run) for run in runs if run.confidence >= bar]
    if candidate.implied and not touches(anchor, opinions):
        opinions = sorted([*opinions, anchor])
    finding = make_finding(
        request.text,
        None if candidate.implied else anchor,
        sentiment=sentiment,
        score=best * candidate.run.confidence,
        scores=dict(zip(SENTIMENTS, sentiments, strict=True)),
        opinions=opinions,
        category=category,
    )
    if candidate.given:
        request.described[anchor] = finding
    else:
        request.found.append(Mention(finding, opinions[0] if candidate.implied else anchor, fits))
