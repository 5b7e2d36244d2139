"""Decides which of a category's noun phrases are aspects, which are not, and which are in doubt."""

import re
from collections import Counter
from collections.abc import Set

from zero_shot_absa.data_scripts.lexicon import Lexicon
from zero_shot_absa.data_scripts.rnli import words
from zero_shot_absa.data_scripts.rnli.propagation import is_reached, propagate, prune_clause
from zero_shot_absa.data_scripts.rnli.records import Mention, Sentence

_TIDY = re.compile(r"[^\W\d_]{2,}(?:[ -][^\W_]+){0,3}")


class AspectSet:
    """One category's targets after double propagation and pruning.

    `background` counts the head nouns of all categories. A noun that is far commoner here than in
    the others needs less support, and one that is not, and is never judged, is no aspect.
    """

    def __init__(
        self,
        category: str,
        sentences: list[Sentence],
        seeds: Set[str],
        lexicon: Lexicon,
        background: Counter[str],
    ) -> None:
        mentions = [mention for sentence in sentences for mention in sentence.mentions]
        self._lexicon, self._seeds = lexicon, seeds
        self._seen = Counter(m.head for m in mentions)
        self._phrases = Counter(m.text for m in mentions)
        self._names = Counter(m.head for m in mentions if m.is_name)
        self._rivals = Counter(m.head for m in mentions if m.is_rival)

        targets, opinions = propagate(mentions, seeds, lexicon)
        supported = [
            mention
            for sentence in sentences
            for clause in sentence.clauses
            for mention in prune_clause(
                [m for m in clause.mentions if m.is_offered or is_reached(m, targets, opinions)],
                self._seen,
            )
        ]
        self._support = Counter(m.head for m in supported)
        self._phrase_support = Counter(m.text for m in supported)

        elsewhere = background.total() - len(mentions)
        self._typical = {
            head
            for head, count in self._seen.items()
            if count * elsewhere > 4 * (background[head] - count + 1) * len(mentions)
        }
        # "This laptop" and "my dog" point at the product as a whole or at the writer's own world.
        this = Counter(m.head for m in mentions if m.determiner == "this")
        pointed = this + Counter(m.head for m in mentions if m.determiner == "my")
        named = {word.removesuffix("s") for word in re.findall("[a-z]+", category.lower())}
        wholes = sorted(word for word in named if this[word] > 1)
        self._pointed = {h for h, n in pointed.items() if n > 2 and n >= 0.3 * self._seen[h]}
        self._pointed.update(wholes)
        self.entities = ["Product", *(word.capitalize() for word in wholes if word != "product")]

    def verdict(self, mention: Mention) -> bool | None:
        """True for an aspect, False for a phrase that is surely none, None in doubt."""
        head, text = mention.head, mention.text
        if not _TIDY.fullmatch(text) or head in words.UNCERTAIN:
            return None
        if head in words.COMPOUND_HEADS and " " in text:
            support = self._phrase_support[text]
            return (support > 2 and 3 * support >= self._phrases[text]) or None
        if head in words.NON_ASPECTS or head in self._pointed:
            return False
        if 3 * self._names[head] > 2 * self._seen[head]:
            return False if 3 * self._rivals[head] >= self._seen[head] > 1 else None
        if self._is_target(mention):
            is_judging = any(word in self._lexicon for word in text.split())
            is_other = mention.is_rival or mention.determiner in ("this", "your", "another")
            return None if is_judging or is_other else True
        is_stray = self._seen[head] > 4 and self._support[head] < 0.05 * self._seen[head]
        is_plain = " " not in text and not mention.opinions
        return False if is_stray and is_plain and head not in self._typical else None

    def _is_target(self, mention: Mention) -> bool:
        """Global pruning: the rules must reach a noun more than once, and not by mere chance."""
        seen, support = self._seen[mention.head], self._support[mention.head]
        if support < 3 and not (mention.is_judged or mention.is_offered or mention.peers):
            return False
        if seen == 1:
            return mention.determiner == "the" and mention.is_judged
        if mention.head in self._typical or mention.head in self._seeds:
            return support >= 0.18 * seen
        return support > 1 and support >= 0.45 * seen
