"""Reads a parse into plain records: clauses, and the noun phrases in them with their links."""

from typing import TYPE_CHECKING

from zero_shot_absa.core.parsing import noun_phrases
from zero_shot_absa.data_scripts.lexicon import Lexicon
from zero_shot_absa.data_scripts.rnli import words
from zero_shot_absa.data_scripts.rnli.clauses import split_clauses
from zero_shot_absa.data_scripts.rnli.polarity import (
    find_opinions,
    read_leaning,
    read_polarity,
    read_signs,
)
from zero_shot_absa.data_scripts.rnli.records import Clause, Mention, Sentence

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token


def read_sentence(doc: Doc, lexicon: Lexicon, tone: int = 0) -> Sentence:
    """`tone` is 1 in a review with a good rating, -1 in one with a bad rating, else 0."""
    clauses = [_read_clause(span, lexicon, tone) for span in split_clauses(doc) if len(span)]
    return Sentence(doc.text, tuple(clauses))


def _read_clause(clause: Span, lexicon: Lexicon, tone: int) -> Clause:
    signs = read_signs(clause, lexicon)
    mentions = [
        _read_mention(phrase, signs, read_polarity(phrase, clause, signs, tone))
        for phrase in noun_phrases(clause)
    ]
    first, text = clause[0], clause.text
    if first.is_title and first.pos_ != "PROPN" and first.text != "I":
        text = text[0].lower() + text[1:]
    return Clause(text, tuple(mentions))


def _read_mention(phrase: Span, signs: dict[int, int], polarity: str | None) -> Mention:
    noun = phrase.root
    verb = noun.head.lemma_.lower() if noun.dep_ == "dobj" else None
    preposition = noun.head.lower_ if noun.dep_ == "pobj" else None
    governor = noun.head.head.lemma_.lower()
    owners = [_lemma(c) for c in noun.head.lefts if c.dep_ == "nsubj"] if verb == "have" else []
    determiners = [child.lower_ for child in noun.lefts if child.dep_ in ("det", "poss")]
    is_name = noun.pos_ == "PROPN" and not noun.is_lower
    return Mention(
        text=phrase.text.lower(),
        head=_lemma(noun),
        polarity=polarity,
        leaning=polarity or read_leaning(phrase, signs),
        opinions=tuple(
            word.lower_ for word in find_opinions(phrase) if word.pos_ == "ADJ" or word.i in signs
        ),
        peers=tuple(_lemma(peer) for peer in noun.conjuncts),
        owner=owners[0] if owners else None,
        is_offered=verb in words.OFFERING or (preposition, governor) == ("with", "come"),
        is_rival=preposition in ("than", "unlike")
        or (preposition in ("to", "with") and governor == "compare")
        or (is_name and not determiners and preposition in ("at", "from", "in")),
        is_name=is_name,
        determiner=determiners[0] if determiners else None,
    )


def _lemma(token: Token) -> str:
    return token.lemma_.lower()
