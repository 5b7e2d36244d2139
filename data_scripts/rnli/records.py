"""What the rules read from a parsed sentence, and the rows that they make of it."""

from typing import NamedTuple

LABELS = ("entailment", "neutral", "contradiction")
ENTAILMENT, NEUTRAL, CONTRADICTION = LABELS


class Mention(NamedTuple):
    """A noun phrase, and its dependency links to opinion words and to other nouns."""

    text: str  # in small letters
    head: str  # the lemma of its last noun
    polarity: str | None  # None where the rules are in doubt
    leaning: str  # its polarity, or a best guess where that is None
    opinions: tuple[str, ...]  # the adjectives and lexicon words that describe it
    peers: tuple[str, ...]  # the heads conjoined with it
    owner: str | None  # the head of what "has" it
    is_offered: bool  # "comes with a charger", "ordered the soup"
    is_rival: bool  # "better than a Dell", "bought at Target"
    is_name: bool
    determiner: str | None

    @property
    def is_judged(self) -> bool:
        return self.polarity in ("positive", "negative")


class Clause(NamedTuple):
    """A stretch of a sentence with one subject, as it would read in the middle of another."""

    text: str
    mentions: tuple[Mention, ...]

    @property
    def key(self) -> str:
        """The same for clauses that differ only in case, spacing and punctuation."""
        return "".join(filter(str.isalnum, self.text.lower()))


class Sentence(NamedTuple):
    """A sentence as it was written, and its clauses."""

    text: str
    clauses: tuple[Clause, ...]

    @property
    def mentions(self) -> list[Mention]:
        return [mention for clause in self.clauses for mention in clause.mentions]


class Row(NamedTuple):
    """One example. The fields are the dataset's columns."""

    premise: str
    hypothesis: str
    label: str
    aspect: str
    category: str
    premise_polarity: str | None
    hypothesis_polarity: str
