"""The opinion lexicon of Hu and Liu (2004)."""

from functools import cache

from zero_shot_absa.core.sources import fetch

Lexicon = dict[str, int]


@cache
def load_lexicon() -> Lexicon:
    """Each opinion word with its sign, 1 or -1. The few words on both lists are left out."""
    positive, negative = _read_words("positive"), _read_words("negative")
    return {word: 1 if word in positive else -1 for word in sorted(positive ^ negative)}


def _read_words(polarity: str) -> set[str]:
    lines = fetch(f"opinion_lexicon/{polarity}-words.txt").read_text("latin-1").splitlines()
    return {word for line in lines if (word := line.strip()) and not word.startswith(";")}
