"""Cuts reviews, as people type them, into sentences and words. Both are character offsets."""

import regex

from zero_shot_absa.core.records import Span

# A run of letters, with "don't" kept whole and a possessive left over; else one visible symbol,
# with whatever joins it (skin tones, flags, variation selectors).
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060]*+"
WORD = regex.compile(
    rf"{_LETTERS}(?:['’](?![sS]\b){_LETTERS})*+|(?<=\w)['’][sS]\b|[!-~](?!\p{{M}})"
    r"|(?=[^\s\p{Cc}\p{Cf}])\X"
)

_BREAK = regex.compile(
    r"(?P<gap>[\n\r\v\f\x85\u2028\u2029•◦▪●‣⁃]++|(?i:<br ?/?>))"
    r"|(?P<stop>[.!?…。！？]++)(?:[\"'”’)\]]++(?!\w))?"
)
_WORD_BEFORE = regex.compile(r"(?r)(?<![\w'’])\p{L}{1,7}")
_WORD_AFTER = regex.compile(r"(\s{0,8})[\"'“‘(\[*-]?(\w{0,16})(\.?)")
_ADDRESS = regex.compile(r"(?:://|\bwww(?=\.|$)|\w@)\S*$|^\S*\w@\w")

# These stand before the rest of their sentence.
_LEADING = frozenset("""mr mrs ms dr prof st mt vs approx appx aprox esp incl cf feat ft""".split())
# These may also end it, so a capital after them starts a new one.
_TRAILING = frozenset(
    """etc inc ltd co corp jr sr ave blvd rd dept min mins hr hrs sec secs mo mos yr yrs wk
    wks lb lbs oz qt pt sq mm cm ml gal tsp tbsp pkg misc avg jan feb apr aug sep sept
    oct nov dec""".split()
)
_BEFORE_NUMBER = frozenset("no vol ver pg pp ch ep rm gen".split())
_ENDINGS = frozenset(
    """com net org edu gov co uk io js exe dll pdf doc docx xls xlsx csv txt jpg png gif
    mp3 mp4 avi wav zip html""".split()
)


def _ends_sentence(text: str, start: int, end: int, stop: str) -> bool:
    """Whether the marks at `text[start:end]` end a sentence."""
    space, after, next_stop = _WORD_AFTER.match(text, end).groups()
    if not space:
        if not after:
            return not text.startswith((",", ";", ":"), end)
        if _ADDRESS.search(text[max(0, start - 80) : start]) or _ADDRESS.match(
            text[end : end + 40]
        ):
            return False
    if stop != ".":
        # An ellipsis before a small letter is a pause: "the food was... fine".
        return bool(stop.strip(".…")) or after[:1].isupper()
    if not space and after[0].isdigit() and not text[start - 1 : start].isalpha():
        return False
    if not space and after in _ENDINGS:
        return False
    found = _WORD_BEFORE.match(text, max(0, start - 8), start)
    before = found.group().lower() if found else ""
    if before in _LEADING or (before in _BEFORE_NUMBER and after[:1].isdigit()):
        return False
    if len(before) == 1:
        if not space and len(after) == 1 and (next_stop or after not in "IAia"):
            return False  # the first stop of "e.g." or "U.S."
        if text[max(0, start - 2) : start - 1] == ".":
            return after[:1].isupper() and text[start - 3 : start].lower() in ("a.m", "p.m")
    return before not in _TRAILING or after[:1].isupper()


def split_sentences(text: str) -> list[Span]:
    """The sentences of `text`, without the white space around them.

    Splits at stops, glued ones too ("help.Overall"), at line breaks and at bullets, but not at
    abbreviations, decimals or addresses.
    """
    sentences: list[Span] = []

    def keep(start: int, end: int) -> None:
        piece = text[start:end]
        if body := piece.strip():
            start += len(piece) - len(piece.lstrip())
            sentences.append((start, start + len(body)))

    position = 0
    for found in _BREAK.finditer(text):
        start, end = found.span()
        if found["gap"]:
            keep(position, start)
        elif end < len(text) and _ends_sentence(text, start, end, found["stop"]):
            keep(position, end)
        else:
            continue
        position = end
    keep(position, len(text))
    return sentences


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The words and symbols of `text[start:end]`. No span that a model finds cuts one of them."""
    return [word.span() for word in WORD.finditer(text, start, end)]
