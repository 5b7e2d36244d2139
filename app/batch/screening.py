"""Tells the texts that the model should not read: no answer, or another language."""

import unicodedata
from collections.abc import Collection
from functools import cache

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

_NO_ANSWER = regex.compile(
    r"[\s.?!/_#()\[\]*\-–—]*+"
    r"(n[./ ]?a|nan|null|none|nil|nope|no|nothing( else| really| to add)?|not applicable"
    r"|no (comments?|answer|response)|idk|(i )?don['’]?t know)[\s.?!)\]]*+|[\s.?/_\-–—]*+",
    regex.IGNORECASE,
)
_WORD = regex.compile(r"\p{Latin}{2,}")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}\p{Common}]")
# Words of English alone. A text that is this rich in them needs no closer look.
_ENGLISH_WORDS = frozenset(
    "the and this that with it you they very have but not when would".split()
)
_ENGLISH_SHARE = 0.1
_ENOUGH_WORDS = 4
_ENGLISH_CHANCE = 0.001
_SAMPLE_CHARACTERS = 1000


def is_answer(text: str) -> bool:
    """False for a blank, a dash, "N/A", "none" and the like."""
    return not _NO_ANSWER.fullmatch(text)


def skip_reason(texts: Collection[str]) -> str | None:
    """Why a row with these texts is left out of the figures, if it is."""
    if not any(map(str.strip, texts)):
        return "blank"
    if not any(map(is_answer, texts)):
        return "no answer"
    sample = unicodedata.normalize("NFKC", " ".join(texts)[:_SAMPLE_CHARACTERS]).lower()
    return "not English" if _is_foreign(sample) else None


def _is_foreign(text: str) -> bool:
    """Only where there is no doubt: a few words of slang look like any language."""
    words = _WORD.findall(text)
    if len(_OTHER_SCRIPT.findall(text)) > max(1, 2 * sum(map(len, words))):
        return True
    if len(set(words)) < _ENOUGH_WORDS:
        return False
    english = [word for word in words if word in _ENGLISH_WORDS]
    if len(set(english)) > 1 and len(english) >= _ENGLISH_SHARE * len(words):
        return False
    # Without repeats, which would pile up evidence: "ha ha ha ha" is not Hausa.
    return dict(load_identifier().rank(" ".join(dict.fromkeys(words))))["en"] < _ENGLISH_CHANCE


@cache
def load_identifier() -> LanguageIdentifier:
    """The model that tells languages apart."""
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
