"""Reads texts with an NLI model: AE, then ASC, then categories, each batched across the texts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from transformers import PreTrainedModel, PreTrainedTokenizerBase

from zero_shot_absa.core.categories import Categories, spoken
from zero_shot_absa.core.errors import InputError
from zero_shot_absa.core.records import OVERALL, SENTIMENTS, Finding, Span, make_finding
from zero_shot_absa.pipelines.batching import blocks
from zero_shot_absa.pipelines.nli.casting import Casting, choose_casting, sentiment_chances
from zero_shot_absa.pipelines.nli.entailment import Pair, Verdict, judge
from zero_shot_absa.pipelines.requests import Mention, Request, touches
from zero_shot_absa.pipelines.windows import Window, with_given

BLOCK_WORDS = 3000
MAX_ASPECT_CHARACTERS = 100  # of an aspect in a hypothesis, so that the pair always fits
FITS = 0.5  # the entailment that puts an aspect in a category
IMPLIES = 0.9  # and that makes a sentence be about a name that it does not hold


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
        return max(self.chances) != self.chances[SENTIMENTS.index("neutral")]


def _cut(text: str, span: Span) -> str:
    """`text[span]`, with any half of a surrogate pair, which tokenizers refuse, replaced."""
    return text[span[0] : span[1]].encode(errors="replace").decode()


def _target(sentence: Sentence, span: Span, given: bool = False) -> Target:
    words = _cut(sentence.request.text, span)[:MAX_ASPECT_CHARACTERS]
    return Target(sentence, span, words, given=given)


class NliReader:
    """Fills in requests by asking a three-way NLI model."""

    def __init__(self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
        self.model, self.tokenizer = model, tokenizer

    def check(self, casting: Any = "default", templates: Any = None, **options: Any) -> None:
        """Refuse bad options before any text is read."""
        choose_casting(casting, templates)
        entity = options.pop("entity", "Product")
        if not isinstance(entity, str) or not entity.strip():
            raise InputError(f"entity names what is reviewed, as in 'Laptop'; got {entity!r}.")
        if options:
            raise InputError(
                f"An NLI model has no option {min(options)!r}. It takes aspects, categories, "
                "entity, casting, templates and batch_size."
            )

    def read(
        self,
        requests: Sequence[Request],
        batch_size: int,
        categories: Categories | None = None,
        entity: str = "Product",
        casting: str = "default",
        templates: Mapping[str, str | None] | None = None,
    ) -> None:
        """Set each request's `found` and `described`."""
        ask = partial(judge, self.model, self.tokenizer, size=batch_size)
        questions = Questions(ask, choose_casting(casting, templates), entity, categories or {})
        sentences = (
            Sentence(request, window, given, _cut(request.text, window.span))
            for request in requests
            for window, given in with_given(request.text, request.spans)
        )
        for block in blocks(sentences, BLOCK_WORDS, lambda sentence: len(sentence.window.words)):
            questions.answer(block)


@dataclass
class Questions:
    """The steps of one call, with its options."""

    ask: Callable[[Iterable[Pair]], dict[Pair, Verdict]]
    casting: Casting
    entity: str
    categories: Categories
    _fit: dict[Pair, Verdict] = field(default_factory=dict)

    def answer(self, sentences: list[Sentence]) -> None:
        targets = [_target(s, span, given=True) for s in sentences for span in s.given]
        targets += self._extract([s for s in sentences if s.request.searches])
        self._classify(targets)
        targets = [t for t in targets if t.given or t.is_judged or not self._is_whole(t)]
        self._fit |= self.ask({pair for t in targets for pair in self._topics(t)} - set(self._fit))
        for target in targets:
            self._record(target)
        self._record_implied(sentences, targets)

    def _pair(self, template: str, target: Target) -> Pair:
        return target.sentence.premise, template.format(entity=self.entity, aspect=target.words)

    def _about(self, words: str) -> str:
        return self.casting.category.format(entity=self.entity, category=spoken(words))

    def _is_whole(self, target: Target) -> bool:
        wholes, words = self.casting.wholes, target.words.lower()
        return wholes is not None and (words == self.entity.lower() or words in wholes)

    def _extract(self, sentences: list[Sentence]) -> Iterator[Target]:
        """AE, and step 1 of E2E. Of two aspects that overlap, the one more entailed stays."""
        if not sentences:
            return
        spans = self.casting.candidates(
            [s.premise for s in sentences], [s.window for s in sentences]
        )
        groups = [
            [_target(s, (s.window.words[a][0], s.window.words[b - 1][1])) for a, b in found]
            for s, found in zip(sentences, spans, strict=True)
        ]
        has = partial(self._pair, self.casting.aspect)
        verdicts = self.ask(has(t) for group in groups for t in group if not self._is_whole(t))
        for group in groups:
            yield from filter(self._is_whole, group)
            asked = [(verdicts[has(t)], t) for t in group if not self._is_whole(t)]
            taken: list[Span] = []
            for verdict, target in sorted(asked, key=lambda pair: -pair[0].entailment):
                if (
                    self.casting.is_aspect(verdict)
                    and target.span
                    and not touches(target.span, taken)
                ):
                    taken = sorted([*taken, target.span])
                    target.confidence = verdict.entailment
                    yield target

    def _classify(self, targets: list[Target]) -> None:
        """ASC, and step 2 of E2E."""
        templates = self.casting.sentiment_templates
        verdicts = self.ask(self._pair(template, t) for t in targets for template in templates)
        for t in targets:
            t.chances = sentiment_chances(*(verdicts[self._pair(each, t)] for each in templates))

    def _topics(self, target: Target) -> Iterator[Pair]:
        """Whether an aspect is about each category. The sentence is left out, since it would
        entail the topics of all its aspects, and so each distinct aspect is asked about once."""
        names = [] if target.given else list(target.sentence.request.names)
        for name, words in self.categories.items():
            names += [name, *words]
        if not self._is_whole(target):
            yield from ((self._about(target.words), self._about(name)) for name in names)

    def _record(self, target: Target) -> None:
        request, premise = target.sentence.request, self._about(target.words)

        def fit(*names: str) -> float:
            return max(self._fit[premise, self._about(name)].entailment for name in names)

        if whole := self._is_whole(target):
            category: str | None = OVERALL
        else:
            chances = {name: fit(name, *words) for name, words in self.categories.items()}
            category = max(chances, key=chances.__getitem__, default=None)
            category = category if category and chances[category] > FITS else None
        assert target.span
        if target.given:
            request.described[target.span] = target.finding(category)
        else:
            fits = (n for n in request.names if (n.lower() == OVERALL if whole else fit(n) > FITS))
            request.found.append(Mention(target.finding(category), target.span, frozenset(fits)))

    def _record_implied(self, sentences: list[Sentence], targets: list[Target]) -> None:
        """A name asked about that a sentence judges without naming it: "it cost a fortune"."""
        named = {
            (id(t.sentence), name)
            for t in targets
            if not t.given and not self._is_whole(t)
            for name in t.sentence.request.names
            if self._fit[self._about(t.words), self._about(name)].entailment > FITS
        }
        open_names = [
            Target(s, None, name)
            for s in sentences
            for name, occurrences in s.request.names.items()
            if (id(s), name) not in named and not touches(s.window.span, occurrences)
        ]
        verdicts = self.ask((t.sentence.premise, self._about(t.words)) for t in open_names)
        for t in open_names:
            t.confidence = verdicts[t.sentence.premise, self._about(t.words)].entailment
        implied = [t for t in open_names if t.confidence > IMPLIES]
        self._classify(implied)
        for t in implied:
            if t.is_judged:
                start = t.sentence.window.owned_span[0]
                mention = Mention(t.finding(t.words), (start, start), frozenset([t.words]))
                t.sentence.request.found.append(mention)
