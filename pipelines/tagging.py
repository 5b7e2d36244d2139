"""Reads texts with a tagger: batches their sentences, and decodes tags into findings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from zero_shot_absa.core.categories import Categories
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import OVERALL, SENTIMENTS, Span, make_finding
from zero_shot_absa.modeling.tagger.modeling import AbsaTagger
from zero_shot_absa.modeling.tagger.outputs import Description
from zero_shot_absa.pipelines.batching import batches_by_length, blocks, pad, pad_with_mask
from zero_shot_absa.pipelines.matching import NameMatcher
from zero_shot_absa.pipelines.pieces import Pieces, WordTokenizer
from zero_shot_absa.pipelines.requests import Mention, Request, touches
from zero_shot_absa.pipelines.windows import Window, with_given, words_in

SORTED_WORDS = 60_000  # how much is sorted by length at a time
# How likely a word must be to lie inside a span of each kind.
ASPECT_THRESHOLD = 0.5
IMPLIED_THRESHOLD = 0.45
OPINION_THRESHOLD = 0.45


class Sentence(NamedTuple):
    """A window of a request's text, with the given spans that lie in it."""

    request: Request
    window: Window
    given: list[Span]
    pieces: Pieces


class Run(NamedTuple):
    """The words `first:last` of a sentence, and how sure the tags are of them."""

    first: int
    last: int
    confidence: float


class Candidate(NamedTuple):
    """A run in one row of a batch: an aspect, an implied finding's opinion, or a given span."""

    row: int
    run: Run
    implied: bool = False
    given: Span | None = None


def decode_runs(logits: Tensor, firsts: Tensor, threshold: float) -> list[list[Run]]:
    """Each row's tagged runs, from `(rows, tokens, 3)` O, B and I logits.

    `firsts` has each word's first token, and is padded with zeros.
    """
    chances = logits.softmax(-1).gather(1, firsts.unsqueeze(-1).expand(-1, -1, 3))
    outside, begin, inside = chances.cpu().numpy().transpose(2, 0, 1)
    tagged = (outside < 1 - threshold) & (firsts > 0).cpu().numpy()
    runs: list[list[Run]] = [[] for _ in tagged]
    rows, words = tagged.nonzero()
    begins, sure = (begin > inside)[tagged].tolist(), (1 - outside[tagged]).tolist()
    for row, word, new, chance in zip(rows.tolist(), words.tolist(), begins, sure, strict=True):
        if not new and runs[row] and (run := runs[row][-1]).last == word:
            mean = run.confidence + (chance - run.confidence) / (word + 1 - run.first)
            runs[row][-1] = Run(run.first, word + 1, mean)
        else:
            runs[row].append(Run(word, word + 1, chance))
    return runs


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
                    pieces = self.words([text[a:b] for a, b in window.words])
                    yield Sentence(request, window, given, pieces)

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
        opinions = decode_runs(said.opinion_logits, firsts[spans[:, 0]], OPINION_THRESHOLD)
        sentiments = said.sentiment_logits.softmax(-1).tolist()
        labels = self._categories(said, categories)
        fits = self._fits(said, [batch[candidate.row].request for candidate in candidates])
        for candidate, *about in zip(candidates, opinions, sentiments, labels, fits, strict=True):
            _record(batch[candidate.row], candidate, *about)

    def _candidates(
        self, batch: list[Sentence], logits: Tensor, firsts: Tensor
    ) -> Iterator[Candidate]:
        aspects = decode_runs(logits[..., :3], firsts, ASPECT_THRESHOLD)
        implied = decode_runs(logits[..., 3:], firsts, IMPLIED_THRESHOLD)
        for row, (request, window, given, _) in enumerate(batch):
            for span in given:
                yield Candidate(row, Run(*words_in(window.words, span), 1.0), given=span)
            if request.searches:
                for is_implied, runs in ((False, aspects[row]), (True, implied[row])):
                    yield from (
                        Candidate(row, r, is_implied) for r in runs if r.first in window.owns
                    )

    def _categories(self, said: Description, categories: Categories | None) -> list[str | None]:
        if categories is None:
            names, scores = self.model.config.headings, said.heading_logits
        else:
            names = list(categories)
            scores = torch.nn.functional.pad(self.matcher.fit(said, categories), (0, 1))
        choices = [*names, None, OVERALL]
        chosen = scores.argmax(-1).masked_fill(said.overall_logits > 0, -1)
        return [choices[index] for index in chosen.tolist()]

    def _fits(self, said: Description, requests: list[Request]) -> list[frozenset[str]]:
        """For each span, which of the names asked about it fits as a category."""
        asked: Categories = {name: [] for request in requests for name in request.names}
        if not asked:
            return [frozenset()] * len(requests)
        margins = self.matcher.fit(said, asked).tolist()
        return [
            frozenset(
                name
                for name, margin in zip(asked, row, strict=True)
                if (name.lower() == OVERALL if overall else margin > 0)
            )
            for row, overall in zip(margins, (said.overall_logits > 0).tolist(), strict=True)
        ]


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
    opinions = [_characters(window, run) for run in runs]
    if candidate.implied and not touches(anchor, opinions):
        opinions = sorted([*opinions, anchor])
    best = max(sentiments)
    finding = make_finding(
        request.text,
        None if candidate.implied else anchor,
        sentiment=SENTIMENTS[sentiments.index(best)],
        score=best * candidate.run.confidence,
        scores=dict(zip(SENTIMENTS, sentiments, strict=True)),
        opinions=opinions,
        category=category,
    )
    if candidate.given:
        request.described[anchor] = finding
    else:
        request.found.append(Mention(finding, opinions[0] if candidate.implied else anchor, fits))
