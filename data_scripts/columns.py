"""Finds columns: one that the user names, and the one that holds the reviews."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from zero_shot_absa.core.errors import InputError

# What exports call the column of reviews, as `column_key` writes it.
_TEXT_NAME = re.compile(
    r"(customer|user|guest|full|your)?(review|comment|feedback|answer|response|message|tweet)s?"
    r"(text|body|content)?|(full)?text|body|content|verbatim|sentence"
)
# Beside that column, these might be meant too. A title or a product's name would not be.
_RIVAL_NAME = re.compile(
    r"\?|\b(reply|response|answer|comments?|feedback|text|pros|cons|positive|negative|q\d+)\b"
)
_PROSE_WORDS = 3


def column_key(name: object) -> str:
    """A column's name less its case, spaces and separators: "Review Text" is "review_text"."""
    return re.sub(r"[\s_.\-\ufeff]", "", unicodedata.normalize("NFKC", str(name)).casefold())


def is_text_name(name: object) -> bool:
    """Whether exports give this name to their column of reviews."""
    return bool(_TEXT_NAME.fullmatch(column_key(name)))


def list_names(names: Iterable[str]) -> str:
    """Names as a message shows them."""
    return ", ".join(map(repr, names))


def find_column(columns: Iterable[str], wanted: str) -> str:
    """The one of `columns` that the user means by `wanted`, in any letter case."""
    names = list(columns)
    if wanted in names:
        return wanted
    matches = [name for name in names if column_key(name) == column_key(wanted)]
    if len(matches) > 1:
        raise InputError(f"{wanted!r} could be {list_names(matches)}. Write it as the file does.")
    if not matches:
        raise InputError(f"There is no column {wanted!r}. The columns are {list_names(names)}.")
    return matches[0]


def column_names(records: Iterable[Mapping[str, object]]) -> list[str]:
    """Every column of the records, in order of appearance."""
    return list(dict.fromkeys(name for record in records for name in record))


def prose_columns(sample: Sequence[Mapping[str, object]]) -> list[str]:
    """The columns whose cells read like phrases rather than names, codes or dates."""

    def is_prose(name: str) -> bool:
        cells = [cell for record in sample if isinstance(cell := record.get(name), str)]
        counts = [len(re.findall(r"(?<!\S)[^\W\d]{2}", cell)) for cell in cells if cell.strip()]
        return bool(counts) and mean(counts) >= _PROSE_WORDS

    return list(filter(is_prose, column_names(sample)))


def choose_text_column(sample: Sequence[Mapping[str, object]]) -> str:
    """The column of reviews, told by its name and by the first rows. Never one of several."""
    names, prose = column_names(sample), prose_columns(sample)
    named = [name for name in names if is_text_name(name) and _holds_words(sample, name)]
    if any(name in prose for name in named):
        choices = [name for name in prose if name in named or _is_rival(name)]
    else:
        choices = [name for name in names if name in named or name in prose]
        if len(named) == 1 and column_key(named[0]) in ("text", "review", "reviewtext"):
            choices = named
    worded = [name for name in names if _holds_words(sample, name)]
    choices = choices or list(filter(is_text_name, names)) or worded
    if len(choices) == 1 and (len(names) == 1 or choices[0] in prose or is_text_name(choices[0])):
        return choices[0]
    doubt = "The text could be in" if len(choices) > 1 else "No reviews were found in"
    raise InputError(
        f"{doubt} {list_names(choices if len(choices) > 1 else names)}. "
        "Choose with --text-column, which may be repeated."
    )


def _holds_words(sample: Sequence[Mapping[str, object]], name: str) -> bool:
    cells = (record.get(name) for record in sample)
    return any(isinstance(cell, str) and re.search(r"[^\W\d]", cell) for cell in cells)


def _is_rival(name: str) -> bool:
    return bool(_RIVAL_NAME.search(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()))
