"""Turns words into a tagger's token ids.

Each word is tokenised alone. So a tag always covers whole words whatever the tokenizer, and
offsets come from the caller's text and never from a normalised copy of it.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase

from zero_shot_absa.core.sentences import split_words
from zero_shot_absa.pipelines.windows import MAX_WORDS

MAX_PIECES = 8  # for one word, so that a full window fits the 512 positions of any encoder
MAX_LETTERS = 100


class Pieces(NamedTuple):
    """Token ids, where word `i` is `ids[bounds[i]:bounds[i + 1]]`."""

    ids: list[int]
    bounds: list[int]


def _readable(word: str) -> str:
    """Emoji are spelled out, since most vocabularies cannot tell a thumb up from a thumb down."""
    if unicodedata.category(word[0]) == "So":
        return unicodedata.name(word[0], "symbol").lower()
    plain = unicodedata.normalize("NFKC", word[:MAX_LETTERS]).replace("’", "'")
    return plain.encode(errors="replace").decode()


class WordTokenizer:
    """A tokenizer for lists of words, which remembers the words that it has seen."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.first, *_, self.last = tokenizer.encode("a")
        self.pad_id: int = tokenizer.pad_token_id
        self._word_ids = lru_cache(maxsize=100_000)(self._tokenize)

    def _tokenize(self, word: str) -> list[int]:
        # A cased vocabulary knows "HDMI", but would cut "UNSATISFACTORY" into scraps.
        word = " " + _readable(word)
        spellings = (word, word.lower()) if word.isupper() else (word,)
        ids = min((self.tokenizer.encode(s, add_special_tokens=False) for s in spellings), key=len)
        return ids[:MAX_PIECES] or [self.tokenizer.unk_token_id]

    def __call__(self, words: Iterable[str]) -> Pieces:
        ids, bounds = [self.first], [1]
        for word in words:
            ids += self._word_ids(word)
            bounds.append(len(ids))
        ids.append(self.last)
        return Pieces(ids, bounds)

    def phrase(self, text: str) -> list[int]:
        """The token ids of a name or a short description."""
        return self(text[a:b] for a, b in split_words(text)[:MAX_WORDS]).ids
