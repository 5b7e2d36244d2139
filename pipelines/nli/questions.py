"""The steps of E2E ABSA as NLI: AE, then ASC, then categories, each batched across sentences."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from zero_shot_absa.core.categories import Categories, spoken
from zero_shot_absa.core.records import OVERALL, Span
from zero_shot_absa.pipelines.nli.casting import Casting, sentiment_chances
from zero_shot_absa.pipelines.nli.entailment import Pair, Verdict
from zero_shot_absa.pipelines.nli.targets import Sentence, Target, make_target
from zero_shot_absa.pipelines.requests import Mention, touches

FITS = 0.5  # the entailment that puts an aspect in a category
IMPLIES = 0.7  # and that makes a sentence be about a name that it does not hold


@dataclass
class Questions:
    """The steps of one call, with its options."""

    ask: Callable[[Iterable[Pair]], dict[Pair, Verdict]]
    casting: Casting
    entity: str
    categories: Categories
    _fit: dict[Pair, Verdict] = field(default_factory=dict)

    def answer(self, sentences: list[Sentence]) -> None:
        targets = [make_target(s, span, given=True) for s in sentences for span in s.given]
        targets += self._extract([s for s in sentences if s.request.searches])
        self._classify(targets)
        targets = [t for t in targets if t.given or t.is_judged or not self._is_whole(t)]
        self._fit |= self.ask(p for t in targets for p in self._topics(t) if p not in self._fit)
        for target in targets:
            self._record(target)
        self._record_implied(sentences, targets)

    def _pair(self, template: str, target: Target) -> Pair:
        return target.sentence.premise, template.format(entity=self.entity, aspect=target.words)

    def _about(self, words: str) -> str:
        return self.casting.category.format(entity=self.entity, category=spoken(words))

    def _is_whole(self, target: Target) -> bool:
        wholes, words = self.casting.wholes, target.words.lower()
        names = (words, words.removesuffix("s"))
        return wholes is not None and (self.entity.lower() in names or not wholes.isdisjoint(names))

    def _extract(self, sentences: list[Sentence]) -> Iterator[Target]:
        """AE, and step 1 of E2E. Of two aspects that overlap, the one more entailed stays."""
        if not sentences:
            return
        spans = self.casting.candidates(
            [s.premise for s in sentences], [s.window for s in sentences]
        )
        groups = [
            [make_target(s, (s.window.words[a][0], s.window.words[b - 1][1])) for a, b in found]
            for s, found in zip(sentences, spans, strict=True)
        ]
        if self.casting.judged_suffices:
            self._classify([target for group in groups for target in group])
        has = partial(self._pair, self.casting.aspect)
        doubtful = [t for g in groups for t in g if not (t.is_judged or self._is_whole(t))]
        verdicts = self.ask(map(has, doubtful))
        for target in doubtful:
            verdict = verdicts[has(target)]
            target.confidence = verdict.entailment if self.casting.is_aspect(verdict) else 0
        for group in groups:
            taken: list[Span] = []
            for target in sorted(group, key=lambda target: -target.confidence):
                if target.confidence and target.span and not touches(target.span, taken):
                    insort(taken, target.span)
                    yield target

    def _classify(self, targets: list[Target]) -> None:
        """ASC, and step 2 of E2E."""
        templates = self.casting.sentiment_templates
        targets = [target for target in targets if not target.chances]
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
