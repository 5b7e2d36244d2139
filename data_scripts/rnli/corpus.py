"""A seeded sample of a review file's sentences, no larger than the build needs."""

import hashlib
import heapq
import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from zero_shot_absa.core.sentences import split_sentences
from zero_shot_absa.data_scripts.lexicon import load_lexicon
from zero_shot_absa.data_scripts.reviews import read_records, read_texts
from zero_shot_absa.data_scripts.rnli.words import AMBIGUOUS

# A text, and its review's tone: 1 for a good rating, -1 for a bad one, else 0.
Rated = tuple[str, int]

_WORDS = range(2, 31)
_MAX_CHARACTERS = 250
_UNUSABLE = re.compile(r"[?<>|_=]|://|www\.")
_ENGLISH = re.compile(
    r"\b(?:the|and|is|are|was|were|it|this|i|we|my|of|to|for|with|very|not|great|good|nice|poor"
    r"|bad|excellent|terrible|love)\b",
    re.IGNORECASE,
)
_TONES = {"1": -1, "2": -1, "4": 1, "5": 1, "negative": -1, "positive": 1}


def read_reviews(path: Path, text_column: str | None = None) -> Iterator[Rated]:
    """Each review's text and tone."""
    records = read_records(path, [text_column] if text_column else ())
    for text in read_texts(path, text_column):
        yield text, _tone(next((record for record in records if text in record.values()), {}))


def _tone(record: dict[str, Any]) -> int:
    rating = record.get("overall") or record.get("stars") or record.get("polarity")
    return _TONES.get(str(rating).removesuffix(".0"), 0)


def sample_sentences(reviews: Iterable[Rated], count: int, seed: int) -> list[Rated]:
    """At most `count` different, useful sentences from at most `count` texts, in a seeded order.

    Contradictions need complaints, which are scarce. So two thirds of the sentences that have no
    negative word are kept back, and used only where the others run out.
    """

    def rank(review: Rated) -> bytes:
        return hashlib.sha256(f"{seed} {review[0]}".encode(errors="replace")).digest()

    negative = {word for word, sign in load_lexicon().items() if sign < 0} - AMBIGUOUS | {"too"}
    chosen: dict[str, int] = {}
    spare: dict[str, int] = {}
    for text, tone in heapq.nsmallest(count, reviews, key=rank):
        text = html.unescape(text)
        for start, end in split_sentences(text):
            if _is_useful(sentence := " ".join(text[start:end].split())):
                is_complaint = not negative.isdisjoint(re.findall(r"\w+", sentence.lower()))
                is_chosen = is_complaint or rank((sentence, tone))[0] % 3 == 0
                (chosen if is_chosen else spare).setdefault(sentence, tone)
        if len(chosen) >= count:
            break
    return list(islice(chain(chosen.items(), spare.items()), count))


def _is_useful(sentence: str) -> bool:
    """An English statement, short enough to parse well."""
    return (
        len(sentence) <= _MAX_CHARACTERS
        and sentence.count(" ") + 1 in _WORDS
        and sentence.isprintable()
        and not sentence.isupper()
        and not _UNUSABLE.search(sentence)
        and bool(_ENGLISH.search(sentence))
    )
