"""spaCy's English parser, and the noun phrases that are candidate aspects."""

from functools import cache
from typing import TYPE_CHECKING

from zero_shot_absa.core.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token

PARSER = "en_core_web_sm"

# Modifiers that say which kind of thing is meant, and pass no judgement on it.
_CLASSIFYING = frozenset(
    "acoustic american asian audio automatic backlit baked boiled braised chinese digital dining "
    "double electric external french fried front graphic greek green grilled iced indian indoor "
    "internal italian japanese korean main mashed mexican mixed operating optical outdoor "
    "physical pulled rear red remote roast roasted scrambled seared smoked steamed stuffed tech "
    "technical thai vegan vegetarian vietnamese visual white wireless".split()
)
# These judge as a rule, but not in these names.
_SET_PHRASES = frozenset(
    "hard drive,hard disk,hard disc,hot dog,hot sauce,hot tub,hot chocolate,happy hour,soft drink,"
    "sweet potato,short rib,sour cream,blue cheese,special effect,extended warranty,dim sum,"
    "prime rib,black bean,brown rice".split(",")
)
_PRONOUNS = frozenset(
    "i u one ones none others anyone anything everyone everything nothing someone something".split()
)


@cache
def load_parser() -> Language:
    """The tagger, lemmatiser and dependency parser of spaCy's small English model."""
    download = f"python -m spacy download {PARSER}"
    try:
        import spacy
    except ImportError as error:
        raise InputError(
            f"This needs spaCy. In the checkout, run: pip install '.[nli]' && {download}"
        ) from error
    try:
        return spacy.load(PARSER, exclude=["ner", "senter"])
    except OSError as error:
        raise InputError(f"spaCy's English model is missing. Run: {download}") from error


def noun_phrases(text: Doc | Span) -> list[Span]:
    """The runs of compound nouns in reading order, none overlapping: "battery life", "Windows 8".

    Articles, possessives, pronouns and judging adjectives are left out. Modifiers that name a
    kind stay: "hard drive", "fried rice".
    """
    tokens = text[:]
    doc, phrases = tokens.doc, []
    end = tokens.end
    while end > tokens.start:
        if not _is_noun(doc[end - 1]):
            end -= 1
            continue
        start = end - 1
        while start > tokens.start and (step := _joins(doc, start, tokens.start)):
            start -= step
        if end < tokens.end and _is_version(doc[end]):
            end += 1
        phrases.append(doc[start:end])
        end = start
    return phrases[::-1]


def _is_noun(token: Token) -> bool:
    return (
        token.pos_ in ("NOUN", "PROPN")
        and token.lower_ not in _PRONOUNS
        and any(map(str.isalpha, token.text))
        and not (token.dep_ == "npadvmod" and token.head.dep_ == "amod")  # "user-friendly menu"
    )


def _is_version(token: Token) -> bool:
    """The number in "Windows 8"."""
    return token.text[0].isdigit() and token.dep_ == "nummod" and token.head.i == token.i - 1


def _joins(doc: Doc, start: int, limit: int) -> int:
    """How many of the tokens just before `start` belong to the phrase that begins there."""
    first, before = doc[start], doc[start - 1]
    if before.text == "-" and not before.whitespace_ and start - 2 >= limit:
        return 2 if doc[start - 2].text.isalnum() and not doc[start - 2].whitespace_ else 0
    if f"{before.lower_} {first.lemma_.lower()}" in _SET_PHRASES:
        return 1
    if before.head.i < start:
        return 0
    if _is_noun(before):
        return int(before.dep_ in ("compound", "nmod", "amod"))
    if before.dep_ == "compound" and before.pos_ == "VERB":
        return 1
    return int(before.dep_ in ("amod", "compound", "nmod") and before.lower_ in _CLASSIFYING)
