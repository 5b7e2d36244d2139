"""Turns users' words and cells into what the summary counts and shows."""

import math
import re
from functools import lru_cache

import simplemma

MAX_LABEL = 60

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INCOMPLETE = frozenset(
    "no,not,lack of,without,too much,too many,more,less,can't,cannot,won't,doesn't,had to".split(
        ","
    )
)
_FRAGMENT = re.compile(
    r"(?:(?:an?|the|and|but|if|of|on|in|to|for|with|it|is|was|too|very|so|lot|\d++)\b|[ ,.:;'-])*"
)
_DETERMINER = re.compile(r"^(?:the|an?|this|these|my|our|their|its) (?=\S)")


def printable(text: str) -> str:
    """`text` with a space for each character that would steer a terminal or break an encoding."""
    return _UNPRINTABLE.sub(" ", text)


def label(text: str) -> str:
    """`text` on one short line."""
    line = " ".join(printable(text).split())
    return line if len(line) <= MAX_LABEL else line[: MAX_LABEL - 1] + "…"


def spelling(words: str) -> str:
    """An aspect or opinion as it is shown: in lower case, with one kind of apostrophe."""
    return label(words.lower().replace("’", "'"))


def opinion_phrase(opinion: str, aspect: str) -> str:
    """An opinion as it is listed, or "" for a fragment such as "a" or "too".

    One that needs its aspect takes it along: "no hot water".
    """
    words = spelling(opinion)
    if words in _INCOMPLETE:
        return spelling(f"{words} {aspect}") if aspect else ""
    return "" if _FRAGMENT.fullmatch(words) else words


@lru_cache(maxsize=20_000)
def aspect_key(aspect: str) -> str:
    """What the spellings of one aspect share: "battery" and "batteries", "wi-fi" and "wifi"."""
    words = re.findall(r"[^\s-]+", _DETERMINER.sub("", aspect))
    # The dictionary lacks newer words, such as "dvds", so a last "s" goes too.
    lemmas = (simplemma.lemmatize(word, lang="en").lower().removesuffix("s") for word in words)
    return "".join(lemmas).replace("-", "") or aspect


def plain_cell(cell: object) -> str:
    """A cell as text, the same whichever file format it came from. A missing one is empty."""
    if isinstance(cell, float):
        if math.isnan(cell):
            return ""
        cell = int(cell) if cell.is_integer() else cell
    return "" if cell is None else printable(str(cell)).strip()


def read_rating(cell: str) -> float | None:
    """The rating in "4", "4,5", "4/5", "4.0 out of 5 stars" or "★★★★☆"."""
    if number := re.search(r"(?:^-)?\d{1,6}(?:[.,]\d+)?", cell):
        return float(number[0].replace(",", "."))
    return cell.count("★") + cell.count("⭐") or None
