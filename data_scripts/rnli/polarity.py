"""The polarity of an aspect in its clause, from the opinion lexicon and negation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from zero_shot_absa.data_scripts.lexicon import Lexicon
from zero_shot_absa.data_scripts.rnli import words
from zero_shot_absa.data_scripts.rnli.clauses import SUBJECTS

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


def find_opinions(phrase: Span) -> list[Token]:
    """The words that may judge `phrase`: its modifiers, its predicates, or a feeling about it."""
    first = phrase.root
    found = [child for child in first.lefts if child.dep_ == "amod" and child.i < phrase.start]
    while first.dep_ == "conj" and first.head.pos_ in ("NOUN", "PROPN") and not found:
        first = first.head
    governor = first.head
    if first.dep_ in ("nsubj", "nsubjpass"):
        for verb in _with_conjuncts(governor):
            found += _predicates(verb)
    elif first.dep_ == "dobj" and governor.lemma_.lower() in words.FEELINGS:
        found.append(governor)
    elif first.dep_ == "pobj" and governor.lower_ in ("with", "by", "about"):
        found += [governor.head] if governor.head.lower_ in words.REACTIONS else []
    return found + [w for word in found if word.pos_ == "ADJ" for w in _with_conjuncts(word)[1:]]


def _with_conjuncts(word: Token) -> list[Token]:
    """`word` and those conjoined after it that have no subject of their own."""
    found = [word]
    for child in word.rights:
        if child.dep_ == "conj" and not any(c.dep_ in SUBJECTS for c in child.children):
            found += _with_conjuncts(child)
    return found


def _predicates(verb: Token) -> Iterator[Token]:
    """What `verb` says of its subject: "is sharp", "is a real joy", "works well", "broke"."""
    if verb.pos_ != "AUX" and not any(c.dep_ in ("dobj", "ccomp") for c in verb.children):
        yield verb
    for child in verb.children:
        if child.dep_ in ("acomp", "oprd", "attr"):
            yield child
            yield from (c for c in child.lefts if c.dep_ == "amod")
        elif child.dep_ == "advmod" and verb.pos_ == "VERB" and child.i >= verb.i - 1:
            yield child
        elif child.dep_ == "xcomp" and verb.lemma_ in ("keep", "seem"):
            yield from _predicates(child)


def read_signs(clause: Span, lexicon: Lexicon) -> dict[int, int]:
    """The sign of each opinion word in `clause` after negation, by token index."""
    signs = {token.i: _sign(token, lexicon) for token in clause}
    return {i: -sign if _is_negated(clause.doc[i]) else sign for i, sign in signs.items() if sign}


def _sign(token: Token, lexicon: Lexicon) -> int:
    word = token.lower_
    if token.i and token.nbor(-1).lower_ == "too" and token.pos_ in ("ADJ", "ADV"):
        return lexicon.get(word, -1) if _is_negated(token) else -1
    if word == "like":
        return int(token.pos_ == "VERB")
    if word == "well":
        return int(token.head.pos_ == "VERB" and token.i > 0 and token.nbor(-1).lower_ != "as")
    if word in words.PREDICATES and token.pos_ == "ADJ" and token.dep_ in ("acomp", "conj"):
        return 1
    if word in words.AMBIGUOUS or (token.pos_ == "ADV" and token.head.pos_ in ("ADJ", "ADV")):
        return 0  # or a mere degree: "pretty slow", "ridiculously good"
    return lexicon.get(word, 0)


def _is_negated(token: Token) -> bool:
    """Whether a negation bears on `token`, itself or through the words that it depends on."""
    while True:
        if any(_negates(child) for child in token.children if child.i < token.i + 3):
            return True
        if token.dep_ == "pobj" and token.head.lower_ == "without":
            return True
        if token.dep_ not in ("acomp", "attr", "amod", "advmod", "dobj", "oprd", "xcomp"):
            return False
        token = token.head


def _negates(token: Token) -> bool:
    is_additive = token.i + 1 < len(token.doc) and token.nbor().lower_ in ("only", "just")
    return token.lower_ in words.NEGATIONS and not is_additive


def read_polarity(phrase: Span, clause: Span, signs: dict[int, int], tone: int) -> str | None:
    """Positive or negative where the opinion words on `phrase` agree, and no stray one differs.

    Neutral where the clause has no sign of a judgement, and None where the rules are in doubt.
    `tone` is the sign of the review's rating: weak evidence must not go against it.
    """
    if any(t.lower_ in words.UNREAL or t.tag_ in ("JJR", "RBR") for t in clause):
        return None
    if not signs:
        return "neutral" if tone >= 0 and _is_bare(phrase, clause) else None
    linked = [word for word in find_opinions(phrase) if word.i in signs]
    # An adjective on another noun has its own target: "nice screen, mediocre battery".
    free = [word for word in clause if word.i in signs and word.dep_ not in ("amod", "acomp")]
    if not linked or len({signs[word.i] for word in linked + free}) > 1:
        return None
    sign = signs[linked[0].i]
    has_negation = any(map(_negates, clause))
    if has_negation and not all(map(_is_negated, linked)):
        return None  # its scope is unclear: "I don't think the food is good"
    is_plain = phrase.root.dep_ == "nsubj" and any(
        word.dep_ == "acomp" and word.head.dep_ in ("ROOT", "conj") for word in linked
    )
    if has_negation and sign > 0 and tone <= 0:
        return None  # "not bad" is faint praise
    if sign == -tone and not is_plain and tone not in signs.values():
        return None
    return _name(sign)


def read_leaning(phrase: Span, signs: dict[int, int]) -> str:
    """A best guess: the majority of the opinion words on `phrase`, or else in its clause."""
    linked = sum(signs.get(word.i, 0) for word in find_opinions(phrase))
    return _name(linked or sum(signs.values()))


def _name(sign: int) -> str:
    return "positive" if sign > 0 else "negative" if sign < 0 else "neutral"


def _is_bare(phrase: Span, clause: Span) -> bool:
    """Whether nothing in `clause` hints at a judgement that the lexicon cannot see."""
    return phrase.root.dep_ in ("dobj", "pobj", "conj") and not any(
        token.dep_ in ("acomp", "attr", "oprd")
        or (token.pos_ == "ADJ" and not phrase.start <= token.i < phrase.end)
        or token.tag_ == "MD"
        or token.lower_ in words.CHARGED
        for token in clause
    )
